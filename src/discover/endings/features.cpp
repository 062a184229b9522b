#include "discover/endings/features.hpp"

#include <map>

#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover::endings {
namespace {

using TypeKind = model::Type::Kind;

constexpr size_t kMostLifted = 24;
constexpr size_t kMostSplits = 14;
constexpr size_t kMostLiftingVisits = 600;

// The parts of the rules that read the state and a few bound variables, as fields over those.
class Lifter {
 public:
  explicit Lifter(const model::Spec& spec) : spec_(spec) {
    for (const model::Definition& definition : spec.definitions) {
      bind(definition.arguments);
      visit(definition.body);
    }
    for (const model::Move& move : spec.moves) {
      bind(move.arguments);
      visit(move.guard);
    }
    for (const model::Move& move : spec.moves)
      model::for_each_child(move.body, [&](const model::ExprPtr& expr) { visit(expr); });
  }

  std::vector<Field> fields;

 private:
  void bind(const std::vector<model::Binder>& binders) {
    for (model::Binder binder : binders) {
      binder.domain = elaborate::without_windows(binder.domain);
      binders_[binder.slot] = std::move(binder);
    }
  }

  void visit(const Term& term) {
    if (!term || ++visits_ > kMostLiftingVisits) return;
    bind(term->binders);
    model::for_each_child(*term.expr(), [&](const model::ExprPtr& child) { visit(child); });
    const bool is_count = term.is(Op::fold) && term->fold == Fold::count;
    const bool is_sum = term.is(Op::fold) && term->fold == Fold::sum;
    if (is_count && term.operand(0)) add(conjunction({term.operand(0), term.operand(1)}));
    const bool is_made_of_others = term.is(Op::add) || term.is(Op::subtract) || term.is(Op::negate) ||
                                   term.is(Op::to_real) || is_count || is_sum;
    if (!is_made_of_others && (term.is_number() || term.is_bool())) add(term);
  }

  // With the binders that their domains read. False if one is unknown or endless.
  bool gather(const std::set<size_t>& slots, std::vector<model::Binder>& binders) const {
    return std::ranges::all_of(slots, [&](size_t slot) {
      if (std::ranges::count(binders, slot, &model::Binder::slot) > 0) return true;
      const auto found = binders_.find(slot);
      if (found == binders_.end() || !model::is_finite(*found->second.domain) ||
          !gather(model::reads_of(spec_, *found->second.domain).free_slots, binders))
        return false;
      binders.push_back(found->second);
      return true;
    });
  }

  void add(const Term& value) {
    const model::Reads reads = model::reads_of(spec_, value.expr());
    Field field{{}, {}, value};
    if (reads.variables.empty() || reads.primes || reads.start || reads.stuck || reads.free_slots.empty() ||
        !gather(reads.free_slots, field.binders) || field.binders.size() > 2 || fields.size() == kMostLifted)
      return;
    const auto is_range = [](const model::Binder& one) { return one.domain->low != nullptr; };
    if (std::ranges::all_of(field.binders, is_range)) field.places = mapped(field.binders, local);
    if (add_once(totals_, field.total(1))) fields.push_back(std::move(field));
  }

  const model::Spec& spec_;
  std::map<size_t, model::Binder> binders_;  // by slot
  Terms totals_;
  size_t visits_ = 0;
};

// A cell as a number, and the tests of it if it has few values.
std::vector<Field> fields_of_variables(const model::Spec& spec) {
  std::vector<Field> fields;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const model::Variable& variable = spec.variables[index];
    if (!has_cells(variable) || is_endless(variable)) continue;
    const Cells cells(spec, index);
    const model::Domain& domain = variable.domain->element ? *variable.domain->element : *variable.domain;
    Terms values = cells.cell.is_number() ? Terms{cells.cell} : tests_of(spec, cells.cell);
    if (Term(domain.low) == 0 && (Term(domain.high) == 1 || Term(domain.high) == 2)) {
      for (int64_t value = domain.high->value.number().small(); value >= 0; --value)
        values.push_back(equal(cells.cell, value));
    }
    for (const Term& value : values) fields.push_back({cells.binders, cells.indices, value});
  }
  return fields;
}

