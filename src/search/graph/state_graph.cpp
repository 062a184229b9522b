#include "search/graph/state_graph.hpp"

#include "native/store/memory.hpp"
#include "support/memory.hpp"

namespace pagoda::search {

namespace {

constexpr Work kVisit = 0.02;  // to a node or an edge

}  // namespace

class StateGraph::Builder {
 public:
  Builder(StateGraph& graph, const GraphLimits& limits)
      : graph_(graph), table_(*graph.table_), limits_(limits) {
    const model::Strategy* strategy = graph.product_.strategy;
    tracks_turn_ = table_.spec().players && (!table_.spec().impartial || graph.product_.turn || strategy);
    remembers_move_ = strategy && std::ranges::any_of(strategy->rules, [](const auto& rule) {
                        return rule.after.has_value();
                      });
    if (strategy == nullptr) return;
    graph.follower_ = std::make_shared<model::Follower>(table_.interpreter(), *strategy);
    if (strategy->memory.empty()) return;
    graph.memories_.emplace(graph.follower_->first_memory().size(), false);
    remember(graph.follower_->first_memory());
  }

  void run(std::span<const PositionId> starts) {
    for (const PositionId start : starts) {
      const size_t turn = tracks_turn_ ? table_.state(start).turn : 0;
      node_for({start, graph_.product_.start ? start : 0, kNoMove, static_cast<uint8_t>(turn)},
               graph_.size());
    }
    close_level();
    while (graph_.stop_ == Stop::exhausted && expanded() < graph_.size()) add_level();
    while (graph_.by_depth_.size() > 1 && graph_.by_depth_.back() == 0) graph_.by_depth_.pop_back();
  }

 private:
  static constexpr ActionId kNoMove = std::numeric_limits<ActionId>::max();

  struct Key {
    PositionId position;
    PositionId origin;
    ActionId last;
    uint8_t turn;
  };

  Node expanded() const { return static_cast<Node>(graph_.edge_begins_.size() - 1); }

  // The number of the key's node, which is the next one if it is new.
  Node number_of(const Key& key) {
    if (remembers_move_ || graph_.product_.start || graph_.memories_) {
      pair_.cells = {int64_t{key.position}, int64_t{key.origin}, int64_t{key.last}, int64_t{next_memory_}};
      pair_.turn = key.turn;
      return pairs_.intern(pair_);
    }
    const size_t place = 2 * size_t{key.position} + key.turn;
    if (place >= graph_.node_of_position_.size()) graph_.node_of_position_.resize(2 * table_.size());
    Node& slot = graph_.node_of_position_[place];
    if (slot == 0) slot = graph_.size() + 1;
    return slot - 1;
  }

  Node node_for(const Key& key, Node parent) {
    spend(kVisit);
    const Node node = number_of(key);
    if (node < graph_.size()) return node;
    const bool cut_off = table_.knowledge(key.position) == Knowledge::cut_off;
    graph_.nodes_.push_back(
        {key.position, parent, cut_off ? Knowledge::cut_off : Knowledge::unexpanded, key.turn});
    if (graph_.product_.start) graph_.origins_.push_back(key.origin);
    if (remembers_move_) last_moves_.push_back(key.last);
    if (graph_.memories_) graph_.memory_of_node_.push_back(next_memory_);
    states_ += cut_off ? 0 : 1;
    weight_ += table_.weight(key.position);
    return node;
  }

  // `edge` comes as a move to a position.
  void add_edge(Node node, Edge edge) {
    const auto turn = static_cast<uint8_t>(tracks_turn_ ? edge.next_turn(graph_.turn(node)) : 0);
    const bool replies = remembers_move_ && edge.passes_turn && turn == graph_.product_.strategy->player;
    const PositionId origin = graph_.product_.start ? graph_.origins_[node] : 0;
    edge.mover = graph_.turn(node) != 0;
    edge.target = node_for({edge.target, origin, replies ? edge.action : kNoMove, turn}, node);
    graph_.edges_.push_back(edge);
    weight_ += sizeof(Edge);
  }

  void settle(Node node, Knowledge knowledge, std::optional<model::Outcome> ending = {}) {
    graph_.nodes_[node].knowledge = knowledge;
    graph_.nodes_[node].ending = ending ? std::optional(static_cast<uint8_t>(*ending)) : std::nullopt;
  }

  bool add_all_moves(Node node) {
    const PositionId position = graph_.position(node);
    const uint64_t most = std::min<uint64_t>(limits_.states, 1 << 26);
    if (!table_.expand(position, 4 * most + 1024)) return false;
    for (const Edge& successor : table_.successors(position)) add_edge(node, successor);
    settle(node, table_.knowledge(position), table_.ending(position));
    return true;
  }

