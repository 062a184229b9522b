#include "discover/guess/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "discover/guess/terms.hpp"
#include "model/describe.hpp"

namespace pagoda::discover {
namespace {

// An endless array's start is read this far from the origin.
constexpr int64_t horizon = 20;

std::optional<Site> site_of(const model::Values& subscripts) {
  Site site{};
  for (size_t axis = 0; axis < subscripts.size(); ++axis) {
    const model::Number& subscript = subscripts[axis].number();
    if (!subscript.is_small() || std::abs(subscript.small()) > int64_t{1} << 50) return std::nullopt;
    site[axis] = subscript.small();
  }
  return site;
}

model::Number amount_of(const Channel& channel, const model::Value& value) {
  if (channel.counted) return value.ordinal() == *channel.counted ? 1 : 0;
  return value.number();
}

Reading tidy(Reading reading) {
  std::stable_sort(reading.begin(), reading.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  Reading result;
  for (auto& [site, amount] : reading) {
    if (!result.empty() && result.back().first == site) {
      result.back().second = result.back().second + amount;
    } else {
      result.emplace_back(site, std::move(amount));
    }
  }
  std::erase_if(result, [](const auto& entry) { return entry.second.sign() == 0; });
  return result;
}

// The channel at each cell of a finite array, or at those where it differs from `other`.
Reading read_dense(const Channel& channel, const model::VariableLayout& layout, const model::State& state,
                   const model::State* other) {
  Reading reading;
  for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
    model::Number amount = amount_of(channel, state.cells[cell]);
    if (other != nullptr) amount = amount - amount_of(channel, other->cells[cell]);
    if (amount.sign() == 0) continue;
    if (const auto site = site_of(layout.subscripts_of(cell))) reading.emplace_back(*site, std::move(amount));
  }
  return reading;
}

Reading read_collection(const Channel& channel, const model::Values& items) {
  Reading reading;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!channel.cells.indices.empty()) {
      reading.emplace_back(Site{static_cast<int64_t>(i), 0, 0}, amount_of(channel, items[i]));
    } else if (const auto site = site_of({items[i]})) {
      reading.emplace_back(*site, 1);
    }
  }
  return tidy(std::move(reading));
}

}  // namespace

size_t Basis::width() const {
  size_t total = 0;
  for (const auto& [channel, weighting] : blocks) total += weighting.width();
  return total;
}

model::Number dot(const Row& row, const Integers& coefficients) {
  model::Number total;
  for (size_t i = 0; i < row.size(); ++i) {
    if (coefficients[i] != 0) total = total + row[i] * model::Number(coefficients[i]);
  }
  return total;
}

Quantities::Quantities(Samples& samples) : samples_(samples) {
  for (size_t variable = 0; variable < samples.spec()->variables.size() && !samples.worlds().empty();
       ++variable) {
    if (has_cells(samples.spec()->variables[variable])) add_boards(variable);
  }
}

void Quantities::add_boards(size_t variable) {
  const model::Spec& spec = *samples_.spec();
  Channel board{"", {}, variable};
  board.cells = cell_text(spec, variable);
  const model::Type::Kind kind = board.cells.type.kind;
  const bool is_bag = board.cells.indices.empty();
  board.dimensions = is_bag ? 1 : board.cells.indices.size();
  board.is_integer = kind != model::Type::Kind::real;
  if (board.dimensions > Site().size() || (is_bag && kind != model::Type::Kind::integer)) return;
  const auto add = [&](const Channel& channel) {
    channels_.push_back(channel);
    if (survives([&] { background(channels_.size() - 1, 0); })) boards_.push_back(channels_.size() - 1);
  };
  if (is_numeric(board.cells.type)) add(board);
  const Texts tests = tests_of(spec, board.cells.type, board.cells.cell);
  // On a finite board the tests of a cell add up to 1, so one of them says nothing new.
  const bool finite = !spec.variables[variable].indices.empty() &&
                      !samples_.worlds().front().rules->instance().layout[variable].sparse;
  for (size_t i = 0; i < tests.size(); ++i) {
    board.counted = kind == model::Type::Kind::boolean ? 1 - i : i;
    board.test = tests[i];
    if (!finite || *board.counted != 0) add(board);
  }
}

