#include "planner/induction/unfolding.hpp"

#include "logic/text.hpp"
#include "planner/induction/matching.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner::induction {
namespace {

constexpr int most_rewritten_calls = 24;
constexpr int deepest_branching = 14;

using Continuation = std::function<Outcome(const Goal&)>;

Terms without_defs(const Goal& goal, const Recursions& recursions) {
  Terms formulas = goal.formulas();
  std::erase_if(formulas, [&](const Term& formula) { return recursions.defines(formula); });
  return formulas;
}

std::string instance_at(const Terms& quantifiers, const Term& quantifier, Terms values) {
  values.insert(values.begin(), logic::integer(std::ranges::find(quantifiers, quantifier) - quantifiers.begin()));
  return logic::print(tactics::fact("at", values));
}

// Whether unfolding it so many times leaves only calls that are among `present`.
bool comes_down_to(const Term& call, const Terms& present, int depth, const Recursions& recursions) {
  if (recursions.at(call).measure.is_constant()) return true;
  return depth > 0 && std::ranges::all_of(recursions.inner_calls(call), [&](const Term& inner) {
           return is_in(inner, present) || comes_down_to(inner, present, depth - 1, recursions);
         });
}

// The highest call that can be written in terms of the others.
std::optional<Term> call_to_rewrite(const Goal& goal, int depth) {
  const Recursions recursions(goal);
  const Terms present = recursions.calls_in(without_defs(goal, recursions));
  Terms calls = present;
  std::erase_if(calls, [&](const Term& call) { return !comes_down_to(call, present, depth, recursions); });
  Terms lower;
  for (const Term& call : calls) append(lower, recursions.within(recursions.inner_calls(call), depth));
  const auto highest = std::ranges::find_if(calls, [&](const Term& call) { return !is_in(call, lower); });
  if (calls.empty()) return std::nullopt;
  return highest == calls.end() ? calls.front() : *highest;
}

// The condition under which an outermost conditional goes on to a call.
std::optional<Term> branch_to_call(const Goal& goal) {
  const Recursions recursions(goal);
  const Terms choices = logic::collect(without_defs(goal, recursions), Op::conditional);
  for (auto choice = choices.rbegin(); choice != choices.rend(); ++choice) {
    const Term& condition = (*choice)[0];
    if (!recursions.has_call(*choice) || is_in(condition, goal.denial()) ||
        is_in(logic::logical_not(condition), goal.denial()))
      continue;
    return recursions.has_call((*choice)[1]) ? condition : logic::logical_not(condition);
  }
  return std::nullopt;
}

// That a variable in an exponent is above its least value, at which the power is a number.
std::optional<Term> above_base_case(const Goal& goal) {
  const Term known = logic::logical_and(goal.denial());
  for (const Term& power : logic::collect(goal.formulas(), Op::power)) {
    const Terms variables = logic::free_variables({power[1]});
    if (variables.size() != 1 || variables[0].sort() != Sort::integer || power[1].has(Op::application)) continue;
    std::optional<Term> least;
    for (const Term& bound : logic::bounds_of(variables[0], known).lower) {
      if (bound.is_constant() && (!least || bound.value() > least->value())) least = bound;
    }
    if (least) return logic::less(*least, variables[0]);
  }
  return std::nullopt;
}

class Unfolder {
 public:
  Unfolder(const Reach& reach, const Search& search) : reach_(reach), search_(search) {}

  Outcome run(const Goal& goal) const {
    return simplified(goal, [&](const Goal& simple) { return match(simple, 0); });
  }

 private:
  Outcome step(const std::string& tactic, const tactics::Arguments& arguments, const Goal& goal,
               const Continuation& next) const {
    return search_.by(tactic, arguments, goal, [&](const Goal& part, size_t /*index*/) { return next(part); });
  }

  Outcome simplified(const Goal& goal, const Continuation& next) const { return step("simplify", {}, goal, next); }

  Outcome with_instances(const tactics::Arguments& instances, const Goal& goal, const Continuation& next) const {
    if (instances.empty()) return next(goal);
    return step("instances", instances, goal, [&](const Goal& richer) { return simplified(richer, next); });
  }

