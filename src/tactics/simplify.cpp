// Brings a goal into a flat form. A model of the result is a model of the goal, so nothing is lost.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

constexpr size_t most_simplifying_rounds = 40;
constexpr size_t largest_substituted_value = 80;

// Of the alternatives in a conclusion, the weightiest stays, and the others are assumed false.
// A plain literal never stays: it is of more use as a hypothesis.
Goal flattened(const Goal& goal) {
  const Terms options = logic::disjuncts(goal.conclusion);
  const auto weight = [](const Term& option) {
    return std::tuple(logic::has_fold(option), logic::has_quantifier(option),
                      logic::conjuncts(option).size() > 1, option.size());
  };
  auto best =
      std::ranges::max_element(options, [&](const Term& a, const Term& b) { return weight(a) < weight(b); });
  if (best != options.end() && !logic::has_fold(*best) && !logic::has_quantifier(*best) &&
      logic::conjuncts(*best).size() == 1) {
    best = options.end();
  }
  Goal wide{goal.hypotheses};
  for (auto option = options.begin(); option != options.end(); ++option) {
    if (option != best) wide.assume(logic::logical_not(*option));
  }
  Goal flat{{}, best == options.end() ? logic::boolean(false) : *best};
  for (const Term& part : wide.denial()) flat.assume(part);
  return flat;
}

// What the plain literals among the hypotheses say. They are never rewritten, so none can justify itself.
class Knowledge {
 public:
  explicit Knowledge(const Goal& goal) {
    for (const auto& [formula, label] : goal.hypotheses) {
      const Term& atom = formula.is(Op::logical_not) ? formula[0] : formula;
      const bool is_atom = logic::is_comparison(atom) || atom.is(Op::variable) || atom.is(Op::application);
      if (is_atom && !atom.has(Op::conditional) && !logic::has_quantifier(atom) && !logic::has_fold(atom))
        learn(formula);
    }
    // An int that is at most c, and is not c, is at most c - 1.
    for (const auto& [formula, label] : goal.hypotheses) {
      if (!sources_.contains(formula) || !formula.is(Op::logical_not) || !logic::is_comparison(formula[0]))
        continue;
      for (const Term& sign : {logic::integer(1), logic::integer(-1)}) {
        const Term side = sign * formula[0][0];
        const mpq_class value = sign.value() * formula[0][1].value();
        if (side.sort() == Sort::integer && is_below(side, value, true)) note_bound(side, value - 1);
      }
    }
  }

  bool contradictory() const {
    return std::ranges::any_of(sources_,
                               [&](const Term& literal) { return follows(logic::logical_not(literal)); });
  }

  Goal applied_to(const Goal& goal) const {
    Goal result{{}, rewritten(goal.conclusion)};
    for (const auto& [formula, label] : goal.hypotheses) {
      result.assume(sources_.contains(formula) ? formula : rewritten(formula));
    }
    for (const auto& [term, high] : at_most_) {
      const auto low = at_most_.find(-term);
      if (term.is(Op::variable) && low != at_most_.end() && low->second == -high) {
        result.assume(logic::equal(term, logic::number(high, term.sort())));
      }
    }
    return result;
  }

 private:
  void learn(const Term& literal) {
    sources_.insert(literal);
    if (!logic::is_comparison(literal)) return;
    note_bound(literal[0], literal[1].value());
    if (!literal.is(Op::equal)) return;
    note_bound(-literal[0], -literal[1].value());
    if (literal[0].is(Op::application) || literal[0].is(Op::modulo)) values_.emplace(literal[0], literal[1]);
  }

  void note_bound(const Term& term, const mpq_class& bound) {
    mpq_class& known = at_most_.emplace(term, bound).first->second;
    known = std::min(known, bound);
  }

  bool is_below(const Term& term, const mpq_class& bound, bool or_equal) const {
    const auto known = at_most_.find(term);
    return known != at_most_.end() && (known->second < bound || (or_equal && known->second == bound));
  }

  bool follows(const Term& literal) const {
    if (sources_.contains(literal)) return true;
    if (literal.is(Op::less_equal) || literal.is(Op::less)) {
      return is_below(literal[0], literal[1].value(), literal.is(Op::less_equal));
    }
    if (!literal.is(Op::logical_not) || !logic::is_comparison(literal[0])) return false;
    const Term& equation = literal[0];
    return is_below(equation[0], equation[1].value(), false) ||
           is_below(-equation[0], -equation[1].value(), false);
  }