// What an endless array holds near the origin before any move.
const Reading& Quantities::background(size_t index, size_t world) {
  const auto [entry, is_new] = backgrounds_.try_emplace({index, world});
  Channel& channel = channels_[index];
  model::Interpreter& rules = *samples_.worlds()[world].rules;
  const model::VariableLayout& layout = rules.instance().layout[channel.variable];
  if (!is_new || !layout.sparse) return entry->second;
  const int64_t reach = channel.dimensions > 2 ? horizon / 3 : horizon;
  std::vector<model::Extent> box;
  size_t count = 1;
  for (const model::Extent& extent : layout.indices) {
    box.push_back(extent.finite() ? extent : extent.intersect(model::Extent::range(-reach, reach)));
    count *= box.back().size();
  }
  if (count > 100000) throw Unsupported("the board is too large to weigh");
  const model::State& start = samples_.point(samples_.worlds()[world].starts.front()).state;
  for (size_t cell = 0; cell < count; ++cell) {
    model::Values subscripts;
    bool at_horizon = false;
    for (size_t axis = 0, rest = cell; axis < box.size(); rest /= box[axis++].size()) {
      subscripts.push_back(box[axis].at(rest % box[axis].size()));
      at_horizon = at_horizon || (!layout.indices[axis].finite() && abs(subscripts.back().number()) == reach);
    }
    const model::Number amount = amount_of(channel, rules.read(start, channel.variable, subscripts));
    const std::optional<Site> site = site_of(subscripts);
    if (amount.sign() == 0 || !site) continue;
    entry->second.emplace_back(*site, amount);
    channel.is_endless = channel.is_endless || at_horizon;
  }
  return entry->second;
}

Reading Quantities::read(size_t index, size_t point) {
  const Channel& channel = channels_[index];
  const Point& here = samples_.point(point);
  model::Interpreter& rules = samples_.rules(point);
  const model::VariableLayout& layout = rules.instance().layout[channel.variable];
  if (layout.indices.empty()) return read_collection(channel, here.state.cells[layout.offset].items());
  if (!layout.sparse) return read_dense(channel, layout, here.state, nullptr);
  Reading reading = background(index, here.world);
  const model::State& start = samples_.point(samples_.worlds()[here.world].starts.front()).state;
  for (const auto& [cell, value] : here.state.changes) {
    const std::optional<Site> site = cell.variable == channel.variable ? site_of(cell.index) : std::nullopt;
    if (!site) continue;
    const model::Value before = rules.read(start, cell.variable, cell.index);
    reading.emplace_back(*site, amount_of(channel, value) - amount_of(channel, before));
  }
  return tidy(std::move(reading));
}

const Reading& Quantities::effect(size_t channel, size_t from, size_t to) {
  const auto [entry, is_new] = effects_.try_emplace({channel, from, to});
  if (!is_new) return entry->second;
  const size_t variable = channels_[channel].variable;
  model::Interpreter& rules = samples_.rules(to);
  const model::VariableLayout& layout = rules.instance().layout[variable];
  const model::State& before = samples_.point(from).state;
  const model::State& after = samples_.point(to).state;
  Reading reading;
  if (layout.indices.empty()) {
    reading = read(channel, to);
    for (const auto& [site, amount] : read(channel, from)) reading.emplace_back(site, -amount);
  } else if (layout.sparse) {
    std::set<model::Values> touched;
    for (const model::State* state : {&before, &after}) {
      for (const auto& [cell, value] : state->changes) {
        if (cell.variable == variable && site_of(cell.index)) touched.insert(cell.index);
      }
    }
    for (const model::Values& cell : touched) {
      reading.emplace_back(*site_of(cell),
                           amount_of(channels_[channel], rules.read(after, variable, cell)) -
                               amount_of(channels_[channel], rules.read(before, variable, cell)));
    }
  } else {
    reading = read_dense(channels_[channel], layout, after, &before);
  }
  return entry->second = tidy(std::move(reading));
}

