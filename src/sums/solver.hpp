#pragma once

#include "sums/forms.hpp"
#include "sums/table.hpp"

namespace pagoda::sums {

// The values of one family's parts: nimbers in an impartial game, or else canonical forms, never both.
// It throws Unsupported where play may go round, or is very long.
class Solver {
 public:
  Solver(Family& family, native::Budget& budget) : family_(family), budget_(budget), table_(budget) {}

  Nimber nimber(Key part);
  // Whether the part with a nim heap of that size beside it is lost. This needs far fewer of its options.
  bool has_nimber(Key part, Nimber nimber);
  Form form(Key part, Forms& forms);

  // From now on it gives up on a game that hardly ever falls apart, which other searches do better.
  void insist_on_splits() { insists_ = true; }

 private:
  class Visit;
  struct Options;

  Table::Entry& entry_of(Key part);
  Options options_of(Table::Entry& entry, size_t player);
  Nimber least_missing(Table::Entry& entry);
  bool has_option_worth(Table::Entry& entry, Nimber nimber);
  void note_option(size_t parts);

  Family& family_;
  native::Budget& budget_;
  Table table_;
  size_t depth_ = 0;
  uint64_t options_ = 0;
  uint64_t splits_ = 0;
  bool insists_ = false;
};

}  // namespace pagoda::sums
