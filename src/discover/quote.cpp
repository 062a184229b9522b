// Writes the IR as spec text that loads again.
#include <fmt/core.h>

#include <algorithm>

#include "discover/text.hpp"
#include "model/describe.hpp"

namespace pagoda::discover {
namespace {

using model::Op;

// From loosest to tightest.
enum class Binding {
  choice,
  iff,
  implies,
  disjunct,
  conjunct,
  negation,
  relation,
  bits,
  sum,
  product,
  sign,
  power,
  atom
};

Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

class ExprPrinter {
 public:
  ExprPrinter(const model::Spec& spec, std::map<size_t, std::string> locals)
      : spec_(spec), locals_(std::move(locals)) {}

  std::string print(const model::Expr& expr, Binding least = Binding::choice) {
    const auto [text, binding] = render(expr);
    return binding < least ? "(" + text + ")" : text;
  }

  std::string print(const model::Domain& domain) {
    for (const model::NamedDomain& type : spec_.types) {
      const model::Domain& named = *type.domain;
      const bool is_side_of_box = type.name.ends_with('.');
      if (!is_side_of_box && domain.low && named.low == domain.low && named.high == domain.high)
        return type.name;
    }
    switch (domain.kind) {
      case model::Domain::Kind::range:
        return print(*domain.low, Binding::bits) + ".." +
               (domain.high ? print(*domain.high, Binding::bits) : "");
      case model::Domain::Kind::set: return "{" + list(domain.members) + "}";
      case model::Domain::Kind::items: return print(*domain.collection, Binding::atom);
      default: return model::describe(spec_, domain.type);
    }
  }

 private:
  using Rendered = std::pair<std::string, Binding>;

  std::string list(const std::vector<model::ExprPtr>& items) {
    Texts texts;
    texts.reserve(items.size());
    for (const model::ExprPtr& item : items) texts.push_back(print(*item));
    return joined(texts, ", ");
  }

  Rendered applied(const std::string& name, const model::Expr& expr, std::string_view brackets = "()") {
    const std::string head = expr.primed ? name + "'" : name;
    return {expr.operands.empty() ? head : head + brackets[0] + list(expr.operands) + brackets[1],
            Binding::atom};
  }

  // A shape is a table, with a hidden type for each of its sides.
  Rendered constant(const model::Expr& expr) {
    const std::string& name = spec_.constants[expr.index].name;
    const auto is_side = [&](const model::NamedDomain& type) { return type.name == name + "."; };
    if (std::none_of(spec_.types.begin(), spec_.types.end(), is_side)) return applied(name, expr, "[]");
    return {fmt::format("({}) in {}", list(expr.operands), name), Binding::relation};
  }

  Rendered infix(const model::Expr& expr, std::string_view sign, Binding binding) {
    const bool leftwards =
        binding != Binding::relation && binding != Binding::power && binding > Binding::implies;
    Texts texts;
    texts.reserve(expr.operands.size());
    for (const model::ExprPtr& operand : expr.operands) {
      texts.push_back(print(*operand, leftwards && texts.empty() ? binding : tighter(binding)));
    }
    return {joined(texts, fmt::format(" {} ", sign)), binding};
  }

  std::string bind(const model::Binder& binder) {
    std::string text = binder.name + " in " + print(*binder.domain);
    locals_[binder.slot] = binder.name;
    return text;
  }

  Rendered fold(const model::Expr& expr) {
    static const Texts names = {"forall", "exists", "sum",   "product", "xorsum",
                                "min",    "max",    "count", "mex",     ""};
    Texts binders;
    binders.reserve(expr.binders.size());
    for (const model::Binder& binder : expr.binders) binders.push_back(bind(binder));
    const model::ExprPtr& where = expr.operands[0];
    const bool filtered = where && !(where->op == Op::literal && where->value.truth());
    const std::string head = joined(binders, ", ") + (filtered ? " where " + print(*where) : "");
    const std::string body = print(*expr.operands[1]);
    if (expr.fold == model::Fold::collect) return {enclose(expr, body + " for " + head), Binding::atom};
    return {fmt::format("{}({}: {})", names[static_cast<size_t>(expr.fold)], head, body), Binding::atom};
  }

  static std::string enclose(const model::Expr& collection, const std::string& items) {
    return collection.type.kind == model::Type::Kind::bag ? "{" + items + "}" : "[" + items + "]";
  }

