#include "native/circuit/circuit.hpp"

#include <boost/container_hash/hash.hpp>

#include "support/errors.hpp"
#include "support/lists.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_nodes = 2'000'000;
constexpr size_t bytes_for_a_node = 200;
constexpr uint64_t most_trips = uint64_t{1} << 32;

size_t hash_node(const Node& node) {
  auto hash = static_cast<size_t>(node.kind);
  for (const int64_t number : {node.value, node.range.low, node.range.high})
    boost::hash_combine(hash, number);
  boost::hash_range(hash, node.operands.begin(), node.operands.end());
  boost::hash_range(hash, node.numbers.begin(), node.numbers.end());
  return hash;
}

bool same_node(const Node& a, const Node& b) {
  return a.kind == b.kind && a.value == b.value && a.range == b.range && a.operands == b.operands &&
         a.numbers == b.numbers;
}

Range range_of_fold(Reduction reduction, Range body, uint64_t trips) {
  switch (reduction) {
    case Reduction::any: return {0, body.high};
    case Reduction::product:
    case Reduction::long_sum: return {body.low < 0 ? -saturation : 0, saturation};
    case Reduction::sum: {
      const Range total = {saturate(Wide{std::min<int64_t>(body.low, 0)} * trips),
                           saturate(Wide{std::max<int64_t>(body.high, 0)} * trips)};
      if (!Range::any().contains(total)) throw Unsupported("a sum may not fit a machine integer");
      return total;
    }
    case Reduction::exclusive_or:
    case Reduction::inclusive_or: return range_of(Kind::exclusive_or, body, body);
    case Reduction::minimum:
    case Reduction::maximum: break;
  }
  return body;  // over nothing, an end of this range
}

}  // namespace

uint64_t counters_bound_by(const Node& node) {
  if (node.kind == Kind::path || node.kind == Kind::graph) return uint64_t{3} << node.value;
  return node.kind == Kind::fold || node.kind == Kind::gathered ? uint64_t{1} << node.value : 0;
}

bool is_within_loop(const Node& node, size_t operand) {
  return node.kind == Kind::fold || node.kind == Kind::gathered ? operand >= 2 : operand == 0;
}

Circuit::Circuit(size_t memory_bytes)
    : most_bytes_(std::min(memory_bytes / 4, most_nodes * bytes_for_a_node)) {
  constant(0);
  constant(1);
}

size_t Circuit::bytes() const { return nodes_.size() * bytes_for_a_node; }

std::optional<int64_t> Circuit::known(Id id) const {
  if (nodes_[id].kind != Kind::constant) return std::nullopt;
  return nodes_[id].value;
}

const std::vector<int64_t>& Circuit::entries(const Node& table) const {
  return *tables_[static_cast<size_t>(table.value)];
}

