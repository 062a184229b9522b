// Writes paths as C. The places that can be reached are an array of words, with a bit for each place. They
// are found once for all targets, and from all sources at once where any will do.
#include "native/code/writer.hpp"
#include "support/lists.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_shifts = 16;
constexpr uint64_t most_repriced_size = 64;

// The differences between the ends of the hops; none if there are so many that a row for each place is
// quicker.
std::optional<std::vector<int64_t>> shifts_of(const Graph& graph) {
  std::vector<int64_t> shifts = mapped(*graph.hops, [](const Hop& hop) { return hop.to - hop.from; });
  sort_unique(shifts);
  std::erase(shifts, 0);
  return shifts.size() <= most_shifts ? std::optional(shifts) : std::nullopt;
}

}  // namespace

// Of a ground graph: for each shift the places that hop by it, or else for each place those that it hops to.
std::string Writer::graph(Id id) {
  const Graph& hops = circuit_.graph(id);
  if (!hops.ground) return "";
  const std::optional<std::vector<int64_t>> shifts = shifts_of(hops);
  std::map<int64_t, std::map<int64_t, std::vector<Id>>> masks;
  for (int64_t place = 0; !shifts && place < circuit_[id].numbers[0]; ++place) masks[place] = {};
  for (const Hop& hop : *hops.hops) {
    if (hop.from == hop.to) continue;
    (shifts ? masks[hop.to - hop.from][hop.from] : masks[hop.from][hop.to]) =
        circuit_.conjuncts(hop.condition);
  }
  std::string words;
  for (const auto& mask : masks) words += all_bits_where(mask.second) + ",";
  std::string name = fresh_name();
  line("const u {}[]={{{}0}};", name, words);
  return name;
}

std::string Writer::flood(Id id, const std::vector<Member>& sources) {
  const Node& node = circuit_[id];
  const Graph& hops = circuit_.graph(id);
  const std::string masks = value(id);
  std::string words;
  for (int64_t word = 0; 64 * word < node.numbers[0]; ++word) words += set_word(sources, word) + ",";
  std::string name = fresh_name();
  line("u {}[]={{{}}};", name, words);
  if (!hops.ground) {
    flood_by_hops(node, hops, name);
  } else if (const std::optional<std::vector<int64_t>> shifts = shifts_of(hops)) {
    std::string step = "b";
    for (size_t i = 0; i < shifts->size(); ++i)
      step += "|" + shifted(fmt::format("b&{}[{}]", masks, i), (*shifts)[i]);
    line("for(u b=0;b!={0}[0];{0}[0]={1})b={0}[0];", name, step);
  } else {
    line("for(u done=0,b;b={0}[0]&~done;done|=b&-b){0}[0]|={1}[__builtin_ctzll(b)];", name, masks);
  }
  return name;
}

// Breadth first, trying the hop on each pair that it may join.
void Writer::flood_by_hops(const Node& node, const Graph& hops, const std::string& reached) {
  const int64_t places = node.numbers[0];
  lift_lists({node.operands[0]}, counters_bound_by(node));
  open("");
  line("short queue[{}];i tail=0;", places);
  line("for(i j=0;64*j<{};j++)for(u b={}[j];b;b&=b-1)queue[tail++]=64*j+__builtin_ctzll(b);", places,
       reached);
  std::string range = fmt::format("i j=0;j<{};j++", places);
  std::string next = "j";
  if (hops.hops) {
    // For each place where its neighbours begin, and then all the neighbours.
    std::vector<uint64_t> table(static_cast<size_t>(places) + 1, static_cast<uint64_t>(places) + 1);
    for (const Hop& hop : *hops.hops) {
      table.push_back(static_cast<uint64_t>(hop.to));
      table[static_cast<size_t>(hop.from) + 1] = table.size();
    }
    for (size_t place = 1; place <= static_cast<size_t>(places); ++place)
      table[place] = std::max(table[place], table[place - 1]);
    const std::string name = constant_array(table);
    range = fmt::format("i j={0}[queue[head]];j<{0}[queue[head]+1];j++", name);
    next = name + "[j]";
  }
  open(fmt::format("for(i head=0;head<tail;head++)for({})", range));
  hide_locals(counters_bound_by(node));
  line("i k{0}=queue[head],k{1}={2};if({3}[k{1}>>6]>>(k{1}&63)&1)continue;", node.value, node.value + 1, next,
       reached);
  line("if({0}){{{1}[k{2}>>6]|=(u)1<<(k{2}&63);queue[tail++]=k{2};}}", value(node.operands[0]), reached,
       node.value + 1);
  close();
  close();
}

