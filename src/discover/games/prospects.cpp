#include "discover/games/prospects.hpp"

#include "discover/guess/vocabulary.hpp"
#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_scopes = 12;

// Terms that equal the parameter at the start: a scalar that starts there, less a counter that starts at 0.
Terms remainders_of(const model::Spec& spec, const Term& size) {
  Terms wholes;
  Terms counters;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const Term scalar = variable(spec, index);
    if (scalar.is_int() && Term(spec.variables[index].initial) == size) wholes.push_back(scalar);
    if (scalar.is_int() && Term(spec.variables[index].initial) == 0) counters.push_back(scalar);
  }
  Terms found = wholes;
  const Term whole = wholes.empty() ? size : wholes.front();
  for (const Term& counter : counters) found.push_back(whole - counter);
  return merged({found, {whole}});
}

// Null unless the player's moves only store to scalars, one after another.
Term after_each_move(const model::Spec& spec, size_t player, const Term& condition) {
  Terms parts;
  for (const model::Move& move : spec.moves) {
    if (move.player == 1 - player) continue;
    Term before = condition;
    for (auto store = move.body.rbegin(); store != move.body.rend(); ++store) {
      const Terms targets(store->targets.begin(), store->targets.end());
      const auto is_cell = [](const Term& target) { return !target->operands.empty(); };
      if (store->kind != model::Statement::Kind::assign || std::ranges::any_of(targets, is_cell)) return {};
      before = replaced(before, targets, Terms(store->values.begin(), store->values.end()));
    }
    if (move.guard) before = implication(move.guard, before);
    parts.push_back(move.arguments.empty() ? before : fold(Fold::forall, move.arguments, before));
  }
  return conjunction(parts);
}

}  // namespace

Terms alternating_sums(const model::Spec& spec) {
  Terms pointers = scalar_terms(spec);
  std::erase_if(pointers, [](const Term& one) { return !one.is(Op::variable) || !one.is_int(); });
  Terms sums;
  for (size_t array = 0; array < spec.variables.size(); ++array) {
    if (!has_cells(spec.variables[array]) || is_endless(spec.variables[array])) continue;
    const Cells row(spec, array);
    if (row.indices.size() != 1 || !row.cell.is_int() || !row.low(0)) continue;
    const auto between = [&](const Term& low, const Term& high) {
      model::Binder place = row.binders[0];
      place.domain = elaborate::range_domain(low.expr(), high.expr(), {});
      return Terms{
          fold(Fold::sum, {place}, choice(equal((row.indices[0] - low) % 2, 0), row.cell, -row.cell))};
    };
    sums = merged({sums, between(row.low(0), row.high(0)), for_pairs(spread(pointers, 4), between)});
  }
  return sums;
}

Term stays_in_row(const model::Spec& spec, const Term& sum) {
  const Cells row(spec, *model::reads_of(spec, sum.operand(1).operand(1).expr()).variables.begin());
  const model::Domain& part = *sum->binders[0].domain;
  if (row.low(0) == part.low) return truth(true);
  return conjunction({related(part.low, Relation::at_least, row.low(0)),
                      related(part.high, Relation::at_most, row.high(0))});
}

Terms scopes_in_play(const model::Spec& spec, const model::Claim& claim) {
  if (!claim.restriction) return {};
  const Terms parameters = parameter_terms(spec);
  std::vector<Terms> choices = {{}};
  for (const Term& size : parameters) {
    for (const Terms& shorter : std::exchange(choices, {})) {
      for (const Term& left : remainders_of(spec, size)) {
        if (choices.size() < most_scopes) choices.emplace_back(shorter).push_back(left);
      }
    }
  }
  Terms scopes;
  for (const Terms& choice : choices) {
    const Term scope = replaced(claim.restriction, parameters, choice);
    if (scope != claim.restriction)
      scopes.push_back(claim.player == 0 ? after_each_move(spec, 1, scope) : scope);
  }
  return merged({scopes});
}

}  // namespace pagoda::discover
