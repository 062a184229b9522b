// The last step of an argument: from some facts to one goal.
#include <numeric>

#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_residue_rows = 18;
constexpr int64_t most_residue_tuples = 400;
constexpr size_t longest_goal_told = 200;

bool is_remainder(const ExprPtr& expr) {
  return expr->op == Op::modulo && value_of(expr->operands[1]) > Number(1) &&
         value_of(expr->operands[1]) < Number(most_residue_tuples);
}

bool has_part(const ExprPtr& expr, const Test& test) { return !parts_of(expr, test).empty(); }

bool divides_by_unknown(const ExprPtr& expr) {
  return expr->op == Op::divide && !value_of(expr->operands[1]);
}

bool is_nonlinear(const ExprPtr& expr) {
  const Exprs& parts = expr->operands;
  if (expr->op == Op::multiply) return !value_of(parts[0]) && !value_of(parts[1]);
  if (expr->op == Op::modulo || expr->op == Op::floor_divide || expr->op == Op::divide)
    return !value_of(parts[1]);
  return expr->op == Op::power || expr->op == Op::gcd || expr->op == Op::bitwise_xor ||
         expr->op == Op::square_root || expr->op == Op::integer_root;
}

// An instance whose premise is evident is cited without it.
ExprPtr gist_of(const Scene& scene, ExprPtr formula, const Facts& used) {
  Exprs outright = mapped(used, &Fact::formula);
  std::erase_if(outright, [](const ExprPtr& each) { return each->op == Op::implies; });
  if (formula->op == Op::implies && scene.desk().follows(outright, formula->operands[0]))
    formula = formula->operands[1];
  while (formula->op == Op::implies && scene.seems(formula->operands[0]) &&
         scene.check(formula->operands[1]) && !scene.seems(truth(false)))
    formula = formula->operands[1];
  const bool is_by_cases = has_part(formula, [](auto& part) { return part->op == Op::conditional; });
  const ExprPtr settled = is_by_cases ? scene.resolved(formula) : formula;
  return is_by_cases && settled->op != Op::literal && scene.check(settled) ? settled : formula;
}

// Every way in which the numbers in the goal's remainders can fall, as far as the facts allow.
Steps by_residues(const Scene& scene, ExprPtr goal, const Facts& used) {
  Algebra& algebra = scene.algebra();
  Desk& desk = scene.desk();
  Blocks blocks;
  Exprs facts = mapped(used, &Fact::formula);
  for (const Fact& fact : used) {
    const Exprs& sides = fact.formula->operands;
    if (fact.formula->op != Op::equal || sides[0]->op != Op::modulo || value_of(sides[0]->operands[1]) ||
        value_of(sides[1]) != Number(0) || !sides[0]->operands[0]->operands.empty())
      continue;
    Scene inner = scene;
    const ExprPtr multiple = sides[0]->operands[0];
    const ExprPtr product =
        sides[0]->operands[1] *
        local(inner.fix({algebra.fresh("q", elaborate::whole_domain(elaborate::int_type, {}))})[0]);
    write(blocks, desk.say("Write {}.", equal(multiple, product)));
    for (ExprPtr& each : facts) each = replaced(each, multiple, product);
    goal = replaced(goal, multiple, product);
    break;
  }
  Exprs remainders = parts_of(goal, is_remainder);
  const size_t of_goal = remainders.size();
  for (const ExprPtr& each : parts_of(all_of(facts), is_remainder)) add_new(remainders, each);
  int64_t modulus = 1;
  Exprs atoms;
  for (const ExprPtr& remainder : remainders) {
    modulus = std::lcm(modulus, value_of(remainder->operands[1])->small());
    for (const ExprPtr& atom : Expansion::of(remainder->operands[0]).atoms()) add_new(atoms, atom);
    if (modulus > most_residue_tuples) return std::nullopt;
  }
  int64_t tuples = 1;
  for (size_t i = 0; i < atoms.size() && tuples <= most_residue_tuples; ++i) tuples *= modulus;
  if (of_goal == 0 || tuples > most_residue_tuples ||
      (modulus == 2 && blocks.empty() && !has_part(goal, is_nonlinear)))
    return std::nullopt;
  Exprs columns = mapped(atoms, [&](const ExprPtr& atom) { return mod(atom, number(modulus)); });
  for (size_t i = remainders.size(); i-- > 0;) add_new(columns, remainders[i]);
  std::vector<Texts> rows{mapped(columns, [&](const ExprPtr& column) { return desk.text(column); })};
  for (int64_t tuple = 0; tuple < tuples; ++tuple) {
    const auto value = [&](const ExprPtr& expr) {
      return algebra.simplified(rewritten(expr, [&](const ExprPtr& part) -> ExprPtr {
        if (!is_remainder(part)) return part->binders.empty() ? nullptr : part;
        return mod(rewritten(expanded(part->operands[0]),
                             [&](const ExprPtr& inner) -> ExprPtr {
                               int64_t digits = tuple;
                               for (size_t i = atoms.size(); i-- > 0; digits /= modulus) {
                                 if (same(inner, atoms[i])) return number(digits % modulus);
                               }
                               return nullptr;
                             }),
                   part->operands[1]);
      }));
    };
    if (is_false(value(all_of(facts)))) continue;
    if (!is_true(value(goal)) || rows.size() > most_residue_rows) return std::nullopt;
    rows.push_back(mapped(columns, [&](const ExprPtr& column) { return desk.text(value(column)); }));
  }
  if (rows.size() < 2 || columns.size() < 2 || (rows.size() == 2 && blocks.empty())) return std::nullopt;
  write(blocks, "The possible remainders are:");
  blocks.push_back(table(rows));
  return blocks;
}

