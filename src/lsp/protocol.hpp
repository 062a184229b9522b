#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "support/source.hpp"

// The plumbing of the Language Server Protocol: frames, URIs and positions.
namespace pagoda::lsp {

using Json = nlohmann::json;

// Answered with an error response.
struct Refusal : std::runtime_error {
  enum Code {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    not_initialized = -32002,
    request_failed = -32803,
  };
  Refusal(Code why, const std::string& message) : std::runtime_error(message), code(why) {}
  Code code;
};

// Cuts a stream into the bodies of its messages. After a header with no usable length, it gives an empty body
// and goes on at the next header.
class Inbox {
 public:
  void add(std::string_view bytes) { bytes_ += bytes; }
  std::optional<std::string> take();

 private:
  std::string bytes_;
};

std::string framed(const Json& message);

std::optional<std::string> path_of_uri(const std::string& uri);  // none unless it names a local file
std::string uri_of_path(const std::string& path);

// A position counts UTF-16 units, in lines that end with LF, CRLF or CR. One past an end stands for that end.
size_t offset_of(std::string_view text, const Json& position);
Json range_of(const Span& span);

}  // namespace pagoda::lsp
