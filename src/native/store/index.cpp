#include "native/store/index.hpp"

#include <bit>

#include "algebra/linear.hpp"
#include "native/circuit/ground.hpp"
#include "native/store/processor.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_related_cells = 200;

using Shift = std::map<size_t, Wide>;  // by cell; the one past the last is the number of moves

void add_rule(const Program& program, const Rule& rule, std::set<Shift>& shifts) {
  const Circuit& circuit = program.circuit;
  std::map<size_t, int64_t> tested;
  for (const Step& step : rule.steps) {
    const std::optional<CellTest> test =
        step.action == Step::Action::test ? as_cell_test(circuit, step.node) : std::nullopt;
    if (test) tested[test->cell] = test->value;
  }
  Shift fixed = {{program.cells.size(), 1}};
  std::map<size_t, Shift> by_old_value;
  std::map<Id, Shift> by_part;
  const auto add_old_value = [&](size_t cell, size_t read, Wide factor) {
    const Range range = program.cells[read].inner();
    if (tested.contains(read) || range.single()) {
      fixed[cell] += factor * (range.single() ? range.low : tested[read]);
    } else {
      by_old_value[read][cell] += factor;
    }
  };
  for (const Write& write : rule.writes) {
    const Range addresses = circuit.range(write.address);
    if (!addresses.single()) {
      for (int64_t address = addresses.low; address <= addresses.high; ++address)
        shifts.insert({{static_cast<size_t>(address), 1}});
      continue;
    }
    const auto cell = static_cast<size_t>(addresses.low);
    const Form form = circuit.form(write.value);
    fixed[cell] += form.constant;
    add_old_value(cell, cell, -1);
    for (const auto& [part, coefficient] : form.terms) {
      if (const std::optional<size_t> read = loaded_cell(circuit, part)) {
        add_old_value(cell, *read, coefficient);
      } else {
        by_part[part][cell] += coefficient;
      }
    }
  }
  shifts.insert(fixed);
  for (const auto& entry : by_old_value) shifts.insert(entry.second);
  for (const auto& entry : by_part) shifts.insert(entry.second);
}

// For each of the cells, whether some change starts there, modulo the prime.
std::vector<bool> leading_columns(const Program& program, const std::vector<size_t>& columns,
                                  uint64_t prime) {
  std::set<Shift> shifts;
  for (size_t cell = 0; cell < program.cells.size(); ++cell) {
    if (!program.cells[cell].start.single()) shifts.insert({{cell, 1}});
  }
  for (const Rule& rule : program.rules) {
    if (rule.can_play()) add_rule(program, rule, shifts);
  }
  // A cell with no column is the same in all the states that are compared, so leaving it out loses nothing.
  algebra::Lattice span(columns.size(), prime);
  for (const Shift& shift : shifts) {
    algebra::Integers row(columns.size());
    for (size_t i = 0; i < row.size(); ++i) {
      if (shift.contains(columns[i])) row[i] = static_cast<int64_t>(shift.at(columns[i]) % prime);
    }
    span.insert(std::move(row));
  }
  std::vector<bool> leads;
  for (size_t i = 0; i < columns.size(); ++i) leads.push_back(span.pivot(i) != prime);
  return leads;
}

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
    if (std::ranges::any_of(cells, fits)) primes.push_back(prime);
  }
  return primes;
}

// Each of these adds its part to the states' numbers.
struct Numbering {
  const uint64_t* states;
  size_t count;
  size_t words;
  uint64_t* numbers;
};

[[gnu::always_inline]] inline void add_digits(Index::Digit a, Index::Digit b, Numbering job) {
  const uint64_t offset = a.least * a.stride + b.least * b.stride;
  size_t i = 0;
  for (; job.words == 1 && i + 4 <= job.count; i += 4, job.states += 4) {
    const Words states = *reinterpret_cast<const Words*>(job.states);
    *reinterpret_cast<Words*>(job.numbers + i) += (states >> a.field.shift & a.field.ones()) * a.stride +
                                                  (states >> b.field.shift & b.field.ones()) * b.stride -
                                                  offset;
  }
  for (; i < job.count; ++i, job.states += job.words) {
    job.numbers[i] += (job.states[a.field.word] >> a.field.shift & a.field.ones()) * a.stride +
                      (job.states[b.field.word] >> b.field.shift & b.field.ones()) * b.stride - offset;
  }
}

