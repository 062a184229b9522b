#include <map>

#include "discover/games/outcomes.hpp"
#include "discover/guess/vocabulary.hpp"
#include "discover/term.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"
#include "support/tuning.hpp"

namespace pagoda::discover {
namespace {

using model::Action;
using model::State;

// What was played in an instance, in answer to a move or, with none, as the opening.
struct Example {
  model::Interpreter* rules = nullptr;
  std::optional<Action> last;
  Action reply;
};

// Writes examples as one rule, each argument a function of the move answered and the parameters.
class RuleFitter {
 public:
  RuleFitter(const Samples& samples, std::vector<Example> examples)
      : samples_(samples), spec_(*samples.spec()), examples_(std::move(examples)) {
    const std::optional<Action>& last = examples_.front().last;
    for (size_t i = 0; last && i < last->arguments.size(); ++i) {
      const model::Binder& own = spec_.moves[last->move].arguments[i];
      arguments_.push_back({own.name, spec_.slot_count + i, elaborate::whole_domain(own.domain->type, {})});
      basis_ = merged({basis_, as_numbers(spec_, local(arguments_.back()))});
    }
    for (const Term& size : parameter_terms(spec_))
      basis_ = merged({basis_, {last && size.is_int() ? size : Term(), quotient(size, 2), size % 2}});
  }

  std::optional<model::StrategyRule> rule() const {
    const Example& first = examples_.front();
    model::MoveCall play{first.reply.move, {}, {}};
    if (!std::ranges::all_of(examples_,
                             [&](const Example& example) { return example.reply.move == play.move; }))
      return std::nullopt;
    for (size_t i = 0; i < first.reply.arguments.size(); ++i) {
      const model::Type& type = spec_.moves[play.move].arguments[i].domain->type;
      const Terms guesses = is_number(type) ? merged({{linear(i)}, half_turns(i)}) : mappings(i, type);
      const auto fitting = std::ranges::find_if(guesses, [&](const Term& guess) {
        return std::ranges::all_of(
            examples_, [&](const Example& one) { return value(guess, one) == one.reply.arguments[i]; });
      });
      if (fitting == guesses.end()) return std::nullopt;
      play.arguments.push_back(fitting->expr());
    }
    model::StrategyRule result{std::nullopt, nullptr, play, {}};
    if (first.last) result.after = model::MovePattern{first.last->move, arguments_};
    return result;
  }

 private:
  model::Value value(const Term& term, const Example& example) const {
    if (example.last) example.rules->bind(arguments_, example.last->arguments);
    return example.rules->evaluate(*term.expr());
  }

  Term answered(size_t argument) const {
    return argument < arguments_.size() ? local(arguments_[argument]) : Term();
  }

  Term linear(size_t argument) const {
    std::vector<Rationals> rows;
    Row values;
    for (const Example& example : examples_) {
      spend(static_cast<Work>(basis_.size()));
      const Row row = mapped(basis_, [&](const Term& term) { return value(term, example).number(); });
      rows.push_back(rational_part(row));
      values.push_back(example.reply.arguments[argument].number());
    }
    const std::optional<Rationals> solution = solve_linear(rows, rational_part(values));
    const auto is_whole = [](const mpq_class& x) { return x.get_den() == 1; };
    if (!solution || !std::all_of(solution->begin(), solution->end(), is_whole)) return {};
    return combination(clear_denominators(*solution), basis_);
  }

  // Half-way round a circle whose size is a parameter or a numeral.
  Terms half_turns(size_t argument) const {
    Terms sizes = parameter_terms(spec_);
    for (const int64_t size : samples_.numerals()) sizes.emplace_back(size + size % 2);
    Terms turns;
    for (const Term& size : sizes) {
      for (const int64_t low : {0, 1}) turns.push_back(opposite_place(answered(argument), low, size));
    }
    return turns;
  }

  // For a bool or an enum: the same argument of the move answered, or else a function of it.
  Terms mappings(size_t argument, const model::Type& type) const {
    const Term source = answered(argument);
    Term mapped = literal(type, examples_.front().reply.arguments[argument]);
    if (!source || source->type != type) return {mapped};
    std::map<model::Value, model::Value> images;
    for (const Example& example : examples_)
      images[value(source, example)] = example.reply.arguments[argument];
    mapped = literal(type, images.begin()->second);
    for (const auto& [from, image] : images) {
      if (image != images.begin()->second)
        mapped = choice(equal(source, literal(type, from)), literal(type, image), mapped);
    }
    return {source, mapped};
  }

  const Samples& samples_;
  const model::Spec& spec_;
  std::vector<Example> examples_;
  std::vector<model::Binder> arguments_;  // of the move answered
  Terms basis_ = {1};
};

// Plays the mirror in one instance, and notes the replies.
class MirrorTrial {
 public:
  MirrorTrial(Samples& samples, model::Interpreter& rules, const Term& symmetry, const model::Claim& claim)
      : samples_(samples), rules_(rules), symmetry_(symmetry), claim_(claim) {}

  std::optional<std::vector<Example>> run(const State& start) {
    if (claim_.player == 1)
      return is_symmetric(start) && survives_from(start) ? std::optional(examples_) : std::nullopt;
    for (const auto& [opening, next] : moves_from(start)) {
      examples_ = {{&rules_, std::nullopt, opening}};
      if (is_symmetric(next) && survives_from(next)) return examples_;
    }
    return std::nullopt;
  }

