// Facts that tie a sum, a size or a recursive def to the rest of a step. They are guesses until they are
// cited.
#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_bridged = 10;

// Whether what it reads of the state depends on the binders.
bool reads_cells(const ExprPtr& expr, const Binders& binders) {
  const auto is_over_state = [](const Binder& each) {
    return each.domain->collection && reads_state(each.domain->collection);
  };
  return std::ranges::any_of(expr->binders, is_over_state) ||
         !parts_of(
              expr,
              [&](const ExprPtr& part) {
                return (part->op == Op::variable || part->op == Op::item) && reads_state(part) &&
                       reads(part, binders);
              },
              true)
              .empty();
}

class Bridges {
 public:
  Bridges(const Scene& scene, const ExprPtr& goal, bool are_bold)
      : scene_(scene), desk_(scene.desk()), algebra_(scene.algebra()), goal_(goal), are_bold_(are_bold) {
    Exprs formulas = mapped(scene.facts(), &Fact::formula);
    formulas.insert(formulas.begin(), goal);
    append(formulas, mapped(instances_for(scene, goal), &Fact::formula));
    for (const ExprPtr& formula : formulas) {
      for (const ExprPtr& part :
           parts_of(formula, [](const ExprPtr& each) { return !each->operands.empty(); })) {
        const bool is_bridged = is_total(part) || part->op == Op::start || part->op == Op::size ||
                                part->op == Op::call || is_fold(part, Fold::xorsum) ||
                                is_fold(part, Fold::product) || is_extreme(part);
        if (is_bridged && terms_.size() < most_bridged) add_new(terms_, part);
        if (part->op == Op::variable) add_new(cells_, part);
      }
    }
  }

  Facts gather() && {
    for (const ExprPtr& term : terms_) {
      if (are_bold_) {
        if (is_total(term) && reads_state(term)) bound(term);
        if (is_total(term) && reads_state(term)) append(facts_, compared_with(scene_, term, terms_));
        if (term->op == Op::call && contains(goal_, [&](auto& part) { return same(part, term); }))
          append(facts_, laws_of(scene_, term, goal_));
      } else if (is_extreme(term)) {
        beyond_each_term(term);
      } else if (term->op == Op::call) {
        facts_.push_back({equal(term, scene_.resolved(algebra_.unfolded(term))), "by its definition"});
        if (term->type == elaborate::int_type && reads_state(desk_.spec().definitions[term->index].body))
          facts_.push_back({at_most(number(0), term), "by induction along its definition"});
      } else if (is_fold(term, Fold::product)) {
        if (!substitute(term)) put_back(term);
      } else if (term->op == Op::start) {
        at_start(term);
      } else if (!substitute(term) && term->op != Op::size && !pin(term)) {
        sign(term);
      }
      if (term->op == Op::size && !are_bold_) facts_.push_back({at_most(number(0), term)});
    }
    return std::move(facts_);
  }

 private:
  // Adds that the term is the expression, with its sums worked out.
  void equate(const ExprPtr& term, const ExprPtr& expr, Blocks why) {
    ExprPtr value = expr;
    for (const ExprPtr& total :
         parts_of(expr, [](auto& part) { return is_total(part) && !reads_cells(part, part->binders); })) {
      const auto worked = work_out(scene_, total);
      if (!worked) return;
      write(why, worked->why);
      value = replaced(value, total, worked->value);
    }
    value = scene_.resolved(value);
    Fact fact{equal(term, value), {}, std::move(why)};
    write(fact.why, desk_.say("So {}.", fact.formula));
    const ExprPtr closed =
        term->op == Op::start ? equal(algebra_.at_start(term->operands[0]), value) : fact.formula;
    *fact.is_checked = algebra_.evaluate(closed) == model::Value::boolean(true);
    facts_.push_back(std::move(fact));
  }

