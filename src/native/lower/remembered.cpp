// Lowers the defs that recur, or that take or give lists of lists. Each is one function on ints and handles,
// which tells of trouble by its result, and whose results the heap keeps.
#include <utility>

#include "native/circuit/facts.hpp"
#include "native/lower/lowerer.hpp"

namespace pagoda::native {

bool Lowerer::is_remembered(const model::Definition& definition) {
  if (definition.measure) return true;
  const auto is_nested = [](const model::Binder& argument) { return nesting_of(argument.domain->type) > 0; };
  return (nesting_of(definition.body->type) > 0 || std::ranges::any_of(definition.arguments, is_nested)) &&
         !reads(*definition.body).primes;
}

// The interpreter cannot be asked about such an expression, as it would not know the measure to beat.
bool Lowerer::recurs(const model::Expr& expr) {
  return recursion_ && reads(expr).definitions.contains(recursion_->definition);
}

Range Lowerer::passed_range(const model::Type& type) {
  if (type.is_collection()) return handles;
  model::Domain whole;
  whole.type = type;
  return hull(interpreter.extent(whole));
}

// It holds every argument that does not fault, from whichever call.
Range Lowerer::passed_range(const model::Domain& domain) {
  const bool fixed =
      !domain.type.is_collection() && model::reads_of(spec(), domain).free_slots.empty() && settle(domain);
  const Range valid = fixed ? hull(interpreter.extent(domain)) : Range{};
  return valid.empty() ? passed_range(domain.type) : valid;
}

Id Lowerer::call_remembered(const model::Expr& expr) {
  const model::Definition& definition = spec().definitions[expr.index];
  const bool is_own = recursion_ && recursion_->definition == expr.index;
  if (reads(*definition.body).primes || (definition.measure && reads(*definition.measure).primes))
    throw Unsupported("a recursive def with primes cannot be compiled");
  std::vector<Id> arguments = values(expr.operands);
  const std::vector<Id> caller_slots = slots_;
  const Frame caller = now;
  if (expr.primed) now = next;
  bool reads_state =
      reads(*definition.body).state() || (definition.measure && reads(*definition.measure).state());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const model::Domain& domain = *definition.arguments[i].domain;
    reads_state = reads_state || model::reads_of(spec(), domain).state();
    fault_unless(contains(domain, arguments[i]));
    bind(definition.arguments[i], arguments[i]);
    const Range passed = passed_range(domain);
    arguments[i] = boxed(arguments[i]);
    fault_unless(circuit.inside(arguments[i], passed));
    arguments[i] = circuit.clamp(arguments[i], passed);
  }
  Id result = Circuit::no;
  Range results = passed_range(expr.type);
  if (is_own) {
    result = recur(definition, arguments);
  } else {
    if (!reads_state) now = {};
    const Remembered function = remembered(expr.index);
    arguments.insert(arguments.begin(), materialise(now));
    result = circuit.call(function.body, std::move(arguments));
    results = function.results;
  }
  now = caller;
  slots_ = caller_slots;
  fault_unless(circuit.inside(result, results));
  return circuit.clamp(result, results);
}

// The def's binders hold the new arguments.
Id Lowerer::recur(const model::Definition& definition, const std::vector<Id>& arguments) {
  const std::optional<Id> before = std::exchange(recursion_->measure, std::nullopt);
  if (!before) throw Unsupported("a def's measure calls the def");
  const Id after = value(*definition.measure);
  recursion_->measure = before;
  const Id falls = circuit.all({circuit.at_most(Circuit::no, after), circuit.at_most(after, *before, 1)});
  fault_unless(falls);
  return circuit.recur(circuit.all({recursion_->reached, falls}), arguments,
                       {-saturation, passed_range(definition.body->type).high});
}

Lowerer::Remembered Lowerer::remembered(size_t index) {
  const std::pair key(index, now.writes.empty() ? now.view : View::loose);
  if (const auto found = remembered_.find(key); found != remembered_.end()) return found->second;
  const model::Definition& definition = spec().definitions[index];
  circuit.use_heap();
  for (size_t i = 0; i < definition.arguments.size(); ++i)
    bind(definition.arguments[i], circuit.argument(i, passed_range(*definition.arguments[i].domain)));
  const std::optional<Recursion> caller = std::exchange(recursion_, std::nullopt);
  const Term body = function_body([&] {
    if (definition.measure) {
      recursion_ = {index};
      const Id measure = value(*definition.measure);
      recursion_->measure = measure;
    }
    const Id result = boxed(value(*definition.body));
    const Range passed = passed_range(definition.body->type);
    fault_unless(circuit.inside(result, passed));
    return circuit.clamp(result, passed);
  });
  recursion_ = caller;
  const Id whole = circuit.choose(body.trouble, circuit.constant(-saturation), body.value);
  const bool takes_handle =
      !definition.arguments.empty() && definition.arguments[0].domain->type.is_collection();
  return remembered_[key] = {circuit.remembered(whole, takes_handle), circuit.range(body.value)};
}

}  // namespace pagoda::native
