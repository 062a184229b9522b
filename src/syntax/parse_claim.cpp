#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::syntax {
namespace {

bool starts_with_its_word(const model::FormRow& row) {
  return !row.word.empty() && row.about != model::FormRow::About::player;
}

std::string form_help(const std::string& word) {
  std::vector<std::string> words;
  for (const model::FormRow& row : model::form_table) {
    if (starts_with_its_word(row)) words.emplace_back(row.word);
  }
  const std::string near = did_you_mean(word, words);
  return near.empty()
             ? "a claim starts with its form, as in `always P`, `invariant E`, `reachable P` or `A wins`"
             : near;
}

}  // namespace

void Parser::strategy(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the strategy's name");
  if (!in_.at("{")) {
    in_.expect("for", fmt::format("write `strategy {} for PLAYER {{ ... }}`", result.name.text));
    result.player = in_.expect(Token::Kind::name, "a player's name");
  }
  if (!in_.at("{")) in_.fail_expecting("`{`");
  const Name opening = in_.take();
  while (in_.at(";") || in_.at(Token::Kind::name) || in_.at("if") || in_.at("else") || in_.at("var")) {
    if (in_.accept(";")) continue;
    if (in_.at("var")) {
      if (!result.rules.empty()) in_.fail("a strategy's variables come before its rules");
      memory_variable(result.memory.emplace_back());
      continue;
    }
    StrategyRule rule;
    if (item_of_block(&Parser::at_rule, [&] { rule = strategy_rule(); })) {
      result.rules.push_back(std::move(rule));
    } else if (at_declaration()) {
      break;
    }
  }
  close_block(opening);
}

void Parser::memory_variable(Declaration& result) {
  const Span first = in_.take().span;
  result.kind = Declaration::Kind::variable;
  variable(result);
  result.span = in_.since(first);
  locals_.push_back(result.name.text);
}

StrategyRule Parser::strategy_rule() {
  const Nested scope(*this);
  StrategyRule rule;
  const Span first = in_.here();
  rule.is_pair = in_.accept("pair");
  if (rule.is_pair || in_.accept("after")) rule.after = pattern();
  if (in_.accept("when")) rule.condition = expression();
  if (rule.is_pair) {
    in_.expect("with", "write `pair m(x) [when P] with m(E)`");
  } else {
    in_.expect("play", "a rule is `[after m(x)] [when P] play m(E)`");
  }
  rule.play = move_call();
  if (in_.at("{")) rule.stores = block();
  rule.span = in_.since(first);
  return rule;
}

// Its names stay in `locals_` for the caller to drop.
Pattern Parser::pattern() {
  Pattern result{in_.expect(Token::Kind::name, "a move's name"), {}};
  if (!in_.accept("(")) return result;
  const std::string help = "`after m(x)` names the move's arguments; test their values with a condition";
  if (!in_.at(")") && !in_.at(Token::Kind::name)) in_.fail_expecting("a name", help);
  if (!in_.at(")")) result.arguments = names("a name for the argument");
  in_.expect(")", help);
  for (const Name& name : result.arguments) locals_.push_back(name.text);
  return result;
}

Node Parser::move_call() {
  if (!in_.at(Token::Kind::name)) in_.fail_expecting("a move's name");
  return named();
}

void Parser::claim(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the claim's name");
  Claim& claim = result.claim;
  if (result.name.text != "well_formed" || in_.at(":") || in_.at("for")) {
    if (in_.accept("for")) claim.restriction = expression();
    in_.expect(":", "write `claim NAME: FORM`");
    const Span first = in_.here();
    form(claim);
    claim.statement = in_.since(first);
  }
  clauses(claim, {"using", "expect"});
  for (const char* word :
       {"from", "with", "keeping", "by", "within", "after", "where", "ends", "iff", "for", "stealing"}) {
    if (!in_.at(word)) continue;
    in_.fail(fmt::format("`{}` does not fit here in this claim", word),
             in_.at("for")   ? "write `claim NAME for P: FORM`"
             : in_.at("iff") ? "between two conditions, write `<->`"
                             : "each form has its own clauses, and they come before `using` and `expect`");
  }
}

void Parser::form(Claim& result) {
  result.kind = statement_of(opening(result).id, result);
  const model::FormRow& row = model::row_of(result.kind);
  std::vector<std::string_view> allowed(row.clauses.begin(), std::ranges::find(row.clauses, ""));
  if (row.about == model::FormRow::About::player) allowed.emplace_back("stealing");
  clauses(result, allowed);
}

const model::FormRow& Parser::opening(Claim& result) {
  const std::string word = in_.peek().text;
  const model::FormRow* row = model::form_spelled(word);
  const bool is_form = row != nullptr && starts_with_its_word(*row) && in_.at(word);
  const bool of_player = in_.at("wins", 1) || (in_.at("never", 1) && in_.at("loses", 2));
  if (role_of(word) == Role::player ? (of_player || !is_form) : (of_player && !is_form))
    return player_form(result);
  if (!is_form) in_.fail_expecting("the form of the claim", form_help(word));
  result.form = in_.take();
  return *row;
}

