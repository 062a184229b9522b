#include "route/estimate/table.hpp"

#include <deque>
#include <span>

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr size_t keys_in_a_batch = 16;
constexpr size_t bytes_in_the_cache = size_t{1} << 20;

// What operators add to a key, laid out flat.
class KeyChanges {
 public:
  KeyChanges(const std::vector<Operator>& backs, const Abstraction& abstraction, Lease& lease) {
    for (const Operator& back : backs) {
      std::map<uint32_t, std::vector<uint64_t>> by_variable;
      const auto amounts = [&](uint32_t variable) -> std::vector<uint64_t>& {
        return by_variable.try_emplace(variable, abstraction.sizes()[variable]).first->second;
      };
      for (const Effect& effect : back.effects) {
        for (Value kind = 0; kind < abstraction.sizes()[effect.source]; ++kind)
          amounts(effect.source)[kind] += abstraction.share(effect.variable, effect.map[kind]);
        for (Value kind = 0; kind < abstraction.sizes()[effect.variable]; ++kind)
          amounts(effect.variable)[kind] -= abstraction.share(effect.variable, kind);
      }
      Change change{0, back.cost, static_cast<uint32_t>(terms_.size())};
      for (const auto& [variable, own] : by_variable) {
        const auto test = std::ranges::find(back.tests, variable, &Test::variable);
        if (test != back.tests.end() && is_single(test->values)) {
          change.fixed += own[lowest(test->values)];
          continue;
        }
        lease.add(2 * own.size() * sizeof(uint64_t));
        terms_.emplace_back(variable, amounts_.size());
        append(amounts_, own);
      }
      spend(0.2 * static_cast<Work>(by_variable.size()));
      change.end_term = static_cast<uint32_t>(terms_.size());
      changes_.push_back(change);
    }
  }

  Cost cost(size_t back) const { return changes_[back].cost; }
  uint64_t of(size_t back, const Value* state) const {
    const Change& change = changes_[back];
    uint64_t total = change.fixed;
    for (uint32_t term = change.first_term; term != change.end_term; ++term)
      total += amounts_[terms_[term].second + state[terms_[term].first]];
    return total;
  }
  Work work() const {
    return 0.001 * static_cast<Work>(terms_.size()) / static_cast<Work>(changes_.size() + 1);
  }

 private:
  struct Change {
    uint64_t fixed = 0;
    Cost cost = 0;
    uint32_t first_term = 0;
    uint32_t end_term = 0;
  };

  std::vector<Change> changes_;
  std::vector<std::pair<uint32_t, uint32_t>> terms_;  // a variable, and where its amounts begin
  std::vector<uint64_t> amounts_;
};

}  // namespace

std::unique_ptr<Table> Table::of(Abstraction abstraction, const std::vector<uint32_t>* payers,
                                 size_t most_states, native::Budget& budget) {
  if (!abstraction.has_keys()) return nullptr;
  const auto goals = abstraction.goal_keys(128 + most_states / 32);
  Charges charges = abstraction.charges(payers);
  const auto backs = goals ? abstraction.reversed(charges) : std::nullopt;
  if (!backs) return nullptr;
  auto table = std::make_unique<Table>(std::move(abstraction), most_states + goals->size(), budget);
  table->charges_ = std::move(charges);
  table->fill(*goals, *backs, budget);
  return table;
}

Table::Table(Abstraction abstraction, size_t most_states, native::Budget& budget)
    : abstraction_(std::move(abstraction)), most_states_(most_states) {
  require_memory(most_states * bytes_for_a_state);
  const unsigned bits = abstraction_.bits();
  if (bits > 40 || size_t{1} << bits > 12 * most_states) slots_ = most_states + most_states / 2 + 1;
  memory_ = native::Pages(budget, slots_ == 0 ? sizeof(uint16_t) << bits : slots_ * sizeof(Entry));
  spend(0.0002 * static_cast<Work>(memory_.bytes()));
}

