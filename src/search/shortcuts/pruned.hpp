#pragma once

#include "search/claims/claim_check.hpp"

// Claims about who wins, or by how much, decided by searching on from the starts.
namespace pagoda::search {

bool suits_pruning(const model::Spec& spec, const model::Claim& claim);
InstanceResult decide_by_pruning(ClaimCheck& check);
bool is_worth_pruning(const evidence::Question& question);

}  // namespace pagoda::search
