#pragma once

#include "native/explore.hpp"
#include "search/searcher.hpp"
#include "search/territory.hpp"

namespace pagoda::search {

// How far one attempt on an instance may go.
struct Stage {
  uint64_t states = kNoLimit;
  uint64_t depth = kNoLimit;
  int64_t widening = 0;
  std::optional<size_t> first_starts = {};  // take just these, whatever the limit on states
  bool compiled_only = false;               // asking for a graph throws Unsupported
  bool last = false;                        // no larger stage follows
};

// Which engine suits one instance, as learnt from attempt to attempt. Both give the same answers.
struct Pace {
  Work interpreted = 0;    // spent by the interpreter so far; after enough, compiling pays
  std::string refusal;     // why it cannot be compiled, once that has been tried
  bool boundless = false;  // nothing says that its states are few enough to search them all
  bool surveyed = false;   // compiled code has taken over, and any budget would suit it
  bool probed = false;     // compiled code has tried to solve the game ahead of the stages
};

// What a search covered, whichever engine made it.
struct Covered {
  std::vector<uint64_t> by_depth;
  Stop stop = Stop::exhausted;
  uint64_t depth = 0;  // of the last level, which is not expanded unless the search is exhausted
  bool cut_off = false;
  bool all_starts = true;
  bool all_moves = true;
  std::optional<size_t> first_starts;  // if the windows hold more starts than were taken
  std::string digest;
  std::string reduction;
  std::string obstacle;  // what the interpreter could not evaluate
  std::vector<bool> moves_played;
  std::optional<evidence::Trace> fault;  // a play to where the rules fault

  uint64_t states() const;
  bool complete() const { return stop == Stop::exhausted && !cut_off && all_starts && all_moves && !fault; }
  // Why it is not complete.
  std::string shortfall() const;
};

// One attempt on one instance: what to search, how far, and with which engine.
class Site {
 public:
  Site(TableCache& cache, const model::InstancePtr& instance, const model::ExprPtr& from, bool pinned,
       const Stage& stage, const Options& options, Pace& pace, const Deadline& deadline);

  const model::Spec& spec() const { return territory_.table().spec(); }
  const model::Values& parameters() const { return territory_.table().instance().parameters; }
  PositionTable& table() const { return territory_.table(); }
  model::Interpreter& interpreter() const { return territory_.table().interpreter(); }
  Pace& pace() const { return pace_; }
  const Stage& stage() const { return stage_; }
  const Options& options() const { return options_; }
  const Deadline& deadline() const { return deadline_; }
  const Starts& starts();
  void reach_depth(uint64_t depth) { territory_.reach_depth(depth); }

  StateGraph graph(const Product& product, uint64_t depth = kNoLimit);
  // Of the graph's levels up to `depth`.
  Covered covered(const StateGraph& graph, uint64_t depth = kNoLimit);

  // A play to where the rules fault, with the move that does, if it is a move.
  evidence::Trace with_faulty_move(evidence::Trace trace) const;

  native::Request compiled_request(const Product& product, uint64_t depth = kNoLimit);
  native::Options compiled_options(bool counts_shown = false) const;
  static Covered covered(const native::Survey& survey);

  // Runs one of the two, so that a small search pays for no compiler. `compiled` throws Unsupported, or
  // returns false, to leave the work to the interpreter.
  void run(const std::function<void()>& interpreted, const std::function<bool()>& compiled);

 private:
  evidence::Trace with_faulty_start(evidence::Trace trace) const;
  bool can_compile();
  bool finishes_in_time(const std::function<void()>& interpreted);
  void use_deadline(const Deadline& deadline);

  Territory territory_;
  Stage stage_;
  const Options& options_;
  Pace& pace_;
  Deadline deadline_;
  bool has_starts_ = false;
};

}  // namespace pagoda::search
