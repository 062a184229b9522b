// Looks for a countermodel by trying small numbers. A false goal with products, powers or gcds mostly fails
// at some, and a solver may spend all its work before it finds them. The trials are in floating point; only
// the exact evaluation at the end counts.
#include <cmath>
#include <numeric>
#include <random>
#include <unordered_map>

#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "tactics/sums/series.hpp"

namespace pagoda::planner {
namespace {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t most_tried_variables = 24;
constexpr int trials_of_an_order = 40;
constexpr int values_of_a_variable = 6;
constexpr int most_exact_checks = 4;
constexpr Work price_of_operation = 0.01;
constexpr double rounding = 1e-9;
constexpr double largest_tried = 1e9;

struct Operation {
  Op op = Op::constant;
  bool is_integer = false;
  std::vector<size_t> arguments;
};

// What can be worked out once a variable and those before it have values.
struct Stage {
  size_t variable = 0;
  std::vector<size_t> operations = {};
  std::vector<size_t> facts = {};
  std::vector<size_t> comparisons = {};
  std::optional<size_t> equation = {};  // one of the facts
};

std::optional<mpq_class> simple_fraction(double value) {
  constexpr long largest_denominator = 1024;
  for (long denominator = 1; denominator <= largest_denominator; ++denominator) {
    const double numerator = value * static_cast<double>(denominator);
    if (std::abs(numerator - std::round(numerator)) < rounding)
      return mpq_class(std::round(numerator)) / denominator;
  }
  return std::nullopt;
}

class Trials {
 public:
  explicit Trials(const logic::Goal& goal) : goal_(goal), variables_(logic::free_variables(goal.formulas())) {
    for (const Term& variable : variables_) place_of(variable);
    for (const Term& fact : goal.denial()) {
      if (logic::has_quantifier(fact)) continue;
      facts_.push_back(place_of(fact));
      if (!fact.is(Op::equal) || !logic::is_comparison(fact)) continue;
      equations_.push_back(mapped(logic::free_variables({fact}), [&](const Term& v) { return place_of(v); }));
    }
  }

  Outcome run(const Search& search) {
    for (int checks = 0; checks < most_exact_checks && !search.exhausted();) {
      const std::vector<Stage> stages = stages_in(shuffled_order());
      for (int trial = 0; trial < trials_of_an_order; ++trial) {
        const long reach = 1 + trial * trial / 160 + trial % 2;
        if (!std::ranges::all_of(stages, [&](const Stage& stage) { return choose(stage, reach); })) continue;
        if (std::optional<logic::Model> model = exact_model(); model && fails_in(goal_, *model))
          return {.status = Outcome::Status::countermodel, .model = std::move(model), .reason = "it fails"};
        ++checks;
        break;
      }
    }
    return {};
  }

 private:
  // Arguments come before what reads them, and the variables first.
  size_t place_of(const Term& term) {
    if (const auto known = places_.find(term); known != places_.end()) return known->second;
    operations_.push_back({term.op(), term.sort() != Sort::real,
                           mapped(term.arguments(), [&](const Term& part) { return place_of(part); })});
    values_.push_back(term.is_constant() ? term.value().get_d() : 0);
    return places_[term] = operations_.size() - 1;
  }

  // As many equations as can be end in a variable of their own, for which they are solved.
  std::vector<size_t> shuffled_order() {
    std::vector<size_t> left;
    for (size_t i = 0; i < variables_.size(); ++i)
      left.insert(left.begin() + static_cast<long>(random_() % (i + 1)), i);
    std::vector<std::vector<size_t>> open = equations_;
    std::vector<size_t> order;
    while (!open.empty()) {
      const auto last = std::ranges::min_element(left, {}, [&](size_t variable) {
        const auto uses =
            std::ranges::count_if(open, [&](const auto& read) { return is_in(variable, read); });
        return uses == 0 ? std::ssize(open) + 1 : uses;
      });
      std::erase_if(open, [&](const auto& read) { return is_in(*last, read); });
      order.insert(order.begin(), *last);
      left.erase(last);
    }
    order.insert(order.begin(), left.begin(), left.end());
    return order;
  }

