#include "planner/induction/unfolding.hpp"

#include "logic/polynomial.hpp"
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
constexpr size_t most_halved_variables = 2;

using Continuation = std::function<Outcome(const Goal&)>;

Terms without_defs(const Goal& goal, const Recursions& recursions) {
  Terms formulas = goal.formulas();
  std::erase_if(formulas, [&](const Term& formula) { return recursions.defines(formula); });
  return formulas;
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

// The quotients of a variable by a small constant, where it also stands in a product or is divided by an
// unknown. In each residue class they are linear, and the products can be compared.
Terms halved_variables(const Goal& goal) {
  const Recursions recursions(goal);
  Terms formulas = without_defs(goal, recursions);
  const Terms in_products = logic::free_variables(logic::collect(formulas, logic::is_nonlinear));
  for (const Term& call : recursions.calls_in(formulas)) formulas.push_back(recursions.at(call).body);
  Terms quotients = logic::collect(formulas, [&](const Term& term) {
    return term.is(Op::floor_divide) && is_in(term[0], in_products) &&
           (term[1].is_number(2) || term[1].is_number(3));
  });
  quotients.resize(std::min(quotients.size(), most_halved_variables));
  return quotients;
}

// Of each family of folds whose upper ends are a constant apart, the lowest end.
Terms shortest_ends(const Goal& goal) {
  std::map<Term, std::set<mpq_class>> offsets;
  for (const Term& series : logic::collect(goal.formulas(), tactics::sums::is_series)) {
    const logic::Opened opened = sums::inside(series);
    if (opened.variables.size() != 1 || opened.variables[0].sort() != Sort::integer) continue;
    for (const Term& end : logic::bounds_of(opened.variables[0], opened.condition).upper) {
      const mpq_class offset = logic::Linear::of(end).constant;
      offsets[end - logic::number(offset, Sort::integer)].insert(offset);
    }
  }
  Terms ends;
  for (const auto& [base, found] : offsets) {
    if (found.size() > 1) ends.push_back(base + logic::number(*found.begin(), Sort::integer));
  }
  return ends;
}

class Unfolder {
 public:
  Unfolder(const Reach& reach, const Search& search) : reach_(reach), search_(search) {}

  Outcome run(const Goal& goal) const {
    return simplified(goal,
                      [&](const Goal& simple) { return split_residues(simple, halved_variables(simple)); });
  }

 private:
  Outcome step(const std::string& tactic, const tactics::Arguments& arguments, const Goal& goal,
               const Continuation& next) const {
    return search_.by(tactic, arguments, goal,
                      [&](const Goal& part, size_t /*index*/) { return next(part); });
  }

  Outcome simplified(const Goal& goal, const Continuation& next) const {
    return step("simplify", {}, goal, next);
  }

  Outcome with_instances(const tactics::Arguments& instances, const Goal& goal,
                         const Continuation& next) const {
    if (instances.empty()) return next(goal);
    return step("instances", instances, goal, [&](const Goal& richer) { return simplified(richer, next); });
  }

  Outcome split_residues(const Goal& goal, Terms quotients) const {
    if (quotients.empty()) return match(goal, 0);
    const Term last = quotients.back();
    quotients.pop_back();
    return step("residues", {logic::print(last[0]), logic::print(last[1])}, goal, [&](const Goal& part) {
      return step("expand", {}, part, [&](const Goal& wide) {
        return simplified(wide, [&](const Goal& simple) { return split_residues(simple, quotients); });
      });
    });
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
      if (!is_lemma_like(quantifier, recursions) ||
          (reach_.only_linear && logic::has_nonlinear({quantifier})))
        continue;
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
    sums::trim_ranges(chain);
    for (const Term& end : shortest_ends(chain.goal()))
      chain.apply("fold_trim", sums::Words().term(end).number(1));
    const bool multiplies_calls = logic::any_subterm(chain.formulas(), [&](const Term& term) {
      return (logic::is_nonlinear(term) || term.is(Op::gcd) || term.is(Op::bitwise_xor)) &&
             recursions.has_call(term);
    });
    return chain.conclude(multiplies_calls ? rewrite(chain.goal(), 0) : unfold(chain.goal()));
  }

  // An identity between products of calls is linear in its monomials, once all are written in the same few
  // calls.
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
    return without(goal, is_hard, search_,
                   [&](const Goal& rest) { return search_.solve(rest, tuning::kLeastQuery); });
  }

  Outcome unfold(const Goal& goal) const {
    const Recursions recursions(goal);
    const Terms quantifiers = tactics::outer_quantifiers(goal);
    tactics::Arguments instances;
    for (const Term& call :
         recursions.within(recursions.calls_in(without_defs(goal, recursions)), reach_.depth)) {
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
    return without(goal, is_spent, search_,
                   [&](const Goal& rest) { return prove_unfolded(rest, reach_, search_); });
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
