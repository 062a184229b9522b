#include "sums/sum.hpp"

#include "sums/boards.hpp"
#include "sums/heaps.hpp"
#include "sums/octal.hpp"

namespace pagoda::sums {
namespace {

// Null if the group is better taken as its kind says.
std::unique_ptr<Family> board_of(const model::InstancePtr& instance, const Group& group) {
  size_t cells = 0;
  bool has_long_rows = false;
  for (const size_t variable : group.variables) {
    if (instance->layout[variable].sparse) throw Unsupported("an array is infinite");
    cells += instance->layout[variable].count;
    has_long_rows = has_long_rows || instance->layout[variable].indices.size() > 1;
  }
  const bool may_split =
      group.kind == Group::Kind::whole || (group.kind == Group::Kind::rows && has_long_rows);
  if (!may_split || cells < 2) return nullptr;
  const model::InstancePtr game = game_of(instance, group);
  std::optional<GroundRules> rules = ground(game, group.variables);
  if (!rules) return nullptr;
  if (std::unique_ptr<Family> coins = coins_of(game, *rules)) return coins;
  return regions_of(game, std::move(*rules));
}

std::unique_ptr<Family> family_of(const model::InstancePtr& instance, const Group& group,
                                  native::Budget& budget, bool& is_one_part) {
  if (std::unique_ptr<Family> board = board_of(instance, group)) return board;
  is_one_part = group.kind == Group::Kind::whole;
  return heaps_of(instance, group, budget);
}

// Whether some move leaves no part that is nearly as large.
bool is_brittle(Family& family, Key part) {
  bool breaks = false;
  const auto look = [&](std::span<const Key> parts) {
    breaks = breaks || (parts.size() > 1 && std::ranges::all_of(parts, [&](Key one) {
                          return 3 * one.size() <= 2 * part.size();
                        }));
    return !breaks;
  };
  for (const size_t player : {0U, 1U}) family.for_each_option(part, player, look);
  return breaks;
}

}  // namespace

Summand::Summand(const model::InstancePtr& instance, Group own, native::Budget& budget)
    : group(std::move(own)),
      family(family_of(instance, group, budget, is_one_part)),
      solver(*family, budget) {}

Sum::Sum(model::InstancePtr instance, size_t memory_bytes)
    : instance_(std::move(instance)), budget_(memory_bytes, true), forms_(budget_) {
  if (!is_normal_play(*instance_->spec)) throw Unsupported("sums of games need normal play");
  for (Group& group : groups_of(*instance_->spec))
    summands_.emplace_back(instance_, std::move(group), budget_);
}

Nimber Sum::nimber(const model::State& state) {
  Nimber total = 0;
  for (Summand& summand : summands_) {
    for (const Piece& piece : summand.family->split(state, false)) total ^= summand.solver.nimber(piece.key);
  }
  return total;
}

Form Sum::form(const model::State& state) {
  Form total = Forms::zero;
  for (Summand& summand : summands_) {
    for (const Piece& piece : summand.family->split(state, false))
      total = forms_.sum(total, summand.solver.form(piece.key, forms_));
  }
  return total;
}

bool Sum::mover_wins(const model::State& state) {
  if (!is_impartial()) return forms_.wins_moving_first(form(state), state.turn);
  // The longest key is most likely the hardest part, whose value need not be known exactly.
  std::optional<std::pair<Solver*, std::string>> hardest;
  Nimber rest = 0;
  for (Summand& summand : summands_) {
    for (Piece& piece : summand.family->split(state, false)) {
      std::optional part = std::pair(&summand.solver, std::move(piece.key));
      if (!hardest || part->second.size() > hardest->second.size()) std::swap(part, hardest);
      if (part) rest ^= part->first->nimber(part->second);
    }
  }
  return hardest && !hardest->first->has_nimber(hardest->second, rest);
}

void Sum::insist_on_parts(const model::State& state) {
  if (summands_.size() != 1) return;
  Summand& only = summands_.front();
  const bool is_coded = is_impartial() && is_heap(*instance_->spec, only.group);
  if (only.is_one_part && !is_coded) throw Unsupported("the game has only one part");
  const std::vector<Piece> pieces = only.family->split(state, false);
  if (only.family->is_dense() || pieces.size() != 1) return;
  only.solver.insist_on_splits();
  // Canonical forms need every option of every part.
  if (!is_impartial() && !is_brittle(*only.family, pieces[0].key))
    throw Unsupported("the board does not soon fall into parts");
}

}  // namespace pagoda::sums
