// A move of the winner's: which it is, why it is legal, and what it achieves.
#include <span>

#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_clauses = 3;

// That the move can be made, and then that it does what is wanted.
Steps named_move(Scene scene, size_t move, const Exprs& arguments, const Aim& aim) {
  if (!scene.can_make(move, arguments)) return std::nullopt;
  const ExprPtr legal = scene.resolved(scene.effect_of(move, arguments).legal);
  const Steps legality = argue(scene, legal);
  scene.make(move, arguments);
  const Steps achievement = legality ? aim.argue(scene) : legality;
  if (!achievement) return achievement;
  Blocks blocks = framed(scene.desk(), legal, *legality,
                         legality->empty() ? "This is always legal."
                         : contains(legal, Op::conditional) || size_of(legal) > 40
                             ? "We check that this is legal."
                             : scene.desk().say("This is legal if {}.", legal),
                         "So the move is legal.");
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

// The sentence that introduces arguments which are left to be chosen, and their names.
using Chosen = std::optional<std::pair<Text, Binders>>;

Chosen by_highest_digit(Scene& scene, const Aim& aim, const Binders& wanted) {
  const auto lowering = lowering_for(scene, aim.condition(scene.position()));
  if (!lowering || wanted.size() != 1 || lowering->some_term_falls->binders.size() != 1) return std::nullopt;
  const size_t known = scene.locals().size();
  const Text naming = scene.assume(lowering->some_term_falls);
  if (scene.locals().size() != known + 1) return std::nullopt;
  return std::pair(lowering->why + " " + naming, Binders{scene.locals().back()});
}

Chosen by_the_solver_alone(Scene& scene, const Binders& wanted, const ExprPtr& needed, bool is_promised) {
  if (!is_promised && !scene.solver_shows(fold(Fold::exists, wanted, nullptr, needed))) return std::nullopt;
  const Binders fixed = scene.fix(wanted);
  const ExprPtr here = scene.algebra().instance(needed, wanted, mapped(fixed, local));
  scene.assume(here);
  Exprs asked = operands_of(Op::logical_and, here),
        given = operands_of(Op::logical_and, scene.algebra().simplified(within(fixed, mapped(fixed, local))));
  std::erase_if(asked, [&](const ExprPtr& part) { return !add_new(given, part); });
  return std::pair(
      scene.desk().say(is_promised
                           ? "Choose {} such that {}."
                           : "Choose {} such that {}. That this can be done is checked by the solver.",
                       fixed, all_of(asked)),
      fixed);
}

Steps by_options(Scene scene, const Aim& aim, const std::vector<Option>& options) {
  if (options.empty()) return std::nullopt;
  Blocks blocks;
  const auto lowering =
      options.size() > 1 ? lowering_for(scene, aim.condition(scene.position())) : std::nullopt;
  if (lowering && lowering->some_term_falls->binders.empty()) {
    write(blocks, lowering->why + scene.desk().say(" So {}.", lowering->some_term_falls));
    scene.assume(lowering->some_term_falls);
  }
  Choices choices(scene, aim);
  for (const Option& option : options) {
    if (choices.is_complete()) break;
    const auto argue_it = [&](Scene here) -> Steps {
      if (option.chosen.empty()) return choices.named(here, option.move, option.arguments);
      const Effect effect = here.effect_of(option.move, option.arguments);
      Chosen chosen =
          contains(effect.legal, Op::bitwise_xor) ? by_highest_digit(here, aim, option.chosen) : std::nullopt;
      if (!chosen)
        chosen = by_the_solver_alone(here, option.chosen, all_of({effect.legal, aim.condition(effect.next)}),
                                     &option != &options.back());
      if (!chosen) return std::nullopt;
      const Steps steps =
          choices.named(here, option.move, mapped(option.arguments, [&](const ExprPtr& each) {
                          return here.algebra().instance(each, option.chosen, mapped(chosen->second, local));
                        }));
      Blocks told{paragraph(chosen->first)};
      if (steps) write(told, *steps);
      return steps ? Steps(told) : steps;
    };
    if (!choices.add(option.when, argue_it)) return std::nullopt;
  }
  const Steps steps = choices.finish();
  if (steps) write(blocks, *steps);
  return steps ? Steps(blocks) : steps;
}

// Where the aim fails because some count is not 0, an item that it counts is the one to move.
Steps by_counted_item(const Scene& scene, const Aim& aim) {
  const Desk& desk = scene.desk();
  const ExprPtr missed = negation(aim.condition(scene.position()));
  const auto is_count = [](const ExprPtr& part) { return is_fold(part, Fold::count); };
  if (!contains(missed, is_count) || !scene.support(missed)) return std::nullopt;
  Choices choices(scene, aim);
  for (const ExprPtr& reason : operands_of(Op::logical_or, missed)) {
    const auto argue_it = [&](Scene here) -> Steps {
      for (const ExprPtr& count : parts_of(reason, is_count)) {
        if (!here.support(negation(equal(count, number(0))))) continue;
        Blocks blocks{paragraph(desk.say("Then {} is not 0, so it counts something.", count))};
        write(blocks, here.assume(fold(Fold::exists, count->binders, nullptr, all_of(count->operands))));
        const Steps steps = by_options(here, aim, guess_options(here, aim));
        if (steps) write(blocks, *steps);
        return steps ? Steps(blocks) : steps;
      }
      return std::nullopt;
    };
    if (!choices.is_complete() && !choices.add(reason, argue_it)) return std::nullopt;
  }
  return choices.finish();
}

// Where the aim is defined by cases, a move for each way in which the clauses of its test can fall.
Steps by_clauses(const Scene& scene, const Aim& aim, std::span<const ExprPtr> clauses,
                 const Exprs& supposed) {
  if (scene.seems(truth(false)) && scene.check(truth(false))) return Blocks();
  if (clauses.empty()) {
    const Steps steps = by_options(scene, aim, guess_options(scene, aim));
    return steps ? Steps({item(scene.desk().say("If {}:", all_of(supposed)), *steps)}) : steps;
  }
  Blocks blocks;
  for (const ExprPtr& way : {clauses[0], negation(clauses[0])}) {
    Exprs more = supposed;
    more.push_back(way);
    const Steps steps = by_clauses(scene.assuming(way), aim, clauses.subspan(1), more);
    if (!steps) return steps;
    append(blocks, *steps);
  }
  return blocks;
}

}  // namespace

Steps reply(const Scene& scene, const Aim& aim) {
  if (aim.strategy) return by_strategy(scene, aim);
  if (aim.is_any_move) return any_move(scene, aim);
  if (Steps steps = by_counted_item(scene, aim)) return steps;
  const ExprPtr wanted = aim.condition(scene.position());
  const Exprs clauses =
      wanted->op == Op::conditional ? operands_of(Op::logical_and, wanted->operands[0]) : Exprs();
  if (!clauses.empty() && clauses.size() <= most_clauses) {
    if (Steps steps = by_clauses(scene, aim, clauses, {})) return steps;
  }
  return by_options(scene, aim, guess_options(scene, aim));
}

}  // namespace pagoda::solution
