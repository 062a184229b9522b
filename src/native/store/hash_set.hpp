#pragma once

#include <deque>
#include <mutex>

#include "native/store/visited.hpp"

namespace pagoda::native {

// Open addressing, in shards that each have a lock and grow by themselves. A worker sorts its states by
// shard, and inserts a shard's in one go, fetching their slots ahead.
class HashSet final : public Visited {
 public:
  HashSet(Budget& budget, size_t words, size_t workers, bool prefetch);

  void insert(size_t worker, bool alone, const uint64_t* states, size_t count, Appender& fresh) override;
  void flush(size_t worker, Appender& fresh) override;
  uint64_t number_states() override;
  void locate(const uint64_t* states, size_t count, uint64_t* places) const override;

  void for_each(const std::function<void(const uint64_t*)>& visit) const;

 private:
  // A slot of zeros is empty, so the state that is all zeros is kept apart.
  struct alignas(64) Shard {
    std::mutex mutex;
    Pages slots;
    uint64_t capacity = 0;  // a power of 2
    uint64_t count = 0;
    uint64_t first_place = 0;
    bool has_zero = false;
  };
  struct alignas(64) Outbox {
    std::vector<uint64_t> states;  // a stretch for each shard
    std::vector<size_t> counts;
  };

  // `Words` is the size of a state, or 0 for any.
  template <size_t Words>
  struct Table;
  template <typename Work>
  void with_table(const Work& work) const;

  Budget& budget_;
  size_t words_;
  bool prefetch_;
  unsigned shard_bits_;
  std::deque<Shard> shards_;
  std::vector<Outbox> outboxes_;
};

}  // namespace pagoda::native
