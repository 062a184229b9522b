#include "native/engine/counters.hpp"

#include <array>
#include <span>

#include "native/circuit/ground.hpp"
#include "native/store/processor.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_shifts_of_counters = 64;
constexpr size_t counted_at_once = 256;
constexpr double least_interior_share = 0.75;

using Limits = std::map<size_t, Range>;  // for some cells

void narrow(Limits& limits, size_t cell, Range range) {
  Range& kept = limits.emplace(cell, range).first->second;
  kept = kept.meet(range);
}

// False unless the condition only bounds cells.
bool narrow(Limits& limits, const Circuit& circuit, Id condition) {
  for (const Id part : circuit.conjuncts(condition)) {
    const Node& node = circuit[part];
    const auto cell = node.kind == Kind::inside ? loaded_cell(circuit, node.operands[0]) : std::nullopt;
    const std::optional<CellTest> test = as_cell_test(circuit, part);
    if (!cell && !test) return false;
    narrow(limits, cell ? *cell : test->cell,
           cell ? Range{node.numbers[0], node.numbers[1]} : Range::of(test->value));
  }
  return true;
}

Counters::Box box_of(const Limits& limits, const Program& program, const Packing& packing) {
  Counters::Box box;
  for (const auto& [cell, wanted] : limits) {
    const Range range = wanted.meet(program.cells[cell].inner());
    if (range.empty()) return {{0, 1, 0}};
    const uint64_t low = packing[cell].bits(range.low).value();
    box.push_back({packing[cell].mask(), low, packing[cell].bits(range.high).value() - low});
  }
  return box;
}

bool holds(const Counters::Box& box, uint64_t state) {
  return std::ranges::all_of(
      box, [&](const Counters::Bound& bound) { return (state & bound.mask) - bound.low <= bound.span; });
}

[[gnu::always_inline]] inline bool holds_all(const Counters::Box& box, const uint64_t* states, size_t count) {
  Words outside = {};
  for (const Counters::Bound bound : box) {
    for (size_t i = 0; i + 4 <= count; i += 4)
      outside |= (*reinterpret_cast<const Words*>(states + i) & bound.mask) - bound.low > bound.span;
  }
  for (size_t i = count - count % 4; i < count; ++i) outside[0] |= holds(box, states[i]) ? 0 : 1;
  return (outside[0] | outside[1] | outside[2] | outside[3]) == 0;
}

struct Stretch {
  const uint64_t* states;
  const uint64_t* numbers;
  size_t count;
  uint64_t* bits;
};

// Plays `Count` moves from each state, and returns the end of `fresh`. Along a front the same move finds the
// new states, so the branches are foreseen.
template <size_t Count>
[[gnu::always_inline]] inline uint64_t* shift_states(Stretch job, const Counters::Shift* shifts,
                                                     uint64_t* fresh) {
  std::array<uint64_t, Count> steps;
#pragma GCC unroll 4
  for (size_t k = 0; k < Count; ++k) steps[k] = shifts[k].step;
  for (size_t i = 0; i < job.count; ++i) {
    const uint64_t here = job.numbers[i];
#pragma GCC unroll 4
    for (size_t k = 0; k < Count; ++k) {
      const uint64_t number = here + steps[k];
      const uint64_t word = job.bits[number / 64];
      if ((word >> number % 64 & 1) != 0) continue;
      job.bits[number / 64] = word | uint64_t{1} << number % 64;
      *fresh++ = job.states[i] + shifts[k].added;
    }
  }
  return fresh;
}

uint64_t* play_shifts(Stretch job, std::span<Counters::Shift> shifts, uint64_t* fresh) {
  for (Counters::Shift& shift : shifts) shift.played = shift.played || job.count > 0;
  for (; shifts.size() >= 4; shifts = shifts.subspan(4))
    fresh = at_full_speed<shift_states<4>>(job, shifts.data(), fresh);
  if (shifts.size() == 3) return at_full_speed<shift_states<3>>(job, shifts.data(), fresh);
  if (shifts.size() == 2) return at_full_speed<shift_states<2>>(job, shifts.data(), fresh);
  return shifts.empty() ? fresh : at_full_speed<shift_states<1>>(job, shifts.data(), fresh);
}

}  // namespace

