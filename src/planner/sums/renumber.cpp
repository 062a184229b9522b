// A sum is the same however its terms are numbered. Where the goal reads one array by two rules, such as at
// i and at i + 1, the map from one to the other is worth trying on each sum, and on each part of its term.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

using tactics::sums::Map;
using tactics::sums::Part;

constexpr size_t most_renumberings = 60;

Map map_of(const Terms& variables, const Point& point) {
  return mapped(point, [&](const Term& coordinate) { return logic::Lambda{variables, coordinate}; });
}

// The reads in a binder, on variables of its own.
struct Reading {
  Terms variables;
  Term read;
  bool is_summed = false;
};

std::vector<Reading> readings_of(const Terms& formulas) {
  std::vector<Reading> found;
  std::set<Term> seen;
  for (const Op op : {Op::sum, Op::forall, Op::exists}) {
    for (const Term& binder : logic::collect(formulas, op)) {
      const logic::Opened opened = logic::open(binder, stand_ins(logic::bound_sorts(binder), "?to"));
      for (const Term& read : reads_of(opened)) {
        const bool reads_all =
            std::ranges::all_of(opened.variables, [&](const Term& v) { return logic::contains(read, v); });
        if (reads_all && seen.insert(read).second) found.push_back({opened.variables, read, op == Op::sum});
      }
    }
  }
  return found;
}

// The largest parts of a term that read just the cells with these subscripts, as numbers.
Terms pieces_at(const Terms& subscripts, const logic::Opened& opened) {
  Terms pieces;
  logic::visit({opened.condition, opened.body}, [&](const Term& term) {
    if (!term.has(Op::application) || !term.is_closed()) return false;
    const Terms reads = reads_of({Op::sum, opened.variables, logic::boolean(true), term});
    const auto is_there = [&](const Term& read) {
      return read.arguments() == subscripts ||
             (!read.arguments().empty() && logic::contains_any(read, subscripts) &&
              read[0].is(Op::application));
    };
    if (reads.empty()) return false;
    if (!std::ranges::all_of(reads, is_there) || term.is(Op::add)) return true;
    const Term positive = term.is(Op::logical_not) ? term[0] : term;
    if (term.sort() == Sort::boolean) {
      add_once(pieces, logic::to_int(positive));
    } else {
      add_once(pieces, logic::Linear::of(term).coefficients.begin()->first);
    }
    return false;
  });
  return pieces;
}

class Renumberings {
 public:
  explicit Renumberings(const Terms& formulas)
      : stated_(logic::collect(formulas, Op::sum)), readings_(readings_of(formulas)) {}

  void add_by_reads(const Term& sum) {
    const logic::Opened opened = inside(sum);
    const Terms& x = opened.variables;
    for (const Term& read : reads_of(opened)) {
      for (const auto& [y, other, is_summed] : readings_) {
        if (logic::function_of(other) != logic::function_of(read)) continue;
        const Point to = matched(y, other.arguments(), read.arguments());
        const Point back = matched(x, read.arguments(), other.arguments());
        if (!is_fixed(to, y) || !is_fixed(back, x) || to == x) continue;
        if (y.size() < x.size() || (y.size() > x.size() && !is_summed)) continue;
        const Part whole = {{x, logic::boolean(true)}, map_of(x, to), map_of(y, back)};
        add_both_ways(sum, whole);
        if (y.size() != x.size()) continue;
        Terms pieces = pieces_at(read.arguments(), opened);
        add_once(pieces, read.sort() == Sort::boolean ? logic::to_int(read) : read);
        for (const Term& piece : pieces)
          late_.emplace_back(logic::fold(Op::sum, x, range_of(opened), piece), whole);
      }
    }
    if (x.size() == 2 && x[0].sort() == x[1].sort()) {
      const Map swap = map_of(x, {x[1], x[0]});
      add_both_ways(sum, {{x, logic::boolean(true)}, swap, swap});
    }
  }

