// Each fact here says that some point has a property, and names that point with fresh variables.
#include <algorithm>

#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "tactics/sums/series.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

namespace {

Term is_positive(const Term& a) { return logic::less(logic::integer(0), a); }
Term is_negative(const Term& a) { return logic::less(a, logic::integer(0)); }
Term is_nonzero(const Term& a) { return logic::not_equal(a, logic::integer(0)); }

// The factors that all the monomials of a sum share, and what is left of it.
Terms factored(const Term& sum) {
  const logic::Polynomial polynomial = logic::Polynomial::of(sum);
  if (polynomial.is_zero()) return {sum};
  Terms shared = polynomial.monomials().begin()->first;
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    Terms fewer;
    std::ranges::set_intersection(shared, monomial, std::back_inserter(fewer));
    shared = fewer;
  }
  if (shared.empty()) return {sum};
  logic::Polynomial rest;
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    Terms others;
    std::ranges::set_difference(monomial, shared, std::back_inserter(others));
    rest.add(others, coefficient);
  }
  shared.push_back(rest.term(sum.sort()));
  return shared;
}

struct Sign {
  Term positive;
  Term negative;
};

// The sign of a product by those of its factors, which spares the solver the product itself.
Sign sign_of(const Term& term, int depth = 0) {
  constexpr int deepest = 6;
  if (depth == deepest || !term.has(Op::multiply)) return {is_positive(term), is_negative(term)};
  if (term.is(Op::conditional)) {
    const Sign a = sign_of(term[1], depth + 1);
    const Sign b = sign_of(term[2], depth + 1);
    return {logic::conditional(term[0], a.positive, b.positive),
            logic::conditional(term[0], a.negative, b.negative)};
  }
  const Terms factors = term.is(Op::multiply) ? term.arguments()
                        : term.is(Op::add)    ? factored(term)
                                              : Terms{term};
  if (factors.size() == 1) return {is_positive(term), is_negative(term)};
  const auto both = [](const Term& a, const Term& b) { return logic::logical_and({a, b}); };
  Sign sign = {logic::boolean(true), logic::boolean(false)};
  for (const Term& factor : factors) {
    const Sign next = sign_of(factor, depth + 1);
    sign = {logic::logical_or({both(sign.positive, next.positive), both(sign.negative, next.negative)}),
            logic::logical_or({both(sign.positive, next.negative), both(sign.negative, next.positive)})};
  }
  return sign;
}

// x % 0 is x, so the modulus 0 asks for equality.
Term is_no_multiple(const Term& a, const Term& modulus) {
  return is_nonzero(modulus.is_number(0) ? a : logic::modulo(a, modulus));
}

bool has_finite_support(const Term& series) { return !series.is(Op::sum) || series.sort() == Sort::integer; }

}  // namespace

// The terms outside the points add up to `rest`. If none is positive then `rest` is not, and likewise for
// negative; and finitely many multiples of the modulus add up to a multiple of it.
Goals sum_witness(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  const Term total = reader.term();
  const Term modulus = reader.term(Sort::integer);
  const Combination combination = Combination::of(total);
  require_sorts(witness, combination.sorts());
  const std::vector<Point> points = reader.remaining_points(combination.sorts());

  const auto at = [&](const Point& point) { return combination.term_at(point, total.sort()); };
  const Term rest = total - over_distinct(Op::sum, total.sort(), points, at);
  const Term term = at(witness);
  Terms facts = {logic::implies(is_nonzero(rest), outside(witness, points))};
  if (modulus.is_number(0)) {
    const Sign sign = sign_of(term);
    facts.push_back(logic::implies(is_positive(rest), sign.positive));
    facts.push_back(logic::implies(is_negative(rest), sign.negative));
    for (const Point& point : points) {
      const Term there = at(point);
      const Sign known = sign_of(there);
      facts.push_back(logic::equal(is_positive(there), known.positive));
      facts.push_back(logic::equal(is_negative(there), known.negative));
    }
  } else {
    require(total.sort() == Sort::integer, "only ints have residues");
    facts.push_back(logic::implies(is_no_multiple(rest, modulus), is_no_multiple(term, modulus)));
  }
  const Terms premises = mapped(combination.sums, [](const Term& sum) { return converges(sum); });
  return {goal.assuming(logic::implies(logic::logical_and(premises), logic::logical_and(facts)))};
}

