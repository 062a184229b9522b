#pragma once

#include <map>
#include <mutex>

#include "search/docket.hpp"

namespace pagoda::search {

// Remembers signs that a spec does not say what its author meant. Several threads may use it at once.
class WarningLog {
 public:
  // Draws on a search that has filled its windows and found nothing wrong.
  void learn_from(const Workshop& workshop, const evidence::Question& question, Docket& docket,
                  const Deadline& deadline);
  std::vector<Diagnostic> of(const model::Spec& spec);

 private:
  void add(const model::Spec& spec, Diagnostic warning);

  std::mutex mutex_;
  std::map<std::pair<std::string, size_t>, Diagnostic> warnings_;  // by the spec's path, and the place
};

}  // namespace pagoda::search
