#include "support/job.hpp"

#include <doctest/doctest.h>

#include <thread>

#include "support/deadline.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace pagoda {
namespace {

void run_for(Job& job, Work work) {
  job.grant(work);
  while (job.is_running()) std::this_thread::yield();
}

}  // namespace

TEST_CASE("a job runs as far as it is granted, and pays off a dear step before it goes on") {
  int steps = 0;
  Job job(
      [&] {
        for (const Work price : {10, 10, 100, 10}) {
          spend(price);
          ++steps;
        }
      },
      [] {});
  run_for(job, 15);
  CHECK(steps == 1);
  run_for(job, 15);
  CHECK(job.spent() == 120);
  run_for(job, 50);
  CHECK(steps == 2);
  run_for(job, 100);
  CHECK(job.has_ended());
  CHECK(steps == 4);
}

TEST_CASE("an enforced limit in work strikes at the same step, whatever went unmetered") {
  for (const Work unmetered : {0, 7, 499}) {
    int steps = 0;
    const Enforced enforced(Deadline().limited_to(1000));
    {
      const Unmetered elsewhere;
      spend(unmetered);
    }
    CHECK_THROWS_AS(
        [&] {
          for (;; ++steps) spend(3);
        }(),
        OutOfTime);
    CHECK(steps == 333);
  }
}

TEST_CASE("a lack of memory ends the work under way, and none that begins later") {
  const Deadline under_way = Deadline::after(0).limited_to(1e9);
  stop_for_memory();
  CHECK(under_way.why() == "memory ran out");
  CHECK_FALSE(Deadline::after(0).expired());
  CHECK_FALSE(has_memory_for(memory_limit()));
}

}  // namespace pagoda