// A finite product is 0, or below or above 1 in size, only if a factor is; it is negative only if one is.
Goals product_witness(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point for_size = reader.witness();
  const Point for_sign = reader.witness();
  const Term product = reader.series();
  require(product.is(Op::product) && reader.done(), "product_witness takes a product");
  require_sorts(for_size, logic::bound_sorts(product));
  require_sorts(for_sign, logic::bound_sorts(product));

  const Term factor = term_at(product, for_size);
  const auto excess = [](const Term& a) { return logic::absolute(a) - logic::integer(1); };
  const Term facts = logic::logical_and({
      logic::implies(is_nonzero(factor), is_nonzero(product)),
      logic::implies(is_negative(excess(product)), is_negative(excess(factor))),
      logic::implies(is_positive(excess(product)), is_positive(excess(factor))),
      logic::implies(is_negative(product), is_negative(term_at(product, for_sign))),
  });
  return {goal.assuming(logic::implies(converges(product), facts))};
}

// Some term has the highest bit of a positive xorsum, and xor with the xorsum clears it and no higher one.
// In two's complement the sign is a bit too.
Goals xorsum_witness(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  const Term xorsum = reader.series();
  require(xorsum.is(Op::xorsum) && reader.done(), "xorsum_witness takes a xorsum");
  require_sorts(witness, logic::bound_sorts(xorsum));

  const logic::Opened opened = logic::open(xorsum, witness);
  const Term facts = logic::logical_and({
      logic::implies(is_nonzero(xorsum), logic::logical_and({opened.condition, is_nonzero(opened.body)})),
      logic::implies(is_negative(xorsum), is_negative(opened.body)),
      logic::implies(is_positive(xorsum),
                     logic::less(logic::bitwise_xor({opened.body, xorsum}), opened.body)),
  });
  return {goal.assuming(logic::implies(converges(xorsum), facts))};
}

Goals fold_compare(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  const Term a = reader.series();
  const Term b = reader.series();
  const Term modulus = reader.term(Sort::integer);
  require(a.op() == b.op() && reader.done(), "fold_compare takes two folds of one kind");
  require(modulus.is_number(0) || !a.is(Op::xorsum), "xor does not respect residues");
  require_sorts(witness, logic::bound_sorts(a));
  require_sorts(witness, logic::bound_sorts(b));

  const Term differ = logic::logical_and({converges(a), converges(b), is_no_multiple(a - b, modulus)});
  const Term difference = term_at(a, witness) - term_at(b, witness);
  return {goal.assuming(logic::implies(differ, is_no_multiple(difference, modulus)))};
}

// If each term outside finitely many points is the identity, or stands where a fold of finite support has a
// term, or is no larger than the term of a convergent sum, then the fold has a value.
Goals fold_converges(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  const Term series = reader.series();
  require_sorts(witness, logic::bound_sorts(series));
  const auto is_idle = [&](const Term& fold) {
    return logic::equal(term_at(fold, witness), identity(fold.op(), fold.sort()));
  };

  Terms uncovered = {logic::logical_not(is_idle(series))};
  for (long count = reader.number(0, 16); count > 0; --count) {
    const Term known = reader.series();
    require_sorts(witness, logic::bound_sorts(known));
    if (has_finite_support(known)) {
      uncovered.push_back(logic::implies(converges(known), is_idle(known)));
    } else {
      require(series.is(Op::sum), "only a sum can be compared with a sum of reals");
      const Term is_larger =
          logic::less(logic::absolute(term_at(known, witness)), logic::absolute(term_at(series, witness)));
      uncovered.push_back(logic::implies(converges(known), is_larger));
    }
  }
  uncovered.push_back(outside(witness, reader.remaining_points(logic::bound_sorts(series))));
  return {goal.assuming(logic::logical_or({converges(series), logic::logical_and(uncovered)}))};
}

// If no step fails then, by induction on n, `partial(n)` is the fold of the terms from low to n.
Goals fold_induction(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  const Term series = reader.series();
  require_sorts(witness, {Sort::integer});
  require_sorts(witness, logic::bound_sorts(series));
  const Term low = reader.term(Sort::integer);
  const Term high = reader.term(Sort::integer);
  const logic::Lambda partial = reader.lambda({Sort::integer});
  require(reader.done(), "too many arguments");

  const Term& n = witness.front();
  const Term one = logic::integer(1);
  const Term unit = identity(series.op(), series.sort());
  const Term term = term_at(series, witness);
  const Term step = logic::conditional(
      logic::between(low, n, high),
      logic::equal(partial({n}), combine(series.op(), {partial({n - one}), term})), logic::equal(term, unit));
  const Term start =
      logic::logical_and({logic::less_equal(low - one, high), logic::equal(partial({low - one}), unit)});
  const Term result = logic::logical_and({converges(series), logic::equal(series, partial({high}))});
  return {goal.concluding(start), goal.concluding(step), goal.assuming(result)};
}

}  // namespace pagoda::tactics::sums
