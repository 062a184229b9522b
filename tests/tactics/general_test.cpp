#include <doctest/doctest.h>

#include <algorithm>

#include "logic/goals.hpp"
#include "logic/random_terms.hpp"
#include "smt/solver.hpp"
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

using logic::Goal;
using logic::Term;

// The tactic is given a false goal: it must refuse, or leave a goal that the solver does not prove.
void must_not_prove(const std::vector<std::string>& formulas, const std::string& name,
                    const Arguments& arguments = {}) {
  const Goal goal = testing::goal_of(formulas);
  INFO(name, "\n", logic::print(goal));
  Goals left;
  try {
    left = tactics::apply(name, arguments, goal);
  } catch (const Unsupported& refusal) {
    REQUIRE_FALSE(std::string_view(refusal.what()).starts_with("there is no tactic"));
    return;
  }
  CHECK(std::any_of(left.begin(), left.end(), [](const Goal& part) {
    return !smt::solve(smt::script(part), {}, Deadline().limited_to(0.25e6)).is_unsat();
  }));
}

TEST_CASE("no tactic on the shape of a goal proves a nearly true one") {
  must_not_prove({"(<= 0 a)", "(and (<= -1 a) (< 0 a))"}, "split");
  must_not_prove({"(!= a 0)"}, "cases", {"(< 0 a)"});
  must_not_prove({"(<= 0 a)", "(<= a 3)", "(!= a 3)"}, "values", {"a", "0", "3"});
  must_not_prove({"(<= a 2)", "(!= a -1)"}, "values", {"a", "0", "3"});
  must_not_prove({"(!= (% a 3) 2)"}, "residues", {"a", "3"});
  must_not_prove({"(<= (* 2 q) a)"}, "residues", {"a", "2"});
  must_not_prove({"(< a b)", "(< a (- b 1))"}, "drop", {"7"});
}

TEST_CASE("no tactic on quantifiers proves a nearly true goal") {
  must_not_prove({"(forall (i) (exists (j) (< (f i) (g j))))", "(exists (j) (forall (i) (< (f i) (g j))))"},
                 "simplify");
  must_not_prove({"(exists (j) (< 0 (f j)))", "(< 0 (f i))"}, "simplify");
  must_not_prove({"(= p:bool (forall (j) (< 0 (f j))))", "(or p:bool (<= (f 0) 0))"}, "simplify");
  must_not_prove({"(<= a 3)", "(!= a 3)", "(< a 2)"}, "simplify");
  must_not_prove({"(< x:real 3)", "(!= x:real 3)", "(<= x:real 2)"}, "simplify");
  must_not_prove({"(< 0 (f 1))"}, "instantiate", {"(forall (i) (< 0 (f i)))", "1"});
  must_not_prove({"(< 0 (f 1))", "(forall (i) (< 0 (f i)))"}, "witness", {"1"});
  must_not_prove({"(< 0 (f 1))", "(forall (i) (< 0 (f i)))"}, "instances", {"(at 0 1)"});
  must_not_prove({"(exists (i) (< 0 (f i)))", "(< 0 (f 1))"}, "instances", {"(at 0 1)"});
  must_not_prove({"(exists (i) (< 0 (f i)))"}, "ground");
  must_not_prove({"(= (f 0) 0)", "(forall (i) (=> (and (<= 0 i) (<= i 1)) (= (f i) 0)))"}, "unroll", {"9"});
  must_not_prove({"(<= 0 (least (i) (<= i 0) (+ i 1)))"}, "extrema");
  must_not_prove({"(< 0 (least (y:real) (< 0 y:real) y:real))"}, "extrema");
  must_not_prove({"(<= (least (i) (and (<= 0 i) (< i n)) (f i)) (f 0))"}, "extrema");
  must_not_prove({"(path (u v) (e:bool u v) a b)", "(or (= a b) (e:bool a b))"}, "paths");
  must_not_prove({"(path (u v) (and (e:bool u v) (< 0 v)) a b)", "(< 0 b)"}, "paths");
  must_not_prove({"(path (u v) (e:bool u v) a b)", "(path (u v) (e:bool v u) a b)"}, "paths");
}

