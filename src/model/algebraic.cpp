#include "model/algebraic.hpp"

#include <algorithm>

#include "model/calcium.hpp"
#include "support/errors.hpp"

namespace pagoda::model {
namespace {

constexpr long kMostDegree = 256;
constexpr long kMostHeightBits = 100000;
constexpr size_t kMostConjugatePolynomials = 16;

[[noreturn]] void refuse_algebraic() {
  throw Unsupported("an algebraic number passes the limit of degree 256 or 100,000 bits");
}

struct QqbarArray {
  explicit QqbarArray(long count) : size(count), items(_qqbar_vec_init(count)) {}
  QqbarArray(const QqbarArray&) = delete;
  QqbarArray& operator=(const QqbarArray&) = delete;
  ~QqbarArray() { _qqbar_vec_clear(items, size); }
  long size;
  qqbar_ptr items;
};

std::vector<Algebraic> polynomial_product(const std::vector<Algebraic>& a, const std::vector<Algebraic>& b) {
  std::vector<Algebraic> product(a.size() + b.size() - 1, Algebraic(0));
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) product[i + j] = product[i + j] + a[i] * b[j];
  }
  return product;
}

bool is_root_of(const Algebraic& x, const std::vector<Algebraic>& coefficients) {
  Algebraic value(0);
  for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) value = value * x + *c;
  return value.is_rational() && value.rational() == 0;
}

}  // namespace

struct Algebraic::Cell {
  Cell() { qqbar_init(value); }
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell() { qqbar_clear(value); }
  qqbar_t value;
};

Algebraic::Algebraic() : cell_(std::make_shared<Cell>()) {}

Algebraic::Algebraic(const mpq_class& value) : Algebraic() {
  fmpq_t rational;
  fmpq_init(rational);
  fmpq_set_mpq(rational, value.get_mpq_t());
  qqbar_set_fmpq(cell_->value, rational);
  fmpq_clear(rational);
}

std::vector<Algebraic> Algebraic::conjugates() const {
  const QqbarArray all(qqbar_degree(cell_->value));
  qqbar_conjugates(all.items, cell_->value);
  std::vector<Algebraic> result;
  for (long i = 0; i < all.size; ++i) {
    result.push_back(Algebraic());
    qqbar_set(result.back().cell_->value, all.items + i);
  }
  return result;
}

// The product over every choice of conjugates is fixed by every automorphism, so it is rational.
std::vector<Algebraic> Algebraic::rational_multiple(const std::vector<Algebraic>& coefficients) {
  std::vector<std::vector<Algebraic>> choices{{}};
  for (const Algebraic& coefficient : coefficients) {
    std::vector<std::vector<Algebraic>> longer;
    for (const Algebraic& conjugate : coefficient.conjugates()) {
      for (const auto& choice : choices) longer.emplace_back(choice).push_back(conjugate);
    }
    if (longer.size() > kMostConjugatePolynomials) refuse_algebraic();
    choices = std::move(longer);
  }
  std::vector<Algebraic> product{Algebraic(1)};
  for (const auto& choice : choices) product = polynomial_product(product, choice);
  return product;
}

std::vector<Algebraic> Algebraic::real_roots(const std::vector<Algebraic>& coefficients) {
  if (coefficients.size() > kMostDegree) refuse_algebraic();
  const std::vector<Algebraic> multiple = rational_multiple(coefficients);
  fmpq_poly_t polynomial;
  fmpq_poly_init(polynomial);
  for (size_t i = 0; i < multiple.size(); ++i) {
    fmpq_poly_set_coeff_mpq(polynomial, static_cast<long>(i), multiple[i].rational().get_mpq_t());
  }
  const QqbarArray all(std::max(fmpq_poly_degree(polynomial), 0L));
  if (all.size > 0) qqbar_roots_fmpq_poly(all.items, polynomial, QQBAR_ROOTS_UNSORTED);
  fmpq_poly_clear(polynomial);

  std::vector<Algebraic> roots;
  for (long i = 0; i < all.size; ++i) {
    if (qqbar_is_real(all.items + i) == 0) continue;
    const Algebraic root;
    qqbar_set(root.cell_->value, all.items + i);
    if (multiple.size() == coefficients.size() || is_root_of(root, coefficients)) roots.push_back(root);
  }
  std::sort(roots.begin(), roots.end(), [](const auto& a, const auto& b) { return a.compare(b) < 0; });
  const auto same = [](const auto& a, const auto& b) { return a.compare(b) == 0; };
  roots.erase(std::unique(roots.begin(), roots.end(), same), roots.end());
  return roots;
}

bool Algebraic::is_rational() const { return qqbar_is_rational(cell_->value) != 0; }

mpq_class Algebraic::rational() const {
  const std::vector<mpz_class> line = minimal_polynomial();
  return {-line[0], line[1]};
}

std::vector<mpz_class> Algebraic::minimal_polynomial() const {
  std::vector<mpz_class> coefficients(static_cast<size_t>(qqbar_degree(cell_->value)) + 1);
  for (size_t i = 0; i < coefficients.size(); ++i) {
    fmpz_get_mpz(coefficients[i].get_mpz_t(), QQBAR_COEFFS(cell_->value) + i);
  }
  return coefficients;
}

mpz_class Algebraic::floor() const {
  fmpz_t below;
  fmpz_init(below);
  qqbar_floor(below, cell_->value);
  mpz_class result;
  fmpz_get_mpz(result.get_mpz_t(), below);
  fmpz_clear(below);
  return result;
}

double Algebraic::approximate() const {
  arb_t ball;
  arb_init(ball);
  qqbar_get_arb(ball, cell_->value, QQBAR_DEFAULT_PREC);
  const double middle = arf_get_d(arb_midref(ball), ARF_RND_NEAR);
  arb_clear(ball);
  return middle;
}

int Algebraic::compare(const Algebraic& other) const {
  return qqbar_cmp_re(cell_->value, other.cell_->value);
}

template <class Operation>
Algebraic Algebraic::combine(const Algebraic& other, Operation operation) const {
  if (qqbar_binop_within_limits(cell_->value, other.cell_->value, kMostDegree, kMostHeightBits) == 0) {
    refuse_algebraic();
  }
  Algebraic result;
  operation(result.cell_->value, cell_->value, other.cell_->value);
  return result;
}

Algebraic Algebraic::operator+(const Algebraic& other) const { return combine(other, qqbar_add); }
Algebraic Algebraic::operator-(const Algebraic& other) const { return combine(other, qqbar_sub); }
Algebraic Algebraic::operator*(const Algebraic& other) const { return combine(other, qqbar_mul); }
Algebraic Algebraic::operator/(const Algebraic& other) const { return combine(other, qqbar_div); }

}  // namespace pagoda::model
