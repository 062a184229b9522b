// What a term will be a few moves on, where the rules leave no choice. A quantity that falls only over k
// moves gives a measure: the sum of its next k values.
#include "discover/endings/features.hpp"
#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"

namespace pagoda::discover::endings {
namespace {

constexpr int kMovesAhead = 3;
constexpr int kLargestTerm = 300;  // in operators and leaves

bool is_too_large(const Term& term) {
  int size = 0;
  return term.contains([&](const Term&) { return ++size > kLargestTerm; });
}

Term with_values(const Term& term, const std::vector<model::ExprPtr>& names,
                 const std::vector<model::ExprPtr>& values) {
  if (!term) return term;
  spend(1);
  for (size_t i = names.size(); i-- > 0;) {
    if (term == names[i]) return values[i];
  }
  model::Expr copy = *term.expr();
  for (model::ExprPtr& operand : copy.operands) operand = with_values(operand, names, values).expr();
  return elaborate::share(std::move(copy));
}

// It misses what defs and varying subscripts read, but the samples will tell.
Term after(const model::Block& block, Term term) {
  using Kind = model::Statement::Kind;
  for (auto one = block.rbegin(); one != block.rend(); ++one) {
    if (!term || one->kind == Kind::loop || is_too_large(term)) return {};
    if (one->kind == Kind::assign) term = with_values(term, one->targets, one->values);
    if (one->kind == Kind::let) term = replaced(term, local(one->binder), one->value);
    if (one->kind == Kind::branch)
      term = choice(one->value, after(one->body, term), after(one->otherwise, term));
  }
  return term && !is_too_large(term) ? term : Term();
}

// Without `may_end`, the last move is made whether it is legal or not.
Term after_a_move(const model::Spec& spec, const Term& term, bool may_end) {
  Term result = may_end ? term : Term();
  for (auto move = spec.moves.rbegin(); move != spec.moves.rend(); ++move) {
    const Term own = move->arguments.empty() ? after(move->body, term) : Term();
    if (!own) return {};
    result = result && move->guard ? choice(move->guard, own, result) : own;
  }
  return result;
}

}  // namespace

Terms terms_ahead(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  const Terms numbers = spread(number_terms(samples, 8), 8);
  if (numbers.empty()) return {};
  Terms guards;
  for (const model::Move& move : spec.moves) guards.push_back(move.guard ? move.guard : truth(true));
  Terms terms;
  const auto follow = [&](Term term, bool may_end) {
    for (int made = 0; made <= kMovesAhead && term; ++made) {
      terms.push_back(term);
      term = after_a_move(spec, term, may_end);
    }
  };
  follow(chain(Op::maximum, numbers), false);
  follow(chain(Op::maximum, mapped(numbers, absolute)), false);
  follow(indicator(disjunction(guards)), true);
  for (const Term& number : spread(numbers, 3)) follow(number, false);
  return merged({terms});
}

}  // namespace pagoda::discover::endings
