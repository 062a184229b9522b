#include "native/engine/state_keys.hpp"

namespace pagoda::native {
namespace {

constexpr unsigned widest_group = 10;

}  // namespace

StateKeys::StateKeys(const Program& program, const Packing& packing)
    : cells_(program.cells), packing_(packing) {
  if (!cells_.turn()) fixed_ = StateDigest::turn_term(0);
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    const Field& field = packing[cell];
    if (cells_[cell].role != Cell::Role::value) {
      if (cells_[cell].role == Cell::Role::size && cells_[cell].exists) sizes_.push_back(cell);
      continue;
    }
    if (field.width == 0) {
      fixed_ += term(cell, field.low);
      continue;
    }
    if (field.width > widest_group) {
      wide_.push_back(cell);
      continue;
    }
    const Field last = groups_.empty() ? Field{} : groups_.back().field;
    if (groups_.empty() || last.word != field.word || last.shift + last.width != field.shift ||
        last.width + field.width > widest_group) {
      groups_.push_back({{field.word, field.shift, 0, 0}, {0}});
    }
    Group& group = groups_.back();
    std::vector<uint64_t> terms;
    terms.reserve(group.terms.size() << field.width);
    for (uint64_t bits = 0; bits <= field.ones(); ++bits) {
      const uint64_t own = term(cell, field.low + static_cast<int64_t>(bits));
      for (const uint64_t others : group.terms) terms.push_back(others + own);
    }
    group.terms = std::move(terms);
    group.field.width += field.width;
  }
}

uint64_t StateKeys::term(size_t index, int64_t value) const {
  const Cell& cell = cells_[index];
  if (cell.position) return StateDigest::cell_term(*cell.position, value);
  if (index == cells_.turn()) return StateDigest::turn_term(static_cast<size_t>(value));
  return value == cell.initial ? 0 : StateDigest::change_term({cell.array, cell.subscripts}, value);
}

uint64_t StateKeys::key_of(const uint64_t* state) const {
  uint64_t key = fixed_;
  for (const Group& group : groups_) key += group.terms[static_cast<size_t>(group.field.get(state))];
  for (const size_t cell : wide_) key += term(cell, packing_[cell].get(state));
  for (const size_t cell : sizes_)
    key += StateDigest::cell_term(*cells_[cell].position, packing_.collection(cell, state));
  return key;
}

}  // namespace pagoda::native
