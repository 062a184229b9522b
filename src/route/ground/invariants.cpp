#include "route/ground/invariants.hpp"

#include "support/lists.hpp"

namespace pagoda::route {

// A family is an array, or several with the same values, as where each row or stack has a name of its own.
Invariants::Invariants(const Variables& variables, const native::Cells& cells,
                       const std::vector<State>& starts)
    : variables_(variables) {
  std::map<size_t, std::vector<uint32_t>> by_array;
  std::map<std::pair<native::Range, size_t>, std::vector<uint32_t>> by_values;
  for (uint32_t variable = 0; variable < variables.size(); ++variable) {
    const std::vector<Variable::Part>& parts = variables[variable].parts;
    const size_t array = cells[parts[0].cell].array;
    by_array[array].push_back(variable);
    by_values[{cells.range(array, {}, native::View::loose), parts.size()}].push_back(variable);
  }
  std::vector<std::vector<uint32_t>> families;
  for (const auto& [array, members] : by_array) families.push_back(members);
  for (const auto& [values, members] : by_values) add_once(families, members);
  for (size_t family = 0; family < families.size(); ++family) {
    if (families[family].size() > 1) guess_counts(families[family], family, starts);
  }
}

void Invariants::guess_counts(const std::vector<uint32_t>& members, size_t family,
                              const std::vector<State>& starts) {
  std::map<int64_t, Count> by_number;
  for (const uint32_t variable : members) {
    for (const Value value : Members{variables_.all[variable]})
      by_number[variables_[variable].low + value].places.push_back({variable, value});
  }
  for (auto& [number, count] : by_number) {
    const auto times_in = [&places = count.places](const State& state) {
      return static_cast<unsigned>(std::ranges::count_if(
          places, [&](const Count::Place& place) { return state[place.variable] == place.value; }));
    };
    count.times = times_in(starts[0]);
    count.family = family;
    const unsigned times = count.times;
    if (std::ranges::any_of(starts, [&](const State& start) { return times_in(start) != times; })) continue;
    places_ += count.places.size();
    counts_.push_back(std::move(count));
  }
}

bool Invariants::narrow_by_counts(Box& box, bool& changed) const {
  for (const Count& count : counts_) {
    unsigned sure = 0;
    unsigned possible = 0;
    for (const auto& [variable, value] : count.places) {
      sure += box[variable] == only(value) ? 1 : 0;
      possible += static_cast<unsigned>(box[variable] >> value & 1);
    }
    if (sure > count.times || possible < count.times) return false;
    if (sure == possible || (sure < count.times && possible > count.times)) continue;
    changed = true;
    for (const auto& [variable, value] : count.places) {
      if (box[variable] == only(value) || (box[variable] & only(value)) == 0) continue;
      box[variable] &= sure == count.times ? ~only(value) : only(value);
    }
  }
  return true;
}

bool Invariants::narrow_by_pairs(Box& box, bool& changed) const {
  const auto keep = [&](const Box& allowed) {
    Values lost = 0;
    for (size_t variable = 0; variable < box.size(); ++variable) {
      lost |= box[variable] & ~allowed[variable];
      box[variable] &= allowed[variable];
    }
    changed = changed || lost != 0;
  };
  if (!beside_.empty()) keep(reached_);
  for (size_t variable = 0; variable < box.size() && !beside_.empty(); ++variable) {
    if (box[variable] == 0) return false;
    if (is_single(box[variable])) keep(beside_[variables_.fact(variable, lowest(box[variable]))]);
  }
  return !is_in(Values{0}, box);
}

bool Invariants::narrow(Box& box) const {
  for (bool changed = true; changed;) {
    spend(0.05 + 0.0008 * static_cast<Work>(places_ + 8 * box.size()));
    changed = false;
    if (!narrow_by_pairs(box, changed) || !narrow_by_counts(box, changed)) return false;
  }
  return true;
}

bool Invariants::add_pairs(uint32_t variable, Value value, const Box& others) {
  Box& known = beside_[variables_.fact(variable, value)];
  bool is_new = false;
  reached_[variable] |= only(value);
  for (size_t other = 0; other < known.size(); ++other) {
    const Values fresh = (other == variable ? only(value) : others[other]) & ~known[other];
    known[other] |= fresh;
    for (const Value its : Members{fresh}) beside_[variables_.fact(other, its)][variable] |= only(value);
    is_new = is_new || fresh != 0;
  }
  return is_new;
}

// A pair that a move makes has a fact that it writes, which comes of one value of the source.
bool Invariants::follow(const Operator& move) {
  Box box = move.box;
  if (!narrow(box)) return false;
  bool is_new = false;
  const Box loosest = move.after(box);
  Box before(box.size());
  Box after;
  for (const Effect& effect : move.effects) {
    spend(0.002 * static_cast<Work>(box.size() * static_cast<size_t>(std::popcount(box[effect.source]))));
    for (const Value value : Members{box[effect.source]}) {
      const auto is_within = [](Values part, Values whole) { return (part & ~whole) == 0; };
      const Box& known = beside_[variables_.fact(effect.variable, effect.map[value])];
      const Box& with_source = beside_[variables_.fact(effect.source, value)];
      if (std::ranges::equal(loosest, known, is_within)) continue;
      for (size_t other = 0; other < box.size(); ++other) before[other] = box[other] & with_source[other];
      if (is_in(Values{0}, before)) continue;
      after = before;
      for (const Effect& each : move.effects) after[each.variable] = each.image(before[each.source]);
      spend(0.02 * static_cast<Work>(move.effects.size()));
      is_new = add_pairs(effect.variable, effect.map[value], after) || is_new;
    }
  }
  return is_new;
}

void Invariants::find_pairs(const std::vector<State>& starts, std::vector<Operator>& operators) {
  reached_.assign(variables_.size(), 0);
  beside_.assign(variables_.facts, reached_);
  for (const State& start : starts) {
    spend(0.002 * static_cast<Work>(start.size() * start.size()));
    const Box box = mapped(start, only);
    for (uint32_t variable = 0; variable < start.size(); ++variable)
      add_pairs(variable, start[variable], box);
  }
  for (bool is_new = true; is_new;) {
    is_new = false;
    for (const Operator& move : operators) is_new = follow(move) || is_new;
  }
  for (Operator& move : operators) {
    if (!narrow(move.box)) move.box.clear();
  }
  std::erase_if(operators, [](const Operator& move) { return move.box.empty(); });
}

bool Invariants::drop_broken_counts(const std::vector<Operator>& operators) {
  const auto is_broken = [&](const Count& count) {
    Weights weights(variables_.facts);
    for (const auto& [variable, value] : count.places) weights[variables_.fact(variable, value)] = 1;
    return std::ranges::any_of(operators, [&](const Operator& move) {
      return change_by(move, weights, variables_) != native::Range::of(0);
    });
  };
  if (std::erase_if(counts_, is_broken) == 0) return false;
  beside_.clear();
  places_ = 0;
  for (const Count& count : counts_) places_ += count.places.size();
  return true;
}

}  // namespace pagoda::route
