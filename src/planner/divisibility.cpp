// Proves that d divides t by algebra. What is known of gcds and remainders is written as equations between
// polynomials; if t is a sum of multiples of those and of d, the multiplier of d is the quotient.
#include "planner/divisibility.hpp"

#include "logic/abstraction.hpp"
#include "logic/text.hpp"
#include "planner/ideal.hpp"
#include "planner/numeration.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Polynomial;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t most_cofactored_gcds = 6;
constexpr size_t most_divisibility_questions = 12;
constexpr int most_sign_cases = 8;

bool calls_for_algebra(const Term& term) {
  const auto is_product = [](const Term& part) { return part.is(Op::multiply) && logic::is_nonlinear(part); };
  return term.is_closed() && (term.is(Op::gcd) || (is_int_division(term) && !term[1].is_constant() &&
                                                   logic::any_subterm({term[0]}, is_product)));
}

tactics::Arguments facts_on_gcds(const char* name, const Goal& goal) {
  Terms gcds = logic::collect(goal.formulas(), Op::gcd);
  gcds.resize(std::min(gcds.size(), most_cofactored_gcds));
  return mapped(gcds, [&](const Term& g) { return logic::print(tactics::fact(name, g.arguments())); });
}

class Divisibility {
 public:
  // `stated` is the goal before the cofactors of its gcds were named.
  Divisibility(const Goal& stated, const Goal& goal) : stated_(stated.denial()), known_(goal.denial()) {
    for (const Term& formula : known_) {
      if (formula.is(Op::equal) && formula[0].sort() == Sort::integer)
        equations_.push_back(formula[0] - formula[1]);
    }
  }

  tactics::Arguments facts(const Search& search) {
    const Terms divisions = logic::collect(known_, is_int_division);
    for (const Term& division : divisions) name_parts(division[0], division[1]);
    for (const Term& division : divisions) {
      if (!search.exhausted() && !is_in(logic::equal(division, logic::integer(0)), known_))
        divide(division[0], division[1]);
    }
    for (const Term& comparison : logic::collect(stated_, logic::is_comparison)) {
      if (!search.exhausted()) compare(comparison);
    }
    for (const Term& g : logic::collect(stated_, Op::gcd)) {
      for (const char* name : {"positive", "nonnegative"}) add(name, {g[0] - g, g[1] - g});
    }
    return facts_;
  }

 private:
  void add(const char* name, const Terms& arguments) {
    add_once(facts_, logic::print(tactics::fact(name, arguments)));
  }

  void name_parts(const Term& t, const Term& d) {
    add("division", {t, d});
    add("sign", {d, logic::floor_divide(t, d)});
    add_once(equations_, t - d * logic::floor_divide(t, d) - logic::modulo(t, d));
  }

  // Adds the facts by which t == d * w is linear, and returns w.
  std::optional<Term> quotient(const Term& t, const Term& d) {
    if (++questions_ > most_divisibility_questions) return std::nullopt;
    const std::optional<Multiple> multiple = as_multiple(t, d, equations_);
    if (!multiple) return std::nullopt;
    for (const Term& fact : multiple->facts) add_once(facts_, logic::print(fact));
    return multiple->whole;
  }

  // If d can be 0 the second equation does not follow, and the solver will say so.
  void divide(const Term& t, const Term& d) {
    if (const auto whole = quotient(t, d)) {
      add_once(equations_, logic::modulo(t, d));
      if (logic::contains(logic::logical_and(known_), logic::floor_divide(t, d)))
        add_once(equations_, logic::floor_divide(t, d) - *whole);
    }
  }

  // Two sides are equal by algebra, or are in order because one divides the other.
  void compare(const Term& comparison) {
    if (comparison[0].sort() != Sort::integer || (comparison.is(Op::equal) && is_in(comparison, known_)))
      return;
    if (!comparison.has(Op::gcd) && !comparison.has(Op::floor_divide) && !comparison.has(Op::modulo)) return;
    const Term form = comparison[0] - comparison[1];
    const logic::Linear sum = logic::Linear::of(form);
    for (const auto& [part, coefficient] : sum.coefficients) {
      if (part.is(Op::floor_divide)) add("sign", {part[1], form});
    }
    if (sum.coefficients.size() == 1 && (!comparison.is(Op::equal) || sum.constant == 0)) return;
    if (comparison.is(Op::equal) && quotient(form, logic::integer(0))) return;
    if (sum.coefficients.size() > 2) return;
    const auto& [first, weight] = *sum.coefficients.begin();
    const Term left = logic::integer(weight.get_num()) * first;
    const Term right = comparison.is(Op::equal) ? left - form : left - comparison[0];
    quotient(left, right);
    quotient(right, left);
  }

  Terms stated_;
  Terms known_;
  Terms equations_;  // each is 0
  tactics::Arguments facts_;
  size_t questions_ = 0;
};

Outcome solve_with_gcds(tactics::Arguments facts, const Goal& goal, const Search& search) {
  append(facts, facts_on_gcds("gcd_divides", goal));
  return solve_with_facts(facts, goal, search);
}

