#include <fmt/core.h>

#include <algorithm>

#include "elaborate/footprint.hpp"
#include "elaborate/operators.hpp"
#include "elaborate/sets.hpp"
#include "elaborate/substitution.hpp"
#include "elaborate/terms.hpp"
#include "model/describe.hpp"
#include "model/inspect.hpp"

namespace pagoda::elaborate {

ExprPtr Terms::expression(const Node& node) {
  ExprPtr result = unmeasured(node);
  footprints.of(result);
  return result;
}

ExprPtr Terms::expression(const Node& node, const Type& type) {
  ExprPtr result = typing.convert(expression(node), type);
  footprints.of(result);
  return result;
}

ExprPtr Terms::optional(const std::optional<Node>& node, const Type& type) {
  return node ? expression(*node, type) : nullptr;
}

std::vector<ExprPtr> Terms::expressions(const std::vector<Node>& nodes) {
  Attempts attempts;
  std::vector<ExprPtr> results;
  for (const Node& node : nodes) attempts.make([&] { results.push_back(expression(node)); });
  attempts.conclude();
  return results;
}

std::vector<ExprPtr> Terms::arguments(const Node& call, const std::vector<Binder>& binders,
                                      const std::string& what) {
  const auto pass = [&](size_t, const Node& given, const RegionPtr& items) {
    return set_as_bag(given, items);
  };
  return fitted(call, spread_arguments(call, binders, pass), binders, what);
}

Tuple Terms::fitted(const Node& call, Tuple list, const std::vector<Binder>& binders,
                    const std::string& what) {
  if (list.size() != binders.size()) {
    std::string names;
    for (const Binder& binder : binders) names += (names.empty() ? "" : ", ") + binder.name;
    fail(call.span,
         fmt::format("{} takes {}, not {}", what, counted(binders.size(), "argument"), list.size()),
         fmt::format("write `{}{}`", call.word.text, binders.empty() ? "" : "(" + names + ")"));
  }

  for (size_t i = 0; i < binders.size(); ++i) list[i] = typing.convert(list[i], binders[i].domain->type);
  return list;
}

ExprPtr Terms::unmeasured(const Node& node) {
  if (ExprPtr value = single_value(node)) return value;
  switch (node.kind) {
    case Node::Kind::number:
      return make_literal(node.word.text.find('.') == std::string::npos ? int_type : real_type,
                          model::Number::parse(node.word.text).value_or(0), node.span);
    case Node::Kind::text: return text(node.word);
    case Node::Kind::name: return name(node);
    case Node::Kind::call: return call(node);
    case Node::Kind::index: return index(node);
    case Node::Kind::prefix:
      return apply_prefix(typing, node.word.text, expression(node.children[0]), node.span);
    case Node::Kind::chain: return chain(node);
    case Node::Kind::comparison: return comparison(node);
    case Node::Kind::member: return member(node);
    case Node::Kind::conditional: return conditional(node);
    case Node::Kind::fold: return node.word.text == "path" ? path(node) : fold(node);
    case Node::Kind::gather: return fold(node);
    case Node::Kind::list: return list(node);
    case Node::Kind::range:
    case Node::Kind::window:
    case Node::Kind::collections: break;
  }
  fail(node.span, "expected a value, but this is a domain",
       "write `x in D` to test a value, or `{x for x in D}` for the bag of its values");
}

ExprPtr Terms::text(const syntax::Name& word) {
  for (size_t known = text_places_.size(); known < spec_.texts.size(); ++known)
    text_places_[spec_.texts[known]] = known;
  const auto [entry, fresh] = text_places_.try_emplace(word.text, spec_.texts.size());
  if (fresh) spec_.texts.push_back(word.text);
  return make_literal({Type::Kind::text}, static_cast<int64_t>(entry->second), word.span);
}

ExprPtr Terms::chain(const Node& node) {
  const std::vector<ExprPtr> terms = expressions(node.children);
  const std::string& first = node.operators[0].text;
  if (std::ranges::all_of(node.operators, [&](const auto& op) { return op.text == first; })) {
    if (ExprPtr joined = apply_associative(typing, first, terms, node.span)) return joined;
  }
  ExprPtr result = terms[0];
  for (size_t i = 1; i < terms.size(); ++i) {
    const Span so_far{node.span.source, node.children[0].span.begin, node.children[i].span.end};
    result = apply_binary(typing, node.operators[i - 1], result, terms[i],
                          i + 1 == terms.size() ? node.span : so_far);
    if (result->op == Op::power) check_power(spec_, *result);
    footprints.of(result);
  }
  return result;
}

ExprPtr Terms::comparison(const Node& node) {
  if (ExprPtr compared = compare_sets(node)) return compared;
  if (is_tuple(node.children[0])) return compare_tuples(node);
  if (ExprPtr compared = compare_permutations(node)) return compared;
  const std::vector<ExprPtr> terms = expressions(node.children);
  std::vector<ExprPtr> links;
  for (size_t i = 0; i < node.operators.size(); ++i) {
    const Span link{node.span.source, node.children[i].span.begin, node.children[i + 1].span.end};
    links.push_back(apply_binary(typing, node.operators[i], terms[i], terms[i + 1],
                                 terms.size() == 2 ? node.span : link));
  }
  return conjoin(std::move(links), node.span);
}

ExprPtr Terms::member(const Node& node) {
  ExprPtr inside;
  Lets lets = lets_read_at_once();
  if (is_compound_domain(node.children[1])) {
    inside = is_in_compound_domain(node);
  } else if (RegionPtr tuples = region(node.children[1], lets)) {
    tuples = sided(tuples, node.span);
    const Node& item = node.children[0];
    const Tuple tuple = as_part_of(node, item, take_tuple(item, tuple_in(*tuples, {&item, 1}), lets));
    inside = lets.before(tuples->is_set ? lies_in(*tuples, tuple, node.span)
                                        : region_contains(*tuples, tuple, node.span));
  } else {
    const ExprPtr value = expression(node.children[0]);
    const DomainPtr values = without_windows(domain(node.children[1]));
    // A real is looked for among ints only if it is whole.
    if (value->type == real_type && values->type == int_type && values->kind == Domain::Kind::items)
      lets.take(values);
    inside = lets.before(apply_member(typing, value, values, node.span));
  }
  return node.word.text == "in" ? inside : apply_prefix(typing, "not", inside, node.span);
}

ExprPtr Terms::conditional(const Node& node) {
  Attempts attempts;
  ExprPtr condition;
  std::vector<ExprPtr> branches(2);
  attempts.make([&] { condition = expression(node.children[0], bool_type); });
  for (size_t i = 0; i < 2; ++i) attempts.make([&] { branches[i] = expression(node.children[i + 1]); });
  attempts.conclude();
  const Type type = typing.unify(branches);
  return make(Op::conditional, type, {condition, branches[0], branches[1]}, node.span);
}

ExprPtr Terms::fold(const Node& node) {
  const std::optional<Fold> kind =
      node.kind == Node::Kind::gather ? Fold::collect : fold_named(node.word.text);
  if (!kind && scope.find(node.word.text) == nullptr) fail_unknown(node.word, function_names());
  if (!kind)
    fail(node.word.span, fmt::format("`{}` is not a binder such as `forall` or `sum`", node.word.text));
  const Scope::Frame frame(scope);
  Attempts attempts;
  Bound bound;
  attempts.make([&] { bound = bind(node.bindings, Use::quantifier); });
  const bool filtered = node.children[0].word.text != "true" || node.children[0].kind != Node::Kind::name;
  if (filtered) attempts.make([&] { bound.conditions.push_back(expression(node.children[0], bool_type)); });
  const ExprPtr where = conjoin(bound.conditions, node.children[0].span);
  ExprPtr body;
  attempts.make([&] { body = expression(node.children[1]); });
  attempts.conclude();
  if (!bound.copies.empty()) {
    if (kind == Fold::collect)
      fail(node.span, "a bag of tuples cannot be gathered into another bag or a sequence");
    return fold_with_copies(*kind, bound, body, node.span);
  }
  if (kind != Fold::collect) return apply_fold(typing, *kind, bound.binders, where, body, node.span);
  const Type type =
      collection_type(node.word.text == "{" ? Type::Kind::bag : Type::Kind::sequence, body->type);
  for (const Binder& binder : bound.binders) {
    if (!model::is_finite(*binder.domain))
      fail(binder.domain->span, "a bag or a sequence needs a finite domain");
  }
  return make_fold(Fold::collect, type, bound.binders, where, body, node.span);
}

ExprPtr Terms::path(const Node& node) {
  const syntax::Binding& binding = node.bindings[0];
  const auto names_places = [&](const syntax::Binding& each) {
    return (each.together ? 1 : each.names.size()) * node.bindings.size() == 2 && !each.drawn &&
           model::quote(each.domain.span) == model::quote(binding.domain.span);
  };
  if (!std::ranges::all_of(node.bindings, names_places)) {
    fail(node.span, "`path` binds two names to one domain", "write `path(u, v in D: P; source, target)`");
  }
  Lets lets = lets_read_at_once();
  RegionPtr places = region(binding.domain, lets);
  if (places) places = sided(places, node.span);
  if (places && places->copies) fail(binding.domain.span, "`path` goes over a board or a set, not a bag");
  const RegionPtr box =
      places ? box_region(places->is_set ? places->sides : lets.before(places->sides)) : nullptr;
  const auto is_place = [&](const Tuple& place) {
    return places && places->holds ? places->holds(place, node.span) : nullptr;
  };
  Expr result = *make(Op::path, bool_type, {}, node.span);
  {
    const Scope::Frame frame(scope);
    Bound bound;
    if (box) {
      std::vector<syntax::Name> names;
      for (const syntax::Binding& each : node.bindings) append(names, each.names);
      require_distinct(names);
      for (const syntax::Binding& each : node.bindings) bind_region(each, *box, Use::quantifier, bound);
    } else {
      syntax::Binding both = binding;
      if (node.bindings.size() == 2) append(both.names, node.bindings[1].names);
      bound = bind({both}, Use::quantifier);
    }
    const Symbol& first = *scope.find(binding.names[0].text);
    if (!box && (first.kind != Symbol::Kind::local || first.compound)) {
      fail(binding.domain.span, "`path` goes over single values or the cells of a box, not placements");
    }
    result.binders = bound.binders;
    const ExprPtr where = expression(node.children[0], bool_type);
    const ExprPtr hop = expression(node.children[1], bool_type);
    const bool filtered = where->op != Op::literal || !where->value.truth();
    const Tuple ends = locals_of(result.binders, node.span);
    const auto middle = ends.begin() + std::ssize(ends) / 2;
    result.operands.push_back(conjoin(
        {is_place({ends.begin(), middle}), is_place({middle, ends.end()}), filtered ? where : nullptr, hop},
        hop->span));
  }
  for (const Binder& binder : result.binders) {
    if (!model::is_finite(*binder.domain)) fail(binding.domain.span, "`path` needs a finite domain");
  }
  Tuple checks;
  for (const Node& end : std::span(node.children).subspan(2)) {
    const Tuple place =
        box ? tuple_in(*box, {&end, 1}) : Tuple{expression(end, result.binders[0].domain->type)};
    append(result.operands, place);
    if (places && places->holds) {
      checks.push_back(make_check(spec_, "an end of the path is outside its domain",
                                  region_contains(*places, place, end.span), end.span));
    }
  }
  const ExprPtr reached = after_check(all_of(checks, node.span), share(std::move(result)));
  return places && places->is_set ? lets.before(reached) : reached;
}

ExprPtr Terms::list(const Node& node) {
  if (node.word.text == "(")
    fail(node.span, "expected one value, but this is a tuple", "its parts are `c[0]` and `c[1]`");
  std::vector<ExprPtr> items = expressions(node.children);
  const Type element = items.empty() ? int_type : typing.unify(items);
  return make(Op::collection,
              collection_type(node.word.text == "{" ? Type::Kind::bag : Type::Kind::sequence, element),
              std::move(items), node.span);
}

}  // namespace pagoda::elaborate
