#pragma once

#include "native/store/level.hpp"

namespace pagoda::native {

// A set of whole packed states. Workers may insert at the same time, each under its own number.
class Visited {
 public:
  static constexpr uint64_t absent = ~uint64_t{0};
  Visited() = default;
  Visited(const Visited&) = delete;
  Visited& operator=(const Visited&) = delete;
  virtual ~Visited() = default;

  // Each state that is new goes to `fresh`, by the time that the worker's `flush` returns.
  // `alone` says that no other worker is inserting.
  virtual void insert(size_t worker, bool alone, const uint64_t* states, size_t count, Appender& fresh) = 0;
  virtual void flush(size_t worker, Appender& fresh) = 0;

  // Once nothing more is inserted: gives each state a different place below the number returned.
  virtual uint64_t number_states() = 0;
  virtual void locate(const uint64_t* states, size_t count, uint64_t* places) const = 0;
};

}  // namespace pagoda::native
