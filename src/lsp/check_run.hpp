#pragma once

#include "lsp/protocol.hpp"
#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace pagoda::lsp {

// `pagoda check --json` on one file. It is a process apart, so that the server outlasts whatever it does.
class CheckRun {
 public:
  CheckRun(std::vector<std::string> command, const std::string& path);
  CheckRun(const CheckRun&) = delete;
  CheckRun& operator=(const CheckRun&) = delete;
  ~CheckRun();  // ends it, and its solvers

  bool has_ended() const { return child_->has_ended(); }
  // Once it has: the spec's entry in the report, which has `cut_short` if there was no report.
  Json result();

 private:
  Descriptor report_;
  std::optional<Child> child_;
  pid_t id_ = 0;
};

}  // namespace pagoda::lsp
