// Splits a box of states into cases until each test, address and stored value depends on one variable.
#include "native/circuit/ground.hpp"
#include "route/ground/partial.hpp"
#include "route/ground/puzzle.hpp"
#include "support/lists.hpp"

namespace pagoda::route {
namespace {

using native::Circuit;
using native::Id;
using native::Step;

constexpr size_t most_operators = 20'000;
constexpr size_t most_operator_bytes = size_t{32} << 20;
constexpr size_t most_goal_cases = 8192;
constexpr size_t deepest_split = 600;
constexpr int64_t dearest_move = 1000;

struct Condition {
  Id node = Circuit::yes;
  bool wanted = true;
};

// A reachable state that has the box's values in the `asked` variables is in the box.
struct Case {
  Box box;
  std::vector<bool> asked;
  std::vector<Condition> pending;
  size_t depth = 0;

  // True if that changed it.
  bool keep(uint32_t variable, Values values) {
    if ((box[variable] & ~values) == 0) return false;
    box[variable] &= values;
    return asked[variable] = true;
  }
  Operator as_operator() const {
    Operator result{.tests = {}, .box = box};
    for (uint32_t variable = 0; variable < box.size(); ++variable) {
      if (asked[variable]) result.tests.push_back({variable, box[variable]});
    }
    return result;
  }
};

class Grounder {
 public:
  Grounder(Lowered& lowered, const Variables& variables, const Invariants& invariants)
      : lowered_(lowered),
        circuit_(lowered.program.circuit),
        variables_(variables),
        invariants_(invariants),
        evaluator_(circuit_, variables, invariants.counts()) {}

  // Where a signal fires these are wrong, so `refuse_trouble` must follow.
  std::vector<Operator> operators() {
    for (const native::Rule& rule : lowered_.program.rules) {
      if (!rule.can_play()) continue;
      const Id cost = cost_of(rule, &native::Term::value, Circuit::yes);
      for_each_trip(rule, rule.steps.size(), [&](const Case& begun) {
        split(begun, [&](Case& met) { return add_operator(rule, cost, met); });
      });
    }
    sort_operators();
    return std::move(found_);
  }

  // The first state in which a signal fires is reached without one, and so satisfies the invariants.
  void refuse_trouble() {
    const native::Ending& ending = lowered_.program.ending;
    for (const Id trouble : {ending.ended.trouble, ending.stuck_trouble}) refuse(everything(), trouble);
    for (const native::Rule& rule : lowered_.program.rules) {
      for (size_t at = 0; at <= rule.steps.size(); ++at) {
        if (at < rule.steps.size() && rule.steps[at].action != Step::Action::signal) continue;
        const Id trouble =
            at < rule.steps.size() ? rule.steps[at].node : cost_of(rule, &native::Term::trouble, Circuit::no);
        if (trouble != Circuit::no)
          for_each_trip(rule, at, [&](const Case& begun) { refuse(begun, trouble); });
      }
    }
  }

  std::vector<Operator> goals() {
    refuse(everything(), lowered_.goal().trouble);
    Case all = everything();
    if (!shave(all, circuit_.conjuncts(lowered_.goal().value))) return {};
    all.pending = {{lowered_.goal().value}};
    split(all, [&](const Case& met) {
      if (found_.size() == most_goal_cases) throw Unsupported("the goal has too many cases");
      found_.push_back(met.as_operator());
      return std::optional<Partial>();
    });
    return std::move(found_);
  }

 private:
  // It gives a split if it needs one.
  using Finish = std::function<std::optional<Partial>(Case&)>;

  Case everything() const { return {variables_.all, std::vector<bool>(variables_.size()), {}}; }

  Id cost_of(const native::Rule& rule, Id native::Term::*part, Id otherwise) {
    const native::Term* term = lowered_.cost_of(rule.move);
    if (term == nullptr || !rule.can_play()) return otherwise;
    std::vector<Id> operands = {circuit_.state(false)};
    append(operands, rule.arguments);
    return circuit_.call(term->*part, std::move(operands));
  }

  void refuse(Case where, Id trouble) {
    where.pending.push_back({trouble});
    split(std::move(where), [](Case&) -> std::optional<Partial> {
      throw Unsupported("a fault, or a value out of range, has not been ruled out");
    });
  }

