#include "search/site.hpp"

#include <algorithm>
#include <numeric>

#include "model/start_fault.hpp"
#include "native/digest.hpp"
#include "search/window_use.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

// From here on the interpreter would certainly take longer than the compiler.
constexpr uint64_t kAlwaysCompiledStates = 100'000;
// With no window, values and moves may grow without the states becoming many.
constexpr uint64_t kBoundlessBytesPerState = 256;

Stop stop_of(native::Survey::End end) {
  using End = native::Survey::End;
  switch (end) {
    case End::exhausted: return Stop::exhausted;
    case End::budget: return Stop::budget;
    case End::deadline: return Stop::time;
    case End::memory: return Stop::memory;
    default: return Stop::depth;
  }
}

}  // namespace

uint64_t Covered::states() const { return std::accumulate(by_depth.begin(), by_depth.end(), uint64_t{0}); }

std::string Covered::shortfall() const {
  if (fault) return "the rules fault";
  if (stop == Stop::time) return interrupted() ? "the search was interrupted" : "the search ran out of time";
  if (stop == Stop::memory) return "the search reached the memory limit";
  if (stop == Stop::budget || first_starts) return "the states are too many to search them all";
  if (!obstacle.empty()) return obstacle;
  if (stop == Stop::depth) return "the search stops at depth " + std::to_string(depth);
  if (cut_off) return "play leaves the windows";
  if (!all_starts) return "there are starts outside the windows";
  if (!all_moves) return "there are moves outside the windows";
  return {};
}

Site::Site(TableCache& cache, const model::InstancePtr& instance, const model::ExprPtr& from, bool pinned,
           const Stage& stage, const Options& options, Pace& pace, const Deadline& deadline)
    : territory_(cache, instance, {from, stage.widening, pinned || from}, deadline),
      stage_(stage),
      options_(options),
      pace_(pace),
      deadline_(deadline) {
  pace_.boundless = pace_.boundless || (lacks_a_window(spec()) && !spec().search_depth);
}

const Starts& Site::starts() {
  if (has_starts_) return territory_.starts();
  if (stage_.first_starts) {
    territory_.take_first_starts(*stage_.first_starts);
  } else {
    territory_.choose_starts(stage_.states);
  }
  has_starts_ = true;
  pace_.boundless = pace_.boundless || territory_.widened();
  return territory_.starts();
}

StateGraph Site::graph(const Product& product, uint64_t depth) {
  if (stage_.compiled_only) throw Unsupported("it cannot be compiled");
  starts();
  GraphLimits limits{stage_.states, std::min(stage_.depth, depth), kNoLimit, options_.memory_bytes,
                     options_.progress};
  if (pace_.boundless && stage_.states != kNoLimit) limits.weight = stage_.states * kBoundlessBytesPerState;
  return territory_.graph(product, limits);
}

Covered Site::covered(const StateGraph& graph, uint64_t depth) {
  const bool shortened = depth < graph.depth() || (depth == graph.depth() && graph.stop() != Stop::depth);
  Covered covered;
  covered.depth = std::min<uint64_t>(depth, graph.depth());
  covered.stop = shortened ? Stop::depth : graph.stop();
  covered.by_depth = graph.by_depth();
  covered.by_depth.resize(std::min<size_t>(covered.by_depth.size(), covered.depth + 1));
  covered.all_starts = graph.all_starts();
  if (starts().truncated) covered.first_starts = starts().positions.size();
  covered.moves_played.resize(spec().moves.size());

  const Node end = graph.level_end(covered.depth);
  const Node expanded = !shortened ? end : covered.depth == 0 ? 0 : graph.level_end(covered.depth - 1);
  native::StateDigest digest;
  for (Node node = 0; node < end; ++node) {
    const Knowledge knowledge = graph.knowledge(node);
    if (knowledge == Knowledge::cut_off) covered.cut_off = true;
    if (knowledge != Knowledge::cut_off && options_.digests) digest.add(graph.state(node));
    if (node >= expanded) continue;
    if (knowledge == Knowledge::open) covered.all_moves = false;
    if (knowledge == Knowledge::faulted && !covered.fault) covered.fault = graph.trace_to(node);
    for (const Edge& edge : graph.edges(node)) covered.moves_played[graph.action(edge).move] = true;
  }
  if (starts().faulted) covered.fault = evidence::Trace{parameters(), {}};
  if (options_.digests) covered.digest = digest.text();
  if (!covered.complete()) covered.obstacle = table().obstacle();
  return covered;
}

