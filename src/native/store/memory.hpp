#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <new>

#include "evidence/finding.hpp"

namespace pagoda::native {

// A search would pass its memory limit.
class OutOfMemory : public std::bad_alloc {};

size_t state_bytes(const model::State& state);  // roughly, as the interpreter holds it
// Of a play of such states that fits, with the copies that a report makes of it.
size_t most_steps(const model::State& state, size_t memory_bytes);
// Throws OutOfMemory past that.
void append_step(evidence::Trace& trace, evidence::Step step, size_t memory_bytes);

// The memory that one search may use. Threads may share it.
class Budget {
 public:
  Budget(size_t limit, bool huge_pages) : limit_(limit), huge_pages_(huge_pages) {}

  void charge(size_t bytes);  // throws OutOfMemory
  void refund(size_t bytes) { used_ -= bytes; }
  size_t used() const { return used_; }
  size_t limit() const { return limit_; }
  size_t left() const { return limit_ - std::min(limit_, used()); }
  bool huge_pages() const { return huge_pages_; }

 private:
  size_t limit_;
  bool huge_pages_;
  std::atomic<size_t> used_ = 0;
};

// Zeroed memory, charged to a budget. Forked children do not inherit a large piece.
class Pages {
 public:
  Pages() = default;
  Pages(Budget& budget, size_t bytes);

  size_t bytes() const { return data_ ? data_.get_deleter().bytes : 0; }
  template <typename T>
  T* as() const {
    return static_cast<T*>(data_.get());
  }

 private:
  struct Release {
    Budget* budget;
    size_t bytes;
    void* mapping;  // null if it came from the heap
    void operator()(void* data) const;
  };
  std::unique_ptr<void, Release> data_;
};

}  // namespace pagoda::native
