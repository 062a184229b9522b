#include "answer/cases/readings.hpp"
#include "sums/claims.hpp"

namespace pagoda::answer {

Cases read_by_sums(const model::Claim& claim, const std::vector<model::InstancePtr>& instances,
                   const Effort& effort) try {
  constexpr size_t kMostStarts = 10'000;
  Cases cases{{}, true};
  for (const model::InstancePtr& instance : instances) {
    if (claim.form != Form::wins || !sums::suits(*instance->spec, claim) || effort.search.interpret)
      return {};
    const Enforced enforced(effort.deadline);
    std::vector<model::State> starts;
    const auto keep = [&](const model::State& start) {
      starts.push_back(start);
      return cases.list.size() + starts.size() <= kMostStarts;
    };
    const bool is_summed = discover::survives([&] {
      if (model::Interpreter(instance).for_each_start(keep, {}, claim.from) != model::Coverage::all)
        throw Unsupported("the starts are too many");
      sums::Sum sum(instance, effort.search.memory_bytes);
      if (!starts.empty()) sum.insist_on_parts(starts.front());
      for (const model::State& start : starts)
        cases.list.push_back(
            {instance, start, {model::Value::boolean(sum.mover_wins(start) == (claim.player == 0))}});
    });
    if (!is_summed) return {};
  }
  return cases;
} catch (const std::bad_alloc&) {
  return {};
}

}  // namespace pagoda::answer
