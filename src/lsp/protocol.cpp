#include "lsp/protocol.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

namespace pagoda::lsp {
namespace {

constexpr size_t kMostMessageBytes = size_t{64} << 20;
constexpr size_t kMostHeaderBytes = 8192;

// What a byte of UTF-8 adds to a count of UTF-16 units.
size_t units_of(char byte) {
  const auto bits = static_cast<unsigned char>(byte);
  return (bits & 0xC0U) == 0x80U ? 0 : bits >= 0xF0U ? 2 : 1;
}

bool ends_line_at(std::string_view text, size_t at) {
  return text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n");
}

Json position_of(std::string_view text, size_t offset) {
  size_t line = 0;
  size_t units = 0;
  for (size_t at = 0; at < std::min(offset, text.size()); ++at) {
    const bool ends = ends_line_at(text, at);
    line += ends ? 1 : 0;
    units = ends ? 0 : units + units_of(text[at]);
  }
  return {{"line", line}, {"character", units}};
}

std::optional<size_t> length_in(std::string header) {
  constexpr std::string_view kField = "content-length:";
  for (char& c : header) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const size_t field = header.rfind(kField);
  if (field == std::string::npos) return std::nullopt;
  const size_t digits = std::min(header.find_first_not_of(" \t", field + kField.size()), header.size());
  size_t length = 0;
  const auto read = std::from_chars(header.data() + digits, header.data() + header.size(), length);
  return read.ec == std::errc() && length <= kMostMessageBytes ? std::optional(length) : std::nullopt;
}

}  // namespace

std::optional<std::string> Inbox::take() {
  constexpr std::string_view kEndOfHeader = "\r\n\r\n";
  const size_t end = bytes_.find(kEndOfHeader);
  if (end == std::string::npos) {
    if (bytes_.size() > kMostHeaderBytes) bytes_.erase(0, bytes_.size() - kMostHeaderBytes);
    return std::nullopt;
  }
  const size_t body = end + kEndOfHeader.size();
  const size_t length = length_in(bytes_.substr(0, end)).value_or(0);
  if (bytes_.size() < body + length) return std::nullopt;
  std::string message = bytes_.substr(body, length);
  bytes_.erase(0, body + length);
  return message;
}

std::string framed(const Json& message) {
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

std::optional<std::string> path_of_uri(const std::string& uri) {
  std::string_view rest;
  for (const std::string_view start : {"file:/", "file:///", "file://localhost/"}) {
    if (uri.starts_with(start)) rest = std::string_view(uri).substr(start.size() - 1);
  }
  if (rest.empty() || rest.starts_with("//")) return std::nullopt;
  std::string path;
  for (size_t at = 0; at < rest.size(); ++at) {
    unsigned byte = 0;
    const bool is_escape =
        rest[at] == '%' && at + 2 < rest.size() &&
        std::from_chars(&rest[at + 1], &rest[at + 1] + 2, byte, 16).ptr == &rest[at + 1] + 2;
    path += is_escape ? static_cast<char>(byte) : rest[at];
    if (is_escape) at += 2;
  }
  return path.find('\0') == std::string::npos ? std::optional(path) : std::nullopt;
}

std::string uri_of_path(const std::string& path) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

size_t offset_of(std::string_view text, const Json& position) {
  int64_t lines = position.at("line");
  int64_t units = position.at("character");
  if (lines < 0 || units < 0) throw Refusal(Refusal::invalid_params, "a position cannot be negative");
  size_t at = 0;
  for (; lines > 0 && at < text.size(); ++at) lines -= ends_line_at(text, at) ? 1 : 0;
  for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    units -= static_cast<int64_t>(units_of(text[at]));
    if (units < 0) break;
  }
  return at;
}

Json range_of(const Span& span) {
  const std::string_view text = span.source ? std::string_view(span.source->text) : "";
  return {{"start", position_of(text, span.begin)}, {"end", position_of(text, span.end)}};
}

}  // namespace pagoda::lsp
