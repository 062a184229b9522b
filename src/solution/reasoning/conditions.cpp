// A condition after the moves of a scene.
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t largest_condition_shown = 160;
constexpr size_t most_hits = 10;

// A condition on every cell, by whether a move has touched the cells that it reads.
class CellByCell {
 public:
  CellByCell(Scene scene, const ExprPtr& general)
      : scene_(std::move(scene)), fixed_(scene_.fix(general->binders)) {
    const auto here = [&](const ExprPtr& part) {
      return scene_.algebra().instance(part, general->binders, mapped(fixed_, local));
    };
    const bool is_fixed = !reads_state(general->operands[0]);
    where_ = is_fixed ? here(general->operands[0]) : truth(true);
    body_ = here(is_fixed ? general->operands[1] : implies(general->operands[0], general->operands[1]));
    scene_.assume(where_);
    cells_ = parts_of(body_, [&](const ExprPtr& part) {
      return part->op == Op::variable && scene_.position().stores.contains(part->index);
    });
  }

  Steps argue_it() {
    const Desk& desk = scene_.desk();
    const Exprs hits = gather_hits();
    if (hits.empty() || hits.size() > most_hits) return std::nullopt;
    Blocks blocks{
        paragraph(desk.say("Take any {}{}. We need that {}.", fixed_,
                           is_true(where_) ? Text() : desk.say(" with {}", where_), primed(body_)))};
    std::vector<std::pair<Exprs, Exprs>> plain;  // the new values of the cells, and the hits that give them
    for (const ExprPtr& hit : hits) {
      const Scene there = scene_.assuming(hit);
      const Exprs values = values_in(there);
      const ExprPtr goal = there.with_places_settled(there.after(body_));
      if (!there.check(all_of({all_of(values), implies(goal, primed(body_))}))) return std::nullopt;
      if (is_true(goal)) {
        auto alike = std::ranges::find_if(
            plain, [&](const auto& each) { return same(all_of(each.first), all_of(values)); });
        if (alike == plain.end()) alike = plain.insert(alike, {values, {}});
        alike->second.push_back(hit);
        continue;
      }
      const Steps steps = argue(there, goal);
      if (!steps) return steps;
      Blocks body;
      if (!values.empty()) write(body, desk.say("Then {}.", all_of(values)));
      write(body, framed(desk, goal, *steps, desk.say("We need that {}.", goal), "That is what we need."));
      blocks.push_back(item(desk.say("If {}:", hit), body));
    }
    for (const auto& [values, places] : plain)
      blocks.push_back(item(desk.say("If {}:", any_of(places)),
                            {paragraph(values.empty() ? "Then it holds with the new values."
                                                      : desk.say("Then {}, so it holds.", all_of(values)))}));
    const Scene rest = scene_.assuming(negation(any_of(hits)));
    const ExprPtr goal = rest.with_places_settled(rest.after(body_));
    const Steps steps = rest.check(implies(goal, primed(body_))) ? argue(rest, goal) : std::nullopt;
    if (!steps) return steps;
    Blocks body{paragraph(is_true(goal) ? "None of these cells has changed, and it holds as they stand."
                          : same(goal, scene_.before(body_)) && !scene_.is_start()
                              ? "None of these cells has changed."
                              : desk.say("These cells have not changed, so we need that {}.", goal))};
    write(body, *steps);
    blocks.push_back(item("Otherwise:", body));
    return blocks;
  }

 private:
  // The ways in which a cell that is read can be one that was stored to.
  Exprs gather_hits() const {
    Exprs hits;
    for (const ExprPtr& cell : cells_) {
      for (const Store& store : scene_.position().stores.at(cell->index)) {
        const ExprPtr hit =
            scene_.resolved(scene_.before(is_stored_by(scene_.algebra(), store, cell->operands)));
        if (!scene_.seems(implies(hit, any_of(hits)))) hits.push_back(hit);
      }
    }
    return hits;
  }

  Exprs values_in(const Scene& there) const {
    Exprs values;
    for (const ExprPtr& cell : cells_) {
      const ExprPtr value = there.with_places_settled(there.after(cell));
      if (size_of(value) < 20 && !contains(value, Op::conditional))
        values.push_back(equal(primed(cell), value));
    }
    return values;
  }

  Scene scene_;
  Binders fixed_;
  ExprPtr where_;
  ExprPtr body_;
  Exprs cells_;
};

Steps as_a_whole(const Scene& scene, const ExprPtr& condition, const Text& what) {
  const ExprPtr goal = scene.with_places_settled(scene.after(condition));
  const ExprPtr plain = scene.resolved(scene.after(condition));
  const ExprPtr wanted =
      contains(plain, [](const ExprPtr& part) { return part->op == Op::variable && !part->operands.empty(); })
          ? goal
          : plain;
  if (!scene.check(implies(wanted, primed(condition)))) return std::nullopt;
  if (is_true(wanted)) return Blocks{paragraph("With these values it is clear that " + what + ".")};
  if (same(wanted, scene.before(condition)) && scene.support(wanted))
    return Blocks{paragraph("Nothing that matters has changed, so " + what + ".")};
  const Steps steps = argue(scene, wanted);
  if (!steps) return steps;
  const bool is_nest = !scene.position().stores.empty() && contains(wanted, Op::logical_or) &&
                       size_of(wanted) > 2 * size_of(condition);
  return framed(scene.desk(), wanted, *steps,
                is_nest || size_of(wanted) > largest_condition_shown || contains(wanted, Op::conditional)
                    ? "We check with the new values that " + what + "."
                    : scene.desk().say("To see that {}, we need that {}.", what, wanted),
                "So " + what + ".");
}

}  // namespace

Steps argue_after(const Scene& scene, const ExprPtr& condition, const Text& what) {
  Blocks blocks;
  Exprs others;
  for (const ExprPtr& part : operands_of(Op::logical_and, scene.algebra().simplified(condition))) {
    const bool is_cellwise = is_fold(part, Fold::forall) && !contains(all_of(part->operands), Op::fold) &&
                             !part->binders[0].domain->collection;
    const Steps steps = is_cellwise ? CellByCell(scene, part).argue_it() : std::nullopt;
    if (steps && blocks.empty()) write(blocks, "We check that " + what + ".");
    if (steps) write(blocks, *steps);
    if (!steps) others.push_back(part);
  }
  if (others.empty()) return blocks;
  const Steps rest =
      as_a_whole(scene, all_of(others), blocks.empty() ? what : scene.desk().text(primed(all_of(others))));
  if (rest) write(blocks, *rest);
  return rest ? Steps(blocks) : rest;
}

}  // namespace pagoda::solution