[[gnu::always_inline]] inline bool rank_permutations(const Index::Permutation& permutation, Numbering job) {
  const uint64_t ones = permutation.ones;
  uint64_t wrong = 0;
  for (size_t i = 0; i < job.count; ++i, job.states += job.words) {
    uint64_t ranks = permutation.ranks;
    uint64_t seen = 0;
    uint64_t number = 0;
    for (const Index::Digit& digit : permutation.digits) {
      const uint64_t value = job.states[digit.field.word] >> digit.field.shift & ones;
      number += (ranks >> 4 * value & 15) * digit.stride;
      ranks -= nibble_ones << 4 << 4 * value;
      seen |= uint64_t{1} << value;
    }
    wrong |= seen ^ permutation.values;
    job.numbers[i] += number;
  }
  return wrong == 0;
}

[[gnu::always_inline]] inline bool rank_combinations(const Index::Combination& combination, Numbering job) {
  const uint64_t flip = combination.inverted ? ~uint64_t{0} : 0;
  const size_t chosen = combination.chosen;
  for (size_t i = 0; i < job.count; ++i, job.states += job.words) {
    size_t found = 0;
    uint64_t number = 0;
    for (size_t word = 0; word < job.words; ++word) {
      for (uint64_t bits = (job.states[word] ^ flip) & combination.masks[word]; bits != 0; bits &= bits - 1) {
        if (found == chosen) return false;
        number +=
            combination.weights[(64 * word + static_cast<size_t>(__builtin_ctzll(bits))) * chosen + found++];
      }
    }
    if (found != chosen) return false;
    job.numbers[i] += number * combination.stride;
  }
  return true;
}

}  // namespace

std::vector<size_t> varying_cells(const Program& program) {
  std::vector<size_t> cells;
  for (size_t cell = 0; cell < program.cells.size(); ++cell) {
    if (!program.cells[cell].inner().single()) cells.push_back(cell);
  }
  return cells;
}

std::vector<size_t> independent_cells(const Program& program, const std::vector<size_t>& cells,
                                      uint64_t prime) {
  if (cells.size() > most_related_cells) return cells;
  const std::vector<bool> leads = leading_columns(program, cells, prime);
  std::vector<size_t> kept;
  for (size_t column = 0; column < cells.size(); ++column) {
    if (leads[column] || program.cells[cells[column]].inner().size() > prime) kept.push_back(cells[column]);
  }
  return kept;
}

bool state_fixes_depth(const Program& program) {
  std::vector<size_t> columns = varying_cells(program);
  if (columns.size() > most_related_cells) return false;
  columns.push_back(program.cells.size());
  return !leading_columns(program, columns, large_prime).back();
}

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
    std::ranges::stable_sort(order, [&](size_t a, size_t b) { return weight(a) < weight(b); });
    for (const uint64_t prime : primes_for(program, varying)) {
      spend(work_for_a_gate * static_cast<Work>(program.rules.size() + order.size()));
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
  Permutation permutation = {{}, fields[0].ones(), 0, 0};
  uint64_t size = size_;
  for (const Field& field : fields) {
    if (field.width > 4 || field.width != fields[0].width || field.low != fields[0].low) return false;
    permutation.digits.push_back({field, 0, size});
    size = capped_product(size, fields.size() + 1 - permutation.digits.size());
    permutation.values |= uint64_t{1} << (field.get(sample.data()) - field.low);
  }
  if (static_cast<size_t>(std::popcount(permutation.values)) != fields.size()) return false;
  for (unsigned value = 0; value < 15; ++value)
    permutation.ranks += (permutation.values >> value & 1) * (nibble_ones << 4 * (value + 1));
  std::vector<uint64_t> numbers(sample.size() / words_);
  if (!rank_permutations(permutation, {sample.data(), numbers.size(), words_, numbers.data()})) return false;
  size_ = size;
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
  if (!rank_combinations(combination, {sample.data(), numbers.size(), words_, numbers.data()})) return false;
  size_ = capped_product(size_, binomials.back());
  combinations_.push_back(std::move(combination));
  return true;
}

std::optional<Strides> Index::strides() const {
  if (ranks() || std::abs(strides_.offset) > saturation / 2) return std::nullopt;
  return strides_;
}

bool Index::compute(const uint64_t* states, size_t count, uint64_t* numbers) const {
  std::fill_n(numbers, count, 0);
  const Numbering job = {states, count, words_, numbers};
  for (size_t i = 0; i < digits_.size(); i += 2) {
    at_full_speed<add_digits>(digits_[i], i + 1 < digits_.size() ? digits_[i + 1] : Digit{}, job);
  }
  return std::ranges::all_of(
             permutations_,
             [&](const Permutation& part) { return at_full_speed<rank_permutations>(part, job); }) &&
         std::ranges::all_of(combinations_, [&](const Combination& part) {
           return at_full_speed<rank_combinations>(part, job);
         });
}

}  // namespace pagoda::native
