// A sum of products makes each guess about the other sums dear, and is often beside the point.
#include "logic/abstraction.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/saturation.hpp"

namespace pagoda::planner::sums {

namespace {

bool is_sum_of_products(const Term& term) {
  return term.is(Op::sum) && logic::any_subterm({term}, [](const Term& part) {
           return part.is(Op::multiply) && logic::is_nonlinear(part) && part.has(Op::application);
         });
}

bool has_sum_of_products(const Term& formula) { return logic::any_subterm({formula}, is_sum_of_products); }

}  // namespace

Outcome prove_linear_part(const logic::Goal& goal, const Search& search) {
  const Terms denial = goal.denial();
  const auto bounds_linear_sum = [](const Term& fact) {
    return fact.has(Op::sum) && !fact.is(Op::equal) && !has_sum_of_products(fact);
  };
  if (!std::ranges::any_of(denial, has_sum_of_products) || !std::ranges::any_of(denial, bounds_linear_sum))
    return {};
  const Term wanted = has_sum_of_products(goal.conclusion) ? logic::boolean(false) : goal.conclusion;
  return search.by("have", Words().term(wanted).text(), goal, [&](const logic::Goal& part, size_t index) {
    if (index > 0) return search.prove_arithmetic(part);
    Chain chain(part, search);
    drop_hypotheses(chain, has_sum_of_products);
    return chain.conclude(Saturation(chain.goal(), search, true).run({}, search));
  });
}

}  // namespace pagoda::planner::sums
