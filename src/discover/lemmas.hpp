#pragma once

#include "discover/discover.hpp"
#include "discover/quote.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

bool is_proved(const evidence::Finding& finding);
bool is_decided(const evidence::Finding& finding);

// Those left empty stay as the claim has them.
struct Hints {
  std::optional<model::Strategy> strategy = {};
  std::string comment = {};  // lines that explain the strategy
  Term keeping = {};
  Terms measure = {};
};

// A claim to add to the spec. Its name gets a number if that is taken.
struct Conjecture {
  model::Claim claim;
  bool is_likely = true;     // else it is not worth more than a quick attempt
  std::string comment = {};  // lines that explain it
};

// The spec, extended by the lemmas proved so far. A claim is printed and loaded again before it goes to the
// prover, so what is proved is just what the text of a certificate means.
class LemmaList {
 public:
  LemmaList(const evidence::Question& question, prove::Options options, Limits limits);

  const model::SpecPtr& spec() const { return spec_; }
  const Limits& limits() const { return limits_; }
  size_t size() const { return facts_.size(); }
  // Whether a proved claim has this form, and speaks of all instances or has this very restriction.
  bool knows(Form form, const Term& restriction) const;
  evidence::Question question(const model::Claim& claim) const { return {spec_, claim, settings_, facts_}; }

  // Tries to prove the conjecture, and adds it if that succeeds.
  evidence::Finding establish(const Conjecture& conjecture, const Hints& hints = {});
  // Tries to decide a claim of the spec, which has this index.
  evidence::Finding attempt(const model::Claim& claim, size_t index, const Hints& hints = {});
  // Whether an `always` claim follows in each single state from the domains and what is proved.
  bool is_implied(const model::Claim& claim);

  // Makes the latest lemma part of the outcome, whether or not anything uses it.
  void keep_latest() { declarations_.back().kept = true; }
  void remark(const std::string& comment) { declarations_.push_back({Kind::comment, 0, comment, {}, true}); }

  // Does the work under the deadline. The outcome has just what is kept, and what the finding about the claim
  // of this index rests on.
  Outcome run(std::optional<size_t> index, const std::function<evidence::Finding()>& work);

 private:
  enum class Kind { constant, strategy, claim, comment };
  struct Declaration {
    Kind kind = Kind::comment;
    size_t index = 0;  // among those of its kind in the spec
    std::string text;
    evidence::Finding finding = {};  // of a claim
    bool kept = false;
  };
  // A claim as it was printed and loaded, with the declarations that it brings.
  struct Trial {
    model::SpecPtr spec;
    evidence::Question question;
    std::vector<Declaration> declarations;
    std::vector<Printer::Constant> constants;
    std::string hints;
  };

  Trial load(const Conjecture& conjecture, std::optional<size_t> index, const Hints& hints) const;
  evidence::Finding submit(Conjecture conjecture, std::optional<size_t> index, const Hints& hints);
  evidence::Finding run_prover(evidence::Question question, bool may_insist);
  bool uses(const model::Claim& claim, const evidence::Finding& finding, const Declaration& earlier) const;
  Outcome conclude(std::optional<size_t> index, evidence::Finding finding) const;

  model::SpecPtr original_;
  model::SpecPtr spec_;
  model::Settings settings_;
  std::vector<evidence::Fact> facts_;
  prove::Options options_;
  Limits limits_;
  int insistences_ = 4;  // attempts at full effort that are left
  std::vector<Declaration> declarations_;
  std::vector<Printer::Constant> constants_;
  std::vector<model::Claim> established_;
  std::vector<std::pair<Conjecture, evidence::Finding>> failures_;  // since the latest lemma
  model::Claim decided_;                                            // by `attempt`, with its hints
  std::string hints_;
};

}  // namespace pagoda::discover