  void remember(const model::Memory& memory) {
    if (!graph_.memories_) return;
    const size_t known = graph_.memories_->size();
    next_memory_ = graph_.memories_->intern({memory, {}});
    if (next_memory_ == known) weight_ += graph_.memories_->weight(next_memory_);
  }

  // A fault in a strategy loses, just as having no rule does.
  model::StrategyChoice choice_at(Node node, const model::State& state) {
    const model::State start = graph_.product_.start ? graph_.start_state(node) : model::State{};
    const bool replying = remembers_move_ && last_moves_[node] != kNoMove;
    try {
      model::Memory memory = graph_.memory(node);
      model::StrategyChoice choice = graph_.follower_->choose(
          {.now = &state, .start = &start}, replying ? &table_.action(last_moves_[node]) : nullptr, memory);
      remember(memory);
      return choice;
    } catch (const model::Fault&) {
      return {};
    }
  }

  bool add_chosen_moves(Node node) {
    model::Interpreter& interpreter = table_.interpreter();
    const model::State state = graph_.state(node);
    if (const auto declared = interpreter.declared_outcome(state)) {
      settle(node, Knowledge::complete, declared);
      return true;
    }
    const model::StrategyChoice choice = choice_at(node, state);
    if (choice.kind == model::StrategyChoice::Kind::any) return add_all_moves(node);
    if (choice.kind == model::StrategyChoice::Kind::named) {
      if (const auto next = interpreter.play(state, choice.action)) {
        add_edge(node, table_.edge_for(state, choice.action, *next));
        settle(node, Knowledge::complete);
        return true;
      }
    }
    // With no legal move the game is over, and the strategy is not asked.
    settle(node, Knowledge::complete,
           interpreter.is_stuck(state) ? interpreter.stuck_outcome(state) : model::Outcome::loss);
    return true;
  }

  bool add_moves(Node node) {
    if (graph_.knowledge(node) == Knowledge::cut_off) return true;
    if (graph_.memories_) next_memory_ = graph_.memory_of_node_[node];
    const model::Strategy* strategy = graph_.product_.strategy;
    if (strategy == nullptr || graph_.turn(node) != strategy->player) return add_all_moves(node);
    try {
      return add_chosen_moves(node);
    } catch (const model::Fault&) {
      settle(node, Knowledge::faulted);
    } catch (const OutOfTime&) {
      throw;
    } catch (const Unsupported& error) {
      table_.note_obstacle(error);
      settle(node, Knowledge::open);
    }
    return true;
  }

  size_t memory_bytes() const {
    constexpr size_t kBytesPerNode = 96;  // with room for what is later worked out about it
    return table_.memory_bytes() + pairs_.memory_bytes() + graph_.nodes_.size() * kBytesPerNode +
           (graph_.edges_.capacity() + graph_.edges_.size()) * sizeof(Edge) +
           (graph_.memories_ ? graph_.memories_->memory_bytes() : 0);
  }

  Stop expand_level() {
    for (const Node end = graph_.size(); expanded() < end;) {
      if (!add_moves(expanded())) return limits_.states == kNoLimit ? Stop::memory : Stop::budget;
      graph_.edge_begins_.push_back(graph_.edges_.size());
      if (states_ > limits_.states || weight_ > limits_.weight) return Stop::budget;
      // A growing vector briefly needs its old space and the new.
      if (memory_bytes() > table_.memory_limit() / 2) return Stop::memory;
      if (expanded() % 4096 != 0) continue;
      if (!has_memory_for(memory_bytes() / 2)) return Stop::memory;
      if (limits_.progress) limits_.progress({states_, graph_.depth(), memory_bytes(), stopwatch_.seconds()});
    }
    return Stop::exhausted;
  }

  void add_level() {
    const Node begin = expanded();
    const Node end = graph_.size();
    try {
      // A level of cut-off states alone has nothing to expand, so no limit stands in its way.
      const bool too_deep = graph_.depth() >= limits_.depth && graph_.by_depth_.back() > 0;
      graph_.stop_ = too_deep ? Stop::depth : expand_level();
    } catch (const OutOfTime&) {
      graph_.stop_ = Stop::time;
    } catch (const std::bad_alloc&) {
      graph_.stop_ = Stop::memory;
    }
    if (graph_.stop_ != Stop::exhausted) {
      take_back(begin, end);
    } else if (graph_.size() > end) {
      close_level();
    }
  }

