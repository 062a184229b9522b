#include "discover/guess/bases.hpp"

#include <algorithm>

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
    bases_.push_back(plain());
    // A few numbers in an array are as good as scalars.
    const size_t cells =
        number_terms(quantities_.samples(), 8).size() - number_terms(quantities_.samples(), 0).size();
    if (cells > 0) add_boards(1, [&](const Channel& board) { return each_cell(board, 8); });
  }

  void add_periodic() {
    add_stripes(2);
    add_boards(3, [&](const Channel& board) {
      return positional(board, Weighting::polynomial(board.dimensions, 1));
    });
    add_stripes(3);
    add_tiles(2);
    add_boards(5, [&](const Channel& board) {
      return board.dimensions == 1 ? positional(board, Weighting::polynomial(1, 2)) : std::nullopt;
    });
    add_stripes(4);
    add_tiles(3);
    add_tiles(4);
    for (int64_t period = 5; period <= 12; ++period) add_stripes(period);
    add_tiles(5);
    add_tiles(6);
    add_boards(8, [&](const Channel& board) {
      return board.dimensions > 1 ? positional(board, Weighting::polynomial(board.dimensions, 2))
                                  : std::nullopt;
    });
  }

  void add_shaped(const Mentions& mentions) {
    const Samples& samples = quantities_.samples();
    const Texts numbers = number_terms(samples, 6);
    const Texts parameters = parameter_terms(spec_);
    const Texts spoken = merged(scalar_terms(spec_), spread(mentions.numbers, 16));
    if (spoken.size() > scalars_.width())
      bases_.push_back(quantities_.basis_of(merged(spoken, total_terms(spec_)), 3));
    for (const size_t degree : {size_t{2}, size_t{3}, size_t{4}}) {
      Texts terms = monomials(merged(numbers, parameters), degree);
      const Texts fixed = monomials(parameters, degree);
      std::erase_if(
          terms, [&](const std::string& term) { return std::count(fixed.begin(), fixed.end(), term) > 0; });
      if (!terms.empty() && terms.size() <= (degree == 2 ? 45 : degree == 3 ? 35 : 15)) {
        bases_.push_back(
            quantities_.basis_of(merged(terms, scalar_terms(spec_)), 2 * static_cast<int>(degree)));
      }
    }
    const Texts shapes = shape_terms(samples);
    if (!shapes.empty()) {
      bases_.push_back(quantities_.basis_of(merged(merged(spoken, total_terms(spec_)), shapes), 6));
    }
    const Texts totals = total_terms(spec_);
    if (!totals.empty() && totals.size() <= 3) {
      const Texts products = monomials(merged(merged(totals, number_terms(samples, 0)), parameters), 2);
      if (products.size() <= 28) bases_.push_back(quantities_.basis_of(merged(products, shapes), 9));
    }
  }

  void add_tabulated() {
    add_boards(10, [&](const Channel& board) { return each_cell(board, widest_basis); });
  }

 private:
  using Choice = std::function<std::optional<Weighting>(const Channel&)>;

  Basis plain() {
    Basis basis = scalars_;
    for (const size_t board : quantities_.boards()) {
      if (!quantities_.channel(board).is_endless) basis.blocks.emplace_back(board, Weighting::uniform());
    }
    // Bags of reals and of enums have no board.
    for (const std::string& total : total_terms(spec_)) {
      if (quantities_.boards().empty()) basis = basis + quantities_.basis_of({total});
    }
    return basis;
  }

  // Weighs each board as chosen, and those that have no such weighting evenly.
  void add_boards(int cost, const Choice& choose) {
    Basis basis = scalars_;
    basis.cost = cost;
    bool any = false;
    for (const size_t board : quantities_.boards()) {
      if (quantities_.channel(board).is_endless) continue;
      const std::optional<Weighting> weighting = choose(quantities_.channel(board));
      any = any || weighting;
      basis.blocks.emplace_back(board, weighting.value_or(Weighting::uniform()));
    }
    if (any && basis.width() <= widest_basis) bases_.push_back(std::move(basis));
  }

  std::optional<Weighting> positional(const Channel& board, const Weighting& weighting) const {
    for (const model::Binder& index : spec_.variables[board.variable].indices) {
      if (index.domain->type.kind != model::Type::Kind::integer) return std::nullopt;
    }
    return weighting;
  }

  std::optional<Weighting> each_cell(const Channel& board, size_t most) const {
    const model::VariableLayout& layout =
        quantities_.samples().worlds().front().rules->instance().layout[board.variable];
    if (!has_fixed_shape(spec_, spec_.variables[board.variable]) || layout.count > most ||
        layout.count == 0) {
      return std::nullopt;
    }
    Site low{};
    Site sizes{1, 1, 1};
    for (size_t axis = 0; axis < board.dimensions; ++axis) {
      const model::Extent& extent = layout.indices[axis];
      const model::Number first = extent.at(0).number();
      sizes[axis] = static_cast<int64_t>(extent.size());
      if (!first.is_small() || extent.at(extent.size() - 1).number() != first + sizes[axis] - 1)
        return std::nullopt;
      low[axis] = first.small();
    }
    return Weighting::cells(board.dimensions, low, sizes);
  }

  void add_stripes(int64_t period) {
    const std::vector<std::vector<Site>> forms = {
        {{1, 0, 0}},
        {{1, 1, 0}, {1, 0, 0}, {0, 1, 0}, {1, -1, 0}, {1, 2, 0}, {1, -2, 0}},
        {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    };
    const size_t choices = period == 2 || period > 8 ? 3 : period < 5 ? 4 : 6;
    for (size_t choice = 0; choice < choices; ++choice) {
      add_boards(static_cast<int>(period), [&](const Channel& board) -> std::optional<Weighting> {
        const std::vector<Site>& own = forms[board.dimensions - 1];
        if (choice >= own.size()) return std::nullopt;
        return positional(board, Weighting::stripes(own[choice], period));
      });
    }
  }

  void add_tiles(int64_t period) {
    add_boards(static_cast<int>(2 * period), [&](const Channel& board) -> std::optional<Weighting> {
      if (board.dimensions == 1) return std::nullopt;
      return positional(board, Weighting::tiles(board.dimensions, period));
    });
  }

  Quantities& quantities_;
  const model::Spec& spec_;
  Basis scalars_;
  std::vector<Basis> bases_;
};

}  // namespace

std::vector<Basis> bases_of(Quantities& quantities, Tier tier, const Mentions& mentions) {
  BasisMaker maker(quantities);
  switch (tier) {
    case Tier::plain: maker.add_plain(); break;
    case Tier::periodic: maker.add_periodic(); break;
    case Tier::shaped: maker.add_shaped(mentions); break;
    case Tier::tabulated: maker.add_tabulated(); break;
  }
  std::vector<Basis> bases = maker.take();
  std::erase_if(bases, [](const Basis& basis) { return basis.blocks.empty(); });
  if (tier == Tier::tabulated && !bases.empty()) quantities.samples().broaden();
  return bases;
}

Basis operator+(Basis first, const Basis& second) {
  first.blocks.insert(first.blocks.end(), second.blocks.begin(), second.blocks.end());
  first.cost = std::max(first.cost, second.cost);
  return first;
}

}  // namespace pagoda::discover
