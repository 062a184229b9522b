// A quantity before and after a move, and the difference.
#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_changes = 28;
constexpr size_t most_rows_unmerged = 6;
constexpr int64_t farthest_exponent = 3;
constexpr size_t longest_line = 240;

bool is_growing_power(const ExprPtr& expr) { return expr->op == Op::power && !value_of(expr->operands[1]); }

// The terms of a sum as it is written, so that a bracket is one of them.
Exprs written_terms(const ExprPtr& expr) {
  if (expr->op != Op::add && expr->op != Op::subtract) return {expr};
  Exprs terms = written_terms(expr->operands[0]);
  const ExprPtr& last = expr->operands[1];
  for (const ExprPtr& term : contains(last, is_total) ? written_terms(last) : Exprs{last})
    terms.push_back(expr->op == Op::add ? term : -term);
  return terms;
}

ExprPtr less_each(ExprPtr expr, const Exprs& terms) {
  for (const ExprPtr& term : terms) expr = expr + -term;
  return expr;
}

// One sum less another, without the terms that they share.
ExprPtr difference_of(const ExprPtr& later, const ExprPtr& earlier) {
  Exprs came = written_terms(later), went;
  for (const ExprPtr& term : written_terms(earlier)) {
    const auto twin = std::ranges::find_if(came, [&](const ExprPtr& each) { return same(each, term); });
    if (twin == came.end()) went.push_back(term);
    if (twin != came.end()) came.erase(twin);
  }
  return sum_of(came) - sum_of(went);
}

// A bracket that goes and comes back at once would only call for needless cases.
Exprs without_idle_pairs(Exprs terms) {
  for (size_t i = terms.size(); i-- > 1;) {
    if (terms[i]->op == Op::to_int && same(terms[i - 1], -terms[i])) terms[i - 1] = terms[i] = number(0);
  }
  return terms;
}

// Powers of one base, by how their exponents can lie to the first.
class Exponents {
 public:
  Exponents(const Scene& scene, ExprPtr change, Math shown, Rewrite wanted)
      : scene_(scene),
        change_(std::move(change)),
        powers_(parts_of(change_, is_growing_power)),
        shown_(std::move(shown)),
        wanted_(std::move(wanted)) {}

  Steps argue() {
    const auto has_other_base = [&](const ExprPtr& power) {
      return !same(power->operands[0], powers_[0]->operands[0]);
    };
    if (powers_.size() < 2 || std::ranges::any_of(powers_, has_other_base)) return std::nullopt;
    first_ =
        local(scene_.fix({scene_.algebra().fresh("d", elaborate::whole_domain(elaborate::int_type, {}))})[0]);
    const ExprPtr naming = equal(first_, powers_[0]->operands[1]);
    scene_.assume(naming);
    gather({0});
    const auto used =
        scene_.support(any_of(mapped(offsets_, [&](const auto& each) { return condition(each); })));
    if (!used) return std::nullopt;
    const Desk& desk = scene_.desk();
    Blocks blocks{paragraph(desk.say("Write {}.", naming))};
    if (offsets_.size() == 1) {
      const Steps only = argue_case(offsets_[0]);
      if (only) write(blocks, *only);
      return only ? Steps(blocks) : only;
    }
    Exprs reasons = mapped(*used, &Fact::formula);
    std::erase_if(reasons, [&](const ExprPtr& reason) {
      return same(reason, naming) || (contains(change_, Op::absolute) && reason->op == Op::less_equal);
    });
    write(blocks, reasons.empty() ? Text() : desk.say("We know that {}.", all_of(reasons)));
    write(blocks, contains(change_, Op::absolute)
                      ? "Going through the signs of the numbers between the bars leaves only these "
                        "exponents, in the order written."
                      : "That leaves only these exponents, in the order written.");
    for (const std::vector<int64_t>& offsets : offsets_) {
      const Steps steps = argue_case(offsets);
      if (!steps) return steps;
      const Texts exponents =
          mapped(offsets, [&](int64_t offset) { return desk.text(first_ + number(offset)); });
      blocks.push_back(item("If they are " + listed(exponents) + ":", *steps));
    }
    return blocks;
  }

