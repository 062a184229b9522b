#include "model/extent.hpp"

#include "support/errors.hpp"

namespace pagoda::model {

Extent Extent::everything(Type::Kind kind) {
  if (kind == Type::Kind::integer) return range(std::nullopt, std::nullopt);
  Extent extent;
  extent.shape_ = Shape::everything;
  return extent;
}

Extent Extent::range(std::optional<Number> low, std::optional<Number> high) {
  Extent extent;
  extent.shape_ = Shape::range;
  extent.low_ = std::move(low);
  extent.high_ = std::move(high);
  return extent;
}

Extent Extent::set(Values values) {
  sort_unique(values);
  Extent extent;
  extent.values_ = std::move(values);
  return extent;
}

bool Extent::finite() const { return is_range() ? low_ && high_ : shape_ != Shape::everything; }

bool Extent::empty() const { return finite() && (is_range() ? *high_ < *low_ : values_.empty()); }

bool Extent::contains(const Value& value) const {
  if (shape_ == Shape::everything) return true;
  if (!is_range()) return position_of(value).has_value();
  const Number& number = value.number();
  return number.is_integer() && (!low_ || *low_ <= number) && (!high_ || number <= *high_);
}

bool Extent::includes(const Extent& other) const {
  if (shape_ == Shape::everything || other.empty()) return true;
  if (other.shape_ == Shape::everything) return false;
  if (!other.is_range()) {
    return std::ranges::all_of(other.values_, [&](const Value& value) { return contains(value); });
  }
  if (is_range()) {
    return (!low_ || (other.low_ && *low_ <= *other.low_)) &&
           (!high_ || (other.high_ && *other.high_ <= *high_));
  }
  if (!other.finite()) return false;
  // This ends within one step more than the set has values.
  for (Number number = *other.low_; number <= *other.high_; number = number + 1) {
    if (!contains(number)) return false;
  }
  return true;
}

size_t Extent::size() const {
  if (!finite()) throw Unsupported("an infinite domain cannot be listed");
  if (!is_range()) return values_.size();
  if (*high_ < *low_) return 0;
  const Number count = *high_ - *low_ + 1;
  if (!count.is_small()) throw Unsupported("a domain has more than 2^63 values, too many to list");
  return static_cast<size_t>(count.small());
}

Value Extent::at(size_t position) const {
  return is_range() ? Value(*low_ + static_cast<int64_t>(position)) : values_[position];
}

std::optional<size_t> Extent::position_of(const Value& value) const {
  if (is_range()) {
    const Number& number = value.number();
    if (low_ && high_ && number.is_small() && low_->is_small() && high_->is_small()) {
      if (number.small() < low_->small() || number.small() > high_->small()) return std::nullopt;
      return static_cast<size_t>(number.small()) - static_cast<size_t>(low_->small());
    }
    if (!contains(value) || size() == 0) return std::nullopt;
    return static_cast<size_t>((number - *low_).small());
  }
  const auto found = std::lower_bound(values_.begin(), values_.end(), value);
  if (found == values_.end() || *found != value) return std::nullopt;
  return static_cast<size_t>(found - values_.begin());
}

Extent Extent::intersect(const Extent& other) const {
  if (shape_ == Shape::everything) return other;
  if (other.shape_ == Shape::everything) return *this;
  if (is_range() && other.is_range()) {
    const bool other_ends_first = other.high_ && (!high_ || *other.high_ < *high_);
    return range(std::max(low_, other.low_), other_ends_first ? other.high_ : high_);
  }
  if (is_range()) return other.intersect(*this);
  Extent kept = *this;
  std::erase_if(kept.values_, [&](const Value& value) { return !other.contains(value); });
  return kept;
}

}  // namespace pagoda::model
