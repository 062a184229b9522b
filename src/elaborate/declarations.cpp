#include <fmt/core.h>

#include <algorithm>

#include "elaborate/elaborator.hpp"
#include "elaborate/footprint.hpp"
#include "elaborate/memory.hpp"
#include "elaborate/sets.hpp"
#include "elaborate/substitution.hpp"
#include "model/inspect.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::elaborate {
namespace {

bool is_row(const syntax::Node& node) {
  return node.kind == syntax::Node::Kind::list && node.word.text == "[" && !node.children.empty();
}

bool has_bounds(const Domain& domain) {
  return domain.kind == Domain::Kind::collections ? has_bounds(*domain.element)
                                                  : domain.kind != Domain::Kind::whole;
}

}  // namespace

using syntax::Declaration;

ExprPtr Elaborator::condition(const std::optional<syntax::Node>& node, Place place) {
  terms_.place = place;
  return terms_.optional(node, bool_type);
}

Type Elaborator::plain_type(const syntax::Node& node) {
  const DomainPtr domain = terms_.domain(node);
  if (has_bounds(*domain))
    fail(node.span, "only a type can stand here", "write `int`, `real`, `bool` or an enum");
  return domain->type;
}

size_t Elaborator::player(const syntax::Name& name) {
  const std::vector<std::string>& names =
      spec_.enumerations[terms_.player_type(name.span).enumeration].members;
  if (name.text == names[0]) return 0;
  if (name.text == names[1]) return 1;
  const std::string near = syntax::did_you_mean(name.text, names);
  fail(name.span, fmt::format("`{}` is not a player", name.text),
       near.empty() ? fmt::format("the players are `{}` and `{}`", names[0], names[1]) : near);
}

void Elaborator::parameter(const Declaration& written) {
  terms_.place = {access::none, "a parameter's domain"};
  if (!written.bindings.empty()) return array_parameter(written);
  if (compound_parameter(written)) return;
  const DomainPtr domain = terms_.domain(*written.domain);
  terms_.scope.declare(written.name, Symbol::Kind::parameter, spec_.parameters.size());
  spec_.parameters.push_back({written.name.text, domain, written.span});
}

void Elaborator::constant(const Declaration& written) {
  terms_.place = {access::none, "a constant"};
  if (compound_constant(written)) return;
  model::Constant result;
  result.name = written.name.text;
  result.span = written.span;
  if (written.domain) result.type = plain_type(*written.domain);
  if (written.condition) {
    if (result.type != real_type) fail(written.domain->span, "a constant given by `where` must be `real`");
    const Scope::Frame frame(terms_.scope);
    result.unknown = terms_.bind(written.name, whole_domain(real_type, written.domain->span));
    result.condition = terms_.optional(written.condition, bool_type);
  } else if (written.domain) {
    result.entries = {terms_.optional(written.value, result.type)};
  } else {
    for (const syntax::Node* row = &*written.value; is_row(*row); row = row->children.data()) {
      result.shape.push_back(row->children.size());
    }
    table(*written.value, 0, result);
    result.type = terms_.typing.unify(result.entries);
  }
  terms_.scope.declare(written.name, Symbol::Kind::constant, spec_.constants.size());
  spec_.constants.push_back(std::move(result));
}

void Elaborator::table(const syntax::Node& node, size_t depth, model::Constant& result) {
  if (depth == result.shape.size()) {
    result.entries.push_back(terms_.expression(node));
    return;
  }
  if (!is_row(node) || node.children.size() != result.shape[depth]) {
    fail(
        node.span,
        fmt::format("expected a row of {}, like the table's first",
                    counted(result.shape[depth], "entry", "entries")),
        fmt::format("for rows of different lengths, write `const {}: seq of seq of int = ...`", result.name));
  }
  for (const syntax::Node& child : node.children) table(child, depth + 1, result);
}

