// Each method against a slow one that shares nothing with it, on seeded random input.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "algebra/linear.hpp"
#include "algebra/polynomial.hpp"

namespace pagoda::algebra {
namespace {

using Matrix = std::vector<Integers>;

struct Random {
  std::minstd_rand engine{1};

  int within(int most) { return static_cast<int>(engine() % static_cast<unsigned>(2 * most + 1)) - most; }
  size_t size(size_t most) { return 1 + engine() % most; }
  Integers row(size_t width, int most) {
    Integers entries(width);
    for (mpz_class& entry : entries) entry = within(most);
    return entries;
  }
  Matrix matrix(size_t height, size_t width, int most) {
    Matrix rows(height);
    for (Integers& each : rows) each = row(width, most);
    return rows;
  }
};

template <class Left, class Right>
mpq_class dot(const Left& a, const Right& b) {
  mpq_class sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

bool divides(const mpz_class& modulus, const mpq_class& whole) {
  return mpz_divisible_p(whole.get_num_mpz_t(), modulus.get_mpz_t()) != 0;
}

Rationals rationals(const Integers& row) { return {row.begin(), row.end()}; }

Lattice lattice_of(const Matrix& rows, size_t width, int modulus = 0) {
  Lattice lattice(width, modulus);
  for (const Integers& row : rows) lattice.insert(row);
  return lattice;
}

// Every vector with entries from `low` to `high`.
Matrix box(size_t width, int low, int high) {
  if (width == 0) return Matrix(1);
  Matrix all;
  for (const Integers& shorter : box(width - 1, low, high)) {
    for (int entry = low; entry <= high; ++entry) all.emplace_back(shorter).emplace_back(entry);
  }
  return all;
}

std::set<Integers> span_modulo(const Matrix& rows, size_t width, int modulus) {
  std::set<Integers> members{Integers(width)};
  for (const Integers& row : rows) {
    for (Integers member : std::set(members)) {
      for (int times = 1; times < modulus; ++times) {
        for (size_t i = 0; i < width; ++i) member[i] = ((member[i] + row[i]) % modulus + modulus) % modulus;
        members.insert(member);
      }
    }
  }
  return members;
}

mpz_class laplace(const Matrix& rows) {
  mpz_class sum = rows.empty() ? 1 : 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].back() == 0) continue;
    Matrix minor = rows;
    minor.erase(minor.begin() + static_cast<ptrdiff_t>(i));
    for (Integers& row : minor) row.pop_back();
    sum += ((i + rows.size()) % 2 == 1 ? 1 : -1) * rows[i].back() * laplace(minor);
  }
  return sum;
}

TEST_CASE_FIXTURE(Random, "a lattice holds its combinations, and has an obstruction for all else") {
  for (int round = 0; round < 300; ++round) {
    const size_t width = size(5);
    const Matrix rows = matrix(size(5), width, 4);
    Lattice lattice = lattice_of(rows, width);
    Integers combination(width);
    for (const Integers& each : rows) {
      const int factor = within(9);
      for (size_t i = 0; i < width; ++i) combination[i] += factor * each[i];
    }
    CHECK_FALSE(lattice.insert(combination));
    const Integers other = row(width, 5);
    const auto obstruction = lattice.obstruction(other);
    CHECK(lattice.insert(other) == obstruction.has_value());
    if (!obstruction) continue;
    CHECK_FALSE(divides(obstruction->modulus, dot(other, obstruction->weights)));
    for (const Integers& each : rows) CHECK(divides(obstruction->modulus, dot(each, obstruction->weights)));
  }
}

TEST_CASE_FIXTURE(Random, "the pivots of a square matrix multiply to its determinant") {
  for (int round = 0; round < 100; ++round) {
    const size_t width = size(5);
    const Matrix rows = matrix(width, width, 6);
    const Lattice lattice = lattice_of(rows, width);
    mpz_class product = 1;
    for (size_t column = 0; column < width; ++column) product *= lattice.pivot(column);
    CHECK(product == abs(laplace(rows)));
  }
}

TEST_CASE_FIXTURE(Random, "the kernel spans just the orthogonal vectors, over Z and over Q alike") {
  for (int round = 0; round < 60; ++round) {
    const size_t width = size(4);
    const Matrix rows = matrix(size(3), width, 2);
    Subspace subspace;
    for (const Integers& each : rows) subspace.insert(rationals(each));
    const Matrix kernel = lattice_of(rows, width).kernel();
    CHECK(kernel == subspace.lattice(width).kernel());
    CHECK(kernel.size() + subspace.rank() == width);
    const Lattice spanned = lattice_of(kernel, width);
    for (const Integers& vector : box(width, -2, 2)) {
      const auto is_orthogonal = [&](const Integers& each) { return dot(each, vector) == 0; };
      CHECK(std::all_of(rows.begin(), rows.end(), is_orthogonal) == !spanned.obstruction(vector));
    }
  }
}

