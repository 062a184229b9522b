// Chooses facts about xor: the automaton refutes a few of the literals that a model relies on.
#include <algorithm>

#include "planner/lemmas.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

constexpr size_t most_xor_unknowns = 9;

std::set<Term> unknowns_in(const Terms& terms) {
  std::set<Term> unknowns;
  logic::visit(terms, [&](const Term& term) {
    const bool is_unknown = term.is(Op::variable) || term.is(Op::application) || logic::is_nonlinear(term);
    if (is_unknown) unknowns.insert(term);
    return !is_unknown;
  });
  return unknowns;
}

bool is_impossible(const Terms& literals) try {
  return tactics::holds_in_binary(logic::logical_not(logic::logical_and(literals)));
} catch (const Unsupported&) {
  return false;
}

// The literals that share unknowns with `seed`, those with xor first, while the unknowns are few.
Terms literals_near(const Term& seed, Terms literals) {
  std::stable_partition(literals.begin(), literals.end(),
                        [](const Term& literal) { return literal.has(Op::bitwise_xor); });
  std::set<Term> unknowns = unknowns_in({seed});
  Terms near;
  for (int pass = 0; pass < 2; ++pass) {
    std::erase_if(literals, [&](const Term& literal) {
      std::set<Term> all = unknowns_in({literal});
      const size_t own = all.size();
      all.insert(unknowns.begin(), unknowns.end());
      const bool unrelated = all.size() == own + unknowns.size() && !literal.has(Op::bitwise_xor);
      if (unrelated || all.size() > std::max(most_xor_unknowns, unknowns.size())) return false;
      unknowns = all;
      near.push_back(literal);
      return true;
    });
  }
  return near;
}

// The solver may know these for reasons that the automaton cannot see.
Terms coincidences(const std::set<Term>& unknowns, LinearModel& model) {
  Terms found;
  std::map<Term, Term> first_with_value;
  for (const Term& unknown : unknowns) {
    if (unknown.sort() != Sort::integer) continue;
    if (model.number(unknown) >= 0) found.push_back(logic::less_equal(logic::integer(0), unknown));
    const auto [first, is_new] = first_with_value.try_emplace(model(unknown), unknown);
    if (!is_new) found.push_back(logic::equal(first->second, unknown));
  }
  return found;
}

Term fact_against(Terms literals) {
  for (size_t i = literals.size(); i-- > 0;) {
    Terms fewer = literals;
    fewer.erase(fewer.begin() + static_cast<long>(i));
    if (is_impossible(fewer)) literals = fewer;
  }
  return tactics::fact("binary", {logic::logical_not(logic::logical_and(literals))});
}

}  // namespace

Terms xor_facts(const Terms& literals, LinearModel& model) {
  Terms facts;
  for (const Term& term : logic::collect(literals, Op::bitwise_xor)) {
    Terms values;
    Terms at_values;
    for (const Term& operand : term.arguments()) {
      values.push_back(model(operand));
      at_values.push_back(logic::equal(operand, values.back()));
    }
    const Term right = logic::bitwise_xor(values);
    if (right == model(term)) continue;
    Terms near = literals_near(term, literals);
    append(near, coincidences(unknowns_in(near), model));
    if (is_impossible(near)) return {fact_against(near)};
    at_values.push_back(logic::not_equal(term, right));
    if (is_impossible(at_values))
      facts.push_back(tactics::fact("binary", {logic::logical_not(logic::logical_and(at_values))}));
  }
  return facts;
}

}  // namespace pagoda::planner
