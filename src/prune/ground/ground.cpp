#include "prune/ground/ground.hpp"

#include "support/lists.hpp"

namespace pagoda::prune {
namespace {

constexpr size_t most_operators = 4096;
constexpr Work work_for_a_fact = 0.004;

}  // namespace

Ground::Ground(const native::Program& program) : program_(program), cases_(program), first_facts_{0} {
  const native::Cells& cells = program.cells;
  if (program.interpreter.spec().has_extra_turns) throw Unsupported("the players do not alternate");
  if (program.circuit.has_heap()) throw Unsupported("the rules are not all about cells");
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    first_facts_.push_back(first_facts_.back() + static_cast<size_t>(std::popcount(cases_.all_values(cell))));
    if (first_facts_.back() > most_facts) throw Unsupported("the cells have too many values");
  }
  Cases::Scope scope;
  for (const size_t player : {size_t{0}, size_t{1}}) {
    const Case turn = turn_of(player);
    if ((player == 1 && turn.empty()) || (!turn.empty() && turn.begin()->second == 0)) continue;
    for (const native::Rule& rule : program.rules) add_rule(rule, 0, turn, scope);
  }
  for (const native::Id trouble : {program.ending.ended.trouble, program.ending.stuck_trouble})
    append(hazards_, cases_.where(trouble, true, {}, scope));
  sort_unique(all_);
  find_pairs();
  if (std::ranges::any_of(hazards_, [&](const Case& hazard) { return possible(hazard).any(); }))
    throw Unsupported("the rules might fault");
  for (Operator each : all_) {
    if (possible(each.guard).none()) continue;
    if (!cells.turn()) {
      for (std::vector<Operator>& own : operators_) own.push_back(each);
      continue;
    }
    const size_t player = each.guard.at(*cells.turn()) == turn_of(0).begin()->second ? 0 : 1;
    each.guard.erase(*cells.turn());
    each.stores.erase(*cells.turn());
    operators_[player].push_back(std::move(each));
  }
}

Case Ground::turn_of(size_t player) const {
  const std::optional<size_t> turn = program_.cells.turn();
  return turn ? Case{{*turn, cases_.only(*turn, static_cast<int64_t>(player))}} : Case{};
}

void Ground::add_rule(const native::Rule& rule, size_t at, const Case& within, Cases::Scope& scope) {
  if (at == rule.steps.size()) return add_stores(rule, 0, {within, {}}, scope);
  const native::Step& step = rule.steps[at];
  if (step.action == native::Step::Action::loop) {
    for (const auto& [begun, low] : cases_.split(step.low, within, scope)) {
      for (const auto& [bounded, high] : cases_.split(step.high, begun, scope)) {
        Cases::Scope inner = scope;
        for (int64_t& counter = inner.locals[step.mark] = low; counter <= high; ++counter)
          add_rule(rule, at + 1, bounded, inner);
      }
    }
    return;
  }
  const bool is_test = step.action == native::Step::Action::test;
  const std::vector<Case> met = cases_.where(step.node, true, within, scope);
  // Play is shown never to meet a signal, so the rule may go on as if it had none.
  if (!is_test) append(hazards_, met);
  for (const Case& each : is_test ? met : std::vector{within}) add_rule(rule, at + 1, each, scope);
}

void Ground::add_stores(const native::Rule& rule, size_t at, const Operator& so_far, Cases::Scope& scope) {
  if (all_.size() + hazards_.size() > most_operators) throw Unsupported("the moves have too many cases");
  if (at == rule.writes.size()) return all_.push_back(so_far);
  for (const auto& [placed, address] : cases_.split(rule.writes[at].address, so_far.guard, scope)) {
    for (const auto& [valued, value] : cases_.split(rule.writes[at].value, placed, scope)) {
      const auto cell = static_cast<size_t>(address);
      Operator longer{valued, so_far.stores};
      longer.stores[cell] = cases_.only(cell, value);
      if (longer.stores[cell] == 0) {
        hazards_.push_back(valued);
      } else {
        add_stores(rule, at + 1, longer, scope);
      }
    }
  }
}

Ground::Facts Ground::facts(size_t cell, Choice values) const {
  return Facts(values & cases_.all_values(cell)) << first_facts_[cell];
}

Choice Ground::values(const Facts& facts, size_t cell) const {
  Choice values = 0;
  for (size_t fact = first_facts_[cell]; fact < first_facts_[cell + 1]; ++fact)
    values |= Choice{facts[fact]} << (fact - first_facts_[cell]);
  return values;
}

Ground::Facts Ground::beside(const Facts& some) const {
  Facts result;
  for (size_t fact = 0; fact < together_.size(); ++fact) {
    if (some[fact]) result |= together_[fact];
  }
  return result;
}

Ground::Facts Ground::possible(const Case& tests) const {
  spend(work_for_a_fact * static_cast<Work>(16 * tests.size()));
  Facts result = reached_;
  for (const auto& [cell, chosen] : tests) {
    Facts allowed;
    for (Choice left = chosen; left != 0; left &= left - 1)
      allowed |= together_[first_facts_[cell] + static_cast<size_t>(std::countr_zero(left))];
    result &= allowed;
  }
  const auto is_met = [&](const auto& test) { return values(result, test.first) != 0; };
  return std::ranges::all_of(tests, is_met) ? result : Facts();
}

void Ground::pair_up(const Facts& some, const Facts& others, bool& changed) {
  spend(work_for_a_fact * static_cast<Work>(together_.size()));
  reached_ |= some;
  for (size_t fact = 0; fact < together_.size(); ++fact) {
    if (!some[fact] || (others & ~together_[fact]).none()) continue;
    changed = true;
    together_[fact] |= others;
    for (size_t other = 0; other < together_.size(); ++other) {
      if (others[other]) together_[other].set(fact);
    }
  }
}

void Ground::find_pairs() {
  together_.resize(first_facts_.back());
  bool changed = true;
  for (const model::State& start : program_.starts.listed) {
    Facts held;
    for (size_t cell = 0; cell < program_.cells.size(); ++cell) held |= facts(cell, value_in(start, cell));
    pair_up(held, held, changed);
  }
  while (std::exchange(changed, false)) {
    for (const Operator& each : all_) {
      Facts after = possible(each.guard);
      if (after.none()) continue;
      Facts stored;
      for (const auto& [cell, value] : each.stores) {
        after &= ~facts(cell, ~Choice{0});
        stored |= facts(cell, value);
      }
      pair_up(stored, after | stored, changed);
    }
  }
}

Choice Ground::value_in(const model::State& state, size_t cell) const {
  return cases_.only(cell, program_.cells.value_in(state, cell));
}

bool Ground::holds(const Case& tests, const model::State& state) const {
  return std::ranges::all_of(
      tests, [&](const auto& test) { return (value_in(state, test.first) & test.second) != 0; });
}

}  // namespace pagoda::prune
