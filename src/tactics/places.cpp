// Lets a variable stand for 2 ^ k in place of k, so that a goal about powers of two is one for the automaton.
#include "logic/polynomial.hpp"
#include "tactics/general.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::tactics {
namespace {

using logic::integer;
using logic::less_equal;
using logic::logical_and;

constexpr long longest_exponent_period = 8;
constexpr long largest_exponent_offset = 128;

Term two_to(const Term& exponent) {
  require(abs(logic::Linear::of(exponent).constant) <= largest_exponent_offset, "an exponent is too large");
  return logic::power(integer(2), exponent);
}

// Taking 1 from it changes all its digits.
Term is_power_of_two(const Term& p) {
  const Term one = integer(1);
  return logical_and(
      {less_equal(one, p), logic::equal(logic::bitwise_xor({p, p - one}), integer(2) * p - one)});
}

// Whether a power of two is 2 ^ e for an e with this residue. Modulo 2 ^ m - 1 the powers of two have the
// period m, and the first m of them differ.
Term has_exponent(const Term& p, const Term& residue, const Term& modulus) {
  require(modulus.value() <= longest_exponent_period, "a period is too long");
  return logic::equal(logic::modulo(p - two_to(residue), two_to(modulus) - integer(1)), integer(0));
}

// Rewrites what reads a variable k >= 0 so that it reads p = 2 ^ (stride * k).
class ExponentChange {
 public:
  ExponentChange(Term k, const mpz_class& stride) : k_(std::move(k)), stride_(integer(stride)) {}

  // In the result, k has become p.
  Term operator()(const Term& formula) const {
    const Term changed = logic::rewrite(formula, [&](const Term& term) { return step(term); });
    require(!logic::contains(changed, k_), "an exponent is also used as a number");
    const Term in_range = logical_and({is_power_of_two(p_[0]), has_exponent(p_[0], integer(0), stride_)});
    return logic::substitute(logical_and({in_range, changed}), {{p_[0], k_}});
  }

 private:
  Term step(const Term& term) const {
    if (!logic::contains(term, k_)) return term;
    if (is_place(term)) return place(term);
    if (term.is(Op::modulo) && term[1].is_constant()) return remainder(term);
    return logic::is_comparison(term) && term[0].sort() == Sort::integer ? comparison(term) : term;
  }

  Term place(const Term& term) const {
    const Term offset = term[1] - stride_ * k_;
    require(offset.is_constant(), "an exponent has several unknowns");
    if (offset.value() >= 0) return two_to(offset) * p_[0];
    return logic::maximum(logic::floor_divide(p_[0], two_to(-offset)), integer(1));
  }

  Term remainder(const Term& term) const {
    const logic::Linear sum = logic::Linear::of(term[0]);
    require(sum.coefficients.size() == 1 && sum.coefficients.contains(k_), "a remainder mixes exponents");
    const auto at = [&](long residue) { return logic::substitute(term, {{k_, integer(residue)}}); };
    Term result = at(0);
    for (long residue = 1; residue < term[1].value(); ++residue)
      result = logic::conditional(has_exponent(p_[0], stride_ * integer(residue), stride_ * term[1]),
                                  at(residue), result);
    return result;
  }

  // stride * k <= bound
  Term is_at_most(const Term& bound) const {
    return logical_and({less_equal(integer(0), bound), less_equal(p_[0], two_to(bound))});
  }

  Term comparison(const Term& term) const {
    const logic::Linear sum = logic::Linear::of(term[0] - term[1]);
    const auto own = sum.coefficients.find(k_);
    require(own != sum.coefficients.end(), "an exponent is also used as a number");
    const mpq_class scale = stride_.value() / own->second;
    require(scale.get_den() == 1, "an exponent is compared in other steps");
    const Term bound = stride_ * k_ - integer(scale.get_num()) * (term[0] - term[1]);
    require(!bound.has(Op::power) && !logic::contains(bound, p_[0]), "an exponent is compared with a power");
    const Term below = is_at_most(bound);
    const Term above = logic::logical_not(is_at_most(bound - integer(1)));
    if (term.is(Op::equal)) return logical_and({below, above});
    return scale > 0 ? below : above;
  }

