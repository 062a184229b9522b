#include "prune/zones/monotony.hpp"

#include <unordered_map>

namespace pagoda::prune {
namespace {

using native::Id;
using native::Kind;
using native::Node;
using native::Reduction;

// What a value may do as the player gets another stone. Anything that depends on more may do both.
struct Trend {
  bool rises = false;
  bool falls = false;

  bool is_fixed() const { return !rises && !falls; }
  Trend operator|(Trend other) const { return {rises || other.rises, falls || other.falls}; }
  Trend operator-() const { return {falls, rises}; }
};
constexpr Trend erratic = {true, true};

class Trends {
 public:
  Trends(size_t player, const Spots& spots)
      : ground_(spots.ground()), circuit_(ground_.program().circuit), reached_(ground_.possible({})) {
    for (size_t spot = 0; spot < spots.size(); ++spot) {
      const Spots::Stone stone = spots.placing(spot, player).value().stone;
      stones_[stone.cell] = stone.value;
    }
  }

  Trend of(Id id) {
    if (const auto found = known_.find(id); found != known_.end()) return found->second;
    return known_[id] = work_out(circuit_[id]);
  }

 private:
  // Of some function of a cell. Where the player has no stone, all that the cell may hold must be alike.
  Trend of_load(const Node& load, const std::function<int64_t(int64_t)>& function) {
    if (circuit_[load.operands[0]].kind != Kind::state || !of(load.operands[1]).is_fixed()) return erratic;
    const native::Cells& cells = ground_.program().cells;
    const native::Range addresses = circuit_.range(load.operands[1]);
    Trend trend;
    for (auto cell = static_cast<size_t>(addresses.low); cell <= static_cast<size_t>(addresses.high);
         ++cell) {
      const auto result_of = [&](Choice value) {
        return function(cells[cell].outer.low + std::countr_zero(value));
      };
      const Choice stone = stones_.contains(cell) ? stones_[cell] : 0;
      const Choice others = ground_.values(reached_, cell) & ~stone;
      for (Choice left = others; left != 0; left &= left - 1) {
        if (result_of(left) != result_of(others)) return erratic;
      }
      if (stone != 0)
        trend = trend | Trend{result_of(stone) > result_of(others), result_of(stone) < result_of(others)};
    }
    return trend;
  }

  Trend of_test(const Node& node) {
    const native::Range bounds = {node.numbers[0], node.numbers[1]};
    const Node& tested = circuit_[node.operands[0]];
    if (tested.kind == Kind::load)
      return of_load(tested, [&](int64_t value) { return bounds.contains(value) ? 1 : 0; });
    const Trend trend = of(node.operands[0]);
    if (bounds.high >= tested.range.high) return trend;
    return bounds.low <= tested.range.low ? -trend : trend | -trend;
  }

  // Whether the node never falls as that operand rises.
  static bool follows(const Node& node, size_t operand) {
    if (node.kind == Kind::fold) {
      const auto reduction = static_cast<Reduction>(node.numbers[0]);
      return operand == 2 && is_in(reduction, std::array{Reduction::any, Reduction::sum, Reduction::minimum,
                                                         Reduction::maximum});
    }
    if (node.kind == Kind::path) return operand == 0;
    if (node.kind == Kind::choose) return operand > 0;
    return is_in(node.kind, std::array{Kind::all, Kind::sum, Kind::minimum, Kind::maximum});
  }

  Trend work_out(const Node& node) {
    if (node.kind == Kind::load) return of_load(node, std::identity());
    if (node.kind == Kind::inside) return of_test(node);
    if (node.kind == Kind::update) return erratic;
    // A body sees only its arguments and the state, and those are asked about as operands.
    Trend trend = node.kind == Kind::call ? of(static_cast<Id>(node.value)) : Trend();
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const Trend part = of(node.operands[i]);
      if (node.kind == Kind::linear) {
        trend = trend | (node.numbers[i] > 0 ? part : -part);
      } else {
        trend = trend | (follows(node, i) ? part : part | -part);
      }
    }
    return trend;
  }

  const Ground& ground_;
  const native::Circuit& circuit_;
  Ground::Facts reached_;
  std::map<size_t, Choice> stones_;
  std::unordered_map<Id, Trend> known_;
};

}  // namespace

bool grows_with_stones(Id condition, size_t player, const Spots& spots) {
  return !Trends(player, spots).of(condition).falls;
}

}  // namespace pagoda::prune