TEST_CASE_FIXTURE(Random, "spans and kernels modulo a number are those found by listing") {
  for (int round = 0; round < 90; ++round) {
    const int modulus = 2 + round % 9;
    const size_t width = size(3);
    const Matrix rows = matrix(size(3), width, 6);
    const std::set<Integers> members = span_modulo(rows, width, modulus);
    const Lattice modular = lattice_of(rows, width, modulus);
    std::set<Integers> orthogonal;
    for (const Integers& vector : box(width, 0, modulus - 1)) {
      CHECK(members.contains(vector) == !modular.obstruction(vector));
      const auto is_orthogonal = [&](const Integers& each) { return divides(modulus, dot(each, vector)); };
      if (std::all_of(rows.begin(), rows.end(), is_orthogonal)) orthogonal.insert(vector);
    }
    CHECK(span_modulo(lattice_of(rows, width).kernel_modulo(modulus), width, modulus) == orthogonal);
  }
}

TEST_CASE_FIXTURE(Random, "a system that has a solution gets one") {
  for (int round = 0; round < 200; ++round) {
    const Integers planted = row(size(5), 9);
    std::vector<Rationals> rows;
    Rationals values;
    for (const Integers& each : matrix(size(6), planted.size(), 3)) {
      rows.push_back(rationals(each));
      values.emplace_back(dot(each, planted) / 7);
    }
    const Rationals solution = solve_linear(rows, values).value();
    for (size_t i = 0; i < rows.size(); ++i) CHECK(dot(rows[i], solution) == values[i]);
    rows.push_back(rows.front());
    values.emplace_back(values.front() + 1);
    CHECK_FALSE(solve_linear(rows, values));
  }
}

TEST_CASE_FIXTURE(Random, "no whole point is cheaper than the linear program's") {
  for (int round = 0; round < 100; ++round) {
    const Rationals costs{size(3), size(3), size(3)};
    std::vector<Inequality> wanted;
    for (const Integers& each : matrix(size(6), 3, 3)) wanted.push_back({rationals(each), within(3)});
    const auto cost_of = [&](Rationals x) -> std::optional<mpq_class> {
      const auto fails = [&](const Inequality& each) { return dot(each.row, x) < each.bound; };
      if (std::any_of(wanted.begin(), wanted.end(), fails)) return std::nullopt;
      for (mpq_class& entry : x) entry = abs(entry);
      return dot(costs, x);
    };
    const auto solution = cheapest_solution(wanted, costs, 1000, {});
    const mpq_class least = solution ? cost_of(*solution).value() : mpq_class(1000);
    for (const Integers& point : box(3, -2, 2)) CHECK(cost_of(rationals(point)).value_or(least) >= least);
  }
}

TEST_CASE_FIXTURE(Random, "a determinant is Laplace's, for any band and past one word") {
  for (int round = 0; round < 200; ++round) {
    const size_t count = size(6);
    const size_t band = size(count) - 1;
    Matrix rows(count, Integers(count));
    std::vector<Entry> entries;
    for (uint32_t j = 0; j < count; ++j) {
      for (uint32_t i = 0; i < count; ++i) {
        if (i > j + band || j > i + band) continue;
        entries.push_back({i, j, within(round % 2 == 0 ? 1 : 1'000'000'000)});
        rows[i][j] = entries.back().value;
      }
    }
    CHECK(determinant(count, entries) == laplace(rows));
  }
}

TEST_CASE_FIXTURE(Random, "polynomials keep their values under sums, products and antidifferences") {
  const Number golden = Number::real_roots({-1, 1, 1}).at(1);
  for (int round = 0; round < 60; ++round) {
    Univariate p;
    Univariate q;
    for (size_t degree = size(4); degree-- > 0;) p.add(degree, within(3));
    for (size_t degree = size(4); degree-- > 0;) q.add(degree, within(3));
    const Number x = within(5);
    const auto at = [&](const Univariate& each) { return evaluate(each.coefficients(), x); };
    CHECK(at(p * q - p + q) == at(p) * at(q) - at(p) + at(q));
    CHECK((p * q - q * p).is_zero());

    const Number ratio = round % 3 == 0 ? 1 : round % 3 == 1 ? Number(within(4)) / 5 : golden;
    const auto inverse = ratio == 1 ? std::nullopt : std::optional(1 / (ratio - 1));
    const std::vector<Number> primitive = antidifference(p.coefficients(), ratio, inverse);
    CHECK(ratio * evaluate(primitive, x + 1) - evaluate(primitive, x) == at(p));
  }
}

TEST_CASE_FIXTURE(Random, "real roots are roots, survive printing, and have inverses in their fields") {
  size_t irrationals = 0;
  for (int round = 0; round < 40; ++round) {
    Integers polynomial = row(1 + size(3), 5);
    polynomial.emplace_back(size(3));
    const std::vector<Number> coefficients(polynomial.begin(), polynomial.end());
    for (const Number& root : Number::real_roots(coefficients)) {
      irrationals += root.is_rational() ? 0U : 1U;
      CHECK(evaluate(coefficients, root) == 0);
      CHECK(Number::parse(root.text()) == root);
      const Integers p = row(4, 9);
      const Number value = value_at(rationals(p), root);
      CHECK(value == evaluate(std::vector<Number>(p.begin(), p.end()), root));
      CHECK((floor(value) <= value && value < floor(value) + 1));
      const auto inverse = inverse_modulo(rationals(p), rationals(root.minimal_polynomial()));
      CHECK((inverse ? value_at(*inverse, root) * value == 1 : value == 0));
    }
  }
  CHECK(irrationals > 20);
}

}  // namespace
}  // namespace pagoda::algebra