void Elaborator::declare_members(size_t enumeration, const std::vector<syntax::Name>& members) {
  for (size_t i = 0; i < members.size(); ++i) {
    terms_.scope.declare(
        members[i], Symbol::Kind::member, enumeration,
        make_literal({Type::Kind::enumeration, enumeration}, static_cast<int64_t>(i), members[i].span));
  }
}

void Elaborator::enumeration(const Declaration& written) {
  const size_t index = spec_.enumerations.size();
  const bool of_players = written.kind == Declaration::Kind::players;
  if (!of_players) terms_.scope.declare(written.name, Symbol::Kind::enumeration, index);
  declare_members(index, written.members);
  model::Enumeration& result = spec_.enumerations.emplace_back();
  result.name = of_players ? "Player" : written.name.text;
  for (const syntax::Name& member : written.members) result.members.push_back(member.text);
}

void Elaborator::players(const Declaration& written) {
  if (spec_.players) fail(written.span, "the players are declared twice");
  if (written.members.size() != 2) {
    fail(written.span, fmt::format("a game has two players, not {}", written.members.size()),
         "write `players A, B`, or leave it out for a puzzle");
  }
  spec_.players = spec_.enumerations.size();
  enumeration(written);
}

void Elaborator::type(const Declaration& written) {
  terms_.place = {access::none, "a type"};
  if (compound_type(written)) return;
  if (RegionPtr tuples = terms_.region(*written.domain)) {
    tuples = Terms::sided(tuples, written.span);
    const bool is_box = !tuples->holds && !tuples->is_set && tuples->lattice == model::Lattice::square;
    is_box ? declare_region(written.name, tuples) : declare_board(written.name, *tuples);
    return;
  }
  terms_.place.allowed = access::rules;
  const DomainPtr domain = terms_.domain(*written.domain);
  terms_.scope.declare(written.name, Symbol::Kind::type, spec_.types.size());
  spec_.types.push_back({written.name.text, domain, written.span});
}

void Elaborator::shape(const Declaration& written) {
  std::vector<Span> rows;
  for (const syntax::Name& row : written.members) {
    const size_t begin = row.span.begin + row.span.text().find(row.text);
    if (row.span.text().find(row.text) == std::string_view::npos)
      fail(row.span, "a row holds only `#` and `.`");
    rows.push_back({row.span.source, begin, begin + row.text.size()});
  }
  const shapes::Drawing drawing = shapes::read_rows(rows);
  if (drawing.cells.empty()) fail(written.span, "this shape has no cell", "`#` is a cell and `.` a hole");
  terms_.count_drawn_cells(static_cast<size_t>(drawing.width) * static_cast<size_t>(drawing.height),
                           written.span);
  declare_region(written.name, drawn_region(spec_, written.name.text, drawing, written.span));
}

// False if the variable is not a bag of tuples.
bool Elaborator::tuple_bag(const Declaration& written) {
  const syntax::Node& domain = *written.domain;
  terms_.place = {access::none, "a variable's domain"};
  const bool of_bag =
      domain.kind == syntax::Node::Kind::collections && domain.word.text == "bag" && written.bindings.empty();
  const RegionPtr tuples =
      of_bag && terms_.rank_of_items(domain.children[0]) > 1 ? terms_.region(domain.children[0]) : nullptr;
  if (!tuples) return false;
  if (tuples->holds)
    fail(domain.span, "this must be a whole box of cells",
         "write `box(...)` for the rectangle round a shape");
  if (!written.value)
    fail(written.span, "a bag of tuples needs a starting value", "add `= {}`, or list its tuples");

  const RegionPtr bag = bag_region(tuples->sides, spec_.variables.size(), written.name.span);
  const Sweep cells =
      sweep_box(terms_.typing, *bag, std::vector<std::string>(bag->sides.size()), true, domain.span);
  std::ranges::for_each(cells.binders, [&](const Binder& each) { check_index(*each.domain); });
  const TupleBagStart start = terms_.starting_copies(written.name.text, *bag, cells.tuple, *written.value);
  spec_.variables.push_back({written.name.text, cells.binders,
                             range_domain(make_literal(int_type, 0, domain.span), nullptr, domain.span),
                             start.copies, written.span});
  check_cells(spec_, spec_.variables.back());
  if (start.check)
    spec_.constants.push_back(
        {written.name.text + ".fits", bool_type, {}, {start.check}, {}, nullptr, written.span});
  declare_region(written.name, bag);
  return true;
}