  Term k_;
  Term stride_;
  logic::Placeholders p_{{Sort::integer}};
};

// What k is multiplied by in the exponent of some place, or 0.
mpz_class stride_of(const Term& k, const Term& formula) {
  for (const Term& place : places_in(formula)) {
    const logic::Linear exponent = logic::Linear::of(place[1]);
    if (exponent.coefficients.contains(k)) return exponent.coefficients.at(k).get_num();
  }
  return 0;
}

bool is_simple_bound(const Term& formula) {
  if (!formula.is(Op::less_equal) || formula[0].sort() != Sort::integer) return false;
  const logic::Linear sum = logic::Linear::of(formula[0]);
  const auto is_variable = [](const auto& entry) { return entry.first.is(Op::variable); };
  return sum.coefficients.size() <= 2 && std::ranges::all_of(sum.coefficients, is_variable);
}

bool is_natural(const Term& k, const Terms& known) {
  const Term wanted = less_equal(integer(0), k);
  return is_in(wanted, known) || holds_in_binary(logic::implies(logical_and(known), wanted));
}

Term with_bound_places(const Term& term, const Terms& known);

// Where `known` holds, some values of the variables satisfy the result just if some satisfy the body.
// A variable that cannot be changed stays as it is.
Term with_places_for(const Terms& variables, const Term& body, Terms known) {
  for (const Term& part : logic::conjuncts(body)) {
    if (is_simple_bound(part)) known.push_back(part);
  }
  Term result = with_bound_places(body, known);
  for (const Term& k : variables) {
    try {
      const mpz_class stride = stride_of(k, body);
      if (stride > 0 && is_natural(k, known)) result = ExponentChange(k, stride)(result);
    } catch (const Unsupported&) {
      continue;
    }
  }
  return result;
}

Term with_bound_places(const Term& term, const Terms& known) {
  if (!term.has(Op::power) || !logic::has_quantifier(term)) return term;
  if (!term.is_binder()) {
    return logic::rebuild(
        term, mapped(term.arguments(), [&](const Term& part) { return with_bound_places(part, known); }));
  }
  if (!term.is(Op::exists) && !term.is(Op::forall)) return term;
  const auto sign = [&](const Term& formula) {
    return term.is(Op::exists) ? formula : logic::logical_not(formula);
  };
  const logic::Placeholders bound(logic::bound_sorts(term));
  const Term body = sign(logic::open(term, bound.variables()).body);
  return sign(logic::exists(bound.variables(), with_places_for(bound.variables(), body, known)));
}

// A place that is left becomes an unknown, of which only this is known.
Terms laws_of_places(const Terms& places) {
  Terms laws;
  const Term zero = integer(0);
  for (const Term& p : places) {
    laws.push_back(logical_and({is_power_of_two(p), logic::less(p[1], p),
                                logic::equal(less_equal(p[1], zero), logic::equal(p, integer(1)))}));
    const Term stride = integer(logic::Linear::of(p[1]).content().get_num());
    if (const Term residue = logic::modulo(p[1], stride);
        stride.value() <= longest_exponent_period && residue.is_constant())
      laws.push_back(logic::implies(less_equal(zero, p[1]), has_exponent(p, residue, stride)));
    for (const Term& q : places) {
      const Term is_lower = logical_and({logic::less(p[1], q[1]), logic::less(zero, q[1])});
      laws.push_back(logic::equal(is_lower, logic::less(p, q)));
    }
  }
  return laws;
}

}  // namespace

Goals name_places(const Goal& goal, const Arguments& /*arguments*/) {
  const Term failure = without_shifts(logical_and(goal.denial()));
  const Term changed = with_aligned_places(with_places_for(logic::free_variables({failure}), failure, {}));
  Goal result;
  for (const Term& law : laws_of_places(places_in(changed))) result.assume(law);
  result.assume(changed);
  logic::Names names({changed});
  logic::Substitution named;
  for (const Term& place : places_in(changed)) named[place] = names.fresh("place", Sort::integer);
  return {result.substituted(named)};
}

}  // namespace pagoda::tactics
