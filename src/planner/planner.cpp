#include "planner/planner.hpp"

#include <algorithm>

#include "planner/strategy.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using Labels = std::vector<std::string>;

constexpr size_t most_labels_tried_alone = 6;
constexpr Work first_trials = 1e3;
constexpr Work further_trials = 20e3;

Labels labels_of(const Goal& goal) {
  std::set<std::string> labels;
  for (const logic::Hypothesis& hypothesis : goal.hypotheses) labels.insert(hypothesis.label);
  labels.erase("");
  return {labels.begin(), labels.end()};
}

// Most false goals fail at the first numbers tried, and most true ones have a short proof.
Outcome prove_or_refute(const Goal& goal, const Search& search) {
  if (!calls_for_trials(goal) || goal.has(logic::Op::application)) return prove_with_induction(goal, search);
  Outcome outcome = fails_at_small_numbers(goal, search.limited(first_trials));
  if (!is_decided(outcome)) outcome = prove_with_induction(goal, search.limited(tuning::kLeastQuery));
  if (!is_decided(outcome)) outcome = fails_at_small_numbers(goal, search.limited(further_trials));
  return is_decided(outcome) ? outcome : prove_with_induction(goal, search);
}

// The proof starts with `keep`, so that it fits the goal whichever other labels are there.
Outcome prove_keeping(const Labels& labels, const Goal& goal, const Search& search) {
  Outcome outcome = prove_or_refute(tactics::keep_labels(goal, labels)[0], search);
  if (outcome.proved() && !labels_of(goal).empty()) {
    outcome.proof = {.tactic = "keep", .arguments = labels, .subproofs = {std::move(outcome.proof)}};
    outcome.used = labels;
  }
  return outcome;
}

Outcome with_fewest_labels(Outcome best, Work taken, const Goal& goal, const Search& whole) {
  const Work each = 2 * taken + tuning::kLeastQuery;
  const Search search = whole.limited(std::min(3 * each, tuning::kTidying));
  if (Outcome bare = prove_keeping({}, goal, search.limited(each)); bare.proved()) return bare;
  for (const std::string& label : Labels(best.used.rbegin(), best.used.rend())) {
    Labels fewer = best.used;
    std::erase(fewer, label);
    if (fewer.empty()) break;
    if (Outcome other = prove_keeping(fewer, goal, search.limited(each)); other.proved())
      best = std::move(other);
  }
  return best;
}

// A lemma that is not needed can make a goal much harder.
Outcome prove_with_labels(const Goal& goal, const Search& search) {
  const Labels labels = labels_of(goal);
  if (labels.empty()) return prove_or_refute(goal, search);
  const Work budget = search.work_left();
  const Work first = std::max(std::min(tuning::kFirstPass, budget), budget / 2);
  Outcome outcome = prove_keeping(labels, goal, search.limited(first));
  if (outcome.proved() && search.options().fewest_labels) {
    return with_fewest_labels(outcome, budget - search.work_left(), goal, search);
  }
  const bool gave_up_early = budget - search.work_left() < first / 4;
  if (is_decided(outcome) || gave_up_early || first == budget) return outcome;
  std::vector<Labels> choices = {{}};
  for (size_t i = 0; i < std::min(labels.size(), most_labels_tried_alone) && labels.size() > 1; ++i) {
    choices.push_back({labels[i]});
  }
  const Search alone = search.limited(budget / 4);
  for (const Labels& choice : choices) {
    if (Outcome other = prove_keeping(choice, goal, alone.limited(first / 2)); other.proved()) return other;
  }
  Outcome last = prove_keeping(labels, goal, search);
  return is_decided(last) || last.model ? last : outcome;
}

// Gives each `--solver` command the whole goal, and a budget of its own.
Outcome ask_others(const Goal& goal, const Search& search) {
  Outcome outcome;
  for (const auto& command : search.options().solvers) {
    outcome = search.by("simplify", {}, goal, [&](const Goal& simple, size_t /*index*/) {
      return search.solve_with(command, simple, search.options().work);
    });
    if (outcome.proved()) break;
  }
  return outcome;
}

bool has_large_int(const logic::Model& model, long size) {
  return std::any_of(model.variables.begin(), model.variables.end(), [&](const auto& entry) {
    return entry.second.sort() == logic::Sort::integer && abs(entry.second.value()) > size;
  });
}

}  // namespace

Outcome prove(const Goal& goal, const Options& options, const Deadline& deadline) {
  Outcome outcome = prove_with_labels(goal, Search(options, deadline));
  if (is_decided(outcome) || options.solvers.empty()) return outcome;
  Outcome other = ask_others(goal, Search(options, deadline));
  if (other.proved()) {
    other.used = labels_of(goal);
    return other;
  }
  outcome.reason += "; with --solver, " + other.reason;
  return outcome;
}

Outcome find_model(const logic::Terms& formulas, const Options& options, const Deadline& deadline) {
  const Search search(options, deadline);
  Goal none;
  for (const logic::Term& formula : formulas) none.assume(formula);
  Outcome outcome = search.solve(none, std::min(tuning::kQuery, options.work / 4));
  if (!is_decided(outcome) &&
      (none.has(logic::Op::bitwise_xor) || none.has(logic::Op::gcd) || none.has(logic::Op::power))) {
    if (Outcome small = small_countermodel(none, 255, search, options.work / 4); is_decided(small))
      outcome = small;
  }
  if (!is_decided(outcome)) outcome = search.prove(none);
  if (outcome.proved()) return {.status = Outcome::Status::proved};
  for (const long size : {8, 64, 1024}) {
    if (!outcome.model || !has_large_int(*outcome.model, size)) break;
    if (Outcome small = small_countermodel(none, size, search, tuning::kSideQuery); is_decided(small))
      return small;
  }
  return outcome;
}

}  // namespace pagoda::planner
