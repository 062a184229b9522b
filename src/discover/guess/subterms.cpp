// Collects the terms and conditions that a spec itself uses.
#include "discover/guess/vocabulary.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_visits = 3000;
constexpr int largest_subterm = 100;  // in operators and leaves

bool folds_endlessly(const model::Spec& spec, const Term& term, int depth) {
  return term.contains([&](const Term& part) {
    if (part.is(Op::call) && depth < 3 &&
        folds_endlessly(spec, spec.definitions[part->index].body, depth + 1))
      return true;
    return std::ranges::any_of(part->binders,
                               [](const model::Binder& one) { return !model::is_finite(*one.domain); });
  });
}

bool is_measurable(const model::Spec& spec, const Term& term) {
  int size = 0;
  const bool is_long = term.contains([&](const Term&) { return ++size > largest_subterm; });
  spend(size);
  if (is_long) return false;
  const model::Reads reads = model::reads_of(spec, term.expr());
  return reads.state() && reads.free_slots.empty() && !reads.primes && !reads.start && !reads.stuck &&
         !folds_endlessly(spec, term, 0);
}

// Sums and connectives are left out, since guesses make their own.
void note_subterm(const Term& term, Subterms& found) {
  const bool linear = term.is(Op::add) || term.is(Op::subtract) || term.is(Op::negate) ||
                      term.is(Op::to_real) || (term.is(Op::multiply) && term.operand(0).is(Op::literal));
  const bool connective =
      term.is(Op::logical_and) || term.is(Op::logical_or) || term.is(Op::implies) || term.is(Op::logical_not);
  if (term.is_number() && !linear) found.numbers.push_back(term);
  if (term.is_bool() && !connective) found.conditions.push_back(term);
  if ((term.is(Op::less) || term.is(Op::less_equal)) && term.operand(0).is_int())
    found.gaps.push_back(term.operand(1) - term.operand(0));
}

}  // namespace

Subterms subterms_of(const model::Spec& spec, const model::Claim& claim) {
  Subterms found;
  size_t visits = 0;
  const std::function<void(const model::ExprPtr&)> visit = [&](const model::ExprPtr& expr) {
    if (!expr || ++visits > most_visits) return;
    if (is_measurable(spec, expr)) note_subterm(expr, found);
    model::for_each_child(*expr, visit);
  };
  for (size_t index = 0; index < spec.definitions.size(); ++index) {
    const model::Definition& definition = spec.definitions[index];
    const Term call = elaborate::make_reference(Op::call, definition.body->type, index, {}, {});
    if (definition.arguments.empty() && is_measurable(spec, call)) {
      note_subterm(call, found);
      model::for_each_child(*definition.body, visit);
    } else {
      visit(definition.body);
    }
  }
  visit(claim.subject);
  visit(claim.hints.keeping);
  std::ranges::for_each(claim.hints.measure, visit);
  for_each_rule(spec, visit);
  return {merged({found.numbers}), merged({found.conditions}), merged({found.gaps})};
}

}  // namespace pagoda::discover
