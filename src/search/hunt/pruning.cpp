#include <algorithm>

#include "model/describe.hpp"
#include "search/hunt/planning.hpp"

namespace pagoda::search {
namespace {

using model::Expr;
using model::Form;
using model::Op;

bool is_same_quantity(const model::Spec& spec, const model::ExprPtr& a, const model::ExprPtr& b) {
  const Expr& left = *unwrapped(spec, a);
  const Expr& right = *unwrapped(spec, b);
  return &left == &right ||
         (left.span.source && right.span.source && model::quote(left.span) == model::quote(right.span));
}

}  // namespace

Pruning::Pruning(const evidence::Question& question, model::Interpreter& interpreter,
                 const std::vector<Conjunct>& goal, const model::State& start)
    : interpreter_(interpreter), splitter_(interpreter), start_(start) {
  for (const evidence::Fact& fact : question.facts) {
    const model::Claim& claim = question.spec->claims[fact.claim];
    const int direction = row_of(claim.form).trend.direction;
    if (direction == 0 || !interpreter.holds(claim.restriction)) continue;
    bound_by_comparisons(claim.subject, direction < 0, goal);
    if (direction < 0) bound_by_weights(claim.subject, goal);
  }
}

model::Number Pruning::value_in(const Expr& quantity, const model::State& state) {
  return interpreter_.evaluate(quantity, {.now = &state, .start = &start_}).number();
}

void Pruning::bound_by_comparisons(const model::ExprPtr& quantity, bool falls,
                                   const std::vector<Conjunct>& goal) {
  for (const Conjunct& part : goal) {
    const Op op = part.expr->op;
    if (part.only_if != nullptr ||
        (op != Op::less && op != Op::less_equal && (op != Op::equal || !part.wanted)))
      continue;
    for (const size_t side : {size_t{0}, size_t{1}}) {
      const model::ExprPtr& other = part.expr->operands[1 - side];
      const bool is_the_larger = (side == 1) == part.wanted;
      if ((op != Op::equal && is_the_larger != falls) || !splitter_.is_fixed(other) ||
          !is_same_quantity(interpreter_.spec(), part.expr->operands[side], quantity)) {
        continue;
      }
      part.bind(interpreter_);
      bounds_.push_back({quantity, falls, interpreter_.evaluate(*other).number()});
    }
  }
}

model::Number Pruning::exact_weight(const Expr& quantity, const Literal& literal) {
  const auto& [variable, index] = literal.cell;
  if (interpreter_.spec().variables[variable].domain->type.kind != model::Type::Kind::boolean ||
      !literal.value.truth())
    return 0;
  model::State state = start_;
  interpreter_.write(state, variable, index, model::Value::boolean(true));
  const model::Number with = value_in(quantity, state);
  interpreter_.write(state, variable, index, model::Value::boolean(false));
  return with - value_in(quantity, state);
}

// If no weight is negative, the sum is at least that of the cells which the goal fills.
void Pruning::bound_by_weights(const model::ExprPtr& quantity, const std::vector<Conjunct>& goal) {
  const Expr& sum = *unwrapped(interpreter_.spec(), quantity);
  if (sum.op != Op::fold || (sum.fold != model::Fold::sum && sum.fold != model::Fold::count)) return;
  model::Number needed = 0;
  for (const Conjunct& part : goal) {
    const auto literal = splitter_.literal_of(part);
    const model::Number weight = literal ? exact_weight(sum, *literal) : 0;
    if (weight < 0) return;
    needed = needed + weight;
  }
  const model::Number available = value_in(sum, start_);
  // A start that falls short is a sign of negative weights, or else a matter for a proof.
  if (needed == 0 || available < needed) return;
  bounds_.push_back({quantity, true, needed});
  if (!weighted_ || sum.fold == model::Fold::sum) {
    weighted_ = quantity;
    starting_weight_ = available.approximate();
  }
}

double Pruning::weight_of(const Literal& literal) {
  return weighted_ ? exact_weight(*weighted_, literal).approximate() : 0;
}

bool Pruning::is_hopeless(const model::State& state) {
  return std::ranges::any_of(bounds_, [&](const Bound& bound) {
    const model::Number value = value_in(*bound.quantity, state);
    return bound.falls ? value < bound.needed : value > bound.needed;
  });
}

}  // namespace pagoda::search
