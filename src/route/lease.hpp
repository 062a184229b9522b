#pragma once

#include "native/store/memory.hpp"
#include "support/memory.hpp"

namespace pagoda::route {

// For memory that is taken bit by bit, which a budget does not put to the process's account. Other searches
// draw on that too, and passing it would stop them all.
inline void require_memory(size_t bytes) {
  constexpr size_t least_asked = size_t{1} << 20;
  if (bytes >= least_asked && !has_memory_for(bytes + memory_limit() / 16)) throw native::OutOfMemory();
}

// Charges a budget, while it lives, for memory that ordinary containers hold.
class Lease {
 public:
  explicit Lease(native::Budget& budget) : budget_(budget) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { budget_.refund(bytes_); }

  void add(size_t bytes) {  // throws OutOfMemory
    budget_.charge(bytes);
    bytes_ += bytes;
  }

 private:
  native::Budget& budget_;
  size_t bytes_ = 0;
};

}  // namespace pagoda::route
