#include "sums/sequence.hpp"

#include <bit>

namespace pagoda::sums {
namespace {

constexpr int64_t kLongestSequence = int64_t{1} << 28;
constexpr Work kCodedOption = 0.001;
constexpr Work kInterpretedOption = 0.4;

}  // namespace

Sequence::Sequence(Heap heap, native::Budget& budget)
    : heap_(std::move(heap)), rules_(heap_.game), account_(budget), code_(code_of(heap_)), met_by_(1) {}

void Sequence::add_value() {
  const size_t size = values_.size();
  if (size == kLongestSequence) throw Unsupported("a heap is too large");
  const auto mark = static_cast<uint32_t>(size + 1);
  if (code_ && std::cmp_greater_equal(size, code_->from)) {
    for (const int64_t taken : code_->leaving_one) met_by_[values_[size - static_cast<size_t>(taken)]] = mark;
    for (const int64_t taken : code_->leaving_two) {
      const size_t rest = size - static_cast<size_t>(taken);
      for (size_t first = 1; 2 * first <= rest; ++first)
        met_by_[values_[first] ^ values_[rest - first]] = mark;
    }
    spend(kCodedOption *
          static_cast<Work>(20 + 2 * code_->leaving_one.size() + code_->leaving_two.size() * size) / 2);
  } else if (std::cmp_greater_equal(size, heap_.least)) {
    for_each_rest(rules_, heap_, static_cast<int64_t>(size), [&](const std::vector<int64_t>& rest) {
      spend(kInterpretedOption);
      Nimber total = 0;
      for (const int64_t left : rest) total ^= values_[static_cast<size_t>(left)];
      met_by_[total] = mark;
    });
  }
  const auto value = static_cast<Nimber>(
      std::ranges::find_if(met_by_, [&](uint32_t last) { return last != mark; }) - met_by_.begin());
  if (value == met_by_.size()) met_by_.resize(2 * met_by_.size());
  if (size == values_.capacity()) account_.charge(4 * sizeof(Nimber) * std::max<size_t>(size, 1));
  values_.push_back(value);
  // A code takes an empty heap for none.
  if (values_[0] != 0) code_.reset();
  if (code_ && std::has_single_bit(values_.size())) look_for_period();
}

// Guy and Smith's theorem. Let no move take more than t, and let n >= 2e + p + t with e >= 1. A move from n
// or from n + p leaves a larger heap of at least e or e + p, and to add or take p there matches the moves of
// the two. So if the values have period p from e up to such an n, they have it for ever.
void Sequence::look_for_period() {
  const int64_t count = std::ssize(values_);
  const auto at = [&](int64_t size) { return values_[static_cast<size_t>(size)]; };
  for (int64_t length = 1; 2 * length < count && !period_; ++length) {
    const int64_t end = count - length;
    int64_t start = end;
    while (start > 0 && at(start - 1) == at(start - 1 + length)) --start;
    spend(kCodedOption * static_cast<Work>(1 + end - start));
    if (end >= code_->from && end >= 2 * std::max<int64_t>(start, 1) + length + code_->most_taken())
      period_ = {start, length};
  }
}

std::optional<Period> Sequence::period(int64_t limit) {
  while (code_ && !period_ && std::ssize(values_) < limit) add_value();
  return period_;
}

Nimber Sequence::value(const model::Number& size) {
  if (size < heap_.least) throw Unsupported("a heap is too small");
  while (!period_ && size >= std::ssize(values_)) add_value();
  const bool is_listed = size < std::ssize(values_);
  const model::Number place =
      is_listed ? size : modulo(size - period_->start, period_->length) + period_->start;
  return values_[static_cast<size_t>(place.small())];
}

std::optional<Nimber> Sequence::value_if_sound(const model::Number& size) try {
  return has_failed_ ? std::nullopt : std::optional(value(size));
} catch (const OutOfTime&) {
  throw;
} catch (const Unsupported&) {
  has_failed_ = true;
  return std::nullopt;
}

}  // namespace pagoda::sums
