#pragma once

#include "native/explore.hpp"
#include "native/lower/moves.hpp"

namespace pagoda::native {

inline constexpr uint64_t most_counted_moves = uint64_t{1} << 14;

// All that a search needs of one instance, as circuits. It refers to itself, and so stays where it is.
struct Program {
  Program(const Request& request, const Starts& starts, const MoveStyle& style, const Guess& guess,
          const Tuning& tuning, size_t memory_bytes);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  Game game;
  const Starts& starts;
  Tuning tuning;
  model::Interpreter interpreter;
  Circuit circuit;
  Cells cells;

  Ending ending;
  std::vector<Rule> rules;
  Id within_windows = Circuit::yes;
  std::vector<Watch> probes;      // one on moves is read only from states within the windows
  std::vector<Term> probe_terms;  // with `after`, their arguments are the move's

  uint64_t most_moves = 0;    // from one state
  bool counts_moves = false;  // the Kernel finds trouble where loops give more than `most_counted_moves`
  uint64_t cost = 1;          // of finding them, very roughly
  uint64_t lowered = 0;       // expressions that went into it, those folded away too
  uint64_t marks = 0;         // those that finding them may set

  bool watches_moves() const { return std::ranges::any_of(probes, &Watch::on_moves); }
  Work price() const;      // of listing the moves of a state
  bool has_loops() const;  // over the arguments of a move
  std::vector<Id> roots() const;
};

// Each thread has a heap, if the program needs one, and those may take half of the memory.
size_t threads_for(const Program& program, const Options& options);

// The next guess, after generated code has set `outgrown_mark` or `crowded_mark`. Throws Unsupported if there
// is no more room to give.
Guess with_more_room(Guess guess, const Cells& cells, uint64_t marks);

}  // namespace pagoda::native
