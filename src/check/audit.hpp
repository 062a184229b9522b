#pragma once

#include "certificate/certificate.hpp"
#include "check/options.hpp"
#include "discover/discover.hpp"

// The planner is not trusted: each proof that it finds goes through the checker that `verify` uses.
// These throw InternalError if the checker rejects a proof, and Unsupported if it cannot confirm one by a
// moment after the deadline. That is enough, since the solver's replies are remembered.
namespace pagoda::check {

// The proof may rest only on the question's facts.
void audit(const evidence::Question& question, const evidence::Finding& finding, search::Searcher& searcher,
           const Options& options, const Deadline& deadline = {});

// Audits each lemma that was discovered for the question, and returns the question with them as facts too.
evidence::Question audit_lemmas(evidence::Question question, const discover::Outcome& discovery,
                                search::Searcher& searcher, const Options& options, const Deadline& deadline);

// A proof that was found for another game, if the checker soon confirms it for this question too.
std::optional<evidence::Finding> carried_over(const evidence::Question& question,
                                              const evidence::Finding& proof, search::Searcher& searcher,
                                              const Options& options, const Deadline& deadline);

certificate::VerifyOptions verify_options(const Options& options);

}  // namespace pagoda::check
