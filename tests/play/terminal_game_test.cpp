#include <doctest/doctest.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <string>

#include "support/descriptor.hpp"

namespace pagoda::play {
namespace {

// `pagoda play` on the divisor game, in a pseudo-terminal.
class TerminalGame {
 public:
  explicit TerminalGame(const char* no_colour) {
    int terminal = -1;
    process_ = ::forkpty(&terminal, nullptr, nullptr, nullptr);
    REQUIRE(process_ >= 0);
    if (process_ == 0) {
      ::setenv("NO_COLOR", no_colour, 1);
      ::execl(PAGODA_PROGRAM, "pagoda", "play", "tests/specs/examples/divisor.pgd", "--start", "n == 6",
              nullptr);
      ::_exit(127);
    }
    terminal_.emplace(terminal);
  }

  // What it prints until it prompts again, or ends.
  std::string type(const std::string& keys) {
    constexpr int patience_milliseconds = 120'000;
    write_all(terminal_->number(), keys);
    std::string screen;
    pollfd waiting{terminal_->number(), POLLIN, 0};
    while (screen.find("> ") == std::string::npos && ::poll(&waiting, 1, patience_milliseconds) == 1) {
      std::array<char, 4096> buffer{};
      const ssize_t count = ::read(terminal_->number(), buffer.data(), buffer.size());
      if (count <= 0) break;
      screen.append(buffer.data(), static_cast<size_t>(count));
    }
    return screen;
  }

  int status() const {
    int status = -1;
    ::waitpid(process_, &status, 0);
    return status;
  }

 private:
  pid_t process_ = 0;
  std::optional<Descriptor> terminal_;
};

bool shows(const std::string& screen, std::string_view part) {
  return screen.find(part) != std::string::npos;
}

TEST_CASE("a whole game in a terminal, with an illegal move and an undo") {
  TerminalGame game("1");
  const std::string opening = game.type("");
  CHECK(shows(opening, "You are Alice, against perfect play."));
  CHECK(shows(opening, "3. subtract(3)"));
  CHECK_FALSE(shows(opening, "\x1b"));
  CHECK(shows(game.type("subtract(4)\n"), "subtract(4) is illegal: it needs `n % d == 0`."));
  CHECK(shows(game.type("subtract(2)\n"), "Bob plays subtract(1)."));
  CHECK(shows(game.type("hint\n"), "Bob wins"));
  CHECK(shows(game.type("undo\n"), "n = 6"));
  CHECK(shows(game.type("hint\n"), "Try subtract(3). With best play Alice wins"));
  CHECK(shows(game.type("subtract 3\n"), "n = 2"));
  CHECK(shows(game.type("1\n"), "Bob has no move. Alice wins."));
  game.type("quit\n");
  CHECK(game.status() == 0);
}

TEST_CASE("a terminal gets colour, and the end of input ends the game") {
  TerminalGame game("");
  CHECK(shows(game.type(""), "\x1b[1m"));
  game.type("\x04");
  CHECK(game.status() == 0);
}

}  // namespace
}  // namespace pagoda::play