void Elaborator::check_index(const Domain& domain) const {
  if (!model::reads_of(spec_, domain).free_slots.empty() ||
      (domain.window && !model::reads_of(spec_, *domain.window).free_slots.empty())) {
    fail(domain.span, "the domain of one index cannot read another",
         "declare the whole rectangle, and keep the moves to the cells that you mean");
  }
  if (domain.type.is_collection() || (domain.type == real_type && !model::is_finite(domain))) {
    fail(domain.span, fmt::format("an index cannot be {}", terms_.typing.a(domain.type)));
  }
}

void Elaborator::variable(const Declaration& written) {
  refuse_after_memory(spec_, written.name);
  if (tuple_bag(written) || compound_variable(written)) return;
  Bound bound{.takes_boards = true};
  model::Variable result;
  result.name = written.name.text;
  result.span = written.span;
  {
    const Scope::Frame frame(terms_.scope);
    terms_.place = {access::none, "a variable's domain"};
    bound = terms_.bind(written.bindings, Use::declaration, bound);
    result.indices = bound.binders;
    for (const Binder& index : result.indices) check_index(*index.domain);
    check_cells(spec_, result);
    result.domain = terms_.domain(*written.domain);
    terms_.place = {access::state, "a starting value"};
    result.initial = terms_.optional(written.value, result.domain->type);
  }
  terms_.scope.declare(written.name, Symbol::Kind::variable, spec_.variables.size());
  add_variable(std::move(result), bound);
}

void Elaborator::definition(const Declaration& written) {
  const size_t index = spec_.definitions.size();
  spec_.definitions.push_back({written.name.text, {}, nullptr, nullptr, written.span});
  if (written.measure && !written.domain) {
    fail(written.name.span, "a recursive def states its result type",
         "write `def f(n: 0..): int by n = ...`");
  }
  terms_.place = {access::all, "a def"};
  const std::optional<Compound> stated = stated_compound(written);
  if (written.domain && !stated) terms_.recursive_result = plain_type(*written.domain);
  if (written.measure && stated) declare_recursive(written, *stated);
  if (written.measure && !stated) terms_.scope.declare(written.name, Symbol::Kind::definition, index);
  std::optional<model::View> view;
  {
    const Scope::Frame frame(terms_.scope);
    Bound bound =
        terms_.bind(written.bindings, Use::declaration, {.takes_boards = true, .takes_compounds = true});
    std::vector<Binder>& arguments = bound.binders;
    for (Binder& argument : arguments) argument.domain = without_windows(argument.domain);
    const ExprPtr measure = terms_.optional(written.measure, int_type);
    spec_.definitions[index].arguments = arguments;
    const auto calls_itself = [&](const model::Reads& reads) { return reads.definitions.contains(index); };
    if (measure && (calls_itself(model::reads_of(spec_, measure)) ||
                    std::ranges::any_of(arguments, [&](const Binder& argument) {
                      return calls_itself(model::reads_of(spec_, *argument.domain));
                    }))) {
      fail(written.name.span, "a def can call itself only in its body");
    }
    if (measure) append(bound.conditions, bound.of_sets);
    const ExprPtr check = make_check(spec_, misfit_argument(written.name.text),
                                     all_of(bound.conditions, written.span), written.span);
    view = compound_result(written, index, stated, check);
    if (!view) {
      const ExprPtr body = written.domain ? terms_.expression(*written.value, terms_.recursive_result)
                                          : terms_.expression(*written.value);
      spec_.definitions[index].body = after_check(check, body);
    }
    spec_.definitions[index].measure = measure;
  }
  if (!written.measure && view) declare_view(written.name, *view);
  if (!written.measure && !view) terms_.scope.declare(written.name, Symbol::Kind::definition, index);
}

