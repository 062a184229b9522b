// Proves a goal with no quantifier in linear arithmetic, adding the facts about products and xors that its
// models violate.
#include <algorithm>

#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/irrationals.hpp"
#include "planner/lemmas.hpp"
#include "planner/numeration.hpp"
#include "planner/strategy.hpp"
#include "smt/solver.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;

constexpr int most_refining_rounds = 30;
constexpr int most_rounds_once_proved = 3;
constexpr int round_of_direct_attempt = 1;
constexpr int round_of_small_models = 5;
constexpr size_t few_facts = 4;
constexpr size_t most_gcd_terms = 6;

using Continuation = std::function<Outcome(const Goal&)>;

tactics::Arguments printed(const Terms& terms) {
  return mapped(terms, [](const Term& term) { return logic::print(term); });
}

bool mixes_ints_and_reals(const Term& term) {
  return term.is(Op::multiply) && logic::is_nonlinear(term) && term.has(Op::to_real);
}

class Refinement {
 public:
  Refinement(const Goal& goal, const Search& search)
      : goal_(goal),
        search_(search),
        abstraction_(goal.formulas()),
        linear_(tactics::linearised(goal, abstraction_)),
        expanded_(goal.map(logic::expand).formulas()) {}

  // A linear proof is sought a little longer even after Z3 has a nonlinear one, since any solver can confirm
  // it.
  Outcome run(Depth depth) {
    learn(square_facts(goal_.formulas()));
    learn(irrationality_facts(goal_.formulas()));
    if (nonlinear_) learn(factoring_facts(goal_.denial()));
    Outcome outcome;
    Outcome direct;
    for (int round = 0; round < (direct.proved() ? most_rounds_once_proved : most_refining_rounds); ++round) {
      outcome = search_.solve(linear_, tuning::kQuery);
      if (outcome.proved()) return conclude();
      if (!outcome.model) break;
      if (fails_in(goal_, *outcome.model)) return outcome;
      outcome.status = Outcome::Status::open;
      if (depth == Depth::glance) return outcome;
      if (round == (nonlinear_ ? round_of_direct_attempt : 0)) direct = solve_directly();
      if (round == round_of_small_models && !is_decided(direct))
        direct = small_countermodel(goal_, 8, search_, tuning::kQuickQuery);
      if (direct.status == Outcome::Status::countermodel) break;
      LinearModel model(*outcome.model, abstraction_);
      if (!learn(violated_facts(model))) break;
    }
    if (!is_decided(direct)) direct = solve_directly();
    return is_decided(direct) ? direct : outcome;
  }

 private:
  Terms violated_facts(LinearModel& model) const {
    const Terms literals =
        implicant(goal_.denial(), [&](const Term& formula) { return model(formula).is_true(); });
    Terms facts = xor_facts(literals, model);
    return facts.empty() ? product_facts(literals, expanded_, model) : facts;
  }

  bool learn(const Terms& facts) {
    const size_t before = facts_.size();
    for (const Term& fact : facts) {
      if (!add_once(facts_, fact)) continue;
      expanded_.push_back(logic::expand(tactics::statement_of(fact)));
      linear_facts_[fact] = tactics::linearised(expanded_.back(), abstraction_);
      linear_.assume(linear_facts_[fact]);
    }
    return facts_.size() > before;
  }

  Outcome conclude() const {
    if (facts_.size() > few_facts && search_.options().fewest_labels) {
      const Terms used = smt::used_formulas(linear_, search_.for_query(tuning::kSideQuery));
      Terms fewer = facts_;
      std::erase_if(fewer, [&](const Term& fact) {
        const Terms parts = logic::conjuncts(linear_facts_.at(fact));
        return std::find_first_of(parts.begin(), parts.end(), used.begin(), used.end()) == parts.end();
      });
      if (Outcome outcome = prove_with(fewer); outcome.proved()) return outcome;
    }
    return prove_with(facts_);
  }

  Outcome prove_with(const Terms& facts) const {
    return search_.by("linearise", printed(facts), goal_, [&](const Goal& linear, size_t /*index*/) {
      return search_.solve(linear, tuning::kQuery);
    });
  }

