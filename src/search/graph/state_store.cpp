#include "search/graph/state_store.hpp"

#include <xxhash.h>

#include <limits>

#include "support/errors.hpp"
#include "support/work.hpp"

namespace pagoda::search {
namespace {

using model::Value;

// A value starts with one variable-length word, whose low two bits say what it is.
enum ValueTag : uint64_t { kSmallInteger, kNumberText, kCollection };
constexpr Work kStoredByte = 0.01;  // written or read back
constexpr int64_t kLargestInline = int64_t{1} << 59;

void put_word(std::string& out, uint64_t word) {
  for (; word >= 0x80; word >>= 7) out.push_back(static_cast<char>(word | 0x80));
  out.push_back(static_cast<char>(word));
}

uint64_t take_word(const char*& in) {
  uint64_t word = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(*in++);
    word |= static_cast<uint64_t>(byte & 0x7f) << shift;
    if (byte < 0x80) return word;
  }
}

void put_value(std::string& out, const Value& value) {
  if (value.is_collection()) {
    put_word(out, value.items().size() << 2 | kCollection);
    for (const Value& item : value.items()) put_value(out, item);
    return;
  }
  const model::Number& number = value.number();
  const int64_t small = number.small();
  if (number.is_small() && -kLargestInline < small && small < kLargestInline) {
    put_word(out, static_cast<uint64_t>(small < 0 ? -2 * small - 1 : 2 * small) << 2 | kSmallInteger);
    return;
  }
  const std::string text = number.text();
  put_word(out, text.size() << 2 | kNumberText);
  out += text;
}

Value take_value(const char*& in);

model::Values take_values(const char*& in, size_t count) {
  model::Values values;
  values.reserve(count);
  for (size_t i = 0; i < count; ++i) values.push_back(take_value(in));
  return values;
}

Value take_value(const char*& in) {
  const uint64_t word = take_word(in);
  const uint64_t rest = word >> 2;
  if ((word & 3) == kSmallInteger) {
    const auto half = static_cast<int64_t>(rest >> 1);
    return {(rest & 1) != 0 ? -half - 1 : half};
  }
  // A bag was stored sorted, so it comes back as it was.
  if ((word & 3) == kCollection) return Value::sequence(take_values(in, rest));
  const auto number = model::Number::parse({in, rest});
  if (!number) throw InternalError("a stored number cannot be read back");
  in += rest;
  return *number;
}

uint32_t hash_of_bytes(std::string_view bytes) {
  return static_cast<uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace

void StateStore::encode(const model::State& state) {
  scratch_.clear();
  if (keeps_turn_) put_word(scratch_, state.turn);
  for (const Value& value : state.cells) put_value(scratch_, value);
  for (const auto& [cell, value] : state.changes) {
    put_word(scratch_, cell.variable);
    put_word(scratch_, cell.index.size());
    for (const Value& subscript : cell.index) put_value(scratch_, subscript);
    put_value(scratch_, value);
  }
  spend(kStoredByte * static_cast<Work>(scratch_.size()));
}

model::State StateStore::at(uint32_t id) const {
  const std::string_view bytes = bytes_of(id);
  spend(kStoredByte * static_cast<Work>(bytes.size()));
  const char* in = bytes.data();
  model::State state;
  if (keeps_turn_) state.turn = take_word(in);
  state.cells = take_values(in, cell_count_);
  while (in != bytes.data() + bytes.size()) {
    model::SparseCell cell;
    cell.variable = take_word(in);
    const size_t subscripts = take_word(in);
    cell.index = take_values(in, subscripts);
    state.changes.emplace_hint(state.changes.end(), std::move(cell), take_value(in));
  }
  return state;
}

std::string_view StateStore::bytes_of(uint32_t id) const {
  const uint64_t begin = id == 0 ? 0 : ends_[id - 1];
  return {bytes_.data() + begin, ends_[id] - begin};
}

StateStore::Slot& StateStore::slot_for(std::string_view bytes, uint32_t hash) {
  const size_t mask = slots_.size() - 1;
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    Slot& slot = slots_[place];
    if (slot.id_plus_one == 0 || (slot.hash == hash && bytes_of(slot.id_plus_one - 1) == bytes)) return slot;
  }
}

void StateStore::grow() {
  if (size() >= std::numeric_limits<int32_t>::max()) throw Unsupported("too many states to number");
  std::vector<Slot> larger(2 * slots_.size());
  const size_t mask = larger.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.id_plus_one == 0) continue;
    size_t place = slot.hash & mask;
    while (larger[place].id_plus_one != 0) place = (place + 1) & mask;
    larger[place] = slot;
  }
  slots_ = std::move(larger);
}

uint32_t StateStore::intern(const model::State& state) {
  if (2 * size() >= slots_.size()) grow();
  encode(state);
  const uint32_t hash = hash_of_bytes(scratch_);
  Slot& slot = slot_for(scratch_, hash);
  if (slot.id_plus_one == 0) {
    bytes_ += scratch_;
    ends_.push_back(bytes_.size());
    slot = {static_cast<uint32_t>(ends_.size()), hash};
  }
  return slot.id_plus_one - 1;
}

std::optional<uint32_t> StateStore::find(const model::State& state) {
  encode(state);
  const Slot& slot = slot_for(scratch_, hash_of_bytes(scratch_));
  if (slot.id_plus_one == 0) return std::nullopt;
  return slot.id_plus_one - 1;
}

size_t StateStore::memory_bytes() const {
  return bytes_.capacity() + ends_.capacity() * sizeof(uint64_t) + slots_.size() * sizeof(Slot);
}

}  // namespace pagoda::search
