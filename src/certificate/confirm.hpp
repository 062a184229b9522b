#pragma once

#include "certificate/certificate.hpp"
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

struct Confirmed {
  evidence::Finding
      finding;  // the recorded verdict, with the scope, the reason and the states worked out afresh
  Queries queries;
};

// A proof bears out `checked` too.
bool bears_out(const evidence::Finding& found, const evidence::Finding& recorded);

// Checks one recorded finding, taking the question's facts as given. Throws Flaw if it is wrong, and
// Unsupported if time or the solver does not suffice.
Confirmed confirm(const evidence::Question& question, evidence::Finding recorded, search::Searcher& searcher,
                  const std::vector<smt::Command>& solvers, const Deadline& deadline);

// migration.cpp

// For a finding of another release whose evidence does not fit this one: other evidence for the same verdict,
// or none. It has yet to be confirmed, so nothing here is trusted.
std::optional<evidence::Finding> derive_again(const evidence::Question& question,
                                              const evidence::Finding& recorded, search::Searcher& searcher,
                                              const VerifyOptions& options, const Deadline& deadline);

}  // namespace pagoda::certificate
