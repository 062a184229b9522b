#include "planner/induction/matching.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner::induction {
namespace {

constexpr size_t most_partial_matches = 400;
constexpr size_t most_matched_instances = 20;
constexpr size_t most_guessed_variables = 6;
constexpr size_t most_listed_values = 4;

bool is_row_fold(const Term& term) {
  return (term.is(Op::sum) || term.is(Op::product) || term.is(Op::xorsum)) &&
         logic::bound_sorts(term) == std::vector{Sort::integer};
}

bool is_arithmetic_trigger(const Term& term) {
  return term.is(Op::power) || term.is(Op::gcd) || term.is(Op::bitwise_xor) || is_row_fold(term);
}

logic::Opened opened_for_matching(const Term& binder) {
  Terms variables;
  for (const Sort sort : logic::bound_sorts(binder))
    variables.push_back(logic::variable("@match" + std::to_string(variables.size()), sort));
  return logic::open(binder, variables);
}

// What matching compares: a fold's bounds, or else the arguments.
Terms operands_of(const Term& term) {
  if (!term.is_binder()) return term.arguments();
  const logic::Opened opened = logic::open(term, {logic::variable("@index", Sort::integer)});
  const logic::Bounds bounds = logic::bounds_of(opened.variables[0], opened.condition);
  return bounds.lower.empty() || bounds.upper.empty() ? Terms() : Terms{bounds.lower[0], bounds.upper[0]};
}

bool have_one_head(const Term& a, const Term& b) {
  return a.op() == b.op() && a.sort() == b.sort() &&
         (!a.is(Op::application) || logic::function_of(a) == logic::function_of(b));
}

// The value of `variable` that makes `pattern` equal to `target`, or comes nearest.
std::optional<Term> matching_value(const Term& variable, const Term& pattern, const Term& target) {
  if (pattern == variable && variable.sort() == target.sort()) return target;
  if (pattern.sort() == Sort::boolean || pattern.sort() != target.sort()) return std::nullopt;
  if (pattern.is(Op::floor_divide) && target.is(Op::floor_divide) && pattern[1] == target[1])
    return matching_value(variable, pattern[0], target[0]);
  const logic::Linear sum = logic::Linear::of(pattern);
  const auto slope = sum.coefficients.find(variable);
  if (slope == sum.coefficients.end()) return logic::solve_for(variable, logic::equal(pattern, target));
  const Term factor = logic::number(slope->second, variable.sort());
  const Term gap = target - (pattern - factor * variable);
  if (logic::contains(gap, variable) || gap.sort() != variable.sort()) return std::nullopt;
  return variable.sort() == Sort::integer ? logic::floor_divide(gap, factor) : logic::divide(gap, factor);
}

// `chosen` has a value for each variable, or the variable itself. Gives one to those that the operands fix.
Terms matched(const Terms& variables, Terms chosen, const Terms& patterns, const Terms& targets) {
  for (size_t i = 0; i < patterns.size() && patterns.size() == targets.size(); ++i) {
    const Term pattern = logic::substitute(patterns[i], variables, chosen);
    Terms open = variables;
    std::erase_if(open, [&](const Term& variable) { return !logic::contains(pattern, variable); });
    if (open.size() != 1) continue;
    if (const auto value = matching_value(open[0], pattern, targets[i]))
      *std::ranges::find(chosen, open[0]) = *value;
  }
  return chosen;
}

// The calls that read its variables; failing those, the other terms of arithmetic; failing those, the cells.
Terms chief_triggers(const logic::Opened& opened, const Recursions& recursions,
                     bool (*is_matched)(const Term&)) {
  Terms all = logic::collect({opened.body}, is_matched);
  std::erase_if(all, [&](const Term& term) { return !logic::contains_any(term, opened.variables); });
  const auto rank = [&](const Term& term) {
    return recursions.is_call(term) ? 2 : is_arithmetic_trigger(term) ? 1 : 0;
  };
  int best = 0;
  for (const Term& term : all) best = std::max(best, rank(term));
  std::erase_if(all, [&](const Term& term) { return rank(term) < best; });
  return all;
}

}  // namespace

bool is_trigger(const Term& term) { return term.is(Op::application) || is_arithmetic_trigger(term); }