Basis Quantities::basis_of(const Texts& terms, int cost) {
  Texts unseen;
  for (const std::string& term : terms) {
    if (terms_.try_emplace(term).second) unseen.push_back(term);
  }
  std::vector<Probe> probes = Probe::numbers(samples_, as_phrases(unseen));
  const std::vector<size_t>& reached = samples_.reached();
  for (size_t i = 0; i < unseen.size(); ++i) {
    if (!std::all_of(reached.begin(), reached.end(), [&](size_t point) { return probes[i].at(point); }))
      continue;
    terms_[unseen[i]] = channels_.size();
    channels_.push_back({unseen[i], std::move(probes[i])});
    channels_.back().is_integer = channels_.back().probe.is_integer();
  }
  Basis basis{{}, cost};
  for (const std::string& term : terms) {
    if (const std::optional<size_t> channel = terms_[term])
      basis.blocks.emplace_back(*channel, Weighting::uniform());
  }
  return basis;
}

bool Quantities::is_integer(const Basis& basis) const {
  return integer_part(basis).blocks.size() == basis.blocks.size();
}

Basis Quantities::integer_part(Basis basis) const {
  std::erase_if(basis.blocks, [&](const auto& block) { return !channels_[block.first].is_integer; });
  return basis;
}

std::optional<Row> Quantities::values(const Basis& basis, size_t point) {
  Row row(basis.width());
  size_t offset = 0;
  for (const auto& [index, weighting] : basis.blocks) {
    if (channels_[index].term.empty()) {
      for (const auto& [site, amount] : read(index, point)) weighting.accumulate(site, amount, row, offset);
    } else if (const auto& value = channels_[index].probe.at(point)) {
      row[offset] = *value;
    } else {
      return std::nullopt;
    }
    offset += weighting.width();
  }
  return row;
}

std::optional<Row> Quantities::change(const Basis& basis, size_t from, size_t to) {
  Row row(basis.width());
  size_t offset = 0;
  for (const auto& [index, weighting] : basis.blocks) {
    const Probe& probe = channels_[index].probe;
    if (channels_[index].term.empty()) {
      for (const auto& [site, amount] : effect(index, from, to))
        weighting.accumulate(site, amount, row, offset);
    } else if (probe.at(from) && probe.at(to)) {
      row[offset] = *probe.at(to) - *probe.at(from);
    } else {
      return std::nullopt;
    }
    offset += weighting.width();
  }
  return row;
}

std::vector<Row> Quantities::changes(const Basis& basis, const std::vector<Edge>& edges, bool keep_zero) {
  samples_.deadline().enforce();
  std::set<Row> seen;
  if (!keep_zero) seen.insert(Row(basis.width()));
  std::vector<Row> rows;
  for (const Edge& edge : edges) {
    std::optional<Row> row = change(basis, edge.from, edge.to);
    if (row && seen.insert(*row).second) rows.push_back(std::move(*row));
  }
  return rows;
}

std::string Quantities::sum_text(size_t index, const std::string& weight) const {
  const Channel& channel = channels_[index];
  const CellText& cells = channel.cells;
  if (cells.indices.empty()) {
    const std::string& bag = samples_.spec()->variables[channel.variable].name;
    return weight == "1" ? "size(" + bag + ")" : fmt::format("sum({}: {})", cells.binders, weight);
  }
  const model::Variable& variable = samples_.spec()->variables[channel.variable];
  if (variable.indices.empty() && weight == "1") {
    const std::string& item = cells.indices[0];
    return channel.test.empty() ? fmt::format("sum({0} in {1}: {0})", item, variable.name)
                                : fmt::format("count({} in {}: {})", item, variable.name,
                                              replaced(channel.test, cells.cell, item));
  }
  if (channel.test.empty()) {
    const bool is_product = weight.find_first_of("+-%") == std::string::npos && !weight.starts_with("if ");
    const std::string factor = weight == "1" ? "" : (is_product ? weight : bracketed(weight)) + " * ";
    return fmt::format("sum({}: {}{})", cells.binders, factor, cells.cell);
  }
  if (weight == "1") return fmt::format("count({}: {})", cells.binders, channel.test);
  return fmt::format("sum({} where {}: {})", cells.binders, channel.test, weight);
}

