// A move of the winner's: which it is, why it is legal, and what it achieves.
#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

// That the move can be made, and then that it does what is wanted.
Steps named_move(Scene scene, size_t move, const Exprs& arguments, const Aim& aim) {
  if (!scene.can_make(move, arguments)) return std::nullopt;
  const ExprPtr legal = scene.resolved(scene.effect_of(move, arguments).legal);
  const Steps legality = argue(scene, legal);
  scene.make(move, arguments);
  const Steps achievement = legality ? aim.argue(scene) : legality;
  if (!achievement) return achievement;
  Blocks blocks{paragraph(legality->empty() ? "This is always legal."
                          : contains(legal, Op::conditional) || size_of(legal) > 40
                              ? "We check that this is legal."
                              : scene.desk().say("This is legal if {}.", legal))};
  write(blocks, *legality);
  blocks.push_back(paragraph("Make that move."));
  write(blocks, *achievement);
  return blocks;
}

Steps any_move(const Scene& scene, const Aim& aim) {
  const ExprPtr some = negation(scene.before(has_no_move(scene.algebra(), scene.position())));
  Blocks blocks{paragraph("Play any legal move. There is one:")};
  write(blocks, or_else_solver("a move is left", [&] { return argue(scene, some); }));
  blocks.push_back(paragraph("Each will do."));
  append(blocks, for_each_move(scene, aim.condition(scene.position()), "this move does",
                               [&](const Scene& moved, const Turn&) { return aim.argue(moved); }));
  return blocks;
}

// Gathers options of which the first that applies is played.
class Choices {
 public:
  Choices(Scene scene, const Aim& aim) : rest_(std::move(scene)), aim_(aim) {}

  bool is_complete() const { return is_complete_; }

  // `argue_it` is given the scene in which the option applies.
  bool add(ExprPtr when, const std::function<Steps(const Scene&)>& argue_it) {
    when = rest_.resolved(when);
    if (is_false(when) || (rest_.seems(negation(when)) && rest_.check(negation(when)))) return true;
    is_complete_ = is_true(when) || (rest_.seems(when) && rest_.check(when));
    if (const Steps barred = !is_complete_ && contains(when, Op::fold)
                                 ? single_step(rest_, negation(when), false)
                                 : std::nullopt) {
      write(items_, rest_.desk().say("The rule for the case that {} does not apply.", when));
      write(items_, *barred);
      rest_ = rest_.assuming(negation(when));
      return true;
    }
    const Steps steps = argue_it(rest_.assuming(when));
    if (!steps) return false;
    const Text label = is_complete_ && is_true(when)
                           ? "Otherwise:"
                           : rest_.desk().say(!has_cases_ ? "If {}:" : "Otherwise, if {}:", when);
    if (is_complete_ && !has_cases_)
      write(items_, *steps);
    else
      items_.push_back(item(label, *steps));
    has_cases_ = true;
    rest_ = rest_.assuming(negation(when));
    return true;
  }

  Steps named(const Scene& scene, size_t move, const Exprs& given) const {
    const Exprs arguments = mapped(given, [&](const ExprPtr& each) {
      const ExprPtr value = scene.resolved(each);
      return value->type == elaborate::int_type ? shortest(value) : value;
    });
    const Steps steps = named_move(scene, move, arguments, aim_);
    if (!steps) return steps;
    Blocks blocks{paragraph("Play " + scene.desk().move(move, arguments) + ".")};
    write(blocks, *steps);
    return blocks;
  }

  // An argument that is defined by cases is a move for each case.
  Steps by_cases(const Scene& scene, size_t move, const Exprs& arguments) const {
    ExprPtr all = number(0);
    for (const ExprPtr& each : arguments) {
      if (model::is_number(each->type) && contains(each, Op::conditional)) all = all + each;
    }
    const std::vector<Case> cases = cases_of(scene, all, 4);
    Blocks blocks;
    for (const Case& each : cases) {
      const Steps steps = named(each.scene, move, arguments);
      if (!steps || cases.size() == 1) return steps;
      blocks.push_back(item(scene.desk().say("If {}:", all_of(each.conditions)), *steps));
    }
    return blocks;
  }

  Steps finish() {
    if (is_complete_) return items_;
    const Steps nothing_else = argue(rest_, truth(false));
    if (!nothing_else) return nothing_else;
    items_.push_back(item("There is no other case.", *nothing_else));
    return items_;
  }

