#include "smt/script.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "logic/abstraction.hpp"
#include "logic/algebraic.hpp"
#include "logic/binder.hpp"
#include "logic/traverse.hpp"
#include "smt/bits.hpp"
#include "smt/logic_line.hpp"
#include "support/errors.hpp"

namespace pagoda::smt {
namespace {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t largest_repeated_term = 6;

// SMT-LIB's div and mod are Euclidean, and say nothing of a zero divisor.
constexpr std::string_view floor_divide_definition =
    "(define-fun fdiv ((a Int) (b Int)) Int (ite (> b 0) (div a b) (ite (< b 0) (div (- a) (- b)) 0)))\n";
constexpr std::string_view modulo_definition =
    "(define-fun fmod ((a Int) (b Int)) Int (ite (> b 0) (mod a b) (ite (< b 0) (- (mod (- a) (- b))) a)))\n";
constexpr std::string_view divide_definition =
    "(define-fun rdiv ((a Real) (b Real)) Real (ite (= b 0.0) 0.0 (/ a b)))\n";

std::string rational_text(const mpq_class& value, Sort sort) {
  const std::string point = sort == Sort::real ? ".0" : "";
  std::string text = mpz_class(abs(value.get_num())).get_str() + point;
  if (value.get_den() != 1) text = "(/ " + text + " " + value.get_den().get_str() + point + ")";
  return value < 0 ? "(- " + text + ")" : text;
}

class ScriptWriter {
 public:
  // With a `width`, ints are bit-vectors.
  explicit ScriptWriter(size_t width) : width_(width) {}

  std::string write_all(const Terms& formulas) {
    Scope whole;
    for (const Term& formula : formulas) count_uses(formula, whole);
    std::string parts = formulas.empty() ? " true" : "";
    for (const Term& formula : formulas) parts += "\n" + write(formula, whole);
    std::string text = logic_line(formulas, width_ > 0) + declarations_ + "(assert\n";
    for (const std::string& bindings : layers_) text += "(let (" + bindings + ")\n";
    return text + "(and true" + parts + std::string(layers_.size() + 2, ')') + "\n(check-sat)\n";
  }

  const std::map<logic::Function, std::string>& symbols() const { return symbols_; }

 private:
  // The whole script, or the body of one quantifier, where shared terms that read its variables get a `let`.
  struct Scope {
    std::unordered_map<Term, size_t> uses;
    std::unordered_map<Term, std::string> names;
    std::string lets;
    size_t let_count = 0;
  };

  static void count_uses(const Term& term, Scope& scope) {
    if (++scope.uses[term] > 1 || term.is_binder()) return;
    for (const Term& part : term.arguments()) count_uses(part, scope);
  }

  std::string sort_text(Sort sort) const {
    if (sort == Sort::integer) return width_ > 0 ? "(_ BitVec " + std::to_string(width_) + ")" : "Int";
    return sort == Sort::real ? "Real" : "Bool";
  }

  std::string new_name(const char* prefix) { return prefix + std::to_string(name_count_++); }

  std::string write(const Term& term, Scope& scope) {
    if (const auto known = closed_names_.find(term); known != closed_names_.end()) {
      layers_read_ = std::max(layers_read_, known->second.layers);
      return known->second.name;
    }
    if (const auto known = scope.names.find(term); known != scope.names.end()) return known->second;
    if (const auto bound = bound_names_.find(term); bound != bound_names_.end()) return bound->second;
    if (term.is(Op::algebraic)) return closed_names_[term].name = declare_root(logic::root_of(term));
    const size_t read_before = std::exchange(layers_read_, 0);
    std::string text = write_out(term, scope);
    if (scope.uses[term] > 1 && term.size() > largest_repeated_term) text = share(term, text, scope);
    layers_read_ = std::max(layers_read_, read_before);
    return text;
  }

  std::string share(const Term& term, const std::string& text, Scope& scope) {
    const std::string name = new_name("t");
    if (!term.is_closed()) {
      scope.lets += "(let ((" + name + " " + text + ")) ";
      ++scope.let_count;
      return scope.names[term] = name;
    }
    if (layers_read_ == layers_.size()) layers_.emplace_back();
    layers_[layers_read_] += "\n(" + name + " " + text + ")";
    closed_names_[term] = {name, ++layers_read_};
    return name;
  }

