#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "elaborate/operators.hpp"
#include "elaborate/sets.hpp"
#include "elaborate/terms.hpp"
#include "model/inspect.hpp"
#include "syntax/limits.hpp"

namespace pagoda::elaborate {
namespace {

// The same text names the same cell, unless an argument has come to hide a name in it.
bool same_place(const model::Spec& spec, const ExprPtr& a, const ExprPtr& b) {
  return a->operands.empty() || (a->span.text() == b->span.text() &&
                                 model::reads_of(spec, a).free_slots == model::reads_of(spec, b).free_slots);
}

}  // namespace

// A constant list of different literals is a set, which the prover and the search know best.
DomainPtr domain_of_items(const model::Spec& spec, const ExprPtr& collection) {
  const bool named = collection->op == Op::constant && collection->operands.empty();
  const Expr& list = named ? *spec.constants[collection->index].entries[0] : *collection;
  if (list.op != Op::collection) return items_domain(collection);
  std::set<model::Value> seen;
  for (const ExprPtr& item : list.operands) {
    if (item->op != Op::literal || !seen.insert(item->value).second) return items_domain(collection);
    if (list.type.kind == Type::Kind::sequence && item->value != *seen.rbegin())
      return items_domain(collection);
  }
  return set_domain(*list.type.element, list.operands, collection->span);
}

DomainPtr Terms::domain(const Node& node) {
  if (is_compound_domain(node))
    fail(node.span, "a set or a permutation cannot stand here", "use a `bag of` or a `seq of` its items");
  DomainPtr result = ring(node);
  if (node.kind == Node::Kind::range) {
    const ExprPtr low = expression(node.children[0], int_type);
    result = range_domain(low, node.children.size() > 1 ? expression(node.children[1], int_type) : nullptr,
                          node.span);
  } else if (node.kind == Node::Kind::window) {
    result = windowed_domain(node);
  } else if (node.kind == Node::Kind::collections) {
    const Type::Kind kind = node.word.text == "bag" ? Type::Kind::bag : Type::Kind::sequence;
    result = collections_domain(kind, domain(node.children[0]), node.span);
  } else if (node.kind == Node::Kind::name) {
    result = named_domain(node);
  }
  if (!result) result = listed_domain(node);
  footprints.of(result);
  return result;
}

// Null if the name is that of a value.
DomainPtr Terms::named_domain(const Node& node) {
  const std::string& word = node.word.text;
  const Symbol* symbol = scope.find(word);
  if (symbol == nullptr) {
    if (word == "bool") return whole_domain(bool_type, node.span);
    if (word == "int") return whole_domain(int_type, node.span);
    if (word == "real") return whole_domain(real_type, node.span);
    if (word == "Player") return whole_domain(player_type(node.span), node.span);
    fail_unknown(node.word, {"bool", "int", "real", "Player"});
  }
  if (symbol->kind != Symbol::Kind::enumeration && symbol->kind != Symbol::Kind::type) return nullptr;
  if (node.primed) fail(node.span, "a domain takes no prime");
  if (symbol->kind == Symbol::Kind::enumeration)
    return whole_domain({Type::Kind::enumeration, symbol->index}, node.span);
  const DomainPtr& named = spec_.types[symbol->index].domain;
  if ((footprints.of(named).reads & ~place.allowed) != 0) {
    fail(node.span, fmt::format("{} cannot read the state, as `{}` does", place.description, word));
  }
  return named;
}

DomainPtr Terms::listed_domain(const Node& node) {
  const bool written_out = node.kind == Node::Kind::list;
  if (makeup_of(node).is_set() && rank_of_items(node) == 1) {
    Lets lets = lets_read_at_once();
    const DomainPtr items = domain_of(spec_, *sided(set(node, lets), node.span), node.span);
    return lets.before(std::vector{items})[0];
  }
  if (region(node))
    fail(node.span, "expected a domain of single values, but this holds tuples",
         "keep each part in a variable of its own");
  if (written_out && node.word.text != "{" && node.children.size() == 2) {
    fail(node.span, "this is not a domain", "write `a..b` for a range, or `{a, b}` for two values");
  }
  const ExprPtr value = expression(node);
  if (written_out && node.word.text == "{")
    return set_domain(*value->type.element, value->operands, node.span);
  if (value->type.is_collection()) return domain_of_items(spec_, value);
  fail(node.span, fmt::format("expected a domain, but this is {}", typing.a(value->type)),
       value->type == int_type ? "write a range such as `0..N-1`, or a set such as `{N}`" : "");
}

DomainPtr Terms::windowed_domain(const Node& node) {
  Domain result = *domain(node.children[0]);
  DomainPtr window = without_windows(domain(node.children[1]));
  const Type wanted = result.kind == Domain::Kind::collections ? int_type : result.type;
  if (window->kind == Domain::Kind::set) {
    std::vector<ExprPtr> members = window->members;
    for (ExprPtr& member : members) member = typing.convert(member, wanted);
    window = set_domain(wanted, std::move(members), window->span);
  }
  if (window->type != wanted && (wanted != real_type || window->type != int_type)) {
    fail(node.children[1].span,
         fmt::format("each value of this window is {}, not {}", typing.a(window->type), typing.a(wanted)),
         result.kind == Domain::Kind::collections
             ? "the window of a bag or a sequence lists the sizes to search"
             : "");
  }
  if (!model::is_finite(*window))
    fail(node.children[1].span, "a window must be finite", "give both ends, as in `search 0..20`");
  result.window = window;
  result.span = node.span;
  return share(std::move(result));
}

Binder Terms::bind(const syntax::Name& name, DomainPtr domain) {
  Binder binder = typing.fresh_binder(name.text, std::move(domain));
  scope.bind(name, make_local(binder, name.span));
  return binder;
}

void Terms::require_distinct(const std::vector<syntax::Name>& names) const {
  std::set<std::string> seen;
  for (const syntax::Name& name : names) {
    if (name.text != "_" && !seen.insert(name.text).second)
      fail(name.span, fmt::format("`{}` is bound twice in one list", name.text));
  }
}

Bound Terms::bind(const std::vector<syntax::Binding>& bindings, Use use, Bound bound) {
  std::vector<syntax::Name> names;
  for (const syntax::Binding& binding : bindings) append(names, binding.names);
  Attempts attempts;
  attempts.make([&] { require_distinct(names); });
  for (const syntax::Binding& binding : bindings) {
    if (attempts.make([&] { bind_one(binding, use, bound); })) continue;
    for (const syntax::Name& name : binding.names) scope.spoil(name);
  }
  attempts.conclude();
  for (const Binder& binder : bound.binders) {
    if (use == Use::loop && !model::is_finite(*binder.domain))
      fail(binder.domain->span, "`for` needs a finite domain");
  }
  return bound;
}

void Terms::bind_one(const syntax::Binding& binding, Use use, Bound& bound) {
  if (binding.drawn && use != Use::move) {
    fail(binding.domain.span, "only a move's arguments can be taken `from` a bag", "write `in`");
  }
  if (bind_placements(binding, use, bound) || bind_compounds(binding, use, bound)) return;
  Lets lets = lets_for(use);
  if (RegionPtr tuples = is_bound_as_values(binding, use) ? nullptr : region(binding.domain, lets)) {
    tuples = sided(tuples, binding.domain.span);
    if (use == Use::loop) tuples = kept(tuples, stored_in_loop_, lets, binding.domain.span);
    bind_region(binding, *add_lets(lets, tuples, use, bound), use, bound);
  } else {
    bind_values(binding, use, bound);
  }
}

// Whether a set of single values is to be taken as a plain domain: for an index, a plan's loop, or `from` a
// bag.
bool Terms::is_bound_as_values(const syntax::Binding& binding, Use use) {
  if (rank_of_items(binding.domain) > 1) return false;
  if (!binding.drawn)
    return binding.together || use == Use::declaration || (use == Use::loop && !stored_in_loop_);
  const Node& node = binding.domain;
  const Symbol* symbol = scope.find((node.kind == Node::Kind::index ? node.children[0] : node).word.text);
  return symbol != nullptr && symbol->kind == Symbol::Kind::variable &&
         spec_.variables[symbol->index].domain->type.is_collection();
}

void Terms::bind_values(const syntax::Binding& binding, Use use, Bound& bound) {
  if (binding.together)
    fail(binding.domain.span, "this domain holds single values, not tuples",
         "leave out the parentheses round the names");
  if (binding.drawn) {
    bind_drawn(binding, bound);
    return;
  }
  DomainPtr values = domain(binding.domain);
  if (use == Use::quantifier || use == Use::loop) values = without_windows(values);
  if (use == Use::loop && binding.names.size() > 1 && footprints.of(values).reads != access::none) {
    Lets lets = lets_for(use);
    values = lets.take(values);
    add_binders(lets.binders(), nullptr, bound);
  }
  if (bound.takes_boards && is_ring(binding.domain)) {
    Region places = *box_region({values});
    places.lattice = model::Lattice::ring;
    bound.boards.emplace_back(bound.binders.size(), std::make_shared<const Region>(std::move(places)));
  }
  if (binding.names.empty()) add_binders({typing.fresh_binder("", values)}, nullptr, bound);
  for (const syntax::Name& name : binding.names) add_binders({bind(name, values)}, nullptr, bound);
}

Lets Terms::lets_for(Use use) {
  return {spec_, footprints, binders_, use == Use::quantifier || use == Use::loop};
}

Lets Terms::lets_read_at_once() { return {spec_, footprints, binders_, false}; }

// A move or a declaration can have no further binders, so there the lets go into the first bound to be read.
RegionPtr Terms::add_lets(const Lets& lets, const RegionPtr& tuples, Use use, Bound& bound) {
  if (lets.binders().empty()) return tuples;
  if (use == Use::quantifier || use == Use::loop) {
    add_binders(lets.binders(), nullptr, bound);
    return tuples;
  }
  const bool has_bounds = std::ranges::any_of(
      tuples->sides, [](const DomainPtr& side) { return side->kind != Domain::Kind::whole; });
  if (tuples->is_set && (!has_bounds || tuples->has))
    bound.conditions.push_back(lets.before(make_truth(true, tuples->sides[0]->span)));
  Region strict = *tuples;
  strict.sides = lets.before(strict.sides);
  return std::make_shared<const Region>(std::move(strict));
}

void Terms::add_binders(const std::vector<Binder>& binders, const ExprPtr& condition, Bound& bound) {
  for (Binder binder : binders) {
    if (!bound.conditions.empty())
      binder.domain = only_where(conjoin(bound.conditions, binder.domain->span), binder.domain);
    footprints.of(binder.domain);
    binders_[binder.slot] = binder;
    bound.binders.push_back(std::move(binder));
  }
  if (bound.binders.size() > syntax::limits::binders) {
    fail(bound.binders.back().domain->span,
         fmt::format("this list is past the limit of {} arguments, indices or binders",
                     syntax::limits::binders));
  }
  if (condition) bound.conditions.push_back(condition);
}

// Each name ranges over what the names before it have left in the bag.
void Terms::bind_drawn(const syntax::Binding& binding, Bound& bound) {
  const Node& node = binding.domain;
  const Symbol* symbol = node.kind == Node::Kind::index ? scope.find(node.children[0].word.text) : nullptr;
  const ExprPtr bag =
      symbol != nullptr && makeup_of(node).is_set() ? cell(node, Symbol(*symbol)) : expression(node);
  if (bag->op != Op::variable || bag->type.kind != Type::Kind::bag) {
    fail(binding.domain.span, "`from` takes items out of a variable that is a bag",
         "write `in` to choose without taking");
  }
  auto entry =
      std::ranges::find_if(bound.drawn, [&](const auto& each) { return each.first->index == bag->index; });
  if (entry == bound.drawn.end()) entry = bound.drawn.insert(entry, {bag, bag});
  if (!same_place(spec_, entry->first, bag)) {
    fail(bag->span, "a move can take `from` only one cell of an array",
         "choose with `in`, and take with `-=`");
  }
  for (const syntax::Name& name : binding.names) {
    add_binders({bind(name, items_domain(entry->second))}, nullptr, bound);
    entry->second = apply_binary(
        typing, {"-", name.span}, entry->second,
        make(Op::collection, bag->type, {make_local(bound.binders.back(), name.span)}, name.span), bag->span);
  }
}

}  // namespace pagoda::elaborate
