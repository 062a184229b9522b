#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "model/describe.hpp"
#include "model/interpreter.hpp"
#include "play/opening.hpp"

namespace pagoda::play {
namespace {

using nlohmann::json;

[[noreturn]] void refuse(const std::string& cause) {
  throw InputError("the saved trace does not fit this spec: " + cause);
}

model::Value saved_value(const model::Spec& spec, const model::Type& type, const json& saved) {
  if (type.is_collection() != saved.is_structured()) refuse("a value has the wrong type");
  if (type.is_collection()) {
    model::Values items;
    for (const json& item : saved) items.push_back(saved_value(spec, *type.element, item));
    return type.kind == model::Type::Kind::bag ? model::Value::bag(items) : model::Value::sequence(items);
  }
  const std::string text = saved.is_string() ? saved.get<std::string>() : saved.dump();
  const auto value = model::parse_value(spec, type, text);
  if (!value) refuse(fmt::format("{} is not of type {}", text, model::describe(spec, type)));
  return *value;
}

// `subscripts` are those of the list `saved` within the array.
void restore_cells(model::Interpreter& interpreter, model::State& state, size_t variable, const json& saved,
                   model::Values subscripts) {
  const model::Variable& array = interpreter.spec().variables[variable];
  if (subscripts.size() == array.indices.size()) {
    interpreter.write(state, variable, subscripts,
                      saved_value(interpreter.spec(), array.domain->type, saved));
    return;
  }
  const model::Extent& axis = interpreter.instance().layout[variable].indices[subscripts.size()];
  subscripts.emplace_back();
  for (size_t i = 0; i < axis.size(); ++i) {
    subscripts.back() = axis.at(i);
    restore_cells(interpreter, state, variable, saved.at(i), subscripts);
  }
}

Opening replayed(const model::SpecPtr& spec, const json& trace) {
  model::Values parameters;
  for (const model::Parameter& parameter : spec->parameters) {
    parameters.push_back(saved_value(*spec, parameter.domain->type, trace.at("params").at(parameter.name)));
  }
  const model::InstancePtr instance = model::instantiate(spec, parameters);
  if (!instance) refuse("its parameters are not allowed");
  model::Interpreter interpreter(instance);
  const json& steps = trace.at("steps");
  model::State start = interpreter.blank_state();
  for (size_t variable = 0; variable < spec->variables.size(); ++variable) {
    // At a start, an infinite array has no changes.
    if (instance->layout[variable].sparse) continue;
    restore_cells(interpreter, start, variable, steps.at(0).at("state").at(spec->variables[variable].name),
                  {});
  }
  if (!interpreter.is_start(start)) refuse("its first state is not a start");

  Opening opening{instance, {{std::nullopt, start}}};
  for (size_t i = 1; i < steps.size(); ++i) {
    const auto text = steps.at(i).at("move").get<std::string>();
    const auto action = model::parse_action(*spec, text);
    const auto next = action ? interpreter.play(opening.steps.back().state, *action) : std::nullopt;
    if (!next) refuse(fmt::format("move {}, {}, is not legal", i, text));
    opening.steps.push_back({action, *next});
  }
  return opening;
}

}  // namespace

Opening saved_opening(const model::SpecPtr& spec, const std::string& text, const std::string& claim) {
  try {
    const json report = json::parse(text);
    for (const json& saved_spec : report.at("specs")) {
      if (saved_spec.at("game") != spec->name) continue;
      for (const json& saved : saved_spec.at("claims")) {
        const auto name = saved.at("name").get<std::string>();
        if (!saved.contains("trace") || (!claim.empty() && name != claim)) continue;
        Opening opening = replayed(spec, saved["trace"]);
        for (size_t i = 0; i < spec->claims.size(); ++i) {
          if (spec->claims[i].name == name) opening.claim = i;
        }
        opening.remark =
            fmt::format("This is the end of the trace of {}; `undo` goes back through it.", name);
        return opening;
      }
    }
  } catch (const json::exception& error) {
    throw InputError(Diagnostic{{},
                                std::string("the saved trace cannot be read: ") + error.what(),
                                "--from takes what `pagoda check --json` wrote for this spec"});
  } catch (const model::Fault& fault) {
    refuse(fault.what());
  }
  throw InputError(
      fmt::format("the saved report has no trace for {}{}", claim.empty() ? "" : claim + " in ", spec->name));
}

}  // namespace pagoda::play
