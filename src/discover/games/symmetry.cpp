#include "discover/games/outcomes.hpp"

namespace pagoda::discover {
namespace {

// The finite arrays over ranges that have as many axes as any of them has.
std::vector<Cells> boards_of(const model::Spec& spec) {
  std::vector<Cells> boards;
  for (size_t array = 0; array < spec.variables.size(); ++array) {
    const std::vector<model::Binder>& indices = spec.variables[array].indices;
    const auto is_range = [](const model::Binder& index) { return index.domain->low && index.domain->high; };
    if (indices.empty() || indices.size() > 3 || !std::ranges::all_of(indices, is_range)) continue;
    const size_t most = boards.empty() ? 0 : boards.front().indices.size();
    if (indices.size() > most) boards.clear();
    if (indices.size() >= most) boards.emplace_back(spec, array);
  }
  return boards;
}

// The partners of a cell, each with the name of its symmetry.
std::vector<std::pair<std::string, Term>> partners_of(const Cells& board) {
  const Terms& kept = board.indices;
  Terms reversed;
  for (size_t axis = 0; axis < kept.size(); ++axis)
    reversed.push_back(board.high(axis) + board.low(axis) - kept[axis]);
  std::vector<std::pair<std::string, Term>> partners = {{"through the centre", board.at(reversed)}};
  for (size_t axis = 0; axis < kept.size(); ++axis) {
    if (kept.size() > 1) partners.emplace_back("across the middle line", board.at(axis, reversed[axis]));
    const Term size = board.high(axis) - board.low(axis) + 1;
    partners.emplace_back("half the board away",
                          board.at(axis, opposite_place(kept[axis], board.low(axis), size)));
  }
  for (const Terms& image : {kept, reversed}) {
    if (kept.size() == 2) partners.emplace_back("across the diagonal", board.at({image[1], image[0]}));
  }
  return partners;
}

}  // namespace

Term opposite_place(const Term& place, const Term& low, const Term& size) {
  const Term half = quotient(size, 2);
  return choice(less(place, half + low), place + half, place - half);
}

std::vector<Symmetry> symmetries_of(const model::Spec& spec) {
  const std::vector<Cells> boards = boards_of(spec);
  std::vector<Symmetry> symmetries;
  for (const Cells& board : boards) {
    size_t next = 0;
    for (const auto& [name, partner] : partners_of(board)) {
      if (next == symmetries.size()) symmetries.push_back({name, truth(true)});
      Term& condition = symmetries[next++].condition;
      condition = conjunction({condition, board.over(Fold::forall, equal(board.cell, partner))});
    }
  }
  if (boards.size() != 1 || !boards[0].cell.is(model::Type::Kind::enumeration)) return symmetries;
  // Two members of an enum may be each other's image.
  const Term& cell = boards[0].cell;
  for (int64_t a = std::min<int64_t>(std::ssize(tests_of(spec, cell)), 4); a-- > 0;) {
    for (int64_t b = a; b-- > 0;) {
      const Term one = literal(cell->type, b);
      const Term other = literal(cell->type, a);
      const Term image = choice(equal(cell, one), other, choice(equal(cell, other), one, cell));
      for (const auto& [name, partner] : partners_of(boards[0]))
        symmetries.push_back({name, boards[0].over(Fold::forall, equal(image, partner))});
    }
  }
  return symmetries;
}

Terms centre_conditions(const model::Spec& spec) {
  const auto tests = [&](const Term& cell) {
    Terms own = cell.is_number() ? Terms{equal(cell, 0)} : tests_of(spec, cell);
    for (size_t i = 0, end = own.size(); end > 2 && i < end; ++i) own.push_back(negation(own[i]));
    return own;
  };
  Terms conditions;
  for (const Cells& board : boards_of(spec)) {
    Terms middle;
    for (size_t axis = 0; axis < board.indices.size(); ++axis)
      middle.push_back(quotient(board.high(axis) + board.low(axis), 2));
    conditions = merged({conditions, tests(board.at(middle))});
    for (size_t axis = 0; axis < 2 && middle.size() == 2; ++axis) {
      for (const Term& test : tests(board.at(1 - axis, middle[1 - axis])))
        conditions.push_back(fold(Fold::forall, {board.binders[axis]}, test));
    }
  }
  return conditions;
}

}  // namespace pagoda::discover
