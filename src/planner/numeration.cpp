#include "planner/numeration.hpp"

#include "logic/abstraction.hpp"
#include "logic/algebraic.hpp"
#include "logic/text.hpp"
#include "planner/irrationals.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Term;
using logic::Terms;

// Two quadratic constants lie in one field if the product of their discriminants is a square.
std::optional<Term> written_by(const Term& root, const Term& other) {
  const logic::Root own = logic::root_of(root);
  const std::vector<mpz_class>& p = own.coefficients;
  const std::vector<mpz_class> q = logic::root_of(other).coefficients;
  if (p.size() != 3 || q.size() != 3) return std::nullopt;
  const mpz_class discriminant = q[1] * q[1] - 4 * q[0] * q[2];
  const mpz_class both = (p[1] * p[1] - 4 * p[0] * p[2]) * discriminant;
  if (mpz_perfect_square_p(both.get_mpz_t()) == 0) return std::nullopt;
  const Term radical = logic::real(mpq_class(sqrt(both)) / discriminant) *
                       (logic::integer(2 * q[2]) * other + logic::integer(q[1]));
  for (const Term& sign : {radical, -radical}) {
    const Term value = logic::divide(sign - logic::integer(p[1]), logic::integer(2 * p[2]));
    if (logic::between(logic::real(own.low), value, logic::real(own.high)).is_true()) return value;
  }
  return std::nullopt;
}

// Each side of a `min` or an `abs` needs witnesses of its own, and two small goals are easier than a large
// one.
std::optional<Step> closed_choice(const Goal& goal) {
  Terms conditions;
  for (const Term& choice : logic::collect(goal.formulas(), Op::conditional)) add_once(conditions, choice[0]);
  if (conditions.size() != 1 || !conditions[0].is(Op::less_equal) || logic::has_quantifier(conditions[0]))
    return std::nullopt;
  return Step{"cases", {logic::print(conditions[0])}};
}

bool binds_floor_or_exponent(const Term& term) {
  return has_bound_exponent(term) || scales_bound_variable(term);
}

bool is_binary_power(const Term& term) {
  return term.is(Op::power) && tactics::binary_logarithm(term[0]) > 0;
}

bool reads_binary_digits(const Term& term) {
  return term.is(Op::bitwise_xor) ||
         (logic::is_nonlinear(term) && logic::any_subterm({term}, is_binary_power));
}

// Each product would cost the automaton a track, and tell it nothing.
tactics::Arguments places_of_products(const Goal& goal) {
  const auto is_product = [](const Term& term) { return term.is(Op::multiply) && logic::is_nonlinear(term); };
  tactics::Arguments places;
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    if (logic::any_subterm({goal.hypotheses[i].formula}, is_product)) places.push_back(std::to_string(i));
  }
  return places;
}

Outcome prove_by_places(const Goal& goal, const Strategy& strategy) {
  const Search search = strategy.with_share(0.4).search;
  return search.by("places", {}, goal, [&](const Goal& digits, size_t /*index*/) {
    return search.by("simplify", {}, digits, [&](const Goal& simple, size_t /*index*/) {
      // The automaton does not know that a function has equal values at equal arguments.
      Outcome outcome =
          search.by("drop", places_of_products(simple), simple,
                    [&](const Goal& linear, size_t /*index*/) { return search.by("binary", {}, linear); });
      return outcome.proved() || !simple.has(Op::application) ? outcome : search.prove_arithmetic(simple);
    });
  });
}

}  // namespace

bool has_bound_exponent(const Term& term) {
  return term.is(Op::power) && term.sort() == logic::Sort::integer && term[0].is_closed() &&
         !term.is_closed();
}

std::optional<Step> numeration_step(const Goal& goal, const Search& search) {
  const Terms formulas = goal.formulas();
  if (std::ranges::any_of(formulas, logic::has_fold)) return std::nullopt;
  const Terms roots = goal.has(Op::power) ? Terms() : logic::collect(formulas, Op::algebraic);
  for (size_t i = 1; i < roots.size(); ++i) {
    if (const auto value = written_by(roots[i], roots[0]))
      return Step{"root", {logic::print(roots[i]), logic::print(*value)}};
  }
  if (!goal.has(Op::power) && roots.empty()) return std::nullopt;
  if (logic::any_subterm(formulas, scales_bound_variable)) {
    if (const auto step = closed_choice(goal)) return step;
  }
  const bool merges = logic::any_subterm(formulas, binds_floor_or_exponent) &&
                      search.apply("merge", {}, goal) != tactics::Goals{goal};
  return merges ? std::optional(Step{"merge", {}}) : std::nullopt;
}

// A solver's proof is preferred, since another solver can confirm it; but the laws say little of digits.
Outcome prove_by_digits(const Goal& goal, const Strategy& strategy) {
  const Terms formulas = goal.formulas();
  if (!strategy.with_sums || !goal.has(Op::power) || std::ranges::any_of(formulas, logic::has_fold))
    return {};
  if (Outcome scaled = prove_by_scaling(goal, strategy.search); scaled.proved()) return scaled;
  const bool in_binary = logic::any_subterm(formulas, is_binary_power);
  const bool has_digits = in_binary && logic::any_subterm(formulas, reads_binary_digits);
  Outcome outcome = has_digits ? prove_by_places(goal, strategy) : Outcome();
  if (!is_decided(outcome)) outcome = prove_by_logarithms(goal, strategy);
  const bool is_left =
      !is_decided(outcome) && in_binary && !has_digits && logic::any_subterm(formulas, has_bound_exponent);
  return is_left ? prove_by_places(goal, strategy) : outcome;
}

}  // namespace pagoda::planner
