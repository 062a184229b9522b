#include "shapes/shape.hpp"

#include <algorithm>

#include "support/work.hpp"

namespace pagoda::shapes {

constexpr Work kShapeCell = 0.05;

Shape normalized(Shape shape) {
  if (shape.empty()) return shape;
  spend(kShapeCell * static_cast<Work>(shape.size()));
  std::sort(shape.begin(), shape.end());
  shape.erase(std::unique(shape.begin(), shape.end()), shape.end());
  Cell least = shape[0];
  for (const Cell& cell : shape) least.y = std::min(least.y, cell.y);
  for (Cell& cell : shape) cell = {cell.x - least.x, cell.y - least.y};
  return shape;
}

Cell bounds(const Shape& shape) {
  Cell end;
  for (const Cell& cell : shape) end = {std::max(end.x, cell.x + 1), std::max(end.y, cell.y + 1)};
  return end;
}

Shape rectangle(int width, int height) {
  Shape shape;
  shape.reserve(static_cast<size_t>(width) * static_cast<size_t>(height));
  spend(kShapeCell * static_cast<Work>(shape.capacity()));
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) shape.push_back({x, y});
  }
  return shape;
}

std::vector<Shape> orientations(const Shape& shape, Turning turning) {
  std::vector<Shape> found;
  for (int flip = 0; flip < (turning.flips ? 2 : 1); ++flip) {
    Shape turned = shape;
    for (Cell& cell : turned) cell.x = flip == 0 ? cell.x : -cell.x;
    for (int turn = 0; turn < (turning.rotations ? 4 : 1); ++turn) {
      turned = normalized(std::move(turned));
      if (std::find(found.begin(), found.end(), turned) == found.end()) found.push_back(turned);
      for (Cell& cell : turned) cell = {-cell.y, cell.x};
    }
  }
  return found;
}

}  // namespace pagoda::shapes
