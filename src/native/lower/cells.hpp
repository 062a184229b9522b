#pragma once

#include <optional>
#include <vector>

#include "native/circuit/range.hpp"
#include "native/lower/starts.hpp"

namespace pagoda::native {

// Which states an expression is read in. The narrower the view, the fewer checks it needs.
enum class View {
  inner,  // reachable, and within the windows
  outer,  // reachable: cut-off states too
  loose,  // in the middle of a move: any cell may hold what any cell of its array can
};

struct Cell {
  size_t array = 0;
  model::Values subscripts;
  bool exists = true;              // false in a gap of an index set
  std::optional<size_t> position;  // in State::cells; none for a cell of an infinite array, or `turn`
  int64_t initial = 0;             // of a cell that has no position

  Range domain;                        // the hull of its domain
  Range window;                        // a state is cut off if the cell is outside this
  std::vector<int64_t> window_values;  // or, where the window is a set, not one of these
  Range room;                          // of the domain, what the search has guessed that it will need
  Range start;
  Range outer;  // all that it holds in any reachable state, or during a move from one
  int growths = 0;

  Range inner() const { return outer.meet(window); }
};

// A variable, or `turn`. Its cells are all those within `box`, the last index varying fastest.
struct Array {
  size_t first = 0;
  size_t count = 0;
  std::vector<Range> box;
};

// The cells that a packed state holds, and the values that each can have. The ranges begin with the starts
// and grow with each store that the rules are found to make, so they are right once none grows any more.
class Cells {
 public:
  // An int that has no bounds, or huge ones, is guessed to stay within `guess` times the starts' sizes.
  Cells(const Game& game, const Starts& starts, int64_t guess, model::Interpreter& interpreter);

  size_t size() const { return cells_.size(); }
  const Cell& operator[](size_t cell) const { return cells_[cell]; }
  const std::vector<Array>& arrays() const { return arrays_; }
  std::optional<size_t> turn() const { return turn_; }  // its cell, where it is part of a state
  bool guessed() const { return guessed_; }

  Range range(size_t array, Range addresses, View view) const;
  int64_t value_in(const model::State& state, size_t cell) const;

  void note_store(Range addresses, Range values);
  void note_subscripts(size_t array,
                       const std::vector<Range>& subscripts);  // of a store to an infinite array
  bool take_growth();  // whether a range has grown since the last call
  // Lays the cells out again if some store fell outside a box.
  bool grow_boxes();
  void open_ranges();
  void close_ranges();

 private:
  void lay_out();
  void add_array(size_t variable);
  void describe(Cell& cell);
  void note_starts();
  void guess_room();
  void widen(Cell& cell, Range values) const;

  const Game& game_;
  const Starts& starts_;
  int64_t guess_;
  model::Interpreter& interpreter_;
  std::vector<std::vector<Range>> boxes_;
  std::vector<Array> arrays_;
  std::vector<Cell> cells_;
  std::optional<size_t> turn_;
  bool guessed_ = false;
  bool grown_ = false;
};

// The least range that holds an extent's machine integers.
Range hull(const model::Extent& extent);

}  // namespace pagoda::native
