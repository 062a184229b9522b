#pragma once

#include <optional>

#include "planner/planner.hpp"
#include "prove/prover.hpp"
#include "rules/rules.hpp"

namespace pagoda::prove {

// What came of one use of a rule: a derivation, the first obligation that stayed open, or neither.
struct Attempt {
  evidence::RuleUse use;
  std::optional<evidence::Derivation> derivation;
  std::optional<rules::Obligation> failed;
  planner::Outcome outcome;  // of `failed`; else its reason says why the rule does not apply
  size_t closed = 0;         // obligations proved before that

  bool may_succeed_in_time() const { return failed && outcome.status == planner::Outcome::Status::open; }
};

// Tries rules on one question.
class Attempts {
 public:
  Attempts(const evidence::Question& question, const Options& options, const Deadline& deadline)
      : question_(question), options_(options), deadline_(deadline) {}

  const evidence::Question& question() const { return question_; }
  const Deadline& deadline() const { return deadline_; }
  const Options& options() const { return options_; }

  // Each goal gets the passes of tuning::kPasses, up to one of so much work.
  Attempt make(const evidence::RuleUse& use, Work work);

 private:
  Attempt work_on(const evidence::RuleUse& use, Work work);
  planner::Outcome discharge_in_passes(const rules::Obligation& obligation, Work work) const;
  evidence::RuleUse without_idle_lemmas(const evidence::RuleUse& use, const rules::Reduction& reduction,
                                        const std::vector<std::string>& used) const;

  const evidence::Question& question_;
  const Options& options_;
  const Deadline& deadline_;
};

}  // namespace pagoda::prove
