#include "report/json.hpp"

#include <cmath>

#include "model/describe.hpp"
#include "model/views.hpp"
#include "report/answers.hpp"
#include "report/report.hpp"
#include "report/sign_table.hpp"
#include "report/storyboard.hpp"
#include "report/wording.hpp"

namespace pagoda::report {
namespace {

Json value_json(const model::Spec& spec, const model::Type& type, const model::Value& value) {
  if (type.kind == model::Type::Kind::boolean) return value.truth();
  if (type.is_collection())
    return mapped(value.items(), [&](const auto& item) { return value_json(spec, *type.element, item); });
  const model::Number& number = value.number();
  if (is_number(type) && number.is_small() && abs(number) <= model::Number(largest_exact_double)) {
    return number.small();
  }
  return model::exact_text(spec, type, value);
}

}  // namespace

Json parameters_json(const model::Spec& spec, const model::Values& parameters) {
  Json json = Json::object();
  for (size_t i = 0; i < parameters.size(); ++i) {
    const std::string& name = spec.parameters[i].name;
    const std::optional<model::Part> part = model::part_named(name);
    (part ? json[part->whole][part->place] : json[name]) =
        value_json(spec, spec.parameters[i].domain->type, parameters[i]);
  }
  return json;
}

namespace {

// Nested lists, the first index outermost. `cell` runs through the array.
Json cells_json(const model::Instance& instance, size_t variable, const model::State& state, size_t axis,
                size_t& cell) {
  const model::VariableLayout& layout = instance.layout[variable];
  if (axis == layout.indices.size()) {
    return value_json(*instance.spec, instance.spec->variables[variable].domain->type, state.cells[cell++]);
  }
  Json list = Json::array();
  for (size_t i = layout.indices[axis].size(); i > 0; --i) {
    list.push_back(cells_json(instance, variable, state, axis + 1, cell));
  }
  return list;
}

// A tuple is the list of its parts, and a set the list of its items. `cell` has the subscripts so far.
Json composite_json(const model::Instance& instance, const model::Composite& whole, const model::State& state,
                    model::Values cell) {
  Json list = Json::array();
  if (cell.size() < whole.indices) {
    const model::Extent& axis = instance.layout[whole.variable].indices[cell.size()];
    cell.emplace_back();
    for (size_t i = 0; i < axis.size(); ++i) {
      cell.back() = axis.at(i);
      list.push_back(composite_json(instance, whole, state, cell));
    }
    return list;
  }
  const std::vector<model::Type> types = part_types(*instance.spec, whole);
  for (const model::Values& tuple : tuples_at(instance, state, whole, cell)) {
    Json parts = Json::array();
    for (size_t i = 0; i < tuple.size(); ++i) parts.push_back(value_json(*instance.spec, types[i], tuple[i]));
    list.push_back(tuple.size() == 1 ? parts[0] : parts);
  }
  return whole.is_set ? list : list[0];
}

Json changes_json(const model::Spec& spec, size_t variable, const model::State& state) {
  const model::Variable& array = spec.variables[variable];
  Json changes = Json::array();
  for (const auto& [cell, value] : state.changes) {
    if (cell.variable != variable) continue;
    Json index = Json::array();
    for (size_t i = 0; i < cell.index.size(); ++i) {
      index.push_back(value_json(spec, array.indices[i].domain->type, cell.index[i]));
    }
    changes.push_back({{"index", std::move(index)}, {"value", value_json(spec, array.domain->type, value)}});
  }
  return {{"changes", std::move(changes)}};
}

}  // namespace

Json state_json(const model::Instance& instance, const model::State& state) {
  Json json = Json::object();
  for (size_t variable = 0; variable < instance.layout.size(); ++variable) {
    if (const auto whole = model::composite_at(instance, variable)) {
      json[whole->name] = composite_json(instance, *whole, state, {});
      continue;
    }
    size_t cell = instance.layout[variable].offset;
    json[model::spelled(instance.spec->variables[variable].name)] =
        instance.layout[variable].sparse ? changes_json(*instance.spec, variable, state)
                                         : cells_json(instance, variable, state, 0, cell);
  }
  return json;
}

Json trace_json(const model::SpecPtr& spec, const evidence::Trace& trace) {
  Json steps = Json::array();
  const model::InstancePtr instance = instance_if_sound(spec, trace.parameters);
  for (size_t i = 0; instance && i < trace.steps.size(); ++i) {
    const evidence::Step& step = trace.steps[i];
    steps.push_back({{"move", step.action ? Json(model::exact_text(*spec, *step.action)) : Json()},
                     {"state", state_json(*instance, step.state)}});
    if (spec->players) steps.back()["turn"] = player_name(*spec, step.state.turn);
  }
  Json json{{"params", parameters_json(*spec, trace.parameters)}, {"steps", std::move(steps)}};
  if (trace.loops_to) json["loops_to"] = *trace.loops_to;
  if (trace.attempted) json["attempted"] = model::exact_text(*spec, *trace.attempted);
  return json;
}

namespace {

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    Json json{{"message", diagnostic.message}};
    if (diagnostic.span.source) {
      json["file"] = diagnostic.span.source->path;
      json["line"] = diagnostic.span.line();
      json["column"] = diagnostic.span.column();
    }
    if (!diagnostic.help.empty()) json["help"] = diagnostic.help;
    list.push_back(std::move(json));
  }
  return list;
}

