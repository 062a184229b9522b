#pragma once

#include <span>
#include <string_view>

#include "differential/generate/random.hpp"
#include "differential/log.hpp"
#include "evidence/question.hpp"
#include "prove/attempt.hpp"

namespace pagoda::differential {

// Every proof rule, and each with the arguments that change its goals, as the tally names them.
std::span<const std::string_view> rule_variants();

// A play of a few moves in some instance, for the rules that refute to try. None if there is a fault on its
// way.
std::optional<evidence::Trace> random_play(const model::SpecPtr& spec, Random& random);

// Offers a claim to the proof rules. The product's prover spends most of its time on what cannot be proved;
// this one gives up soon, and also tries what that one would not, since a rule is sound for any arguments.
class RuleTrier {
 public:
  RuleTrier(const evidence::Question& question, double cpu_seconds, const Deadline& deadline, Random& random,
            Log& log)
      : question_(question),
        attempts_(question, options_, deadline),
        goal_work_(1e6 * cpu_seconds / 2),
        random_(random),
        log_(log) {}

  // A rule has "refused" if it leaves a goal open when the opposite of its conclusion is known.
  evidence::Finding prove(bool known_false);
  // By the rule for the claim's opposite, which need not fit this play.
  evidence::Finding refute(evidence::Trace witness, bool known_true);

 private:
  prove::Attempt attempt(const evidence::RuleUse& use, bool ought_to_fail);
  std::vector<evidence::RuleUse> refuting_uses();

  const evidence::Question& question_;
  prove::Options options_;
  prove::Attempts attempts_;
  Work goal_work_;
  Random& random_;
  Log& log_;
};

}  // namespace pagoda::differential
