#include "discover/guess/bases.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t widest_basis = 150;

class BasisMaker {
 public:
  explicit BasisMaker(Quantities& quantities)
      : quantities_(quantities),
        spec_(*quantities.samples().spec()),
        scalars_(quantities.basis_of(scalar_terms(spec_))) {}

  std::vector<Basis> take() { return std::move(bases_); }

  void add_plain() {
    // Bags of reals and of enums have no board.
    const Terms totals = quantities_.boards().empty() ? total_terms(spec_) : Terms{};
    bases_.push_back(evenly() + quantities_.basis_of(totals));
    // A few numbers in an array are as good as scalars.
    const size_t cells =
        number_terms(quantities_.samples(), 8).size() - number_terms(quantities_.samples(), 0).size();
    if (cells > 0) add_boards(1, [&](const Board& board) { return each_cell(board, 8); });
  }

  void add_periodic() {
    add_stripes(2);
    add_polynomials(3, 1, 1, 3);
    add_stripes(3);
    add_tiles(2);
    add_polynomials(5, 2, 1, 1);
    add_stripes(4);
    add_tiles(3);
    add_tiles(4);
    for (int64_t period = 5; period <= 12; ++period) add_stripes(period);
    add_tiles(5);
    add_tiles(6);
    add_polynomials(8, 2, 2, 3);
  }

  void add_shaped(const Subterms& subterms) {
    const Samples& samples = quantities_.samples();
    const Terms parameters = parameter_terms(spec_);
    const Terms scalars = scalar_terms(spec_);
    const Terms totals = total_terms(spec_);
    const Terms shapes = shape_terms(samples);
    const Terms spoken = merged({scalars, spread(subterms.numbers, 16)});
    const auto add = [&](const Terms& terms, int cost, bool is_polynomial) {
      bases_.emplace_back(quantities_.basis_of(terms, cost)).is_polynomial = is_polynomial;
    };
    if (spoken.size() > scalars_.width()) add(merged({spoken, totals}), 3, false);
    const Terms numbers = merged({number_terms(samples, 6), parameters});
    for (size_t degree = 2; degree <= 4 && numbers.size() <= 24; ++degree) {
      Terms terms = monomials(numbers, degree);
      std::erase_if(terms, [](const Term& term) { return !term.contains(Op::variable); });
      if (!terms.empty() && terms.size() <= (degree == 2 ? 45 : degree == 3 ? 35 : 15))
        add(merged({terms, scalars}), 2 * static_cast<int>(degree), true);
    }
    if (!shapes.empty()) add(merged({spoken, totals, shapes}), 6, false);
    const Terms factors = merged({totals, number_terms(samples, 0), parameters});
    if (!totals.empty() && totals.size() <= 3 && factors.size() <= 6)
      add(merged({monomials(factors, 2), shapes}), 9, true);
  }

  void add_tabulated() {
    add_boards(10, [&](const Board& board) { return each_cell(board, widest_basis); });
  }

 private:
  using Choice = std::function<std::optional<Weighting>(const Board&)>;

  Basis evenly() {
    Basis basis = scalars_;
    for (Board& board : quantities_.boards()) {
      if (!board.is_unbounded()) basis.blocks.push_back({nullptr, &board});
    }
    return basis;
  }

  // Weighs each board as chosen, and those that have no such weighting evenly.
  void add_boards(int cost, const Choice& choose) {
    Basis basis = evenly();
    basis.cost = cost;
    bool any = false;
    for (Block& block : basis.blocks) {
      const std::optional<Weighting> weighting = block.board != nullptr ? choose(*block.board) : std::nullopt;
      if (weighting) block.weighting = *weighting;
      any = any || weighting;
    }
    if (any && basis.width() <= widest_basis) bases_.push_back(std::move(basis));
  }

  // For the boards whose subscripts are ints, by how many they have.
  void add_positional(int cost, const std::function<std::optional<Weighting>(size_t)>& choose) {
    add_boards(cost, [&](const Board& board) {
      const Terms coordinates = board.coordinates();
      return std::ranges::all_of(coordinates, &Term::is_int) ? choose(coordinates.size()) : std::nullopt;
    });
  }

  void add_polynomials(int cost, int degree, size_t fewest_axes, size_t most_axes) {
    add_positional(cost, [&](size_t axes) {
      return fewest_axes <= axes && axes <= most_axes ? std::optional(Weighting::polynomial(axes, degree))
                                                      : std::nullopt;
    });
  }

  std::optional<Weighting> each_cell(const Board& board, size_t most) const {
    const model::VariableLayout& layout =
        quantities_.samples().instances().front().rules->instance().layout[board.cells().array];
    if (!has_fixed_shape(spec_, spec_.variables[board.cells().array]) || layout.count > most ||
        layout.count == 0) {
      return std::nullopt;
    }
    Place low{};
    Place sizes{1, 1, 1};
    for (size_t axis = 0; axis < layout.indices.size(); ++axis) {
      const model::Extent& extent = layout.indices[axis];
      const model::Number first = extent.at(0).number();
      sizes[axis] = static_cast<int64_t>(extent.size());
      if (!first.is_small() || extent.at(extent.size() - 1).number() != first + sizes[axis] - 1)
        return std::nullopt;
      low[axis] = first.small();
    }
    return Weighting::table(layout.indices.size(), low, sizes, false);
  }

  void add_stripes(int64_t period) {
    const std::vector<std::vector<Place>> forms = {
        {{1, 0, 0}},
        {{1, 1, 0}, {1, 0, 0}, {0, 1, 0}, {1, -1, 0}, {1, 2, 0}, {1, -2, 0}},
        {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    };
    const size_t count = period == 2 || period > 8 ? 3 : period < 5 ? 4 : 6;
    for (size_t form = 0; form < count; ++form) {
      add_positional(static_cast<int>(period), [&](size_t axes) {
        const std::vector<Place>& own = forms[axes - 1];
        return form < own.size() ? std::optional(Weighting::stripes(own[form], period)) : std::nullopt;
      });
    }
  }

  void add_tiles(int64_t period) {
    add_positional(static_cast<int>(2 * period), [&](size_t axes) {
      return axes > 1 ? std::optional(Weighting::table(axes, {}, {period, period, period}, true))
                      : std::nullopt;
    });
  }

  Quantities& quantities_;
  const model::Spec& spec_;
  Basis scalars_;
  std::vector<Basis> bases_;
};

}  // namespace

std::vector<Basis> bases_of(Quantities& quantities, Family family, const Subterms& subterms) {
  BasisMaker maker(quantities);
  switch (family) {
    case Family::plain: maker.add_plain(); break;
    case Family::periodic: maker.add_periodic(); break;
    case Family::shaped: maker.add_shaped(subterms); break;
    case Family::tabulated: maker.add_tabulated(); break;
  }
  std::vector<Basis> bases = maker.take();
  std::erase_if(bases, [](const Basis& basis) { return basis.blocks.empty(); });
  if (family == Family::tabulated && !bases.empty()) quantities.samples().broaden();
  return bases;
}

}  // namespace pagoda::discover
