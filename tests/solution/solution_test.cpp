#include <doctest/doctest.h>

#include "check/check.hpp"
#include "elaborate/load.hpp"
#include "solution/arguments/arguments.hpp"
#include "solution/handouts.hpp"
#include "solution/reasoning/reasoning.hpp"
#include "solution/render/escape.hpp"
#include "solution/render/render.hpp"

namespace pagoda::solution {
namespace {

evidence::SpecResult checked(const std::string& text, check::Engine engine = check::Engine::smt) {
  check::Options options;
  options.engine = engine;
  options.timeout = 120;
  return check::check_spec(elaborate::load_text(text), options);
}

// The solution of the last claim, on one line.
std::string written(const std::string& text, check::Engine engine = check::Engine::smt) {
  const evidence::SpecResult results = checked(text, engine);
  std::string all;
  for (const char letter :
       report::joined(Handouts({}).text(results, results.claims.back(), {.width = 2000}), " ")) {
    if (letter != ' ' || !all.ends_with(' ')) all += letter;
  }
  return all;
}

void check_has(const std::string& text, const std::vector<std::string>& parts) {
  INFO(text);
  for (const std::string& part : parts) CHECK_MESSAGE(text.find(part) != std::string::npos, part);
  CHECK(text.find("solver") == std::string::npos);
}

const std::string heaps = R"(game Heaps
var a: 0.. = 5
var b: 0.. = 0
move shift(k in 1..3) when k <= a { a -= k; b += 2 * k }
claim kept: invariant 2 * a + b
)";

TEST_CASE("a wrong line is caught") {
  const evidence::SpecResult results = checked(heaps);
  Algebra algebra(*results.spec);
  Desk desk(algebra, results, results.claims.back(), {});
  Scene scene = Scene::anywhere(desk);
  const ExprPtr k = local(scene.fix(arguments_of(algebra, {}, 0))[0]);
  scene.make(0, {k});
  const ExprPtr a = variable(algebra.spec(), 0);

  SUBCASE("against the move") {
    CHECK(scene.check(equal(primed(a), a - k)));
    CHECK_FALSE(scene.check(equal(primed(a), a - number(1))));
  }
  SUBCASE("at the end of a calculation, which is then not shown") {
    CHECK(calculation(scene, primed(a) - a, {-k}));
    CHECK_FALSE(calculation(scene, primed(a) - a, {-k, k}));
  }
  SUBCASE("in the middle of one, where it is left out") {
    const auto lines = calculation(scene, primed(a) - a, {k + number(7), -k});
    REQUIRE(lines);
    REQUIRE(lines->lines.size() == 1);
    CHECK(plain_text(lines->lines[0].right) == "−k");
  }
  SUBCASE("among the facts, which is then not cited") {
    scene.suggest(less(number(9), a));
    CHECK(scene.seems(less(number(8), a)));
    CHECK_FALSE(argue(scene, less(number(8), a)));
  }
}

TEST_CASE("an invariant is followed through a move") {
  check_has(written(heaps), {"Set a to a − k", "I = 2a + b", "I′ − I = 2(a − k) + (b + 2k) − 2a − b = 0"});
}

TEST_CASE("a bound on the moves that search proved gets a counting argument") {
  const std::string lamps = R"(game Lamps
var lit[i in 1..6]: bool = true
move pair(i in 1..5) when lit[i] and lit[i + 1] { lit[i] = false; lit[i + 1] = false }
)";
  const std::string dark = "claim dark: reachable forall(i in 1..6: not lit[i]) after 3 moves";
  check_has(written(lamps + dark, check::Engine::search), {"At the start S = 6", "at most 2·2 = 4"});
  check_has(written(lamps + "claim short: terminates within 3 moves", check::Engine::search),
            {"Every move lowers S by at least 2", "no play has more than 3 moves"});