  Outcome solve_directly() const {
    if (goal_.has(Op::bitwise_xor)) return small_countermodel(goal_, 255, search_, tuning::kQuickQuery);
    // A solver is much better at fractions if no unknown is an int.
    if (logic::any_subterm(goal_.formulas(), mixes_ints_and_reals) && !goal_.has(Op::algebraic)) {
      Outcome outcome = search_.by("relax", {}, goal_, [&](const Goal& real, size_t /*index*/) {
        return search_.solve(real, tuning::kSideQuery);
      });
      if (is_decided(outcome)) return outcome;
    }
    return search_.by(
        "facts", printed(irrationality_facts(goal_.formulas())), goal_,
        [&](const Goal& informed, size_t /*index*/) { return search_.solve(informed, tuning::kSideQuery); });
  }

  const Goal& goal_;
  const Search& search_;
  logic::Abstraction abstraction_;
  Goal linear_;
  Terms expanded_;  // the goal and the facts, multiplied out
  logic::Substitution linear_facts_;
  bool nonlinear_ = logic::has_nonlinear(goal_.formulas());
  Terms facts_;
};

// Equations that only give a variable its value are dropped, and a model gets those values afterwards.
Outcome without_definitions(const Goal& goal, const Search& search, const Continuation& next) {
  const std::vector<tactics::Definition> definitions = tactics::definitions(goal);
  tactics::Arguments places;
  for (const tactics::Definition& definition : definitions)
    places.push_back(std::to_string(definition.hypothesis));
  return search.by("drop", places, goal, [&](const Goal& rest, size_t /*index*/) {
    Outcome outcome = next(rest);
    for (const auto& [place, variable, value] : definitions) {
      if (outcome.model) outcome.model->variables[variable] = outcome.model->evaluate(value);
    }
    return outcome;
  });
}

Outcome through(const std::vector<std::string>& steps, size_t done, const Goal& goal, const Search& search,
                Depth depth) {
  if (done == steps.size()) {
    const Outcome outcome = depth == Depth::full ? prove_in_quadratic_field(goal, search) : Outcome();
    return is_decided(outcome) ? outcome : Refinement(goal, search).run(depth);
  }
  const auto next = [&](const Goal& rest) { return through(steps, done + 1, rest, search, depth); };
  if (steps[done] == "drop") return without_definitions(goal, search, next);
  return search.by(steps[done], {}, goal, [&](const Goal& rest, size_t /*index*/) { return next(rest); });
}

}  // namespace

Term LinearModel::operator()(const Term& term) { return evaluate_(tactics::linearised(term, abstraction_)); }

mpq_class LinearModel::number(const Term& term) { return (*this)(term).value(); }

Outcome prove_ground(const Goal& goal, const Search& search, Depth depth) {
  const bool plain = !logic::has_nonlinear(goal.formulas()) && !goal.has(Op::bitwise_xor);
  if (plain) {
    Outcome outcome = search.solve(goal, tuning::kQuery);
    if (is_decided(outcome) || !goal.has(Op::floor)) return outcome;
  }
  if (depth == Depth::full) {
    if (Outcome outcome = prove_by_congruences(goal, search); outcome.proved()) return outcome;
  }
  std::vector<std::string> steps = {"simplify", "drop", "lift", "quotients", "simplify", "drop"};
  if (goal.has(Op::algebraic)) steps.insert(std::ranges::find(steps, "quotients"), "floors");
  return through(steps, 0, goal, search, depth);
}

tactics::Arguments gcd_facts(const Goal& goal) {
  Terms divisors = logic::collect(goal.formulas(), Op::gcd);
  divisors.resize(std::min(divisors.size(), most_gcd_terms));
  std::set<Term> moduli;
  for (const Term& remainder : logic::collect(goal.formulas(), Op::modulo)) {
    if (!remainder[1].is(Op::gcd)) moduli.insert(remainder[1]);
  }
  Terms facts;
  for (const Term& g : divisors) {
    facts.push_back(tactics::fact("gcd_divides", g.arguments()));
    for (const Term& modulus : moduli) facts.push_back(tactics::fact("gcd_greatest", {g[0], g[1], modulus}));
    for (const Term& h : divisors) {
      for (size_t order = 0; g < h && order < 4; ++order) {
        const size_t i = order / 2;
        const size_t j = order % 2;
        facts.push_back(tactics::fact("gcd_step", {g[i], g[1 - i], h[j], h[1 - j]}));
      }
    }
  }
  return printed(facts);
}

}  // namespace pagoda::planner
