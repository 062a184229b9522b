#pragma once

#include <string>
#include <vector>

#include "evidence/results.hpp"

namespace pagoda::report {

// The + and - table of a game whose position is one or two numbers.
struct SignTable {
  std::string title;  // who is to move, where that matters
  std::string x_name;
  std::string y_name;  // empty for one number
  std::vector<std::string> columns;
  std::vector<std::string> rows;                         // the top one first; a single "" for one number
  std::vector<const evidence::SolvedPosition*> entries;  // row by row; null where there is no position
  bool cropped = false;
};

// One table, or one for each player to move. None if the game has no such table, or not all of its
// positions are listed. A table that is too large keeps the part nearest to 0.
std::vector<SignTable> sign_tables(const model::Instance& instance, const evidence::Solution& solution,
                                   size_t most_columns, size_t most_rows);

// + won, - lost, = drawn, ? unknown.
char sign_of(const evidence::SolvedPosition& position);
std::string_view outcome_name(const evidence::SolvedPosition& position);
// "won in 3 plies, Grundy value 2".
std::string worth_of(const evidence::SolvedPosition& position);
// That, and then "; play take(1)".
std::string solved_sentence(const model::Spec& spec, const evidence::SolvedPosition& position);
std::string start_sentence(const model::Spec& spec, const evidence::SolvedPosition& start);
// "64 positions: 57 won, 7 lost, 0 drawn".
std::string counts_text(const evidence::Solution& solution);
// The first starts, each as the position and its `solved_sentence`; printable.
std::vector<std::vector<std::string>> start_rows(const model::InstancePtr& instance,
                                                 const evidence::Solution& solution, size_t most);

}  // namespace pagoda::report