  // The shortest play makes no use of this move, which lowers the count by more.
  const std::string jumps = written(
      lamps + "move middle when lit[2] and lit[3] and lit[4] { for i in 2..4 { lit[i] = false } }\n" + dark,
      check::Engine::search);
  check_has(jumps, {"search"});
  CHECK(jumps.find("No move lowers") == std::string::npos);
}

TEST_CASE("a round of a loop ends in the fall of its measure") {
  check_has(written(R"(game Lift
param To in 1.. search 1..3
var at: 1.. = 1
move up { at += 3 }
move down when at - 2 >= 1 { at -= 2 }
claim there: line while at != To by abs(at - To) keeping at <= To { up, down } ends at == To)"),
            {"lowers |at − To|", "The moves up, down are legal", "= −1 < 0"});
}

TEST_CASE("a solution has just the lemmas that its proof needs") {
  const std::string text = written(R"(game Pairs
var n: 0.. = 6
move take when n >= 2 { n -= 2 }
move put { n += 4 }
claim unused: always n != 77
claim parity: invariant n % 2
claim one_left: never n % 4 == 1 using unused, parity)");
  INFO(text);
  CHECK(text.find("77") == std::string::npos);
  CHECK(text.find("Conclusion.") != std::string::npos);
}

TEST_CASE("a sum over a bag is split by cases, and compared with the start") {
  check_has(written(R"(game Board
var board: bag of 0.. = {i for i in 1..10}
move replace(a, b from board) { board += abs(a - b) }
claim parity: invariant sum(board) % 2
claim odd: never board == {0} using parity)"),
            {"Lemma 1.", "= −2b", "= −2a", "S_start = 55", "contradict"});
}

TEST_CASE("the winning move is named where the proof only says that there is one") {
  check_has(written(R"(game Take
players A, B
param K in 1.. search 1..4
var n: 0.. search 0..30
move take(k in 1..K) when k <= n { n -= k }
claim lost: losing iff n % (K + 1) == 0 by n)"),
            {"Play take(n mod (K + 1))", "every move lowers n"});
}

TEST_CASE("a mirror strategy is legal, keeps its symmetry, and ends") {
  check_has(written(R"(game Row
players A, B
param N in 1.. search 1..3
var up[1..2*N]: bool = true
move take(i in 1..2*N) when up[i] { up[i] = false }
strategy mirror for B { after take(i) play take(2 * N + 1 - i) }
claim copies: B wins with mirror keeping forall(i in 1..2*N: up[i] == up[2 * N + 1 - i]) by count(i in 1..2*N: up[i]))"),
            {"Play take(2N + 1 − i)", "legal", "None of these cells has changed", "= −2"});
}

TEST_CASE("the highest binary digit is cited only where a nim-sum is to fall") {
  const std::string nim = R"(game Nim
players A, B
var a: 0.. search 0..7
var b: 0.. search 0..7
move left(k in 1..a) { a -= k }
move right(k in 1..b) { b -= k }
claim value: grundy a xor b by a + b)";
  check_has(written(nim), {"highest binary digit", "Play left(a − (b ⊕ v))"});

  const evidence::SpecResult results = checked(nim);
  Algebra algebra(*results.spec);
  Desk desk(algebra, results, results.claims.back(), {});
  const Scene scene = Scene::anywhere(desk);
  const ExprPtr sum = apply(Op::bitwise_xor, {variable(algebra.spec(), 0), variable(algebra.spec(), 1)});
  CHECK(lowering_for(scene.assuming(less(number(2), sum)), equal(sum, number(2))));
  CHECK_FALSE(lowering_for(scene.assuming(negation(equal(sum, number(2)))), equal(sum, number(2))));
}

TEST_CASE("a product telescopes, and the last item of a bag is named") {
  check_has(written(R"(game Board
param N in 1.. search 1..3
var board: bag of real = {1 / i for i in 1..N}
move merge(a, b from board) { board += a + b + a * b }
claim kept: always product(x in board: 1 + x) == N + 1
claim left: finally board == {N} by size(board) using kept)"),
            {"taking in one more", "board = {z}"});
}

