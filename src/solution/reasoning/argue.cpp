#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_cases = 10;
constexpr size_t largest_plain_goal = 30;
constexpr size_t largest_shown = 260;
constexpr int64_t largest_modulus = 12;
constexpr size_t most_witnesses = 16;

bool is_branching(const ExprPtr& expr) {
  if (expr->op == Op::constant) return contains(expr, Op::modulo);
  return expr->op == Op::conditional || expr->op == Op::to_int || expr->op == Op::absolute ||
         expr->op == Op::minimum || expr->op == Op::maximum;
}

// The alternatives that settle the first branch.
Exprs alternatives_for(const ExprPtr& expr) {
  const Exprs branches = parts_of(expr, is_branching);
  if (branches.empty()) return {};
  const Exprs& parts = branches[0]->operands;
  const bool is_table = branches[0]->op == Op::constant;
  if (branches[0]->op == Op::absolute) return {at_most(number(0), parts[0]), less(parts[0], number(0))};
  if (!is_table && parts[0]->type != elaborate::bool_type)
    return {at_most(parts[0], parts[1]), less(parts[1], parts[0])};
  if (Exprs inner = is_table ? Exprs() : alternatives_for(parts[0]); !inner.empty()) return inner;
  const Exprs remainders = parts_of(is_table ? branches[0] : parts[0], [](const ExprPtr& part) {
    return part->op == Op::modulo && value_of(part->operands[1]) > Number(1) &&
           value_of(part->operands[1]) <= Number(largest_modulus);
  });
  if (is_table && remainders.empty()) return {};
  const Exprs clauses = operands_of(Op::logical_and, parts[0]);
  const bool names_a_cell =
      std::ranges::all_of(clauses, [](const ExprPtr& clause) { return clause->op == Op::equal; });
  if (!is_table && clauses.size() > 1 && !names_a_cell && remainders.empty())
    return {clauses[0], negation(clauses[0])};
  if (remainders.empty() || clauses.size() > 1) return {parts[0], negation(parts[0])};
  Exprs residues;
  for (int64_t r = 0; r < value_of(remainders[0]->operands[1])->small(); ++r)
    residues.push_back(equal(remainders[0], number(r)));
  return residues;
}

// A comparison of plain numbers, of which a move's legality has many.
bool is_routine(const ExprPtr& goal) {
  return (goal->op == Op::less || goal->op == Op::less_equal) && !contains(goal, [](const ExprPtr& part) {
           const bool divides = (part->op == Op::modulo || part->op == Op::floor_divide) &&
                                value_of(part->operands[1]) == Number(2);
           return part->op > Op::local && !is_comparison(part->op) && part->op != Op::add &&
                  part->op != Op::subtract && !divides;
         });
}

// Without the earlier conditions that the last one implies.
Exprs without_idle(Desk& desk, Exprs conditions) {
  const ExprPtr last = conditions.back();
  std::erase_if(conditions, [&](const ExprPtr& each) { return each != last && desk.follows({last}, each); });
  return conditions;
}

class Arguer {
 public:
  explicit Arguer(bool may_defer) : may_defer_(may_defer) {}
  Arguer(bool may_defer, const Arguer& outer) : may_defer_(may_defer), splits_(outer.splits_) {}

