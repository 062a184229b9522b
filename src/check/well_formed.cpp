#include "check/well_formed.hpp"

#include "check/portfolio.hpp"
#include "check/strand.hpp"
#include "elaborate/substitution.hpp"
#include "model/inspect.hpp"
#include "search/shortcuts/ranges.hpp"
#include "search/whole_scope.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

using evidence::Finding;
using evidence::Question;
using model::Verdict;

constexpr double kFirstGlance = 0.25;  // of a whole one
constexpr Work kAfterthought = 3e6;    // for a proof for all sizes that no verdict needs

// Other forms speak of whole games, which have no meaning until the rules are known not to fault.
Question well_formed_question(const Ledger& ledger, const model::ExprPtr& restriction, bool is_proof_wanted) {
  Question question = ledger.question_for(kWellFormed);
  if (restriction) question.claim.restriction = restriction;
  if (is_proof_wanted) question.claim.expected = Verdict::proved;
  question.facts.clear();
  std::set<size_t> safe;
  for (const evidence::Fact& fact : ledger.facts) {
    const std::vector<size_t> lemmas = lemmas_of(*question.spec, ledger.results.at(fact.claim).finding);
    if (!model::is_safety(ledger.claims()[fact.claim].form) || !std::ranges::includes(safe, lemmas)) continue;
    safe.insert(fact.claim);
    question.facts.push_back(fact);
  }
  return question;
}

bool is_proved_everywhere(const Ledger& ledger) {
  return ledger.is_well_formed() && !ledger.claims()[kWellFormed].restriction;
}

bool is_well_formed_for(const Ledger& ledger, size_t claim) {
  if (is_proved_everywhere(ledger)) return true;
  const auto result = ledger.results.find(claim);
  return result != ledger.results.end() && result->second.well_formed;
}

bool is_well_formed_for_all(const Ledger& ledger) {
  return std::ranges::all_of(
      ledger.wanted, [&](size_t claim) { return claim == kWellFormed || is_well_formed_for(ledger, claim); });
}

bool meets_expectation(const Ledger& ledger) {
  return ledger.verdict_of(kWellFormed) <= ledger.claims()[kWellFormed].expected;
}

// Those whose verdicts cannot stand as things are.
std::vector<size_t> unfounded_claims(const Ledger& ledger) {
  std::vector<size_t> claims;
  for (const auto& [claim, result] : ledger.results) {
    if (ledger.is_open() && needs_well_formed(ledger.claims()[claim], result.finding) &&
        !is_well_formed_for(ledger, claim))
      claims.push_back(claim);
  }
  return claims;
}

// A proof under one claim's `for` serves each claim with the same.
void keep_for_scope(Ledger& ledger, size_t claim, const Finding& proof) {
  const model::ExprPtr restriction = ledger.claims()[claim].restriction;
  for (size_t other = 1; other < ledger.claims().size(); ++other) {
    const model::ExprPtr& its_own = ledger.claims()[other].restriction;
    const bool is_of_use = ledger.wanted.contains(other) || ledger.results.contains(other);
    if (is_of_use && its_own && elaborate::is_same(its_own, restriction))
      ledger.results[other].well_formed = proof;
  }
}

// Whether the cells' ranges soon show it under the claim's `for`.
bool prove_by_ranges(Ledger& ledger, const Tools& tools, size_t claim, const Deadline& deadline) try {
  const model::ExprPtr restriction = ledger.claims()[claim].restriction;
  const Question question = well_formed_question(ledger, restriction, false);
  const search::Shortcut* ranges = search::shortcut_named(search::kCellRanges);
  if (!tools.options.uses(Engine::search) || !search::may_take(*ranges, question, tools.options.search))
    return false;
  const Stopwatch clock;
  const Work before = spent();
  search::Searcher searcher(tools.options.search);
  const Finding found = search_whole_scope(searcher, question, deadline.limited_to(tuning::kGlance), ranges);
  const bool is_proved = found.verdict == Verdict::proved;
  ledger.results[kWellFormed].effort.methods.push_back(
      {std::string(ranges->name), spent() - before, clock.seconds(), is_proved ? "proved" : "stuck"});
  if (is_proved && restriction) keep_for_scope(ledger, claim, found);
  if (is_proved && !restriction) ledger.record(kWellFormed, {found});
  return is_proved;
} catch (const Unsupported&) {
  return false;
}

