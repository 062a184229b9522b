#include "discover/guess/templates.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t widest_basis = 150;

using ChooseWeighting = std::function<std::optional<Weighting>(const Board&)>;

// The scalars, and the total of each board.
Basis even_basis(Quantities& quantities) {
  Basis basis = quantities.basis_of(scalar_terms(*quantities.samples().spec()));
  for (Board& board : quantities.boards()) {
    if (!board.is_unbounded()) basis.blocks.push_back({nullptr, &board});
  }
  return basis;
}

// Weighs each board as chosen, and those that have no such weighting evenly.
void add_weighted(std::vector<Basis>& bases, Basis even, int64_t cost, const ChooseWeighting& choose) {
  bool any = false;
  for (Block& block : even.blocks) {
    const std::optional<Weighting> weighting = block.board != nullptr ? choose(*block.board) : std::nullopt;
    if (weighting) block.weighting = *weighting;
    any = any || weighting;
  }
  even.cost = static_cast<int>(cost);
  if (any && even.width() <= widest_basis) bases.push_back(std::move(even));
}

// A weight for each cell of a fixed board that has at most so many.
ChooseWeighting each_cell(const Samples& samples, size_t most) {
  return [&samples, most](const Board& board) -> std::optional<Weighting> {
    const size_t array = board.cells().array;
    const model::VariableLayout& layout = samples.instances().front().rules->instance().layout[array];
    if (!has_fixed_shape(*samples.spec(), samples.spec()->variables[array]) || layout.count > most ||
        layout.count == 0)
      return std::nullopt;
    Place low{};
    Place sizes{};
    for (size_t axis = 0; axis < layout.indices.size(); ++axis) {
      const model::Extent& extent = layout.indices[axis];
      const model::Number first = extent.at(0).number();
      sizes[axis] = static_cast<int64_t>(extent.size());
      if (!first.is_small() || extent.at(extent.size() - 1).number() != first + sizes[axis] - 1)
        return std::nullopt;
      low[axis] = first.small();
    }
    return Weighting::table(layout.indices.size(), low, sizes, false);
  };
}

std::vector<Basis> periodic_bases(const Basis& even) {
  std::vector<Basis> bases;
  // For the boards with `fewest` to `most` axes, all of ints.
  const auto add = [&](int64_t cost, size_t fewest, size_t most,
                       const std::function<Weighting(size_t)>& make) {
    add_weighted(bases, even, cost, [&](const Board& board) {
      const Terms axes = board.coordinates();
      const bool suits =
          fewest <= axes.size() && axes.size() <= most && std::ranges::all_of(axes, &Term::is_int);
      return suits ? std::optional(make(axes.size())) : std::nullopt;
    });
  };
  const auto add_stripes = [&](int64_t period) {
    constexpr Place in_plane[] = {{1, 1, 0}, {1, 0, 0}, {0, 1, 0}, {1, -1, 0}, {1, 2, 0}, {1, -2, 0}};
    constexpr Place in_space[] = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < (period == 2 || period > 8 ? 3 : period < 5 ? 4 : 6); ++i) {
      add(period, i == 0 ? 1 : 2, i < std::size(in_space) ? 3 : 2,
          [&](size_t axes) { return Weighting::stripes(axes == 3 ? in_space[i] : in_plane[i], period); });
    }
  };
  const auto add_tiles = [&](int64_t side) {
    add(2 * side, 2, 3, [&](size_t axes) { return Weighting::table(axes, {}, {side, side, side}, true); });
  };
  const auto quadratic = [](size_t axes) { return Weighting::polynomial(axes, 2); };
  add_stripes(2);
  add(3, 1, 3, [](size_t axes) { return Weighting::polynomial(axes, 1); });
  add_stripes(3);
  add_tiles(2);
  add(5, 1, 1, quadratic);
  add_stripes(4);
  for (const int64_t side : {3, 4}) add_tiles(side);
  for (int64_t period = 5; period <= 12; ++period) add_stripes(period);
  for (const int64_t side : {5, 6}) add_tiles(side);
  add(8, 2, 3, quadratic);
  return bases;
}

std::vector<Basis> shaped_bases(Quantities& quantities, const Subterms& subterms) {
  const Samples& samples = quantities.samples();
  const Terms parameters = parameter_terms(*samples.spec());
  const Terms scalars = scalar_terms(*samples.spec());
  const Terms totals = total_terms(*samples.spec());
  const Terms shapes = shape_terms(samples);
  const Terms spoken = merged({scalars, spread(subterms.numbers, 16)});
  std::vector<Basis> bases;
  const auto add = [&](const Terms& terms, int cost, bool is_polynomial) {
    bases.emplace_back(quantities.basis_of(terms, cost)).is_polynomial = is_polynomial;
  };
  if (spoken.size() > scalars.size()) add(merged({spoken, totals}), 3, false);
  const Terms numbers = merged({number_terms(samples, 6), parameters});
  for (size_t degree = 2; degree <= 4 && numbers.size() <= 48 / degree; ++degree) {
    Terms terms = monomials(numbers, degree);
    std::erase_if(terms, [](const Term& term) { return !term.contains(Op::variable); });
    if (!terms.empty() && terms.size() <= (degree == 2 ? 45 : degree == 3 ? 35 : 15))
      add(merged({terms, scalars}), 2 * static_cast<int>(degree), true);
  }
  if (!shapes.empty()) add(merged({spoken, totals, shapes}), 6, false);
  const Terms factors = merged({totals, number_terms(samples, 0), parameters});
  if (!totals.empty() && totals.size() <= 3 && factors.size() <= 6)
    add(merged({monomials(factors, 2), shapes}), 9, true);
  return bases;
}

}  // namespace

std::vector<Basis> bases_of(Quantities& quantities, Family family, const Subterms& subterms) {
  Samples& samples = quantities.samples();
  const Basis even = even_basis(quantities);
  std::vector<Basis> bases;
  switch (family) {
    case Family::plain:
      // Bags of reals and of enums have no board.
      bases = {quantities.boards().empty() ? even + quantities.basis_of(total_terms(*samples.spec())) : even};
      // A few numbers in an array are as good as scalars.
      if (number_terms(samples, 8) != number_terms(samples, 0))
        add_weighted(bases, even, 1, each_cell(samples, 8));
      break;
    case Family::periodic: bases = periodic_bases(even); break;
    case Family::shaped: bases = shaped_bases(quantities, subterms); break;
    case Family::tabulated:
      add_weighted(bases, even, 10, each_cell(samples, widest_basis));
      if (!bases.empty()) samples.broaden();
      break;
  }
  std::erase_if(bases, [](const Basis& basis) { return basis.blocks.empty(); });
  return bases;
}

}  // namespace pagoda::discover