  Steps argue(const Scene& scene, const ExprPtr& given) {
    const ExprPtr goal = scene.resolved(with_known_bags(scene, given));
    if (is_true(goal)) return scene.check(given) ? Steps(Blocks()) : std::nullopt;
    if (!same(goal, given) && !scene.check(implies(goal, given))) return std::nullopt;
    const bool has_cases =
        contains(goal, Op::conditional) || contains(goal, Op::to_int) ||
        (contains(goal, is_branching) && (contains(goal, Op::modulo) || contains(goal, Op::gcd)));
    const bool is_plain =
        is_comparison(goal->op)
            ? parts_of(goal, is_branching).empty() || (!has_cases && size_of(goal) <= largest_plain_goal)
            : !contains(goal, Op::fold) && !has_cases && size_of(goal) <= largest_plain_goal;
    if (is_plain && goal->op != Op::logical_and && goal->op != Op::implies && goal->op != Op::iff) {
      if (Steps step = single_step(scene, goal, false)) return step;
    }
    if (goal->op != Op::logical_and &&
        std::ranges::any_of(scene.facts(), [&](const Fact& fact) { return same(fact.formula, goal); })) {
      if (Steps step = single_step(scene, goal, false)) return step;
    }
    if (Steps steps = by_shape(scene, goal)) return steps;
    if (Steps step = single_step(scene, goal, false)) return step;
    if (Steps steps = Arguer(false, *this).by_the_facts(scene, goal)) return steps;
    return may_defer_ ? single_step(scene, goal, true) : std::nullopt;
  }

 private:
  Steps after(Blocks opening, const Scene& scene, const ExprPtr& goal) {
    const Steps rest = argue(scene, goal);
    if (!rest) return rest;
    write(opening, rest->empty() ? Blocks{paragraph("Then it is plainly true.")} : *rest);
    return opening;
  }

  Steps by_shape(Scene scene, const ExprPtr& goal) {
    const Desk& desk = scene.desk();
    const Exprs& parts = goal->operands;
    if (goal->op == Op::logical_and) return each_of(scene, operands_of(Op::logical_and, goal));
    if (goal->op == Op::iff)
      return each_of(scene, {implies(parts[0], parts[1]), implies(parts[1], parts[0])});
    if (goal->op == Op::implies) {
      if (scene.seems(negation(parts[0])))
        return after({paragraph(desk.say("The premise {} is false.", parts[0]))}, scene, negation(parts[0]));
      const Text witnesses = scene.assume(parts[0]);
      return after({paragraph(joined({desk.say("Suppose that {}.", parts[0]), witnesses}, " "))}, scene,
                   parts[1]);
    }
    if (is_fold(goal, Fold::forall)) {
      const Binders fixed = scene.fix(goal->binders);
      const auto here = [&](const ExprPtr& part) {
        return scene.algebra().instance(part, goal->binders, mapped(fixed, local));
      };
      scene.assume(here(parts[0]));
      const Text with = is_true(parts[0]) ? Text() : desk.say(" with {}", here(parts[0]));
      Blocks opening{paragraph(desk.say("Take any {}{}.", fixed, with))};
      const ExprPtr body = here(parts[1]), settled = scene.with_places_settled(body);
      const bool is_untouched = settled->op == Op::variable ||
                                (settled->op == Op::logical_not && settled->operands[0]->op == Op::variable);
      if (!is_untouched || same(settled, body) || !scene.check(implies(settled, body)))
        return after(opening, scene, body);
      write(opening, "None of the cells that were changed is among these.");
      return after(opening, scene, settled);
    }
    if (is_fold(goal, Fold::exists)) return by_witness(scene, goal);
    if (Steps steps = by_adding_terms(scene, goal)) return steps;
    if (goal->op == Op::equal && is_extreme(parts[0])) {
      const ExprPtr &where = parts[0]->operands[0], &term = parts[0]->operands[1];
      const ExprPtr bound =
          is_fold(parts[0], Fold::minimum) ? at_most(parts[1], term) : at_most(term, parts[1]);
      const Exprs halves{fold(Fold::forall, parts[0]->binders, where, bound),
                         fold(Fold::exists, parts[0]->binders, where, equal(term, parts[1]))};
      return each_of(scene,
                     mapped(halves, [&](const ExprPtr& half) { return scene.algebra().simplified(half); }));
    }
    if (is_comparison(goal->op) && is_fold(parts[0], Fold::count) && goal->op != Op::less &&
        value_of(parts[1]) == Number(goal->op == Op::equal ? 0 : 1)) {
      if (Steps steps = few_are_counted(scene, parts[0], goal->op == Op::equal ? 1 : 2)) return steps;
    }
    const auto is_quantifier = [](const ExprPtr& part) {
      return !part->binders.empty() && part->type == elaborate::bool_type;
    };
    if (goal->op == Op::logical_or && contains(goal, is_quantifier))
      return one_of(scene, operands_of(Op::logical_or, goal));
    return by_cases(scene, goal, cases_of(scene, goal, most_cases));
  }