// A difference that is a combination of known equations.
std::optional<Blocks> by_equations(const Scene& scene, const ExprPtr& difference, const Facts& used) {
  Exprs equations;
  for (const Fact& fact : used) {
    if (fact.formula->op == Op::equal && model::is_number(fact.formula->operands[0]->type))
      equations.push_back(fact.formula->operands[0] - fact.formula->operands[1]);
  }
  for (size_t attempt = 0; attempt <= equations.size(); ++attempt) {
    Expansion rest = Expansion::of(difference);
    Exprs multiples;
    for (const ExprPtr& zero : equations) {
      if (Expansion::of(zero).is_zero()) continue;
      const auto [quotient, remainder] = rest.divided_by(Expansion::of(zero));
      multiples.push_back(quotient.expr() * zero);
      rest = remainder;
    }
    const auto lines =
        rest.is_zero() ? calculation(scene, difference, {expanded(difference), sum_of(multiples), number(0)})
                       : std::nullopt;
    if (lines) return Blocks{*lines};
    if (!equations.empty()) std::rotate(equations.begin(), equations.begin() + 1, equations.end());
  }
  return std::nullopt;
}

// A difference whose sign shows in its factors, its squares or its terms.
Steps by_signs(const Scene& scene, const ExprPtr& difference, const Facts& used) {
  Exprs gaps;
  for (const Fact& fact : used) {
    const Exprs& sides = fact.formula->operands;
    if (is_comparison(fact.formula->op) && model::is_number(sides[0]->type))
      gaps.push_back(expanded(sides[1] - sides[0]));
  }
  const auto sign_of = [&](const ExprPtr& part) -> ExprPtr {
    for (const ExprPtr& sign :
         {less(number(0), part), less(part, number(0)), at_most(number(0), part), at_most(part, number(0))}) {
      if (scene.support(sign, used)) return sign;
    }
    return nullptr;
  };
  const auto told = [&](const ExprPtr& form, const Exprs& parts) -> Steps {
    Texts signs;
    Exprs seen;
    for (const ExprPtr& part : parts) {
      const ExprPtr sign = value_of(part) ? truth(true) : sign_of(part);
      if (!sign) return std::nullopt;
      if (!value_of(part) && add_new(seen, part)) signs.push_back(scene.desk().text(sign));
    }
    const auto lines = calculation(scene, difference, {form});
    Blocks blocks = lines ? Blocks{*lines} : Blocks();
    write(blocks, "Here " + listed(signs) + ".");
    return blocks;
  };
  const auto is_square = [](const ExprPtr& term) {
    return term->op == Op::power && value_of(term->operands[1]) == Number(2);
  };
  if (std::ranges::all_of(summands(difference), is_square))
    return Blocks{paragraph("A sum of squares is not negative.")};
  const Exprs factors = factors_of(difference, gaps);
  ExprPtr product = number(1);
  for (const ExprPtr& factor : factors) product = product * factor;
  const auto is_plain = [&](const ExprPtr& factor) {
    return Expansion::of(factor).degree() <= 1 || std::ranges::any_of(gaps, [&](const ExprPtr& gap) {
             return constant_difference(gap, factor) == Number(0) ||
                    constant_difference(-gap, factor) == Number(0);
           });
  };
  if (std::ranges::all_of(factors, is_plain)) {
    if (Steps steps = told(product, factors)) return steps;
  }
  for (const ExprPtr& form : {expanded(difference), with_squares_completed(difference)}) {
    if (!form) continue;
    const auto all_are = [&](const auto& compare) {
      return std::ranges::all_of(summands(form),
                                 [&](const ExprPtr& term) { return scene.seems(compare(term)); });
    };
    if (all_are([](auto& term) { return at_most(number(0), term); }) ||
        all_are([](auto& term) { return at_most(term, number(0)); }))
      return told(form, summands(form));
  }
  return std::nullopt;
}

