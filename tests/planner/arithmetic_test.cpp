#include <doctest/doctest.h>

#include "logic/goals.hpp"
#include "planner/planner.hpp"
#include "smt/solver.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::planner {
namespace {

using Formulas = std::vector<std::string>;
const Options patient{.work = 30e6};

// The proof must replay, with each leaf unsatisfiable.
void proves(const Formulas& formulas) {
  const logic::Goal goal = testing::goal_of(formulas);
  const Outcome outcome = prove(goal, patient, {});
  INFO(logic::print(goal), outcome.reason);
  CHECK(outcome.proved());
  if (!outcome.proved()) return;
  tactics::replay(goal, outcome.proof, [](const logic::Goal& leaf, const evidence::Proof& /*step*/) {
    CHECK(smt::solve(smt::script(leaf), {}, Deadline().limited_to(20e6)).is_unsat());
  });
}

void refutes(const Formulas& formulas) {
  const logic::Goal goal = testing::goal_of(formulas);
  const Outcome outcome = prove(goal, patient, {});
  INFO(logic::print(goal), outcome.reason);
  CHECK(outcome.status == Outcome::Status::countermodel);
  if (outcome.model) CHECK_FALSE(outcome.model->evaluate(logic::logical_and(goal.denial())).is_false());
}

TEST_CASE("linear goals") {
  proves({"(<= a b)", "(< b c)", "(< a c)"});
  refutes({"(<= a b)", "(<= b c)", "(< a c)"});
  proves({"(= (% (- a b) 3) 1)", "(!= (% (- (+ a 2) (- b 1)) 3) 0)"});
}

TEST_CASE("divisors of odd numbers are odd") {
  proves({"(<= 1 d)", "(< d n)", "(= (% n d) 0)", "(= (% n 2) 1)", "(= (% (- n d) 2) 0)"});
  refutes({"(<= 1 d)", "(< d n)", "(= (% n d) 0)", "(!= (% (- n d) 2) (% n 2))"});
  proves(
      {"(<= 1 n)", "(= (% n 2) 0)", "(exists (d) (and (<= 1 d) (< d n) (= (% n d) 0) (= (% (- n d) 2) 1)))"});
}

TEST_CASE("remainders by a parameter") {
  proves({"(<= 1 d)", "(<= d k)", "(<= d n)", "(= (% n (+ k 1)) 0)", "(!= (% (- n d) (+ k 1)) 0)"});
  refutes({"(<= 1 d)", "(<= d (+ k 1))", "(<= d n)", "(= (% n (+ k 1)) 0)", "(!= (% (- n d) (+ k 1)) 0)"});
  proves({"(<= 1 k)", "(<= 0 n)", "(!= (% n (+ k 1)) 0)",
          "(exists (d) (and (<= 1 d) (<= d k) (<= d n) (= (% (- n d) (+ k 1)) 0)))"});
  proves({"(<= 3 n)", "(<= 0 i)", "(< i n)", "(!= (% (+ i 1) n) (% (- i 1) n))"});
  refutes({"(<= 2 n)", "(<= 0 i)", "(< i n)", "(!= (% (+ i 1) n) (% (- i 1) n))"});
  proves({"(< 0 w)", "(<= 0 p)", "(< p (* w h))", "(< (// p w) h)"});
}

TEST_CASE("greatest common divisors") {
  proves({"(<= 1 a)", "(<= 1 b)", "(= (% x (gcd a b)) 0)", "(= (% y (gcd a b)) 0)",
          "(and (= (% (- x (min x (- b y))) (gcd a b)) 0) (= (% (+ y (min x (- b y))) (gcd a b)) 0))"});
  proves({"(= (gcd (- a (* k b)) b) (gcd a b))"});
  proves({"(< 0 b)", "(= (gcd b (% a b)) (gcd a b))"});
  proves({"(= (% a 2) 0)", "(= (% b 2) 0)", "(= (% y (gcd a b)) 0)", "(!= y 1)"});
  refutes({"(< 0 b)", "(< b a)", "(= (gcd (+ a b) (- a b)) (gcd a b))"});
}

std::string golden(const std::string& a, const std::string& b) {
  return "(let ((lo (min " + a + " " + b + ")) (hi (max " + a + " " + b +
         "))) (or (= lo 0) (and (< lo hi) (< (* hi hi) (+ (* hi lo) (* lo lo))))))";
}

TEST_CASE("the golden ratio in Euclid's algorithm") {
  proves({"(< 0 a)", "(< 0 b)", "(<= 1 k)", "(<= (* k b) a)", golden("a", "b"),
          "(not " + golden("(- a (* k b))", "b") + ")"});
  proves({"(<= 0 a)", "(<= 0 b)", "(not " + golden("a", "b") + ")",
          "(or (exists (k) (and (<= 1 k) (<= k a) (< 0 b) (<= (* k b) a) " + golden("(- a (* k b))", "b") +
              "))" + "(exists (k) (and (<= 1 k) (<= k b) (< 0 a) (<= (* k a) b) " +
              golden("a", "(- b (* k a))") + ")))"});
}

TEST_CASE("polynomial inequalities") {
  proves({"(<= (* 2 a b) (+ (* a a) (* b b)))"});
  proves({"(<= (+ (* a b) (* b c) (* c a)) (+ (* a a) (* b b) (* c c)))"});
  proves({"(<= 1 a)", "(<= 1 b)", "(<= (+ a b) (+ (* a b) 1))"});
  refutes({"(<= 1 a)", "(<= 1 b)", "(<= (+ a b) (* a b))"});
  proves({"(= (% (* n (+ n 1) (+ n 2)) 6) 0)"});
  proves({"(!= (% (+ (* a a) (* b b)) 4) 3)"});
  proves({"(< 0 x:real)", "(<= 2 (+ x:real (/ 1 x:real)))"});
  proves({"(<= 1 k)", "(< k (floor (* (+ k 1) (root 1 -1 -1 1))))"});
}

TEST_CASE("xor on naturals of any size") {
  const std::string reply =
      "(or (exists (k) (and (<= 1 k) (<= k a) (= (xor (- a k) b c) 0)))"
      "    (exists (k) (and (<= 1 k) (<= k b) (= (xor a (- b k) c) 0)))";
  proves({"(<= 0 a)", "(<= 0 b)", "(<= 0 c)", "(!= (xor a b c) 0)",
          reply + "(exists (k) (and (<= 1 k) (<= k c) (= (xor a b (- c k)) 0))))"});
  refutes({"(<= 0 a)", "(<= 0 b)", "(<= 0 c)", "(!= (xor a b c) 0)", reply + ")"});
  refutes({"(<= 0 a)", "(<= 0 b)", "(= (% (xor a b) 16) 0)", "(= a b)"});
  proves({"(forall (i) (<= 0 (h i)))", "(= s 0)", "(<= 1 k)", "(<= k (h j))",
          "(< 0 (xor s (h j) (- (h j) k)))"});
  proves({"(forall (i) (<= 0 (h i)))", "(< 0 s)", "(< (xor (h j) s) (h j))",
          "(exists (i k) (and (<= 1 k) (<= k (h i)) (= (xor s (h i) (- (h i) k)) 0)))"});
}

TEST_CASE("a disc that clears the central one clears its own image") {
  proves({"(< 0 r:real)", "(< 0 c:real)", "(<= (^ (+ r:real c:real) 2) (+ (^ x:real 2) (^ y:real 2)))",
          "(<= (^ (* 2 r:real) 2) (+ (^ (* 2 x:real) 2) (^ (* 2 y:real) 2)))"});
}

TEST_CASE("paths and extrema") {
  const auto joined = [](const std::string& link) {
    return "(path (u v) (and (<= 0 u) (<= u n) (<= 0 v) (<= v n) " + link + ") 0 n)";
  };
  proves({joined("(e:bool u v)"), joined("(or (e:bool u v) (= u a))")});
  refutes({"(= n 3)", joined("(or (e:bool u v) (= u a))"), joined("(e:bool u v)")});
  proves({"(= n 4)", joined("(= v (+ u 1))")});
  proves({"(= n 5)", "(not " + joined("(= v (+ u 2))") + ")"});
  proves({"(<= 0 j)", "(< j n)", "(<= (least (i) (and (<= 0 i) (< i n)) (f i)) (f j))"});
}

TEST_CASE("only the labels that a proof needs are reported") {
  logic::Goal goal = testing::goal_of({"(< a c)"});
  goal.assume(logic::parse("(< a b)"), "first").assume(logic::parse("(< 0 (* d d))"), "idle");
  goal.assume(logic::parse("(< b c)"), "second");
  const Outcome outcome = prove(goal, patient, {});
  CHECK(outcome.used == std::vector<std::string>{"first", "second"});
}

TEST_CASE(
    "a goal that Z3 leaves open goes to the other solvers, and the proof names the one that closed it") {
  const logic::Goal cubes = testing::goal_of({"(< 0 a)", "(< 0 b)", "(!= (+ (^ a 3) (^ b 3)) (^ c 3))"});
  CHECK_FALSE(prove(cubes, {.solvers = {{"echo", "unknown"}}, .work = 0.1e6}, {}).proved());
  const Outcome outcome = prove(cubes, {.solvers = {{"false"}, {"echo", "unsat"}}, .work = 0.1e6}, {});
  REQUIRE(outcome.proved());
  tactics::replay(cubes, outcome.proof, [](const logic::Goal& /*leaf*/, const evidence::Proof& step) {
    CHECK(step.solver == "echo unsat");
  });
}

TEST_CASE("models have small values and functions") {
  const Outcome outcome =
      find_model({logic::parse("(< (f a) (f (+ a 1)))"), logic::parse("(< 3 a)")}, patient, {});
  REQUIRE(outcome.status == Outcome::Status::countermodel);
  CHECK(outcome.model->evaluate(logic::parse("(and (<= a 8) (< (f a) (f (+ a 1))))")).is_true());
  CHECK(find_model({logic::parse("(< (* a a) 0)")}, patient, {}).proved());
}

}  // namespace
}  // namespace pagoda::planner
