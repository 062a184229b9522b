#pragma once

#include "native/store/memory.hpp"
#include "sums/family.hpp"

namespace pagoda::sums {

// Memory that is charged to a budget for as long as this lives.
class Account {
 public:
  explicit Account(native::Budget& budget) : budget_(budget) {}
  Account(const Account&) = delete;
  Account& operator=(const Account&) = delete;
  ~Account() { budget_.refund(bytes_); }

  void charge(size_t bytes) {
    budget_.charge(bytes);
    bytes_ += bytes;
  }

 private:
  native::Budget& budget_;
  size_t bytes_ = 0;
};

// What is known of each part, by its whole key. An entry never moves.
class Table {
 public:
  static constexpr uint32_t unknown = UINT32_MAX;

  struct Entry {
    uint64_t excluded = 0;     // a bit for each small nimber that is not its value
    uint32_t value = unknown;  // a nimber, or a canonical form
    uint32_t length : 31 = 0;
    uint32_t is_open : 1 = 0;  // its options are being worked out

    Key key() const { return {reinterpret_cast<const char*>(this + 1), length}; }
  };

  explicit Table(native::Budget& budget);

  Entry* find(Key key) const;
  Entry& at(Key key);  // adds it if it is new; throws OutOfMemory
  size_t size() const { return size_; }

 private:
  struct Slot {
    uint64_t hash;
    Entry* entry;
  };

  Slot& slot_for(Key key, uint64_t hash) const;
  void grow();

  native::Budget& budget_;
  native::Pages slots_;
  std::vector<native::Pages> chunks_;
  size_t used_ = 0;  // of the last chunk
  size_t size_ = 0;
};

}  // namespace pagoda::sums