 private:
  using Moves = std::vector<std::pair<Action, State>>;

  // Unlike the interpreter's `forall`, this stops at the first cell that differs.
  bool is_symmetric(const State& state) const {
    return std::ranges::all_of(model::conjuncts(symmetry_.expr()), [&](const model::ExprPtr& board) {
      return rules_.for_each_binding(board->binders, {&state},
                                     [&] { return rules_.holds(board->operands[1], {&state}); });
    });
  }

  Moves moves_from(const State& state) {
    Moves moves;
    rules_.for_each_move(state, [&](const Action& action, State&& next) {
      moves.emplace_back(action, std::move(next));
      return moves.size() <
             std::min<size_t>(1000, states_within(samples_.limits().bytes / 3, rules_.instance()));
    });
    return moves;
  }

  bool ends_well(const State& state) {
    const model::Outcome outcome = rules_.declared_outcome(state).value_or(rules_.stuck_outcome(state));
    if (outcome == model::Outcome::draw) return claim_.form != model::Form::wins;
    return (outcome == model::Outcome::win) == (state.turn == claim_.player);
  }

  // Of the replies that restore the symmetry, the one most like the move.
  std::optional<State> answer(const Action& last, const State& state) {
    std::optional<std::pair<Action, State>> best;
    int best_likeness = -1;
    for (auto& move : moves_from(state)) {
      int likeness = move.first.move == last.move ? 1 : 0;
      for (size_t i = 0; i < std::min(last.arguments.size(), move.first.arguments.size()); ++i) {
        likeness += move.first.arguments[i] == last.arguments[i] ? 1 : 0;
      }
      if (likeness <= best_likeness || !is_symmetric(move.second)) continue;
      best_likeness = likeness;
      best = std::move(move);
    }
    if (!best) return std::nullopt;
    examples_.push_back({&rules_, last, best->first});
    return std::move(best->second);
  }

  bool survives_from(State state) {
    for (size_t round = 0; round < 12; ++round) {
      const Moves moves = moves_from(state);
      if (moves.empty()) return ends_well(state);
      std::vector<State> answered;
      for (const auto& [action, next] : round == 0 ? spread(moves, moves.size() > 40 ? 12 : 40)
                                                   : Moves{moves[samples_.random().below(moves.size())]}) {
        if (std::optional<State> restored = answer(action, next)) {
          answered.push_back(std::move(*restored));
        } else if (!rules_.is_stuck(next) || !ends_well(next)) {
          return false;
        }
      }
      if (answered.empty()) break;
      state = answered[samples_.random().below(answered.size())];
    }
    return true;
  }

  Samples& samples_;
  model::Interpreter& rules_;
  const Term& symmetry_;
  const model::Claim& claim_;
  std::vector<Example> examples_;
};

// One rule or, failing that, one for each class of the parameters' parities.
bool add_openings(const Samples& samples, const std::vector<Example>& examples, model::Strategy& strategy) {
  const bool is_uniform = examples.empty() || RuleFitter(samples, examples).rule();
  for (const Term& parities : parity_classes(*samples.spec(), is_uniform ? 0 : 4)) {
    std::vector<Example> own = examples;
    std::erase_if(own, [&](const Example& example) { return !example.rules->holds(parities.expr()); });
    if (own.empty()) continue;
    std::optional<model::StrategyRule> rule = RuleFitter(samples, own).rule();
    if (!rule) return false;
    if (!is_uniform) rule->condition = parities.expr();
    strategy.rules.push_back(*rule);
  }
  return true;
}

}  // namespace

std::optional<model::Strategy> mirror_strategy(Samples& samples, const Term& symmetry,
                                               const model::Claim& claim) {
  std::map<size_t, std::vector<Example>> replies;
  std::vector<Example> openings;
  std::vector<const SampledInstance*> instances;
  for (const SampledInstance& instance : samples.instances()) {
    // It takes a few sizes to tell a parameter from a constant.
    const size_t cells = instance.rules->instance().cell_count;
    if (instances.empty() || cells <= (instances.size() < 5 ? 100 : 42)) instances.push_back(&instance);
  }
  for (const SampledInstance* instance : spread(instances, claim.player == 0 ? 24 : 10)) {
    std::optional<std::vector<Example>> examples;
    const State& start = samples.point(instance->starts.front()).state;
    survives_within(tuning::kMirrorTrial, samples.limits().deadline, [&] {
      const bool wanted = instance->rules->holds(claim.from, {&start, nullptr, &start});
      examples = wanted ? MirrorTrial(samples, *instance->rules, symmetry, claim).run(start)
                        : std::vector<Example>{};
    });
    if (!examples) return std::nullopt;
    for (Example& example : *examples)
      (example.last ? replies[example.last->move] : openings).push_back(std::move(example));
  }
  model::Strategy strategy{"mirror", claim.player, {}, {}};
  for (const auto& [move, examples] : replies) {
    const std::optional<model::StrategyRule> rule = RuleFitter(samples, spread(examples, 150)).rule();
    if (!rule) return std::nullopt;
    strategy.rules.push_back(*rule);
  }
  if (replies.empty() || !add_openings(samples, openings, strategy)) return std::nullopt;
  return strategy;
}

}  // namespace pagoda::discover