void Circuit::measure(Node& node) const {
  for (const Id id : node.operands) {
    node.locals |= nodes_[id].locals;
    node.size = capped_sum(node.size, nodes_[id].size);
    node.cost = capped_sum(node.cost, nodes_[id].cost);
  }
  const auto rebind = [&](Id body, uint64_t bound, uint64_t trips) {
    node.locals = nodes_[body].locals & ~bound;
    for (const Id id : node.operands) node.locals |= id == body ? 0 : nodes_[id].locals;
    node.cost = capped_sum(node.cost, capped_sum(capped_product(nodes_[body].cost, trips), 32));
  };
  switch (node.kind) {
    case Kind::constant:
    case Kind::state: node.size = node.cost = 0; break;
    case Kind::local: node.locals = uint64_t{1} << node.value; break;
    case Kind::quotient:
    case Kind::remainder: node.cost += 4; break;
    case Kind::power:
    case Kind::root:
    case Kind::gcd: node.cost += 32; break;
    case Kind::call: node.cost = capped_sum(node.cost, nodes_[static_cast<Id>(node.value)].cost + 32); break;
    case Kind::fold:
      rebind(node.operands[2], uint64_t{1} << node.value,
             Range{range(node.operands[0]).low, range(node.operands[1]).high}.size());
      node.locals |= nodes_[node.operands[0]].locals | nodes_[node.operands[1]].locals;
      break;
    case Kind::path:
      node.locals = nodes_[static_cast<Id>(node.numbers[1])].locals | nodes_[node.operands[2]].locals;
      node.size = capped_sum(4 + nodes_[node.operands[1]].size, nodes_[node.operands[2]].size);
      node.cost = capped_sum(nodes_[static_cast<Id>(node.numbers[1])].cost, nodes_[node.operands[2]].cost);
      break;
    case Kind::graph: rebind(node.operands[0], uint64_t{3} << node.value, 0); break;
    case Kind::reached: {
      const Graph& hops = graph(node.operands[0]);
      const auto places = static_cast<uint64_t>(nodes_[node.operands[0]].numbers[0]);
      const uint64_t trips = hops.ground ? 2 : hops.hops ? hops.hops->size() : places * places;
      node.cost = capped_sum(node.cost, capped_product(trips, nodes_[node.operands[0]].cost));
      break;
    }
    case Kind::remembered:
    case Kind::recur:
    case Kind::box: node.cost = capped_sum(node.cost, 64); break;
    case Kind::tokens:
    case Kind::parsed:
    case Kind::joined:
    case Kind::without: node.cost = capped_sum(node.cost, static_cast<uint64_t>(node.numbers[0])); break;
    case Kind::gathered:
      rebind(node.operands[3], uint64_t{1} << node.value, static_cast<uint64_t>(node.numbers[0]));
      node.locals = nodes_[node.operands[0]].locals | nodes_[node.operands[1]].locals |
                    ((nodes_[node.operands[2]].locals | nodes_[node.operands[3]].locals) &
                     ~(uint64_t{1} << node.value));
      break;
    // A list is made once, however many of its items are read.
    case Kind::item: node.cost = capped_sum(nodes_[node.operands[1]].cost, 2); break;
    case Kind::update:
    case Kind::load:
    case Kind::argument:
    case Kind::linear:
    case Kind::inside:
    case Kind::all:
    case Kind::choose:
    case Kind::clamp:
    case Kind::table:
    case Kind::sum:
    case Kind::product:
    case Kind::exclusive_or:
    case Kind::minimum:
    case Kind::maximum:
    case Kind::length:
    case Kind::list:
    case Kind::slice:
    case Kind::unboxed:
    case Kind::either: break;
  }
}

Id Circuit::intern(Node node) {
  if (node.kind != Kind::constant && node.kind < Kind::list && node.range.single())
    return constant(node.range.low);
  spend(work_for_a_gate * static_cast<Work>(1 + node.operands.size()));
  const size_t hash = hash_node(node);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (same_node(nodes_[at->second], node)) return at->second;
  }
  if (bytes() >= most_bytes_) throw Unsupported("the rules are too large to compile");
  measure(node);
  const auto id = static_cast<Id>(nodes_.size());
  nodes_.push_back(std::move(node));
  by_hash_.emplace(hash, id);
  return id;
}

Id Circuit::constant(int64_t value) { return intern({Kind::constant, value, Range::of(value)}); }

Id Circuit::state(bool next) { return intern({Kind::state, next ? 1 : 0}); }

Id Circuit::update(std::vector<Id> operands, std::vector<int64_t> arrays) {
  if (arrays.empty()) return operands[0];
  return intern({Kind::update, 0, {0, 1}, std::move(operands), std::move(arrays)});
}

Id Circuit::load(Id state, size_t array, Id address, Range range) {
  return intern({Kind::load, static_cast<int64_t>(array), range, {state, address}});
}

Id Circuit::local(size_t level, Range range) {
  if (level >= most_levels) throw Unsupported("loops are nested too deeply to compile");
  if (range.size() > most_trips && !has_heap_) throw Unsupported("a loop is too long to compile");
  return intern({Kind::local, static_cast<int64_t>(level), range});
}

Id Circuit::argument(size_t position, Range range) {
  return intern({Kind::argument, static_cast<int64_t>(position), range});
}

Id Circuit::clamp(Id a, Range bounds) {
  const Range kept = range(a).meet(bounds);
  if (kept == range(a)) return a;
  if (kept.empty()) return constant(bounds.low);
  return intern({Kind::clamp, 0, kept, {a}});
}