std::string Quantities::picture(size_t index, const Weighting& weighting,
                                const Integers& coefficients) const {
  const Channel& channel = channels_[index];
  if (channel.dimensions != 2) return "";
  const model::Variable& variable = samples_.spec()->variables[channel.variable];
  const model::VariableLayout& layout = samples_.worlds().back().rules->instance().layout[channel.variable];
  const size_t most = has_fixed_shape(*samples_.spec(), variable) ? 12 : 6;
  Site low{};
  Site sizes{};
  for (size_t axis = 0; axis < 2; ++axis) {
    const model::Extent& extent = layout.indices[axis];
    if (extent.low() && extent.low()->is_small()) low[axis] = extent.low()->small();
    sizes[axis] = static_cast<int64_t>(extent.finite() ? std::min(extent.size(), most) : most);
  }
  const auto label = [&](const Site& site) { return weighting.weight(site, coefficients).text(); };
  return fmt::format("# The weights of {}, with {} = {} and {} = {} at the bottom left:\n{}",
                     channel.cells.cell, channel.cells.indices[0], low[0], channel.cells.indices[1], low[1],
                     draw_board(low, sizes, label));
}

// a[0] - a[1] + a[2], where a fixed array has few cells that weigh anything.
std::optional<std::string> Quantities::cell_by_cell(size_t index, const Weighting& weighting,
                                                    const Integers& coefficients) const {
  const Channel& channel = channels_[index];
  const model::Spec& spec = *samples_.spec();
  const model::VariableLayout& layout = samples_.worlds().front().rules->instance().layout[channel.variable];
  if (!has_fixed_shape(spec, spec.variables[channel.variable]) || layout.count > 200) return std::nullopt;
  Integers weights;
  Texts cells;
  for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
    const model::Values subscripts = layout.subscripts_of(cell);
    const model::Number weight = weighting.weight(site_of(subscripts).value_or(Site{}), coefficients);
    if (weight.sign() == 0) continue;
    const std::string name = model::describe_cell(spec, channel.variable, subscripts);
    weights.push_back(weight.integer());
    cells.push_back(channel.test.empty() ? name
                                         : "int(" + replaced(channel.test, channel.cells.cell, name) + ")");
  }
  const bool by_name = std::any_of(
      spec.variables[channel.variable].indices.begin(), spec.variables[channel.variable].indices.end(),
      [](const model::Binder& axis) { return axis.domain->type.kind != model::Type::Kind::integer; });
  if (!by_name && cells.size() > (channel.test.empty() ? 8 : 4)) return std::nullopt;
  return combination(weights, cells);
}

Phrase Quantities::phrase(const Basis& basis, const Integers& coefficients) const {
  Phrase result;
  Integers factors;
  Texts terms;
  auto next = coefficients.begin();
  for (const auto& [index, weighting] : basis.blocks) {
    const Channel& channel = channels_[index];
    const Integers own(next, next + static_cast<std::ptrdiff_t>(weighting.width()));
    next += static_cast<std::ptrdiff_t>(own.size());
    if (std::all_of(own.begin(), own.end(), [](const mpz_class& entry) { return entry == 0; })) continue;
    if (weighting.is_uniform()) {
      factors.push_back(own[0]);
      terms.push_back(channel.term.empty() ? sum_text(index, "1") : channel.term == "1" ? "" : channel.term);
      continue;
    }
    factors.emplace_back(1);
    result.picture += picture(index, weighting, own);
    if (const std::optional<std::string> listed = cell_by_cell(index, weighting, own)) {
      terms.push_back(listed->starts_with("-") ? bracketed(*listed) : *listed);
      continue;
    }
    const Phrase weight = weighting.phrase(
        own, channel.cells.indices.empty() ? Texts{channel.cells.cell} : channel.cells.indices);
    // A phrase has one helper, so each further table takes a longer name.
    const std::string name = result.helper.empty() ? "$" : fmt::format("$_of_{}", terms.size() + 1);
    if (!weight.helper.empty())
      result.helper += (result.helper.empty() ? "" : "\n") + replaced(weight.helper, "$", name);
    terms.push_back(sum_text(index, replaced(weight.text, "$", name)));
  }
  result.text = combination(factors, terms);
  return result;
}

}  // namespace pagoda::discover
