// Proves a goal with no quantifier in linear arithmetic, adding the facts about products and xors that its
// models violate.
#include <algorithm>

#include "logic/text.hpp"
#include "planner/lemmas.hpp"
#include "planner/strategy.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Term;
using logic::Terms;

constexpr int most_refining_rounds = 30;
constexpr int round_of_other_means = 6;
constexpr size_t most_gcd_terms = 6;

using Continuation = std::function<Outcome(const Goal&)>;

tactics::Arguments printed(const Terms& terms) {
  tactics::Arguments texts;
  for (const Term& term : terms) texts.push_back(logic::print(term));
  return texts;
}

class Refinement {
 public:
  Refinement(const Goal& goal, const Search& search) : goal_(goal), search_(search), informed_(goal) {}

  Outcome run() {
    learn(irrationality_facts(goal_.formulas()));
    Outcome outcome;
    for (int round = 0; round < most_refining_rounds; ++round) {
      logic::Abstraction abstraction(informed_.formulas());
      outcome = search_.solve(tactics::linearised(informed_, abstraction), 0.5);
      if (outcome.proved()) return conclude();
      if (!outcome.model) break;
      if (fails_in(goal_, *outcome.model)) return outcome;
      outcome.status = Outcome::Status::open;
      if (round == round_of_other_means) {
        if (Outcome other = by_other_means(); is_decided(other)) return other;
      }
      LinearModel model(*outcome.model, abstraction);
      if (!learn(violated_facts(model))) break;
    }
    Outcome other = by_other_means();
    return is_decided(other) ? other : outcome;
  }

 private:
  Terms violated_facts(LinearModel& model) const {
    const Terms literals =
        implicant(goal_.denial(), [&](const Term& formula) { return model(formula).is_true(); });
    Terms facts = xor_facts(literals, model);
    return facts.empty() ? product_facts(literals, informed_.formulas(), model) : facts;
  }

  bool learn(const Terms& facts) {
    const size_t before = facts_.size();
    for (const Term& fact : facts) {
      if (std::find(facts_.begin(), facts_.end(), fact) != facts_.end()) continue;
      facts_.push_back(fact);
      informed_.assume(tactics::statement_of(fact));
    }
    return facts_.size() > before;
  }

  Outcome conclude() const {
    return search_.by("linearise", printed(facts_), goal_,
                      [&](const Goal& linear, size_t /*index*/) { return search_.solve(linear, 0.5); });
  }

  Outcome by_other_means() const {
    const bool has_xor = goal_.has(Op::bitwise_xor);
    Outcome outcome = small_countermodel(goal_, has_xor ? 255 : 8, search_, 0.1);
    return is_decided(outcome) || has_xor ? outcome : search_.solve(goal_, 0.15);
  }

  const Goal& goal_;
  const Search& search_;
  Goal informed_;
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

Outcome through(const std::vector<std::string>& steps, size_t done, const Goal& goal, const Search& search) {
  if (done == steps.size()) return Refinement(goal, search).run();
  const auto next = [&](const Goal& rest) { return through(steps, done + 1, rest, search); };
  if (steps[done] == "drop") return without_definitions(goal, search, next);
  return search.by(steps[done], {}, goal, [&](const Goal& rest, size_t /*index*/) { return next(rest); });
}

}  // namespace

Term LinearModel::operator()(const Term& term) { return evaluate_(tactics::linearised(term, abstraction_)); }

mpq_class LinearModel::number(const Term& term) { return (*this)(term).value(); }

Outcome prove_ground(const Goal& goal, const Search& search) {
  const bool plain = !logic::has_nonlinear(goal.formulas()) && !goal.has(Op::bitwise_xor);
  if (plain) {
    Outcome outcome = search.solve(goal, 0.5);
    if (is_decided(outcome) || !goal.has(Op::floor)) return outcome;
  }
  return through({"simplify", "drop", "lift", "quotients", "simplify", "drop"}, 0, goal, search);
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
