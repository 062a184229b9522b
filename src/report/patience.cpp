#include "report/patience.hpp"

#include <utility>

namespace pagoda::report {
namespace {

Deadline& end_of_patience() {
  thread_local Deadline end;
  return end;
}

}  // namespace

Deadline illustration_limit(Work work) { return end_of_patience().limited_to(work); }

Patience::Patience(Deadline deadline) : outer_(std::exchange(end_of_patience(), std::move(deadline))) {}
Patience::~Patience() { end_of_patience() = std::move(outer_); }

}  // namespace pagoda::report
