// After a splice, a fold reads a row by several rules: up to the cut at its own place, and past it at a
// shifted or mirrored one. Numbered by the cells that they read, its terms are those of the old row but for a
// few, as after a move on an array.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_pieces = 48;

// The places that are at least each of `lows` and at most each of `highs`, and the term there.
struct Piece {
  Terms lows;
  Terms highs;
  Term term;

  Term holds(const Term& place) const {
    Terms parts;
    for (const Term& low : lows) parts.push_back(logic::less_equal(low, place));
    for (const Term& high : highs) parts.push_back(logic::less_equal(place, high));
    return logic::logical_and(parts);
  }
};

// What a subscript adds to x or to -x.
struct Shift {
  long sign = 1;
  Term offset;

  Term to(const Term& x) const { return logic::integer(sign) * x + offset; }
  Term back(const Term& y) const { return logic::integer(sign) * (y - offset); }
};

// That of the lowest cell that the term reads, if it reads them all side by side.
std::optional<Shift> shift_of(const Term& term, const Term& x) {
  std::optional<Shift> lowest;
  for (const Term& read : reads_of({Op::sum, {x}, logic::boolean(true), term})) {
    if (read.arguments().size() != 1 || read[0].sort() != Sort::integer) return std::nullopt;
    const long sign = logic::contains(read[0] - x, x) ? -1 : 1;
    const Term offset = read[0] - logic::integer(sign) * x;
    if (logic::contains(offset, x)) return std::nullopt;
    if (lowest && (lowest->sign != sign || !(offset - lowest->offset).is_constant())) return std::nullopt;
    if (!lowest || (offset - lowest->offset).value() < 0) lowest = {sign, offset};
  }
  return lowest;
}

// Whether the term reads one row in ways that its comparisons choose between.
bool is_spliced(const Term& term, const Term& x) {
  return logic::any_subterm({term}, [&](const Term& part) {
    if (!part.is(Op::conditional) || !part[0].is(Op::less_equal) || part[0].has(Op::application) ||
        !logic::contains(part[0], x))
      return false;
    const auto reads = [&](const Term& side) { return reads_of({Op::sum, {x}, logic::boolean(true), side}); };
    const Terms then = reads(part[1]);
    const Terms otherwise = reads(part[2]);
    return !then.empty() && !otherwise.empty() && then != otherwise;
  });
}

class Splice {
 public:
  Splice(Term fold, Chain& chain) : fold_(std::move(fold)), opened_(inside(fold_)), chain_(chain) {
    for (const Term& fact : chain.goal().denial()) {
      if (is_plain(fact)) plain_.assume(fact);
    }
  }

  // `old` is a fold over the row as it was.
  bool undo(const Term& old) {
    const logic::Opened before = inside(old);
    const logic::Bounds own = logic::bounds_of(x(), opened_.condition);
    const logic::Bounds range = logic::bounds_of(x(), before.condition);
    const auto aim = shift_of(logic::conditional(range.rest, before.body, unit()), x());
    if (!aim || aim->sign != 1 ||
        !cut({own.lower, own.upper, logic::conditional(own.rest, opened_.body, unit())}))
      return false;
    std::vector<Piece> moved;
    Term to = x();
    Term back = x();
    for (const Piece& piece : long_) {
      std::optional<Shift> shift = shift_of(piece.term, x());
      if (!shift) return false;
      shift->offset = shift->offset - aim->offset;
      const auto image = [&](const Terms& ends) {
        return mapped(ends, [&](const Term& end) { return shift->to(end); });
      };
      moved.push_back({image(shift->sign > 0 ? piece.lows : piece.highs),
                       image(shift->sign > 0 ? piece.highs : piece.lows),
                       logic::substitute(piece.term, {x()}, {shift->back(x())})});
      to = logic::conditional(piece.holds(x()), shift->to(x()), to);
      back = logic::conditional(moved.back().holds(x()), shift->back(x()), back);
    }
    Terms covered = mapped(long_, [&](const Piece& piece) { return piece.holds(x()); });
    const tactics::sums::Part part = {{{x()}, logic::logical_or(covered)}, {{{x()}, to}}, {{{x()}, back}}};
    const Piece whole = {range.lower, range.upper, {}};
    return !moved.empty() && std::ranges::any_of(merged(moved, whole), [&](const Term& term) {
      return replace(logic::fold(fold_.op(), {x()}, whole.holds(x()), term), part);
    });
  }

 private:
  static bool is_plain(const Term& fact) { return has_no_fold(fact) && !logic::has_quantifier(fact); }
  const Term& x() const { return opened_.variables[0]; }
  Term unit() const { return tactics::sums::identity(fold_.op(), fold_.sort()); }

