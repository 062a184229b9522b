#include <doctest/doctest.h>

#include "questions.hpp"

// Each rule proves a true claim. Each nearly true one must fail, and at the obligation that is there for it.
using pagoda::testing::by_rule;
using pagoda::testing::last_claim;

namespace {

const std::string evens = "var x: int = 0\nmove up { x += 2 }\n";
const std::string heap = "param N in 1..\nvar n: 0.. = N\nmove take when n > 0 { n -= 1 }\n";

}  // namespace

TEST_CASE("well_formed meets each kind of fault") {
  CHECK(by_rule(heap, "well_formed") == "proved");
  CHECK(by_rule("var n: 0.. = 5\nmove take { n -= 1 }", "well_formed") == "move take");
  CHECK(by_rule("var n: 0..9 = 5\nmove m { n += 1; require n < 9 }", "well_formed") == "move m");
  CHECK(by_rule("param N in 0..\nvar n: 1.. = N", "well_formed") == "start");
  CHECK(by_rule("var n: 0..\ninit 6 // n > 1", "well_formed") == "start");
  CHECK(by_rule("param N in 0..\nconst K = 6 // N\nvar n: int = 0", "well_formed") == "instance");
  CHECK(by_rule("param N in 0..\nassume 6 // N > 0\nassume N > 0\nvar n: int = 0", "well_formed") ==
        "proved");
  CHECK(by_rule("var n: 0..\nmove m(k in 0..6//n) { n = k }", "well_formed") == "arguments of m");
  CHECK(by_rule("players A, B\nvar n: 0..\nwin A when 6 // n == 1", "well_formed") == "end rules");
  CHECK(by_rule("players A, B\nvar n: 0..\nstuck wins when 6 // n == 1", "well_formed") == "stuck rules");
}

TEST_CASE("well_formed may use a safety lemma, but not one about being stuck") {
  const auto with = [](const std::string& lemma) {
    auto question = last_claim(
        "var x: int = 0\nvar y: int = 0\nmove m { x += 2; y = 6 // (x - 1) }\nclaim lemma: " + lemma);
    question.claim = question.spec->claims[0];
    question.facts = {{1}};
    return by_rule(question, "well_formed");
  };
  CHECK(with("always x % 2 == 0") == "proved");
  CHECK(with("always x >= -1") == "move m");
  CHECK(with("always x % 2 == 0 and not stuck") == "refused");
}

TEST_CASE("initially") {
  CHECK(by_rule(heap + "claim c: initially n >= 1", "initially") == "proved");
  CHECK(by_rule(heap + "claim c: initially n > 1", "initially") == "start");
  CHECK(by_rule(heap + "claim c: initially 0 * (1 // (n - 1)) == 0", "initially") == "value");
  CHECK(by_rule(heap + "claim c for 1 // (N - 1) >= 0: initially n >= 1", "initially") == "for");
}

TEST_CASE("induction needs its base, its step and a value") {
  CHECK(by_rule(evens + "claim c: always x % 2 == 0", "induction") == "proved");
  CHECK(by_rule(evens + "claim c: always x % 2 == 1", "induction") == "start");
  CHECK(by_rule(evens + "claim c: never x == 4", "induction") == "move up");
  CHECK(by_rule(evens + "claim c: always 0 // (x - 4) == 0 or true", "induction") == "value: move up");
  CHECK(by_rule(evens + "claim c: always 0 // (x - 4) == 0 or true", "induction", {"depth=0"}) == "value");
}

TEST_CASE("induction over two moves has two base cases") {
  const std::string swap = "var x: int = 0\nvar y: int = 1\nmove swap { x, y = y, x }\n";
  CHECK(by_rule(swap + "claim c: always x <= 1", "induction") == "move swap");
  CHECK(by_rule(swap + "claim c: always x <= 1", "induction", {"depth=2"}) == "proved");
  CHECK(by_rule(swap + "claim c: always x == 0", "induction", {"depth=2"}) == "after move 1");
}

TEST_CASE("a lemma is used only if proved, and only within its scope") {
  const std::string lemma = heap + "claim small for N < 5: always n < 5\n";
  CHECK(by_rule(lemma + "claim c for N < 4: always n < 6", "induction", {"depth=0"}) == "proved");
  CHECK(by_rule(lemma + "claim c: always n < 6", "induction", {"depth=0"}) == "any state");
  CHECK(by_rule(heap + "claim first: initially n > 0\nclaim c: always n > 0", "induction", {"depth=0"}) ==
        "any state");
  auto question = last_claim(lemma + "claim c for N < 4: always n < 6");
  question.facts.clear();
  CHECK_THROWS(pagoda::rules::obligations(question, {"induction", {}, {"small"}}));
  CHECK_THROWS(pagoda::rules::obligations(question, {"wishing"}));
  CHECK_THROWS(pagoda::rules::obligations(question, {"initially"}));
}