// Where a row of places is at home.
std::vector<Field> fixed_points(const std::vector<Field>& fields) {
  std::vector<Field> found;
  for (const Field& row : fields) {
    if (row.places.size() == 1 && row.places[0].is_int() && row.value.is_int())
      found.push_back({row.binders, row.places, negation(equal(row.value, row.places[0]))});
  }
  return found;
}

// The fields of the variables have it already, but perhaps for a shift.
bool is_plain_cell(const Term& value) {
  if (value.is(Op::logical_not) || (value.is(Op::equal) && value.operand(1).is(Op::literal)))
    return is_plain_cell(value.operand(0));
  return value.is(Op::variable) || value.is(Op::item) || value.is(Op::local);
}

Term gathered(TypeKind kind, const Field& field, const Term& item, const Term& where = {}) {
  if (!item.is_number()) return {};
  return elaborate::make_fold(Fold::collect, elaborate::collection_type(kind, item->type), field.binders,
                              where.expr(), item.expr(), {});
}

// A row from either end and with either sign, its values as a bag, and the places where a condition holds.
Terms orders_of(const Field& field) {
  const auto as_number = [](const Term& value) { return value.is_bool() ? indicator(value) : value; };
  const auto opposite = [](const Term& value) { return value.is_number() ? -value : Term(); };
  Terms orders;
  Terms bags;
  if (field.value.is_number())
    bags = {field.value.is(Op::local) ? Term() : gathered(TypeKind::bag, field, field.value),
            gathered(TypeKind::bag, field, -field.value)};
  // On a board, how far the cells in question are from each corner.
  for (size_t corner = 0; corner < 4 && field.places.size() == 2 && field.value.is_bool(); ++corner) {
    const auto distance = [&](size_t axis) {
      return (corner >> axis) % 2 == 0 ? field.places[axis]
                                       : field.binders[axis].domain->high - field.places[axis];
    };
    bags.push_back(gathered(TypeKind::bag, field, distance(0) + distance(1), field.value));
  }
  if (field.places.size() != 1 || !field.binders[0].domain->high) return bags;
  const model::Domain& range = *field.binders[0].domain;
  const Term& place = field.places[0];
  for (const Term& value :
       {field.value, replaced(field.value, place, range.high + Term(range.low) - place)}) {
    append(orders, Terms{gathered(TypeKind::sequence, field, as_number(value)),
                         gathered(TypeKind::sequence, field, opposite(value))});
  }
  // In an array, the row of the conditions says as much.
  for (const Term& distance : {place, range.high - place}) {
    if (field.value.is_bool() && Term(range.high).contains(Op::size))
      bags.push_back(gathered(TypeKind::bag, field, distance, field.value));
  }
  return merged({orders, bags});
}

// Weights that are never negative: the distance from either end, or from just beyond it.
Terms weighted_totals(const Field& field) {
  Terms up;
  Terms down;
  for (size_t axis = 0; axis < field.places.size(); ++axis) {
    const model::Domain& range = *field.binders[axis].domain;
    up.push_back(Term(range.low) == 1 ? field.places[axis] : field.places[axis] - range.low);
    down.push_back(range.high - field.places[axis]);
  }
  if (up.empty()) return {};
  const Term rising = chain(Op::add, up);
  const Term falling = chain(Op::add, down);
  return merged({mapped(Terms{rising, falling, rising + 1, falling + 1},
                        [&](const Term& weight) { return field.total(weight); })});
}

