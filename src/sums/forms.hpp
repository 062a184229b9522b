#pragma once

#include <array>
#include <deque>
#include <map>
#include <unordered_map>

#include "sums/table.hpp"

namespace pagoda::sums {

using Form = uint32_t;

// Short partizan games in canonical form, so that equal games are one Form. Left is the first player.
class Forms {
 public:
  static constexpr Form zero = 0;

  explicit Forms(native::Budget& budget);

  Form make(std::vector<Form> left, std::vector<Form> right);
  Form sum(Form a, Form b);
  bool at_most(Form a, Form b);
  bool wins_moving_first(Form game, size_t player) {
    return player == 0 ? !at_most(game, zero) : !at_most(zero, game);
  }
  // As in 3/4, *2, 1↑*, ±1 and {2 | 0, *}. One that is very long ends in "…".
  std::string text(Form game) const;

 private:
  using Sides = std::array<std::vector<Form>, 2>;
  // A number, plus a multiple of up, plus a nimber.
  struct Simple {
    model::Number number;
    int64_t ups = 0;
    Nimber star = 0;
  };
  struct Node {
    Sides sides;
    std::optional<Simple> simple;
  };
  class Level;

  Form intern(Sides sides);
  std::optional<Simple> recognise(const Sides& sides) const;
  const model::Number* as_number(Form game) const;
  bool is_as_good(size_t side, Form a, Form b) { return side == 0 ? at_most(b, a) : at_most(a, b); }
  bool is_no_better(size_t side, Form game, const Sides& other,
                    std::map<std::pair<size_t, Form>, bool>& known);
  void drop_dominated(size_t side, std::vector<Form>& options);
  void write(Form game, std::string& text) const;

  Account account_;
  std::deque<Node> nodes_;
  std::map<Sides, Form> by_sides_;
  std::unordered_map<uint64_t, Form> sums_;
  std::unordered_map<uint64_t, bool> order_;
  size_t depth_ = 0;
};

}  // namespace pagoda::sums
