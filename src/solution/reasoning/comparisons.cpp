// Sums over the same range, compared term by term. What is checked is the comparison of the general terms.
#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_partners = 2;
constexpr std::array<int64_t, 7> coefficients{0, 1, -1, 2, -2, 4, -4};

// A size counts each item once.
ExprPtr as_total(Algebra& algebra, const ExprPtr& expr) {
  if (expr->op != Op::size) return expr;
  return fold(Fold::sum, {algebra.fresh("x", elaborate::items_domain(expr->operands[0]))}, nullptr,
              number(1));
}

bool has_same_range(const ExprPtr& a, const ExprPtr& b) {
  const auto range = [](const ExprPtr& total) {
    return fold(Fold::count, total->binders, nullptr, truth(true));
  };
  return is_total(a) && is_total(b) && same(range(a), range(b)) &&
         std::ranges::all_of(a->binders,
                             [](const Binder& each) { return each.domain->high || each.domain->collection; });
}

class Comparison {
 public:
  Comparison(const Scene& scene, const ExprPtr& total)
      : scene_(scene),
        inner_(scene),
        total_(total),
        place_(mapped(inner_.fix(as_total(scene.algebra(), total)->binders), local)) {}

  void as_combination(const Exprs& partners) {
    for (const int64_t second : coefficients) {
      for (const int64_t first : coefficients) {
        if (first == 0 && second == 0) continue;
        const auto combined = [&](const Rewrite& part) {
          return number(first) * part(partners.front()) + number(second) * part(partners.back());
        };
        const ExprPtr termwise =
            equal(term(total_, place_), combined([&](auto& each) { return term(each, place_); }));
        const Steps why = argued(termwise);
        if (why) return add(equal(total_, combined(std::identity())), *why);
      }
      if (partners.size() == 1) return;
    }
  }

  // Where no term of the difference is negative, the difference is at least any one of them.
  void as_bound(const ExprPtr& lower) {
    const Steps why = argued(at_most(term(lower, place_), term(total_, place_)));
    if (!why) return;
    add(at_most(lower, total_), *why);
    const Binders binders = as_total(scene_.algebra(), total_)->binders;
    if (scene_.locals().size() < binders.size()) return;
    const Exprs known =
        mapped(Binders(scene_.locals().end() - std::ssize(binders), scene_.locals().end()), local);
    const auto is_alike = [](const Binder& a, const ExprPtr& b) { return a.domain->type == b->type; };
    if (std::ranges::equal(binders, known, is_alike) &&
        scene_.check(scene_.algebra().simplified(within(binders, known))))
      add(at_most(term(total_, known) - term(lower, known), total_ - lower), *why);
  }

  Facts facts() && { return std::move(facts_); }

 private:
  ExprPtr term(const ExprPtr& expr, const Exprs& place) const {
    const ExprPtr total = as_total(scene_.algebra(), expr);
    return scene_.algebra().instance(term_of(total), total->binders, place);
  }

  Steps argued(const ExprPtr& termwise) const {
    const Steps steps = inner_.seems(termwise) && inner_.support(termwise, instances_for(inner_, termwise))
                            ? single_step(inner_, termwise, false)
                            : std::nullopt;
    if (!steps) return steps;
    const Desk& desk = scene_.desk();
    const Binders fixed(inner_.locals().end() - std::ssize(place_), inner_.locals().end());
    Blocks blocks{paragraph(desk.say("Compare the sums term by term: take any {}.", fixed))};
    write(blocks, *steps);
    return blocks;
  }

  void add(const ExprPtr& formula, const Blocks& why) {
    facts_.push_back({formula, "adding up", why, std::make_shared<bool>(true)});
  }

  const Scene& scene_;
  Scene inner_;
  ExprPtr total_;
  Exprs place_;
  Facts facts_;
};

}  // namespace

Facts compared_with(const Scene& scene, const ExprPtr& total, const Exprs& others) {
  Algebra& algebra = scene.algebra();
  Exprs partners = others;
  std::erase_if(partners, [&](const ExprPtr& other) {
    return same(other, total) || !reads_state(other) ||
           !has_same_range(as_total(algebra, total), as_total(algebra, other));
  });
  if (partners.empty() || partners.size() > most_partners) return {};
  Comparison comparison(scene, total);
  comparison.as_combination(partners);
  for (const ExprPtr& partner : partners) comparison.as_bound(partner);
  return std::move(comparison).facts();
}

}  // namespace pagoda::solution
