#include "encode/symbolic.hpp"

#include "encode/collections.hpp"
#include "logic/algebraic.hpp"
#include "support/errors.hpp"

namespace pagoda::encode {
namespace {

bool plainly_implies(const Term& known, const Term& wanted) {
  if (known == wanted) return true;
  return known.is(logic::Op::less_equal) && wanted.is(logic::Op::less_equal) && known[0] == wanted[0] &&
         logic::less_equal(known[1], wanted[1]).is_true();
}

model::Number number_of(const Term& term) {
  if (term.is_constant()) return model::Number(term.value());
  if (term.is(logic::Op::algebraic)) return logic::root_of(term).value;
  const bool is_sum = term.is(logic::Op::add);
  if (!is_sum && !term.is(logic::Op::multiply)) throw Unsupported("the solver gave no exact value");
  model::Number result = is_sum ? 0 : 1;
  for (const Term& part : term.arguments()) {
    result = is_sum ? result + number_of(part) : result * number_of(part);
  }
  return result;
}

}  // namespace

Value::Value(Term scalar) : content_(std::move(scalar)) {
  if (!term()) throw InternalError("a value is made of no term");
}

const Term& Value::term() const {
  if (const Term* scalar = std::get_if<Term>(&content_)) return *scalar;
  throw InternalError("the encoder read a value of another kind as a term");
}

const Collection& Value::collection() const {
  if (const auto* items = std::get_if<std::shared_ptr<const Collection>>(&content_)) return **items;
  throw InternalError("the encoder read a value of another kind as a bag or a sequence");
}

logic::Sort sort_of(const model::Type& type) {
  if (type.is_collection()) throw Unsupported("a bag or a sequence is used where proofs need a plain value");
  if (type.kind == model::Type::Kind::boolean) return logic::Sort::boolean;
  return type.kind == model::Type::Kind::real ? logic::Sort::real : logic::Sort::integer;
}

Terms formal_subscripts(const std::vector<model::Binder>& indices) {
  Terms formals;
  for (const auto& index : indices) {
    formals.push_back(
        logic::variable("#index" + std::to_string(formals.size()), sort_of(index.domain->type)));
  }
  return formals;
}

Value choose(const Term& condition, const Value& then, const Value& otherwise) {
  if (condition.is_true() || then == otherwise) return then;
  if (condition.is_false()) return otherwise;
  if (then.is_collection()) return collections::choose(condition, then, otherwise);
  return logic::conditional(condition, then.term(), otherwise.term());
}

Term same(const Value& a, const Value& b) {
  if (a == b) return logic::boolean(true);
  return a.is_collection() ? collections::equal(a, b) : logic::equal(a.term(), b.term());
}

Term beyond(const Term& known, const Term& formula) {
  if (formula.is_true()) return formula;
  const Terms facts = logic::conjuncts(known);
  Terms rest = logic::conjuncts(formula);
  std::erase_if(rest, [&](const Term& part) {
    return std::ranges::any_of(facts, [&](const Term& fact) { return plainly_implies(fact, part); });
  });
  return logic::logical_and(rest);
}

Term provided(const Term& condition, const Term& formula) {
  return logic::implies(condition, beyond(condition, formula));
}

struct Frame::Local {
  size_t slot;
  Value value;
  std::shared_ptr<const Local> outer;
};

Frame Frame::at(StatePtr state) const {
  Frame moved = *this;
  moved.now = std::move(state);
  return moved;
}

Frame Frame::with(const model::Binder& binder, Value value) const {
  Frame inner = *this;
  inner.locals_ = std::make_shared<const Local>(Local{binder.slot, std::move(value), locals_});
  return inner;
}

Frame Frame::with(const std::vector<model::Binder>& binders, const Values& values) const {
  Frame inner = *this;
  for (size_t i = 0; i < binders.size(); ++i) inner = inner.with(binders[i], values.at(i));
  return inner;
}

const Value& Frame::local(size_t slot) const {
  for (const Local* local = locals_.get(); local != nullptr; local = local->outer.get()) {
    if (local->slot == slot) return local->value;
  }
  throw InternalError("the encoder met a name that is not bound");
}

Value lift(const model::Type& type, const model::Value& value) {
  if (type.is_collection()) {
    return collections::of(
        type, mapped(value.items(), [&](const auto& item) { return lift(*type.element, item); }));
  }
  if (type.kind == model::Type::Kind::boolean) return logic::boolean(value.truth());
  const model::Number& number = value.number();
  if (!number.is_rational()) return logic::algebraic(number.minimal_polynomial(), number.root_index());
  return logic::number(number.rational(), sort_of(type));
}

Values lift(const std::vector<model::Binder>& binders, const model::Values& values) {
  Values lifted;
  for (size_t i = 0; i < values.size(); ++i) lifted.push_back(lift(binders.at(i).domain->type, values[i]));
  return lifted;
}

model::Value concrete(const Value& value, const model::Type& type, const logic::Model& model) {
  if (value.is_collection()) return collections::concrete(value, type, model);
  return number_of(model.evaluate(value.term()));
}

}  // namespace pagoda::encode
