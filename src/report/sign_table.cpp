#include "report/sign_table.hpp"

#include <fmt/core.h>

#include <set>

#include "model/describe.hpp"
#include "report/storyboard.hpp"
#include "report/text.hpp"

namespace pagoda::report {
namespace {

// Empty unless the state is one or two ints.
Lines coordinate_names(const model::Instance& instance) {
  if (instance.cell_count > 2) return {};
  Lines names(instance.cell_count);
  for (size_t variable = 0; variable < instance.layout.size(); ++variable) {
    const model::VariableLayout& layout = instance.layout[variable];
    if (layout.sparse || instance.spec->variables[variable].domain->type.kind != model::Type::Kind::integer) {
      return {};
    }
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
      names[cell] = model::describe_cell(*instance.spec, variable, layout.subscripts_of(cell));
    }
  }
  return names;
}

// Each value's place along the axis.
std::map<model::Number, size_t> axis_of(const evidence::Solution& solution, size_t cell, size_t most,
                                        bool& cropped) {
  std::set<model::Number> values;
  for (const auto& position : solution.positions) values.insert(position.state.cells[cell].number());
  while (values.size() > most) {
    values.erase(abs(*values.begin()) > abs(*values.rbegin()) ? values.begin() : std::prev(values.end()));
    cropped = true;
  }
  std::map<model::Number, size_t> places;
  for (const model::Number& value : values) places.emplace(value, places.size());
  return places;
}

}  // namespace

std::vector<SignTable> sign_tables(const model::Instance& instance, const evidence::Solution& solution,
                                   size_t most_columns, size_t most_rows) {
  const model::Spec& spec = *instance.spec;
  const Lines names = coordinate_names(instance);
  if (names.empty() || solution.positions.size() < std::max<uint64_t>(solution.exploration.states, 2))
    return {};

  const bool flat = names.size() == 2;
  SignTable blank;
  blank.x_name = names[0];
  blank.y_name = flat ? names[1] : "";
  const auto xs = axis_of(solution, 0, flat ? most_columns : most_columns * 2, blank.cropped);
  const auto ys =
      flat ? axis_of(solution, 1, most_rows, blank.cropped) : std::map<model::Number, size_t>{{0, 0}};
  for (const auto& x : xs) blank.columns.push_back(x.first.text());
  for (auto y = ys.rbegin(); y != ys.rend(); ++y) blank.rows.push_back(flat ? y->first.text() : "");
  blank.entries.resize(xs.size() * ys.size());

  std::vector<SignTable> tables(spec.players && !spec.impartial ? 2 : 1, blank);
  for (size_t player = 0; tables.size() == 2 && player < 2; ++player) {
    tables[player].title = player_name(spec, player) + " to move";
  }
  for (const evidence::SolvedPosition& position : solution.positions) {
    const auto x = xs.find(position.state.cells[0].number());
    const auto y = flat ? ys.find(position.state.cells[1].number()) : ys.begin();
    if (x == xs.end() || y == ys.end()) continue;
    SignTable& table = tables[position.state.turn % tables.size()];
    table.entries[(ys.size() - 1 - y->second) * xs.size() + x->second] = &position;
  }
  return tables;
}

char sign_of(const evidence::SolvedPosition& position) {
  return position.outcome ? "-=+"[static_cast<size_t>(*position.outcome)] : '?';
}

std::string_view outcome_name(const evidence::SolvedPosition& position) {
  return position.outcome ? name_of(*position.outcome) : "unknown";
}

std::string worth_of(const evidence::SolvedPosition& position) {
  std::string text(outcome_name(position));
  if (position.value) {
    text += ", value " + position.value->number().display();
  } else if (position.distance > 0 && position.outcome != model::Outcome::draw) {
    text += fmt::format(" in {} {}", grouped(*position.distance), position.distance == 1 ? "ply" : "plies");
  }
  if (position.grundy) text += fmt::format(", Grundy value {}", *position.grundy);
  return text;
}

std::string solved_sentence(const model::Spec& spec, const evidence::SolvedPosition& position) {
  constexpr size_t most_moves = 4;
  const std::string text = worth_of(position);
  Lines moves;
  const std::vector<model::Action>& good = position.value ? position.best_moves : position.winning_moves;
  for (const model::Action& action : good) {
    if (moves.size() == most_moves) {
      moves.push_back(fmt::format("{} more", good.size() - most_moves));
      break;
    }
    moves.push_back(model::describe(spec, action));
  }
  return moves.empty() ? text : text + "; play " + listed(moves, "or");
}

std::string start_sentence(const model::Spec& spec, const evidence::SolvedPosition& start) {
  return fmt::format("For {}, the start is {}", player_name(spec, 0), solved_sentence(spec, start));
}

std::string counts_text(const evidence::Solution& solution) {
  const uint64_t states = solution.exploration.states;
  if (solution.exploration.is_pruned) return counted(states, "position") + " searched";
  const uint64_t open = states - std::min(states, solution.won + solution.lost + solution.drawn);
  return fmt::format("{}: {} won, {} lost, {} drawn{}", counted(states, "position"), grouped(solution.won),
                     grouped(solution.lost), grouped(solution.drawn),
                     open > 0 ? ", " + grouped(open) + " unknown" : "");
}

std::vector<Lines> start_rows(const model::InstancePtr& instance, const evidence::Solution& solution,
                              size_t most) {
  std::vector<Lines> rows;
  for (const evidence::SolvedPosition& position : solution.positions) {
    if (!position.is_start || rows.size() == most) break;
    Artist artist(instance, {&position.state}, {});
    rows.push_back({printable(one_line(artist.draw(position.state, nullptr))),
                    printable(solved_sentence(*instance->spec, position))});
  }
  return rows;
}

}  // namespace pagoda::report
