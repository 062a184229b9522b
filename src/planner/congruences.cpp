// Proves goals about remainders by unknowns. A model of the linear part picks one case of the goal. In that
// case algebra shows that the modulus divides a difference, which rules the model out.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/divisibility.hpp"
#include "planner/ideal.hpp"
#include "planner/induction/matching.hpp"
#include "planner/numeration.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr int most_congruence_rounds = 24;
constexpr size_t most_congruence_questions = 4;
constexpr size_t most_reduced_instances = 4;
constexpr size_t few_dividends = 2;
constexpr long largest_listed_modulus = 12;
// A goal on which algebra has no grip is given up after one query.
constexpr double share_of_congruences = 0.85;

bool is_remainder_by_unknown(const Term& term) { return term.is(Op::modulo) && !term[1].is_constant(); }

// Those that are summands of a side.
Terms compared_remainders(const Term& comparison) {
  Terms found;
  for (const auto& [part, coefficient] : logic::Linear::of(comparison[0] - comparison[1]).coefficients) {
    if (is_remainder_by_unknown(part)) found.push_back(part);
  }
  return found;
}

// Such as (n - t) % k, of which its range and a turn or two say all.
bool is_mere_shift(const Term& remainder) {
  const auto summands = logic::Linear::of(remainder[0]).coefficients;
  return summands.size() <= 2 && std::ranges::all_of(summands, [](const auto& entry) {
           return abs(entry.second) == 1 && (entry.first.is(Op::variable) || entry.first.is(Op::application));
         });
}

// A sum of products and a constant, if the goal says that their quotient is the term, up to its sign.
std::optional<std::pair<Term, Term>> as_divided_product(const Term& term, const Goal& goal) {
  for (const Term& known : goal.denial()) {
    if (!known.is(Op::equal) || known[0].sort() != Sort::integer) continue;
    logic::Linear rest = logic::Linear::of(known[0] - known[1]);
    const auto own = rest.coefficients.extract(term);
    const auto is_product = [](const auto& entry) { return entry.first.is(Op::multiply); };
    if (own && std::ranges::any_of(rest.coefficients, is_product))
      return std::pair(rest.term(Sort::integer), logic::integer(abs(own.mapped().get_num())));
  }
  return std::nullopt;
}

bool calls_for_congruences(const Goal& goal) {
  if (!goal.has(Op::modulo)) return false;
  std::set<Term> moduli;
  for (const Term& comparison : logic::collect(goal.formulas(), logic::is_comparison)) {
    for (const Term& remainder : compared_remainders(comparison)) {
      moduli.insert(remainder[1]);
      if (!is_mere_shift(remainder) || moduli.size() > 1 || as_divided_product(remainder[0], goal))
        return true;
    }
  }
  return false;
}

// The automaton for digits is the better choice for a few numbers, but it grows fast with each.
bool divides_many_by_powers(const Goal& goal) {
  Terms dividends;
  for (const Term& remainder : logic::collect(goal.formulas(), is_remainder_by_unknown)) {
    if (remainder[1].has(Op::power)) dividends.push_back(remainder[0]);
  }
  return logic::free_variables(dividends).size() > few_dividends && !goal.has(Op::bitwise_xor) &&
         std::ranges::none_of(goal.formulas(), logic::has_fold);
}

// Algebra over the ints cannot halve an equation, but in each residue class of n, n(n - 1) // 2 is a
// polynomial.
std::optional<Step> split_of_divided_product(const Goal& goal) {
  const Terms remainders = logic::collect(goal.formulas(), is_remainder_by_unknown);
  std::vector<std::pair<Term, Term>> quotients;
  for (const Term& quotient : logic::collect(remainders, Op::floor_divide))
    quotients.emplace_back(quotient[0], quotient[1]);
  for (const Term& remainder : remainders) {
    if (const auto quotient = as_divided_product(remainder[0], goal)) quotients.push_back(*quotient);
  }
  for (const auto& [product, divisor] : quotients) {
    if (!divisor.is_constant() || divisor.value() < 2 || divisor.value() > largest_listed_modulus) continue;
    Terms variables;
    logic::visit({product}, [&](const Term& term) {
      const bool is_unknown = term.is(Op::variable) || term.is(Op::application);
      if (is_unknown) add_once(variables, term);
      return !is_unknown;
    });
    if (variables.size() == 1 && variables[0].sort() == Sort::integer && logic::has_nonlinear({product}))
      return Step{"residues", {logic::print(variables[0]), logic::print(divisor)}};
  }
  return std::nullopt;
}