  Term rewritten(const Term& formula) const {
    if (sources_.empty()) return formula;
    return logic::rewrite(formula, [&](const Term& term) {
      if (const auto value = values_.find(term); value != values_.end()) return value->second;
      const bool is_atom = logic::is_comparison(term) || term.is(Op::variable) || term.is(Op::application);
      if (term.sort() != Sort::boolean || !is_atom || !term.is_closed()) return term;
      if (follows(term)) return logic::boolean(true);
      return follows(logic::logical_not(term)) ? logic::boolean(false) : term;
    });
  }

  std::unordered_set<Term> sources_;
  std::map<Term, mpq_class> at_most_;
  std::unordered_map<Term, Term> values_;
};

// The ways to read a hypothesis as giving a variable its value.
std::vector<Definition> solutions(const Goal& goal, size_t index) {
  const Term& formula = goal.hypotheses[index].formula;
  std::vector<Definition> found;
  if (!formula.is(Op::equal)) return found;
  for (const Term& variable : logic::free_variables({formula})) {
    if (const auto value = logic::solve_for(variable, formula)) found.push_back({index, variable, *value});
  }
  return found;
}

// Replaces variables by the values that equations give them, and keeps those equations as they are.
Goal substituted(const Goal& goal) {
  std::unordered_set<size_t> settled;
  for (const Definition& definition : definitions(goal)) settled.insert(definition.hypothesis);
  const Terms in_folds = logic::free_variables(logic::collect(
      goal.formulas(), [](const Term& term) { return term.is_binder() && term.op() >= Op::sum; }));
  logic::Substitution values;
  std::unordered_set<Term> read;  // by the equations chosen so far
  std::unordered_set<size_t> chosen;
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    const Term& formula = goal.hypotheses[i].formula;
    if (!formula.is(Op::equal) || settled.contains(i) || formula.size() > largest_substituted_value) continue;
    const Terms variables = logic::free_variables({formula});
    if (logic::has_fold(formula) || logic::has_quantifier(formula) ||
        std::ranges::any_of(variables, [&](const Term& v) { return values.contains(v); })) {
      continue;
    }
    for (const auto& [index, variable, value] : solutions(goal, i)) {
      const bool spoils_a_fold = value.size() > 1 && is_in(variable, in_folds);
      if (spoils_a_fold || read.contains(variable)) continue;
      values.emplace(variable, value);
      read.insert(variables.begin(), variables.end());
      chosen.insert(i);
      break;
    }
  }
  if (values.empty()) return goal;
  Goal result{{}, logic::substitute(goal.conclusion, values)};
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    const Term& formula = goal.hypotheses[i].formula;
    result.assume(chosen.contains(i) ? formula : logic::substitute(formula, values));
  }
  return result;
}

bool is_evident(const Goal& goal) {
  return goal.conclusion.is_true() || logic::logical_and(goal.denial()).is_false();
}

}  // namespace

std::vector<Definition> definitions(const Goal& goal) {
  std::vector<Definition> found;
  if (!goal.has(Op::equal)) return found;
  std::unordered_map<Term, size_t> readers;
  for (const Term& formula : goal.formulas()) {
    for (const Term& variable : logic::free_variables({formula})) ++readers[variable];
  }
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    const Term& formula = goal.hypotheses[i].formula;
    if (!formula.is(Op::equal)) continue;
    for (const Term& variable : logic::free_variables({formula})) {
      const auto value = readers[variable] == 1 ? logic::solve_for(variable, formula) : std::nullopt;
      if (!value) continue;
      found.push_back({i, variable, *value});
      break;
    }
  }
  return found;
}

Goals simplify(const Goal& goal, const Arguments& /*arguments*/) {
  Goal current = flattened(skolemise(goal));
  for (size_t round = 0; round < most_simplifying_rounds && !is_evident(current); ++round) {
    const Goal solved = flattened(substituted(current));
    const Knowledge knowledge(solved);
    if (knowledge.contradictory()) return {};
    const Goal next = flattened(knowledge.applied_to(solved));
    if (next == current) break;
    current = next;
  }
  if (is_evident(current)) return {};
  return {current};
}

}  // namespace pagoda::tactics