  Outcome match(const Goal& goal, int round) const {
    if (round == reach_.rounds) return trim(goal);
    const Recursions recursions(goal);
    Terms formulas = without_defs(goal, recursions);
    for (const Term& call : recursions.within(recursions.calls_in(formulas), round == 0 ? reach_.depth : 1))
      formulas.push_back(recursions.at(call).body);
    const Matcher matcher(formulas, recursions);
    const Terms quantifiers = tactics::outer_quantifiers(goal);
    tactics::Arguments instances;
    for (const Term& quantifier : quantifiers) {
      if (!is_lemma_like(quantifier, recursions)) continue;
      for (const Terms& values : matcher.instances(quantifier, round == 0 ? reach_.novelty : 0))
        instances.push_back(instance_at(quantifiers, quantifier, values));
    }
    if (instances.empty()) return trim(goal);
    return with_instances(instances, goal, [&](const Goal& richer) { return match(richer, round + 1); });
  }

  // The terms by which two sums differ may be calls.
  Outcome trim(const Goal& goal) const {
    const Recursions recursions(goal);
    sums::Chain chain(goal, search_);
    if (!recursions.empty()) sums::trim_ranges(chain);
    const bool multiplies_calls = logic::any_subterm(chain.formulas(), [&](const Term& term) {
      return term.is(Op::multiply) && logic::is_nonlinear(term) && recursions.has_call(term);
    });
    return chain.conclude(multiplies_calls ? rewrite(chain.goal(), 0) : unfold(chain.goal()));
  }

  // An identity between products of calls is linear in its monomials, once all are written in the same few calls.
  Outcome rewrite(const Goal& goal, int branchings) const {
    sums::Chain chain(goal, search_);
    const Recursions recursions(goal);
    for (int done = 0; done < most_rewritten_calls; ++done) {
      const std::optional<Term> call = call_to_rewrite(chain.goal(), reach_.depth);
      if (!call) break;
      chain.apply("instantiate", sums::Words().term(recursions.equation_of(*call)).terms(call->arguments()));
      if (!chain.apply("rewrite", sums::Words().term(*call).term(recursions.at(*call).body))) break;
    }
    return chain.conclude(simplified(chain.goal(), [&](const Goal& simple) {
      const std::optional<Term> condition = branch_to_call(simple);
      if (!condition || branchings == deepest_branching) return unfold(simple);
      return step("cases", {logic::print(*condition)}, simple, [&](const Goal& part) {
        return simplified(part, [&](const Goal& branch) {
          Outcome impossible = by_linear_part(branch);
          return impossible.proved() ? impossible : rewrite(branch, branchings + 1);
        });
      });
    }));
  }

  Outcome by_linear_part(const Goal& goal) const {
    const auto is_hard = [](const Term& formula) {
      return formula.has(Op::application) || logic::has_quantifier(formula) || logic::has_opaque(formula) ||
             logic::has_nonlinear({formula});
    };
    if (is_hard(goal.conclusion)) return {};
    return without(goal, is_hard, search_, [&](const Goal& rest) { return search_.solve(rest, tuning::kLeastQuery); });
  }

  Outcome unfold(const Goal& goal) const {
    const Recursions recursions(goal);
    const Terms quantifiers = tactics::outer_quantifiers(goal);
    tactics::Arguments instances;
    for (const Term& call : recursions.within(recursions.calls_in(without_defs(goal, recursions)), reach_.depth)) {
      if (is_in(recursions.equation_of(call), quantifiers))
        instances.push_back(instance_at(quantifiers, recursions.equation_of(call), call.arguments()));
    }
    return with_instances(instances, goal, [&](const Goal& unfolded) { return finish(unfolded); });
  }

  Outcome finish(const Goal& goal) const {
    const Recursions recursions(goal);
    const auto is_spent = [&](const Term& formula) {
      if (reach_.keeps_quantifiers) return logic::is_signpost(formula);
      return recursions.defines(formula) || is_lemma_like(formula, recursions);
    };
    return without(goal, is_spent, search_, [&](const Goal& rest) {
      const std::optional<Term> condition = above_base_case(rest);
      return condition ? search_.by("cases", {logic::print(*condition)}, rest) : search_.prove(rest);
    });
  }

  Reach reach_;
  const Search& search_;
};

}  // namespace

Outcome prove_by_unfolding(const Goal& goal, const Reach& reach, const Search& search) {
  return Unfolder(reach, search).run(goal);
}

Outcome without(const Goal& goal, const std::function<bool(const Term&)>& is_idle, const Search& search,
                const Continuation& next) {
  tactics::Arguments places;
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    if (is_idle(goal.hypotheses[i].formula)) places.push_back(std::to_string(i));
  }
  return search.by("drop", places, goal, [&](const Goal& rest, size_t /*index*/) { return next(rest); });
}

}  // namespace pagoda::planner::induction
