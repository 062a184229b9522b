#include <array>

#include "report/json.hpp"
#include "report/tiling.hpp"

namespace pagoda::report {
namespace {

using tile::Answer;

Json shape_json(const shapes::Shape& shape) {
  Json cells = Json::array();
  for (const shapes::Cell& cell : shape) cells.push_back({cell.x, cell.y});
  return cells;
}

Json colouring_json(const tile::Colouring& colouring) {
  static constexpr std::array kinds{"exactly", "residue", "at_least", "at_most"};
  return {{"weights", colouring.weights},
          {"total", colouring.total},
          {"kind", kinds[static_cast<size_t>(colouring.kind)]},
          {"each", colouring.each},
          {"modulus", colouring.modulus},
          {"pieces", colouring.pieces}};
}

Json count_json(const std::string& digits) {
  constexpr size_t most_digits = 16;
  const bool fits = digits.size() <= most_digits && std::stoll(digits) <= largest_exact_double;
  return fits ? Json(std::stoll(digits)) : Json(digits);
}

}  // namespace

std::string tiled_json(const Tiled& tiled) {
  static constexpr std::array reasons{"tiling", "colouring", "hall", "shortage", "search", "limit"};
  const Answer& answer = tiled.answer;
  Json json{
      {"schema", schema},
      {"tileable", answer.kind == Answer::Kind::unknown ? Json() : Json(answer.kind == Answer::Kind::tiled)},
      {"reason", reasons[static_cast<size_t>(answer.kind)]},
      {"explanation", tiling_argument(tiled)},
      {"cells", tiled.puzzle.board.cells.size()}};
  if (answer.count) json["count"] = count_json(*answer.count);
  if (!answer.limit.empty()) json["limit"] = answer.limit;
  for (const tile::Tile& tile : answer.tiling) {
    json["tiling"].push_back(
        {{"piece", tiled.puzzle.pieces[tile.piece].name}, {"cells", shape_json(tile.cells)}});
  }
  if (!answer.region.empty()) json["region"] = shape_json(answer.region);
  if (answer.kind == Answer::Kind::colouring) json["colouring"] = colouring_json(answer.colouring);
  if (answer.kind == Answer::Kind::hall) {
    json["hall"] = {{"cells", shape_json(answer.needy)}, {"partners", shape_json(answer.partners)}};
  }
  if (answer.kind == Answer::Kind::exhausted && !answer.needy.empty())
    json["obstacle"] = shape_json(answer.needy);
  return document(json, -1);
}

}  // namespace pagoda::report