  void at_start(const ExprPtr& term) {
    if (!model::is_number(term->type)) return;
    const ExprPtr& inner = term->operands[0];
    const ExprPtr first = algebra_.at_start(inner);
    if (contains(first, Op::start)) {
      if (is_fold(inner, Fold::count)) facts_.push_back({at_most(number(0), term)});
      return;
    }
    Exprs bags;
    for (const ExprPtr& bag : parts_of(
             inner,
             [](const ExprPtr& part) { return part->op == Op::variable && part->type.is_collection(); },
             true))
      bags.push_back(equal(bag, algebra_.at_start(bag)));
    const Blocks why{paragraph(
        !bags.empty()
            ? desk_.say(contains(first, Op::fold) ? "At the start {}, so {} is {}." : "At the start {}.",
                        all_of(bags), inner, first)
        : contains(first, Op::fold) || inner->op != Op::fold
            ? desk_.say("At the start {} is {}.", inner, first)
            : desk_.with(inner->binders)
                  .say("At the start the general term of {} is {}.", inner,
                       algebra_.at_start(term_of(inner))))};
    equate(term, first, why);
  }

  bool is_as_at_start(const ExprPtr& term) {
    facts_.push_back({equal(term, apply(Op::start, {term})), "each term is as it was at the start"});
    return true;
  }

  void beyond_each_term(const ExprPtr& extreme) {
    if (extreme->binders.size() != 1 || !is_true(extreme->operands[0])) return;
    for (const Binder& each : scene_.locals()) {
      if (each.domain->type != extreme->binders[0].domain->type ||
          !scene_.seems(algebra_.simplified(within(extreme->binders, {local(each)}))))
        continue;
      const ExprPtr term = algebra_.instance(extreme->operands[1], extreme->binders, {local(each)});
      facts_.push_back({is_fold(extreme, Fold::minimum) ? at_most(extreme, term) : at_most(term, extreme),
                        desk_.say("{} is one of its terms", term)});
    }
  }

  // A product over what is left of a bag, times the factors that were taken out.
  void put_back(const ExprPtr& product) {
    ExprPtr bag = product->binders[0].domain->collection, all = product;
    if (!bag || bag->op != Op::remove || product->binders.size() != 1) return;
    const auto over = [&](const ExprPtr& items) {
      Binder binder = product->binders[0];
      binder.domain = elaborate::items_domain(items);
      return algebra_.simplified(fold(Fold::product, {binder}, product->operands[0], product->operands[1]));
    };
    for (; bag->op == Op::remove; bag = bag->operands[0]) all = all * over(bag->operands[1]);
    facts_.push_back({equal(over(bag), all), "setting those factors apart"});
  }

  // Where a bag or a sequence is known outright.
  bool substitute(const ExprPtr& term) {
    for (const Fact& fact : scene_.facts()) {
      const Exprs& sides = fact.formula->operands;
      if (fact.formula->op != Op::equal || !sides[0]->type.is_collection() || sides[0]->op != Op::variable)
        continue;
      const ExprPtr value = algebra_.simplified(replaced(term, sides[0], sides[1]));
      if (same(value, term)) continue;
      if (sides[1]->op == Op::start) return is_as_at_start(term);
      equate(
          term, value,
          {paragraph(contains(value, Op::fold) ? desk_.say("As {}, here {} is {}.", fact.formula, term, value)
                                               : desk_.say("Here {}.", fact.formula))});
      return true;
    }
    return false;
  }

