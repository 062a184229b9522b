// Sums of powers over an endless board, as products of geometric series.
#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr int64_t farthest_power = 16;

class Series {
 public:
  Series(const Scene& scene, ExprPtr base)
      : scene_(scene), algebra_(scene.algebra()), base_(std::move(base)) {}

  ExprPtr raised(const ExprPtr& exponent) const {
    return algebra_.simplified(apply(Op::power, {base_, expanded(exponent)}));
  }

  // A number is written as a power of the base, if it is one.
  ExprPtr neatly(const ExprPtr& expr) const {
    const auto value = algebra_.evaluate(expr), base = algebra_.evaluate(base_);
    if (!value || !base) return expr;
    if (value->number().is_rational()) return number(value->number());
    for (int64_t k = -farthest_power; k <= farthest_power; ++k) {
      if (power(base->number(), k) == value->number()) return raised(number(k));
    }
    return expr;
  }

  // The sum of base^exponent over one binder, and the lines that find it.
  std::optional<std::pair<ExprPtr, Block>> sum(const Binder& binder, const ExprPtr& where,
                                               const ExprPtr& exponent) const {
    const ExprPtr total = fold(Fold::sum, {binder}, where, apply(Op::power, {base_, exponent}));
    ExprPtr low = binder.domain->low, high = binder.domain->high;
    if (where->op == Op::less_equal || where->op == Op::less) {
      const ExprPtr step = number(where->op == Op::less ? 1 : 0);
      if (same(where->operands[0], local(binder))) high = expanded(where->operands[1] - step);
      if (same(where->operands[1], local(binder))) low = expanded(where->operands[0] + step);
    }
    if (low && high) return std::nullopt;
    const auto at = [&](const ExprPtr& place) {
      return expanded(scene_.resolved(algebra_.instance(exponent, {binder}, {expanded(place)})));
    };
    // Each ray is its first place and its direction.
    std::vector<std::pair<ExprPtr, int64_t>> rays{{low ? low : high, low ? 1 : -1}};
    Substitution centre;
    if (!low && !high) {
      const Exprs kinks = parts_of(exponent, [](const ExprPtr& part) { return part->op == Op::absolute; });
      if (kinks.size() == 1) solve(kinks[0]->operands, {number(0)}, {binder}, centre);
      if (centre.empty()) return std::nullopt;
      rays = {{centre.at(binder.slot), 1}, {centre.at(binder.slot) - number(1), -1}};
    }
    ExprPtr closed = number(0);
    Math spelled;
    for (const auto& [first, direction] : rays) {
      const ExprPtr ratio = raised(at(first + number(direction)) - at(first));
      closed = closed + apply(Op::divide, {raised(at(first)), number(1) - ratio});
      Math terms;
      for (int64_t k = 0; k < 3; ++k)
        append(terms.parts,
               {scene_.desk().math(raised(at(first + number(k * direction)))), {Math::Kind::operation, "+"}});
      terms.parts.push_back({Math::Kind::sign, "…"});
      if (!spelled.empty()) spelled.parts.push_back({Math::Kind::operation, "+"});
      spelled.parts.push_back(
          rays.size() == 1
              ? terms
              : Math{Math::Kind::fenced, {}, {{Math::Kind::sign, "("}, terms, {Math::Kind::sign, ")"}}});
    }
    auto lines = calculation(scene_, total, {closed, neatly(closed)});
    if (!lines) return std::nullopt;
    lines->lines.insert(lines->lines.begin(), {std::exchange(lines->lines[0].left, {}), "=", spelled});
    return std::pair(neatly(closed), *lines);
  }

 private:
  const Scene& scene_;
  Algebra& algebra_;
  ExprPtr base_;
};

}  // namespace

std::optional<Worked> geometric_series(const Scene& scene, const ExprPtr& total) {
  const ExprPtr& body = total->operands[1];
  if (total->fold != Fold::sum || body->op != Op::power || reads(body->operands[0], total->binders))
    return std::nullopt;
  const Series series(scene, body->operands[0]);
  const Desk& desk = scene.desk();
  Exprs exponents = summands(body->operands[1]),
        conditions = operands_of(Op::logical_and, total->operands[0]);
  std::erase_if(conditions, is_true);
  Blocks why{paragraph(total->binders.size() == 1
                           ? "This is a geometric series:"
                           : "That is the product of a geometric series for each coordinate:")};
  ExprPtr product = number(1);
  for (const Binder& binder : total->binders) {
    Binders others = total->binders;
    std::erase_if(others, [&](const Binder& each) { return each.slot == binder.slot; });
    const auto take = [&](Exprs& from) {
      Exprs own;
      const auto is_own = [&](const ExprPtr& each) { return reads(each, {binder}) && !reads(each, others); };
      std::ranges::copy_if(from, std::back_inserter(own), is_own);
      std::erase_if(from, is_own);
      return own;
    };
    const auto factor = series.sum(binder, all_of(take(conditions)), sum_of(take(exponents)));
    if (!factor) return std::nullopt;
    product = product * factor->first;
    why.push_back(factor->second);
  }
  if (!conditions.empty() || reads(sum_of(exponents), total->binders)) return std::nullopt;
  product = product * series.raised(sum_of(exponents));
  const ExprPtr value = series.neatly(product);
  if (const auto lines = calculation(scene, product, {value}))
    write(why, Blocks{paragraph("Their product is"), *lines});
  if (body->operands[0]->op == Op::constant)
    write(why, desk.say("The powers were simplified with the equation that defines {}.", body->operands[0]));
  return Worked{value, why};
}

}  // namespace pagoda::solution
