#include "search/docket.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "model/describe.hpp"
#include "replay/replay.hpp"
#include "search/scope.hpp"
#include "search/stages.hpp"

namespace pagoda::search {
namespace {

using evidence::Finding;
using Kind = Ruling::Kind;
using model::Verdict;

constexpr std::string_view kFirstStarts = "first starts: ";
constexpr uint64_t kManyInterpretedStates = 100'000;

bool is_settled(const Ruling& ruling) {
  return ruling.kind != Kind::undecided && ruling.kind != Kind::holds_so_far && !ruling.provisional;
}

bool ends_claim(const Ruling& ruling) {
  return ruling.kind == Kind::faulted || (ruling.kind == Kind::refuted && !ruling.provisional);
}

bool says_more(const Ruling& later, const Ruling& earlier, const Stage& stage) {
  if (is_settled(later) || later.kind == Kind::refuted) return true;
  if (earlier.kind == Kind::refuted || (stage.compiled_only && later.covered.stop > Stop::depth))
    return false;
  if (later.kind == Kind::undecided && earlier.kind == Kind::holds_so_far) return false;
  return later.kind != earlier.kind || later.covered.states() >= earlier.covered.states();
}

evidence::SearchedInstance record_of(const Case& item) {
  const Covered& covered = item.ruling.covered;
  evidence::SearchedInstance record{item.instance->parameters, covered.states(), covered.complete(),
                                    item.stage.widening};
  if (covered.stop != Stop::exhausted) record.depth = covered.depth;
  record.digest = covered.digest;
  record.reduction = covered.reduction;
  if (covered.first_starts)
    record.reduction = std::string(kFirstStarts) + std::to_string(*covered.first_starts);
  return record;
}

Finding unknown_for(std::string reason) {
  Finding finding;
  finding.reason = std::move(reason);
  return finding;
}

}  // namespace

Stage stage_of(const evidence::SearchedInstance& record) {
  Stage stage{.depth = record.depth.value_or(kNoLimit), .widening = record.widening, .last = true};
  if (record.reduction.starts_with(kFirstStarts)) {
    size_t count = 0;
    std::from_chars(record.reduction.data() + kFirstStarts.size(),
                    record.reduction.data() + record.reduction.size(), count);
    stage.first_starts = count;
  }
  return stage;
}

Docket::Docket(const Workshop& workshop, const evidence::Question& question, Instances instances)
    : workshop_(workshop), question_(question), instances_(std::move(instances)) {
  cases_.reserve(instances_.list.size());
  for (const model::InstancePtr& instance : instances_.list) cases_.push_back({instance});
}

Covered Docket::attempt(Case& item, const Stage& stage, const Deadline& deadline) {
  deadline.enforce();
  Ruling ruling;
  try {
    Site site(workshop_.tables, item.instance, question_.claim.from, instances_.pinned, stage,
              workshop_.options, item.pace, deadline);
    ruling = examine(question_, site);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    if (stage.compiled_only) return item.ruling.covered;
    ruling.reason = error.what();
  }
  Covered covered = ruling.covered;
  if (says_more(ruling, item.ruling, stage)) {
    item.ruling = std::move(ruling);
    item.stage = stage;
  } else if (covered.stop > Stop::budget && item.ruling.kind != Kind::refuted) {
    item.ruling.reason = covered.shortfall();
  }
  return covered;
}

void Docket::search(const Deadline& deadline, uint64_t most_states) {
  std::vector<std::pair<Case*, Stage>> waiting;
  waiting.reserve(cases_.size());
  for (Case& item : cases_) waiting.emplace_back(&item, first_stage());
  bool filled = !instances_.too_many;
  bool short_budget_spent = false;
  try {
    for (size_t next = 0; next < waiting.size(); ++next) {
      const auto [item, stage] = waiting[next];
      // If one instance with no window seems endless, the others most likely are.
      if (stage.states > most_states || (short_budget_spent && item->pace.boundless)) {
        filled = false;
        continue;
      }
      const Covered covered = attempt(*item, stage, deadline);
      if (ends_claim(item->ruling)) return;
      if (is_settled(item->ruling)) continue;
      if (const auto later =
              next_stage(stage, covered, item->pace, next + 1 == waiting.size() && most_states == kNoLimit)) {
        waiting.emplace(
            later->compiled_only ? waiting.begin() + static_cast<ptrdiff_t>(next) + 1 : waiting.end(), item,
            *later);
      } else if (covered.stop > Stop::depth || covered.first_starts) {
        filled = false;
        short_budget_spent = short_budget_spent || stage.compiled_only;
      }
    }
    filled_windows_ = filled;
  } catch (const OutOfTime&) {
    out_of_time_ = true;
  }
}

Finding Docket::refutation(const Case& item) const {
  const Ruling& ruling = item.ruling;
  Finding finding{Verdict::refuted,
                  "search",
                  instance_text(question_, item.instance->parameters, item.stage.widening),
                  ruling.reason,
                  ruling.trace,
                  ruling.counterplay,
                  {},
                  {},
                  {}};
  if (ruling.grounds == Ruling::Grounds::search) {
    finding.searched = {record_of(item)};
    finding.scope = scope_text(question_, finding.searched, false);
  }
  return finding;
}

std::optional<Finding> Docket::finding_of_faulty_instance() const {
  if (instances_.faulty.empty()) return std::nullopt;
  if (question_.claim.form != model::Form::well_formed) return unknown_for("the rules fault");
  const model::Values& parameters = instances_.faulty.front();
  const replay::Judgement judgement = replay::check_counterexample(question_, {parameters, {}});
  if (!judgement.accepted) return std::nullopt;
  return Finding{Verdict::refuted,
                 "search",
                 instance_text(question_, parameters, 0),
                 judgement.explanation,
                 evidence::Trace{parameters, {}},
                 {},
                 {},
                 {},
                 {}};
}

std::string Docket::reason_not_proved() const {
  if (out_of_time_) return interrupted() ? "the search was interrupted" : "the search ran out of time";
  for (const Kind kind : {Kind::undecided, Kind::holds_so_far}) {
    for (const Case& item : cases_) {
      if (item.ruling.kind != kind || item.ruling.reason.empty()) continue;
      if (cases_.size() == 1 || kind == Kind::holds_so_far) return item.ruling.reason;
      return fmt::format("with {}, {}",
                         model::describe_parameters(*question_.spec, item.instance->parameters),
                         item.ruling.reason);
    }
  }
  if (!instances_.obstacle.empty()) return instances_.obstacle;
  if (instances_.too_many)
    return "the windows hold more than " + count_text(kMostInstances, "instance") + ", the limit";
  if (cases_.empty()) return "the search found no instance";
  return instances_.whole ? "the search found no start" : "there are instances outside the windows";
}

Finding Docket::finding() const {
  const auto final_case =
      std::find_if(cases_.begin(), cases_.end(), [](const Case& item) { return ends_claim(item.ruling); });
  if (final_case != cases_.end() && final_case->ruling.kind == Kind::refuted) return refutation(*final_case);
  if (auto finding = finding_of_faulty_instance()) return *finding;
  if (final_case != cases_.end()) return unknown_for("the rules fault");

  Finding finding;
  bool all_hold = instances_.whole;
  bool some_hold = false;
  for (const Case& item : cases_) {
    const Ruling& ruling = item.ruling;
    if (ruling.kind == Kind::refuted) return refutation(item);
    all_hold = all_hold && is_settled(ruling);
    if (finding.notes.empty()) finding.notes = ruling.notes;
    if (ruling.kind == Kind::undecided) continue;
    some_hold = some_hold || ruling.kind != Kind::vacuous;
    finding.searched.push_back(record_of(item));
    if (ruling.trace) finding.trace = ruling.trace;
  }
  const auto slow = std::find_if(cases_.begin(), cases_.end(), [](const Case& item) {
    return !item.pace.refusal.empty() && item.ruling.covered.states() >= kManyInterpretedStates;
  });
  if (slow != cases_.end()) {
    finding.notes.push_back({evidence::Note::Kind::advice,
                             "this search had to be interpreted, which is slow: " + slow->pace.refusal});
  }
  if (!some_hold || !all_hold) finding.reason = reason_not_proved();
  if (!some_hold) {
    finding.searched.clear();
    return finding;
  }
  finding.verdict = all_hold ? Verdict::proved : Verdict::checked;
  finding.method = "search";
  finding.scope = scope_text(question_, finding.searched, all_hold);
  return finding;
}

}  // namespace pagoda::search
