#include <doctest/doctest.h>

#include "logic/algebraic.hpp"
#include "logic/binder.hpp"
#include "logic/polynomial.hpp"
#include "logic/random_terms.hpp"
#include "logic/sexpr.hpp"
#include "support/errors.hpp"

namespace pagoda::logic {
namespace {

using Values = std::map<std::string, mpq_class>;

mpq_class floored_quotient(const mpq_class& a, const mpq_class& b) { return b == 0 ? 0 : round_down(a / b); }

// The meaning of a term's text, with no builder involved. Truth is 1.
mpq_class meaning(const Sexpr& text, Values values, const Lambda& f) {
  if (!text.is_list) return values.contains(text.word) ? values.at(text.word) : mpq_class(text.word);
  const std::string& op = text.at(0).word;
  if (op == "forall" || op == "exists") {
    int count = 0;
    for (int value = -1; value <= 1; ++value) {
      values[text.at(1).at(0).word] = value;
      count += meaning(text.at(2), values, f) != 0 ? 1 : 0;
    }
    return count >= (op == "forall" ? 3 : 1);
  }
  const mpq_class a = meaning(text.at(1), values, f);
  if (op == "not") return a == 0;
  if (op == "floor") return round_down(a);
  if (op == "f") return f({integer(a.get_num())}).value();
  if (op == "ite") return meaning(text.at(a != 0 ? 2 : 3), values, f);
  const mpq_class b = meaning(text.at(2), values, f);
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*" || op == "and") return a * b;
  if (op == "/") return b == 0 ? b : mpq_class(a / b);
  if (op == "//") return floored_quotient(a, b);
  if (op == "%") return a - b * floored_quotient(a, b);
  if (op == "xor") return mpz_class(a.get_num() ^ b.get_num());
  if (op == "gcd") return mpz_class(gcd(a.get_num(), b.get_num()));
  if (op == "^") return b <= 0 ? mpq_class(1) : b == 1 ? a : mpq_class(a * a);
  if (op == "or") return a != 0 || b != 0;
  if (op == "=>") return a == 0 || b != 0;
  return op == "=" ? a == b : op == "<" ? a < b : a <= b;
}

TEST_CASE("building, expanding, printing and reading keep a term's meaning") {
  testing::RandomTerms random(1);
  for (int round = 0; round < 1500; ++round) {
    const std::string text = round % 2 == 0 ? random.formula(3) : random.integer(4);
    CAPTURE(text);
    const Term term = parse(text);
    REQUIRE(parse(print(parse(print(term)))) == parse(print(term)));
    for (const Term& form : {term, expand(term), parse(print(term))}) {
      const Model model = random.model();
      Values values;
      for (const auto& [variable, value] : model.variables) values[print(variable)] = value.value();
      const Term value = model.evaluate(form);
      REQUIRE(value.is_constant());
      REQUIRE(value.value() == meaning(read_sexprs(text).at(0), values, model.functions.begin()->second));
    }
  }
}

TEST_CASE("the names of bound variables do not matter, and none is captured") {
  CHECK(parse("(forall (i) (exists (j) (< (f i) (g j))))") ==
        parse("(forall (j) (exists (i) (< (f j) (g i))))"));
  const Term total = parse("(sum (i) (< i n) (* i (f n)))");
  CHECK(substitute(total, {{parse("n"), parse("i")}}) == parse("(sum (k) (< k i) (* k (f i)))"));
}

TEST_CASE("sums that differ in more than their outer parts have different shapes") {
  const auto shape = [](const char* text) { return skeleton(parse(text)).shape; };
  CHECK(shape("(sum (i) (< i n) (f i))") == shape("(sum (j) (< j m) (f j))"));
  CHECK(shape("(sum (i) (< i n) (f i))") != shape("(sum (i) (< i n) (g i))"));
  CHECK(shape("(sum (i) (< i n) (f i n n))") != shape("(sum (i) (< i n) (f i n m))"));
}

TEST_CASE("arithmetic with an algebraic constant is exact") {
  const Term w = algebraic({-1, 1, 1}, 1);
  CHECK(w * w + w == real(1));
  CHECK(divide(real(1), w) == w + real(1));
  CHECK(power(w, integer(-5)) == real(8) + real(5) * w);
  CHECK(floor(integer(1000000000) * w) == integer(618033988));
  CHECK(less(real(mpq_class(832040, 1346269)), w).is_true());
  CHECK(less(algebraic({-1, 1, 1}, 0), real(-1)).is_true());
  CHECK_THROWS_AS(algebraic({1, 0, 1}, 0), Unsupported);
  CHECK_THROWS_AS(algebraic({1, 2, 1}, 0), Unsupported);
}

TEST_CASE("any name survives printing") {
  for (const char* name : {"", "and", "7", "a b)", "ж", "x:real", "?0", "&0", "$x", "root"}) {
    const Term term = Function{name, {Sort::real}, Sort::boolean}({variable(name, Sort::integer)});
    CHECK(parse(print(term)) == term);
  }
}

TEST_CASE("text that is no term is refused") {
  for (const std::string text :
       {"", "(", ")", "()", "a b", "(+ a true)", "(not 1)", "1/0", "?0", "(% x:real 2)", "(forall (i))",
        "(root)", "(ite a b c)", "(let (a) a)", "(path (u) true 0 1)"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse(text), Unsupported);
  }
  CHECK_THROWS_AS(parse(std::string(100000, '(')), Unsupported);
}

TEST_CASE("evaluation gives up on nested binders with very many cases") {
  const Term nested = parse(
      "(sum (i) (and (<= 0 i) (<= i 900)) (sum (j) (and (<= 0 j) (<= j (+ i 900))) "
      "(sum (k) (and (<= 0 k) (<= k (+ i j))) k)))");
  CHECK(Model{}.evaluate(nested).has(Op::sum));
}

}  // namespace
}  // namespace pagoda::logic
