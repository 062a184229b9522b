#include "fixture.hpp"

using pagoda::search::test::decide;
using pagoda::search::test::moves_in;
using pagoda::search::test::question_of;
using pagoda::search::test::verdict;

namespace {

const std::string kCounter =
    "var n: 0..9 = 0\nmove one when n < 9 { n += 1 }\nmove two when n < 8 { n += 2 }";
const std::string kHeap = "players A, B\nvar n: 0..12\nmove take(k in 1..3) when k <= n { n -= k }";
// From 2 the mover wins, from 1 loses, and from 3 and 4 the players shuttle for ever.
const std::string kShuttle = R"(players A, B
var n: 0..4
move down when n in 1..3 and n != 1 { n -= 1 }
move across when n >= 3 { n = 7 - n })";

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("a counterexample is a shortest play, and names the part that fails") {
  const auto finding = decide(kCounter, "always n >= 0 and forall(i in 6..7: n != i)");
  CHECK(moves_in(finding) == 3);
  CHECK(mentions(finding.reason, "i = 6"));
  CHECK(mentions(finding.reason, "`n != i` is false"));
}

TEST_CASE("claims about states and moves") {
  CHECK(verdict(kCounter, "initially n == 0") == "proved");
  CHECK(verdict(kCounter, "never n == 9") == "refuted");
  CHECK(verdict(kCounter, "increases n") == "proved");
  CHECK(verdict(kCounter, "increases n // 2") == "refuted");
  CHECK(verdict(kCounter, "nondecreasing n // 2") == "proved");
  CHECK(verdict(kCounter, "nonincreasing n // 9") == "refuted");
  CHECK(verdict(kCounter, "invariant n // 10") == "proved");
  CHECK(verdict(kCounter, "step after two: n' == n + 2") == "proved");
  CHECK(verdict(kCounter, "step n' == n + 2") == "refuted");
  CHECK(verdict(kHeap, "step after take(k): n - n' == k") == "proved");
  CHECK(verdict(kCounter, "always stuck <-> n == 9") == "proved");
}

TEST_CASE("a fault in a claim refutes it, and a fault in the rules leaves it unknown") {
  CHECK(mentions(decide(kCounter, "always 1 // (n - 4) < 2").reason, "the claim faults"));
  CHECK(verdict(kHeap, "A wins from 1 // (n - 4) == 1") == "refuted");
  CHECK(verdict("var n: 0..3 = 3", "invariant 6 // (n - 3)") == "refuted");
  const std::string faulty = "var n: 0..3 = 0\nmove up { n += 1 }";
  CHECK(verdict(faulty, "always n < 9") == "unknown");
  CHECK(verdict(faulty, "reachable n == 2") == "proved");
  const auto finding = decide(question_of(faulty, "well_formed expect refuted"));
  CHECK(moves_in(finding) == 3);
  CHECK(finding.trace.value().attempted.has_value());
  for (const char* rules :
       {"param N in 0..2\nconst K = 6 // N\nvar n: 0..9 = K", "param N in 0..2\nvar n: 0..1 = N"}) {
    CHECK(decide(question_of(rules, "well_formed expect refuted")).verdict ==
          pagoda::model::Verdict::refuted);
  }
}

TEST_CASE("turn and start are told apart where a claim reads them") {
  const std::string heap = "players A, B\nvar n: 0..4 = 4\nmove take(k in 1..2) when k <= n { n -= k }";
  CHECK(verdict(heap, "never n == 2 and turn == A") == "refuted");
  CHECK(verdict(heap, "never n == 3 and turn == A") == "proved");
  CHECK(verdict(kHeap, "always n <= start(n)") == "proved");
  CHECK(moves_in(decide(kHeap, "always start(n) - n < 7")) == 3);
}

