#pragma once

#include "elaborate/files.hpp"
#include "model/spec.hpp"

namespace pagoda::elaborate {

// What an editor shows of a spec that may have errors. It is text only, so nothing can be proved from it.
struct Draft {
  std::vector<Diagnostic> errors;
  // By the file and the place of a name where it is declared.
  std::map<std::pair<std::string, size_t>, std::string> types;
  std::map<std::string, std::string> values;  // of the constants that read no parameter
};

Draft draft_of(const std::shared_ptr<const Source>& source, const Buffers& buffers);

}  // namespace pagoda::elaborate
