#include "logic/operators.hpp"

namespace pagoda::logic {
namespace {

using Kind = OpRow::Kind;

template <Term (*build)(const Term&)>
constexpr OpRow unary(std::string_view word) {
  return {word, Kind::plain, false, 1, [](const Terms& parts) { return build(parts.at(0)); }};
}

template <Term (*build)(const Term&, const Term&)>
constexpr OpRow binary(std::string_view word, bool is_opaque = false) {
  return {word, Kind::plain, is_opaque, 2,
          [](const Terms& parts) { return build(parts.at(0), parts.at(1)); }};
}

constexpr OpRow flat(std::string_view word, Term (*build)(const Terms&)) {
  return {word, Kind::plain, false, 0, build};
}

Term choice_of(const Terms& parts) { return conditional(parts.at(0), parts.at(1), parts.at(2)); }

}  // namespace

// Past the last operator it gives an empty word. The words that start with % are never written.
OpRow row_of(Op op) {
  switch (op) {
    case Op::constant: return {"%constant"};
    case Op::algebraic: return {"root"};
    case Op::variable: return {"%variable"};
    case Op::bound: return {"%bound"};
    case Op::application: return {"%application"};
    case Op::logical_not: return unary<logical_not>("not");
    case Op::logical_and: return flat("and", logical_and);
    case Op::logical_or: return flat("or", logical_or);
    case Op::conditional: return {"ite", Kind::plain, false, 3, choice_of};
    case Op::equal: return binary<equal>("=");
    case Op::less_equal: return binary<less_equal>("<=");
    case Op::less: return binary<less>("<");
    case Op::add: return flat("+", add);
    case Op::multiply: return flat("*", multiply);
    case Op::divide: return binary<divide>("/");
    case Op::floor_divide: return binary<floor_divide>("//");
    case Op::modulo: return binary<modulo>("%");
    case Op::power: return binary<power>("^", true);
    case Op::bitwise_xor: return flat("xor", bitwise_xor);
    case Op::gcd: return binary<gcd>("gcd", true);
    case Op::floor: return unary<floor>("floor");
    case Op::to_real: return unary<to_real>("to_real");
    case Op::forall: return {"forall", Kind::quantifier};
    case Op::exists: return {"exists", Kind::quantifier};
    case Op::sum: return {"sum", Kind::fold, true};
    case Op::product: return {"product", Kind::fold, true};
    case Op::xorsum: return {"xorsum", Kind::fold, true};
    case Op::least: return {"least", Kind::fold, true};
    case Op::greatest: return {"greatest", Kind::fold, true};
    case Op::converges: return {"converges", Kind::fold, true};
    case Op::path: return {"path", Kind::path, true};
  }
  return {};
}

std::vector<Op> ops_where(const std::function<bool(const OpRow&)>& wanted) {
  std::vector<Op> ops;
  for (uint8_t op = 0; !row_of(Op{op}).word.empty(); ++op) {
    if (wanted(row_of(Op{op}))) ops.push_back(Op{op});
  }
  return ops;
}

std::optional<Op> op_named(std::string_view word) {
  const std::vector<Op> named = ops_where([&](const OpRow& row) { return row.word == word; });
  return named.empty() ? std::nullopt : std::optional(named[0]);
}

}  // namespace pagoda::logic