  std::vector<Stage> stages_in(const std::vector<size_t>& order) {
    std::vector<Stage> stages = mapped(order, [](size_t variable) { return Stage{variable}; });
    std::vector<size_t> stage_of(operations_.size());
    for (size_t i = 0; i < order.size(); ++i) stage_of[order[i]] = i;
    for (size_t i = variables_.size(); i < operations_.size(); ++i) {
      const Operation& operation = operations_[i];
      if (operation.op == Op::constant) continue;
      for (const size_t argument : operation.arguments)
        stage_of[i] = std::max(stage_of[i], stage_of[argument]);
      stages[stage_of[i]].operations.push_back(i);
      if (operation.op == Op::equal || operation.op == Op::less_equal || operation.op == Op::less)
        stages[stage_of[i]].comparisons.push_back(i);
    }
    for (const size_t fact : facts_) {
      stages[stage_of[fact]].facts.push_back(fact);
      if (operations_[fact].op == Op::equal) stages[stage_of[fact]].equation = fact;
    }
    spend(price_of_operation * 10 * static_cast<Work>(operations_.size()));
    return stages;
  }

  long at_random(long low, long high) {
    return low + static_cast<long>(random_() % static_cast<size_t>(high - low + 1));
  }

  // Small values, and values near where a comparison would change if it were linear.
  bool choose(const Stage& stage, long reach) {
    const bool is_integer = operations_[stage.variable].is_integer;
    const auto is_good = [&](double value) {
      return std::abs(value) < largest_tried && holds_at(stage, is_integer ? std::round(value) : value);
    };
    if (variables_[stage.variable].sort() == Sort::boolean) {
      const auto first = static_cast<double>(at_random(0, 1));
      return holds_at(stage, first) || holds_at(stage, 1 - first);
    }
    if (stage.equation && is_good(root_of(stage, *stage.equation))) return true;
    for (int i = 0; i < values_of_a_variable; ++i) {
      double value = static_cast<double>(at_random(-reach, 2 * reach));
      if (!is_integer) value /= static_cast<double>(1L << at_random(0, 2));
      if (!stage.comparisons.empty() && (i >= 3 || at_random(0, 3) == 0)) {
        const auto chosen = static_cast<size_t>(at_random(0, std::ssize(stage.comparisons) - 1));
        value = root_of(stage, stage.comparisons[chosen]) + (at_random(0, 1) == 0 ? 0 : value);
      }
      if (is_good(value)) return true;
    }
    return false;
  }

  double root_of(const Stage& stage, size_t comparison) {
    const auto gap_at = [&](double value) {
      holds_at(stage, value);
      return values_[operations_[comparison].arguments[0]] - values_[operations_[comparison].arguments[1]];
    };
    const double first = gap_at(1);
    return 1 + first / (first - gap_at(2));
  }

  bool holds_at(const Stage& stage, double value) {
    values_[stage.variable] = value;
    for (const size_t place : stage.operations) values_[place] = result_of(operations_[place]);
    spend(price_of_operation * static_cast<Work>(stage.operations.size() + 4));
    return std::ranges::all_of(stage.facts, [&](size_t fact) { return values_[fact] != 0; });
  }

