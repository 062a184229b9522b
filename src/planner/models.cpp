// Finding models, and reading them.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "planner/strategy.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Term;
using logic::Terms;

constexpr long largest_summed_size = 40;
constexpr Work most_work_on_repeated_sums = 20e3;
constexpr long most_tabled_exponents = 16;

class ImplicantChoice {
 public:
  explicit ImplicantChoice(const std::function<bool(const Term&)>& holds) : holds_(holds) {}

  void choose(const Term& formula) {
    if (!chosen_.insert(formula).second) return;
    const Term plain = spelled_out(formula);
    if (const Terms parts = logic::conjuncts(plain); parts.size() != 1) {
      for (const Term& part : parts) choose(part);
    } else if (Terms options = logic::disjuncts(plain); options.size() != 1) {
      std::ranges::stable_sort(options, [](const Term& a, const Term& b) {
        return std::pair(logic::has_quantifier(a), a.size()) < std::pair(logic::has_quantifier(b), b.size());
      });
      const auto first = std::ranges::find_if(options, [&](const Term& option) { return is_true(option); });
      if (first != options.end()) choose(*first);
    } else {
      literals.push_back(plain);
    }
  }

  Terms literals;

 private:
  static Term spelled_out(const Term& formula) {
    const bool negated = formula.is(Op::logical_not);
    const Term& inner = negated ? formula[0] : formula;
    const bool is_iff = inner.is(Op::equal) && !logic::is_comparison(inner);
    if (!is_iff && !inner.is(Op::conditional)) return formula;
    const auto signed_part = [&](const Term& part) { return negated ? logic::logical_not(part) : part; };
    const Term otherwise = is_iff ? logic::logical_not(inner[1]) : inner[2];
    return logic::logical_or({logic::logical_and({inner[0], signed_part(inner[1])}),
                              logic::logical_and({logic::logical_not(inner[0]), signed_part(otherwise)})});
  }

  bool is_true(const Term& formula) {
    if (!logic::has_quantifier(formula)) return holds_(formula);
    if (const auto known = truths_.find(formula); known != truths_.end()) return known->second;
    const auto test = [&](const Term& part) { return is_true(part); };
    const Terms parts = logic::conjuncts(formula);
    const Terms options = logic::disjuncts(formula);
    return truths_[formula] = parts.size() > 1     ? std::ranges::all_of(parts, test)
                              : options.size() > 1 ? std::ranges::any_of(options, test)
                                                   : holds_(formula);
  }

  const std::function<bool(const Term&)>& holds_;
  std::unordered_set<Term> chosen_;
  std::unordered_map<Term, bool> truths_;
};

// For a small exponent.
Term table_of(const Term& power) {
  Terms rows;
  for (long exponent = power.sort() == logic::Sort::real ? -most_tabled_exponents : 0;
       exponent <= most_tabled_exponents; ++exponent) {
    if (!power[0].is_constant() && std::abs(exponent) > 4) continue;
    const Term value = logic::integer(exponent);
    rows.push_back(logic::logical_and(
        {logic::equal(power[1], value), logic::equal(power, logic::power(power[0], value))}));
  }
  return logic::logical_or(rows);
}

}  // namespace

bool fails_in(const Goal& goal, const logic::Model& model) try {
  // Writing out the sums on a large board costs more than most proofs.
  const auto is_large = [](const auto& entry) {
    return entry.second.is_constant() && abs(entry.second.value()) > largest_summed_size;
  };
  const bool has_series = goal.has(Op::sum) || goal.has(Op::product) || goal.has(Op::xorsum);
  if (goal.has(Op::converges) || (has_series && std::ranges::any_of(model.variables, is_large))) {
    return false;
  }
  // So does writing one out for each value of a quantifier, whose bounds may be any cells of the model.
  const auto repeats_series = [](const Term& term) {
    return (term.is(Op::forall) || term.is(Op::exists)) &&
           (term.has(Op::sum) || term.has(Op::product) || term.has(Op::xorsum));
  };
  std::optional<Enforced> briefly;
  if (has_series && logic::any_subterm(goal.formulas(), repeats_series))
    briefly.emplace(Deadline().limited_to(most_work_on_repeated_sums));
  logic::Evaluation evaluate(model);
  const Terms facts = goal.denial();
  return std::ranges::all_of(facts, [&](const Term& fact) { return evaluate(fact).is_true(); });
} catch (const Unsupported&) {
  return false;
}

Outcome small_countermodel(const Goal& goal, long size, const Search& search, Work work) {
  Goal boxed = goal;
  const Terms formulas = goal.formulas();
  const bool in_bits = goal.has(Op::bitwise_xor);
  for (const Term& term :
       logic::collect(formulas, [](const Term& t) { return t.sort() != logic::Sort::boolean; })) {
    if (term.sort() == logic::Sort::integer &&
        (term.is(Op::variable) || (in_bits && term.is(Op::application)))) {
      boxed.assume(logic::between(logic::integer(-size), term, logic::integer(size)));
    }
    if (term.is(Op::power)) boxed.assume(table_of(term));
    if (!term.is(Op::gcd)) continue;
    for (const char* name : {"gcd_divides", "bezout"})
      boxed.assume(tactics::statement_of(tactics::fact(name, term.arguments())));
  }
  // Bit-vectors take no quantifiers, so those are left to the evaluation.
  if (in_bits) boxed = tactics::drop_quantifiers(boxed, {})[0];
  Outcome outcome = search.solve(tactics::skolemise(boxed), work);
  const bool sure = outcome.status == Outcome::Status::countermodel && !in_bits;
  if (!outcome.model || !(sure || fails_in(goal, *outcome.model)))
    return open_because("the solver could not decide it");
  outcome.status = Outcome::Status::countermodel;
  return outcome;
}

Goal with_arrays(const Goal& goal, const Arrays& arrays) {
  return goal.map([&](Term formula) {
    for (const auto& [array, cell] : arrays) formula = logic::substitute(formula, array, cell);
    return formula;
  });
}

void add_arrays(logic::Model& model, const Arrays& arrays) {
  for (const auto& [array, cell] : arrays) {
    logic::Substitution values;
    for (const Term& variable : logic::free_variables({cell.body})) {
      if (!is_in(variable, cell.parameters)) values[variable] = model.evaluate(variable);
    }
    model.functions[array] = {cell.parameters, logic::substitute(cell.body, values)};
  }
}

Terms implicant(const Terms& formulas, const std::function<bool(const Term&)>& holds) {
  ImplicantChoice choice(holds);
  for (const Term& formula : formulas) choice.choose(formula);
  return choice.literals;
}

}  // namespace pagoda::planner
