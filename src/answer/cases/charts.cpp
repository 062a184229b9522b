// The figures of a puzzle that is too large for the interpreter to walk.
#include "answer/cases/readings.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"
#include "search/figures/figures.hpp"

namespace pagoda::answer {
namespace {

std::optional<Number> extreme_in(const native::Chart& chart, const model::Claim& claim,
                                 model::Interpreter& rules) {
  std::optional<Number> best;
  for (search::Node node = 0; node < chart.size(); ++node) {
    const model::State state = chart.state(node);
    const Number value = rules.evaluate(*claim.subject, {&state}).number();
    if (!best || (claim.form == Form::greatest ? value > *best : value < *best)) best = value;
  }
  return best;
}

std::optional<Number> figure_of_plays(native::Chart chart, const model::Claim& claim) try {
  const auto no_play = [](const auto&...) { return evidence::Trace(); };
  const search::Plays plays(std::move(chart), no_play, true);
  return (claim.form == Form::plays ? search::number_of_plays(plays, claim.subject != nullptr)
                                    : search::LongestPlays(plays).from(0))
      .known();
} catch (const search::ClaimFault&) {
  return std::nullopt;
}

}  // namespace

bool is_read_from_a_chart(const model::Spec& spec, const model::Claim& claim) {
  if (spec.players || model::reads_of(spec, claim.subject).start) return false;
  return claim.form == Form::longest
             ? !has_free_start(spec)
             : is_in(claim.form, std::array{Form::greatest, Form::least, Form::plays});
}

Cases read_chart(const model::Claim& claim, const model::InstancePtr& instance,
                 const search::Options& options, const Deadline& deadline) try {
  const bool is_extreme = claim.form == Form::greatest || claim.form == Form::least;
  const model::ExprPtr goal =
      claim.subject && !is_extreme ? claim.subject : discover::literal(elaborate::bool_type, 0).expr();
  native::Options compiled;
  compiled.threads = options.threads;
  compiled.memory_bytes = options.memory_bytes;
  auto [survey, chart] = native::chart({.game = {instance}}, goal, compiled, deadline);
  if (!chart || !survey.complete() || chart->start_count == 0) return {};
  model::Interpreter rules(instance, deadline);
  const std::optional<Number> figure =
      is_extreme ? extreme_in(*chart, claim, rules) : figure_of_plays(std::move(*chart), claim);
  if (!figure) return {};
  return {
      {{instance, level_of(claim) == Level::instance ? model::State() : instance->fixed_start, {*figure}}},
      true};
} catch (const std::bad_alloc&) {
  return {};  // the smaller instances may yet give a formula
}

}  // namespace pagoda::answer
