// Instantiates quantifiers by terms, guided by models: an instance is added only once a model violates it.
#include <algorithm>
#include <map>

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "logic/term.hpp"
#include "logic/text.hpp"
#include "logic/traverse.hpp"
#include "planner/strategy.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

// Terms worth trying for a quantified variable. They may read the quantifier's other variables.

using Applications = std::map<logic::Function, logic::Terms>;

constexpr size_t most_candidates = 120;
constexpr int deepest_solving = 5;

class Solutions {
 public:
  explicit Solutions(Term variable) : variable_(std::move(variable)) {}

  // Finds values of the variable at which `term` is, or is near, `target`.
  void solve(const Term& term, const Term& target, int depth = 0) {
    if (depth > deepest_solving || values.size() > most_candidates || term.sort() == Sort::boolean) return;
    if (term == variable_) return add(target);
    const logic::Linear sum = logic::Linear::of(term);
    for (const auto& [part, coefficient] : sum.coefficients) {
      if (!logic::contains(part, variable_)) continue;
      const Term factor = logic::number(coefficient, term.sort());
      const Term rest = term - factor * part;
      if (part.is(Op::conditional)) {
        solve(rest + factor * part[1], target, depth + 1);
        return solve(rest + factor * part[2], target, depth + 1);
      }
      if (!part.is(Op::multiply) && !logic::contains(rest, variable_)) {
        return invert(part, quotient(target - rest, factor), depth + 1);
      }
    }
    if (term.has(Op::multiply)) solve_polynomial(term, target);
  }

  void add(Term value) {
    if (variable_.sort() == Sort::integer) value = logic::floor(value);
    if (value.has(Op::bound) || logic::contains(value, variable_)) return;
    add_once(values, value);
  }

  Terms values;

 private:
  static Term quotient(const Term& a, const Term& b) {
    return a.sort() == Sort::integer && b.sort() == Sort::integer ? logic::floor_divide(a, b)
                                                                  : logic::divide(a, b);
  }

  void invert(const Term& part, const Term& target, int depth) {
    switch (part.op()) {
      case Op::variable: return add(target);
      case Op::to_real: return solve(part[0], logic::floor(target), depth);
      case Op::floor: return solve(part[0], logic::to_real(target), depth);
      case Op::floor_divide: return solve(part[0], target * part[1], depth);
      case Op::modulo: return invert_remainder(part, target, depth);
      case Op::bitwise_xor:
        for (const Term& operand : part.arguments()) {
          if (logic::contains(operand, variable_))
            solve(operand, logic::bitwise_xor({part, operand, target}), depth);
        }
        return;
      default: return;
    }
  }

  void invert_remainder(const Term& part, const Term& target, int depth) {
    if (logic::contains(part[1], variable_)) {
      solve(part[1], part[0] - target, depth);
      // The next divisors of an even number, from either end.
      if (!target.is_number(0) || part[1] != variable_) return;
      add(logic::floor_divide(part[0], logic::integer(2)));
      return add(logic::integer(2));
    }
    Solutions inner(variable_);
    inner.solve(part[0], target, depth);
    for (const Term& value : inner.values) {
      const Term one = logic::integer(1);
      if (value.sort() == Sort::integer) {
        add(logic::modulo(value, part[1]));
        add(logic::modulo(value - one, part[1]) + one);
      }
      add(value);
    }
  }

  void solve_polynomial(const Term& term, const Term& target) {
    const auto coefficients = logic::Polynomial::of(term).coefficients_in(variable_);
    if (coefficients.size() != 2) return;
    const Term slope = coefficients[1].term(term.sort());
    const Term gap = target - coefficients[0].term(term.sort());
    if (variable_.sort() != Sort::integer || gap.sort() != Sort::integer)
      return add(logic::divide(gap, slope));
    // Few distinct quotients keep the goal easy, so what only shifts this one a little is left out of it.
    logic::Linear core = logic::Linear::of(gap);
    core.constant = 0;
    core.coefficients.erase(slope);
    core.coefficients.erase(-slope);
    const Term value = logic::floor_divide(core.term(Sort::integer), slope);
    for (const long offset : {0, -1, 1}) add(value + logic::integer(offset));
  }

  Term variable_;
};

