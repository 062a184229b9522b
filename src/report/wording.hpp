#pragma once

#include <string>

#include "evidence/results.hpp"
#include "report/text.hpp"

// What every kind of report says of a claim, so that they all say the same.
namespace pagoda::report {

const model::Claim& claim_of(const evidence::SpecResult& spec, const evidence::ClaimResult& result);
evidence::Standing standing_in(const evidence::SpecResult& spec, const evidence::ClaimResult& result);

std::string statement_of(const model::Claim& claim);
std::string verdict_of(const evidence::ClaimResult& result);  // or "skipped"
// The scope, and how the verdict stands to what was expected.
std::string scope_of(const model::Claim& claim, const evidence::ClaimResult& result);
// All of the above in one sentence, with the reason.
std::string sentence_of(const model::Claim& claim, const evidence::ClaimResult& result);
std::string_view reason_label(const evidence::Finding& finding);
std::string trace_title(const model::Spec& spec, const model::Claim& claim, const evidence::Finding& finding);
std::string counterplay_text(const model::Spec& spec, const evidence::Finding& finding);

struct NoteWords {
  std::string_view key;  // for programs
  std::string_view label;
  std::string_view trace_title;
  Ink ink = Ink::plain;
};
NoteWords words_for(evidence::Note::Kind kind);

// The solvers that closed the obligation's branches.
Lines solvers_of(const evidence::Obligation& obligation);
// Who closed each obligation; empty if the linked Z3 closed them all.
Lines outside_solver_lines(const evidence::Finding& finding);

std::string tally_of(const Results& results);    // 12 claims: 9 proved, 1 checked, 2 refuted
std::string outcome_of(const Results& results);  // whether they are as expected

}  // namespace pagoda::report
