#include <doctest/doctest.h>

#include "questions.hpp"

using namespace pagoda;
using evidence::Note;
using model::Verdict;
using testing::last_claim;

namespace {

const std::string single_heap = "param N in 1..\nvar n: 0.. = N\nmove take when n > 0 { n -= 1 }\n";
const std::string take_one_or_two = "players A, B\nvar n: 0..\nmove take(k in 1..2) when k <= n { n -= k }\n";

evidence::Finding proof_of(const std::string& text) { return prove::prove(last_claim(text), {}, {}); }
evidence::Finding unrolled(const std::string& text) { return prove::unroll(last_claim(text), {}, {}); }

}  // namespace

TEST_CASE("a proof states its scope") {
  CHECK(proof_of(single_heap + "claim c for N % 2 == 0: always n <= N").scope ==
        "for all N >= 1 with N % 2 == 0");
  auto question = last_claim(single_heap + "claim c: always n < 13");
  question.settings = {{0, 2, 12}};
  CHECK(prove::prove(question, {}, {}).scope == "for all N in 2..12");
}

TEST_CASE("a proof lists only the lemmas that it needs") {
  const auto finding = proof_of(
      "var x: int = 0\nmove up { x += 2 }\nclaim sign: always x >= 0\nclaim even: invariant x % 2\nclaim c: "
      "never x == 5");
  REQUIRE(finding.verdict == Verdict::proved);
  CHECK(finding.derivation->use.lemmas == std::vector<std::string>{"even"});
}

TEST_CASE("false, a failed hint and a failed induction are three different findings") {
  const auto wrong = proof_of(single_heap + "claim c: always n < 100");
  REQUIRE(wrong.verdict == Verdict::refuted);
  CHECK(wrong.trace->parameters[0].number() >= 100);

  const auto hinted = proof_of(single_heap + "claim c: terminates by n // 2");
  CHECK(hinted.verdict == Verdict::unknown);
  CHECK(hinted.notes.at(0).kind == Note::Kind::hint_failed);

  const auto weak = proof_of("var x: int = 0\nmove up { x += 2 }\nclaim c: never x == 5");
  CHECK(weak.verdict == Verdict::unknown);
  REQUIRE(weak.notes.at(0).kind == Note::Kind::not_inductive);
  CHECK(weak.notes[0].trace->steps.at(0).state.cells[0] == model::Value(3));
}

TEST_CASE("a claim is refuted by a proof of its opposite") {
  for (const std::string& text :
       {std::string("var k: int = 0\nmove down { k -= 1 }\nclaim c: terminates by k"),
        take_one_or_two + "claim l: losing iff n % 3 == 0\nclaim c: A wins from n > 10^12",
        single_heap + "claim c: reachable n > N"}) {
    const auto finding = proof_of(text);
    CHECK(finding.verdict == Verdict::refuted);
    CHECK(finding.derivation.has_value());
  }
}

TEST_CASE("unrolling finds the parameters and a shortest play") {
  const auto finding = unrolled(single_heap + "claim c: never n == 1000 and N > 1002");
  REQUIRE(finding.verdict == Verdict::refuted);
  CHECK(finding.trace->parameters[0] == model::Value(1003));
  CHECK(finding.trace->steps.size() == 4);
}

TEST_CASE("unrolling finds faults, loops, long plays and beaten strategies") {
  CHECK(unrolled("var n: 0.. = 2\nmove take { n -= 1 }").trace.value().attempted.has_value());
  CHECK(unrolled("var n: int = 0\nmove m { n = (n + 1) % 3 }\nclaim c: terminates").trace.value().loops_to ==
        size_t{0});
  CHECK(unrolled(single_heap + "claim c: terminates within 2 moves").trace.value().steps.size() == 4);
  CHECK(unrolled(take_one_or_two +
                 "strategy s for B { after take(k) play take(k) }\nclaim c: B wins from n == 3 with s")
            .verdict == Verdict::refuted);
}

TEST_CASE("a start is found, or shown not to exist") {
  const auto found =
      prove::find_start(last_claim(take_one_or_two + "claim c: A wins from n % 1000 == 999"), {});
  REQUIRE(found.verdict == Verdict::proved);
  CHECK(modulo(found.trace->steps[0].state.cells[0].number(), 1000) == 999);
  CHECK(prove::find_start(last_claim(take_one_or_two + "claim c: A wins from 2 * n == 7"), {}).verdict ==
        Verdict::refuted);
  CHECK(prove::find_start(last_claim("param N in 0..0\nvar n: 1.. = N"), {}).verdict != Verdict::refuted);
}

TEST_CASE("stealing is not blamed unless the claim asks for it, whenever work runs out") {
  const evidence::Question question = last_claim(R"(
      players A, B
      var n: 0..
      move take(k in 1..3) when k <= n { n -= k }
      claim ends: terminates by n
      claim c: A wins iff n % 4 != 0)");
  bool stealing_failed = false;
  prove::Options options;
  options.log = [&](const std::string& line) { stealing_failed |= line.starts_with("c by stealing"); };
  for (const Work work : {1e4, 3e4, 1e5}) {
    const evidence::Finding finding = prove::prove(question, options, Deadline().limited_to(work));
    CHECK(finding.reason.find("copied") == std::string::npos);
    for (const evidence::Note& note : finding.notes)
      CHECK(note.message.find("stealing") == std::string::npos);
  }
  CHECK(stealing_failed);
}
