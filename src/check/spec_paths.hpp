#pragma once

#include <string>
#include <string_view>
#include <vector>

// What can be told of spec files without loading them, so it holds for specs with errors too.
namespace pagoda::check {

bool has_spec_extension(std::string_view path);  // .pgd, in any case
bool opens_like_a_spec(std::string_view text);

// The specs, and every file that they reach by `import` or `isomorphic`, whether or not it exists.
std::vector<std::string> files_read_for(const std::vector<std::string>& specs);

}  // namespace pagoda::check
