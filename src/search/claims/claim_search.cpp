#include "search/claims/claim_search.hpp"

#include <fmt/core.h>

#include <charconv>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "replay/replay.hpp"
#include "search/scope/scope_text.hpp"
#include "search/shortcuts/shortcut.hpp"

namespace pagoda::search {
namespace {

using Kind = InstanceResult::Kind;

constexpr std::string_view kFirstStarts = "first starts: ";

bool is_settled(const InstanceResult& result) {
  return result.kind != Kind::undecided && result.kind != Kind::holds_so_far && !result.provisional;
}

bool ends_claim(const InstanceResult& result) {
  return result.kind == Kind::faulted || (result.kind == Kind::refuted && !result.provisional);
}

bool says_more(const InstanceResult& later, const InstanceResult& earlier, const Stage& stage) {
  if (is_settled(later) || later.kind == Kind::refuted) return true;
  if (earlier.kind == Kind::refuted || (stage.compiled_only && later.covered.stop > Stop::depth))
    return false;
  if (later.kind == Kind::undecided && earlier.kind == Kind::holds_so_far) return false;
  return later.kind != earlier.kind || later.covered.states() >= earlier.covered.states();
}

evidence::SearchedInstance record_of(const InstanceEntry& item) {
  const Covered& covered = item.result.covered;
  evidence::SearchedInstance record{item.instance->parameters, covered.states(), covered.complete(),
                                    item.stage.widening};
  if (covered.stop != Stop::exhausted) record.depth = covered.depth;
  record.digest = covered.digest;
  record.reduction = covered.reduction;
  if (covered.first_starts)
    record.reduction = std::string(kFirstStarts) + std::to_string(*covered.first_starts);
  return record;
}

// What a search that has not exercised the claim never met.
std::string never_met(const model::Spec& spec, const model::Claim& claim) {
  if (claim.strategy) return fmt::format("`{}` never had to move", spec.strategies[*claim.strategy].name);
  const model::ExprPtr premise = premise_of(spec, claim).written;
  const std::string move = claim.after ? "`" + spec.moves[claim.after->move].name + "`" : "";
  if (!premise) return claim.after ? move + " was never played" : "no move was played";
  const std::string unmet = replay::quoted(*premise) + " never held";
  if (claim.form == model::Form::finally) return unmet + " at an end of play";
  return claim.after ? unmet + " on a move " + move : unmet;
}

}  // namespace

Finding unknown_for(std::string reason) {
  Finding finding;
  finding.reason = std::move(reason);
  return finding;
}

Finding refuted_at(const evidence::Question& question, const model::Values& parameters, int64_t widening,
                   std::string reason, std::optional<evidence::Trace> trace) {
  Finding finding = unknown_for(std::move(reason));
  finding.verdict = Verdict::refuted;
  finding.method = "search";
  finding.scope = instance_text(question, parameters, widening);
  finding.trace = std::move(trace);
  return finding;
}

Stage stage_of(const evidence::SearchedInstance& record) {
  Stage stage{.depth = record.depth.value_or(kNoLimit), .widening = record.widening, .last = true};
  stage.shortcut = shortcut_named(record.reduction);
  if (record.reduction.starts_with(kFirstStarts)) {
    size_t count = 0;
    std::from_chars(record.reduction.data() + kFirstStarts.size(),
                    record.reduction.data() + record.reduction.size(), count);
    stage.first_starts = count;
  }
  return stage;
}

ClaimSearch::ClaimSearch(SearchContext& context, const evidence::Question& question, Instances instances)
    : context_(context), question_(question), instances_(std::move(instances)) {
  for (const model::InstancePtr& instance : instances_.list) entries_.push_back({instance});
}

Covered ClaimSearch::attempt(InstanceEntry& item, const Stage& stage, const Deadline& deadline) {
  InstanceResult result;
  try {
    InstanceSearch search(context_, item.instance, question_.claim.from, instances_.pinned, stage,
                          item.history, deadline);
    result = examine(question_, search, exercised_);
  } catch (const std::bad_alloc&) {
    result.covered.stop = Stop::memory;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    if (stage.compiled_only) return item.result.covered;
    result.reason = error.what();
  }
  Covered covered = result.covered;
  if (covered.stop > Stop::budget) stopped_ = covered.stop;
  if (says_more(result, item.result, stage)) {
    exercised_ = exercised_ || (result.exercised && result.kind != Kind::undecided);
    item.result = std::move(result);
    item.stage = stage;
  }
  return covered;
}

void ClaimSearch::search(const Deadline& deadline, uint64_t most_states) {
  std::vector<std::pair<InstanceEntry*, Stage>> waiting;
  for (InstanceEntry& item : entries_) waiting.emplace_back(&item, kFirstStage);
  bool filled = !instances_.too_many;
  bool short_budget_spent = false;
  try {
    for (size_t next = 0; next < waiting.size(); ++next) {
      const auto [item, stage] = waiting[next];
      // If one instance with no window seems endless, the others most likely are.
      if (stage.states > most_states || (short_budget_spent && item->history.boundless)) {
        filled = false;
        continue;
      }
      const Covered covered = attempt(*item, stage, deadline);
      if (ends_claim(item->result)) return;
      if (is_settled(item->result)) continue;
      if (const auto later = next_stage(stage, covered, item->history,
                                        next + 1 == waiting.size() && most_states == kNoLimit)) {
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
    stopped_ = stop_at(deadline);
  }
}

void ClaimSearch::take(const Shortcut& shortcut, const Deadline& deadline) try {
  for (InstanceEntry& item : entries_) {
    attempt(item, {.last = true, .shortcut = &shortcut}, deadline);
    if (ends_claim(item.result) || !is_settled(item.result)) return;
  }
} catch (const OutOfTime&) {
  stopped_ = stop_at(deadline);
}

Finding ClaimSearch::refutation(const InstanceEntry& item) const {
  const InstanceResult& result = item.result;
  Finding finding =
      refuted_at(question_, item.instance->parameters, item.stage.widening, result.reason, result.trace);
  finding.counterplay = result.counterplay;
  if (result.rests_on_search) {
    finding.searched = {record_of(item)};
    finding.scope = scope_text(question_, finding.searched, false);
  }
  return finding;
}

std::optional<Finding> ClaimSearch::finding_of_faulty_instance() const {
  if (instances_.faulty.empty()) return std::nullopt;
  if (question_.claim.form != model::Form::well_formed) return unknown_for("the rules fault");
  const model::Values& parameters = instances_.faulty.front();
  const replay::Judgement judgement = replay::check_counterexample(question_, {parameters, {}});
  if (!judgement.accepted) return std::nullopt;
  return refuted_at(question_, parameters, 0, judgement.explanation, {{parameters, {}}});
}

std::string ClaimSearch::reason_not_proved() const {
  if (stopped_) return stop_text(*stopped_);
  for (const Kind kind : {Kind::undecided, Kind::holds_so_far}) {
    for (const InstanceEntry& item : entries_) {
      if (item.result.kind != kind || item.result.reason.empty()) continue;
      if (entries_.size() == 1 || kind == Kind::holds_so_far) return item.result.reason;
      return fmt::format("with {}, {}",
                         model::describe_parameters(*question_.spec, item.instance->parameters),
                         item.result.reason);
    }
  }
  if (!instances_.obstacle.empty()) return instances_.obstacle;
  if (instances_.too_many)
    return "the windows hold more than " + model::counted(kMostInstances, "instance") + ", the limit";
  if (entries_.empty()) return "the search found no instance";
  return instances_.whole ? "the search found no start" : "there are instances outside the windows";
}

Finding ClaimSearch::bare_finding() const {
  const auto deciding =
      std::ranges::find_if(entries_, [](const InstanceEntry& item) { return ends_claim(item.result); });
  if (deciding != entries_.end() && deciding->result.kind == Kind::refuted) return refutation(*deciding);
  if (auto finding = finding_of_faulty_instance()) return *finding;
  if (deciding != entries_.end()) return unknown_for("the rules fault");

  Finding finding;
  bool all_hold = instances_.whole;
  bool some_hold = false;
  std::vector<std::set<model::Value>> tried;
  for (const InstanceEntry& item : entries_) {
    const InstanceResult& result = item.result;
    if (result.kind == Kind::refuted) return refutation(item);
    all_hold = all_hold && is_settled(result);
    if (finding.notes.empty()) finding.notes = result.notes;
    if (result.kind == Kind::undecided) continue;
    some_hold = some_hold || result.kind != Kind::vacuous;
    finding.searched.push_back(record_of(item));
    if (result.trace && (!result.counterplay || entries_.size() == 1)) {
      finding.trace = result.trace;
      finding.counterplay = result.counterplay;
    }
    tried.resize(std::max(tried.size(), result.tried.size()));
    for (size_t i = 0; i < result.tried.size(); ++i)
      tried[i].insert(result.tried[i].begin(), result.tried[i].end());
  }
  if (!some_hold || !all_hold) finding.reason = reason_not_proved();
  if (some_hold && !all_hold && !exercised_) {
    finding.reason.insert(0, never_met(*question_.spec, question_.claim) + " in the search; ");
    some_hold = false;
  }
  if (!some_hold) {
    finding.searched.clear();
    return finding;
  }
  finding.verdict = all_hold ? Verdict::proved : Verdict::checked;
  finding.method = "search";
  finding.scope = scope_text(question_, finding.searched, all_hold, tried);
  return finding;
}

Finding ClaimSearch::finding() const {
  Finding finding = bare_finding();
  const bool is_open = finding.verdict == Verdict::checked || finding.verdict == Verdict::unknown;
  if (is_open && stopped_) finding.obstacle.kind = evidence::Obstacle::Kind::out_of_budget;
  for (const InstanceEntry& item : entries_) {
    const bool hit_limit = is_open && stopped_ && !is_settled(item.result);
    std::string note = interpreter_note(item.history, item.result.covered.states(), hit_limit);
    if (note.empty()) continue;
    finding.notes.push_back({evidence::Note::Kind::advice, std::move(note)});
    break;
  }
  return finding;
}

std::vector<Diagnostic> ClaimSearch::warnings() const {
  const auto holds = [](const InstanceEntry& item) {
    return item.result.kind == Kind::holds || item.result.kind == Kind::holds_so_far;
  };
  if (!filled_windows_ || !instances_.faulty.empty() || std::ranges::none_of(entries_, holds)) return {};
  const model::Claim& claim = question_.claim;
  const bool complete =
      std::ranges::all_of(entries_, [](const InstanceEntry& item) { return item.result.covered.complete(); });
  const char* const where = complete && instances_.whole ? "" : " in the states searched";
  if (!exercised_ && premise_of(*question_.spec, claim).condition &&
      claim.subject->op == model::Op::implies) {
    const model::Expr& left = *claim.subject->operands[0];
    return {{left.span, fmt::format("{} never holds{}, so {} says nothing there", replay::quoted(left), where,
                                    claim.name)}};
  }
  if (claim.form != model::Form::well_formed || claim.restriction) return {};
  std::vector<Diagnostic> warnings;
  const std::vector<model::Move>& moves = question_.spec->moves;
  for (size_t move = 0; move < moves.size(); ++move) {
    const auto may_play = [&](const InstanceEntry& item) {
      const std::vector<bool>& played = item.result.covered.moves_played;
      return move >= played.size() || played[move];
    };
    if (std::ranges::none_of(entries_, may_play))
      warnings.push_back(
          {moves[move].span, fmt::format("the move `{}` is never legal{}", moves[move].name, where)});
  }
  return warnings;
}

}  // namespace pagoda::search
