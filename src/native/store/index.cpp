#include "native/store/index.hpp"

#include <bit>

#include "native/store/invariants.hpp"

namespace pagoda::native {
namespace {

constexpr size_t least_ranked_cells = 4;
constexpr uint64_t nibble_ones = 0x1111111111111111;

// The least prime that tells apart the values of each small cell, and one that does so for all.
std::vector<uint64_t> primes_for(const Program& program, const std::vector<size_t>& cells) {
  std::vector<uint64_t> primes = {large_prime};
  for (const uint64_t prime : std::initializer_list<uint64_t>{2, 3, 5, 7}) {
    const auto fits = [&](size_t cell) {
      const uint64_t size = program.cells[cell].inner().size();
      return size <= prime && size + 1 >= prime;
    };
    if (std::any_of(cells.begin(), cells.end(), fits)) primes.push_back(prime);
  }
  return primes;
}

}  // namespace

Index Index::smallest(const Program& program, const Packing& packing, const std::vector<uint64_t>& sample) {
  const std::vector<size_t> varying = varying_cells(program);
  std::optional<Index> best;
  for (const bool ranking : {false, true}) {
    Index base;
    base.words_ = packing.words();
    base.strides_.of_cell.resize(program.cells.size());
    std::set<size_t> ranked;
    for (size_t array = 0; ranking && !sample.empty() && array < program.cells.arrays().size(); ++array) {
      std::vector<Field> fields;
      for (const size_t cell : varying) {
        if (program.cells[cell].array == array) fields.push_back(packing[cell]);
      }
      if (fields.size() >= least_ranked_cells &&
          (base.add_permutation(fields, sample) || base.add_combination(fields, sample)))
        ranked.insert(array);
    }
    if (ranking && ranked.empty()) break;
    // Of cells that fix one another, the last is left out: so the ranked ones go first, and the widest last.
    std::vector<size_t> order = varying;
    const auto weight = [&](size_t cell) {
      return ranked.contains(program.cells[cell].array) ? 0 : program.cells[cell].inner().size();
    };
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return weight(a) < weight(b); });
    for (const uint64_t prime : primes_for(program, varying)) {
      std::vector<size_t> kept = program.tuning.invariants ? independent_cells(program, order, prime) : order;
      std::sort(kept.begin(), kept.end());
      Index index = base;
      for (const size_t cell : kept) {
        if (weight(cell) != 0) index.add_digit(program, packing, cell);
      }
      // Ranking costs time, which a little less memory does not repay.
      if (!best || capped_product(index.size_, ranking && !best->ranks() ? 4 : 1) < best->size_) best = index;
    }
  }
  return *best;
}

void Index::add_digit(const Program& program, const Packing& packing, size_t cell) {
  const Range range = program.cells[cell].inner();
  const Field& field = packing[cell];
  const uint64_t stride = size_;
  size_ = capped_product(size_, range.size());
  strides_.of_cell[cell] = static_cast<int64_t>(stride);
  strides_.offset = saturate(strides_.offset - Wide{stride} * range.low);
  const auto least = static_cast<uint64_t>(range.low - field.low);
  if (!digits_.empty()) {
    Digit& last = digits_.back();
    const bool adjoins = last.field.word == field.word && last.field.shift + last.field.width == field.shift;
    if (adjoins && least == 0 && last.field.width + field.width < 62 &&
        capped_product(last.stride, last.field.ones() + 1) == stride) {
      last.field.width += field.width;
      return;
    }
  }
  digits_.push_back({field, least, stride});
}

bool Index::add_permutation(const std::vector<Field>& fields, const std::vector<uint64_t>& sample) {
  Permutation permutation = {fields, 0, 0, size_};
  for (const Field& field : fields) {
    if (field.width > 4 || field.low != fields[0].low) return false;
    permutation.values |= uint64_t{1} << (field.get(sample.data()) - field.low);
  }
  if (static_cast<size_t>(std::popcount(permutation.values)) != fields.size()) return false;
  for (unsigned value = 0; value < 15; ++value)
    permutation.ranks += (permutation.values >> value & 1) * (nibble_ones << 4 * (value + 1));
  std::vector<uint64_t> numbers(sample.size() / words_);
  if (!rank(permutation, sample.data(), numbers.size(), numbers.data())) return false;
  for (size_t count = 2; count <= fields.size(); ++count) size_ = capped_product(size_, count);
  permutations_.push_back(permutation);
  return true;
}

