#pragma once

#include <utility>

#include "native/explore.hpp"
#include "search/engine/stages.hpp"
#include "search/searcher.hpp"

namespace pagoda::search {

// What the searches for one spec, or one command, share.
struct SearchContext {
  explicit SearchContext(Options given) : options(std::move(given)), tables(options.memory_bytes) {}
  std::vector<evidence::SearchRate> take_rates() {
    std::vector<evidence::SearchRate> rates{std::exchange(interpreted, {}), std::exchange(compiled, {})};
    std::erase_if(rates, [](const evidence::SearchRate& rate) { return rate.engine.empty(); });
    return rates;
  }

  Options options;
  TableCache tables;
  evidence::SearchRate interpreted;
  evidence::SearchRate compiled;
};

// One attempt on one instance: what to search, how far, and with which engine. While it lives, its
// deadline is enforced, so any of its methods may throw OutOfTime, or else OutOfMemory.
class InstanceSearch {
 public:
  // The windows widen until they hold every start, if `from` is given or the parameters are `pinned`.
  InstanceSearch(SearchContext& context, const model::InstancePtr& instance, const model::ExprPtr& from,
                 bool pinned, const Stage& stage, EngineHistory& history, const Deadline& deadline);

  const model::Spec& spec() const { return table_->spec(); }
  const model::Values& parameters() const { return table_->instance().parameters; }
  PositionTable& table() const { return *table_; }
  model::Interpreter& interpreter() const { return table_->interpreter(); }
  EngineHistory& history() const { return history_; }
  const Stage& stage() const { return stage_; }
  const Options& options() const { return context_.options; }
  const Deadline& deadline() const { return deadline_; }
  const Starts& starts();
  void start_at(const model::State& position);  // in place of the starts; the windows widen to hold it
  evidence::Trace trace_at(PositionId start) const {
    return {parameters(), {{std::nullopt, table_->state(start)}}};
  }
  // A claim about plays of this length pins the search depth, as `from` pins a start.
  void reach_depth(uint64_t depth) { least_depth_ = depth; }

  StateGraph graph(const Product& product, uint64_t depth = kNoLimit);
  // Of the graph's levels up to `depth`.
  Covered covered(const StateGraph& graph, uint64_t depth = kNoLimit);

  // A play to where the rules fault, with the move that does, if it is a move.
  evidence::Trace with_faulty_move(evidence::Trace trace) const;

  native::Request compiled_request(const Product& product, uint64_t depth = kNoLimit);
  native::Options compiled_options(bool counts_shown = false) const;
  Covered covered(const native::Survey& survey);  // once for each survey, whose states it counts as searched

  void note_rate(const evidence::SearchRate& rate);  // of an engine that makes no survey

  // Runs one of the two, so that a small search pays for no compiler. `compiled` throws Unsupported, or
  // returns false, to leave the work to the interpreter.
  void run(const std::function<void()>& interpreted, const std::function<bool()>& compiled);

 private:
  bool widened() const { return table_ != first_table_; }  // to hold the starts
  uint64_t depth_limit(uint64_t depth) const;
  bool can_compile();
  bool finishes_soon(const std::function<void()>& interpreted);
  bool try_compiled(const std::function<bool()>& compiled);

  SearchContext& context_;
  model::ExprPtr from_;
  bool holds_starts_;
  Stage stage_;
  EngineHistory& history_;
  Deadline deadline_;
  Enforced enforced_;
  std::shared_ptr<PositionTable> first_table_;
  std::shared_ptr<PositionTable> table_;
  std::optional<Starts> starts_;
  uint64_t least_depth_ = 0;
  std::string why_interpreted_ = "generated code does not do this kind of search";
};

}  // namespace pagoda::search
