#include "algebra/number.hpp"

#include <doctest/doctest.h>

#include <limits>

#include "support/errors.hpp"

namespace pagoda::algebra {

TEST_CASE("integers pass 64 bits and come back") {
  const Number most = std::numeric_limits<int64_t>::max();
  const Number least = std::numeric_limits<int64_t>::min();
  CHECK((most + 1).text() == "9223372036854775808");
  CHECK((most + 1 - 1).is_small());
  CHECK(-least == most + 1);
  CHECK(floor_divide(least, -1) == most + 1);
  CHECK(modulo(least, -1) == 0);
  CHECK(gcd(least, 0) == most + 1);
  CHECK(bitwise_xor(power(Number(2), 70), 5) == power(Number(2), 70) + 5);
}

TEST_CASE("division rounds down and the remainder takes the divisor's sign") {
  const Number large = power(Number(10), 30);
  for (const int64_t a : {-7, -6, 0, 7}) {
    for (const int64_t b : {-2, 2}) {
      CHECK(floor_divide(a, b) * b + modulo(a, b) == a);
      CHECK(modulo(a, b) * b >= 0);
      CHECK(floor_divide(large * a, large * b) == floor_divide(a, b));
    }
  }
}

TEST_CASE("algebraic numbers are exact and canonical") {
  const Number w = Number::real_roots({-1, 1, 1}).at(1);
  CHECK(w * w + w == 1);
  CHECK((w * w + w).is_small());
  CHECK(floor(w * 1000) == 618);
  CHECK(w.display() == "(-1 + √5)/2");
  CHECK(Number::parse(w.text()) == w);
  const Number root = Number::real_roots({-w, 0, 1}).at(1);
  CHECK(root * root == w);
  CHECK(Number::real_roots({-2, 0, 1})[1] * Number::real_roots({-8, 0, 1})[1] == 4);
}

TEST_CASE("only numerals are read as numbers") {
  CHECK(Number::parse("-0.25") == Number(-1) / 4);
  for (const char* text : {"", "-", "1/0", "1e3", "0x10", "root(3; -2, 0, 1)", "root(1; 0)"})
    CHECK(!Number::parse(text));
}

TEST_CASE("a huge power is refused") {
  CHECK_THROWS_AS(power(Number(2), power(Number(2), 65536)), Unsupported);
  CHECK(power(Number(-1), power(Number(2), 100) + 1) == -1);
}

}  // namespace pagoda::algebra
