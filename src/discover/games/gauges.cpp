#include "discover/games/gauges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

namespace pagoda::discover {
namespace {

using Gauges = std::vector<Gauge>;

Gauge mapped(const Gauge& a, const std::string& shape, int cost, const std::function<int64_t(int64_t)>& map) {
  Gauge result{replaced(shape, "@", bracketed(a.text)), a.values, a.cost + cost};
  for (int64_t& value : result.values) value = map(value);
  return result;
}

Gauge zipped(const Gauge& a, const Gauge& b, std::string text,
             const std::function<int64_t(int64_t, int64_t)>& zip) {
  Gauge result{std::move(text), a.values, a.cost + b.cost};
  for (size_t i = 0; i < result.values.size(); ++i) result.values[i] = zip(a.values[i], b.values[i]);
  return result;
}

Gauge linear(const Gauges& parts, const std::vector<int64_t>& coefficients, int64_t constant = 0) {
  Gauge result{"", std::vector<int64_t>(parts.front().values.size(), constant)};
  for (size_t part = 0; part < parts.size(); ++part) {
    if (coefficients[part] == 0) continue;
    for (size_t i = 0; i < result.values.size(); ++i)
      result.values[i] += coefficients[part] * parts[part].values[i];
    result.cost += parts[part].cost + static_cast<int>(std::abs(coefficients[part])) - 1;
    result.coefficients.emplace_back(coefficients[part]);
    result.terms.push_back(parts[part].text);
  }
  result.coefficients.emplace_back(constant);
  result.terms.emplace_back();
  result.text = combination(result.coefficients, result.terms);
  return result;
}

int64_t least_of(const Gauge& gauge) { return *std::min_element(gauge.values.begin(), gauge.values.end()); }

class GaugeMaker {
 public:
  explicit GaugeMaker(const Table& table) {
    for (const Coordinate& coordinate : table.coordinates) {
      Gauge gauge{coordinate.name, coordinate.values, 1};
      const bool is_label = coordinate.kind == Coordinate::Kind::label;
      if (is_label) add(gauge, 6, true, true);
      if (!is_label)
        (coordinate.kind == Coordinate::Kind::heap ? heaps_ : parameters_).push_back(std::move(gauge));
    }
    numbers_ = heaps_;
    numbers_.insert(numbers_.end(), parameters_.begin(), parameters_.end());
    if (heaps_.empty()) heaps_ = parameters_;
  }

  Gauges run() && {
    if (numbers_.empty()) return std::move(gauges_);
    add_linear();
    add_extremes();
    add_xors();
    add_remainders();
    add_binary_tests();
    std::stable_sort(gauges_.begin(), gauges_.end(),
                     [](const Gauge& a, const Gauge& b) { return a.cost < b.cost; });
    std::set<std::vector<int64_t>> seen;
    std::erase_if(gauges_, [&](const Gauge& gauge) { return !seen.insert(gauge.values).second; });
    return std::move(gauges_);
  }

 private:
  void add(Gauge gauge, int64_t largest_modulus, bool divides_cases = false, bool either_way = false) {
    gauge.largest_modulus = largest_modulus;
    gauge.divides_cases = divides_cases;
    gauge.either_way = either_way;
    gauges_.push_back(std::move(gauge));
  }

