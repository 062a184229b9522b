// How the printer writes the steps of a `line`.
#include <fmt/format.h>

#include "discover/quote.hpp"

namespace pagoda::discover {

std::string Printer::print(const model::Script& script, size_t depth) {
  std::string text;
  for (size_t i = 0; i < script.size(); ++i) {
    const auto is_move = [&](size_t at) { return script[at].kind == model::PlanStep::Kind::move; };
    if (i > 0) text += ",";
    text += i > 0 && is_move(i) && is_move(i - 1) ? " " : "\n" + std::string(2 * depth, ' ');
    text += print(script[i], depth);
  }
  return text;
}

std::string Printer::print(const model::PlanStep& step, size_t depth) {
  using Kind = model::PlanStep::Kind;
  const auto block = [&](const model::Script& body) {
    const std::string text = print(body, depth + 1);
    if (text.rfind('\n') == 0 || text.empty())
      return " { " + text.substr(std::min(text.size(), 2 * depth + 3)) + (text.empty() ? "}" : " }");
    return " {" + text + "\n" + std::string(2 * depth, ' ') + "}";
  };
  if (step.kind == Kind::move)
    return spec_.moves[step.callee].name + (step.arguments.empty() ? "" : "(" + list(step.arguments) + ")");
  if (step.kind == Kind::branch) {
    std::string text = "if " + print(step.value);
    text += block(step.body);
    if (step.otherwise.empty()) return text;
    const bool goes_on = step.otherwise.size() == 1 && step.otherwise[0].kind == Kind::branch;
    text += "\n" + std::string(2 * depth, ' ') + "else";
    return text + (goes_on ? " " + print(step.otherwise[0], depth) : block(step.otherwise));
  }
  const size_t outer = scope_.size();
  std::string text = step.kind == Kind::loop ? " in " + print(*step.binder.domain) : print(step.value);
  // `while` starts a loop only before a word that cannot be a move's.
  if (step.kind == Kind::repeat) {
    const bool is_plain = text.starts_with("not ") || declares(text.substr(0, text.find_first_of(" [(")));
    text = "while " + (is_plain ? text : "not (" + print(negation(step.value)) + ")");
  }
  if (step.kind == Kind::loop) text.insert(0, "for " + bind(step.binder));
  if (step.moves.domain) scope_.emplace_back(step.moves.slot, step.moves.name);
  text += print(model::Hints{{}, step.keeping, step.measure, {}});
  text += block(step.body);
  scope_.resize(outer);
  return text;
}

}  // namespace pagoda::discover
