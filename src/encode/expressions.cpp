#include "encode/expressions.hpp"

#include "encode/constants.hpp"
#include "logic/binder.hpp"
#include "model/evaluator.hpp"
#include "model/inspect.hpp"
#include "support/errors.hpp"

namespace pagoda::encode {

namespace {

constexpr size_t max_encoding_steps = 400'000;

const StatePtr& state_read(const model::Expr& expr, const Frame& frame) {
  const StatePtr& state = expr.primed ? frame.next : frame.now;
  if (!state) throw Unsupported("an expression reads the state where there is none");
  return state;
}

Term is_natural(const Term& term) { return logic::less_equal(logic::integer(0), term); }
Term is_nonzero(const Term& term) { return logic::not_equal(term, logic::number(0, term.sort())); }

Encoded encode_power(const Term& base, const Term& exponent, const model::Type& type) {
  const bool is_real = type.kind == model::Type::Kind::real;
  return {logic::power(base, exponent),
          is_real ? logic::logical_or({is_nonzero(base), is_natural(exponent)}) : is_natural(exponent)};
}

Encoded encode_binary(const model::Expr& expr, const Term& a, const Term& b) {
  using model::Op;
  switch (expr.op) {
    case Op::iff: return {logic::equal(a, b)};
    case Op::less: return {logic::less(a, b)};
    case Op::less_equal: return {logic::less_equal(a, b)};
    case Op::add: return {a + b};
    case Op::subtract: return {a - b};
    case Op::multiply: return {a * b};
    case Op::divide: return {logic::divide(a, b), is_nonzero(b)};
    case Op::floor_divide: return {logic::floor_divide(a, b), is_nonzero(b)};
    case Op::modulo: return {logic::modulo(a, b), is_nonzero(b)};
    case Op::power: return encode_power(a, b, expr.type);
    case Op::bitwise_xor:
      return {logic::bitwise_xor({a, b}), logic::logical_and({is_natural(a), is_natural(b)})};
    case Op::minimum: return {logic::minimum(a, b)};
    case Op::maximum: return {logic::maximum(a, b)};
    case Op::gcd: return {logic::gcd(a, b)};
    default: throw InternalError("the encoder met an unknown operator");
  }
}

Value table_entry(const std::vector<Encoded>& entries, const std::vector<size_t>& shape,
                  const Values& subscripts, size_t axis, size_t row) {
  if (axis == shape.size()) return entries.at(row).value;
  const auto entry = [&](size_t i) {
    return table_entry(entries, shape, subscripts, axis + 1, row * shape[axis] + i);
  };
  const Term& subscript = subscripts[axis].term();
  if (subscript.is_constant()) {
    const mpz_class place = subscript.value().get_num();
    return entry(place >= 0 && place < shape[axis] ? place.get_ui() : shape[axis] - 1);
  }
  Value result = entry(shape[axis] - 1);
  for (size_t i = shape[axis] - 1; i-- > 0;) {
    result = choose(logic::equal(subscript, logic::integer(i)), entry(i), result);
  }
  return result;
}

}  // namespace

Expressions::Expressions(model::SpecPtr spec, Terms parameters, Deadline deadline, std::string prefix)
    : spec_(std::move(spec)),
      prefix_(std::move(prefix)),
      parameters_(std::move(parameters)),
      deadline_(std::move(deadline)) {}

Term Expressions::fresh(logic::Sort sort) {
  return logic::variable(prefix_ + "#" + std::to_string(fresh_count_++), sort);
}

void Expressions::count_work() {
  if (++work_ > max_encoding_steps)
    throw Unsupported("the rules are too large to be written out as formulas");
  if (work_ % 256 == 0) deadline_.enforce();
}

Encoded Expressions::condition(const model::ExprPtr& expr, const Frame& frame) {
  return expr ? encode(*expr, frame) : Encoded{logic::boolean(true)};
}

Encoded Expressions::encode(const model::Expr& expr, const Frame& frame) {
  using model::Op;
  count_work();
  switch (expr.op) {
    case Op::literal: return {lift(expr.type, expr.value)};
    case Op::parameter: return {parameters_.at(expr.index)};
    case Op::local: return {frame.local(expr.index)};
    case Op::turn: return {logic::to_int(state_read(expr, frame)->second)};
    case Op::stuck: return {stuck(state_read(expr, frame))};
    case Op::start: return encode(*expr.operands[0], frame.at(frame.start));
    case Op::logical_and:
    case Op::logical_or:
    case Op::implies:
    case Op::conditional: return encode_connective(expr, frame);
    case Op::fold: return encode_fold(expr, frame);
    case Op::path: return encode_path(expr, frame);
    default: break;
  }
  Values operands;
  Terms defined;
  for (const auto& operand : expr.operands) {
    Encoded encoded = encode(*operand, frame);
    operands.push_back(std::move(encoded.value));
    defined.push_back(std::move(encoded.defined));
  }
  Encoded result = encode_operation(expr, operands, frame);
  defined.push_back(result.defined);
  return {result.value, logic::logical_and(defined)};
}

// A later operand can fault only if it is needed.
Encoded Expressions::encode_connective(const model::Expr& expr, const Frame& frame) {
  using model::Op;
  Encoded left = encode(*expr.operands[0], frame);
  if (expr.op == Op::conditional) {
    const Term& test = left.term();
    const Encoded then = encode(*expr.operands[test.is_false() ? 2 : 1], frame);
    if (test.is_constant()) return {then.value, logic::logical_and({left.defined, then.defined})};
    const Encoded otherwise = encode(*expr.operands[2], frame);
    return {choose(test, then.value, otherwise.value),
            logic::logical_and({left.defined, provided(test, then.defined),
                                provided(logic::logical_not(test), otherwise.defined)})};
  }
  const bool is_and = expr.op == Op::logical_and;
  if (expr.op == Op::implies) left.value = logic::logical_not(left.term());
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const Term needed = is_and ? left.term() : logic::logical_not(left.term());
    if (needed.is_false()) break;
    const Encoded right = encode(*expr.operands[i], frame);
    const Terms both{left.term(), right.term()};
    left = {is_and ? logic::logical_and(both) : logic::logical_or(both),
            logic::logical_and({left.defined, provided(needed, beyond(left.defined, right.defined))})};
  }
  return left;
}

