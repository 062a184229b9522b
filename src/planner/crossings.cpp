// Witnesses such as floor(a / phi) + 1. A floor is within 1 of its argument, so a comparison changes near
// where it would with no floors, and there it is linear.
#include "logic/algebraic.hpp"
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/induction/matching.hpp"
#include "planner/irrationals.hpp"
#include "planner/strategy.hpp"
#include "tactics/general.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t most_crossing_cases = 32;
constexpr size_t most_crossing_choices = 600;
constexpr size_t most_scored_choices = 16;
constexpr size_t most_crossed_variables = 3;
constexpr size_t most_samples = 120;
constexpr long most_scoring_samples = 24;
constexpr long largest_sample = 200;
constexpr int most_crossing_rounds = 24;

// Where a form, with the floors around the variable left out, is 0.
std::optional<Term> crossing_of(const Term& variable, const Term& form) {
  logic::Polynomial smooth = logic::Polynomial::of(form);
  for (bool changed = true; changed;) {
    changed = false;
    logic::Polynomial next;
    for (const auto& [monomial, coefficient] : smooth.monomials()) {
      logic::Polynomial product(coefficient);
      for (const Term& factor : monomial) {
        const bool rounds =
            (factor.is(Op::floor) || factor.is(Op::floor_divide)) && logic::contains(factor, variable);
        const Term plain = !rounds                ? factor
                           : factor.is(Op::floor) ? factor[0]
                                                  : logic::divide(factor[0], factor[1]);
        product = product * logic::Polynomial::of(plain);
        changed |= rounds;
      }
      next = next + product;
    }
    smooth = next;
  }
  const std::vector<logic::Polynomial> parts = smooth.coefficients_in(variable);
  if (parts.size() != 2) return std::nullopt;
  const auto inverse = logic::exact_inverse(parts[1].term(Sort::real));
  if (!inverse) return std::nullopt;
  return logic::expand(-parts[0].term(Sort::real) * *inverse);
}

// An int within 1 of the value, made of as few different floors as may be.
Term int_near(const Term& value) {
  const logic::Polynomial whole = logic::Polynomial::of(value);
  const logic::Polynomial varying = varying_part(value);
  const Term sign = logic::integer(varying.is_zero() ? 1 : sgn(varying.monomials().begin()->second));
  const Term constant =
      (whole - varying).term(Sort::real) + logic::divide(logic::integer(1) + sign, logic::integer(2));
  return sign * tactics::split_floor(logic::floor(sign * varying.term(Sort::real))) + logic::floor(constant);
}

// Those of equations come first, then those that tie the variable to one of the `others`.
Terms crossings_in(const Term& body, const Term& variable, const Terms& others) {
  std::vector<std::pair<int, Term>> ranked;
  logic::visit({body}, [&](const Term& stated) {
    if (!logic::is_comparison(stated)) return !stated.is_binder();
    if (!logic::contains(stated, variable) ||
        (!others.empty() && stated.has(Op::algebraic) && logic::contains_any(stated, others)))
      return false;
    logic::visit({tactics::lifted(stated, most_crossing_cases).value_or(stated)}, [&](const Term& term) {
      const auto crossing =
          logic::is_comparison(term) ? crossing_of(variable, term[0] - term[1]) : std::nullopt;
      const int rank = term.is(Op::equal)                                             ? 0
                       : logic::contains_any(term, others) || term.has(Op::algebraic) ? 1
                                                                                      : 2;
      if (crossing && !logic::contains(*crossing, variable)) ranked.emplace_back(rank, int_near(*crossing));
      return !logic::is_comparison(term);
    });
    return false;
  });
  std::ranges::stable_sort(ranked, {}, &std::pair<int, Term>::first);
  Terms values;
  for (const auto& [rank, crossing] : ranked) {
    // Where the slope is gentle, a floor keeps its value for a few steps.
    for (const long offset : {0, -1, 1, -2, 2, -3, 3}) {
      if (std::abs(offset) < 2 || crossing.has(Op::algebraic))
        add_once(values, crossing + logic::integer(offset));
    }
  }
  return values;
}

// A quantifier, and the terms at which it may have a witness or a counterexample.
class Crossings {
 public:
  explicit Crossings(const Term& quantifier) {
    const logic::Placeholders bound(logic::bound_sorts(quantifier));
    const Term body = logic::open(quantifier, bound.variables()).body;
    const auto is_int = [](const Term& variable) { return variable.sort() == Sort::integer; };
    if (bound.variables().size() <= most_crossed_variables && std::ranges::all_of(bound.variables(), is_int))
      choose(body, bound.variables(), bound.variables());
  }

  std::vector<Terms> choices;

