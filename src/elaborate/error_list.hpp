#pragma once

#include <map>
#include <optional>

#include "elaborate/files.hpp"

namespace pagoda::elaborate {

// The errors of one spec and of the files that it reads.
class ErrorList {
 public:
  // A file's errors go where the declaration that was last reached stands.
  void enter(const std::shared_ptr<const Source>& source, bool is_whole_spec);
  void reach(const Span& declaration) { reached_ = place_of(declaration); }

  void add(const std::vector<Diagnostic>& errors);  // a failure, even if there are none
  void excuse_unknown_names(const Span& import);    // from there on, as the file may have declared them
  void stop() { has_stopped_ = true; }

  bool has_failed() const { return has_failed_; }
  bool has_stopped() const { return has_stopped_; }

  // After a failure, throws the errors in the order of reading, with one for each cause.
  void conclude(const Buffers* buffers);

 private:
  using Place = std::vector<size_t>;  // of each import that leads to a file, and then within it

  Place place_of(const Span& span);
  void add_unknown_names(const Buffers* buffers);

  std::shared_ptr<const Source> spec_;
  std::map<std::string, Place> files_;
  Place reached_;
  std::optional<Place> excused_from_;
  std::map<Place, Diagnostic> errors_;
  bool has_failed_ = false;
  bool has_stopped_ = false;
};

}  // namespace pagoda::elaborate