bool Index::add_combination(const std::vector<Field>& fields, const std::vector<uint64_t>& sample) {
  Combination combination;
  combination.masks.resize(words_);
  combination.stride = size_;
  for (const Field& field : fields) {
    if (field.width != 1) return false;
    combination.masks[field.word] |= field.mask();
    combination.chosen += (sample[field.word] & field.mask()) != 0 ? 1 : 0;
  }
  combination.inverted = 2 * combination.chosen > fields.size();
  if (combination.inverted) combination.chosen = fields.size() - combination.chosen;
  // The jth cell chosen, at place p among the cells, adds the binomial coefficient C(p, j).
  std::vector<uint64_t> binomials(combination.chosen + 1);
  binomials[0] = 1;
  combination.weights.resize(64 * words_ * combination.chosen);
  for (const Field& field : fields) {
    for (size_t j = combination.chosen; j > 0; --j) {
      combination.weights[(64 * field.word + field.shift) * combination.chosen + j - 1] = binomials[j];
      binomials[j] = capped_sum(binomials[j], binomials[j - 1]);
    }
  }
  std::vector<uint64_t> numbers(sample.size() / words_);
  if (!rank(combination, sample.data(), numbers.size(), numbers.data())) return false;
  size_ = capped_product(size_, binomials.back());
  combinations_.push_back(std::move(combination));
  return true;
}

std::optional<Strides> Index::strides() const {
  if (ranks() || std::abs(strides_.offset) > saturation / 2) return std::nullopt;
  return strides_;
}

bool Index::rank(const Permutation& permutation, const uint64_t* states, size_t count,
                 uint64_t* numbers) const {
  uint64_t wrong = 0;
  for (size_t i = 0; i < count; ++i, states += words_) {
    uint64_t ranks = permutation.ranks;
    uint64_t seen = 0;
    uint64_t number = 0;
    uint64_t left = permutation.fields.size();
    for (const Field& field : permutation.fields) {
      const uint64_t value = states[field.word] >> field.shift & field.ones();
      number = number * left-- + (ranks >> 4 * value & 15);
      ranks -= nibble_ones << 4 << 4 * value;
      seen |= uint64_t{1} << value;
    }
    wrong |= seen ^ permutation.values;
    numbers[i] += number * permutation.stride;
  }
  return wrong == 0;
}

bool Index::rank(const Combination& combination, const uint64_t* states, size_t count,
                 uint64_t* numbers) const {
  const uint64_t flip = combination.inverted ? ~uint64_t{0} : 0;
  const size_t chosen = combination.chosen;
  for (size_t i = 0; i < count; ++i, states += words_) {
    size_t found = 0;
    uint64_t number = 0;
    for (size_t word = 0; word < words_; ++word) {
      for (uint64_t bits = (states[word] ^ flip) & combination.masks[word]; bits != 0; bits &= bits - 1) {
        if (found == chosen) return false;
        number +=
            combination.weights[(64 * word + static_cast<size_t>(std::countr_zero(bits))) * chosen + found++];
      }
    }
    if (found != chosen) return false;
    numbers[i] += number * combination.stride;
  }
  return true;
}

bool Index::compute(const uint64_t* states, size_t count, uint64_t* numbers) const {
  std::fill_n(numbers, count, 0);
  const size_t words = words_;
  for (const Digit& digit : digits_) {
    const uint64_t* word = states + digit.field.word;
    const unsigned shift = digit.field.shift;
    const uint64_t ones = digit.field.ones();
    const uint64_t least = digit.least;
    const uint64_t stride = digit.stride;
    for (size_t i = 0; i < count; ++i) numbers[i] += ((word[i * words] >> shift & ones) - least) * stride;
  }
  const auto ranked = [&](const auto& part) { return rank(part, states, count, numbers); };
  return std::all_of(permutations_.begin(), permutations_.end(), ranked) &&
         std::all_of(combinations_.begin(), combinations_.end(), ranked);
}

}  // namespace pagoda::native
