#pragma once

#include <gmpxx.h>

#include <memory>
#include <vector>

namespace pagoda::model {

// An algebraic number of any degree, kept by Calcium as its minimal polynomial and an enclosure.
// An operation whose result could pass the limits on degree or size throws Unsupported.
class Algebraic {
 public:
  explicit Algebraic(const mpq_class& value);

  // The distinct real roots, ascending, of a nonzero polynomial given from its constant term up.
  static std::vector<Algebraic> real_roots(const std::vector<Algebraic>& coefficients);

  bool is_rational() const;
  mpq_class rational() const;
  std::vector<mpz_class> minimal_polynomial() const;
  mpz_class floor() const;
  double approximate() const;
  int compare(const Algebraic& other) const;  // of real numbers

  Algebraic operator+(const Algebraic& other) const;
  Algebraic operator-(const Algebraic& other) const;
  Algebraic operator*(const Algebraic& other) const;
  Algebraic operator/(const Algebraic& other) const;

 private:
  struct Cell;
  Algebraic();
  template <class Operation>
  Algebraic combine(const Algebraic& other, Operation operation) const;
  std::vector<Algebraic> conjugates() const;
  static std::vector<Algebraic> rational_multiple(const std::vector<Algebraic>& coefficients);

  std::shared_ptr<Cell> cell_;
};

}  // namespace pagoda::model
