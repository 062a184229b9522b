#include "solution/symbolic/notation.hpp"

#include "model/describe.hpp"
#include "model/views.hpp"

namespace pagoda::solution {
namespace {

using Kind = Math::Kind;
using Maths = std::vector<Math>;

// From loosest to tightest.
enum class Level { clause, either, both, comparison, remainder, sum, product, power, atom };

struct Printed {
  Math math;
  Level level = Level::atom;
};

Math row(Maths parts) { return {Kind::row, {}, std::move(parts)}; }
Math sign(std::string text) { return {Kind::sign, std::move(text)}; }
Math operation(std::string text) { return {Kind::operation, std::move(text)}; }
Math word(std::string text) { return {Kind::word, std::move(text)}; }
Math fenced(const char* open, Math inner, const char* close) {
  return {Kind::fenced, {}, {sign(open), std::move(inner), sign(close)}};
}

Math separated(const Maths& parts, const Math& separator = word(", ")) {
  Maths all;
  for (const Math& part : parts) {
    if (!all.empty()) all.push_back(separator);
    all.push_back(part);
  }
  return row(all);
}

Printed number_math(const Number& value) {
  if (value.sign() < 0) return {row({sign("−"), number_math(-value).math}), Level::sum};
  if (!value.is_rational()) return {word(value.display()), Level::sum};
  if (value.is_integer()) return {{Kind::number, value.display()}};
  const mpq_class ratio = value.rational();
  return {{Kind::fraction,
           {},
           {{Kind::number, ratio.get_num().get_str()}, {Kind::number, ratio.get_den().get_str()}}},
          Level::product};
}

const Math& leaf_of(const Math& math, bool last) {
  if (math.parts.empty() || math.kind == Kind::fenced || math.kind == Kind::fraction) return math;
  return leaf_of(last && math.kind == Kind::row ? math.parts.back() : math.parts[0], last);
}

// A product with each run of equal factors as a power; the same expression if it has none.
ExprPtr with_powers(const ExprPtr& product) {
  const Exprs factors = operands_of(Op::multiply, product);
  Exprs runs;
  for (size_t i = 0, end = 0; i < factors.size(); i = end) {
    for (end = i + 1; end < factors.size() && same(factors[end], factors[i]);) ++end;
    runs.push_back(end == i + 1 ? factors[i]
                                : apply(Op::power, {factors[i], number(static_cast<int64_t>(end - i))}));
  }
  if (runs.size() == factors.size()) return product;
  ExprPtr result = runs[0];
  for (size_t i = 1; i < runs.size(); ++i) result = apply(Op::multiply, {result, runs[i]});
  return result;
}

class Printer {
 public:
  Printer(const Algebra& algebra, const Binders& named) : algebra_(algebra), spec_(algebra.spec()) {
    for (const Binder& binder : named) names_[binder.slot] = binder.name;
  }

  Math at(Level level, const ExprPtr& expr) {
    Printed printed = abbreviated(expr);
    return printed.level < level ? fenced("(", std::move(printed.math), ")") : std::move(printed.math);
  }
  Math free(const ExprPtr& expr) { return at(Level::clause, expr); }
  Maths each(const Exprs& exprs) {
    return mapped(exprs, [&](const ExprPtr& expr) { return free(expr); });
  }

  Math domain(const Domain& set) {
    switch (set.kind) {
      case Domain::Kind::range:
        if (!set.low) return sign("ℤ");
        return fenced("{",
                      separated({free(set.low), set.high ? sign("…") : free(expanded(set.low + number(1))),
                                 set.high ? free(set.high) : sign("…")}),
                      "}");
      case Domain::Kind::set: return fenced("{", separated(each(set.members)), "}");
      case Domain::Kind::items: return at(Level::sum, set.collection);
      case Domain::Kind::collections:
        return row({word(set.type.kind == Type::Kind::bag ? "multisets over " : "sequences over "),
                    domain(*set.element)});
      case Domain::Kind::whole: break;
    }
    if (model::is_number(set.type)) return sign(set.type.kind == Type::Kind::integer ? "ℤ" : "ℝ");
    if (set.type.kind != Type::Kind::enumeration) return fenced("{", word("false, true"), "}");
    return fenced("{", separated(mapped(spec_.enumerations[set.type.enumeration].members, word)), "}");
  }

