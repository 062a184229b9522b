#include <utility>

#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

// Up to here the interpreter finds the refutation, so that it is the same with and without a compiler.
constexpr uint64_t kInterpretedRefutationStates = 40'000;

constexpr uint64_t kProbedStates = uint64_t{1} << 21;

bool is_small(const InstanceSearch& search) {
  return !search.options().forced_code && search.stage().states < kInterpretedRefutationStates;
}

// Nothing is hidden and nothing refuted, so the interpreter would come to just the same.
bool is_clear_cut(const InstanceResult& result) {
  const Covered& covered = result.covered;
  return result.kind != InstanceResult::Kind::refuted && covered.stop == Stop::exhausted &&
         !covered.cut_off && covered.all_moves;
}

}  // namespace

std::optional<model::Outcome> outcome_of(native::Worth worth) {
  if (worth == native::Worth::hidden) return std::nullopt;
  if (worth == native::Worth::drawn) return model::Outcome::draw;
  return worth == native::Worth::won ? model::Outcome::win : model::Outcome::loss;
}

InstanceResult decide_game(ClaimCheck& check, InstanceResult (*interpreted)(ClaimCheck&),
                           const std::function<bool(native::Request&)>& prepare, CompiledJudge judge) {
  InstanceResult result;
  InstanceSearch& search = check.search();
  const auto compiled = [&] {
    if (is_small(search) && std::exchange(search.history().probed, true)) return false;
    native::Request request = search.compiled_request({});
    if (is_small(search)) request.most_states = kProbedStates;
    if (request.depth || !prepare(request)) return false;
    native::Solved solved(request, search.compiled_options(), search.deadline());
    const Covered covered = search.covered(solved.survey());
    const bool finished = covered.stop == Stop::exhausted && !covered.fault;
    result = finished ? judge(check, solved, covered) : InstanceResult::unrefuted(covered, false, false);
    return !is_small(search) || is_clear_cut(result);
  };
  search.run([&] { result = interpreted(check); }, compiled);
  return result;
}

}  // namespace pagoda::search
