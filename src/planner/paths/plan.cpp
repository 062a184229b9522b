// Proves a goal about paths: by writing a small board out, or by induction on a board of any size.
#include "planner/paths/plan.hpp"

#include <algorithm>

#include "logic/text.hpp"
#include "planner/cases.hpp"
#include "planner/paths/facts.hpp"
#include "planner/paths/instances.hpp"
#include "support/tuning.hpp"
#include "tactics/paths.hpp"

namespace pagoda::planner::paths {
namespace {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;
using tactics::Arguments;

constexpr size_t most_board_sizes = 32;
constexpr size_t hops_of_a_small_board = 1300;
constexpr size_t most_written_hops = 20000;
constexpr size_t most_wanted_paths = 4;

// A path that the goal would follow from, opened.
struct Wanted {
  logic::Opened path;
  Terms source = tactics::first_place(path.ends);
  Terms target = tactics::second_place(path.ends);

  // The end that induction moves: the target, unless only the source is an unknown.
  const Terms& moving() const {
    const auto is_unknown = [&](const Term& part) {
      return part.is(Op::variable) && !logic::contains(path.body, part);
    };
    return std::ranges::any_of(target, is_unknown) ? target : source;
  }
  Term to(const Terms& place) const {
    return logic::path(path.variables, path.body, tactics::both_places(source, place));
  }
};

class PathAttempts {
 public:
  PathAttempts(const Goal& goal, const Strategy& strategy)
      : goal_(goal),
        strategy_(strategy),
        search_(strategy.search),
        graphs_(tactics::with_named_paths(goal).graphs) {}

  Outcome run() {
    if (without_paths()) return outcome_;
    if (graphs_.empty()) return outcome_;
    const bool is_small = has_few_hops(hops_of_a_small_board);
    const auto sizes = board_sizes();
    const bool is_numbered = sizes && logic::has_nonlinear(mapped(graphs_, &tactics::Graph::hop));
    if (!is_numbered && without_quantified_hypotheses()) return outcome_;
    if (is_small && write_out(0.7)) return outcome_;
    if (!is_numbered && on_any_board()) return outcome_;
    if (sizes) {
      note(search_.by(sizes->tactic, sizes->arguments, goal_,
                      [&](const Goal& one, size_t /*index*/) { return written_out(one, strategy_); }));
    } else if (!is_small) {
      write_out(has_few_hops(most_written_hops) ? 1 : 0.3);
    }
    return outcome_;
  }

 private:
  bool note(Outcome latest) {
    if (!is_decided(latest)) {
      latest.wants_work = latest.wants_work || outcome_.wants_work;
      if (!latest.model) latest.model = std::move(outcome_.model);
    }
    outcome_ = std::move(latest);
    return is_decided(outcome_);
  }

  // A model of a goal that says less about paths shows nothing.
  bool note_proof(Outcome latest) {
    if (latest.proved()) return note(std::move(latest));
    note({.reason = "no induction over a path that was tried shows it", .wants_work = latest.wants_work});
    return false;
  }

  static Outcome by(const Step& step, const Goal& goal, const Strategy& rest) {
    return rest.search.by(step.tactic, step.arguments, goal,
                          [&](const Goal& part, size_t /*index*/) { return rest.prove(part); });
  }
  Outcome by(const Step& step, double share) const { return by(step, goal_, strategy_.with_share(share)); }

  // Every goal about a move assumes that the game is not over, and few need it.
  bool without_paths() {
    if (goal_.conclusion.has(Op::path)) return false;
    Arguments places;
    for (size_t i = 0; i < goal_.hypotheses.size(); ++i) {
      if (goal_.hypotheses[i].formula.has(Op::path)) places.push_back(std::to_string(i));
    }
    return note_proof(by({"drop", places}, 0.6));
  }

  // That an expression has a value seldom turns on its paths, or on what is known of the whole board.
  bool without_quantified_hypotheses() {
    if (!goal_.conclusion.has(Op::path) || logic::conjuncts(goal_.conclusion).size() < 2) return false;
    const Search search = strategy_.with_share(0.25).search;
    return note_proof(search.by("reach", {}, goal_, [&](const Goal& named, size_t /*index*/) {
      return search.by("ground", {}, named,
                       [&](const Goal& ground, size_t /*index*/) { return search.prove(ground); });
    }));
  }

