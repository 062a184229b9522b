#include "model/value.hpp"

#include "model/expr.hpp"
#include "support/errors.hpp"

namespace pagoda::model {
namespace {

constexpr size_t kMostItems = size_t{1} << 20;

size_t mix_hash(size_t seed, size_t value) {
  const size_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ULL;
  return mixed ^ (mixed >> 29);
}

size_t hash_all(size_t seed, const Values& values) {
  for (const Value& value : values) seed = mix_hash(seed + 1, value.hash());
  return seed;
}

}  // namespace

const Number& Value::misread(const char* wanted) {
  throw InternalError(std::string("a value of another kind was read as ") + wanted);
}

Value Value::sequence(std::vector<Value> items) {
  if (items.size() > kMostItems) throw Unsupported("a bag or sequence passes the limit of 1,048,576 items");
  Value result;
  result.items_ = std::make_shared<const Values>(std::move(items));
  return result;
}

Value Value::bag(std::vector<Value> items) {
  std::ranges::sort(items);
  return sequence(std::move(items));
}

size_t Value::hash() const { return items_ ? hash_all(1, *items_) : number_.hash(); }

bool operator==(const Value& a, const Value& b) {
  if (!a.items_ || !b.items_) return a.items_ == b.items_ && a.number_ == b.number_;
  return *a.items_ == *b.items_;
}

std::strong_ordering operator<=>(const Value& a, const Value& b) {
  if (a.is_collection() != b.is_collection()) return a.is_collection() <=> b.is_collection();
  return a.items_ ? *a.items_ <=> *b.items_ : a.number_ <=> b.number_;
}

bool operator==(const Type& a, const Type& b) {
  if (a.kind != b.kind) return false;
  if (a.is_collection()) return a.element && b.element ? *a.element == *b.element : a.element == b.element;
  return a.kind != Type::Kind::enumeration || a.enumeration == b.enumeration;
}

}  // namespace pagoda::model