  // For each value of the counters of the rule's first steps, the condition that those steps pass.
  void for_each_trip(const native::Rule& rule, size_t steps, const std::function<void(const Case&)>& visit) {
    Case begun = everything();
    std::vector<const Step*> loops;
    uint64_t trips = 1;
    for (const Step& step : std::span(rule.steps).first(steps)) {
      if (step.action == Step::Action::test) begun.pending.push_back({step.node});
      if (step.action != Step::Action::loop) continue;
      loops.push_back(&step);
      trips = native::capped_product(trips, circuit_.range(step.node).size());
      begun.pending.push_back({circuit_.at_most(step.low, step.node)});
      begun.pending.push_back({circuit_.at_most(step.node, step.high)});
    }
    begun.pending.push_back({lowered_.program.ending.ended.value, false});
    if (trips > most_operators) throw Unsupported("a move has too many arguments to ground");
    const bool has_all_counters =
        std::ssize(loops) == std::ranges::count(rule.steps, Step::Action::loop, &Step::action);
    for (uint64_t trip = 0; trip < trips; ++trip) {
      uint64_t rest = trip;
      for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
        const native::Range range = circuit_.range((*loop)->node);
        evaluator_.locals.at((*loop)->mark) = range.low + static_cast<int64_t>(rest % range.size());
        rest /= range.size();
      }
      if (has_all_counters) prefer_targets(rule);
      visit(begun);
    }
  }

  // What a move changes most likely says which other cells matter to it.
  void prefer_targets(const native::Rule& rule) {
    evaluator_.preferred.assign(variables_.size(), false);
    evaluator_.look_at(variables_.all);
    for (const native::Write& write : rule.writes) {
      const Partial address = evaluator_.value(write.address);
      const auto cell = static_cast<size_t>(address.range.low);
      evaluator_.preferred[address.is_known() ? variables_.of_cell.at(cell) : address.variable] = true;
    }
  }

  Values values_where(const Partial& condition, bool wanted, const Box& box) const {
    Values values = 0;
    for (const Value value : Members{box[condition.variable]}) {
      if ((evaluator_.at(condition, value) != 0) == wanted) values |= only(value);
    }
    return values;
  }

  // Moves into the box each condition that is about one variable. False if the case has no state.
  // `splits` gets one for each condition that is left.
  bool propagate(Case& at, std::vector<Partial>& splits) {
    for (bool changed = true, is_narrow = false; changed || !is_narrow;) {
      if (is_in(Values{0}, at.box)) return false;
      changed = false;
      splits.clear();
      evaluator_.look_at(at.box);
      std::vector<Condition> waiting = std::exchange(at.pending, {});
      for (size_t i = 0; i < waiting.size(); ++i) {
        const auto [node, wanted] = waiting[i];
        if (const std::optional<Id> opposite = circuit_.negated(node)) {
          waiting.push_back({*opposite, !wanted});
        } else if (wanted && circuit_[node].kind == native::Kind::all) {
          for (const Id part : circuit_[node].operands) waiting.push_back({part});
        } else if (const Partial truth = evaluator_.value(node); truth.is_open()) {
          at.pending.push_back({node, wanted});
          splits.push_back(truth);
        } else if (truth.is_known()) {
          if ((truth.range.low != 0) != wanted) return false;
        } else {
          changed = at.keep(truth.variable, values_where(truth, wanted, at.box)) || changed;
          if (at.box[truth.variable] == 0) return false;
        }
      }
      const Box before = at.box;
      if ((changed || !is_narrow) && !invariants_.narrow(at.box)) return false;
      is_narrow = true;
      changed = (changed || at.box != before) && !at.pending.empty();
    }
    return true;
  }

  // The cases cover the states that meet the pending conditions, and no others. They may overlap.
  void split(Case at, const Finish& finish) {
    if (++at.depth > deepest_split) throw Unsupported("the rules have too many cases");
    spend(0.5);
    std::vector<Partial> splits;
    if (!propagate(at, splits)) return;
    if (at.pending.size() == 1 && circuit_[at.pending[0].node].kind == native::Kind::all) {
      for (const Id part : circuit_[at.pending[0].node].operands)
        split({at.box, at.asked, {{part, false}}, at.depth}, finish);
      return;
    }
    evaluator_.look_at(at.box);
    const std::optional<Partial> how = splits.empty() ? finish(at) : evaluator_.split_for(splits, {0, 1});
    if (!how) return;
    for (const Values values : {how->split, ~how->split}) {
      Case part = at;
      part.keep(how->variable, values);
      split(std::move(part), finish);
    }
  }

