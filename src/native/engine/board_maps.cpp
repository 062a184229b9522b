#include <numeric>

#include "native/engine/symmetries.hpp"

namespace pagoda::native {
namespace {

bool is_board(const Cells& cells, const Array& array) {
  return array.count >= 2 && cells[array.first].role == Cell::Role::value;
}

// Moves the cells of every array of this many cells, seen as a grid with these sides.
CellMap grid_map(const Cells& cells, const std::vector<size_t>& sides,
                 const std::function<void(std::vector<size_t>&)>& move) {
  const size_t count = std::accumulate(sides.begin(), sides.end(), size_t{1}, std::multiplies<>());
  CellMap map = identity_map(cells.size());
  std::vector<size_t> point(sides.size());
  for (size_t place = 0; place < count; ++place) {
    for (size_t k = sides.size(), rest = place; k-- > 0; rest /= sides[k]) point[k] = rest % sides[k];
    move(point);
    size_t target = 0;
    for (size_t k = 0; k < sides.size(); ++k) target = target * sides[k] + point[k];
    for (const Array& array : cells.arrays()) {
      if (array.count == count && is_board(cells, array)) map[array.first + place] = array.first + target;
    }
  }
  return map;
}

std::set<std::vector<size_t>> grid_shapes(const Cells& cells) {
  std::set<std::vector<size_t>> shapes;
  for (const Array& array : cells.arrays()) {
    if (!is_board(cells, array) || array.box.size() > 3) continue;
    std::vector<size_t> sides(array.box.size());
    std::transform(array.box.begin(), array.box.end(), sides.begin(), [](Range side) { return side.size(); });
    shapes.insert(sides);
    for (size_t rows = 2; sides.size() == 1 && array.count <= 144 && rows < array.count; ++rows) {
      if (array.count % rows == 0) shapes.insert({rows, array.count / rows});
    }
  }
  return shapes;
}

}  // namespace

CellMap identity_map(size_t size) {
  CellMap map(size);
  std::iota(map.begin(), map.end(), 0);
  return map;
}

std::vector<CellMap> board_maps(const Cells& cells) {
  std::vector<CellMap> maps;
  for (const std::vector<size_t>& sides : grid_shapes(cells)) {
    std::vector<size_t> axes = identity_map(sides.size());
    do {
      const auto keeps_shape = [&](size_t axis) { return sides[axes[axis]] == sides[axis]; };
      for (size_t flips = 0; flips < size_t{1} << sides.size() && std::ranges::all_of(axes, keeps_shape);
           ++flips) {
        maps.push_back(grid_map(cells, sides, [&](std::vector<size_t>& point) {
          const std::vector<size_t> old = point;
          for (size_t k = 0; k < sides.size(); ++k)
            point[k] = (flips >> k & 1) != 0 ? sides[k] - 1 - old[axes[k]] : old[axes[k]];
        }));
      }
    } while (std::next_permutation(axes.begin(), axes.end()));
    for (size_t k = 0; k < sides.size(); ++k) {
      maps.push_back(
          grid_map(cells, sides, [&](std::vector<size_t>& point) { point[k] = (point[k] + 1) % sides[k]; }));
      maps.push_back(grid_map(
          cells, sides, [&](std::vector<size_t>& point) { point[k] = (sides[k] - point[k]) % sides[k]; }));
    }
  }
  return maps;
}

}  // namespace pagoda::native