  // Where each term is known.
  bool pin(const ExprPtr& total) {
    if (!reads_state(total)) {
      equate(total, total, {});
      return true;
    }
    Scene inner = scene_;
    const Binders fixed = inner.fix(total->binders);
    ExprPtr term = inner.resolved(algebra_.instance(term_of(total), total->binders, mapped(fixed, local)));
    for (const Fact& instance : instances_for(inner, term)) {
      ExprPtr said = instance.formula;
      while (said->op == Op::implies && inner.seems(said->operands[0])) said = said->operands[1];
      const bool is_unknown = said->op == Op::equal &&
                              (said->operands[0]->op == Op::local || said->operands[0]->op == Op::variable);
      if (is_unknown && !reads_cells(said->operands[1], fixed))
        term = inner.resolved(replaced(term, said->operands[0], said->operands[1]));
    }
    if (contains(term, Op::start) && !reads_state(term)) return is_as_at_start(total);
    const bool has_brackets = contains(term, Op::to_int);
    for (const int64_t guess : {0, 1}) {
      if ((reads_state(term) || total->binders[0].domain->collection) && !value_of(term) &&
          inner.seems(equal(term, number(guess))))
        term = number(guess);
    }
    if (reads_state(term) && reads(total, scene_.locals())) {
      if (term->type == elaborate::int_type && inner.seems(equal(mod(term, number(2)), number(0))))
        facts_.push_back({equal(mod(total, number(2)), number(0)),
                          "each term is even, as one sees by going through the cases of its brackets"});
    }
    const bool is_over_items = total->binders[0].domain->collection != nullptr;
    if (reads_cells(term, fixed) ||
        (reads_state(term) && same(fold(Fold::sum, fixed, nullptr, term), total)) ||
        (is_over_items && reads(term, fixed)))
      return false;
    equate(
        total, algebra_.simplified(fold(is_total(total) ? Fold::sum : total->fold, fixed, nullptr, term)),
        {paragraph(desk_.say(has_brackets && value_of(term)
                                 ? "Going through the cases of its brackets shows that each term of {} is {}."
                                 : "In such a position each term of {} is {}.",
                             total, term))});
    return true;
  }

  bool has_no_negative_term(const ExprPtr& total, const ExprPtr& term) {
    Scene inner = scene_;
    const Exprs values = mapped(inner.fix(total->binders), local);
    return total->fold != Fold::sum ||
           inner.seems(at_most(number(0), algebra_.instance(term, total->binders, values)));
  }

  void sign(const ExprPtr& total) {
    if (has_no_negative_term(total, term_of(total)))
      facts_.push_back({at_most(number(0), total), "no term is negative"});
  }

  // A sum over a box whose terms have one sign is beyond its first term.
  void first_term(const ExprPtr& total) {
    if (!std::ranges::all_of(total->binders, [](const Binder& each) { return each.domain->low != nullptr; }))
      return;
    const Exprs corner = mapped(total->binders, [](const Binder& each) { return each.domain->low; });
    const ExprPtr first = scene_.resolved(algebra_.instance(term_of(total), total->binders, corner));
    if (has_no_negative_term(total, term_of(total)))
      facts_.push_back({at_most(first, total), desk_.say("no term is negative, and the first is {}", first)});
    else if (has_no_negative_term(total, -term_of(total)))
      facts_.push_back({at_most(total, first), desk_.say("no term is positive, and the first is {}", first)});
  }