Json derivation_json(const evidence::Derivation& derivation) {
  Json obligations = Json::array();
  for (const evidence::Obligation& obligation : derivation.obligations) {
    obligations.push_back(
        {{"name", obligation.name}, {"meaning", obligation.meaning}, {"solvers", solvers_of(obligation)}});
  }
  return {{"rule", derivation.use.rule},
          {"lemmas", derivation.use.lemmas},
          {"obligations", std::move(obligations)}};
}

Json claim_json(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  const model::Claim& claim = claim_of(spec, result);
  const evidence::Finding& finding = result.finding;
  Json json{{"name", claim.name},
            {"verdict", verdict_of(result)},
            {"expected", model::name_of(claim.expected)},
            {"method", finding.method},
            {"scope", finding.scope},
            {"seconds", std::round(result.seconds * 1000) / 1000},
            {"met", standing_in(spec, result) == evidence::Standing::met},
            {"statement", statement_of(claim)}};
  if (claim.span.source && !result.discovered) json["line"] = claim.span.line();
  if (result.discovered) json["discovered"] = true;
  if (!result.answer.empty()) {
    json.update({{"answer", result.answer}, {"answered", claim_to_paste(claim, result.answer)}});
    if (const std::string needed = declarations_for_answer(*spec.spec, claim); !needed.empty())
      json["answer_declarations"] = needed;
  }
  if (const evidence::Table& table = result.table; !table.rows.empty()) {
    const auto as_list = [](const Lines& row) { return Json::array_t(row.begin(), row.end()); };
    json["table"] = {
        {"columns", table.columns}, {"rows", mapped(table.rows, as_list)}, {"cut", table.is_cut}};
  }
  if (!result.hints.empty()) json["hints"] = result.hints;
  if (!finding.reason.empty()) json["reason"] = finding.reason;
  if (!finding.obstacle.goal.empty()) json["open_goal"] = finding.obstacle.goal;
  if (finding.derivation) json["proof"] = derivation_json(*finding.derivation);
  if (finding.trace) json["trace"] = trace_json(spec.spec, *finding.trace);
  for (const evidence::PartResult& part : result.parts) {
    if (part.find() == nullptr) continue;
    Json entry = claim_json(part.result, *part.find());
    for (const char* key : {"expected", "met", "line"}) entry.erase(key);
    entry.update({{"name", part.name}, {"statement", part.meaning}});
    if (!part.result.declarations.empty()) entry["declarations"] = part.result.declarations;
    json["parts"].push_back(std::move(entry));
  }
  for (const evidence::Note& note : finding.notes) {
    Json entry{{"kind", words_for(note.kind).key}, {"message", note.message}};
    if (note.trace) entry["trace"] = trace_json(spec.spec, *note.trace);
    json["notes"].push_back(std::move(entry));
  }
  return json;
}