 private:
  ExprPtr condition(const std::vector<int64_t>& offsets) const {
    Exprs parts;
    for (size_t i = 1; i < offsets.size(); ++i)
      parts.push_back(equal(powers_[i]->operands[1], first_ + number(offsets[i])));
    return all_of(parts);
  }

  void gather(std::vector<int64_t> offsets) {
    if (scene_.seems(negation(condition(offsets)))) return;
    if (offsets.size() == powers_.size()) offsets_.push_back(offsets);
    if (offsets.size() == powers_.size() || offsets_.size() > most_changes) return;
    offsets.push_back(0);
    for (offsets.back() = -farthest_exponent; offsets.back() <= farthest_exponent; ++offsets.back())
      gather(offsets);
  }

  // With the equation that defines the base, if it has one.
  ExprPtr reduced(const ExprPtr& polynomial, const ExprPtr& base) const {
    if (base->op != Op::constant) return scene_.algebra().simplified(polynomial);
    const model::Constant& constant = scene_.desk().spec().constants[base->index];
    for (const ExprPtr& part : operands_of(Op::logical_and, all_of({constant.condition}))) {
      if (part->op != Op::equal) continue;
      const ExprPtr zero =
          scene_.algebra().instance(part->operands[0] - part->operands[1], {constant.unknown}, {base});
      return Expansion::of(polynomial).divided_by(Expansion::of(zero)).second.expr();
    }
    return scene_.algebra().evaluate(polynomial) == model::Value(0) ? number(0) : polynomial;
  }

  Steps argue_case(const std::vector<int64_t>& offsets) const {
    const Scene scene = scene_.assuming(condition(offsets));
    const ExprPtr& base = powers_[0]->operands[0];
    const int64_t lowest = std::ranges::min(offsets);
    ExprPtr named = change_, rest = change_;
    for (size_t i = 0; i < powers_.size(); ++i) {
      named = replaced(named, powers_[i], apply(Op::power, {base, first_ + number(offsets[i])}));
      rest = replaced(rest, powers_[i], apply(Op::power, {base, number(offsets[i] - lowest)}));
    }
    const ExprPtr common = apply(Op::power, {base, first_ + number(lowest)});
    rest = expanded(rest);
    const ExprPtr remainder = reduced(rest, base);
    const Exprs factors = factors_of(remainder, {});
    const bool is_next_power = factors.size() == 2 && same(factors[1], base);
    const ExprPtr value = is_next_power ? factors[0] * apply(Op::power, {base, first_ + number(lowest + 1)})
                                        : remainder * common;
    auto lines = calculation(scene, change_, {named, common * rest, value}, shown_);
    if (!lines || !scene.check(wanted_(value))) return std::nullopt;
    for (const auto& [relation, sign] :
         {std::pair("<", less(value, number(0))), std::pair(">", less(number(0), value))}) {
      if (!value_of(value) && scene.support(sign))
        lines->lines.push_back({{}, relation, scene.desk().math(number(0))});
    }
    return Blocks{*lines};
  }

  Scene scene_;
  ExprPtr change_;
  Exprs powers_;
  Math shown_;
  Rewrite wanted_;
  ExprPtr first_;
  std::vector<std::vector<int64_t>> offsets_;
};

Text verdict_on(const Scene& scene, const ExprPtr& goal) {
  const bool is_multiple = goal->op == Op::equal && goal->operands[0]->op == Op::modulo;
  return is_multiple ? scene.desk().say("a multiple of {}", goal->operands[0]->operands[1]) : Text();
}

// The line that ends a calculation of the value, if the goal compares that with something else.
std::vector<Line> last_comparison(const Scene& scene, const ExprPtr& value, const ExprPtr& goal) {
  if ((goal->op != Op::less && goal->op != Op::less_equal) ||
      constant_difference(goal->operands[0], goal->operands[1]) == Number(0))
    return {};
  const bool is_strict = goal->op == Op::less;
  if (same(goal->operands[0], value))
    return {{{}, is_strict ? "<" : "≤", scene.desk().math(goal->operands[1])}};
  if (same(goal->operands[1], value))
    return {{{}, is_strict ? ">" : "≥", scene.desk().math(goal->operands[0])}};
  return {};
}

