#include "route/search/terrain.hpp"

#include "native/circuit/ground.hpp"
#include "native/code/kernel.hpp"
#include "support/lists.hpp"
#include "support/tuning.hpp"

namespace pagoda::route {
namespace {

using native::Id;
using native::Kind;

constexpr size_t most_compared_goals = 8;
constexpr int64_t widest_gap = 1000;
constexpr int64_t remoteness_limit = int64_t{1} << 24;

class GroundedTerrain : public Terrain {
 public:
  GroundedTerrain(const Puzzle& puzzle, const Estimate& estimate)
      : puzzle_(puzzle), estimate_(estimate), state_(puzzle.starts[0]) {}

  void expand(const uint64_t* state, Packed& next) override {
    look_at(state, puzzle_.legal.work());
    next.clear();
    puzzle_.legal.for_each(state_.data(), [&](size_t move) {
      next.insert(next.end(), state, state + puzzle_.words);
      for (const Effect& effect : puzzle_.operators[move].effects) {
        puzzle_.variables[effect.variable].store(&next[next.size() - puzzle_.words],
                                                 effect.map[state_[effect.source]]);
      }
    });
  }

  size_t count_moves(const uint64_t* state) override {
    look_at(state, puzzle_.legal.work());
    size_t count = 0;
    puzzle_.legal.for_each(state_.data(), [&](size_t) { ++count; });
    return count;
  }

  // Unmet parts of the goal break ties, as a table says the same of all states beyond it.
  std::optional<Remoteness> remoteness(const uint64_t* state) override {
    look_at(state, estimate_.work() + 0.003 * static_cast<Work>(state_.size()));
    const Keys keys = estimate_.keys_of(state_.data());
    const Cost left = estimate_.of(state_.data(), keys);
    if (left >= dead_end) return std::nullopt;
    if (left == 0 && puzzle_.at_goal.any(state_.data())) return Remoteness{0, 0};
    uint32_t unmet = 1023;
    for (size_t i = 0; i < std::min(puzzle_.goals.size(), most_compared_goals); ++i) {
      const auto fails = [&](const Test& test) { return !test.holds(state_.data()); };
      unmet =
          std::min(unmet, static_cast<uint32_t>(1 + std::ranges::count_if(puzzle_.goals[i].tests, fails)));
    }
    return Remoteness{left << 10 | unmet, estimate_.by_potential(keys) << 10 | unmet};
  }

 protected:
  void look_at(const uint64_t* state, Work work) {
    spend(work + 0.01 + 0.002 * static_cast<Work>(state_.size()));
    puzzle_.variables.unpack(state, state_.data());
  }

  const Puzzle& puzzle_;
  const Estimate& estimate_;
  State state_;
};

// Plays all moves at once and forgets no value, until each part of a goal is met. If that never comes, the
// state is a dead end.
class RelaxedTerrain : public GroundedTerrain {
 public:
  using GroundedTerrain::GroundedTerrain;

  std::optional<Remoteness> remoteness(const uint64_t* state) override {
    const std::optional<Remoteness> plain = GroundedTerrain::remoteness(state);
    if (!plain || (*plain)[0] == 0) return plain;
    Box reached = mapped(state_, only);
    const auto is_unmet = [&](const Test& test) { return (reached[test.variable] & test.values) == 0; };
    for (uint32_t total = 1;;) {
      size_t unmet = SIZE_MAX;
      for (const Operator& goal : puzzle_.goals)
        unmet = std::min(unmet, static_cast<size_t>(std::ranges::count_if(goal.tests, is_unmet)));
      if (unmet == 0) return Remoteness{(*plain)[1], total};
      total += static_cast<uint32_t>(unmet);
      Box further = reached;
      size_t effects = 0;
      for (const Operator& move : puzzle_.operators) {
        if (std::ranges::any_of(move.tests, is_unmet)) continue;
        effects += move.effects.size();
        for (const Effect& effect : move.effects)
          further[effect.variable] |= effect.image(reached[effect.source] & move.box[effect.source]);
      }
      spend(0.05 + 0.002 * static_cast<Work>(puzzle_.operators.size() + effects) +
            0.0005 * static_cast<Work>(puzzle_.goals.size() * reached.size()));
      if (further == reached) return std::nullopt;
      reached = std::move(further);
    }
  }
};

// Turns a condition into a number that is 0 where it is as wanted, and larger the more of it is not.
class Shortfall {
 public:
  // With `by_size`, a comparison of cells counts for how far apart they are. A count or a sum always does.
  Shortfall(native::Circuit& circuit, bool by_size) : circuit_(circuit), by_size_(by_size) {}

  Id of(Id condition, bool wanted) {
    const auto found = known_.find({condition, wanted});
    return found != known_.end() ? found->second : known_[{condition, wanted}] = made(condition, wanted);
  }

