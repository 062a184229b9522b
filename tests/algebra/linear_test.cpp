#include <doctest/doctest.h>

#include "algebra/linear.hpp"

namespace pagoda::algebra {

TEST_CASE("the chameleons' moves leave the total, and differences modulo 3") {
  Lattice moves(3);
  CHECK(moves.insert({-1, -1, 2}));
  CHECK(moves.insert({-1, 2, -1}));
  CHECK_FALSE(moves.insert({2, -1, -1}));
  CHECK(moves.kernel() == std::vector<Integers>{{1, 1, 1}});
  CHECK(moves.torsion_primes(100) == std::vector<int64_t>{3});
  const std::vector<Integers> weights = moves.kernel_modulo(3);
  REQUIRE(weights.size() == 2);
  for (const Integers& w : weights) {
    CHECK(mpz_class(w[0] + w[1] + w[2]) % 3 == 0);
    CHECK(mpz_class(abs(w[0]) + abs(w[1]) + abs(w[2])) == 2);
  }
}

TEST_CASE("a prime power shows more than its prime") {
  Lattice moves(2);
  moves.insert({3, 1});
  moves.insert({1, 3});
  CHECK(moves.kernel().empty());
  CHECK(moves.kernel_modulo(8) == std::vector<Integers>{{1, -3}});
}

TEST_CASE("a linear system is solved with its earliest columns, or not at all") {
  CHECK(solve_linear({{1, 1, 2}, {1, 2, 4}}, {3, 5}) == Rationals{1, 2, 0});
  CHECK_FALSE(solve_linear({{1, 1}, {2, 2}}, {1, 3}));
}

TEST_CASE("the linear program finds the cheapest weights of either sign") {
  const std::vector<Inequality> wanted = {{{1, -2}, 1}, {{0, 1}, mpq_class(1, 2)}, {{-1, 0}, -5}};
  CHECK(cheapest_solution(wanted, {1, 1}, 100, {}) == Rationals{2, mpq_class(1, 2)});
  CHECK(cheapest_solution({{{-1, 0}, 3}}, {1, 1}, 100, {}) == Rationals{-3, 0});
  CHECK_FALSE(cheapest_solution(wanted, {1, 1}, 2, {}));
  CHECK_FALSE(cheapest_solution({{{1, 1}, 1}, {{-1, -1}, 0}}, {1, 1}, 100, {}));
}

}  // namespace pagoda::algebra
