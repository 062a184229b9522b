#include "route/estimate/abstraction.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr size_t most_reversed = 40'000;

unsigned bits_for(size_t choices) { return static_cast<unsigned>(std::bit_width(choices - 1)); }

}  // namespace

Abstraction::Abstraction(const Puzzle& puzzle, const Pattern& pattern)
    : puzzle_(puzzle),
      variables_(puzzle.variables),
      classes_(variables_.facts),
      paying_(variables_.size()),
      sizes_(variables_.size(), 1),
      shares_(variables_.facts + variables_.size()) {
  spend(1 + 0.01 * static_cast<Work>(variables_.facts));
  std::map<size_t, std::vector<const Count*>> families;
  for (const Piece& piece : pattern) {
    if (piece.count != nullptr) {
      families[piece.count->family].push_back(piece.count);
      for (const auto& [variable, value] : piece.count->places)
        paying_[variable] |= piece.pays ? only(value) : 0;
      continue;
    }
    sizes_[piece.variable] = variables_.sizes[piece.variable];
    for (Value value = 0; value < static_cast<Value>(sizes_[piece.variable]); ++value)
      classes_[variables_.fact(piece.variable, value)] = value;
    if (piece.pays) paying_[piece.variable] = variables_.all[piece.variable];
    add_variable(piece.variable);
  }
  for (const auto& [family, counts] : families) add_family(counts);
  for (uint32_t variable = 0; variable < sizes_.size() && has_keys(); ++variable)
    all_classes_.push_back(classes_of(variable, variables_.all[variable]));
}

Abstraction::Slot& Abstraction::add_slot(size_t choices) {
  slots_.push_back({bits_ % 64, (uint64_t{1} << bits_for(choices)) - 1});
  bits_ += bits_for(choices);
  return slots_.back();
}

void Abstraction::add_variable(uint32_t variable) {
  Slot& slot = add_slot(sizes_[variable]);
  slot.variable = variable;
  for (uint64_t kind = 0; kind < sizes_[variable]; ++kind)
    shares_[variables_.fact(variable, 0) + variable + kind] = kind << slot.shift;
}

// Class 0 is for all other tokens. Moves keep the counts, backwards too, so the places of single tokens are
// a whole key.
void Abstraction::add_family(const std::vector<const Count*>& counts) {
  std::set<uint32_t> members;
  unsigned bits_by_token = 0;
  bool are_single = true;
  for (const Count* count : counts) {
    bits_by_token += bits_for(count->places.size());
    are_single = are_single && count->times == 1;
    for (const auto& [variable, value] : count->places) {
      if (sizes_[variable] == most_values) has_few_classes_ = false;
      classes_[variables_.fact(variable, value)] = static_cast<Value>(sizes_[variable]++);
      members.insert(variable);
    }
  }
  unsigned bits_by_cell = 0;
  for (const uint32_t member : members) bits_by_cell += bits_for(sizes_[member]);
  if (!are_single || bits_by_cell < bits_by_token) {
    for (const uint32_t member : members) add_variable(member);
    return;
  }
  for (const Count* count : counts) {
    Slot& slot = add_slot(count->places.size());
    slot.count = count;
    for (uint64_t place = 0; place < count->places.size(); ++place) {
      const auto [variable, value] = count->places[place];
      shares_[variables_.fact(variable, 0) + variable + class_of(variable, value)] = place << slot.shift;
    }
  }
}

void Abstraction::decode(uint64_t key, Value* state) const {
  std::fill_n(state, sizes_.size(), 0);
  for (const Slot& slot : slots_) {
    const uint64_t part = key >> slot.shift & slot.mask;
    if (slot.count == nullptr) {
      state[slot.variable] = static_cast<Value>(part);
    } else {
      const auto [variable, value] = slot.count->places[part];
      state[variable] = class_of(variable, value);
    }
  }
}

Values Abstraction::classes_of(uint32_t variable, Values values) const {
  if (sizes_[variable] == 1) return 1;
  Values classes = 0;
  for (const Value value : Members{values}) classes |= only(class_of(variable, value));
  return classes;
}

bool Abstraction::list_goals(Box box, size_t& tries, std::vector<uint64_t>& keys) const {
  if (tries-- == 0) return false;
  if (!puzzle_.invariants.narrow(box)) return true;
  uint64_t key = 0;
  for (uint32_t variable = 0; variable < box.size(); ++variable) {
    const Values classes = classes_of(variable, box[variable]);
    key += share(variable, lowest(classes));
    if (is_single(classes)) continue;
    for (const Value kind : Members{classes}) {
      Box part = box;
      for (const Value value : Members{box[variable]}) {
        if (class_of(variable, value) != kind) part[variable] &= ~only(value);
      }
      if (!list_goals(std::move(part), tries, keys)) return false;
    }
    return true;
  }
  keys.push_back(key);
  return true;
}

std::optional<std::vector<uint64_t>> Abstraction::goal_keys(size_t most) const {
  std::vector<uint64_t> keys;
  size_t tries = most + puzzle_.goals.size();
  for (const Operator& goal : puzzle_.goals) {
    if (!list_goals(goal.box, tries, keys)) return std::nullopt;
  }
  return keys;
}