 private:
  Scene rest_;
  const Aim& aim_;
  Blocks items_;
  bool has_cases_ = false;
  bool is_complete_ = false;
};

Steps by_strategy(const Scene& scene, const Aim& aim) {
  Choices choices(scene, aim);
  for (const model::StrategyRule& rule : aim.strategy->rules) {
    if (choices.is_complete()) break;
    if (rule.after && (!aim.answering || aim.answering->move != rule.after->move)) continue;
    const Substitution given =
        rule.after ? binding(rule.after->arguments, aim.answering->arguments) : Substitution();
    const auto here = [&](const ExprPtr& expr) {
      return scene.algebra().simplified(scene.algebra().substituted(scene.after(expr), given));
    };
    const Exprs arguments = rule.play ? mapped(rule.play->arguments, here) : Exprs();
    const ExprPtr when = all_of({here(all_of({rule.condition})),
                                 rule.is_pair ? scene.effect_of(rule.play->move, arguments).legal : nullptr});
    const auto argue_it = [&](Scene chosen) {
      chosen.remember(rule.stores, given);
      return rule.play ? choices.by_cases(chosen, rule.play->move, arguments) : any_move(chosen, aim);
    };
    if (!choices.add(when, argue_it)) return std::nullopt;
  }
  return choices.finish();
}

// Why a move with some arguments left open can be chosen so as to be legal.
Text why_there_is_one(const ExprPtr& needed) {
  const auto is_xor = [](const ExprPtr& part) { return part->op == Op::bitwise_xor; };
  if (!contains(needed, is_xor)) return "That this can be done is checked by the solver.";
  return "To see that this can be done, look at the highest binary digit that has to change in the whole "
         "⊕-sum. It is 1 in the sum, so it is 1 in "
         "some term. Making the required change in that term turns that digit to 0 and leaves the higher "
         "ones alone, so the term gets smaller.";
}

Steps by_options(const Scene& scene, const Aim& aim, const std::vector<Option>& options) {
  Choices choices(scene, aim);
  for (const Option& option : options) {
    if (choices.is_complete()) break;
    const auto argue_it = [&](Scene chosen) -> Steps {
      const Effect effect = chosen.effect_of(option.move, option.arguments);
      if (option.chosen.empty()) {
        const bool is_last_heap =
            &option == &options.back() && options.size() > 1 && contains(effect.legal, Op::bitwise_xor);
        if (is_last_heap && chosen.solver_shows(effect.legal))
          chosen.assume(effect.legal, "by the highest binary digit");
        Steps steps = choices.named(chosen, option.move, option.arguments);
        if (steps && is_last_heap)
          steps->insert(steps->begin(),
                        paragraph("One of these moves must be legal. " + why_there_is_one(effect.legal)));
        return steps;
      }
      const ExprPtr needed = contains(effect.legal, Op::bitwise_xor)
                                 ? effect.legal
                                 : all_of({effect.legal, aim.condition(effect.next)});
      if (!chosen.solver_shows(fold(Fold::exists, option.chosen, nullptr, needed)) &&
          !contains(effect.legal, Op::bitwise_xor))
        return std::nullopt;
      const Binders fixed = chosen.fix(option.chosen);
      const auto here = [&](const ExprPtr& expr) {
        return chosen.algebra().instance(expr, option.chosen, mapped(fixed, local));
      };
      chosen.assume(here(needed));
      const Steps steps = choices.named(chosen, option.move, mapped(option.arguments, here));
      if (!steps) return steps;
      Exprs asked = operands_of(Op::logical_and, here(needed)),
            given = operands_of(Op::logical_and,
                                chosen.algebra().simplified(within(fixed, mapped(fixed, local))));
      std::erase_if(asked, [&](const ExprPtr& part) { return !add_new(given, part); });
      Blocks blocks{
          paragraph(chosen.desk().say("Choose {} such that {}. {}", fixed, all_of(asked),
                                      &option == &options.back() ? why_there_is_one(needed) : Text()))};
      write(blocks, *steps);
      return blocks;
    };
    if (!choices.add(option.when, argue_it)) return std::nullopt;
  }
  return choices.finish();
}

}  // namespace

Steps reply(const Scene& scene, const Aim& aim) {
  if (aim.strategy) return by_strategy(scene, aim);
  if (aim.is_any_move) return any_move(scene, aim);
  const std::vector<Option> options = guess_options(scene, aim);
  return options.empty() ? std::nullopt : by_options(scene, aim, options);
}

}  // namespace pagoda::solution
