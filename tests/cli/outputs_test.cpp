#include <doctest/doctest.h>

#include "session.hpp"

namespace pagoda::cli {

TEST_CASE_FIXTURE(Session,
                  "an output that would replace an input or another output is refused before any work") {
  folder.write("w/rules.txt",
               "\xEF\xBB\xBF# Not named as a spec.\n\ngame Rules var n: 0..1 = 0 move up { n = 1 }");
  folder.write("w/user.pgd", "game User import \"rules.txt\" import \"part\" claim c: always n <= 1");
  folder.write("w/part", "a part with an error");
  folder.write("w/a.txt", "##.\n#x#\n");
  folder.write("w/b.txt", "##\n##\n");
  folder.write_program("w/solver", "echo unknown");
  REQUIRE(run("cp heap.pgd false.pgd w; cd w; pagoda check heap.pgd --proofs p; ln -s heap.pgd soft; ln part "
              "hard;"
              "mkdir q; ln -s ../heap.pgd q/heap.json; ln -s same pointer; cp -a . ../before") == 0);
  for (const std::string usage : {"check --html *.pgd",
                                  "check --junit *.pgd",
                                  "check --sarif *.pgd",
                                  "check --proofs *.pgd",
                                  "check heap.pgd --html NEW.PGD",
                                  "check heap.pgd --html absent/../soft",
                                  "check heap.pgd --html rules.txt",
                                  "check heap.pgd --html a.txt",
                                  "check heap.pgd --html q",
                                  "check heap.pgd --solver ./solver --html solver",
                                  "check user.pgd --junit hard",
                                  "check false.pgd --sarif p/heap.json",
                                  "check heap.pgd --proofs q",
                                  "check heap.pgd --proofs new --html new",
                                  "check heap.pgd --proofs new --sarif new/heap.json",
                                  "check heap.pgd --junit same --html ./pointer",
                                  "check heap.pgd --html part >>part",
                                  "check heap.pgd --html /dev/stdout >>heap.pgd",
                                  "check heap.pgd --watch --html soft",
                                  "verify heap.pgd --proofs p --junit p/heap.json",
                                  "discover heap.pgd --html heap.pgd",
                                  "solve heap.pgd --html soft",
                                  "tile --html [ab].txt --piece domino",
                                  "tile - --piece domino --html part <part",
                                  "tile 2x2 --piece ./part --html hard"}) {
    INFO(usage);
    CHECK(run("cd w; pagoda " + usage) == 2);
    CHECK(complains("cannot write"));
    CHECK(output == "");
    CHECK(run("diff -r --no-dereference before w") == 0);
  }
}

TEST_CASE_FIXTURE(Session, "an output goes through links, and replaces a file whole but for its mode") {
  REQUIRE(
      run("mkdir out; echo old >out/kept; chmod 640 out/kept; ln -s out/kept link; ln -s out/new dangling;"
          "exec 3<out/kept; pagoda check heap.pgd --junit link --html dangling >/dev/null && cat <&3 &&"
          "stat -c '%F %a' link dangling out/kept && ls -A out") == 0);
  CHECK(output == "old\nsymbolic link 777\nsymbolic link 777\nregular file 640\nkept\nnew\n");
  CHECK(folder.read("out/kept").find("<testsuites") != std::string::npos);
  CHECK(run("pagoda check heap.pgd --junit link --html dangling") == 0);
  CHECK(run("ln -s loop loop; pagoda check heap.pgd --html loop") == 2);
}

TEST_CASE_FIXTURE(Session, "an output may be a stream") {
  for (const std::string commands :
       {"pagoda check heap.pgd --junit /dev/stdout",
        "pagoda check heap.pgd --junit /dev/stdout --html /dev/null --sarif /dev/null >log && cat log",
        "pagoda check heap.pgd --junit >(cat) && wait $!",
        "mkfifo pipe; cat pipe & pagoda check heap.pgd --junit pipe && wait $! && test -p pipe"}) {
    INFO(commands);
    CHECK(run(commands) == 0);
    CHECK(output.find("by_one ") != std::string::npos);
    CHECK(output.find("</testsuites>") != std::string::npos);
  }
}

TEST_CASE_FIXTURE(Session, "Graphviz reads a graph whatever its names and the length of its labels") {
  folder.write(
      "words.pgd",
      "game edge var n: 0..1 = 0 move edge { n = 1 } move Node { n = 0 } move digraph { n = 1 - n }");
  REQUIRE(run("pagoda graph words.pgd >g.dot && dot -Tsvg g.dot") == 0);
  CHECK(errors == "");
  for (const std::string word : {">edge<", ">Node<", ">digraph<"})
    CHECK(output.find(word) != std::string::npos);
  std::string wide = "game Wide";
  for (char letter = 'a'; letter <= 'z'; ++letter)
    wide += " var é" + std::string(900, letter) + ": bool = false";
  folder.write("wide.pgd", wide);
  REQUIRE(run("pagoda graph wide.pgd --json") == 0);
  const std::string label = json()["nodes"][0]["state"];
  CHECK(run("pagoda graph wide.pgd >g.dot && gvpr 'N { print(label) }' g.dot") == 0);
  CHECK(output == label + "\n");
}

}  // namespace pagoda::cli
