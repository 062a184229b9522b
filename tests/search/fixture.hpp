#pragma once

#include <doctest/doctest.h>

#include <string>

#include "elaborate/load.hpp"
#include "model/describe.hpp"
#include "search/searcher.hpp"

namespace pagoda::search::test {

inline evidence::Question question_on(const model::SpecPtr& spec, const std::string& name) {
  for (const model::Claim& claim : spec->claims) {
    if (claim.name == name) return {spec, claim};
  }
  throw std::invalid_argument("no claim " + name);
}

inline Options interpreted() {
  Options options;
  options.interpret = true;
  options.digests = true;
  return options;
}

inline evidence::Question question_of(const std::string& rules, const std::string& claim) {
  const model::SpecPtr spec = elaborate::load_text("game G\n" + rules + "\nclaim " + claim + "\n");
  return {spec, claim.starts_with("well_formed") ? spec->claims.front() : spec->claims.back()};
}

// Decides a claim, and requires that repeating the search comes to the same finding.
inline evidence::Finding decide(const evidence::Question& question) {
  const evidence::Finding finding = Searcher(interpreted()).decide(question, {});
  if (finding.searched.empty()) return finding;
  const evidence::Finding again = Searcher(interpreted()).repeat(question, finding, {});
  CHECK(again.verdict == finding.verdict);
  CHECK(again.scope == finding.scope);
  REQUIRE(again.searched.size() == finding.searched.size());
  CHECK(again.searched.back().digest == finding.searched.back().digest);
  return finding;
}

inline evidence::Finding decide(const std::string& rules, const std::string& form) {
  return decide(question_of(rules, "c: " + form));
}

inline std::string verdict(const std::string& rules, const std::string& form) {
  return std::string(model::name_of(decide(rules, form).verdict));
}

inline size_t moves_in(const evidence::Finding& finding) { return finding.trace.value().steps.size() - 1; }

}  // namespace pagoda::search::test
