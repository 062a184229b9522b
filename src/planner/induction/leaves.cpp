// The arithmetic that is left once the defs are unfolded and the lemmas instantiated.
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/induction/matching.hpp"
#include "planner/induction/unfolding.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner::induction {
namespace {

constexpr size_t most_lowered_powers = 8;

// That a variable in an exponent is above its least value, at which the power is a number.
std::optional<Term> above_base_case(const Goal& goal) {
  const Term known = logic::logical_and(goal.denial());
  for (const Term& power : logic::collect(goal.formulas(), Op::power)) {
    const Terms variables = logic::free_variables({power[1]});
    if (variables.size() != 1 || variables[0].sort() != Sort::integer || power[1].has(Op::application))
      continue;
    std::optional<Term> least;
    for (const Term& bound : logic::bounds_of(variables[0], known).lower) {
      if (bound.is_constant() && (!least || bound.value() > least->value())) least = bound;
    }
    if (least) return logic::less(*least, variables[0]);
  }
  return std::nullopt;
}

// `factor` is a constant, or one factor of a monomial.
std::optional<Term> exact_quotient(const Term& product, const Term& factor) {
  if (factor.is_constant()) return logic::as_integer(logic::real(1 / factor.value()) * product);
  const std::vector<logic::Polynomial> coefficients = logic::Polynomial::of(product).coefficients_in(factor);
  if (!coefficients[0].term(Sort::integer).is_number(0)) return std::nullopt;
  Term quotient = logic::integer(0);
  for (size_t i = coefficients.size(); i-- > 1;)
    quotient = quotient * factor + coefficients[i].term(Sort::integer);
  return quotient;
}

// The fact `cancel`, for each division by a single product that shares a factor with what it divides.
Terms cancellations(const Goal& goal) {
  Terms facts;
  for (const Term& division : logic::collect(goal.formulas(), [](const Term& term) {
         return (term.is(Op::floor_divide) || term.is(Op::modulo)) && !term[1].is_constant();
       })) {
    Term factor = logic::integer(1);
    Term dividend = logic::expand(division[0]);
    Term divisor = logic::expand(division[1]);
    for (const Term& part : divisor.is(Op::multiply) ? divisor.arguments() : Terms{divisor}) {
      const std::optional<Term> above = exact_quotient(dividend, part);
      const std::optional<Term> below = exact_quotient(divisor, part);
      if (!above || !below) continue;
      dividend = *above;
      divisor = *below;
      factor = factor * part;
    }
    if (!factor.is_number(1)) add_once(facts, tactics::fact("cancel", {factor, dividend, divisor}));
  }
  return facts;
}

// A step of Euclid's algorithm is free where it can be seen to apply, and dear elsewhere.
bool is_conditional_gcd_step(const Term& fact) {
  if (fact.name() != "gcd_step") return false;
  const auto is_same_size = [](const Term& a, const Term& b) { return a == b || a == -b; };
  const bool takes_remainder =
      fact[2] == logic::modulo(fact[0], fact[1]) || fact[0] == logic::modulo(fact[2], fact[3]);
  return !is_same_size(fact[1], fact[3]) || (!takes_remainder && !is_same_size(fact[0] - fact[2], fact[1]) &&
                                             !is_same_size(fact[0] + fact[2], fact[1]));
}

// Writes b^(e + 1) as b * b^e wherever the goal has both, so that their products can be compared.
void lower_powers(sums::Chain& chain) {
  const auto above = [](const Term& power) { return logic::power(power[0], power[1] + logic::integer(1)); };
  for (size_t done = 0; done < most_lowered_powers; ++done) {
    const Terms powers = logic::collect(chain.formulas(), Op::power);
    const auto lower = std::ranges::find_if(powers, [&](const Term& power) {
      return is_in(above(power), powers) && !is_in(above(above(power)), powers);
    });
    if (lower == powers.end()) return;
    sums::Chain longer = chain;
    longer.apply("power_steps", sums::Words().term(*lower).number(0).number(0).number(0));
    longer.apply("simplify");
    if (!longer.apply("rewrite", sums::Words().terms({above(*lower), (*lower)[0] * *lower}))) return;
    chain = longer;
  }
}

// At a short reach, what is said of all cells is taken just at those that the goal reads.
Outcome prove_at_its_cells(const Goal& goal, const Reach& reach, const Search& search) {
  const Terms quantifiers = tactics::outer_quantifiers(goal);
  const auto reads_cells = [](const Term& quantifier) { return quantifier.has(Op::application); };
  if (reach.depth > 1 || logic::has_quantifier(goal.conclusion) ||
      std::ranges::none_of(quantifiers, reads_cells))
    return prove_by_instances(goal, search);
  const Recursions none(goal);
  const Matcher matcher(goal.formulas(), none);
  tactics::Arguments instances;
  for (const Term& quantifier : quantifiers) {
    for (const Terms& values : matcher.instances(quantifier, 1))
      instances.push_back(instance_at(quantifiers, quantifier, values));
  }
  return search.by("instances", instances, goal, [&](const Goal& richer, size_t /*index*/) {
    return search.by("ground", {}, richer, [&](const Goal& ground, size_t /*index*/) {
      return prove_ground(ground, search, Depth::full);
    });
  });
}

// An instance of a lemma often says all that is needed of the products and remainders in it.
Outcome prove_by_congruence(const Goal& goal, const Search& search) {
  sums::Chain chain(goal, search);
  chain.apply("ground");
  for (const Term& known : goal.denial()) {
    if (known.is(Op::equal) && known[0].is(Op::application) && known[1].is_constant())
      chain.apply("rewrite", sums::Words().terms(known.arguments()));
  }
  chain.apply("generalise");
  return chain.conclude(search.solve(chain.goal(), tuning::kLeastQuery));
}

Outcome prove_without_folds(const Goal& goal, const Reach& reach, const Search& search) {
  sums::Chain chain(goal, search);
  const bool is_nonlinear = logic::has_nonlinear(goal.formulas());
  if (is_nonlinear) {
    lower_powers(chain);
    chain.apply("expand");
  }
  Terms facts = mapped(gcd_facts(chain.goal()), [](const std::string& text) { return logic::parse(text); });
  if (reach.novelty == 0) std::erase_if(facts, is_conditional_gcd_step);
  chain.apply("facts", sums::Words().terms(facts));
  if (chain.apply("facts", sums::Words().terms(cancellations(chain.goal())))) chain.apply("expand");
  sums::relate_powers(chain, is_nonlinear && reach.novelty == 0 ? 0 : reach.depth);
  chain.apply("opaque");
  return chain.conclude(search.by("simplify", {}, chain.goal(), [&](const Goal& simple, size_t /*index*/) {
    if (is_nonlinear) {
      if (Outcome outcome = prove_by_congruence(simple, search); outcome.proved()) return outcome;
    }
    return prove_at_its_cells(simple, reach, search);
  }));
}

}  // namespace

Outcome prove_unfolded(const Goal& goal, const Reach& reach, const Search& search) {
  const auto prove = [&](const Goal& part, size_t /*index*/) {
    if (reach.keeps_quantifiers || std::ranges::any_of(part.formulas(), logic::has_fold))
      return search.prove(part);
    return search.by("simplify", {}, part, [&](const Goal& simple, size_t /*index*/) {
      return prove_without_folds(simple, reach, search);
    });
  };
  const std::optional<Term> condition = above_base_case(goal);
  return condition ? search.by("cases", {logic::print(*condition)}, goal, prove) : prove(goal, 0);
}

}  // namespace pagoda::planner::induction