Outcome by_algebra(const Goal& goal, const Search& search) {
  return search.by("facts", facts_on_gcds("cofactors", goal), goal,
                   [&](const Goal& informed, size_t /*index*/) {
                     return search.by("simplify", {}, informed, [&](const Goal& named, size_t /*index*/) {
                       tactics::Arguments facts = Divisibility(goal, named).facts(search);
                       append(facts, signs_of_products(goal));
                       return solve_with_gcds(facts, named, search);
                     });
                   });
}

// A statement that an unknown divides something, which the goal neither assumes nor denies.
Term undecided_remainder(const Goal& goal) {
  const Terms known = goal.denial();
  for (const Term& equation : logic::collect(known, Op::equal)) {
    if (equation[0].is(Op::modulo) && !equation[0][1].is_constant() && !is_in(equation, known) &&
        !is_in(logic::logical_not(equation), known))
      return equation;
  }
  return {};
}

// An `lcm` is made of `abs` and `max`, of whose cases most are impossible.
Outcome by_signs(const Goal& goal, const Search& search, int depth) {
  const Terms choices = logic::collect(logic::collect(goal.formulas(), calls_for_algebra), Op::conditional);
  if (depth > 0) {
    if (Outcome outcome = solve_with_gcds(signs_of_products(goal), goal, search); outcome.proved())
      return outcome;
  }
  if (choices.empty() || depth == most_sign_cases) {
    const Outcome outcome = by_algebra(goal, search);
    if (outcome.proved() || depth == most_sign_cases || !undecided_remainder(goal)) return outcome;
  }
  const Term condition = choices.empty() ? undecided_remainder(goal) : choices[0][0];
  return search.by("cases", {logic::print(condition)}, goal, [&](const Goal& part, size_t /*index*/) {
    return search.by("simplify", {}, part, [&](const Goal& simple, size_t /*index*/) {
      return by_signs(simple, search, depth + 1);
    });
  });
}

}  // namespace

bool is_int_division(const Term& term) { return term.is(Op::modulo) || term.is(Op::floor_divide); }

std::optional<Multiple> as_multiple(const Term& t, const Term& d, const Terms& equations) {
  std::vector<Polynomial> generators = mapped(equations, Polynomial::of);
  generators.push_back(Polynomial::of(d));
  auto cofactors = Ideal(generators).express(Polynomial::of(t));
  if (!cofactors) return std::nullopt;
  Terms facts;
  for (const auto& [place, cofactor] : *cofactors) {
    if (place < equations.size() && !cofactor.constant())
      facts.push_back(tactics::fact("zero", {equations[place], cofactor.term(Sort::integer)}));
  }
  const Term whole = (*cofactors)[equations.size()].term(Sort::integer);
  facts.push_back(tactics::fact("quotient", {t, d, whole}));
  return Multiple{whole, facts};
}

tactics::Arguments signs_of_products(const Goal& goal) {
  tactics::Arguments facts;
  for (const Term& product : logic::collect(goal.formulas(), Op::multiply)) {
    Terms factors = product.arguments();
    if (factors[0].is_constant()) factors.erase(factors.begin());
    for (; factors.size() > 1; factors.pop_back()) {
      const Term rest = logic::multiply({factors.begin(), factors.end() - 1});
      for (const char* name : {"positive", "nonnegative"})
        add_once(facts, logic::print(tactics::fact(name, {rest, factors.back()})));
    }
  }
  return facts;
}

tactics::Arguments instances_at_cells(const Goal& goal) {
  tactics::Arguments instances;
  const Terms quantifiers = tactics::outer_quantifiers(goal);
  const Terms cells = logic::collect(goal.formulas(), Op::application);
  for (size_t i = 0; i < quantifiers.size(); ++i) {
    for (const Term& cell : cells) {
      const logic::Function array = logic::function_of(cell);
      const auto is_read = [&](const Term& term) {
        return term.is(Op::application) && !term.is_closed() && logic::function_of(term) == array;
      };
      if (logic::bound_sorts(quantifiers[i]) != array.domain ||
          !logic::any_subterm({quantifiers[i]}, is_read))
        continue;
      Terms arguments = {logic::integer(i)};
      append(arguments, cell.arguments());
      instances.push_back(logic::print(tactics::fact("at", arguments)));
    }
  }
  return instances;
}

Outcome solve_with_facts(const tactics::Arguments& facts, const Goal& goal, const Search& search) {
  return search.by("linearise", facts, goal, [&](const Goal& linear, size_t /*index*/) {
    return search.by("generalise", {}, linear, [&](const Goal& general, size_t /*index*/) {
      return search.solve(general, tuning::kQuickQuery);
    });
  });
}

Outcome prove_by_divisibility(const Goal& goal, const Strategy& strategy) {
  if (!logic::any_subterm(goal.formulas(), calls_for_algebra)) return {};
  const Search search = strategy.with_share(0.4).search;
  return search.by("instances", instances_at_cells(goal), goal, [&](const Goal& richer, size_t /*index*/) {
    return search.by("ground", {}, richer, [&](const Goal& ground, size_t /*index*/) {
      return search.by("simplify", {}, ground,
                       [&](const Goal& simple, size_t /*index*/) { return by_signs(simple, search, 0); });
    });
  });
}

}  // namespace pagoda::planner