// Why the bars of the absolute values can go.
Text signs_between_bars(const Scene& scene, const ExprPtr& expr) {
  Exprs signs;
  for (const ExprPtr& bars : parts_of(expr, [](auto& part) { return part->op == Op::absolute; })) {
    const ExprPtr& inner = bars->operands[0];
    const ExprPtr sign =
        scene.seems(at_most(number(0), inner)) ? at_most(number(0), inner) : at_most(inner, number(0));
    if (scene.support(sign)) signs.push_back(sign);
  }
  return signs.empty() ? Text() : scene.desk().say("Here {}.", all_of(signs));
}

// Where each case comes to a number. Cases with the same terms share a row.
Steps tabulated(const std::vector<Case>& cases, const ExprPtr& change, const Math& shown,
                const Rewrite& wanted) {
  const Desk& desk = cases[0].scene.desk();
  std::vector<std::pair<std::vector<std::string>, std::pair<Exprs, Text>>> merged;
  for (const Case& each : cases) {
    Exprs terms =
        mapped(written_terms(change), [&](const ExprPtr& term) { return each.scene.resolved(term); });
    std::erase_if(terms, [](const ExprPtr& term) { return value_of(term) == Number(0); });
    const ExprPtr sum = sum_of(terms), value = expanded(each.scene.algebra().simplified(sum));
    if (!value_of(value) || !each.scene.check(all_of({equal(change, sum), equal(sum, value), wanted(value)})))
      return std::nullopt;
    if (is_false(each.scene.algebra().simplified(wanted(value)))) continue;  // so the case cannot arise
    std::vector<std::string> keys = mapped(terms, key_of);
    auto row = std::ranges::find(merged, keys, [](const auto& made) { return made.first; });
    if (row == merged.end())
      row = merged.insert(row, {keys, {{}, desk.text(same(sum, value) ? sum : equal(sum, value))}});
    row->second.first.push_back(all_of(each.conditions));
  }
  std::vector<Texts> rows{{"if", shown}};
  for (const auto& [keys, row] : merged) {
    for (const ExprPtr& condition : cases.size() > most_rows_unmerged ? Exprs{any_of(row.first)} : row.first)
      rows.push_back({desk.text(condition), row.second});
  }
  Blocks blocks{table(rows)};
  if (const Text verdict = verdict_on(cases[0].scene, wanted(change)); !verdict.empty())
    write(blocks, "Each is " + verdict + ".");
  if (const auto last = last_comparison(cases[0].scene, change, wanted(change)); !last.empty())
    write(blocks, desk.say("Each is {} {}.", last[0].relation, last[0].right));
  return blocks;
}

// From a change with no branches left to what is wanted of it.
Steps concluded(const Scene& scene, const ExprPtr& left, Exprs sides, const Math& shown,
                const Rewrite& wanted) {
  const ExprPtr value = expanded(sides.back());
  sides.push_back(value);
  const auto lines = calculation(scene, left, sides, shown);
  if (!lines && !same(left, value)) return std::nullopt;
  Blocks blocks = lines ? Blocks{*lines} : Blocks();
  const ExprPtr goal = wanted(value);
  if (is_true(scene.algebra().simplified(goal))) {
    const Text verdict = value_of(value) == Number(0) ? Text() : verdict_on(scene, goal);
    if (lines) append(blocks[0].lines, last_comparison(scene, value, goal));
    if (!verdict.empty()) write(blocks, "That is " + verdict + ".");
    return scene.check(goal) ? Steps(blocks) : std::nullopt;
  }
  const Steps reason = argue(scene, scene.algebra().simplified(goal));
  if (is_false(scene.algebra().simplified(goal))) blocks = {paragraph("This cannot happen.")};
  if (reason) write(blocks, reason->empty() ? Blocks{paragraph(scene.desk().say("So {}.", goal))} : *reason);
  return reason ? Steps(blocks) : reason;
}

}  // namespace

