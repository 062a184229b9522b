#pragma once

#include <string>

#include "elaborate/load.hpp"
#include "prove/attempt.hpp"

namespace pagoda::testing {

// About the spec's last claim, or `well_formed` if it has no other. The claims between are taken as facts.
inline evidence::Question last_claim(const std::string& text) {
  evidence::Question question;
  question.spec = elaborate::load_text("game G\n" + text, "tests/prove/spec.pgd");
  question.claim = question.spec->claims.back();
  for (size_t i = 1; i + 1 < question.spec->claims.size(); ++i) question.facts.push_back({i});
  return question;
}

// "proved", "refused", or the name of the first obligation that fails. Every fact is a lemma.
inline std::string by_rule(const evidence::Question& question, const std::string& rule,
                           const std::vector<std::string>& arguments = {}) {
  evidence::RuleUse use{rule, arguments};
  for (const evidence::Fact& fact : question.facts)
    use.lemmas.push_back(question.spec->claims[fact.claim].name);
  const prove::Options options;
  const Deadline deadline;
  const prove::Attempt attempt = prove::Attempts(question, options, deadline).make(use, 5e6);
  return attempt.derivation ? "proved" : attempt.failed ? attempt.failed->name : "refused";
}

inline std::string by_rule(const std::string& text, const std::string& rule,
                           const std::vector<std::string>& arguments = {}) {
  return by_rule(last_claim(text), rule, arguments);
}

}  // namespace pagoda::testing