  bool has_few_hops(size_t limit) const {
    return std::ranges::all_of(graphs_, [&](const tactics::Graph& graph) {
      Terms limits;
      for (size_t i = 0; i < graph.to.size(); ++i)
        append(limits, {graph.limits(i), logic::substitute(graph.limits(i), graph.to, graph.from)});
      const Term pairs =
          logic::exists(tactics::both_places(graph.from, graph.to), logic::logical_and(limits));
      return !pairs.is_binder() || has_few_cases(pairs, limit);
    });
  }

  // A case for each value of an unknown in the bounds of the places, if it has few.
  std::optional<Step> board_sizes() const {
    Terms bounds;
    for (const tactics::Graph& graph : graphs_) {
      for (size_t i = 0; i < graph.to.size(); ++i) {
        if (graph.to[i].sort() != Sort::integer) continue;
        const logic::Bounds side = logic::bounds_of(graph.to[i], graph.limits(i));
        append(bounds, tactics::both_places(side.lower, side.upper));
      }
    }
    for (const Term& size : logic::free_variables(bounds)) {
      if (size.sort() != Sort::integer) continue;
      const auto values =
          logic::values_within_bounds(size, logic::logical_and(goal_.denial()), most_board_sizes);
      if (values && !values->empty())
        return Step{"values",
                    {logic::print(size), logic::print(values->front()), std::to_string(values->size())}};
    }
    return std::nullopt;
  }

  static Outcome written_out(const Goal& goal, const Strategy& rest) {
    return rest.search.by("simplify", {}, goal, [&](const Goal& simple, size_t /*index*/) {
      return rest.search.by("paths", {}, simple, [&](const Goal& encoded, size_t /*index*/) {
        return by({"unroll", {std::to_string(most_written_hops)}}, encoded, rest);
      });
    });
  }

  bool write_out(double share) {
    return !logic::collect(goal_.formulas(), Op::path).empty() &&
           note(written_out(goal_, strategy_.with_share(share)));
  }

  bool on_any_board() {
    const std::vector<Arguments> lists = fact_lists(goal_, strategy_.with_share(0.5).search);
    const Goal named = tactics::with_named_paths(goal_).goal;
    // Sums, powers and products need all the planner's means.
    const bool is_plain =
        !logic::has_nonlinear(named.formulas()) && !logic::has_opaque(logic::logical_and(named.formulas()));
    const bool gives_paths = std::ranges::any_of(atoms_that_may_be(true, goal_),
                                                 [](const Term& atom) { return atom.is(Op::path); });
    for (const Arguments& facts : lists) {
      if (note_proof(is_plain ? prove_with_facts(goal_, facts, strategy_.with_share(0.25).search)
                              : by({"reach", facts}, 0.25)))
        return true;
      if (!gives_paths && facts == hop_facts(goal_) && reach_by_induction()) return true;
    }
    if (gives_paths && reach_by_induction()) return true;
    return logic::conjuncts(goal_.conclusion).size() > 1 && note_proof(by({"split", {}}, 0.8));
  }

  static std::vector<Wanted> wanted_paths(const Goal& goal) {
    std::vector<Wanted> found;
    logic::Names names(goal.formulas());
    for (const Term& atom : atoms_that_may_be(false, goal)) {
      if (atom.is(Op::path) && atom.is_closed() && found.size() < most_wanted_paths)
        found.push_back({names.open(atom)});
    }
    return found;
  }

  static Outcome by_hops(const Goal& goal, const Strategy& rest) {
    return by({"reach", hop_facts(goal)}, goal, rest);
  }

  // The distance from the source, or an int array over the places.
  static Terms measures(const Goal& goal, const Wanted& wanted) {
    Terms gaps{logic::integer(0)};
    for (size_t i = 0; i < wanted.target.size(); ++i) {
      if (wanted.target[i].sort() == Sort::integer)
        gaps.push_back(logic::absolute(wanted.target[i] - wanted.source[i]));
    }
    Terms found{logic::add(gaps)};
    logic::visit(goal.formulas(), [&](const Term& term) {
      if (term.is(Op::application) && term.sort() == Sort::integer && !logic::has_quantifier(term) &&
          logic::function_of(term).domain == mapped(wanted.target, &Term::sort))
        add_once(found, logic::function_of(term)(wanted.moving()));
      return !term.is(Op::path);
    });
    return found;
  }