TEST_CASE("a term that hides a size may name nothing but the sizes") {
  const auto question = last_claim(
      "var n: 0..\ndef f(k: 0..): int by k = if k <= 0 then 7 else f(k - 1)\nclaim c: initially f(n) "
      "== 8");
  const auto with = [&](const std::string& argument) {
    return pagoda::rules::obligations(question, {"initially", {"size=7", argument}});
  };
  CHECK_NOTHROW(with("numeral=(ite (= $@size7 7) 7 8)"));
  // This would make the def's own equation say that f(0) is 1 + f(0).
  CHECK_THROWS(with("numeral=(ite (= $@size7 7) 7 (+ 1 ($#f. 0)))"));
  CHECK_THROWS(with("numeral=(ite (= $@size7 7) 7 n)"));
  CHECK_THROWS(with("given=(or (= $@size7 7) (= n 0))"));
}

TEST_CASE("a monovariant bounds a quantity by its start, but not strictly") {
  const std::string lemma = heap + "claim falls: decreases n\n";
  CHECK(by_rule(lemma + "claim c: always n <= N", "induction", {"depth=0"}) == "proved");
  CHECK(by_rule(lemma + "claim c: always n < N", "induction", {"depth=0"}) == "any state");
}

TEST_CASE("a lemma about one kind of move says nothing of another") {
  const std::string game = evens + "move down { x -= 2 }\nclaim ups: step after up: x' > x\n";
  CHECK(by_rule(game + "claim c: increases x", "step") == "move down");
}

TEST_CASE("the cases of the parameters cover them all") {
  const std::string game = "param N in 1..4\nparam B in bool\nvar x: int = N + int(B)\n";
  CHECK(by_rule(game + "claim c: initially x <= 5", "initially", {"cases"}) == "proved");
  CHECK(by_rule(game + "claim c: initially x < 5", "initially", {"cases"}) == "N = 4, B = true: start");
  CHECK(by_rule(game + "claim c: initially x > 1", "initially", {"cases"}) == "N = 1, B = false: start");
}

TEST_CASE("step") {
  CHECK(by_rule(evens + "claim c: invariant x % 2", "step") == "proved");
  CHECK(by_rule(evens + "claim c: increases x // 3", "step") == "move up");
  CHECK(by_rule(evens + "claim c: nondecreasing x // 3", "step") == "proved");
  CHECK(by_rule(evens + "claim c: invariant 0 * (1 // x)", "step") == "value");
  CHECK(by_rule(evens + "claim c: step 0 * (1 // x) == 0", "step") == "value on up");
}

TEST_CASE("a loop is summed up only if its rounds are independent") {
  const std::string row = "param N in 2..\nvar a[i in 0..N]: int = i\n";
  CHECK(by_rule(row + "move m { for i in 1..N { a[i - 1] = a[i] } }\nclaim c: step a'[1] == a[2]", "step") ==
        "proved");
  CHECK(by_rule(row + "move m { for i in 1..N { a[i] = a[i - 1] } }\nclaim c: step a'[2] == a[1]", "step") ==
        "loops of m");
}

TEST_CASE("a recursive def is unfolded, and must descend") {
  const std::string sum = "def t(k: 0..): int by k = if k == 0 then 0 else k + t(k - 1)\n";
  CHECK(by_rule(heap + sum + "claim c: step t(n) == t(n') + n", "step") == "proved");
  CHECK(by_rule(heap + sum + "claim c: step t(n) == t(n') + 1", "step") == "move take");
  CHECK(by_rule(heap + "def f(k: int): int by k = 1 + f(k)\nclaim c: initially f(n) == 7", "initially") ==
        "value");
}

TEST_CASE("a path stays inside its domain") {
  CHECK(by_rule(evens + "claim c: initially path(u, v in 0..4: v == u + 2; x, 4)", "initially") == "proved");
  CHECK(by_rule(evens + "claim c: initially path(u, v in 0..4: v == u + 5 or v == u - 4; x, 1)",
                "initially") == "start");
  CHECK(by_rule(evens + "claim c: initially path(u, v in 1..4: true; x, x)", "initially") == "value");
}

TEST_CASE("descent needs a fall and a floor") {
  CHECK(by_rule(heap + "claim c: terminates by n", "descent") == "proved");
  CHECK(by_rule(heap + "claim c: terminates by n // 2", "descent") == "measure take");
  CHECK(by_rule(evens + "claim c: terminates by -x", "descent") == "floor");
  CHECK(by_rule("var r: real = 1\nmove m { r = r / 2 }\nclaim l: decreases r\nclaim c: terminates", "descent",
                {"measure=l"}) == "floor");
  const std::string box =
      "var a: 0..\nvar b: 0..\nmove big(k in 0..) when a > 0 { a -= 1; b += k }\nmove small when b > 0 { b "
      "-= 1 }\n";
  CHECK(by_rule(box + "claim c: terminates by a, b", "descent") == "proved");
  CHECK(by_rule(box + "claim c: terminates by b, a", "descent") == "measure big");
  CHECK(by_rule(heap + "claim l for N < 5: terminates\nclaim c: terminates", "descent", {"ends=l"}) ==
        "ends");
  CHECK(by_rule(evens + "claim l: always x >= 0\nclaim c: terminates", "descent", {"ends=l"}) == "refused");
}

