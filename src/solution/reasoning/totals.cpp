// What a whole board holds: sums that repeat, with a few exceptions.
#include <numeric>

#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_exceptions = 16;
constexpr int64_t most_classes = 150;
constexpr size_t most_remainder_cases = 16;
constexpr size_t most_tallied = 400;

// Every way to take one from each list; none if there are more than `most`.
std::vector<Exprs> tuples_of(const std::vector<Exprs>& lists, size_t most) {
  std::vector<Exprs> tuples{{}};
  for (const Exprs& list : lists) {
    if (tuples.size() * list.size() > most) return {};
    std::vector<Exprs> longer;
    for (const Exprs& tuple : tuples) {
      for (const ExprPtr& each : list) longer.emplace_back(tuple).push_back(each);
    }
    tuples = std::move(longer);
  }
  return tuples;
}

Text tuple_text(const Desk& desk, const Exprs& values) {
  const Text inner = joined(mapped(values, [&](const ExprPtr& each) { return desk.text(each); }), ", ");
  return values.size() == 1 ? inner : "(" + inner + ")";
}

// A sum whose terms follow one rule, but for some that are singled out by name.
std::optional<Worked> with_exceptions(const Scene& scene, const ExprPtr& total) {
  Algebra& algebra = scene.algebra();
  const Desk& desk = scene.desk();
  const Binders& binders = total->binders;
  const auto singles_out = [&](const ExprPtr& part) {
    return part->op == Op::equal && part->operands[0]->op == Op::local && reads(part->operands[0], binders) &&
           !reads(part->operands[1], binders);
  };
  const auto is_listing = [&](const ExprPtr& part) {
    return part->op == Op::member && part->operands[0]->op == Op::local &&
           part->domain->kind == Domain::Kind::set;
  };
  const ExprPtr term = rewritten(term_of(total), [&](const ExprPtr& part) {
    return part->op == Op::equal && singles_out(equal(part->operands[1], part->operands[0]))
               ? equal(part->operands[1], part->operands[0])
               : nullptr;
  });
  Exprs places;
  for (const ExprPtr& part : parts_of(term, singles_out)) add_new(places, part->operands[1]);
  for (const ExprPtr& part : parts_of(term, is_listing)) {
    for (const ExprPtr& each : part->domain->members) add_new(places, each);
  }
  if (places.empty()) return std::nullopt;
  const ExprPtr usual = algebra.simplified(rewritten(
      term, [&](auto& part) { return singles_out(part) || is_listing(part) ? truth(false) : nullptr; }));
  std::vector<Exprs> lists;
  for (const Binder& binder : binders) {
    Exprs own;
    for (const ExprPtr& part : parts_of(term, singles_out)) {
      if (part->operands[0]->index == binder.slot) add_new(own, part->operands[1]);
    }
    lists.push_back(own.empty() ? places : own);
  }
  const ExprPtr regular = algebra.simplified(fold(Fold::sum, binders, nullptr, usual));
  auto worked = is_total(regular) ? work_out(scene, regular) : Worked{regular, {}};
  if (!worked) return std::nullopt;
  Texts exceptions;
  for (const Exprs& cell : tuples_of(lists, most_exceptions)) {
    const auto value = [&](const ExprPtr& expr) {
      return scene.resolved(algebra.instance(expr, binders, cell));
    };
    if (same(value(term), value(usual)) || scene.seems(negation(algebra.simplified(within(binders, cell)))))
      continue;
    if (!scene.check(all_of({equal(algebra.substituted(term, binding(binders, cell)), value(term)),
                             equal(algebra.substituted(usual, binding(binders, cell)), value(usual))})))
      return std::nullopt;
    exceptions.push_back(desk.say(
        value_of(usual) == Number(0) ? "at {} the term is {}" : "at {} the term is {} in place of {}",
        tuple_text(desk, cell), value(term), value(usual)));
    worked->value = worked->value + value(term) - value(usual);
  }
  if (value_of(usual) == Number(0))
    return Worked{worked->value, {paragraph("All terms are 0, except that " + listed(exceptions) + ".")}};
  Blocks why{paragraph(desk.with(binders).say("First let every term be {}, with no exceptions.", usual))};
  write(why, worked->why);
  if (worked->why.empty() && scene.check(equal(fold(Fold::sum, binders, nullptr, usual), regular)))
    write(why, desk.say("That would give {}.", regular));
  write(why, "But " + listed(exceptions) + ".");
  return Worked{worked->value, why};
}

// A sum over a box whose terms depend only on the remainders of the coordinates.
class Periodic {
 public:
  Periodic(const Scene& scene, const ExprPtr& total)
      : scene_(scene), algebra_(scene.algebra()), total_(total) {}

