#include "discover/games/mirror.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "discover/algebra.hpp"
#include "discover/guess/terms.hpp"
#include "model/describe.hpp"

namespace pagoda::discover {
namespace {

using model::Action;
using model::State;

// What was played in an instance, in answer to a move or, with none, as the opening.
struct Example {
  model::Values parameters;
  std::optional<Action> last;
  Action reply;
};

struct Feature {
  std::string text;
  std::function<model::Number(const Example&)> value;
};

// Writes examples as one rule, each argument a linear function of the move answered and the parameters.
class RuleFitter {
 public:
  RuleFitter(const model::Spec& spec, std::vector<Example> examples)
      : spec_(spec), examples_(std::move(examples)) {
    features_.push_back({"", [](const Example&) { return 1; }});
    if (examples_.front().last) add_arguments();
    for (size_t p = 0; p < spec.parameters.size(); ++p) {
      if (spec.parameters[p].domain->type.kind != model::Type::Kind::integer) continue;
      const std::string& name = spec.parameters[p].name;
      const auto value = [p](const Example& example) { return example.parameters[p].number(); };
      if (examples_.front().last) features_.push_back({name, value});
      features_.push_back(
          {name + " // 2", [value](const Example& example) { return floor_divide(value(example), 2); }});
      features_.push_back(
          {name + " % 2", [value](const Example& example) { return modulo(value(example), 2); }});
    }
  }

  std::optional<std::string> rule() {
    const size_t move = examples_.front().reply.move;
    if (std::any_of(examples_.begin(), examples_.end(),
                    [&](const Example& example) { return example.reply.move != move; }))
      return std::nullopt;
    Texts arguments;
    for (size_t i = 0; i < spec_.moves[move].arguments.size(); ++i) {
      const model::Type& type = spec_.moves[move].arguments[i].domain->type;
      const std::optional<std::string> text = is_numeric(type) ? fit_number(i) : fit_choice(i, type);
      if (!text) return std::nullopt;
      arguments.push_back(*text);
    }
    const std::string play = "play " + call(move, arguments);
    return examples_.front().last
               ? fmt::format("after {} {}", call(examples_.front().last->move, names_), play)
               : play;
  }

 private:
  std::string call(size_t move, const Texts& arguments) const {
    return spec_.moves[move].name + (arguments.empty() ? "" : "(" + joined(arguments, ", ") + ")");
  }

  void add_arguments() {
    const std::vector<model::Binder>& arguments = spec_.moves[examples_.front().last->move].arguments;
    for (size_t i = 0; i < arguments.size(); ++i) {
      names_.push_back(binder_names(spec_, 1, {arguments[i].name}).front());
      const auto value = [i](const Example& example) { return example.last->arguments[i].number(); };
      const model::Type& type = arguments[i].domain->type;
      if (is_numeric(type)) features_.push_back({names_[i], value});
      const Texts tests = tests_of(spec_, type, names_[i]);
      for (size_t k = 0; k + 1 < tests.size(); ++k) {
        const auto wanted = static_cast<int64_t>(type.kind == model::Type::Kind::boolean ? 1 : k);
        features_.push_back({"int(" + tests[k] + ")", [value, wanted](const Example& example) {
                               return value(example) == wanted ? 1 : 0;
                             }});
      }
    }
  }

