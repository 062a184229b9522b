// To the solver x * r is an unknown of its own. A refutation over the reals adds up comparisons with positive
// factors from Q(r), and each such factor is a positive rational mix of r - low and high - r, for bounds that
// are close enough; so each comparison is multiplied by those two. Over the ints one must also branch. A
// solver would do that for ever, so it sees only reals, and each branch is given to it as one more
// comparison.
#include "planner/irrationals.hpp"

#include "logic/algebraic.hpp"
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/strategy.hpp"
#include "smt/solver.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"
#include "tactics/relaxation.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Monomial;
using logic::Op;
using logic::Polynomial;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t most_scaled_forms = 150;
constexpr size_t most_lifted_forms = 32;
constexpr size_t most_branches_a_round = 6;
constexpr int most_branching_rounds = 200;
constexpr long first_denominator = 5;
constexpr long denominator_growth = 12;
constexpr long last_denominator = 8000;
constexpr long small_int_size = 25;
constexpr long slice_sizes[] = {50, 500, 10000};

// The first two consecutive convergents of the root whose denominators are at least `least`.
std::vector<mpq_class> convergents(const Term& root, const mpz_class& least) {
  std::vector<mpq_class> found;
  std::pair<mpz_class, mpz_class> before = {0, 1};
  std::pair<mpz_class, mpz_class> last = {1, 0};
  for (Term rest = root; found.size() < 2;) {
    const mpz_class whole = logic::exact_floor(rest).value();
    before = std::exchange(last, {whole * last.first + before.first, whole * last.second + before.second});
    if (last.second >= least) found.emplace_back(last.first, last.second);
    rest = logic::exact_inverse(rest - logic::integer(whole)).value();
  }
  return found;
}

Terms multipliers_of(const Term& root, const mpz_class& least) {
  return mapped(convergents(root, least), [&](const mpq_class& near) {
    return logic::absolute(logic::integer(near.get_den()) * root - logic::integer(near.get_num()));
  });
}

Monomial unknowns_of(Monomial monomial) {
  std::erase_if(monomial, [](const Term& factor) { return factor.is(Op::algebraic); });
  return monomial;
}

bool is_int_monomial(const Monomial& monomial) {
  return std::ranges::all_of(monomial, [](const Term& factor) { return factor.sort() == Sort::integer; });
}

Terms plain_comparisons(const Terms& formulas) {
  Terms plain = logic::collect(formulas, logic::is_comparison);
  for (Term& stated : plain) stated = tactics::lifted(stated, most_lifted_forms).value_or(stated);
  return logic::collect(plain, logic::is_comparison);
}

// What the divisions by constants keep from being negative.
Terms division_forms(const Terms& formulas) {
  Terms forms;
  const auto is_division = [](const Term& term) { return term.is(Op::modulo) || term.is(Op::floor_divide); };
  for (const Term& division : logic::collect(formulas, is_division)) {
    const Term rest = division[0] - division[1] * logic::floor_divide(division[0], division[1]);
    append(forms, {rest, division[1] - logic::integer(1) - rest});
    if (division.is(Op::modulo)) append(forms, {rest - division, division - rest});
  }
  return forms;
}

// What the comparisons of a formula compare with 0. An int that is not at most c is at least c + 1.
Terms compared_forms(const Terms& formulas) {
  Terms forms = division_forms(formulas);
  for (const Term& comparison : plain_comparisons(formulas)) {
    const Term form = comparison[0] - comparison[1];
    add_once(forms, form);
    if (form.sort() != Sort::integer) continue;
    add_once(forms, form - logic::integer(1));
    if (comparison.is(Op::equal)) add_once(forms, form + logic::integer(1));
  }
  return forms;
}

// Those that a chain of shared unknowns leads to from one with the root, the nearest first.
Terms forms_near(const Term& root, Terms forms) {
  Terms near;
  std::set<Term> reached = {root};
  for (size_t before = 1; before != near.size();) {
    before = near.size();
    std::erase_if(forms, [&](const Term& form) {
      const Polynomial polynomial = Polynomial::of(form);
      Terms factors;
      for (const auto& [monomial, coefficient] : polynomial.monomials()) append(factors, monomial);
      if (std::ranges::none_of(factors, [&](const Term& factor) { return reached.contains(factor); }))
        return false;
      reached.insert(factors.begin(), factors.end());
      near.push_back(form);
      return true;
    });
  }
  return near;
}

bool scales_an_int(const Term& comparison) {
  const Polynomial form = Polynomial::of(comparison[0]);
  return std::ranges::any_of(form.monomials(), [](const auto& entry) {
    const Monomial unknowns = unknowns_of(entry.first);
    return !unknowns.empty() && unknowns != entry.first && is_int_monomial(unknowns);
  });
}

class Branching {
 public:
  Branching(const Goal& goal, Term root, const Search& search)
      : goal_(goal), root_(std::move(root)), search_(search), abstraction_(goal.formulas()) {}

  Outcome run() {
    if (Outcome small = countermodel(goal_, small_int_size); is_decided(small)) return small;
    for (const Term& formula : tactics::linearised(goal_, abstraction_).denial()) relaxation_.assume(formula);
    scale_new_forms(goal_.formulas());
    for (int round = 0; round < most_branching_rounds; ++round) {
      const Outcome relaxed = search_.solve(relaxation_.goal(), 4 * tuning::kQuery);
      if (relaxed.proved()) return conclude();
      if (!relaxed.model) return relaxed;
      logic::Evaluation evaluate(*relaxed.model);
      const Value value = [&](const Term& term) {
        return evaluate(relaxation_(tactics::linearised(term, abstraction_)));
      };
      const Terms literals =
          implicant(goal_.denial(), [&](const Term& formula) { return value(formula).is_true(); });
      if (scale_new_forms(literals)) continue;
      const Terms directions =
          bounded_directions(signed_forms(literals, value), root_, multipliers_, search_);
      if (branch(directions, value)) continue;
      Goal slice{{{logic::logical_and(literals)}}};
      for (const Term& direction : directions) slice.assume(logic::equal(direction, value(direction)));
      for (const long size : slice_sizes) {
        if (Outcome found = countermodel(slice, size); is_decided(found)) return found;
      }
      if (denominator_ >= last_denominator) break;
      denominator_ *= denominator_growth;
      multipliers_ = multipliers_of(root_, denominator_);
      for (const Term& form : std::exchange(forms_, {})) scale(form);
    }
    return open_because("the solver could not decide it");
  }