  // Pigeons are counted by their holes, and a sum over either is one over the other.
  void add_by_map(const Pigeonholes& map) {
    const Terms x = stand_ins({Sort::integer});
    const Part to_holes = {map.is_pigeon, {map.hole_of}, {map.pigeon_in}};
    const Term pigeons = logic::fold(Op::sum, x, map.is_pigeon(x), logic::integer(1));
    add(pigeons, to_holes);
    for (const Term& sum : stated_) {
      if (logic::bound_sorts(sum) != std::vector{Sort::integer}) continue;
      const Part to_pigeons = {{x, map.is_pigeon({map.pigeon_in(x)})}, {map.pigeon_in}, {map.hole_of}};
      add(sum, logic::contains(tactics::sums::term_at(sum, x), map.hole_of(x)) ? to_holes : to_pigeons);
    }
    // An involution pairs the pigeons that it raises with those that it lowers.
    add(pigeons, {{x, logic::less(x[0], map.hole_of(x))}, {map.hole_of}, {map.hole_of}});
  }

  std::vector<Column> columns() {
    for (const auto& [sum, part] : late_) add(sum, part);
    return columns_;
  }
  const Terms& stated() const { return stated_; }

 private:
  // A map that is its own inverse also pairs one half of the terms with the other, and keeps an interval
  // between two places that it exchanges.
  void add_both_ways(const Term& sum, const Part& whole) {
    add(sum, whole);
    const logic::Opened opened = inside(sum);
    const Terms& x = opened.variables;
    const Point to = tactics::sums::image(whole.to, x);
    if (to.size() != x.size() || tactics::sums::image(whole.back, x) != to) return;
    const auto moved = static_cast<size_t>(std::mismatch(x.begin(), x.end(), to.begin()).first - x.begin());
    if (moved == x.size() || x[moved].sort() != Sort::integer) return;
    late_.emplace_back(sum, Part{{x, logic::less(x[moved], to[moved])}, whole.to, whole.back});
    if (x.size() > 1) return;
    for (const Term& low : lower_edges()) {
      const Term high = whole.to[0]({low});
      if (is_in(high + logic::integer(1), lower_edges()) && !logic::less(high, low).is_true())
        add(sum, {{x, logic::between(low, x[0], high)}, whole.to, whole.back});
    }
  }

  // The first place after each change of a comparison in the sums.
  const Terms& lower_edges() {
    if (!edges_.empty()) return edges_;
    for (const Term& sum : stated_) {
      const logic::Opened opened = inside(sum);
      if (opened.variables.size() != 1) continue;
      for (const Term& atom : logic::collect({opened.condition, opened.body}, Op::less_equal)) {
        const logic::Bounds bounds = logic::bounds_of(opened.variables[0], atom);
        for (const Term& low : bounds.lower) add_once(edges_, low);
        for (const Term& high : bounds.upper) add_once(edges_, high + logic::integer(1));
      }
    }
    std::erase_if(edges_,
                  [](const Term& edge) { return edge.has(Op::floor_divide) || edge.has(Op::application); });
    return edges_;
  }

  void add(const Term& sum, const Part& part) try {
    if (!sum.is(Op::sum) || columns_.size() >= most_renumberings) return;
    const Terms folds = tactics::sums::rearranged(sum, {part});
    if (!folds[0].is(Op::sum)) return;
    const Words words = Words().term(sum).part(part);
    if (logic::bound_sorts(folds[0]) != logic::bound_sorts(sum)) {
      if (folds[1].is_number(0) && is_in(sum, stated_)) columns_.push_back({folds[0], sum, words});
    } else if (const Term difference = logic::add(folds) - sum; !difference.is_constant()) {
      columns_.push_back({difference, logic::zero(sum.sort()), words});
    }
  } catch (const Unsupported&) {
    return;
  }

  Terms stated_;
  std::vector<Reading> readings_;
  Terms edges_;
  std::vector<Column> columns_;
  std::vector<std::pair<Term, Part>> late_;
};

}  // namespace

std::vector<Column> renumbered_columns(const Terms& formulas, const Outlook& outlook) {
  if (outlook.renumbers == Outlook::Renumbers::none) return {};
  Renumberings renumberings(formulas);
  for (const Pigeonholes& map : outlook.maps) renumberings.add_by_map(map);
  // The smaller sums are those before a move, and the better ones to number anew.
  Terms sums = renumberings.stated();
  std::stable_sort(sums.begin(), sums.end(),
                   [](const Term& a, const Term& b) { return a.size() < b.size(); });
  if (outlook.renumbers == Outlook::Renumbers::all_but_largest && !sums.empty()) sums.pop_back();
  for (const Term& sum : sums) renumberings.add_by_reads(sum);
  return renumberings.columns();
}

}  // namespace pagoda::planner::sums
