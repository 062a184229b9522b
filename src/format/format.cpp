#include "format/format.hpp"

#include "elaborate/draft.hpp"
#include "format/pieces.hpp"
#include "support/errors.hpp"
#include "syntax/token.hpp"

namespace pagoda::format {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// That of the first line.
std::string_view line_ending_of(std::string_view text) {
  const size_t end = text.find_first_of("\r\n");
  if (end == std::string_view::npos) return "\n";
  return text.substr(end, text.substr(end, 2) == "\r\n" ? 2 : 1);
}

std::string laid_out(Pieces pieces, std::string_view line_ending) {
  settle_breaks(pieces);
  indent_and_wrap(pieces);
  keep_alignment(pieces);
  std::string text;
  for (const Piece& piece : pieces) {
    for (size_t i = 0; i < piece.laid.breaks; ++i) text += line_ending;
    text.append(piece.laid.spaces, ' ').append(piece.text);
  }
  return pieces.empty() ? text : text.append(line_ending);
}

// The parser sees only the tokens, and whether a pinned one starts a line.
bool is_read_alike(const Piece& a, const Piece& b) {
  return a.text == b.text && a.kind == b.kind && a.starts_item == b.starts_item &&
         (!a.is_pinned || (a.written.breaks > 0) == (b.written.breaks > 0));
}

// A few checks of the loader compare text as it is written.
bool loads(const std::shared_ptr<const Source>& source, const elaborate::Buffers* buffers) {
  return elaborate::draft_of(source, buffers != nullptr ? *buffers : elaborate::Buffers()).errors.empty();
}

}  // namespace

// A wrapped line can bring others into line, so the layout is repeated until it stays as it is.
std::string formatted(const std::string& path, const std::string& bytes, const elaborate::Buffers* buffers) {
  constexpr int kMostRounds = 8;
  const std::string refusal = "the layout of " + path + " is left alone, since a new one would ";
  const auto original = syntax::make_source(path, bytes);
  const Pieces original_pieces = pieces_of(original, buffers);
  auto source = original;
  Pieces pieces = original_pieces;
  for (int round = 0; round < kMostRounds; ++round) {
    std::string text = laid_out(std::move(pieces), line_ending_of(original->text));
    if (text == source->text) {
      if (source != original && !loads(source, buffers) && loads(original, buffers))
        throw InternalError(refusal + "not load");
      return bytes.starts_with(kByteOrderMark) ? std::string(kByteOrderMark) + text : text;
    }
    try {
      source = syntax::make_source(path, std::move(text));
      pieces = pieces_of(source, buffers);
    } catch (const InputError& error) {
      throw InternalError(refusal + "have an error: " + error.diagnostics().front().message);
    }
    if (!std::ranges::equal(pieces, original_pieces, is_read_alike))
      throw InternalError(refusal + "be read otherwise");
  }
  throw InternalError(refusal + "not settle");
}

}  // namespace pagoda::format