 private:
  Id made(Id condition, bool wanted) {
    const native::Node& node = circuit_[condition];
    if (const std::optional<Id> opposite = circuit_.negated(condition)) return of(*opposite, !wanted);
    if (node.kind == Kind::all) {
      const std::vector<Id> parts = mapped(node.operands, [&](Id part) { return of(part, wanted); });
      if (wanted) return circuit_.total(parts);
      Id least = parts[0];
      for (const Id part : parts) least = circuit_.binary(Kind::minimum, least, part);
      return least;
    }
    if (node.kind == Kind::choose)
      return circuit_.choose(node.operands[0], of(node.operands[1], wanted), of(node.operands[2], wanted));
    if (node.kind == Kind::call && circuit_[static_cast<Id>(node.value)].kind <= Kind::fold)
      return circuit_.call(of(static_cast<Id>(node.value), wanted), node.operands);
    if (node.kind == Kind::fold &&
        static_cast<native::Reduction>(node.numbers[0]) == native::Reduction::any) {
      return circuit_.fold(wanted ? native::Reduction::minimum : native::Reduction::sum,
                           static_cast<size_t>(node.value), node.operands[0], node.operands[1],
                           of(node.operands[2], wanted));
    }
    if (node.kind != Kind::inside || !wanted || (!by_size_ && compares_cells(node.operands[0])))
      return wanted ? circuit_.negation(condition) : condition;
    const Id below = circuit_.difference(circuit_.constant(node.numbers[0]), node.operands[0]);
    const Id above = circuit_.difference(node.operands[0], circuit_.constant(node.numbers[1]));
    const Id gap =
        circuit_.binary(Kind::maximum, circuit_.binary(Kind::maximum, below, above), native::Circuit::no);
    return circuit_.binary(Kind::minimum, gap, circuit_.constant(widest_gap));
  }

  bool compares_cells(Id difference) const {
    const native::Node& node = circuit_[difference];
    return node.kind == Kind::linear ? node.operands.size() <= 2 : node.kind != Kind::fold;
  }

  native::Circuit& circuit_;
  bool by_size_;
  std::map<std::pair<Id, bool>, Id> known_;
};

// No search here asks who has won, so the kernel's `outcome` is made to give both guesses in its place.
native::Program& with_remoteness_as_outcome(Lowered& lowered) {
  native::Circuit& circuit = lowered.program.circuit;
  const native::Term& goal = lowered.goal();
  const auto guess = [&](bool by_size) {
    const Id unmet = circuit.offset(Shortfall(circuit, by_size).of(goal.value, true), 1);
    return circuit.binary(Kind::minimum, unmet, circuit.constant(remoteness_limit - 1));
  };
  const Id both = circuit.total({guess(false), circuit.scale(guess(true), remoteness_limit)});
  lowered.program.ending.outcome = circuit.choose(goal.trouble, circuit.constant(-1),
                                                  circuit.choose(goal.value, native::Circuit::no, both));
  return lowered.program;
}

class CompiledTerrain : public Terrain {
 public:
  CompiledTerrain(Lowered& lowered, const Deadline& deadline)
      : program_(with_remoteness_as_outcome(lowered)),
        words_(lowered.packing.words()),
        kernel_(lowered.program, lowered.packing, std::nullopt, deadline),
        next_((program_.most_moves + 1) * words_),
        report_(kernel_.report_words) {}

  void expand(const uint64_t* state, Packed& next) override {
    const size_t count = count_moves(state);
    next.assign(next_.data(), next_.data() + count * words_);
  }

  size_t count_moves(const uint64_t* state) override {
    spend(price_of(program_.cost));
    uint32_t count = 0;
    uint64_t marks = 0;
    kernel_.expand(state, 1, next_.data(), 0, &count, &marks, report_.data());
    return (marks & native::unfinished_marks) == 0 ? count : 0;
  }

  std::optional<Remoteness> remoteness(const uint64_t* state) override {
    spend(price_of(program_.circuit[program_.ending.outcome].cost));
    const int64_t both = kernel_.outcome(state);
    if (both < 0) return std::nullopt;
    return Remoteness{static_cast<uint32_t>(both % remoteness_limit),
                      static_cast<uint32_t>(both / remoteness_limit)};
  }

 private:
  static Work price_of(uint64_t gates) {
    return tuning::kCompiledState +
           tuning::kCompiledGate * std::min(static_cast<double>(gates), tuning::kMostPricedGates);
  }

  const native::Program& program_;
  size_t words_;
  native::Kernel kernel_;
  Packed next_;
  Packed report_;
};

}  // namespace

std::unique_ptr<Terrain> grounded_terrain(const Puzzle& puzzle, const Estimate& estimate) {
  return std::make_unique<GroundedTerrain>(puzzle, estimate);
}

std::unique_ptr<Terrain> relaxed_terrain(const Puzzle& puzzle, const Estimate& estimate) {
  return std::make_unique<RelaxedTerrain>(puzzle, estimate);
}

std::unique_ptr<Terrain> compiled_terrain(Lowered& lowered, const Deadline& deadline) {
  return std::make_unique<CompiledTerrain>(lowered, deadline);
}

}  // namespace pagoda::route
