#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "native/options.hpp"
#include "native/value_bounds.hpp"

// Exhaustive search with generated code. All here throws Unsupported where a state does not pack, an
// expression does not fit machine integers, or there is no working compiler: the interpreter then has to
// do. It throws OutOfTime only if the deadline passes before the search begins. A sample of each search is
// compared with the interpreter, and a difference is an InternalError.
namespace pagoda::native {

// The C compiler is missing or does not work, whatever the spec.
class CompilerFailure : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

// What a position is worth to the player to move; `hidden` where a window keeps it from being known.
enum class Worth : uint8_t { lost, drawn, won, hidden };

// Something to look out for. Cut-off states are watched too, and the moves that lead to them.
struct Watch {
  model::ExprPtr condition;                      // null always holds
  bool negated = false;                          // look for where it is false
  bool on_moves = false;                         // it is about a move, and may have primes
  std::optional<model::MovePattern> after = {};  // only on moves
  // The search ends with the level by which each watch that can end it has seen what does: a match, a fault.
  bool ends_search = true;
  bool fault_ends_search = true;
  // For `solve`: only positions that are worth one of these match, if any is given. Faults count anywhere.
  std::vector<Worth> worths = {};
  bool traces_match = true;  // otherwise matches are only counted
};

// A state or a move at which the condition faults does not match. Each play is a shortest one, and the first
// in the interpreter's order, unless the states on such plays are over 131,072 in a level, or strain the
// memory. No play is recorded after one that ends the search.
struct Sighting {
  uint64_t states = 0;   // within the windows, that match; for `on_moves`, that have a move that matches
  uint64_t cut_off = 0;  // cut-off states that match
  std::optional<evidence::Trace> trace;  // to a state, or through a move, that matches
  std::optional<evidence::Trace> fault;  // to one at which the condition faults
};

struct Request {
  Game game;
  std::vector<Watch> watches = {};
  std::optional<uint64_t> depth = {};  // states this far from a start are counted and watched, not expanded
  bool digest = false;
  // The search keeps no level, but the first, that would take the number of states past this.
  std::optional<uint64_t> most_states = {};
  // Nor any after this has held of the counts by depth.
  std::function<bool(const std::vector<uint64_t>&)> gives_up = {};
  // What the search is compared with: the game's own instance, unless a test gives one that differs a little.
  model::InstancePtr reference = {};
};

struct Survey {
  enum class End { exhausted, depth, sighted, fault, budget, deadline, memory };
  End end = End::exhausted;
  // Of whole levels only, without cut-off states. State watches have seen all of these levels, and move
  // watches the moves from all but the last, or from all if the search is exhausted.
  uint64_t states = 0;
  std::vector<uint64_t> by_depth;
  uint64_t cut_off = 0;
  bool all_starts = true;           // no window left a start out
  bool all_moves = true;            // no window on an argument left a move out
  std::vector<bool> moves_played;   // for each of the spec's moves, whether it was ever legal
  std::vector<Sighting> sightings;  // one for each watch
  // A shortest play to a state in which Interpreter::for_each_move or stuck_outcome throws Fault.
  std::optional<evidence::Trace> fault;
  std::string digest;     // StateDigest of the states counted, if asked for
  std::string reduction;  // the symmetry whose classes were counted, if any
  std::string method;     // how the states were stored, for people

  bool complete() const { return end == End::exhausted && cut_off == 0 && all_starts && all_moves; }
};

// Breadth first. The result does not depend on the number of threads, unless a limit ends the search.
Survey explore(const Request& request, const Options& options, const Deadline& deadline);

class Search;

// A two-player game with every position labelled. Endless play is a draw.
class Solved {
 public:
  struct Tally {
    uint64_t won = 0;
    uint64_t lost = 0;
    uint64_t drawn = 0;
    uint64_t hidden = 0;
  };
  struct Detail {
    std::optional<uint64_t>
        distance;                    // plies to the end, if won or lost: the winner hurries, the loser delays
    std::optional<uint64_t> grundy;  // if no cycle or window can be reached; it assumes normal play
  };

  // Watches are on states only, and never end the search. `request.depth` is not allowed.
  Solved(const Request& request, const Options& options, const Deadline& deadline);
  Solved(Solved&&) noexcept;
  ~Solved();

  // Nothing below means anything unless survey().end is `exhausted`.
  const Survey& survey() const;
  const Tally& tally() const { return tally_; }

  // These take reachable states. Cut-off ones are hidden.
  Worth worth(const model::State& state) const;
  // The first call works out all positions', which takes about as long as their worths did.
  Detail detail(const model::State& state, const Deadline& deadline);
  // That distance alone, which is mostly known already.
  std::optional<uint64_t> distance(const model::State& state, const Deadline& deadline);
  // As `detail`, in a game with a payoff whose states were not reduced to classes.
  ValueBounds value(const model::State& state, const Deadline& deadline);

 private:
  Search& detailed(const Deadline& deadline);

  std::unique_ptr<Search> search_;
  std::unique_ptr<Search> detailed_;  // a second search, where the first has no way to tell distances
  Tally tally_;
};

}  // namespace pagoda::native
