#pragma once

#include "algebra/polynomial.hpp"
#include "model/unbounded/region.hpp"

namespace pagoda::model::unbounded {

// x^degree · ratio^x
struct Factor {
  size_t degree = 0;
  Number ratio = 1;  // never 0
  friend std::strong_ordering operator<=>(const Factor&, const Factor&) = default;
};
using Monomial = std::map<Unknown, Factor>;  // with no factor that is just 1

// A sum of terms c · x^a · r^x · y^b · s^y ..., a form that summation over an interval keeps.
class Series : public algebra::Polynomial<Series, Monomial, Number> {
 public:
  using Polynomial::Polynomial;
  explicit Series(const Linear& form);
  static Series exponential(const Number& base, const Linear& exponent);  // the base is not 0

  void add(Monomial monomial, const Number& coefficient);
  static Monomial product(Monomial a, const Monomial& b);
  Series raised(const Number& exponent) const;  // a negative one needs it to be exponential

  bool is_exponential() const;  // a single term, with no polynomial part
  // If it is linear with rational coefficients: the form, and the positive number that it was multiplied by.
  std::optional<std::pair<Linear, Number>> scaled_linear() const;

  Series substitute(Unknown unknown, const Linear& value) const;
  // The F for which F(x + 1) - F(x) is this.
  Series antidifference(Unknown unknown) const;
  // Each term with its coefficient and its polynomial part left out, and its ratios made positive.
  std::vector<Series> majorants() const;
};

// The sum is `value` where the other unknowns lie in `region`.
struct Piece {
  enum class Kind { value, diverges, unsettled };
  Region region;
  Series value;
  Kind kind = Kind::value;
};

// The sum over the unknowns within the region, as pieces that add up. It has a value only where it
// converges absolutely.
std::vector<Piece> sum_over(const Region& region, const Series& series, const std::vector<Unknown>& unknowns);

}  // namespace pagoda::model::unbounded