// The ways to take back what becomes of one variable's value. Each tests the variables that show it after the
// move, and restores the source from the first of them that varies.
std::vector<Operator> Abstraction::undoings(const Operator& move, uint32_t source, Values charged) const {
  std::vector<const Effect*> readers;
  bool is_written = false;
  for (const Effect& effect : move.effects) {
    if (effect.source == source && sizes_[effect.variable] > 1) readers.push_back(&effect);
    is_written = is_written || effect.variable == source;
  }
  const auto shown_after = [&](Value value) {
    std::vector<Test> tests = mapped(readers, [&](const Effect* effect) {
      return Test{effect->variable, only(class_of(effect->variable, effect->map[value]))};
    });
    if (!is_written) tests.push_back({source, only(class_of(source, value))});
    return tests;
  };
  const auto cost_at = [&](Value value) { return (charged & only(value)) != 0 ? move.cost : 0; };
  std::vector<std::pair<Value, std::vector<Test>>> shown;
  for (const Value value : Members{move.box[source]}) {
    const auto is_alike = [&](const auto& earlier) {
      return class_of(source, earlier.first) == class_of(source, value) &&
             cost_at(earlier.first) == cost_at(value) &&
             std::ranges::all_of(readers, [&](const Effect* effect) {
               return class_of(effect->variable, effect->map[value]) ==
                      class_of(effect->variable, effect->map[earlier.first]);
             });
    };
    if (std::ranges::none_of(shown, is_alike)) shown.emplace_back(value, shown_after(value));
  }
  spend(0.3 + 0.15 * static_cast<Work>(shown.size()));
  size_t lead = 0;
  const auto agrees = [&](const auto& each) { return each.second[lead] == shown[0].second[lead]; };
  while (lead < shown[0].second.size() && std::ranges::all_of(shown, agrees)) ++lead;
  const bool has_lead = lead < shown[0].second.size();

  std::vector<Operator> ways;
  for (const auto& [value, tests] : shown) {
    const auto has_room = [&, &tests = tests, cost = cost_at(value)](const Operator& way) {
      bool fits = has_lead && way.cost == cost && (way.tests[lead].values & tests[lead].values) == 0;
      for (size_t i = 0; i < tests.size(); ++i) fits = fits && (i == lead || way.tests[i] == tests[i]);
      return fits;
    };
    auto way = std::ranges::find_if(ways, has_room);
    if (way == ways.end()) {
      way = ways.insert(way, {tests, {}, cost_at(value)});
      if (is_written && sizes_[source] > 1)
        way->effects = {{source, has_lead ? tests[lead].variable : source}};
    }
    if (has_lead) way->tests[lead].values |= tests[lead].values;
    if (way->effects.empty()) continue;
    std::array<Value, most_values>& map = way->effects[0].map;
    if (has_lead) map[lowest(tests[lead].values)] = class_of(source, value);
    if (!has_lead) map.fill(class_of(source, value));
  }
  return ways;
}

// Drops what says or does nothing. False if no effect is left.
bool Abstraction::tidy(Operator& back) const {
  const auto tested = [&](uint32_t variable) {
    return std::ranges::find(back.tests, variable, &Test::variable)->values;
  };
  std::erase_if(back.effects, [&](const Effect& effect) {
    const Values own = tested(effect.variable);
    if (is_single(own) && effect.image(tested(effect.source)) == own) return true;
    bool is_kept = effect.source == effect.variable;
    for (const Value kind : Members{own}) is_kept = is_kept && effect.map[kind] == kind;
    return is_kept;
  });
  std::erase_if(back.tests, [&](const Test& test) { return test.values == all_classes_[test.variable]; });
  std::ranges::sort(back.tests);
  std::ranges::sort(back.effects);
  return !back.effects.empty();
}

Charges Abstraction::charges(const std::vector<uint32_t>* payers) const {
  Charges all;
  for (const Operator& move : puzzle_.operators) {
    const uint32_t payer = payers != nullptr ? (*payers)[all.size()] : 0;
    all.push_back({payer, move.box[payer] & (payers != nullptr ? paying_[payer] : variables_.all[payer])});
  }
  return all;
}

std::optional<std::vector<Operator>> Abstraction::reversed(const Charges& charges) const {
  std::vector<Operator> all;
  for (size_t index = 0; index < puzzle_.operators.size(); ++index) {
    const Operator& move = puzzle_.operators[index];
    std::vector<uint32_t> involved;
    for (const Effect& effect : move.effects) {
      if (sizes_[effect.variable] > 1) involved.insert(involved.end(), {effect.variable, effect.source});
    }
    spend(0.03);
    if (involved.empty()) continue;
    sort_unique(involved);
    const Test& charge = charges[index];
    const bool is_always_charged = charge.values == move.box[charge.variable];
    std::vector<Operator> backs = {{.tests = {}, .cost = is_always_charged ? move.cost : 0}};
    for (uint32_t variable = 0; variable < sizes_.size(); ++variable) {
      if (sizes_[variable] == 1 || is_in(variable, involved)) continue;
      backs[0].tests.push_back({variable, classes_of(variable, move.box[variable])});
    }
    for (const uint32_t source : involved) {
      const std::vector<Operator> ways =
          undoings(move, source, !is_always_charged && charge.variable == source ? charge.values : 0);
      if (all.size() + backs.size() * ways.size() > most_reversed) return std::nullopt;
      spend(0.2 * static_cast<Work>(backs.size() * ways.size()));
      for (const Operator& begun : std::exchange(backs, {})) {
        for (const Operator& way : ways) {
          Operator& back = backs.emplace_back(begun);
          append(back.tests, way.tests);
          append(back.effects, way.effects);
          back.cost += way.cost;
        }
      }
    }
    for (Operator& back : backs) {
      spend(0.2 + 0.02 * static_cast<Work>(back.tests.size()));
      if (tidy(back)) all.push_back(std::move(back));
    }
  }
  sort_unique(all);
  return all;
}

}  // namespace pagoda::route
