#include "rules/slots.hpp"

#include "logic/binder.hpp"
#include "model/inspect.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

// The encoding has no one row of slots for such a bag. Here each value of the binders is a slot.
bool is_gathered_from_a_board(const model::Expr& expr) {
  return expr.op == model::Op::fold && expr.type.kind == model::Type::Kind::bag && expr.binders.size() > 1 &&
         expr.fold == model::Fold::collect;
}

encode::Range cells_of(encode::Encoder& encoder, const model::Expr& gathered, const encode::Frame& frame) {
  const auto is_finite = [](const model::Binder& binder) { return model::is_finite(*binder.domain); };
  const encode::Bindings bindings = encoder.bind(gathered.binders, frame, {});
  if (!std::ranges::all_of(gathered.binders, is_finite) || bindings.cases.size() != 1)
    throw Unsupported("a bag in a measure must be gathered over finite domains that are not empty");
  const encode::Binding& cell = bindings.cases[0];
  return {cell.variables,
          logic::logical_and({cell.condition, encoder.condition(gathered.operands[0], cell.frame).term()}),
          encoder.encode(*gathered.operands[1], cell.frame).value};
}

// Any numbering of its slots gives the same bag. In this one, what comes after a change of length keeps its
// slot.
void number_from_end(Slots& bag) {
  if (bag.slot[0].sort() != logic::Sort::integer) return;
  const Terms last = logic::bounds_of(bag.slot[0], bag.is_live).upper;
  if (last.empty()) return;
  for (Term* part : {&bag.is_live, &bag.item})
    *part = logic::substitute(*part, bag.slot, {last[0] - bag.slot[0]});
}

}  // namespace

Slots slots_of(Context& context, const model::Expr& collection, const encode::Frame& frame) {
  encode::Encoder& encoder = context.encoder();
  Slots slots{.is_bag = collection.type.kind == model::Type::Kind::bag};
  encode::Range items;
  if (is_gathered_from_a_board(collection)) {
    items = cells_of(encoder, collection, frame);
  } else {
    const encode::Value value = encoder.encode(collection, frame).value;
    items = encode::collections::items(value, [&](logic::Sort sort) { return encoder.fresh(sort); });
    slots.size = encode::collections::size(value);
  }
  if (items.value.is_collection()) throw Unsupported("proofs do not cover collections of collections");
  const Term item = items.value.term();
  const Term number = item.sort() == logic::Sort::boolean ? logic::to_int(item) : item;
  slots.slot = items.variables;
  slots.is_live = items.condition;
  slots.item = context.arguments().has("rising") ? -number : number;
  if (slots.is_bag && slots.slot.size() == 1 && context.arguments().has("from_end")) number_from_end(slots);
  return slots;
}

model::ExprPtr stand_in_for(const model::ExprPtr& part) {
  if (!is_gathered_from_a_board(*part)) return part;
  model::Expr each = *part;
  each.type = {};
  each.fold = model::Fold::forall;
  each.operands[1] =
      std::make_shared<const model::Expr>(model::Expr{.op = model::Op::equal,
                                                      .type = each.type,
                                                      .operands = {part->operands[1], part->operands[1]},
                                                      .span = part->span});
  return std::make_shared<const model::Expr>(std::move(each));
}

}  // namespace pagoda::rules