// True if that is less than was known.
inline bool Table::lower(uint64_t key, Cost distance) {
  Entry* const entry = slots_ == 0 ? nullptr : &find(key);
  uint16_t& stored = entry != nullptr ? entry->stored : memory_.as<uint16_t>()[key];
  if (stored != 0 && stored <= distance + 1) return false;
  if (entry != nullptr) entry->key = std::bit_cast<std::array<uint32_t, 2>>(key);
  states_ += stored == 0 ? 1 : 0;
  stored = static_cast<uint16_t>(distance + 1);
  return true;
}

// Dijkstra's search. When it comes to a distance, each nearer state has been expanded. So a state that has no
// entry, or a larger one, is at least that far, and farther if no move is free.
void Table::fill(const std::vector<uint64_t>& goals, const std::vector<Operator>& backs,
                 native::Budget& budget) {
  Lease lease(budget);
  lease.add(most_states_ * (bytes_for_a_state - 24) + 16 * keys_in_a_batch * backs.size());
  const Matcher matcher(backs, abstraction_.sizes());
  const bool has_free_moves = std::ranges::any_of(backs, [](const Operator& back) { return back.cost == 0; });
  const KeyChanges changes(backs, abstraction_, lease);
  const Work work_for_a_move = changes.work() + (slots_ == 0                    ? 0.004
                                                 : bytes() > bytes_in_the_cache ? 0.025
                                                                                : 0.012);
  std::map<Cost, std::deque<uint64_t>> waiting;
  size_t waiting_keys = 0;
  for (const uint64_t key : goals) {
    if (!lower(key, 0)) continue;
    waiting[0].push_back(key);
    ++waiting_keys;
  }
  State state(abstraction_.sizes().size());
  std::vector<std::pair<uint64_t, Cost>> room(keys_in_a_batch * backs.size());
  double last_layer = 0;
  for (; !waiting.empty(); waiting.erase(waiting.begin())) {
    const Cost distance = waiting.begin()->first;
    std::deque<uint64_t>& layer = waiting.begin()->second;
    beyond_ = std::min(distance + (has_free_moves ? 0 : 1), farthest_in_a_table);
    // A layer that cannot be finished would tell nothing.
    const auto size = static_cast<double>(layer.size());
    const double foreseen = last_layer < 64 ? 0 : 0.5 * size * size / last_layer;
    last_layer = size;
    const bool may_overflow = slots_ != 0 || size_t{1} << abstraction_.bits() > 2 * most_states_;
    if (beyond_ == farthest_in_a_table ||
        (may_overflow && static_cast<double>(states_) + foreseen > static_cast<double>(most_states_)))
      return;
    std::deque<uint64_t>* next_layer = nullptr;
    for (Cost next_distance = dead_end; !layer.empty();) {
      auto* end = room.data();
      for (size_t taken = 0; taken < keys_in_a_batch && !layer.empty();
           ++taken, --waiting_keys, layer.pop_front()) {
        const uint64_t key = layer.front();
        if (at(key) < distance) continue;
        abstraction_.decode(key, state.data());
        matcher.for_each(state.data(), [&](size_t index) {
          const uint64_t earlier = key + changes.of(index, state.data());
          __builtin_prefetch(slots_ == 0 ? static_cast<const void*>(by_key() + earlier)
                                         : memory_.as<Entry>() + home(earlier));
          *end++ = {earlier, distance + changes.cost(index)};
        });
      }
      const std::span found(room.data(), end);
      spend(keys_in_a_batch * (0.015 + matcher.work()) + work_for_a_move * static_cast<Work>(found.size()));
      for (const auto& [key, its_distance] : found) {
        if (states_ >= most_states_ || waiting_keys >= most_states_) return;
        if (!lower(key, its_distance)) continue;
        if (std::exchange(next_distance, its_distance) != its_distance) next_layer = &waiting[its_distance];
        next_layer->push_back(key);
        ++waiting_keys;
      }
    }
  }
  beyond_ = dead_end;
}

}  // namespace pagoda::route
