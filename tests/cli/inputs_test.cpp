#include <doctest/doctest.h>

#include "session.hpp"

namespace pagoda::cli {
namespace {

constexpr const char* kTangledFolder = R"(mkdir -p s/real s/.hidden s/.AppleDouble far
  cp false.pgd s/BAD.PGD; cp false.pgd s/real/r.pgd; cp false.pgd s/.hidden/h.pgd; cp false.pgd far/f.pgd
  ln -s ../far s/linked; ln -s real s/again; ln -s .. s/real/up; ln -s ../s far/back
  cp bad.pgd s/._x.pgd; cp bad.pgd s/.AppleDouble/x.pgd; ln -s user@host.1 's/.#x.pgd')";

std::string files_of(const Json& report) {
  std::string files;
  for (const Json& spec : report["specs"]) files += spec["file"].get<std::string>() + " ";
  return files;
}

}  // namespace

TEST_CASE_FIXTURE(Session, "a scan finds every spec once, and passes over droppings alone") {
  REQUIRE(run(kTangledFolder) == 0);
  CHECK(run("ln -s real/r.pgd s/alias.pgd; pagoda check s ./s/BAD.PGD far --engine search --json") == 1);
  CHECK(files_of(json()) == "s/.hidden/h.pgd s/BAD.PGD s/linked/f.pgd s/real/r.pgd ");
  CHECK(run("ln -s gone s/more; pagoda check s --engine search --json") == 2);
  CHECK(complains("cannot read s/more"));
  CHECK(json()["specs"].size() == 5);
}

TEST_CASE_FIXTURE(Session, "a folder that cannot be read is an error") {
  // Root reads everything.
  CHECK(run("mkdir -p s/shut; cp heap.pgd s; cp \"$2\" program; chmod 755 . s; chmod 644 s/*.pgd; chmod 0 "
            "s/shut;"
            "((EUID)) || as='setpriv --reuid=65534'; $as ./program check s; code=$?; chmod 700 s/shut; exit "
            "$code") == 2);
  CHECK(complains("cannot read s/shut"));
}

TEST_CASE_FIXTURE(Session, "links to one file are two specs if their imports differ") {
  folder.write("shared", "game G import \"size\" var n: 0..9 = 3 claim c: always n < Size");
  folder.write("s/a/size", "game Large const Size = 5");
  folder.write("s/b/size", "game Small const Size = 2");
  CHECK(run("ln -s ../../shared s/a/g.pgd; ln -s ../../shared s/b/g.pgd; pagoda check s --engine search") ==
        1);
}

TEST_CASE_FIXTURE(Session, "the CMake function scans as the program does") {
  folder.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.22)\nproject(p NONE)\ninclude(\"" PAGODA_SPECS_MODULE
               "\")\nenable_testing()\npagoda_add_spec_tests(s/)");
  const std::string configure = "'" PAGODA_CMAKE "' -S . -B b -G Ninja >/dev/null";
  REQUIRE(run(kTangledFolder) == 0);
  REQUIRE(run(configure + R"( && grep -oP '^add_test\(\K\S+' b/CTestTestfile.cmake | tr -d '[=]')") == 0);
  CHECK(output == "s/.hidden/h\ns/BAD.PGD\ns/linked/f\ns/real/r\n");
  CHECK(run("ln -s gone s/more; " + configure) != 0);
  CHECK(complains("cannot read"));
}

TEST_CASE_FIXTURE(Session, "--watch follows the files that a spec names, even while it does not load") {
  folder.write("s/top.pgd",
               "game Top import \"../lib/rules.pgd\"\n@\nclaim c: isomorphic to \"../far/twin\" by m = n");
  folder.write("lib/rules.pgd", "game Rules import \"deep/size\" var n: 0..Size = 0");
  folder.write("far/twin", "game Twin var m: 0..1 = 0");
  CHECK(run(R"sh(mkfifo said; pagoda check s --watch --engine search 2>said & exec 3<said
    await() { while read -r -t 100 line <&3; do [[ $line == Watching* ]] && return; done; kill $!; exit 9; }
    put() { echo "$2" >draft; mv draft "$1"; await; }
    await
    put far/twin 'game Twin var m: 0..2 = 0'
    put s/top.pgd "$(grep -v @ s/top.pgd)"
    mkdir lib/deep; put lib/deep/size 'game Size const Size = 1'
    mv s/top.pgd .; await; mv top.pgd s; await
    put far/twin 'game Twin var m: 0..1 = 0'
    kill $!; wait $!)sh") == 0);
}

}  // namespace pagoda::cli
