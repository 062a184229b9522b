#include "solution/document.hpp"

#include <cctype>

namespace pagoda::solution {
namespace {

void visit_names(const Math& math, const std::function<void(const std::string&)>& visit) {
  if (math.kind != Math::Kind::word && math.kind != Math::Kind::number && !math.text.empty())
    visit(math.text);
  for (const Math& part : math.parts) visit_names(part, visit);
}

}  // namespace

Text::Text(std::string words) {
  if (!words.empty()) pieces.push_back({Piece::Kind::words, std::move(words)});
}

Text::Text(Math math) { pieces.push_back({Piece::Kind::math, {}, std::move(math)}); }

Text& Text::operator+=(const Text& more) {
  append(pieces, more.pieces);
  return *this;
}

Text filled(std::string_view pattern, const Texts& texts) {
  Text result;
  for (const Text& text : texts) {
    const size_t gap = pattern.find("{}");
    if (gap == std::string_view::npos) break;  // a pattern need not use all the texts
    result += std::string(pattern.substr(0, gap)) + text;
    pattern.remove_prefix(gap + 2);
  }
  return result + std::string(pattern);
}

Text joined(const Texts& texts, const std::string& separator) {
  Text result;
  for (const Text& text : texts) {
    if (!text.empty()) result += (result.empty() ? "" : separator) + text;
  }
  return result;
}

Text listed(const Texts& texts, const std::string& conjunction) {
  if (texts.size() < 2) return joined(texts, "");
  return joined({texts.begin(), texts.end() - 1}, ", ") + (" " + conjunction + " ") + texts.back();
}

Text capitalised(Text text) {
  if (text.empty() || text.pieces[0].kind != Text::Piece::Kind::words) return text;
  char& first = text.pieces[0].words[0];
  first = static_cast<char>(std::toupper(static_cast<unsigned char>(first)));
  return text;
}

Text cited(const std::string& claim) {
  Text text;
  text.pieces.push_back({Text::Piece::Kind::lemma, claim});
  return text;
}

Block paragraph(Text text, Text label) { return {.label = std::move(label), .text = std::move(text)}; }
Block display(std::vector<Line> lines) { return {.kind = Block::Kind::display, .lines = std::move(lines)}; }
Block table(std::vector<Texts> rows) { return {.kind = Block::Kind::table, .rows = std::move(rows)}; }

Block item(Text label, Blocks body) {
  Block block{.kind = Block::Kind::item, .label = std::move(label)};
  if (!body.empty() && body[0].kind == Block::Kind::paragraph && body[0].label.empty()) {
    block.text = body[0].text;
    body.erase(body.begin());
  }
  block.body = std::move(body);
  return block;
}

void write(Blocks& blocks, const Text& sentence) {
  if (sentence.empty()) return;
  if (blocks.empty() || blocks.back().kind != Block::Kind::paragraph) blocks.emplace_back();
  blocks.back().text = joined({blocks.back().text, sentence}, " ");
}

void write(Blocks& blocks, const Blocks& more) {
  for (const Block& block : more) {
    if (&block == more.data() && block.kind == Block::Kind::paragraph && block.label.empty()) {
      write(blocks, block.text);
    } else {
      blocks.push_back(block);
    }
  }
}

void for_each_text(Blocks& blocks, const std::function<void(Text&)>& visit) {
  for (Block& block : blocks) {
    visit(block.label);
    visit(block.text);
    for (Texts& row : block.rows) std::ranges::for_each(row, visit);
    for (Board& board : block.boards) visit(board.caption);
    for_each_text(block.body, visit);
  }
}

bool mentions(Blocks blocks, std::string_view words) {
  bool found = false;
  for_each_text(blocks, [&](const Text& text) {
    for (const Text::Piece& piece : text.pieces)
      found = found || piece.words.find(words) != std::string::npos;
  });
  return found;
}

void for_each_name(const Blocks& blocks, const std::function<void(const std::string&)>& visit) {
  const auto in_text = [&](const Text& text) {
    for (const Text::Piece& piece : text.pieces) visit_names(piece.math, visit);
  };
  for (const Block& block : blocks) {
    in_text(block.label);
    in_text(block.text);
    for (const Line& line : block.lines) {
      visit_names(line.left, visit);
      visit_names(line.right, visit);
    }
    for (const Texts& row : block.rows) std::ranges::for_each(row, in_text);
    for_each_name(block.body, visit);
  }
}

}  // namespace pagoda::solution