std::optional<Counters> Counters::of(Program& program, const Packing& packing, const Index& index) {
  Circuit& circuit = program.circuit;
  const std::optional<Strides> strides = index.strides();
  const Ending& ending = program.ending;
  if (!strides || !program.tuning.masks || packing.words() > 1 || circuit.has_heap() || program.has_loops() ||
      program.watches_moves() || program.cells.turn_marks_passes() ||
      program.rules.size() > most_shifts_of_counters ||
      circuit.any({ending.ended.value, ending.ended.trouble, ending.stuck_trouble}) != Circuit::no)
    return std::nullopt;
  Counters counters;
  Limits interior;
  for (const Rule& rule : program.rules) {
    Shift shift = {rule.move, {}, {}, {}};
    Limits tried;
    Limits safe;
    Limits legal;
    for (const Step& step : rule.steps) {
      const bool is_test = step.action == Step::Action::test;
      if (!narrow(is_test ? legal : safe, circuit, is_test ? step.node : circuit.negation(step.node)))
        return std::nullopt;
      if (safe.empty()) tried = legal;
    }
    for (const Write& write : rule.writes) {
      const Form form = circuit.form(write.value);
      const auto cell = form.terms.size() == 1 && form.terms.begin()->second == 1
                            ? loaded_cell(circuit, form.terms.begin()->first)
                            : std::nullopt;
      if (!cell || circuit.known(write.address) != static_cast<int64_t>(*cell) ||
          !program.cells[*cell].window_values.empty())
        return std::nullopt;
      const Range kept = program.cells[*cell].inner();
      narrow(safe, *cell, {saturate(kept.low - form.constant), saturate(kept.high - form.constant)});
      shift.added += static_cast<uint64_t>(form.constant) << packing[*cell].shift;
      shift.step += static_cast<uint64_t>(form.constant) * static_cast<uint64_t>(strides->of_cell[*cell]);
    }
    shift.tried = box_of(tried, program, packing);
    shift.safe = box_of(safe, program, packing);
    shift.legal = box_of(legal, program, packing);
    counters.shifts_.push_back(std::move(shift));
    for (const Limits* limits : {&safe, &legal}) {
      for (const auto& [cell, range] : *limits) narrow(interior, cell, range);
    }
  }
  double share = 1;
  for (const auto& [cell, range] : interior) {
    const Range all = program.cells[cell].inner();
    share *= static_cast<double>(range.meet(all).size()) / static_cast<double>(all.size());
  }
  if (share < least_interior_share && !program.tuning.force_dense_code) return std::nullopt;
  counters.interior_ = box_of(interior, program, packing);
  return counters;
}

bool Counters::is_awkward(uint64_t state) const {
  return std::ranges::any_of(
      shifts_, [&](const Shift& shift) { return !holds(shift.safe, state) && holds(shift.tried, state); });
}

uint64_t Counters::advance(const uint64_t* states, size_t count, BitmapSet& visited, Appender& fresh,
                           std::vector<uint64_t>& awkward) {
  uint64_t moves = 0;
  for (size_t done = 0; done < count; done += counted_at_once)
    moves += advance_some(states + done, std::min(counted_at_once, count - done), visited, fresh, awkward);
  return moves;
}

uint64_t Counters::advance_some(const uint64_t* states, size_t count, BitmapSet& visited, Appender& fresh,
                                std::vector<uint64_t>& awkward) {
  std::array<uint64_t, counted_at_once> numbers;
  visited.index().compute(states, count, numbers.data());
  uint64_t* const first = fresh.reserve(count * shifts_.size());
  uint64_t* end = first;
  uint64_t moves = 0;
  const auto play = [&](std::span<Shift> shifts, size_t from, size_t to) {
    end = play_shifts({states + from, numbers.data() + from, to - from, visited.bits()}, shifts, end);
    moves += (to - from) * shifts.size();
  };
  // Each stretch of the interior, and then the state that ends it.
  for (size_t from = 0, to = 0; from < count; from = ++to) {
    if (from == 0 && at_full_speed<holds_all>(interior_, states, count)) to = count;
    while (to + 16 <= count && at_full_speed<holds_all>(interior_, states + to, size_t{16})) to += 16;
    while (to < count && holds(interior_, states[to])) ++to;
    play(shifts_, from, to);
    if (to == count) break;
    if (is_awkward(states[to])) {
      awkward.push_back(states[to]);
      continue;
    }
    for (Shift& shift : shifts_) {
      if (holds(shift.legal, states[to])) play({&shift, 1}, to, to + 1);
    }
  }
  fresh.commit(static_cast<size_t>(end - first));
  return moves;
}

std::optional<std::vector<uint64_t>> Counters::successors(uint64_t state) const {
  const bool is_interior = holds(interior_, state);
  if (!is_interior && is_awkward(state)) return std::nullopt;
  std::vector<uint64_t> next;
  for (const Shift& shift : shifts_) {
    if (is_interior || holds(shift.legal, state)) next.push_back(state + shift.added);
  }
  return next;
}

bool Counters::has_played(size_t move) const {
  return std::ranges::any_of(shifts_, [&](const Shift& shift) { return shift.move == move && shift.played; });
}

}  // namespace pagoda::native