// Those that give a function in the formula an argument that it has in `known`.
Terms matching_values(const Term& variable, const Term& formula, const Applications& known) {
  if (variable.sort() == Sort::boolean) return {logic::boolean(false), logic::boolean(true)};
  Solutions solutions(variable);
  logic::visit({formula}, [&](const Term& term) {
    const auto others = term.is(Op::application) ? known.find(logic::function_of(term)) : known.end();
    for (size_t i = 0; others != known.end() && i < term.arguments().size(); ++i) {
      if (term[i].has(Op::bound) || !logic::contains(term[i], variable)) continue;
      for (const Term& other : others->second) solutions.solve(term[i], other[i]);
    }
    return term.has(Op::application);
  });
  return solutions.values;
}

// Those at which a comparison in the formula changes its truth.
Terms critical_values(const Term& variable, const Term& formula) {
  if (variable.sort() == Sort::boolean) return {};
  Terms comparisons;
  logic::visit({formula}, [&](const Term& term) {
    if (logic::is_comparison(term) && !term.has(Op::bound) && logic::contains(term, variable))
      comparisons.push_back(term);
    return true;
  });
  std::stable_partition(comparisons.begin(), comparisons.end(),
                        [](const Term& term) { return term.is(Op::equal); });
  Solutions solutions(variable);
  for (const long offset : {0, 1, -1}) {
    for (const Term& comparison : comparisons) {
      solutions.solve(comparison[0], comparison[1] + logic::integer(offset));
    }
  }
  const size_t ends = variable.sort() == Sort::real ? std::min<size_t>(solutions.values.size(), 4) : 0;
  for (size_t i = 0; i < ends; ++i) {
    for (size_t j = 0; j < i; ++j)
      solutions.add(logic::divide(solutions.values[i] + solutions.values[j], logic::real(2)));
  }
  return solutions.values;
}

constexpr int most_instance_rounds = 24;
constexpr int most_glancing_rounds = 6;
constexpr int most_eager_rounds = 2;
constexpr size_t most_instances_a_round = 8;
constexpr size_t most_tried_values = 1500;

// Where the candidates for a variable come from. `all_matches` are taken even if the model satisfies them.
enum class Source { nim_moves, all_matches, matches, comparisons, solver };

// What a model's choice of a quantifier has been tried with.
using Tried = std::set<std::pair<Term, Terms>>;

struct Surroundings {
  Applications applications;
  Terms numbers;  // variables and the arguments of functions
  Terms nim_values;

  explicit Surroundings(const Terms& literals) {
    for (const Term& application : logic::collect(literals, Op::application)) {
      applications[logic::function_of(application)].push_back(application);
      append(numbers, application.arguments());
    }
    for (const Term& variable : logic::free_variables(literals)) numbers.push_back(variable);
    std::erase_if(numbers, [](const Term& term) { return term.sort() == Sort::boolean; });
    for (const Term& lowered : logic::collect(literals, Op::bitwise_xor)) {
      for (const Term& heap : lowered.arguments()) {
        if (is_in(logic::less(lowered, heap), literals)) add_nim_values(heap, lowered);
      }
    }
  }

  // A xor that lowers a heap suggests a move: at the heap's place, to the xor or by the difference.
  void add_nim_values(const Term& heap, const Term& lowered) {
    append(nim_values, logic::free_variables({heap}));
    append(nim_values, {lowered, heap - lowered});
    for (const Term& cell : logic::collect({heap}, Op::application)) {
      if (cell.sort() != Sort::integer) continue;
      add_once(nim_values, cell - heap + lowered);
      add_once(nim_values, cell + heap - lowered);
    }
    std::erase_if(nim_values, [](const Term& term) { return term.sort() != Sort::integer; });
  }
};

// Looks for terms at which one quantifier that the model relies on fails.
class ViolationSearch {
 public:
  ViolationSearch(const Term& quantifier, const logic::Model& model, const Surroundings& surroundings,
                  const Tried& tried)
      : quantifier_(quantifier),
        bound_(logic::bound_sorts(quantifier)),
        evaluate_(model),
        surroundings_(surroundings),
        tried_(tried),
        chosen_(bound_.variables()) {
    const Term body = logic::open(quantifier, bound_.variables()).body;
    violation_ = quantifier.is(Op::forall) ? logic::logical_not(body) : body;
    in_model_ = evaluate_(violation_);
  }