// The pairs that are out of order, either way round. The grammar has them only for short rows.
Terms inversions_of(const Cells& row) {
  if (row.indices.size() != 1) return {};
  const Cells later(*row.spec, row.array, Cells::Binding::second);
  Terms pairs = {less(later.cell, row.cell), less(row.cell, later.cell)};
  const Terms firsts = tests_of(*row.spec, row.cell);
  const Terms seconds = tests_of(*row.spec, later.cell);
  for (size_t a = 0; a < firsts.size() && firsts.size() <= 4; ++a) {
    for (size_t b = 0; b < seconds.size(); ++b) {
      if (a != b) pairs.push_back(conjunction({firsts[a], seconds[b]}));
    }
  }
  return mapped(pairs, [&](const Term& pair) {
    return row.over_pairs(later, Fold::count, conjunction({less(row.indices[0], later.indices[0]), pair}));
  });
}

// Those, the spread of the values, and how many cells hold an extreme.
Terms shapes_of(const model::Spec& spec, size_t index) {
  const Cells cells(spec, index);
  const Term& x = cells.cell;
  const Term most = cells.over(Fold::maximum, x);
  const Term least = cells.over(Fold::minimum, x);
  Terms terms = merged(
      {inversions_of(cells), {cells.over(Fold::sum, x * x), most - least, cells.over(Fold::product, x)}});
  if (cells.indices.empty() || !x.is_number()) return terms;
  const Cells others(spec, index, Cells::Binding::second);
  for (const Term& extreme : {most, least})
    terms.push_back(others.over(Fold::count, equal(others.cell, extreme)));
  return terms;
}

Terms gaps_in(const Terms& conditions) {
  Terms gaps;
  for (const Term& condition : conditions) {
    if (is_comparison(condition->op))
      gaps.push_back(condition.operand(1) == 0 ? condition.operand(0)
                                               : condition.operand(1) - condition.operand(0));
  }
  return merged({gaps});
}

// How far each number is from the top of its domain.
Terms room_in_domains(const model::Spec& spec) {
  Terms terms;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const model::Domain& domain = *spec.variables[index].domain;
    if (!domain.high || !model::reads_of(spec, domain).free_slots.empty()) continue;
    if (spec.variables[index].indices.empty()) {
      terms.push_back(domain.high - variable(spec, index));
    } else if (!is_endless(spec.variables[index])) {
      const Cells cells(spec, index);
      terms.push_back(cells.over(Fold::sum, domain.high - cells.cell));
    }
  }
  return terms;
}

bool is_of_state_alone(const model::Spec& spec, const Term& term) {
  const model::Reads reads = model::reads_of(spec, term.expr());
  return term && reads.state() && reads.free_slots.empty();
}

// Whether a store would raise its variable.
void add_rises(const model::Block& block, Terms& conditions) {
  for (const model::Statement& statement : block) {
    for (size_t i = 0; i < statement.targets.size(); ++i) {
      const Term value = statement.values[i];
      const bool is_shift = (value.is(Op::add) || value.is(Op::subtract)) &&
                            value.operand(1).is(Op::literal) && value.operand(0) == statement.targets[i];
      if (!is_shift && !value.is(Op::literal) && !value.is(Op::floor_divide))
        conditions.push_back(less(statement.targets[i], value));
    }
    add_rises(statement.body, conditions);
    add_rises(statement.otherwise, conditions);
  }
}