  std::optional<Worked> work() {
    if (!find_period()) return std::nullopt;
    const Desk& desk = scene_.desk();
    Exprs sides;
    for (const Binder& binder : total_->binders) add_new(sides, side_of(binder));
    const auto tuples = tuples_of(mapped(sides, [&](const ExprPtr& side) { return remainders_of(side); }),
                                  most_remainder_cases);
    if (tuples.empty()) return std::nullopt;
    std::vector<Texts> rows{{"if", "the sum is"}};
    ExprPtr value;
    for (const Exprs& tuple : tuples) {
      const ExprPtr sum = sum_with(sides, tuple);
      if (!sum) return std::nullopt;
      Exprs conditions;
      for (size_t i = 0; i < sides.size(); ++i)
        conditions.push_back(equal(mod(sides[i], number(period_)), tuple[i]));
      const ExprPtr condition = algebra_.simplified(all_of(conditions));
      if (!scene_.assuming(condition).check(equal(total_, sum))) return std::nullopt;
      rows.push_back({desk.text(condition), desk.text(sum)});
      value = value ? choice(condition, sum, value) : sum;
    }
    const Text block = joined(Texts(total_->binders.size(), desk.text(number(period_))), " by ");
    Blocks why{
        paragraph(desk.say("The terms repeat with period {} in each coordinate, and a block of {} has {}.",
                           number(period_), block, block_))};
    write(why, "Count the whole blocks, and then what is left over along the far edges.");
    if (!repeats_)
      why = {
          paragraph(desk.say("Group the terms by their place modulo {}, and add up each group by the "
                             "formulas for sums of powers.",
                             number(period_)))};
    if (tuples.size() == 1) write(why, desk.say("The sum is {}.", value));
    if (tuples.size() > 1) why.push_back(table(rows));
    return Worked{value, why};
  }

 private:
  static ExprPtr side_of(const Binder& binder) {
    return expanded(binder.domain->high - binder.domain->low + number(1));
  }

  bool find_period() {
    for (const ExprPtr& part : parts_of(term_of(total_), [&](auto& each) {
           return each->op == Op::modulo && reads(each, total_->binders);
         })) {
      const auto modulus = value_of(part->operands[1]);
      if (!modulus || *modulus < 1 || *modulus > most_classes || period_ > most_classes) return false;
      period_ = std::lcm(period_, modulus->small());
    }
    return period_ > 1 && std::ranges::all_of(total_->binders, [&](const Binder& binder) {
             return binder.domain->low && binder.domain->high && !reads(side_of(binder), total_->binders);
           });
  }

  Exprs remainders_of(const ExprPtr& side) const {
    Exprs possible;
    for (int64_t r = 0; r < period_; ++r) {
      if (!scene_.seems(algebra_.simplified(negation(equal(mod(side, number(period_)), number(r))))))
        possible.push_back(number(r));
    }
    return possible;
  }

  ExprPtr sum_with(const Exprs& sides, const Exprs& remainders) {
    Exprs offsets;
    for (int64_t r = 0; r < period_; ++r) offsets.push_back(number(r));
    const auto classes = tuples_of(std::vector<Exprs>(total_->binders.size(), offsets), most_classes);
    if (classes.empty()) return nullptr;
    ExprPtr sum = number(0);
    std::map<Number, int64_t> tally;
    for (const Exprs& offset : classes) {
      Exprs cell;
      Binders blocks;
      for (size_t i = 0; i < offset.size(); ++i) {
        const ExprPtr side = side_of(total_->binders[i]);
        const auto place =
            std::ranges::find_if(sides, [&](const ExprPtr& each) { return same(each, side); }) -
            sides.begin();
        const bool is_left_over = value_of(offset[i]) < value_of(remainders[static_cast<size_t>(place)]);
        const ExprPtr last = algebra_.simplified(apply(Op::floor_divide, {side, number(period_)})) -
                             number(is_left_over ? 0 : 1);
        blocks.push_back(algebra_.fresh("t", elaborate::range_domain(number(0), last, {})));
        cell.push_back(total_->binders[i].domain->low + offset[i] + number(period_) * local(blocks.back()));
      }
      const ExprPtr term = scene_.resolved(algebra_.instance(term_of(total_), total_->binders, cell));
      const ExprPtr part = algebra_.simplified(fold(Fold::sum, blocks, nullptr, term));
      if (contains(part, Op::fold)) return nullptr;
      if (value_of(term)) ++tally[*value_of(term)];
      repeats_ = repeats_ && value_of(term);
      sum = expanded(sum + part);
    }
    Texts kinds;
    for (const auto& [term, count] : tally)
      kinds.push_back(scene_.desk().say(count == 1 ? "{} term equal to {}" : "{} terms equal to {}",
                                        number(count), number(term)));
    block_ = listed(kinds);
    return sum;
  }

  const Scene& scene_;
  Algebra& algebra_;
  ExprPtr total_;
  int64_t period_ = 1;
  bool repeats_ = true;
  Text block_;
};

// A sum of known numbers, by how often each occurs.
std::optional<Worked> tallied(const Scene& scene, const ExprPtr& total) {
  Algebra& algebra = scene.algebra();
  const auto value = algebra.evaluate(total);
  if (!value) return std::nullopt;
  const auto lists = mapped(total->binders, [&](const Binder& each) {
    return algebra.values_of(*each.domain, most_tallied).value_or(Exprs());
  });
  std::map<Number, int64_t> tally;
  for (const Exprs& cell : tuples_of(lists, most_tallied)) {
    if (const auto term =
            algebra.evaluate(algebra.substituted(term_of(total), binding(total->binders, cell))))
      ++tally[term->number()];
  }
  tally.erase(0);
  Texts kinds;
  for (const auto& [term, count] : tally)
    kinds.push_back(scene.desk().say("{} equal to {}", number(count), number(term)));
  const Text why = tally.empty() || tally.size() > 6
                       ? "Add up the terms one by one."
                       : "Going through the terms, those that are not 0 are: " + listed(kinds) + ".";
  return Worked{number(value->number()), {paragraph(why)}};
}

}  // namespace

std::optional<Worked> work_out(const Scene& scene, const ExprPtr& total) {
  if (auto worked = geometric_series(scene, total)) return worked;
  if (auto worked = with_exceptions(scene, total)) return worked;
  if (auto worked = Periodic(scene, total).work()) return worked;
  return tallied(scene, total);
}

}  // namespace pagoda::solution
