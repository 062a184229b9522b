#pragma once

#include <stdexcept>

namespace pagoda {

// Pagoda itself is at fault: exit code 4.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// A method does not apply, or its work would pass a limit. It says nothing of whether a claim is true.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A Deadline has passed.
class OutOfTime : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

}  // namespace pagoda
