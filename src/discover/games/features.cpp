#include "discover/games/patterns.hpp"

#include <numeric>

namespace pagoda::discover {
namespace {

// How hard a term is to read: 1 for each coordinate, and more for what is not a plain sum.
int cost_of(const Term& term) {
  if (term.is(Op::multiply) && term.operand(0).is(Op::literal))
    return cost_of(term.operand(1)) + static_cast<int>(std::abs(term.operand(0)->value.number().small())) - 1;
  const bool by_numeral =
      (term.is(Op::modulo) || term.is(Op::floor_divide)) && term.operand(1).is(Op::literal);
  int cost = term.is(Op::gcd) ? 3 : term.is(Op::multiply) ? 2 : 0;
  if (term.is(Op::local) || term.is(Op::absolute) || term.is(Op::bitwise_xor) || by_numeral) cost = 1;
  for (const model::ExprPtr& operand : term->operands) cost += cost_of(operand);
  return cost;
}

class FeatureGrammar {
 public:
  explicit FeatureGrammar(const Table& table) : table_(table) {
    for (const Coordinate& one : table.coordinates) {
      if (one.kind == Coordinate::Kind::label) features_.push_back({one.term, 6, true, true});
      if (one.kind == Coordinate::Kind::heap) heaps_.push_back(one.term);
      if (one.kind == Coordinate::Kind::parameter) parameters_.push_back(one.term);
    }
    numbers_ = merged({heaps_, parameters_});
    if (heaps_.empty()) heaps_ = parameters_;
  }

  std::vector<Feature> run() && {
    if (numbers_.empty()) return std::move(features_);
    add_linear();
    add_products();
    add_extremes();
    add_xors();
    add_remainders();
    // x xor (x - 1) is 2x - 1 just where x is a power of two.
    for (const Term& heap : heaps_.size() <= 2 ? heaps_ : Terms{}) {
      for (const int64_t shift : {0, 1, -1, 2})
        features_.push_back(
            {binary(Op::bitwise_xor, heap + shift, heap + shift - 1) - 2 * heap + (1 - 2 * shift)});
    }
    return std::move(features_);
  }

 private:
  void add_linear() {
    const size_t count = numbers_.size();
    const int64_t reach = count == 2 ? 9 : count == 3 ? 2 : count <= 5 ? 1 : 0;
    for (const Term& number : numbers_)
      features_.push_back({number, count == 1 ? 600 : 40, true, count != 2});
    features_.push_back({chain(Op::add, heaps_), 12, true});
    Numbers coefficients(count, -reach);
    for (size_t carry = 0; carry < count && count > 1;) {
      int64_t common = 0;
      int64_t size = 0;
      int64_t leading = 0;
      for (const int64_t coefficient : coefficients) {
        common = std::gcd(common, coefficient);
        size = std::max(size, std::abs(coefficient));
        if (leading == 0) leading = coefficient;
      }
      const bool mixed = std::ranges::min(coefficients) < 0;
      if (common == 1 && leading > 0 && (mixed || size <= 3)) {
        const int64_t largest_modulus = size == 1 ? 12 : size == 2 ? 5 : 0;
        features_.push_back({combination({coefficients.begin(), coefficients.end()}, numbers_),
                             largest_modulus, count == 2 || size == 1, mixed});
      }
      for (carry = 0; carry < count && ++coefficients[carry] > reach; ++carry) coefficients[carry] = -reach;
    }
  }

  void add_products() {
    for (size_t i = 0; i < numbers_.size() && numbers_.size() <= 4; ++i) {
      for (size_t j = i + 1; j < numbers_.size(); ++j) {
        features_.push_back({numbers_[i] * numbers_[j], 8});
        for (size_t k = 0; k < i; ++k) features_.push_back({numbers_[i] * numbers_[j] - numbers_[k], 4});
        features_.push_back({binary(Op::gcd, numbers_[i], numbers_[j]), 2});
      }
    }
  }

