#include "native/blocks/space.hpp"

#include <algorithm>
#include <bit>

namespace pagoda::native {
namespace {

uint64_t lowest_bit(uint64_t bits) { return bits & (~bits + 1); }

}  // namespace

void Space::allow(uint64_t flipped) {
  flipped ^= change(number(flipped));
  if (flipped == 0) return;
  const uint64_t pivot = lowest_bit(flipped);
  for (uint64_t& vector : basis_) vector ^= (vector & pivot) != 0 ? flipped : 0;
  origin_ ^= (origin_ & pivot) != 0 ? flipped : 0;
  basis_.insert(std::ranges::find_if(basis_, [&](uint64_t vector) { return lowest_bit(vector) > pivot; }),
                flipped);
}

uint64_t Space::number(uint64_t state) const {
  uint64_t number = 0;
  for (size_t i = 0; i < basis_.size(); ++i)
    number |= ((state & lowest_bit(basis_[i])) != 0 ? uint64_t{1} : 0) << i;
  return number;
}

uint64_t Space::change(uint64_t number) const {
  uint64_t flipped = 0;
  for (; number != 0 && static_cast<unsigned>(std::countr_zero(number)) < bits(); number &= number - 1) {
    flipped ^= basis_[static_cast<size_t>(std::countr_zero(number))];
  }
  return flipped;
}

uint64_t Space::reach(unsigned first, unsigned last) const {
  uint64_t reached = 0;
  for (unsigned i = first; i < std::min(last, bits()); ++i) reached |= basis_[i];
  return reached;
}

}  // namespace pagoda::native
