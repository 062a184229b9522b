#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "model/evaluator.hpp"

namespace {

pagoda::model::SpecPtr load_beside_files(const std::string& text) {
  return pagoda::elaborate::load_text(text, "tests/elaborate/files/spec.pgd");
}

}  // namespace

TEST_CASE("import takes the rules once, and not the claims") {
  const auto spec =
      load_beside_files(R"(game G import "rules.pgd" import "./rules.pgd" claim c: reachable coin == tails)");
  CHECK(spec->name == "G");
  CHECK(spec->moves.size() == 1);
  CHECK(spec->claims.size() == 2);
}

TEST_CASE("a cycle of imports is shown") {
  CHECK_THROWS_WITH(
      pagoda::elaborate::load_file("tests/elaborate/files/ping.pgd"),
      doctest::Contains("ping.pgd -> tests/elaborate/files/pong.pgd -> tests/elaborate/files/ping.pgd"));
}

TEST_CASE("a map to another spec matches enum members by name") {
  const auto image = [](const std::string& text) {
    const auto spec = load_beside_files("game G " + text);
    return pagoda::model::Evaluator(pagoda::model::instantiate(spec, {}))
        .evaluate(*spec->claims[1].mappings[0].value)
        .ordinal();
  };
  CHECK(image(R"(claim c: isomorphic to "rules.pgd" by coin = tails)") == 1);
  CHECK(
      image(
          R"(enum Face { tails, heads } const up = tails claim c: isomorphic to "rules.pgd" by coin = up)") ==
      1);
  CHECK_THROWS_WITH(load_beside_files(R"(game G claim c: isomorphic to "rules.pgd")"),
                    doctest::Contains("no value to `coin`"));
}
