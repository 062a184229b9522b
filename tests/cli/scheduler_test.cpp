#include <doctest/doctest.h>

#include "session.hpp"

namespace pagoda::cli {

TEST_CASE_FIXTURE(Session,
                  "certificates are the same on any threads, under load, with any flag and any neighbours") {
  // Between them: quick and discovered proofs, nonlinear goals, hunts, plays and generated code.
  REQUIRE(run("mkdir all && cp " PAGODA_SOURCE
              "/specs/{coins,queen_corner,mu_puzzle,trominoes,euclid_game}.pgd " PAGODA_SOURCE
              "/tests/specs/discovery/blackboard.pgd all") == 0);
  const std::string check = "pagoda check --timeout 0 ";
  REQUIRE(run(check + "all --threads 1 --proofs one") == 0);
  CHECK(run("XDG_CACHE_HOME=$PWD/cold " + check +
            "all --threads 8 --proofs many --explain --html r.html --stats -v >/dev/null && diff -r one "
            "many") == 0);
  CHECK(output == "");
  CHECK(run("for i in 1 2; do while :; do :; done & done; for spec in all/*; do " + check +
            "$spec --threads 3 --proofs alone --json >/dev/null; done; kill $(jobs -p); diff -r one alone") ==
        0);
  CHECK(output == "");
}

TEST_CASE_FIXTURE(Session, "threads, load and the timeout do not choose the proof of a compound claim") {
  // The search of the large window, two needs and several ways to meet one all take turns.
  folder.write("stairs.pgd", R"(game Stairs
param N in 1.. search 1..400
var n: 0..N = N
move step(k in 1..2) when k <= n { n -= k }
claim top: greatest n is N
claim slowest: longest play is N moves by n
claim too_slow: longest play is N + 1 moves by n expect refuted)");
  const std::string check = "pagoda check stairs.pgd ";
  REQUIRE(run(check + "--timeout 0 --threads 1 --proofs one") == 0);
  CHECK(output.find("(parts)") != std::string::npos);
  CHECK(run("for i in 1 2; do while :; do :; done & done; " + check +
            "--timeout 100 --threads 8 --proofs many >/dev/null; kill $(jobs -p); diff -r one many") == 0);
  CHECK(output == "");
  CHECK(run("pagoda verify stairs.pgd --proofs many") == 0);
}

TEST_CASE_FIXTURE(Session, "a lemma that nobody asked about does not hold up a claim that needs none") {
  folder.write("cubes.pgd", R"(game Cubes
param A in 1.. search 1..2
param B in 1.. search 1..2
param C in 1.. search 1..2
var n: 0..3 = 0
move up when n < 3 { n += 1 }
claim hard: always A * A * A + B * B * B != C * C * C + n - n
claim easy: always n * A <= 3 * A)");
  REQUIRE(run("pagoda check cubes.pgd --claim easy --timeout 0 -v") == 0);
  CHECK(complains("hard, "));
  CHECK_FALSE(complains("hard, long proof: 1000"));
}

TEST_CASE_FIXTURE(Session, "the cells' ranges prove well_formed where the states are too many") {
  REQUIRE(run("pagoda check huge.pgd --engine search --proofs kept") == 0);
  CHECK(output.find("proved   well_formed  by cell ranges") != std::string::npos);
  CHECK(run("pagoda verify huge.pgd --proofs kept") == 0);
  run("PAGODA_WITHOUT=ranges,invariants pagoda check huge.pgd --engine search --timeout 0.5");
  CHECK(output.find("proved   well_formed") == std::string::npos);
}

TEST_CASE_FIXTURE(Session, "a divergent sum that only lowering meets is no error") {
  folder.write("unread.pgd", R"(game UnreadSum
var n: 0..3 = 0
var m: 0..3 = 0
move up when n < 3 and m < 3 { n += 1; m += 1 }
move never_tried when n != m and sum(k in 2..: 1) == 0 { n = 0 }
claim low: always n == m)");
  CHECK(run("pagoda check unread.pgd --claim low --engine search") == 0);
}

TEST_CASE_FIXTURE(Session, "a goal that another spec has settled costs as much as if it were new") {
  // Search proves it at once, and the proof that is preferred takes just about the work that it is allowed.
  std::string spec = "game G var a[i in 0..9]: 0..6 = 0\n";
  for (int i = 0; i < 70; ++i)
    spec += "move m" + std::to_string(i) + " when a[0] == 0 { for i in 0..9 { a[i] = 1 } }\n";
  spec += "claim c: step exists(i, j in 0..9 where i < j: a[i] == a[j])";
  folder.write("first.pgd", spec);
  folder.write("second.pgd", spec);
  REQUIRE(run("pagoda check second.pgd --proofs alone && pagoda check first.pgd second.pgd --proofs both "
              "--threads 1") == 0);
  CHECK(run("cmp alone/second.json both/second.json") == 0);
}

TEST_CASE_FIXTURE(Session, "--stats and -v say what each method did, and leave the output alone") {
  REQUIRE(run("pagoda check heap.pgd --json --stats") == 0);
  CHECK(json()["specs"].size() == 1);
  CHECK(complains("heap.pgd: cold"));
  CHECK(complains("interpreter: "));
  REQUIRE(run("pagoda check heap.pgd -v") == 0);
  CHECK(complains("cold by kernel"));
  REQUIRE(run("pagoda explore huge.pgd --depth 4 --stats") == 0);
  CHECK(complains("generated code"));
}

TEST_CASE_FIXTURE(Session, "work that is handed no deadline still ends at the timeout") {
  folder.write("slow.pgd", R"(game Slow
const K = sum(i in 1..10^5, j in 1..10^5: (i * j) % 7)
var n: 0..K = 0
move up when n < 3 { n += 1 }
claim low: always n * n != K - 1)");
  for (const char* command : {"check", "discover", "explore", "graph"}) {
    CAPTURE(command);
    CHECK(run(std::string("pagoda ") + command + " slow.pgd --timeout 0.3") == 3);
    CHECK((output + errors).find("time") != std::string::npos);
  }
}

TEST_CASE_FIXTURE(Session, "the limit on the stack changes nothing") {
  folder.write("deep.pgd", R"(game Deep
def depth(n: 0..): int by n = if n == 0 then 0 else 1 + depth(n - 1)
var n: 0..1 = 0
claim far: initially depth(10^7) > 0 expect checked)");
  for (const char* limit : {"unlimited", "1024"}) {
    CAPTURE(limit);
    CHECK(run(std::string("ulimit -s ") + limit +
              " 2>/dev/null; pagoda check deep.pgd heap.pgd --engine search") == 3);
    CHECK(output.find("depth of recursion") != std::string::npos);
  }
}

}  // namespace pagoda::cli
