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
  choose_payers(puzzle, owners);
  link(puzzle, owners);
}

void Pieces::choose_payers(const Puzzle& puzzle, const std::vector<size_t>& owners) {
  const Variables& variables = puzzle.variables;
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
  std::vector<size_t> unclaimed;  // moves that displace no aimed piece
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
    if (least == SIZE_MAX) {
      unclaimed.push_back(payers.size() - 1);
      continue;
    }
    for (const size_t owner : owners_of(move, payers.back())) all[owner].pays = all[owner].is_aimed;
  }
  for (size_t piece = 0; piece < all.size(); ++piece) {
    const bool is_hub = !all[piece].pays && 2 * displaced[piece] >= puzzle.operators.size();
    if (is_hub && (!hub || all[piece].count != nullptr) && states_of({all[piece]}, variables) <= most_values)
      hub = piece;
  }
  for (const size_t move : unclaimed) {
    for (const Effect& effect : puzzle.operators[move].effects) {
      if (is_in(hub, owners_of(puzzle.operators[move], effect.variable))) payers[move] = effect.variable;
    }
  }
}

// A piece that leaves its place in the goal needs its neighbour out of the way, or else the hub in place.
void Pieces::link(const Puzzle& puzzle, const std::vector<size_t>& owners) {
  nearby.resize(all.size());
  if (puzzle.goals.empty()) return;
  const Box& goal = puzzle.goals[0].box;
  const auto at_home_in = [&](size_t variable) {
    return is_single(goal[variable]) ? owners[puzzle.variables.fact(variable, lowest(goal[variable]))]
                                     : no_piece;
  };
  for (size_t move = 0; move < payers.size(); ++move) {
    const Box& box = puzzle.operators[move].box;
    const size_t mover = at_home_in(payers[move]);
    if (mover == no_piece || (box[payers[move]] & goal[payers[move]]) == 0) continue;
    spend(0.01 * static_cast<Work>(box.size()));
    for (size_t variable = 0; variable < box.size(); ++variable) {
      const size_t other = at_home_in(variable);
      if (other == no_piece || other == mover || ((box[variable] & goal[variable]) != 0) != (other == hub))
        continue;
      nearby[mover].insert(other);
      nearby[other].insert(mover);
    }
  }
}

// A group begins in a corner of what is left, and takes the piece with the most ties to it. Of equals it
// takes the last, which is most often the largest and matters most.
std::vector<Pattern> Pieces::grouped(double most_states, const Variables& variables) const {
  std::vector<size_t> left;
  for (size_t piece = all.size(); piece-- > 0;) {
    if (all[piece].pays || piece == hub) left.push_back(piece);
  }
  std::vector<size_t> loose_ends =
      mapped(nearby, [](const std::set<size_t>& others) { return others.size(); });
  std::vector<Pattern> groups;
  while (!left.empty()) {
    Pattern& group = groups.emplace_back();
    std::vector<double> ties(all.size());
    auto next = std::ranges::min_element(
        left, {}, [&](size_t piece) { return piece == hub ? 0 : 1 + loose_ends[piece]; });
    for (; next != left.end();
         next = std::ranges::max_element(left, {}, [&](size_t piece) { return ties[piece]; })) {
      spend(0.1 + 0.01 * static_cast<Work>(all.size()));
      group.emplace_back(all[*next]).pays = true;
      if (group.size() > 1 && states_of(group, variables) > most_states) {
        group.pop_back();
        break;
      }
      for (const size_t other : nearby[*next]) {
        ties[other] += 1 + 0.01 / static_cast<double>(group.size());
        --loose_ends[other];
      }
      left.erase(next);
    }
  }
  return groups;
}

std::vector<Pattern> Pieces::with_hubs(std::vector<Pattern> groups) const {
  for (size_t i = 1; hub && i < groups.size(); ++i) groups[i].emplace_back(all[*hub]).pays = false;
  return groups;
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