void Elaborator::move(const Declaration& written) {
  terms_.place = {access::rules, "a move"};
  const Scope::Frame frame(terms_.scope);
  model::Move result;
  result.name = written.name.text;
  result.span = written.span;
  Attempts attempts;
  Bound bound;
  const bool has_arguments = attempts.make([&] { bound = terms_.bind(written.bindings, Use::move); });
  result.arguments = bound.binders;
  // With its arguments known, calls of it can be checked whatever else is wrong.
  if (!attempts.make([&] { moves_.declare(written.name, spec_.moves.size()); }) || !has_arguments)
    moves_.spoil(written.name.text);
  spec_.moves.push_back(result);
  if (written.player) attempts.make([&] { result.player = player(*written.player); });
  attempts.make([&] { bound.conditions.push_back(terms_.optional(written.condition, bool_type)); });
  result.guard = conjoin(bound.conditions, written.condition ? written.condition->span : written.name.span);
  if (written.cost)
    attempts.make(
        [&] { result.cost = terms_.typing.as(terms_.expression(*written.cost), model::Sort::number); });
  attempts.make([&] { result.body = terms_.block(written.body); });
  attempts.conclude();
  terms_.check_permutations(result.body, written.name.span);
  result.body.insert(result.body.begin(), bound.taking.begin(), bound.taking.end());
  if (!bound.drawn.empty()) {
    model::Statement take{.span = bound.drawn[0].first->span};
    for (const auto& [bag, left] : bound.drawn) {
      take.targets.push_back(bag);
      take.values.push_back(left);
    }
    result.body.insert(result.body.begin(), std::move(take));
  }
  if (result.cost) require_cost(result);
  spec_.moves.back() = std::move(result);
}

void Elaborator::ending(const Declaration& written) {
  std::optional<size_t> winner;
  ExprPtr when;
  attempt_each([&] { winner = written.player ? std::optional(player(*written.player)) : std::nullopt; },
               [&] {
                 when = condition(written.condition, {access::rules, "a rule for the end of the game"});
               });
  if (written.kind == Declaration::Kind::end_rule) {
    spec_.end_rules.push_back({winner, when, written.span});
    return;
  }
  const std::string& word = written.name.text;
  const model::Outcome outcome = word == "wins"    ? model::Outcome::win
                                 : word == "draws" ? model::Outcome::draw
                                                   : model::Outcome::loss;
  spec_.stuck_rules.push_back({outcome, when, written.span});
}

void Elaborator::show(const Declaration& written) {
  const Scope::Frame frame(terms_.scope);
  terms_.place = {access::rules, "`show`"};
  const Bound bound = terms_.bind(written.bindings, Use::declaration, {.takes_boards = true});
  add_boards(bound.binders, bound);
  if (bound.binders.size() > 2)
    fail(written.span, "`show` draws one row or a grid, so it takes one or two coordinates");
  if (spec_.show && spec_.show->content->span.source == written.span.source)
    fail(written.span, "`show` is declared twice");
  spec_.show = model::Show{bound.binders, terms_.expression(*written.value)};
}

void Elaborator::search_depth(const Declaration& written) {
  if (spec_.search_depth && spec_.search_depth->span.source == written.span.source) {
    fail(written.span, "`search depth` is declared twice");
  }
  terms_.place = {access::none, "`search depth`"};
  spec_.search_depth = terms_.optional(written.value, int_type);
}

}  // namespace pagoda::elaborate
