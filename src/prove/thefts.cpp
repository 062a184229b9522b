#include "prove/thefts.hpp"

#include <algorithm>

#include "model/inspect.hpp"

namespace pagoda::prove {
namespace {

using Theft = std::vector<std::string>;

constexpr size_t thefts_at_a_glance = 2;
constexpr size_t most_corner_arguments = 3;
constexpr size_t most_guessed_openings = 12;

// An opening that changes little is at an end of each argument's range, or has no arguments.
std::vector<Theft> slight_openings(const model::Spec& spec, size_t most_arguments) {
  std::vector<Theft> found;
  for (const model::Move& move : spec.moves) {
    const size_t count = move.arguments.size();
    const auto is_range = [](const model::Binder& one) {
      return one.domain->kind == model::Domain::Kind::range;
    };
    if (move.player == 1U || count > most_arguments || !std::ranges::all_of(move.arguments, is_range))
      continue;
    // The least of one number takes the least; of a cell, it is more often the far corner.
    const size_t corners = size_t{1} << count;
    for (size_t i = 0; i < corners && found.size() < most_guessed_openings; ++i)
      found.push_back({"opening=" + move.name, "corner=" + std::to_string(count == 1 ? i : corners - 1 - i)});
  }
  return found;
}

bool reads_turn(const model::Spec& spec, const model::Block& block) {
  bool found = false;
  model::for_each_child(
      block, [&](const model::ExprPtr& expr) { found = found || model::reads_of(spec, expr).turn; });
  return found;
}

// Where a move does the same whoever makes it, the two games can be in one state. Else there may be marks.
std::vector<std::string> likenesses(const model::Spec& spec, bool is_hinted) {
  const auto is_personal = [&](const model::Move& move) {
    return move.player || reads_turn(spec, move.body);
  };
  const auto is_array = [](const model::Variable& variable) { return !variable.indices.empty(); };
  const auto names_cell = [](const model::Move& move) { return move.arguments.size() == 2; };
  if (std::ranges::none_of(spec.moves, is_personal)) return {"same"};
  if (!is_hinted && std::ranges::none_of(spec.variables, is_array)) return {};
  if (std::ranges::none_of(spec.moves, names_cell)) return {"swapped"};
  return {"swapped", "transposed"};
}

}  // namespace

std::vector<Theft> thefts(const evidence::Question& question, bool quick) {
  const model::Claim& claim = question.claim;
  if (claim.player != 0 || claim.strategy || claim.count) return {};
  const bool is_glance = quick && !claim.stealing;
  const model::Stealing hint = claim.stealing.value_or(model::Stealing{});
  std::vector<Theft> found;
  for (const std::string& likeness :
       hint.relation ? Theft{""} : likenesses(*question.spec, claim.stealing.has_value())) {
    const bool has_marks = likeness == "swapped" || likeness == "transposed";
    std::vector<Theft> openings;
    if (!hint.opening) openings = slight_openings(*question.spec, has_marks ? 0 : most_corner_arguments);
    openings.insert(likeness == "same" ? openings.end() : openings.begin(), Theft{});
    for (Theft& arguments : openings) {
      if (!likeness.empty()) arguments.push_back("like=" + likeness);
    }
    // Naming the copy spares the planner a search, so all openings are tried that way first.
    for (Theft arguments : likeness == "same" ? openings : std::vector<Theft>{}) {
      arguments.emplace_back("echo");
      found.push_back(arguments);
    }
    if (!is_glance || likeness != "same") found.insert(found.end(), openings.begin(), openings.end());
  }
  if (is_glance) found.resize(std::min(found.size(), thefts_at_a_glance));
  return found;
}

std::string advice_on_theft(const std::string& goal) {
  if (goal.ends_with("draw")) return "claim `never loses`, or first prove that no game is drawn";
  if (goal.starts_with("measure") || goal == "floor" || goal == "ends")
    return "first prove a `terminates` claim";
  if (goal == "otherwise") return "first prove that the other player never loses from those starts";
  return "name the opening, as in `stealing after m(1, 2)`, or say how the real state resembles the imagined "
         "one, as in `stealing where mine' <= yours`";
}

}  // namespace pagoda::prove
