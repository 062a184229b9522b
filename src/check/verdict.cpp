#include "check/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/audit.hpp"
#include "model/describe.hpp"
#include "support/errors.hpp"

namespace pagoda::check {
namespace {

using evidence::Finding;
using evidence::Note;
using model::Verdict;

// A play that search found is the shortest, and a proof explains more than an exhausted search.
bool is_best_evidence(const Progress& progress) {
  if (!progress.outcome || !is_decided(progress.outcome->finding)) return false;
  const Finding& finding = progress.outcome->finding;
  if (progress.method->engine == Engine::smt) return finding.verdict == Verdict::proved;
  return finding.verdict == Verdict::refuted || finding.trace;
}

bool says_more(const Finding& later, const Finding& earlier, const Task& task) {
  if (later.verdict != Verdict::unknown || earlier.verdict != Verdict::unknown) {
    // `reachable` is borne out instance by instance, so a later finding adds to the earlier one.
    const bool adds = later.verdict == Verdict::checked && task.question.claim.form == model::Form::reachable;
    return !is_decided(earlier) && (is_decided(later) || adds || earlier.verdict == Verdict::unknown);
  }
  const bool was_cut_short = later.obstacle.kind == evidence::Obstacle::Kind::out_of_budget;
  return earlier.reason.empty() || (!later.obstacle.goal.empty() && !was_cut_short);
}

Outcome best_by(Engine engine, const Task& task, Board& board) {
  Outcome best;
  for (Progress& progress : board) {
    if (progress.method->engine == engine && progress.outcome &&
        says_more(progress.outcome->finding, best.finding, task))
      best = std::move(*progress.outcome);
  }
  return best;
}

void require_agreement(const Task& task, const Board& board) {
  const Progress* first = nullptr;
  for (const Progress& progress : board) {
    if (!progress.outcome || !is_decided(progress.outcome->finding)) continue;
    if (first == nullptr) first = &progress;
    const Finding& one = first->outcome->finding;
    const Finding& other = progress.outcome->finding;
    if (one.verdict == other.verdict) continue;
    throw InternalError(fmt::format("the engines disagree on {}: {} says {} ({}), but {} says {}",
                                    task.question.claim.name, first->method->name,
                                    model::name_of(one.verdict), one.reason, progress.method->name,
                                    model::name_of(other.verdict)));
  }
}

// A proof that the checker has not confirmed counts for nothing.
void audit_or_drop(Outcome& proof, const Task& task, const Deadline& deadline) {
  try {
    evidence::Question question = task.question;
    if (proof.discovery) {
      question = audit_lemmas(question, *proof.discovery, task.searcher, task.options, deadline);
      question.claim.hints = question.spec->claims[task.claim].hints;
    }
    audit(question, proof.finding, task.searcher, task.options, deadline);
  } catch (const Unsupported& obstacle) {
    proof = {};
    proof.finding.reason = std::string("a proof was found, but not confirmed: ") + obstacle.what();
  }
}

void add_account(Finding& finding, const Finding& of_prover) {
  if (!of_prover.reason.empty() && of_prover.reason != finding.reason)
    finding.reason = finding.reason.empty() ? of_prover.reason : of_prover.reason + "; " + finding.reason;
  finding.obstacle = of_prover.obstacle;
  // A hint that fails on a real play says more than one that fails in a state that may be unreachable.
  const bool hint_failed = std::any_of(finding.notes.begin(), finding.notes.end(),
                                       [](const Note& note) { return note.kind == Note::Kind::hint_failed; });
  if (!hint_failed) finding.notes.insert(finding.notes.end(), of_prover.notes.begin(), of_prover.notes.end());
}

}  // namespace

bool is_settled(const Board& board) { return std::any_of(board.begin(), board.end(), is_best_evidence); }

bool is_of_use(const Progress& progress, const Task& task, const Board& board) {
  const bool may_better = progress.spent < progress.method->bettering;
  const auto leads_engine = [&](const Progress& each) {
    const auto is_alike = [&](const Progress& other) { return other.method->engine == each.method->engine; };
    return &*std::find_if(board.begin(), board.end(), is_alike) == &each;
  };
  for (const Progress& other : board) {
    if (other.outcome && is_decided(other.outcome->finding))
      return other.method->engine != progress.method->engine && leads_engine(progress) && may_better;
  }
  // A claim that expects no more than `checked` is left to the first search, while that may yet check it.
  const Progress& search = board.front();
  const bool will_be_checked = task.question.claim.expected == Verdict::checked &&
                               task.purpose == Purpose::full && task.options.uses(Engine::search) &&
                               (!search.outcome || search.outcome->finding.verdict == Verdict::checked);
  return !will_be_checked || &progress == &search || may_better;
}

Outcome verdict_of(const Task& task, Board board, const Deadline& deadline) {
  require_agreement(task, board);
  Outcome searched = best_by(Engine::search, task, board);
  Outcome proof = best_by(Engine::smt, task, board);
  Finding& found = searched.finding;
  if (found.verdict == Verdict::refuted || (is_decided(found) && found.trace)) return searched;
  if (is_decided(proof.finding)) audit_or_drop(proof, task, deadline);
  if (is_decided(proof.finding)) {
    std::copy_if(found.notes.begin(), found.notes.end(), std::back_inserter(proof.finding.notes),
                 [](const Note& note) { return note.kind != Note::Kind::advice; });
    return proof;
  }
  if (is_decided(found)) return searched;
  add_account(found, proof.finding);
  if (deadline.expired() && (found.reason.empty() || !proof.finding.reason.empty()))
    found.notes.push_back({Note::Kind::advice, deadline.why() + " before every method had finished"});
  if (found.reason.empty()) found.reason = deadline.expired() ? deadline.why() : "no method decides it";
  return searched;
}

}  // namespace pagoda::check
