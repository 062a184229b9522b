#include "tile/weights.hpp"

#include <gmpxx.h>

#include <algorithm>

#include "smt/solver.hpp"
#include "tile/integer_matrix.hpp"

namespace pagoda::tile {
namespace {

using Rationals = std::vector<mpq_class>;

constexpr long largest_weight = 999;
constexpr double solver_seconds = 2;

// The nonzero rows of the Hermite normal form, and the column in which each begins.
struct Echelon {
  std::vector<std::vector<mpz_class>> rows;
  std::vector<size_t> pivots;
};

Echelon echelon_of(const Census& census) {
  const size_t columns = census.board.size();
  IntegerMatrix matrix(census.placements.size(), columns);
  for (size_t row = 0; row < census.placements.size(); ++row) {
    for (size_t column = 0; column < columns; ++column)
      matrix.set(row, column, census.placements[row][column]);
  }
  matrix.reduce_to_hermite_form();
  Echelon echelon;
  for (size_t row = 0; row < std::min(census.placements.size(), columns); ++row) {
    std::vector<mpz_class> entries(columns);
    for (size_t column = 0; column < columns; ++column) entries[column] = matrix.at(row, column);
    const auto pivot =
        std::find_if(entries.begin(), entries.end(), [](const mpz_class& n) { return n != 0; });
    if (pivot == entries.end()) break;
    echelon.pivots.push_back(static_cast<size_t>(pivot - entries.begin()));
    echelon.rows.push_back(std::move(entries));
  }
  return echelon;
}

// Completes `weights` so that each of the first `rows` rows weighs 0.
void balance_rows(const Echelon& echelon, size_t rows, Rationals& weights) {
  for (size_t row = rows; row-- > 0;) {
    const size_t pivot = echelon.pivots[row];
    mpq_class rest = 0;
    for (size_t column = pivot + 1; column < weights.size(); ++column) {
      rest += echelon.rows[row][column] * weights[column];
    }
    weights[pivot] = -rest / echelon.rows[row][pivot];
  }
}

// Times their common denominator and, if `modular`, reduced by it.
std::optional<Weights> whole_weights(const Rationals& weights, bool modular) {
  mpz_class scale = 1;
  for (const mpq_class& weight : weights) scale = lcm(scale, weight.get_den());
  Weights whole;
  for (const mpq_class& weight : weights) {
    mpz_class value(weight * scale);
    if (modular) value = (value % scale + scale) % scale;
    if (abs(value) > largest_weight) return std::nullopt;
    whole.push_back(value.get_si());
  }
  return whole;
}

// With no bound, the weights are reals.
std::optional<Weights> solve_for_weights(const Census& census, std::optional<long> bound,
                                         const Deadline& deadline, bool& impossible) {
  const logic::Sort sort = bound ? logic::Sort::integer : logic::Sort::real;
  logic::Terms unknowns;
  logic::Goal goal;
  for (size_t i = 0; i < census.board.size(); ++i) {
    unknowns.push_back(logic::variable("w" + std::to_string(i), sort));
    if (bound) goal.assume(logic::between(logic::integer(-*bound), unknowns[i], logic::integer(*bound)));
  }
  const auto weigh = [&](const Weights& counts) {
    logic::Terms terms{logic::number(0, sort)};
    for (size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] != 0) terms.push_back(logic::number(counts[i], sort) * unknowns[i]);
    }
    return logic::add(terms);
  };
  for (const Weights& placement : census.placements) {
    goal.assume(logic::less_equal(logic::number(0, sort), weigh(placement)));
  }
  goal.assume(logic::less_equal(weigh(census.board), logic::number(-1, sort)));
  const smt::Answer answer = smt::solve(smt::query(goal), deadline.limited_to(solver_seconds * 1e6));
  impossible = !answer.model;
  if (!answer.model) return std::nullopt;
  Rationals weights;
  weights.reserve(unknowns.size());
  for (const logic::Term& unknown : unknowns) weights.push_back(answer.model->evaluate(unknown).value());
  return whole_weights(weights, false);
}

}  // namespace

std::optional<Weights> lattice_weights(const Census& census) {
  const Echelon echelon = echelon_of(census);
  std::vector<mpz_class> rest(census.board.begin(), census.board.end());
  size_t row = 0;
  for (size_t column = 0; column < rest.size(); ++column) {
    const bool has_pivot = row < echelon.rows.size() && echelon.pivots[row] == column;
    const mpz_class pivot = has_pivot ? echelon.rows[row][column] : 0;
    if (has_pivot ? rest[column] % pivot != 0 : rest[column] != 0) {
      // The earlier rows weigh 0, this one a whole number, and the later ones begin after this column.
      Rationals weights(rest.size());
      weights[column] = has_pivot ? mpq_class(1, pivot) : mpq_class(1);
      balance_rows(echelon, row, weights);
      return whole_weights(weights, has_pivot);
    }
    if (!has_pivot) continue;
    const mpz_class factor = rest[column] / pivot;
    for (size_t i = column; i < rest.size(); ++i) rest[i] -= factor * echelon.rows[row][i];
    ++row;
  }
  return std::nullopt;
}

std::optional<Weights> farkas_weights(const Census& census, const Deadline& deadline) {
  bool impossible = false;
  auto any = solve_for_weights(census, std::nullopt, deadline, impossible);
  if (impossible) return std::nullopt;
  for (const long bound : {1, 2, 3, 9}) {
    if (auto small = solve_for_weights(census, bound, deadline, impossible)) return small;
  }
  return any;
}

}  // namespace pagoda::tile
