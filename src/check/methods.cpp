// The table of methods, and how they share each round.
#include <algorithm>
#include <cmath>

#include "check/method.hpp"
#include "model/inspect.hpp"
#include "rules/statements.hpp"
#include "search/shortcuts/shortcut.hpp"
#include "search/whole_scope.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

using evidence::Obstacle;
using model::Form;

constexpr double kShareOfLeader = 16;

const Progress& progress_of(const Board& board, std::string_view name) {
  return *std::find_if(board.begin(), board.end(),
                       [&](const Progress& each) { return each.method->name == name; });
}

bool expects_play(const Task& task) {
  const model::Claim& claim = task.question.claim;
  return (claim.expected == model::Verdict::refuted) != (claim.form == Form::reachable);
}

bool is_guided(const Task& task) {
  const model::Hints& hints = task.question.claim.hints;
  if (task.question.claim.stealing) return !expects_play(task);
  return !expects_play(task) && (!hints.lemmas.empty() || hints.keeping || !hints.measure.empty());
}

// The quick proof has not come at once, so it is no likelier than a search that may settle the claim.
bool is_slow(const Board& board) { return progress_of(board, "proof").spent >= tuning::kHeadStartOfSearch; }

// Most claims fall to the quick proof or to a small search, so the dearer methods wait for those.
bool is_hard(const Task& task, const Board& board, double patience = 1) {
  const auto has_had = [&](std::string_view name, Work work) {
    const Progress& progress = progress_of(board, name);
    return progress.outcome || progress.spent >= work || !task.options.uses(progress.method->engine);
  };
  return task.purpose == Purpose::full && has_had("proof", patience * tuning::kHeadStartOfProof) &&
         has_had("search", tuning::kHeadStartOfSearch);
}

bool has_failing_step(const Board& board) {
  const std::optional<Outcome>& quick = progress_of(board, "proof").outcome;
  return quick && quick->finding.obstacle.goal_fails;
}

bool is_guessing(const Board& board) {
  const Progress& discovery = progress_of(board, "discovery");
  return discovery.spent > 0 && !discovery.outcome;
}

// If no step has been seen to fail, the claim's own hints are a better bet than any guess or search. A claim
// about single moves seldom needs one.
bool lacks_only_work(const Task& task, const Board& board) {
  const bool is_about_moves = rules::is_about_moves(task.question.claim.form) && !expects_play(task);
  return (is_guided(task) || is_about_moves) && !has_failing_step(board) &&
         !progress_of(board, "long proof").outcome;
}

// Where the quick proof could not even write its goals, the prover takes little from a search under way.
double weight_of_prover(const Board& board) {
  const std::optional<Outcome>& quick = progress_of(board, "proof").outcome;
  const bool is_unwieldy = quick && quick->finding.obstacle.kind == Obstacle::Kind::out_of_budget &&
                           quick->finding.obstacle.goal.empty();
  return is_unwieldy && !progress_of(board, "search").outcome ? 0.125 : 1;
}

// Guessing has no natural end, so it is given one. What is looked for against expectation gets less.
Deadline for_guessing(bool is_expected, const Deadline& deadline) {
  return deadline.limited_to(is_expected ? tuning::kGuessing : tuning::kDoubting);
}

// A guess that fails says nothing of the claim.
Outcome only_if_decided(Outcome outcome) {
  if (is_decided(outcome.finding)) return outcome;
  Outcome nothing;
  nothing.finding.obstacle.kind = Obstacle::Kind::stuck;
  return nothing;
}

Outcome prove_with(prove::Options::Effort effort, const Task& task, const Deadline& deadline) {
  prove::Options options = task.options.prove;
  options.effort = effort;
  const Work most = task.purpose == Purpose::glance ? task.patience * tuning::kGlance : tuning::kUnaskedLemma;
  return {prove::prove(task.question, options,
                       task.purpose == Purpose::full ? deadline : deadline.limited_to(most))};
}

Outcome run_search(const Task& task, const Deadline& deadline) {
  const bool has_more = task.options.uses(Engine::smt) || is_compound(task.question.claim.form);
  const Work glance = task.patience * (has_more ? tuning::kHeadStartOfSearch : tuning::kGlance);
  return {task.searcher.decide(task.question,
                               task.purpose == Purpose::glance ? deadline.limited_to(glance) : deadline),
          std::nullopt, task.searcher.take_rates()};
}