TEST_CASE("descent counts moves, and finds how play ends") {
  CHECK(by_rule(heap + "claim c: terminates by n after exactly N moves", "descent") == "proved");
  CHECK(by_rule(heap + "claim c: terminates by n within N - 1 moves", "descent") == "room for take");
  CHECK(by_rule(heap + "claim c: terminates by n after exactly N + 1 moves", "descent") == "end");
  CHECK(by_rule(heap + "claim c: terminates by 2 * n after exactly 2 * N moves", "descent") ==
        "measure take");
  CHECK(by_rule("var n: 0..0\nclaim c: terminates by n within -1 moves", "descent") == "count");
  CHECK(by_rule(heap + "claim c: finally n == 0 by n", "descent", {"depth=0"}) == "proved");
  CHECK(by_rule(heap + "claim c: finally n == 1 by n", "descent", {"depth=0"}) == "any state");
}

TEST_CASE("line") {
  CHECK(by_rule(heap + "claim c for N > 1: line take, take ends n == N - 2", "line") == "proved");
  CHECK(by_rule(heap + "claim c: line take, take", "line") == "move 2");
  CHECK(by_rule(heap + "claim c: line take ends n > 0", "line") == "end");
  CHECK(by_rule("var n: 0..\nmove take { n -= 1 }\nclaim c: line take", "line") == "move 1");
  CHECK(by_rule("param N in 0..\nvar n: 1.. = N\nmove up { n += 1 }\nclaim c: line up", "line") == "start");
}

TEST_CASE("approach") {
  const std::string ends = heap + "claim l: terminates by n\n";
  CHECK(by_rule(ends + "claim c: reachable n == 0", "approach", {"ends=l"}) == "proved");
  CHECK(by_rule(ends + "claim c: reachable n == 2", "approach", {"ends=l"}) == "next move");
  CHECK(by_rule(ends + "claim c: reachable n == 0 after N moves", "approach", {"measure=l"}) == "proved");
  CHECK(by_rule(ends + "claim c: reachable n == 0 after N - 1 moves", "approach", {"measure=l"}) ==
        "first start");
  CHECK(by_rule(ends + "claim c: reachable n == 0 after N + 1 moves", "approach", {"measure=l"}) ==
        "distance at start");
  CHECK(by_rule(ends + "claim c: reachable n <= 1 after N moves", "approach", {"measure=l"}) ==
        "distance at goal");
  CHECK(by_rule(heap + "move all when n > 0 { n = 0 }\nclaim l: terminates by n\nclaim c: reachable n == 0 "
                       "after N moves",
                "approach", {"measure=l"}) == "distance all");
  CHECK(by_rule(ends + "claim c: reachable n == 0 iff N > 1", "approach", {"ends=l"}) == "move take");
  CHECK(by_rule(heap + "init n > 1\nclaim l: terminates\nclaim c: reachable n == 0", "approach",
                {"ends=l"}) == "first start");
  CHECK(by_rule(heap + "claim l for N > 1: reachable n == 2\nclaim c: reachable n >= 2", "approach",
                {"reached=l"}) == "covered");
  CHECK(by_rule(heap + "claim l: reachable n == 1\nclaim c: reachable n >= 2", "approach", {"reached=l"}) ==
        "same goal");
}

TEST_CASE("a refutation's witness must be a real play within the claim's scope") {
  const std::string claim = heap + "claim c for N != 3: always n > 0";
  CHECK(by_rule(claim, "counterexample", {"parameter=1", "move=take"}) == "proved");
  CHECK(by_rule(claim, "counterexample", {"parameter=2", "move=take"}) == "failure");
  CHECK(by_rule(claim, "counterexample", {"parameter=1", "move=take", "move=take"}) == "move 2");
  CHECK(by_rule(claim, "counterexample", {"parameter=3", "move=take", "move=take", "move=take"}) ==
        "instance");
  CHECK(by_rule("var n: int\ninit n > 0\nclaim c: always n > 0", "counterexample", {"cell=0"}) == "start");
  CHECK(by_rule(heap + "claim c: initially n > 0", "counterexample", {"parameter=1", "move=take"}) ==
        "refused");
}

TEST_CASE("endless and unreachable") {
  CHECK(by_rule(evens + "claim c: terminates", "endless") == "proved");
  CHECK(by_rule(heap + "claim c: terminates", "endless", {"parameter=1"}) == "recurrence");
  CHECK(by_rule(heap + "claim c: terminates", "endless", {"parameter=1", "repeat=take"}) == "recurrence");
  CHECK(by_rule("var x: int = 0\nmove up when x > 0 { x += 1 }\nclaim c: terminates", "endless",
                {"repeat=up"}) == "entry");
  CHECK(by_rule(evens + "claim c: reachable x % 2 == 1", "unreachable") == "proved");
  CHECK(by_rule(evens + "claim c: reachable x == 4", "unreachable") == "move up");
  CHECK(by_rule(heap + "claim c: reachable n >= 2 iff N >= 2", "unreachable", {"parameter=1"}) == "iff");
}
