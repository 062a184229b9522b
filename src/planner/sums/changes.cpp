// The conditions whose first change along a row may matter.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/rows.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

// An array along one of its subscripts.
struct Row {
  logic::Function array;
  size_t axis = 0;
  Term low;
  Term high;

  friend bool operator==(const Row&, const Row&) = default;
};

void add_rows(const logic::Opened& opened, std::vector<Row>& rows) {
  const Terms reads = reads_of(opened);
  for (const Term& x : opened.variables) {
    if (x.sort() != Sort::integer) continue;
    logic::Bounds bounds = logic::bounds_of(x, range_of(opened));
    for (Terms* side : {&bounds.lower, &bounds.upper})
      std::erase_if(*side, [&](const Term& bound) { return logic::contains_any(bound, opened.variables); });
    if (bounds.lower.empty() || bounds.upper.empty()) continue;
    for (const Term& read : reads) {
      for (size_t axis = 0; axis < read.arguments().size(); ++axis) {
        const Term& place = read[axis];
        if (place.sort() != Sort::integer || !(place - x).is_constant()) continue;
        const auto is_next = [&](const Term& other) {
          if (logic::function_of(other) != logic::function_of(read)) return false;
          return ((other[axis].is(Op::modulo) ? other[axis][0] : other[axis]) - place).is_number(1);
        };
        const auto is_before = [&](const Term& other) {
          return logic::function_of(other) == logic::function_of(read) && other[axis].is(Op::modulo) &&
                 (place - other[axis][0]).is_number(1);
        };
        const auto next = std::ranges::find_if(reads, is_next);
        if (next == reads.end() && std::ranges::none_of(reads, is_before)) continue;
        const bool goes_past = next != reads.end() && !(*next)[axis].is(Op::modulo);
        add_once(rows, {logic::function_of(read), axis, bounds.lower[0] + place - x,
                        bounds.upper[0] + place - x + logic::integer(goes_past ? 1 : 0)});
      }
    }
  }
}

class Changes {
 public:
  void add(const Term& condition, const Term& low, const Term& high) {
    if (!logic::contains(condition, place_)) return;
    std::set<Terms> cells;
    for (const Term& read : reads_of({Op::sum, {place_}, logic::boolean(true), condition}))
      cells.insert(read.arguments());
    for (const Term& holds : {condition, logic::logical_not(condition)}) {
      if (seen_.insert({holds, low, high}).second)
        found.push_back({{{place_}, holds}, low, high, cells.size()});
    }
  }

  // The atom, said of any place in the row instead of one that it names.
  void add_moved(const Term& atom, const Row& row, const Terms& bound = {}) {
    for (const Term& read : logic::collect({atom}, Op::application)) {
      if (logic::function_of(read) != row.array) continue;
      Terms subscripts = read.arguments();
      subscripts[row.axis] = place_;
      const Terms named = logic::free_variables({read[row.axis]});
      const auto value =
          named.size() == 1 ? logic::solve_for(named[0], logic::equal(read[row.axis], place_)) : std::nullopt;
      const Term moved = value ? logic::substitute(atom, named, {*value})
                               : logic::substitute(atom, {read}, {row.array(subscripts)});
      if (!logic::contains_any(moved, bound) && !logic::has_fold(moved)) add(moved, row.low, row.high);
    }
  }

  // A sum's term may itself be a row, whose neighbours another sum compares.
  void add_term(const Term& sum, const Terms& sums) {
    if (logic::bound_sorts(sum) != std::vector{Sort::integer}) return;
    const logic::Opened opened = logic::open(sum, {place_});
    const logic::Bounds bounds = logic::bounds_of(place_, range_of(opened));
    const auto reads_it = [&](const Term& other) {
      if (other == sum || logic::bound_sorts(other) != logic::bound_sorts(sum)) return false;
      return logic::contains(logic::open(other, {place_}).body, opened.body);
    };
    if (bounds.lower.empty() || bounds.upper.empty() || opened.body.is(Op::application) ||
        std::ranges::none_of(sums, reads_it))
      return;
    const size_t before = found.size();
    add(logic::less(logic::integer(0), opened.body), bounds.lower[0], bounds.upper[0]);
    for (size_t i = before; i < found.size(); ++i) found[i].width = 0;
  }

  std::vector<Change> found;

 private:
  Term place_ = logic::variable("?place", Sort::integer);
  std::set<Terms> seen_;
};

}  // namespace

std::vector<Change> changes_of(const Terms& formulas) {
  std::vector<Row> rows;
  const Terms binders = closed_binders(formulas);
  for (const Term& binder : binders) add_rows(inside(binder), rows);
  Changes changes;
  const Terms sums = logic::collect(formulas, Op::sum);
  for (const Term& sum : rows.empty() ? Terms() : sums) changes.add_term(sum, sums);
  for (const Row& row : rows) {
    for (const Term& sum : sums) {
      const logic::Opened opened = inside(sum);
      for (const Term& atom : atoms_of({opened.condition, opened.body}))
        changes.add_moved(atom, row, opened.variables);
    }
  }
  // The last formulas are the claim's own.
  const Terms atoms = atoms_of({formulas.rbegin(), formulas.rend()});
  for (const Row& row : rows) {
    for (const Term& atom : atoms) changes.add_moved(atom, row);
  }
  std::stable_sort(changes.found.begin(), changes.found.end(),
                   [](const Change& a, const Change& b) { return a.width < b.width; });
  return changes.found;
}

}  // namespace pagoda::planner::sums
