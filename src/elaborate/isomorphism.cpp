#include <fmt/core.h>

#include "elaborate/elaborator.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::elaborate {
namespace {

template <typename Named>
std::optional<size_t> place_named(const std::vector<Named>& list, const std::string& name) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i].name == name) return i;
  }
  return std::nullopt;
}

std::vector<std::string> mappable_names(const model::Spec& spec) {
  std::vector<std::string> names;
  for (const model::Parameter& parameter : spec.parameters)
    add_once(names, model::declared_name(parameter.name));
  for (const model::Variable& variable : spec.variables) add_once(names, model::declared_name(variable.name));
  return names;
}

Node subscripted_by(Node whole, Node subscript) {
  Node cell;
  cell.kind = Node::Kind::index;
  cell.span = whole.span;
  cell.children = {std::move(whole), std::move(subscript)};
  return cell;
}

Node word_at(Node::Kind kind, const std::string& word, const Span& span) {
  Node node;
  node.kind = kind;
  node.word = {word, span};
  node.span = span;
  return node;
}

// A map to a tuple is one to each of its parts, and a map to a set is one to the flag of each item.
std::vector<syntax::Mapping> written_out(syntax::Mapping written, const model::Spec& other) {
  const Span span = written.value.span;
  const std::optional<model::View> view = model::view_of(other, written.target.text);
  const size_t rank = view ? other.definitions[view->definition].arguments.size() : 0;
  if (view && view->kind == model::View::Kind::tuple) {
    std::vector<syntax::Mapping> parts(rank, written);
    for (size_t i = 0; i < rank; ++i) {
      parts[i].target.text = name_of(model::Part{written.target.text, i});
      parts[i].value = subscripted_by(written.value, word_at(Node::Kind::number, std::to_string(i), span));
    }
    return parts;
  }
  const std::optional<size_t> variable = place_named(other.variables, written.target.text);
  if (!view || view->kind != model::View::Kind::set || !variable ||
      other.variables[*variable].indices.size() != written.indices.size() + rank) {
    return {written};
  }
  Node item = word_at(Node::Kind::list, "(", span);
  for (size_t i = 0; i < rank; ++i) {
    written.indices.push_back({name_of(model::Part{"item", i}), span});
    item.children.push_back(word_at(Node::Kind::name, written.indices.back().text, span));
  }
  Node test = word_at(Node::Kind::member, "in", span);
  test.children = {rank == 1 ? item.children[0] : item, written.value};
  written.value = std::move(test);
  return {written};
}

}  // namespace

void Elaborator::isomorphism(const syntax::Claim& written, model::Claim& result) {
  const syntax::Name& path = *written.other;
  // The other spec's claims are skipped, so two specs may each refer to the other.
  Elaborator reader;
  reader.files_read_ = files_read_;
  reader.buffers = buffers;
  reader.read(open_beside(path), Reading::rules);
  result.other = reader.finish();
  const model::Spec& other = *result.other;

  const Scope::Frame frame(terms_.scope);
  for (size_t i = 0; i < other.enumerations.size(); ++i) {
    if (i == other.players && !spec_.players) continue;
    const Type type = counterpart({Type::Kind::enumeration, i}, other, path.span);
    const std::vector<std::string>& members = other.enumerations[i].members;
    for (size_t member = 0; member < members.size(); ++member) {
      if (terms_.scope.find(members[member]) != nullptr) continue;
      terms_.scope.bind({members[member], path.span},
                        make_literal(type, static_cast<int64_t>(member), path.span));
    }
  }
  terms_.typing.match_members_by_name = true;
  std::set<std::string> mapped;
  for (const syntax::Mapping& each : written.mappings) {
    if (!mapped.insert(each.target.text).second)
      fail(each.target.span, fmt::format("`{}` is mapped twice", each.target.text));
    for (const syntax::Mapping& cells : written_out(each, other))
      result.mappings.push_back(mapping(cells, other));
  }
  terms_.typing.match_members_by_name = false;
  for (const std::string& name : mappable_names(other)) {
    if (mapped.contains(name)) continue;
    fail(written.statement, fmt::format("the map gives no value to `{}` of {}", name, path.text),
         "`by` lists every parameter and variable of the other spec");
  }
}

model::Mapping Elaborator::mapping(const syntax::Mapping& written, const model::Spec& other) {
  const syntax::Name& target = written.target;
  const std::optional<size_t> parameter = place_named(other.parameters, target.text);
  const std::optional<size_t> variable = place_named(other.variables, target.text);
  if (!parameter && !variable) {
    fail(target.span, fmt::format("the other spec has no variable or parameter `{}`", target.text),
         syntax::did_you_mean(target.text, mappable_names(other)));
  }
  model::Mapping result;
  result.to_parameter = parameter.has_value();
  result.target = parameter.value_or(variable.value_or(0));
  const std::vector<Binder> indices =
      parameter ? other.parameters[result.target].indices : other.variables[result.target].indices;
  if (indices.size() != written.indices.size()) {
    fail(target.span, fmt::format("`{}` takes {}, not {}", target.text,
                                  counted(indices.size(), "index", "indices"), written.indices.size()));
  }
  const Scope::Frame frame(terms_.scope);
  terms_.require_distinct(written.indices);
  for (size_t i = 0; i < indices.size(); ++i) {
    const syntax::Name& name = written.indices[i];
    result.indices.push_back(
        terms_.bind(name, whole_domain(counterpart(indices[i].domain->type, other, name.span), name.span)));
  }
  terms_.place = parameter ? Place{access::none, "the map to a parameter"} : Place{access::rules, "the map"};
  const DomainPtr& domain = !parameter        ? other.variables[result.target].domain
                            : indices.empty() ? other.parameters[result.target].domain
                                              : other.parameters[result.target].cell;
  result.value = terms_.expression(written.value, counterpart(domain->type, other, target.span));
  return result;
}

// The type here whose values stand for those of the other spec's type, position for position.
Type Elaborator::counterpart(const Type& type, const model::Spec& other, const Span& span) {
  if (type.is_collection()) return collection_type(type.kind, counterpart(*type.element, other, span));
  if (type.kind == Type::Kind::text) fail(span, "text cannot be mapped to another spec");
  if (type.kind != Type::Kind::enumeration) return type;
  if (type.enumeration == other.players) return terms_.player_type(span);
  const model::Enumeration& wanted = other.enumerations[type.enumeration];
  for (size_t i = 0; i < spec_.enumerations.size(); ++i) {
    if (spec_.enumerations[i].members == wanted.members) return {Type::Kind::enumeration, i};
  }
  spec_.enumerations.push_back({other.name + "." + wanted.name, wanted.members});
  return {Type::Kind::enumeration, spec_.enumerations.size() - 1};
}

}  // namespace pagoda::elaborate
