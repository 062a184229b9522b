#include "model/unbounded/series.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace pagoda::model::unbounded {
namespace {

constexpr size_t kMostTerms = 2000;
constexpr int64_t kMostSeriesDegree = 64;

Number binomial(size_t n, size_t k) {
  mpz_class result;
  mpz_bin_uiui(result.get_mpz_t(), n, k);
  return Number(result);
}

// The coefficients of the P for which r P(x + 1) - P(x) = x^degree, found from the top down.
std::vector<Number> antidifference_polynomial(const Series::Factor& factor) {
  const size_t lift = factor.ratio == 1 ? 1 : 0;
  std::vector<Number> p(factor.degree + lift + 1);
  for (size_t k = factor.degree + 1; k-- > 0;) {
    Number wanted = k == factor.degree ? 1 : 0;
    for (size_t j = k + lift + 1; j < p.size(); ++j) wanted = wanted - factor.ratio * binomial(j, k) * p[j];
    p[k + lift] = wanted / (lift == 1 ? Number(static_cast<int64_t>(k) + 1) : factor.ratio - 1);
  }
  return p;
}

Series::Factor take_factor(Series::Monomial& monomial, Unknown unknown) {
  const auto node = monomial.extract(unknown);
  return node ? node.mapped() : Series::Factor();
}

bool has_no_polynomial_part(const Series::Monomial& monomial) {
  return std::all_of(monomial.begin(), monomial.end(),
                     [](const auto& entry) { return entry.second.degree == 0; });
}

// Terms of one unknown cannot cancel for ever, nor can a lone exponential vanish; other series might.
Piece::Kind kind_of_growth(const Series& series, Unknown unknown) {
  const auto reads_it_alone = [&](const auto& term) {
    return term.first.size() == term.first.count(unknown);
  };
  const auto& terms = series.terms();
  const bool certain = std::all_of(terms.begin(), terms.end(), reads_it_alone) ||
                       (terms.size() == 1 && has_no_polynomial_part(terms.begin()->first));
  return certain ? Piece::Kind::diverges : Piece::Kind::unsettled;
}

bool dies_away(const Series& series, Unknown unknown, bool upwards) {
  return std::all_of(series.terms().begin(), series.terms().end(), [&](const auto& term) {
    const auto factor = term.first.find(unknown);
    if (factor == term.first.end()) return false;
    return upwards ? abs(factor->second.ratio) < 1 : abs(factor->second.ratio) > 1;
  });
}

// Where bound `chosen` is the tightest; the first wins a tie, so the choices share no point.
Region where_tightest(Region region, const std::vector<Linear>& bounds, size_t chosen, int64_t direction) {
  for (size_t other = 0; other < bounds.size(); ++other) {
    const Linear lead = Linear().plus(bounds[chosen], direction).plus(bounds[other], -direction);
    region = region.with(lead.shifted(other < chosen ? -1 : 0));
  }
  return region;
}

void sum_once(const Piece& piece, Unknown unknown, std::vector<Piece>& sums) {
  const Region::Slices slices = piece.region.slice(unknown);
  const bool converges = (!slices.highs.empty() || dies_away(piece.value, unknown, true)) &&
                         (!slices.lows.empty() || dies_away(piece.value, unknown, false));
  if (piece.kind != Piece::Kind::value || !converges) {
    const Piece::Kind kind = converges ? piece.kind : kind_of_growth(piece.value, unknown);
    sums.push_back({piece.region.without(unknown), {}, kind});
    return;
  }
  const Series primitive = piece.value.antidifference(unknown);
  for (size_t low = 0; low < std::max<size_t>(slices.lows.size(), 1); ++low) {
    for (size_t high = 0; high < std::max<size_t>(slices.highs.size(), 1); ++high) {
      Piece sum{where_tightest(where_tightest(slices.rest, slices.lows, low, 1), slices.highs, high, -1), {}};
      if (!slices.lows.empty() && !slices.highs.empty()) {
        sum.region = sum.region.with(slices.highs[high].plus(slices.lows[low], -1));
      }
      if (!sum.region.may_have_points()) continue;
      if (!slices.highs.empty()) sum.value = primitive.substitute(unknown, slices.highs[high].shifted(1));
      if (!slices.lows.empty()) sum.value = sum.value - primitive.substitute(unknown, slices.lows[low]);
      sums.push_back(std::move(sum));
    }
  }
}

std::vector<Piece> iterated_sum(const Region& region, const Series& series,
                                const std::vector<Unknown>& unknowns) {
  std::vector<Piece> pieces{{region, series}};
  for (auto unknown = unknowns.rbegin(); unknown != unknowns.rend(); ++unknown) {
    std::vector<Piece> sums;
    for (const Piece& piece : pieces) sum_once(piece, *unknown, sums);
    pieces = std::move(sums);
  }
  return pieces;
}

}  // namespace

Series::Series(const Number& constant) { add({}, constant); }

Series::Series(const Linear& form) : Series(form.constant) {
  for (const auto& [unknown, coefficient] : form.coefficients) add({{unknown, {1, 1}}}, coefficient);
}

