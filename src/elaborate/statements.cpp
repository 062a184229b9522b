
#include <utility>

#include "elaborate/operators.hpp"
#include "elaborate/terms.hpp"

namespace pagoda::elaborate {
namespace {

using Kind = model::Statement::Kind;

std::string unchangeable_help(Op op) {
  if (op == Op::local) return "an argument or a `let` keeps its value; name a new one with `let`";
  return op == Op::parameter || op == Op::constant
             ? "it is fixed during a game; declare it with `var` to change it"
             : "";
}

}  // namespace

model::Block Terms::block(const std::vector<syntax::Statement>& statements) {
  const Scope::Frame frame(scope);
  model::Block result;
  Attempts attempts;
  for (auto each = statements.begin(); each != statements.end(); ++each) {
    if (attempts.make([&] { add_statement({each, statements.end()}, result); })) continue;
    if (each->kind != syntax::Statement::Kind::let) continue;
    scope.spoil(each->word);
    for (const Node& part : each->targets) scope.spoil(part.word);
  }
  attempts.conclude();
  return result;
}

// Adds the first of `rest`, which runs to the end of its block.
void Terms::add_statement(std::span<const syntax::Statement> rest, model::Block& result) {
  const syntax::Statement& each = rest.front();
  if (each.is_broken) give_up();
  const auto stored_later = [&] { return stored_in(rest.subspan(1)); };
  const auto lets = each.kind == syntax::Statement::Kind::let
                        ? let_compound(each.word, each.targets, each.values[0], stored_later)
                        : std::nullopt;
  if (lets) {
    append(result, loop_over(*lets, nullptr, {}, each.span));
  } else if (each.kind == syntax::Statement::Kind::loop) {
    for (model::Statement& part : loop(each)) result.push_back(std::move(part));
  } else if (each.kind != syntax::Statement::Kind::assign) {
    result.push_back(statement(each));
  } else if (!change_tuple_bag(each, result)) {
    append(result, stores(each));
  }
}

model::Statement Terms::statement(const syntax::Statement& written) {
  using Written = syntax::Statement::Kind;
  if (written.kind == Written::again) return {.kind = Kind::again, .span = written.span};
  if (written.kind == Written::let) {
    const ExprPtr value = expression(written.values[0]);
    const Binder name = bind(written.word, whole_domain(value->type, written.word.span));
    return {.kind = Kind::let, .binder = name, .value = value, .span = written.span};
  }
  model::Statement result{.kind = written.kind == Written::branch ? Kind::branch : Kind::require,
                          .span = written.span};
  attempt_each([&] { result.value = expression(written.values[0], bool_type); },
               [&] { result.body = block(written.body); },
               [&] { result.otherwise = block(written.otherwise); });
  return result;
}

model::Block Terms::loop(const syntax::Statement& written) {
  const Scope::Frame frame(scope);
  stored_in_loop_ = stored_in(written.body);
  Attempts attempts;
  Bound bound;
  attempts.make([&] { bound = bind(written.bindings, Use::loop); });
  stored_in_loop_.reset();
  if (!written.values.empty())
    attempts.make([&] { bound.conditions.push_back(expression(written.values[0], bool_type)); });
  model::Block body;
  attempts.make([&] { body = block(written.body); });
  attempts.conclude();
  return loop_over(bound.binders, conjoin(bound.conditions, written.span), std::move(body), written.span);
}

model::Block Terms::loop_over(std::vector<Binder> binders, const ExprPtr& condition, model::Block body,
                              const Span& span) {
  const auto wrap = [&](model::Statement outer) {
    outer.body = std::exchange(body, {});
    body.push_back(std::move(outer));
  };
  if (condition) wrap({.kind = Kind::branch, .value = condition, .span = span});
  for (auto binder = binders.rbegin(); binder != binders.rend(); ++binder) {
    if (!binder->is_let) {
      wrap({.kind = Kind::loop, .binder = *binder, .span = span});
      continue;
    }
    const ExprPtr value = binder->domain->members[0];
    binder->domain = whole_domain(value->type, value->span);
    body.insert(body.begin(),
                model::Statement{.kind = Kind::let, .binder = *binder, .value = value, .span = span});
  }
  footprints.of(body);
  return body;
}

model::Statement Terms::assignment(const syntax::Statement& written) {
  model::Statement result{.span = written.span};
  for (size_t i = 0; i < written.targets.size(); ++i) {
    const syntax::Node& node = written.targets[i];
    if (node.primed || (!node.children.empty() && node.children[0].primed)) {
      fail(node.span, "a move stores in the variable itself", "leave out the prime");
    }
    if (is_tuple(node)) {
      store_tuple(written, i, result);
      continue;
    }
    const ExprPtr target = expression(node);
    ExprPtr value = expression(written.values[i]);
    if (written.word.text != "=") {
      if (target->type == int_type) value = typing.convert(value, int_type);
      value = apply_binary(typing, {written.word.text.substr(0, 1), written.word.span}, target, value,
                           written.span);
    }
    store(target, value, result);
  }
  return result;
}

void Terms::store(const ExprPtr& target, ExprPtr value, model::Statement& result) {
  const Span& span = target->span;
  if (target->op == Op::variable) {
    const std::string& name = spec_.variables[target->index].name;
    if (const auto view = model::view_of(spec_, name); view && view->kind == model::View::Kind::set)
      fail(span, "a set has no cells to store in", "write `" + name + " += x` or `" + name + " -= x`");
    result.targets.push_back(target);
    result.values.push_back(typing.convert(value, target->type));
    return;
  }
  if (target->op != Op::item && target->op != Op::slice) {
    fail(span, "only a variable can be changed", unchangeable_help(target->op));
  }
  const ExprPtr& sequence = target->operands[0];
  const ExprPtr& low = target->operands[1];
  const Type& type = sequence->type;
  if (target->op == Op::item || !typing.fits(value, type)) {
    const bool one_item =
        target->op == Op::item || !value->type.is_collection() || type.element->is_collection();
    if (one_item) value = make(Op::collection, type, {typing.convert(value, *type.element)}, value->span);
  }
  const ExprPtr end = target->op == Op::item ? make_offset(low, 1) : target->operands[2];
  const ExprPtr before = make(Op::slice, type, {sequence, make_literal(int_type, 0, span), low}, span);
  // Where the part ends before it begins, the place is -1, so that the store faults as reading the part does.
  const ExprPtr rest =
      target->op == Op::item
          ? end
          : make(Op::conditional, int_type,
                 {make(Op::less_equal, bool_type, {low, end}, span), end, make_literal(int_type, -1, span)},
                 span);
  value = make_joined(Op::join, type,
                      {before, typing.convert(value, type), slice_of(sequence, rest, nullptr, span)}, span);
  footprints.of(value);
  store(sequence, value, result);
  // That is a store of the whole, which would undo an earlier one in the statement.
  if (std::ranges::count(result.targets, result.targets.back()->index, &Expr::index) > 1) {
    fail(span, "one statement can change only one part of a sequence",
         "keep an old value with `let`, and store the parts one after the other");
  }
}

}  // namespace pagoda::elaborate
