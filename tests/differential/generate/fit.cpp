#include "differential/generate/fit.hpp"

#include <map>

#include "differential/naive/games.hpp"

namespace pagoda::differential {
namespace {

using naive::Declaration;
using naive::Value;
using naive::Values;
using naive::World;

constexpr size_t most_listed_values = 24;

void add_to_list(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

class Fitter {
 public:
  Fitter(const naive::Program& rules, const naive::Universe& universe, int64_t steps, Random& random)
      : rules_(rules), worlds_(universe.worlds), steps_(steps), random_(random) {}

  // Empty if there is nothing to put.
  std::string fill(const std::string& mark, const std::string& inside) {
    if (mark == "count") return counts(inside);
    if (mark == "play") return play();
    if (mark == "map") return map();
    const naive::Program program = rules_.extended("claim probe: " + inside);
    const syntax::Claim& probe = program.all(Declaration::Kind::claim).back()->claim;
    if (mark == "grundy") return grundy_table(program, probe);
    Values values;
    for (const World& world : worlds_) {
      const bool by_result = mark == "lost" || mark == "won";
      const naive::Winners winners = by_result ? naive::solve(world) : naive::Winners();
      for (const auto& [position, value] : naive::observe(program, probe, world, steps_)) {
        const size_t mover = world.positions[position].state.turn;
        if (!by_result || winners[position] == (mark == "won" ? mover : 1 - mover)) values.push_back(value);
      }
    }
    values = naive::distinct(std::move(values));
    if (values.empty()) return "";
    if (mark == "one") return rules_.text_of(random_.among(values));
    if (mark == "most") return rules_.text_of(values.back());
    if (values.size() > most_listed_values) return "";
    if (values.size() > 1 && random_.one_in(5))
      values.erase(values.begin() + static_cast<ptrdiff_t>(random_.below(values.size())));
    return rules_.text_of(Value::holding(Value::Kind::bag, values));
  }

 private:
  // `claim` is the whole text, with 0 for the count.
  std::string counts(const std::string& claim) {
    const naive::Program program = rules_.extended(claim);
    const syntax::Claim& counted = program.all(Declaration::Kind::claim).back()->claim;
    const naive::Declarations& parameters = rules_.all(Declaration::Kind::parameter);
    const size_t wrong = random_.below(3 * worlds_.size() + 1);
    std::vector<std::pair<std::string, int64_t>> cases;
    for (const World& world : worlds_) {
      const std::optional<int64_t> count = naive::judge_form(program, counted, world, steps_).measured;
      if (!count) continue;
      std::string condition;
      for (size_t place = 0; place < parameters.size(); ++place) {
        condition += (place == 0 ? "" : " and ") + parameters[place]->name.text +
                     " == " + rules_.text_of(world.instance.parameters[place]);
      }
      cases.emplace_back(condition, *count + (cases.size() != wrong ? 0 : (random_.one_in(2) ? 1 : -1)));
    }
    if (cases.empty()) return "";
    std::string text = "(";
    for (const auto& [condition, count] : cases) {
      if (count != cases.back().second)
        text += "if " + condition + " then " + std::to_string(count) + " else ";
    }
    return text + std::to_string(cases.back().second) + ")";
  }

  std::string grundy_table(const naive::Program& program, const syntax::Claim& probe) {
    std::map<int64_t, Values> keys;
    for (const World& world : worlds_) {
      const std::vector<std::optional<int64_t>> values = naive::grundy_values(world);
      for (const auto& [position, key] : naive::observe(program, probe, world, steps_)) {
        if (const int64_t value = values[position].value_or(0); value > 0) keys[value].push_back(key);
      }
    }
    std::string text = "(";
    for (const auto& [value, found] : keys) {
      text += "if " + std::string(probe.subject ? probe.subject->span.text() : "") + " in " +
              rules_.text_of(Value::holding(Value::Kind::bag, naive::distinct(found))) + " then " +
              std::to_string(value) + " else ";
    }
    return text + "0)";
  }

  std::string play() {
    const World& world = random_.among(worlds_);
    if (world.starts == 0) return "";
    std::string text;
    const World::Position* here = &world.positions[random_.below(world.starts)];
    for (size_t left = 1 + random_.below(3); left > 0 && !here->edges.empty(); --left) {
      const World::Edge& edge = random_.among(here->edges);
      const Values& arguments = edge.action.arguments;
      add_to_list(
          text, edge.action.move->name.text +
                    (arguments.empty() ? "" : rules_.text_of(Value::holding(Value::Kind::tuple, arguments))));
      here = &world.positions[edge.target];
    }
    return text;
  }

  // Each parameter and variable to its namesake, but for an int now and then.
  std::string map() {
    std::string text;
    for (const Declaration* parameter : rules_.all(Declaration::Kind::parameter))
      add_to_list(text, parameter->name.text + " = " + parameter->name.text);
    const World& world = worlds_[0];
    const naive::Declarations& variables = rules_.all(Declaration::Kind::variable);
    if (world.starts == 0) return "";
    for (size_t place = 0; place < variables.size(); ++place) {
      std::string indices;
      for (size_t index = 0; index < world.instance.layouts[place].indices.parts.size(); ++index)
        add_to_list(indices, "i" + std::to_string(index));
      const std::string cell = variables[place]->name.text + (indices.empty() ? "" : "[" + indices + "]");
      const Values& cells = world.positions[0].state.variables[place].items();
      const bool is_bent = !cells.empty() && cells[0].is_integer() && random_.one_in(6);
      add_to_list(text,
                  cell + " = " + (is_bent ? (random_.one_in(2) ? "2 - " + cell : cell + " % 3") : cell));
    }
    return text;
  }

  const naive::Program& rules_;
  const std::vector<World>& worlds_;
  int64_t steps_;
  Random& random_;
};

size_t closing_bracket(const std::string& text, size_t opening) {
  size_t at = opening;
  for (int open = 0; (open += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')')) > 0;)
    ++at;
  return at;
}

}  // namespace

std::optional<std::string> fitted(std::string claim, const naive::Program& rules,
                                  const naive::Universe& universe, int64_t steps, Random& random) {
  if (universe.worlds.empty())
    return claim.find('@') == std::string::npos ? std::optional(claim) : std::nullopt;
  Fitter fitter(rules, universe, steps, random);
  // A count comes last in its claim, so the other marks are filled by then.
  for (size_t at = claim.find('@'); at != std::string::npos; at = claim.find('@')) {
    size_t end = claim.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1);
    const std::string mark = claim.substr(at + 1, end - at - 1);
    std::string inside = std::string(claim).replace(at, end - at, "0");
    if (claim[end] == '(') {
      const size_t closing = closing_bracket(claim, end);
      inside = claim.substr(end + 1, closing - end - 1);
      end = closing + 1;
    }
    const std::string filling = fitter.fill(mark, inside);
    if (filling.empty()) return std::nullopt;
    claim.replace(at, end - at, filling);
  }
  return claim;
}

}  // namespace pagoda::differential