 private:
  void choose(const Term& body, Terms open, const Terms& chosen) {
    if (open.empty()) return choices.push_back(chosen);
    const Term variable = open.back();
    open.pop_back();
    for (const Term& value : crossings_in(body, variable, open)) {
      if (choices.size() == most_crossing_choices) return;
      const auto there = [&](const Term& term) { return logic::substitute(term, {{variable, value}}); };
      const Term rest = open.empty() ? body : there(body);
      if (!rest.is_constant()) choose(rest, open, mapped(chosen, there));
    }
  }
};

// Scattered values at which the goal fails but for its quantifiers. A witness by luck serves few of them.
std::vector<logic::Model> samples_of(const Goal& goal) {
  const Goal ground = tactics::drop_quantifiers(goal, {})[0];
  const Terms variables = logic::free_variables(goal.formulas());
  std::vector<logic::Model> samples;
  long noise = 1;
  for (size_t tries = 0; tries < 4 * most_samples && samples.size() < most_samples; ++tries) {
    logic::Model sample;
    for (const Term& variable : variables) {
      noise = noise * 16807 % 2147483647;
      if (variable.sort() == Sort::integer)
        sample.variables[variable] = logic::integer(noise % largest_sample);
    }
    if (fails_in(ground, sample)) samples.push_back(sample);
  }
  return samples;
}

struct Instance {
  Term quantifier;
  Terms values;

  bool rules_out(const logic::Model& model) const {
    logic::Evaluation evaluate(model);
    const Term body = logic::open(quantifier, mapped(values, std::ref(evaluate))).body;
    return evaluate(body) == logic::boolean(quantifier.is(Op::exists));
  }
};

class CrossingSearch {
 public:
  CrossingSearch(const Goal& goal, const Search& search) : search_(search), samples_(samples_of(goal)) {}

  // Each round adds one instance, since each floor makes the goal harder.
  Outcome run(const Goal& goal, int round) {
    Outcome outcome;
    if (samples_.empty()) {
      outcome = search_.by("ground", {}, goal, [&](const Goal& ground, size_t /*index*/) {
        return prove_ground(ground, search_, Depth::full);
      });
      if (is_decided(outcome) || !outcome.model) return outcome;
    }
    const auto instance = best_instance(goal, samples_.empty() ? *outcome.model : samples_[0]);
    if (!instance || round == most_crossing_rounds) return {};
    std::erase_if(samples_, [&](const logic::Model& sample) { return instance->rules_out(sample); });
    const std::string at =
        induction::instance_at(tactics::outer_quantifiers(goal), instance->quantifier, instance->values);
    return search_.by("instances", {at}, goal, [&](const Goal& richer, size_t /*index*/) {
      return search_.by("simplify", {}, richer,
                        [&](const Goal& simple, size_t /*index*/) { return run(simple, round + 1); });
    });
  }

 private:
  // Of those that rule out the model, the first that does so for the most samples.
  std::optional<Instance> best_instance(const Goal& goal, const logic::Model& model) {
    logic::Evaluation evaluate(model);
    const Terms literals = implicant(goal.denial(), [&](const Term& formula) {
      return logic::has_quantifier(formula) || !evaluate(formula).is_false();
    });
    std::optional<Instance> best;
    std::pair<long, long> best_score = {-1, 0};
    for (const Term& quantifier : tactics::outer_quantifiers(goal)) {
      if (!is_in(quantifier.is(Op::forall) ? quantifier : logic::logical_not(quantifier), literals)) continue;
      const std::vector<Terms>& choices =
          crossings_.try_emplace(quantifier, quantifier).first->second.choices;
      size_t scored = 0;
      for (size_t i = 0; i < choices.size() && scored < most_scored_choices && !search_.exhausted(); ++i) {
        const Instance instance{quantifier, choices[i]};
        if (!instance.rules_out(model)) continue;
        ++scored;
        const auto end = samples_.begin() + std::min(std::ssize(samples_), most_scoring_samples);
        const std::pair score(
            std::count_if(samples_.begin(), end,
                          [&](const logic::Model& sample) { return instance.rules_out(sample); }),
            -static_cast<long>(i));
        if (score <= best_score) continue;
        best = instance;
        best_score = score;
      }
    }
    return best;
  }

  const Search& search_;
  std::vector<logic::Model> samples_;  // that no instance has ruled out yet
  std::map<Term, Crossings> crossings_;
};

}  // namespace

bool scales_bound_variable(const Term& term) {
  return term.is(Op::multiply) && term.has(Op::algebraic) && term.has(Op::to_real) && !term.is_closed();
}

Outcome prove_by_crossings(const Goal& goal, const Search& search) try {
  if (std::ranges::any_of(goal.formulas(), logic::has_opaque) ||
      !logic::any_subterm(goal.formulas(), scales_bound_variable))
    return {};
  return CrossingSearch(goal, search).run(goal, 0);
} catch (const Unsupported&) {
  return {};
}

}  // namespace pagoda::planner
