#include "prune/ground/spots.hpp"

#include "native/engine/symmetries.hpp"

namespace pagoda::prune {
namespace {

[[noreturn]] void is_no_placing() { throw Unsupported("the moves do more than place stones"); }

std::set<size_t> arrays_read_by_wins(const native::Program& program) {
  std::vector<native::Id> roots;
  const std::vector<model::EndRule>& rules = program.interpreter.spec().end_rules;
  for (size_t i = 0; i < rules.size(); ++i) {
    if (rules[i].winner) roots.push_back(program.probe_terms[i].value);
  }
  std::set<size_t> arrays;
  program.circuit.walk(roots, [&](native::Id id) {
    if (program.circuit[id].kind == native::Kind::load)
      arrays.insert(static_cast<size_t>(program.circuit[id].value));
  });
  return arrays;
}

}  // namespace

Spots::Spots(Ground& ground) : ground_(ground) {
  const native::Cells& cells = ground.program().cells;
  const std::vector<model::StuckRule>& stuck = ground.program().interpreter.spec().stuck_rules;
  if (!cells.turn() || (!stuck.empty() && stuck.front().condition)) is_no_placing();
  if (!stuck.empty()) stuck_ = score_of(stuck.front().outcome);
  const std::set<size_t> arrays = arrays_read_by_wins(ground.program());
  std::map<model::Values, size_t> numbers;  // cells with the same subscripts are one spot
  std::vector<std::tuple<size_t, const Operator*, size_t>> moves;
  for (const size_t player : {size_t{0}, size_t{1}}) {
    for (const Operator& move : ground.operators(player)) {
      const Stone stone = stone_of(move, arrays);
      const size_t spot = numbers.emplace(cells[stone.cell].subscripts, numbers.size()).first->second;
      placings_.resize(numbers.size());
      if (spot >= 64 || placings_[spot][player]) is_no_placing();
      placings_[spot][player] = {stone, {}};
      moves.emplace_back(player, &move, spot);
    }
  }
  if (placings_.empty()) is_no_placing();
  for (const auto& [player, move, spot] : moves) {
    Placing& own = placings_[spot][player].value();
    own.needs = pattern_of(move->guard, ground.turn_of(player));
    // Of the cells that hold stones it changes just one, and on an empty spot, so it takes no stone away.
    const std::optional<Placing>& rival = placings_[spot][1 - player];
    if ((own.needs.empty >> spot & 1) == 0 || (rival && rival->stone == own.stone)) is_no_placing();
  }
  // A start has at most one stone on a spot, and no move adds a second.
  for (const model::State& start : ground.program().starts.listed) {
    if ((stones(start, 0) & stones(start, 1)) != 0) is_no_placing();
  }
}

Spots::Stone Spots::stone_of(const Operator& move, const std::set<size_t>& arrays) const {
  const Ground::Facts before = ground_.possible(move.guard);
  std::vector<Stone> placed;
  for (const auto& [cell, value] : move.stores) {
    if (arrays.contains(ground_.program().cells[cell].array) && ground_.values(before, cell) != value)
      placed.push_back({cell, value});
  }
  if (placed.size() != 1) is_no_placing();
  return placed.front();
}

Ground::Facts Spots::filling(size_t spot) const {
  Ground::Facts facts;
  for (const std::optional<Placing>& each : placings_[spot]) {
    if (each) facts |= ground_.facts(each->stone.cell, each->stone.value);
  }
  return facts;
}

Spots::Pattern Spots::pattern_of(const Case& tests, const Case& given) const {
  Case both = tests;
  both.insert(given.begin(), given.end());
  const Ground::Facts within = ground_.possible(both);
  Ground::Facts implied = ground_.possible(given);  // by the pattern
  Pattern pattern;
  for (size_t spot = 0; spot < size(); ++spot) {
    const Ground::Facts stones = filling(spot);
    const bool is_empty = (within & stones).none();
    bool is_filled = false;
    for (const std::optional<Placing>& each : placings_[spot]) {
      if (!each) continue;
      const Ground::Facts bare = ground_.facts(each->stone.cell, ~Choice{0}) & ~stones;
      if (is_empty) implied &= ground_.beside(bare);
      is_filled = is_filled || (within & bare).none();
    }
    if (is_filled) implied &= ground_.beside(stones);
    pattern.empty |= Word{is_empty} << spot;
    pattern.filled |= Word{is_filled} << spot;
  }
  for (const auto& [cell, allowed] : tests) {
    if ((ground_.values(implied, cell) & ~allowed) != 0) is_no_placing();
  }
  return pattern;
}

bool Spots::is_free() const {
  for (size_t spot = 0; spot < size(); ++spot) {
    for (const std::optional<Placing>& each : placings_[spot]) {
      if (!each || each->needs != Pattern{Word{1} << spot, 0}) return false;
    }
  }
  return true;
}

Word Spots::stones(const model::State& state, size_t player) const {
  Word stones = 0;
  for (size_t spot = 0; spot < size(); ++spot) {
    const std::optional<Placing>& own = placings_[spot][player];
    stones |= Word{own && ground_.value_in(state, own->stone.cell) == own->stone.value} << spot;
  }
  return stones;
}

std::vector<std::vector<size_t>> Spots::rearrangements() const {
  const auto cell_of = [&](size_t spot) {
    return placings_[spot][placings_[spot][0] ? 0 : 1].value().stone.cell;
  };
  std::map<size_t, size_t> spots;
  for (size_t spot = 0; spot < size(); ++spot) spots[cell_of(spot)] = spot;
  std::vector<std::vector<size_t>> found;
  for (const native::CellMap& map : native::board_maps(ground_.program().cells)) {
    std::vector<size_t> targets;
    for (size_t spot = 0; spot < size() && spots.contains(map[cell_of(spot)]); ++spot)
      targets.push_back(spots[map[cell_of(spot)]]);
    if (targets.size() == size() && !std::ranges::is_sorted(targets)) add_once(found, targets);
  }
  return found;
}

}  // namespace pagoda::prune
