#include "planner/induction/recursions.hpp"

#include "logic/binder.hpp"

namespace pagoda::planner::induction {
namespace {

constexpr size_t most_unfolded_calls = 80;

}  // namespace

Recursions::Recursions(const Goal& goal) {
  for (const auto& [formula, label] : goal.hypotheses) {
    if (!logic::is_signpost(formula)) continue;
    const logic::Placeholders formals(logic::bound_sorts(formula));
    const logic::Recursion recursion = logic::read_signpost(formula, formals.variables());
    const logic::Function function = logic::function_of(recursion.call);
    std::vector<bool> varies(function.domain.size());
    logic::visit({recursion.body}, [&](const Term& term) {
      if (!term.is(Op::application) || logic::function_of(term) != function) return true;
      for (size_t i = 0; i < varies.size(); ++i) varies[i] = varies[i] || term[i] != formals[i];
      return true;
    });
    known_[function] = {formula, logic::equation_of(recursion), varies};
  }
}

bool Recursions::is_call(const Term& term) const {
  return term.is(Op::application) && known_.contains(logic::function_of(term));
}

bool Recursions::has_call(const Term& term) const {
  return term.has(Op::application) &&
         logic::any_subterm({term}, [&](const Term& part) { return is_call(part); });
}

bool Recursions::defines(const Term& formula) const {
  return logic::is_signpost(formula) ||
         std::ranges::any_of(known_, [&](const auto& entry) { return entry.second.equation == formula; });
}

Terms Recursions::totalities(const Terms& formulas) const {
  const auto says_it_ends = [&](const Term& option) {
    return option.is(Op::application) && std::ranges::any_of(known_, [&](const auto& entry) {
             return option.name().starts_with(entry.first.name + "#");
           });
  };
  Terms found;
  logic::visit(formulas, [&](const Term& term) {
    if (!term.is(Op::logical_or) || std::ranges::none_of(term.arguments(), says_it_ends)) return true;
    for (const Term& option : term.arguments()) {
      if (option.is(Op::forall) && option.is_closed()) add_once(found, option);
    }
    return true;
  });
  return found;
}

logic::Recursion Recursions::at(const Term& call) const {
  return logic::read_signpost(known_.at(logic::function_of(call)).signpost, call.arguments());
}

bool Recursions::varies(const Term& call, size_t place) const {
  return known_.at(logic::function_of(call)).varies[place];
}

Terms Recursions::calls_in(const Terms& formulas) const {
  return logic::collect(formulas, [&](const Term& term) { return is_call(term); });
}

Terms Recursions::within(const Terms& calls, int depth) const {
  Terms found = calls;
  std::vector<int> steps_left(found.size(), depth - 1);
  for (size_t i = 0; i < found.size(); ++i) {
    const logic::Recursion here = at(found[i]);
    for (const Term& inner : calls_in({here.body})) {
      const int left = steps_left[i] - (at(inner).measure.is_constant() ? 0 : 1);
      if (left >= 0 && found.size() < most_unfolded_calls && add_once(found, inner))
        steps_left.push_back(left);
    }
  }
  return found;
}

}  // namespace pagoda::planner::induction
