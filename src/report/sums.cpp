#include "report/sums.hpp"

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/picture.hpp"
#include "report/storyboard.hpp"
#include "report/text.hpp"

namespace pagoda::report {
namespace {

constexpr size_t most_sequence_rows = 24;
constexpr size_t longest_part_value = 60;

// Next and previous player, or Left and Right, who are the first and the second.
std::string outcome_class(const evidence::GameValue& value) {
  const auto [left, right] = value.wins_moving_first;
  return left == right ? (left ? "N" : "P") : left ? "L" : "R";
}

std::string outcome_class_text(const model::Spec& spec, const evidence::GameValue& value) {
  const auto [left, right] = value.wins_moving_first;
  if (left == right) return left ? "whoever moves first wins" : "whoever moves first loses";
  return player_name(spec, left ? 0 : 1) + " wins, whoever moves first";
}

void write_sum(Page& page, const model::InstancePtr& instance, const evidence::SummedPosition& summed,
               bool names_state, size_t most_listed) {
  const model::Spec& spec = *instance->spec;
  const model::State& state = summed.position.state;
  std::string label =
      instance->parameters.empty() ? "" : model::describe_parameters(spec, instance->parameters);
  if (names_state)
    label += (label.empty() ? "" : ", ") + one_line(Artist(instance, {&state}, {}).draw(state, nullptr));
  const std::string value = spec.impartial ? fmt::format("Grundy value {}", summed.total.grundy.value_or(0))
                                           : "value " + summed.total.text;
  page.paragraph(2, fmt::format("{}, so {}.", value, outcome_class_text(spec, summed.total)),
                 (label.empty() ? "The position" : label) + ":");
  if (summed.parts.size() < 2 || names_state) return;
  std::vector<Lines> rows;
  for (const evidence::SummedPart& part : summed.parts) {
    if (rows.size() == most_listed) break;
    rows.push_back({printable(part.name), part.value.grundy
                                              ? std::to_string(*part.value.grundy)
                                              : shortened(part.value.text, longest_part_value)});
    if (!spec.impartial) rows.back().push_back(printable(outcome_class_text(spec, part.value)));
  }
  page.lines(4, tabulated(rows));
  if (rows.size() < summed.parts.size())
    page.line(4, fmt::format("… and {} more; --list shows more", grouped(summed.parts.size() - rows.size())));
}

void write_sequence(Page& page, const evidence::GrundySequence& sequence, const std::string& label) {
  const size_t column = std::to_string(std::ranges::max(sequence.values)).size() + 1;
  const size_t room = std::max<size_t>(page.within(12).width / column, 1);
  const auto period = static_cast<size_t>(sequence.period);
  const size_t abreast = period >= 8 && period <= room ? period : std::min<size_t>(room, 20);
  const std::string repeats = period == 0
                                  ? "No period is proved."
                                  : fmt::format("They have period {} from {} on, proved for all sizes.",
                                                period, sequence.period_from);
  page.paragraph(
      2, fmt::format("The Grundy values of a heap in `{}`, by its size. {}", sequence.heap, repeats), label);
  for (size_t row = 0; row * abreast < sequence.values.size(); ++row) {
    if (row == most_sequence_rows) return page.line(4, "… --json has the rest");
    std::string values;
    for (size_t i = row * abreast; i < std::min((row + 1) * abreast, sequence.values.size()); ++i)
      values += pad_left(std::to_string(sequence.values[i]), column);
    const std::string size = std::to_string(sequence.first + static_cast<int64_t>(row * abreast)) + ":";
    page.line(4, paint(page.style(), Ink::faint, pad_left(size, 6)) + values);
  }
}

Json game_value_json(const evidence::GameValue& value) {
  Json json{{"value", value.text}, {"outcome_class", outcome_class(value)}};
  if (value.grundy) json["grundy"] = *value.grundy;
  return json;
}

Json summed_json(const model::Instance& instance, const evidence::SummedPosition& summed) {
  Json json{{"state", state_json(instance, summed.position.state)}};
  json.update(game_value_json(summed.total));
  json["parts"] = mapped(summed.parts, [](const evidence::SummedPart& part) {
    Json entry{{"part", part.name}};
    entry.update(game_value_json(part.value));
    return entry;
  });
  return json;
}

Json sequence_json(const evidence::GrundySequence& sequence) {
  return {{"heap", sequence.heap},
          {"first", sequence.first},
          {"values", sequence.values},
          {"period", sequence.period == 0 ? Json() : Json(sequence.period)},
          {"period_from", sequence.period == 0 ? Json() : Json(sequence.period_from)}};
}

}  // namespace

std::string sums_text(const model::SpecPtr& spec, const std::vector<evidence::Sums>& sums, const Style& style,
                      size_t most_listed) {
  Page page(style);
  for (const evidence::Sums& own : sums) {
    // The Grundy value of a whole position has been given.
    const bool is_new = !spec->impartial || (own.positions.size() == 1 && own.positions[0].parts.size() > 1);
    const model::InstancePtr instance = is_new ? instance_if_sound(spec, own.parameters) : nullptr;
    for (size_t i = 0; instance && i < std::min(own.positions.size(), std::max<size_t>(most_listed, 1)); ++i)
      write_sum(page, instance, own.positions[i], own.positions.size() > 1, most_listed);
  }
  if (!spec->impartial && !page.text().empty())
    page.line(2, printable("A positive value favours " + player_name(*spec, 0) + "."));
  const bool are_alike =
      std::ranges::all_of(sums, [&](const auto& own) { return own.sequences == sums[0].sequences; });
  std::vector<evidence::GrundySequence> shown;
  for (const evidence::Sums& own : sums) {
    for (const evidence::GrundySequence& sequence : own.sequences) {
      if (add_once(shown, sequence))
        write_sequence(page, sequence,
                       are_alike ? "" : model::describe_parameters(*spec, own.parameters) + ":");
    }
  }
  return page.text().empty() ? "" : "\n" + paint(style, Ink::bold, "As a sum of games") + "\n" + page.text();
}

std::string with_sums(const std::string& json, const model::SpecPtr& spec,
                      const std::vector<evidence::Sums>& sums) {
  if (sums.empty()) return json;
  Json whole = Json::parse(json);
  std::map<std::string, const evidence::Sums*> by_parameters;
  for (const evidence::Sums& own : sums) by_parameters[parameters_json(*spec, own.parameters).dump()] = &own;
  for (Json& entry : whole["instances"]) {
    const auto found = by_parameters.find(entry["params"].dump());
    if (found == by_parameters.end()) continue;
    const evidence::Sums& own = *found->second;
    if (const auto instance = own.positions.empty() ? nullptr : instance_if_sound(spec, own.parameters))
      entry["sums"] =
          mapped(own.positions, [&](const auto& summed) { return summed_json(*instance, summed); });
    if (!own.sequences.empty()) entry["grundy_sequences"] = mapped(own.sequences, sequence_json);
  }
  return document(whole);
}

}  // namespace pagoda::report
