#include "planner/sums/ground.hpp"

#include "logic/polynomial.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/survey.hpp"
#include "smt/solver.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_eager_hypotheses = 60;
constexpr size_t most_known_products = 24;
constexpr size_t most_compared_products = 4;
constexpr size_t most_taken_at_once = 16;

// What a product of two numbers has in common with its factors, so that a guess is not wild about it.
void add_product_facts(Chain& chain) {
  const Terms formulas = mapped(chain.formulas(), [](const Term& formula) {
    return logic::has_fold(formula) && !logic::has_nonlinear({formula}) ? logic::boolean(true)
                                                                        : logic::expand(formula);
  });
  std::set<std::pair<Term, Term>> products;
  logic::visit(formulas, [&](const Term& term) {
    if (term.is(Op::multiply) && term.arguments().size() == (term[0].is_constant() ? 3U : 2U))
      products.emplace(term[term.arguments().size() - 2], term.arguments().back());
    return !term.is_binder();
  });
  if (products.size() > most_known_products) return;
  Words facts;
  const Term one = logic::integer(1);
  for (const auto& [a, b] : products) {
    for (const Term& x : {a, -a}) {
      for (const Term& y : {b, -b}) facts.term(tactics::fact("positive", {x, y}));
    }
    for (const Term& unit : {-one, logic::integer(0), one})
      facts.terms({tactics::fact("zero", {a - unit, b}), tactics::fact("zero", {b - unit, a})});
    if (a != b && products.contains({a, a}) && products.contains({b, b}))
      facts.terms({tactics::fact("square", {a - b}), tactics::fact("square", {a + b})});
  }
  // cd - ab is (c - a) b + c (d - b).
  for (const auto& [a, b] : products) {
    for (const auto& [first, second] :
         products.size() <= most_compared_products ? products : decltype(products)()) {
      if (a == first && b == second) continue;
      for (const auto& [c, d] : {std::pair(first, second), std::pair(second, first)})
        facts.terms({tactics::fact("nonnegative", {c - a, b}), tactics::fact("nonnegative", {c, d - b})});
    }
  }
  if (!products.empty()) chain.apply("facts", facts);
}

bool multiplies_choice(const Terms& formulas) {
  bool found = false;
  logic::visit(formulas, [&](const Term& term) {
    const auto is_choice = [](const Term& factor) { return factor.is(Op::conditional); };
    found = found || (term.is(Op::multiply) && logic::is_nonlinear(term) &&
                      std::ranges::any_of(term.arguments(), is_choice));
    return !found && !term.is_binder();
  });
  return found;
}

bool is_literal(const Term& formula) { return logic::disjuncts(formula).size() == 1; }

// With the subscripts fixed, the solver need not ask which cells are the same.
Outcome solve_at(const logic::Goal& goal, const logic::Substitution& places, const Search& search) {
  Outcome outcome = search.solve(goal.substituted(places), tuning::kLeastQuery);
  if (!outcome.model) return {};
  for (const auto& [place, value] : places) outcome.model->variables[place] = value;
  return outcome;
}

logic::Substitution places_in(const logic::Model& model, const logic::Goal& goal) {
  logic::Substitution places;
  for (const Term& variable : logic::free_variables(logic::collect(goal.formulas(), Op::application))) {
    if (variable.sort() == Sort::integer) places[variable] = model.evaluate(variable);
  }
  return places;
}

// Most instances have no bearing on a goal, but each gives the solver more cells to tell apart. So in a large
// goal a hypothesis is taken up only once a model breaks it.
Outcome solve_lazily(const logic::Goal& goal, const Search& search, Ground::Memory& memory) {
  std::set<Term>& taken = memory.taken;
  if (goal.hypotheses.size() <= most_eager_hypotheses) {
    Outcome outcome = search.solve(goal, tuning::kLeastQuery);
    if (outcome.proved()) {
      for (const logic::Hypothesis& hypothesis : goal.hypotheses) taken.insert(hypothesis.formula);
    }
    if (!outcome.wants_work) return outcome;
  }
  for (;;) {
    if (!memory.places.empty()) {
      if (Outcome outcome = solve_at(goal, memory.places, search); outcome.model) return outcome;
    }
    logic::Goal part = {{}, goal.conclusion};
    Terms waiting;
    for (const auto& [formula, label] : goal.hypotheses) {
      if (is_literal(formula)) taken.insert(formula);
      if (taken.contains(formula)) {
        part.assume(formula);
      } else {
        waiting.push_back(formula);
      }
    }
    Outcome outcome = search.solve(part, 2 * tuning::kQuery);
    if (!outcome.model) return outcome;
    memory.places = places_in(*outcome.model, goal);
    logic::Evaluation evaluate(*outcome.model);
    std::erase_if(waiting, [&](const Term& formula) { return evaluate(formula).is_true(); });
    if (waiting.empty()) return outcome;
    std::stable_sort(waiting.begin(), waiting.end(),
                     [](const Term& a, const Term& b) { return a.size() < b.size(); });
    waiting.resize(std::min(waiting.size(), most_taken_at_once));
    taken.insert(waiting.begin(), waiting.end());
  }
}

}  // namespace

