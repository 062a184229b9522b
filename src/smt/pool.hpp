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
  // These two follow from the engine, the seed and the script.
  uint32_t steps = 0;  // as Z3's `rlimit` counts them
  Work price = 0;      // of a step
  Work work = 0;       // cuts the turn short; a whole number, and at least 1
};

struct Reply {
  enum class Status : uint32_t { error, unsat, sat, unknown, incomplete, out_of_steps, out_of_work };
  Status status = Status::error;
  Work cost = 0;
  // The model, or the error. For a core: 1 for each formula that Z3 used, and 0 for each other.
  std::string text = {};
};

// Has a worker play the turn, unless its reply is known. Throws OutOfTime if the run ends first.
Reply play(const Turn& turn, const std::string& script, const Deadline& deadline);

// A worker is this very program, started afresh. A shared library has to name another program.
void set_worker_program(const std::string& path);

// Each message on a worker's socket is one of these, and then a script or a reply's text.
struct Header {
  Turn turn = {};
  Reply::Status status = {};
  Work cost = 0;
  uint64_t bytes = 0;
};
// False if the other end has closed.
bool send(int socket, Header header, const std::string& text);
bool receive(int socket, Header& header, std::string& text, const Deadline& deadline);
inline constexpr const char* worker_name = "pagoda-solver";

}  // namespace pagoda::smt
