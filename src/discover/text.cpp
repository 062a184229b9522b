#include "discover/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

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

bool is_name_byte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

template <class Declarations>
bool any_named(const Declarations& declarations, const std::string& name) {
  return std::any_of(declarations.begin(), declarations.end(),
                     [&](const auto& one) { return one.name == name; });
}

bool names_a_value(const model::Spec& spec, const std::string& name) {
  const auto is_member = [&](const model::Enumeration& enumeration) {
    return std::count(enumeration.members.begin(), enumeration.members.end(), name) > 0;
  };
  return any_named(spec.parameters, name) || any_named(spec.constants, name) ||
         any_named(spec.variables, name) || any_named(spec.definitions, name) ||
         any_named(spec.enumerations, name) ||
         std::any_of(spec.enumerations.begin(), spec.enumerations.end(), is_member);
}

}  // namespace

std::string text_of(const model::Spec& spec, const model::Expr& expr,
                    const std::map<size_t, std::string>& locals) {
  return ExprPrinter(spec, locals).print(expr);
}

std::string text_of(const model::Spec& spec, const model::Domain& domain,
                    const std::map<size_t, std::string>& locals) {
  return ExprPrinter(spec, locals).print(domain);
}

std::string bracketed(const std::string& text) {
  int depth = 0;
  for (const char c : text) {
    if (c == '(' || c == '[') ++depth;
    if (depth == 0 && !is_name_byte(c) && c != '$') return "(" + text + ")";
    if (c == ')' || c == ']') --depth;
  }
  return text;
}

std::string unbracketed(const std::string& text) {
  int depth = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0) return text;
  }
  return depth == 0 ? text : text.substr(1, text.size() - 2);
}

std::string joined(const Texts& texts, std::string_view separator) {
  std::string result;
  for (const std::string& text : texts) {
    if (&text != &texts.front()) result += separator;
    result += text;
  }
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

bool mentions(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_byte(text[at - 1])) && (end == text.size() || !is_name_byte(text[end])))
      return true;
  }
  return false;
}

std::string combination(const std::vector<mpz_class>& coefficients, const Texts& terms) {
  std::vector<size_t> order;
  for (size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] != 0) order.push_back(i);
  }
  if (order.empty()) return "0";
  // The constant goes last, and a positive term first if there is one.
  std::stable_partition(order.begin(), order.end(), [&](size_t i) { return !terms[i].empty(); });
  const auto positive =
      std::find_if(order.begin(), order.end(), [&](size_t i) { return coefficients[i] > 0; });
  if (positive != order.end()) std::rotate(order.begin(), positive, positive + 1);

  std::string text;
  for (const size_t i : order) {
    const bool negative = coefficients[i] < 0;
    const std::string size = mpz_class(abs(coefficients[i])).get_str();
    const bool divides = terms[i].find_first_of("%/") != std::string::npos;
    const std::string factor = divides ? bracketed(terms[i]) : terms[i];
    if (!text.empty()) text += negative ? " - " : " + ";
    if (text.empty() && negative) text += "-";
    if (terms[i].empty()) {
      text += size;
    } else {
      text += size == "1" ? (text == "-" ? factor : terms[i]) : fmt::format("{} * {}", size, factor);
    }
  }
  return text;
}

std::string comparison(const std::vector<mpz_class>& coefficients, const Texts& terms,
                       std::string_view sign) {
  std::vector<mpz_class> left(coefficients.size());
  std::vector<mpz_class> right(coefficients.size());
  for (size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] > 0 && !terms[i].empty()) {
      left[i] = coefficients[i];
    } else {
      right[i] = -coefficients[i];
    }
  }
  return fmt::format("{} {} {}", combination(left, terms), sign, combination(right, terms));
}

std::string membership(const std::string& term, const std::vector<int64_t>& values) {
  if (values.empty()) return "false";
  if (values.size() == 1) return fmt::format("{} == {}", term, values.front());
  Texts members;
  members.reserve(values.size());
  for (const int64_t value : values) members.push_back(std::to_string(value));
  return fmt::format("{} in {{{}}}", term, joined(members, ", "));
}

Texts binder_names(const model::Spec& spec, size_t count, const Texts& preferred) {
  Texts names;
  const auto offer = [&](const std::string& name) {
    const bool taken = std::count(names.begin(), names.end(), name) > 0 || names_a_value(spec, name);
    if (names.size() < count && !taken) names.push_back(name);
  };
  for (const std::string& name : preferred) offer(name);
  for (size_t i = 1; names.size() < count; ++i) offer(fmt::format("{}{}", preferred.front(), i));
  return names;
}

std::string fresh_name(const model::Spec& spec, const std::string& stem) {
  for (size_t number = 1;; ++number) {
    std::string name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
    if (!names_a_value(spec, name) && !any_named(spec.types, name) && !any_named(spec.claims, name) &&
        !any_named(spec.strategies, name)) {
      return name;
    }
  }
}

CellText cell_text(const model::Spec& spec, size_t variable, const Texts& preferred) {
  const model::Variable& array = spec.variables[variable];
  const model::Type& type = array.domain->type;
  const auto names = [&](size_t count, const Texts& usual) {
    return binder_names(spec, count, preferred.empty() ? usual : preferred);
  };
  CellText result;
  if (array.indices.empty() && type.kind == model::Type::Kind::bag) {
    result.cell = names(1, {"x", "v"}).front();
    result.binders = result.cell + " in " + array.name;
    result.type = *type.element;
    return result;
  }
  if (array.indices.empty()) {
    result.domains = {fmt::format("0..size({}) - 1", array.name)};
    result.type = *type.element;
  } else {
    for (const model::Binder& index : array.indices) result.domains.push_back(text_of(spec, *index.domain));
    result.type = type;
  }
  const size_t count = result.domains.size();
  result.indices = names(count, count == 1 ? Texts{"i", "j", "k"} : Texts{"x", "y", "z", "i", "j", "k"});
  Texts binders;
  binders.reserve(count);
  for (size_t i = 0; i < count; ++i) binders.push_back(result.indices[i] + " in " + result.domains[i]);
  result.binders = joined(binders, ", ");
  result.cell = fmt::format("{}[{}]", array.name, joined(result.indices, ", "));
  return result;
}

}  // namespace pagoda::discover
