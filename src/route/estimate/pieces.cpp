#include "route/estimate/pieces.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr size_t no_piece = SIZE_MAX;

// The counts of each family whose cells hold nothing else, where families share no cell.
Pattern tokens_of(const Puzzle& puzzle, std::vector<bool>& taken) {
  std::map<size_t, std::vector<const Count*>> families;
  for (const Count& count : puzzle.invariants.counts()) {
    if (count.times > 0) families[count.family].push_back(&count);
  }
  Pattern tokens;
  for (const auto& [family, counts] : families) {
    std::set<uint32_t> members;
    size_t held = 0;
    for (const Count* count : counts) {
      held += count->times;
      for (const Count::Place& place : count->places) members.insert(place.variable);
    }
    if (held != members.size() || std::ranges::any_of(members, [&](uint32_t one) { return taken[one]; }))
      continue;
    for (const uint32_t member : members) taken[member] = true;
    for (const Count* count : counts) {
      if (count->times < count->places.size()) tokens.push_back({.count = count});
    }
  }
  return tokens;
}

// For a token, `variable` becomes the first that may hold it at the goal, so that neighbours come together.
void compare_with_goal(Piece& piece, const Puzzle& puzzle) {
  spend(0.02 * static_cast<Work>(puzzle.goals.size()));
  Values met = 0;
  std::set<uint32_t> holders;
  piece.is_settled = true;
  for (const Operator& goal : puzzle.goals) {
    if (piece.count == nullptr) {
      met |= goal.box[piece.variable];
      piece.is_settled = piece.is_settled && is_single(goal.box[piece.variable]);
      continue;
    }
    for (const auto& [variable, value] : piece.count->places) {
      if ((goal.box[variable] & only(value)) == 0) continue;
      holders.insert(variable);
      piece.is_settled = piece.is_settled && is_single(goal.box[variable]);
    }
  }
  piece.is_aimed = piece.count == nullptr ? met != puzzle.variables.all[piece.variable]
                                          : holders.size() < piece.count->places.size();
  if (!holders.empty()) piece.variable = *holders.begin();
}

}  // namespace

Pieces::Pieces(const Puzzle& puzzle, bool with_tokens) {
  const Variables& variables = puzzle.variables;
  std::vector<bool> taken(variables.size());
  if (with_tokens) all = tokens_of(puzzle, taken);
  has_tokens = !all.empty();
  for (uint32_t variable = 0; variable < variables.size(); ++variable) {
    if (!taken[variable] && !is_single(variables.all[variable])) all.push_back({variable});
  }
  for (Piece& piece : all) compare_with_goal(piece, puzzle);
  std::ranges::stable_sort(all, {}, &Piece::variable);

  std::vector<size_t> owners(variables.facts, no_piece);
  for (size_t piece = 0; piece < all.size(); ++piece) {
    if (const Count* count = all[piece].count; count != nullptr) {
      for (const auto& [variable, value] : count->places) owners[variables.fact(variable, value)] = piece;
    } else {
      for (const Value value : Members{variables.all[all[piece].variable]})
        owners[variables.fact(all[piece].variable, value)] = piece;
    }
  }
  const auto owners_of = [&](const Operator& move, uint32_t variable) {
    std::vector<size_t> found;
    for (const Value value : Members{move.box[variable]}) {
      const size_t owner = owners[variables.fact(variable, value)];
      if (owner != no_piece && (found.empty() || found.back() != owner)) found.push_back(owner);
    }
    spend(0.1);
    return found;
  };
  // A piece that most moves displace, such as a gap, tells least about any one of them.
  std::vector<size_t> displaced(all.size());
  for (const Operator& move : puzzle.operators) {
    for (const Effect& effect : move.effects) {
      if (const auto found = owners_of(move, effect.variable); found.size() == 1) ++displaced[found[0]];
    }
  }
  for (const Operator& move : puzzle.operators) {
    size_t least = SIZE_MAX;
    payers.push_back(0);
    for (const Effect& effect : move.effects) {
      size_t busy = SIZE_MAX;
      for (const size_t owner : owners_of(move, effect.variable)) {
        if (all[owner].is_aimed) busy = std::min(busy, displaced[owner]);
      }
      if (busy < least) payers.back() = effect.variable;
      least = std::min(least, busy);
    }
    if (least == SIZE_MAX) continue;
    for (const size_t owner : owners_of(move, payers.back())) all[owner].pays = all[owner].is_aimed;
  }
}

double states_of(const Pattern& pattern, const Variables& variables) {
  double states = 1;
  std::map<size_t, double> filled;  // places, in each family
  for (const Piece& piece : pattern) {
    if (piece.count == nullptr) states *= std::popcount(variables.all[piece.variable]);
    for (unsigned token = 1; piece.count != nullptr && token <= piece.count->times; ++token) {
      const double free = static_cast<double>(piece.count->places.size()) - filled[piece.count->family]++;
      states *= std::max(free, 1.0) / token;
    }
  }
  return std::max(states, 1.0);
}

}  // namespace pagoda::route
