#include "route/estimate/estimate.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

// So that only a dead end in one of them makes their sum come to `dead_end`.
constexpr size_t most_added_tables = dead_end / (2 * farthest_in_a_table);

// Adds a table's charges to those of others. False, with nothing added, unless it is sure that no move from
// any state is charged to both.
bool add_charges(Charges& taken, const Charges& more) {
  const auto are_apart = [](const Test& one, const Test& other) {
    return one.values == 0 || other.values == 0 ||
           (one.variable == other.variable && (one.values & other.values) == 0);
  };
  spend(0.004 * static_cast<Work>(more.size()));
  if (!std::ranges::equal(taken, more, are_apart)) return false;
  for (size_t move = 0; move < more.size(); ++move) {
    if (more[move].values != 0) taken[move] = {more[move].variable, taken[move].values | more[move].values};
  }
  return true;
}

}  // namespace

Estimate::Estimate(const Puzzle& puzzle, const Bounds& bounds, native::Budget& budget)
    : variables_(puzzle.variables), bounds_(bounds), lease_(budget), shares_(variables_.facts) {
  std::array<unsigned, 3> used = {};
  if (bounds.whole != nullptr) whole_ = place(*bounds.whole, used).value();
  Charges taken(puzzle.operators.size());
  for (const Table* table : bounds.added) {
    if (direct_.size() + hashed_.size() == most_added_tables) break;
    if (!add_charges(taken, table->charges())) continue;
    if (const auto lookup = place(*table, used))
      (lookup->entries != nullptr ? direct_ : hashed_).push_back(*lookup);
  }
  for (size_t fact = 0; bounds.potential != nullptr && fact < shares_.size(); ++fact)
    shares_[fact].words.back() = static_cast<uint64_t>(bounds.potential->weights[fact]);
  is_plain_ = hashed_.empty() && bounds.whole == nullptr && bounds.potential == nullptr;
  for (const Operator& move : puzzle.operators) add_change(move);
  work_ += 0.003 + 0.001 * static_cast<Work>(terms_.size()) / static_cast<Work>(changes_.size() + 1);
  if (bounds.breaks != nullptr) work_ += 0.003 * static_cast<Work>(bounds.breaks->links.size());
}

// None if the keys have no room for it. Leaving a table out only lowers the sum.
std::optional<Estimate::Lookup> Estimate::place(const Table& table, std::array<unsigned, 3>& used) {
  const Abstraction& abstraction = table.abstraction();
  const unsigned bits = abstraction.bits();
  const auto word =
      std::ranges::find_if(used, [&](unsigned taken) { return taken + std::max(bits, 1U) <= 64; });
  if (word == used.end()) return std::nullopt;
  const Lookup lookup{table.by_key(),
                      bits == 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1,
                      static_cast<unsigned>(word - used.begin()),
                      std::exchange(*word, *word + bits),
                      table.beyond(),
                      &table};
  for (uint32_t variable = 0; variable < variables_.size(); ++variable) {
    for (const Value value : Members{variables_.all[variable]}) {
      shares_[variables_.fact(variable, value)].words[lookup.word] +=
          abstraction.share_of_fact(variable, value) << lookup.shift;
    }
  }
  spend(0.005 * static_cast<Work>(variables_.facts));
  const bool is_large = table.bytes() > size_t{1} << 22;
  work_ += lookup.entries != nullptr ? (is_large ? 0.01 : 0.002) : (is_large ? 0.06 : 0.015);
  return lookup;
}

void Estimate::add_change(const Operator& move) {
  std::vector<uint32_t> involved;
  for (const Effect& effect : move.effects) involved.insert(involved.end(), {effect.variable, effect.source});
  sort_unique(involved);
  Change change{{}, static_cast<uint32_t>(terms_.size())};
  std::vector<Keys> amounts;
  for (const uint32_t variable : involved) {
    amounts.assign(variables_.sizes[variable], {});
    for (const Effect& effect : move.effects) {
      for (const Value value : Members{effect.source == variable ? move.box[variable] : 0})
        amounts[value] += shares_[variables_.fact(effect.variable, effect.map[value])];
      for (const Value value : Members{effect.variable == variable ? move.box[variable] : 0})
        amounts[value] -= shares_[variables_.fact(variable, value)];
    }
    spend(0.1 + 0.01 * static_cast<Work>(amounts.size()));
    if (is_single(move.box[variable])) {
      change.fixed += amounts[lowest(move.box[variable])];
      continue;
    }
    lease_.add(2 * amounts.size() * sizeof(Keys));
    terms_.push_back({variable, static_cast<uint32_t>(amounts_.size())});
    append(amounts_, amounts);
  }
  change.end_term = static_cast<uint32_t>(terms_.size());
  changes_.push_back(change);
}

Cost Estimate::with_the_rest(Cost total, const Keys& keys, Cost enough) const {
  for (const Lookup& table : hashed_) total += table.table->at(table.key(keys));
  total = std::max(total, by_potential(keys));
  // The whole table is the dearest to read, and never says more than `beyond`.
  if (whole_.table == nullptr || total > enough || total >= whole_.beyond) return total;
  return std::max(total, whole_.table->at(whole_.key(keys)));
}

Keys Estimate::keys_of(const Value* state) const {
  Keys keys;
  for (size_t variable = 0; variable < variables_.size(); ++variable)
    keys += shares_[variables_.fact(variable, state[variable])];
  return keys;
}

}  // namespace pagoda::route