struct Fraction {
  Expansion above;
  Expansion below;
};

Fraction as_fraction(const ExprPtr& expr) {
  const Exprs& parts = expr->operands;
  if (!has_part(expr, divides_by_unknown)) return {Expansion::of(expr), Expansion(Number(1))};
  if (expr->op == Op::to_real) return as_fraction(parts[0]);
  if (expr->op == Op::negate) return as_fraction(apply(Op::multiply, {number(-1), parts[0]}));
  if (expr->op == Op::subtract) return as_fraction(apply(Op::add, {parts[0], -parts[1]}));
  if (expr->op != Op::add && expr->op != Op::multiply && expr->op != Op::divide)
    return {Expansion::of(expr), Expansion(Number(1))};
  const Fraction a = as_fraction(parts[0]), b = as_fraction(parts[1]);
  if (expr->op == Op::multiply) return {a.above * b.above, a.below * b.below};
  if (expr->op == Op::divide) return {a.above * b.below, a.below * b.above};
  if (same(a.below.expr(), b.below.expr())) return {a.above + b.above, a.below};
  return {a.above * b.below + b.above * a.below, a.below * b.below};
}

// A difference with fractions in it, over a common denominator.
Steps as_one_fraction(const Scene& scene, const ExprPtr& difference, const Facts& used) {
  const auto [above, below] = as_fraction(difference);
  const ExprPtr is_positive = less(number(0), below.expr());
  const ExprPtr fraction =
      elaborate::make(Op::divide, elaborate::real_type, {above.expr(), below.expr()}, {});
  const auto lines =
      scene.support(is_positive, used) ? calculation(scene, difference, {fraction}) : std::nullopt;
  if (!lines) return std::nullopt;
  Blocks blocks{*lines};
  write(blocks, scene.desk().say("The denominator is positive, so the numerator decides."));
  write(blocks, by_signs(scene, above.expr(), used).value_or(Blocks()));
  return blocks;
}

// Where parity is all that a divisor is needed for.
Steps by_odd_divisor(const Scene& scene, const ExprPtr& goal, const Facts& used) {
  Desk& desk = scene.desk();
  const auto is_odd = [](const ExprPtr& expr) { return equal(mod(expr, number(2)), number(1)); };
  Exprs premises = mapped(used, &Fact::formula);
  for (ExprPtr& premise : premises) {
    const Exprs sides = premise->operands;
    if (premise->op != Op::equal || sides[0]->op != Op::modulo || value_of(sides[0]->operands[1]) ||
        value_of(sides[1]) != Number(0))
      continue;
    const ExprPtr odd_divisor = is_odd(sides[0]->operands[1]);
    if (!desk.follows(premises, is_odd(sides[0]->operands[0])) || !scene.check(odd_divisor)) continue;
    premise = odd_divisor;
    if (!desk.follows(premises, goal)) return std::nullopt;
    return Blocks{
        paragraph(desk.say("An odd number has only odd divisors, so {}. Two odd numbers have an even sum and "
                           "an even difference.",
                           odd_divisor))};
  }
  return std::nullopt;
}

// The fact of school arithmetic that a step with these operators rests on.
std::string rule_of_thumb(const ExprPtr& all) {
  if (contains(all, Op::bitwise_xor))
    return "Recall that ⊕ adds binary digits without carrying: the order of its terms is free, and two "
           "numbers cancel just if they are equal.";
  if (contains(all, Op::gcd))
    return "Recall that a greatest common divisor divides both numbers, and that adding a multiple of one "
           "number to the other does not change it.";
  const auto is_by_unknown = [](const ExprPtr& part) {
    return part->op == Op::modulo && !value_of(part->operands[1]);
  };
  const auto is_by_power = [&](const ExprPtr& part) {
    return is_by_unknown(part) && part->operands[1]->op == Op::power;
  };
  if (parts_of(all, is_by_power).size() > 1)
    return "Recall that of two powers of one base the smaller divides the larger, and that a common divisor "
           "of two numbers divides their difference, and so is at most that difference unless they are "
           "equal.";
  if (has_part(all, is_by_unknown))
    return "Recall that a remainder is less than the divisor, and that two numbers leave the same remainder "
           "just if the divisor divides their difference.";
  return "";
}

