#include "prune/search/table.hpp"

#include <array>

namespace pagoda::prune {

Table::Table(const Board::Shape& shape, size_t buckets, native::Budget& budget)
    : words_(shape.key_words()),
      score_bits_(shape.score_bits),
      data_shift_(64 - 2 * score_bits_ - Board::effort_bits),
      key_mask_((Word{1} << data_shift_) - 1),
      top_code_((Word{1} << score_bits_) - 1),
      zero_code_(Score{1} << (score_bits_ - 1)),
      buckets_(buckets),
      pages_(budget, buckets * bucket_size * words_ * sizeof(Word)) {}

void Table::absorb(Table& other, size_t part, size_t parts) {
  const size_t share = other.buckets_ / parts * bucket_size * words_;
  Word* entry = other.pages_.as<Word>() + part * share;
  std::array<std::pair<Word*, Word>, 64> batch;  // fetched together
  for (Word* const end = entry + share; entry != end;) {
    size_t count = 0;
    for (; entry != end && count < batch.size(); entry += words_) {
      if (effort_of(entry) == 0) continue;
      batch[count] = {entry, hash(entry)};
      prefetch(batch[count++].second);
    }
    for (size_t i = 0; i < count; ++i) {
      const auto [moved, hashed] = batch[i];
      const Word data = moved[words_ - 1] >> data_shift_;
      put(moved, hashed, data & top_code_, data >> score_bits_ & top_code_, effort_of(moved));
      moved[words_ - 1] = 0;
    }
  }
}

}  // namespace pagoda::prune
