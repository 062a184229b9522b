// A window is no part of the rules, so the spec without its windows is the same game. That spec is searched
// like any other.
#include "search/whole_scope.hpp"

#include <algorithm>

#include "model/inspect.hpp"
#include "model/machine.hpp"
#include "model/starts.hpp"
#include "replay/replay.hpp"
#include "search/scope/instances.hpp"
#include "search/shortcuts/shortcut.hpp"

namespace pagoda::search {
namespace {

// Returns whether it had one.
bool remove_window(model::DomainPtr& domain) {
  auto bare = std::make_shared<model::Domain>(*domain);
  const bool items_had_one = bare->element && remove_window(bare->element);
  const bool had_one = std::exchange(bare->window, nullptr) != nullptr;
  domain = std::move(bare);
  return had_one || items_had_one;
}

evidence::Finding with_widening(evidence::Finding finding, int64_t widening) {
  for (evidence::SearchedInstance& record : finding.searched) record.widening = widening;
  return finding;
}

bool is_finite_scope(const evidence::Question& question) try {
  const Instances instances = instances_of(question, 0, true);
  // One play bears `reachable` out, however many starts there are.
  const auto has_few_starts = [&](const model::InstancePtr& instance) {
    return question.claim.form == model::Form::reachable ||
           model::may_list_all_starts(instance, question.claim.from);
  };
  if (!instances.faulty.empty()) return true;
  return instances.whole && std::ranges::all_of(instances.list, has_few_starts);
} catch (const model::Fault&) {
  return true;  // the search says whose fault it is
}

}  // namespace

model::SpecPtr without_windows(const model::SpecPtr& spec) {
  auto bare = std::make_shared<model::Spec>(*spec);
  bool changed = std::exchange(bare->search_depth, nullptr) != nullptr;
  for (model::Parameter& parameter : bare->parameters)
    changed |= remove_window(parameter.cell ? parameter.cell : parameter.domain);
  for (model::Variable& variable : bare->variables) {
    changed |= remove_window(variable.domain);
    for (model::Binder& index : variable.indices) changed |= remove_window(index.domain);
  }
  for (model::Move& move : bare->moves) {
    for (model::Binder& argument : move.arguments) {
      if (model::is_finite(*argument.domain)) changed |= remove_window(argument.domain);
    }
  }
  return changed ? bare : spec;
}

bool has_finite_scope(const evidence::Question& question, const Deadline& deadline) try {
  const Enforced enforced(deadline);
  evidence::Question bare = question;
  bare.spec = without_windows(question.spec);
  return is_finite_scope(bare);
} catch (const Unsupported&) {
  return false;
}

evidence::Finding search_whole_scope(Searcher& searcher, const evidence::Question& question,
                                     const Deadline& deadline, const Shortcut* shortcut) {
  const Enforced enforced(deadline);
  if (shortcut != nullptr && shortcut->decide_all != nullptr)
    return shortcut->decide_all(question, searcher.options());
  evidence::Question bare = question;
  bare.spec = without_windows(question.spec);
  if ((bare.spec == question.spec && shortcut == nullptr) || !is_finite_scope(bare)) return {};
  evidence::Finding finding = with_widening(searcher.decide(bare, deadline, shortcut), kWithoutWindows);
  // Replay looks for a faulty start only within the windows.
  const bool rests_on_play =
      finding.verdict == model::Verdict::refuted && finding.searched.empty() && !finding.counterplay;
  if (rests_on_play && !replay::check_counterexample(question, finding.trace.value(), deadline).accepted)
    return {};
  return finding;
}

bool is_without_windows(const evidence::Finding& finding) {
  return !finding.searched.empty() && std::ranges::all_of(finding.searched, [](const auto& record) {
    return record.widening == kWithoutWindows;
  });
}

evidence::Finding repeat_without_windows(Searcher& searcher, const evidence::Question& question,
                                         evidence::Finding earlier, const Deadline& deadline) {
  const Shortcut* const shortcut = shortcut_named(earlier.searched.front().reduction);
  if (shortcut != nullptr && shortcut->decide_all != nullptr)
    return search_whole_scope(searcher, question, deadline, shortcut);
  evidence::Question bare = question;
  bare.spec = without_windows(question.spec);
  return with_widening(searcher.repeat(bare, with_widening(std::move(earlier), 0), deadline),
                       kWithoutWindows);
}

}  // namespace pagoda::search