  // Drops each value under which a condition on two cells fails outright. So `sorted` comes to one case.
  bool shave(Case& at, const std::vector<Id>& conditions) {
    for (bool changed = true; changed;) {
      changed = false;
      if (!invariants_.narrow(at.box)) return false;
      for (const Id condition : conditions) {
        const std::optional<std::vector<size_t>> cells = native::support(circuit_, condition);
        for (size_t i = 0; cells && cells->size() == 2 && i < 2; ++i) {
          const uint32_t variable = variables_.of_cell[(*cells)[i]];
          Box box = at.box;
          Values possible = 0;
          for (const Value value : Members{at.box[variable]}) {
            box[variable] = only(value);
            evaluator_.look_at(box);
            if (evaluator_.value(condition).range.high != 0) possible |= only(value);
          }
          if (possible == 0) return false;
          changed = at.keep(variable, possible) || changed;
        }
      }
    }
    return true;
  }

  // The number that a variable has after the stores.
  Partial stored_in(const Variable& variable, const std::map<size_t, Id>& stores) {
    std::vector<int64_t> strides;
    std::vector<Partial> numbers;
    int64_t offset = variable.low;
    for (const Variable::Part& part : variable.parts) {
      const auto store = stores.find(part.cell);
      numbers.push_back(store == stores.end() ? evaluator_.cell(part.cell) : evaluator_.value(store->second));
      strides.push_back(part.stride);
      offset -= part.range.low * part.stride;
    }
    return evaluator_.linear(offset, strides, numbers);
  }

  std::optional<Partial> add_operator(const native::Rule& rule, Id cost_node, Case& met) {
    const auto split_of = [&](const Partial& partial) { return evaluator_.split_for({&partial, 1}, {0, 1}); };
    std::map<size_t, Id> stores;
    std::set<uint32_t> written;
    for (const native::Write& write : rule.writes) {
      const Partial address = evaluator_.value(write.address);
      if (!address.is_known()) return split_of(address);
      stores[static_cast<size_t>(address.range.low)] = write.value;
      written.insert(variables_.of_cell.at(static_cast<size_t>(address.range.low)));
    }
    const Partial cost = evaluator_.value(cost_node);
    if (!cost.is_known()) return split_of(cost);
    if (cost.range.low < 0 || cost.range.low > dearest_move)
      throw Unsupported("a cost is negative, or large");
    std::vector<Effect> effects;
    for (const uint32_t variable : written) {
      const Partial number = stored_in(variables_[variable], stores);
      if (number.is_open()) return number;
      Effect effect{variable, number.is_known() ? variable : number.variable};
      Values fitting = 0;
      bool changes = effect.source != variable;
      for (const Value value : Members{met.box[effect.source]}) {
        const std::optional<Value> stored = variables_[variable].value_of(evaluator_.at(number, value));
        if (stored) fitting |= only(value);
        effect.map[value] = stored.value_or(0);
        changes = changes || stored != value;
      }
      // A value leaves its cell's range only where a signal fires.
      if (fitting == 0) return std::nullopt;
      if (fitting != met.box[effect.source]) return Partial{{0, 1}, effect.source, 0, fitting};
      if (changes) effects.push_back(effect);
    }
    bytes_ += effects.size() * sizeof(Effect) + 3 * met.box.size() * sizeof(Values);
    if (found_.size() == most_operators || bytes_ > most_operator_bytes)
      throw Unsupported("the rules have too many cases");
    found_.push_back(met.as_operator());
    found_.back().effects = std::move(effects);
    found_.back().cost = static_cast<Cost>(cost.range.low);
    return std::nullopt;
  }

  // Those with the same tests come together, which the matcher likes.
  void sort_operators() {
    spend(static_cast<Work>(found_.size()));
    sort_unique(found_);
  }

  Lowered& lowered_;
  Circuit& circuit_;
  const Variables& variables_;
  const Invariants& invariants_;
  PartialEvaluator evaluator_;
  std::vector<Operator> found_;
  size_t bytes_ = 0;
};

}  // namespace

std::vector<Operator> ground_rules(Lowered& lowered, const Variables& variables,
                                   const std::vector<State>& starts, Invariants& invariants) {
  std::vector<Operator> operators;
  do {
    operators = Grounder(lowered, variables, invariants).operators();
    invariants.find_pairs(starts, operators);
  } while (invariants.drop_broken_counts(operators));
  Grounder(lowered, variables, invariants).refuse_trouble();
  return operators;
}

std::vector<Operator> ground_goal(Lowered& lowered, const Variables& variables,
                                  const Invariants& invariants) {
  return Grounder(lowered, variables, invariants).goals();
}

}  // namespace pagoda::route