Id Circuit::table(const std::vector<int64_t>& entries, Id position) {
  position = clamp(position, {0, static_cast<int64_t>(entries.size()) - 1});
  const Range places = range(position);
  const auto [least, most] =
      std::minmax_element(entries.begin() + places.low, entries.begin() + places.high + 1);
  if (*least == *most) return constant(*least);
  const auto [at, added] = table_numbers_.emplace(entries, tables_.size());
  if (added) tables_.push_back(&at->first);
  return intern({Kind::table, static_cast<int64_t>(at->second), {*least, *most}, {position}});
}

Id Circuit::fold(Reduction reduction, size_t level, Id low, Id high, Id body) {
  const uint64_t trips = Range{range(low).low, range(high).high}.size();
  const Range result = range_of_fold(reduction, range(body), trips);
  return intern({Kind::fold,
                 static_cast<int64_t>(level),
                 result,
                 {low, high, body},
                 {static_cast<int64_t>(reduction)}});
}

Id Circuit::call(Id body, std::vector<Id> operands) {
  return intern({Kind::call, body, range(body), std::move(operands)});
}

Id Circuit::rebuild(Id id, std::vector<Id> operands) {
  const Node& node = nodes_[id];
  if (operands == node.operands) return id;
  const auto number = static_cast<size_t>(node.value);
  switch (node.kind) {
    case Kind::update: return update(std::move(operands), node.numbers);
    case Kind::load: return load(operands[0], number, operands[1], node.range);
    case Kind::linear: {
      Form result = {node.value, {}};
      for (size_t i = 0; i < operands.size(); ++i) result.add(form(operands[i]), node.numbers[i]);
      return linear(result);
    }
    case Kind::inside: return inside(operands[0], {node.numbers[0], node.numbers[1]});
    case Kind::all: return all(operands);
    case Kind::choose: return choose(operands[0], operands[1], operands[2]);
    case Kind::clamp: return clamp(operands[0], node.range);
    case Kind::table: return table(entries(node), operands[0]);
    case Kind::fold:
      return fold(static_cast<Reduction>(node.numbers[0]), number, operands[0], operands[1], operands[2]);
    case Kind::path: return path(number, node.numbers[0], operands[0], operands[1], operands[2]);
    case Kind::call: return call(static_cast<Id>(node.value), std::move(operands));
    case Kind::length: return length(operands[0]);
    case Kind::item: return item_or(operands[0], operands[1], node.numbers[0]);
    case Kind::list: return list(std::move(operands));
    case Kind::joined: return joined(std::move(operands), number > 0, number > 0 ? number - 1 : 0);
    case Kind::without: return without(operands[0], operands[1]);
    case Kind::slice: return slice(operands[0], operands[1], operands[2]);
    case Kind::either: return choose(operands[0], operands[1], operands[2]);
    case Kind::gathered: return gathered(number, operands[0], operands[1], operands[2], operands[3]);
    case Kind::graph: return add_graph(number, node.numbers[0], operands[0]);
    case Kind::reached:
    case Kind::recur: return intern({node.kind, 0, node.range, std::move(operands)});
    case Kind::remembered: return remembered(operands[0], number == 1);
    case Kind::box: return box(operands[0]);
    case Kind::unboxed: return unboxed(operands[0], number);
    case Kind::tokens: return tokens(operands[0], number, node.numbers[0]);
    case Kind::parsed: return parsed(operands[0], number);
    case Kind::constant:
    case Kind::state:
    case Kind::local:
    case Kind::argument: return id;
    case Kind::sum:
    case Kind::product:
    case Kind::power:
    case Kind::quotient:
    case Kind::remainder:
    case Kind::exclusive_or:
    case Kind::minimum:
    case Kind::maximum:
    case Kind::root:
    case Kind::gcd: break;
  }
  return binary(node.kind, operands[0], operands[1]);
}

void Circuit::walk(const std::vector<Id>& roots, const std::function<void(Id)>& visit) const {
  std::vector<bool> seen(nodes_.size());
  std::vector<Id> pending = roots;
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (seen[id]) continue;
    seen[id] = true;
    spend(work_for_a_gate);
    visit(id);
    const Node& node = nodes_[id];
    append(pending, node.operands);
    if (node.kind == Kind::call) pending.push_back(static_cast<Id>(node.value));
  }
}

}  // namespace pagoda::native
