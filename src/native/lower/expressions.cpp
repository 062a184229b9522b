// Lowers operators.
#include <span>
#include <utility>

#include "native/lower/lowerer.hpp"
#include "support/tuning.hpp"

namespace pagoda::native {
namespace {

using model::Op;

constexpr uint64_t most_effort = 20'000'000;
constexpr Range natural = {0, saturation};

}  // namespace

Lowerer::Lowerer(Circuit& circuit, Cells& cells, const Starts& starts, model::Interpreter& interpreter,
                 const Tuning& tuning)
    : circuit(circuit),
      cells(cells),
      interpreter(interpreter),
      tuning(tuning),
      starts_(starts),
      slots_(interpreter.spec().slot_count) {}

void Lowerer::forget() {
  inlined_.clear();
  functions_.clear();
  remembered_.clear();
  versions_.clear();
  lowered = 0;
}

void Lowerer::spend(uint64_t effort) {
  pagoda::spend(tuning::kLoweringStep * static_cast<Work>(effort));
  effort_ += effort;
  if (effort_ > most_effort) throw Unsupported("the rules are too large to compile");
}

const model::Reads& Lowerer::reads(const model::Expr& expr) {
  const auto [at, added] = reads_.try_emplace(&expr);
  if (added) at->second = model::reads_of(spec(), model::ExprPtr(model::ExprPtr(), &expr));
  return at->second;
}

Term Lowerer::gather(const std::function<Id()>& lower) {
  std::vector<Id> outer = std::exchange(troubles_, {});
  const Id result = lower();
  return {result, circuit.any(std::exchange(troubles_, std::move(outer)))};
}

Term Lowerer::term(const model::Expr& expr) {
  return gather([&] { return value(expr); });
}

void Lowerer::fault_unless(Id condition) {
  if (condition != Circuit::yes) troubles_.push_back(circuit.negation(condition));
}

// The value of an operand that is evaluated only if the condition holds.
Id Lowerer::when(Id condition, const model::Expr& expr) {
  if (condition == Circuit::no) return Circuit::no;
  if (condition == Circuit::yes) return value(expr);
  const std::optional<Recursion> outer = recursion_;
  if (recursion_) recursion_->reached = circuit.all({recursion_->reached, condition});
  const Term operand = term(expr);
  recursion_ = outer;
  if (operand.trouble != Circuit::no) troubles_.push_back(circuit.all({condition, operand.trouble}));
  return operand.value;
}

Id Lowerer::value(const model::Expr& expr) {
  spend(1);
  ++lowered;
  if (!has_circuit(expr.type)) throw Unsupported("reals cannot be compiled");
  const bool native = is_native(expr);
  if ((!native || prefers_table(expr)) && !recurs(expr)) {
    if (const std::optional<Id> entry = tabulate(expr)) return *entry;
  }
  if (!native)
    throw Unsupported("an expression over reals, an infinite domain or the start cannot be tabulated");
  const Id result = opened(expr.type, lower(expr));
  // Such a list may have been cut short.
  if (circuit.has_heap() && circuit.is_list(result) && circuit[result].numbers[0] == most_items_with_heap)
    fault_unless(circuit.inside(circuit.length(result), {0, most_items_with_heap - 1}));
  return result;
}

std::vector<Id> Lowerer::values(const std::vector<model::ExprPtr>& exprs) {
  return mapped(exprs, [&](const model::ExprPtr& expr) { return value(*expr); });
}

Id Lowerer::lower(const model::Expr& expr) {
  const auto binary = [&](const auto& combine) {
    if (expr.operands.size() != 2) throw Unsupported("an operator cannot be compiled");
    const Id a = value(*expr.operands[0]);
    return combine(a, value(*expr.operands[1]));
  };
  const auto arithmetic = [&](Kind kind) {
    return binary([&](Id a, Id b) { return lower_arithmetic(kind, a, b); });
  };
  switch (expr.op) {
    case Op::literal: return circuit.constant(machine_integer(expr.value));
    case Op::parameter:
      if (!expr.operands.empty()) return parameter_cell(expr);
      return circuit.constant(machine_integer(interpreter.instance().parameters[expr.index]));
    case Op::constant: return constant_entry(expr);
    case Op::variable: return read(expr);
    case Op::local: return slots_[expr.index];
    case Op::call: return call(expr);
    case Op::turn: return turn(expr.primed ? next : now);
    case Op::stuck: return stuck(expr);
    case Op::member: return contains(*expr.domain, value(*expr.operands[0]));
    case Op::fold: return expr.fold == model::Fold::collect ? lower_collection(expr) : fold(expr);
    case Op::collection:
    case Op::join:
    case Op::remove:
    case Op::size:
    case Op::item:
    case Op::slice: return lower_collection(expr);
    case Op::path: return path(expr);
    case Op::to_int: return value(*expr.operands[0]);
    case Op::logical_not: return circuit.negation(value(*expr.operands[0]));
    case Op::logical_and:
    case Op::logical_or:
    case Op::implies:
    case Op::conditional: return lower_logic(expr);
    case Op::floor: return value(*expr.operands[0]);
    case Op::negate: return circuit.scale(value(*expr.operands[0]), -1);
    case Op::absolute: return circuit.absolute(value(*expr.operands[0]));
    case Op::iff:
    case Op::equal: return binary([&](Id a, Id b) { return same(a, b); });
    case Op::less: return binary([&](Id a, Id b) { return circuit.at_most(a, b, 1); });
    case Op::less_equal: return binary([&](Id a, Id b) { return circuit.at_most(a, b); });
    case Op::subtract: return binary([&](Id a, Id b) { return checked(Kind::sum, a, circuit.scale(b, -1)); });
    case Op::add: return arithmetic(Kind::sum);
    case Op::multiply: return arithmetic(Kind::product);
    case Op::floor_divide: return arithmetic(Kind::quotient);
    case Op::modulo: return arithmetic(Kind::remainder);
    case Op::power: return arithmetic(Kind::power);
    case Op::bitwise_xor: return arithmetic(Kind::exclusive_or);
    case Op::minimum: return arithmetic(Kind::minimum);
    case Op::maximum: return arithmetic(Kind::maximum);
    case Op::gcd: return arithmetic(Kind::gcd);
    case Op::integer_root: {
      const Id square = value(*expr.operands[0]);
      fault_unless(circuit.inside(square, natural));
      return circuit.binary(Kind::root, square, Circuit::no);
    }
    case Op::digits: return binary([&](Id a, Id b) { return digits(a, b); });
    case Op::reversal: return binary([&](Id a, Id b) { return reversal(a, b); });
    case Op::start:
    case Op::square_root:
    case Op::divide:
    case Op::to_real: break;  // only ever within a table
  }
  throw Unsupported("an operator cannot be compiled");
}

Id Lowerer::lower_logic(const model::Expr& expr) {
  if (expr.operands.size() != (expr.op == Op::conditional ? 3U : 2U))
    throw Unsupported("an operator cannot be compiled");
  const Id first = value(*expr.operands[0]);
  const model::Expr& second = *expr.operands[1];
  if (expr.op == Op::logical_and) return circuit.all({first, when(first, second)});
  const Id otherwise = circuit.negation(first);
  if (expr.op == Op::logical_or) return circuit.any({first, when(otherwise, second)});
  const Id then = when(first, second);
  if (expr.op == Op::implies) return circuit.any({otherwise, then});
  return circuit.choose(first, then, when(otherwise, *expr.operands[2]));
}

Id Lowerer::checked(Kind kind, Id a, Id b) {
  const Id result = circuit.binary(kind, a, b);
  fault_unless(circuit.inside(result, Range::any()));
  return result;
}

Id Lowerer::lower_arithmetic(Kind kind, Id a, Id b) {
  if (kind == Kind::quotient || kind == Kind::remainder)
    fault_unless(circuit.negation(circuit.equal(b, Circuit::no)));
  if (kind == Kind::power) fault_unless(circuit.inside(b, natural));
  if (kind == Kind::sum || kind == Kind::product || kind == Kind::power) return checked(kind, a, b);
  if (kind != Kind::exclusive_or) return circuit.binary(kind, a, b);
  fault_unless(circuit.all({circuit.inside(a, natural), circuit.inside(b, natural)}));
  return circuit.binary(kind, circuit.clamp(a, natural), circuit.clamp(b, natural));
}

Id Lowerer::constant_entry(const model::Expr& expr) {
  const std::vector<size_t>& shape = spec().constants[expr.index].shape;
  const model::Values& entries = interpreter.instance().constants[expr.index];
  Id position = Circuit::no;
  for (size_t k = 0; k < shape.size(); ++k) {
    const Id subscript = value(*expr.operands[k]);
    const Range valid = {0, static_cast<int64_t>(shape[k]) - 1};
    fault_unless(circuit.inside(subscript, valid));
    position = circuit.total({circuit.scale(position, valid.high + 1), circuit.clamp(subscript, valid)});
  }
  if (entries.empty()) return expr.type.is_collection() ? circuit.list({}) : Circuit::no;
  return entry(entries, position);
}

Id Lowerer::parameter_cell(const model::Expr& expr) {
  const model::ParameterArray& array = interpreter.array(expr.index);
  Id position = Circuit::no;
  for (size_t k = 0; k < expr.operands.size(); ++k) {
    const Id subscript = value(*expr.operands[k]);
    const model::Extent& axis = array.layout.indices[k];
    fault_unless(contains(axis, subscript));
    if (array.cells.empty()) continue;
    position = circuit.total(
        {circuit.scale(position, static_cast<int64_t>(axis.size())), place_in(axis, subscript)});
  }
  if (array.cells.empty()) return expr.type.is_collection() ? circuit.list({}) : Circuit::no;
  return entry(array.cells, position);
}

// Some place of the extent, which is not empty, even for a value outside it.
Id Lowerer::place_in(const model::Extent& extent, Id element) {
  const Range ends = {machine_integer(extent.at(0)), machine_integer(extent.at(extent.size() - 1))};
  if (extent.is_range()) return circuit.offset(circuit.clamp(element, ends), -ends.low);
  std::vector<Id> passed;
  for (size_t i = 1; i < extent.size(); ++i)
    passed.push_back(circuit.at_most(circuit.constant(machine_integer(extent.at(i))), element));
  return circuit.total(passed);
}

// Bags and sequences are slices of one list, of all their items.
Id Lowerer::entry(const model::Values& entries, Id position) {
  std::span<const model::Value> wanted = entries;
  if (const auto known = circuit.known(position)) wanted = wanted.subspan(static_cast<size_t>(*known), 1);
  spend(wanted.size() / 8);
  std::vector<int64_t> numbers;
  if (!wanted[0].is_collection()) {
    std::transform(wanted.begin(), wanted.end(), std::back_inserter(numbers), machine_integer);
    return circuit.table(numbers, position);
  }
  std::vector<Id> items;
  std::vector<int64_t> firsts;
  for (const model::Value& collection : wanted) {
    spend(collection.items().size());
    firsts.push_back(static_cast<int64_t>(items.size()));
    numbers.push_back(static_cast<int64_t>(collection.items().size()));
    for (const model::Value& item : collection.items())
      items.push_back(item.is_collection() ? entry({item}, Circuit::no)
                                           : circuit.constant(machine_integer(item)));
  }
  const Id first = circuit.table(firsts, position);
  return circuit.slice(list_of(std::move(items)), first,
                       circuit.total({first, circuit.table(numbers, position)}));
}

}  // namespace pagoda::native
