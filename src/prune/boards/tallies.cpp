#include "prune/boards/tallies.hpp"

#include "native/circuit/ground.hpp"

namespace pagoda::prune {
namespace {

using native::Id;
using native::Kind;

constexpr int64_t most_tally = int64_t{1} << 20;  // for a weight, and for a cell's value
constexpr int64_t ample_room = int64_t{1} << 48;

class TallyFinder {
 public:
  TallyFinder(const native::Program& program, size_t array)
      : program_(program), circuit_(program.circuit), array_(array) {}

  // A signal may read the array. It tells of a fault, or of a lack of room, and never changes a move.
  bool is_only_added_to() const {
    std::vector<Id> others = {program_.ending.ended.value};
    for (const native::Rule& rule : program_.rules) {
      for (const native::Step& step : rule.steps) {
        if (step.action != native::Step::Action::signal)
          others.insert(others.end(), {step.node, step.low, step.high});
      }
      for (const native::Write& write : rule.writes) {
        others.push_back(write.address);
        if (write.array != array_) others.push_back(write.value);
        if (write.array == array_ && !adds_to(write.value, write.address)) return false;
      }
    }
    return !reads(others);
  }

  std::vector<Tally> in_payoff() const {
    std::map<size_t, int64_t> weights;
    const native::Array& array = program_.cells.arrays()[array_];
    for (size_t cell = array.first; cell < array.first + array.count; ++cell) {
      if (program_.cells[cell].role != native::Cell::Role::value) return {};
      weights[cell] = 0;
    }
    for (const auto& [term, weight] : circuit_.form(program_.probe_terms[0].value).terms) {
      if (!reads({term})) continue;
      const std::optional<size_t> cell = native::loaded_cell(circuit_, term);
      if (!cell || weight > most_tally || weight < -most_tally) return {};
      weights[*cell] += static_cast<int64_t>(weight);
    }
    return mapped(weights, [](const auto& each) { return Tally{each.first, each.second}; });
  }

 private:
  bool reads(const std::vector<Id>& roots) const {
    bool found = false;
    circuit_.walk(roots, [&](Id id) {
      found = found || (circuit_[id].kind == Kind::load && static_cast<size_t>(circuit_[id].value) == array_);
    });
    return found;
  }

  // Whether the value is what that cell held before the move, plus something that does not read the array.
  bool adds_to(Id value, Id address) const {
    const native::Node& node = circuit_[value];
    if (node.kind == Kind::load)
      return node.operands[1] == address && circuit_[node.operands[0]].kind == Kind::state;
    if (node.kind == Kind::choose)
      return !reads({node.operands[0]}) && adds_to(node.operands[1], address) &&
             adds_to(node.operands[2], address);
    if (node.kind != Kind::linear) return false;
    size_t carriers = 0;
    for (size_t i = 0; i < node.operands.size(); ++i) {
      if (!reads({node.operands[i]})) continue;
      if (node.numbers[i] != 1 || !adds_to(node.operands[i], address)) return false;
      ++carriers;
    }
    return carriers == 1;
  }

  const native::Program& program_;
  const native::Circuit& circuit_;
  size_t array_;
};

std::vector<Tally> tallies_in(const native::Program& program) {
  std::vector<Tally> tallies;
  for (size_t array = 0; array < program.interpreter.spec().variables.size(); ++array) {
    const TallyFinder finder(program, array);
    if (finder.is_only_added_to()) append(tallies, finder.in_payoff());
  }
  return tallies;
}

}  // namespace

// Lowering folds away what a value beyond the guessed room would do, and a position that the table answers is
// never seen to outgrow it. So the rules are lowered again, with more room than any search can use up.
std::vector<Tally> find_tallies(const native::Program& program, const native::Guess& guess,
                                const native::Options& options) try {
  std::vector<Tally> tallies = tallies_in(program);
  const auto is_small = [&](const Tally& each) {
    return program.cells[each.cell].outer.magnitude() <= most_tally;
  };
  const auto is_guessed = [&](const Tally& each) {
    return program.cells[each.cell].room != program.cells[each.cell].domain;
  };
  if (!std::ranges::all_of(tallies, is_small)) return {};
  if (std::ranges::none_of(tallies, is_guessed)) return tallies;
  const Rules roomy(program.game, program.starts, {program.probes[0].condition}, {ample_room, guess.sizes},
                    options);
  return roomy.program.cells.size() == program.cells.size() && tallies_in(roomy.program) == tallies
             ? tallies
             : std::vector<Tally>();
} catch (const OutOfTime&) {
  throw;
} catch (const Unsupported&) {
  return {};
}

}  // namespace pagoda::prune