  Steps few_are_counted(Scene scene, const ExprPtr& count, size_t too_many) {
    if ((count->binders.size() != 1 && too_many > 1) ||
        std::ranges::any_of(count->binders,
                            [](const Binder& each) { return each.domain->collection != nullptr; }))
      return std::nullopt;
    Binders fixed;
    Exprs supposed;
    while (supposed.size() < too_many) {
      const Binders more = scene.fix(count->binders);
      append(fixed, more);
      supposed.push_back(
          scene.algebra().instance(all_of(count->operands), count->binders, mapped(more, local)));
    }
    if (too_many == 2) supposed.push_back(negation(equal(local(fixed[0]), local(fixed[1]))));
    scene.assume(all_of(supposed));
    return Arguer(false).after(
        {paragraph(scene.desk().say("If {} were at least {}, there would be {} with {}.", count,
                                    std::to_string(too_many), fixed, all_of(supposed)))},
        scene, truth(false));
  }

  Steps each_of(Scene scene, const Exprs& goals) {
    std::vector<std::pair<ExprPtr, Blocks>> shown;
    Exprs known, routine = goals;
    const auto is_known = [&](const ExprPtr& goal) {
      return std::ranges::any_of(scene.facts(), [&](const Fact& fact) { return same(fact.formula, goal); }) &&
             scene.check(goal);
    };
    std::erase_if(routine, [&](const ExprPtr& goal) { return !is_routine(goal) || is_known(goal); });
    const Steps bounds = routine.size() > 2 ? single_step(scene, all_of(routine), false) : std::nullopt;
    if (bounds) shown.emplace_back(all_of(routine), *bounds);
    for (const ExprPtr& goal : goals) {
      if (bounds && is_in(goal, routine)) continue;
      if (is_known(goal)) {
        known.push_back(goal);
        continue;
      }
      const Steps steps = argue(scene, goal);
      if (!steps) return steps;
      if (!steps->empty()) shown.emplace_back(goal, *steps);
    }
    Blocks blocks;
    if (!known.empty()) write(blocks, scene.desk().say("We know already that {}.", all_of(known)));
    const auto is_short = [](const auto& each) {
      return each.second.size() == 1 && each.first->binders.empty() && each.first->op != Op::implies;
    };
    const bool runs_on = shown.size() == 1 || std::ranges::all_of(shown, is_short);
    for (const auto& [goal, steps] : shown) {
      if (runs_on) write(blocks, steps);
      if (!runs_on)
        blocks.push_back(item(
            size_of(goal) > largest_shown ? "The next part." : scene.desk().say("To show that {}.", goal),
            steps));
    }
    return blocks;
  }

  Steps one_of(Scene scene, Exprs goals) {
    for (const ExprPtr& goal : goals) {
      if (Steps steps = Arguer(false).argue(scene, goal)) return steps;
    }
    std::ranges::stable_sort(goals, {}, [](const ExprPtr& goal) {
      return is_fold(goal, Fold::exists) ? SIZE_MAX : size_of(goal);
    });
    const ExprPtr otherwise = negation(any_of({goals.begin(), goals.end() - 1}));
    const Text witnesses = scene.assume(otherwise);
    const Text opening = scene.desk().say("We may suppose that {}, or else we are done.", otherwise);
    return after({paragraph(joined({opening, witnesses}, " "))}, scene, goals.back());
  }

