#include <doctest/doctest.h>

#include <set>

#include "shapes/shape.hpp"

namespace pagoda::shapes {
namespace {

Drawing drawn(const std::string& text) {
  return read_drawing({std::make_shared<const Source>(Source{"board.txt", text}), 0, text.size()});
}

std::string complaint(const std::string& text) {
  try {
    drawn(text);
  } catch (const InputError& error) {
    return error.diagnostics()[0].render();
  }
  return "";
}

TEST_CASE("the top row has the greatest y") {
  CHECK(drawn("#.\n##\n").cells == Shape{{0, 0}, {0, 1}, {1, 0}});
}

TEST_CASE("a board reads the same however it was saved") {
  const Shape clean = drawn("##.\n.##\n#..\n").cells;
  for (const char* text :
       {"##.\r\n.##\r\n#..\r\n", "##.\r.##\r#..", "##\n.##\n#", "\n\n##  \n ##\t\n#\n\n \n",
        "\t##.\n\t.##\n\t#..", "# # .\n. # #\n# . .", "#\t#\t.\n.\t#\t#\n#\t.\t.", "##\n\u00a0##\n#"}) {
    CAPTURE(text);
    CHECK(drawn(text).cells == clean);
  }
}

TEST_CASE("a blank row between others is a row of holes") {
  CHECK(drawn("#\n\n#").cells == Shape{{0, 0}, {0, 2}});
}

TEST_CASE("a stray character is located") {
  CHECK(complaint("##\n#x").find("board.txt:2:2") != std::string::npos);
  CHECK(complaint("#…#").find("three dots") != std::string::npos);
  CHECK(complaint("###\n#\t##").find("tab") != std::string::npos);
  CHECK(complaint("#\xff").find("UTF-8") != std::string::npos);
  CHECK(complaint(std::string("#\0#\0", 4)).find("UTF-16") != std::string::npos);
}

TEST_CASE("a drawing past the limit is refused") {
  CHECK(complaint(std::string(3000, '#') + std::string(3000, '\n') + "#").find("limit") != std::string::npos);
  CHECK_THROWS_AS(named_pieces("99999999999999999999999x2"), InputError);
}

TEST_CASE("each family has every polyomino of its size once") {
  // The numbers of fixed polyominoes.
  for (const auto& [family, fixed] :
       {std::pair("domino", 2), {"trominoes", 6}, {"tetrominoes", 19}, {"pentominoes", 63}}) {
    std::multiset<Shape> ways;
    for (const Piece& piece : named_pieces(family)) {
      for (const Shape& way : orientations(piece.shape)) ways.insert(way);
    }
    CHECK(ways.size() == fixed);
    CHECK(std::set<Shape>(ways.begin(), ways.end()).size() == fixed);
  }
}

TEST_CASE("turning can be limited") {
  const Shape ell = named_pieces("L-tetromino")[0].shape;
  CHECK(orientations(ell, {true, false}).size() == 4);
  CHECK(orientations(ell, {false, true}).size() == 2);
  CHECK(orientations(ell, {false, false}) == std::vector<Shape>{ell});
}

TEST_CASE("names are read leniently") {
  CHECK(named_pieces("t_Tetrominoes")[0].name == "T-tetromino");
  CHECK(named_pieces("1×4")[0].shape == rectangle(1, 4));
  CHECK(named_pieces("0x4").empty());
  CHECK(named_pieces("x").empty());
  for (const std::string& name : piece_names()) CHECK_FALSE(named_pieces(name).empty());
}

}  // namespace
}  // namespace pagoda::shapes
