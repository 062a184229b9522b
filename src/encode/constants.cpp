#include "encode/constants.hpp"

#include "encode/collections.hpp"
#include "logic/algebraic.hpp"
#include "support/errors.hpp"

namespace pagoda::encode {

namespace {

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

Value lift(const model::Type& type, const model::Value& value) {
  if (type.is_collection()) {
    Values items;
    for (const auto& item : value.items()) items.push_back(lift(*type.element, item));
    return collections::of(type, items);
  }
  if (type.kind == model::Type::Kind::boolean) return logic::boolean(value.truth());
  const model::Number& number = value.number();
  if (!number.is_rational()) return logic::algebraic(number.minimal_polynomial(), number.root_index());
  return logic::number(number.rational(), sort_of(type));
}

Values lift(const std::vector<model::Binder>& binders, const model::Values& values) {
  Values lifted;
  lifted.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) lifted.push_back(lift(binders.at(i).domain->type, values[i]));
  return lifted;
}

model::Value concrete(const Value& value, const model::Type& type, const logic::Model& model) {
  if (value.is_collection()) return collections::concrete(value, type, model);
  return number_of(model.evaluate(value.term()));
}

}  // namespace pagoda::encode