Series Series::exponential(const Number& base, const Linear& exponent) {
  Monomial monomial;
  for (const auto& [unknown, coefficient] : exponent.coefficients)
    monomial[unknown] = {0, power(base, coefficient)};
  Series series;
  series.add(std::move(monomial), power(base, exponent.constant));
  return series;
}

void Series::add(Monomial monomial, const Number& coefficient) {
  std::erase_if(monomial,
                [](const auto& entry) { return entry.second.degree == 0 && entry.second.ratio == 1; });
  const auto term = terms_.try_emplace(std::move(monomial)).first;
  term->second = term->second + coefficient;
  if (term->second == 0) terms_.erase(term);
  if (terms_.size() > kMostTerms) throw Unsupported("the closed form of a sum has too many terms");
}

Series Series::operator+(const Series& other) const {
  Series sum = *this;
  for (const auto& [monomial, coefficient] : other.terms_) sum.add(monomial, coefficient);
  return sum;
}

Series Series::operator-(const Series& other) const { return *this + other * Series(Number(-1)); }

Series Series::operator*(const Series& other) const {
  Series product;
  for (const auto& [left, a] : terms_) {
    for (const auto& [right, b] : other.terms_) {
      Monomial monomial = left;
      for (const auto& [unknown, factor] : right) {
        Factor& joined = monomial[unknown];
        joined = {joined.degree + factor.degree, joined.ratio * factor.ratio};
      }
      product.add(std::move(monomial), a * b);
    }
  }
  return product;
}

Series Series::raised(const Number& exponent) const {
  Series result(Number(1));
  if (terms_.size() == 1 && has_no_polynomial_part(terms_.begin()->first)) {
    auto [monomial, coefficient] = std::pair<Monomial, Number>(*terms_.begin());
    for (auto& entry : monomial) entry.second.ratio = power(entry.second.ratio, exponent);
    result.terms_.clear();
    result.add(std::move(monomial), power(coefficient, exponent));
    return result;
  }
  if (exponent < 0 || exponent > kMostSeriesDegree) throw Unsupported("a sum's terms have no closed form");
  for (int64_t done = 0; done < exponent.small(); ++done) result = result * *this;
  return result;
}

std::optional<Number> Series::constant() const {
  if (terms_.empty()) return Number();
  if (terms_.size() > 1 || !terms_.begin()->first.empty()) return std::nullopt;
  return terms_.begin()->second;
}

std::optional<std::pair<Linear, Number>> Series::scaled_linear() const {
  Number scale = 1;
  for (const auto& [monomial, coefficient] : terms_) {
    const bool is_linear =
        monomial.empty() || (monomial.size() == 1 && monomial.begin()->second == Factor{1, 1});
    if (!is_linear || !coefficient.is_rational()) return std::nullopt;
    scale = scale * Number(mpz_class((coefficient * scale).rational().get_den()));
  }
  Linear form;
  for (const auto& [monomial, coefficient] : terms_) {
    (monomial.empty() ? form.constant : form.coefficients[monomial.begin()->first]) = coefficient * scale;
  }
  return std::pair{form, scale};
}

Series Series::substitute(Unknown unknown, const Linear& value) const {
  Series result;
  for (const auto& [monomial, coefficient] : terms_) {
    Monomial others = monomial;
    const Factor factor = take_factor(others, unknown);
    Series term;
    term.add(std::move(others), coefficient);
    result = result + term * Series(value).raised(static_cast<int64_t>(factor.degree)) *
                          exponential(factor.ratio, value);
  }
  return result;
}

Series Series::antidifference(Unknown unknown) const {
  Series result;
  for (const auto& [monomial, coefficient] : terms_) {
    Monomial shaped = monomial;
    const Factor factor = take_factor(shaped, unknown);
    const std::vector<Number> polynomial = antidifference_polynomial(factor);
    for (size_t degree = 0; degree < polynomial.size(); ++degree) {
      shaped[unknown] = {degree, factor.ratio};
      result.add(shaped, coefficient * polynomial[degree]);
    }
  }
  return result;
}

std::vector<Series> Series::majorants() const {
  std::vector<Series> all;
  for (const auto& term : terms_) {
    Monomial monomial = term.first;
    for (auto& entry : monomial) entry.second = {0, abs(entry.second.ratio)};
    all.emplace_back().add(std::move(monomial), 1);
  }
  return all;
}

// Summing one unknown at a time could hide a divergence by cancellation. Each majorant is positive, so its
// iterated sum is its sum; where that is finite it falls geometrically, which no polynomial factor undoes.
std::vector<Piece> sum_over(const Region& region, const Series& series,
                            const std::vector<Unknown>& unknowns) {
  std::vector<Piece> pieces = iterated_sum(region, series, unknowns);
  if (unknowns.size() < 2) return pieces;
  const bool is_own_majorant =
      series.terms().size() == 1 && has_no_polynomial_part(series.terms().begin()->first);
  for (const Series& majorant : series.majorants()) {
    for (Piece& piece : iterated_sum(region, majorant, unknowns)) {
      if (piece.kind == Piece::Kind::value) continue;
      if (!is_own_majorant) piece.kind = Piece::Kind::unsettled;
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

}  // namespace pagoda::model::unbounded
