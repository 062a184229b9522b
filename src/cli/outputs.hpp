#pragma once

#include <functional>
#include <map>

#include "cli/commands.hpp"

namespace pagoda::cli {

enum class Report { junit, sarif, html, latex };

// The files that a command writes. A command makes this before it does any work, and has no other way to
// write a report, so none can replace an input.
class Outputs {
 public:
  // Throws InputError if a report or one of the `certificates` would replace one of the `inputs`, what is
  // plainly the input of some other run, or another output.
  Outputs(const Request& request, std::vector<std::string> inputs,
          const std::vector<std::string>& certificates = {});

  // Does nothing unless the report was asked for.
  void write(Report report, const std::function<std::string()>& text) const;

 private:
  struct Output {
    std::string flag;
    std::string path;
  };

  void spare_inputs(const Output& output) const;

  std::vector<std::string> inputs_;
  std::map<Report, Output> reports_;
};

}  // namespace pagoda::cli
