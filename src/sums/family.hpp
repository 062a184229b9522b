#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/interpreter.hpp"

namespace pagoda::sums {

// A part of a position, written out in full: parts of one family with equal keys are the same game.
using Key = std::string_view;
using Nimber = uint32_t;

// The parts that one move leaves. They last until the visitor returns, and it returns false to stop.
using OptionVisitor = std::function<bool(std::span<const Key>)>;

struct Piece {
  std::string key;
  std::string name = {};  // for people; only if asked for, and only if the part is worth a mention
};

// A state that has a part, for reading a formula in.
struct Showcase {
  model::State state;
  std::optional<model::Value> row = {};  // the first subscript of the part's cells, if each row is a part
};

// A way in which some of a game's variables fall into independent parts. Whatever cannot be told, a fault
// of the rules included, throws Unsupported.
class Family {
 public:
  virtual ~Family() = default;

  virtual std::vector<Piece> split(const model::State& state, bool with_names) = 0;
  // The visitor may not call the family.
  virtual void for_each_option(Key part, size_t player, const OptionVisitor& visit) = 0;
  // Its parts are so few that the value of each will be needed, so cut-offs would save nothing.
  virtual bool is_dense() const { return true; }
  virtual std::optional<Nimber> known_value(Key /*part*/) { return std::nullopt; }
  virtual std::optional<Showcase> showcase(Key /*part*/) { return std::nullopt; }
};

// Keys are runs of numbers, seven bits to a byte.
inline char* put_number(char* out, uint64_t number) {
  for (; number >= 128; number >>= 7) *out++ = static_cast<char>(number | 128);
  *out++ = static_cast<char>(number);
  return out;
}

inline void put_number(std::string& key, uint64_t number) {
  char bytes[10];
  key.append(bytes, put_number(bytes, number));
}

inline uint64_t take_number(Key& key) {
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(key.front());
    key.remove_prefix(1);
    number |= uint64_t{byte & 127U} << shift;
    if (byte < 128) return number;
  }
}

}  // namespace pagoda::sums
