#include "sums/ground.hpp"

#include <random>

#include "model/describe.hpp"
#include "model/interpreter.hpp"

namespace pagoda::sums {
namespace {

constexpr size_t kCheckedPositions = 40;
constexpr Work kMostChecking = 20e3;
constexpr Work kCheckedMove = 0.3;

std::set<std::vector<uint8_t>> successors(const GroundRules& rules, const model::State& state) {
  const std::vector<uint8_t> values = rules.values_in(state);
  std::set<std::vector<uint8_t>> all;
  for (const GroundMove& move : rules.moves) {
    const auto forbids = [&](const auto& one) { return one.second[values[one.first]] == kForbidden; };
    spend(kCheckedMove);
    if (move.player != state.turn || std::ranges::any_of(move.effects, forbids)) continue;
    if (move.faults) throw Unsupported("the rules may fault");
    std::vector<uint8_t> next = values;
    for (const auto& [cell, effect] : move.effects) next[cell] = static_cast<uint8_t>(effect[values[cell]]);
    all.insert(std::move(next));
  }
  return all;
}

}  // namespace

std::vector<uint8_t> GroundRules::values_in(const model::State& state) const {
  return mapped(cells, [&](const Cell& cell) {
    const std::optional<size_t> place = cell.values.position_of(state.cells[cell.position]);
    if (!place) throw Unsupported("a cell is outside its domain");
    return static_cast<uint8_t>(*place);
  });
}

std::string GroundRules::name_of(const model::Instance& instance, size_t cell) const {
  const size_t variable = cells[cell].variable;
  return describe_cell(*instance.spec, variable,
                       instance.layout[variable].subscripts_of(cells[cell].position));
}

void cross_check(const GroundRules& rules, const model::InstancePtr& game, const model::State& start) {
  model::Interpreter interpreter(game);
  std::minstd_rand random;
  model::State state = start;
  const Work end = spent() + kMostChecking;
  for (size_t step = 0; step < kCheckedPositions && spent() < end; ++step) {
    state.turn = game->spec->impartial ? 0 : step % 2;
    std::set<std::vector<uint8_t>> expected;
    model::State chosen = start;
    size_t count = 0;
    interpreter.for_each_move(state, [&](const model::Action&, model::State&& next) {
      expected.insert(rules.values_in(next));
      if (random() % ++count == 0) chosen = std::move(next);
      return true;
    });
    if (expected != successors(rules, state))
      throw InternalError("the moves of a board, written out for sums, differ from the interpreter's");
    state = std::move(chosen);
  }
}

}  // namespace pagoda::sums