  std::string write_out(const Term& term, Scope& scope) {
    if (term.is_constant()) {
      if (term.sort() == Sort::boolean) return term.is_true() ? "true" : "false";
      return width_ > 0 ? bits_text(term.value().get_num(), width_)
                        : rational_text(term.value(), term.sort());
    }
    if (term.is(Op::variable)) return declare(logic::function_of(term));
    if (term.is_binder()) return write_quantifier(term);
    // A lower bound must not negate its variable: the least bit-vector is its own negation.
    if (width_ > 0 && term.is(Op::less_equal) && term[0].is(Op::multiply) && term[0][0].is_number(-1)) {
      const std::string bound = write(-term[1], scope);
      return "(bvsle " + bound + " " + write(-term[0], scope) + ")";
    }
    std::vector<std::string> parts;
    for (const Term& part : term.arguments()) parts.push_back(write(part, scope));
    if (width_ > 0) {
      if (auto text = bits_operation(term.op(), parts)) return *text;
    }
    std::string text = "(" + operator_text(term);
    for (const std::string& part : parts) text += " " + part;
    return text + ")";
  }

  std::string write_quantifier(const Term& binder) {
    const logic::Placeholders bound(logic::bound_sorts(binder));
    std::string text = binder.is(Op::forall) ? "(forall (" : "(exists (";
    for (const Term& one : bound.variables()) {
      text += "(" + (bound_names_[one] = new_name("i")) + " " + sort_text(one.sort()) + ")";
    }
    const Term body = logic::open(binder, bound.variables()).body;
    Scope inner;
    count_uses(body, inner);
    const std::string body_text = write(body, inner);
    return text + ") " + inner.lets + body_text + std::string(inner.let_count + 1, ')');
  }

  std::string operator_text(const Term& term) {
    const bool by_positive = term.arguments().size() == 2 && term[1].is_constant() && term[1].value() > 0;
    switch (term.op()) {
      case Op::application: return declare(logic::function_of(term));
      case Op::logical_not: return "not";
      case Op::logical_and: return "and";
      case Op::logical_or: return "or";
      case Op::conditional: return "ite";
      case Op::equal: return "=";
      case Op::less_equal: return "<=";
      case Op::less: return "<";
      case Op::add: return "+";
      case Op::multiply: return "*";
      case Op::divide: return define("rdiv", divide_definition);
      case Op::floor_divide: return by_positive ? "div" : define("fdiv", floor_divide_definition);
      case Op::modulo: return by_positive ? "mod" : define("fmod", modulo_definition);
      case Op::floor: return "to_int";
      case Op::to_real: return "to_real";
      default: throw InternalError("a term cannot be written in SMT-LIB");
    }
  }

  std::string define(const char* name, std::string_view definition) {
    if (defined_.insert(name).second) declarations_ += definition;
    return name;
  }

  std::string declare(const logic::Function& function) {
    std::string& name = symbols_[function];
    if (!name.empty()) return name;
    name = new_name(function.domain.empty() ? "v" : "f");
    std::string domain;
    for (const Sort sort : function.domain) domain += (domain.empty() ? "" : " ") + sort_text(sort);
    declarations_ += "(declare-fun " + name + " (" + domain + ") " + sort_text(function.range) + ")\n";
    return name;
  }

  std::string declare_root(const logic::Root& root) {
    std::string name = new_name("r");
    std::string polynomial;
    std::string factors;
    for (const mpz_class& coefficient : root.coefficients) {
      const std::string constant = rational_text(coefficient, Sort::real);
      polynomial += factors.empty() ? " " + constant : " (* " + constant + factors + ")";
      factors += " " + name;
    }
    declarations_ += "(declare-fun " + name + " () Real)\n(assert (= (+" + polynomial +
                     ") 0.0))\n(assert (< " + rational_text(root.low, Sort::real) + " " + name + " " +
                     rational_text(root.high, Sort::real) + "))\n";
    return name;
  }

  size_t width_;
  size_t name_count_ = 0;
  std::string declarations_;
  std::set<std::string> defined_;
  std::map<logic::Function, std::string> symbols_;
  // Shared closed terms, in layers of which each reads only those before it. Z3 takes many times as long to
  // read them as `define-fun`s, and other parsers limit how deep `let`s may nest.
  std::vector<std::string> layers_;
  size_t layers_read_ = 0;  // by the term being written
  struct Shared {
    std::string name;
    size_t layers = 0;  // that must be in scope where it is used
  };
  std::unordered_map<Term, Shared> closed_names_;
  std::unordered_map<Term, std::string> bound_names_;
};

}  // namespace

Query query(const logic::Goal& goal) {
  Query result;
  Terms formulas = goal.denial();
  logic::Abstraction abstraction(formulas);
  for (Term& formula : formulas) formula = abstraction.hide_opaque(formula);
  const size_t width = exact_width(formulas);
  if (width == 0) {
    for (Term& formula : formulas) formula = abstraction.hide(formula, {Op::bitwise_xor});
  }
  result.exact = !abstraction.hid_any();
  ScriptWriter writer(width);
  result.text = writer.write_all(formulas);
  for (const auto& [function, name] : writer.symbols()) result.symbols.emplace_back(name, function);
  return result;
}

std::string script(const logic::Goal& goal) { return query(goal).text; }

}  // namespace pagoda::smt
