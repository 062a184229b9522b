#include "native/stepper.hpp"

#include <mutex>
#include <numeric>

#include "native/code/kernel.hpp"

namespace pagoda::native {

struct Stepper::Parts {
  Parts(const Game& game, const Starts& found, const std::vector<Probe>& probes, int64_t guess,
        const Options& options, const Deadline& deadline)
      : starts(found),
        program(game, starts, probes, {game.reach, true}, guess, options.tuning, deadline),
        packing(program),
        kernel(program, packing, KernelUse::stepping, std::nullopt, deadline) {
    program.interpreter.set_deadline({});
    std::vector<std::vector<uint64_t>> all;
    for_each_start(program, packing,
                   [&](const uint64_t* state) { all.emplace_back(state, state + packing.words()); });
    std::sort(all.begin(), all.end());
    for (const std::vector<uint64_t>& state : all)
      packed_starts.insert(packed_starts.end(), state.begin(), state.end());
  }

  // Trouble is a fault only if the interpreter agrees.
  void require_fault(const std::function<void(model::Interpreter&)>& attempt) {
    const std::lock_guard lock(mutex);
    try {
      attempt(program.interpreter);
    } catch (const model::Fault&) {
      return;
    }
    throw Unsupported("a value does not fit a machine integer");
  }

  Starts starts;
  Program program;
  Packing packing;
  Kernel kernel;
  std::vector<uint64_t> packed_starts;
  std::mutex mutex;
};

Stepper::Stepper(const Game& game, const std::vector<model::ExprPtr>& expressions, const Options& options,
                 const Deadline& deadline) {
  model::Interpreter interpreter(game.instance, deadline);
  const Starts starts = find_starts(game, interpreter);
  std::vector<Probe> probes;
  probes.reserve(expressions.size());
  for (const model::ExprPtr& expr : expressions) probes.push_back({expr});
  // The caller cannot start again if a guess proves short, so the widest that compiles is taken.
  for (int64_t guess = int64_t{1} << 24; !parts_; guess >>= 12) {
    try {
      parts_ = std::make_unique<Parts>(game, starts, probes, 2 * guess, options, deadline);
    } catch (const Unsupported&) {
      deadline.enforce();
      if (guess == 1 || !Cells(game, starts, guess, interpreter).guessed()) throw;
    }
  }
}

Stepper::~Stepper() = default;

size_t Stepper::words() const { return parts_->packing.words(); }

const std::vector<uint64_t>& Stepper::starts() const { return parts_->packed_starts; }

bool Stepper::all_starts() const { return parts_->starts.all; }

void Stepper::pack(const model::State& state, uint64_t* packed) const { parts_->packing.pack(state, packed); }

model::State Stepper::unpack(const uint64_t* packed) const { return parts_->packing.unpack(packed); }

bool Stepper::within_windows(const uint64_t* packed) const {
  if (parts_->program.within_windows == Circuit::yes) return true;
  std::array<uint64_t, Packing::most_words> copy;
  std::copy_n(packed, words(), copy.begin());
  return parts_->kernel.sift(copy.data(), 1, copy.data()) == 1;
}

Stepper::Expansion Stepper::expand(const uint64_t* packed, std::vector<uint64_t>& successors) const {
  const Kernel& kernel = parts_->kernel;
  const size_t room = (parts_->program.most_moves + 1) * words();
  successors.resize(std::max(successors.size(), room + kernel.report_words));
  uint32_t count = 0;
  uint64_t marks = 0;
  kernel.expand(packed, 1, successors.data(), 0, &count, &marks, successors.data() + room);
  if ((marks & outgrown_mark) != 0) throw Unsupported("a value outgrew its place in a packed state");
  if ((marks & trouble_mark) != 0) {
    parts_->require_fault([&](model::Interpreter& interpreter) {
      try_all_moves(interpreter, unpack(packed), parts_->program.game.reach);
    });
    return {0, true, true, std::nullopt};
  }
  Expansion result = {count, false, (marks & open_mark) == 0, std::nullopt};
  if (count == 0 && parts_->program.interpreter.spec().players)
    result.outcome = static_cast<model::Outcome>(kernel.outcome(packed));
  return result;
}

std::optional<int64_t> Stepper::evaluate(size_t expression, const uint64_t* now, const uint64_t* next) const {
  const int64_t value = parts_->kernel.evaluate(expression, now, next ? next : now);
  if (value != -saturation) return value;
  parts_->require_fault([&](model::Interpreter& interpreter) {
    const model::State before = unpack(now);
    const model::State after = unpack(next ? next : now);
    interpreter.evaluate(*parts_->program.probes[expression].expr,
                         {&before, &after, parts_->starts.listed.data()});
  });
  return std::nullopt;
}

}  // namespace pagoda::native
