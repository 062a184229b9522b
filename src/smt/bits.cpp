#include "smt/bits.hpp"

#include <algorithm>
#include <map>

#include "logic/traverse.hpp"

namespace pagoda::smt {
namespace {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t widest_vector = 256;

size_t digits_of(const mpz_class& value) { return mpz_sizeinbase(value.get_mpz_t(), 2); }

// For each term that the formulas bound on both sides, a bound on its absolute value.
std::map<Term, mpz_class> stated_magnitudes(const Terms& formulas) {
  std::map<Term, mpz_class> above;  // term <= value
  for (const Term& formula : formulas) {
    if ((!formula.is(Op::less_equal) && !formula.is(Op::equal)) || formula[0].sort() != Sort::integer)
      continue;
    above.emplace(formula[0], formula[1].value().get_num());
    if (formula.is(Op::equal)) above.emplace(-formula[0], -formula[1].value().get_num());
  }
  std::map<Term, mpz_class> magnitudes;
  for (const auto& [term, high] : above) {
    const auto low = above.find(-term);
    if (low != above.end()) magnitudes[term] = std::max<mpz_class>(abs(high), abs(low->second));
  }
  return magnitudes;
}

std::optional<mpz_class> magnitude_of(const Term& term, const std::map<Term, mpz_class>& known) {
  if (term.is_constant()) return abs(term.value().get_num());
  if (term.is(Op::variable) || term.is(Op::application)) {
    return known.contains(term) ? std::optional(known.at(term)) : std::nullopt;
  }
  if ((term.is(Op::modulo) || term.is(Op::floor_divide)) && !term[1].is_constant()) return std::nullopt;
  // A quotient, a remainder or a conditional is at most the sum of its arguments too.
  mpz_class bound = term.is(Op::multiply) ? 1 : 0;
  for (const Term& part : term.arguments()) {
    if (part.sort() != Sort::integer) continue;
    bound = term.is(Op::multiply) ? mpz_class(bound * known.at(part)) : mpz_class(bound + known.at(part));
  }
  return term.is(Op::bitwise_xor) ? mpz_class(1) << digits_of(bound) : bound;
}

std::string nested(const std::string& name, const std::vector<std::string>& arguments) {
  std::string text;
  for (size_t i = 1; i < arguments.size(); ++i) text += "(" + name + " ";
  text += arguments[0];
  for (size_t i = 1; i < arguments.size(); ++i) text += " " + arguments[i] + ")";
  return text;
}

}  // namespace

size_t exact_width(const Terms& formulas) {
  const auto anywhere = [&](Op op) {
    return std::any_of(formulas.begin(), formulas.end(),
                       [&](const Term& formula) { return formula.has(op); });
  };
  if (!anywhere(Op::bitwise_xor) || anywhere(Op::forall) || anywhere(Op::exists)) return 0;
  std::map<Term, mpz_class> known = stated_magnitudes(formulas);
  size_t width = 0;
  for (const Term& term : logic::collect(formulas, [](const Term& t) { return t.sort() != Sort::boolean; })) {
    const auto magnitude = term.sort() == Sort::integer ? magnitude_of(term, known) : std::nullopt;
    if (!magnitude || digits_of(*magnitude) >= widest_vector) return 0;
    known[term] = *magnitude;
    width = std::max(width, digits_of(*magnitude) + 1);
  }
  return width;
}

std::string bits_text(const mpz_class& value, size_t width) {
  const mpz_class wrapped = value < 0 ? mpz_class(value + (mpz_class(1) << width)) : value;
  return "(_ bv" + wrapped.get_str() + " " + std::to_string(width) + ")";
}

std::optional<std::string> bits_operation(Op op, const std::vector<std::string>& arguments) {
  switch (op) {
    case Op::less_equal: return nested("bvsle", arguments);
    case Op::add: return nested("bvadd", arguments);
    case Op::multiply: return nested("bvmul", arguments);
    case Op::bitwise_xor: return nested("bvxor", arguments);
    case Op::modulo: return nested("bvsmod", arguments);
    case Op::floor_divide:
      return "(let ((a " + arguments[0] + ") (b " + arguments[1] + ")) (bvsdiv (bvsub a (bvsmod a b)) b))";
    default: return std::nullopt;
  }
}

}  // namespace pagoda::smt
