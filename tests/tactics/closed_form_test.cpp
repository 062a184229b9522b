#include "tactics/sums/closed_form.hpp"

#include <doctest/doctest.h>

#include <random>

#include "logic/model.hpp"
#include "logic/text.hpp"
#include "tactics/sums/sums.hpp"

using namespace pagoda;
using logic::Term;

namespace {

// Sums over x and y whose bounds, conditions and terms read the parameters m and n.
class RandomSums {
 public:
  std::string box() {
    return "(and (<= " + pick({"0", "-1", "m", "(- 1 n)"}) + " x) (<= x " +
           pick({"n", "(+ n 1)", "(* 2 n)"}) + ") (<= " + pick({"0", "1", "x", "m"}) + " y) (<= y " +
           pick({"n", "(- n 1)", "(+ x m)"}) + "))";
  }

  std::string term(int depth) {
    if (depth == 0) {
      return pick({"1", "x", "(- y 2)", "n", "(% (+ x y) 3)", "(// y 2)", "(abs (- x y))", "(^ -1 y)",
                   "(% (* x y) 2)", "(^ 1/2 (- x y))", "(^ -2/3 (abs y))", "(^ 2 (abs x))"});
    }
    const std::string shape = pick({"+", "*", "ite", "ite"});
    const std::string head = shape == "ite" ? "ite " + test() : shape;
    const std::string first = term(depth - 1);
    return "(" + head + " " + first + " " + term(0) + ")";
  }

 private:
  std::string test() {
    return pick({"(<= (+ x y) n)", "(< (* 2 y) x)", "(= x y)", "(= (* 2 y) (+ x m))", "(and (= x m) (= y 1))",
                 "(= (% (- x y) 2) 0)", "(>= (* 3 x) (+ n 1))", "(or (= x 0) (= y n))"});
  }
  std::string pick(const std::vector<std::string>& options) { return options[random_() % options.size()]; }

  std::mt19937 random_{7};
};

logic::Model with_sizes(long m, long n) {
  return {{{logic::parse("m"), logic::integer(m)}, {logic::parse("n"), logic::integer(n)}}, {}};
}

Term value_of(const tactics::sums::ClosedForm& form) {
  logic::Terms parts = {logic::real(0)};
  for (const auto& [guard, piece] : form.value) {
    parts.push_back(logic::conditional(guard, piece.term(logic::Sort::real), logic::real(0)));
  }
  return logic::add(parts);
}

tactics::sums::ClosedForm closed(const std::string& sum) {
  return tactics::sums::closed_form(logic::parse(sum));
}

}  // namespace

TEST_CASE("a closed form equals the sum written out") {
  RandomSums random;
  for (int round = 0; round < 60; ++round) {
    const std::string box = random.box();
    const std::string text = "(sum (x y) " + box + " " + random.term(round % 3) + ")";
    CAPTURE(text);
    const Term value = value_of(closed(text));
    for (const auto& [m, n] : {std::pair(0, -1), {-2, 0}, {1, 3}, {2, 4}, {-1, 5}}) {
      const logic::Model model = with_sizes(m, n);
      CHECK(logic::print(model.evaluate(value)) ==
            logic::print(logic::to_real(model.evaluate(logic::parse(text)))));
    }
  }
}

TEST_CASE("taking out updates and trimming ranges keep the value of a sum") {
  RandomSums random;
  for (int round = 0; round < 40; ++round) {
    const std::string box = random.box();
    const Term sum = logic::parse("(sum (x y) " + box + " " + random.term(2) + ")");
    CAPTURE(logic::print(sum));
    for (const auto& [m, n] : {std::pair(0, -1), {1, 3}, {-1, 2}}) {
      const logic::Model model = with_sizes(m, n);
      const logic::Goal goal = {{}, logic::equal(sum, model.evaluate(sum))};
      CHECK(model.evaluate(tactics::sums::sum_updates(goal, {"1"}).at(0).conclusion).is_true());
      CHECK(model.evaluate(tactics::sums::fold_trim(goal, {"(- n 2)", "1"}).at(0).conclusion).is_true());
      CHECK(model.evaluate(tactics::sums::fold_trim(goal, {"2", "-1"}).at(0).conclusion).is_true());
    }
  }
}

TEST_CASE("infinite geometric sums are exact") {
  const auto plane = closed("(sum (x y) true (^ 1/2 (+ (abs x) (abs (- y 5)))))");
  CHECK(plane.premise.is_true());
  CHECK(value_of(plane) == logic::real(9));
  CHECK(value_of(closed("(sum (x) (>= x 0) (* x x (^ -1/2 x)))")) == logic::real(mpq_class(-2, 27)));
}

TEST_CASE("a sum that does not converge absolutely has a false premise") {
  for (const char* sum : {"(sum (x) (>= x 0) (^ 2.0 x))", "(sum (x) (<= x 0) (^ 1/2 x))",
                          "(sum (x) (>= x 0) 1)", "(sum (x) (>= x 0) (^ -1 x))", "(sum (x) true (^ 1/2 x))",
                          "(sum (x y) (and (>= x 0) (<= 0 y) (<= y 1)) (- (* 2 y) 1))"}) {
    CAPTURE(sum);
    CHECK(closed(sum).premise.is_false());
  }
}

TEST_CASE("an int to a negative power is no step of a geometric series") {
  CHECK(with_sizes(0, 3).evaluate(closed("(sum (x) (and (<= -1 x) (<= x n)) (^ 2 x))").premise).is_false());
  CHECK(with_sizes(0, 3)
            .evaluate(closed("(sum (x) (and (<= -1 x) (<= x n)) (^ (to_real m) x))").premise)
            .is_false());
}