// A proof that discovery finds explains more than a computation for all sizes does, so it has the first try,
// unless sums are already working through the sizes one by one.
bool has_guessed(const Task& task, const Board& board) {
  const Progress& discovery = progress_of(board, "discovery");
  return !task.options.discover || !task.options.uses(Engine::smt) || discovery.outcome ||
         discovery.spent >= 2 * tuning::kHeadStartOfSearch ||
         progress_of(board, "sums").spent >= tuning::kHeadStartOfSearch;
}

// A shortcut ends soon or most likely never, so it has most of the work at first. One that looks hopeless has
// it only briefly.
double share_of_shortcut(const search::Shortcut& shortcut, const Task& task, const Board& board) {
  const Progress& own = progress_of(board, shortcut.name);
  // A small game is left to the search of its graph, which tells more.
  const Progress& search = progress_of(board, "search");
  const bool is_due = search.outcome ? !is_decided(search.outcome->finding) : search.spent > 0;
  const bool may_settle = shortcut.decide_all != nullptr ? has_guessed(task, board) : search_may_settle(task);
  if (own.outcome || task.purpose != Purpose::full || !is_due || !may_settle ||
      !search::may_take(shortcut, task.question, task.options.search))
    return 0;
  if (shortcut.decide_all != nullptr) return 4 * kShareOfLeader;
  if (own.spent < tuning::kHeadStartOfShortcut) return kShareOfLeader;
  if (!own.is_promising) own.is_promising = !shortcut.is_promising || shortcut.is_promising(task.question);
  return !*own.is_promising ? 2 : own.spent < tuning::kLeadOfShortcut ? kShareOfLeader : 6;
}

// What is left for the methods that a shortcut under way is likely to beat.
double weight_beside_shortcuts(const Task& task, const Board& board) {
  const auto leads = [&](const search::Shortcut& each) {
    return share_of_shortcut(each, task, board) == kShareOfLeader;
  };
  return std::ranges::any_of(search::shortcuts(), leads) ? 0.25 : 1;
}

double share_of_search(const Task& task, const Board& board) {
  if (task.purpose == Purpose::lemma) return 0;
  if (weight_beside_shortcuts(task, board) < 1) return 1;
  // A counterexample that has not come soon is less likely than a missing lemma.
  const bool yields = is_guessing(board) && !expects_play(task) &&
                      progress_of(board, "search").spent >= 3 * tuning::kHeadStartOfSearch;
  if (yields) return search_may_settle(task) ? 1.5 : 0.5;
  if (has_failing_step(board)) return 3;
  if (!search_may_settle(task) || lacks_only_work(task, board)) return is_hard(task, board) ? 1 : 0.5;
  return is_slow(board) || is_hard(task, board) || expects_play(task) ? 3 : 1;
}

Outcome run_proof(const Task& task, const Deadline& deadline) {
  const bool has_rival =
      task.options.uses(Engine::search) && task.purpose != Purpose::lemma && search_may_settle(task);
  if (has_rival && !prove::can_write_moves(task.question, deadline.limited_to(tuning::kHeadStartOfSearch))) {
    Outcome unwieldy;
    unwieldy.finding.reason = "the moves are too large as formulas for a quick proof";
    unwieldy.finding.obstacle.kind = Obstacle::Kind::out_of_budget;
    return unwieldy;
  }
  return prove_with(prove::Options::Effort::quick, task, deadline);
}

double share_of_proof(const Task& task, const Board& board) {
  const bool has_rival = search_may_settle(task) && !lacks_only_work(task, board);
  return has_rival && (is_slow(board) || expects_play(task)) ? 2 : 4;
}

Outcome run_whole_scope(const Task& task, const Deadline& deadline) {
  search::Searcher searcher(task.options.search);
  const bool is_expected = task.question.claim.expected != model::Verdict::checked;
  return only_if_decided(
      {search::search_whole_scope(searcher, task.question, for_guessing(is_expected, deadline)), std::nullopt,
       searcher.take_rates()});
}

// It includes the search of the windows, so it cannot end sooner.
double share_of_whole_scope(const Task& task, const Board& board) {
  const std::optional<Outcome>& search = progress_of(board, "search").outcome;
  if (task.purpose != Purpose::full || !search || is_decided(search->finding)) return 0;
  return lacks_only_work(task, board) ? 1 : 3;
}

Outcome run_hunt(const Task& task, const Deadline& deadline) {
  search::Searcher searcher(task.options.search);
  return {searcher.hunt(task.question, for_guessing(expects_play(task), deadline)), std::nullopt,
          searcher.take_rates()};
}

