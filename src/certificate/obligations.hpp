#pragma once

#include "certificate/format.hpp"

namespace pagoda::certificate {

struct Derived {
  bool refutes = false;
  std::vector<std::string> meanings;  // of the obligations
  Queries queries;                    // the derivation holds if all are unsatisfiable
};

// Applies the recorded rule and tactics to the spec. Throws Flaw if they do not fit.
Derived derive(const evidence::Question& question, const evidence::Derivation& derivation,
               const Deadline& deadline);

// The question that a finding answers: the claim, with just the lemmas that its derivation names.
evidence::Question question_for(const model::SpecPtr& spec, const model::Claim& claim,
                                const model::Settings& settings, const evidence::Finding& finding);
model::Claim well_formed_for(const model::Spec& spec, const model::Claim& claim);

}  // namespace pagoda::certificate