void prove_wanted_by_ranges(Ledger& ledger, const Tools& tools, const Deadline& deadline) {
  for (const size_t claim : ledger.wanted) {
    if (claim == kWellFormed || is_well_formed_for(ledger, claim)) continue;
    if (!prove_by_ranges(ledger, tools, claim, deadline) || ledger.is_well_formed()) return;
  }
}

// It keeps an earlier verdict that this attempt, cut short, does not reach.
void decide_well_formed(Ledger& ledger, const Tools& tools, const Task& task, const Deadline& deadline) {
  const Finding earlier = ledger.results[kWellFormed].finding;
  decide(ledger, tools, task, deadline);
  Finding& later = ledger.results[kWellFormed].finding;
  if (earlier.verdict == Verdict::proved && later.verdict == Verdict::refuted)
    ledger.result.internal_faults.emplace_back("the cells' ranges rule out a fault that a search has met");
  if (!is_decided(later) && earlier.verdict < later.verdict) later = earlier;
}

// Tries each claim's own `for` in turn, and beside them the prover on all sizes.
class ScopeProver {
 public:
  ScopeProver(Ledger& ledger, const Tools& tools, const Deadline& deadline)
      : ledger_(ledger), tools_(tools), deadline_(deadline) {
    const bool may_be_proved =
        ledger.results[kWellFormed].finding.obstacle.kind != evidence::Obstacle::Kind::not_applicable;
    if (ledger.is_well_formed() || !tools.options.uses(Engine::smt) || !may_be_proved) return;
    all_sizes_.emplace(
        deadline, [this, question = well_formed_question(ledger, nullptr, true)](const Deadline& end) {
          Options options = tools_.options;
          options.engine = Engine::smt;
          search::Searcher searcher(options.search);
          for_all_sizes_ = run_portfolio({question, kWellFormed, Purpose::full, options, searcher}, end,
                                         ledger_.results[kWellFormed].effort);
        });
  }

  void prove_for(size_t claim) {
    const bool is_proof_wanted = ledger_.claims()[claim].expected != Verdict::checked;
    const Question question =
        well_formed_question(ledger_, ledger_.claims()[claim].restriction, is_proof_wanted);
    Finding found;
    Strand own(deadline_, [&](const Deadline& end) {
      Options options = tools_.options;
      options.discover = false;  // hints have no place under another claim's `for`
      found = run_portfolio({question, kWellFormed, Purpose::full, options, tools_.searcher}, end,
                            ledger_.results[claim].effort)
                  .finding;
    });
    const bool is_finite =
        search::has_finite_scope(question, deadline_.limited_to(tuning::kHeadStartOfSearch));
    // A small scope is soon searched. For any other, a lemma that discovery finds is the better bet.
    if (!is_finite || !own.advance(tuning::kHeadStartOfSearch)) advance_all_sizes(tuning::kHeadStartOfProof);
    while (ledger_.is_open() && !is_well_formed_for(ledger_, claim) &&
           !own.advance((is_finite ? 1 : 0.25) * tuning::kLongestRound))
      advance_all_sizes(tuning::kLongestRound);
    if (!own.has_ended()) return;
    if (found.verdict == Verdict::refuted) ledger_.record(kWellFormed, {found});
    if (found.verdict == Verdict::proved) keep_for_scope(ledger_, claim, found);
  }

  void advance_all_sizes(Work work) {
    if (!all_sizes_ || !ledger_.is_open() || !all_sizes_->advance(work)) return;
    all_sizes_.reset();
    if (for_all_sizes_.finding.verdict == Verdict::proved) ledger_.record(kWellFormed, for_all_sizes_);
  }

 private:
  Ledger& ledger_;
  const Tools& tools_;
  const Deadline& deadline_;
  Outcome for_all_sizes_;  // written by its strand
  std::optional<Strand> all_sizes_;
};

void prove_for_own_scopes(Ledger& ledger, const Tools& tools, bool is_asked, const Deadline& deadline) {
  ScopeProver prover(ledger, tools, deadline);
  std::vector<model::ExprPtr> tried;
  for (const size_t claim : unfounded_claims(ledger)) {
    const model::ExprPtr restriction = ledger.claims()[claim].restriction;
    const auto is_alike = [&](const model::ExprPtr& other) { return elaborate::is_same(other, restriction); };
    if (!restriction || std::ranges::any_of(tried, is_alike)) continue;
    tried.push_back(restriction);
    if (ledger.is_open() && !is_well_formed_for(ledger, claim)) prover.prove_for(claim);
  }
  const auto is_served = [&](const auto& entry) {
    return entry.second.well_formed && needs_well_formed(ledger.claims()[entry.first], entry.second.finding);
  };
  if (is_asked && unfounded_claims(ledger).empty() && std::ranges::any_of(ledger.results, is_served))
    prover.advance_all_sizes(kAfterthought);
}

