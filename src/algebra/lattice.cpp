#include <algorithm>

#include "algebra/linear.hpp"

namespace pagoda::algebra {
namespace {

constexpr Work kLatticeEntry = 0.01;  // for each word of the factor that it is multiplied by

size_t leading_column(const Integers& vector) {
  return static_cast<size_t>(std::ranges::find_if(vector, [](const mpz_class& x) { return x != 0; }) -
                             vector.begin());
}

void divide_by_content(Integers& vector) {
  mpz_class content = 0;
  for (size_t i = 0; i < vector.size() && content != 1; ++i) content = gcd(content, vector[i]);
  for (size_t i = 0; i < vector.size() && content > 1; ++i) vector[i] /= content;
}

}  // namespace

Rationals rational_part(const std::vector<Number>& row) {
  Rationals result;
  result.reserve(row.size());
  for (const Number& entry : row) {
    if (entry.is_rational()) {
      result.push_back(entry.rational());
      continue;
    }
    const Integers polynomial = entry.minimal_polynomial();
    const size_t degree = polynomial.size() - 1;
    result.emplace_back(mpq_class(-polynomial[degree - 1]) / (polynomial[degree] * degree));
  }
  return result;
}

mpz_class common_denominator(const Rationals& row) {
  mpz_class scale = 1;
  for (const mpq_class& entry : row) scale = lcm(scale, entry.get_den());
  return scale;
}

Integers clear_denominators(const Rationals& row) {
  const mpz_class scale = common_denominator(row);
  Integers result(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    if (row[i] != 0) result[i] = row[i].get_num() * (scale / row[i].get_den());
  }
  return result;
}

Lattice::Lattice(size_t width, const mpz_class& modulus) : rows_(width) {
  for (size_t i = 0; i < width && modulus != 0; ++i) {
    rows_[i].resize(width);
    rows_[i][i] = modulus;
  }
}

// Subtracts rows until each entry, from that column on, is at least 0 and less than the column's pivot.
void Lattice::reduce(Integers& vector, size_t from) const {
  mpz_class factor;
  size_t passes = 1;
  for (size_t column = from; column < vector.size(); ++column) {
    const Integers& row = rows_[column];
    if (row.empty() || vector[column] == 0) continue;
    if (may_scale_) {
      factor = row[column] / gcd(row[column], vector[column]);
      for (size_t i = 0; i < vector.size() && factor != 1; ++i) vector[i] *= factor;
    }
    if (vector[column] > 0 && vector[column] < row[column]) continue;
    mpz_fdiv_q(factor.get_mpz_t(), vector[column].get_mpz_t(), row[column].get_mpz_t());
    for (size_t i = column; i < vector.size(); ++i) {
      if (row[i] != 0) mpz_submul(vector[i].get_mpz_t(), factor.get_mpz_t(), row[i].get_mpz_t());
    }
    passes += mpz_size(factor.get_mpz_t());
  }
  if (may_scale_) divide_by_content(vector);
  spend(kLatticeEntry * static_cast<Work>(passes * vector.size()));
}

// Euclid's algorithm on vectors: what is left of one takes the place of the row that reduced it.
bool Lattice::insert(Integers vector) {
  size_t changed = 0;  // no row from here on has
  while (!vector.empty()) {
    reduce(vector, 0);
    const size_t column = leading_column(vector);
    if (column == vector.size()) break;
    if (vector[column] < 0) {
      for (mpz_class& entry : vector) entry = -entry;
    }
    std::swap(vector, rows_[column]);
    changed = std::max(changed, column + 1);
  }
  for (size_t row = changed; row-- > 0;) {
    if (!rows_[row].empty()) reduce(rows_[row], row + 1);
  }
  return changed > 0;
}

size_t Lattice::rank() const {
  return static_cast<size_t>(std::ranges::count_if(rows_, [](const Integers& row) { return !row.empty(); }));
}

// What is left of the vector starts at some column, with less than the pivot there. The rows before that are
// made to weigh 0, its own row weighs 1 before the scaling, and the later ones start past all the weights.
std::optional<Lattice::Obstruction> Lattice::obstruction(Integers vector) const {
  reduce(vector, 0);
  const size_t column = leading_column(vector);
  if (column == vector.size()) return std::nullopt;
  Rationals weights(vector.size());
  weights[column] = rows_[column].empty() ? mpq_class(1) : mpq_class(1, pivot(column));
  for (size_t row = column; row-- > 0;) {
    if (rows_[row].empty()) continue;
    for (size_t i = row + 1; i <= column; ++i) weights[row] -= rows_[row][i] * weights[i];
    weights[row] /= pivot(row);
  }
  return Obstruction{clear_denominators(weights), rows_[column].empty() ? 0 : common_denominator(weights)};
}

bool Subspace::insert(const Rationals& vector) {
  span_.rows_.resize(vector.size());
  span_.may_scale_ = true;
  return span_.insert(clear_denominators(vector));
}

Lattice Subspace::lattice(size_t width) const {
  Lattice result = span_;
  result.rows_.resize(width);
  result.may_scale_ = false;
  return result;
}

std::optional<Rationals> solve_linear(const std::vector<Rationals>& rows, const Rationals& values) {
  if (rows.empty()) return std::nullopt;
  const size_t width = rows.front().size();
  Subspace equations;
  for (size_t i = 0; i < rows.size(); ++i) {
    Rationals equation = rows[i];
    equation.push_back(values[i]);
    if (equations.insert(equation) && !equations.row(width).empty()) return std::nullopt;
  }
  Rationals solution(width);
  for (size_t i = 0; i < width; ++i) {
    if (const Integers& row = equations.row(i); !row.empty()) solution[i] = mpq_class(row[width]) / row[i];
  }
  return solution;
}

}  // namespace pagoda::algebra
