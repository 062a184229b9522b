#pragma once

#include "native/store/index.hpp"
#include "native/store/visited.hpp"

namespace pagoda::native {

// A state that the index does not rank has turned up.
class RankingFailed : public std::exception {};

// A bit for each number of an index. It must be given only reachable states within the windows.
class BitmapSet final : public Visited {
 public:
  BitmapSet(Budget& budget, Index index, size_t words, bool prefetch);

  void insert(size_t worker, bool alone, const uint64_t* states, size_t count, Appender& fresh) override;
  void flush(size_t /*worker*/, Appender& /*fresh*/) override {}
  uint64_t number_states() override;
  void locate(const uint64_t* states, size_t count, uint64_t* places) const override;

  const Index& index() const { return index_; }
  uint64_t* bits() { return bits_.as<uint64_t>(); }
  bool places_are_numbers() const { return before_.bytes() == 0; }

 private:
  Budget& budget_;
  Index index_;
  size_t words_;
  bool prefetch_;
  Pages bits_;
  Pages before_;  // where the set is thin: how many states come before each word
};

}  // namespace pagoda::native
