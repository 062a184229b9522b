#include "discover/games/pairing.hpp"

#include <map>

#include "discover/games/symmetry.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

// Where `applies` holds of a board's indices, the cell has this partner.
struct Partnering {
  Term applies;
  Terms partner;
};
using Pairing = std::vector<Partnering>;

// The first of the terms that can serve in turn as the board's indices; none if there are too few.
Terms as_subscripts(const Terms& terms, const Cells& board) {
  Terms chosen;
  for (const Term& term : terms) {
    if (chosen.size() < board.indices.size() && term->type == board.indices[chosen.size()]->type)
      chosen.push_back(term);
  }
  return chosen.size() == board.indices.size() ? chosen : Terms();
}

// Reads a rule as speaking of any cell, where it speaks of the opponent's last one: that which the move
// names, or else that where the scalars say a token stands.
class CellReading {
 public:
  CellReading(const model::StrategyRule& rule, const Cells& board) : board_(board) {
    Terms scalars;
    for (size_t i = 0; i < board.spec->variables.size(); ++i) {
      if (!has_cells(board.spec->variables[i])) scalars.push_back(variable(*board.spec, i));
    }
    names_ = {as_subscripts(merged({scalars}), board)};
    if (rule.after) names_.push_back(as_subscripts(mapped(rule.after->arguments, local), board));
  }

  // Null if it reads more than the cell's place.
  Term operator()(const model::ExprPtr& expr) const {
    const Term general = generalised(expr);
    model::Reads reads = model::reads_of(*board_.spec, general.expr());
    for (const model::Binder& index : board_.binders) reads.free_slots.erase(index.slot);
    return reads.state() || !reads.free_slots.empty() ? Term() : general;
  }

 private:
  Term generalised(const model::ExprPtr& expr) const {
    if (!expr) return {};
    for (const Terms& names : names_) {
      for (size_t axis = 0; axis < names.size(); ++axis) {
        if (expr->op == names[axis]->op && expr->index == names[axis]->index) return board_.indices[axis];
      }
    }
    if (expr->op == Op::call && expr->operands.empty()) {
      const model::Definition& definition = board_.spec->definitions[expr->index];
      if (!definition.measure) return generalised(definition.body);
    }
    model::Expr copy = *expr;
    for (model::ExprPtr& operand : copy.operands) operand = generalised(operand).expr();
    if (copy.op != Op::modulo || copy.operands[1]->op == Op::literal)
      return elaborate::share(std::move(copy));
    // A partner on a circle is less than one turn away, and that can be said with no remainder.
    const Term place = copy.operands[0];
    const Term size = copy.operands[1];
    return choice(less(place, 0), place + size, choice(less(place, size), place, place - size));
  }

  const Cells& board_;
  std::vector<Terms> names_;
};

Term is_on_board(const Terms& cell, const Cells& board) {
  Terms parts;
  for (size_t axis = 0; axis < cell.size(); ++axis) {
    if (cell[axis] != board.indices[axis])
      parts.emplace_back(elaborate::make_member(cell[axis].expr(), board.binders[axis].domain, {}));
  }
  return conjunction(parts);
}

Pairing pairing_in(const model::Strategy& strategy, const Cells& board) {
  Pairing pairing;
  std::map<std::optional<size_t>, Terms> passed_over;  // by the move that the rules answer
  for (const model::StrategyRule& rule : strategy.rules) {
    if (!rule.play) continue;
    const CellReading read(rule, board);
    const Terms partner = as_subscripts({rule.play->arguments.begin(), rule.play->arguments.end()}, board);
    const Terms general = mapped(partner, [&](const Term& part) { return read(part.expr()); });
    const auto reads_place = [](const Term& part) { return part.contains(Op::local); };
    Terms tests = mapped(model::conjuncts(rule.condition), read);
    const bool is_by_place_alone = std::erase(tests, Term()) == 0;
    Terms& earlier = passed_over[rule.after ? std::optional(rule.after->move) : std::nullopt];
    if (!is_in(Term(), general) && std::ranges::any_of(general, reads_place)) {
      pairing.push_back(
          {conjunction({conjunction(earlier), conjunction(tests), is_on_board(general, board)}), general});
    }
    if (is_by_place_alone && !tests.empty()) earlier.push_back(negation(conjunction(tests)));
  }
  return pairing;
}

