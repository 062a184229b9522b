#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphml.hpp>
#include <boost/graph/graphviz.hpp>
#include <nlohmann/json.hpp>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "replay/correspondence.hpp"
#include "search/census.hpp"
#include "search/commands.hpp"
#include "search/scope.hpp"
#include "search/solved_game.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kMostDrawnStates = uint64_t{1} << 18;

struct DrawnState {
  std::string label;
  std::string instance;
  std::string outcome;  // for the player to move, if it is known
  size_t depth = 0;
  bool start = false;
  bool expanded = false;  // all its moves are drawn
};

struct DrawnMove {
  std::string label;
};

// The graphs of all the instances, side by side.
using Drawing = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, DrawnState, DrawnMove>;

std::string outcome_text(std::optional<model::Outcome> outcome) {
  if (!outcome) return {};
  return outcome == model::Outcome::win ? "won" : outcome == model::Outcome::loss ? "lost" : "drawn";
}

void draw(const StateGraph& graph, Drawing& drawing) {
  const model::Spec& spec = graph.spec();
  const model::Instance& instance = graph.table().instance();
  const std::string parameters = model::describe_parameters(spec, instance.parameters);
  std::optional<SolvedGame> game;
  if (spec.players) game.emplace(graph);
  const size_t first = boost::num_vertices(drawing);
  for (Node node = 0; node < graph.size(); ++node) {
    std::string label = replay::state_text(instance, graph.state(node));
    if (spec.players && !spec.impartial)
      label += ", " + replay::player_name(spec, graph.turn(node)) + " to move";
    boost::add_vertex(
        {std::move(label), parameters, outcome_text(game ? game->outcome(node) : std::nullopt),
         graph.level_of(node), node < graph.start_count(), graph.knowledge(node) == Knowledge::complete},
        drawing);
  }
  for (Node node = 0; node < graph.size(); ++node) {
    for (const Edge& edge : graph.edges(node)) {
      boost::add_edge(first + node, first + edge.target, {model::describe(spec, graph.action(edge))},
                      drawing);
    }
  }
}

// Always quoted, since a bare word may be a keyword, and with nothing that Graphviz reads as markup.
std::string dot_label(std::string_view text) {
  constexpr size_t kLongestPiece = 4000;  // Graphviz refuses a quoted string of 16 KiB
  std::string label = "label=\"";
  size_t piece = 0;
  for (const char letter : text) {
    const bool starts_character = (letter & 0xC0) != 0x80;
    if (label.size() - piece >= kLongestPiece && starts_character) {
      label += "\" + \"";
      piece = label.size();
    }
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
    if (letter == '&') label += "amp;";
  }
  return label + '"';
}

void write_dot(std::ostream& out, const Drawing& drawing) {
  const auto write_state = [&](std::ostream& line, size_t vertex) {
    const DrawnState& state = drawing[vertex];
    line << "[" << dot_label(state.instance.empty() ? state.label : state.instance + ": " + state.label);
    if (state.start) line << ", peripheries=2";
    if (state.outcome == "lost") line << ", shape=box";
    if (!state.expanded) line << ", style=dashed";
    line << "]";
  };
  const auto write_move = [&](std::ostream& line, const Drawing::edge_descriptor& edge) {
    line << "[" << dot_label(drawing[edge].label) << "]";
  };
  boost::write_graphviz(out, drawing, write_state, write_move);
}

void write_graphml(std::ostream& out, Drawing& drawing) {
  boost::dynamic_properties properties;
  properties.property("state", boost::get(&DrawnState::label, drawing));
  properties.property("params", boost::get(&DrawnState::instance, drawing));
  properties.property("outcome", boost::get(&DrawnState::outcome, drawing));
  properties.property("depth", boost::get(&DrawnState::depth, drawing));
  properties.property("start", boost::get(&DrawnState::start, drawing));
  properties.property("expanded", boost::get(&DrawnState::expanded, drawing));
  properties.property("move", boost::get(&DrawnMove::label, drawing));
  boost::write_graphml(out, drawing, properties, true);
}

void write_json(std::ostream& out, const Drawing& drawing) {
  using Json = nlohmann::ordered_json;
  Json nodes = Json::array();
  for (const size_t vertex : boost::make_iterator_range(boost::vertices(drawing))) {
    const DrawnState& state = drawing[vertex];
    nodes.push_back({{"id", vertex},
                     {"params", state.instance},
                     {"state", state.label},
                     {"depth", state.depth},
                     {"start", state.start},
                     {"expanded", state.expanded},
                     {"outcome", state.outcome.empty() ? Json() : Json(state.outcome)}});
  }
  Json edges = Json::array();
  for (const auto& edge : boost::make_iterator_range(boost::edges(drawing))) {
    edges.push_back({{"from", boost::source(edge, drawing)},
                     {"to", boost::target(edge, drawing)},
                     {"move", drawing[edge].label}});
  }
  out << Json{{"schema", 1}, {"nodes", std::move(nodes)}, {"edges", std::move(edges)}} << '\n';
}

}  // namespace

std::vector<evidence::Exploration> write_graph(std::ostream& out, GraphFormat format,
                                               const model::SpecPtr& spec, const model::Settings& settings,
                                               std::optional<uint64_t> depth, const Options& options,
                                               const Deadline& deadline) {
  Census census(spec, settings, options, deadline);
  std::vector<evidence::Exploration> results = census.faulty_instances();
  Drawing drawing;
  for (const model::InstancePtr& instance : census.instances()) {
    const uint64_t room =
        kMostDrawnStates - std::min<uint64_t>(boost::num_vertices(drawing), kMostDrawnStates - 1);
    const Stage stage{.states = room, .depth = depth.value_or(kNoLimit), .last = true};
    results.push_back(census.take(instance, stage, [&](Site& site) {
      const StateGraph graph = site.graph({});
      draw(graph, drawing);
      return site.covered(graph);
    }));
    if (!results.back().hit_limit) continue;
    if (!deadline.expired())
      results.back().remark += "; a graph is limited to " + count_text(kMostDrawnStates, "state");
    break;
  }
  if (format == GraphFormat::dot) write_dot(out, drawing);
  if (format == GraphFormat::graphml) write_graphml(out, drawing);
  if (format == GraphFormat::json) write_json(out, drawing);
  return results;
}

}  // namespace pagoda::search
