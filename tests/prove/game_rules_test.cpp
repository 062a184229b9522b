#include <doctest/doctest.h>

#include "questions.hpp"

using pagoda::testing::by_rule;

namespace {

const std::string pile = "players A, B\nvar n: 0..\n";
const std::string take = pile + "move take(k in 1..2) when k <= n { n -= k }\n";
const std::string to_three = take + "strategy s for A { play take(n % 3) }\n";
const std::string solved = take + "claim l: losing iff n % 3 == 0\n";
const std::string climb = pile + "move up { n += 1 }\n";

}  // namespace

TEST_CASE("kernel needs no way within, a way in, and an end") {
  CHECK(by_rule(take + "claim c: losing iff n % 3 == 0 by n", "kernel") == "proved");
  CHECK(by_rule(take + "claim c: losing iff n % 2 == 0 by n", "kernel") == "move take(2)");
  CHECK(by_rule(take + "claim c: losing iff n % 4 == 0 by n", "kernel") == "way in");
  CHECK(by_rule(take + "claim c: losing iff n % 3 == 1 by n", "kernel") == "way in");
  CHECK(by_rule(climb + "claim c: losing iff n % 2 == 0 by n", "kernel") == "measure up");
  CHECK(by_rule(climb + "claim c: losing iff n % 2 == 0 by n", "kernel", {"rounds"}) == "round up");
  CHECK(by_rule(climb + "claim c: losing iff n % 2 == 0", "kernel") == "refused");
}

TEST_CASE("kernel minds how the game ends") {
  CHECK(by_rule(take + "stuck wins\nclaim c: losing iff n % 3 == 1 by n", "kernel") == "proved");
  CHECK(by_rule(take + "stuck wins\nclaim c: losing iff n % 3 == 0 by n", "kernel") == "stuck");
  CHECK(by_rule(take + "stuck draws\nclaim c: losing iff n % 3 == 1 by n", "kernel") == "way in");
  CHECK(by_rule(take + "draw when n == 0\nclaim c: losing iff n % 3 == 0 by n", "kernel") == "end rules");
}

TEST_CASE("kernel allows loops that the winner can undo") {
  const std::string loopy =
      take + "move back when n % 3 == 1 { n += 1 }\nclaim c: losing iff n % 3 == 0 by n";
  CHECK(by_rule(loopy, "kernel") == "measure back");
  CHECK(by_rule(loopy, "kernel", {"rounds"}) == "proved");
}

TEST_CASE("grundy") {
  const std::string ends = take + "claim l: terminates\n";
  CHECK(by_rule(ends + "claim c: grundy n % 3", "grundy", {"ends=l"}) == "proved");
  CHECK(by_rule(ends + "claim c: grundy n % 2", "grundy", {"ends=l"}) == "move take(2)");
  CHECK(by_rule(ends + "claim c: grundy n % 4", "grundy", {"ends=l"}) == "way down");
  CHECK(by_rule(ends + "claim c: grundy -n", "grundy", {"ends=l"}) == "sign");
  CHECK(by_rule(climb + "claim c: grundy n % 2", "grundy") == "refused");
}

TEST_CASE("a strategy must have a legal move that keeps the hint and makes progress") {
  const std::string hints = " keeping n % 3 == 0 by n";
  CHECK(by_rule(to_three + "claim c: A wins from n % 3 != 0 with s" + hints, "strategy") == "proved");
  CHECK(by_rule(take + "claim c: B wins from n % 3 == 0" + hints, "strategy") == "proved");
  CHECK(by_rule(take + "claim c: B wins" + hints, "strategy") == "start: keeps");
  CHECK(by_rule(to_three + "claim c: A wins with s" + hints, "strategy") == "opening, rule 1: legal");
  CHECK(by_rule(take + "strategy s for B { play take(1) }\nclaim c: B wins from n == 3 with s" + hints,
                "strategy") == "after take(1), rule 1: keeps");
  CHECK(by_rule(take +
                    "strategy s for B { when n % 3 == 1 play take(1) }\nclaim c: B wins from n == 3 with s" +
                    hints,
                "strategy") == "after take(1): covered");
  CHECK(by_rule(take + "strategy s for B { play any }\nclaim c: B wins from n == 3 with s" + hints,
                "strategy") == "after take(1), rule 1, take(1): keeps");
  CHECK(by_rule(take + "strategy s for B { play any }\nclaim c: B wins from n == 3 with s by n",
                "strategy") == "after take(1), rule 1: legal");
  CHECK(by_rule(
            take + "strategy s for A { after take(k) play take(3 - k) }\nclaim c: A wins from n == 4 with s" +
                hints,
            "strategy") == "opening: covered");
  CHECK(by_rule(climb + "strategy s for B { play up }\nclaim c: B wins with s by n", "strategy") ==
        "after up, rule 1: measure");
  CHECK(by_rule(climb + "strategy s for B { play up }\nclaim c: B wins with s by -n", "strategy") == "floor");
  CHECK(by_rule(climb + "strategy s for B { play up }\nclaim c: B never loses with s", "strategy") ==
        "proved");
}

TEST_CASE("a lemma lends a strategy its condition only if it says who loses") {
  const std::string claim = "claim c: B wins from n == 3 by n";
  CHECK(by_rule(solved + claim, "strategy", {"keeping=l"}) == "proved");
  CHECK(by_rule(take + "claim l: step after take(k): k > 0\n" + claim, "strategy", {"keeping=l"}) ==
        "refused");
}

