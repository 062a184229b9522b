#include "route/ground/operators.hpp"

#include <algorithm>
#include <map>

#include "support/work.hpp"

namespace pagoda::route {

Values Effect::image(Values values) const {
  Values result = 0;
  for (const Value value : Members{values}) result |= only(map[value]);
  return result;
}

Box Operator::after(const Box& before) const {
  Box result = before;
  for (const Effect& effect : effects) result[effect.variable] = effect.image(before[effect.source]);
  return result;
}

Matcher::Matcher(const std::vector<Operator>& operators, const std::vector<unsigned>& sizes) {
  for (size_t first = 0; first < operators.size(); first += 64) {
    const size_t count = std::min<size_t>(64, operators.size() - first);
    Group group{~uint64_t{0} >> (64 - count)};
    std::map<uint32_t, Sieve> sieves;
    std::vector<double> stopped(sizes.size());  // operators, by each variable, on average
    for (unsigned bit = 0; bit < count; ++bit) {
      spend(0.05 * static_cast<Work>(operators[first + bit].tests.size()));
      for (const Test& test : operators[first + bit].tests) {
        const unsigned size = sizes[test.variable];
        const auto [at, is_new] =
            sieves.try_emplace(test.variable, Sieve{test.variable, static_cast<uint32_t>(masks_.size())});
        if (is_new) masks_.resize(masks_.size() + size, group.all);
        for (unsigned value = 0; value < size; ++value) {
          if ((test.values & only(value)) == 0) masks_[at->second.first_mask + value] &= ~only(bit);
        }
        stopped[test.variable] += 1 - std::popcount(test.values) / static_cast<double>(size);
      }
    }
    for (const auto& [variable, sieve] : sieves) group.sieves.push_back(sieve);
    std::ranges::stable_sort(group.sieves, {}, [&](const Sieve& sieve) { return -stopped[sieve.variable]; });
    work_ += 0.004 + 0.0007 * static_cast<double>(sieves.size());
    groups_.push_back(std::move(group));
  }
}

bool Matcher::any(const Value* state) const {
  bool found = false;
  for_each(state, [&](size_t) { found = true; });
  return found;
}

}  // namespace pagoda::route
