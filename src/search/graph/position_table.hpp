#pragma once

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <unordered_map>

#include "model/interpreter.hpp"
#include "search/graph/state_store.hpp"

namespace pagoda::search {

using PositionId = uint32_t;
using ActionId = uint32_t;

// How much is known of the moves from a state.
enum class Knowledge : uint8_t {
  unexpanded,  // the search ended before it came to them
  complete,    // all of them; there are none where the game is over
  open,        // some of them: an argument has a window, or a guard could not be evaluated
  cut_off,     // none: the state is outside a window
  faulted,     // none: the rules fault here
};

// A move to a position of a table, or to a node of a graph.
struct Edge {
  uint32_t target = 0;
  ActionId action : 30 = 0;
  uint32_t mover : 1 = 0;        // 0 where turns are not told apart
  uint32_t passes_turn : 1 = 0;  // the other player moves next

  size_t next_turn(size_t turn) const { return turn ^ passes_turn; }
};

struct Starts {
  std::vector<PositionId> positions;
  bool whole = false;      // the instance has no other start that is wanted
  bool truncated = false;  // the windows hold more
  bool faulted = false;    // an initialiser, an `init` or the condition faults
};

// The positions of one instance that any search has met, and the moves of each, worked out once.
// All graphs of the instance draw on it. Whatever adds a position throws OutOfMemory once it is full.
class PositionTable {
 public:
  PositionTable(const model::InstancePtr& instance, const model::Reach& reach, size_t memory_bytes);

  model::Interpreter& interpreter() { return interpreter_; }
  const model::Instance& instance() const { return interpreter_.instance(); }
  const model::Spec& spec() const { return interpreter_.spec(); }
  const model::Reach& reach() const { return reach_; }

  // In an impartial game the turn is no part of a position, and reads as 0.
  PositionId intern(const model::State& state);
  std::optional<PositionId> find(const model::State& state) { return store_.find(state); }
  model::State state(PositionId position) const { return store_.at(position); }
  Edge edge_for(const model::State& from, const model::Action& action, const model::State& to);
  const model::Action& action(ActionId action) const { return *actions_[action]; }

  // At least the first `most` starts that satisfy `from`, in the windows widened by `widening`.
  const Starts& starts(const model::ExprPtr& from, int64_t widening, size_t most);

  // Works out the moves, unless there are more than `most`; then it returns false. Throws OutOfTime.
  bool expand(PositionId position, size_t most);
  Knowledge knowledge(PositionId position) const { return entries_[position].knowledge; }
  std::span<const Edge> successors(PositionId position) const;
  // For the player to move, where the game is known to be over.
  std::optional<model::Outcome> ending(PositionId position) const;

  // For a claim to mark the positions that it has passed, so that a larger graph costs only what is new.
  std::vector<bool>& passed(const model::ExprPtr& subject, model::Form form) {
    return passed_[{subject, form}];
  }

  size_t size() const { return store_.size(); }
  size_t weight(PositionId position) const { return store_.weight(position); }
  size_t memory_bytes() const;
  size_t memory_limit() const { return memory_limit_; }  // of the whole search
  // Why the interpreter could not tell, the first time that happened.
  const std::string& obstacle() const { return obstacle_; }
  void note_obstacle(const Unsupported& error);

 private:
  struct Entry {
    uint64_t first = 0;
    uint32_t count = 0;
    Knowledge knowledge = Knowledge::unexpanded;
    uint8_t ending = 0;
  };
  struct ActionHash {
    size_t operator()(const model::Action& action) const;
  };

  bool within_windows(const model::State& state);
  void add_entry(const model::State& state);
  Knowledge list_moves(const model::State& state, size_t most, Entry& entry);

  model::Interpreter interpreter_;
  model::Reach reach_;
  size_t memory_limit_;
  StateStore store_;
  std::vector<Entry> entries_;
  std::vector<Edge> successors_;
  std::unordered_map<model::Action, ActionId, ActionHash> action_ids_;
  std::vector<const model::Action*> actions_;
  std::map<std::pair<model::ExprPtr, int64_t>, Starts> starts_;
  std::map<std::pair<model::ExprPtr, model::Form>, std::vector<bool>> passed_;
  std::string obstacle_;
};

// Keeps tables from one search to the next, while they take a small part of the memory.
class TableCache {
 public:
  explicit TableCache(size_t memory_bytes) : memory_bytes_(memory_bytes) {}

  std::shared_ptr<PositionTable> table_for(const model::InstancePtr& instance, int64_t widening);
  size_t bytes() const { return others_bytes_ + (last_ ? last_->memory_bytes() : 0); }
  void clear() { *this = TableCache(memory_bytes_); }

 private:
  size_t memory_bytes_;
  std::map<std::tuple<model::SpecPtr, model::Values, int64_t>, std::shared_ptr<PositionTable>> tables_;
  std::shared_ptr<PositionTable> last_;  // the only one that may have grown since it was counted
  size_t others_bytes_ = 0;
};

}  // namespace pagoda::search
