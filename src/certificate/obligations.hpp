#pragma once

#include "certificate/format.hpp"
#include "rules/rules.hpp"

namespace pagoda::certificate {

// These apply the recorded rule to the spec, and the recorded tactics to its goals. They throw Flaw if one
// does not fit. The derivation holds if all the queries are unsatisfiable.
rules::Reduction reduce(const evidence::Question& question, const evidence::RuleUse& use,
                        const Deadline& deadline);
Queries derive(const rules::Reduction& reduction, const evidence::Derivation& derivation,
               const Deadline& deadline);

// The question that a finding answers: the claim, with just the lemmas that its derivation names.
evidence::Question question_for(const model::SpecPtr& spec, const model::Claim& claim,
                                const model::Settings& settings, const evidence::Finding& finding);
model::Claim well_formed_for(const model::Spec& spec, const model::Claim& claim);

}  // namespace pagoda::certificate
