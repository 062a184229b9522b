#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphml.hpp>
#include <boost/graph/graphviz.hpp>
#include <nlohmann/json.hpp>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "search/commands.hpp"
#include "search/commands/exploration.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kMostDrawnStates = uint64_t{1} << 18;
constexpr Work kWrittenByte = 0.02;
constexpr size_t kBytesPerItem = 256;  // of a drawn state or move, beside its label

// A document in memory. Writing to it spends work, so Boost's writers stop at an `Enforced` deadline.
class Document : public std::streambuf {
 public:
  explicit Document(size_t memory_bytes) : bytes_left_(memory_bytes / kCopies) {}

  // For the text, and for the drawing that it is made from.
  void charge(size_t bytes) {
    spend(kWrittenByte * static_cast<Work>(bytes));
    if (bytes > bytes_left_) throw std::bad_alloc();
    bytes_left_ -= bytes;
  }

  std::string text;

 private:
  static constexpr size_t kCopies = 3;  // while a string grows, here or in the caller's stream

  std::streamsize xsputn(const char* letters, std::streamsize count) override {
    charge(static_cast<size_t>(count));
    text.append(letters, static_cast<size_t>(count));
    return count;
  }
  int overflow(int letter) override {
    text.push_back(static_cast<char>(letter));
    return letter;
  }

  size_t bytes_left_;
};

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
  return std::string(outcome ? name_of(*outcome) : "");
}

void draw(const StateGraph& graph, Drawing& drawing, Document& document) {
  const model::Spec& spec = graph.spec();
  const model::Instance& instance = graph.table().instance();
  const std::string parameters = model::describe_parameters(spec, instance.parameters);
  std::optional<SolvedGame> game;
  if (spec.players) game.emplace(graph);
  const size_t first = boost::num_vertices(drawing);
  for (Node node = 0; node < graph.size(); ++node) {
    std::string label = replay::state_text(instance, graph.state(node));
    if (spec.players && !spec.impartial) label += ", " + player_name(spec, graph.turn(node)) + " to move";
    document.charge(kBytesPerItem + label.size());
    boost::add_vertex(
        {std::move(label), parameters, outcome_text(game ? game->outcome(node) : std::nullopt),
         graph.level_of(node), node < graph.start_count(), graph.knowledge(node) == Knowledge::complete},
        drawing);
  }
  for (Node node = 0; node < graph.size(); ++node) {
    for (const Edge& edge : graph.edges(node)) {
      document.charge(kBytesPerItem / 2);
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
  out << R"({"schema":1,"nodes":[)";
  for (const size_t vertex : boost::make_iterator_range(boost::vertices(drawing))) {
    const DrawnState& state = drawing[vertex];
    out << (vertex == 0 ? "" : ",")
        << Json{{"id", vertex},
                {"params", state.instance},
                {"state", state.label},
                {"depth", state.depth},
                {"start", state.start},
                {"expanded", state.expanded},
                {"outcome", state.outcome.empty() ? Json() : Json(state.outcome)}};
  }
  out << R"(],"edges":[)";
  const char* separator = "";
  for (const auto& edge : boost::make_iterator_range(boost::edges(drawing))) {
    out << std::exchange(separator, ",")
        << Json{{"from", boost::source(edge, drawing)},
                {"to", boost::target(edge, drawing)},
                {"move", drawing[edge].label}};
  }
  out << "]}\n";
}

void write(Document& document, GraphFormat format, Drawing&& drawing) {
  std::ostream out(&document);
  out.exceptions(std::ios::badbit);
  if (format == GraphFormat::dot) write_dot(out, drawing);
  if (format == GraphFormat::graphml) write_graphml(out, drawing);
  if (format == GraphFormat::json) write_json(out, drawing);
}

struct Draft {
  std::vector<evidence::Exploration> results;
  Document document;
  bool has_more = false;  // the graphs have more states
};

// The instances' graphs, as far as they have `most_states` in all.
Draft draft(Explorer& explorer, GraphFormat format, uint64_t most_states, uint64_t depth,
            size_t memory_bytes) {
  Draft made{explorer.faulty_instances(), Document(memory_bytes)};
  Drawing drawing;
  for (const model::InstancePtr& instance : explorer.instances()) {
    const uint64_t room = most_states - std::min<uint64_t>(boost::num_vertices(drawing), most_states - 1);
    std::optional<StateGraph> graph;
    made.results.push_back(
        explorer.take(instance, {.states = room, .depth = depth, .last = true}, [&](InstanceSearch& search) {
          Covered covered = search.covered(graph.emplace(search.graph({})));
          if (covered.stop == Stop::budget || covered.first_starts) made.has_more = true;
          return covered;
        }));
    if (graph) draw(*graph, drawing, made.document);
    if (made.results.back().hit_limit) break;
  }
  write(made.document, format, std::move(drawing));
  return made;
}

}  // namespace

std::vector<evidence::Exploration> write_graph(std::ostream& out, GraphFormat format,
                                               const model::SpecPtr& spec, const model::Settings& settings,
                                               std::optional<uint64_t> depth, const Options& options,
                                               const Deadline& deadline) {
  Explorer explorer(spec, settings, options, deadline);
  Draft best{{{}}, Document(kNoLimit), true};
  if (!explorer.instances().empty()) best.results[0].parameters = explorer.instances()[0]->parameters;
  write(best.document, format, {});
  std::string limit;
  // Each draft is larger than the last, which stands if time or memory runs out.
  try {
    const Enforced enforced(deadline);
    for (uint64_t states = kFirstStage.states; best.has_more && states <= kMostDrawnStates; states *= 8) {
      Draft larger = draft(explorer, format, states, depth.value_or(kNoLimit), options.memory_bytes);
      deadline.enforce();
      best = std::move(larger);
    }
    limit = "a graph is limited to " + model::counted(kMostDrawnStates, "state");
  } catch (const OutOfTime&) {
    limit = stop_text(stop_at(deadline));
  } catch (const std::bad_alloc&) {
    limit = stop_text(Stop::memory);
  }
  if (evidence::Exploration& last = best.results.back(); best.has_more && !last.fault) {
    last.hit_limit = true;
    last.remark = limit;
  }
  out << best.document.text;
  return std::move(best.results);
}

}  // namespace pagoda::search
