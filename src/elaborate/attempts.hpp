#pragma once

#include "support/lists.hpp"
#include "syntax/parser.hpp"

namespace pagoda::elaborate {

// Fails with no message, where the cause has one already: at a name whose declaration has an error.
[[noreturn]] inline void give_up() { throw InputError(std::vector<Diagnostic>()); }

// Parts of a spec that do not depend on each other. Each is tried, and then the whole fails if any did.
class Attempts {
 public:
  // False if it failed.
  bool make(const auto& work) {
    try {
      work();
      return true;
    } catch (const InputError& error) {
      has_failed_ = true;
      append(errors_, error.diagnostics());
      if (errors_.size() > most_errors || (!errors_.empty() && syntax::is_past_limit(errors_.back())))
        conclude();
      return false;
    }
  }

  void conclude() const {
    if (has_failed_) throw InputError(errors_);
  }

  // Of those that are found. Fewer are reported, since one cause may give many.
  static constexpr size_t most_errors = 500;

 private:
  bool has_failed_ = false;
  std::vector<Diagnostic> errors_;
};

void attempt_each(const auto&... works) {
  Attempts attempts;
  (attempts.make(works), ...);
  attempts.conclude();
}

}  // namespace pagoda::elaborate
