#include "route/ground/partial.hpp"

#include <utility>

#include "support/lists.hpp"

namespace pagoda::route {

using native::Id;
using native::Kind;
using native::Node;
using native::Range;
using native::Reduction;

namespace {

constexpr size_t most_table_entries = size_t{1} << 21;

}  // namespace

PartialEvaluator::PartialEvaluator(const native::Circuit& circuit, const Variables& variables,
                                   const std::vector<Count>& counts)
    : preferred(variables.size()), circuit_(circuit), variables_(variables), counts_(counts) {}

void PartialEvaluator::look_at(const Box& box) {
  box_ = &box;
  tables_.clear();
  ++look_;
}

template <class Function>
Partial PartialEvaluator::tabulate(uint32_t variable, const Function& function) {
  const Values values = (*box_)[variable];
  if (is_single(values)) return Partial::of(function(lowest(values)));
  if (tables_.size() > most_table_entries) throw Unsupported("the rules are too large to ground");
  Partial result{{}, variable, static_cast<uint32_t>(tables_.size())};
  tables_.resize(tables_.size() + variables_.sizes[variable]);
  spend(0.001 * variables_.sizes[variable]);
  for (const Value value : Members{values}) {
    const int64_t number = function(value);
    tables_[result.table + value] = number;
    result.range = result.range.join(Range::of(number));
  }
  return result;
}

// `function` is given a way to read each operand's number.
template <class Function>
Partial PartialEvaluator::combine(std::span<const Partial> operands, Range range, const Function& function) {
  std::optional<uint32_t> variable;
  for (const Partial& operand : operands) {
    if (operand.is_known()) continue;
    if (operand.is_open() || operand.variable != variable.value_or(operand.variable))
      return split_for(operands, range);
    variable = operand.variable;
  }
  const auto where = [&](Value value) { return function([&](size_t i) { return at(operands[i], value); }); };
  return variable ? tabulate(*variable, where) : Partial::of(where(0));
}

Partial PartialEvaluator::split_for(std::span<const Partial> partials, Range range) const {
  const Partial* best = nullptr;
  for (const Partial& partial : partials) {
    if (!partial.is_known() &&
        (best == nullptr || (preferred[partial.variable] && !preferred[best->variable])))
      best = &partial;
  }
  if (best == nullptr) throw InternalError("there is nothing to split");
  Partial result{range, best->variable, 0, best->split};
  if (best->is_open()) return result;
  const Values values = (*box_)[best->variable];
  for (const Value value : Members{values}) {
    if (at(*best, value) == at(*best, lowest(values))) result.split |= only(value);
  }
  return result;
}

Partial PartialEvaluator::value(Id id) {
  const Node& node = circuit_[id];
  if (node.kind == Kind::constant) return Partial::of(node.value);
  const bool is_settled = frame_ == nullptr && (node.locals & looping_) == 0;
  if (is_settled && id < remembered_.size() && remembered_[id].first == look_) return remembered_[id].second;
  spend(0.015);
  const Partial result = compute(node);
  if (!is_settled) return result;
  if (id >= remembered_.size()) remembered_.resize(id + 1);
  remembered_[id] = {look_, result};
  return result;
}

Partial PartialEvaluator::cell(size_t index) {
  const uint32_t variable = variables_.of_cell.at(index);
  const std::vector<Variable::Part>& parts = variables_[variable].parts;
  if (parts.size() == 1) return tabulate(variable, [&](Value value) { return parts[0].range.low + value; });
  const Variable::Part& part = *std::ranges::find(parts, index, &Variable::Part::cell);
  return tabulate(variable, [&](Value value) { return part.number(value); });
}

Partial PartialEvaluator::linear(int64_t constant, std::span<const int64_t> factors,
                                 std::span<const Partial> terms) {
  native::Wide low = constant;
  native::Wide high = constant;
  for (size_t i = 0; i < terms.size(); ++i) {
    low += native::Wide{factors[i]} * (factors[i] > 0 ? terms[i].range.low : terms[i].range.high);
    high += native::Wide{factors[i]} * (factors[i] > 0 ? terms[i].range.high : terms[i].range.low);
  }
  const auto fitted = [](native::Wide number) {
    if (number < INT64_MIN || number > INT64_MAX) throw Unsupported("a sum may not fit a machine integer");
    return static_cast<int64_t>(number);
  };
  return combine(terms, {fitted(low), fitted(high)}, [&](const auto& term) {
    native::Wide total = constant;
    for (size_t i = 0; i < terms.size(); ++i) total += native::Wide{factors[i]} * term(i);
    return static_cast<int64_t>(total);
  });
}

Partial PartialEvaluator::compute(const Node& node) {
  const auto unary = [&](const auto& function) {
    return combine(std::array{value(node.operands[0])}, node.range,
                   [&](const auto& operand) { return function(operand(0)); });
  };
  switch (node.kind) {
    case Kind::local: return Partial::of(locals[static_cast<size_t>(node.value)]);
    case Kind::argument: return frame_->arguments.at(static_cast<size_t>(node.value));
    case Kind::load: return load(node);
    case Kind::linear:
      return linear(node.value, node.numbers, mapped(node.operands, [&](Id id) { return value(id); }));
    case Kind::inside: return inside(node);
    case Kind::all: return all(node);
    case Kind::choose: return choose(node);
    case Kind::clamp: return unary([&](int64_t x) { return node.range.contains(x) ? x : node.range.low; });
    case Kind::table:
      return unary([&](int64_t x) { return circuit_.entries(node).at(static_cast<size_t>(x)); });
    case Kind::fold: return fold(node);
    case Kind::call: return call(node);
    case Kind::length:
    case Kind::item: return item(node);
    case Kind::sum:
    case Kind::product:
    case Kind::power:
    case Kind::quotient:
    case Kind::remainder:
    case Kind::exclusive_or:
    case Kind::minimum:
    case Kind::maximum:
    case Kind::root:
    case Kind::gcd: {
      const std::array operands = {value(node.operands[0]), value(node.operands[1])};
      return combine(operands, range_of(node.kind, operands[0].range, operands[1].range),
                     [&](const auto& operand) { return native::apply(node.kind, operand(0), operand(1)); });
    }
    default: throw Unsupported("the rules do not come apart into simple moves");
  }
}

std::optional<Partial> PartialEvaluator::add_stores(Id state, Stores& stores) {
  const Node& node = circuit_[state];
  if (node.kind == Kind::state) {
    if (node.value != 0) throw Unsupported("the rules read the next state");
    if (frame_ != nullptr) stores = frame_->stores;
    return std::nullopt;
  }
  if (node.kind != Kind::update) throw Unsupported("the rules do not come apart into simple moves");
  if (auto obstacle = add_stores(node.operands[0], stores)) return obstacle;
  for (size_t i = 1; i + 1 < node.operands.size(); i += 2) {
    const Partial address = value(node.operands[i]);
    if (!address.is_known()) return address;
    stores.emplace_back(address.range.low, value(node.operands[i + 1]));
  }
  return std::nullopt;
}

Partial PartialEvaluator::load(const Node& node) {
  const Partial address = value(node.operands[1]);
  if (!address.is_known()) return split_for({&address, 1}, node.range);
  Stores stores;
  if (const auto obstacle = add_stores(node.operands[0], stores))
    return split_for({&*obstacle, 1}, node.range);
  for (auto store = stores.rbegin(); store != stores.rend(); ++store) {
    if (store->first == address.range.low) return store->second;
  }
  return cell(static_cast<size_t>(address.range.low));
}

Partial PartialEvaluator::inside(const Node& node) {
  const Partial operand = value(node.operands[0]);
  const Range bounds = {node.numbers[0], node.numbers[1]};
  if (bounds.contains(operand.range)) return Partial::of(1);
  if (bounds.meet(operand.range).empty()) return Partial::of(0);
  return combine({&operand, 1}, {0, 1}, [&](const auto& x) { return int64_t{bounds.contains(x(0))}; });
}

Partial PartialEvaluator::all(const Node& node) {
  Items operands;
  for (const Id id : node.operands) {
    const Partial operand = value(id);
    if (operand.range == Range::of(0)) return operand;
    if (!operand.is_known()) operands.push_back(operand);
  }
  return combine(operands, {0, 1}, [&](const auto& operand) {
    bool holds = true;
    for (size_t i = 0; i < operands.size(); ++i) holds = holds && operand(i) != 0;
    return int64_t{holds};
  });
}

Partial PartialEvaluator::choose(const Node& node) {
  const Partial condition = value(node.operands[0]);
  if (condition.is_known()) return value(node.operands[condition.range.low != 0 ? 1 : 2]);
  const std::array operands = {condition, value(node.operands[1]), value(node.operands[2])};
  const Range range = operands[1].range.join(operands[2].range);
  const Partial result =
      combine(operands, range, [](const auto& operand) { return operand(operand(0) != 0 ? 1 : 2); });
  return result.is_open() ? split_for({&condition, 1}, range) : result;
}

// `visit` returns false to stop.
template <class Visit>
std::optional<Partial> PartialEvaluator::for_each_trip(const Node& loop, const Visit& visit) {
  const std::array bounds = {value(loop.operands[0]), value(loop.operands[1])};
  if (!bounds[0].is_known() || !bounds[1].is_known()) return split_for(bounds, {0, 1});
  if (Range{bounds[0].range.low, bounds[1].range.low}.size() > most_table_entries / most_values)
    throw Unsupported("a loop is too long to ground");
  int64_t& counter = locals[static_cast<size_t>(loop.value)];
  const int64_t outer = counter;
  const uint64_t looping = std::exchange(looping_, looping_ | uint64_t{1} << loop.value);
  counter = bounds[0].range.low;
  while (counter <= bounds[1].range.low && visit()) ++counter;
  counter = outer;
  looping_ = looping;
  return std::nullopt;
}

Partial PartialEvaluator::fold(const Node& node) {
  const auto reduction = static_cast<Reduction>(node.numbers[0]);
  if (!is_in(reduction, std::array{Reduction::any, Reduction::sum, Reduction::exclusive_or,
                                   Reduction::inclusive_or, Reduction::minimum, Reduction::maximum}))
    throw Unsupported("the rules do not come apart into simple moves");
  Items terms;
  const auto obstacle = for_each_trip(node, [&] {
    terms.push_back(value(node.operands[2]));
    return reduction != Reduction::any || terms.back().range != Range::of(1);
  });
  if (obstacle) return split_for({&*obstacle, 1}, node.range);
  if (reduction == Reduction::sum) return linear(0, std::vector<int64_t>(terms.size(), 1), terms);
  if (reduction == Reduction::any && !terms.empty() && terms.back().range == Range::of(1))
    return terms.back();
  return combine(terms, node.range, [&](const auto& term) {
    int64_t result = reduction == Reduction::minimum   ? node.range.high
                     : reduction == Reduction::maximum ? node.range.low
                                                       : 0;
    for (size_t i = 0; i < terms.size(); ++i) {
      result = reduction == Reduction::minimum        ? std::min(result, term(i))
               : reduction == Reduction::maximum      ? std::max(result, term(i))
               : reduction == Reduction::exclusive_or ? result ^ term(i)
                                                      : result | term(i);
    }
    return result;
  });
}

Partial PartialEvaluator::call(const Node& node) {
  Frame frame;
  if (const auto obstacle = add_stores(node.operands[0], frame.stores))
    return split_for({&*obstacle, 1}, node.range);
  for (size_t i = 1; i < node.operands.size(); ++i) frame.arguments.push_back(value(node.operands[i]));
  const Frame* const caller = std::exchange(frame_, &frame);
  const Partial result = value(static_cast<Id>(node.value));
  frame_ = caller;
  return result;
}

// Where the open items are cells that share out what is left of some counts, their order makes no matter.
std::optional<Partial> PartialEvaluator::sort(Items& items) const {
  std::vector<int64_t> numbers;
  std::map<int64_t, std::set<uint32_t>> holders;  // the open items that may be each number
  for (const Partial& item : items) {
    if (item.is_known()) numbers.push_back(item.range.low);
    if (item.is_open()) return item;
    for (const Value value : Members{item.is_known() ? 0 : (*box_)[item.variable]}) {
      const int64_t number = variables_[item.variable].low + value;
      if (at(item, value) != number || !holders[number].insert(item.variable).second) return item;
    }
  }
  for (const Count& count : counts_) {
    const int64_t number = variables_[count.places[0].variable].low + count.places[0].value;
    const auto wanted = holders.find(number);
    if (wanted == holders.end()) continue;
    spend(0.05 * static_cast<Work>(count.places.size()));
    std::set<uint32_t> undecided;
    int64_t left = count.times;
    for (const auto& [variable, value] : count.places) {
      if ((*box_)[variable] == only(value)) {
        --left;
      } else if (((*box_)[variable] & only(value)) != 0) {
        undecided.insert(variable);
      }
    }
    if (undecided != wanted->second || left < 0) continue;
    numbers.insert(numbers.end(), static_cast<size_t>(left), number);
    holders.erase(wanted);
  }
  if (!holders.empty() || numbers.size() != items.size()) return split_for(items, {0, 1});
  std::ranges::sort(numbers);
  items = mapped(numbers, Partial::of);
  return std::nullopt;
}

std::optional<Partial> PartialEvaluator::add_items(Id list, Items& items) {
  const Node& node = circuit_[list];
  std::optional<Partial> obstacle;
  // False if it is not known.
  const auto read = [&](size_t operand, int64_t& number) {
    const Partial partial = value(node.operands[operand]);
    if (!partial.is_known()) obstacle = partial;
    number = partial.range.low;
    return partial.is_known();
  };
  int64_t first = 0;
  int64_t second = 0;
  if (node.kind == Kind::list) {
    for (const Id id : node.operands) items.push_back(value(id));
  } else if (node.kind == Kind::joined && node.value <= 1) {
    Items parts;
    for (size_t i = 0; i < node.operands.size() && !obstacle; ++i)
      obstacle = add_items(node.operands[i], parts);
    if (!obstacle && node.value == 1) obstacle = sort(parts);
    append(items, parts);
  } else if (node.kind == Kind::either) {
    if (read(0, first)) return add_items(node.operands[first != 0 ? 1 : 2], items);
  } else if (node.kind == Kind::slice) {
    Items whole;
    if (!read(1, first) || !read(2, second) || (obstacle = add_items(node.operands[0], whole)))
      return obstacle;
    for (int64_t i = std::max<int64_t>(first, 0); i < std::min(second, std::ssize(whole)); ++i)
      items.push_back(whole[static_cast<size_t>(i)]);
  } else if (node.kind == Kind::gathered) {
    const auto bounds = for_each_trip(node, [&] {
      if (read(2, first) && first != 0) obstacle = add_items(node.operands[3], items);
      return !obstacle;
    });
    if (bounds) return bounds;
  } else {
    throw Unsupported("the rules do not come apart into simple moves");
  }
  if (items.size() > most_table_entries / most_values) throw Unsupported("a sequence is too long to ground");
  return obstacle;
}

Partial PartialEvaluator::item(const Node& node) {
  Items items;
  if (const auto obstacle = add_items(node.operands[0], items)) return split_for({&*obstacle, 1}, node.range);
  items.resize(std::min(items.size(), static_cast<size_t>(circuit_.most_items(node.operands[0]))));
  if (node.kind == Kind::length) return Partial::of(std::ssize(items));
  const Partial place = value(node.operands[1]);
  if (!place.is_known()) return split_for({&place, 1}, node.range);
  return Range{0, std::ssize(items) - 1}.contains(place.range.low)
             ? items[static_cast<size_t>(place.range.low)]
             : Partial::of(node.numbers[0]);
}

}  // namespace pagoda::route