TEST_CASE("a bound on a recursive def gets its own induction") {
  check_has(written(R"(game Digits
var n: 0.. search 0..30
def total(m: 0..): int by m = if m == 0 then 0 else m % 10 + total(m // 10)
move lower when n >= 10 { n -= total(n) }
claim ends: terminates by n)"),
            {"induction along the definition"});
}

TEST_CASE("a loop that sweeps a row is followed, and its moves are counted") {
  check_has(written(R"(game Lamps
param N in 1.. search 1..3
var on[1..N]: bool = false
move flip(i in 1..N) { on[i] = not on[i] }
claim lit: reachable count(i in 1..N: on[i]) == N after N moves with for i in 1..N { flip(i) })"),
            {"before the round for i", "gives at most N moves"});
}

TEST_CASE("a compound claim has a bound and a construction") {
  check_has(written(R"(game Walk
param N in 0.. search 0..4
var x: 0..N = 0
move step when x < N { x += 1 }
claim farthest: greatest x is N)"),
            {"Part 1.", "Part 2.", "Play step"});
}

TEST_CASE("a search says that it is one, and gives its table") {
  check_has(written(R"(game Small
players A, B
var n: 0..7
move take(k in 1..2) when k <= n { n -= k }
claim lost: losing iff n % 3 == 0)",
                    check::Engine::search),
            {"exhaustive search", "The lost positions are: n = 0; n = 3; n = 6.", "n = 5 take(2) n = 3"});
}

TEST_CASE("a strategy with memory is told, however its claim was decided") {
  const auto echo = [](const std::string& total) {
    return R"(game Echo players A, B
var n: 0..8 = 8
move take(k in 1..3) when k <= n { n -= k }
strategy counting for B { var rounds: 0..2 = 0  after take(k) play take()" +
           total + R"( - k) { rounds += 1 } }
claim fours: B wins with counting keeping n == 8 - 4 * rounds)";
  };
  check_has(written(echo("4"), check::Engine::search), {"set rounds to rounds + 1", "exhaustive search"});
  check_has(written(echo("5"), check::Engine::search), {"set rounds to rounds + 1", "No: it is false"});
  check_has(written(echo("4") + " by n"), {"set rounds to rounds + 1", "4·rounds", "B: take("});
}

TEST_CASE("a measure may be all the cells of an array") {
  const std::string text = written(R"(game Sorting
param N in 1.. search 1..3
var row[0..N-1]: 1.. search 1..3
move swap(i in 0..N-2) when row[i] > row[i + 1] { row[i], row[i + 1] = row[i + 1], row[i] }
claim ends: terminates)");
  CHECK(text.find("Conclusion.") != std::string::npos);
}

const std::string kayles = R"(game Kayles
players A, B
param N in 1.. search 1..4
var rows: bag of 1.. = {N}
move bowl(n from rows, k in 1..2, left in 0..n - k) {
  if left > 0 { rows += left }
  if n - k - left > 0 { rows += n - k - left }
}
)";

TEST_CASE("a period comes with its table and its theorem") {
  check_has(written(kayles + "claim values: grundy ?", check::Engine::both),
            {"least number that is not of the form", "1 2 8 1 4 7 2 1 8 2 7 4",
             "g(n + 12) = g(n) for 71 ≤ n < 156", "156 ≥ 71 + 71 + 12 + 2", "never 0"});
}

TEST_CASE("a sum gives its parts, their xor and a winning move") {
  check_has(written(R"(game Heaps
players A, B
var heap[i in 1..5]: 0..200 = 100 + 11 * i
move take(i in 1..5, k in 1..3) when k <= heap[i] { heap[i] -= k }
claim first: A wins)",
                    check::Engine::search),
            {"heap[1] = 111 3", "3 xor 2 xor 1 xor 0 xor 3 = 3", "A winning move is take(1, 3)"});
}