Json spec_json(const evidence::SpecResult& spec) {
  Json json{{"file", spec.file},
            {"game", spec.spec ? Json(spec.spec->name) : Json()},
            {"errors", diagnostics_json(spec.errors)},
            {"claims", mapped(spec.claims, [&](const auto& result) { return claim_json(spec, result); })},
            {"warnings", diagnostics_json(spec.warnings)}};
  if (!spec.cut_short.empty()) json["cut_short"] = spec.cut_short;
  if (!spec.declarations.empty()) json["declarations"] = spec.declarations;
  if (!spec.certificate_problems.empty()) json["certificate_problems"] = spec.certificate_problems;
  if (!spec.internal_faults.empty()) json["internal_faults"] = spec.internal_faults;
  return json;
}

}  // namespace

void add_extent(Json& json, const model::SpecPtr& spec, const evidence::Exploration& exploration) {
  json["complete"] = exploration.complete;
  if (exploration.is_pruned) json["pruned"] = true;
  if (exploration.hit_limit) json["hit_limit"] = true;
  if (!exploration.remark.empty()) json["remark"] = exploration.remark;
  if (!exploration.fault) return;
  json["fault"] = {{"reason", exploration.fault->reason}};
  if (exploration.fault->trace) json["fault"]["trace"] = trace_json(spec, *exploration.fault->trace);
}

Json position_json(const model::Instance& instance, const evidence::SolvedPosition& position) {
  const model::Spec& spec = *instance.spec;
  Json json{{"state", state_json(instance, position.state)}, {"outcome", outcome_name(position)}};
  if (spec.players && !spec.impartial) json["turn"] = player_name(spec, position.state.turn);
  if (position.is_start) json["start"] = true;
  if (position.distance) json["distance"] = *position.distance;
  if (position.grundy) json["grundy"] = *position.grundy;
  if (position.value) {
    json["value"] = value_json(spec, spec.payoff->type, *position.value);
    json["best_moves"] =
        mapped(position.best_moves, [&](const auto& move) { return exact_text(spec, move); });
  }
  json["winning_moves"] =
      mapped(position.winning_moves, [&](const auto& move) { return exact_text(spec, move); });
  return json;
}

std::string instances_document(const std::string& file, const model::Spec& spec, Json instances) {
  return document(
      {{"schema", schema}, {"file", file}, {"game", spec.name}, {"instances", std::move(instances)}});
}

Json count_json(const std::string& digits) {
  constexpr size_t most_digits = 16;
  const bool fits = digits.size() <= most_digits && std::stoll(digits) <= largest_exact_double;
  return fits ? Json(std::stoll(digits)) : Json(digits);
}

std::string results_json(const Results& results) {
  return document({{"schema", schema}, {"specs", mapped(results, spec_json)}});
}

std::string explored_json(const Explored& explored) {
  Json instances = Json::array();
  for (const evidence::Exploration& exploration : explored.instances) {
    instances.push_back({{"params", parameters_json(*explored.spec, exploration.parameters)},
                         {"states", exploration.states},
                         {"by_depth", exploration.by_depth}});
    add_extent(instances.back(), explored.spec, exploration);
  }
  return instances_document(explored.file, *explored.spec, std::move(instances));
}

Json solution_json(const model::SpecPtr& spec, const evidence::Solution& solution) {
  Json json{{"params", parameters_json(*spec, solution.exploration.parameters)},
            {"states", solution.exploration.states},
            {"won", solution.won},
            {"lost", solution.lost},
            {"drawn", solution.drawn}};
  add_extent(json, spec, solution.exploration);
  Json positions = Json::array();
  if (const auto instance = instance_if_sound(spec, solution.exploration.parameters)) {
    for (const auto& position : solution.positions) positions.push_back(position_json(*instance, position));
  }
  json["positions"] = std::move(positions);
  return json;
}

std::string solved_json(const Solved& solved) {
  const auto each = [&](const evidence::Solution& solution) { return solution_json(solved.spec, solution); };
  return instances_document(solved.file, *solved.spec, mapped(solved.instances, each));
}

std::string errors_json(const std::vector<Diagnostic>& errors) {
  return document({{"schema", schema}, {"errors", diagnostics_json(errors)}});
}

}  // namespace pagoda::report
