#include <doctest/doctest.h>

#include "session.hpp"

namespace pagoda::cli {

TEST_CASE_FIXTURE(Session, "each exit code has its cause, and the first that applies wins") {
  CHECK(run("pagoda check heap.pgd") == 0);
  CHECK(run("pagoda check heap.pgd --engine search --timeout 1") == 3);
  CHECK(run("pagoda check heap.pgd false.pgd --engine search --timeout 1") == 1);
  CHECK(run("pagoda check bad.pgd false.pgd --json") == 2);
  CHECK(complains("bad.pgd:3:17"));
  CHECK(json()["specs"][1]["claims"][1]["verdict"] == "refuted");
  for (const std::string usage :
       {"", "prove heap.pgd", "check", "check absent.pgd", "check heap.pgd --engine fast",
        "check heap.pgd --claim warm", "check heap.pgd --set Size=3", "check heap.pgd --set Top=x",
        "check heap.pgd --set Top=0", "check heap.pgd --timeout -1", "verify heap.pgd",
        "check heap.pgd --solver ''", "solve false.pgd"}) {
    INFO(usage);
    CHECK(run("pagoda " + usage) == 2);
    CHECK(complains("error"));
  }
  CHECK(run("pagoda --version && pagoda --help && pagoda tile --help") == 0);
}

TEST_CASE_FIXTURE(Session, "the JSON has the keys of the contract") {
  REQUIRE(run("pagoda check heap.pgd --json") == 0);
  const Json spec = json()["specs"][0];
  CHECK(json()["schema"] == 1);
  CHECK(spec["file"] == "heap.pgd");
  CHECK(spec["game"] == "Heap");
  CHECK(spec["errors"] == Json::array());
  CHECK(spec["claims"][0]["name"] == "well_formed");
  CHECK(spec["claims"][1]["method"] == "smt");
  CHECK(spec["claims"][2]["expected"] == "refuted");
  const Json steps = spec["claims"][2]["trace"]["steps"];
  CHECK(steps[0]["move"] == nullptr);
  CHECK(steps[0]["state"] == Json{{"n", 2}});
  CHECK(steps[1]["move"] == "take(2)");
  REQUIRE(run("pagoda explore false.pgd --json --depth 2") == 0);
  CHECK(json()["instances"][0]["by_depth"] == Json{1, 1, 1});
  CHECK(json()["instances"][0]["complete"] == false);
  REQUIRE(run("pagoda solve heap.pgd --json --set Top=11") == 0);
  CHECK(json()["instances"][0]["params"]["Top"] == 11);
  CHECK(json()["instances"][0]["lost"] == 3);
}

TEST_CASE_FIXTURE(Session, "certificates are written, kept and checked") {
  CHECK(run("pagoda verify heap.pgd --proofs proofs") == 1);
  REQUIRE(run("pagoda check heap.pgd --proofs proofs") == 0);
  const std::string certificate = folder.read("proofs/heap.json");
  CHECK(run("pagoda verify heap.pgd --proofs proofs --interpret --junit a.xml --sarif a.sarif") == 0);
  CHECK(Json::parse(folder.read("a.sarif"))["version"] == "2.1.0");
  CHECK(run("pagoda check heap.pgd --proofs proofs --claim by_one") == 0);
  CHECK(run("pagoda check heap.pgd --proofs proofs --engine search --timeout 1") == 3);
  CHECK(run("ulimit -f 1; pagoda check heap.pgd --proofs proofs") == 2);
  CHECK(complains("cannot write"));
  CHECK(run("pagoda check heap.pgd --proofs proofs & pagoda check heap.pgd --proofs proofs && wait $!") == 0);
  CHECK(folder.read("proofs/heap.json") == certificate);
  CHECK(run("ls -A proofs") == 0);
  CHECK(output == "heap.json\n");
  CHECK(run("sed -i s/1..3/1..2/ heap.pgd; pagoda verify heap.pgd --proofs proofs") == 1);
}

TEST_CASE_FIXTURE(Session, "specs with one name in two folders each get a certificate") {
  CHECK(run("mkdir -p s/a s/b; cp heap.pgd s/a; sed s/Heap/Pile/ heap.pgd >s/b/heap.pgd; pagoda check s "
            "--proofs p") == 0);
  CHECK(run("pagoda verify s --proofs p && pagoda verify s/b/heap.pgd --proofs p") == 0);
}

TEST_CASE_FIXTURE(Session, "a limit or Ctrl-C ends with the partial result") {
  CHECK(run("pagoda explore huge.pgd --json --memory 40M") == 3);
  CHECK(json()["instances"][0]["complete"] == false);
  CHECK(json()["instances"][0]["states"] > 1000);
  CHECK(run("timeout --foreground --preserve-status -s INT 2 pagoda explore huge.pgd --json") == 3);
  CHECK(json()["instances"][0]["complete"] == false);
  CHECK(complains("Interrupted"));
}

TEST_CASE_FIXTURE(Session, "a signal ends the wait for a board") {
  // More than a pipe holds can be written only once the program is reading.
  CHECK(run("mkfifo board; pagoda tile board --piece domino & exec 3>board; printf %200000s >&3;"
            "kill -INT $!; wait $!") == 3);
}

TEST_CASE_FIXTURE(Session, "a solver that is missing is pointed out, even if it is not needed") {
  CHECK(run("pagoda check heap.pgd --solver ./absent --solver true") == 0);
  CHECK(errors == "warning: there is no program ./absent to use as a solver\n");
}

TEST_CASE_FIXTURE(Session, "no signal that can be caught leaves a process of the solver behind") {
  REQUIRE(run("pagoda check heap.pgd --proofs proofs && mkfifo held") == 0);
  // The pipe reaches its end when the solver's own child is gone. With job control, QUIT is not ignored.
  folder.write_program("solver", "sleep 600 >held & wait");
  for (const std::string signals : {"INT", "TERM", "TERM INT", "HUP", "QUIT"}) {
    INFO(signals);
    CHECK(run("set -m; ulimit -c 0; pagoda verify heap.pgd --proofs proofs --solver ./solver --timeout 0 &"
              "exec 3<held; for s in " +
              signals + "; do kill -$s $!; done; timeout 100 cat <&3") == 0);
  }
}

TEST_CASE_FIXTURE(Session, "reports and play take a bag among the variables") {
  CHECK(run("echo 'game F players A, B var b: bag of 0..1 search 0..1 var x: int search 0..4 = 0 "
            "move m { x += 2 } claim p: invariant x % 2 claim q: never x == 1 using p' >f.pgd &&"
            "pagoda check f.pgd --explain --html f.html && echo quit | pagoda play f.pgd") == 0);
}

TEST_CASE_FIXTURE(Session, "output that cannot be written is no success") {
  CHECK(run("pagoda check heap.pgd >/dev/full") == 2);
  CHECK(complains("No space left"));
  CHECK(run("pagoda --help >/dev/full") == 2);
  CHECK(run("exec 3> >(true); wait $!; pagoda check heap.pgd >&3") == 2);
  CHECK(complains("Broken pipe"));
}

}  // namespace pagoda::cli