  void add_linear() {
    const size_t count = numbers_.size();
    const int64_t reach = count == 2 ? 9 : count == 3 ? 2 : count <= 5 ? 1 : 0;
    for (const Gauge& number : numbers_) add(linear({number}, {1}), count == 1 ? 600 : 40, true, count != 2);
    add(linear(heaps_, std::vector<int64_t>(heaps_.size(), 1)), 12, true);
    std::vector<int64_t> coefficients(count, -reach);
    for (size_t carry = 0; carry < count && count > 1;) {
      int64_t common = 0;
      int64_t size = 0;
      int64_t leading = 0;
      for (const int64_t coefficient : coefficients) {
        common = std::gcd(common, coefficient);
        size = std::max(size, std::abs(coefficient));
        if (leading == 0) leading = coefficient;
      }
      const bool mixed = *std::min_element(coefficients.begin(), coefficients.end()) < 0;
      if (common == 1 && leading > 0 && (mixed || size <= 3)) {
        add(linear(numbers_, coefficients),
            size == 1   ? 12
            : size == 2 ? 5
                        : 0,
            count == 2 || size == 1, mixed);
      }
      for (carry = 0; carry < count && ++coefficients[carry] > reach; ++carry) coefficients[carry] = -reach;
    }
    for (size_t i = 0; i < count && count <= 4; ++i) {
      for (size_t j = i + 1; j < count; ++j) {
        Gauge product = zipped(numbers_[i], numbers_[j], numbers_[i].text + " * " + numbers_[j].text,
                               std::multiplies<>());
        product.cost += 2;
        add(product, 8);
        for (size_t k = 0; k < i; ++k) add(linear({product, numbers_[k]}, {1, -1}), 4);
        Gauge common =
            zipped(numbers_[i], numbers_[j], fmt::format("gcd({}, {})", numbers_[i].text, numbers_[j].text),
                   [](int64_t a, int64_t b) { return std::gcd(a, b); });
        common.cost += 3;
        add(std::move(common), 2);
      }
    }
  }

  Gauge extreme(bool greatest) const {
    Gauge result = heaps_.back();
    for (size_t i = heaps_.size() - 1; i-- > 0;) {
      result = zipped(heaps_[i], result,
                      fmt::format("{}({}, {})", greatest ? "max" : "min", heaps_[i].text, result.text),
                      [&](int64_t a, int64_t b) { return greatest ? std::max(a, b) : std::min(a, b); });
    }
    return result;
  }

  void add_extremes() {
    if (heaps_.size() < 2) return;
    const Gauge low = extreme(false);
    const Gauge high = extreme(true);
    add(low, 12, true, heaps_.size() > 2);
    add(high, 12, true, true);
    if (heaps_.size() > 2) return add(linear({high, low}, {1, -1}), 4);
    const Gauge difference = linear(heaps_, {1, -1});
    add(mapped(difference, "abs@", 1, [](int64_t value) { return std::abs(value); }), 12, true, true);
    const auto times = [](const Gauge& a, const Gauge& b) {
      return zipped(a, b, a.text + " * " + b.text, std::multiplies<>());
    };
    for (const int64_t k : {1, 2, 3}) {
      add(linear({high, low}, {1, -k - 1}), 0);
      add(linear({times(high, high), times(high, low), times(low, low)}, {1, -k, -1}), 0);
    }
  }

  void add_xor(const Gauges& parts, int surcharge) {
    if (parts.size() < 2 ||
        std::any_of(parts.begin(), parts.end(), [](const Gauge& part) { return least_of(part) < 0; }))
      return;
    Gauge result = parts.front();
    result.text = bracketed(result.text);
    for (size_t i = 1; i < parts.size(); ++i) {
      result = zipped(result, parts[i], result.text + " xor " + bracketed(parts[i].text), std::bit_xor<>());
    }
    result.cost += surcharge;
    add(std::move(result), 0);
  }

  void add_xor_of_each(const std::function<Gauge(const Gauge&)>& value) {
    Gauges parts(heaps_.size());
    std::transform(heaps_.begin(), heaps_.end(), parts.begin(), value);
    add_xor(parts, 1);
  }

