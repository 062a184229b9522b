#include "differential/generate.hpp"

#include "differential/budget.hpp"
#include "differential/edits.hpp"
#include "differential/oracle.hpp"
#include "elaborate/load.hpp"
#include "model/inspect.hpp"

namespace pagoda::differential {
namespace {

constexpr size_t most_candidates = 20;
constexpr int largest_fitted = 6;
constexpr Effort within_windows{0, 60, 4};
constexpr double drafting_seconds = 0.5;

bool is_sensible(const Universe& universe) {
  bool moves = false;
  for (const World& world : universe.worlds) {
    if (world.faults) return false;
    moves = moves || world.positions.size() > world.starts ||
            (world.starts > 1 && !world.positions[world.starts - 1].edges.empty());
  }
  return moves;
}

class Draft {
 public:
  Draft(const Productions& family, uint64_t seed) : random_(seed), writer_(family, random_) {}

  model::SpecPtr finish() {
    // One spec in ten keeps its first rules, faulty or not.
    for (size_t tries = random_.below(10) == 0 ? 1 : 10; tries > 0 && !is_sensible(universe_); --tries) {
      text_ = "game Generated\n" + writer_.write("rules") + "\n";
      rules_ = elaborate::load_text(text_);
      universe_ = explore_universe(rules_, within_windows, budget_.deadline());
    }
    const size_t claims_wanted = random_.below(5) == 0 ? 3 : 1;
    for (size_t candidate = 0; candidate < most_candidates && claims_ < claims_wanted; ++candidate)
      add_if_fitting(replace_all(writer_.write("claim"), "%%", std::to_string(candidate)),
                     random_.below(16) > 0);
    const model::SpecPtr spec = elaborate::load_text(text_);
    return random_.below(5) == 0 ? slightly_changed(spec) : spec;
  }

 private:
  Truth truth_of(const model::SpecPtr& spec, const model::Claim& claim) const {
    return judge(spec, claim, universe_, budget_.deadline());
  }

  // A claim about no start at all is an error, and one that ignores the state tests little.
  bool says_something(const model::SpecPtr& spec, const model::Claim& claim) const {
    if (claim.subject && !model::reads_of(*spec, claim.subject).state()) return false;
    model::Claim none = claim;
    none.form = model::Form::initially;
    none.subject = std::make_shared<const model::Expr>();
    return truth_of(spec, none) == Truth::no;
  }

  // With the least `@`, if any, for which the windows do not belie what the candidate's claims expect.
  void add_if_fitting(const std::string& candidate, bool must_hold) {
    const int last = candidate.find('@') == std::string::npos ? 0 : largest_fitted;
    for (int value = 0; value <= last; ++value) {
      const std::string text = replace_all(candidate, "@", std::to_string(value));
      const model::SpecPtr spec = elaborate::extend(rules_, text);
      const auto first = spec->claims.begin() + 1;
      const auto is_belied = [&](const model::Claim& claim) {
        return truth_of(spec, claim) == (claim.expected == model::Verdict::refuted ? Truth::yes : Truth::no);
      };
      if (must_hold && std::any_of(first, spec->claims.end(), is_belied)) continue;
      if (!std::all_of(first, spec->claims.end(),
                       [&](const auto& claim) { return says_something(spec, claim); }))
        return;
      text_ += text + "\n";
      claims_ += spec->claims.size() - 1;
      return;
    }
  }

  // A claim that was provable, with its hints, becomes one that is nearly so.
  model::SpecPtr slightly_changed(const model::SpecPtr& spec) {
    const std::vector<Edit> edits = mutations(*spec);
    try {
      return edits.empty() ? spec
                           : elaborate::load_text(edits[random_.below(edits.size())].applied_to(text_));
    } catch (const InputError&) {
      return spec;
    }
  }

  Random random_;
  Writer writer_;
  CpuBudget budget_{drafting_seconds};
  std::string text_;
  model::SpecPtr rules_;
  Universe universe_;
  size_t claims_ = 0;
};

}  // namespace

model::SpecPtr generate_spec(const Productions& family, uint64_t seed) {
  return Draft(family, seed).finish();
}

}  // namespace pagoda::differential
