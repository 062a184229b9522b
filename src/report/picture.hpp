#pragma once

#include <string>
#include <vector>

#include "model/interpreter.hpp"
#include "model/views.hpp"
#include "report/quantities.hpp"

// A position as something to draw, whether in a terminal or in a browser.
namespace pagoda::report {

struct Square {
  std::string text;
  bool changed = false;
  std::optional<double> number = {};
  bool is_off_board = false;
};

// What a bool cell looks like.
inline constexpr std::string_view full_square = "●";
inline constexpr std::string_view empty_square = "·";

struct Grid {
  std::string name;  // empty for the spec's `show`
  std::vector<std::string> columns;
  std::vector<std::string> rows;  // the top one first; none if the grid is a single row
  std::vector<Square> squares;    // row by row
  bool partial = false;           // the board goes on beyond what is drawn
  model::Lattice lattice = model::Lattice::square;
};

struct Picture {
  std::vector<Grid> grids;
  std::vector<Reading> variables;  // the scalars, and the cells that no grid shows
  std::vector<Reading> quantities;
};

// The part of a board that is drawn.
struct Viewport {
  std::vector<model::Values> axes;  // x, then y if there is one; each ascending
  bool partial = false;
  model::Lattice lattice = model::Lattice::square;
  std::set<model::Values> off_board = {};
};

// All of a small board. Of a large or endless one: its window, and what lies round the `wanted` cells.
Viewport viewport_of(model::Evaluator& evaluator, const std::vector<model::Binder>& indices,
                     const std::vector<model::Values>& wanted);
// Notes the view's lattice, and the cells that a board which is no whole box lacks.
void add_outline(model::Evaluator& evaluator, const model::View& view, Viewport& viewport);
// A grid with its labels, whose squares `fill` gives from their subscripts.
Grid grid_of(const model::Spec& spec, const std::vector<model::Binder>& indices, const Viewport& viewport,
             const std::function<Square(const model::Values&)>& fill);

struct DrawnBoard {
  std::optional<size_t> variable;  // none for `show`
  Viewport viewport;
};

// Draws the positions of one play, all with the same viewports.
class Artist {
 public:
  // `states` begins with the start. The quantities' cells are kept in view.
  Artist(const model::InstancePtr& instance, const std::vector<const model::State*>& states,
         Quantities quantities);

  // Marks what differs from `before`, which may be null.
  Picture draw(const model::State& state, const model::State* before);
  // One for each grid of a picture.
  const std::vector<DrawnBoard>& boards() const { return boards_; }

 private:
  std::vector<model::Values> cells_of_interest(size_t variable,
                                               const std::vector<const model::State*>& states);
  Square square(const DrawnBoard& board, const model::State& state, const model::Values& subscripts);
  void list_composite(const model::Composite& whole, const model::State& state, const model::State* before,
                      std::vector<Reading>& readings) const;
  void list_cells(size_t variable, const model::State& state, const model::State* before,
                  std::vector<Reading>& readings);

  model::Interpreter interpreter_;
  model::State start_;
  Quantities quantities_;
  std::vector<DrawnBoard> boards_;
  std::vector<size_t> listed_;  // the variables that are not drawn
  Deadline patience_;           // for all the quantities together
  std::optional<model::State> last_drawn_;
  std::vector<Reading> last_quantities_;
};

// Adds the cells of an array that an expression names with fixed subscripts.
void add_named_cells(model::Evaluator& evaluator, const model::ExprPtr& expr, size_t variable,
                     std::vector<model::Values>& cells);
// A position on one line.
std::string one_line(const Picture& picture);

}  // namespace pagoda::report