// A long play is found sooner depth first than by searching large windows to the end.
double share_of_hunt(const Task& task, const Board& board) {
  const Progress& search = progress_of(board, "search");
  const bool may_start_early = expects_play(task) && !task.question.claim.count;
  if (task.purpose != Purpose::full) return 0;
  if (!search.outcome) return may_start_early && search.spent >= tuning::kHeadStartOfSearch ? 2 : 0;
  return expects_play(task) ? 4 : is_hard(task, board) ? 0.5 : 0;
}

Outcome run_long_proof(const Task& task, const Deadline& deadline) {
  return prove_with(prove::Options::Effort::full, task, deadline);
}

double share_of_long_proof(const Task& task, const Board& board) {
  if (!progress_of(board, "proof").outcome || (task.purpose != Purpose::lemma && !is_hard(task, board)))
    return 0;
  const bool lacks_hints = is_guessing(board) && progress_of(board, "proof").outcome->finding.obstacle.kind ==
                                                     Obstacle::Kind::stuck;
  return weight_of_prover(board) * (lacks_only_work(task, board)
                                        ? 6
                                        : weight_beside_shortcuts(task, board) * (lacks_hints ? 0.75 : 1.5));
}

Outcome run_discovery(const Task& task, const Deadline& deadline) {
  search::Searcher searcher(task.options.search);
  const discover::Outcome found =
      discover::assist(task.question, task.claim, searcher, task.options.prove, for_guessing(true, deadline));
  return only_if_decided({found.finding, found});
}

double share_of_discovery(const Task& task, const Board& board) {
  // A claim that comes with no hint and no lemma most likely needs one, however long its quick proof takes.
  const bool is_bare = task.question.facts.empty() && !lacks_only_work(task, board);
  if (!task.options.discover || !is_hard(task, board, is_bare ? 0.25 : 1)) return 0;
  return std::sqrt(weight_of_prover(board)) * (lacks_only_work(task, board) ? 0.5 : 5);
}

Outcome run_unrolling(const Task& task, const Deadline& deadline) {
  return only_if_decided(
      {prove::unroll(task.question, task.options.prove, for_guessing(expects_play(task), deadline))});
}

double share_of_unrolling(const Task& task, const Board& board) {
  return !is_hard(task, board) ? 0 : weight_of_prover(board) * (expects_play(task) ? 2 : 0.25);
}

Method method_of(const search::Shortcut& shortcut) {
  const auto run = [&shortcut](const Task& task, const Deadline& deadline) {
    search::Searcher searcher(task.options.search);
    Outcome outcome =
        only_if_decided({search::search_whole_scope(searcher, task.question, deadline, &shortcut)});
    outcome.rates = searcher.take_rates();
    return outcome;
  };
  const auto share = [&shortcut](const Task& task, const Board& board) {
    return share_of_shortcut(shortcut, task, board);
  };
  return {shortcut.name, Engine::search, run, share, tuning::kBettering / 8};
}

// Search comes first, so that it has had a look at every claim that is proved.
std::vector<Method> all_methods() {
  std::vector<Method> all = {
      {"search", Engine::search, run_search, share_of_search, tuning::kBettering},
      {"proof", Engine::smt, run_proof, share_of_proof, tuning::kBettering / 2},
      {"whole scope", Engine::search, run_whole_scope, share_of_whole_scope, tuning::kBettering / 2},
      {"hunt", Engine::search, run_hunt, share_of_hunt, tuning::kBettering / 8},
      {"long proof", Engine::smt, run_long_proof, share_of_long_proof, tuning::kBettering / 4},
      {"discovery", Engine::smt, run_discovery, share_of_discovery, tuning::kBettering / 2},
      {"unrolling", Engine::smt, run_unrolling, share_of_unrolling, tuning::kBettering / 8},
  };
  const std::vector<Method> quick = mapped(search::shortcuts(), method_of);
  all.insert(all.begin() + 2, quick.begin(), quick.end());
  return all;
}

}  // namespace

bool search_may_settle(const Task& task) {
  const evidence::Question& question = task.question;
  const auto is_finite = [](const model::Parameter& parameter) {
    return model::is_finite(*parameter.domain);
  };
  return expects_play(task) || !question.settings.empty() || question.claim.restriction ||
         question.claim.expected == model::Verdict::checked ||
         std::all_of(question.spec->parameters.begin(), question.spec->parameters.end(), is_finite);
}

std::span<const Method> methods() {
  static const std::vector<Method> all = all_methods();
  return all;
}

}  // namespace pagoda::check
