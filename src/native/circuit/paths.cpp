// The circuit's paths. A hop is tried on each pair of places ahead of the search, since most pairs are never
// joined, and what is left for the others is mostly a test of a cell.
#include "native/circuit/circuit.hpp"

namespace pagoda::native {
namespace {

constexpr int64_t most_ground_places = 64;
constexpr uint64_t most_size_of_a_graph = 10'000;
constexpr uint64_t most_cost_of_a_hop = 64;
constexpr size_t most_listed_hops = 16'384;
constexpr uint64_t most_visits = 30'000'000;
constexpr uint64_t size_of_a_flood = 40;

// Reads a node with two places for the locals `level` and `level` + 1.
class PairReader {
 public:
  PairReader(Circuit& circuit, size_t level) : circuit_(circuit), level_(level) {}

  Graph graph_of(int64_t places, Id condition) {
    std::vector<Hop> hops;
    for (pair_.from = 0; pair_.from < places; ++pair_.from) {
      const uint64_t before = visits_;
      for (pair_.to = 0; pair_.to < places && visits_ <= most_visits; ++pair_.to) {
        if (bound(condition).high > 0) hops.push_back({pair_.from, pair_.to, condition});
      }
      spend(work_for_a_gate * static_cast<Work>(visits_ - before) / 4);
      if (hops.size() > most_listed_hops || visits_ > most_visits) return {};
    }
    if (places > most_ground_places) return {hops};
    std::vector<Hop> ground;
    uint64_t size = 0;
    for (const Hop& hop : hops) {
      pair_ = hop;
      done_.clear();
      const Id rest = put_in(condition, uint64_t{3} << level_);
      size = capped_sum(size, circuit_[rest].size);
      if (size > most_size_of_a_graph || circuit_[rest].cost > most_cost_of_a_hop) return {hops};
      if (rest != Circuit::no) ground.push_back({hop.from, hop.to, rest});
    }
    return {ground, true};
  }

 private:
  int64_t place(const Node& local) const {
    return static_cast<size_t>(local.value) == level_ ? pair_.from : pair_.to;
  }

  // The values that the node can have, in any state.
  Range bound(Id id) {
    const Node& node = circuit_[id];
    if ((node.locals >> level_ & 3) == 0 || ++visits_ > most_visits) return node.range;
    if (node.kind == Kind::local) return Range::of(place(node));
    if (node.kind < Kind::linear || node.kind > Kind::gcd) return node.range;
    if (node.kind == Kind::linear) return bound_linear(node);
    if (node.kind == Kind::all) {
      Range truth = Range::of(1);
      for (size_t i = 0; i < node.operands.size() && truth.high > 0; ++i) {
        const Range part = bound(node.operands[i]);
        truth = {std::min(truth.low, part.low), std::min(truth.high, part.high)};
      }
      return truth;
    }
    const Range first = bound(node.operands[0]);
    if (node.kind == Kind::inside) {
      const Range wanted = {node.numbers[0], node.numbers[1]};
      return {wanted.contains(first) ? 1 : 0, wanted.meet(first).empty() ? 0 : 1};
    }
    if (node.kind == Kind::clamp) return node.range.contains(first) ? first : node.range;
    if (!first.single()) return node.range;
    if (node.kind == Kind::choose) return bound(node.operands[first.low != 0 ? 1 : 2]);
    if (node.kind == Kind::table) return Range::of(circuit_.entries(node)[static_cast<size_t>(first.low)]);
    const Range second = bound(node.operands[1]);
    return second.single() ? Range::of(apply(node.kind, first.low, second.low)) : node.range;
  }

  Range bound_linear(const Node& node) {
    Wide low = node.value;
    Wide high = node.value;
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const Range term = bound(node.operands[i]);
      const Wide factor = node.numbers[i];
      low += factor * (factor < 0 ? term.high : term.low);
      high += factor * (factor < 0 ? term.low : term.high);
    }
    return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
  }

  // A loop within may have one of the two levels, and then hides that place.
  Id put_in(Id id, uint64_t levels) {
    const Node& node = circuit_[id];
    if ((node.locals & levels) == 0) return id;
    if (node.kind == Kind::local) return circuit_.constant(place(node));
    if (const auto found = done_.find({id, levels}); found != done_.end()) return found->second;
    std::vector<Id> operands = node.operands;
    for (size_t i = 0; i < operands.size(); ++i)
      operands[i] = put_in(operands[i], is_within_loop(node, i) ? levels & ~counters_bound_by(node) : levels);
    return done_[{id, levels}] = circuit_.rebuild(id, std::move(operands));
  }

  Circuit& circuit_;
  size_t level_;
  Hop pair_;
  uint64_t visits_ = 0;
  std::map<std::pair<Id, uint64_t>, Id> done_;
};

}  // namespace

Id Circuit::add_graph(size_t level, int64_t places, Id hop) {
  const Id id = intern({Kind::graph, static_cast<int64_t>(level), {0, 1}, {hop}, {places}});
  if (graphs_.contains(id)) return id;
  Graph made = PairReader(*this, level).graph_of(places, hop);
  uint64_t size = made.ground ? 0 : nodes_[hop].size;
  for (size_t i = 0; made.ground && i < made.hops->size(); ++i)
    size += nodes_[(*made.hops)[i].condition].size;
  graphs_size_ = capped_sum(graphs_size_, capped_sum(size, size_of_a_flood));
  graphs_.emplace(id, std::move(made));
  return id;
}

Id Circuit::path(size_t level, int64_t places, Id hop, Id source, Id target) {
  if (source == target || places == 1) return yes;
  const Range valid = {0, places - 1};
  source = clamp(source, valid);
  const Id reached = intern({Kind::reached, 0, {0, 1}, {add_graph(level, places, hop), source}});
  return intern({Kind::path,
                 static_cast<int64_t>(level),
                 {0, 1},
                 {hop, source, clamp(target, valid)},
                 {places, reached}});
}

Id Circuit::some_pair(size_t level, int64_t places, Id condition) {
  if (known(condition)) return condition;
  const Graph& pairs = graph(add_graph(level, places, condition));
  if (pairs.ground || (pairs.hops && pairs.hops->empty())) {
    std::vector<Id> conditions;
    for (const Hop& pair : *pairs.hops) conditions.push_back(pair.condition);
    return any(std::move(conditions));
  }
  const Id last = constant(places - 1);
  return fold(Reduction::any, level, no, last, fold(Reduction::any, level + 1, no, last, condition));
}

}  // namespace pagoda::native