Encoded Expressions::encode_operation(const model::Expr& expr, const Values& operands, const Frame& frame) {
  using model::Op;
  switch (expr.op) {
    case Op::constant: return encode_constant(expr, operands, frame);
    case Op::variable: return encode_variable(expr, operands, frame);
    case Op::call: return encode_call(expr, operands, frame);
    case Op::equal: return {same(operands[0], operands[1])};
    case Op::member: return contains(*expr.domain, operands[0], frame);
    case Op::logical_not: return {logic::logical_not(operands[0].term())};
    case Op::negate: return {-operands[0].term()};
    case Op::absolute: return {logic::absolute(operands[0].term())};
    case Op::floor: return {logic::floor(operands[0].term())};
    case Op::to_int: return {logic::to_int(operands[0].term())};
    case Op::to_real: return {logic::to_real(operands[0].term())};
    case Op::collection:
    case Op::join:
    case Op::remove:
    case Op::size:
    case Op::item:
    case Op::slice: return collections::apply(expr.op, expr.type, operands);
    default: break;
  }
  Encoded result{operands.at(0)};
  for (size_t i = 1; i < operands.size(); ++i) {
    const Encoded step = encode_binary(expr, result.term(), operands[i].term());
    result = {step.value, logic::logical_and({result.defined, step.defined})};
  }
  return result;
}

Value Expressions::read(const State& state, size_t variable, const Terms& subscripts) const {
  const Value& stored = state.variables.at(variable);
  if (subscripts.empty()) return stored;
  return logic::substitute(stored.term(), formal_subscripts(spec_->variables[variable].indices), subscripts);
}

Encoded Expressions::encode_variable(const model::Expr& expr, const Values& subscripts, const Frame& frame) {
  Terms terms;
  terms.reserve(subscripts.size());
  for (const Value& subscript : subscripts) terms.push_back(subscript.term());
  return {read(*state_read(expr, frame), expr.index, terms),
          contains(spec_->variables[expr.index].indices, subscripts, Frame()).term()};
}

Encoded Expressions::encode_constant(const model::Expr& expr, const Values& subscripts, const Frame& frame) {
  const std::vector<size_t>& shape = spec_->constants[expr.index].shape;
  const std::vector<Encoded>& entries = constant(expr.index);
  if (entries.empty()) throw Unsupported("a table is empty");
  Terms defined;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    defined.push_back(
        logic::between(logic::integer(0), subscripts[axis].term(), logic::integer(shape[axis] - 1)));
  }
  if (frame.judge_constants) {
    for (const Encoded& entry : entries) defined.push_back(entry.defined);
  }
  return {table_entry(entries, shape, subscripts, 0, 0), logic::logical_and(defined)};
}

const std::vector<Encoded>& Expressions::constant(size_t index) {
  if (const auto known = constants_.find(index); known != constants_.end()) return known->second;
  const model::Constant& declared = spec_->constants[index];
  Frame frame;
  frame.judge_constants = true;
  std::vector<Encoded> entries;
  if (declared.condition) entries.push_back(algebraic_constant(index));
  for (const auto& entry : declared.entries) entries.push_back(encode(*entry, frame));
  return constants_[index] = std::move(entries);
}

Encoded Expressions::algebraic_constant(size_t index) {
  const model::Constant& declared = spec_->constants[index];
  if (model::reads_of(*spec_, declared.condition).parameters.empty()) {
    model::Expr reading;
    reading.op = model::Op::constant;
    reading.type = declared.type;
    reading.index = index;
    try {
      return {lift(declared.type, model::Evaluator(model::partial_instance(spec_, {})).evaluate(reading))};
    } catch (const model::Fault& fault) {
      throw Unsupported(fault.what());
    }
  }
  const Term one = fresh(logic::Sort::real);
  const Term other = fresh(logic::Sort::real);
  const Encoded fits = encode(*declared.condition, Frame().with(declared.unknown, one));
  const Term both_fit = logic::logical_and({fits.term(), logic::substitute(fits.term(), {one}, {other})});
  return {
      logic::variable(prefix_ + declared.name, logic::Sort::real),
      logic::logical_and({logic::forall({one}, fits.defined), logic::exists({one}, fits.term()),
                          logic::forall({one, other}, logic::implies(both_fit, logic::equal(one, other)))})};
}

Term Expressions::constant_meaning(size_t index) {
  const model::Constant& declared = spec_->constants[index];
  if (!declared.condition) return logic::boolean(true);
  const Term value = constant(index)[0].term();
  if (!value.is(logic::Op::variable)) return logic::boolean(true);
  return encode(*declared.condition, Frame().with(declared.unknown, value)).term();
}

}  // namespace pagoda::encode
