#include "report/html/game_figure.hpp"

namespace pagoda::report::html {
namespace {

using Round = GameGraph::Round;

// The game that is offered first is the smallest with this many positions.
constexpr size_t inviting_reach = 20;

// Breadth first, so that a figure which is cut short has the early moves of its first game.
std::vector<size_t> drawing_order(const GameGraph& graph, const std::vector<GameGraph::Opening>& openings) {
  std::vector<size_t> order;
  std::vector<bool> is_met(graph.positions().size());
  const auto meet = [&](size_t position) {
    if (!is_met[position]) order.push_back(position);
    is_met[position] = true;
  };
  for (const GameGraph::Opening& opening : openings) {
    size_t next = order.size();
    meet(opening.start);
    for (const GameGraph::Ply& ply : opening.lead.plies) meet(ply.position);
    for (; next < order.size(); ++next) {
      for (const Round& round : graph.positions()[order[next]].rounds) {
        for (const GameGraph::Ply& ply : round.plies) meet(ply.position);
      }
    }
  }
  return order;
}

// The one to begin with comes first. Of the two sides at a start, the page takes the one that was opened
// first.
std::vector<GameGraph::Opening> openings_to_offer(const GameGraph& graph) {
  std::vector<GameGraph::Opening> openings = graph.openings();
  const auto start_of = [&](size_t i) { return graph.positions()[openings[i].start].state; };
  size_t best = 0;
  for (size_t i = 1; i < openings.size(); ++i) {
    const bool is_larger = openings[best].reach < std::min(inviting_reach, openings[i].reach);
    if (graph.positions()[openings[i].start].seat.has_few_moves ||
        (is_larger && start_of(i) != start_of(i - 1)))
      best = i;
  }
  std::swap(openings[0], openings[best]);
  return openings;
}

class GameWriter {
 public:
  GameWriter(GameGraph& graph, const Focus& focus)
      : graph_(graph), openings_(openings_to_offer(graph)), order_(drawing_order(graph, openings_)) {
    draw(graph.instance_with_memory(), focus);
  }

  std::string text() {
    model::Interpreter interpreter(graph_.instance());
    for_endings_ = illustration_limit(tuning::kIllustration / 4);
    Json positions = Json::array();
    for (const size_t index : order_)
      positions.push_back(position_json(interpreter, graph_.positions()[index]));
    Json openings = Json::array();
    for (const GameGraph::Opening& opening : openings_) {
      if (!places_.contains(opening.start) || !is_drawn(opening.lead)) continue;
      const GameGraph::Seat& seat = graph_.positions()[opening.start].seat;
      const model::Spec& spec = interpreter.spec();
      openings.push_back({{"start", places_[opening.start]},
                          {"lead", round_json(opening.lead)},
                          {"reader", seat.page_side ? player_name(spec, 1 - *seat.page_side) : ""},
                          {"page", seat.page_side ? player_name(spec, *seat.page_side) : ""},
                          {"few", seat.has_few_moves},
                          {"label", labels_[opening.start]}});
    }
    if (openings.empty() || order_.size() < 2) return "";
    return compact(
        {{"scene", scene_}, {"words", words_.items()}, {"positions", positions}, {"openings", openings}});
  }

 private:
  // Cuts `order_` down to the positions that it has drawn.
  void draw(const model::InstancePtr& instance, const Focus& focus) {
    std::map<size_t, State> states;
    for (const size_t index : order_) {
      const GameGraph::Position& position = graph_.positions()[index];
      states[index] = model::Follower::joined(position.state, position.memory);
    }
    std::vector<Passing> moves;
    const auto pass = [&](size_t from, const Round& round) {
      for (const GameGraph::Ply& ply : round.plies)
        moves.push_back({&states[std::exchange(from, ply.position)], &ply.action, &states[ply.position]});
    };
    for (const GameGraph::Opening& opening : openings_) pass(opening.start, opening.lead);
    for (const size_t index : order_) {
      for (const Round& round : graph_.positions()[index].rounds) pass(index, round);
    }
    const std::vector<const State*> shown =
        mapped(order_, [&](size_t index) -> const State* { return &states[index]; });
    // The artist proper is made later, as its patience runs from then.
    Scene scene(instance, Artist(instance, shown, focus.quantities).boards(), shown, moves, focus);
    // This ends before that patience does, after which quantities would read "?".
    const Deadline deadline = illustration_limit(tuning::kIllustration * 0.8);
    Artist artist(instance, shown, focus.quantities);
    // An array that is no flat board is told by how it differs from the start.
    const bool has_solid = std::ranges::any_of(
        instance->layout, [](const model::VariableLayout& array) { return array.indices.size() > 2; });
    for (size_t i = 0; i < order_.size() && !deadline.expired(); ++i) {
      Picture picture = artist.draw(*shown[i], has_solid ? shown[0] : nullptr);
      const std::string& outlook = graph_.positions()[order_[i]].outlook;
      if (!outlook.empty()) picture.quantities.push_back({"best play", outlook});
      if (std::ranges::find(openings_, order_[i], &GameGraph::Opening::start) != openings_.end())
        labels_[order_[i]] = shortened(one_line(picture), longest_start_label);
      scene.add(std::move(picture), *shown[i]);
      places_[order_[i]] = i;
    }
    order_.resize(places_.size());
    scene_ = scene.json();
  }

  bool is_drawn(const Round& round) const {
    return std::ranges::all_of(round.plies,
                               [&](const GameGraph::Ply& ply) { return places_.contains(ply.position); });
  }

  // A move and a position for each ply, and then any excuse.
  Json round_json(const Round& round) {
    std::vector<size_t> numbers;
    for (const GameGraph::Ply& ply : round.plies)
      append(numbers, {words_.place_of(with_argument_names(*graph_.instance()->spec, ply.action)),
                       places_[ply.position]});
    if (!round.excuse.empty()) numbers.push_back(words_.place_of(round.excuse));
    return numbers;
  }

  // Its rounds, and a remark. There is always a remark where no move is offered to the reader.
  Json position_json(model::Interpreter& interpreter, const GameGraph::Position& position) {
    Json rounds = Json::array();
    std::string remark;
    const auto drawn = [&](const Round& round) { return is_drawn(round); };
    if (position.rounds.empty()) {
      interpreter.set_deadline(position.is_expanded && position.has_all_moves ? illustration_limit()
                                                                              : for_endings_);
      remark = game_over(interpreter, position.state);
    } else if (std::ranges::all_of(position.rounds, drawn)) {
      for (const Round& round : position.rounds) rounds.push_back(round_json(round));
      if (!position.has_all_moves) remark = "Only some of the legal moves are offered.";
    }
    if (rounds.empty() && remark.empty())
      remark = "The page holds no moves beyond this position. It ends here, but the game may not.";
    return Json::array({rounds, words_.place_of(remark)});
  }

  static constexpr size_t longest_start_label = 60;

  const GameGraph& graph_;
  std::vector<GameGraph::Opening> openings_;
  std::vector<size_t> order_;
  std::map<size_t, size_t> places_;  // in the figure, of the graph's positions
  std::map<size_t, std::string> labels_;
  Dictionary words_;
  Json scene_;
  Deadline for_endings_;  // of all the positions that may have moves which the graph lacks
};

}  // namespace

std::string game_figure(GameGraph& graph, const Focus& focus) { return GameWriter(graph, focus).text(); }

}  // namespace pagoda::report::html
