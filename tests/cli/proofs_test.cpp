#include <doctest/doctest.h>

#include "session.hpp"

namespace pagoda::cli {
namespace {

// Search can only check its claims, and the proof of `not_five` rests on `even`.
class Proofs : public Session {
 public:
  Proofs() {
    folder.write("a/can.pgd", R"(game Can
param N in 1.. search 1..2
var x: 0.. search 0..12 = 0
move up { x += 2 }
claim even: always x % 2 == 0
claim not_five: never x == 5 using even
)");
    run("mkdir b; sed s/2/4/g a/can.pgd >b/can.pgd");
  }

  int check(const std::string& words) { return run("pagoda check --proofs p " + words); }
  int verify(const std::string& words) { return run("pagoda verify --proofs p " + words); }
  void edit(const std::string& script) { REQUIRE(run("sed -i '" + script + "' a/can.pgd") == 0); }
  void change_certificate(const std::function<void(nlohmann::ordered_json&)>& change) {
    auto certificate = nlohmann::ordered_json::parse(folder.read("p/can.json"));
    change(certificate);
    folder.write("p/can.json", certificate.dump(1));
  }
  std::string files() {
    run("find p -type f -printf '%P\\n' | LC_ALL=C sort | xargs");
    return output;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Proofs,
                  "specs of one name keep their certificates over separate runs, joint runs and edits") {
  REQUIRE(check("a") == 0);
  REQUIRE(run("cd b; pagoda check can.pgd --proofs ../p") == 0);
  CHECK(files() == "can.json can~2.json\n");
  CHECK(verify("a b") == 0);
  edit("s/x == 5/x == 7/");
  CHECK(verify("a") == 1);
  CHECK(check("a") == 0);
  CHECK(files() == "can.json can~2.json\n");
  CHECK(check("a b") == 0);
  CHECK(files() == "a/can.json b/can.json\n");
  CHECK(verify("a") == 0);
  CHECK(verify("b") == 0);
}

TEST_CASE_FIXTURE(Proofs, "a certificate is the same wherever in the project it is put, and moves with it") {
  REQUIRE(run("pagoda check a --proofs p && pagoda check ./b/../a/ --proofs deep/er && diff -r p deep/er") ==
          0);
  CHECK(run("mkdir moved; mv a p moved; cd moved; sed -i s/5/7/ a/can.pgd; pagoda check a --proofs p >&2; ls "
            "p") == 0);
  CHECK(output == "can.json\n");
}

TEST_CASE_FIXTURE(Proofs, "a certificate that names no spec is replaced only by one for the same claims") {
  REQUIRE(check("a") == 0);
  change_certificate([](auto& certificate) { certificate.erase("spec"); });
  CHECK(check("a") == 0);
  CHECK(files() == "can.json\n");
  change_certificate([](auto& certificate) { certificate.erase("spec"); });
  CHECK(check("b") == 0);
  CHECK(verify("a b") == 0);
}

TEST_CASE_FIXTURE(Proofs, "a wrong certificate that names no spec does not fail a spec that has its own") {
  REQUIRE(check("a") == 0);
  change_certificate([](auto& certificate) {
    certificate.erase("spec");
    certificate["claims"]["even"]["finding"]["derivation"]["rule"] = "wishing";
  });
  edit("/not_five/d; s/^claim.*/& expect checked/");
  CHECK(check("a --engine search --timeout 2") == 0);
  CHECK(files() == "can.json can~2.json\n");
  CHECK(verify("a") == 0);
}

TEST_CASE_FIXTURE(Proofs, "names that differ by case or Unicode form get files that differ by more") {
  REQUIRE(run("mkdir s; cp a/can.pgd s/é.pgd; cp b/can.pgd s/É.pgd; cp heap.pgd s/e\u0301.pgd") == 0);
  CHECK(check("s --threads 1") == 0);
  CHECK(files() == "e\u0301.json É~2.json é~3.json\n");
  CHECK(verify("s") == 0);
}

TEST_CASE_FIXTURE(Proofs, "each --set has its certificate until the spec changes") {
  REQUIRE(check("a --set N=1") == 0);
  CHECK(files() == "can.json\n");
  CHECK(check("a") == 0);
  CHECK(check("a --set N=2") == 0);
  CHECK(!Json::parse(folder.read("p/can.json")).contains("set"));
  for (const std::string set : {"", "--set N=1", "--set N=2"}) CHECK(verify("a " + set) == 0);
  CHECK(verify("a --set N=3") == 1);
  edit("s/x += 2/x += 4/");
  CHECK(check("a") == 0);
  CHECK(files() == "can.json\n");
}

TEST_CASE_FIXTURE(Proofs, "a weaker run changes nothing, whatever the claims expect") {
  edit("s/^claim.*/& expect checked/");
  REQUIRE(check("a --engine smt") == 0);
  const std::string proved = folder.read("p/can.json");
  for (const std::string flags :
       {"--engine search --timeout 1", "--engine search --claim even --timeout 1", "--timeout 0.000001"}) {
    INFO(flags);
    check("a " + flags);
    CHECK(folder.read("p/can.json") == proved);
    CHECK(files() == "can.json\n");
  }
}

TEST_CASE_FIXTURE(Proofs, "a search of less does not replace a search of more") {
  folder.write(
      "a/can.pgd",
      "game Can var x: 0.. search 0..12 = 0 move up { x += 2 } claim gap: always x != 5 expect checked");
  REQUIRE(check("a --engine search --timeout 2") == 0);
  change_certificate([](auto& certificate) {
    certificate["claims"]["gap"]["finding"]["searched"][0]["states"] = 1000000000;
  });
  const std::string larger = folder.read("p/can.json");
  CHECK(check("a --engine search --timeout 2") == 0);
  CHECK(folder.read("p/can.json") == larger);
}

TEST_CASE_FIXTURE(Proofs, "a run that gains one claim and loses another keeps both, until a run has all") {
  REQUIRE(check("a") == 0);
  edit("$a claim small: always x < 4 expect refuted");
  CHECK(check("a --engine search --timeout 1") == 3);
  CHECK(verify("a --explain --html r.html") == 0);
  CHECK(verify("a --claim not_five") == 0);
  CHECK(check("a") == 0);
  CHECK(files() == "can.json\n");
}

TEST_CASE_FIXTURE(Proofs,
                  "a proof that is wrong, or rests on a changed lemma, gives way to a weaker result") {
  REQUIRE(check("a") == 0);
  SUBCASE("wrong") {
    change_certificate([](auto& certificate) {
      for (auto& entry : certificate["claims"])
        entry["finding"]["derivation"]["obligations"].push_back(nullptr);
    });
  }
  SUBCASE("wrong, though well formed") {
    change_certificate([](auto& certificate) {
      for (auto& entry : certificate["claims"]) entry["finding"]["derivation"]["rule"] = "wishing";
    });
  }
  SUBCASE("changed") { edit("s/x % 2 == 0/x % 2 != 1 and x >= 0/"); }
  CHECK(check("a --engine search --timeout 1") == 3);
  CHECK(verify("a") == 3);
}

TEST_CASE_FIXTURE(Proofs, "runs at the same time lose nothing") {
  edit("s/ using even/ expect checked/");
  CHECK(run("for words in 'a --claim even' 'a --claim not_five' 'a --set N=1' b 'b --set N=1'; do "
            "pagoda check $words --proofs p & done; wait") == 0);
  CHECK(verify("a b") == 0);
  CHECK(verify("a b --set N=1") == 0);
}

TEST_CASE_FIXTURE(Proofs, "a run that ends after its spec has changed leaves the newer proofs alone") {
  // The lock holds the first run back until the second one's certificate is in place.
  CHECK(run(R"(mkdir p; cp a/can.pgd first; cp b/can.pgd a; pagoda check a --proofs q; cp first a/can.pgd
    exec 3<p; flock 3; pagoda check a --proofs p 3<&- &
    until grep -q -- "-> FLOCK.* $! " /proc/locks; do kill -0 $! || exit 9; sleep 0.05; done
    cp b/can.pgd a; cp q/can.json p; exec 3<&-; wait $!)") == 0);
  CHECK(verify("a") == 0);
}

TEST_CASE_FIXTURE(Proofs, "a damaged certificate is replaced, and a file that is none is left alone") {
  folder.write("p/can.json", "{\"pagoda_certificate\": 1, \"cla");
  CHECK(check("a") == 0);
  CHECK(files() == "can.json\n");
  for (const std::string text : {R"({"name": "mine"})", R"({"pagoda_certificate": 3, "claims": {}})"}) {
    folder.write("p/can.json", text);
    CHECK(check("a") == 0);
    CHECK(folder.read("p/can.json") == text);
    CHECK(verify("a") == 0);
  }
}

}  // namespace pagoda::cli
