#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/explanation.hpp"
#include "report/picture.hpp"
#include "report/quantities.hpp"
#include "report/sample.hpp"
#include "report/text.hpp"

namespace pagoda::report {
namespace {

constexpr size_t most_moves_weighed = 120;
constexpr size_t most_changes_listed = 4;

std::string number_text(const Number& number) {
  return number.is_rational() ? shortened(number.display(), 30)
                              : fmt::format("about {:.4g}", number.approximate());
}

std::string change_text(const Number& change) {
  return (change.sign() > 0 && change.is_rational() ? "+" : "") + number_text(change);
}

std::string changes_text(const std::set<Number>& changes) {
  if (changes.size() > most_changes_listed) {
    return fmt::format("amounts from {} to {}", change_text(*changes.begin()),
                       change_text(*changes.rbegin()));
  }
  const Lines texts = mapped(changes, [&](const Number& change) { return change_text(change); });
  return listed(texts, "or");
}

// By move, over the moves that could be made along a play.
using Changes = std::map<size_t, std::set<Number>>;

void weigh_moves(model::Interpreter& interpreter, const evidence::Trace& play, const model::Expr& quantity,
                 Changes& changes) {
  const auto value = [&](const model::State& state) {
    return interpreter.evaluate(quantity, {&state, nullptr, &play.steps[0].state}).number();
  };
  std::map<size_t, size_t> weighed;
  for (const evidence::Step& step : play.steps) {
    const Number before = value(step.state);
    std::vector<evidence::Step> moves;
    interpreter.for_each_move(step.state, [&](const model::Action& action, model::State&& next) {
      if (++weighed[action.move] <= most_moves_weighed) moves.push_back({action, std::move(next)});
      return true;
    });
    for (const evidence::Step& move : moves) {
      const Number change = value(move.state) - before;
      changes[move.action->move].insert(change);
    }
  }
}

constexpr size_t most_candidates = 3000;

struct Alteration {
  size_t variable = 0;
  std::vector<Values> cells;  // all get one value
};

// Each scalar, each finite array as a whole, and the cells that the claim names.
std::vector<Alteration> alterations_for(model::Interpreter& interpreter, const model::Claim& claim) {
  std::vector<Alteration> alterations;
  for (size_t variable = 0; variable < interpreter.spec().variables.size(); ++variable) {
    if (interpreter.spec().variables[variable].domain->type.is_collection()) continue;
    const model::VariableLayout& layout = interpreter.instance().layout[variable];
    std::vector<Values> cells;
    if (!layout.indices.empty()) add_named_cells(interpreter, claim.subject, variable, cells);
    const bool whole = cells.empty() && !layout.sparse;
    for (size_t i = 0; whole && i < layout.count; ++i)
      cells.push_back(layout.subscripts_of(layout.offset + i));
    alterations.push_back({variable, std::move(cells)});
  }
  return alterations;
}

// The start, altered in simple ways: values become 0, 1 or the sum of them all.
std::vector<State> candidates_near(model::Interpreter& interpreter, const model::Claim& claim,
                                   const State& start) {
  model::Number total = 0;
  for (const model::Value& value : start.cells) {
    if (!value.is_collection()) total = total + value.number();
  }
  std::vector<State> candidates{start};
  for (const Alteration& alteration : alterations_for(interpreter, claim)) {
    const model::Variable& variable = interpreter.spec().variables[alteration.variable];
    const size_t known = candidates.size();
    for (const model::Value& value : Values{0, 1, floor(total)}) {
      const auto fits = [&](const Values& cell) {
        interpreter.bind(variable.indices, cell);
        return interpreter.extent(*variable.domain).contains(value);
      };
      if (alteration.cells.empty() || !std::ranges::all_of(alteration.cells, fits)) continue;
      for (size_t i = 0; i < known && candidates.size() < most_candidates; ++i) {
        State altered = candidates[i];
        for (const Values& cell : alteration.cells)
          interpreter.write(altered, alteration.variable, cell, value);
        candidates.push_back(std::move(altered));
      }
    }
  }
  return candidates;
}

// What each lemma has against going from `start` to `state`; "" where it has nothing.
Lines objections_to(model::Interpreter& interpreter, const std::vector<const model::Claim*>& lemmas,
                    const State& start, const State& state) {
  Lines objections;
  for (const model::Claim* lemma : lemmas) {
    const model::Value before = interpreter.evaluate(*lemma->subject, {&start, nullptr, &start});
    const model::Value after = interpreter.evaluate(*lemma->subject, {&state, nullptr, &start});
    objections.emplace_back();
    if (after == before || row_of(lemma->form).trend.direction == (after < before ? -1 : 1)) continue;
    const auto text = [&](const model::Value& value) {
      return reading_of(interpreter.spec(), "", lemma->subject->type, value).text;
    };
    objections.back() = fmt::format("`{}` would have to go from {} to {}",
                                    shortened(spelling_of(*lemma->subject), 50), text(before), text(after));
  }
  return objections;
}

}  // namespace

std::vector<Passage> worked_example(const evidence::SpecResult& spec, const model::Claim& claim,
                                    const model::ExprPtr& quantity) {
  const std::optional<evidence::Trace> play =
      is_number(quantity->type) ? sample_play(spec, claim) : std::nullopt;
  if (!play) return {};
  const model::InstancePtr instance = model::instantiate(spec.spec, play->parameters);
  model::Interpreter interpreter(instance, illustration_limit());
  const model::State& start = play->steps[0].state;
  const Reading first = measure(interpreter, {"", quantity}, {&start, nullptr, &start});
  if (!first.number) return {};

  // A residue that stays the same is understood from how the number under it changes.
  const model::ExprPtr inner = unwrapped(*spec.spec, quantity);
  const model::ExprPtr changing = inner->op == model::Op::modulo ? inner->operands[0] : quantity;
  Changes changes;
  try {
    weigh_moves(interpreter, *play, *changing, changes);
  } catch (const std::runtime_error&) {
    // The moves weighed until then will do.
  }
  const auto name = [](const model::ExprPtr& expr) { return "`" + shortened(spelling_of(*expr), 50) + "`"; };
  std::vector<Passage> passages{
      {fmt::format("In one play{}, {} starts at {}.{}", with_parameters(*spec.spec, play->parameters),
                   name(quantity), first.text, changes.empty() ? "" : " Along the way:"),
       "Example."}};
  for (const auto& [move, amounts] : changes) {
    passages.push_back({fmt::format("`{}` changes {} by {}", spec.spec->moves[move].name,
                                    changing == quantity ? "it" : name(changing), changes_text(amounts)),
                        "", true});
  }
  return passages;
}

std::optional<Passage> excluded_example(const evidence::SpecResult& spec, const model::Claim& claim,
                                        const std::vector<std::string>& names) {
  std::vector<const model::Claim*> lemmas;
  for (const model::Claim& lemma : spec.spec->claims) {
    const bool used = is_in(lemma.name, names);
    if (used && is_about_a_change(lemma.form) && !lemma.restriction) lemmas.push_back(&lemma);
  }
  const std::optional<evidence::Trace> play = lemmas.empty() ? std::nullopt : sample_play(spec, claim);
  if (!play) return std::nullopt;
  const model::InstancePtr instance = model::instantiate(spec.spec, play->parameters);
  model::Interpreter interpreter(instance, illustration_limit());
  const State& start = play->steps[0].state;

  // The position that gets past the most lemmas, in their order, teaches most.
  std::optional<State> nearest;
  size_t most_passed = 0;
  std::string objection;
  try {
    for (const State& state : candidates_near(interpreter, claim, start)) {
      if (interpreter.holds(claim.subject, {&state, nullptr, &start}) != (claim.form == Form::never))
        continue;
      const Lines objections = objections_to(interpreter, lemmas, start, state);
      const auto first =
          std::ranges::find_if(objections, [](const std::string& text) { return !text.empty(); });
      const auto passed = static_cast<size_t>(first - objections.begin());
      if (first == objections.end() || (nearest && passed <= most_passed)) continue;
      nearest = state;
      most_passed = passed;
      objection = *first;
    }
  } catch (const std::runtime_error&) {
    // What was found until then will do.
  }
  if (!nearest) return std::nullopt;
  Artist artist(instance, {&start}, {});
  const Picture there = artist.draw(*nearest, nullptr);
  const std::string way =
      there.grids.empty()
          ? fmt::format("from `{}` to `{}`", one_line(artist.draw(start, nullptr)), one_line(there))
          : "from the start to one of the positions that the claim rules out";
  return Passage{
      fmt::format("To get {}{}, {}.", way, with_parameters(*spec.spec, play->parameters), objection),
      "Example."};
}

}  // namespace pagoda::report
