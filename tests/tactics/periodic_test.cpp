#include "tactics/periodic.hpp"

#include <doctest/doctest.h>

#include "logic/random_terms.hpp"

namespace pagoda::tactics {
namespace {

using logic::Term;

Term random_linear(testing::RandomTerms& random) {
  return logic::parse("(+ (* " + random.constant() + " a) (* " + random.constant() + " b) " +
                      random.constant() + ")");
}

// A condition that holds at the point, and at few others.
Term true_at(testing::RandomTerms& random, const logic::Model& point, bool may_divide) {
  Term term = random_linear(random);
  const Term divisor = logic::integer(2 + random.below(6));
  const int shape = random.below(5);
  if (shape == 0) term = logic::modulo(term, divisor);
  if (shape == 1 && may_divide) term = logic::floor_divide(term, divisor) + logic::parse("b");
  if (shape == 2) term = logic::absolute(term) - logic::parse("a");
  const Term value = point.evaluate(term);
  const int test = random.below(4);
  if (test == 0) return logic::not_equal(term, value + logic::integer(1));
  if (test == 1) return logic::less_equal(term, value);
  return test == 2 ? logic::less_equal(value, term) : logic::equal(term, value);
}

}  // namespace

TEST_CASE("`periodic` misses no solution, however few there are, and its own are real") {
  testing::RandomTerms random(5);
  for (int round = 0; round < 600; ++round) {
    logic::Model point;
    for (const char* name : {"a", "b"})
      point.variables[logic::parse(name)] = logic::integer(random.below(61) - 30);
    logic::Terms conditions(5);
    for (size_t i = 0; i < conditions.size(); ++i) conditions[i] = true_at(random, point, i == 0);
    const Term formula = logic::logical_and(conditions);
    INFO(logic::print(formula));
    const std::optional<logic::Model> model = periodic_model(formula);
    REQUIRE(model);
    CHECK(model->evaluate(formula).is_true());
  }
}

TEST_CASE("`periodic` shows that there is no solution, or refuses") {
  CHECK_FALSE(periodic_model(logic::parse("(and (= (% (+ a b) 6) 1) (= (% (- a b) 4) 2))")));
  CHECK_FALSE(periodic_model(logic::parse("(and (< (* 3 a) (* 7 b)) (< (* 7 b) (* 3 (// (* 2 a) 2))))")));
  CHECK_THROWS_AS(periodic_model(logic::parse("(= (* a b) 7)")), Unsupported);
  CHECK_THROWS_AS(periodic_model(logic::parse("(= (% a b) 7)")), Unsupported);
  CHECK_THROWS_AS(periodic_model(logic::parse("(= (% a 3) (f a))")), Unsupported);
  CHECK_THROWS_AS(periodic_model(logic::parse("(= a 4294967296)")), Unsupported);
}

}  // namespace pagoda::tactics
