#include "native/lower/moves.hpp"

namespace pagoda::native {
namespace {

Choices window_bounds(Lowerer& lowerer, const model::Domain& domain, int64_t widening) {
  const model::Domain& window = *domain.window;
  if (domain.kind == model::Domain::Kind::set || domain.type.is_collection() ||
      window.kind != model::Domain::Kind::range || !window.high) {
    throw Unsupported("an argument's window cannot be compiled");
  }
  return {lowerer.checked(Kind::sum, lowerer.value(*window.low), lowerer.circuit.constant(-widening)),
          lowerer.checked(Kind::sum, lowerer.value(*window.high), lowerer.circuit.constant(widening))};
}

Offer range_within(Lowerer& lowerer, const model::Domain& domain, Choices window) {
  Circuit& circuit = lowerer.circuit;
  if (!domain.low) return {window, Circuit::yes};
  const Id low = lowerer.value(*domain.low);
  const Id cut_below = circuit.at_most(low, window.low, 1);
  window.low = circuit.binary(Kind::maximum, window.low, low);
  if (!domain.high) return {window, Circuit::yes};
  const Id high = lowerer.value(*domain.high);
  const Id cut_above = circuit.at_most(window.high, high, 1);
  window.high = circuit.binary(Kind::minimum, window.high, high);
  return {window, circuit.all({circuit.at_most(low, high), circuit.any({cut_below, cut_above})})};
}

Offer distinct_items(Lowerer& lowerer, const model::Expr& collection, const std::optional<Choices>& window) {
  Circuit& circuit = lowerer.circuit;
  Id sorted = lowerer.value(collection);
  if (collection.type.kind != model::Type::Kind::bag)
    sorted = circuit.joined({sorted}, true, nesting_of(collection.type));
  const auto is_tried = [&](Id item) { return window ? lowerer.admitted(*window, item) : Circuit::yes; };
  const Id tried = lowerer.distinct(sorted, is_tried);
  return {lowerer.items_of(tried), circuit.negation(lowerer.every_item(sorted, is_tried))};
}

}  // namespace

Offer lower_argument(Lowerer& lowerer, const model::Domain& domain, const model::Reach& reach) {
  if (!has_circuit(domain.type)) throw Unsupported("a move's argument is a real");
  if (lowerer.settle(domain)) {
    const model::Interpreter::Sample sample = lowerer.interpreter.sample(domain, {}, reach);
    return {lowerer.choices(sample.extent), sample.whole ? Circuit::no : Circuit::yes};
  }
  std::optional<Choices> window;
  if (domain.window && !(reach.ignore_finite_windows && model::is_finite(domain)))
    window = window_bounds(lowerer, domain, reach.widening);
  if (domain.kind == model::Domain::Kind::items) return distinct_items(lowerer, *domain.collection, window);
  return window ? range_within(lowerer, domain, *window) : Offer{lowerer.choices(domain)};
}

}  // namespace pagoda::native
