#pragma once

#include "search/claims/claim_check.hpp"

// What `wins`, `never loses` and `drawn` ask of a game, however it is solved.
namespace pagoda::search {

// A larger counterplay would swamp a certificate, which repeats the search instead.
inline constexpr size_t kMostReplies = 500;

// Part of what a claim says of one start: whether a player can force a win.
struct WinClaim {
  size_t player = 0;
  bool wins = true;
  std::optional<model::Value> within = {};  // of that player's own moves

  Outcome at_start() const { return player == 0 ? Outcome::win : Outcome::loss; }  // if the player wins
  bool allows(std::optional<uint64_t> own_moves) const {
    return own_moves && (!within || model::Value(static_cast<int64_t>(*own_moves)) <= *within);
  }
};

// None where the interpreter cannot tell. A Fault passes on.
std::vector<WinClaim> claims_at(ClaimCheck& check, const model::State& start);

class KnownGame {
 public:
  virtual ~KnownGame() = default;
  // None where a window hides the answer.
  virtual std::optional<bool> can_force(const model::State& start, const WinClaim& part) = 0;
  // Adds the best play of the side that upsets a false claim.
  virtual void refute(const model::State& start, const WinClaim& part, InstanceResult& result) = 0;
};

InstanceResult judge_starts(ClaimCheck& check, KnownGame& game, const Covered& covered);

}  // namespace pagoda::search
