#include "smt/solver.hpp"

#include <doctest/doctest.h>

#include "logic/goals.hpp"
#include "logic/random_terms.hpp"
#include "smt/logic_line.hpp"

namespace pagoda::smt {
namespace {

using logic::Term;
using Status = Answer::Status;
const Deadline ample;

Answer ask(const std::vector<std::string>& formulas) {
  return solve(query(testing::goal_of(formulas)), ample);
}

TEST_CASE("division rounds down for every sign, and is total") {
  for (const int a : {-7, 7}) {
    for (const int b : {-2, 0, 2}) {
      const Term quotient = logic::floor_divide(logic::integer(a), logic::integer(b));
      const Term remainder = logic::modulo(logic::integer(a), logic::integer(b));
      CHECK(ask({"(= a " + std::to_string(a) + ")", "(= b " + std::to_string(b) + ")",
                 "(and (= (// a b) " + print(quotient) + ") (= (% a b) " + print(remainder) + "))"})
                .is_unsat());
    }
  }
  CHECK(ask({"(= y:real 0)", "(= (/ 1 y:real) 0)"}).is_unsat());
}

TEST_CASE("a script never rules out a formula's true value") {
  testing::RandomTerms random(5);
  for (int round = 0; round < 120; ++round) {
    random.linear = round % 2 == 0;
    const Term formula = logic::parse(random.formula(2));
    const logic::Model model = random.model();
    logic::Goal goal;
    for (const auto& [variable, value] : model.variables) {
      if (logic::contains(formula, variable)) goal.assume(logic::equal(variable, value));
    }
    goal.assume(logic::equal(formula, model.evaluate(formula)));
    INFO(print(goal));
    const Status status = solve(script(goal), {}, Deadline().limited_to(0.5e6)).status;
    CHECK(status != Status::unsat);
    CHECK(status != Status::error);
  }
}

TEST_CASE("a script declares a logic that allows what it uses, and Z3 still takes a linear one for linear") {
  struct Case {
    std::string formula, declared, in_effect;
  };
  for (const Case& each : std::vector<Case>{{"(<= (* 2 a) b)", "QF_LIA", "QF_LIA"},
                                            {"(<= (% a 3) b)", "QF_NIA", "QF_LIA"},
                                            {"(<= (// a 3) b)", "QF_NIA", "QF_LIA"},
                                            {"(<= (// a -3) b)", "QF_NIA", "QF_LIA"},
                                            {"(<= (// a b) b)", "QF_NIA", "QF_NIA"},
                                            {"(<= (* a b) 7)", "QF_NIA", "QF_NIA"},
                                            {"(<= (% (gcd a b) 3) b)", "QF_UFNIA", "QF_UFLIA"},
                                            {"(<= (* 2 (gcd a b)) (* 3 b))", "QF_AUFLIA", "QF_AUFLIA"},
                                            {"(<= x:real y:real)", "QF_LRA", "QF_LRA"},
                                            {"(<= (* 3 x:real) 1)", "QF_NRA", "QF_LRA"},
                                            {"(<= (/ 1 x:real) y:real)", "QF_NRA", "QF_NRA"},
                                            {"(<= x:real (% a 2))", "ALL", "ALL"}}) {
    const std::string text = script(testing::goal_of({each.formula}));
    INFO(text);
    CHECK(text.starts_with("(set-logic " + each.declared + ")"));
    CHECK(logic_in_effect(text) == each.in_effect);
  }
}

TEST_CASE("a strict parser takes every script") {
  testing::RandomTerms random(11);
  for (int round = 0; round < 60; ++round) {
    random.linear = round % 2 == 0;
    const std::string text = script(testing::goal_of({random.formula(2)}));
    INFO(text);
    CHECK(solve(text, {"sh", "-c", "cvc5 --lang=smt2 --strict-parsing --parse-only && echo unsat"}, ample)
              .detail == "");
    const bool divides = text.find("(div ") != std::string::npos || text.find("(mod ") != std::string::npos;
    CHECK(!(divides && text.find("LIA)") != std::string::npos));
  }
}

TEST_CASE("bounded xor is exact, and does not wrap") {
  const std::string bounds = "(and (<= 0 a) (<= a 255) (<= 0 b) (<= b 255))";
  CHECK(ask({bounds, "(<= (xor a b) (+ a b))"}).is_unsat());
  const Answer answer = ask({bounds, "(< (+ (xor a b) (* a b)) 65025)"});
  REQUIRE(answer.model);
  CHECK(answer.model->evaluate(logic::parse("(+ a b)")) == logic::integer(510));
}

TEST_CASE("a model gives algebraic numbers exactly") {
  const Answer answer = ask({"(= (* x:real x:real) 2)", "(< x:real 0)"});
  REQUIRE(answer.model);
  CHECK(answer.model->evaluate(logic::parse("x:real")) == logic::parse("(root 1 -2 0 1)"));
}

TEST_CASE("no name reaches the script") {
  logic::Goal goal;
  goal.assume(logic::variable("p) (assert false", logic::Sort::boolean));
  CHECK(script(goal).find("false") == std::string::npos);
  CHECK(solve(script(goal), {}, ample).status == Status::sat);
}

TEST_CASE("only a clean unsat counts") {
  const auto status_of = [](const std::string& program) {
    return solve("", {"sh", "-c", program}, ample).status;
  };
  CHECK(status_of("echo unsat") == Status::unsat);
  CHECK(status_of("echo '(error \"x\")'; echo unsat") == Status::error);
  CHECK(status_of("echo unsat; echo oops >&2") == Status::error);
  CHECK(status_of("echo unsat; exit 1") == Status::error);
  CHECK(status_of("echo unsat; kill -9 $$") == Status::error);
  CHECK(status_of("true") == Status::error);
  CHECK(solve("", {"sh", "-c", "echo unsat; sleep 60"}, Deadline::after(0.2)).status == Status::timed_out);
  CHECK(solve("", {"no-such-solver"}, ample).status == Status::error);
  CHECK(solve("(set-logic ALL)(assert (oops))(assert false)(check-sat)", {}, ample).status == Status::error);
}

}  // namespace
}  // namespace pagoda::smt