// What is left of a nonlinear dividend when a modulus in one unknown is taken out as often as it goes, as
// -q is of 2q^2 - q by 2q. Nothing unless that is linear.
std::optional<Term> reduced_dividend(const Term& remainder) {
  using logic::Polynomial;
  const logic::Linear modulus = logic::Linear::of(remainder[1]);
  Polynomial rest = Polynomial::of(remainder[0]);
  if (modulus.coefficients.size() != 1 || rest.degree() < 2 || logic::has_nonlinear({remainder[1]}))
    return std::nullopt;
  const auto& [unknown, factor] = *modulus.coefficients.begin();
  while (rest.degree() > 1) {
    auto [monomial, coefficient] = std::pair<Terms, mpq_class>(*std::ranges::max_element(
        rest.monomials(), {}, [](const auto& entry) { return entry.first.size(); }));
    const auto place = std::ranges::find(monomial, unknown);
    coefficient /= factor;
    if (place == monomial.end() || coefficient.get_den() != 1) return std::nullopt;
    monomial.erase(place);
    rest =
        std::move(rest) - Polynomial::of(logic::multiply(monomial) * remainder[1]) * Polynomial(coefficient);
  }
  return rest.term(Sort::integer);
}

class Congruences {
 public:
  Congruences(const Goal& goal, const Search& search)
      : goal_(goal), search_(search), facts_(signs_of_products(goal)) {}

  Outcome run() {
    for (int round = 0; round < most_congruence_rounds; ++round) {
      // The same steps as the proof's, so that its query is one that has been answered.
      const Goal informed = tactics::add_facts(goal_, facts_)[0];
      logic::Abstraction products(informed.formulas());
      const Goal linear = tactics::linearised(informed, products);
      logic::Abstraction divisions(linear.formulas());
      const Outcome outcome = search_.solve(tactics::generalised(linear, divisions), tuning::kQuickQuery);
      if (outcome.proved()) return solve_with_facts(facts_, goal_, search_);
      if (!outcome.model) break;
      logic::Evaluation evaluate(*outcome.model);
      const Valuation value = [&](const Term& term) {
        return evaluate(tactics::generalised(tactics::linearised(term, products), divisions));
      };
      if (!rules_out(value)) break;
    }
    return {};
  }

 private:
  using Valuation = std::function<Term(const Term&)>;

  bool rules_out(const Valuation& value) {
    const Terms literals =
        implicant(goal_.denial(), [&](const Term& formula) { return value(formula).is_true(); });
    const Terms equations = equations_of(literals, value);
    Terms choices = logic::collect(literals, Op::conditional);
    std::erase_if(choices, [](const Term& choice) { return choice.sort() != Sort::integer; });
    // An argument that fits both branches, as one about abs(x) modulo 2x does, saves many rounds.
    Terms either = equations;
    Terms taken = equations;
    Terms switches;
    for (const Term& choice : choices) {
      const Term is_first = logic::conditional(choice[0], logic::integer(1), logic::integer(0));
      const Term gap = choice[1] - choice[2];
      either.push_back(choice - choice[2] - is_first * gap);
      taken.push_back(choice - choice[value(choice[0]).is_true() ? 1 : 2]);
      for (const Term& off : {is_first, is_first - logic::integer(1)})
        switches.push_back(tactics::fact("zero", {off, gap}));
    }
    for (const auto& [difference, modulus] : questions_of(literals, value)) {
      if (search_.exhausted()) break;
      if (difference && !choices.empty()) {
        const auto multiple = as_multiple(difference, modulus, either);
        if (multiple && learn(multiple->facts, literals)) {
          learn(switches, {});
          return true;
        }
      }
      const auto multiple =
          difference ? as_multiple(difference, modulus, taken) : least_constant_multiple(modulus, taken);
      if (multiple && learn(multiple->facts, literals)) return true;
    }
    return false;
  }

  // What is 0 in the model's case.
  static Terms equations_of(const Terms& literals, const Valuation& value) {
    Terms equations;
    for (const Term& equation : logic::collect(literals, Op::equal)) {
      if (equation[0].sort() == Sort::integer && value(equation).is_true())
        add_once(equations, equation[0] - equation[1]);
    }
    for (const Term& division : logic::collect(literals, is_int_division)) {
      const Term& divisor = division[1];
      const Term remainder = logic::modulo(division[0], divisor);
      add_once(equations, division[0] - divisor * logic::floor_divide(division[0], divisor) - remainder);
      if (divisor.is_constant() && divisor.value() <= largest_listed_modulus)
        add_once(equations, remainder - value(remainder));
    }
    std::map<std::pair<logic::Function, Terms>, Term> cells;
    for (const Term& cell : logic::collect(literals, Op::application)) {
      if (cell.sort() != Sort::integer) continue;
      const auto [first, is_new] =
          cells.try_emplace({logic::function_of(cell), mapped(cell.arguments(), value)}, cell);
      if (!is_new) add_once(equations, cell - first->second);
    }
    return equations;
  }

