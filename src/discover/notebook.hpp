#pragma once

#include <map>
#include <set>

#include "discover/discover.hpp"
#include "discover/text.hpp"

namespace pagoda::discover {

bool is_proved(const evidence::Finding& finding);
bool is_decided(const evidence::Finding& finding);

// Hints as text. Those left empty stay as the claim has them.
struct Advice {
  std::string strategy = {};  // the rules of one
  std::string keeping = {};
  Phrase measure = {};
};

// A claim to add to the spec.
struct Draft {
  std::string name;  // it gets a number if that is taken
  Phrase statement;
  std::string restriction = {};
  bool is_vital = true;  // else it is not worth more than a quick attempt
};

// The spec as discovery extends it. Only what `prove` has proved is written in.
class Notebook {
 public:
  Notebook(const model::SpecPtr& spec, model::Settings settings, std::vector<evidence::Fact> facts,
           const prove::Options& options, Deadline deadline);

  const model::SpecPtr& spec() const { return spec_; }
  const Deadline& deadline() const { return deadline_; }
  size_t lemma_count() const { return facts_.size(); }
  // Whether a proved claim has this form, and speaks of all instances or has this very restriction.
  bool knows(model::Form form, const std::string& restriction) const;

  // The draft as a question, with what is proved so far as its facts.
  evidence::Question question(const Draft& draft) const;
  evidence::Question question(const model::Claim& claim) const { return {spec_, claim, settings_, facts_}; }

  // Tries to prove the draft, and writes it in if that succeeds.
  evidence::Finding establish(const Draft& draft, const Advice& advice = {});
  // Tries to decide a claim of the spec, which has this index.
  evidence::Finding attempt(const model::Claim& claim, size_t index, const Advice& advice = {});
  // Whether the draft, an `always`, follows in each single state from the domains and what is proved.
  bool is_implied(const Draft& draft);

  // Makes the latest lemma part of the outcome, whether or not anything uses it.
  void keep_latest();
  void remark(const std::string& comment);

  // Just what is kept, and what the finding about the claim of this index rests on.
  Outcome conclude(std::optional<size_t> index, evidence::Finding finding) const;

 private:
  struct Entry {
    std::string name;
    std::string text;
    std::optional<evidence::Finding> finding = {};  // of a claim
    bool kept = false;
  };
  // Declarations that are not yet written in, with the spec that has them.
  struct Trial {
    model::SpecPtr spec;
    std::vector<Entry> entries = {};
    std::map<std::string, std::string> helpers = {};
  };

  std::string resolve(Trial& trial, const Phrase& phrase) const;
  std::string hints_text(Trial& trial, const model::Claim& claim, const Advice& advice) const;
  Trial trial_of(const Draft& draft, const Advice& advice) const;
  void adopt(Trial trial);
  evidence::Finding run_prover(evidence::Question question, bool may_insist);

  model::SpecPtr original_;
  model::SpecPtr spec_;
  model::Settings settings_;
  std::vector<evidence::Fact> facts_;
  prove::Options options_;
  Deadline deadline_;
  int insistences_ = 4;  // attempts at full effort that are left
  std::vector<Entry> entries_;
  std::map<std::string, std::string> helpers_;  // names, by declaration
  std::set<std::string> established_;           // statements
  std::string hints_;                           // of the attempt that succeeded
};

}  // namespace pagoda::discover