  Math ranges(const Binders& binders) {
    Maths groups;
    Maths names;
    for (size_t i = 0; i < binders.size(); ++i) {
      const DomainPtr& set = binders[i].domain;
      names.push_back(free(local(binders[i])));
      if (i + 1 < binders.size() && same(member(number(0), set), member(number(0), binders[i + 1].domain)))
        continue;
      const Math all = separated(std::exchange(names, {}));
      if (set->low && set->high) {
        groups.push_back(separated({free(set->low), all, free(set->high)}, operation("≤")));
      } else {
        groups.push_back(set->low ? row({all, operation("≥"), free(set->low)})
                                  : row({all, operation("∈"), domain(*set)}));
      }
    }
    return separated(groups, word("; "));
  }

  Printed print(const ExprPtr& expr) {
    const Exprs& parts = expr->operands;
    switch (expr->op) {
      case Op::literal: return value(expr->type, expr->value);
      case Op::parameter: return reference(spec_.parameters[expr->index].name, *expr);
      case Op::constant: return reference(spec_.constants[expr->index].name, *expr);
      case Op::variable: return reference(spec_.variables[expr->index].name, *expr);
      case Op::call: return reference(spec_.definitions[expr->index].name, *expr);
      case Op::local: return {name_math(name_of(expr->index))};
      case Op::turn: return reference("turn", *expr);
      case Op::stuck:
        return {word(expr->primed ? "no move is left afterwards" : "no move is left"), Level::comparison};
      case Op::start: return {{Kind::subscript, {}, {at(Level::atom, parts[0]), word("start")}}};
      case Op::logical_not: return denial(parts[0]);
      case Op::logical_and: return conjunction(expr);
      case Op::logical_or:
        return infix(operands_of(expr->op, expr), word(" or "), Level::either, Level::comparison);
      case Op::implies:
        return {row({word("if "), at(Level::either, parts[0]), word(" then "), at(Level::either, parts[1])}),
                Level::clause};
      case Op::iff: return infix(parts, word(" exactly when "), Level::clause, Level::comparison);
      case Op::conditional: return cases(expr);
      case Op::equal: return equality(parts[0], parts[1], true);
      case Op::less:
      case Op::less_equal: return inequality(*expr);
      case Op::member: return membership(*expr, true);
      case Op::negate: return {row({sign("−"), at(Level::product, parts[0])}), Level::sum};
      case Op::add:
        return {row({at(Level::sum, parts[0]), operation("+"), at(Level::product, parts[1])}), Level::sum};
      case Op::subtract:
      case Op::remove:
        return {row({at(Level::sum, parts[0]), operation("−"), at(Level::product, parts[1])}), Level::sum};
      case Op::join:
        return {row({at(Level::sum, parts[0]), operation("+"), at(Level::sum, parts[1])}), Level::sum};
      case Op::multiply: {
        const ExprPtr powers = with_powers(expr);
        return powers == expr ? product(parts[0], parts[1]) : print(powers);
      }
      case Op::divide: return {{Kind::fraction, {}, each(parts)}, Level::product};
      case Op::floor_divide: return {fenced("⌊", {Kind::fraction, {}, each(parts)}, "⌋")};
      case Op::modulo: return infix(parts, word(" mod "), Level::remainder, Level::power);
      case Op::power: return {{Kind::power, {}, {at(Level::atom, parts[0]), free(parts[1])}}, Level::power};
      case Op::bitwise_xor:
        return infix(operands_of(expr->op, expr), operation("⊕"), Level::remainder, Level::product);
      case Op::absolute: return {fenced("|", free(parts[0]), "|")};
      case Op::floor: return {fenced("⌊", free(parts[0]), "⌋")};
      case Op::square_root: return {{Kind::root, {}, each(parts)}};
      case Op::integer_root: return {fenced("⌊", {Kind::root, {}, each(parts)}, "⌋")};
      case Op::to_int: return {fenced("⟦", free(parts[0]), "⟧")};
      case Op::to_real: return abbreviated(parts[0]);
      case Op::fold:
      case Op::path: return binder(expr);
      case Op::collection: return collection(expr->type, each(parts));
      case Op::item: return {row({at(Level::atom, parts[0]), fenced("[", free(parts[1]), "]")})};
      case Op::slice:
        return {row(
            {at(Level::atom, parts[0]),
             fenced("[", row({free(parts[1]), operation("…"), free(expanded(parts[2] - number(1)))}), "]")})};
      case Op::minimum:
      case Op::maximum:
      case Op::gcd:
        return {call_math(std::string(row_of(expr->op).spelling), each(operands_of(expr->op, expr)))};
      case Op::size:
      case Op::digits:
      case Op::reversal: break;
    }
    const bool is_decimal = parts.size() == 2 && value_of(parts[1]) == Number(10);
    return {call_math(std::string(row_of(expr->op).name), each(is_decimal ? Exprs{parts[0]} : parts))};
  }