// What can be said of a claim whose proof does not stand.
Finding lowered(Ledger& ledger, const Tools& tools, size_t claim, const std::string& reason,
                const Deadline& deadline) {
  Finding finding;
  if (tools.options.uses(Engine::search) && ledger.verdict_of(claim) == Verdict::proved) {
    Options options = tools.options;
    options.engine = Engine::search;
    finding = run_portfolio({ledger.question_for(claim), claim, Purpose::glance, options, tools.searcher},
                            deadline, ledger.results[claim].effort)
                  .finding;
  }
  if (finding.verdict == Verdict::proved) finding.verdict = Verdict::checked;
  if (finding.verdict == Verdict::checked || finding.reason.empty()) {
    finding.reason = reason;
  } else if (finding.verdict == Verdict::unknown) {
    finding.reason = reason + "; " + finding.reason;
  }
  return finding;
}

}  // namespace

void glance_at_well_formed(Ledger& ledger, const Tools& tools, const Deadline& deadline) {
  Task task{ledger.question_for(kWellFormed), kWellFormed, Purpose::full, tools.options, tools.searcher};
  if (task.question.claim.expected == Verdict::refuted) return decide(ledger, tools, task, deadline);
  const auto is_over = [&] {
    return is_decided(ledger.results[kWellFormed].finding) || !ledger.result.errors.empty() ||
           !ledger.result.internal_faults.empty();
  };
  task.purpose = Purpose::glance;
  task.patience = kFirstGlance;
  const Work before = spent();
  decide_well_formed(ledger, tools, task, deadline);
  const bool was_cut_short = spent() - before >= kFirstGlance * tuning::kHeadStartOfSearch;
  if (is_over()) return;
  ledger.guarded(kWellFormed, [&] { prove_wanted_by_ranges(ledger, tools, deadline); });
  if (is_over() || !was_cut_short || (ledger.wanted.size() > 1 && is_enough_for_all(ledger))) return;
  task.patience = 1;
  decide_well_formed(ledger, tools, task, deadline);
}

bool is_enough_for(const Ledger& ledger, size_t claim) {
  return meets_expectation(ledger) && is_well_formed_for(ledger, claim);
}

bool is_enough_for_all(const Ledger& ledger) {
  return meets_expectation(ledger) && is_well_formed_for_all(ledger);
}

bool finish_well_formed(Ledger& ledger, const Tools& tools, bool is_asked, const Deadline& deadline) {
  if (!ledger.is_open()) return true;
  ledger.guarded(kWellFormed, [&] { prove_for_own_scopes(ledger, tools, is_asked, deadline); });
  const std::vector<size_t> unfounded = unfounded_claims(ledger);
  const bool is_needed = is_asked || !unfounded.empty() || !is_enough_for_all(ledger);
  if (is_needed && ledger.is_open() && !ledger.is_well_formed() &&
      ledger.claims()[kWellFormed].expected != Verdict::refuted) {
    const bool is_proof_wanted = std::ranges::any_of(
        unfounded, [&](size_t claim) { return ledger.claims()[claim].expected != Verdict::checked; });
    decide_well_formed(ledger, tools,
                       {well_formed_question(ledger, nullptr, is_proof_wanted), kWellFormed, Purpose::full,
                        tools.options, tools.searcher},
                       deadline);
  }
  return !ledger.is_open() || (unfounded_claims(ledger).empty() && meets_expectation(ledger));
}

void lower_unfounded(Ledger& ledger, const Tools& tools, const Deadline& deadline) {
  std::map<size_t, std::string> reasons;
  for (const size_t claim : unfounded_claims(ledger))
    reasons[claim] = "this is shown for play that meets no fault, but well_formed is not proved";
  for (auto& [claim, result] : ledger.results) {
    if (result.finding.verdict == Verdict::proved && !result.start && !result.discovered)
      reasons[claim] = "no start was found, so the claim may be about no game at all";
    if (is_proved_everywhere(ledger) || !needs_well_formed(ledger.claims()[claim], result.finding))
      result.well_formed.reset();
  }
  for (const auto& [claim, reason] : reasons) {
    Finding finding = lowered(ledger, tools, claim, reason, deadline);
    ledger.results[claim].fault_free = std::exchange(ledger.results[claim].finding, std::move(finding));
  }
}

}  // namespace pagoda::check
