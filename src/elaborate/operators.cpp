#include "elaborate/operators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "elaborate/scope.hpp"

namespace pagoda::elaborate {
namespace {

ExprPtr negation(const ExprPtr& condition, const Span& span) {
  return make(Op::logical_not, bool_type, {condition}, span);
}

ExprPtr comparison(Typing& typing, const std::string& op, std::vector<ExprPtr> sides, const Span& span) {
  if (op == "==" || op == "!=") {
    typing.unify(sides);
    const ExprPtr equal = make(Op::equal, bool_type, std::move(sides), span);
    return op == "==" ? equal : negation(equal, span);
  }
  for (const ExprPtr& side : sides) typing.number(side);
  typing.unify(sides);
  if (op[0] == '>') std::swap(sides[0], sides[1]);
  return make(op.size() == 1 ? Op::less : Op::less_equal, bool_type, std::move(sides), span);
}

size_t nesting_of(const Type& type) { return type.is_collection() ? 1 + nesting_of(*type.element) : 0; }

// Beside a collection, one item stands for the collection of just that item.
ExprPtr on_collections(Typing& typing, const syntax::Name& op, std::vector<ExprPtr> sides, const Span& span) {
  const Type whole = sides[nesting_of(sides[0]->type) >= nesting_of(sides[1]->type) ? 0 : 1]->type;
  for (ExprPtr& side : sides) {
    if (nesting_of(side->type) == nesting_of(whole) || typing.fits(side, whole)) continue;
    side = make(Op::collection, collection_type(whole.kind, side->type), {side}, side->span);
  }
  const Type type = typing.unify(sides);
  if (op.text == "-" && type.kind == Type::Kind::sequence) {
    fail(op.span, "`-` takes items out of a bag, not a sequence", "write `s[i..j] = []` to delete a part");
  }
  return make(op.text == "+" ? Op::join : Op::remove, type, std::move(sides), span);
}

ExprPtr on_type(Typing& typing, Op op, const Type& type, std::vector<ExprPtr> sides, const Span& span) {
  for (ExprPtr& side : sides) side = typing.convert(side, type);
  return make(op, type, std::move(sides), span);
}

}  // namespace

ExprPtr apply_binary(Typing& typing, const syntax::Name& op, const ExprPtr& left, const ExprPtr& right,
                     const Span& span) {
  static const std::map<std::string, Op> logical = {
      {"and", Op::logical_and}, {"or", Op::logical_or}, {"->", Op::implies}, {"<->", Op::iff}};
  static const std::map<std::string, Op> integral = {
      {"//", Op::floor_divide}, {"%", Op::modulo}, {"xor", Op::bitwise_xor}};
  static const std::map<std::string, Op> numeric = {{"+", Op::add}, {"-", Op::subtract}, {"*", Op::multiply}};
  const std::string& word = op.text;
  std::vector<ExprPtr> sides = {left, right};
  if ((word == "xor" || word == "^") && left->type == bool_type) {
    fail(op.span, fmt::format("`{}` works on numbers, not on bools", word),
         "write `P != Q` for \"just one holds\"");
  }
  if (logical.contains(word)) return on_type(typing, logical.at(word), bool_type, sides, span);
  if (integral.contains(word)) return on_type(typing, integral.at(word), int_type, sides, span);
  if (word == "/") return on_type(typing, Op::divide, real_type, sides, span);
  if (word == "^")
    return make(Op::power, typing.number(left)->type, {left, typing.convert(right, int_type)}, span);
  if (!numeric.contains(word)) return comparison(typing, word, sides, span);
  if (word != "*" && (left->type.is_collection() || right->type.is_collection())) {
    return on_collections(typing, op, sides, span);
  }
  for (const ExprPtr& side : sides) typing.number(side);
  const Type type = typing.unify(sides);
  return make(numeric.at(word), type, sides, span);
}

ExprPtr apply_associative(Typing& typing, const std::string& op, std::vector<ExprPtr> terms,
                          const Span& span) {
  static const std::map<std::string, Op> associative = {{"and", Op::logical_and},
                                                        {"or", Op::logical_or},
                                                        {"+", Op::add},
                                                        {"*", Op::multiply},
                                                        {"xor", Op::bitwise_xor}};
  const bool logical = op == "and" || op == "or";
  const auto suits = [&](const ExprPtr& term) {
    return logical ? term->type == bool_type : (op == "xor" ? term->type == int_type : is_number(term->type));
  };
  if (!associative.contains(op) || !std::all_of(terms.begin(), terms.end(), suits)) return nullptr;
  const Type type = typing.unify(terms);
  return make_joined(associative.at(op), type, terms, span);
}

ExprPtr apply_prefix(Typing& typing, const std::string& op, const ExprPtr& operand, const Span& span) {
  if (op == "not") return negation(typing.convert(operand, bool_type), span);
  typing.number(operand);
  if (operand->op == Op::literal) return make_literal(operand->type, -operand->value.number(), span);
  return make(Op::negate, operand->type, {operand}, span);
}

ExprPtr apply_member(Typing& typing, const ExprPtr& value, const DomainPtr& domain, const Span& span) {
  if (typing.fits(value, domain->type)) return make_member(typing.convert(value, domain->type), domain, span);
  if (domain->kind == Domain::Kind::set) {
    std::vector<ExprPtr> all = domain->members;
    all.insert(all.begin(), value);
    const Type type = typing.unify(all);
    return make_member(all[0], set_domain(type, {all.begin() + 1, all.end()}, domain->span), span);
  }
  if (value->type != real_type || domain->type != int_type)
    typing.mismatch(value, typing.a(domain->type), domain->type);
  if (domain->kind == Domain::Kind::range) {
    fail(value->span, "a range holds only ints, but this is a real",
         "for an interval of reals, write `a <= x <= b`");
  }
  const ExprPtr rounded = make(Op::floor, int_type, {value}, span);
  return conjoin({comparison(typing, "==", {rounded, value}, span), make_member(rounded, domain, span)},
                 span);
}

ExprPtr size_of(const ExprPtr& collection, const Span& span) {
  return make(Op::size, int_type, {collection}, span);
}

ExprPtr slice_of(const ExprPtr& sequence, const ExprPtr& low, const ExprPtr& high, const Span& span) {
  return make(Op::slice, sequence->type,
              {sequence, low, high ? make_offset(high, 1) : size_of(sequence, span)}, span);
}

}  // namespace pagoda::elaborate
