#pragma once

#include "check/claim.hpp"

// `well_formed` gets a glance before the other claims, and after them what their verdicts need.
namespace pagoda::check {

void glance_at_well_formed(Ledger& ledger, const Tools& tools, const Deadline& deadline);
// Whether it is proved for the claim's parameters, and is as good as it is expected to be.
bool is_enough_for(const Ledger& ledger, size_t claim);
bool is_enough_for_all(const Ledger& ledger);  // that are wanted

// Proves it for each verdict that rests on it. With `is_asked`, it is also checked for its own sake.
// True if it is refuted, or no verdict is left without it.
bool finish_well_formed(Ledger& ledger, const Tools& tools, bool is_asked, const Deadline& deadline);
// Lowers each verdict that lacks `well_formed` or a start.
void lower_unfounded(Ledger& ledger, const Tools& tools, const Deadline& deadline);

}  // namespace pagoda::check
