#pragma once

#include <string>
#include <vector>

#include "evidence/results.hpp"

namespace pagoda::report {

// Spec text within it stands in `backquotes`.
struct Passage {
  std::string text;
  std::string label = {};
  bool is_point = false;  // one of a list
};

// The argument for the verdict, from the derivation or the search that gave it.
std::vector<Passage> explanation_of(const evidence::SpecResult& spec, const evidence::ClaimResult& result);

// What a claim says, as a clause: "no move changes `balance`".
std::string prose_of(const model::Spec& spec, const model::Claim& claim);

// A quantity's starting value and its changes under each move, as seen in a small instance.
std::vector<Passage> worked_example(const evidence::SpecResult& spec, const model::Claim& claim,
                                    const model::ExprPtr& quantity);

// A position that an `always` or `never` claim rules out, and the invariant or monovariant that does so.
std::optional<Passage> excluded_example(const evidence::SpecResult& spec, const model::Claim& claim,
                                        const std::vector<std::string>& lemmas);

}  // namespace pagoda::report
