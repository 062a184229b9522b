#pragma once

#include <string>
#include <vector>

namespace pagoda::lsp {

struct Options {
  std::vector<std::string> check_command;  // given a spec's path, it prints the JSON of `check`
  std::string version;
};

// Speaks the Language Server Protocol until `exit` or the end of the input. The exit code is 0 if `shutdown`
// came first, and else 1.
int serve(int input, int output, const Options& options);

}  // namespace pagoda::lsp
