#include "model/interpreter.hpp"

#include <doctest/doctest.h>

#include <random>

#include "elaborate/load.hpp"
#include "model/describe.hpp"

namespace pagoda::model {
namespace {

Interpreter interpreter_for(const std::string& declarations) {
  return Interpreter(instantiate(elaborate::load_text("game G\n" + declarations), {}));
}

std::vector<State> starts_of(Interpreter& rules, const ExprPtr& wanted = nullptr) {
  std::vector<State> starts;
  rules.for_each_start([&](const State& start) { return starts.push_back(start), true; }, {}, wanted);
  return starts;
}

std::string value_of(const std::string& expression, const std::string& declarations = "var unused: 0..0",
                     const std::vector<std::string>& moves = {}) {
  Interpreter rules = interpreter_for(declarations + "\ndef result = " + expression);
  State state = starts_of(rules).at(0);
  for (const std::string& move : moves)
    state = rules.play(state, parse_action(rules.spec(), move).value()).value();
  const Expr& body = *rules.spec().definitions.back().body;
  return describe(rules.spec(), body.type, rules.evaluate(body, {&state}));
}

const std::string half_plane = R"(
  const w: real where w*w + w == 1 and w > 0
  var peg[x in int, y in int]: bool = y <= 0
  move up(x in int, y in int) when peg[x, y] and peg[x, y+1] and not peg[x, y+2] {
    peg[x, y], peg[x, y+1], peg[x, y+2] = false, false, true
  })";

}  // namespace

TEST_CASE("a fault in any term counts, but not in a branch that is not taken") {
  CHECK_THROWS_AS(value_of("exists(i in 0..2: 4 // (2 - i) == 2)"), Fault);
  CHECK_THROWS_AS(value_of("min(i in 1..0: i)"), Fault);
  CHECK_THROWS_AS(value_of("path(u, v in 0..2: u == 2 and 1 // v == 0; 0, 0)"), Fault);
  CHECK_THROWS_AS(value_of("forall(i in int: i != 7 or 1 // (i - 7) == 0)"), Fault);
  CHECK(value_of("forall(i in 0..2: i == 2 or 4 // (2 - i) >= 2)") == "true");
}

TEST_CASE("infinite sums are exact") {
  CHECK(value_of("sum(i in 0..: 0.5 ^ i)") == "2");
  CHECK(value_of("sum(i in 1..: i * i / 2 ^ i)") == "6");
  CHECK(value_of("sum(i in int where i % 3 == 1: 0.5 ^ abs(i))") == "6/7");
  CHECK(value_of("sum(x in 0..: sum(y in 0..x: 0.5 ^ (x + y)))") == "8/3");
  CHECK(value_of("sum(i in 1..10^12: i)") == "500000000000500000000000");
  const std::string weight = "sum(x in int, y in int where peg[x, y]: w ^ (abs(x) + abs(y - 5)))";
  CHECK(value_of(weight, half_plane) == "1");
  CHECK(value_of(weight, half_plane, {"up(0, -1)"}) == "1");
  CHECK(value_of("count(x in int, y in int: peg[x, y] and not peg[x, y - 1])", half_plane, {"up(3, -1)"}) ==
        "1");
}

TEST_CASE("a sum that does not converge absolutely has no value") {
  CHECK_THROWS_AS(value_of("sum(i in 0..: (-1) ^ i)"), InputError);
  CHECK_THROWS_AS(value_of("sum(i in int: 0.5 ^ i)"), InputError);
  CHECK_THROWS(value_of("sum(x in 0.., y in -x..x: y)"));
  CHECK_THROWS_AS(value_of("sum(i in 1..: 1 / (i * i))"), Unsupported);
}

TEST_CASE("quantifiers and extremes range over all the ints") {
  CHECK(value_of("exists(d in int: forall(x in int, y in int where y <= d: peg[x, y]))", half_plane,
                 {"up(0, -1)"}) == "true");
  CHECK(value_of("max(x in int, y in int where peg[x, y]: y)", half_plane, {"up(9, -1)"}) == "1");
  CHECK(value_of("forall(n in 8..: exists(a in 0.., b in 0..: 3 * a + 5 * b == n))") == "true");
  CHECK(value_of("forall(n in 7..: exists(a in 0.., b in 0..: 3 * a + 5 * b == n))") == "false");
  CHECK(value_of("exists(k in 0..: k * k == 169)") == "true");
}

