#include "discover/sampling/probe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "elaborate/load.hpp"

namespace pagoda::discover {

// Phrases are loaded together, as the subjects of claims. States mean the same in the extended spec.
struct Probe::Batch {
  const Samples& samples;
  model::SpecPtr spec;
  std::unordered_map<size_t, std::unique_ptr<model::Interpreter>> interpreters = {};

  model::Interpreter& interpreter(size_t world) {
    std::unique_ptr<model::Interpreter>& known = interpreters[world];
    if (!known) {
      const model::Values& parameters = samples.worlds()[world].rules->instance().parameters;
      known = std::make_unique<model::Interpreter>(model::instantiate(spec, parameters), samples.deadline());
    }
    return *known;
  }
};

void Probe::load(const Samples& samples, const std::vector<Phrase>& phrases, const std::string& form,
                 size_t begin, size_t end, std::vector<Probe>& probes) {
  if (begin == end) return;
  samples.deadline().enforce();
  std::string text;
  for (size_t i = begin; i < end; ++i) {
    const std::string name = fresh_name(*samples.spec(), fmt::format("probe{}", i));
    text +=
        replaced(fmt::format("{}\nclaim $: {} ({})\n", phrases[i].helper, form, phrases[i].text), "$", name);
  }
  model::SpecPtr spec;
  if (survives([&] { spec = elaborate::extend(samples.spec(), text); })) {
    const auto batch = std::make_shared<Batch>(Batch{samples, spec});
    for (size_t i = begin; i < end; ++i) {
      probes[i].batch_ = batch;
      probes[i].expr_ = spec->claims[spec->claims.size() - (end - i)].subject;
    }
  } else if (end - begin > 1) {
    load(samples, phrases, form, begin, (begin + end) / 2, probes);
    load(samples, phrases, form, (begin + end) / 2, end, probes);
  }
}

std::vector<Probe> Probe::conditions(const Samples& samples, const std::vector<Phrase>& phrases) {
  std::vector<Probe> probes(phrases.size());
  load(samples, phrases, "always", 0, phrases.size(), probes);
  return probes;
}

std::vector<Probe> Probe::numbers(const Samples& samples, const std::vector<Phrase>& phrases) {
  std::vector<Probe> probes(phrases.size());
  load(samples, phrases, "nonincreasing", 0, phrases.size(), probes);
  return probes;
}

const std::optional<model::Number>& Probe::at(size_t point) const {
  const auto [entry, is_new] = values_.try_emplace(point);
  std::optional<model::Number>& value = entry->second;
  if (is_new && expr_) {
    const Point& here = batch_->samples.point(point);
    const model::Moment moment{&here.state, nullptr, &batch_->samples.point(here.start).state};
    survives([&] { value = batch_->interpreter(here.world).evaluate(*expr_, moment).number(); });
  }
  return value;
}

bool Probe::holds_at_all(const std::vector<size_t>& points) const {
  const auto holds = [&](size_t point) { return holds_at(point); };
  // Neighbouring points are alike, so a false guess fails sooner on a spread of them.
  const std::vector<size_t> few = spread(points, 12);
  return std::all_of(few.begin(), few.end(), holds) && std::all_of(points.begin(), points.end(), holds);
}

std::vector<Phrase> as_phrases(const Texts& texts) {
  std::vector<Phrase> phrases;
  phrases.reserve(texts.size());
  for (const std::string& text : texts) phrases.push_back({text});
  return phrases;
}

}  // namespace pagoda::discover