  // Bounds from the cells that are known, where no term is negative.
  void bound(const ExprPtr& total) {
    if (reads(total, scene_.locals())) first_term(total);
    if (!has_no_negative_term(total, term_of(total))) return;
    if (total->fold == Fold::count && total->binders.size() == 2) counts_a_pair(total);
    const ExprPtr weight = total->fold == Fold::count ? number(1) : total->operands[1];
    Exprs present, absent;
    std::vector<Exprs> counted;
    Texts named, missing;
    for (const ExprPtr& pattern : parts_of(
             total, [](auto& part) { return part->op == Op::variable; }, true)) {
      for (const ExprPtr& cell : cells_) {
        Substitution found;
        if (cell->index == pattern->index) solve(pattern->operands, cell->operands, total->binders, found);
        if (found.size() < total->binders.size()) continue;
        const ExprPtr term = scene_.resolved(algebra_.substituted(term_of(total), found));
        const Exprs place = mapped(total->binders, [&](const Binder& each) { return found.at(each.slot); });
        const auto may_be_it = [&](const Exprs& other) {
          return !scene_.seems(algebra_.simplified(negation(all_equal(place, other))));
        };
        if (contains(term, Op::to_int) || contains(term, Op::conditional) ||
            std::ranges::any_of(counted, may_be_it) ||
            !scene_.seems(algebra_.simplified(within(total->binders, place))))
          continue;
        counted.push_back(place);
        (value_of(term) == Number(0) ? missing : named).push_back(desk_.text(cell));
        (value_of(term) == Number(0) ? absent : present)
            .push_back(value_of(term) == Number(0) ? algebra_.simplified(algebra_.substituted(weight, found))
                                                   : term);
      }
    }
    const bool is_endless = std::ranges::any_of(
        total->binders, [](const Binder& each) { return !each.domain->high && !each.domain->collection; });
    if (!present.empty()) {
      const ExprPtr least = algebra_.simplified(sum_of(present));
      const Text reason = desk_.say("No term of {} is negative, and those for {} alone give {}.", total,
                                    listed(named), least);
      if (is_endless) return strictly(less(least, total), {paragraph(reason)}, "Some other term is positive");
      facts_.push_back({at_most(least, total), {}, {paragraph(reason)}});
    }
    if (reads_state(weight) || total->binders[0].domain->collection) return;
    const ExprPtr all = algebra_.simplified(fold(Fold::sum, total->binders, nullptr, weight));
    const auto worked = all->op == Op::fold ? work_out(scene_, all) : Worked{all, {}};
    if (!worked || !scene_.check(equal(all, worked->value))) return;
    Blocks why{paragraph(desk_.say("If every cell counted, {} would be {}.", total, all))};
    write(why, worked->why);
    if (!absent.empty())
      write(why, desk_.say("But {} {} not count, which takes away {}.", listed(missing),
                           missing.size() == 1 ? "does" : "do", sum_of(absent)));
    const ExprPtr most = algebra_.simplified(worked->value - sum_of(absent));
    if (is_endless) return strictly(less(total, most), why, "Some other cell is missing too");
    facts_.push_back({at_most(total, most), {}, why});
  }

  // The move's own places, or one and its neighbour, may be a pair that is counted.
  void counts_a_pair(const ExprPtr& count) {
    const auto is_int = [](const Binder& each) { return each.domain->type == elaborate::int_type; };
    if (!std::ranges::all_of(count->binders, is_int)) return;
    for (const Binder& first : scene_.locals()) {
      for (const Binder& second : scene_.locals()) {
        if (!is_int(first) || !is_int(second)) continue;
        const Exprs pair{local(first), local(second) + number(first.slot == second.slot ? 1 : 0)};
        const ExprPtr is_counted =
            algebra_.simplified(all_of({within(count->binders, pair),
                                        algebra_.instance(all_of(count->operands), count->binders, pair)}));
        if (!scene_.seems(is_counted) || !scene_.check(is_counted)) continue;
        const Text why = desk_.say("The pair ({}, {}) is counted in {}.", pair[0], pair[1], count);
        return facts_.push_back({at_most(number(1), count), {}, {paragraph(why)}});
      }
    }
  }

  void strictly(const ExprPtr& inequality, Blocks why, const Text& reason) {
    Texts sources;
    for (const Fact& fact : scene_.facts()) {
      if (is_fold(fact.formula, Fold::exists) && !fact.source.empty()) sources.push_back(fact.source);
    }
    if (sources.empty())
      return facts_.push_back({at_most(inequality->operands[0], inequality->operands[1]), {}, why});
    write(why, reason + ", by " + listed(sources) + ".");
    facts_.push_back({inequality, {}, why});
  }

  const Scene& scene_;
  const Desk& desk_;
  Algebra& algebra_;
  ExprPtr goal_;
  bool are_bold_;
  Exprs terms_;
  Exprs cells_;
  Facts facts_;
};

}  // namespace

Facts bridges_for(const Scene& scene, const ExprPtr& goal, bool are_bold) {
  return Bridges(scene, goal, are_bold).gather();
}

}  // namespace pagoda::solution
