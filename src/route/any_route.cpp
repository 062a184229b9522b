// The terrains and tactics take turns, each round with twice the work.
#include "route/estimate/estimator.hpp"
#include "route/route.hpp"
#include "route/search/greedy.hpp"
#include "route/search/optimal.hpp"
#include "route/search/sequels.hpp"

namespace pagoda::route {
namespace {

constexpr Work work_to_try_grounding = 150e3;
constexpr Work first_turn = 2e3;
constexpr Work turn_worth_compiling = 60e3;
constexpr Work most_work = 20e6;
constexpr size_t longest_route = 20'000;

// It gives up after so many rounds that come no nearer to the goal, once it has spent the least work.
constexpr unsigned most_idle_rounds = 3;
constexpr Work least_work = 1e6;
constexpr Work least_work_if_compact = 8e6;

constexpr size_t most_compact_words = 32;
constexpr uint64_t most_compact_values = 1024;

bool is_compact(const Lowered& lowered) {
  const native::Cells& cells = lowered.program.cells;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell].outer.size() > most_compact_values) return false;
  }
  return lowered.packing.words() <= most_compact_words;
}

std::unique_ptr<Puzzle> grounded_if_easy(Lowered& lowered, const Deadline& deadline) try {
  const Enforced enforced(deadline.limited_to(work_to_try_grounding));
  return std::make_unique<Puzzle>(lowered);
} catch (const Unsupported&) {
  deadline.enforce();
  return nullptr;
}

class Expedition {
 public:
  Expedition(Lowered& lowered, const native::Options& options, const Deadline& deadline)
      : lowered_(lowered),
        deadline_(deadline),
        starts_(lowered.packed_starts()),
        budget_(options.memory_bytes / 3, options.tuning.huge_pages),
        for_tables_(options.memory_bytes / 4, options.tuning.huge_pages),
        puzzle_(options.tuning.estimates ? grounded_if_easy(lowered, deadline) : nullptr) {
    if (puzzle_) estimator_.emplace(*puzzle_, lowered, for_tables_);
    if (puzzle_ && Sequels::is_unguarded(*puzzle_)) in_order_ = ida_star(*puzzle_);
  }

  std::vector<Packed> run() && {
    const Work end = spent() + most_work;
    const Work earliest_end = spent() + (is_compact(lowered_) ? least_work_if_compact : least_work);
    for (Work work = first_turn; spent() < end && !play_round(work); work *= 2, ++round_) {
      if (spent() > earliest_end && round_ >= last_advance_ + most_idle_rounds) break;
    }
    if (estimate_ != nullptr && !path_.empty()) audit_play(*puzzle_, *estimate_, path_);
    return std::move(path_);
  }

 private:
  // These return whether there is nothing more to look for.
  bool play_round(Work work) {
    if (puzzle_) {
      const Estimate& estimate = estimator_->grown(2 * work);
      estimate_ = &estimate;
      if (in_order_) {
        Attempt attempt = in_order_->run(estimate, no_play - 1, work);
        path_ = std::move(attempt.path);
        if (!path_.empty() || attempt.at_least == no_play) return true;
      }
      if (take_turns(*grounded_terrain(*puzzle_, estimate), work, nearest_.grounded) ||
          take_turns(*relaxed_terrain(*puzzle_, estimate), work / 2, nearest_.relaxed))
        return true;
      if (work < turn_worth_compiling) return false;
    }
    if (!compiled_) compiled_ = compiled_terrain(lowered_, deadline_);
    return take_turns(*compiled_, puzzle_ ? work / 4 : work, nearest_.compiled);
  }

  bool take_turns(Terrain& terrain, Work work, uint32_t& nearest) {
    return std::ranges::any_of(tactics, [&](const Tactic& tactic) {
      const Roam result = roam(terrain, starts_, tactic, work, round_, budget_);
      if (result.nearest < nearest) last_advance_ = round_;
      nearest = std::min(nearest, result.nearest);
      if (!result.path.empty()) path_ = shortened(terrain, result.path);
      if (path_.size() > longest_route) path_.clear();
      return result.saw_all || !path_.empty();
    });
  }

  Lowered& lowered_;
  const Deadline& deadline_;
  std::vector<Packed> starts_;
  native::Budget budget_;
  native::Budget for_tables_;
  std::unique_ptr<Puzzle> puzzle_;
  std::optional<Estimator> estimator_;
  const Estimate* estimate_ = nullptr;       // the latest
  std::unique_ptr<OptimalSearch> in_order_;  // where moves may commute
  std::unique_ptr<Terrain> compiled_;
  unsigned round_ = 0;
  unsigned last_advance_ = 0;
  struct {
    uint32_t grounded = UINT32_MAX;
    uint32_t relaxed = UINT32_MAX;
    uint32_t compiled = UINT32_MAX;
  } nearest_;  // so far, in each terrain
  std::vector<Packed> path_;
};

}  // namespace

std::optional<evidence::Trace> any_route(const Problem& problem, const native::Options& options,
                                         const Deadline& deadline) {
  const Enforced enforced(deadline);
  Lowered lowered(problem, options);
  const std::vector<Packed> path = Expedition(lowered, options, deadline).run();
  if (path.empty()) return std::nullopt;
  try {
    return lowered.route_through(path, options.memory_bytes).play;
  } catch (const model::Fault&) {
    return std::nullopt;  // it is for the search of the graph to report
  }
}

bool has_compact_states(const native::Game& game, const Deadline& deadline) {
  const Enforced enforced(deadline);
  return is_compact(Lowered({game, nullptr}, {}));
}

}  // namespace pagoda::route