bool is_lemma_like(const Term& quantifier, const Recursions& recursions) {
  if (!quantifier.is(Op::forall) && !quantifier.is(Op::exists)) return false;
  if (recursions.defines(quantifier)) return false;
  if (quantifier.has(Op::application) && !recursions.has_call(quantifier)) return false;
  const Terms triggers = chief_triggers(opened_for_matching(quantifier), recursions, is_trigger);
  return !triggers.empty() && (recursions.is_call(triggers[0]) || is_arithmetic_trigger(triggers[0]));
}

std::string instance_at(const Terms& quantifiers, const Term& quantifier, Terms values) {
  values.insert(values.begin(),
                logic::integer(std::ranges::find(quantifiers, quantifier) - quantifiers.begin()));
  return logic::print(tactics::fact("at", values));
}

struct Matcher::Trial {
  Terms variables;
  Terms chief;
  Terms others;
  Term matters;  // where an instance says something
  std::set<Terms> met = {};
  std::vector<Terms> complete = {};
};

Matcher::Matcher(const Terms& formulas, const Recursions& recursions, bool (*is_matched)(const Term&))
    : recursions_(recursions),
      is_matched_(is_matched),
      targets_(logic::collect(formulas, is_matched)),
      variables_(logic::free_variables(formulas)) {
  for (const Term& target : targets_) likenesses_.insert(likeness(target));
  variables_.resize(std::min(variables_.size(), most_guessed_variables));
}

// Calls of a def are alike if their measures are equal, and powers if their exponents are a constant apart.
Terms Matcher::likeness(const Term& term) const {
  if (recursions_.is_call(term))
    return {logic::variable(term.name(), Sort::integer), recursions_.at(term).measure};
  if (!term.is(Op::power)) return {term};
  return {term[0], term[1] - logic::number(logic::Linear::of(term[1]).constant, Sort::integer)};
}

void Matcher::extend(Trial& trial, const Terms& chosen) const {
  if (trial.met.size() == most_partial_matches || !trial.met.insert(chosen).second) return;
  const auto open = std::ranges::find_first_of(chosen, trial.variables);
  if (open == chosen.end()) return trial.complete.push_back(chosen);
  for (const Terms* patterns : {&trial.chief, &trial.others}) {
    bool has_matched = false;
    for (const Term& pattern : *patterns) {
      for (const Term& target : targets_) {
        if (!have_one_head(pattern, target)) continue;
        std::vector<Terms> orders{operands_of(target)};
        if (target.is(Op::gcd) || target.is(Op::bitwise_xor))
          orders.emplace_back(target.arguments().rbegin(), target.arguments().rend());
        for (const Terms& operands : orders) {
          const Terms more = matched(trial.variables, chosen, operands_of(pattern), operands);
          has_matched = has_matched || more != chosen;
          extend(trial, more);
        }
      }
    }
    if (has_matched) return;
  }
  for (const Term& guess :
       logic::values_within_bounds(*open, trial.matters, most_listed_values).value_or(variables_)) {
    Terms more = chosen;
    if (guess.sort() == open->sort()) more[static_cast<size_t>(open - chosen.begin())] = guess;
    extend(trial, more);
  }
}

std::vector<Terms> Matcher::instances(const Term& quantifier, size_t novelty) const {
  const logic::Opened opened = opened_for_matching(quantifier);
  Trial trial{opened.variables, chief_triggers(opened, recursions_, is_matched_),
              logic::collect({opened.body}, is_matched_),
              quantifier.is(Op::forall) ? logic::logical_not(opened.body) : opened.body};
  extend(trial, opened.variables);

  std::vector<std::tuple<size_t, size_t, Terms>> ranked;
  for (const Terms& values : trial.complete) {
    size_t novel = 0;
    size_t known = 0;
    for (const Term& pattern : trial.chief) {
      const Term term = logic::substitute(pattern, opened.variables, values);
      if (!have_one_head(term, pattern)) continue;
      const bool is_plain = recursions_.is_call(term) && recursions_.at(term).measure.is_constant();
      const bool is_known = likenesses_.contains(likeness(term));
      known += is_known ? 1 : 0;
      novel += is_known || is_plain ? 0 : 1;
    }
    if (known == 0 || novel > novelty) continue;
    const Term instance = logic::substitute(opened.body, opened.variables, values);
    if (!instance.is_constant() || instance.is_true() == quantifier.is(Op::exists))
      ranked.emplace_back(novel, instance.size(), values);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most_matched_instances));
  return mapped(ranked, [](const auto& entry) { return std::get<Terms>(entry); });
}

}  // namespace pagoda::planner::induction
