#pragma once

#include "native/lower/lowerer.hpp"

namespace pagoda::native {

// What generated code reports about a state, a bit for each. Watches have the bits after these.
enum Mark : uint64_t {
  trouble_mark = 1,   // the rules fault, or a machine integer would not do
  outgrown_mark = 2,  // a value is beyond the room that was guessed for it
  open_mark = 4,      // a window left a move out
  crowded_mark = 8,   // a bag or a sequence has more items than slots
};

// With any of these, some of the state's moves are missing.
inline constexpr uint64_t unfinished_marks = trouble_mark | outgrown_mark | crowded_mark;

struct Step {
  enum class Action {
    loop,    // `node` is the counter, from `low` to `high`
    test,    // go on only if `node` holds
    signal,  // if `node` holds, set `mark`; after any but `open_mark`, give up
  };
  Action action = Action::test;
  Id node = Circuit::no;
  Id low = Circuit::no;
  Id high = Circuit::no;
  uint64_t mark = 0;
  friend auto operator<=>(const Step&, const Step&) = default;
};

// A move with some arguments fixed, and loops over the rest. Every node reads the state before the move.
struct Rule {
  size_t move = 0;
  std::vector<Step> steps;
  std::vector<Write> writes;  // in order
  std::vector<Id> arguments;

  bool can_play() const {
    return steps.empty() || steps.back().action != Step::Action::test || steps.back().node != Circuit::no;
  }
};

struct MoveStyle {
  model::Reach reach;
  uint64_t most_size = 14'000;  // of all unrolled moves together
};

// The rules of an unfinished game. Moves that turn out too large to unroll are added to `looped`.
std::vector<Rule> lower_moves(Lowerer& lowerer, const MoveStyle& style, std::set<size_t>& looped);
// The rules that tell whether a move is legal, within the windows or outside them. Their stores mean nothing.
std::vector<Rule> lower_legality(Lowerer& lowerer);

// Whether a `win` or `draw` rule applies, and the model::Outcome by the first that does or by a `stuck` rule.
struct Ending {
  Term ended;
  Id outcome = Circuit::no;
  Id stuck_trouble = Circuit::no;
};

Ending lower_ending(Lowerer& lowerer);
Id lower_stuck(Lowerer& lowerer);

// The values that a search tries for a move's argument, each once.
struct Offer {
  Choices choices;
  Id open = Circuit::no;  // whether a window leaves a value out
};

Offer lower_argument(Lowerer& lowerer, const model::Domain& domain, const model::Reach& reach);

}  // namespace pagoda::native
