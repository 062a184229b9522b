// Each tactic with a true goal that it proves, and a nearly true one that only an unsound step would prove.
#include <doctest/doctest.h>

#include "logic/text.hpp"
#include "planner/search.hpp"

using namespace pagoda;

namespace {

// `@` stands for `truth` or for `slip`, in the arguments and in the goal.
struct Twins {
  std::string tactic;
  tactics::Arguments arguments;
  std::string goal;
  std::string truth;
  std::string slip;
};

std::string filled(std::string text, const std::string& word) {
  const std::pair<std::string, std::string> macros[] = {
      {"@", word},
      {"ROW", "(and (<= 0 i) (< i n))"},
      {"SUM", "(sum (i) (and (<= 0 i) (< i n)) (a i))"},
      {"PRODUCT", "(product (i) (and (<= 0 i) (< i n)) (a i))"},
      {"XOR", "(xorsum (i) (and (<= 0 i) (< i n)) (a i))"}};
  for (const auto& [name, value] : macros) {
    for (size_t at = 0; (at = text.find(name, at)) != std::string::npos;)
      text.replace(at, name.size(), value);
  }
  return text;
}

bool proves(const Twins& twins, const std::string& word) {
  tactics::Arguments arguments = twins.arguments;
  for (std::string& argument : arguments) argument = filled(argument, word);
  const logic::Goal goal = {{}, logic::parse(filled(twins.goal, word))};
  const planner::Search search({}, Deadline());
  const Work work = word == twins.truth ? 5e6 : 0.3e6;
  return search
      .by(twins.tactic, arguments, goal,
          [&](const logic::Goal& left, size_t) { return search.solve(left, work); })
      .proved();
}

// clang-format off
const Twins cases[] = {
    // The cell may lie outside the range; the two cells may be one.
    {"sum_updates", {"0"},
     "(=> @ (= (sum (i) ROW (ite (= i p) (+ (a p) 1) (a i))) (+ SUM 1)))", "(and (<= 0 p) (< p n))", "(<= 0 p)"},
    {"sum_updates", {"0"},
     "(=> (and (<= 0 p) (< p n) (<= 0 q) (< q n) @)"
     " (= (sum (i) ROW (ite (= i p) (+ (a p) 1) (ite (= i q) (- (a q) 1) (a i)))) SUM))", "(!= p q)", "true"},
    // A line of an unbounded sum holds infinitely many terms.
    {"sum_updates", {"1"},
     "(= (sum (i j) (and (<= 0 i) (<= i 1) @) (ite (= i 0) (a j) 0)) (sum (j) @ (a j)))", "(and (<= 0 j) (< j 9))", "(<= 0 j)"},
    {"sum_updates", {"1"},
     "(=> (converges (i j) true (b i j)) (converges (i j) true (ite @ 1 (b i j))))", "(and (= i 0) (= j 0))", "(= i 0)"},
    // Only within 0..n-1 does the index go round the circle just at the end.
    {"sum_updates", {"0"},
     "(=> (> n 0) (= (sum (i) (and (<= @ i) (< i n)) (a (% (+ i 1) n)))"
     " (+ (sum (i) (and (<= @ i) (< i n)) (a (+ i 1))) (a 0) (- (a n)))))", "0", "-2"},
    {"fold_trim", {"(- n 1)", "1"},
     "(=> @ (= (sum (i) (and (<= 0 i) (<= i n)) (a i)) (+ SUM (a n))))", "(>= n 0)", "(>= n -1)"},

    {"sum_witness", {"1", "w", "SUM", "0", "p", "q"},
     "(=> (and (forall (i) (>= (a i) 0)) (<= 0 p) (< p n) (<= 0 q) (< q n) @) (>= SUM (+ (a p) (a q))))",
     "(!= p q)", "true"},
    // The witness must be fresh.
    {"sum_witness", {"1", "w", "SUM", "0"}, "(=> @ (= SUM 0))", "(forall (i) (= (a i) 0))", "(= (a w) 0)"},
    {"sum_witness", {"1", "w", "SUM", "@"},
     "(=> (forall (i) (= (% (a i) 2) 0)) (= (% SUM @) 0))", "2", "4"},
    {"sum_witness", {"1", "w", "(sum (i) true (a i))", "0"},
     "(=> (and @ (forall (i) (>= (a i) 0))) (>= (sum (i) true (a i)) 0))", "(converges (i) true (a i))", "true"},
    // y <= x and x <= y bound neither.
    {"sum_witness", {"2", "v", "w", "(sum (i j) (and (<= i j) (<= j i) @) 1)", "0"},
     "(>= (sum (i j) (and (<= i j) (<= j i) @) 1) 0)", "ROW", "(<= 0 i)"},
    {"product_witness", {"1", "v", "1", "w", "PRODUCT"},
     "(=> (forall (i) (>= (a i) 1)) (@ PRODUCT 1))", ">=", ">"},
    {"product_witness", {"1", "v", "1", "w", "(product (i) true (a i))"},
     "(=> (and @ (forall (i) (>= (a i) 1))) (> (product (i) true (a i)) 0))",
     "(converges (i) true (ite (= (a i) 1) 0 1))", "true"},
    {"xorsum_witness", {"1", "w", "XOR"},
     "(=> (@ XOR 0) (exists (i) (and ROW (< (xor (a i) XOR) (a i)))))", ">", "!="},
    {"fold_compare", {"1", "w", "PRODUCT", "(product (i) ROW (b i))", "0"},
     "(=> (forall (i) (=> (<= @ i) (= (a i) (b i)))) (= PRODUCT (product (i) ROW (b i))))", "0", "1"},
    {"fold_compare", {"1", "w", "(@ (i) ROW (a i))", "(@ (i) ROW (b i))", "3"},
     "(=> (forall (i) (= (% (- (a i) (b i)) 3) 0)) (= (% (- (@ (i) ROW (a i)) (@ (i) ROW (b i))) 3) 0))",
     "product", "xorsum"},
    // Terms that vanish with those of a convergent sum of ints are finitely many; with reals they need not be.
    {"fold_converges", {"1", "w", "(sum (i) true (a i))", "1", "(sum (i) true (b@ i))"},
     "(=> (and (converges (i) true (b@ i)) (forall (i) (=> (= (b@ i) 0) (= (a i) 0)))) (converges (i) true (a i)))",
     "", ":real"},

    {"fold_peel", {"PRODUCT", "p", "q"},
     "(=> (and (= (a p) 2) (= (a q) 2) (<= 0 p) (< p n) (<= 0 q) (< q n) @) (= (% PRODUCT 4) 0))", "(!= p q)", "true"},
    {"fold_peel", {"(product (i) true (a i))", "0"},
     "(=> (and (= (a 0) 0) @) (= (product (i) true (a i)) 0))", "(converges (i) true (ite (= (a i) 1) 0 1))", "true"},
    // Halving the index is no bijection.
    {"fold_rearrange", {"SUM", "(lambda (i) true)", "1", "(lambda (i) (// i @))", "(lambda (i) (* @ i))"},
     "(= SUM (sum (i) (and (<= 0 (* @ i)) (< (* @ i) n)) (a (* @ i))))", "-1", "2"},
    // Parts that overlap share out their terms.
    {"fold_rearrange",
     {"SUM", "(lambda (i) (<= i p))", "1", "(lambda (i) i)", "(lambda (i) i)"},
     "(= SUM (+ (sum (i) (and ROW (<= i p)) (a i)) (sum (i) (and ROW (@ i p)) (a i))))", ">", ">="},
    {"sum_out", {"(sum (i j) (and ROW (<= 0 j) (<= j 2)) (a i))", "1"},
     "(= (sum (i j) (and ROW (<= 0 j) (<= j 2)) (a i)) (sum (i) ROW (* @ (a i))))", "3", "2"},
    {"sum_flatten", {"(sum (i) true (sum (j) true (b i j)))"},
     "(=> @ (= (sum (i) true (sum (j) true (b i j))) (sum (i j) true (b i j))))",
     "(converges (i j) true (b i j))", "(converges (i) true (sum (j) true (b i j)))"},

    {"sum_closed_form", {"1", "s", "(sum (i) ROW 2)"}, "(=> (>= n @) (= (sum (i) ROW 2) (* 2 n)))", "0", "-1"},
    {"sum_closed_form", {"1", "s:real", "(sum (i) (>= i 0) (^ @ i))"},
     "(= (sum (i) (>= i 0) (^ @ i)) (/ 1 (- 1 @)))", "1/2", "2.0"},
    // The start of the induction, its step, the terms outside the bounds, and a range of negative length.
    {"fold_induction", {"1", "k", "(sum (i) ROW 2)", "0", "(max (- n 1) -1)", "(lambda (k) (+ (* 2 k) 2 @))"},
     "(=> (>= n 0) (= (sum (i) ROW 2) (+ (* 2 n) @)))", "0", "1"},
    {"fold_induction", {"1", "k", "(sum (i) ROW 2)", "0", "(max (- n 1) -1)", "(lambda (k) (* @ (+ k 1)))"},
     "(=> (>= n 0) (= (sum (i) ROW 2) (* @ n)))", "2", "3"},
    {"fold_induction", {"1", "k", "(sum (i) ROW 2)", "@", "(max (- n 1) (- @ 1))", "(lambda (k) (* 2 (- (+ k 1) @)))"},
     "(=> (>= n 1) (= (sum (i) ROW 2) (* 2 (- n @))))", "0", "1"},
    {"fold_induction", {"1", "k", "(sum (i) ROW 2)", "0", "@", "(lambda (k) (* 2 (+ k 1)))"},
     "(= (sum (i) ROW 2) (* 2 (+ @ 1)))", "(max (- n 1) -1)", "(- n 1)"},

    {"power_order", {}, "(=> (and (< e f) (>= e @)) (<= (* 2 (^ 2 e)) (^ 2 f)))", "0", "-1"},
    {"power_order", {}, "(=> (and (= (% e 2) 1) (>= e @)) (= (^ -1 e) -1))", "0", "-1"},
    {"power_order", {}, "(=> (@ b:real 0) (> (^ b:real e) 0))", ">", ">="},
    {"power_steps", {"(^ 2 e)", "0", "0", "0"}, "(=> (>= e @) (= (^ 2 (+ e 1)) (* 2 (^ 2 e))))", "0", "-1"},
    {"power_product", {"(^ 2 e)", "(^ 2 f)"},
     "(=> (and (>= e 0) (>= f @)) (= (* (^ 2 e) (^ 2 f)) (^ 2 (+ e f))))", "0", "-1"},
    {"power_residues", {"(^ 2 e)", "12"}, "(=> (and (>= e @) (= (% e 2) 0)) (= (% (^ 2 e) 12) 4))", "1", "0"},
};
// clang-format on

}  // namespace

TEST_CASE("each tactic on sums proves a true goal, and not its nearly true twin") {
  for (const Twins& twins : cases) {
    CAPTURE(twins.tactic);
    CAPTURE(twins.goal);
    CHECK(proves(twins, twins.truth));
    CHECK_FALSE(proves(twins, twins.slip));
  }
}
