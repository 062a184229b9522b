#pragma once

#include <array>
#include <string>

#include "model/interpreter.hpp"
#include "play/advisor.hpp"
#include "play/opening.hpp"
#include "report/quantities.hpp"
#include "report/text.hpp"

namespace pagoda::play {

struct Seating {
  std::array<bool, 2> human{true, true};
  std::optional<size_t> strategy =
      {};  // followed by the computer, and by hints, where it is that player's turn
};

// A game in progress: lines that the user types go in, and text to show comes out.
class Session {
 public:
  Session(Opening opening, Seating seating, Advisor advisor, const report::Style& style);

  std::string greeting();
  std::string respond(const std::string& line);
  std::string prompt() const;
  bool has_quit() const { return quit_; }

 private:
  const model::Spec& spec() const { return interpreter_.spec(); }
  const model::State& now() const { return steps_.back().state; }
  bool is_users_turn() const { return !spec().players || seating_.human[now().turn]; }

  void obey(const std::string& line, report::Page& page);
  bool run_command(std::string_view word, report::Page& page);
  void try_move(const model::Action& action, report::Page& page);
  void let_computer_move(report::Page& page);
  Advice strategy_advice();
  Advice advice();
  std::vector<model::Action> legal_moves();

  void show(report::Page& page);
  void list_moves(report::Page& page, size_t most);
  void list_all_moves(report::Page& page);
  void hint(report::Page& page);
  void undo(report::Page& page);
  void redo(report::Page& page);
  void history(report::Page& page);
  void help(report::Page& page);
  void quit(report::Page& page);

  struct Command {
    std::string_view name;
    std::string_view meaning;
    void (Session::*run)(report::Page&);
  };
  static const std::array<Command, 8> commands;

  model::Interpreter interpreter_;
  std::vector<evidence::Step> steps_;
  std::vector<evidence::Step> undone_;  // the next one last
  std::string remark_;
  Seating seating_;
  Advisor advisor_;
  report::Style style_;
  report::Quantities quantities_;
  std::optional<Goal> goal_;
  bool quit_ = false;
};

}  // namespace pagoda::play