Covered Site::covered(const native::Survey& survey) {
  Covered covered;
  covered.by_depth = survey.by_depth;
  covered.stop = stop_of(survey.end);
  covered.depth = survey.by_depth.empty() ? 0 : survey.by_depth.size() - 1;
  covered.cut_off = survey.cut_off > 0;
  covered.all_starts = survey.all_starts;
  covered.all_moves = survey.all_moves;
  covered.digest = survey.digest;
  covered.reduction = survey.reduction;
  covered.moves_played = survey.moves_played;
  covered.fault = survey.fault;
  return covered;
}

// Replay finds a faulty start for itself, but only within the windows as they are written.
evidence::Trace Site::with_faulty_start(evidence::Trace trace) const {
  try {
    if (stage_.widening > 0)
      interpreter().for_each_start([](const model::State&) { return true; }, {stage_.widening});
  } catch (const model::StartFault& fault) {
    trace.steps.push_back({std::nullopt, fault.state()});
  } catch (const model::Fault&) {
    return trace;  // it comes before any value is chosen
  }
  return trace;
}

evidence::Trace Site::with_faulty_move(evidence::Trace trace) const {
  if (trace.steps.empty()) return with_faulty_start(std::move(trace));
  try {
    interpreter().for_each_move(
        trace.steps.back().state, [](const model::Action&, model::State&&) { return true; }, table().reach());
  } catch (const model::MoveFault& fault) {
    trace.attempted = fault.action();
  } catch (const model::Fault&) {
    trace.attempted.reset();
  }
  return trace;
}

native::Request Site::compiled_request(const Product& product, uint64_t depth) {
  native::Request request;
  request.game = {interpreter().shared_instance(), table().reach(), territory_.request().from,
                  product.turn && spec().impartial};
  depth = std::min({depth, stage_.depth, territory_.depth_window()});
  if (depth != kNoLimit) request.depth = depth;
  if (stage_.states != kNoLimit) request.most_states = stage_.states;
  request.digest = options_.digests;
  return request;
}

native::Options Site::compiled_options(bool counts_shown) const {
  native::Options options;
  options.threads = options_.threads;
  options.memory_bytes = options_.memory_bytes;
  options.progress = options_.progress;
  if (options_.forced_code) options.tuning = *options_.forced_code;
  if (options_.symmetry == Symmetry::off) options.symmetry = native::Symmetry::off;
  if (options_.symmetry == Symmetry::classes && counts_shown) options.symmetry = native::Symmetry::classes;
  return options;
}

// Compiled code finds its own starts, so it must come to the same ones.
bool Site::can_compile() {
  if (options_.interpret || !pace_.refusal.empty() || stage_.first_starts) return false;
  const bool takes_all_starts = stage_.states == kNoLimit || stage_.compiled_only;
  if (takes_all_starts && !territory_.request().hold_starts) return true;
  return !starts().truncated && !starts().faulted && (starts().whole || !territory_.widened());
}

void Site::use_deadline(const Deadline& deadline) {
  deadline_ = deadline;
  territory_.set_deadline(deadline);
}

bool Site::finishes_in_time(const std::function<void()>& interpreted) {
  const Deadline whole = deadline_;
  const Work before = spent();
  use_deadline(whole.limited_to(tuning::kInterpreting - pace_.interpreted));
  bool finished = false;
  try {
    interpreted();
    finished = !deadline_.expired();
  } catch (const OutOfTime&) {
    finished = false;
  }
  use_deadline(whole);
  pace_.interpreted += spent() - before;
  if (!finished) whole.enforce();
  return finished;
}

void Site::run(const std::function<void()>& interpreted, const std::function<bool()>& compiled) {
  if (can_compile()) {
    const bool may_be_small =
        pace_.interpreted < tuning::kInterpreting && stage_.states < kAlwaysCompiledStates;
    if (may_be_small && !options_.forced_code && finishes_in_time(interpreted)) return;
    try {
      if (compiled()) return;
    } catch (const OutOfTime&) {
      throw;
    } catch (const Unsupported& error) {
      pace_.refusal = error.what();
    }
  }
  interpreted();
}

}  // namespace pagoda::search
