#include "native/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <boost/endian/conversion.hpp>

namespace pagoda::native {
namespace {

// Seeds that no cell's position can equal.
constexpr uint64_t turn_seed = ~uint64_t{0};
constexpr uint64_t change_seed = turn_seed - 1;

uint64_t hash_word(uint64_t word, uint64_t seed) {
  boost::endian::native_to_little_inplace(word);
  return XXH3_64bits_withSeed(&word, sizeof word, seed);
}

uint64_t hash_value(const model::Value& value, uint64_t seed) {
  if (value.is_collection()) {
    uint64_t hash = hash_word(value.items().size(), ~seed);
    for (const model::Value& item : value.items()) hash = hash_value(item, hash);
    return hash;
  }
  if (value.number().is_small()) return hash_word(static_cast<uint64_t>(value.number().small()), seed);
  const std::string text = value.number().text();
  return XXH3_64bits_withSeed(text.data(), text.size(), ~seed);
}

}  // namespace

uint64_t StateDigest::cell_term(size_t cell, const model::Value& value) {
  return hash_value(value, hash_word(cell, 0));
}

uint64_t StateDigest::change_term(const model::SparseCell& cell, const model::Value& value) {
  uint64_t seed = hash_word(cell.variable, change_seed);
  for (const model::Value& subscript : cell.index) seed = hash_value(subscript, seed);
  return hash_value(value, seed);
}

uint64_t StateDigest::turn_term(size_t turn) { return hash_word(turn, turn_seed); }

uint64_t StateDigest::key_of(const model::State& state) {
  uint64_t key = turn_term(state.turn);
  for (size_t cell = 0; cell < state.cells.size(); ++cell) key += cell_term(cell, state.cells[cell]);
  for (const auto& [cell, value] : state.changes) key += change_term(cell, value);
  return key;
}

void StateDigest::add_key(uint64_t key) {
  boost::endian::native_to_little_inplace(key);
  const XXH128_hash_t hash = XXH3_128bits(&key, sizeof key);
  low_ += hash.low64;
  high_ += hash.high64;
}

void StateDigest::merge(const StateDigest& other) {
  low_ += other.low_;
  high_ += other.high_;
}

std::string StateDigest::text() const { return fmt::format("{:016x}{:016x}", high_, low_); }

}  // namespace pagoda::native
