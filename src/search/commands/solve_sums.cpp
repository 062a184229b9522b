#include "search/scope/instances.hpp"
#include "search/scope/unwindowed.hpp"
#include "search/sums.hpp"
#include "sums/appraise.hpp"

namespace pagoda::search {
namespace {

using evidence::Sums;

constexpr size_t kStartsSummed = 20;
constexpr Work kValuingAWholeBoard = 2e6;
constexpr Work kListingSequences = 1e6;
constexpr Work kGraphAfterSums = 12e6;
constexpr Work kSumming = 16e6;

bool may_sum(const model::Spec& spec, const Options& options) {
  return sums::is_normal_play(spec) && options.for_native().tuning.sums;
}

// False if sums do not apply, or pass a limit. The search of the graph reports any fault.
bool comes_off(const Deadline& limit, const std::function<void()>& step) try {
  const Enforced enforced(limit);
  limit.enforce();
  step();
  return true;
} catch (const Unsupported&) {
  return false;
} catch (const model::Fault&) {
  return false;
} catch (const std::bad_alloc&) {
  return false;
}

// `spare` is for values that are only nice to have, since another search would find the winner sooner.
Sums sums_at(const model::InstancePtr& instance, const std::vector<model::State>& positions,
             const Options& options, const Deadline& deadline, const Deadline& spare) {
  Sums result{instance->parameters};
  std::optional<sums::Sum> sum;
  const auto set_up = [&] { sum.emplace(unwindowed(instance), options.memory_bytes); };
  if (positions.empty() || !comes_off(deadline, set_up)) return result;
  comes_off(deadline.limited_to(kListingSequences), [&] { result.sequences = sums::sequences_of(*sum); });
  const bool is_promising = comes_off(deadline, [&] { sum->insist_on_parts(positions[0]); });
  if (!is_promising && sum->is_impartial()) return result;
  result.has_all_starts = comes_off(is_promising ? deadline : spare, [&] {
    for (const model::State& state : positions) result.positions.push_back(sums::appraise(*sum, state));
    for (evidence::SummedPosition& summed : result.positions) sums::add_moves(*sum, summed);
  });
  return result;
}

bool is_answered(const Sums& sums) { return !sums.positions.empty() && sums.positions.back().moves; }

bool stand_in(evidence::Solution& solution, const Sums& sums) {
  evidence::Exploration& exploration = solution.exploration;
  const bool is_known = !solution.positions.empty() && solution.positions[0].outcome;
  if (exploration.fault || !is_answered(sums) || (is_known && !exploration.hit_limit)) return false;
  if (!is_known) solution.positions = mapped(sums.positions, &evidence::SummedPosition::position);
  exploration.hit_limit = exploration.hit_limit && !sums.has_all_starts;
  exploration.remark = "solved as a sum of games, without counting all the positions";
  return !is_known;
}

}  // namespace

std::vector<Sums> solve_sums(const model::SpecPtr& spec, const model::Settings& settings,
                             const Options& options, const Deadline& deadline) {
  if (!may_sum(*spec, options)) return {};
  const Deadline limit = deadline.limited_to(kSumming);
  const Deadline spare = limit.limited_to(kValuingAWholeBoard);
  Instances instances;
  if (!comes_off(limit, [&] { instances = instances_of(spec, {settings}); }) || instances.too_many) return {};
  return mapped(instances.list, [&](const model::InstancePtr& instance) {
    std::vector<model::State> starts;
    bool has_more = false;
    const auto keep = [&](const model::State& start) {
      has_more = starts.size() == kStartsSummed;
      if (!has_more) starts.push_back(start);
      return !has_more;
    };
    if (!comes_off(limit, [&] { model::Interpreter(instance).for_each_start(keep); })) starts.clear();
    Sums sums = sums_at(instance, starts, options, limit, spare);
    sums.has_all_starts = sums.has_all_starts && !has_more;
    for (evidence::SummedPosition& summed : sums.positions) summed.position.is_start = true;
    return sums;
  });
}

Sums solve_sum(const model::InstancePtr& instance, const model::State& position, const Options& options,
               const Deadline& deadline) {
  if (!may_sum(*instance->spec, options)) return {instance->parameters};
  const Deadline limit = deadline.limited_to(kSumming);
  return sums_at(instance, {position}, options, limit, limit.limited_to(kValuingAWholeBoard));
}

Deadline deadline_for_graph(const std::vector<Sums>& sums, const Options& options, const Deadline& deadline) {
  return !options.labels_all && !sums.empty() && std::ranges::all_of(sums, &Sums::has_all_starts)
             ? deadline.limited_to(kGraphAfterSums)
             : deadline;
}

void complete(std::vector<evidence::Solution>& solutions, const std::vector<Sums>& sums) {
  for (const Sums& own : sums) {
    const auto is_its = [&](const evidence::Solution& one) {
      return one.exploration.parameters == own.parameters;
    };
    auto solution = std::ranges::find_if(solutions, is_its);
    if (solution == solutions.end() && is_answered(own)) {
      solution = solutions.emplace(solutions.end());
      solution->exploration.parameters = own.parameters;
    }
    if (solution != solutions.end()) stand_in(*solution, own);
  }
}

void complete(evidence::SolvedStart& solved, const Sums& sums) {
  if (!stand_in(solved.solution, sums)) return;
  solved.moves = sums.positions[0].moves.value();
  solved.all_moves = true;
}

}  // namespace pagoda::search
