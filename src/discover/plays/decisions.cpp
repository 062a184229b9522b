#include "discover/plays/decisions.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_conjuncts = 4;
constexpr size_t options_for_a_rule = 5;
constexpr Work kMarkedPoint = 0.03;
constexpr Work kComparedWord = 0.004;

std::map<int64_t, Marks> points_by_value(const Tuple& values, int64_t least, int64_t most) {
  spend(kMarkedPoint * static_cast<Work>(values.size()));
  std::map<int64_t, Marks> points;
  for (size_t i = 0; i < values.size(); ++i)
    points.try_emplace(std::clamp(values[i], least, most), values.size()).first->second.set(i);
  return points;
}

}  // namespace

Term Decisions::Test::term() const {
  if (form.is_bool()) return form;
  return form.is(Op::modulo) ? related(form, relation, bound) : balanced(form - bound, relation);
}

void Decisions::add_truth(const Term& condition, const Marks& holds) {
  tests_.push_back({condition, Relation::equal, 0, holds});
}

void Decisions::add_comparisons(const Term& number, const Tuple& values, int64_t largest_bound) {
  std::vector<Test> found;
  Marks below(values.size());
  for (const auto& [value, points] : points_by_value(values, -largest_bound - 1, largest_bound + 1)) {
    const bool is_exact = std::abs(value) <= largest_bound;
    if (is_exact) found.push_back({number, Relation::at_least, value, ~below});
    below |= points;
    if (is_exact)
      append(found, {{number, Relation::at_most, value, below}, {number, Relation::equal, value, points}});
  }
  std::erase_if(found, [](const Test& test) { return test.holds.all(); });
  std::ranges::stable_sort(found, {}, [](const Test& test) { return std::abs(test.bound); });
  append(tests_, found);
}

void Decisions::add_residues(const Term& number, const Tuple& values, int64_t modulus) {
  const Tuple residues = mapped(values, [&](int64_t value) { return remainder_of(value, modulus); });
  for (const auto& [residue, points] : points_by_value(residues, 0, modulus)) {
    if (points.all()) return;
    tests_.push_back({number % modulus, Relation::equal, residue, points});
    if (modulus > 2) tests_.push_back({number % modulus, Relation::unequal, residue, ~points});
  }
}

void Decisions::add_orders(const Terms& numbers, const std::vector<Tuple>& values, int64_t largest_bound) {
  for (size_t i = 0; i < numbers.size(); ++i) add_comparisons(numbers[i], values[i], largest_bound);
  for (size_t i = 0; i < numbers.size(); ++i) {
    for (size_t j = i + 1; j < numbers.size(); ++j)
      add_comparisons(numbers[i] - numbers[j], combined(1, values[i], -1, values[j]), largest_bound);
  }
}

// Adds the most telling test until only good points are left. It covers nothing if that fails.
Decisions::Conjunction Decisions::separate(const Marks& good, const Marks& open, bool keeps_all) const {
  Conjunction found{{}, open};
  Marks scratch;
  const auto count_in = [&](const Marks& a, const Marks& b) {
    return static_cast<double>(((scratch = a) &= b).count());
  };
  while (!found.covered.is_subset_of(good)) {
    spend(static_cast<Work>(tests_.size()) * (0.05 + kComparedWord * static_cast<Work>(open.num_blocks())));
    const Marks wanted = found.covered & good;
    const double purity = static_cast<double>(wanted.count()) / static_cast<double>(found.covered.count());
    double best_gain = 0;
    size_t best = 0;
    for (size_t i = 0; i < tests_.size(); ++i) {
      if (keeps_all && !wanted.is_subset_of(tests_[i].holds)) continue;
      const double kept = count_in(wanted, tests_[i].holds);
      const double gain =
          kept == 0 ? 0 : kept * std::log(kept / count_in(found.covered, tests_[i].holds) / purity);
      if (gain > best_gain + 1e-6) std::tie(best_gain, best) = std::pair(gain, i);
    }
    if (best_gain == 0 || found.tests.size() == most_conjuncts) return {{}, Marks(open.size())};
    found.tests.push_back(best);
    found.covered &= tests_[best].holds;
  }
  // A later test may have made an earlier one needless.
  for (size_t i = 0; i < found.tests.size(); ++i) {
    Marks without = open;
    for (const size_t other : found.tests) {
      if (other != found.tests[i]) without &= tests_[other].holds;
    }
    if (!without.is_subset_of(good)) continue;
    found.tests.erase(found.tests.begin() + static_cast<ptrdiff_t>(i--));
    found.covered = without;
  }
  return found;
}

std::vector<Decisions::Rule> Decisions::rules(const std::vector<Marks>& suits, Marks open,
                                              size_t most) const {
  std::vector<Rule> found;
  std::vector<size_t> options(suits.size());
  while (found.size() < most && !suits.empty()) {
    const std::vector<size_t> sizes =
        mapped(suits, [&](const Marks& marks) { return (marks & open).count(); });
    std::iota(options.begin(), options.end(), size_t{0});
    std::ranges::stable_sort(options, std::greater(), [&](size_t option) { return sizes[option]; });
    Conjunction best{{}, Marks(open.size())};
    size_t chosen = 0;
    // Where an option suits just the points of one conjunction, that is unlikely to be chance.
    const auto worth = [&](const Conjunction& one, size_t option) {
      return static_cast<double>(one.covered.count()) * (one.covered.count() == sizes[option] ? 3 : 1) /
             static_cast<double>(1 + one.tests.size());
    };
    for (size_t i = 0; i < options.size() && (i < options_for_a_rule || best.covered.none()); ++i) {
      if (sizes[options[i]] == 0) break;
      Conjunction one = separate(suits[options[i]], open, true);
      if (one.covered.none()) one = separate(suits[options[i]], open, false);
      if (worth(one, options[i]) > worth(best, chosen)) std::tie(best, chosen) = std::pair(one, options[i]);
    }
    if (best.covered.none()) break;
    found.push_back(
        {conjunction(mapped(best.tests, [&](size_t test) { return tests_[test].term(); })), chosen});
    if (best.tests.empty()) return found;
    open -= best.covered;
  }
  return {};
}

Tuple combined(int64_t a, const Tuple& x, int64_t b, const Tuple& y) {
  spend(kMarkedPoint * static_cast<Work>(x.size()) / 8);
  Tuple sum(x.size());
  for (size_t i = 0; i < x.size(); ++i) sum[i] = a * x[i] + b * y[i];
  return sum;
}

}  // namespace pagoda::discover
