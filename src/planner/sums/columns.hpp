#pragma once

#include "planner/sums/chain.hpp"

// The sums that an argument about a goal may add up, term by term: its own, and others whose values are
// known.
namespace pagoda::planner::sums {

struct Column {
  Term total;  // a combination of sums
  Term value;  // what it equals; for a sum of the goal's, the total itself
  // The arguments of the `fold_rearrange` that shows so. With none, the goal's sums need nothing and the
  // others have closed forms.
  std::optional<Words> renumbering = {};

  bool is_stated() const { return total == value; }
  Term term_at(const Point& point) const;
  Term rest(const std::vector<Point>& points) const;  // of its value, without its terms at the points
};

// The columns over one kind of point, and the points at which their terms are looked at one by one.
struct Table {
  std::vector<Sort> sorts;
  std::vector<Column> columns;
  std::vector<Point> points;
};

// A map that the goal applies to a range of ints, with a function that undoes it there.
struct Pigeonholes {
  logic::Lambda is_pigeon;
  logic::Lambda hole_of;
  logic::Lambda is_hole;
  logic::Lambda pigeon_in;
};

struct Outlook {
  // Which sums are also shifted, reflected, transposed and lifted.
  enum class Renumbers { none, all_but_largest, all };
  Renumbers renumbers = Renumbers::none;
  std::vector<Pigeonholes> maps = {};
  std::vector<Point> witnesses = {};
  size_t most_points = 12;
};
std::vector<Table> tables_of(const Terms& formulas, const Outlook& outlook);

// renumber.cpp: what comes of numbering the terms of the sums, or of parts of them, as other reads suggest.
std::vector<Column> renumbered_columns(const Terms& formulas, const Outlook& outlook);

// What a fold or a quantifier asks of its variables alone.
Term range_of(const logic::Opened& opened);

}  // namespace pagoda::planner::sums
