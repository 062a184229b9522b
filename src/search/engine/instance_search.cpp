#include "search/engine/instance_search.hpp"

#include "native/digest.hpp"
#include "search/scope/windows.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

// From here on the interpreter would certainly take longer than the compiler.
constexpr uint64_t kAlwaysCompiledStates = 100'000;
// With no window, values and moves may grow without the states becoming many.
constexpr uint64_t kBoundlessBytesPerState = 256;

Stop stop_of(native::Survey::End end, const Deadline& deadline) {
  using End = native::Survey::End;
  switch (end) {
    case End::exhausted: return Stop::exhausted;
    case End::budget: return Stop::budget;
    case End::deadline: return stop_at(deadline);
    case End::memory: return Stop::memory;
    case End::depth:
    case End::sighted:
    case End::fault: break;
  }
  return Stop::depth;
}

}  // namespace

InstanceSearch::InstanceSearch(SearchContext& context, const model::InstancePtr& instance,
                               const model::ExprPtr& from, bool pinned, const Stage& stage,
                               EngineHistory& history, const Deadline& deadline)
    : context_(context),
      from_(from),
      holds_starts_(pinned || from),
      stage_(stage),
      history_(history),
      deadline_(deadline),
      enforced_(deadline),
      first_table_(context.tables.table_for(instance, stage.widening)),
      table_(first_table_) {
  deadline.enforce();
  history_.boundless = history_.boundless || (lacks_a_window(spec()) && !spec().search_depth);
}

const Starts& InstanceSearch::starts() {
  if (starts_) return *starts_;
  Starts found = stage_.first_starts ? first_starts(table(), from_, *stage_.first_starts)
                                     : starts_within(table(), from_, stage_.states);
  if (holds_starts_) table_ = widen_to_hold(found, table_, context_.tables);
  history_.boundless = history_.boundless || widened();
  return starts_.emplace(std::move(found));
}

void InstanceSearch::start_at(const model::State& position) {
  starts_ = {.positions = {table().intern(position)}, .whole = true};
  table_ = widen_to_hold(*starts_, table_, context_.tables);
  history_.boundless = history_.boundless || widened();
}

uint64_t InstanceSearch::depth_limit(uint64_t depth) const {
  return std::min(
      {depth, stage_.depth, std::max(least_depth_, depth_window(interpreter(), stage_.widening))});
}

StateGraph InstanceSearch::graph(const Product& product, uint64_t depth) {
  if (stage_.compiled_only) throw Unsupported("it cannot be compiled");
  history_.why_interpreted = options().interpret ? "" : why_interpreted_;
  const Stopwatch clock;
  const size_t known = table().size();
  const Starts& roots = starts();
  GraphLimits limits{stage_.states, depth_limit(depth), kNoLimit, options().progress};
  if (history_.boundless && stage_.states != kNoLimit)
    limits.weight = stage_.states * kBoundlessBytesPerState;
  StateGraph graph(table_, roots, product, limits);

  evidence::SearchRate& rate = context_.interpreted;
  rate.engine = "interpreter";
  rate.states += table().size() - std::min(known, table().size());
  rate.seconds += clock.seconds();
  if (!history_.why_interpreted.empty()) rate.why_interpreted = history_.why_interpreted;
  if (rate.why_interpreted.empty())
    rate.why_interpreted =
        options().interpret ? "--interpret asks for it" : "the search is too small to be worth compiling";
  return graph;
}

Covered InstanceSearch::covered(const StateGraph& graph, uint64_t depth) {
  const bool shortened = depth < graph.depth() || (depth == graph.depth() && graph.stop() != Stop::depth);
  Covered covered;
  covered.depth = std::min<uint64_t>(depth, graph.depth());
  covered.stop = shortened ? Stop::depth : graph.stop();
  if (covered.stop == Stop::time) covered.stop = stop_at(deadline_);
  covered.by_depth = graph.by_depth();
  covered.by_depth.resize(std::min<size_t>(covered.by_depth.size(), covered.depth + 1));
  covered.all_starts = graph.all_starts();
  if (starts().truncated) covered.first_starts = starts().positions.size();

  const Node end = graph.level_end(covered.depth);
  const Node expanded = !shortened ? end : covered.depth == 0 ? 0 : graph.level_end(covered.depth - 1);
  covered.moves_played = graph.moves_played(expanded);
  native::StateDigest digest;
  for (Node node = 0; node < end; ++node) {
    const Knowledge knowledge = graph.knowledge(node);
    if (knowledge == Knowledge::cut_off) covered.cut_off = true;
    if (knowledge != Knowledge::cut_off && options().digests) digest.add(graph.state(node));
    if (node >= expanded) continue;
    if (knowledge == Knowledge::open) covered.all_moves = false;
    if (knowledge == Knowledge::faulted && !covered.fault) covered.fault = graph.trace_to(node);
  }
  if (starts().faulted) covered.fault = evidence::Trace{parameters(), {}};
  if (options().digests) covered.digest = digest.text();
  if (!covered.complete()) covered.obstacle = table().obstacle();
  return covered;
}

