#pragma once

#include <string>
#include <vector>

// Each gives the exit code, and throws InputError.
namespace pagoda::cli {

// `-` stands for standard input. With `only_check`, nothing is written.
int run_fmt(const std::vector<std::string>& paths, bool only_check);

// `flags` go to each check.
int run_lsp(const std::vector<std::string>& flags);

}  // namespace pagoda::cli
