#include "discover/tuples.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pagoda::discover {

std::vector<Tuple> tuples_up_to(size_t length, int64_t total) {
  const auto sum = [](const Tuple& tuple) { return std::reduce(tuple.begin(), tuple.end()); };
  std::vector<Tuple> tuples(1);
  for (size_t place = 0; place < length; ++place) {
    for (const Tuple& shorter : std::exchange(tuples, {})) {
      for (int64_t last = 0; last <= total - sum(shorter); ++last)
        tuples.emplace_back(shorter).push_back(last);
    }
  }
  std::ranges::stable_sort(tuples, {}, sum);
  return tuples;
}

}  // namespace pagoda::discover