// What lies between a form's word and its clauses, which may show it to be another form with that word.
model::Form Parser::statement_of(model::Form form, Claim& result) {
  using model::Form;
  if (form == Form::losing_iff) in_.expect("iff", "write `losing iff P`");
  if (form == Form::step && in_.at("after") && in_.at(Token::Kind::name, 1) &&
      (role_of("after") == Role::none || in_.at("(", 2) || in_.at(":", 2))) {
    in_.take();
    result.after = pattern();
    in_.expect(":", "write `step after m(x): P`");
  }
  is_before_is_ = form == Form::greatest || form == Form::least;
  if (row_of(form).subject != model::Sort::special) result.subject = expression();
  if (std::exchange(is_before_is_, false) || form == Form::value) {
    in_.expect("is", fmt::format("write `{}{} is K`", result.form.text, form == Form::value ? "" : " E"));
    result.count = expression();
  }
  if (form == Form::longest) {
    for (const char* word : {"play", "is"}) in_.expect(word, "write `longest play is K moves`");
    result.count = expression();
    if (!in_.accept("move")) in_.expect("moves");
  }
  if (form == Form::exactly) {
    result.count = expression();
    if (in_.accept("plays") || in_.accept("play")) return Form::plays;
    if (!in_.accept("state")) in_.expect("states", "write `exactly K states` or `exactly K plays`");
  }
  if (form == Form::reachable && in_.accept("at")) {
    in_.expect("cost", "write `reachable P at cost K`");
    result.count = expression();
    return Form::cheapest;
  }
  if (form == Form::terminates && in_.accept("iff")) {
    result.exactly_when = expression();
    return Form::terminates_iff;
  }
  if (form == Form::line) result.line = script();
  if (form == Form::isomorphic) mappings(result);
  return form;
}

const model::FormRow& Parser::player_form(Claim& result) {
  result.player = in_.expect(Token::Kind::name, "a player's name");
  const bool never = in_.accept("never");
  if (!in_.at(never ? "loses" : "wins")) {
    in_.fail_expecting("`wins` or `never loses`", in_.at("loses") ? "claim that the other player wins"
                                                                  : did_you_mean(in_.peek().text, {"wins"}));
  }
  result.form = in_.take();
  return model::row_of(never ? model::Form::never_loses : model::Form::wins);
}

void Parser::mappings(Claim& result) {
  in_.expect("to", "write `isomorphic to \"other.pgd\" by v = E, ...`");
  result.other = in_.expect(Token::Kind::text, "a file name in quotes");
  if (!in_.accept("by")) return;
  do {
    const Nested scope(*this);
    Mapping mapping;
    mapping.target = in_.expect(Token::Kind::name, "a variable or parameter of the other spec");
    if (in_.accept("[")) {
      mapping.indices = names("a name for the index");
      in_.expect("]");
    }
    for (const Name& name : mapping.indices) locals_.push_back(name.text);
    in_.expect("=");
    mapping.value = expression();
    result.mappings.push_back(std::move(mapping));
  } while (in_.accept(","));
}

// Reads the allowed clauses in any order, each at most once.
void Parser::clauses(Claim& result, std::vector<std::string_view> allowed) {
  for (;;) {
    const auto found = std::ranges::find_if(allowed, [&](std::string_view word) { return in_.at(word); });
    if (found == allowed.end()) return;
    allowed.erase(found);
    const bool counts = in_.at("within") || in_.at("after");
    if ((counts && (result.count || result.exactly_when)) || (in_.at("iff") && result.count)) {
      in_.fail("a claim takes only one of `within`, `after` and `iff`",
               "state the other in a claim of its own");
    }
    if (in_.at("stealing")) {
      result.stealing.emplace().word = in_.take();
      if (in_.accept("after")) result.stealing->opening = move_call();
      if (in_.accept("where")) result.stealing->relation = expression();
      continue;
    }
    clause(result, in_.take().text);
  }
}

void Parser::clause(Claim& result, const std::string& word) {
  if (word == "from") {
    result.from = expression();
  } else if (word == "where" || word == "ends" || word == "to") {
    result.subject = expression();
  } else if (word == "iff") {
    result.exactly_when = expression();
  } else if (word == "with" && row_of(result.kind).about == model::FormRow::About::plays) {
    result.way = script();
  } else if (word == "with") {
    result.strategy = in_.expect(Token::Kind::name, "a strategy's name");
  } else if (word == "keeping") {
    result.keeping = expression();
  } else if (word == "by") {
    result.measure = expressions();
  } else if (word == "using") {
    lemmas_used(result);
  } else if (word == "expect") {
    result.expected = in_.expect(Token::Kind::name, "`proved`, `checked` or `refuted`");
  } else {
    result.count_is_exact = word == "after" && result.kind == model::Form::terminates;
    if (result.count_is_exact) in_.expect("exactly", "write `after exactly K moves` or `within K moves`");
    result.count = expression();
    if (!in_.accept("move")) in_.expect("moves");
  }
}

Claim Parser::hints() {
  Claim result;
  clauses(result, {"with", "keeping", "by", "using"});
  if (!errors_.empty()) throw InputError(errors_);
  if (!in_.at(Token::Kind::end)) in_.fail_expecting("`with`, `keeping`, `by` or `using`");
  return result;
}

}  // namespace pagoda::syntax
