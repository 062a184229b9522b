#include "native/engine/symmetries.hpp"

#include <fmt/core.h>

#include "native/store/level.hpp"

namespace pagoda::native {

Symmetries::Symmetries(SymmetryGroup group, const Packing& packing)
    : group_(std::move(group)), packing_(packing), words_(packing.words()) {
  const size_t stride = group_.elements.size() * words_;
  pieces_.resize(8 * words_ * 256 * stride);
  for (size_t element = 0; element < group_.elements.size(); ++element) {
    const CellMap& map = group_.elements[element];
    for (size_t cell = 0; cell < map.size(); ++cell) {
      const Field& from = packing[cell];
      const Field& to = packing[map[cell]];
      for (unsigned bit = 0; bit < from.width; ++bit) {
        const size_t source = 64 * from.word + from.shift + bit;
        bytes_ = std::max(bytes_, source / 8 + 1);
        for (size_t value = 0; value < 256; ++value) {
          pieces_[(source / 8 * 256 + value) * stride + element * words_ + to.word] |=
              (value >> source % 8 & 1) << (to.shift + bit);
        }
      }
    }
  }
}

void Symmetries::images(const uint64_t* state, uint64_t* out) const {
  const size_t stride = group_.elements.size() * words_;
  std::fill_n(out, stride, 0);
  for (size_t byte = 0; byte < bytes_; ++byte) {
    const uint64_t* piece = &pieces_[(byte * 256 + (state[byte / 8] >> 8 * (byte % 8) & 255)) * stride];
    for (size_t i = 0; i < stride; ++i) out[i] |= piece[i];
  }
}

// The same for states of one word, with the images held in registers.
template <size_t Count>
void Symmetries::canonicalise_words(uint64_t* states, size_t count) const {
  const uint64_t* const end = pieces_.data() + bytes_ * 256 * Count;
  for (size_t i = 0; i < count; ++i) {
    std::array<uint64_t, Count> all = {};
    uint64_t rest = states[i];
    for (const uint64_t* table = pieces_.data(); table != end; table += 256 * Count, rest >>= 8) {
#pragma GCC unroll 8
      for (size_t k = 0; k < Count; ++k) all[k] |= table[(rest & 255) * Count + k];
    }
    uint64_t least = all[0];
#pragma GCC unroll 8
    for (size_t k = 1; k < Count; ++k) least = std::min(least, all[k]);
    states[i] = least;
  }
}

void Symmetries::sort_cells(uint64_t* state) const {
  std::array<int64_t, most_exchangeable> values;
  for (const std::vector<size_t>& cells : group_.exchangeable) {
    for (size_t i = 0; i < cells.size(); ++i) values[i] = packing_[cells[i]].get(state);
    std::sort(values.begin(), values.begin() + cells.size());
    for (size_t i = 0; i < cells.size(); ++i) packing_[cells[i]].set(state, values[i]);
  }
}

void Symmetries::canonicalise(uint64_t* states, size_t count) const {
  const size_t order = group_.elements.size();
  if (words_ == 1 && order == 2) return canonicalise_words<2>(states, count);
  if (words_ == 1 && order == 4) return canonicalise_words<4>(states, count);
  if (words_ == 1 && order == 8) return canonicalise_words<8>(states, count);
  std::array<uint64_t, most_image_words> all;
  for (uint64_t* state = states; state != states + count * words_; state += words_) {
    sort_cells(state);
    images(state, all.data());
    for (const uint64_t* image = all.data(); image != all.data() + order * words_; image += words_) {
      if (precedes(image, state, words_)) std::copy_n(image, words_, state);
    }
  }
}

void Symmetries::shuffle(uint64_t* state, uint64_t seed) const {
  if (!group_.elements.empty()) {
    std::array<uint64_t, most_image_words> all;
    images(state, all.data());
    std::copy_n(all.data() + seed % group_.elements.size() * words_, words_, state);
  }
  for (const std::vector<size_t>& cells : group_.exchangeable) {
    for (size_t i = 1; i < cells.size(); seed /= ++i) {
      const Field& one = packing_[cells[i]];
      const Field& other = packing_[cells[seed % (i + 1)]];
      const int64_t value = one.get(state);
      one.set(state, other.get(state));
      other.set(state, value);
    }
  }
}

uint64_t Symmetries::class_size(const uint64_t* state) const {
  if (!group_.elements.empty()) {
    const size_t stride = group_.elements.size() * words_;
    const auto image_word = [&](size_t place) {
      uint64_t bits = 0;
      for (size_t byte = 0; byte < bytes_; ++byte)
        bits |= pieces_[(byte * 256 + (state[byte / 8] >> 8 * (byte % 8) & 255)) * stride + place];
      return bits;
    };
    unsigned fixing = 1;  // the first element is the identity
    for (size_t element = 1; element < group_.elements.size(); ++element) {
      size_t word = 0;
      while (word < words_ && image_word(element * words_ + word) == state[word]) ++word;
      fixing += word == words_ ? 1 : 0;
    }
    return fixing == 1 ? group_.elements.size() : group_.elements.size() / fixing;
  }
  Wide size = 1;  // a product of multinomial coefficients
  for (const std::vector<size_t>& cells : group_.exchangeable) {
    for (size_t i = 1, equal = 1; i < cells.size(); ++i) {
      equal = packing_[cells[i]].get(state) == packing_[cells[i - 1]].get(state) ? equal + 1 : 1;
      size = size * (i + 1) / equal;
    }
  }
  return static_cast<uint64_t>(size);
}

std::string Symmetries::describe() const {
  if (!group_.elements.empty()) return fmt::format("{} symmetries", group_.elements.size());
  size_t cells = 0;
  for (const std::vector<size_t>& set : group_.exchangeable) cells += set.size();
  return fmt::format("{} interchangeable cells", cells);
}

}  // namespace pagoda::native