  void try_terms(Source source) {
    descend(violation_, source == Source::all_matches ? logic::boolean(true) : in_model_, source);
  }

  // Returns whether the quantifier certainly holds in the model.
  bool ask_solver(const Search& search) {
    logic::Names names({in_model_});
    Terms unknowns;
    for (const Term& variable : bound_.variables()) unknowns.push_back(names.fresh("x", variable.sort()));
    const Goal none{{{logic::substitute(in_model_, bound_.variables(), unknowns)}}};
    if (none.hypotheses[0].formula.is_false()) return true;
    const Outcome outcome = search.solve(none, tuning::kSideQuery);
    if (outcome.model) {
      for (size_t i = 0; i < unknowns.size(); ++i)
        chosen_[i] = term_near(outcome.model->evaluate(unknowns[i]));
      record();
    }
    return outcome.proved();
  }

  std::vector<Terms> found;

 private:
  // `formula` has the chosen terms in it, and `valued` their values.
  void descend(const Term& formula, const Term& valued, Source source) {
    const Terms open = unchosen();
    if (open.empty()) {
      if (!evaluate_(valued).is_false()) record();
      return;
    }
    for (const Term& variable : open) {
      const Terms values = candidates(variable, formula, open, source);
      if (values.empty()) continue;
      const auto place = std::find(chosen_.begin(), chosen_.end(), variable);
      for (const Term& value : values) {
        if (found.size() >= room_ || ++steps_ > most_tried_values) break;
        const Term narrowed = logic::substitute(valued, {{variable, evaluate_(value)}});
        if (narrowed.is_false()) continue;
        *place = value;
        descend(open.size() > 1 ? logic::substitute(formula, {{variable, value}}) : formula, narrowed,
                source);
      }
      *place = variable;
      // The variable that is chosen first decides which instances are met, so the others get a turn too.
      if (open.size() < chosen_.size() || source != Source::comparisons) return;
      room_ = found.size() + most_instances_a_round / 2;
    }
  }

  Terms unchosen() const {
    Terms open = chosen_;
    std::erase_if(open, [](const Term& term) { return term.is_closed(); });
    return open;
  }

  Terms candidates(const Term& variable, const Term& formula, const Terms& open, Source source) const {
    if (source == Source::nim_moves)
      return variable.sort() == Sort::integer ? surroundings_.nim_values : Terms();
    Terms values = matching_values(variable, formula, surroundings_.applications);
    if (source == Source::comparisons) {
      append(values, critical_values(variable, formula));
      if (open.size() == 1 && values.empty()) values.push_back(logic::number(0, variable.sort()));
    }
    std::erase_if(values, [](const Term& value) { return !value.is_closed(); });
    if (source != Source::comparisons) {
      std::ranges::stable_sort(values, [](const Term& a, const Term& b) { return a.size() < b.size(); });
    }
    return values;
  }

  // A term is likelier than a constant to serve in other models too.
  Term term_near(const Term& value) {
    if (value.sort() != Sort::integer) return value;
    for (const long offset : {0, 1, -1}) {
      for (const Term& term : surroundings_.numbers) {
        Term shifted = term + logic::integer(offset);
        if (evaluate_(shifted) == value && !tried_.contains({quantifier_, {shifted}})) return shifted;
      }
    }
    return value;
  }

  void record() {
    if (!tried_.contains({quantifier_, chosen_})) add_once(found, chosen_);
  }

  Term quantifier_;
  logic::Placeholders bound_;
  logic::Evaluation evaluate_;
  const Surroundings& surroundings_;
  const Tried& tried_;
  Terms chosen_;  // for each bound variable a term, or the variable while there is none
  Term violation_;
  Term in_model_;
  size_t steps_ = 0;
  size_t room_ = most_instances_a_round;
};