TEST_CASE("an unbounded binder agrees with the bounded one that it equals") {
  std::mt19937 random(7);
  const auto small = [&] { return "(" + std::to_string(static_cast<int>(random() % 7) - 3) + ")"; };
  const auto linear = [&] { return "(" + small() + " * x + " + small() + " * y + " + small() + ")"; };
  const std::vector<std::string> folds{"sum", "min", "max"};
  for (size_t round = 0; round < 45; ++round) {
    const std::string filter = "(x == 0 and y == 0 or " + linear() + " >= 0 and " + linear() + " % 2 == 0)";
    const std::string body = round % 3 == 0 ? linear() + " * abs(x - y) * 0.5 ^ x" : "x - y + " + small();
    const std::string rest = " where abs(x) <= 4 and abs(y) <= 4 and " + filter + ": " + body + ")";
    INFO(rest);
    CHECK(value_of(folds[round % 3] + "(x in int, y in int" + rest) ==
          value_of(folds[round % 3] + "(x in -4..4, y in -4..4" + rest));
  }
}

TEST_CASE("an algebraic constant must be the only real that fits") {
  CHECK(value_of("r", "const r: real where 1 / r == r - 1 and r > 0 var n: 0..0") == "(1 + √5)/2");
  for (const std::string condition :
       {"r * r == 2", "r * r == -1", "r > 0", "r * r == 2 and r > 0 or r < -5"}) {
    CHECK_THROWS_AS(interpreter_for("const r: real where " + condition + " var n: 0..0"), InputError);
  }
}

TEST_CASE("stores happen at once, the last wins, and each is checked before a later require") {
  const std::string rules =
      "var a[i in 0..1]: 0..5 = i + 1 move m(i in 0..1, j in 0..1) { a[i], a[j] = a[j] + 1, a[i] + 2 }";
  CHECK(value_of("10 * a[0] + a[1]", rules, {"m(0, 1)"}) == "33");
  CHECK(value_of("10 * a[0] + a[1]", rules, {"m(0, 0)"}) == "32");
  CHECK_THROWS_AS(value_of("n", "var n: 0..1 = 1 move m { n += 1; require false }", {"m"}), MoveFault);
}

TEST_CASE("a window hides moves from search but not from `stuck`") {
  Interpreter rules = interpreter_for(
      "var n: 0.. search 0..3 = 0 move m(k in 0.. search 0..3) when k == 50 + n and n == 0 { n = k }");
  const State start = starts_of(rules).at(0);
  CHECK(rules.for_each_move(start, [](const Action&, State&&) { return false; }) == Coverage::partial);
  CHECK(!rules.is_stuck(start));
  const State next = rules.play(start, {0, {50}}).value();
  CHECK(!rules.within_windows(next));
  CHECK(rules.is_stuck(next));
}

TEST_CASE("`from` picks starts outside the window") {
  Interpreter rules = interpreter_for(
      "players A, B var a: 0.. search 0..3 var b: 0.. search 0..3 move m when a > 0 { a -= 1 }"
      " claim c: A wins from a == 10^12 and b in 7..8");
  CHECK(starts_of(rules).size() == 16);
  const std::vector<State> picked = starts_of(rules, rules.spec().claims[1].from);
  REQUIRE(picked.size() == 2);
  CHECK(picked[1].cells == Values{power(Number(10), 12), 8});
  CHECK(rules.is_start(picked[1]));
}

TEST_CASE("gathering stops at the limit on items, not once it has them all") {
  for (const char* gathered : {"size({i for i in 1..10^12})", "size([i for i in 1..10^12 where i > 5])",
                               "mex(i in 1..10^12: gcd(i, 6))"})
    CHECK_THROWS_WITH(value_of(gathered), doctest::Contains("1,048,576 items"));
}

TEST_CASE("a recursive def needs its measure to fall") {
  CHECK(value_of("f(90)", "var n: 0..0 def f(k: 0..): int by k = if k < 2 then k else f(k - 1) + f(k - 2)") ==
        "2880067194370816120");
  CHECK_THROWS_AS(value_of("f(3)", "var n: 0..0 def f(k: 0..): int by k = if k == 0 then 0 else f(k + 1)"),
                  Fault);
  CHECK_THROWS_AS(value_of("f(10^7)", "var n: 0..0 def f(k: 0..): int by k = if k == 0 then 0 else f(k - 1)"),
                  Unsupported);
}

}  // namespace pagoda::model