  void add_xors() {
    const size_t count = heaps_.size();
    for (size_t subset = 1; subset < size_t{1} << count && count <= 8; ++subset) {
      Gauges parts;
      for (size_t i = 0; i < count; ++i) {
        if ((subset >> i & 1) != 0) parts.push_back(heaps_[i]);
      }
      add_xor(parts, 1);
    }
    for (int64_t k = 2; k <= 12; ++k) {
      add_xor_of_each([&](const Gauge& heap) {
        return mapped(heap, fmt::format("@ % {}", k), 1, [&](int64_t x) { return remainder_of(x, k); });
      });
      if (k > 4) continue;
      add_xor_of_each([&](const Gauge& heap) {
        return mapped(heap, fmt::format("@ // {}", k), 1, [&](int64_t x) { return x < 0 ? x : x / k; });
      });
    }
    for (const int64_t shift : {-1, 1})
      add_xor_of_each([&](const Gauge& heap) { return linear({heap}, {1}, shift); });
    for (const Gauge& parameter : parameters_) {
      for (const int64_t shift : {0, -1})
        add_xor_of_each([&](const Gauge& heap) { return linear({parameter, heap}, {1, -1}, shift); });
    }
    // Coins on a strip, paired from the top: the gaps are the heaps.
    for (const int64_t shift : {0, -1}) {
      for (const bool ascending : {true, false}) {
        Gauges coins = heaps_;
        if (ascending) std::reverse(coins.begin(), coins.end());
        Gauges gaps;
        for (size_t i = 0; i + 1 < count; i += 2)
          gaps.push_back(linear({coins[i], coins[i + 1]}, {1, -1}, shift));
        if (count % 2 == 1) gaps.push_back(linear({coins.back()}, {1}, -least_of(coins.back())));
        add_xor(gaps, 2);
      }
    }
  }

  void add_remainders() {
    Gauges moduli;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      for (const int64_t shift : {0, 1, 2}) moduli.push_back(linear({parameters_[i]}, {1}, shift));
      for (const int64_t shift : {0, 1, 2}) moduli.push_back(linear({parameters_[i]}, {2}, shift));
      for (size_t j = 0; j < i; ++j) moduli.push_back(linear({parameters_[j], parameters_[i]}, {1, 1}));
    }
    Gauges dividends = numbers_;
    for (size_t i = 0; i < numbers_.size() && numbers_.size() <= 4; ++i) {
      dividends.push_back(linear({numbers_[i]}, {1}, -1));
      for (size_t j = 0; j < i; ++j) dividends.push_back(linear({numbers_[i], numbers_[j]}, {1, -1}));
    }
    for (const Gauge& modulus : moduli) {
      if (least_of(modulus) <= 0) continue;
      const auto reduced = [&](const Gauge& x) {
        return zipped(x, modulus, bracketed(x.text) + " % " + bracketed(modulus.text), remainder_of);
      };
      add_xor_of_each(reduced);
      for (const Gauge& dividend : dividends) {
        add(reduced(dividend), 2, modulus.cost == 1 && dividend.cost == 1);
        for (const Gauge& parameter : parameters_) add(linear({reduced(dividend), parameter}, {1, -1}), 0);
      }
    }
  }

  // x xor (x - 1) is 2x - 1 just where x is a power of two.
  void add_binary_tests() {
    for (const Gauge& heap : heaps_) {
      for (const int64_t shift : {0, 1, -1, 2}) {
        const Gauge x = linear({heap}, {1}, shift);
        const Gauge below = linear({heap}, {1}, shift - 1);
        if (least_of(below) < 0 || heaps_.size() > 2) continue;
        Gauge bits = zipped(x, below, fmt::format("({} xor {})", bracketed(x.text), bracketed(below.text)),
                            std::bit_xor<>());
        bits.cost += 3;
        add(linear({bits, heap}, {1, -2}, 1 - 2 * shift), 0);
      }
    }
  }

  Gauges heaps_;
  Gauges parameters_;
  Gauges numbers_;
  Gauges gauges_;
};

}  // namespace

std::string Gauge::compared(std::string_view sign, int64_t constant) const {
  if (terms.empty())
    return fmt::format("{} {} {}", mentions(text, "xor") ? bracketed(text) : text, sign, constant);
  std::vector<mpz_class> shifted = coefficients;
  shifted.back() -= constant;
  return comparison(shifted, terms, sign);
}

std::vector<Gauge> gauges_of(const Table& table) { return GaugeMaker(table).run(); }

}  // namespace pagoda::discover