  // Half-way round a circle whose size is a parameter or a numeral.
  std::optional<std::string> fit_half_turn(size_t argument) const {
    if (argument >= names_.size() ||
        !is_numeric(spec_.moves[examples_.front().last->move].arguments[argument].domain->type))
      return std::nullopt;
    std::vector<Feature> sizes;
    std::copy_if(features_.begin(), features_.end(), std::back_inserter(sizes), [&](const Feature& feature) {
      return std::any_of(spec_.parameters.begin(), spec_.parameters.end(),
                         [&](const auto& p) { return p.name == feature.text; });
    });
    for (const int64_t numeral : numerals_of(spec_)) {
      const int64_t size = numeral + numeral % 2;
      sizes.push_back({std::to_string(size), [size](const Example&) { return size; }});
    }
    for (const Feature& size : sizes) {
      for (const int64_t low : {0, 1}) {
        const auto fits = [&](const Example& example) {
          const model::Number half = floor_divide(size.value(example), 2);
          const model::Number& from = example.last->arguments[argument].number();
          return example.reply.arguments[argument].number() ==
                 (from < half + low ? from + half : from - half);
        };
        if (!std::all_of(examples_.begin(), examples_.end(), fits)) continue;
        return fmt::format("if {0} {1} {2} // 2 then {0} + {2} // 2 else {0} - {2} // 2", names_[argument],
                           low == 0 ? "<" : "<=", size.text);
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> fit_number(size_t argument) const {
    std::vector<Rationals> rows;
    Row values;
    for (const Example& example : examples_) {
      Row row;
      for (const Feature& feature : features_) row.push_back(feature.value(example));
      rows.push_back(rational_part(row));
      values.push_back(example.reply.arguments[argument].number());
    }
    const std::optional<Rationals> solution = solve_linear(rows, rational_part(values));
    const auto is_whole = [](const mpq_class& x) { return x.get_den() == 1; };
    if (!solution || !std::all_of(solution->begin(), solution->end(), is_whole))
      return fit_half_turn(argument);
    Texts terms;
    for (const Feature& feature : features_) terms.push_back(feature.text);
    return combination(clear_denominators(*solution), terms);
  }

  // A bool or an enum: a constant, or a function of the same argument of the move answered.
  std::optional<std::string> fit_choice(size_t argument, const model::Type& type) const {
    const auto same_type = [&](const Example& example) {
      return argument < names_.size() &&
             spec_.moves[example.last->move].arguments[argument].domain->type == type;
    };
    std::map<model::Value, model::Value> images;
    for (const Example& example : examples_) {
      const model::Value& image = example.reply.arguments[argument];
      const model::Value source = same_type(example) ? example.last->arguments[argument] : image;
      if (images.try_emplace(source, image).first->second != image ||
          (!same_type(example) && images.size() > 1))
        return std::nullopt;
    }
    const auto is_fixed = [](const auto& pair) { return pair.first == pair.second; };
    if (same_type(examples_.front()) && std::all_of(images.begin(), images.end(), is_fixed))
      return names_[argument];
    std::string text = model::exact_text(spec_, type, images.begin()->second);
    for (const auto& [source, image] : images) {
      if (image == images.begin()->second) continue;
      text = fmt::format("if {} == {} then {} else {}", names_[argument],
                         model::exact_text(spec_, type, source), model::exact_text(spec_, type, image), text);
    }
    return text;
  }

  const model::Spec& spec_;
  std::vector<Example> examples_;
  Texts names_;
  std::vector<Feature> features_;
};

// Plays the mirror in one instance, and notes the replies.
class MirrorTrial {
 public:
  MirrorTrial(model::Interpreter& rules, Dice& dice, const Symmetry& symmetry, const model::Claim& claim)
      : rules_(rules), dice_(dice), symmetry_(symmetry), claim_(claim) {}

  std::optional<std::vector<Example>> run(const State& start) {
    if (claim_.player == 1)
      return is_symmetric(start) && survives_from(start) ? std::optional(examples_) : std::nullopt;
    for (const auto& [opening, next] : moves_from(start)) {
      examples_ = {{rules_.instance().parameters, std::nullopt, opening}};
      if (is_symmetric(next) && survives_from(next)) return examples_;
    }
    return std::nullopt;
  }

 private:
  using Moves = std::vector<std::pair<Action, State>>;

  bool is_symmetric(const State& state) const { return symmetry_.holds(rules_.instance(), state); }

  Moves moves_from(const State& state) {
    Moves moves;
    rules_.for_each_move(state, [&](const Action& action, State&& next) {
      moves.emplace_back(action, std::move(next));
      return moves.size() < 1000;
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
    examples_.push_back({rules_.instance().parameters, last, best->first});
    return std::move(best->second);
  }

  bool survives_from(State state) {
    for (size_t round = 0; round < 12; ++round) {
      const Moves moves = moves_from(state);
      if (moves.empty()) return ends_well(state);
      std::vector<State> answered;
      for (const auto& [action, next] : round == 0 ? spread(moves, moves.size() > 40 ? 12 : 40)
                                                   : Moves{moves[dice_.below(moves.size())]}) {
        if (std::optional<State> restored = answer(action, next)) {
          answered.push_back(std::move(*restored));
        } else if (!rules_.is_stuck(next) || !ends_well(next)) {
          return false;
        }
      }
      if (answered.empty()) break;
      state = answered[dice_.below(answered.size())];
    }
    return true;
  }

  model::Interpreter& rules_;
  Dice& dice_;
  const Symmetry& symmetry_;
  const model::Claim& claim_;
  std::vector<Example> examples_;
};

// One rule or, failing that, one for each class of the parameters' parities.
std::optional<Texts> opening_rules(const model::Spec& spec, const std::vector<Example>& examples) {
  if (const auto rule = RuleFitter(spec, examples).rule()) return Texts{*rule};
  std::map<Texts, std::vector<Example>> classes;
  for (const Example& example : examples) {
    Texts tests;
    for (size_t p = 0; p < spec.parameters.size(); ++p) {
      if (spec.parameters[p].domain->type.kind != model::Type::Kind::integer) continue;
      tests.push_back(fmt::format("{} % 2 == {}", spec.parameters[p].name,
                                  modulo(example.parameters[p].number(), 2).text()));
    }
    classes[tests].push_back(example);
  }
  Texts rules;
  for (const auto& [tests, own] : classes) {
    const std::optional<std::string> rule = RuleFitter(spec, own).rule();
    if (!rule) return std::nullopt;
    rules.push_back(fmt::format("when {} {}", joined(tests, " and "), *rule));
  }
  return rules;
}

}  // namespace

std::optional<std::string> mirror_strategy(Samples& samples, const Symmetry& symmetry,
                                           const model::Claim& claim) {
  std::map<size_t, std::vector<Example>> replies;
  std::vector<Example> openings;
  std::vector<const World*> worlds;
  for (const World& world : samples.worlds()) {
    // It takes a few sizes to tell a parameter from a constant.
    const size_t cells = world.rules->instance().cell_count;
    if (worlds.empty() || cells <= (worlds.size() < 5 ? 100 : 42)) worlds.push_back(&world);
  }
  for (const World* world : spread(worlds, claim.player == 0 ? 24 : 10)) {
    std::optional<std::vector<Example>> examples;
    const State& start = samples.point(world->starts.front()).state;
    survives([&] {
      const bool wanted = world->rules->holds(claim.from, {&start, nullptr, &start});
      examples = wanted ? MirrorTrial(*world->rules, samples.dice(), symmetry, claim).run(start)
                        : std::vector<Example>{};
    });
    if (!examples) return std::nullopt;
    for (Example& example : *examples)
      (example.last ? replies[example.last->move] : openings).push_back(std::move(example));
  }
  Texts rules;
  for (const auto& [move, examples] : replies) {
    const std::optional<std::string> rule = RuleFitter(*samples.spec(), spread(examples, 150)).rule();
    if (!rule) return std::nullopt;
    rules.push_back(*rule);
  }
  const std::optional<Texts> first = openings.empty() ? Texts{} : opening_rules(*samples.spec(), openings);
  if (rules.empty() || !first) return std::nullopt;
  return "  " + joined(merged(rules, *first), "\n  ");
}

}  // namespace pagoda::discover