 private:
  std::string name_of(size_t slot) const {
    return names_.contains(slot) ? names_.at(slot) : algebra_.name_of(slot);
  }

  Printed abbreviated(const ExprPtr& expr) {
    if (const ExprPtr call = algebra_.abbreviation(expr)) return print(call);
    const bool is_later = model::is_number(expr->type) && reads_state(expr) && same(expr, primed(expr));
    if (const ExprPtr call = is_later ? algebra_.abbreviation(primed(expr, false)) : nullptr) {
      Expr later = *call;
      later.primed = true;
      return reference(spec_.definitions[call->index].name, later);
    }
    return print(expr);
  }

  Printed reference(const std::string& name, const Expr& expr) {
    Maths parts{name_math(name)};
    if (expr.primed) parts.push_back(sign("′"));
    const bool is_call = expr.op == Op::call;
    if (!expr.operands.empty())
      parts.push_back(fenced(is_call ? "(" : "[", separated(each(expr.operands)), is_call ? ")" : "]"));
    return {parts.size() == 1 ? parts[0] : row(parts)};
  }

  static Printed collection(const Type& type, const Maths& items) {
    const bool is_bag = type.kind == Type::Kind::bag;
    return {fenced(is_bag ? "{" : "[", separated(items), is_bag ? "}" : "]")};
  }

  Printed value(const Type& type, const model::Value& given) {
    if (model::is_number(type)) return number_math(given.number());
    if (!type.is_collection()) return {word(model::describe(spec_, type, given))};
    return collection(
        type, mapped(given.items(), [&](const auto& item) { return value(*type.element, item).math; }));
  }

  Printed infix(const Exprs& parts, const Math& between, Level level, Level inner) {
    return {separated(mapped(parts, [&](const ExprPtr& part) { return at(inner, part); }), between), level};
  }

  Printed product(const ExprPtr& a, const ExprPtr& b) {
    const ExprPtr first = operands_of(Op::multiply, a)[0];
    const bool is_signed = value_of(first) && *value_of(first) < 0;
    const Math left = is_signed ? free(a) : at(Level::product, a);
    const Math right = at(b->op == Op::multiply ? Level::product : Level::power, b);
    const Math &end = leaf_of(left, true), &next = leaf_of(right, false);
    const auto is_letter = [](const Math& leaf) { return leaf.kind == Kind::name && leaf.text.size() == 1; };
    const bool is_tight =
        (end.kind == Kind::number && value_of(a) && (is_letter(next) || next.kind == Kind::fenced)) ||
        (end.kind == Kind::fenced && next.kind == Kind::fenced && end.parts[0].text == "(");
    return {is_tight ? row({left, right}) : row({left, sign("·"), right}),
            is_signed ? Level::sum : Level::product};
  }

