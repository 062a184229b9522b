#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <pagoda/pagoda.hpp>

namespace api = pagoda::api;

TEST_CASE("a spec is checked, and its certificate verifies until a rule changes") {
  const api::Spec spec = api::load("stones.pgd");
  api::Options options;
  options.certify = true;
  const api::Report report = api::check(spec, options);
  CHECK_MESSAGE(report.ok(), report.text);
  CHECK(report.claim("thirds").verdict == api::Verdict::proved);
  CHECK(report.claim("halves").verdict == api::Verdict::refuted);
  CHECK(report.claim("halves").moves == std::vector<std::string>{"take(2)"});

  CHECK(api::verify(spec, report.certificate).ok());
  const api::Spec changed = api::load_text(R"(game Stones
    players First, Second
    var n: 0.. search 0..20
    move take(k in 1..3) when k <= n { n -= k }
    claim thirds: losing iff n % 3 == 0 by n)");
  CHECK(api::verify(changed, report.certificate).exit_code == 1);
}

TEST_CASE("bad input is an error that says where") {
  try {
    api::load_text("game G\nvar n: 0..3 = m", "bad.pgd");
    FAIL("it loaded");
  } catch (const api::Error& error) {
    CHECK(std::string(error.what()).find("bad.pgd:2:15") != std::string::npos);
  }
  CHECK_THROWS_AS(api::check(api::load("stones.pgd"), {{"no_such_claim"}}), api::Error);
  CHECK_THROWS_AS(api::check(api::load("stones.pgd"), {{}, {"K=3"}}), api::Error);
}
