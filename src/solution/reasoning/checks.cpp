// The part of Scene that asks the solver.
#include "elaborate/build.hpp"
#include "solution/reasoning/scene.hpp"
#include "support/tuning.hpp"

namespace pagoda::solution {
namespace {

constexpr Work work_to_steer = 3e4;
constexpr Work work_to_support = 1.5e5;
constexpr Work work_to_check = tuning::kFirstPass;
constexpr size_t most_false_facts = 3;
constexpr int64_t most_remainders = 12;
constexpr size_t most_facts_untrimmed = 3;

Exprs unknowns_in(const ExprPtr& formula) {
  Exprs found;
  rewritten(formula, [&](const ExprPtr& part) {
    const bool is_unknown = part->op == Op::start || part->op == Op::variable || part->op == Op::parameter ||
                            part->op == Op::local || !part->binders.empty();
    if (is_unknown) add_new(found, part);
    return is_unknown ? part : nullptr;
  });
  return found;
}

// The facts that shared unknowns link to the formula; all of them if it has none.
Facts bearing_on(Facts facts, const ExprPtr& formula) {
  Exprs linked = unknowns_in(formula);
  const auto is_apart = [&](const Fact& fact) {
    return std::ranges::none_of(unknowns_in(fact.formula), [&](const ExprPtr& unknown) {
      return std::ranges::any_of(linked, [&](const ExprPtr& each) { return same(each, unknown); });
    });
  };
  for (size_t known = 0; known < linked.size();) {
    known = linked.size();
    for (const Fact& fact : facts) {
      for (const ExprPtr& unknown : is_apart(fact) ? Exprs() : unknowns_in(fact.formula))
        add_new(linked, unknown);
    }
  }
  if (!linked.empty()) std::erase_if(facts, is_apart);
  return facts;
}

}  // namespace

std::optional<std::vector<std::string>> Scene::shows(const logic::Term& conclusion, bool wants_lemmas) const {
  desk_->context().require("line", "", situation_, conclusion);
  return desk_->prove(desk_->context().take_obligations().back().goal, work_to_check, wants_lemmas);
}

std::optional<std::vector<std::string>> Scene::solver_shows(const ExprPtr& formula, bool wants_lemmas) const {
  return shows(encoded(formula), wants_lemmas);
}

bool Scene::check(const ExprPtr& formula) const {
  if (const auto value = algebra().evaluate(formula)) return value->truth();
  const bool has_primes = contains(formula, [](const ExprPtr& part) { return part->primed; });
  return (!has_primes && support(formula)) || solver_shows(formula);
}

// The planner keeps all hypotheses where it takes several steps.
Facts Scene::fewest(Facts used, const ExprPtr& formula) const {
  if (const Facts near = bearing_on(used, formula);
      near.size() < used.size() && desk_->follows(mapped(near, &Fact::formula), formula))
    used = near;
  const logic::Term conclusion = desk_->plainly(formula);
  for (size_t i = used.size(); used.size() > most_facts_untrimmed && i-- > 0;) {
    logic::Goal goal{{}, conclusion};
    for (size_t k = 0; k < used.size(); ++k) {
      if (k != i) goal.assume(desk_->plainly(used[k].formula));
    }
    if (desk_->prove(goal, work_to_steer, false)) used.erase(used.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return used;
}

std::optional<Facts> Scene::support(const ExprPtr& formula, const Facts& extra) const {
  Facts pool = facts_;
  append(pool, extra);
  for (size_t tries = 0; tries <= most_false_facts; ++tries) {
    logic::Goal goal{{}, desk_->plainly(formula)};
    for (size_t i = 0; i < pool.size(); ++i)
      goal.assume(pool[i].plain ? pool[i].plain : desk_->plainly(pool[i].formula), std::to_string(i));
    const auto labels = desk_->prove(goal, work_to_support, true);
    if (!labels) break;
    Facts used;
    for (size_t i = 0; i < pool.size(); ++i) {
      if (is_in(std::to_string(i), *labels)) used.push_back(pool[i]);
    }
    used = fewest(std::move(used), formula);
    const auto doubtful = std::ranges::find_if(used, [&](const Fact& fact) {
      return !(*fact.is_checked = *fact.is_checked || solver_shows(fact.formula));
    });
    if (doubtful == used.end()) return used;
    std::erase_if(pool, [&](const Fact& fact) { return fact.is_checked == doubtful->is_checked; });
  }
  return std::nullopt;
}

bool Scene::seems(const ExprPtr& formula) const {
  if (is_true(formula)) return true;
  logic::Goal goal{{}, desk_->plainly(formula)};
  for (const Fact& fact : facts_) {
    if (fact.plain == goal.conclusion) return true;
    if (fact.plain == logic::logical_not(goal.conclusion)) return false;
    goal.assume(fact.plain);
  }
  for (const Fact& fact : instances_for(*this, formula)) goal.assume(desk_->plainly(fact.formula));
  return desk_->prove(goal, work_to_steer, false).has_value();
}

std::optional<bool> Scene::decide(const ExprPtr& condition) const {
  if (condition->op == Op::literal) return is_true(condition);
  if (seems(condition)) return true;
  return seems(apply(Op::logical_not, {condition})) ? std::optional(false) : std::nullopt;
}

ExprPtr Scene::settled_remainder(const ExprPtr& expr) const {
  const auto modulus = expr->op == Op::modulo ? value_of(expr->operands[1]) : std::nullopt;
  for (int64_t r = 0; modulus && Number(r) < *modulus && r < most_remainders; ++r) {
    if (seems(equal(expr, number(r)))) return number(r);
  }
  return expr;
}

ExprPtr Scene::with_places_settled(const ExprPtr& expr) const {
  const auto is_cell = [](const ExprPtr& part) {
    return (part->op == Op::variable || part->op == Op::item || part->op == Op::parameter) &&
           !part->operands.empty();
  };
  return resolved(algebra().simplified(rewritten(expr, [&](const ExprPtr& part) -> ExprPtr {
    if (!part->binders.empty()) return part;
    const auto value =
        part->type == elaborate::bool_type && part->op != Op::literal && !contains(part, is_cell)
            ? decide(part)
            : std::nullopt;
    return value ? truth(*value) : nullptr;
  })));
}

ExprPtr Scene::resolved(const ExprPtr& expr) const {
  std::map<std::string, ExprPtr> known;
  const Rewrite settled = [&](const ExprPtr& condition) {
    ExprPtr& answer = known[key_of(condition)];
    if (answer) return answer;
    const ExprPtr inner = resolved(condition);
    if (const auto value = decide(inner)) return answer = truth(*value);
    if (inner->op != Op::logical_and) return answer = inner;
    Exprs open = operands_of(Op::logical_and, inner);
    std::erase_if(open, [&](const ExprPtr& part) { return seems(part); });
    return answer = all_of(open);
  };
  const Rewrite change = [&](const ExprPtr& part) -> ExprPtr {
    if (is_total(part) && !algebra().abbreviation(part) &&
        (contains(part->operands[1], Op::conditional) || contains(part->operands[1], Op::to_int)) &&
        reads(part, locals_) && reads_state(part)) {
      Scene inner = *this;
      const Binders fixed = inner.fix(part->binders);
      const auto here = [&](size_t k) {
        return algebra().instance(part->operands[k], part->binders, mapped(fixed, local));
      };
      inner.assume(here(0));
      return fold(part->fold, fixed, here(0), inner.with_places_settled(here(1)));
    }
    if (!part->binders.empty() || part->op == Op::start) return part;
    const auto again = [&](size_t operand) { return rewritten(part->operands[operand], change); };
    if (part->op == Op::to_int) return apply(Op::to_int, {settled(part->operands[0])});
    if (part->op == Op::modulo && part->operands[0]->op == Op::local && !value_of(part->operands[1]) &&
        seems(all_of({at_most(number(0), part->operands[0]), less(part->operands[0], part->operands[1])})))
      return part->operands[0];
    if (part->op == Op::power && !value_of(part->operands[1])) return part;
    if (part->op == Op::constant && !part->operands.empty())
      return with_children(part, [&](const ExprPtr& place) { return settled_remainder(place); });
    if (part->op == Op::conditional) {
      const ExprPtr condition = settled(part->operands[0]);
      return condition->op == Op::literal ? again(is_true(condition) ? 1 : 2)
                                          : choice(condition, again(1), again(2));
    }
    if (part->op != Op::absolute && part->op != Op::minimum && part->op != Op::maximum) return nullptr;
    const ExprPtr a = again(0), b = part->op == Op::absolute ? -a : again(1);
    if (seems(at_most(b, a))) return part->op == Op::minimum ? b : a;
    if (seems(at_most(a, b))) return part->op == Op::minimum ? a : b;
    return apply(part->op, part->op == Op::absolute ? Exprs{a} : Exprs{a, b});
  };
  return algebra().simplified(rewritten(expr, change));
}

}  // namespace pagoda::solution
