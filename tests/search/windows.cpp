#include <cstdlib>
#include <thread>

#include "fixture.hpp"
#include "search/scope/instances.hpp"

using pagoda::model::Verdict;
using pagoda::search::Searcher;
using pagoda::search::test::decide;
using pagoda::search::test::interpreted;
using pagoda::search::test::moves_in;
using pagoda::search::test::question_of;
using pagoda::search::test::verdict;

namespace {

const std::string kClimb = "players A, B\nvar n: 0..101 search 0..10 = 0\nmove up when n < 101 { n += 1 }";

std::string instances_for(const std::string& parameters, const std::string& restriction) {
  const auto question = question_of(parameters + "\nvar n: bool", "c for " + restriction + ": always true");
  const auto found = pagoda::search::instances_of(question.spec, {{}, question.claim.restriction});
  std::string text;
  for (const auto& instance : found.list) {
    for (const auto& value : instance->parameters) text += value.number().text();
    text += " ";
  }
  return text + (found.whole ? "whole" : "part");
}

}  // namespace

TEST_CASE("instances follow windows and pins") {
  const std::string n = "param N in 1.. search 1..3";
  CHECK(instances_for(n, "true") == "1 2 3 part");
  CHECK(instances_for(n, "N <= 2") == "1 2 whole");
  CHECK(instances_for(n, "N <= 9") == "1 2 3 part");
  CHECK(instances_for(n, "N == 7 or N in {2, 9}") == "2 7 9 whole");
  CHECK(instances_for(n, "N == 7 or N % 2 == 0") == "2 part");
  CHECK(instances_for(n, "5 <= N < 7") == "5 6 whole");
  CHECK(instances_for(n, "N > 6") == "7 8 9 part");
  CHECK(instances_for(n, "N % 7 == 0") == "7 part");
  CHECK(instances_for(n, "N < 1") == "whole");
  CHECK(instances_for(n + "\nparam M in 1..N", "N == 2") == "21 22 whole");
  CHECK(instances_for(n + "\nparam M in 1..", "M == N + 5") == "16 27 38 part");
  CHECK(instances_for("param N in 1..4 search 1..3", "true") == "1 2 3 part");
}

TEST_CASE("a cut-off state is judged, but is neither stuck nor counted nor given a value") {
  CHECK(moves_in(decide(kClimb, "always n <= 10")) == 11);
  CHECK(decide(kClimb, "never stuck").scope == "n in 0..10, 11 states");
  CHECK(verdict(kClimb, "never stuck") == "checked");
  for (const char* form :
       {"A wins", "B wins", "drawn", "A never loses", "losing iff n % 2 == 0", "losing iff n % 2 == 1",
        "terminates", "finally n == 0", "reachable n == 50", "exactly 102 states", "grundy n % 2"}) {
    CAPTURE(form);
    CHECK(verdict(kClimb, form) == "unknown");
  }
  CHECK(verdict(kClimb, "exactly 11 states") == "refuted");
  CHECK(verdict(kClimb, "reachable n == 50 after 5 moves") == "refuted");
  CHECK(verdict(kClimb, "A wins within 3 moves") == "refuted");
}

TEST_CASE("a window on an argument leaves the state open") {
  const std::string nim = "players A, B\nvar n: 0..9 = 4\nmove take(k in 1..n search 1..3) { n -= k }";
  CHECK(verdict(nim, "B wins") == "unknown");
  CHECK(verdict(nim, "A wins") == "unknown");
  CHECK(verdict(nim, "reachable n == 0 after 2 moves") == "checked");
  CHECK(verdict(nim, "reachable n == 0 after 1 moves") == "unknown");
  CHECK(verdict(nim, "line take(4) ends stuck") == "proved");
  CHECK(verdict(nim + "\nstrategy all for A { play take(n) }", "A wins with all") == "proved");
}

