#pragma once

#include <memory>

#include "model/follower.hpp"
#include "report/quantities.hpp"

namespace pagoda::report::html {

class PerfectPlay;

// The strategy that a claim about a two-player game names, or that was discovered for it; or null.
const model::Strategy* strategy_of(const model::Spec& spec, const model::Claim& claim);

// The side that the page plays: by the claim's strategy if it has one, and else perfectly. In a game too
// large to solve, a `losing iff` still says where to move.
class Opponent {
 public:
  // With no claim, it just plays well.
  Opponent(const model::InstancePtr& instance, const model::Claim* claim, const Deadline& deadline);
  Opponent(const Opponent&) = delete;
  Opponent& operator=(const Opponent&) = delete;
  ~Opponent();

  // Gets ready to play from a start, and gives the sides that it can take there, the most telling first.
  std::vector<size_t> sides_at(const State& start);
  void set_deadline(const Deadline& deadline) { interpreter_.set_deadline(deadline); }
  model::Memory first_memory() const;
  // The instance in which a state that is joined with the memory can be read.
  model::InstancePtr instance_with_memory();

  struct Reply {
    std::optional<model::Action> action;  // it is legal
    std::string excuse = {};              // for having none; empty where the game is over
  };
  // `last` is the reader's move into the state, if that is how it came about.
  Reply reply(const model::Moment& moment, const model::Action* last, model::Memory& memory);
  // "Alice wins in 3 plies"; empty unless it has solved the position.
  std::string outlook(const State& state) const;

 private:
  Reply by_strategy(const model::Moment& moment, const model::Action* last, model::Memory& memory);
  std::optional<model::Action> into_losing_set(const model::Moment& moment);

  model::Interpreter interpreter_;
  const model::Claim* claim_;
  const model::Strategy* strategy_;
  std::optional<model::Follower> follower_;
  std::unique_ptr<PerfectPlay> perfect_;
};

}  // namespace pagoda::report::html
