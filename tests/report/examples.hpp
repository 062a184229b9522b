#pragma once

#include "elaborate/load.hpp"
#include "model/describe.hpp"
#include "model/interpreter.hpp"
#include "report/report.hpp"

// Results put together by hand, so that these tests do not depend on what any engine finds.
namespace pagoda::report::examples {

inline evidence::Trace play(const model::SpecPtr& spec, const std::vector<std::string>& moves,
                            const model::Values& parameters = {}) {
  model::Interpreter interpreter(model::instantiate(spec, parameters));
  evidence::Trace trace{parameters, {}};
  interpreter.for_each_start([&](const model::State& start) {
    trace.steps.push_back({std::nullopt, start});
    return false;
  });
  for (const std::string& move : moves) {
    const model::Action action = model::parse_action(*spec, move).value();
    trace.steps.push_back({action, interpreter.play(trace.steps.back().state, action).value()});
  }
  return trace;
}

// Of the spec's last claim.
inline evidence::SpecResult result(const model::SpecPtr& spec, model::Verdict verdict,
                                   std::optional<evidence::Trace> trace = {}) {
  evidence::SpecResult whole;
  whole.file = spec->source->path;
  whole.spec = spec;
  evidence::ClaimResult& claim = whole.claims.emplace_back();
  claim.claim = spec->claims.size() - 1;
  claim.finding.verdict = verdict;
  claim.finding.method = "search";
  claim.finding.scope = "N in 1..3";
  claim.finding.trace = std::move(trace);
  return whole;
}

// Two lamps are lit, one by one. `lit` is what `show` draws for one.
inline evidence::SpecResult lamps(const std::string& lit = "#", const std::string& path = "lamps.pgd") {
  const model::SpecPtr spec = elaborate::load_text(R"(game Lamps
var on[0..2, 0..1]: bool = false
move light(x in 0..2, y in 0..1) when not on[x, y] { on[x, y] = true }
show(x in 0..2, y in 0..1): if on[x, y] then ")" + lit +
                                                       R"(" else "."
def glow = count(x in 0..2, y in 0..1: on[x, y])
claim dim: always glow < 2
)",
                                                   path);
  return result(spec, model::Verdict::refuted, play(spec, {"light(0, 1)", "light(2, 0)"}));
}

inline bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace pagoda::report::examples