TEST_CASE("a shortest way may lead outside the window") {
  const std::string rules = R"(var n: int search 0..9 = 0
move up when n in 0..8 { n += 1 }
move out when n == 0 { n = -1 }
move back when n == -1 { n = 9 })";
  CHECK(verdict(rules, "reachable n == 9 after 9 moves") == "checked");
  CHECK(verdict(rules, "reachable n == 9 after 2 moves") == "unknown");
  CHECK(verdict(rules, "reachable n == 2 after 2 moves") == "proved");
  const auto beyond =
      Searcher(interpreted()).hunt(question_of(rules, "c: reachable n == 9 after 9 moves"), {});
  CHECK(beyond.verdict == Verdict::refuted);
}

TEST_CASE("from pins a start outside the window") {
  const std::string heap =
      "players A, B\nvar n: 0.. search 0..20\nmove take(k in 1..3) when k <= n { n -= k }";
  CHECK(verdict(heap, "B wins from n == 1000") == "proved");
  CHECK(verdict(heap, "B wins from n == 1001") == "refuted");
  CHECK(verdict(heap, "B wins from n % 4 == 0") == "checked");
}

TEST_CASE("a quantifier is never cut to a window") {
  const std::string row =
      "var lit[i in int search 0..3]: bool = i == 7\nmove light(i in int search 0..3) { lit[i] = true }";
  CHECK(verdict(row, "initially forall(i in int: not lit[i])") != "proved");
  CHECK(verdict(row, "initially forall(i in int: not lit[i])") != "checked");
}

TEST_CASE("search depth is a window, which `after` pins") {
  const std::string rules = "search depth 3\nvar n: 0..9 = 0\nmove up when n < 9 { n += 1 }";
  CHECK(decide(rules, "always n < 5").scope == "4 states (to depth 3)");
  CHECK(verdict(rules, "always n < 5") == "checked");
  CHECK(verdict(rules, "reachable n == 6 after 6 moves") == "proved");
}

TEST_CASE("a search that memory or time ends is only checked, or unknown") {
  const auto question =
      question_of("var lit[0..29]: bool = false\nmove light(i in 0..29) { lit[i] = true }", "c: always true");
  auto options = interpreted();
  options.memory_bytes = 1 << 20;
  const auto finding = Searcher(options).decide(question, {});
  CHECK(finding.verdict == Verdict::checked);
  CHECK(finding.reason == "the search reached the memory limit");
  const pagoda::Deadline over = pagoda::Deadline().cancellable();
  over.cancel();
  CHECK(Searcher(options).decide(question, over).verdict == Verdict::unknown);
}

TEST_CASE("a record that leaves out an instance, or goes less deep, proves nothing") {
  const auto question =
      question_of("param N in 1..3\nvar n: 0..N = 0\nmove up when n < N { n += 1 }", "c: always n <= 3");
  const auto proved = decide(question);
  REQUIRE(proved.verdict == Verdict::proved);
  auto fewer = proved;
  fewer.searched.pop_back();
  CHECK(Searcher(interpreted()).repeat(question, fewer, {}).verdict == Verdict::checked);
  auto shallow = proved;
  shallow.searched.back().depth = 1;
  CHECK(Searcher(interpreted()).repeat(question, shallow, {}).verdict == Verdict::checked);
  auto foreign = proved;
  foreign.searched.back().parameters = {7};
  CHECK(Searcher(interpreted()).repeat(question, foreign, {}).verdict == Verdict::unknown);
}

TEST_CASE("starts are found, or shown not to exist") {
  const auto start_for = [](const std::string& claim) {
    const std::string rules = "players A, B\nparam N in 1.. search 1..2\nvar n: 0..N";
    return Searcher(interpreted()).find_start(question_of(rules, claim), {}).verdict;
  };
  CHECK(start_for("c: A wins from n > 4") == Verdict::proved);
  CHECK(start_for("c for N == 3: A wins from n > 4") == Verdict::refuted);
  CHECK(start_for("c for N < 0: always true") == Verdict::refuted);
}

TEST_CASE("warnings name moves and premises that never come into play") {
  const auto question =
      question_of("var n: 0..3 = 0\nmove up when n < 2 { n += 1 }\nmove fall when n == 3 { n = 0 }",
                  "c: always n > 2 -> false");
  Searcher searcher(interpreted());
  searcher.decide({question.spec, question.spec->claims.front()}, {});
  searcher.decide(question, {});
  const auto warnings = searcher.warnings(question.spec);
  REQUIRE(warnings.size() == 2);
  CHECK(warnings[0].message == "the move `fall` is never legal");
  CHECK(warnings[1].span.text() == "n > 2");
}