  Printed equality(const ExprPtr& a, const ExprPtr& b, bool holds) {
    const auto residue = value_of(b);
    if (a->op == Op::modulo && residue && !algebra_.abbreviation(a)) {
      const auto modulus = value_of(a->operands[1]);
      const Math dividend = at(Level::sum, a->operands[0]);
      if (modulus == Number(2) && (*residue == 0 || *residue == 1))
        return {row({dividend, word((*residue == 0) == holds ? " is even" : " is odd")}), Level::comparison};
      if (*residue == 0)
        return {
            row({at(Level::sum, a->operands[1]), word(holds ? " divides " : " does not divide "), dividend}),
            Level::comparison};
    }
    if (a->op == Op::modulo && b->op == Op::modulo && same(a->operands[1], b->operands[1])) {
      return {row({at(Level::sum, a->operands[0]), operation(holds ? "≡" : "≢"),
                   at(Level::sum, b->operands[0]), word(" (mod "), free(a->operands[1]), word(")")}),
              Level::comparison};
    }
    if (a->type.kind == Type::Kind::boolean && (holds || b->op != Op::literal))
      return infix({a, holds ? b : negation(b)}, word(b->op == Op::literal ? " is " : " exactly when "),
                   b->op == Op::literal ? Level::comparison : Level::clause, Level::comparison);
    return infix({a, b}, operation(holds ? "=" : "≠"), Level::comparison, Level::remainder);
  }

  Printed inequality(const Expr& expr) {
    const Exprs& parts = expr.operands;
    const bool is_strict = expr.op == Op::less;
    if (value_of(parts[0]) && !value_of(parts[1]))
      return infix({parts[1], parts[0]}, operation(is_strict ? ">" : "≥"), Level::comparison,
                   Level::remainder);
    return infix(parts, operation(is_strict ? "<" : "≤"), Level::comparison, Level::remainder);
  }

  Printed membership(const Expr& expr, bool holds) {
    return {row({at(Level::remainder, expr.operands[0]), operation(holds ? "∈" : "∉"), domain(*expr.domain)}),
            Level::comparison};
  }

  Printed denial(const ExprPtr& condition) {
    if (condition->op == Op::equal) return equality(condition->operands[0], condition->operands[1], false);
    if (condition->op == Op::member) return membership(*condition, false);
    return {row({word("not "), at(Level::atom, condition)}), Level::comparison};
  }

  // a ≤ x and x < b make one chain.
  Printed conjunction(const ExprPtr& expr) {
    const Exprs parts = operands_of(Op::logical_and, expr);
    const auto is_order = [](const ExprPtr& part) {
      return part->op == Op::less || part->op == Op::less_equal;
    };
    const auto order = [](const ExprPtr& part) { return operation(part->op == Op::less ? "<" : "≤"); };
    Maths clauses;
    for (size_t i = 0; i < parts.size(); ++i) {
      const ExprPtr &part = parts[i], &next = parts[std::min(i + 1, parts.size() - 1)];
      if (part != next && is_order(part) && is_order(next) && same(part->operands[1], next->operands[0]) &&
          !value_of(part->operands[1])) {
        clauses.push_back(row({free(part->operands[0]), order(part), free(part->operands[1]), order(next),
                               free(next->operands[1])}));
        ++i;
      } else {
        clauses.push_back(at(Level::comparison, part));
      }
    }
    return {separated(clauses, word(" and ")), clauses.size() == 1 ? Level::comparison : Level::both};
  }

  Printed cases(ExprPtr expr) {
    Maths parts;
    for (; expr->op == Op::conditional; expr = expr->operands[2]) {
      parts.push_back(at(Level::either, expr->operands[1]));
      parts.push_back(row({word("if "), at(Level::either, expr->operands[0])}));
    }
    parts.push_back(at(Level::either, expr));
    parts.push_back(word("otherwise"));
    return {{Kind::cases, {}, parts}, Level::clause};
  }