TEST_CASE("the ends of play") {
  CHECK(verdict(kCounter, "terminates") == "proved");
  CHECK(verdict(kCounter, "terminates within 9 moves") == "proved");
  CHECK(moves_in(decide(kCounter, "terminates within 8 moves")) == 9);
  CHECK(moves_in(decide(kCounter, "terminates after exactly 9 moves")) == 5);
  CHECK(verdict(kHeap, "terminates within n moves") == "proved");
  CHECK(verdict(kCounter, "finally n == 9") == "proved");
  CHECK(verdict(kCounter, "finally n < 9") == "refuted");
  CHECK(decide(kShuttle, "terminates").trace.value().loops_to == 0);
  CHECK(verdict(kShuttle, "finally true") == "refuted");
}

TEST_CASE("reachable and exactly") {
  CHECK(verdict(kCounter, "reachable n == 7 after 4 moves") == "proved");
  CHECK(verdict(kCounter, "reachable n == 7 after 5 moves") == "refuted");
  CHECK(mentions(decide(kCounter, "reachable n == 7 after 3 moves").reason, "takes 4 moves"));
  CHECK(verdict(kCounter, "reachable n == 10") == "refuted");
  CHECK(verdict(kCounter, "exactly 5 states where n % 2 == 0") == "proved");
  CHECK(verdict(kCounter, "exactly 11 states") == "refuted");
  const std::string evens = "param N in 0..6\nvar n: 0..6 = 0\nmove two when n < 5 { n += 2 }";
  CHECK(verdict(evens, "reachable n == N iff N % 2 == 0") == "proved");
  CHECK(verdict(evens, "reachable n == N iff N % 4 == 0") == "refuted");
  CHECK(verdict(evens, "reachable n == N iff N != 1") == "refuted");
  const std::string sometimes_no_start = "param N in 0..1\nvar n: 0..1\ninit n < N";
  CHECK(verdict(sometimes_no_start, "reachable n == 0") == "refuted");
  CHECK(verdict(sometimes_no_start, "always n == 0") == "proved");
}

TEST_CASE("a line can be the play that reachable needs, but shorter ones are still searched for") {
  const std::string rules = kCounter + "\nclaim fast: line two, two\nclaim slow: line one, one, two";
  CHECK(decide(rules, "reachable n == 4 after 2 moves using fast").scope == "3 states");
  CHECK(verdict(rules, "reachable n == 4 after 2 moves using slow, fast") == "proved");
  CHECK(verdict(rules, "reachable n == 4 after 3 moves using slow") == "refuted");
  CHECK(verdict(rules, "reachable n == 5 after 2 moves using fast") == "refuted");
  CHECK(verdict(rules, "reachable n == 4 using slow") == "proved");
}

TEST_CASE("a line is played from every start") {
  CHECK(verdict(kHeap, "line take(3), take(n) from n in 4..6 ends stuck") == "proved");
  CHECK(verdict(kHeap, "line take(3) from n >= 3 ends n < 9") == "refuted");
  const auto finding = decide(kHeap, "line take(3), take(3) from n >= 5");
  CHECK(moves_in(finding) == 1);
  CHECK(mentions(finding.reason, "`k <= n` is false"));
}

TEST_CASE("values of positions") {
  CHECK(verdict(kHeap, "losing iff n % 4 == 0") == "proved");
  CHECK(verdict(kHeap, "losing iff n % 4 == 0 and n < 12") == "refuted");
  CHECK(verdict(kHeap + "\nstuck wins", "losing iff n % 4 == 1") == "proved");
  CHECK(mentions(decide(kShuttle, "losing iff n <= 1").reason, "drawn"));
  CHECK(verdict(kHeap, "grundy n % 4") == "proved");
  CHECK(verdict(kHeap, "grundy min(n % 4, 2)") == "refuted");
  CHECK(verdict(kShuttle, "grundy n") == "refuted");
}