  void take_back(Node begin, Node end) {
    graph_.nodes_.resize(end);
    graph_.edge_begins_.resize(size_t{begin} + 1);
    graph_.edges_.resize(graph_.edge_begins_.back());
    for (Node node = begin; node < end; ++node) {
      if (graph_.knowledge(node) != Knowledge::cut_off) settle(node, Knowledge::unexpanded);
    }
  }

  void close_level() {
    graph_.level_ends_.push_back(graph_.size());
    graph_.by_depth_.push_back(states_ - counted_);
    counted_ = states_;
  }

  StateGraph& graph_;
  PositionTable& table_;
  const GraphLimits& limits_;
  Stopwatch stopwatch_;
  bool tracks_turn_ = false;
  bool remembers_move_ = false;
  StateStore pairs_{4, true};  // the keys, where a position and a turn do not tell nodes apart
  model::State pair_;
  std::vector<ActionId> last_moves_;
  uint32_t next_memory_ = 0;  // of the nodes that are being added
  uint64_t states_ = 0;
  uint64_t counted_ = 0;
  uint64_t weight_ = 0;
};

StateGraph::StateGraph(std::shared_ptr<PositionTable> table, const Starts& starts, const Product& product,
                       const GraphLimits& limits)
    : table_(std::move(table)), product_(product), all_starts_(starts.whole) {
  Builder(*this, limits).run(starts.positions);
}

std::span<const Edge> StateGraph::edges(Node node) const {
  const size_t last = edge_begins_.size() - 1;
  const std::span<const Edge> moves(edges_.data() + edge_begins_[std::min<size_t>(node, last)],
                                    edges_.data() + edge_begins_[std::min(size_t{node} + 1, last)]);
  spend(kVisit * static_cast<Work>(1 + moves.size()));
  return moves;
}

std::vector<bool> StateGraph::moves_played(Node end) const {
  std::vector<bool> played(spec().moves.size());
  const uint64_t edges = edge_begins_[std::min<size_t>(end, edge_begins_.size() - 1)];
  for (uint64_t edge = 0; edge < edges; ++edge) played[action(edges_[edge]).move] = true;
  return played;
}

std::optional<model::Outcome> StateGraph::ending(Node node) const {
  const std::optional<uint8_t>& ending = nodes_[node].ending;
  return ending ? std::optional(static_cast<model::Outcome>(*ending)) : std::nullopt;
}

model::State StateGraph::state(Node node) const {
  model::State state = table_->state(position(node));
  state.turn = turn(node);
  return state;
}

model::State StateGraph::start_state(Node node) const { return table_->state(origins_[node]); }

model::Memory StateGraph::memory(Node node) const {
  return memories_ ? memories_->at(memory_of_node_[node]).cells : model::Memory();
}

std::optional<Node> StateGraph::find(const model::State& state) const {
  const auto position = table_->find(state);
  if (!position) return std::nullopt;
  const size_t place = 2 * size_t{*position} + (spec().impartial && !product_.turn ? 0 : state.turn);
  if (place >= node_of_position_.size()) return std::nullopt;
  const Node node = node_of_position_[place] - 1;
  return node < size() ? std::optional(node) : std::nullopt;
}

size_t StateGraph::level_of(Node node) const {
  return static_cast<size_t>(std::ranges::upper_bound(level_ends_, node) - level_ends_.begin());
}

Node StateGraph::level_end(size_t level) const { return level_ends_[std::min(level, depth())]; }

bool StateGraph::complete() const {
  return all_starts_ && std::ranges::all_of(
                            nodes_, [](const Record& node) { return node.knowledge == Knowledge::complete; });
}

evidence::Trace StateGraph::trace_to(Node node, const std::vector<Edge>& then) const {
  std::vector<Edge> path(then.rbegin(), then.rend());
  for (; node >= start_count(); node = nodes_[node].parent) {
    const auto out = edges(nodes_[node].parent);
    path.push_back(*std::ranges::find_if(out, [&](const Edge& edge) { return edge.target == node; }));
  }
  evidence::Trace trace{table_->instance().parameters, {{std::nullopt, state(node)}}};
  std::for_each(path.rbegin(), path.rend(), [&](const Edge& edge) { extend(trace, edge); });
  return trace;
}

void StateGraph::extend(evidence::Trace& trace, const Edge& edge) const {
  model::State next = state(edge.target);
  next.turn = edge.next_turn(trace.steps.back().state.turn);
  native::append_step(trace, {action(edge), std::move(next)}, table_->memory_limit());
}

}  // namespace pagoda::search
