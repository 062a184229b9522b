#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "shapes/shape.hpp"

namespace pagoda::shapes {
namespace {

struct Polyomino {
  std::string_view letter;
  std::string_view family;
  std::string_view rows;         // the top one first
  bool is_mirror_image = false;  // of another member, so its family leaves it out
};

constexpr std::array<Polyomino, 23> polyominoes{{
    {"", "monomino", "#"},
    {"", "domino", "##"},
    {"I", "tromino", "###"},
    {"L", "tromino", "#./##"},
    {"I", "tetromino", "####"},
    {"O", "tetromino", "##/##"},
    {"T", "tetromino", "###/.#."},
    {"L", "tetromino", "#./#./##"},
    {"J", "tetromino", ".#/.#/##", true},
    {"S", "tetromino", ".##/##."},
    {"Z", "tetromino", "##./.##", true},
    {"F", "pentomino", ".##/##./.#."},
    {"I", "pentomino", "#####"},
    {"L", "pentomino", "#./#./#./##"},
    {"N", "pentomino", "##../.###"},
    {"P", "pentomino", "##/##/#."},
    {"T", "pentomino", "###/.#./.#."},
    {"U", "pentomino", "#.#/###"},
    {"V", "pentomino", "#../#../###"},
    {"W", "pentomino", "#../##./.##"},
    {"X", "pentomino", ".#./###/.#."},
    {"Y", "pentomino", ".#../####"},
    {"Z", "pentomino", "##./.#./.##"},
}};

std::string name_of(const Polyomino& piece) {
  return fmt::format("{}{}{}", piece.letter, piece.letter.empty() ? "" : "-", piece.family);
}

Shape shape_of(const Polyomino& piece) {
  Shape shape;
  Cell at;
  for (const char mark : piece.rows) {
    if (mark == '#') shape.push_back(at);
    at = mark == '/' ? Cell{0, at.y - 1} : Cell{at.x + 1, at.y};
  }
  return normalized(std::move(shape));
}

// In lower case, without separators or a plural ending.
std::string key_of(std::string_view name) {
  std::string key;
  for (const char letter : name) {
    if (letter == '-' || letter == '_' || letter == ' ') continue;
    key += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (key.ends_with("oes")) key.resize(key.size() - 2);
  if (key.ends_with("os")) key.pop_back();
  return key;
}

std::optional<size_t> side_of(std::string_view digits) {
  size_t side = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), side);
  if (end != digits.data() + digits.size() || error == std::errc::invalid_argument) return std::nullopt;
  return error == std::errc() ? std::min(side, most_cells + 1) : most_cells + 1;
}

}  // namespace

std::optional<Drawing> named_rectangle(std::string_view name) {
  for (const std::string_view times : {"x", "X", "×"}) {
    const size_t at = name.find(times);
    if (at == std::string_view::npos) continue;
    const auto width = side_of(name.substr(0, at));
    const auto height = side_of(name.substr(at + times.size()));
    if (!width || !height || *width * *height == 0) continue;
    if (*width * *height > most_cells) {
      throw InputError(fmt::format("the rectangle {} passes the limit of {} cells", name, most_cells));
    }
    Drawing drawing{static_cast<int>(*width), static_cast<int>(*height), {}};
    drawing.cells = rectangle(drawing.width, drawing.height);
    return drawing;
  }
  return std::nullopt;
}

std::vector<Piece> named_pieces(std::string_view name) {
  if (auto bar = named_rectangle(name)) return {{std::string(name), std::move(bar->cells)}};
  const std::string key = key_of(name);
  std::vector<Piece> pieces;
  for (const Polyomino& piece : polyominoes) {
    const std::string letter = key_of(piece.letter);
    const std::string family(piece.family);
    if (key == letter + family || key == family + letter || (key == family && !piece.is_mirror_image)) {
      pieces.push_back({name_of(piece), shape_of(piece)});
    }
  }
  return pieces;
}

std::vector<std::string> piece_names() {
  std::vector<std::string> names;
  for (const Polyomino& piece : polyominoes) {
    if (piece.letter == "I") names.push_back(std::string(piece.family) + "es");
    names.push_back(name_of(piece));
  }
  return names;
}

}  // namespace pagoda::shapes
