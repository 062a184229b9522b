#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <array>

#include "report/json.hpp"
#include "report/tiling.hpp"

namespace pagoda::report {
namespace {

using tile::Answer;

// Lists of cells go straight into the text: as Json they would take ten times the memory and the time.
void append_cells(std::string& text, std::string_view key, const shapes::Shape& shape) {
  text.append(key).append("[");
  for (const shapes::Cell& cell : shape) text += fmt::format(FMT_COMPILE("[{},{}],"), cell.x, cell.y);
  if (!shape.empty()) text.pop_back();
  text += ']';
}

// Without its closing brace.
std::string opened(const Json& object) {
  std::string text = document(object, -1);
  return text.erase(text.rfind('}'));
}

Json count_json(const std::string& digits) {
  constexpr size_t most_digits = 16;
  const bool fits = digits.size() <= most_digits && std::stoll(digits) <= largest_exact_double;
  return fits ? Json(std::stoll(digits)) : Json(digits);
}

}  // namespace

std::string tiled_json(const Tiled& tiled) {
  static constexpr std::array reasons{"tiling", "colouring", "hall", "shortage", "search", "limit"};
  static constexpr std::array kinds{"exactly", "residue", "at_least", "at_most"};
  const Answer& answer = tiled.answer;
  Json json{
      {"schema", schema},
      {"tileable", answer.kind == Answer::Kind::unknown ? Json() : Json(answer.kind == Answer::Kind::tiled)},
      {"reason", reasons[static_cast<size_t>(answer.kind)]},
      {"explanation", tiling_argument(tiled)},
      {"cells", tiled.puzzle.board.cells.size()}};
  if (answer.count) json["count"] = count_json(*answer.count);
  if (!answer.limit.empty()) json["limit"] = answer.limit;
  std::string text = opened(json);
  if (answer.kind == Answer::Kind::tiled) {
    std::vector<std::string> starts;
    for (const shapes::Piece& piece : tiled.puzzle.pieces) starts.push_back(opened({{"piece", piece.name}}));
    text += R"(,"tiling":[)";
    for (const tile::Tile& tile : answer.tiling) {
      append_cells(text += starts[tile.piece], R"(,"cells":)", tile.cells);
      text += "},";
    }
    text.back() = ']';
  }
  if (!answer.region.empty()) append_cells(text, R"(,"region":)", answer.region);
  if (answer.kind == Answer::Kind::colouring) {
    const tile::Colouring& colouring = answer.colouring;
    text += fmt::format(
        R"(,"colouring":{{"weights":[{}],"total":{},"kind":"{}","each":{},"modulus":{},"pieces":{}}})",
        fmt::join(colouring.weights, ","), colouring.total, kinds[static_cast<size_t>(colouring.kind)],
        colouring.each, colouring.modulus, colouring.pieces);
  }
  if (answer.kind == Answer::Kind::hall) {
    append_cells(text, R"(,"hall":{"cells":)", answer.needy);
    append_cells(text, R"(,"partners":)", answer.partners);
    text += '}';
  } else if (!answer.needy.empty()) {
    append_cells(text, R"(,"obstacle":)", answer.needy);
  }
  text += "}\n";
  return text;
}

}  // namespace pagoda::report
