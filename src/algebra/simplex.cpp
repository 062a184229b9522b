#include "algebra/simplex.hpp"

namespace pagoda::algebra {
namespace {

constexpr Work kRationalStep = 0.1;
constexpr Work kZeroTest = 0.003;

// The dual simplex method on x = positive part - negative part. Samples give many inequalities and few
// matter, so the dictionary holds only the parts, and an inequality enters it when it is violated.
// Each row is an affine function of the non-basic variables, with its constant last.
class Dictionary {
 public:
  explicit Dictionary(const Rationals& costs)
      : size_(2 * costs.size()), parts_(size_, Rationals(size_ + 1)), objective_(size_ + 1) {
    for (size_t i = 0; i < size_; ++i) {
      parts_[i][i] = 1;
      objective_[i] = costs[i / 2];
    }
  }

  const mpq_class& cost() const { return objective_[size_]; }

  Rationals solution() const {
    Rationals x(size_ / 2);
    for (size_t i = 0; i < x.size(); ++i) x[i] = parts_[2 * i][size_] - parts_[2 * i + 1][size_];
    return x;
  }

  std::optional<Rationals> negative_part() const {
    for (const Rationals& part : parts_) {
      if (part[size_] < 0) return part;
    }
    return std::nullopt;
  }

  Rationals slack(const Inequality& inequality) const {
    Rationals result(size_ + 1);
    result[size_] = -inequality.bound;
    for (size_t i = 0; i < inequality.row.size(); ++i) {
      if (inequality.row[i] == 0) continue;
      add(result, inequality.row[i], parts_[2 * i]);
      add(result, -inequality.row[i], parts_[2 * i + 1]);
    }
    return result;
  }

  // Makes a negative quantity non-basic, at the least cost. False if nothing can raise it.
  bool raise(Rationals quantity) {
    std::optional<size_t> entering;
    for (size_t i = 0; i < size_; ++i) {
      if (quantity[i] <= 0) continue;
      if (!entering || objective_[i] * quantity[*entering] < objective_[*entering] * quantity[i])
        entering = i;
    }
    if (!entering) return false;
    const mpq_class pivot = quantity[*entering];
    quantity[*entering] -= 1;
    const auto substitute = [&](Rationals& row) {
      if (row[*entering] != 0) add(row, -row[*entering] / pivot, quantity);
    };
    for (Rationals& part : parts_) substitute(part);
    substitute(objective_);
    return true;
  }

 private:
  static void add(Rationals& row, const mpq_class& factor, const Rationals& other) {
    Work work = kZeroTest * static_cast<Work>(row.size());
    for (size_t i = 0; i < row.size(); ++i) {
      if (other[i] == 0) continue;
      row[i] += factor * other[i];
      work += kRationalStep;
    }
    spend(work);
  }

  size_t size_;
  std::vector<Rationals> parts_;
  Rationals objective_;
};

const Inequality* most_violated(const std::vector<Inequality>& inequalities, const Rationals& x) {
  std::vector<size_t> support;
  for (size_t i = 0; i < x.size(); ++i) {
    if (x[i] != 0) support.push_back(i);
  }
  const Inequality* worst = nullptr;
  mpq_class most = 0;
  mpq_class shortfall;
  Work work = kZeroTest * static_cast<Work>(inequalities.size() * (support.size() + 10));
  for (const Inequality& inequality : inequalities) {
    shortfall = inequality.bound;
    for (const size_t i : support) {
      if (inequality.row[i] == 0) continue;
      shortfall -= inequality.row[i] * x[i];
      work += kRationalStep;
    }
    if (shortfall > most) {
      most = shortfall;
      worst = &inequality;
    }
  }
  spend(work);
  return worst;
}

}  // namespace

std::optional<Rationals> cheapest_solution(const std::vector<Inequality>& inequalities,
                                           const Rationals& costs, const mpq_class& budget,
                                           const Deadline& deadline) {
  Dictionary dictionary(costs);
  // The limit on pivots ends a cycle, at the price of a missed guess.
  for (size_t pivots = 0; pivots < 200 + 40 * costs.size() && dictionary.cost() <= budget; ++pivots) {
    deadline.enforce();
    std::optional<Rationals> violated = dictionary.negative_part();
    if (!violated) {
      Rationals x = dictionary.solution();
      const Inequality* inequality = most_violated(inequalities, x);
      if (inequality == nullptr) return x;
      violated = dictionary.slack(*inequality);
    }
    if (!dictionary.raise(std::move(*violated))) break;
  }
  return std::nullopt;
}

}  // namespace pagoda::algebra