Steps change_of(const Scene& scene, const ExprPtr& quantity, const Rewrite& wanted) {
  Algebra& algebra = scene.algebra();
  const ExprPtr earlier = scene.before(quantity);
  const ExprPtr left = apply(Op::subtract, {primed(algebra.simplified(quantity)), earlier});
  const Math shown = scene.desk().math(left);
  const ExprPtr later = scene.after(quantity);
  if (same(later, earlier))
    return scene.check(all_of({equal(left, number(0)), wanted(number(0))}))
               ? Steps({paragraph(scene.desk().say("This does not touch {}.", earlier))})
               : std::nullopt;

  // A weight keeps its name in the first line, so each term is resolved only as far as that.
  const auto is_named = [&](const ExprPtr& term) {
    return algebra.abbreviation(term->op == Op::negate ? term->operands[0] : term) != nullptr;
  };
  const ExprPtr whole = difference_of(later, earlier);
  const ExprPtr change = sum_of(without_idle_pairs(mapped(written_terms(whole), [&](const ExprPtr& term) {
    const bool is_minus = term->op == Op::negate;
    ExprPtr inner = is_minus ? term->operands[0] : term;
    while (inner->op == Op::conditional && !is_named(inner)) {
      const auto taken = scene.decide(inner->operands[0]);
      if (!taken) break;
      inner = inner->operands[*taken ? 1 : 2];
    }
    if (!is_named(inner))
      inner = inner->op == Op::to_int && contains(inner, Op::variable) ? scene.with_places_settled(inner)
                                                                       : scene.resolved(inner);
    return is_minus ? -inner : inner;
  })));
  const bool has_totals = contains(earlier, Op::fold);
  const ExprPtr first_line =
      has_totals &&
              !parts_of(change, [&](auto& part) { return is_total(part) && !reads(part, scene.locals()); })
                   .empty()
          ? expanded(change)
          : change;
  for (const ExprPtr& total : parts_of(first_line, is_total)) {
    if (size_of(total) > longest_line / 6) algebra.name(total, "RD", scene.locals());
  }
  Blocks blocks;
  if (has_totals) write(blocks, "Only the terms that the move touches change:");
  Exprs sides{first_line};
  if (!has_totals && size_of(later) < longest_line / 4 && !contains(later, Op::conditional))
    sides = {algebra.abbreviation(earlier) ? less_each(later, written_terms(earlier))
                                           : apply(Op::subtract, {later, earlier})};
  const std::vector<Case> cases = contains(first_line, is_growing_power)
                                      ? std::vector<Case>()
                                      : cases_of(scene, first_line, most_changes);
  if (cases.size() == 1) {
    if (contains(sides[0], [](auto& part) {
          return part->op > Op::power || part->op == Op::conditional || part->op == Op::absolute ||
                 part->op == Op::minimum || part->op == Op::maximum;
        }))
      sides.push_back(cases[0].scene.resolved(first_line));
    write(blocks, signs_between_bars(cases[0].scene, sides[0]));
    const Steps steps = concluded(cases[0].scene, left, sides, shown, wanted);
    if (steps) write(blocks, *steps);
    return steps ? Steps(blocks) : steps;
  }
  const auto opening = calculation(scene, left, {first_line}, shown);
  if (!opening) return std::nullopt;
  const auto is_readable = [&](const ExprPtr& term) {
    return is_named(term) || !contains(term, Op::conditional);
  };
  if (size_of(first_line) < longest_line / 4 || std::ranges::all_of(summands(first_line), is_readable))
    blocks.push_back(*opening);
  Steps steps = cases.empty() ? Exponents(scene, first_line, shown, wanted).argue()
                              : tabulated(cases, first_line, shown, wanted);
  if (!steps && cases.empty()) steps = concluded(scene, first_line, {first_line}, shown, wanted);
  if (steps) write(blocks, *steps);
  if (steps || cases.empty()) return steps ? Steps(blocks) : steps;
  for (const Case& each : cases) {
    steps = concluded(each.scene, first_line, {each.scene.resolved(first_line)}, shown, wanted);
    if (!steps) return steps;
    blocks.push_back(item(scene.desk().say("If {}:", all_of(each.conditions)), *steps));
  }
  return blocks;
}

}  // namespace pagoda::solution
