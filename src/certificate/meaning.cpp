#include "certificate/meaning.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "model/describe.hpp"
#include "support/files.hpp"

namespace pagoda::certificate {
namespace {

using model::Binder;
using model::Domain;
using model::ExprPtr;
using model::Op;

// The text that is hashed is part of the certificate format. It has the numbers of the IR's enums, so those
// may only grow at the end; the certificates of past releases in the tests hold this to account.
class MeaningWriter {
 public:
  MeaningWriter(const model::Spec& spec, bool with_windows) : spec_(spec), with_windows_(with_windows) {}

  void rules() {
    if (spec_.players) type({model::Type::Kind::enumeration, *spec_.players});
    list(spec_.parameters, [&](const model::Parameter& parameter) {
      word(parameter.name);
      domain(parameter.domain);
    });
    expressions(spec_.assumptions);
    list(spec_.variables, [&](const model::Variable& variable) {
      word(variable.name);
      binders(variable.indices);
      domain(variable.domain);
      expression(variable.initial);
    });
    expressions(spec_.start_conditions);
    list(spec_.moves, [&](const model::Move& move) {
      word(move.name);
      binders(move.arguments);
      optional(move.player);
      expression(move.guard);
      block(move.body);
    });
    list(spec_.end_rules, [&](const model::EndRule& rule) {
      optional(rule.winner);
      expression(rule.condition);
    });
    list(spec_.stuck_rules, [&](const model::StuckRule& rule) {
      number(rule.outcome);
      expression(rule.condition);
    });
    if (with_windows_) expression(spec_.search_depth);
  }

  void claim(const model::Claim& claim) {
    number(claim.form);
    pattern(claim.after);
    expressions(
        {claim.restriction, claim.subject, claim.from, claim.count, claim.exactly_when, claim.hints.keeping});
    expressions(claim.hints.measure);
    list(claim.hints.lemmas, [&](size_t lemma) { word(spec_.claims[lemma].name); });
    number(claim.count_is_exact);
    number(claim.player);
    list(claim.line, [&](const model::MoveCall& call) { move_call(call); });
    if (claim.strategy) strategy(spec_.strategies[*claim.strategy]);
    if (!claim.other) return;
    MeaningWriter other(*claim.other, false);
    other.rules();
    word(other.digest());
    list(claim.mappings, [&](const model::Mapping& mapping) {
      number(mapping.to_parameter);
      number(mapping.target);
      binders(mapping.indices);
      expression(mapping.value);
    });
  }

  std::string digest() const { return sha256_hex(text_).substr(0, 32); }

 private:
  void word(std::string_view text) { text_ += fmt::format("{}:{} ", text.size(), text); }

  template <class Integral>
  void number(Integral value) {
    word(std::to_string(static_cast<size_t>(value)));
  }

  void optional(const std::optional<size_t>& value) { number(value ? *value + 1 : 0); }

  template <class Item, class Write>
  void list(const std::vector<Item>& items, const Write& write) {
    number(items.size());
    for (const Item& item : items) write(item);
  }

  void type(const model::Type& written) {
    number(written.kind);
    if (written.element) type(*written.element);
    if (written.kind != model::Type::Kind::enumeration) return;
    list(spec_.enumerations[written.enumeration].members, [&](const std::string& member) { word(member); });
  }

  void domain(const model::DomainPtr& written) {
    if (!written) return word("");
    number(written->kind);
    type(written->type);
    expressions({written->low, written->high, written->collection});
    expressions(written->members);
    domain(written->element);
    if (with_windows_) domain(written->window);
  }

  void binders(const std::vector<Binder>& written) {
    list(written, [&](const Binder& binder) {
      domain(binder.domain);
      slots_[binder.slot] = bound_++;
    });
  }

  // A def or a constant is written out where it is first used.
  bool is_new(const std::string& kind, const std::string& name) {
    word(name);
    return written_.insert(kind + name).second;
  }

  void constant(const model::Constant& used) {
    if (!is_new("const ", used.name)) return;
    list(used.shape, [&](size_t length) { number(length); });
    if (used.condition) binders({used.unknown});
    expression(used.condition);
    expressions(used.entries);
  }

  void definition(const model::Definition& used) {
    if (!is_new("def ", used.name)) return;
    binders(used.arguments);
    expressions({used.measure, used.body});
  }

  void expression(const ExprPtr& expr) {
    if (!expr) return word("");
    number(expr->op);
    type(expr->type);
    number(expr->primed);
    switch (expr->op) {
      case Op::literal: word(model::exact_text(spec_, expr->type, expr->value)); break;
      case Op::parameter:
      case Op::variable: number(expr->index); break;
      case Op::local: number(slots_[expr->index]); break;
      case Op::constant: constant(spec_.constants[expr->index]); break;
      case Op::call: definition(spec_.definitions[expr->index]); break;
      case Op::fold: number(expr->fold); break;
      default: break;
    }
    binders(expr->binders);
    domain(expr->domain);
    expressions(expr->operands);
  }

  void expressions(const std::vector<ExprPtr>& exprs) {
    list(exprs, [&](const ExprPtr& expr) { expression(expr); });
  }

  void block(const model::Block& statements) {
    list(statements, [&](const model::Statement& statement) {
      number(statement.kind);
      expressions(statement.targets);
      expressions(statement.values);
      expression(statement.value);
      if (statement.binder.domain) binders({statement.binder});
      block(statement.body);
      block(statement.otherwise);
    });
  }

  void pattern(const std::optional<model::MovePattern>& after) {
    if (!after) return word("");
    number(after->move);
    binders(after->arguments);
  }

  void move_call(const model::MoveCall& call) {
    number(call.move);
    expressions(call.arguments);
  }

  void strategy(const model::Strategy& played) {
    number(played.player);
    list(played.rules, [&](const model::StrategyRule& rule) {
      pattern(rule.after);
      expression(rule.condition);
      rule.play ? move_call(*rule.play) : word("");
    });
  }

  const model::Spec& spec_;
  bool with_windows_;
  std::string text_;
  std::map<size_t, size_t> slots_;  // numbered as they are met, so that other declarations do not shift them
  size_t bound_ = 0;
  std::set<std::string> written_;
};

}  // namespace

std::string meaning_of(const model::Spec& spec, const model::Claim& claim, bool with_windows) {
  MeaningWriter writer(spec, with_windows);
  writer.rules();
  writer.claim(claim);
  return writer.digest();
}

}  // namespace pagoda::certificate
