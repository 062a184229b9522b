#include "sums/table.hpp"

#include <xxhash.h>

#include <utility>

namespace pagoda::sums {
namespace {

constexpr size_t kFirstSlots = 256;
constexpr size_t kFirstChunk = size_t{1} << 14;
constexpr size_t kChunkDoublings = 8;

uint64_t hash_of(Key key) { return XXH3_64bits(key.data(), key.size()); }

}  // namespace

Table::Table(native::Budget& budget) : budget_(budget), slots_(budget, kFirstSlots * sizeof(Slot)) {}

Table::Slot& Table::slot_for(Key key, uint64_t hash) const {
  const size_t mask = slots_.bytes() / sizeof(Slot) - 1;
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    Slot& slot = slots_.as<Slot>()[place];
    if (slot.entry == nullptr || (slot.hash == hash && slot.entry->key() == key)) return slot;
  }
}

Table::Entry* Table::find(Key key) const { return slot_for(key, hash_of(key)).entry; }

void Table::grow() {
  const native::Pages old = std::exchange(slots_, native::Pages(budget_, 2 * slots_.bytes()));
  for (const Slot& slot : std::span(old.as<Slot>(), old.bytes() / sizeof(Slot))) {
    if (slot.entry != nullptr) slot_for(slot.entry->key(), slot.hash) = slot;
  }
}

Table::Entry& Table::at(Key key) {
  if (2 * size_ * sizeof(Slot) >= slots_.bytes()) grow();
  const uint64_t hash = hash_of(key);
  Slot& slot = slot_for(key, hash);
  if (slot.entry != nullptr) return *slot.entry;
  const size_t bytes = sizeof(Entry) + (key.size() + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  if (chunks_.empty() || used_ + bytes > chunks_.back().bytes()) {
    chunks_.emplace_back(budget_, std::max(bytes, kFirstChunk << std::min(chunks_.size(), kChunkDoublings)));
    used_ = 0;
  }
  char* const place = chunks_.back().as<char>() + used_;
  used_ += bytes;
  ++size_;
  slot = {hash, new (place) Entry{.length = static_cast<uint32_t>(key.size()) & INT32_MAX}};
  std::ranges::copy(key, place + sizeof(Entry));
  return *slot.entry;
}

}  // namespace pagoda::sums
