#include "search/scope/scope_text.hpp"

#include <fmt/ranges.h>

#include <set>

#include "model/describe.hpp"
#include "model/views.hpp"
#include "search/scope/windows.hpp"
#include "search/shortcuts/shortcut.hpp"

namespace pagoda::search {
namespace {

using evidence::SearchedInstance;
using Phrases = std::vector<std::string>;

constexpr size_t kMostValuesListed = 6;

std::string joined(const Phrases& phrases) { return fmt::format("{}", fmt::join(phrases, ", ")); }

bool is_progression(const std::set<model::Value>& values) {
  std::set<model::Number> gaps;
  for (auto later = std::next(values.begin()); later != values.end(); ++later)
    gaps.insert(later->number() - std::prev(later)->number());
  return gaps.size() == 1;
}

std::string values_phrase(const model::Spec& spec, const std::string& name, const model::Type& type,
                          const std::set<model::Value>& values) {
  Phrases texts;
  for (const model::Value& value : values) texts.push_back(model::describe(spec, type, value));
  if (values.size() == 1) return name + " = " + texts.front();
  const bool are_ints = type.kind == model::Type::Kind::integer;
  if (are_ints &&
      values.rbegin()->number() - values.begin()->number() == static_cast<int64_t>(values.size() - 1)) {
    return fmt::format("{} in {}..{}", name, texts.front(), texts.back());
  }
  if (texts.size() > kMostValuesListed && are_ints && is_progression(values)) {
    texts = {texts[0], texts[1], texts[2], "...", texts.back()};
  } else if (texts.size() > 2 * kMostValuesListed) {
    return fmt::format("{} values of {} from {} to {}", texts.size(), name, texts.front(), texts.back());
  }
  return fmt::format("{} in {{{}}}", name, joined(texts));
}

// They need not be all the arrays with such cells, so their number is given.
std::string arrays_phrase(const model::Spec& spec, const model::Parameter& parameter,
                          const std::set<model::Value>& arrays) {
  std::string phrase = model::counted(arrays.size(), "array") + " " + parameter.name;
  std::set<model::Value> cells = arrays;
  for (size_t axis = 0; axis < parameter.indices.size(); ++axis) {
    for (const model::Value& row : std::exchange(cells, {}))
      cells.insert(row.items().begin(), row.items().end());
  }
  if (cells.empty() || !model::is_number(parameter.cell->type)) return phrase;
  return phrase + " with " + values_phrase(spec, "cells", parameter.cell->type, cells);
}

Phrases parameter_phrases(const model::Spec& spec, const std::vector<SearchedInstance>& records) {
  Phrases phrases;
  double combinations = 1;
  bool is_counted = false;
  for (size_t p = 0; p < spec.parameters.size(); ++p) {
    std::set<model::Value> values;
    for (const SearchedInstance& record : records) values.insert(record.parameters[p]);
    const model::Parameter& parameter = spec.parameters[p];
    phrases.push_back(
        parameter.cell && values.size() > 1
            ? arrays_phrase(spec, parameter, values)
            : values_phrase(spec, model::spelled(parameter.name), parameter.domain->type, values));
    combinations *= static_cast<double>(values.size());
    is_counted = is_counted || (parameter.cell && values.size() == records.size());
  }
  if (!is_counted && combinations > static_cast<double>(records.size())) {
    phrases.back() += " (" + model::counted(records.size(), "instance") + ")";
  }
  return phrases;
}

void add_windows(Phrases& phrases, const evidence::Question& question, int64_t widening) {
  const Phrases windows = window_phrases(*question.spec, question.claim.from);
  append(phrases, windows);
  if (widening > 0 && !windows.empty()) phrases.back() += fmt::format(" (widened by {})", widening);
}

// The instances whose search ended before their graph did.
std::string partial_phrase(const model::Spec& spec, const std::vector<SearchedInstance>& records) {
  const auto is_partial = [](const SearchedInstance& record) {
    return record.depth || !record.reduction.empty();
  };
  const auto count = static_cast<uint64_t>(std::ranges::count_if(records, is_partial));
  if (count == 0) return {};
  if (count > 1) return " (" + model::counted(count, "instance") + " only in part)";
  const SearchedInstance& record = *std::ranges::find_if(records, is_partial);
  Phrases limits;
  if (records.size() > 1) limits.push_back(model::describe_parameters(spec, record.parameters));
  if (!record.reduction.empty()) limits.push_back(record.reduction);
  if (record.depth) limits.push_back(fmt::format("to depth {}", *record.depth));
  return " (" + joined(limits) + ")";
}

}  // namespace

std::string scope_text(const evidence::Question& question, const std::vector<SearchedInstance>& records,
                       bool proved, const std::vector<std::set<model::Value>>& tried) {
  if (records.empty()) return {};
  const model::Form form = question.claim.form;
  const bool of_starts = form == model::Form::initially || form == model::Form::line;
  Phrases phrases = parameter_phrases(*question.spec, records);
  if (const auto& lemma = question.claim.lemma; lemma) {
    for (size_t i = 0; i < tried.size(); ++i) {
      const model::Binder& binder = lemma->binders[i];
      if (!tried[i].empty())
        phrases.push_back(values_phrase(*question.spec, binder.name, binder.domain->type, tried[i]));
    }
  }
  uint64_t states = 0;
  int64_t widening = 0;
  bool complete = true;
  for (const SearchedInstance& record : records) {
    states += record.states;
    widening = std::max(widening, record.widening);
    complete = complete && record.complete;
  }
  if (!proved && !complete) add_windows(phrases, question, widening);
  if (question.claim.from) phrases.push_back("from " + model::quote(question.claim.from->span));
  if (shortcut_named(records.front().reduction) != nullptr) {
    phrases.push_back("by " + records.front().reduction);
    return joined(phrases);
  }
  const bool found_by_hunt = states == 0 && form == model::Form::reachable;
  phrases.push_back(found_by_hunt ? "by a play" : model::counted(states, of_starts ? "start" : "state"));
  const bool shows_limits = !proved && !of_starts && form != model::Form::reachable;
  return joined(phrases) + (shows_limits ? partial_phrase(*question.spec, records) : "");
}

std::string instance_text(const evidence::Question& question, const model::Values& parameters,
                          int64_t widening) {
  if (!parameters.empty()) return model::describe_parameters(*question.spec, parameters);
  Phrases phrases;
  add_windows(phrases, question, widening);
  return phrases.empty() ? "the whole game" : joined(phrases);
}

}  // namespace pagoda::search
