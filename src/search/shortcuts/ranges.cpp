// Lowering gives each cell a range that holds all the starts, and that no move leaves without setting a mark.
// It folds away each mark that no state within the ranges can set. If none is left, the ranges are an
// invariant under which no rule faults. The loader has made payoffs, costs and permutations part of the
// rules, and the interpreter has listed the starts.
#include "search/shortcuts/ranges.hpp"

#include <random>

#include "native/lower/program.hpp"
#include "search/claims/claim_check.hpp"

namespace pagoda::search {
namespace {

constexpr Work kSampledPlay = 1500;
constexpr int kMostSampledMoves = 64;

void require_within_ranges(const native::Cells& cells, const model::State& state) {
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell].exists && !cells[cell].outer.contains(cells.value_in(state, cell)))
      throw InternalError("the interpreter plays to a state outside the cells' ranges");
  }
}

// The interpreter follows one random play, as far as a little work takes it.
void sample_play(const native::Program& program, const Deadline& deadline) {
  const Deadline soon = deadline.limited_to(kSampledPlay);
  model::Interpreter interpreter(program.game.instance);
  std::minstd_rand random;
  std::optional<model::State> next = program.starts.listed.front();
  try {
    const Enforced enforced(soon);
    for (int moves = 0; next && moves < kMostSampledMoves; ++moves) {
      const model::State state = *std::exchange(next, std::nullopt);
      size_t seen = 0;
      interpreter.for_each_move(state, [&](const model::Action& /*action*/, model::State&& target) {
        require_within_ranges(program.cells, target);
        if (random() % ++seen == 0) next = std::move(target);
        return true;
      });
      if (!next && !interpreter.declared_outcome(state)) interpreter.stuck_outcome(state);
    }
  } catch (const OutOfTime&) {
    deadline.enforce();
  } catch (const model::Fault&) {
    throw InternalError("the interpreter meets a fault that the cells' ranges rule out");
  }
}

}  // namespace

// Lists within lists are slow to lower, and their room is always a guess.
bool suits_ranges(const model::Spec& spec, const model::Claim& claim) {
  return claim.form == Form::well_formed &&
         std::ranges::none_of(spec.variables, [](const model::Variable& each) {
           const model::Type& type = each.domain->type;
           return type.element && type.element->is_collection();
         });
}

InstanceResult decide_by_ranges(ClaimCheck& check) {
  const native::Options options = check.search().compiled_options();
  const native::Request request{check.search().compiled_request({}).game};
  const native::Starts starts = native::find_starts(request.game, options.memory_bytes);
  if (!starts.all) throw Unsupported("there are starts outside the windows");
  const native::Program program(request, starts, {request.game.reach}, {}, options.tuning,
                                options.memory_bytes);
  // Every mark counts: a range that rests on guessed room, or on a window, proves nothing.
  if (program.marks != 0) throw Unsupported("the cells' ranges do not rule out a fault");
  if (program.within_windows != native::Circuit::yes) throw Unsupported("play may leave the windows");
  sample_play(program, check.search().deadline());
  return {.kind = InstanceResult::Kind::holds, .covered = {}};
}

}  // namespace pagoda::search
