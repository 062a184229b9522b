#include <fmt/core.h>

#include <map>
#include <set>

#include "model/describe.hpp"
#include "report/explanation.hpp"
#include "report/quantities.hpp"
#include "report/sample.hpp"
#include "report/text.hpp"
#include "report/weighting.hpp"
#include "support/tuning.hpp"

namespace pagoda::report {
namespace {

using model::Number;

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
  Lines texts;
  for (const Number& change : changes) texts.push_back(change_text(change));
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

}  // namespace

std::vector<Passage> worked_example(const evidence::SpecResult& spec, const model::Claim& claim,
                                    const model::ExprPtr& quantity) {
  const std::optional<evidence::Trace> play =
      is_number(quantity->type) ? sample_play(spec, claim) : std::nullopt;
  if (!play) return {};
  const model::InstancePtr instance = model::instantiate(spec.spec, play->parameters);
  model::Interpreter interpreter(instance, Deadline().limited_to(tuning::kIllustration));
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

}  // namespace pagoda::report