TEST_CASE("an incomplete search that never met a claim's condition gives unknown, in either engine") {
  const std::string rules = R"(var n: 0.. search 0..3 = 0
var lit[0..1]: bool = false
move up { n += 1 }
move fall when n == 9 { n = 0 })";
  auto compiled = interpreted();
  compiled.interpret = false;
  compiled.forced_code.emplace();
  for (const auto& options : {interpreted(), compiled}) {
    const auto found = [&](const std::string& claim) {
      return Searcher(options).decide(question_of(rules, "c: " + claim), {});
    };
    const auto late = found("always n == 81 -> false");
    CHECK(late.verdict == Verdict::unknown);
    CHECK(late.reason == "`n == 81` never held in the search; play leaves the windows");
    CHECK(found("always n == 3 -> not lit[0]").verdict == Verdict::checked);
    CHECK(found("always forall(i in 0..1: lit[i] -> n > 9)").verdict == Verdict::unknown);
    CHECK(found("always (lit[0] -> n > 9) and (n > 1 -> not lit[1])").verdict == Verdict::checked);
    CHECK(found("step after fall: n' == 5").reason.starts_with("`fall` was never played"));
    CHECK(found("step after up: n' > n").verdict == Verdict::checked);
  }
  CHECK(decide(rules, "finally n == 0").reason.starts_with("no play that was searched came to an end"));
  CHECK(verdict("var n: 0..3 = 0\nmove up when n < 3 { n += 1 }", "always n == 81 -> false") == "proved");
}

TEST_CASE("a record of a search that never met the condition can still be repeated") {
  const std::string rules = "var n: 0.. search 0..3 = 0\nmove up { n += 1 }";
  const auto record = decide(rules, "always n < 81");
  const auto again =
      Searcher(interpreted()).repeat(question_of(rules, "c: always n == 81 -> false"), record, {});
  CHECK(again.verdict == Verdict::checked);
}

TEST_CASE("a play that is too long for the memory is not built") {
  const auto question =
      question_of("var n: 0..2000 = 0\nvar pad[0..99]: bool = false\nmove up when n < 2000 { n += 1 }",
                  "c: never n == 2000");
  auto options = interpreted();
  options.memory_bytes = 8 << 20;
  CHECK(Searcher(options).decide(question, {}).reason == "the search reached the memory limit");
}

TEST_CASE("a search spends the same on any number of threads, and tells its rate") {
  const auto question = question_of(R"(var a[0..6]: 0..6 = 0
move raise(i in 0..6) when a[i] < 4 { a[i] += 1 + i % 2 })",
                                    "c: always a[0] < 5");
  const auto work_on = [&](unsigned threads) {
    pagoda::search::Options options;
    options.threads = threads;
    options.forced_code.emplace().force_threads = true;
    Searcher searcher(options);
    pagoda::Work work = 0;
    std::jthread([&] {
      CHECK(searcher.decide(question, {}).verdict == Verdict::proved);
      work = pagoda::spent();
    }).join();
    const auto rates = searcher.take_rates();
    REQUIRE(rates.size() == 1);
    CHECK(rates[0].engine.starts_with("generated code"));
    CHECK(searcher.take_rates().empty());
    return work;
  };
  CHECK(work_on(1) == work_on(3));
}

TEST_CASE("a finding says that the C compiler is missing") {
  pagoda::search::Options options;
  options.forced_code.emplace();
  setenv("PAGODA_CC", "no such compiler", 1);
  const auto finding = Searcher(options).decide(
      question_of("var n: 0..3 = 0\nmove up when n < 3 { n += 1 }", "c: always n < 4"), {});
  unsetenv("PAGODA_CC");
  CHECK(finding.verdict == Verdict::proved);
  REQUIRE(finding.notes.size() == 1);
  CHECK(finding.notes[0].message.find("`no such compiler` is missing") != std::string::npos);
}
