#include "route/search/sequels.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr size_t most_sequenced_operators = 2500;
constexpr size_t most_sequenced_tests = 20'000'000;
constexpr size_t most_unguarded = 400;
constexpr size_t most_final_tests = 24;
constexpr size_t most_for_merging = 48;  // operators, among which one is sought that does the work of two

const Effect* effect_on(const Operator& move, uint32_t variable) {
  const auto found = std::ranges::lower_bound(move.effects, variable, {}, &Effect::variable);
  return found != move.effects.end() && found->variable == variable ? &*found : nullptr;
}

// What a variable holds after some moves, as an effect on the state before them.
Effect traced(uint32_t variable, std::initializer_list<const Operator*> moves) {
  Effect result{variable, variable};
  for (Value value = 0; value < most_values; ++value) result.map[value] = value;
  for (auto move = std::rbegin(moves); move != std::rend(moves); ++move) {
    const Effect* effect = effect_on(**move, result.source);
    if (effect == nullptr) continue;
    const Effect later = std::exchange(result, {variable, effect->source});
    for (Value value = 0; value < most_values; ++value) result.map[value] = later.map[effect->map[value]];
  }
  spend(0.08);
  return result;
}

// Holds each reachable state in which the two can be played in turn.
Box box_of_pair(const Operator& first, const Operator& second) {
  Box box = first.box;
  for (const Test& test : second.tests) {
    const Effect* effect = effect_on(first, test.variable);
    if (effect == nullptr) box[test.variable] &= test.values;
    for (const Value value : Members{effect != nullptr ? box[effect->source] : 0}) {
      if ((test.values & only(effect->map[value])) == 0) box[effect->source] &= ~only(value);
    }
  }
  return box;
}

bool passes(const Box& box, const Operator& move) {
  return std::ranges::all_of(move.tests,
                             [&](const Test& test) { return (box[test.variable] & ~test.values) == 0; });
}

// Whether both do the same throughout the box.
bool do_alike(std::initializer_list<const Operator*> ones, std::initializer_list<const Operator*> others,
              const Box& box) {
  const auto agree_on = [&](const Effect& effect) {
    const Effect one = traced(effect.variable, ones);
    const Effect other = traced(effect.variable, others);
    if (one.source != other.source) {
      return is_single(one.image(box[one.source]) | other.image(box[other.source]));
    }
    bool agree = true;
    for (const Value value : Members{box[one.source]}) agree = agree && one.map[value] == other.map[value];
    return agree;
  };
  const auto agree = [&](const Operator* move) { return std::ranges::all_of(move->effects, agree_on); };
  return std::ranges::all_of(ones, agree) && std::ranges::all_of(others, agree);
}

}  // namespace

Sequels::Sequels(const Puzzle& puzzle) : puzzle_(puzzle), lists_(puzzle.operators.size() + 1) {
  if (is_unguarded(puzzle)) test_what_is_final();
}

bool Sequels::is_unguarded(const Puzzle& puzzle) {
  return puzzle.operators.size() <= most_unguarded &&
         std::ranges::all_of(puzzle.operators, [](const Operator& move) { return move.tests.empty(); });
}

// A variable that neither a move nor any that may come after it changes must already suit some goal.
void Sequels::test_what_is_final() {
  std::vector<std::vector<Test>> finals(none());
  Box wanted(puzzle_.variables.size());
  for (const Operator& goal : puzzle_.goals)
    std::ranges::transform(wanted, goal.box, wanted.begin(), std::bit_or<>());
  for (size_t move = 0; move < none(); ++move) {
    std::vector<bool> is_reached(none());
    std::vector<bool> is_changed(wanted.size());
    for (std::vector<size_t> pending = {move}; !pending.empty();) {
      const size_t later = pending.back();
      pending.pop_back();
      for (const Effect& effect : puzzle_.operators[later].effects) is_changed[effect.variable] = true;
      spend(0.002 * static_cast<Work>(none()));
      for (const Sequel& sequel : after(later)) {
        if (!is_reached[sequel.move]) pending.push_back(sequel.move);
        is_reached[sequel.move] = true;
      }
    }
    for (auto variable = static_cast<uint32_t>(wanted.size()); variable-- > 0;) {
      if (!is_changed[variable] && finals[move].size() < most_final_tests)
        finals[move].push_back({variable, wanted[variable]});
    }
  }
  after(none());
  for (std::optional<std::vector<Sequel>>& sequels : lists_) {
    for (Sequel& sequel : sequels.value()) append(sequel.others, finals[sequel.move]);
  }
}

// A free move would let a play go round for ever.
bool Sequels::suits(const Puzzle& puzzle) {
  size_t tests = 0;
  for (const Operator& move : puzzle.operators) tests += move.tests.size() + 8;
  return puzzle.operators.size() <= most_sequenced_operators &&
         tests * puzzle.operators.size() <= most_sequenced_tests &&
         std::ranges::none_of(puzzle.operators, [](const Operator& move) { return move.cost == 0; });
}

bool Sequels::is_needless(size_t first, size_t second) const {
  const std::vector<Operator>& all = puzzle_.operators;
  const Operator* const a = &all[first];
  const Operator* const b = &all[second];
  const Box box = box_of_pair(*a, *b);
  spend(0.1 + 0.002 * static_cast<Work>(box.size()));
  if (is_in(Values{0}, box) || do_alike({a, b}, {}, box)) return true;
  if (second < first && passes(box, *b) && passes(b->after(box), *a) && do_alike({a, b}, {b, a}, box))
    return true;
  return all.size() <= most_for_merging && std::ranges::any_of(all, [&](const Operator& one) {
           return one.cost <= a->cost + b->cost && passes(box, one) && do_alike({a, b}, {&one}, box);
         });
}

std::vector<Sequels::Sequel> Sequels::list(size_t move) const {
  const std::vector<Operator>& all = puzzle_.operators;
  Box box = move == none() ? puzzle_.variables.all : all[move].after(all[move].box);
  puzzle_.invariants.narrow(box);
  spend(0.01 * static_cast<Work>(all.size()));
  std::vector<Sequel> sequels;
  for (uint32_t next = 0; next < all.size(); ++next) {
    const auto fails = [&](const Test& test) { return (box[test.variable] & test.values) == 0; };
    if (std::ranges::any_of(all[next].tests, fails)) continue;
    const auto overlap = [](Values one, Values other) { return (one & other) != 0; };
    if (!std::ranges::equal(box, all[next].box, overlap) || (move != none() && is_needless(move, next)))
      continue;
    Sequel sequel{next, all[next].cost};
    for (const Test& test : all[next].tests) {
      if ((box[test.variable] & ~test.values) != 0) sequel.others.push_back(test);
    }
    std::ranges::stable_sort(sequel.others, {}, [](const Test& test) { return std::popcount(test.values); });
    if (!sequel.others.empty()) {
      sequel.first = sequel.others.front();
      sequel.others.erase(sequel.others.begin());
    }
    sequels.push_back(std::move(sequel));
  }
  return sequels;
}

}  // namespace pagoda::route