// By the value of a variable that has few, by a residue that the rules take, by their conditions, and by
// signs.
std::vector<Terms> splits_of(const Samples& samples, const Subterms& subterms) {
  const model::Spec& spec = *samples.spec();
  std::vector<Terms> splits;
  const auto by_value = [&](const Term& term, const Term& low, const Term& high) {
    const Term span = high - low;
    Terms cases = tests_of(spec, term);
    if (!cases.empty()) cases.pop_back();
    const bool has_few = low.is(Op::literal) && span.is(Op::literal) && span->value.number() < 8;
    for (int64_t value = 0; has_few && value < span->value.number(); ++value)
      cases.push_back(equal(term, low + value));
    if (!cases.empty()) add_once(splits, cases);
  };
  for (size_t index = 0; index < spec.variables.size(); ++index)
    by_value(variable(spec, index), spec.variables[index].domain->low, spec.variables[index].domain->high);
  by_value(turn_term(spec), {}, {});
  for (const Term& term : subterms.numbers) {
    if (term.is(Op::modulo)) by_value(term, 0, term.operand(1) - 1);
  }
  const Terms numbers = spread(number_terms(samples, 0), 4);
  Terms conditions =
      merged({spread(subterms.conditions, 8),
              for_pairs(numbers, [](const Term& a, const Term& b) { return Terms{less(a, b)}; })});
  for (const model::Move& move : spec.moves) add_rises(move.body, conditions);
  for (const Term& condition : subterms.conditions) {
    if (condition.is(Op::equal) && !condition.contains(Op::modulo))
      conditions.push_back(less(condition.operand(0), condition.operand(1)));
  }
  for (const Term& number : numbers) append(conditions, Terms{less(0, number), less(number, 0)});
  for (const Term& condition : conditions) {
    if (is_of_state_alone(spec, condition) && splits.size() < kMostSplits) add_once(splits, {condition});
  }
  return splits;
}

}  // namespace

Term Field::total(const Term& weight) const {
  if (!value.is_bool()) return fold(Fold::sum, binders, weight * value);
  return weight == 1 ? fold(Fold::count, binders, value) : fold(Fold::sum, binders, weight, value);
}

Terms Features::all_shapes(Quantities& quantities) const {
  Terms terms = terms_of(quantities.features());
  // These fall by ever less.
  std::erase_if(terms, [](const Term& term) {
    return !term.is_int() && term.contains([](const Term& part) {
      return part.is(Op::power) && !part.operand(1).is(Op::literal);
    });
  });
  return merged({shaped, terms});
}

Features::Features(const Samples& samples, const Subterms& subterms)
    : fields(fields_of_variables(*samples.spec())), splits(splits_of(samples, subterms)) {
  const model::Spec& spec = *samples.spec();
  const Terms gaps = spread(gaps_in(subterms.conditions), 10);
  plain = merged({plain_terms(samples, 8), spread(subterms.numbers, 8), room_in_domains(spec), gaps});

  const Terms numbers = spread(number_terms(samples, 4), 6);
  bent =
      merged({mapped(numbers, absolute),
              for_pairs(numbers.size() <= 4 ? numbers : Terms{}, [](const Term& a, const Term& b) -> Terms {
                return {binary(Op::maximum, a, b), binary(Op::minimum, a, b), absolute(a - b)};
              })});
  for (const model::Move& move : spec.moves) {
    if (is_of_state_alone(spec, move.guard) && bent.size() < 30) bent.push_back(indicator(move.guard));
  }
  bent = merged({bent, mapped(spread(subterms.conditions, 6), indicator)});

  for (size_t index = 0; index < spec.variables.size(); ++index) {
    if (!has_cells(spec.variables[index]) || is_endless(spec.variables[index])) continue;
    if (spec.variables[index].indices.empty()) orders.push_back(variable(spec, index));
    append(shaped, shapes_of(spec, index));
  }
  for (const Field& field : fields) {
    summed = merged({summed, {field.total(1)}, weighted_totals(field)});
    append(orders, orders_of(field));
  }
  std::vector<Field> derived = Lifter(spec).fields;
  append(derived, fixed_points(fields));
  for (const Field& field : derived) {
    const Term total = field.total(1);
    if (is_in(total, summed)) continue;
    summed.push_back(total);
    if (field.value.is_bool()) summed.push_back(fold(Fold::count, field.binders, negation(field.value)));
    if (field.places.size() != 1 || is_plain_cell(field.value)) continue;
    append(shaped, weighted_totals(field));
    append(orders, orders_of(field));
    if (field.value.is_bool())
      append(orders, orders_of({field.binders, field.places, negation(field.value)}));
  }
  orders = merged({orders});
  shaped = merged({shaped});
}

}  // namespace pagoda::discover::endings
