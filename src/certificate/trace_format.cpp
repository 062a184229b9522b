
#include "certificate/format.hpp"
#include "model/describe.hpp"
#include "model/interpreter.hpp"

namespace pagoda::certificate {
namespace {

using evidence::Step;
using model::State;

template <class T>
T readable(std::optional<T> parsed, const std::string& text) {
  if (!parsed) throw Flaw("`" + text.substr(0, 80) + "` is no move, cell or value of this spec");
  return std::move(*parsed);
}

model::Action action_from(const model::Spec& spec, const Json& json) {
  const auto text = json.get<std::string>();
  return readable(model::parse_action(spec, text), text);
}

// Writes each state as the cells in which it differs from the one before.
class StepCodec {
 public:
  StepCodec(const model::SpecPtr& spec, const model::Values& parameters)
      : spec_(*spec), rules_(instance_of(spec, parameters)), previous_(rules_.blank_state()) {}

  Json write(const std::vector<Step>& steps) {
    Json all = Json::array();
    for (const Step& step : steps) {
      Json& json = all.emplace_back(Json::object());
      if (step.action) json["move"] = model::exact_text(spec_, *step.action);
      if (spec_.players) json["turn"] = step.state.turn;
      json["cells"] = changes_to(step.state);
      previous_ = step.state;
    }
    return all;
  }

  std::vector<Step> read(const Json& all) {
    std::vector<Step> steps;
    for (const Json& json : all) {
      previous_.turn = spec_.players && json.at("turn") != 0 ? 1 : 0;
      for (const auto& [name, value] : json.at("cells").items()) store(name, value.get<std::string>());
      steps.push_back({std::nullopt, previous_});
      if (json.contains("move")) steps.back().action = action_from(spec_, json["move"]);
    }
    return steps;
  }

 private:
  static model::InstancePtr instance_of(const model::SpecPtr& spec, const model::Values& parameters) {
    model::InstancePtr instance = model::instantiate(spec, parameters);
    if (!instance) throw Flaw("a play has parameters that the spec does not allow");
    return instance;
  }

  Json changes_to(const State& state) {
    Json changes = Json::object();
    for (size_t variable = 0; variable < spec_.variables.size(); ++variable) {
      for (const model::Values& cell : differences(rules_.instance(), variable, previous_, state)) {
        changes[model::exact_cell_text(spec_, {variable, cell})] = model::exact_text(
            spec_, spec_.variables[variable].domain->type, rules_.read(state, variable, cell));
      }
    }
    return changes;
  }

  void store(const std::string& name, const std::string& text) {
    const model::SparseCell cell = readable(model::parse_cell(spec_, name), name);
    for (size_t i = 0; i < cell.index.size(); ++i) {
      if (!rules_.instance().layout[cell.variable].indices[i].contains(cell.index[i])) {
        throw Flaw(name + " is outside its array");
      }
    }
    const model::Type& type = spec_.variables[cell.variable].domain->type;
    rules_.write(previous_, cell.variable, cell.index, readable(model::parse_value(spec_, type, text), text));
  }

  const model::Spec& spec_;
  model::Interpreter rules_;
  State previous_;
};

}  // namespace

Json parameters_json(const model::Spec& spec, const model::Values& parameters) {
  Json json = Json::object();
  for (size_t i = 0; i < parameters.size(); ++i) {
    json[spec.parameters[i].name] = model::exact_text(spec, spec.parameters[i].domain->type, parameters[i]);
  }
  return json;
}

// A fault in one parameter's domain leaves the later ones without values.
model::Values parameters_from(const model::Spec& spec, const Json& json) {
  model::Values values;
  for (const model::Parameter& parameter : spec.parameters) {
    if (!json.contains(parameter.name)) break;
    const auto text = json[parameter.name].get<std::string>();
    values.push_back(readable(model::parse_value(spec, parameter.domain->type, text), text));
  }
  return values;
}

Json trace_json(const model::SpecPtr& spec, const evidence::Trace& trace) {
  Json json{{"parameters", parameters_json(*spec, trace.parameters)}};
  if (!trace.steps.empty()) json["steps"] = StepCodec(spec, trace.parameters).write(trace.steps);
  if (trace.loops_to) json["loops_to"] = *trace.loops_to;
  if (trace.attempted) json["attempted"] = model::exact_text(*spec, *trace.attempted);
  if (!trace.lemma_values.empty()) json["lemma_values"] = trace.lemma_values;
  return json;
}

evidence::Trace trace_from(const model::SpecPtr& spec, const Json& json) {
  evidence::Trace trace{parameters_from(*spec, json.at("parameters")), {}};
  if (json.contains("steps")) trace.steps = StepCodec(spec, trace.parameters).read(json["steps"]);
  if (json.contains("attempted")) trace.attempted = action_from(*spec, json["attempted"]);
  trace.lemma_values = json.value("lemma_values", std::vector<std::string>());
  if (json.contains("loops_to")) trace.loops_to = json["loops_to"].get<size_t>();
  if (trace.loops_to && *trace.loops_to >= trace.steps.size())
    throw Flaw("a play loops to a step that it lacks");
  return trace;
}

Json counterplay_json(const model::SpecPtr& spec, const evidence::Trace& trace,
                      const evidence::Counterplay& counterplay) {
  return {{"player", counterplay.player},
          {"replies", StepCodec(spec, trace.parameters).write(counterplay.replies)}};
}

evidence::Counterplay counterplay_from(const model::SpecPtr& spec, const evidence::Trace& trace,
                                       const Json& json) {
  return {json.at("player") == 0 ? 0U : 1U, StepCodec(spec, trace.parameters).read(json.at("replies"))};
}

}  // namespace pagoda::certificate
