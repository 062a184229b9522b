#include "model/unbounded/series.hpp"

namespace pagoda::model::unbounded {
namespace {

constexpr size_t kMostTerms = 2000;
constexpr int64_t kMostSeriesDegree = 64;

Factor take_factor(Monomial& monomial, Unknown unknown) {
  const auto node = monomial.extract(unknown);
  return node ? node.mapped() : Factor();
}

// Terms of one unknown cannot cancel for ever, nor can a lone exponential vanish; other series might.
Piece::Kind kind_of_growth(const Series& series, Unknown unknown) {
  const auto reads_it_alone = [&](const auto& term) {
    return term.first.size() == term.first.count(unknown);
  };
  const auto& terms = series.monomials();
  const bool certain = std::ranges::all_of(terms, reads_it_alone) || series.is_exponential();
  return certain ? Piece::Kind::diverges : Piece::Kind::unsettled;
}

bool dies_away(const Series& series, Unknown unknown, bool upwards) {
  return std::ranges::all_of(series.monomials(), [&](const auto& term) {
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
  accumulate(std::move(monomial), coefficient);
  if (monomials().size() > kMostTerms) throw Unsupported("the closed form of a sum has too many terms");
}

Monomial Series::product(Monomial a, const Monomial& b) {
  for (const auto& [unknown, factor] : b) {
    Factor& joined = a[unknown];
    joined = {joined.degree + factor.degree, joined.ratio * factor.ratio};
  }
  return a;
}

bool Series::is_exponential() const {
  if (monomials().size() != 1) return false;
  const Monomial& sole = monomials().begin()->first;
  return std::ranges::all_of(sole, [](const auto& entry) { return entry.second.degree == 0; });
}

Series Series::raised(const Number& exponent) const {
  Series result;
  if (is_exponential()) {
    auto [monomial, coefficient] = std::pair<Monomial, Number>(*monomials().begin());
    for (auto& entry : monomial) entry.second.ratio = power(entry.second.ratio, exponent);
    result.add(std::move(monomial), power(coefficient, exponent));
    return result;
  }
  if (exponent < 0 || exponent > kMostSeriesDegree) throw Unsupported("a sum's terms have no closed form");
  result.add({}, 1);
  for (int64_t done = 0; done < exponent.small(); ++done) result = result * *this;
  return result;
}

std::optional<std::pair<Linear, Number>> Series::scaled_linear() const {
  Number scale = 1;
  for (const auto& [monomial, coefficient] : monomials()) {
    const bool is_linear =
        monomial.empty() || (monomial.size() == 1 && monomial.begin()->second == Factor{1, 1});
    if (!is_linear || !coefficient.is_rational()) return std::nullopt;
    scale = scale * Number(mpz_class((coefficient * scale).rational().get_den()));
  }
  Linear form;
  for (const auto& [monomial, coefficient] : monomials()) {
    (monomial.empty() ? form.constant : form.coefficients[monomial.begin()->first]) = coefficient * scale;
  }
  return std::pair{form, scale};
}

Series Series::substitute(Unknown unknown, const Linear& value) const {
  Series result;
  for (const auto& [monomial, coefficient] : monomials()) {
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
  for (const auto& [monomial, coefficient] : monomials()) {
    Monomial shaped = monomial;
    const Factor factor = take_factor(shaped, unknown);
    std::vector<Number> term(factor.degree);
    term.push_back(coefficient);
    const auto inverse = factor.ratio == 1 ? std::nullopt : std::optional(1 / (factor.ratio - 1));
    const std::vector<Number> polynomial = algebra::antidifference(term, factor.ratio, inverse);
    for (size_t degree = 0; degree < polynomial.size(); ++degree) {
      shaped[unknown] = {degree, factor.ratio};
      result.add(shaped, polynomial[degree]);
    }
  }
  return result;
}

std::vector<Series> Series::majorants() const {
  std::vector<Series> all;
  for (const auto& term : monomials()) {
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
  for (const Series& majorant : series.majorants()) {
    for (Piece& piece : iterated_sum(region, majorant, unknowns)) {
      if (piece.kind == Piece::Kind::value) continue;
      if (!series.is_exponential()) piece.kind = Piece::Kind::unsettled;
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

}  // namespace pagoda::model::unbounded
