#include "native/engine/context.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "replay/blame.hpp"

namespace pagoda::native {
namespace {

constexpr size_t next_words_in_a_batch = 2048;
constexpr uint64_t cost_of_a_piece = uint64_t{1} << 21;
constexpr uint64_t cost_worth_sharing = uint64_t{1} << 18;
constexpr uint64_t unrolled_for_classes = 200'000;
constexpr double seconds_between_reports = 0.1;

// Symmetries are found only among unrolled rules.
MoveStyle style_for(const Request& request, const Options& options) {
  MoveStyle style = {request.game.reach};
  if (options.symmetry == Symmetry::classes) style.most_size = unrolled_for_classes;
  return style;
}

Tuning tuning_for(const Options& options) {
  Tuning tuning = options.tuning;
  if (options.symmetry == Symmetry::classes) tuning.unrolling = tuning.binders = tuning.inlining = true;
  return tuning;
}

}  // namespace

uint64_t Oracle::marks_of(const model::State& state, const evidence::Step* move) {
  const model::Moment moment = {&state, move ? &move->state : nullptr, program_.starts.listed.data()};
  uint64_t marks = 0;
  for (size_t index = 0; index < program_.probes.size(); ++index) {
    const Watch& probe = program_.probes[index];
    if (probe.on_moves != (move != nullptr)) continue;
    if (move && probe.after) {
      if (move->action->move != probe.after->move) continue;
      interpreter_.bind(probe.after->arguments, move->action->arguments);
    }
    try {
      if (interpreter_.holds(probe.condition, moment) != probe.negated) marks |= match_mark(index);
    } catch (const model::Fault&) {
      marks |= fault_mark(index);
    }
  }
  return marks;
}

uint64_t Oracle::inspect(const model::State& state) { return marks_of(state, nullptr); }

Oracle::Expansion Oracle::expand(const model::State& state) {
  Expansion result;
  const auto keep = [&](const model::Action& action, model::State&& next) {
    spend(2);  // it is kept, packed and compared
    Move& move = result.moves.emplace_back(Move{{action, std::move(next)}});
    move.marks = marks_of(state, &move.step);
    result.marks |= move.marks;
    return true;
  };
  try {
    if (interpreter_.for_each_move(state, keep, program_.game.reach) != model::Coverage::all) {
      result.marks |= open_mark;
    } else if (result.moves.empty()) {
      result.end = interpreter_.declared_outcome(state);
      if (!result.end) result.end = interpreter_.stuck_outcome(state);
    }
  } catch (const model::Fault&) {
    result.marks |= trouble_mark;
  }
  return result;
}

model::Number Oracle::payoff(const model::State& state) {
  return interpreter_.evaluate(*interpreter_.spec().payoff, {&state}).number();
}

bool Oracle::is_start(const model::State& state) {
  return interpreter_.is_start(state) && interpreter_.holds(program_.game.from, {&state, nullptr, &state});
}

bool Oracle::within_windows(const model::State& state) {
  return interpreter_.within_windows(state, program_.game.reach);
}

void Oracle::disagree(const model::State& state, std::string_view about) const {
  const model::Instance& instance = interpreter_.instance();
  const std::string parameters = model::describe_parameters(*instance.spec, instance.parameters);
  throw InternalError(
      fmt::format("generated code and the interpreter disagree about {}, in the state with {}{}{}", about,
                  parameters.empty() ? "" : parameters + ", ", replay::state_text(instance, state),
                  instance.spec->players ? ", " + player_name(*instance.spec, state.turn) + " to move" : ""));
}

Context::Context(const Request& request, const Starts& starts, const Plan& plan, const Options& options,
                 const Deadline& deadline)
    : plan(plan),
      options(options),
      deadline(deadline),
      budget(options.memory_bytes, options.tuning.huge_pages),
      program(request, starts, style_for(request, options), plan.guess, tuning_for(options),
              options.memory_bytes),
      packing(program),
      words(packing.words()),
      workers(threads_for(program, options)),
      reference_(request.reference ? request.reference : request.game.instance),
      buffers_(workers.count()) {
  if (request.watches.size() > most_watched)
    throw Unsupported("there are too many conditions to watch at once");
  if (program.circuit.has_heap()) budget.charge(workers.count() * heap_bytes);
  uint64_t cost = program.cost;
  for (const Term& term : program.probe_terms) cost = capped_sum(cost, program.circuit[term.value].cost);
  piece_ =
      std::clamp<uint64_t>(cost_of_a_piece / cost, 1, options.tuning.force_threads ? 1 : most_in_a_batch);
}

const Kernel& Context::kernel() {
  if (!kernel_) kernel_.emplace(program, packing, strides, deadline);
  return *kernel_;
}

bool Context::is_worth_sharing(uint64_t states) const {
  return workers.count() > 1 &&
         (options.tuning.force_threads || capped_product(states, program.cost) >= cost_worth_sharing);
}

void Context::pulse(size_t worker) {
  deadline.enforce();
  if (worker != 0 || !options.progress || stopwatch_.seconds() < progress.seconds + seconds_between_reports)
    return;
  progress.seconds = stopwatch_.seconds();
  progress.memory_bytes = budget.used();
  options.progress(progress);
}

Oracle& Context::oracle(size_t worker) {
  std::unique_ptr<Oracle>& own = buffers_[worker].oracle;
  if (!own) own = std::make_unique<Oracle>(program, reference_, deadline);
  return *own;
}

// Gives the interpreter's marks to each state where a probe met trouble. Returns all the marks together.
uint64_t Context::settle(size_t worker, const uint64_t* states, size_t count, uint64_t* marks,
                         bool on_moves) {
  // A symmetry keeps the circuits, which says nothing of the states in which they have no value.
  if (symmetries && options.symmetry == Symmetry::classes)
    throw Unsupported("a condition may differ within a class of states");
  if (symmetries) {
    Plan plain = plan;
    plain.symmetry = false;
    throw Restart(plain);
  }
  uint64_t all = 0;
  for (size_t i = 0; i < count; all |= marks[i++]) {
    if ((marks[i] & fault_marks) == 0 || (marks[i] & unfinished_marks) != 0) continue;
    const model::State state = packing.unpack(states + i * words);
    marks[i] = on_moves ? oracle(worker).expand(state).marks : oracle(worker).inspect(state);
    if ((marks[i] & trouble_mark) != 0) oracle(worker).disagree(state, "a fault of the rules");
  }
  return all;
}

uint64_t Context::inspect(size_t worker, const uint64_t* states, size_t count, uint64_t* marks) {
  const uint64_t all = kernel_->inspect(states, count, marks);
  return (all & fault_marks) == 0 ? all : settle(worker, states, count, marks, false);
}

Batch Context::expand_some(size_t worker, const uint64_t* states, size_t count) {
  std::vector<uint64_t>& report = buffers_[worker].report;
  if (report.empty()) report.resize(kernel_->report_words);
  return expand_into(worker, states, count, report);
}

Batch Context::expand_into(size_t worker, const uint64_t* states, size_t count,
                           std::vector<uint64_t>& report) {
  Buffers& own = buffers_[worker];
  const size_t room = next_words_in_a_batch / words;
  if (own.marks.empty()) {
    own.next = Pages(budget, (room + program.most_moves + 1) * words * sizeof(uint64_t));
    own.ends.resize(most_in_a_batch);
    own.marks.resize(most_in_a_batch);
  }
  auto* const next = own.next.as<uint64_t>();
  count = kernel_->expand(states, std::min(count, most_in_a_batch), next, room, own.ends.data(),
                          own.marks.data(), report.data());
  uint64_t all = report[0];
  if ((all & fault_marks) != 0) all = settle(worker, states, count, own.marks.data(), true);
  return {states, count, next, own.ends.data(), own.marks.data(), all};
}

Successors Context::successors(const uint64_t* state) {
  // What the search has played is in the report, so this has one of its own.
  std::vector<uint64_t> report(kernel_->report_words);
  const Batch batch = expand_into(0, state, 1, report);
  return {{batch.next, batch.next + batch.next_count() * words}, batch.all_marks};
}

void Context::expand(size_t worker, const uint64_t* states, size_t count, const BatchVisitor& visit) {
  for (size_t done = 0; done < count;) {
    const Batch batch = expand_some(worker, states + done * words, count - done);
    moves_made += batch.next_count();
    visit(worker, batch);
    done += batch.count;
  }
}

std::vector<bool> Context::moves_played() const {
  std::vector<bool> played(program.interpreter.spec().moves.size());
  for (const Buffers& own : buffers_) {
    for (size_t move = 0; move < played.size() && !own.report.empty(); ++move) {
      if ((own.report[1 + move / 64] >> move % 64 & 1) != 0) played[move] = true;
    }
  }
  return played;
}

void Context::canonicalise(uint64_t* states, size_t count) const {
  if (program.cells.turn_marks_passes()) {
    const Field& turn = packing[program.cells.turn().value()];
    for (size_t i = 0; i < count; ++i) turn.set(states + i * words, 0);
  }
  if (symmetries) symmetries->canonicalise(states, count);
}

void Context::scan(const Level& level, bool together, const StatesVisitor& visit) {
  if (level.size() == 1 && level[0].count <= piece_) {  // a long thin search has millions of these
    visit(0, level[0].records, level[0].count);
    return;
  }
  std::vector<size_t> pieces_before = {0};
  pieces_before.reserve(level.size() + 1);
  for (const Run& run : level)
    pieces_before.push_back(pieces_before.back() + (run.count + piece_ - 1) / piece_);
  workers.run(pieces_before.back(), together, [&](size_t worker, size_t piece) {
    pulse(worker);
    const auto run =
        static_cast<size_t>(std::ranges::upper_bound(pieces_before, piece) - pieces_before.begin()) - 1;
    const size_t first = (piece - pieces_before[run]) * piece_;
    visit(worker, level[run].records + first * words, std::min(piece_, level[run].count - first));
  });
}

uint64_t Context::weight(const uint64_t* state) const { return weighs() ? symmetries->class_size(state) : 1; }

}  // namespace pagoda::native