  Steps by_cases(const Scene& scene, const ExprPtr& goal, const std::vector<Case>& cases) {
    if (cases.size() < 2 || ++splits_ > most_cases) return std::nullopt;
    Blocks blocks;
    for (const Case& each : cases) {
      Steps steps = argue(each.scene, goal);
      if (!steps) return steps;
      if (is_false(each.scene.resolved(goal)))
        steps->insert(steps->begin(), paragraph("This cannot happen."));
      const ExprPtr here = each.scene.resolved(goal);
      if (steps->empty())
        write(*steps, "Then it is immediate.");
      else if (steps->size() > 1 && size_of(here) < largest_shown / 4 && !same(here, goal))
        steps->insert(steps->begin(), paragraph(scene.desk().say("We need that {}.", here)));
      blocks.push_back(
          item(scene.desk().say("If {}:", all_of(without_idle(scene.desk(), each.conditions))), *steps));
    }
    return blocks;
  }

  static Exprs witnesses_for(const Scene& scene, const Binder& binder) {
    Exprs namesakes, others, guesses;
    for (const Binder& each : scene.locals()) {
      if (each.domain->type != binder.domain->type) continue;
      const bool is_like = same(member(number(0), each.domain), member(number(0), binder.domain));
      (each.name == binder.name || (is_like && each.name.size() == 1 && binder.domain->high) ? namesakes
                                                                                             : others)
          .push_back(local(each));
    }
    guesses = namesakes;
    if (binder.domain->type == elaborate::int_type) {
      for (const ExprPtr& old : namesakes) {
        append(guesses,
               {old + number(1), old - number(1), apply(Op::maximum, {old, sum_of(others) + number(2)})});
        for (const ExprPtr& other : others) guesses.push_back(apply(Op::minimum, {old, other - number(3)}));
      }
      for (const ExprPtr& end : {binder.domain->low, binder.domain->high}) {
        if (end) guesses.push_back(end);
      }
      append(guesses, {number(0), number(1), number(2)});
    }
    append(guesses, others);
    return guesses;
  }

  // The values at which a comparison in the goal turns, for its only binder.
  static Exprs turning_points(const Scene& scene, const ExprPtr& goal) {
    Exprs points;
    if (goal->binders.size() != 1 || goal->binders[0].domain->type != elaborate::int_type) return points;
    for (const ExprPtr& test : parts_of(all_of(goal->operands), [](auto& part) {
           return is_comparison(part->op) && part->operands[0]->type == elaborate::int_type;
         })) {
      const auto powers = Expansion::of(test->operands[0] - test->operands[1]).in_powers_of(goal->binders[0]);
      const auto slope = powers && powers->size() == 2 ? value_of((*powers)[1].expr()) : std::nullopt;
      if (slope != Number(1) && slope != Number(-1)) continue;
      const ExprPtr root = number(-*slope) * (*powers)[0].expr();
      for (const int64_t offset : {0, -1, 1})
        add_new(points, scene.algebra().simplified(expanded(root + number(offset))));
    }
    return points;
  }

  Steps by_witness(const Scene& scene, const ExprPtr& goal) {
    std::vector<Exprs> tuples{{}};
    for (const Binder& binder : goal->binders) {
      std::vector<Exprs> longer;
      for (const ExprPtr& guess : witnesses_for(scene, binder)) {
        for (const Exprs& tuple : tuples) longer.emplace_back(tuple).push_back(guess);
      }
      longer.resize(std::min(longer.size(), most_witnesses));
      tuples = std::move(longer);
    }
    for (const ExprPtr& point : turning_points(scene, goal)) tuples.push_back({point});
    for (const Exprs& tuple : tuples) {
      const ExprPtr body = scene.algebra().simplified(
          all_of({within(goal->binders, tuple),
                  scene.algebra().instance(all_of(goal->operands), goal->binders, tuple)}));
      const Texts values = mapped(tuple, [&](const ExprPtr& each) { return scene.desk().text(each); });
      const Texts names =
          mapped(goal->binders, [](const Binder& each) { return Text(name_math(each.name)); });
      const Block opening = paragraph(filled("For {} take {}.", {listed(names), listed(values)}));
      if (Steps steps = is_false(body) ? std::nullopt : Arguer(false).after({opening}, scene, body))
        return steps;
    }
    return std::nullopt;
  }