Covered InstanceSearch::covered(const native::Survey& survey) {
  context_.compiled.engine = "generated code" + (survey.method.empty() ? "" : ", " + survey.method);
  context_.compiled.states += survey.states;
  history_.why_interpreted.clear();
  Covered covered;
  covered.by_depth = survey.by_depth;
  covered.stop = stop_of(survey.end, deadline_);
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

void InstanceSearch::note_rate(const evidence::SearchRate& rate) {
  if (rate.engine.empty()) return;
  if (std::exchange(context_.compiled.engine, rate.engine) != rate.engine) context_.compiled = {rate.engine};
  context_.compiled.states += rate.states;
  context_.compiled.seconds += rate.seconds;
}

evidence::Trace InstanceSearch::with_faulty_move(evidence::Trace trace) const {
  const auto go_on = [](const auto&...) { return true; };
  try {
    if (!trace.steps.empty()) interpreter().for_each_move(trace.steps.back().state, go_on, table().reach());
    // Replay finds a faulty start for itself, but only within the windows as they are written.
    if (trace.steps.empty() && stage_.widening > 0) interpreter().for_each_start(go_on, {stage_.widening});
  } catch (const model::StartFault& fault) {
    trace.steps.push_back({std::nullopt, fault.state()});
  } catch (const model::MoveFault& fault) {
    trace.attempted = fault.action();
  } catch (const model::Fault&) {
    trace.attempted.reset();
  }
  return trace;
}

native::Request InstanceSearch::compiled_request(const Product& product, uint64_t depth) {
  native::Request request;
  request.game = {interpreter().shared_instance(), table().reach(), from_, product.turn && spec().impartial};
  depth = depth_limit(depth);
  if (depth != kNoLimit) request.depth = depth;
  if (stage_.states != kNoLimit) request.most_states = stage_.states;
  request.digest = options().digests;
  return request;
}

native::Options InstanceSearch::compiled_options(bool counts_shown) const {
  native::Options compiled = options().for_native();
  compiled.memory_bytes -= std::min(compiled.memory_bytes, context_.tables.bytes());
  if (compiled.symmetry == Symmetry::classes && !counts_shown) compiled.symmetry = Symmetry::automatic;
  return compiled;
}

// Compiled code finds its own starts, so it must come to the same ones.
bool InstanceSearch::can_compile() {
  why_interpreted_ = history_.refusal;
  if (options().interpret || !history_.refusal.empty()) return false;
  why_interpreted_ = "generated code cannot take just some of the starts";
  if (stage_.first_starts) return false;
  const bool takes_all_starts = stage_.states == kNoLimit || stage_.compiled_only;
  if (takes_all_starts && !holds_starts_) return true;
  return !starts().truncated && !starts().faulted && (starts().whole || !widened());
}

bool InstanceSearch::finishes_soon(const std::function<void()>& interpreted) {
  if (history_.interpreted >= tuning::kInterpreting || stage_.states >= kAlwaysCompiledStates ||
      options().forced_code)
    return false;
  const Work before = spent();
  const Deadline soon = deadline_.limited_to(tuning::kInterpreting - history_.interpreted);
  try {
    const Enforced enforced(soon);
    interpreted();
  } catch (const OutOfTime&) {
    if (!soon.expired()) throw;
  }
  history_.interpreted += spent() - before;
  const bool finished = !soon.expired();
  if (!finished) deadline_.enforce();
  return finished;
}

bool InstanceSearch::try_compiled(const std::function<bool()>& compiled) {
  const Stopwatch clock;
  bool done = false;
  try {
    done = compiled();
    if (stage_.states >= kAlwaysCompiledStates) why_interpreted_ = "generated code cannot decide this claim";
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    why_interpreted_ = history_.refusal = error.what();
    history_.compiler_failed = dynamic_cast<const native::CompilerFailure*>(&error) != nullptr;
  }
  context_.compiled.seconds += clock.seconds();
  return done;
}

void InstanceSearch::run(const std::function<void()>& interpreted, const std::function<bool()>& compiled) {
  if (can_compile()) {
    why_interpreted_.clear();
    if (finishes_soon(interpreted) || try_compiled(compiled)) return;
  }
  const Work before = spent();
  interpreted();
  history_.fallen_back += spent() - before;
}

}  // namespace pagoda::search
