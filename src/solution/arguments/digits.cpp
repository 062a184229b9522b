// Bouton's step: some term of a nim-sum can be lowered so that the sum takes any smaller value.
#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

bool is_nim_sum(const ExprPtr& part) {
  return part->op == Op::bitwise_xor || (is_fold(part, Fold::xorsum) && is_true(part->operands[0]));
}

}  // namespace

std::optional<Lowering> lowering_for(const Scene& scene, const ExprPtr& wanted) {
  const ExprPtr aim = scene.resolved(wanted);
  if (aim->op != Op::equal || std::ranges::none_of(aim->operands, is_nim_sum)) return std::nullopt;
  Algebra& algebra = scene.algebra();
  const size_t side = is_nim_sum(aim->operands[0]) ? 0 : 1;
  const ExprPtr &sum = aim->operands[side], &target = aim->operands[1 - side];
  const ExprPtr change = algebra.simplified(apply(Op::bitwise_xor, {sum, target}));
  const Exprs terms = sum->op == Op::fold ? Exprs{sum->operands[1]} : operands_of(Op::bitwise_xor, sum);
  const auto over_terms = [&](Fold kind, const Rewrite& said) {
    return sum->op == Op::fold ? fold(kind, sum->binders, nullptr, said(terms[0]))
                               : (kind == Fold::forall ? all_of : any_of)(mapped(terms, said));
  };
  const ExprPtr is_above = value_of(target) == Number(0)
                               ? negation(equal(sum, target))
                               : all_of({at_most(number(0), target), less(target, sum)});
  if (!scene.check(is_above) ||
      !scene.check(over_terms(Fold::forall, [](const ExprPtr& term) { return at_most(number(0), term); })))
    return std::nullopt;
  const ExprPtr some = over_terms(Fold::exists, [&](const ExprPtr& term) {
    const ExprPtr lower = algebra.simplified(apply(Op::bitwise_xor, {term, change}));
    return all_of({at_most(number(0), lower), less(lower, term)});
  });
  return Lowering{some,
                  scene.desk().say("We know that {}, and no term of that sum is negative. Take the highest "
                                   "binary digit in which {} differs from {}. It is 1 in the "
                                   "sum, which is the larger, so it is 1 in some term. Adding {} to that "
                                   "term without carrying turns this digit to 0 and leaves the higher "
                                   "ones alone, so the term gets smaller.",
                                   is_above, sum, target, change)};
}

}  // namespace pagoda::solution
