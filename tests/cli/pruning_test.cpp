#include <doctest/doctest.h>

#include "cli/session.hpp"

namespace pagoda::cli {
namespace {

constexpr const char* dominoes = R"(game Dominoes
players Upright, Flat
param N in 1.. search 1..3
var free[0..N-1, 0..N-1]: bool = true
move upright(x in 0..N-1, y in 0..N-2) by Upright when free[x, y] and free[x, y + 1] { free[x, y] = false; free[x, y + 1] = false }
move flat(x in 0..N-2, y in 0..N-1) by Flat when free[x, y] and free[x + 1, y] { free[x, y] = false; free[x + 1, y] = false }
claim six for N == 6: Upright wins
)";

// B's lamps make the graph vast, but A is home in three moves.
constexpr const char* dash = R"(game Dash
players A, B
var step: 0..9 = 0
var lamp[0..24]: bool = false
move run(k in 1..2) by A when step + k <= 9 { step += k }
move flip(i in 0..24) by B { lamp[i] = not lamp[i] }
win A when step >= 6
claim quick: A wins within 3 moves
)";

TEST_CASE_FIXTURE(Session, "a pruned search is repeated by verify, which rejects it for a false claim") {
  folder.write("dominoes.pgd", dominoes);
  REQUIRE(run("pagoda check dominoes.pgd --proofs kept") == 0);
  CHECK(output.find("N = 6, by pruned search") != std::string::npos);
  CHECK(run("pagoda verify dominoes.pgd --proofs kept") == 0);
  Json certificate = Json::parse(folder.read("kept/dominoes.json"));
  certificate["claims"]["six"]["finding"]["verdict"] = "refuted";
  folder.write("kept/dominoes.json", certificate.dump());
  CHECK(run("pagoda verify dominoes.pgd --proofs kept") == 1);
  CHECK(run("PAGODA_WITHOUT=pruning,sums pagoda check dominoes.pgd --engine search --timeout 0.3") == 3);
}

TEST_CASE_FIXTURE(Session, "a small strategy is stored, and is played out with no compiler") {
  folder.write("dash.pgd", dash);
  REQUIRE(run("pagoda check dash.pgd --proofs kept") == 0);
  Json certificate = Json::parse(folder.read("kept/dash.json"));
  Json& replies = certificate["claims"]["quick"]["finding"]["counterplay"]["replies"];
  REQUIRE(replies.size() > 25);
  CHECK(run("PAGODA_CC=missing pagoda verify dash.pgd --proofs kept") == 0);
  replies.erase(replies.size() - 1);
  folder.write("kept/dash.json", certificate.dump());
  CHECK(run("pagoda verify dash.pgd --proofs kept") == 1);
}

TEST_CASE_FIXTURE(Session, "solve prunes a graph that is too large, and play follows it") {
  folder.write("dominoes.pgd", dominoes);
  REQUIRE(run("PAGODA_WITHOUT=sums pagoda solve dominoes.pgd --set N=6 --json") == 0);
  const Json solved = json()["instances"][0];
  CHECK(solved["pruned"] == true);
  CHECK(solved["positions"][0]["outcome"] == "won");
  CHECK_FALSE(solved["positions"][0]["winning_moves"].empty());
  CHECK(run("pagoda solve dominoes.pgd --set N=6 --label-all --timeout 0.5") == 3);
  run("printf 'hint\\nquit\\n' | pagoda play dominoes.pgd --set N=6");
  CHECK(output.find("With best play Upright wins") != std::string::npos);
}

}  // namespace
}  // namespace pagoda::cli
