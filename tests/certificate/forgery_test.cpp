#include <doctest/doctest.h>

#include "certificate/format.hpp"
#include "check/audit.hpp"
#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace pagoda::certificate {
namespace {

using model::Verdict;

// A certificate that says no more than that `well_formed` is refuted by this play.
std::string refutation_of_rules(const std::string& text, const Json& trace, const std::string& added = {}) {
  const model::SpecPtr spec = elaborate::load_text(text);
  const Json entry{{"meaning", meaning_of(*spec, spec->claims[0], false)},
                   {"finding", {{"verdict", "refuted"}, {"trace", trace}}}};
  return Json{{"pagoda_certificate", format_version},
              {"written_by", "another release"},
              {"game", spec->name},
              {"discovered", lines_json(added)},
              {"claims", {{"well_formed", entry}}}}
      .dump();
}

bool is_rejected(const evidence::SpecResult& result) {
  return !result.certificate_problems.empty() &&
         std::all_of(result.claims.begin(), result.claims.end(), [](const evidence::ClaimResult& each) {
           return each.finding.verdict == Verdict::unknown;
         });
}

evidence::SpecResult verified_file(const std::string& stem, const VerifyOptions& options) {
  return verify(elaborate::load_file(stem + ".pgd"), {}, read_file(stem + ".json", size_t{1} << 24), options);
}

}  // namespace

TEST_CASE("a certificate cannot add a constant that lacks a value in some instance") {
  const Json no_play{{"parameters", {{"N", "1"}}}};
  const std::string faulty = "game G param N in 1..2 const Z = 1 // (N - 1) var n: 0..1 = 0 move m { n = n }";
  CHECK(verified(faulty, refutation_of_rules(faulty, no_play)).certificate_problems.empty());

  const std::string sound = "game G param N in 1..2 var n: 0..1 = 0 move m { n = n }";
  for (const char* added : {"const Z = 1 // 0", "const Z = 1 // (N - 1)", "def f(k: 2..) = k const Z = f(N)",
                            "const Z = [1, min(k in 2..N: k)]", "const w: real where w * w == N - 2"}) {
    CAPTURE(added);
    CHECK(is_rejected(verified(sound, refutation_of_rules(sound, no_play, added))));
    CHECK_THROWS_AS(elaborate::extend(elaborate::load_text(sound), added), InputError);
  }
  CHECK_NOTHROW(elaborate::extend(elaborate::load_text(sound), "const Z = 6 // N const T = [1 // -1, 2]"));
}

TEST_CASE("a start with a value outside its domain shows no fault") {
  const auto with_cells_from = [](const std::string& least) {
    return "game G var a[i in 0.. search 0..1]: " + least + "..2 var x: int = 2 // a[7] move m { x = x }";
  };
  // In the first game the cells that a play does not name are 0.
  const Json play{{"parameters", Json::object()}, {"steps", Json::array({{{"cells", {{"a[7]", "0"}}}}})}};
  CHECK(verified(with_cells_from("0"), refutation_of_rules(with_cells_from("0"), play))
            .certificate_problems.empty());
  CHECK(is_rejected(verified(with_cells_from("1"), refutation_of_rules(with_cells_from("1"), play))));
}

TEST_CASE("the false proofs that release 0.1.0 wrote are rejected") {
  for (const char* name : {"sugar_capture", "table_of_bags", "window_with_repeats", "move_out_of_a_fault"}) {
    CAPTURE(name);
    const evidence::SpecResult result =
        verified_file(std::string("tests/certificate/false_proofs/") + name, check::verify_options({}));
    CHECK_FALSE(result.certificate_problems.empty());
    for (const evidence::ClaimResult& each : result.claims) {
      if (each.claim == 1) CHECK(each.finding.verdict == Verdict::unknown);
    }
  }
}

TEST_CASE("a proof outlives a new claim that takes the name of its discovered lemma") {
  const std::string text = R"(game G
param N in 1.. search 1..4
var a: 0.. search 0..9 = N
var b: 0.. search 0..9 = 0
move m when a > 0 { a -= 1; b += 1 }
claim top: always b <= N
)";
  const evidence::SpecResult result = checked(text);
  REQUIRE(result.spec->claims.size() > 2);
  const std::string name = result.spec->claims[2].name;
  const evidence::SpecResult later = verified(text + "claim " + name + ": always false", write(result));
  CHECK(later.claims.at(1).finding.verdict == Verdict::proved);
  CHECK(later.claims.at(2).finding.verdict == Verdict::unknown);
  CHECK(later.certificate_problems == std::vector{"the certificate of `" + name + "` is missing"});
}

TEST_CASE("check takes no proof that the checker rejects") {
  const evidence::SpecResult result = checked(counter_spec);
  const evidence::Finding& even = result.claims.at(1).finding;
  REQUIRE(even.derivation);
  search::Searcher searcher({});
  const auto audit_for = [&](const std::string& text) {
    const model::SpecPtr spec = elaborate::load_text(text);
    check::audit({spec, spec->claims[1]}, even, searcher, {});
  };
  CHECK_NOTHROW(audit_for(counter_spec));
  CHECK_THROWS_AS(audit_for(replaced(counter_spec, "stride = 2", "stride = 3")), InternalError);
}

}  // namespace pagoda::certificate
