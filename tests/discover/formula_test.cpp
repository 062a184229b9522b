#include "discover/games/table.hpp"

#include <doctest/doctest.h>

#include <functional>

#include "discover/quote.hpp"
#include "elaborate/load.hpp"

namespace pagoda::discover {
namespace {

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::optional<std::string> fitted(int64_t width, int64_t height,
                                  const std::function<bool(int64_t, int64_t)>& rule) {
  const model::SpecPtr spec = elaborate::load_text("game G var a: 0.. var b: 0..");
  Table table{{{variable(*spec, 0)}, {variable(*spec, 1)}}, {}};
  for (int64_t a = 0; a < width; ++a) {
    for (int64_t b = 0; b < height; ++b) {
      table.coordinates[0].values.push_back(a);
      table.coordinates[1].values.push_back(b);
      table.truth.push_back(rule(a, b));
    }
  }
  if (height == 1) table.coordinates.pop_back();
  const Term formula = fit_formula(table, size_t{1} << 30);
  return formula ? std::optional(Printer(*spec).print(formula)) : std::nullopt;
}

}  // namespace

TEST_CASE("a period is written with its least modulus, and its early exceptions") {
  CHECK(fitted(120, 1, [](int64_t a, int64_t) { return a % 14 % 7 == 0 || a % 7 == 2; }) ==
        "a % 7 in {0, 2}");
  const auto late = fitted(120, 1, [](int64_t a, int64_t) { return a % 5 == 0 || a == 7; });
  REQUIRE(late);
  CHECK(mentions(*late, "a % 5 == 0"));
  CHECK(mentions(*late, "7"));
}

TEST_CASE("two coordinates give differences and pairs of residues") {
  CHECK(fitted(12, 12, [](int64_t a, int64_t b) { return a == b; }) == "a == b");
  CHECK(fitted(12, 12, [](int64_t a, int64_t b) { return (a - b) % 3 == 0; }) == "(a - b) % 3 == 0");
  CHECK(fitted(12, 12, [](int64_t a, int64_t b) { return a % 2 == 0 && b % 2 == 0; }) ==
        "a % 2 == 0 and b % 2 == 0");
}

TEST_CASE("a plane falls into sectors, with a seam between them") {
  const auto rule = [](int64_t a, int64_t b) {
    if (3 * b < 2 * a) return b % 2 == 0;
    return 3 * b - 2 * a < 3 || a % 3 == 0;
  };
  const auto formula = fitted(64, 64, rule);
  REQUIRE(formula);
  INFO(*formula);
  CHECK(mentions(*formula, "then b % 2 == 0 else"));
  CHECK(mentions(*formula, "3 * b <= 2 * a + 2"));
  CHECK(mentions(*formula, "else a % 3 == 0"));
  CHECK_FALSE(fitted(64, 64, [](int64_t a, int64_t b) { return (a * a * 7919 + b * b * b) % 1009 < 500; }));
}

TEST_CASE("noise has no formula") {
  CHECK_FALSE(fitted(120, 1, [](int64_t a, int64_t) { return (a * a * a * 7919 + 13) % 1009 < 500; }));
}

}  // namespace pagoda::discover
