#include <malloc.h>
#include <poll.h>
#include <unistd.h>

#include <cstring>

#include "support/process.hpp"
#include "support/threads.hpp"
#include "support/tuning.hpp"
#include "worker/z3_turn.hpp"

namespace pagoda::worker {
namespace {

void serve_turns() {
  std::string script;
  for (smt::Header asked; smt::receive(STDIN_FILENO, asked, script, {});) {
    limit_cpu_time(tuning::kGraceSeconds + tuning::kMostSlowness * asked.turn.work / 1e6);
    const smt::Reply reply = play_turn(asked.turn, script);
    limit_cpu_time(0);
    if (!smt::send(STDIN_FILENO, {{}, reply.status, reply.cost}, reply.text)) break;
  }
}

}  // namespace

// Runs before `main`. So any program that uses the solver is its own worker, with nothing to install beside
// it.
extern "C" [[gnu::constructor]] void pagoda_serve_if_worker(int argc, char** argv) {
  if (argc != 1 || std::strcmp(argv[0], smt::worker_name) != 0) return;
  // Each context fills some large tables. Keeping the freed pages saves most of a small turn's time.
  constexpr int kKeptBytes = 24 << 20;
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  ::mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  const Thread solving(serve_turns);
  // However the parent ends, the socket closes.
  pollfd closed{STDIN_FILENO, POLLRDHUP, 0};
  while (::poll(&closed, 1, -1) < 0) continue;
  ::_exit(0);
}

}  // namespace pagoda::worker
