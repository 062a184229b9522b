#include "report/html/games.hpp"

#include <fmt/core.h>

#include "report/html/game_figure.hpp"
#include "report/sample.hpp"
#include "report/wording.hpp"

namespace pagoda::report::html {
namespace {

using model::Verdict;

constexpr size_t most_starts_listed = 3000;
constexpr size_t most_starts_offered = 64;
constexpr size_t many_starts = 16;
constexpr size_t most_cells_in_a_game = 400;
constexpr size_t ample_reach = 30;
constexpr Work most_work_for_a_game = 2 * tuning::kIllustration;
constexpr size_t instances_of_a_size = 12;
constexpr size_t longest_condition = 48;
// Instances up to this size are always tried, since the smaller ones may be trivial.
constexpr int64_t least_telling_size = 3;

bool reads_start(const model::Spec& spec, const Focus& focus) {
  const auto reads = [&](const Quantity& quantity) { return model::reads_of(spec, quantity.expr).start; };
  return std::ranges::any_of(focus.quantities, reads) ||
         (spec.show && model::reads_of(spec, spec.show->content).start) ||
         (focus.claim && model::reads_of(spec, *focus.claim).start);
}

// All the starts that the claim allows if they are few, and else some that lie ever further apart.
std::vector<State> starts_to_offer(const model::InstancePtr& instance, const Focus& focus,
                                   const Deadline& deadline) {
  std::vector<State> starts;
  try {
    model::Interpreter interpreter(instance, deadline.limited_to(deadline.work_left() / 4));
    const auto keep = [&](const State& start) {
      if (!focus.claim || interpreter.holds(focus.claim->exactly_when, {&start, nullptr, &start}))
        starts.push_back(start);
      return starts.size() < most_starts_listed;
    };
    interpreter.for_each_start(keep, {}, focus.claim ? focus.claim->from : nullptr);
  } catch (const std::runtime_error&) {
    // Those until then will do.
  }
  // Games from several starts share positions, so a position could not tell its start.
  if (starts.size() > 1 && reads_start(*instance->spec, focus)) return {starts[starts.size() * 2 / 3]};
  if (starts.size() <= most_starts_offered) return starts;
  std::vector<State> spread;
  for (size_t i = 0; i < starts.size(); i += 1 + i * 2 / 5) spread.push_back(starts[i]);
  return spread;
}

std::unique_ptr<GameGraph> graph_of(const model::InstancePtr& instance, const model::Claim* claim,
                                    const std::vector<State>& starts, const Deadline& deadline) try {
  if (instance->cell_count > most_cells_in_a_game) return nullptr;
  auto graph = std::make_unique<GameGraph>(instance, claim, deadline);
  graph->open(starts);
  return graph;
} catch (const std::runtime_error&) {
  return nullptr;
}

size_t merit_of(const std::unique_ptr<GameGraph>& graph) {
  if (!graph || graph->openings().empty()) return 0;
  return graph->is_whole() ? graph->reach() : least_good_reach - 1;
}

// The smallest instance that is ample or, failing that, the largest that fits whole.
std::unique_ptr<GameGraph> choose_instance(const evidence::SpecResult& spec, const Focus& focus) {
  const Deadline deadline = illustration_limit(most_work_for_a_game);
  std::unique_ptr<GameGraph> best;
  std::set<Values> tried;
  for (const int64_t size : {1, 2, 3, 4, 5, 6, 8, 12, 20}) {
    std::vector<model::InstancePtr> instances =
        sample_instances(spec, *focus.claim, {size, size - 1, size + 1});
    instances.resize(std::min(instances.size(), instances_of_a_size));
    // Equal parameters may make a dull game or too large a one, so a second instance gets its turn.
    const size_t turns = size < least_telling_size ? 1 : 2;
    size_t played = 0;
    bool overflows = false;
    bool has_many_starts = false;  // so that larger games can be had with no larger parameters
    for (const model::InstancePtr& instance : instances) {
      if (played == turns || deadline.expired() || !tried.insert(instance->parameters).second) break;
      const std::vector<State> starts = starts_to_offer(instance, focus, deadline);
      if (starts.empty()) continue;
      ++played;
      has_many_starts |= starts.size() >= many_starts;
      std::unique_ptr<GameGraph> graph = graph_of(instance, focus.claim, starts, deadline);
      overflows |= graph && !graph->is_whole();
      if (merit_of(graph) == 0) continue;
      const bool is_telling =
          size == least_telling_size && played == 1 && merit_of(graph) >= 2 * least_good_reach;
      const bool is_larger_part = !graph->is_whole() && merit_of(graph) == merit_of(best) && played == 1;
      // Otherwise a larger instance must be clearly better to be worth its size.
      const size_t to_beat = best && best->is_whole() ? merit_of(best) * 5 / 4 : merit_of(best);
      if (is_telling || (is_larger_part && !deadline.expired()) || merit_of(graph) > to_beat)
        best = std::move(graph);
    }
    if (deadline.expired() ||
        (size >= least_telling_size &&
         (overflows || merit_of(best) >= (has_many_starts ? 2 * least_good_reach : ample_reach))))
      break;
  }
  return best;
}

bool has_a_number(const Quantities& quantities) {
  return std::ranges::any_of(quantities, [](const Quantity& each) { return is_number(each.expr->type); });
}

// What the reader is to look out for; empty if the claim is no matter for a game.
std::string task_of(const model::Spec& spec, const evidence::ClaimResult& result, const Focus& focus) {
  const model::Claim& claim = *focus.claim;
  const model::Strategy* strategy = strategy_of(spec, claim);
  const Verdict verdict = result.finding.verdict;
  const std::string subject = claim.subject ? "`" + spelling_of(*claim.subject) + "`" : "";
  if (strategy && verdict == Verdict::refuted && claim.strategy)
    return fmt::format("The page follows the strategy `{}`, for which the claim fails.", strategy->name);
  if (claim.hole || (verdict != Verdict::proved && verdict != Verdict::checked)) return "";
  if (strategy) {
    const std::string follows = fmt::format("The page follows the strategy `{}`", strategy->name);
    if (!claim.hints.keeping) return follows + ".";
    // Only a derivation vouches for a hint.
    return fmt::format("{}, which {} `{}` whenever it is your turn.", follows,
                       result.finding.derivation ? "keeps" : "is meant to keep",
                       spelling_of(*claim.hints.keeping));
  }
  if (claim.form == Form::losing_iff)
    return fmt::format("The page answers by moving to where {} holds.", subject);
  const model::FormRow& form = row_of(claim.form);
  if (spec.players) {
    const bool is_about_winning =
        form.about == model::FormRow::About::player || form.about == model::FormRow::About::results;
    return is_about_winning ? "The page plays perfectly." : "";
  }
  if (claim.form == Form::invariant) return fmt::format("Try to change {}.", subject);
  if (is_about_a_change(claim.form))
    return fmt::format("Try to make {} go {}.", subject, form.trend.direction < 0 ? "up" : "down");
  if (claim.form == Form::always && has_a_number(focus.quantities))
    return fmt::format("Try to make {} false.", subject);
  if (claim.form == Form::never && focus.quantities.size() > 1)
    return fmt::format("Try to make {} true.", subject);
  if ((claim.form != Form::terminates && claim.form != Form::finally) || claim.hints.measure.empty())
    return "";
  const Lines parts =
      mapped(claim.hints.measure, [](const model::ExprPtr& part) { return spelling_of(*part); });
  return fmt::format("Watch `{}` fall.", joined(parts, ", "));
}

// Puts first the condition that the page keeps, or that the reader tries to break, and then its terms.
void add_condition(const model::Spec& spec, Focus& focus) {
  model::Claim claim = *focus.claim;
  if (strategy_of(spec, claim)) claim.subject = std::exchange(claim.hints.keeping, nullptr);
  if (!claim.subject || is_about_a_quantity(claim.form) || claim.form == Form::finally) return;
  claim.strategy.reset();  // the game's pictures can read its memory
  const std::string text = spelling_of(*claim.subject);
  Quantities quantities{{width_of(text) > longest_condition ? "the condition" : text, claim.subject}};
  for (const Quantity& term : quantities_of(spec, claim)) {
    if (term.expr != claim.subject && term.label != text) quantities.push_back(term);
  }
  focus.quantities = std::move(quantities);
}

// A `never` is explained by the invariants and monovariants that it rests on.
void add_lemma_quantities(const model::Spec& spec, Focus& focus) {
  focus.quantities.resize(1);
  for (const model::Claim* lemma : focus.colourings) {
    if (!is_about_a_change(lemma->form) && lemma->form != Form::always) continue;
    const Quantities terms = quantities_of(spec, *lemma);
    if (has_a_number(terms) &&
        std::ranges::find(focus.quantities, terms[0].label, &Quantity::label) == focus.quantities.end())
      focus.quantities.push_back(terms[0]);
  }
}

std::optional<Game> finished(std::unique_ptr<GameGraph> graph, const Focus& focus,
                             const std::string& task) try {
  if (merit_of(graph) == 0) return std::nullopt;
  graph->deepen(illustration_limit());
  const model::Instance& instance = *graph->instance();
  const model::Spec& spec = *instance.spec;
  const std::string figure = game_figure(*graph, focus);
  if (figure.empty()) return std::nullopt;
  const bool by_strategy =
      focus.claim && (strategy_of(spec, *focus.claim) || focus.claim->form == Form::losing_iff);
  const std::string title = !spec.players ? "Make the moves yourself"
                            : by_strategy ? "Play against the strategy"
                                          : "Play the game";
  return Game{title + (instance.parameters.empty() ? "" : "," + with_parameters(spec, instance.parameters)),
              task, figure};
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace

std::optional<Game> game_for(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  Focus focus = focus_of(spec, result);
  add_condition(*spec.spec, focus);
  if (focus.claim->form == Form::never) add_lemma_quantities(*spec.spec, focus);
  const std::string task = task_of(*spec.spec, result, focus);
  if (task.empty()) return std::nullopt;
  if (result.finding.verdict != Verdict::refuted) return finished(choose_instance(spec, focus), focus, task);
  // Only where it fails can the reader beat the strategy.
  const std::optional<evidence::Trace>& trace = result.finding.trace;
  const model::InstancePtr instance =
      trace && !trace->steps.empty() ? instance_if_sound(spec.spec, trace->parameters) : nullptr;
  if (!instance) return std::nullopt;
  return finished(graph_of(instance, focus.claim, {trace->steps[0].state}, illustration_limit()), focus,
                  task);
}

std::optional<Game> game_in(const model::InstancePtr& instance) {
  const Deadline deadline = illustration_limit(most_work_for_a_game);
  return finished(graph_of(instance, nullptr, starts_to_offer(instance, {}, deadline), deadline), {},
                  "The page plays perfectly.");
}

}  // namespace pagoda::report::html
