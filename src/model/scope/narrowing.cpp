#include "model/scope/narrowing.hpp"

#include <algorithm>

namespace pagoda::model::scope {
namespace {

constexpr uint64_t kStepsToNarrow = 300'000;
constexpr int64_t kFarOut = int64_t{1} << 32;  // where an open end is first tested
constexpr int kMostDoublings = 256;
constexpr int kMostRounds = 6;
constexpr size_t kMostListedInts = 64;
constexpr size_t kMostListedCollections = 100'000;
constexpr int64_t kLongestListedCollection = 256;

bool is_counted(const Type& type) { return type.kind != Type::Kind::real && !type.is_collection(); }

bool is_short(const Interval& ints) {
  return ints.is_finite() && *ints.high - *ints.low < static_cast<int64_t>(kMostListedInts);
}

}  // namespace

void Narrowing::add(Estimate& unknown, const Type& type) {
  if (type.kind != Type::Kind::real) unknowns_.push_back(&unknown.range);
}

Narrowing::Box Narrowing::box() const {
  return mapped(unknowns_, [](const Interval* unknown) { return *unknown; });
}

void Narrowing::restore(const Box& box) {
  for (size_t i = 0; i < box.size(); ++i) *unknowns_[i] = box[i];
}

bool Narrowing::is_excluded() { return estimator_.steps() < last_step_ && is_excluded_(); }

// At a depth above 0, the other unknowns are narrowed to suit this part.
bool Narrowing::excludes(Interval& unknown, const Interval& part, int depth) {
  const Box before = depth > 0 ? box() : Box();
  const Interval whole = std::exchange(unknown, part);
  const bool excluded = depth > 0 ? !contract(depth - 1) : is_excluded();
  restore(before);
  unknown = whole;
  return excluded;
}

void Narrowing::shave_end(Interval& unknown, bool is_upper, int depth) {
  const auto facing = [&](const Interval& ints) { return is_upper ? ints : -ints; };
  const Interval ints = facing(unknown);
  const auto excludes_from = [&](const Number& first) {
    return (!ints.low || *ints.low <= first) && excludes(unknown, facing({first, ints.high}), depth);
  };
  const Number origin = std::max(ints.low.value_or(0), Number(0));
  Number cut = ints.high.value_or(origin + kFarOut);  // all from here on are excluded
  if (!excludes_from(cut)) return;
  for (int64_t gap = 1; !ints.high && origin + gap < cut; gap *= 2) {
    if (excludes_from(origin + gap)) cut = origin + gap;
  }
  Number stride = 1;
  for (int doublings = 0; doublings < kMostDoublings && excludes_from(cut - stride); ++doublings) {
    cut = cut - stride;
    stride = stride * 2;
  }
  while (stride > 1) {
    stride = floor_divide(stride, 2);
    if (excludes_from(cut - stride)) cut = cut - stride;
  }
  unknown = facing({ints.low, cut - 1});
}

// These two return false if no value is left.
bool Narrowing::shave(Interval& unknown, int depth) {
  for (const bool is_upper : {false, true}) {
    if (!unknown.is_point() && !unknown.is_empty()) shave_end(unknown, is_upper, depth);
  }
  return !unknown.is_empty();
}

bool Narrowing::contract(int depth) {
  for (int round = 0; round < kMostRounds; ++round) {
    if (is_excluded()) return false;
    const Box before = box();
    if (!std::ranges::all_of(unknowns_, [&](Interval* unknown) { return shave(*unknown, depth); }))
      return false;
    if (box() == before) break;
  }
  return true;
}

// By halving a finite part. False if there are too many.
bool Narrowing::list(Interval& unknown, const Interval& part, Values& found) {
  if (excludes(unknown, part, 0)) return true;
  if (part.is_point()) {
    found.emplace_back(*part.low);
    return found.size() <= kMostListedInts;
  }
  const Number middle = floor_divide(*part.low + *part.high, 2);
  return list(unknown, {part.low, middle}, found) && list(unknown, {middle + 1, part.high}, found);
}

// If it must equal one of the values that it is compared with.
std::optional<Extent> Narrowing::compared_values(Estimate& unknown, const Type& type) {
  estimator_.met.clear();
  unknown.is_watched = true;
  const bool must_equal_one = is_excluded();
  unknown.is_watched = false;
  if (!must_equal_one) return std::nullopt;
  Values values = std::exchange(estimator_.met, {});
  const Estimate whole = unknown;
  std::erase_if(values, [&](const Value& value) {
    if (is_counted(type) && !Extent::range(whole.range.low, whole.range.high).contains(value)) return true;
    unknown = Estimate::of(value, type);
    return is_excluded();
  });
  unknown = whole;
  return Extent::set(std::move(values));
}

Extent Narrowing::ints(Interval& unknown, bool thorough) {
  last_step_ = estimator_.steps() + kStepsToNarrow;
  const Box before = box();
  const Interval whole = unknown;
  bool has_values = shave(unknown, 0);
  if (has_values && thorough && !is_short(unknown)) has_values = contract(0) && shave(unknown, 0);
  estimator_.expands = has_values && thorough && !unknown.is_finite();
  if (estimator_.expands) has_values = shave(unknown, 1);
  if (has_values && thorough && !unknown.is_finite()) has_values = contract(1);
  Extent result = has_values ? Extent::range(unknown.low, unknown.high) : Extent::set({});
  Values found;
  if (has_values && (thorough ? unknown.is_finite() : is_short(unknown)) &&
      list(unknown, Interval(unknown), found))
    result = Extent::set(std::move(found));
  estimator_.expands = false;
  restore(before);
  unknown = whole;
  return result;
}

// Chooses the items from place `done` on; those of a bag in ascending order. False if there are too many
// ways.
bool Narrowing::list_items(Estimate& collection, size_t done, Values& found) {
  if (done == collection.items.size()) {
    found.push_back(*collection.only_value());
    return found.size() <= kMostListedCollections;
  }
  const std::vector<Estimate> before = collection.items;
  const Extent values = ints(collection.items[done].range, true);
  if (!values.finite()) return false;
  for (size_t i = 0; i < values.size(); ++i) {
    const Number value = values.at(i).number();
    collection.items[done].range = Interval::point(value);
    for (size_t later = done + 1; collection.collection == Type::Kind::bag && later < before.size(); ++later)
      collection.items[later].range.low = value;
    if (!list_items(collection, done + 1, found)) return false;
  }
  for (size_t place = done; place < before.size(); ++place)
    collection.items[place].range = before[place].range;
  return true;
}

std::optional<Extent> Narrowing::collections(Estimate& unknown, const Type& type) {
  if (!is_counted(*type.element) || unknown.is_listed || unknown.items.size() != 1) return std::nullopt;
  const Extent sizes = ints(unknown.range, true);
  if (!Extent::range(0, kLongestListedCollection).includes(sizes)) return std::nullopt;
  const Estimate whole = unknown;
  const size_t others = unknowns_.size();
  Values found;
  bool is_whole = true;
  for (size_t i = 0; i < sizes.size() && is_whole; ++i) {
    unknown = {Interval::point(sizes.at(i).number()), type.kind,
               std::vector(sizes.at(i).ordinal(), whole.items[0]), true};
    for (Estimate& item : unknown.items) add(item, *type.element);
    is_whole = list_items(unknown, 0, found);
    unknowns_.resize(others);
  }
  unknown = whole;
  return is_whole ? std::optional(Extent::set(std::move(found))) : std::nullopt;
}

Extent Narrowing::values_of(Estimate& unknown, const Type& type, bool thorough) {
  last_step_ = estimator_.steps() + kStepsToNarrow;
  std::optional<Extent> values = compared_values(unknown, type);
  if (!values && is_counted(type)) values = ints(unknown.range, thorough);
  if (!values && type.is_collection() && thorough) values = collections(unknown, type);
  return values.value_or(Extent::everything(type.kind));
}

}  // namespace pagoda::model::scope