  Rendered path(const model::Expr& expr) {
    bind(expr.binders[0]);
    const std::string binders = expr.binders[0].name + ", " + bind(expr.binders[1]);
    return {fmt::format("path({}: {}; {}, {})", binders, print(*expr.operands[0]), print(*expr.operands[1]),
                        print(*expr.operands[2])),
            Binding::atom};
  }

  Rendered render(const model::Expr& expr) {
    const auto operand = [&](size_t i, Binding least = Binding::choice) {
      return print(*expr.operands[i], least);
    };
    switch (expr.op) {
      case Op::literal: {
        std::string text = model::exact_text(spec_, expr.type, expr.value);
        const bool plain = text.find_first_of("-/") == std::string::npos;
        return {std::move(text), plain ? Binding::atom : Binding::product};
      }
      case Op::parameter: return {spec_.parameters[expr.index].name, Binding::atom};
      case Op::constant: return constant(expr);
      case Op::variable: return applied(spec_.variables[expr.index].name, expr, "[]");
      case Op::local: return {locals_[expr.index], Binding::atom};
      case Op::call: return applied(spec_.definitions[expr.index].name, expr);
      case Op::turn: return applied("turn", expr);
      case Op::stuck: return applied("stuck", expr);
      case Op::start: return applied("start", expr);
      case Op::logical_not:
        if (expr.operands[0]->op == Op::equal) return infix(*expr.operands[0], "!=", Binding::relation);
        return {"not " + operand(0, Binding::negation), Binding::negation};
      case Op::logical_and: return infix(expr, "and", Binding::conjunct);
      case Op::logical_or: return infix(expr, "or", Binding::disjunct);
      case Op::implies: return infix(expr, "->", Binding::implies);
      case Op::iff: return infix(expr, "<->", Binding::iff);
      case Op::conditional:
        return {fmt::format("if {} then {} else {}", operand(0), operand(1), operand(2)), Binding::choice};
      case Op::equal: return infix(expr, "==", Binding::relation);
      case Op::less: return infix(expr, "<", Binding::relation);
      case Op::less_equal: return infix(expr, "<=", Binding::relation);
      case Op::member: return {operand(0, Binding::bits) + " in " + print(*expr.domain), Binding::relation};
      case Op::negate: return {"-" + operand(0, Binding::power), Binding::sign};
      case Op::add:
      case Op::join: return infix(expr, "+", Binding::sum);
      case Op::subtract:
      case Op::remove: return infix(expr, "-", Binding::sum);
      case Op::multiply: return infix(expr, "*", Binding::product);
      case Op::divide: return infix(expr, "/", Binding::product);
      case Op::floor_divide: return infix(expr, "//", Binding::product);
      case Op::modulo: return infix(expr, "%", Binding::product);
      case Op::power: return infix(expr, "^", Binding::power);
      case Op::bitwise_xor: return infix(expr, "xor", Binding::bits);
      case Op::absolute: return applied("abs", expr);
      case Op::minimum: return applied("min", expr);
      case Op::maximum: return applied("max", expr);
      case Op::gcd: return applied("gcd", expr);
      case Op::floor: return applied("floor", expr);
      case Op::to_int: return applied("int", expr);
      case Op::to_real: return render(*expr.operands[0]);
      case Op::fold: return fold(expr);
      case Op::path: return path(expr);
      case Op::collection: return {enclose(expr, list(expr.operands)), Binding::atom};
      case Op::size: return applied("size", expr);
      case Op::item: return {fmt::format("{}[{}]", operand(0, Binding::atom), operand(1)), Binding::atom};
      case Op::slice:
        return {
            fmt::format("{}[{}..{} - 1]", operand(0, Binding::atom), operand(1), operand(2, Binding::sum)),
            Binding::atom};
    }
    return {};
  }

  const model::Spec& spec_;
  std::map<size_t, std::string> locals_;
};

}  // namespace

std::string text_of(const model::Spec& spec, const model::Expr& expr,
                    const std::map<size_t, std::string>& locals) {
  return ExprPrinter(spec, locals).print(expr);
}

std::string text_of(const model::Spec& spec, const model::Domain& domain,
                    const std::map<size_t, std::string>& locals) {
  return ExprPrinter(spec, locals).print(domain);
}

}  // namespace pagoda::discover