Ground::Ground(Chain chain, const Terms& seeds, Memory memory)
    : chain_(std::move(chain)),
      instances_(add_instances(chain_, seeds)),
      exact_(chain_),
      abstraction_({}),
      memory_(std::move(memory)) {
  relate_powers(chain_, 2);
  if (multiplies_choice(chain_.formulas())) chain_.apply("lift");
  exact_ = chain_;
  if (logic::has_nonlinear(chain_.formulas())) add_product_facts(chain_);
  abstraction_ = logic::Abstraction(chain_.formulas());
}

logic::Goal Ground::without_binders(const Chain& chain) {
  return tactics::drop_quantifiers(chain.goal(), {})[0].map(
      [&](const Term& formula) { return abstraction_.hide_opaque(formula); });
}

const logic::Goal& Ground::linear_goal() {
  if (!linear_) linear_ = tactics::generalised(without_binders(chain_).map(logic::expand), abstraction_);
  return *linear_;
}

bool Ground::is_nonlinear() const {
  bool found = false;
  logic::visit(exact_.formulas(), [&](const Term& term) {
    // A place on a circle is as good as linear.
    const bool is_place = term.is(Op::modulo) && !term[0].has(Op::application) && !logic::has_opaque(term[0]);
    found = found || (logic::is_nonlinear(term) && !is_place) || term.is(Op::bitwise_xor);
    return !found && !term.is_binder() && !term.is(Op::power);
  });
  return found;
}

Outcome Ground::prove_linear() const {
  Chain chain = chain_;
  for (const char* tactic : {"ground", "opaque", "expand", "generalise"}) chain.apply(tactic);
  Memory memory = {memory_.taken, {}};
  if (Outcome outcome = solve_lazily(chain.goal(), chain.search(), memory); !outcome.proved())
    return chain.conclude(outcome);
  drop_hypotheses(chain, [&](const Term& formula) { return !memory.taken.contains(formula); });
  return chain.conclude(chain.search().solve(chain.goal(), tuning::kQuery));
}

Outcome Ground::prove_nonlinear(Work work) const {
  Chain chain = exact_;
  for (const char* tactic : {"ground", "opaque"}) chain.apply(tactic);
  return chain.conclude(prove_ground(chain.goal(), chain.search().limited(work), Depth::full));
}

Term Ground::linear(const Term& term) {
  return tactics::generalised(logic::expand(abstraction_.hide_opaque(term)), abstraction_);
}

Outcome Ground::solve_linear(const Term& wanted) {
  const logic::Goal& goal = linear_goal();
  return solve_lazily(goal.concluding(logic::implies(linear(wanted), goal.conclusion)), chain_.search(),
                      memory_);
}

Outcome Ground::solve_nonlinear(const Term& wanted) {
  return chain_.search().solve(without_binders(exact_).assuming(abstraction_.hide_opaque(wanted)),
                               tuning::kLeastQuery);
}

Terms Ground::needed(const Terms& formulas, const Term& wanted) {
  const Terms used = smt::used_formulas(linear_goal().assuming(linear(wanted)),
                                        chain_.search().for_query(tuning::kSideQuery));
  Terms result = formulas;
  std::erase_if(result, [&](const Term& formula) {
    if (logic::has_quantifier(formula)) return false;
    return std::ranges::none_of(logic::conjuncts(linear(formula)),
                                [&](const Term& part) { return is_in(part, used); });
  });
  return result;
}

Term Ground::value(const Term& term, logic::Evaluation& evaluate) { return evaluate(linear(term)); }

Terms Ground::reasons(const Terms& formulas, logic::Evaluation& evaluate) {
  return implicant(formulas, [&](const Term& formula) {
    const bool is_denied = formula.is(Op::logical_not);
    const auto made = instances_.find(is_denied ? formula[0] : formula);
    if (made == instances_.end()) return !value(formula, evaluate).is_false();
    return std::ranges::none_of(made->second, [&](const Point& point) {
      const Term instance = logic::open(made->first, point).body;
      return !logic::has_quantifier(instance) && value(instance, evaluate) == logic::boolean(is_denied);
    });
  });
}

}  // namespace pagoda::planner::sums