// A needless nonlinear instance makes a goal much harder. The constants 0 and 1 cost nothing; a quotient or a
// remainder was derived for this very place.
void keep_most_promising(std::vector<Terms>& choices) {
  const auto rank = [](const Terms& values) {
    if (values.size() != 1 || values[0].sort() != Sort::integer) return 2;
    if (values[0].is_number(0) || values[0].is_number(1)) return 0;
    return values[0].has(Op::floor_divide) || values[0].has(Op::modulo) ? 1 : 2;
  };
  std::ranges::stable_sort(choices, [&](const Terms& a, const Terms& b) { return rank(a) < rank(b); });
  choices.resize(std::min<size_t>(choices.size(), choices.empty() || rank(choices[0]) < 2 ? 1 : 3));
}

struct Violations {
  tactics::Arguments instances;
  bool certainly_none = true;
};

Violations find_violations(const Goal& goal, const logic::Model& model, Tried& tried, const Search& search,
                           Depth depth, int round) {
  logic::Evaluation evaluate(model);
  const Terms literals = implicant(goal.denial(), [&](const Term& formula) {
    return logic::has_quantifier(formula) || !evaluate(formula).is_false();
  });
  const Surroundings surroundings(literals);
  const Terms quantifiers = tactics::outer_quantifiers(goal);

  Violations result;
  for (const Source source :
       {Source::nim_moves, Source::all_matches, Source::matches, Source::comparisons, Source::solver}) {
    if (source == Source::all_matches && (depth != Depth::glance || round >= most_eager_rounds)) continue;
    for (const Term& literal : literals) {
      const Term& quantifier = literal.is(Op::logical_not) ? literal[0] : literal;
      const auto place = std::find(quantifiers.begin(), quantifiers.end(), quantifier);
      if (place == quantifiers.end()) continue;
      if (search.exhausted()) return {{}, false};
      if (depth == Depth::glance && (source == Source::solver || !quantifier.has(Op::application))) continue;
      if (source == Source::nim_moves && !quantifier.has(Op::bitwise_xor)) continue;
      ViolationSearch violations(quantifier, model, surroundings, tried);
      if (source == Source::solver) {
        result.certainly_none &= violations.ask_solver(search);
      } else {
        violations.try_terms(source);
      }
      if (logic::has_nonlinear({quantifier}) && !quantifier.has(Op::application))
        keep_most_promising(violations.found);
      // Each xor at a further cell gives the automaton more unknowns.
      if (quantifier.has(Op::bitwise_xor) && quantifier.has(Op::application) && !violations.found.empty())
        violations.found.resize(1);
      for (Terms& values : violations.found) {
        tried.insert({quantifier, values});
        values.insert(values.begin(), logic::integer(place - quantifiers.begin()));
        result.instances.push_back(logic::print(tactics::fact("at", values)));
      }
    }
    if (!result.instances.empty()) break;
  }
  return result;
}

// Instances at the cells that a goal reads are cheap, so they come before any work on products.
Depth first_depth(const Goal& goal, int round) {
  const bool hard = logic::has_nonlinear(goal.formulas()) || goal.has(Op::bitwise_xor);
  return hard && goal.has(Op::application) && round < most_glancing_rounds ? Depth::glance : Depth::full;
}

Outcome instance_round(const Goal& goal, const Search& search, Tried& tried, int round) {
  if (tactics::outer_quantifiers(goal).empty()) return prove_ground(goal, search, Depth::full);
  Violations violations;
  for (Depth depth = first_depth(goal, round); violations.instances.empty(); depth = Depth::full) {
    Outcome weakened;
    Outcome outcome = search.by("ground", {}, goal, [&](const Goal& ground, size_t /*index*/) {
      return weakened = prove_ground(ground, search, depth);
    });
    if (is_decided(outcome) || !outcome.model || round == most_instance_rounds) return outcome;
    violations = find_violations(goal, *outcome.model, tried, search, depth, round);
    if (violations.instances.empty() && depth == Depth::full) {
      if (violations.certainly_none) outcome.status = weakened.status;
      return outcome;
    }
  }
  Outcome later =
      search.by("instances", violations.instances, goal, [&](const Goal& richer, size_t /*index*/) {
        return search.by("simplify", {}, richer, [&](const Goal& simple, size_t /*index*/) {
          return instance_round(simple, search, tried, round + 1);
        });
      });
  if (!is_decided(later)) later.model.reset();
  return later;
}

}  // namespace

Outcome prove_by_instances(const Goal& goal, const Search& search) {
  Tried tried;
  return instance_round(goal, search, tried, 0);
}

}  // namespace pagoda::planner
