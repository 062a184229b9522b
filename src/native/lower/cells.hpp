#pragma once

#include <optional>
#include <vector>

#include "native/circuit/range.hpp"
#include "native/lower/starts.hpp"
#include "native/lower/tokens.hpp"

namespace pagoda::native {

// Which states an expression is read in. The narrower the view, the fewer checks it needs.
enum class View {
  inner,  // reachable, and within the windows
  outer,  // reachable: cut-off states too
  loose,  // in the middle of a move: any cell may hold what any cell of its array can
};

// How much room is given to what has no bounds, as multiples of a first guess from the starts.
struct Guess {
  int64_t values = 2;  // of ints
  int64_t sizes = 1;   // of bags and sequences
};

struct Cell {
  // A bag or a sequence is a cell for its size, and a cell for each slot. A bag's slots are sorted.
  enum class Role { value, size, slot };
  Role role = Role::value;
  size_t nesting = 0;  // with any, the slots hold tokens, the size counts those, and neither has a window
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

// Where the items of a variable's bags or sequences are.
struct Slots {
  size_t array = 0;  // it has the variable's indices, and then one for the slot
  int64_t capacity = 0;
  int64_t filler = 0;  // what every unused slot holds, so that equal values are equal cells
};

// A variable, its slots, or `turn`. Its cells are all those within `box`, the last index varying fastest.
struct Array {
  size_t first = 0;
  size_t count = 0;
  std::vector<Range> box;
  std::optional<Slots> slots = {};  // if its cells are sizes
};

// The cells that a packed state holds, and the values that each can have. The ranges begin with the starts
// and grow with each store that the rules are found to make, so they are right once none grows any more.
class Cells {
 public:
  Cells(const Game& game, const Starts& starts, const Guess& guess, model::Interpreter& interpreter);

  size_t size() const { return cells_.size(); }
  const Cell& operator[](size_t cell) const { return cells_[cell]; }
  const std::vector<Array>& arrays() const { return arrays_; }
  std::optional<size_t> turn() const { return turn_; }  // its cell, where it is part of a state
  // An impartial game with extra turns has that cell too. A move sets it if it passes the turn, and
  // Context::canonicalise clears it.
  bool turn_marks_passes() const { return turn_marks_passes_; }
  size_t first_slot(size_t size_cell) const;
  bool can_add_slots() const;    // a larger guess would give some
  int64_t longest_list() const;  // that a state has room for
  // What a search covers of a domain, or of the sizes of its bags or sequences; none if it has no window.
  std::optional<model::Extent> window(const model::Domain& domain) const;

  Range range(size_t array, Range addresses, View view) const;
  int64_t value_in(const model::State& state, size_t cell) const;

  // The values that these cells, or their slots, have room for; wider than any where there was no guess.
  Range guessed_room(Range addresses) const;

  void note_store(Range addresses, Range values);
  void note_collection(Range addresses, Range sizes, Range items);
  void note_subscripts(size_t array,
                       const std::vector<Range>& subscripts);  // of a store to an infinite array
  bool take_growth();  // whether a range has grown since the last call
  // Lays the cells out again if some store fell outside a box.
  bool grow_boxes();
  void open_ranges();
  void close_ranges();

 private:
  void lay_out();
  void reserve(const Array& array);
  void add_array(size_t variable);
  void describe(Cell& cell);
  void bound(Cell& cell, const model::Domain& domain);
  void note_starts();
  void guess_room();
  void widen(Cell& cell, Range values) const;

  // slots.cpp
  void add_slots(size_t variable);
  void bound_tokens(Cell& slot, const model::Domain& domain);
  int64_t first_capacity(const Array& sizes) const;
  int64_t choose_filler(const std::vector<Cell>& slots) const;
  void fit_to_slots(size_t size_cell);

  const Game& game_;
  const Starts& starts_;
  Guess guess_;
  model::Interpreter& interpreter_;
  std::vector<std::vector<Range>> boxes_;
  std::vector<Array> arrays_;
  std::vector<Cell> cells_;
  std::optional<size_t> turn_;
  bool turn_marks_passes_ = false;
  bool grown_ = false;
};

bool is_machine_type(const model::Type& type);
bool is_list_type(const model::Type& type);  // a bag or a sequence of such
bool has_circuit(const model::Type& type);   // there is no real in it

// The machine integers in an extent. Its other members are left out, never moved to the nearest that fits.
struct MachineSet {
  explicit MachineSet(const model::Extent& extent);

  Range hull;
  std::vector<int64_t> members;  // ascending, where they leave gaps in the hull; else empty
};

inline Range hull(const model::Extent& extent) { return MachineSet(extent).hull; }

}  // namespace pagoda::native
