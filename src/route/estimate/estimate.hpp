#pragma once

#include "route/estimate/monovariants.hpp"
#include "route/estimate/table.hpp"

namespace pagoda::route {

// The keys of all tables side by side, and then the potential. Each is a sum over a state's facts, so a move
// changes it by a sum over the variables that it reads.
struct Keys {
  std::array<uint64_t, 4> words = {};

  void operator+=(const Keys& other) {
    for (size_t i = 0; i < words.size(); ++i) words[i] += other.words[i];
  }
  void operator-=(const Keys& other) {
    for (size_t i = 0; i < words.size(); ++i) words[i] -= other.words[i];
  }
};

// Each is a lower bound on the cost of getting to the goal. They must outlive an estimate made of them.
struct Bounds {
  std::vector<const Table*> added =
      {};  // one that is charged for the same move as an earlier one is left out
  const Table* whole = nullptr;
  const Potential* potential = nullptr;
  const Breaks* breaks = nullptr;
};

// The greatest of some bounds, worked out move by move.
class Estimate {
 public:
  Estimate(const Puzzle& puzzle, const Bounds& bounds, native::Budget& budget);

  Keys keys_of(const Value* state) const;
  Keys after(size_t move, const Value* state, Keys keys) const {
    const Change& change = changes_[move];
    keys += change.fixed;
    for (uint32_t term = change.first_term; term != change.end_term; ++term)
      keys += amounts_[terms_[term].first_amount + state[terms_[term].variable]];
    return keys;
  }

  // All but the breaks. It may stop at a bound that is over `enough`.
  [[gnu::always_inline]] Cost by_keys(const Keys& keys, Cost enough = dead_end) const {
    Cost total = 0;
    for (const Lookup& table : direct_)
      total += Table::distance(table.entries[table.key(keys)], table.beyond);
    return is_plain_ ? total : with_the_rest(total, keys, enough);
  }
  Cost by_potential(const Keys& keys) const {
    return bounds_.potential != nullptr
               ? bounds_.potential->of_weight(static_cast<int64_t>(keys.words.back()))
               : 0;
  }
  Cost by_breaks(const Value* state) const {
    return bounds_.breaks != nullptr ? bounds_.breaks->of(state, variables_) : 0;
  }
  Cost of(const Value* state, const Keys& keys) const { return std::max(by_keys(keys), by_breaks(state)); }
  Cost of(const Value* state) const { return of(state, keys_of(state)); }

  Work work() const { return work_; }  // for one move

 private:
  struct Lookup {
    const uint16_t* entries = nullptr;
    uint64_t mask = 0;
    unsigned word = 0;
    unsigned shift = 0;
    Cost beyond = 0;
    const Table* table = nullptr;

    uint64_t key(const Keys& keys) const { return keys.words[word] >> shift & mask; }
  };
  struct Change {
    Keys fixed;
    uint32_t first_term = 0;
    uint32_t end_term = 0;
  };
  struct Term {
    uint32_t variable;
    uint32_t first_amount;
  };

  Cost with_the_rest(Cost total, const Keys& keys, Cost enough) const;
  std::optional<Lookup> place(const Table& table, std::array<unsigned, 3>& used);
  void add_change(const Operator& move);

  const Variables& variables_;
  Bounds bounds_;
  Lease lease_;
  std::vector<Keys> shares_;  // of each fact
  std::vector<Lookup> direct_;
  std::vector<Lookup> hashed_;
  Lookup whole_;
  bool is_plain_ = false;  // the direct tables are all there is
  std::vector<Change> changes_;
  std::vector<Term> terms_;
  std::vector<Keys> amounts_;
  Work work_ = 0;
};

}  // namespace pagoda::route
