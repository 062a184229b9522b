#pragma once

#include <functional>
#include <string_view>

#include "evidence/results.hpp"
#include "model/interpreter.hpp"

namespace pagoda::native {

// An off switch for each optimisation. None of them changes a count or a verdict.
struct Tuning {
  bool unrolling = true;   // of moves' arguments
  bool binders = true;     // unrolling of binders; without it each is a loop, as a large one is
  bool inlining = true;    // of defs; without it each is a function, as a large one is
  bool narrowing = true;   // of each cell to the values that moves can give it
  bool masks = true;       // moves as mask tests, many at a time
  bool bitmap = true;      // a directly indexed visited set
  bool blocks = true;      // frontiers as bitmaps, moved 512 states at a time
  bool invariants = true;  // linear and parity invariants shrink the index
  bool ranking = true;     // so do permutations and fixed counts
  bool symmetry = true;    // where the counts can be restored from the classes
  bool prefetch = true;
  bool huge_pages = true;
  bool cache = true;       // of compiled code
  bool optimising = true;  // by the C compiler; without it, -O0

  // Ways round the whole graph. Without one a claim may stay undecided.
  bool pruning = true;     // alpha-beta search from the start
  bool patterns = true;    // in it, threats and bounds from the patterns in the rules
  bool zones = true;       // and the cells that a win needs
  bool estimates = true;   // of the distance to a goal
  bool both_ends = true;   // search back from a goal too
  bool best_first = true;  // for a play of any length
  bool sums = true;        // of the independent parts of a position
  bool periods = true;     // of Grundy sequences
  bool ranges = true;      // `well_formed` from the cells' ranges

  // These make a small search do what otherwise only a large one does.
  bool force_dense_code = false;  // families and tables of masks, counts of bits, branches round dear parts
  // Without `blocks`: begin with a hash table, and after a few states take a bitmap, ranked if possible, or
  // without `bitmap` keep one level at a time. Old levels are dropped, and searched again for a trace.
  bool force_growing_store = false;
  bool force_threads = false;     // share out every level
  bool force_full_check = false;  // compare every state with the interpreter, not a sample

  // Switches off those in a list such as "blocks,prefetch", or "all". Throws InputError for another name.
  static Tuning without(std::string_view names);
  static Tuning from_environment();  // PAGODA_WITHOUT holds such a list
};

enum class Symmetry {
  automatic,  // may be used to save work; every state is still counted
  off,
  classes,  // counts are of classes of symmetric states
};

struct Options {
  unsigned threads = 1;
  size_t memory_bytes = size_t{4} << 30;
  Symmetry symmetry = Symmetry::automatic;
  Tuning tuning = Tuning::from_environment();
  std::function<void(const evidence::Progress&)> progress;  // called on the caller's thread
};

// What is searched: the states that Interpreter::for_each_start and for_each_move reach.
struct Game {
  model::InstancePtr instance;
  model::Reach reach = {};
  model::ExprPtr from = {};  // `wanted`, for the starts
  bool track_turn = false;   // tell states apart by `turn` in an impartial game too
};

}  // namespace pagoda::native