  // A bound variable takes another letter if its own is in use inside.
  void bind(const ExprPtr& expr) {
    std::vector<std::string> taken;
    for (const Binder& each : expr->binders) names_[each.slot] = "";
    contains(expr, [&](const ExprPtr& part) {
      if (part->op == Op::local) taken.push_back(name_of(part->index));
      return false;
    });
    for (const Binder& each : expr->binders) {
      std::string name = each.name;
      for (size_t i = 0; name.empty() || name == "item" || is_in(name, taken) || algebra_.is_declared(name);
           ++i)
        name = i < 8 ? std::string(1, "uvstpqjk"[i]) : "u" + std::to_string(i - 7);
      taken.push_back(names_[each.slot] = name);
    }
  }

  Printed binder(const ExprPtr& expr) {
    bind(expr);
    const Exprs& parts = expr->operands;
    if (expr->op == Op::path) {
      const auto rank = static_cast<std::ptrdiff_t>(expr->binders.size() / 2);
      const auto tuple = [&](auto first) { return fenced("(", separated(each({first, first + rank})), ")"); };
      const Exprs ends = mapped(expr->binders, local);
      return {row({word("a path leads from "), tuple(parts.begin() + 1), word(" to "),
                   tuple(parts.begin() + 1 + rank), word(" by steps from "), tuple(ends.begin()),
                   word(" to "), tuple(ends.begin() + rank), word(" with "), free(parts[0])}),
              Level::clause};
    }
    const auto range_with = [&](const ExprPtr& where) {
      return is_true(where) ? ranges(expr->binders)
                            : row({ranges(expr->binders), word(" with "), at(Level::both, where)});
    };
    const Math range = range_with(parts[0]);
    const auto big = [&](const char* symbol) -> Printed {
      return {row({{Kind::big, symbol, {range}}, at(Level::product, parts[1])}), Level::remainder};
    };
    switch (expr->fold) {
      case Fold::forall: return {row({at(Level::both, parts[1]), word(" for all "), range}), Level::clause};
      case Fold::exists: return {row({at(Level::both, parts[1]), word(" for some "), range}), Level::clause};
      case Fold::sum: return big("∑");
      case Fold::product: return big("∏");
      case Fold::xorsum: return big("⨁");
      case Fold::count: return {row({sign("#"), fenced("{", range_with(all_of(parts)), "}")})};
      case Fold::collect:
        return collection(expr->type, {row({at(Level::both, parts[1]), operation(":"), range})});
      default: break;
    }
    return {row({word(std::string(row_of(expr->fold).name)),
                 fenced("{", row({at(Level::both, parts[1]), operation(":"), range}), "}")})};
  }

  const Algebra& algebra_;
  const model::Spec& spec_;
  std::map<size_t, std::string> names_;
};

}  // namespace

Math name_math(const std::string& name) {
  const auto part = model::part_named(name);
  if (!part) return {Kind::name, name};
  return {Kind::subscript, {}, {{Kind::name, part->whole}, {Kind::number, std::to_string(part->place + 1)}}};
}

Math call_math(const std::string& name, const std::vector<Math>& arguments) {
  return arguments.empty() ? word(name) : row({word(name), fenced("(", separated(arguments), ")")});
}

Math math_of(const Algebra& algebra, const ExprPtr& expr, const Binders& named, bool in_full) {
  Printer printer(algebra, named);
  return in_full ? printer.print(expr).math : printer.free(expr);
}

Math math_of(const Algebra& algebra, const Domain& domain, const Binders& named) {
  return Printer(algebra, named).domain(domain);
}

Math ranges_of(const Algebra& algebra, const Binders& binders, const Binders& named) {
  Binders all = named;
  append(all, binders);
  return Printer(algebra, all).ranges(binders);
}

}  // namespace pagoda::solution