TEST_CASE("pruned search gives a first move, and says what it leaves out") {
  check_has(written(R"(game Domineering
players V, H
var free[0..5, 0..5]: bool = true
move upright(x in 0..5, y in 0..4) by V when free[x, y] and free[x, y + 1] { free[x, y] = false; free[x, y + 1] = false }
move flat(x in 0..4, y in 0..5) by H when free[x, y] and free[x + 1, y] { free[x, y] = false; free[x + 1, y] = false }
claim first: V wins)",
                    check::Engine::search),
            {"first good move", "V begins with upright(", "H has no move", "no proof to check by hand"});
}

TEST_CASE("a shortest play says what rules out a shorter one") {
  check_has(written(R"(game Pancakes
var s: seq of 1..12 = [7, 2, 11, 4, 9, 1, 6, 3, 10, 5, 8, 12]
move flip(k in 2..12) { s[0..k-1] = reverse(s[0..k-1]) }
claim fewest: reachable s == sorted(s) after 12 moves)",
                    check::Engine::search),
            {"12 flip(", "That no play is shorter rests on a search", "lower bound"});
}

TEST_CASE("with no time left, a solution is brief, and a refutation keeps its play") {
  const evidence::SpecResult results =
      checked(heaps + "claim small: always b < 6 expect refuted", check::Engine::both);
  const report::Patience patience(Deadline().within(0));
  const auto text = [&](size_t claim) {
    return report::joined(Handouts({}).text(results, results.claims[claim], {.width = 2000}), " ");
  };
  CHECK(text(1).find("checked by the solver") != std::string::npos);
  CHECK(text(2).find("shift(3)") != std::string::npos);
}

TEST_CASE("a line of the terminal ends outside brackets") {
  const Math plus{Math::Kind::operation, "+"}, x{Math::Kind::name, "x"}, bar{Math::Kind::sign, "|"};
  const Math term{Math::Kind::fenced, {}, {bar, {Math::Kind::row, {}, {x, plus, x, plus, x}}, bar}};
  const Math sum{Math::Kind::row, {}, {term, plus, term, plus, term, plus, term, plus, term, plus, term}};
  for (size_t width = 30; width < 60; ++width) {
    const report::Lines lines = terminal_lines({"", {}, {}, {}, {paragraph(sum)}}, false, {.width = width});
    CHECK(lines.size() > 1);
    for (const std::string& line : lines) CHECK(std::ranges::count(line, '|') % 2 == 0);
  }
}

TEST_CASE("a refutation shows its play") {
  check_has(written(heaps + "claim small: always b < 6 expect refuted", check::Engine::both),
            {"Is it true that", "shift(3) a = 2, b = 6", "No: it is false"});
}

TEST_CASE("in a page, text stays text, formulas are MathML, and each hint is inside the last") {
  const evidence::SpecResult results = checked("# <script>1</script>\n" + heaps);
  pugi::xml_document page;
  Handouts({}).html(report::html::Element(page.append_child("main")), results, results.claims.back());
  CHECK(page.select_nodes("//script").empty());
  CHECK_FALSE(page.select_nodes("//p[contains(., '<script>1</script>')]").empty());
  CHECK_FALSE(page.select_nodes("//div[@class='calculation']//math/mi").empty());
  CHECK(page.select_nodes("//details[@class='hint']/details[@class='hint']").size() == 1);
  CHECK(page.select_nodes("//details[@open]").empty());
}

TEST_CASE("LaTeX gets any text as ASCII") {
  CHECK(latex_text("a_b 5% \\x é α 中") ==
        R"(a\_b 5\% \ensuremath{\backslash}x \'{e} \ensuremath{\alpha} {[}U+4E2D{]})");
}

}  // namespace
}  // namespace pagoda::solution