std::string Writer::path(const Node& node) {
  const std::string reached = value(static_cast<Id>(node.numbers[1]));
  const std::string target = value(node.operands[2]);
  return define(
      fmt::format("{}[{}]>>({}&63)&1", reached, node.numbers[0] <= 64 ? "0" : target + ">>6", target));
}

// Takes out the conditions that each deny a path, with whatever else, where several are in one graph.
std::map<Id, std::vector<Writer::Way>> Writer::take_ways(std::vector<Id>& conditions) const {
  std::map<Id, std::vector<Way>> ways;
  if (!circuit_.has_paths()) return ways;
  for (const Id condition : conditions) {
    std::vector<Id> parts = circuit_.conjuncts(circuit_.negated(condition).value_or(Circuit::yes));
    const auto path = std::ranges::find_if(parts, [&](Id part) { return circuit_[part].kind == Kind::path; });
    if (path == parts.end()) continue;
    const Node& node = circuit_[*path];
    parts.erase(path);
    const Id graph = circuit_[static_cast<Id>(node.numbers[1])].operands[0];
    ways[graph].push_back({condition, node.operands[1], {node.operands[2], std::move(parts)}});
  }
  std::erase_if(ways, [](const auto& entry) { return entry.second.size() < 2; });
  for (const auto& entry : ways) {
    for (const Way& way : entry.second) std::erase(conditions, way.denial);
  }
  return ways;
}

// Whether any of the ways is open. What all those from a source ask is asked of the source; sources that are
// then left with the same targets can share a flood.
std::string Writer::any_way(Id graph, const std::vector<Way>& ways) {
  std::map<Id, std::vector<Member>> targets_of;
  for (const Way& way : ways) targets_of[way.source].push_back(way.target);
  std::map<std::vector<Member>, std::vector<Member>> sources_of;
  for (auto& [source, targets] : targets_of) {
    std::vector<Id> shared = targets[0].second;
    for (const Member& target : targets)
      std::erase_if(shared, [&](Id part) { return !is_in(part, target.second); });
    for (Member& target : targets) std::erase_if(target.second, [&](Id part) { return is_in(part, shared); });
    std::ranges::sort(targets);
    sources_of[targets].emplace_back(source, std::move(shared));
  }
  std::string met = "0";
  for (const auto& [targets, sources] : sources_of) {
    const std::string reached = flood(graph, sources);
    for (int64_t word = 0; 64 * word < circuit_[graph].numbers[0]; ++word)
      met += fmt::format("|{}[{}]&({})", reached, word, set_word(targets, word));
  }
  return define(fmt::format("({})!=0", met));
}

// Takes out the conditions that each ask for a path to a fixed place, perhaps only where something holds,
// where several begin alike.
std::map<Id, std::map<Id, Writer::Demand>> Writer::take_demands(std::vector<Id>& conditions) const {
  std::map<Id, std::map<Id, Demand>> demands;
  for (size_t i = 0; i < conditions.size() && circuit_.has_paths(); ++i) {
    Demand demand = {conditions[i], {}, {conditions[i]}};
    const auto is_path = [&](Id id) { return circuit_[id].kind == Kind::path; };
    const auto denied_by = [&](Id id) {
      return circuit_.conjuncts(circuit_.negated(id).value_or(Circuit::yes));
    };
    demand.where = denied_by(conditions[i]);
    const auto lack = std::ranges::find_if(
        demand.where, [&](Id id) { return std::ranges::any_of(denied_by(id), is_path); });
    if (lack != demand.where.end()) {
      demand.also = denied_by(*lack);
      demand.where.erase(lack);
    }
    const auto path = std::ranges::find_if(demand.also, is_path);
    if (path == demand.also.end() || !circuit_.known(circuit_[*path].operands[2])) continue;
    const Node& node = circuit_[*path];
    demand.also.erase(path);
    demands[static_cast<Id>(node.numbers[1])].emplace(node.operands[2], std::move(demand));
  }
  std::erase_if(demands, [](const auto& entry) { return entry.second.size() < 2; });
  for (const auto& entry : demands) {
    for (const auto& one : entry.second) std::erase(conditions, one.second.condition);
  }
  return demands;
}

