// What a goal gets when no cut is left.
#include <utility>

#include "logic/abstraction.hpp"
#include "planner/sums/saturation.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_new_witnesses = 4;
constexpr size_t most_new_changes = 2;

bool is_count(const Term& sum) {
  const Term body = inside(sum).body;
  return body.is_constant() || (body.is(Op::conditional) && body[1].is_constant() && body[2].is_constant());
}

// Whether the condition turns false between two places that the guess names, but at none that it names.
bool hides_change(const Guess& guess, const Change& change, Terms places) {
  append(places, {change.low, change.high});
  std::map<mpq_class, bool> row;
  for (const Term& place : places) {
    if (guess.value(logic::between(change.low, place, change.high)).is_true())
      row[guess.value(place).value()] = guess.value(change.holds({place})).is_true();
  }
  bool falls = false;
  for (auto at = row.begin(); at != row.end() && std::next(at) != row.end(); ++at) {
    if (!at->second || std::next(at)->second) continue;
    if (std::next(at)->first == at->first + 1) return false;
    falls = true;
  }
  return falls;
}

}  // namespace

bool Saturation::regroup(const Guess& /*guess*/) {
  const logic::Goal before = chain_.goal();
  flatten_sums(chain_);
  realign_sums(chain_);
  return chain_.goal() != before;
}

bool Saturation::renumber(const Guess& /*guess*/) {
  outlook_.renumbers = Outlook::Renumbers::all;
  return !renumbered_columns(subject_, outlook_).empty();
}

// What is left of a sum, or of the places that a count leaves out, shows in some term.
bool Saturation::add_witnesses(const Guess& guess) {
  const logic::Goal before = chain_.goal();
  const size_t most = outlook_.witnesses.size() + most_new_witnesses;
  const auto add = [&](const Column& column, const Table& table) {
    std::vector<Point> points = table.points;
    const auto has_rest = [&] { return !guess.value(column.rest(points)).is_number(0); };
    if (outlook_.witnesses.size() >= most || !has_rest()) return;
    std::erase_if(points,
                  [&](const Point& point) { return guess.value(column.term_at(point)).is_number(0); });
    outlook_.witnesses.push_back(witness_sums(chain_, {column.total, logic::integer(0)}, points));
  };
  for (const Comparison& comparison : stated_combinations(subject_)) {
    const bool is_scaled = logic::any_subterm({comparison.total}, [](const Term& term) {
      return term.is_closed() && logic::is_nonlinear(term) && term.has(Op::sum);
    });
    const bool has_modulus = !comparison.modulus.is_constant();
    if ((is_scaled || has_modulus || witness_rounds_ > 0) && add_once(compared_, comparison))
      outlook_.witnesses.push_back(witness_sums(chain_, comparison));
  }
  for (const Cuts& cuts : tables_) {
    const Table& table = cuts.table();
    for (const Column& column : table.columns) {
      if (!column.is_stated() || !column.total.is(Op::sum)) continue;
      add(column, table);
      const logic::Opened opened = inside(column.total);
      const Term size = logic::fold(Op::sum, opened.variables, range_of(opened), logic::integer(1));
      const auto known = std::ranges::find(table.columns, size, &Column::total);
      if (witness_rounds_ > 0 && is_count(column.total) && known != table.columns.end() &&
          !known->is_stated())
        add({size - column.total, known->value - column.total}, table);
    }
  }
  if (witness_rounds_++ == 0) {
    peel_products(chain_, subject_, true);
    witness_products_and_xorsums(chain_);
  }
  prepare();
  return chain_.goal() != before;
}

bool Saturation::add_changes(const Guess& guess) {
  Terms places;
  for (const Term& cell : logic::collect(subject_, Op::application)) {
    for (const Term& index : cell.arguments()) {
      if (index.sort() == Sort::integer) add_once(places, index);
    }
  }
  note_changes(subject_);
  size_t room = most_new_changes;
  const size_t before = changes_.size();
  std::erase_if(changes_, [&](const Change& change) {
    if (room == 0 || (change.width > 0 && !hides_change(guess, change, places))) return false;
    --room;
    const Point witness = chain_.fresh("change", {Sort::integer});
    outlook_.witnesses.insert(outlook_.witnesses.begin(), witness);
    const Words words = Words().witness(witness).lambda(change.holds).terms({change.low, change.high});
    if (chain_.apply("first_change", words)) change_facts_.push_back(chain_.goal().hypotheses.back().formula);
    append(tests_, {logic::less_equal(witness[0], change.low), logic::less_equal(witness[0], change.high)});
    return true;
  });
  return changes_.size() < before;
}

// Where there are as many holes as pigeons, it is worth knowing that none is empty.
bool Saturation::add_maps(const Guess& /*guess*/) {
  outlook_.maps = choose_inverses(chain_);
  for (const Pigeonholes& map : outlook_.maps) {
    const Terms y = stand_ins({Sort::integer});
    const Terms pigeon = {map.pigeon_in(y)};
    const Term is_taken =
        logic::logical_and({map.is_pigeon(pigeon), logic::equal(map.hole_of(pigeon), y[0])});
    if (map.is_hole(y).is_true() || !chain_.goal().has(Op::sum)) continue;
    const Term onto = logic::forall(y, logic::implies(map.is_hole(y), is_taken));
    chain_.apply("have", Words().term(onto), [&](const logic::Goal& goal) { return prove_onto(goal, map); });
  }
  if (outlook_.maps.empty()) return false;
  // Each point brings its pigeon and its hole, and each two of those an instance.
  outlook_.renumbers = Outlook::Renumbers::all;
  outlook_.most_points = 0;
  return true;
}

bool Saturation::add_points(const Guess& /*guess*/) {
  return std::exchange(outlook_.most_points, Outlook().most_points) == 0;
}

Outcome Saturation::prove_onto(const logic::Goal& goal, const Pigeonholes& map) const {
  const Search search = chain_.search().limited(std::min(tuning::kQuery, chain_.search().work_left() / 2));
  Chain chain(goal, search);
  drop_hypotheses(chain, logic::has_fold);
  chain.apply("skolemise");
  const Terms old = logic::free_variables(goal.formulas());
  Point hole = logic::free_variables({chain.goal().conclusion});
  std::erase_if(hole, [&](const Term& variable) { return is_in(variable, old); });
  const Outlook outlook = {
      .renumbers = Outlook::Renumbers::all, .maps = {map}, .witnesses = {hole}, .most_points = 1};
  return chain.conclude(Saturation(chain.goal(), search, true, outlook).run({}, search));
}

}  // namespace pagoda::planner::sums