  double result_of(const Operation& operation) const {
    const auto at = [&](size_t i) { return values_[operation.arguments[i]]; };
    const auto whole = [&](size_t i) {
      return std::abs(at(i)) < largest_tried * largest_tried ? std::lround(at(i)) : 0;
    };
    const auto folded = [&](const auto& combine) {
      double result = at(0);
      for (size_t i = 1; i < operation.arguments.size(); ++i) result = combine(result, at(i));
      return result;
    };
    switch (operation.op) {
      case Op::logical_not: return 1 - at(0);
      case Op::logical_or: return std::min(1.0, folded(std::plus()));
      case Op::logical_and:
      case Op::multiply: return folded(std::multiplies());
      case Op::conditional: return at(at(0) != 0 ? 1 : 2);
      case Op::equal: return std::abs(at(0) - at(1)) < rounding ? 1 : 0;
      case Op::less_equal: return at(0) < at(1) + rounding ? 1 : 0;
      case Op::less: return at(0) < at(1) - rounding ? 1 : 0;
      case Op::add: return folded(std::plus());
      case Op::divide: return at(1) == 0 ? 0 : at(0) / at(1);
      case Op::floor_divide: return at(1) == 0 ? 0 : std::floor(at(0) / at(1));
      case Op::modulo: return at(1) == 0 ? at(0) : at(0) - at(1) * std::floor(at(0) / at(1));
      case Op::power: return operation.is_integer && at(1) < 0 ? 1 : std::pow(at(0), at(1));
      case Op::gcd: return static_cast<double>(std::gcd(whole(0), whole(1)));
      case Op::floor: return std::floor(at(0) + rounding);
      default: return at(0);
    }
  }

  std::optional<logic::Model> exact_model() const {
    logic::Model model;
    for (size_t i = 0; i < variables_.size(); ++i) {
      const Term& variable = variables_[i];
      const std::optional<mpq_class> value = simple_fraction(values_[i]);
      if (!value) return std::nullopt;
      model.variables[variable] = variable.sort() == Sort::boolean ? logic::boolean(*value != 0)
                                                                   : logic::number(*value, variable.sort());
    }
    return model;
  }

  const logic::Goal& goal_;
  Terms variables_;
  std::unordered_map<Term, size_t> places_;
  std::vector<Operation> operations_;
  std::vector<double> values_;
  std::vector<size_t> facts_;
  std::vector<std::vector<size_t>> equations_;  // the variables of each
  std::minstd_rand random_;                     // with its fixed seed, so that runs repeat
};

// A variable for each cell that the goal reads at a constant place, and one for all the others.
Arrays listed_arrays(const logic::Goal& goal) {
  logic::Names names(goal.formulas());
  Arrays arrays;
  for (const Term& read : logic::collect(goal.formulas(), Op::application)) {
    const logic::Function array = logic::function_of(read);
    logic::Lambda& cell = arrays[array];
    if (!cell.body) {
      cell.parameters = mapped(array.domain, [&](const Sort sort) { return names.fresh("place", sort); });
      cell.body = names.fresh("cell", array.range);
    }
    if (std::ranges::all_of(read.arguments(), &Term::is_constant)) {
      cell.body = logic::conditional(tactics::sums::same_point(cell.parameters, read.arguments()),
                                     names.fresh("cell", array.range), cell.body);
    }
  }
  return arrays;
}

}  // namespace

bool calls_for_trials(const logic::Goal& goal) {
  const Terms formulas = goal.formulas();
  return (logic::has_nonlinear(formulas) || goal.has(Op::gcd) || goal.has(Op::power)) &&
         !goal.has(Op::algebraic) && !goal.has(Op::bitwise_xor) &&
         std::ranges::none_of(formulas, logic::has_fold);
}

Outcome fails_at_small_numbers(const logic::Goal& goal, const Search& search) try {
  const Arrays arrays = listed_arrays(goal);
  const logic::Goal plain = with_arrays(goal, arrays);
  const size_t variables = logic::free_variables(plain.formulas()).size();
  if (variables == 0 || variables > most_tried_variables || plain.has(Op::application)) return {};
  Outcome outcome = Trials(plain).run(search);
  if (outcome.model) add_arrays(*outcome.model, arrays);
  return outcome;
} catch (const Unsupported&) {
  return {};
}

}  // namespace pagoda::planner
