#include "check/spec_paths.hpp"

#include <strings.h>

#include <filesystem>
#include <functional>
#include <set>

#include "support/files.hpp"
#include "syntax/limits.hpp"
#include "syntax/token.hpp"

namespace pagoda::check {
namespace {

namespace fs = std::filesystem;
using syntax::Token;

// No token spans lines, so an error hides only those of its own line, which counts as one blank symbol.
std::vector<Token> tokens_of_line(std::string_view line) {
  try {
    std::vector<Token> tokens = syntax::tokenize(syntax::make_source("", std::string(line)));
    tokens.pop_back();
    return tokens;
  } catch (const InputError&) {
    return {{Token::Kind::symbol, ""}};
  }
}

// Until `wants_more` says no.
void read_tokens(std::string_view text, const std::function<bool(const Token&)>& wants_more) {
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    for (const Token& token : tokens_of_line(text.substr(begin, end - begin))) {
      if (!wants_more(token)) return;
    }
  }
}

std::vector<std::string> files_named_in(const fs::path& spec) {
  std::error_code unreadable;
  if (!fs::is_regular_file(spec, unreadable)) return {};  // a pipe can be read only once
  std::string text;
  try {
    text = read_file(spec, syntax::limits::file_bytes);
  } catch (const InputError&) {
    return {};  // loading it will say why
  }
  std::vector<std::string> named;
  std::string previous;
  read_tokens(text, [&](const Token& token) {
    if (token.kind == Token::Kind::text && (previous == "import" || previous == "to"))
      named.push_back(spec.parent_path() / token.text);
    previous = token.text;
    return true;
  });
  return named;
}

}  // namespace

bool has_spec_extension(std::string_view path) {
  constexpr std::string_view kExtension = ".pgd";
  return path.size() >= kExtension.size() &&
         ::strncasecmp(&path[path.size() - kExtension.size()], kExtension.data(), kExtension.size()) == 0;
}

bool opens_like_a_spec(std::string_view text) {
  bool opens = false;
  read_tokens(text, [&](const Token& first) {
    opens = first.text == "game";
    return false;
  });
  return opens;
}

std::vector<std::string> files_read_for(const std::vector<std::string>& specs) {
  std::vector<std::string> files;
  std::vector<std::string> waiting(specs.rbegin(), specs.rend());
  std::set<fs::path> seen;
  while (!waiting.empty()) {
    const fs::path file = std::move(waiting.back());
    waiting.pop_back();
    // A link to a spec names the files beside the link, so only the folder is resolved.
    std::error_code unreadable;
    const fs::path folder = fs::canonical(fs::absolute(file, unreadable).parent_path(), unreadable);
    if (!seen.insert(unreadable ? file : folder / file.filename()).second) continue;
    files.push_back(file);
    for (std::string& named : files_named_in(file)) waiting.push_back(std::move(named));
  }
  return files;
}

}  // namespace pagoda::check