  // Differences that the model keeps from being 0, each with a modulus that may divide it. A null difference
  // stands for any constant. The conclusion's come first.
  static std::vector<std::pair<Term, Term>> questions_of(const Terms& literals, const Valuation& value) {
    std::vector<std::pair<Term, Term>> questions;
    std::vector<std::pair<Term, Term>> constants;
    for (auto literal = literals.rbegin(); literal != literals.rend(); ++literal) {
      for (const Term& comparison : logic::collect({*literal}, logic::is_comparison)) {
        for (const Term& remainder : compared_remainders(comparison)) {
          const Term difference = comparison.is(Op::equal) ? comparison[0] - comparison[1] : remainder;
          if (difference.sort() == Sort::integer && !value(difference).is_number(0))
            add_once(questions, std::pair(difference, remainder[1]));
          if (const auto reduced = reduced_dividend(remainder))
            add_once(constants, std::pair(remainder - *reduced, remainder[1]));
          add_once(constants, std::pair(Term(), remainder[1]));
        }
      }
    }
    append(questions, constants);
    questions.resize(std::min(questions.size(), most_congruence_questions));
    return questions;
  }

  // Congruences that clash bound the modulus: n + 10 divides n^3 + 100 only if it divides 900.
  static std::optional<Multiple> least_constant_multiple(const Term& modulus, const Terms& equations) {
    std::vector<logic::Polynomial> generators = mapped(equations, logic::Polynomial::of);
    generators.push_back(logic::Polynomial::of(modulus));
    const std::optional<mpz_class> constant = Ideal(generators).least_constant();
    return constant ? as_multiple(logic::integer(*constant), modulus, equations) : std::nullopt;
  }

  bool learn(const Terms& facts, const Terms& literals) {
    bool is_new = false;
    for (const Term& fact : facts) is_new = add_once(facts_, logic::print(fact)) || is_new;
    for (const Term& division : logic::collect(literals, is_int_division))
      add_once(facts_, logic::print(tactics::fact("division", division.arguments())));
    return is_new;
  }

  const Goal& goal_;
  const Search& search_;
  tactics::Arguments facts_;
};

Outcome by_congruences(const Goal& goal, const Search& search, bool may_split_residues = true) {
  return search.by("simplify", {}, goal, [&](const Goal& simple, size_t /*index*/) {
    if (logic::conjuncts(simple.conclusion).size() > 1) {
      return search.by("split", {}, simple, [&](const Goal& part, size_t /*index*/) {
        return by_congruences(part, search, may_split_residues);
      });
    }
    const std::optional<Step> split = may_split_residues ? split_of_divided_product(simple) : std::nullopt;
    if (!split) return Congruences(simple, search).run();
    return search.by(split->tactic, split->arguments, simple, [&](const Goal& part, size_t /*index*/) {
      return search.by("expand", {}, part, [&](const Goal& wide, size_t /*index*/) {
        return by_congruences(wide, search, false);
      });
    });
  });
}

// The cases of lemmas whose remainders are the goal's own. A rule about all moves has mere shifts, and its
// cases are found by solving.
tactics::Arguments instances_at_remainders(const Goal& goal) {
  Terms lemmas;
  for (const Term& known : goal.denial()) {
    if (!known.is(Op::forall) || known.has(Op::application) || !known.has(Op::modulo)) continue;
    const Terms remainders = logic::collect({sums::inside(known).body}, is_remainder_by_unknown);
    if (!std::ranges::all_of(remainders, is_mere_shift)) lemmas.push_back(known);
  }
  if (lemmas.empty()) return {};
  const induction::Recursions none(goal);
  const induction::Matcher matcher(goal.formulas(), none, is_remainder_by_unknown);
  const Terms quantifiers = tactics::outer_quantifiers(goal);
  Terms own = logic::collect(goal.formulas(), is_remainder_by_unknown);
  own.resize(std::min(own.size(), most_reduced_instances));
  tactics::Arguments instances;
  for (const Term& lemma : lemmas) {
    for (const Terms& values : matcher.instances(lemma, 1))
      instances.push_back(induction::instance_at(quantifiers, lemma, values));
    // What is said of 0..n-1 fits a number once it is reduced.
    if (logic::bound_sorts(lemma) != std::vector{Sort::integer}) continue;
    for (const Term& remainder : own)
      add_once(instances, induction::instance_at(quantifiers, lemma, {remainder}));
  }
  return instances;
}

}  // namespace

Outcome prove_by_congruences(const Goal& goal, const Search& search) {
  if (!calls_for_congruences(goal)) return {};
  return by_congruences(goal, search.limited(share_of_congruences * search.work_left()));
}

Outcome prove_at_remainders(const Goal& goal, const Strategy& strategy) {
  if (!goal.has(Op::modulo)) return {};
  tactics::Arguments instances = instances_at_remainders(goal);
  if (instances.empty() && !divides_many_by_powers(goal)) return {};
  append(instances, instances_at_cells(goal));
  const Search search = strategy.with_share(share_of_congruences).search;
  return search.by("instances", instances, goal, [&](const Goal& richer, size_t /*index*/) {
    sums::Chain chain(richer, search);
    chain.apply("ground");
    sums::relate_powers(chain, 1);
    chain.apply("opaque");
    return chain.conclude(by_congruences(chain.goal(), search));
  });
}

}  // namespace pagoda::planner
