#pragma once

#include <map>

#include "report/html/opponent.hpp"

namespace pagoda::report::html {

// What the reader of a page can play of one instance: each move of theirs, with the page's replies. The
// interpreter works it all out here, breadth first, so the page needs to know no rules.
class GameGraph {
 public:
  struct Ply {
    model::Action action;
    size_t position = 0;
  };
  // The reader's move, and all that the page plays until it is the reader's turn again.
  struct Round {
    std::vector<Ply> plies;
    std::string excuse = {};  // why the page stops, though the game is not over
  };
  // How a game is set up.
  struct Seat {
    std::optional<size_t> page_side;  // none in a puzzle
    bool has_few_moves = false;       // the reader may make only those of one sample play
    friend auto operator<=>(const Seat&, const Seat&) = default;
  };
  struct Position {
    State state;
    model::Memory memory;
    Seat seat;
    std::string outlook;
    bool is_expanded = false;
    bool has_all_moves = true;
    std::vector<Round> rounds = {};
  };
  struct Opening {
    size_t start = 0;
    Round lead;        // the page's moves before the reader's first
    size_t reach = 0;  // how many positions play can come to
  };

  // `claim` may be null.
  GameGraph(const model::InstancePtr& instance, const model::Claim* claim, const Deadline& deadline);

  // Adds games from these starts, in turn, until there is no room for more.
  void open(const std::vector<State>& starts);
  // Where the room ran out within a few rounds, adds a longer game in which the reader has less choice.
  void deepen(const Deadline& deadline);

  const model::InstancePtr& instance() const { return interpreter_.shared_instance(); }
  model::InstancePtr instance_with_memory() { return opponent_.instance_with_memory(); }
  const std::vector<Position>& positions() const { return positions_; }
  const std::vector<Opening>& openings() const { return openings_; }
  size_t reach() const;  // of the largest game
  bool is_whole() const { return is_whole_; }
  bool is_readers_turn(const Position& position) const {
    return position.seat.page_side != position.state.turn;
  }

 private:
  using Key = std::tuple<State, model::Memory, Seat>;

  bool add_opening(const State& start, const Seat& seat);
  size_t position_of(const State& state, const model::Memory& memory, const Seat& seat);
  Round answered(Round round, size_t from);
  void expand(size_t index);
  size_t reach_of(const Opening& opening) const;
  size_t sure_rounds() const;
  void forget_from(size_t position);

  model::Interpreter interpreter_;
  Opponent opponent_;
  State start_;  // of the game that is being added
  std::map<Key, size_t> numbers_;
  std::vector<Position> positions_;
  std::vector<Opening> openings_;
  std::vector<model::Action> few_moves_;
  size_t plies_ = 0;
  size_t bytes_ = 0;
  bool is_whole_ = true;
};

// A game with fewer positions than this is hardly worth playing.
inline constexpr size_t least_good_reach = 8;

}  // namespace pagoda::report::html
