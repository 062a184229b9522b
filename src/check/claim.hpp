#pragma once

#include "check/ledger.hpp"
#include "parts/parts.hpp"

// The steps on one claim.
namespace pagoda::check {

// What the steps on one spec share.
struct Tools {
  const Options& options;
  search::Searcher& searcher;
  // Checks a part of the claim `whole` as a spec of its own.
  evidence::SpecResult (*check_part)(const Ledger&, size_t whole, const parts::Part&, const Options&,
                                     const Deadline&);
};

// Decides it over fault-free play, and records the outcome.
void decide(Ledger& ledger, const Tools& tools, const Task& task, const Deadline& deadline);
// False if the claim is about no game at all, which would make anything true.
bool require_start(Ledger& ledger, const Tools& tools, size_t claim, const Deadline& deadline);
// Both of those.
void check_claim(Ledger& ledger, const Tools& tools, size_t claim, Purpose purpose, const Deadline& deadline);

}  // namespace pagoda::check
