#include "discover/scaling/laws.hpp"

namespace pagoda::discover {
namespace {

using model::Number;

constexpr int64_t least_scaled_numeral = 5;  // smaller ones belong to the rules at any size
constexpr int64_t largest_exponent = 5000;

struct Magnitude {
  Term term;
  Number value;
  int64_t cost = 0;
  int64_t divisor = 1;
};

std::vector<Magnitude> magnitudes_of(const Size& size) {
  const Term& n = size.parameter;
  const Number v = size.value;
  std::vector<Magnitude> all = {{n, v, 0},
                                {2 * n, 2 * v, 3},
                                {n, v, 3, 2},
                                {3 * n, 3 * v, 4},
                                {4 * n, 4 * v, 4},
                                {n * n, v * v, 3},
                                {n * n, v * v, 4, 2},
                                {n * n, v * v, 5, 4},
                                {n * n, v * v, 6, 3},
                                {2 * n * n, 2 * v * v, 6},
                                {n * n * n, v * v * v, 5},
                                {n * (n + 1) * (2 * n + 1), v * (v + 1) * (2 * v + 1), 5, 6}};
  for (const int64_t step : {1, -1}) {
    append(all, {{n * (n + step), v * (v + step), 3, 2},
                 {n * (n + step), v * (v + step), 5},
                 {2 * n * (n + step), 2 * v * (v + step), 6},
                 {(n + step) * (n + step), (v + step) * (v + step), 5}});
  }
  if (size.value > largest_exponent) return all;
  for (const int64_t step : {0, 1, -1})
    all.push_back({raised(2, n + step), model::power(2, v + step), step == 0 ? 3 : 4});
  return all;
}

std::vector<Magnitude> magnitudes_of(const std::vector<Size>& sizes) {
  std::vector<Magnitude> all;
  Magnitude sum{0, 0, 3};
  Magnitude product{1, 1, 3};
  for (const Size& size : sizes) {
    append(all, magnitudes_of(size));
    sum = {sum.term + size.parameter, sum.value + size.value, sum.cost};
    product = {product.term * size.parameter, product.value * size.value, product.cost};
  }
  if (sizes.size() > 1) append(all, {sum, product, {product.term, product.value, 4, 2}});
  return all;
}

}  // namespace

std::optional<Law> law_for(const Number& value, const std::vector<Size>& sizes) {
  if (value < least_scaled_numeral) return std::nullopt;
  std::optional<Law> best;
  int64_t least_cost = 8;
  for (const Magnitude& one : magnitudes_of(sizes)) {
    const Number offset = value - floor_divide(one.value, one.divisor);
    // The smaller a numeral is, the likelier it is to be near by chance.
    const int64_t reach = one.cost == 0 ? 5 : value < 20 ? 1 : 3;
    if (abs(offset) > reach || one.cost + abs(offset) >= least_cost) continue;
    least_cost = one.cost + std::abs(offset.small());
    const Term main = one.divisor == 1 ? one.term : quotient(one.term, one.divisor);
    best = {main + offset.small(), one.divisor == 3 ? 3 : std::min<int64_t>(one.divisor, 2),
            one.cost == 0 ? -offset.small() : 1};
  }
  return best;
}

// The coefficients are the digits of a multiple of the value, with the size as their base.
std::optional<Law> law_for_answer(int64_t value, const std::vector<Size>& sizes) {
  for (const int64_t divisor : {1, 2, 3, 4, 6}) {
    for (const auto& [parameter, size] : sizes) {
      const int64_t largest = std::min<int64_t>(8, size / 10);
      Integers digits;
      Number rest = Number(value) * divisor;
      while (rest != 0 && digits.size() < 4) {
        const Number digit = modulo(rest + largest, size) - largest;
        if (digit > largest) break;
        digits.push_back(digit.integer());
        rest = floor_divide(rest - digit, size);
      }
      if (rest != 0 || digits.size() < 2) continue;
      const Term sum = combination(digits, merged({{1}, monomials({parameter}, digits.size() - 1)}));
      bool is_whole = true;
      for (int64_t n = 0; n < divisor; ++n)
        is_whole = is_whole && (algebra::value_at({digits.begin(), digits.end()}, n) / divisor).is_integer();
      return Law{divisor == 1 ? sum : quotient(sum, divisor), is_whole ? 1 : divisor};
    }
  }
  return std::nullopt;
}

}  // namespace pagoda::discover
