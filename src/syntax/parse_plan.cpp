#include "syntax/parser.hpp"

namespace pagoda::syntax {

void Parser::plan(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the plan's name");
  if (in_.at("(")) {
    const Name opening = in_.take();
    if (!in_.at(")")) result.bindings = bindings();
    in_.close(opening, ")");
  }
  Plan& plan = result.plan;
  while (!in_.at("{")) {
    const Span first = in_.here();
    if (plan.measure.empty() && in_.accept("by")) {
      plan.measure = expressions();
    } else if (!plan.needs && in_.accept("needs")) {
      plan.needs = expression();
    } else if (!plan.gives && in_.accept("gives")) {
      plan.gives = expression();
    } else if (!plan.takes && in_.accept("takes")) {
      plan.takes_at_most = in_.at("at") && in_.at("most", 1) && in_.accept("at") && in_.accept("most");
      plan.takes = expression();
      in_.expect("moves", "write `takes K moves` or `takes at most K moves`");
      plan.takes_span = in_.since(first);
    } else {
      in_.fail_expecting("`{`", "a plan may first have `by`, `needs`, `gives` and `takes`, each once");
    }
  }
  plan.body = plan_block();
}

// What follows `line`. A move may be called `while`, so here that word starts a loop only before a condition.
std::vector<PlanStep> Parser::script() {
  std::vector<PlanStep> steps;
  do {
    const bool at_binder =
        in_.at("(", 2) && in_.peek(2).holds_colon && !in_.at("ends", 1) && !in_.at("from", 1);
    const bool at_condition = at_binder || in_.at("not", 1) || in_.at(Token::Kind::number, 1) ||
                              in_.at("size", 1) || role_of(in_.peek(1).text) == Role::value;
    if (in_.at("let")) in_.fail("`let` goes within the braces of a plan, a loop or an `if`");
    steps.push_back(plan_step(at_condition));
  } while (in_.accept(","));
  return steps;
}

std::vector<PlanStep> Parser::plan_block() {
  const Nested nested(*this);
  if (!in_.at("{")) in_.fail_expecting("`{`", "the steps go in braces: `{ m(1); m(2) }`");
  const Name opening = in_.take();
  std::vector<PlanStep> steps;
  while (in_.at(";") || in_.at(",") || in_.at(Token::Kind::name) || in_.at("let") || in_.at("if") ||
         in_.at("for")) {
    if (in_.accept(";") || in_.accept(",")) continue;
    const size_t first = in_.place();
    PlanStep& next = steps.emplace_back();
    const bool is_sound = item_of_block(&Parser::at_plan_step, [&] {
      next = plan_step(true);
      if (in_.at("=") || in_.at("+=") || in_.at("-=") || in_.at("["))
        in_.fail("a plan changes the state only by playing moves", "name a value with `let t = E`");
      if (in_.at(Token::Kind::bad) || in_.at(")")) in_.fail_expecting("`}` or a step");
    });
    if (is_sound) continue;
    next = {};
    next.kind = PlanStep::Kind::let;
    next.is_broken = true;
    for (const Name& name : names_let_since(first)) next.word = name;
    if (at_declaration()) break;
  }
  close_block(opening);
  return steps;
}

PlanStep Parser::plan_step(bool may_be_while) {
  PlanStep result;
  const Span first = in_.here();
  if (in_.accept("let")) {
    result.kind = PlanStep::Kind::let;
    result.word = in_.expect(Token::Kind::name, "a name for the value");
    in_.expect("=");
    result.value = expression();
    locals_.push_back(result.word.text);
  } else if (in_.accept("if")) {
    const Nested nested(*this);
    result.kind = PlanStep::Kind::branch;
    result.value = expression();
    result.body = plan_block();
    if (in_.accept("else")) result.otherwise = in_.at("if") ? std::vector{plan_step(false)} : plan_block();
  } else if (in_.at("for") || (may_be_while && in_.at("while"))) {
    plan_loop(result);
  } else {
    result.value = move_call();
  }
  result.span = in_.since(first);
  return result;
}

void Parser::plan_loop(PlanStep& result) {
  const Nested scope(*this);
  result.word = in_.take();
  const bool counts = result.word.text == "for";
  result.kind = counts ? PlanStep::Kind::loop : PlanStep::Kind::repeat;
  if (counts) result.bindings = bindings();
  if (!counts || in_.accept("where")) result.value = expression();
  if (in_.accept("keeping")) result.keeping = expression();
  if (!counts && in_.accept("by")) result.measure = expressions();
  if (!result.keeping && in_.accept("keeping")) result.keeping = expression();
  result.body = plan_block();
}

}  // namespace pagoda::syntax