  // At the comparisons of the term, until none is left.
  bool cut(const Piece& piece) {
    if (++pieces_ > most_pieces) return false;
    const auto places = few_places(piece.lows, piece.highs);
    if (places && places->empty()) return true;
    if (places && places->size() == 1) return add_once(written_, places->front()), true;
    for (const Term& atom : logic::collect({piece.term}, logic::is_comparison)) {
      if (atom.has(Op::application) || !logic::contains(atom, x())) continue;
      const logic::Bounds bounds = logic::bounds_of(x(), atom);
      if (!bounds.rest.is_true()) continue;
      const auto where = [&](bool holds, const Terms& lows, const Terms& highs) {
        Piece narrower = {piece.lows, piece.highs,
                          logic::substitute(piece.term, {atom, logic::logical_not(atom)},
                                            {logic::boolean(holds), logic::boolean(!holds)})};
        tighten(narrower.lows, lows, 1);
        tighten(narrower.highs, highs, -1);
        return cut(narrower);
      };
      const Term one = logic::integer(1);
      return where(true, bounds.lower, bounds.upper) &&
             (bounds.lower.empty() || where(false, {}, {bounds.lower[0] - one})) &&
             (bounds.upper.empty() || where(false, {bounds.upper[0] + one}, {}));
    }
    for (const Term& place : places.value_or(Terms())) add_once(written_, place);
    if (!places && !chain_.search().solve(plain_.assuming(piece.holds(x())), tuning::kLeastQuery).proved())
      long_.push_back(piece);
    return true;
  }

  static void tighten(Terms& bounds, const Terms& more, int direction) {
    for (const Term& bound : more) {
      const auto near =
          std::ranges::find_if(bounds, [&](const Term& b) { return (bound - b).is_constant(); });
      if (near == bounds.end())
        bounds.push_back(bound);
      else if (sgn((bound - *near).value()) == direction)
        *near = bound;
    }
  }

  // The term over the old places. Best is the old term, with holes at the few places that no piece reads.
  Terms merged(const std::vector<Piece>& moved, const Piece& whole) const {
    const Term one = logic::integer(1);
    Terms ends = mapped(whole.lows, [&](const Term& low) { return low - one; });
    Terms starts = mapped(whole.highs, [&](const Term& high) { return high + one; });
    Term by_pieces = unit();
    for (const Piece& piece : moved) {
      append(ends, piece.highs);
      append(starts, piece.lows);
      by_pieces = logic::conditional(piece.holds(x()), piece.term, by_pieces);
    }
    if (std::ranges::any_of(moved, [&](const Piece& piece) { return piece.term != moved[0].term; }))
      return {by_pieces};
    Term with_holes = moved[0].term;
    for (const Term& end : ends) {
      for (const Term& start : starts) {
        for (const Term& hole : few_places({end + one}, {start - one}).value_or(Terms())) {
          if (is_unread(hole, moved))
            with_holes = logic::conditional(logic::equal(x(), hole), unit(), with_holes);
        }
      }
    }
    return {with_holes, by_pieces};
  }

  bool is_unread(const Term& place, const std::vector<Piece>& moved) const {
    const Term is_read =
        logic::logical_or(mapped(moved, [&](const Piece& piece) { return piece.holds(place); }));
    return is_read.is_false() ||
           chain_.search().solve(plain_.assuming(is_read), tuning::kLeastQuery).proved();
  }

  bool replace(const Term& renumbered, const tactics::sums::Part& part) {
    const std::vector<Point> points = mapped(written_, [](const Term& place) { return Point{place}; });
    const Term written = tactics::sums::over_distinct(
        fold_.op(), fold_.sort(), points,
        [&](const Point& point) { return tactics::sums::term_at(fold_, point); });
    const Term value = tactics::sums::combine(fold_.op(), {written, renumbered});
    const auto explain = [&](Chain& side) {
      const Term rest = tactics::sums::without_points(fold_, points);
      if (!points.empty()) side.apply("fold_peel", Words().term(fold_).points(points));
      side.apply("fold_rearrange", Words().term(rest).part(part));
      const Terms folds = tactics::sums::rearranged(rest, {part});
      compare_folds(side, folds[0], renumbered);
      compare_folds(side, folds[1], unit());
    };
    return add_explained(chain_, logic::equal(fold_, value), is_plain, explain) &&
           chain_.apply("rewrite", Words().terms({fold_, value}));
  }

  Term fold_;
  logic::Opened opened_;
  Chain& chain_;
  logic::Goal plain_;
  Terms written_;  // the places of the short pieces
  std::vector<Piece> long_;
  size_t pieces_ = 0;
};

}  // namespace

bool undo_splices(Chain& chain) {
  Terms spliced;
  Terms whole;
  for (const Term& fold : folds_of_state(chain.formulas())) {
    if (logic::bound_sorts(fold) != std::vector{Sort::integer}) continue;
    const logic::Opened opened = inside(fold);
    const Term& x = opened.variables[0];
    (is_spliced(opened.condition, x) || is_spliced(opened.body, x) ? spliced : whole).push_back(fold);
  }
  bool has_changed = false;
  for (const Term& fold : spliced) {
    Terms ranges;
    for (const Term& old : whole) {
      if (old.op() != fold.op() || old.sort() != fold.sort() || !add_once(ranges, range_of(inside(old))))
        continue;
      if (!Splice(fold, chain).undo(old)) continue;
      has_changed = true;
      break;
    }
  }
  return has_changed;
}

}  // namespace pagoda::planner::sums