Blocks written(const Scene& scene, const ExprPtr& goal, const Facts& used) {
  Desk& desk = scene.desk();
  Blocks blocks;
  Texts reasons;
  for (const Fact& fact : used) write(blocks, fact.why);
  for (const Fact& fact : used) {
    const ExprPtr gist = gist_of(scene, fact.formula, used);
    const bool is_loose = used.size() > 1 && (gist->op == Op::logical_or || gist->op == Op::implies ||
                                              gist->op == Op::iff || gist->op == Op::conditional);
    const Text citation =
        desk.say(is_loose ? "({})" : "{}", gist) + (fact.source.empty() ? Text() : " (" + fact.source + ")");
    if (same(gist, goal)) {
      write(blocks, fact.why.empty() || used.size() > 1 ? "We know that " + citation + "." : Text());
      return blocks;
    }
    const bool only_places_it =
        gist->op == Op::member && gist->domain->collection && !contains(goal, Op::member);
    if (!only_places_it || used.size() == 1) reasons.push_back(citation);
  }
  const Text known = "We know that " + listed(reasons) + ".";
  if (is_false(goal)) {
    write(blocks, known + (used.size() == 1 ? " That is impossible." : " These contradict each other."));
    return blocks;
  }
  Steps working = has_part(goal, is_remainder) ? by_odd_divisor(scene, goal, used) : std::nullopt;
  if (!working) working = by_residues(scene, goal, used);
  const ExprPtr all = all_of({goal, all_of(mapped(used, &Fact::formula))});
  const bool is_hard = has_part(all, is_nonlinear);
  if (!working && is_hard && is_comparison(goal->op) && model::is_number(goal->operands[0]->type)) {
    const ExprPtr &left = goal->operands[0], &right = goal->operands[1];
    const ExprPtr difference = value_of(left) == Number(0) ? right : left - right;
    if (goal->op == Op::equal) working = by_equations(scene, difference, used);
    if (goal->op != Op::equal && Expansion::of(difference).degree() > 1)
      working = by_signs(scene, difference, used);
    if (!working && has_part(goal, divides_by_unknown)) working = as_one_fraction(scene, difference, used);
    if (!working && Expansion::of(difference).degree() > 1 &&
        size_of(expanded(difference)) < size_of(difference)) {
      if (const auto lines = calculation(scene, difference, {expanded(difference)})) working = Blocks{*lines};
    }
  }
  if (working) {
    if (!used.empty()) write(blocks, known);
    write(blocks, *working);
    write(blocks, desk.say("So {}.", goal));
    return blocks;
  }
  write(blocks, rule_of_thumb(contains(goal, Op::call) ? goal : all));
  const Exprs halves = parts_of(
      goal, [](const ExprPtr& part) { return part->op == Op::floor_divide && value_of(part->operands[1]); });
  const Text how =
      halves.empty() ? Text()
                     : desk.say(", as one sees for each remainder modulo {} in turn", halves[0]->operands[1]);
  write(blocks, used.empty() ? desk.say("For any values, {}{}.", goal, how)
                             : desk.say("Since {}, it follows that {}{}.", listed(reasons), goal, how));
  return blocks;
}

}  // namespace

std::optional<Block> calculation(const Scene& scene, const ExprPtr& left, const Exprs& sides, Math shown) {
  std::vector<Line> lines;
  ExprPtr last = left;
  for (const ExprPtr& side : sides) {
    if (same(side, last)) continue;
    const bool is_identity = model::is_number(side->type) && constant_difference(last, side) == Number(0);
    if (!is_identity && !scene.check(equal(last, side))) {
      if (same(side, sides.back())) return std::nullopt;
      continue;
    }
    const bool is_unchanged = is_identity && !lines.empty() &&
                              summands(last).size() == summands(side).size() &&
                              size_of(last) == size_of(side);
    if (!is_unchanged) lines.push_back({{}, "=", scene.desk().math(side)});
    last = side;
  }
  if (lines.empty()) return std::nullopt;
  lines[0].left = shown.empty() ? scene.desk().math(left) : std::move(shown);
  return display(lines);
}

Steps single_step(const Scene& scene, const ExprPtr& goal, bool may_defer) {
  if (may_defer) {
    const auto lemmas = scene.solver_shows(goal, true);
    if (!lemmas) return std::nullopt;
    const Text help = lemmas->empty() ? Text() : ", with " + listed(mapped(*lemmas, cited));
    const Text what = is_false(goal)                      ? "this is impossible"
                      : size_of(goal) > longest_goal_told ? "this holds"
                                                          : scene.desk().text(goal);
    return Blocks{paragraph("That " + what + " is checked by the solver" + help + ".")};
  }
  Facts extra;
  for (size_t reach = 0; reach < 4; ++reach) {
    const Facts more = reach == 0   ? Facts()
                       : reach == 1 ? instances_for(scene, goal)
                                    : bridges_for(scene, goal, reach == 3);
    append(extra, more);
    if (reach > 0 && more.empty()) continue;
    if (const auto used = scene.support(goal, extra)) return written(scene, goal, *used);
  }
  return std::nullopt;
}

}  // namespace pagoda::solution
