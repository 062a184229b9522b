#include <algorithm>

#include "algebra/linear.hpp"

namespace pagoda::algebra {
namespace {

constexpr Work kPivotStep = 0.04;  // for each word of the denominator
constexpr Work kZeroTest = 0.002;

// The dual simplex method on x = positive part - negative part. Samples give many inequalities and few
// matter, so the dictionary holds only the parts, and an inequality enters it when it is violated.
// Each row is an affine function of the non-basic variables, with its constant last. All share one
// denominator, the last pivot, which makes each entry a minor and so each division exact.
class Dictionary {
 public:
  explicit Dictionary(const Integers& costs)
      : size_(2 * costs.size()), rows_(size_ + 1, Integers(size_ + 1)) {
    for (size_t i = 0; i < size_; ++i) {
      rows_[i][i] = 1;
      rows_[size_][i] = costs[i / 2];
    }
  }

  mpq_class cost() const { return mpq_class(rows_[size_][size_]) / denominator_; }

  // x and then -1, times the denominator.
  Integers point() const {
    Integers x;
    for (size_t i = 0; i < size_; i += 2) x.emplace_back(rows_[i][size_] - rows_[i + 1][size_]);
    x.emplace_back(-denominator_);
    return x;
  }

  std::optional<Integers> negative_part() const {
    const auto part = std::ranges::find_if(rows_, [](const auto& row) { return row.back() < 0; });
    return part == rows_.end() ? std::nullopt : std::optional(*part);
  }

  // Of a row that ends with its bound.
  Integers slack(const Integers& inequality) const {
    Integers result(size_ + 1);
    result[size_] = -inequality.back() * denominator_;
    for (size_t i = 0; i < size_; i += 2) {
      if (inequality[i / 2] == 0) continue;
      for (size_t j = 0; j <= size_; ++j) result[j] += inequality[i / 2] * (rows_[i][j] - rows_[i + 1][j]);
      spend(kPivotStep * static_cast<Work>(size_));
    }
    return result;
  }

  // Makes a negative quantity non-basic, at the least cost. False if nothing can raise it.
  bool raise(const Integers& quantity) {
    const Integers& objective = rows_[size_];
    size_t entering = size_;
    for (size_t i = 0; i < size_; ++i) {
      if (quantity[i] <= 0) continue;
      if (entering == size_ || objective[i] * quantity[entering] < objective[entering] * quantity[i])
        entering = i;
    }
    if (entering == size_) return false;
    for (Integers& row : rows_) {
      size_t steps = 0;
      for (size_t i = 0; i <= size_; ++i) {
        if (i == entering || (row[i] == 0 && (row[entering] == 0 || quantity[i] == 0))) continue;
        row[i] *= quantity[entering];
        mpz_submul(row[i].get_mpz_t(), row[entering].get_mpz_t(), quantity[i].get_mpz_t());
        mpz_divexact(row[i].get_mpz_t(), row[i].get_mpz_t(), denominator_.get_mpz_t());
        steps += mpz_size(denominator_.get_mpz_t());
      }
      spend(kZeroTest * static_cast<Work>(size_) + kPivotStep * static_cast<Work>(steps));
    }
    denominator_ = quantity[entering];
    return true;
  }

 private:
  size_t size_;
  std::vector<Integers> rows_;  // the parts, and then the objective, which is never negative
  mpz_class denominator_ = 1;
};

// An inequality's row and then its bound, times `scale`.
struct WholeRow {
  Integers entries;
  mpz_class scale;
};

const WholeRow* most_violated(const std::vector<WholeRow>& rows, const Integers& point) {
  const WholeRow* worst = nullptr;
  mpz_class least = 0;
  mpz_class slack;
  for (const WholeRow& row : rows) {
    spend(kPivotStep + kZeroTest * static_cast<Work>(point.size()));
    slack = 0;
    for (size_t i = 0; i < point.size(); ++i) {
      if (row.entries[i] != 0)
        mpz_addmul(slack.get_mpz_t(), row.entries[i].get_mpz_t(), point[i].get_mpz_t());
    }
    if (slack >= 0 || (worst != nullptr && slack * worst->scale >= least * row.scale)) continue;
    least = slack;
    worst = &row;
  }
  return worst;
}

}  // namespace

std::optional<Rationals> cheapest_solution(const std::vector<Inequality>& inequalities,
                                           const Rationals& costs, const mpq_class& budget,
                                           const Deadline& deadline) {
  std::vector<WholeRow> rows;
  for (auto [row, bound] : inequalities) {
    row.push_back(bound);
    rows.push_back({clear_denominators(row), common_denominator(row)});
  }
  Dictionary dictionary(clear_denominators(costs));
  const mpq_class most = budget * common_denominator(costs);
  // The limit on pivots ends a cycle, at the price of a missed guess.
  for (size_t pivots = 0; pivots < 200 + 40 * costs.size() && dictionary.cost() <= most; ++pivots) {
    deadline.enforce();
    std::optional<Integers> violated = dictionary.negative_part();
    if (!violated) {
      const Integers point = dictionary.point();
      const WholeRow* row = most_violated(rows, point);
      if (row == nullptr) {
        Rationals x(point.begin(), point.end() - 1);
        for (mpq_class& entry : x) entry /= -point.back();
        return x;
      }
      violated = dictionary.slack(row->entries);
    }
    if (!dictionary.raise(*violated)) break;
  }
  return std::nullopt;
}

}  // namespace pagoda::algebra