  // Takes apart what is known, where the goal cannot be taken apart.
  Steps by_the_facts(Scene scene, const ExprPtr& goal) {
    if (const Text witnesses = scene.name_witnesses(); !witnesses.empty()) {
      if (Steps steps = Arguer(false).after({paragraph(witnesses)}, scene, goal)) return steps;
    }
    if (Steps steps = by_naming_items(scene, [&](const Scene& named) { return argue(named, goal); }))
      return steps;
    if (is_comparison(goal->op) && contains(goal, Op::size)) {
      const Steps steps = by_naming_items(scene.assuming(negation(goal)),
                                          [&](const Scene& named) { return argue(named, truth(false)); });
      Blocks blocks{paragraph(scene.desk().say("To see that {}, suppose not.", goal))};
      if (steps) write(blocks, *steps);
      if (steps) return blocks;
    }
    if (++splits_ > most_cases) return std::nullopt;
    for (const Fact& fact : scene.facts()) {
      if (fact.formula->op != Op::logical_or || !contains(fact.formula, Op::fold) || !*fact.is_checked)
        continue;
      const Exprs options = operands_of(Op::logical_or, fact.formula);
      const auto certain =
          std::ranges::find_if(options, [&](const ExprPtr& option) { return scene.seems(option); });
      if (certain != options.end()) {
        const auto is_it = [&](const Fact& each) { return same(each.formula, *certain); };
        const bool is_news = (*certain)->op == Op::fold && std::ranges::none_of(scene.facts(), is_it);
        const Steps reason = is_news ? single_step(scene, *certain, false) : std::nullopt;
        if (!reason) continue;
        return after(*reason, scene.assuming(*certain), goal);
      }
      return by_cases(scene, goal, mapped(options, [&](const ExprPtr& option) {
                        return Case{scene.assuming(option), {option}};
                      }));
    }
    return std::nullopt;
  }

  bool may_defer_;
  size_t splits_ = 0;
};

}  // namespace

std::vector<Case> cases_of(const Scene& scene, const ExprPtr& expr, size_t most) {
  std::vector<Case> done;
  std::vector<Case> open{{scene, {}}};
  while (!open.empty()) {
    const Case next = open.front();
    open.erase(open.begin());
    const Exprs alternatives = alternatives_for(next.scene.resolved(expr));
    const auto is_tried = [&](const ExprPtr& each) {
      return std::ranges::any_of(next.conditions, [&](const ExprPtr& made) { return same(made, each); });
    };
    if (alternatives.empty() || std::ranges::any_of(alternatives, is_tried) ||
        done.size() + open.size() + alternatives.size() > most) {
      done.push_back(next);
      continue;
    }
    std::vector<Case> finer;
    for (const ExprPtr& alternative : alternatives) {
      if (next.scene.seems(negation(alternative)) && next.scene.check(negation(alternative))) continue;
      finer.push_back({next.scene.assuming(alternative), next.conditions});
      finer.back().conditions.push_back(alternative);
    }
    open.insert(open.begin(), finer.begin(), finer.end());
  }
  return done;
}

Steps argue(const Scene& scene, const ExprPtr& goal, bool may_defer) {
  if (Steps steps = Arguer(false).argue(scene, goal)) return steps;
  return may_defer ? Arguer(true).argue(scene, goal) : std::nullopt;
}

Blocks or_else_solver(const Text& statement, const std::function<Steps()>& attempt) {
  try {
    if (Steps steps = attempt()) return *steps;
  } catch (const Unsupported&) {
    // The rules are beyond this module, or its work is spent.
  }
  return {paragraph("That " + statement + " is checked by the solver.")};
}

}  // namespace pagoda::solution
