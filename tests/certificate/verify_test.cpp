#include <doctest/doctest.h>

#include "certificate/format.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace pagoda::certificate {
namespace {

using evidence::Standing;

const std::string& counter_certificate() {
  static const std::string text = write(checked(counter_spec));
  return text;
}

std::string problems_of(const evidence::SpecResult& result) {
  std::string all;
  for (const std::string& problem : result.certificate_problems) all += problem + "\n";
  return all;
}

bool says(const evidence::SpecResult& result, const std::string& words) {
  return problems_of(result).find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("a certificate verifies, and is the same from run to run") {
  for (const std::string& text : {counter_spec, heap_spec}) {
    const std::string certificate = write(checked(text));
    const evidence::SpecResult result = verified(text, certificate);
    CHECK(problems_of(result) == "");
    CHECK(standing_of(result) == Standing::met);
    CHECK(certificate == write(checked(text)));
  }
}

TEST_CASE("a search is confirmed by the engine that knows most, and a limit is no flaw in it") {
  const std::string text = R"(game G players A, B
      var n: 0.. search 0..5 = 5
      move take(k in 1..2) when k <= n { n -= k }
      move offer when n == 5 { n = 3 }
      move add when n == 5 { n = 100 }
      draw when n == 3
      claim safe: A never loses)";
  CHECK(standing_of(verified(text, write(checked(text)))) == Standing::met);

  const std::string wide =
      "game G var a[0..15]: bool = false move flip(i in 0..15) { a[i] = not a[i] } claim all: exactly 2^16 "
      "states";
  VerifyOptions cramped;
  cramped.search.memory_bytes = 1000;
  CHECK(standing_of(verified(wide, write(checked(wide)), cramped)) == Standing::weaker);
}

TEST_CASE("a certificate is bound to meaning, not to text") {
  const auto after = [](const std::string& from, const std::string& to) {
    return verified(replaced(counter_spec, from, to), counter_certificate());
  };
  CHECK(standing_of(after("move up {", "# a comment\r\nmove\tup\r\n{")) == Standing::met);
  CHECK(standing_of(after("def stride", "def unused(k: int) = sum(i in 0..k: i)\ndef stride")) ==
        Standing::met);
  CHECK(says(after("stride = 2", "stride = 4"), "stale"));
  CHECK(says(after("x += stride", "x += 2 * stride"), "stale"));
  CHECK(says(after("x == 5", "x == 7"), "`not_five` is stale"));
  CHECK(!says(after("x == 5", "x == 7"), "`even`"));
  CHECK(says(after("claim small", "claim new: always x >= 0\nclaim small"), "`new` is missing"));
  CHECK(standing_of(after("expect refuted", "")) == Standing::opposite);
}

TEST_CASE("a change to the other spec of an isomorphism makes its certificate stale") {
  const testing::Scratch folder;
  const std::string other = "game Down var y: -3..0 = 0 move down when y > -3 { y -= 1 }";
  folder.write("down.pgd", other);
  const std::string path = folder.write("up.pgd",
                                        "game Up var x: 0..3 = 0 move up when x < 3 { x += 1 } claim same: "
                                        "isomorphic to \"down.pgd\" by y = -x");
  check::Options options;
  options.search.digests = true;
  const std::string certificate = write(check::check_spec(elaborate::load_file(path), options));
  CHECK(standing_of(verify(elaborate::load_file(path), {}, certificate, {})) == Standing::met);
  folder.write("down.pgd", replaced(other, "y > -3", "y > -2"));
  CHECK(says(verify(elaborate::load_file(path), {}, certificate, {}), "`same` is stale"));
}

TEST_CASE("what is stored for readers must be true too") {
  const auto damaged = [](const std::string& from, const std::string& to) {
    return verified(counter_spec, replaced(counter_certificate(), from, to));
  };
  CHECK(says(damaged("(check-sat)", "(assert false) (check-sat)"), "queries"));
  CHECK(says(damaged("N >= 1", "N >= 0"), "scope"));
  CHECK(says(damaged("\"pagoda_certificate\": 2", "\"pagoda_certificate\": 3"), "format 3"));
  CHECK(says(verified(counter_spec, counter_certificate().substr(0, 400)), "cut short"));
  CHECK(says(verified(counter_spec, std::string(100000, '[')), "nesting"));
  CHECK(says(verified(heap_spec, counter_certificate()), "Counter"));
}

TEST_CASE("a certificate for one value of a parameter does not stand for all") {
  check::Options options;
  options.search.digests = true;
  options.settings = {"N=1"};
  const std::string text = replaced(counter_spec, "x < 4 * N expect refuted", "N == 1");
  Json narrow = parse_certificate(write(check::check_spec(elaborate::load_text(text), options)));
  CHECK(says(verified(text, narrow.dump()), "--set"));
  narrow.erase("set");
  narrow["written_by"] = "another release";
  CHECK(says(verified(text, narrow.dump()), "`small` is wrong"));
}

TEST_CASE("a solver that errs, hangs, dies or is missing confirms nothing") {
  const testing::Scratch folder;
  std::vector<std::string> programs{folder / "absent"};
  for (const char* commands : {"echo '(error \"no\")'; echo unsat", "echo unsat; sleep 60",
                               "echo unsat; kill -9 $$", "echo unsat; exit 1"}) {
    programs.push_back(folder.write_program("solver" + std::to_string(programs.size()), commands));
  }
  for (const std::string& program : programs) {
    VerifyOptions options;
    options.solvers = {{program}};
    options.timeout = 0.2;
    const evidence::SpecResult result = verified(counter_spec, counter_certificate(), options);
    CHECK(standing_of(result) == Standing::weaker);
    CHECK(result.claims.at(1).finding.verdict == model::Verdict::unknown);
  }
}

TEST_CASE("cvc5 confirms what Z3 proved") {
  VerifyOptions options;
  options.solvers = {{"cvc5"}};
  CHECK(standing_of(verified(counter_spec, counter_certificate(), options)) == Standing::met);
}

}  // namespace pagoda::certificate
