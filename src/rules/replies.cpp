#include "rules/replies.hpp"

#include "model/describe.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

namespace {

// The frame in which a rule is read; none if it answers some other move.
std::optional<encode::Frame> rule_frame(const model::StrategyRule& rule, const Situation& situation) {
  if (!rule.after) return situation.frame();
  if (situation.scene.plies.empty()) {
    if (!situation.scene.first_is_start)
      throw Unsupported("a strategy answers a move that is not known here");
    return std::nullopt;
  }
  const Scene::Choice& last = situation.scene.plies.back().at(0);
  if (last.move != rule.after->move) return std::nullopt;
  return situation.frame().with(rule.after->arguments, last.arguments);
}

void require_some_move(Context& context, const Situation& situation, const std::string& name,
                       const std::string& occasion, const Target& target) {
  const Term found = context.encoder().some_move(situation.now, [&](const encode::Transition& move) {
    Situation after = situation;
    after.now = move.next;
    return target.reached(after);
  });
  context.require(name, occasion + ", there is a move that " + target.wording, situation, found, Role::hint);
}

}  // namespace

void require_reply(Context& context, const model::Strategy* strategy, const Situation& situation,
                   const std::string& name, const std::string& occasion, const Target& target, Role role) {
  if (strategy == nullptr) return require_some_move(context, situation, name, occasion, target);
  encode::Encoder& encoder = context.encoder();
  Situation rest = situation;
  for (size_t index = 0; index < strategy->rules.size(); ++index) {
    const model::StrategyRule& rule = strategy->rules[index];
    const auto frame = rule_frame(rule, situation);
    if (!frame) continue;
    const std::string rule_name = name + ", rule " + std::to_string(index + 1);
    const std::string where = occasion + (rule.condition ? ", when " + quoted(rule.condition) : "");
    const Encoded applies = encoder.condition(rule.condition, *frame);
    context.require_unless_plain(rule_name + ": value", where + " is tested, it has a value", rest,
                                 applies.defined, role);
    if (applies.term().is_false()) continue;
    const Situation chosen = rest.assuming(applies.term());
    if (rule.play) {
      encode::Values arguments;
      Terms allowed;
      for (const auto& argument : rule.play->arguments) {
        const Encoded one = encoder.encode(*argument, *frame);
        arguments.push_back(one.value);
        allowed.push_back(one.defined);
      }
      const encode::Transition reply = encoder.play(situation.now, rule.play->move, arguments);
      allowed.push_back(reply.legal);
      const std::string text = "`" + model::quote(rule.play->span) + "`";
      context.require(rule_name + ": legal", where + ", " + text + " is legal", chosen,
                      logic::logical_and(allowed), role);
      target.require(rule_name, where + ", " + text, context.after(chosen, reply));
    } else {
      context.require(rule_name + ": legal", where + ", some move is legal", chosen,
                      logic::logical_not(encoder.stuck(situation.now)), role);
      for (const Branch& branch : context.branches(chosen)) {
        target.require(rule_name + ", " + branch.label, where + ", any `" + branch.label + "`", branch.after);
      }
    }
    if (applies.term().is_true()) return;
    rest = rest.assuming(logic::logical_not(applies.term()));
  }
  context.require(name + ": covered", occasion + ", some rule of `" + strategy->name + "` applies", rest,
                  logic::boolean(false), role);
}

const model::Strategy* strategy_to_follow(Context& context) {
  const auto& strategies = context.spec().strategies;
  if (const auto own = context.claim().strategy) return &strategies.at(*own);
  if (const auto hinted = context.claim().hints.strategy) return &strategies.at(*hinted);
  const auto name = context.arguments().value("strategy");
  if (!name) return nullptr;
  for (const model::Strategy& strategy : strategies) {
    if (strategy.name == *name) return &strategy;
  }
  throw Unsupported("there is no strategy `" + *name + "`");
}

}  // namespace pagoda::rules