// For moves that name a direction rather than a cell.
std::vector<Pairing> domino_pairings(const Cells& board) {
  std::vector<Pairing> pairings;
  for (size_t axis = 0; axis < board.indices.size(); ++axis) {
    const Term& place = board.indices[axis];
    for (int64_t parity = 0; parity < 2 && place.is_int(); ++parity) {
      Terms partner = board.indices;
      partner[axis] = choice(equal(place % 2, parity), place + 1, place - 1);
      pairings.push_back({{is_on_board(partner, board), partner}});
    }
  }
  return pairings;
}

class PairingGuesser {
 public:
  PairingGuesser(const std::vector<Cells>& boards, const std::function<bool(const Term&)>& is_kept)
      : boards_(boards), is_kept_(is_kept) {}

  Terms conditions(const Cells& board, const Pairing& pairing) const {
    Terms found;
    Terms paired;
    for (const Partnering& one : pairing) {
      append(found, relations(board, one));
      Terms moved;
      for (size_t axis = 0; axis < one.partner.size(); ++axis) {
        if (one.partner[axis] != board.indices[axis])
          moved.push_back(related(one.partner[axis], Relation::unequal, board.indices[axis]));
      }
      paired.push_back(conjunction({one.applies, disjunction(moved)}));
    }
    if (found.empty()) return found;
    const Term alone = negation(disjunction(paired));
    for (const Term& mark : marks_of(board.cell, *board.spec)) {
      if (is_met(board, mark, alone)) add_if_kept(found, board.over(Fold::forall, mark, alone));
    }
    return found;
  }

 private:
  static Terms marks_of(const Term& cell, const model::Spec& spec) {
    return cell.is_int() ? Terms{equal(cell, 0), equal(cell, 1), equal(cell, 2), equal(cell, -1)}
                         : tests_of(spec, cell);
  }

  bool is_met(const Cells& board, const Term& mark, const Term& where) const {
    return !is_kept_(board.over(Fold::forall, negation(mark), where));
  }

  bool add_if_kept(Terms& found, const Term& condition) const {
    if (!condition || !is_kept_(condition)) return false;
    found.push_back(condition);
    return true;
  }

  Terms relations(const Cells& board, const Partnering& one) const {
    Terms found;
    for (const Cells& other : boards_) {
      if (other.indices.size() != board.indices.size()) continue;
      const Term partner = other.at(one.partner);
      if (add_if_kept(found, board.over(Fold::forall, equal(board.cell, partner), one.applies))) continue;
      for (const Term& mark : marks_of(board.cell, *board.spec)) {
        if (!is_met(board, mark, one.applies)) continue;
        for (const Term& answer : marks_of(partner, *board.spec))
          add_if_kept(found, board.over(Fold::forall, implication(mark, answer), one.applies));
      }
    }
    return found;
  }

  const std::vector<Cells>& boards_;
  const std::function<bool(const Term&)>& is_kept_;
};

}  // namespace

Terms untouched_cells(const model::Spec& spec) {
  Terms counts;
  for (const Cells& board : boards_of(spec)) {
    const Term first = spec.variables[board.array].initial;
    if (!first.is(Op::literal)) continue;
    const Term untouched = !first.is_bool()       ? equal(board.cell, first)
                           : first.is_truth(true) ? board.cell
                                                  : negation(board.cell);
    counts.push_back(board.over(Fold::count, untouched));
  }
  return counts;
}

Terms pairing_conditions(const model::Spec& spec, const model::Strategy& strategy,
                         const std::function<bool(const Term&)>& is_kept) {
  const std::vector<Cells> boards = boards_of(spec);
  const PairingGuesser guesser(boards, is_kept);
  Terms found;
  for (const Cells& board : boards) {
    const Pairing written = pairing_in(strategy, board);
    for (const Pairing& pairing : written.empty() ? domino_pairings(board) : std::vector<Pairing>{written})
      append(found, guesser.conditions(board, pairing));
  }
  return merged({found});
}

}  // namespace pagoda::discover
