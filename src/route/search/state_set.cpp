#include "route/search/state_set.hpp"

namespace pagoda::route {
namespace {

constexpr uint64_t low_half = UINT32_MAX;
constexpr size_t listed_bytes = 16;
constexpr size_t blocks_asked_for = 8;

}  // namespace

StateSet::StateSet(size_t words, native::Budget& budget)
    : words_(words), budget_(budget), lists_(budget), index_(budget, sizeof(uint64_t) << index_bits_) {}

uint64_t StateSet::tag_of(const uint64_t* state) const {
  uint64_t hash = 0;
  for (size_t i = 0; i < words_; ++i) {
    hash = (hash ^ state[i]) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  }
  return hash & ~low_half;
}

void StateSet::prefetch(const uint64_t* state) const {
  __builtin_prefetch(index_.as<uint64_t>() + (tag_of(state) >> (64 - index_bits_)));
}

void StateSet::grow() {
  if (index_bits_ == 31) throw native::OutOfMemory();
  native::Pages larger(budget_, 2 * index_.bytes());
  const size_t slots = size_t{1} << index_bits_++;
  auto* const into = larger.as<uint64_t>();
  for (size_t old = 0; old < slots; ++old) {
    if (old % 1024 == 0) spend(8);
    const uint64_t entry = index_.as<uint64_t>()[old];
    if (entry == 0) continue;
    size_t slot = entry >> (64 - index_bits_);
    while (into[slot] != 0) slot = (slot + 1) & (2 * slots - 1);
    into[slot] = entry;
  }
  index_ = std::move(larger);
}

std::pair<uint32_t, bool> StateSet::insert(const uint64_t* state, Link link) {
  if (size_ > (size_t{3} << index_bits_) / 4) grow();
  const uint64_t tag = tag_of(state);
  auto* const index = index_.as<uint64_t>();
  size_t slot = tag >> (64 - index_bits_);
  for (; index[slot] != 0; slot = (slot + 1) & ((size_t{1} << index_bits_) - 1)) {
    const auto number = static_cast<uint32_t>(index[slot] - 1);
    if ((index[slot] & ~low_half) == tag && std::equal(state, state + words_, (*this)[number]))
      return {number, false};
  }
  if (size_ >> block_bits == blocks_.size()) {
    if (blocks_.size() % blocks_asked_for == blocks_asked_for - 1)
      require_memory(blocks_asked_for * ((words_ + 1) * sizeof(uint64_t) + listed_bytes) << block_bits);
    lists_.add(listed_bytes << block_bits);
    blocks_.emplace_back(budget_, (words_ + 1) * sizeof(uint64_t) << block_bits);
  }
  relink(size_, link);
  std::copy_n(state, words_, record(size_) + 1);
  index[slot] = tag | ++size_;
  return {size_ - 1, true};
}

std::vector<Packed> StateSet::path_to(uint32_t number) const {
  std::vector<Packed> path;
  for (; number != no_parent; number = link(number).parent)
    path.emplace_back((*this)[number], (*this)[number] + words_);
  std::ranges::reverse(path);
  return path;
}

Work StateSet::work() const { return (index_bits_ > 17 ? 0.06 : 0.03) + 0.004 * static_cast<Work>(words_); }

}  // namespace pagoda::route