 private:
  using Value = std::function<Term(const Term&)>;

  void learn(const Term& fact) {
    if (facts_.contains(fact)) return;
    facts_[fact] = relaxation_.assume(tactics::linearised(tactics::statement_of(fact), abstraction_));
  }

  void scale(const Term& form) {
    if (is_in(-form, forms_) || !add_once(forms_, form)) return;
    for (const Term& multiplier : multipliers_) learn(tactics::fact("sign", {multiplier, form}));
    const Polynomial polynomial = Polynomial::of(form);
    mpz_class denominator = 1;
    for (const auto& [monomial, coefficient] : polynomial.monomials()) {
      if (!is_int_monomial(unknowns_of(monomial))) return;
      denominator = lcm(denominator, coefficient.get_den());
    }
    const std::vector<Polynomial> parts = (polynomial * Polynomial(denominator)).coefficients_in(root_);
    if (parts.size() == 2)
      learn(
          tactics::fact("independent", {parts[0].term(Sort::integer), parts[1].term(Sort::integer), root_}));
  }

  bool scale_new_forms(const Terms& formulas) {
    const size_t before = forms_.size();
    for (const Term& form : forms_near(root_, compared_forms(formulas))) {
      if (forms_.size() < before + most_scaled_forms) scale(form);
    }
    return forms_.size() > before;
  }

  // The forms that the literals keep from being negative, as the model satisfies them.
  static Terms signed_forms(const Terms& literals, const Value& value) {
    Terms forms = division_forms(literals);
    for (const Term& comparison : plain_comparisons(literals)) {
      const Term form = comparison[0] - comparison[1];
      const bool holds = value(comparison).is_true();
      const bool is_below = comparison.is(Op::equal) ? value(form).value() < 0 : holds;
      add_once(forms, is_below ? -form : form);
      if (comparison.is(Op::equal) && holds) add_once(forms, -form);
    }
    return forms;
  }

  // Returns whether some bounded direction, or its product with the root, had a value that it cannot have.
  bool branch(const Terms& directions, const Value& value) {
    size_t taken = 0;
    for (const Term& direction : directions) {
      const Term offset = direction - logic::floor(value(direction));
      if (value(offset).is_number(0) && value(offset * root_).is_number(0)) continue;
      const size_t before = forms_.size();
      for (const long step : {0, -1, 1, -2}) scale(offset + logic::integer(step));
      if (forms_.size() > before && ++taken == most_branches_a_round) break;
    }
    return taken > 0;
  }

  // Small ints cannot tell the root from a fraction that is close to it.
  Outcome countermodel(const Goal& goal, long size) const {
    const Term fraction = logic::real(convergents(root_, 4 * size)[0]);
    Goal near = goal.map(logic::expand).substituted({{root_, fraction}});
    for (const Term& variable : logic::free_variables(goal.formulas())) {
      if (variable.sort() == Sort::integer)
        near.assume(logic::between(logic::integer(-size), variable, logic::integer(size)));
    }
    Outcome outcome = search_.solve(near, tuning::kLeastQuery);
    if (!outcome.model || !fails_in(goal_, *outcome.model)) return {};
    outcome.status = Outcome::Status::countermodel;
    return outcome;
  }

  Outcome conclude() const {
    const Terms used = smt::used_formulas(relaxation_.goal(), search_.for_query(tuning::kQuery));
    tactics::Arguments all;
    tactics::Arguments fewer;
    for (const auto& [fact, statement] : facts_) {
      all.push_back(logic::print(fact));
      const Terms parts = logic::conjuncts(statement);
      if (std::ranges::find_first_of(parts, used) != parts.end()) fewer.push_back(all.back());
    }
    const auto solve = [&](const Goal& linear, size_t /*index*/) {
      return search_.by("relax", {}, linear, [&](const Goal& real, size_t /*index*/) {
        return search_.solve(real, 4 * tuning::kQuery);
      });
    };
    const Outcome outcome = search_.by("linearise", fewer, goal_, solve);
    return outcome.proved() ? outcome : search_.by("linearise", all, goal_, solve);
  }

  const Goal& goal_;
  Term root_;
  const Search& search_;
  logic::Abstraction abstraction_;
  tactics::Relaxation relaxation_;
  long denominator_ = first_denominator;
  Terms multipliers_ = multipliers_of(root_, denominator_);  // small and positive
  Terms forms_;                                              // that have been multiplied by them
  logic::Substitution facts_;                                // each with its relaxed statement
};

}  // namespace

Outcome prove_in_quadratic_field(const Goal& goal, const Search& search) try {
  const Terms roots = logic::collect(goal.formulas(), Op::algebraic);
  if (roots.size() != 1) return {};
  const logic::Root root = logic::root_of(roots[0]);
  if (root.coefficients.size() != 3 || root.value.is_rational() ||
      std::ranges::none_of(logic::collect(goal.formulas(), logic::is_comparison), scales_an_int)) {
    return {};
  }
  return Branching(goal, roots[0], search).run();
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

}  // namespace pagoda::planner
