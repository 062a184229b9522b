#pragma once

#include <cstdint>
#include <string>

#include "support/deadline.hpp"

// Z3 does not always honour its limits, so it runs in worker processes, which can be killed.
namespace pagoda::smt {

// One run of one of Z3's engines on a script, in a new context. Its reply depends on nothing else.
struct Turn {
  enum class Engine : uint32_t { for_the_logic, cells, old_arithmetic, new_arithmetic, unsat_core };
  Engine engine = Engine::for_the_logic;
  uint32_t seed = 0;
  uint32_t steps = 0;      // Z3's `rlimit`
  double cpu_seconds = 0;  // for where Z3 stops counting its steps
};

struct Reply {
  enum class Status : uint32_t { error, unsat, sat, unknown, incomplete, out_of_steps };
  Status status = Status::error;
  uint32_t steps = 0;
  // The model, or the error. For a core: 1 for each formula that Z3 used, and 0 for each other.
  std::string text = {};
};

// Has a worker play the turn, unless its reply is known. Throws OutOfTime if the run ends first.
Reply play(const Turn& turn, const std::string& script, const Deadline& deadline);

// A worker is this very program, started afresh. A shared library has to name one that links this module.
void set_worker_program(const std::string& path);

// Each message on a worker's socket is one of these, and then a script or a reply's text.
struct Header {
  Turn turn = {};
  Reply::Status status = {};
  uint32_t steps = 0;
  uint64_t bytes = 0;
};
// False if the other end has closed.
bool send(int socket, Header header, const std::string& text);
bool receive(int socket, Header& header, std::string& text, const Deadline& deadline);
[[noreturn]] void serve();

}  // namespace pagoda::smt