std::string Writer::any_unmet(Id reached, const std::map<Id, Demand>& demands) {
  std::vector<Member> wanted;
  std::vector<Member> allowed;
  for (const auto& [target, demand] : demands) {
    wanted.emplace_back(target, demand.where);
    allowed.emplace_back(target, demand.also);
  }
  const std::string places = value(reached);
  std::string unmet = "0";
  for (int64_t word = 0; 64 * word < circuit_[circuit_[reached].operands[0]].numbers[0]; ++word) {
    const std::string own = set_word(wanted, word);
    unmet += fmt::format("|({})&~({}[{}]&({}))", own, places, word, set_word(allowed, word));
  }
  return define(fmt::format("({})!=0", unmet));
}

// Paths to many places come last, each group at once.
std::string Writer::conjunction(const std::vector<Id>& conditions) {
  std::vector<Id> plain = conditions;
  const std::map<Id, std::vector<Way>> ways = take_ways(plain);
  const std::map<Id, std::map<Id, Demand>> demands = take_demands(plain);
  if (ways.empty() && demands.empty()) return all_of(plain);
  std::string name = define(all_of(plain));
  const auto deny = [&](const auto& write) {
    open(fmt::format("if({})", name));
    line("{}=!{};", name, write());
    close();
  };
  for (const auto& group : ways) deny([&] { return any_way(group.first, group.second); });
  for (const auto& group : demands) deny([&] { return any_unmet(group.first, group.second); });
  return name;
}

// What is left of a node's cost, now that some floods are done.
uint64_t Writer::cost_now(Id id) const {
  const Node& node = circuit_[id];
  if (known_.contains(id)) return 0;
  if (!circuit_.has_paths() || node.size > most_repriced_size) return node.cost;
  if (node.kind == Kind::path && known_.contains(static_cast<Id>(node.numbers[1])))
    return 2 + cost_now(node.operands[2]);
  if (node.kind != Kind::all && node.kind != Kind::linear) return node.cost;
  uint64_t cost = 1;
  for (const Id operand : node.operands) cost = capped_sum(cost, cost_now(operand));
  return cost;
}

void Writer::find_floods(Id id, uint64_t counters, std::set<Id>& seen, std::set<Id>& used) const {
  if (known_.contains(id) || !seen.insert(id).second) return;
  spend(work_for_a_gate);
  const Node& node = circuit_[id];
  const auto use = [&](Id shared) {
    if ((circuit_[shared].locals & counters) == 0) used.insert(shared);
  };
  std::vector<Id> operands = node.operands;
  if (node.kind == Kind::all) {
    for (const auto& entry : take_ways(operands)) use(entry.first);
  } else if (node.kind == Kind::path) {
    use(static_cast<Id>(node.numbers[1]));
    use(circuit_[static_cast<Id>(node.numbers[1])].operands[0]);
  }
  for (const Id operand : operands) find_floods(operand, counters | counters_bound_by(node), seen, used);
}

void Writer::lift_paths(const std::vector<std::vector<Id>>& users, uint64_t counters) {
  if (!circuit_.has_paths() || users.size() < 2) return;
  std::map<Id, size_t> uses;
  for (const std::vector<Id>& roots : users) {
    std::set<Id> seen;
    std::set<Id> used;
    for (const Id root : roots) find_floods(root, counters, seen, used);
    for (const Id shared : used) ++uses[shared];
  }
  for (const auto& [shared, count] : uses) {
    if (count > 1) value(shared);
  }
}

void Writer::lift_paths(std::span<const Id> users) {
  if (!circuit_.has_paths()) return;
  std::vector<std::vector<Id>> apart;
  for (const Id user : users) apart.push_back({user});
  lift_paths(apart, 0);
}

}  // namespace pagoda::native
