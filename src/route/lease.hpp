#pragma once

#include "native/store/memory.hpp"

namespace pagoda::route {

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
