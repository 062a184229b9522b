// A bag that is known to be small, with a name for each item.
#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr int64_t most_items_named = 4;

ExprPtr bag_of(const ExprPtr& like, Exprs items) {
  return elaborate::make(Op::collection, like->type, std::move(items), {});
}

// The locals that were drawn from the bag one after another.
Exprs drawn_from(const Scene& scene, ExprPtr bag) {
  Exprs items;
  for (const Binder& each : scene.locals()) {
    if (!each.domain->collection || !same(each.domain->collection, bag)) continue;
    items.push_back(local(each));
    bag = apply(Op::remove, {bag, bag_of(bag, {items.back()})});
  }
  return items;
}

Steps with_items_named(Scene scene, const ExprPtr& bag, Exprs items, int64_t size, const Onwards& onwards) {
  ExprPtr rest = bag;
  for (size_t i = 0; std::cmp_less(i, size); ++i) {
    if (i == items.size())
      items.push_back(local(scene.fix({scene.algebra().fresh("z", elaborate::items_domain(rest))})[0]));
    rest = apply(Op::remove, {rest, bag_of(bag, {items[i]})});
  }
  const Facts earlier = scene.facts();
  const ExprPtr naming = equal(bag, bag_of(bag, items));
  scene.assume(naming);
  for (const Fact& fact : earlier) scene.suggest(with_known_bags(scene, fact.formula), fact.source);
  const Steps steps = onwards(scene);
  Blocks blocks{paragraph(scene.desk().say("So we can write {}.", naming))};
  if (steps) write(blocks, *steps);
  return steps ? Steps(blocks) : steps;
}

}  // namespace

ExprPtr with_known_bags(const Scene& scene, ExprPtr goal) {
  for (const Fact& fact : scene.facts()) {
    const Exprs& sides = fact.formula->operands;
    if (fact.formula->op != Op::equal || sides[0]->op != Op::variable || sides[1]->op != Op::collection)
      continue;
    goal = rewritten(goal, [&](const ExprPtr& part) -> ExprPtr {
      if (is_total(part) || is_fold(part, Fold::product) || part->op == Op::start) return part;
      return part->op == Op::variable && same(part, sides[0]) ? sides[1] : nullptr;
    });
  }
  return scene.algebra().simplified(goal);
}

Steps by_naming_items(const Scene& scene, const Onwards& onwards) {
  const model::Spec& spec = scene.desk().spec();
  for (size_t i = 0; i < spec.variables.size(); ++i) {
    const ExprPtr bag = variable(spec, i);
    if (!bag->type.is_collection() || !spec.variables[i].indices.empty() ||
        bag->type.element->is_collection() || with_known_bags(scene, bag)->op == Op::collection)
      continue;
    const ExprPtr size = apply(Op::size, {bag});
    const bool is_ordered = bag->type.kind == Type::Kind::sequence;
    const Exprs drawn = is_ordered ? Exprs() : drawn_from(scene, bag);
    int64_t least = std::ssize(drawn), most = is_ordered ? 1 : most_items_named;
    Steps blocks = single_step(scene, equal(size, number(1)), false);
    if (blocks) {
      least = most = 1;
    } else {
      if (!scene.seems(at_most(size, number(most)))) continue;
      while (most > least && scene.seems(less(size, number(most)))) --most;
      while (least < most && scene.seems(less(number(least), size))) ++least;
      blocks = single_step(scene,
                           least == most ? equal(size, number(most))
                           : least == 0  ? at_most(size, number(most))
                                        : all_of({at_most(number(least), size), at_most(size, number(most))}),
                           false);
    }
    if (!blocks || std::ssize(drawn) > least) continue;
    for (int64_t count = least; count <= most; ++count) {
      const ExprPtr has_so_many = equal(size, number(count));
      const Steps steps = with_items_named(scene.assuming(has_so_many), bag, drawn, count, onwards);
      if (!steps) return steps;
      write(*blocks, least == most ? *steps : Blocks{item(scene.desk().say("If {}:", has_so_many), *steps)});
    }
    return blocks;
  }
  return std::nullopt;
}

}  // namespace pagoda::solution
