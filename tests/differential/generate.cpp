#include "differential/generate.hpp"

#include "differential/oracle.hpp"
#include "elaborate/load.hpp"
#include "model/inspect.hpp"

namespace pagoda::differential {
namespace {

constexpr size_t claims_wanted = 3;
constexpr size_t most_candidates = 25;
constexpr int largest_fitted = 9;
constexpr Effort within_windows{0, 40, 4};

bool is_sensible(const Universe& universe) {
  bool moves = false;
  for (const World& world : universe.worlds) {
    if (world.faults) return false;
    moves = moves || world.positions.size() > world.starts ||
            (world.starts > 1 && !world.positions[world.starts - 1].edges.empty());
  }
  return moves;
}

// A claim about no start at all is an error, and tests nothing.
bool has_a_start(const model::SpecPtr& spec, const model::Claim& claim, const Universe& universe) {
  model::Claim none = claim;
  none.form = model::Form::initially;
  none.subject = std::make_shared<const model::Expr>();
  return judge(spec, none, universe) == Truth::no;
}

// The candidate with its `@` filled in; empty if it is false in the windows whatever that is.
std::string fitted(const model::SpecPtr& spec, const std::string& candidate, const Universe& universe,
                   bool must_hold) {
  const int last = candidate.find('@') == std::string::npos ? 0 : largest_fitted;
  for (int value = 0; value <= last; ++value) {
    std::string text = replace_all(candidate, "@", std::to_string(value));
    const model::SpecPtr extended = elaborate::extend(spec, text);
    const model::Claim& claim = extended->claims.back();
    if (claim.subject && !model::reads_of(*extended, claim.subject).state()) break;
    if (must_hold && judge(extended, claim, universe) == Truth::no) continue;
    return has_a_start(extended, claim, universe) ? text : "";
  }
  return "";
}

}  // namespace

std::string generate_spec(const Productions& family, uint64_t seed) {
  Random random(seed);
  Writer writer(family, random);
  std::string text;
  model::SpecPtr spec;
  Universe universe;
  // One spec in eight keeps its first rules, faulty or not.
  for (size_t tries = random.below(8) == 0 ? 1 : 10; tries > 0 && !is_sensible(universe); --tries) {
    text = "game Generated\n" + writer.write("rules") + "\n";
    spec = elaborate::load_text(text);
    universe = explore_universe(spec, within_windows);
  }
  for (size_t candidate = 0, kept = 0; candidate < most_candidates && kept < claims_wanted; ++candidate) {
    const std::string written = replace_all(writer.write("claim"), "%%", std::to_string(candidate));
    const std::string claim = fitted(spec, written, universe, random.below(12) > 0);
    if (claim.empty()) continue;
    text += claim + "\n";
    ++kept;
  }
  return text;
}

}  // namespace pagoda::differential
