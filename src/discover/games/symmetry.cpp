#include "discover/games/symmetry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "discover/guess/terms.hpp"

namespace pagoda::discover {
namespace {

using Axis = Symmetry::Axis;

// The finite arrays over ranges that have as many axes as any of them has.
std::vector<size_t> boards_of(const model::Spec& spec) {
  std::vector<size_t> boards;
  for (size_t variable = 0; variable < spec.variables.size(); ++variable) {
    const std::vector<model::Binder>& indices = spec.variables[variable].indices;
    const auto is_range = [](const model::Binder& index) { return index.domain->low && index.domain->high; };
    if (indices.empty() || indices.size() > 3 || !std::all_of(indices.begin(), indices.end(), is_range))
      continue;
    const size_t most = boards.empty() ? 0 : spec.variables[boards.front()].indices.size();
    if (indices.size() > most) boards.clear();
    if (indices.size() >= most) boards.push_back(variable);
  }
  return boards;
}

// low + high
std::string span_text(const model::Spec& spec, const model::Domain& range) {
  const std::string low = text_of(spec, *range.low);
  const std::string high = text_of(spec, *range.high);
  return low == "0" ? high : high + " + " + bracketed(low);
}

std::string image_text(const model::Spec& spec, const model::Domain& range, Axis axis,
                       const std::string& index) {
  if (axis == Axis::kept) return index;
  if (axis == Axis::reversed) return span_text(spec, range) + " - " + index;
  const std::string low = bracketed(text_of(spec, *range.low));
  const std::string high = text_of(spec, *range.high);
  const std::string size = low == "1"                             ? bracketed(high)
                           : low == "0" && high.ends_with(" - 1") ? bracketed(high.substr(0, high.size() - 4))
                                                                  : fmt::format("({} - {} + 1)", high, low);
  return fmt::format("if {0} < {1}{2} // 2 then {0} + {2} // 2 else {0} - {2} // 2", index,
                     low == "0" ? "" : low + " + ", size);
}

}  // namespace

bool Symmetry::holds(const model::Instance& instance, const model::State& state) const {
  for (const size_t board : boards) {
    const model::VariableLayout& layout = instance.layout[board];
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
      model::Values image = layout.subscripts_of(cell);
      for (size_t i = 0; i < axes.size(); ++i) {
        const model::Extent& extent = layout.indices[i];
        const size_t place = extent.position_of(image[i]).value_or(0);
        if (axes[i] == Axis::turned && extent.size() % 2 == 1) return false;
        if (axes[i] == Axis::turned) image[i] = extent.at((place + extent.size() / 2) % extent.size());
        if (axes[i] == Axis::reversed) image[i] = extent.at(extent.size() - 1 - place);
      }
      if (transposed) std::swap(image[0], image[1]);
      const std::optional<size_t> partner = layout.cell_at(image);
      model::Value value = state.cells[cell];
      if (exchanged && (value.ordinal() == exchanged->first || value.ordinal() == exchanged->second)) {
        value = static_cast<int64_t>(exchanged->first + exchanged->second - value.ordinal());
      }
      if (!partner || state.cells[*partner] != value) return false;
    }
  }
  return true;
}

std::string Symmetry::condition(const model::Spec& spec) const {
  Texts conditions;
  for (const size_t board : boards) {
    const model::Variable& variable = spec.variables[board];
    const CellText cells = cell_text(spec, board);
    Texts image;
    for (size_t i = 0; i < axes.size(); ++i)
      image.push_back(image_text(spec, *variable.indices[i].domain, axes[i], cells.indices[i]));
    if (transposed) std::swap(image[0], image[1]);
    std::string value = cells.cell;
    if (exchanged) {
      const Texts& members = spec.enumerations[cells.type.enumeration].members;
      value = fmt::format("(if {0} == {1} then {2} else if {0} == {2} then {1} else {0})", value,
                          members[exchanged->first], members[exchanged->second]);
    }
    conditions.push_back(
        fmt::format("forall({}: {} == {}[{}])", cells.binders, value, variable.name, joined(image, ", ")));
  }
  return joined(conditions, " and ");
}

std::vector<Symmetry> symmetries_of(const model::Spec& spec) {
  const std::vector<size_t> boards = boards_of(spec);
  if (boards.empty()) return {};
  const model::Variable& first = spec.variables[boards.front()];
  const size_t count = first.indices.size();
  std::vector<Symmetry> symmetries = {{"through the centre", boards, std::vector(count, Axis::reversed)}};
  for (size_t axis = 0; axis < count; ++axis) {
    std::vector axes(count, Axis::kept);
    axes[axis] = Axis::reversed;
    if (count > 1) symmetries.push_back({"across the middle line", boards, axes});
    axes[axis] = Axis::turned;
    symmetries.push_back({"half the board away", boards, axes});
  }
  for (const Axis axis : {Axis::kept, Axis::reversed}) {
    if (count == 2) symmetries.push_back({"across the diagonal", boards, {axis, axis}, true});
  }
  const model::Type& type = first.domain->type;
  if (boards.size() > 1 || type.kind != model::Type::Kind::enumeration) return symmetries;
  const size_t members = std::min<size_t>(spec.enumerations[type.enumeration].members.size(), 4);
  const std::vector<Symmetry> plain = symmetries;
  for (size_t a = members; a-- > 0;) {
    for (size_t b = a; b-- > 0;) {
      for (Symmetry symmetry : plain) {
        symmetry.exchanged = {b, a};
        symmetries.push_back(std::move(symmetry));
      }
    }
  }
  return symmetries;
}

Texts centre_conditions(const model::Spec& spec) {
  Texts conditions;
  for (const size_t board : boards_of(spec)) {
    const model::Variable& variable = spec.variables[board];
    const CellText cells = cell_text(spec, board);
    const auto tests = [&](const Texts& subscripts) {
      const std::string cell = fmt::format("{}[{}]", variable.name, joined(subscripts, ", "));
      Texts own = is_numeric(cells.type) ? Texts{cell + " == 0"} : tests_of(spec, cells.type, cell);
      for (size_t i = 0, end = own.size(); end > 2 && i < end; ++i)
        own.push_back(replaced(own[i], "==", "!="));
      return own;
    };
    Texts middle;
    for (const model::Binder& index : variable.indices)
      middle.push_back(bracketed(span_text(spec, *index.domain)) + " // 2");
    conditions = merged(conditions, tests(middle));
    for (size_t axis = 0; axis < 2 && middle.size() == 2; ++axis) {
      Texts line = middle;
      line[axis] = cells.indices[axis];
      for (const std::string& test : tests(line))
        conditions.push_back(fmt::format("forall({} in {}: {})", line[axis], cells.domains[axis], test));
    }
  }
  return conditions;
}

}  // namespace pagoda::discover