  void add_extremes() {
    if (heaps_.size() < 2) return;
    const Term low = chain(Op::minimum, heaps_);
    const Term high = chain(Op::maximum, heaps_);
    features_.push_back({low, 12, true, heaps_.size() > 2});
    features_.push_back({high, 12, true, true});
    if (heaps_.size() > 2) return features_.push_back({high - low, 4});
    features_.push_back({absolute(heaps_[0] - heaps_[1]), 12, true, true});
    for (const int64_t k : {1, 2, 3}) {
      features_.push_back({high - (k + 1) * low});
      features_.push_back({high * high - k * (high * low) - low * low});
    }
  }

  void add_xor(const Terms& parts) {
    if (parts.size() > 1) features_.push_back({chain(Op::bitwise_xor, parts)});
  }

  void add_xor_of_each(const std::function<Term(const Term&)>& value) {
    Terms parts(heaps_.size());
    std::ranges::transform(heaps_, parts.begin(), value);
    add_xor(parts);
  }

  void add_xors() {
    const size_t count = heaps_.size();
    for (size_t subset = 1; count <= 8 && subset < size_t{1} << count; ++subset) {
      Terms parts;
      for (size_t i = 0; i < count; ++i) {
        if ((subset >> i & 1) != 0) parts.push_back(heaps_[i]);
      }
      add_xor(parts);
    }
    for (int64_t k = 2; k <= 12; ++k) {
      add_xor_of_each([&](const Term& heap) { return heap % k; });
      if (k <= 4) add_xor_of_each([&](const Term& heap) { return quotient(heap, k); });
    }
    for (const int64_t shift : {-1, 1}) add_xor_of_each([&](const Term& heap) { return heap + shift; });
    for (const int64_t shift : {0, -1}) {
      for (const Term& top : parameters_)
        add_xor_of_each([&](const Term& heap) { return top - heap + shift; });
      // Coins on a strip, paired from the top: the gaps are the heaps.
      for (const Terms& coins : {Terms(heaps_.rbegin(), heaps_.rend()), heaps_}) {
        Terms gaps;
        for (size_t i = 0; i + 1 < count; i += 2) gaps.push_back(coins[i] - coins[i + 1] + shift);
        const Term& last = coins.back();
        if (count % 2 == 1) gaps.push_back(last - std::ranges::min(table_.coordinates[last->index].values));
        add_xor(gaps);
      }
    }
  }

  void add_remainders() {
    Terms moduli;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const Term& p = parameters_[i];
      moduli.insert(moduli.end(), {p, p + 1, p + 2, 2 * p, 2 * p + 1, 2 * p + 2});
      for (size_t j = 0; j < i; ++j) moduli.push_back(parameters_[j] + p);
    }
    Terms dividends = numbers_;
    for (size_t i = 0; i < numbers_.size() && numbers_.size() <= 4; ++i) {
      dividends.push_back(numbers_[i] - 1);
      for (size_t j = 0; j < i; ++j) dividends.push_back(numbers_[i] - numbers_[j]);
    }
    for (const Term& modulus : moduli) {
      add_xor_of_each([&](const Term& heap) { return heap % modulus; });
      for (const Term& dividend : dividends) {
        features_.push_back({dividend % modulus, 2, cost_of(dividend % modulus) == 2});
        for (const Term& parameter : parameters_) features_.push_back({dividend % modulus - parameter});
      }
    }
  }

  const Table& table_;
  Terms heaps_;
  Terms parameters_;
  Terms numbers_;
  std::vector<Feature> features_;
};

}  // namespace

std::vector<Feature> features_of(const Table& table, size_t bytes) {
  std::vector<Feature> all = FeatureGrammar(table).run();
  for (Feature& feature : all) feature.cost = cost_of(feature.term);
  std::ranges::stable_sort(all, {}, &Feature::cost);
  std::vector<Feature> distinct;
  for (Feature& feature : all) {
    if (distinct.size() * table.truth.size() * sizeof(int64_t) > bytes) break;
    std::optional<Numbers> values = table.values_of(feature.term);
    if (!values || std::ranges::count(distinct, *values, &Feature::values) > 0) continue;
    distinct.emplace_back(std::move(feature)).values = std::move(*values);
  }
  return distinct;
}

}  // namespace pagoda::discover
