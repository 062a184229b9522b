#pragma once

#include "search/state_graph.hpp"
#include "search/table_cache.hpp"

namespace pagoda::search {

struct TerritoryRequest {
  model::ExprPtr from = {};
  int64_t widening = 0;
  bool hold_starts = false;  // values were pinned, so the windows widen until they hold every start
};

// Where one search of one instance goes: its starts, and windows that hold them. While it lives, no other
// thread touches its table. Any of its methods may throw OutOfTime.
class Territory {
 public:
  Territory(TableCache& cache, model::InstancePtr instance, TerritoryRequest request, Deadline deadline);

  // Takes all the starts if they leave room within `most_states`, else the first few.
  void choose_starts(uint64_t most_states);
  void take_first_starts(size_t count);
  void start_from(const std::vector<model::State>& roots);

  // A claim about plays of this length pins the search depth, as `from` pins a start.
  void reach_depth(uint64_t depth) { least_depth_ = depth; }
  void set_deadline(const Deadline& deadline);

  const Starts& starts() const { return starts_; }
  PositionTable& table() const { return *lease_->table(); }
  const TerritoryRequest& request() const { return request_; }
  bool widened() const;           // to hold the starts
  uint64_t depth_window() const;  // from `search depth`, or kNoLimit

  StateGraph graph(const Product& product, GraphLimits limits) const;

 private:
  void adopt(const Starts& starts, size_t count);
  void widen_to_hold_starts();

  TableCache& cache_;
  model::InstancePtr instance_;
  TerritoryRequest request_;
  Deadline deadline_;
  std::optional<TableCache::Lease> lease_;
  Starts starts_;
  uint64_t least_depth_ = 0;
};

}  // namespace pagoda::search