  // One end is an unknown, and each nearer one is reached. The neighbours are the likeliest to matter.
  static Outcome from_nearer(const Goal& goal, const Wanted& wanted, const Strategy& rest) {
    Terms unknowns;
    for (const Term& part : wanted.moving()) {
      if (part.is(Op::variable) && part.sort() == Sort::integer && !logic::contains(wanted.path.body, part))
        add_once(unknowns, part);
    }
    Outcome outcome;
    for (const Term& measure : unknowns.empty() ? Terms{} : measures(goal, wanted)) {
      const Arguments arguments = mapped(tactics::both_places({measure}, unknowns),
                                         [](const Term& term) { return logic::print(term); });
      outcome = rest.search.by("induct", arguments, goal, [&](const Goal& richer, size_t /*index*/) {
        return at_neighbours(richer, richer.hypotheses.back().formula, unknowns, 0, rest.with_share(0.7));
      });
      if (outcome.proved()) break;
    }
    return outcome;
  }

  static Outcome at_neighbours(const Goal& goal, const Term& general, const Terms& unknowns, size_t done,
                               const Strategy& rest) {
    if (done == 2 * unknowns.size() || !general.is(Op::forall) ||
        logic::bound_sorts(general).size() != unknowns.size())
      return by_hops(goal, rest);
    Arguments arguments{logic::print(general)};
    for (size_t i = 0; i < unknowns.size(); ++i)
      arguments.push_back(logic::print(unknowns[i] + logic::integer(i != done / 2   ? 0
                                                                    : done % 2 == 0 ? -1
                                                                                    : 1)));
    return rest.search.by("instantiate", arguments, goal, [&](const Goal& richer, size_t /*index*/) {
      return at_neighbours(richer, general, unknowns, done + 1, rest);
    });
  }

  // Every place between the ends is reached.
  Outcome through_box(const Wanted& wanted, const Strategy& rest) const {
    const Terms free = tactics::second_place(wanted.path.variables);
    Terms place = wanted.target;
    Terms inside;
    for (size_t i = 0; i < place.size(); ++i) {
      const Term& first = wanted.source[i];
      const Term& last = wanted.target[i];
      if (first == last || last.sort() != Sort::integer) continue;
      place[i] = free[i];
      inside.push_back(
          logic::logical_or({logic::between(first, free[i], last), logic::between(last, free[i], first)}));
    }
    const Term all = logic::forall(free, logic::implies(logic::logical_and(inside), wanted.to(place)));
    return rest.search.by("have", {logic::print(all)}, goal_, [&](const Goal& part, size_t index) {
      if (index == 1) return by_hops(part, rest);
      return rest.search.by("simplify", {}, part, [&](const Goal& simple, size_t /*index*/) {
        if (!simple.conclusion.is(Op::path)) return by_hops(simple, rest);
        return from_nearer(simple, {logic::Names(simple.formulas()).open(simple.conclusion)}, rest);
      });
    });
  }

  bool reach_by_induction() {
    return std::ranges::any_of(wanted_paths(goal_), [&](const Wanted& wanted) {
      return note_proof(from_nearer(goal_, wanted, strategy_.with_share(0.25))) ||
             note_proof(through_box(wanted, strategy_.with_share(0.25)));
    });
  }

  const Goal& goal_;
  const Strategy& strategy_;
  const Search& search_;
  std::vector<tactics::Graph> graphs_;
  Outcome outcome_;
};

}  // namespace

std::optional<Outcome> discharge_conditions(const Goal& goal, const Strategy& strategy) {
  if (!goal.has(Op::path)) return std::nullopt;
  logic::Substitution known;
  for (const Term& part : goal.denial()) {
    if (part.is(Op::forall)) known[part] = logic::boolean(true);
    if (part.is(Op::logical_not) && part[0].is(Op::exists)) known[part[0]] = logic::boolean(false);
  }
  Terms plainer;
  Arguments places;
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    const Term& formula = goal.hypotheses[i].formula;
    if (logic::disjuncts(formula).size() < 2) continue;
    const Term rest = logic::substitute(formula, known);
    if (rest == formula) continue;
    plainer.push_back(rest);
    places.push_back(std::to_string(i));
  }
  if (places.empty()) return std::nullopt;
  const Search& search = strategy.search;
  return search.by(
      "cases", {logic::print(logic::logical_and(plainer))}, goal, [&](const Goal& part, size_t index) {
        if (index == 1) return search.solve(part, tuning::kQuery);
        return search.by("drop", places, part,
                         [&](const Goal& rest, size_t /*index*/) { return strategy.prove(rest); });
      });
}

Outcome plan(const Goal& goal, const Strategy& strategy) { return PathAttempts(goal, strategy).run(); }

}  // namespace pagoda::planner::paths
