#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/value.hpp"

namespace pagoda::search {

// Numbers states in the order they are met. Each is kept whole, as a short string of bytes.
class StateStore {
 public:
  StateStore(size_t cell_count, bool keeps_turn) : cell_count_(cell_count), keeps_turn_(keeps_turn) {}

  uint32_t intern(const model::State& state);
  std::optional<uint32_t> find(const model::State& state);
  model::State at(uint32_t id) const;

  size_t size() const { return ends_.size(); }
  size_t weight(uint32_t id) const { return bytes_of(id).size(); }
  size_t memory_bytes() const;

 private:
  struct Slot {
    uint32_t id_plus_one = 0;
    uint32_t hash = 0;
  };

  void encode(const model::State& state);
  std::string_view bytes_of(uint32_t id) const;
  Slot& slot_for(std::string_view bytes, uint32_t hash);
  void grow();

  size_t cell_count_;
  bool keeps_turn_;
  std::string bytes_;
  std::vector<uint64_t> ends_;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::string scratch_;
};

}  // namespace pagoda::search
