#include "elaborate/draft.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "elaborate/elaborator.hpp"
#include "model/describe.hpp"
#include "model/evaluator.hpp"
#include "model/inspect.hpp"

namespace pagoda::elaborate {
namespace {

// "" where the declaration says it better.
std::string type_text(const model::Spec& spec, const Symbol& symbol) {
  using Kind = Symbol::Kind;
  const auto type_of = [&](const ExprPtr& value) { return model::describe(spec, value->type); };
  if (symbol.kind == Kind::tuple) return fmt::format("({})", fmt::join(mapped(symbol.tuple, type_of), ", "));
  if (symbol.compound) {
    return symbol.compound->kind == model::View::Kind::tuple         ? "tuple"
           : symbol.compound->kind == model::View::Kind::set         ? "set"
           : symbol.compound->kind == model::View::Kind::permutation ? "permutation"
                                                                     : "";
  }
  if (symbol.region) return "";
  if (symbol.value) return type_of(symbol.value);
  const auto array_of = [&](bool is_array, const Type& type) {
    return (is_array ? "array of " : "") + model::describe(spec, type);
  };
  if (symbol.kind == Kind::variable && symbol.index < spec.variables.size())
    return array_of(!spec.variables[symbol.index].indices.empty(), spec.variables[symbol.index].domain->type);
  if (symbol.kind == Kind::constant)
    return array_of(!spec.constants[symbol.index].shape.empty(), spec.constants[symbol.index].type);
  if (symbol.kind == Kind::definition) return type_of(spec.definitions[symbol.index].body);
  if (symbol.kind != Kind::parameter) return "";
  const model::Parameter& parameter = spec.parameters[symbol.index];
  return array_of(parameter.cell != nullptr, (parameter.cell ? parameter.cell : parameter.domain)->type);
}

// "" if it has none by itself, or none that is quickly found.
std::string value_text(const model::SpecPtr& spec, size_t index) try {
  constexpr Work most_work = 20'000;
  const model::Constant& constant = spec->constants[index];
  const ExprPtr reading = make_reference(Op::constant, constant.type, index, {}, constant.span);
  if (!constant.shape.empty() || !model::reads_of(*spec, reading).parameters.empty()) return "";
  const Deadline limit = Deadline().limited_to(most_work);
  return model::describe(*spec, constant.type,
                         model::Evaluator(model::partial_instance(spec, {}), limit).evaluate(*reading));
} catch (const std::runtime_error&) {
  return "";
}

}  // namespace

Draft draft_of(const std::shared_ptr<const Source>& source, const Buffers& buffers) {
  Draft draft;
  Elaborator elaborator;
  elaborator.buffers = &buffers;
  Scope& scope = elaborator.scope();
  scope.on_bind = [&](const Symbol& symbol) {
    if (symbol.span.source)
      draft.types.try_emplace({symbol.span.source->path, symbol.span.begin},
                              type_text(elaborator.draft(), symbol));
  };
  elaborator.read(source, Elaborator::Reading::everything);
  const auto spec = std::make_shared<const model::Spec>(elaborator.draft());
  for (const std::string& name : scope.names()) {
    const Symbol& symbol = *scope.peek(name);
    scope.on_bind(symbol);
    if (symbol.kind == Symbol::Kind::constant && !symbol.compound)
      draft.values[name] = value_text(spec, symbol.index);
  }
  try {
    elaborator.finish();
  } catch (const InputError& error) {
    draft.errors = error.diagnostics();
  }
  return draft;
}

}  // namespace pagoda::elaborate
