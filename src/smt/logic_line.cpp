#include "smt/logic_line.hpp"

#include <algorithm>

#include "logic/abstraction.hpp"
#include "logic/binder.hpp"
#include "logic/traverse.hpp"

namespace pagoda::smt {
namespace {

constexpr std::string_view linear_remark = " ; linear";

struct Features {
  bool ints = false;
  bool reals = false;
  bool functions = false;
  bool quantifiers = false;
  bool nonlinear = false;
  bool divides = false;
  bool scales_terms = false;  // has a multiple of something other than a declared constant

  void note(logic::Sort sort) {
    ints |= sort == logic::Sort::integer;
    reals |= sort == logic::Sort::real;
  }

  void note(const logic::Term& term) {
    using logic::Op;
    note(term.sort());
    if (term.is_binder()) {
      quantifiers = true;
      for (const logic::Sort sort : logic::bound_sorts(term)) note(sort);
    }
    functions |= term.is(Op::application);
    nonlinear |= logic::is_nonlinear(term);
    divides |= term.is(Op::floor_divide) || term.is(Op::modulo) ||
               (term.is_constant() && term.value().get_den() != 1);
    scales_terms |= term.is(Op::multiply) && !term[1].is(Op::variable);
  }
};

std::string logic_name(const Features& uses, bool in_bits) {
  if (uses.ints && uses.reals) return "ALL";
  const std::string scope = uses.quantifiers ? "" : "QF_";
  const std::string prefix = scope + (uses.functions ? "UF" : "");
  if (in_bits) return prefix + "BV";
  const std::string numbers = uses.reals ? "RA" : "IA";
  if (uses.nonlinear || uses.divides || (uses.scales_terms && uses.reals)) return prefix + "N" + numbers;
  // Of the linear logics, only these two allow a multiple of an `ite` or of a function's value.
  return uses.scales_terms ? scope + "AUFLIA" : prefix + "L" + numbers;
}

}  // namespace

std::string logic_line(const logic::Terms& formulas, bool in_bits) {
  Features uses;
  logic::visit(formulas, [&](const logic::Term& term) {
    uses.note(term);
    return true;
  });
  const std::string name = logic_name(uses, in_bits);
  const bool overstates = !uses.nonlinear && name.find('N') != std::string::npos;
  return "(set-logic " + name + ")" + std::string(overstates ? linear_remark : "") + "\n";
}

std::string logic_in_effect(const std::string& script) {
  const std::string line = script.substr(0, script.find('\n'));
  const size_t start = line.find(' ') + 1;
  std::string name = line.substr(start, line.find(')') - start);
  if (line.ends_with(linear_remark)) std::replace(name.begin(), name.end(), 'N', 'L');
  return name;
}

}  // namespace pagoda::smt