TEST_CASE("who wins") {
  CHECK(verdict(kHeap, "A wins from n % 4 != 0") == "proved");
  CHECK(verdict(kHeap, "A wins iff n % 4 != 0") == "proved");
  CHECK(verdict(kHeap, "A wins iff n % 4 == 1") == "refuted");
  CHECK(verdict(kHeap, "B wins from n == 12 within 3 moves") == "proved");
  CHECK(decide(kHeap, "B wins from n == 12 within 2 moves").counterplay.has_value());
  CHECK(verdict(kHeap, "A wins from n == 9 within 3 moves") == "proved");
  CHECK(verdict(kHeap, "A wins from n == 9 within 2 moves") == "refuted");
  CHECK(verdict(kShuttle, "drawn from n >= 3") == "proved");
  CHECK(verdict(kShuttle, "drawn from n >= 2") == "refuted");
  CHECK(verdict(kShuttle, "A never loses from n >= 2") == "proved");
  CHECK(verdict(kShuttle, "B never loses from n >= 2") == "refuted");
  CHECK(decide(kShuttle, "A wins from n == 3").trace.value().loops_to.has_value());
}

TEST_CASE("strategies") {
  const std::string rules = kHeap + R"(
strategy complement for B { after take(k) play take(4 - k) }
strategy copy for B { after take(k) play take(k) }
strategy faulty for B { play take(1 // 0) }
strategy careless for B { play any })";
  CHECK(verdict(rules, "B wins from n % 4 == 0 with complement within n // 4 moves") == "proved");
  CHECK(verdict(rules, "B wins from n == 12 with complement within 2 moves") == "refuted");
  CHECK(mentions(decide(rules, "B wins from n == 4 with copy").reason, "illegal"));
  CHECK(mentions(decide(rules, "B wins from n == 4 with faulty").reason, "faults"));
  CHECK(verdict(rules, "B wins from n == 4 with careless") == "refuted");
  const std::string shuttle = kShuttle + "\nstrategy stay for A { play across }";
  CHECK(verdict(shuttle, "A never loses from n == 3 with stay") == "proved");
  CHECK(verdict(shuttle, "A wins from n == 3 with stay") == "refuted");
}

TEST_CASE("a wrong hint gives a note, and refutes nothing") {
  const std::string rules = kHeap + "\nstrategy complement for B { after take(k) play take(4 - k) }";
  for (const char* form :
       {"terminates by n // 2", "losing iff n % 4 == 0 by 12 - n",
        "B wins from n % 4 == 0 with complement keeping n % 8 == 0",
        "B wins from n % 4 == 0 with complement by 1", "A wins from n == 9 keeping n == 8 by n"}) {
    CAPTURE(form);
    const auto finding = decide(rules, form);
    CHECK(finding.verdict == pagoda::model::Verdict::proved);
    REQUIRE(finding.notes.size() == 1);
    CHECK(finding.notes[0].kind == pagoda::evidence::Note::Kind::hint_failed);
  }
  CHECK(decide(rules, "losing iff n % 4 == 0 by n // 4").notes.empty());
  CHECK(decide(rules, "A wins from n == 9 keeping n % 4 == 0 by n").notes.empty());
}

TEST_CASE("isomorphisms") {
  const auto maps = [](const std::string& rules, const std::string& map) {
    return decide(rules, "isomorphic to \"tests/specs/search/countdown.pgd\" by " + map);
  };
  const std::string climb = "players A, B\nvar m: 0..5\nmove up(k in 1..2) when m + k <= 5 { m += k }";
  CHECK(maps(climb, "n = 5 - m").verdict == pagoda::model::Verdict::proved);
  CHECK(mentions(maps(climb, "n = m").reason, "no partner"));
  CHECK(mentions(maps(climb + "\nstuck wins", "n = 5 - m").reason, "won"));
  CHECK(mentions(maps(climb + "\nvar spare: bool", "n = 5 - m").reason, "one to one"));
  CHECK(mentions(maps(climb + "\ninit m > 0", "n = 5 - m").reason, "no start goes to"));
  CHECK(mentions(maps(climb + "\ninit m == 0", "n = 5 - m").reason, "start"));
}