TEST_CASE("a strategy must meet only good endings") {
  const std::string claim =
      "strategy s for B { play take(n % 3) }\nclaim c: B wins from n == 9 with s keeping n % 3 == 0 by n";
  CHECK(by_rule(take + "stuck draws\n" + claim, "strategy") == "stuck");
  CHECK(by_rule(take + "win A when n == 5\n" + claim, "strategy") == "after take(1): end");
  CHECK(by_rule(take + "draw when n == 3\n" + claim, "strategy") == "after take(1), rule 1: end");
}

TEST_CASE("within counts the player's own moves") {
  const std::string claim = to_three + "claim c: A wins from n % 3 != 0 with s keeping n % 3 == 0 by ";
  CHECK(by_rule(claim + "n // 3 within n // 3 + 1 moves", "strategy") == "proved");
  CHECK(by_rule(claim + "n within n // 3 + 1 moves", "strategy", {"stride=3"}) == "proved");
  CHECK(by_rule(claim + "n // 3 within max(1, n // 3) moves", "strategy") == "opening, rule 1: measure");
  CHECK(by_rule(claim + "n // 3 - 1 within n // 3 moves", "strategy") == "opening: count");
  CHECK(by_rule(claim + "n // 3 - 1 within max(1, n // 3) moves", "strategy") == "after take(1): count");
  CHECK(by_rule(claim + "n within n // 4 + 2 moves", "strategy", {"stride=4"}) ==
        "after take(1), rule 1: measure");
}

TEST_CASE("wins iff and drawn each have two halves") {
  const std::string hints = " keeping n % 3 == 0 by n";
  CHECK(by_rule(take + "claim c: A wins iff n % 3 != 0" + hints, "strategy", {"both"}) == "proved");
  CHECK(by_rule(take + "claim c: A wins iff n % 3 == 1" + hints, "strategy", {"both"}) == "B: start: keeps");
  CHECK(by_rule(take + "claim c: A wins iff n % 3 == 1" + hints, "strategy") == "otherwise");
  CHECK(by_rule(climb + "claim c: drawn", "strategy", {"both"}) == "proved");
  CHECK(by_rule(climb + "win A when n == 7\nclaim c: drawn", "strategy", {"both"}) == "B: start: end");
}

TEST_CASE("lookahead") {
  CHECK(by_rule(take + "claim c: A wins from n in {1, 2, 4, 5}", "lookahead", {"moves=2"}) == "proved");
  CHECK(by_rule(take + "claim c: A wins from n in 1..4", "lookahead", {"moves=2"}) == "start");
  CHECK(by_rule(take + "claim c: A wins from n == 4 within 1 moves", "lookahead", {"moves=2"}) == "count");
  CHECK(by_rule(take + "stuck draws\nclaim c: A wins from n == 1", "lookahead") == "start");
  CHECK(by_rule(to_three + "claim c: A wins from n == 1 with s", "lookahead") == "refused");
}

TEST_CASE("known results carry over only as far as they go") {
  CHECK(by_rule(solved + "claim c: A wins iff n % 3 > 0", "known_result") == "proved");
  CHECK(by_rule(solved + "claim c: A wins from n % 2 == 1", "known_result") == "A wins");
  CHECK(by_rule(solved + "claim c: A wins iff n % 3 == 1", "known_result") == "B never loses");
  CHECK(by_rule(solved + "claim c: drawn from n == 1", "known_result") == "B never loses");
  CHECK(by_rule(solved + "claim c: losing iff n % 6 == 0", "known_result") == "result");
  CHECK(by_rule(solved + "claim c: A wins from n == 7 within 1 moves", "known_result") == "count");
  CHECK(by_rule(climb + "claim l: A never loses\nclaim c: A wins", "known_result") == "A wins");
  CHECK(by_rule(take + "claim l: A wins from n == 1\nclaim c: A wins", "known_result") == "A wins");
  CHECK(by_rule(
            "param N in 1..\n" + take + "claim l for N == 1: A wins from n == N\nclaim c: A wins from n == N",
            "known_result") == "A wins");
}

TEST_CASE("a contrary result must be at a start that the claim speaks of") {
  CHECK(by_rule(solved + "claim c: A wins from n > 2", "contrary_result", {"cell=3"}) == "proved");
  CHECK(by_rule(solved + "claim c: A wins from n > 2", "contrary_result", {"cell=4"}) == "result");
  CHECK(by_rule(solved + "claim c: A wins from n == 4", "contrary_result", {"cell=3"}) == "result");
  CHECK(by_rule(solved + "claim c: A wins from n % 3 == 2", "contrary_result", {"cell=5", "move=take(1)"}) ==
        "refused");
  CHECK(by_rule(solved + "claim c: losing iff n % 6 == 0", "contrary_result", {"cell=4", "move=take(1)"}) ==
        "proved");
  CHECK(by_rule(climb + "claim l: B never loses\nclaim c: A never loses", "contrary_result", {"cell=0"}) ==
        "result");
}

TEST_CASE("an isomorphism matches starts, moves and outcomes both ways, one to one") {
  const auto mapped = [](const std::string& game, const std::string& map) {
    return by_rule(game + "claim c: isomorphic to \"walk.pgd\" by x = " + map, "isomorphism");
  };
  CHECK(mapped(take, "-n") == "proved");
  CHECK(mapped(take, "1 - n") == "starts");
  CHECK(mapped(take + "init n > 0\n", "-n") == "starts onto");
  CHECK(mapped(take + "move all when n > 0 { n = 0 }\n", "-n") == "move all");
  CHECK(mapped(pile + "move take when n > 0 { n -= 1 }\n", "-n") == "other move walk");
  CHECK(mapped(take + "stuck wins\n", "-n") == "outcomes");
  CHECK(mapped(take + "var flag: bool\n", "-n") == "one to one");
}
