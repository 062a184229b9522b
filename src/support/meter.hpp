#pragma once

#include <functional>

#include "support/deadline.hpp"

namespace pagoda {

// What one thread has spent, and how far it may go before it has to wait for more.
struct Meter {
  std::shared_ptr<std::atomic<Work>> spent = std::make_shared<std::atomic<Work>>(0);
  Work granted = std::numeric_limits<Work>::infinity();
  std::function<Work()> await_grant;  // blocks, and gives the new `granted`
  int unmetered = 0;
  const Deadline* enforced = nullptr;
  Work until_check = 0;

  static Meter& of_this_thread();
};

}  // namespace pagoda