TEST_CASE("no tactic on arithmetic proves a nearly true goal") {
  must_not_prove({"(!= b 0)", "(<= 0 (% a b))"}, "quotients");
  must_not_prove({"(<= 0 b)", "(< (% a b) (+ b 1))"}, "quotients");
  must_not_prove({"(= (* (/ x:real y:real) y:real) x:real)"}, "quotients");
  must_not_prove({"(< (floor x:real) x:real)"}, "quotients");
  must_not_prove({"(= (gcd a b) (^ a b))"}, "opaque");
  must_not_prove({"(= (sum (i) (< i n) (f i)) (sum (i) (< i n) (g i)))"}, "opaque");
  must_not_prove({"(= (// a b) (% a b))"}, "generalise");
  must_not_prove({"(= (* a b) (* a c))"}, "generalise");
  must_not_prove({"(= (% a 7) 3)", "(= (% b 11) 5)", "(!= (- (* 5 a) (* 3 b)) 1001)"}, "periodic");
  must_not_prove({"(< a -40)", "(= (// a 3) (// (+ a 1) 3))"}, "periodic");
  must_not_prove({"(= (* a b) (xor a b))"}, "linearise");
  must_not_prove({"(< (* x:real (root 1 -2 0 1)) 1.4142135)", "(!= x:real 0.9999999)"}, "linearise");
  must_not_prove({"(= (* a a) (* 4 b b))", "(= b 0)"}, "facts", {"(irrational a b 4)"});
  must_not_prove({"(= (* x:real x:real) (* 2 y:real y:real))", "(= y:real 0)"}, "facts",
                 {"(irrational x:real y:real 2)"});
  must_not_prove({"(<= 0 (xor a b))"}, "facts", {"(binary (<= 0 (xor a b)))"});
  must_not_prove({"(<= 0 a)", "(= (% (xor a 1) 18446744073709551616) 0)", "(= a 1)"}, "binary");
  must_not_prove({"(forall (i) (exists (j) (= (f i) j)))", "(forall (i) (= (f i) (f 0)))"}, "binary");
  must_not_prove({"(exists (j) (forall (i) (= (f i) j)))"}, "binary");
}

Goal random_goal(testing::RandomTerms& random) {
  return testing::goal_of({random.formula(1), random.formula(2), random.formula(2)});
}

bool fails(const Goal& goal, const logic::Model& model) {
  return model.evaluate(logic::logical_and(goal.denial())).is_true();
}

// Fresh variables may take any values; the others keep theirs.
bool may_fail(const Goal& goal, const logic::Model& model) {
  if (fails(goal, model)) return true;
  const auto& f = *model.functions.begin();
  const Goal fixed = goal.map([&](const Term& formula) {
    return logic::substitute(logic::substitute(formula, model.variables), f.first, f.second);
  });
  return !smt::solve(smt::script(fixed), {}, Deadline().limited_to(0.1e6)).is_unsat();
}

TEST_CASE("where a random goal fails, so does one that a tactic leaves") {
  testing::RandomTerms random(2);
  int tried = 0;
  while (tried < 25) {
    const Goal goal = random_goal(random);
    const logic::Model model = random.model();
    if (!fails(goal, model)) continue;
    ++tried;
    const std::vector<std::pair<std::string, Arguments>> steps = {
        {"simplify", {}},
        {"split", {}},
        {"ground", {}},
        {"expand", {}},
        {"lift", {}},
        {"quotients", {}},
        {"unroll", {"3"}},
        {"cases", {random.formula(1)}},
        {"values", {random.integer(1), random.constant(), "3"}},
        {"residues", {random.integer(1), "2"}}};
    for (const auto& step : steps) {
      INFO(step.first, "\n", logic::print(goal));
      const Goals left = tactics::apply(step.first, step.second, goal);
      CHECK(std::any_of(left.begin(), left.end(), [&](const Goal& part) { return may_fail(part, model); }));
    }
  }
}

TEST_CASE("every fact is true at random values") {
  testing::RandomTerms random(3);
  for (int round = 0; round < 2000; ++round) {
    for (const auto& [name, arity] : std::map<std::string, size_t>{{"nonnegative", 2},
                                                                   {"positive", 2},
                                                                   {"zero", 2},
                                                                   {"square", 1},
                                                                   {"multiple", 3},
                                                                   {"gcd_divides", 2},
                                                                   {"gcd_greatest", 3},
                                                                   {"gcd_step", 4}}) {
      logic::Terms values(arity);
      for (Term& value : values) value = logic::integer(random.below(13) - 6);
      REQUIRE(statement_of(fact(name, values)).is_true());
    }
  }
}

TEST_CASE("the automaton agrees with evaluation") {
  testing::RandomTerms random(4);
  random.linear = true;
  for (int round = 0; round < 150; ++round) {
    const Term formula = logic::parse(random.formula(2));
    const logic::Model model = random.model();
    logic::Terms here;
    for (const char* name : {"a", "b", "c"})
      here.push_back(logic::equal(logic::parse(name), model.evaluate(logic::parse(name))));
    INFO(logic::print(formula), " at ", logic::print(logic::logical_and(here)));
    CHECK(holds_in_binary(logic::implies(logic::logical_and(here), formula)) ==
          model.evaluate(formula).is_true());
  }
  CHECK(holds_in_binary(
      logic::parse("(exists (k) (and (= (xor k a) (* 1024 b)) (< (* 64 b) (+ (abs k) (abs a) 1))))")));
  CHECK_FALSE(holds_in_binary(logic::parse("(forall (k) (<= k (+ (* 1000 (abs a)) 5)))")));
}

}  // namespace
}  // namespace pagoda::tactics
