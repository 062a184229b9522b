// Going through the moves, and through those of their arguments that make a difference.
#include "elaborate/build.hpp"
#include "model/inspect.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_values = 8;
constexpr size_t most_directions = 3;
constexpr size_t most_variants = 16;
constexpr size_t longest_value_told = 60;
constexpr size_t longest_repeated = 40;

// Whether the calculation hangs on the value of an argument, and cannot carry it along as a letter.
bool steers(const Scene& scene, const model::Move& move, const Binder& argument, size_t values,
            const ExprPtr& subject) {
  if (argument.domain->collection) return false;
  const bool has_remainder = contains(subject, Op::modulo);
  if (!model::is_number(argument.domain->type) ||
      (argument.domain->kind == Domain::Kind::set && has_remainder))
    return true;
  const bool names_cells = (has_remainder && values <= most_directions) ||
                           !parts_of(subject, [](const ExprPtr& part) {
                              return part->op == Op::variable && !part->operands.empty();
                            }).empty();
  const auto hangs_on_it = [&](const ExprPtr& part) {
    const bool selects =
        part->op == Op::constant || part->op == Op::item || (part->op == Op::variable && names_cells);
    const auto bounds = [&](const Binder& each) { return reads(member(number(0), each.domain), {argument}); };
    return (selects && reads(part, {argument})) || std::ranges::any_of(part->binders, bounds);
  };
  bool found = move.guard && contains(scene.algebra().simplified(move.guard), hangs_on_it);
  model::for_each_child(move.body,
                        [&](const ExprPtr& part) { found = found || contains(part, hangs_on_it); });
  return found;
}

struct Variant {
  Scene scene;
  Exprs arguments;
};

std::vector<Variant> variants_of(const Scene& scene, size_t index, const ExprPtr& subject) {
  Algebra& algebra = scene.algebra();
  const model::Move& move = algebra.spec().moves[index];
  const Binders binders = arguments_of(algebra, scene.position(), index);
  std::vector<std::optional<Exprs>> listed(binders.size());
  size_t count = 1;
  for (size_t i = binders.size(); i-- > 0;) {
    const auto values = algebra.values_of(*binders[i].domain, most_values);
    const bool is_closed =
        values && std::ranges::all_of(*values, [](auto& value) { return value->op == Op::literal; });
    if (!is_closed || count * values->size() > most_variants ||
        !steers(scene, move, move.arguments[i], values->size(), subject))
      continue;
    listed[i] = values;
    count *= values->size();
  }
  std::vector<Variant> variants{{scene, {}}};
  for (size_t i = 0; i < binders.size(); ++i) {
    std::vector<Variant> longer;
    for (Variant& variant : variants) {
      Binder binder = binders[i];
      binder.domain =
          elaborate::with_parts(algebra.substituted(binder.domain, binding(binders, variant.arguments)), true,
                                [&](const ExprPtr& part) { return scene.before(part); });
      for (const ExprPtr& value : listed[i] ? *listed[i] : Exprs{local(variant.scene.fix({binder})[0])})
        longer.emplace_back(variant).arguments.push_back(value);
    }
    variants = std::move(longer);
  }
  return variants;
}

// The words without the mathematics, and how much of that there is.
struct Outline {
  std::string words;
  size_t length = 0;
};

Outline outline_of(Blocks blocks) {
  Outline outline;
  for_each_text(blocks, [&](const Text& text) {
    for (const Text::Piece& piece : text.pieces) outline.words += piece.words + "|";
  });
  for_each_name(blocks, [&](const std::string&) { ++outline.length; });
  for (const Block& block : blocks) outline.length += 12 * block.rows.size();
  return outline;
}

}  // namespace

Text new_values(const Scene& scene, const ExprPtr& subject) {
  const Desk& desk = scene.desk();
  const std::set<size_t> read = model::reads_of(desk.spec(), subject).variables;
  Exprs equations;
  const auto add = [&](const ExprPtr& cell) {
    const ExprPtr value = scene.resolved(scene.after(cell));
    if (size_of(value) > longest_value_told || contains(value, Op::conditional)) return;
    add_new(equations, equal(primed(cell), value));
  };
  for (const auto& [index, value] : scene.position().values) {
    if (read.contains(index)) add(variable(desk.spec(), index));
  }
  for (const auto& [index, stores] : scene.position().stores) {
    if (desk.spec().variables[index].domain->type == elaborate::bool_type &&
        !contains(subject, [](auto& part) { return is_fold(part, Fold::forall); }))
      continue;
    for (const Store& store :
         read.contains(index) && stores.size() <= most_values ? stores : std::vector<Store>()) {
      if (!store.over.empty() || !is_true(store.when)) continue;
      const ExprPtr cell = scene.before(variable(desk.spec(), index, store.subscripts));
      const ExprPtr value = scene.with_places_settled(scene.before(
          value_at(scene.algebra(), scene.position(), variable(desk.spec(), index, store.subscripts))));
      if (cell->op == Op::variable && !std::ranges::any_of(cell->operands, reads_state) &&
          size_of(value) < most_variants)
        add_new(equations, equal(primed(cell), value));
    }
  }
  std::erase_if(equations, [](const ExprPtr& each) {
    return each->operands[0]->type.is_collection() && size_of(each) > most_variants;
  });
  if (equations.empty() || !scene.check(all_of(equations))) return {};
  return "Then " + listed(mapped(equations, [&](const ExprPtr& each) { return desk.text(each); })) + ".";
}

Blocks for_each_move(const Scene& scene, const ExprPtr& subject, const Text& statement,
                     const std::function<Steps(const Scene&, const Turn&)>& argue_move,
                     std::optional<size_t> only) {
  const Desk& desk = scene.desk();
  Blocks items;
  for (size_t move = 0; move < desk.spec().moves.size(); ++move) {
    if ((only && move != *only) || !may_make(desk.spec().moves[move], scene.position())) continue;
    const size_t first = items.size();
    const Blocks failure = or_else_solver(statement, [&]() -> Steps {
      std::map<std::string, Texts> alike;  // by outline, the cases after the first
      std::vector<Variant> variants = variants_of(scene, move, scene.algebra().simplified(subject));
      for (Variant& variant : variants) {
        const ExprPtr illegal = negation(variant.scene.effect_of(move, variant.arguments).legal);
        variant.scene.make(move, variant.arguments);
        if ((is_true(illegal) || variant.scene.seems(truth(false))) &&
            variant.scene.solver_shows(truth(false))) {
          if (variants.size() > 1) continue;
          items.push_back(
              item("Move " + desk.move(move, variant.arguments) + ".",
                   {paragraph(desk.say("This cannot be played here, as it needs {}.", negation(illegal)))}));
          continue;
        }
        const Blocks steps = or_else_solver(statement, [&] {
          return argue_move(variant.scene, {move, variant.arguments, scene.position()});
        });
        const Outline outline = outline_of(steps);
        const Text label = desk.move(move, variant.arguments);
        const bool is_new = !alike.contains(outline.words);
        Texts& others = alike[outline.words];
        if (!is_new && variants.size() > 3 && outline.length > longest_repeated) {
          others.push_back(label);
        } else {
          items.push_back(item("Move " + label + ".", steps));
        }
      }
      for (const auto& [words, others] : alike) {
        if (!others.empty())
          items.push_back(
              item({}, {paragraph("The same calculation, with the places shifted to match, settles " +
                                  listed(others) + ".")}));
      }
      return Blocks();
    });
    if (failure.empty()) continue;
    items.resize(first);
    items.push_back(item("Move " + desk.move(move, {}) + ".", failure));
  }
  return items;
}

}  // namespace pagoda::solution
