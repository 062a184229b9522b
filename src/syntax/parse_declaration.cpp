#include <fmt/core.h>

#include <map>

#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::syntax {

const std::map<std::string, Declaration::Kind>& declaration_words() {
  using Kind = Declaration::Kind;
  static const std::map<std::string, Kind> words = {
      {"game", Kind::game},      {"import", Kind::import},       {"param", Kind::parameter},
      {"assume", Kind::assume},  {"const", Kind::constant},      {"enum", Kind::enumeration},
      {"type", Kind::type},      {"var", Kind::variable},        {"init", Kind::init},
      {"def", Kind::definition}, {"move", Kind::move},           {"players", Kind::players},
      {"win", Kind::end_rule},   {"draw", Kind::end_rule},       {"stuck", Kind::stuck_rule},
      {"show", Kind::show},      {"search", Kind::search_depth}, {"strategy", Kind::strategy},
      {"claim", Kind::claim},    {"shape", Kind::shape},         {"plan", Kind::plan},
      {"lemma", Kind::lemma},    {"payoff", Kind::payoff}};
  return words;
}

namespace {

std::string declaration_help(const std::string& word) {
  if (word == "let") return "outside a move, name a value with `const` or `def`";
  std::vector<std::string> words = {"using", "expect", "keeping", "within", "after", "from", "with", "when"};
  for (const auto& entry : declaration_words()) words.push_back(entry.first);
  return did_you_mean(word, words);
}

}  // namespace

void Parser::whole_declaration(Declaration& result) {
  const auto found = declaration_words().find(in_.peek().text);
  if (found == declaration_words().end() || in_.at(Token::Kind::text)) {
    const std::string meant = misspelt_declaration();
    in_.fail_expecting("a declaration",
                       meant.empty() ? declaration_help(in_.peek().text) : "did you mean `" + meant + "`?");
  }
  const Nested scope(*this);
  result.kind = found->second;
  if (in_.at("import") && in_.at(Token::Kind::name, 1)) result.kind = Declaration::Kind::library;
  const Span first = in_.here();
  declaration(result);
  result.span = in_.since(first);
  // A slip such as `=` for `==` ends the declaration early. Say so before its first half is type-checked.
  const bool at_word = !in_.at(Token::Kind::text) && declaration_words().contains(in_.peek().text);
  if (!in_.at(";") && !in_.at(Token::Kind::end) && !at_word && !at_declaration()) {
    in_.fail_expecting("the next declaration", declaration_help(in_.peek().text));
  }
}

bool Parser::at_search_depth() const {
  return in_.at("search") && in_.at("depth", 1) &&
         (role_of("depth") == Role::none || in_.at(Token::Kind::number, 2) || in_.at("depth", 2));
}

void Parser::declaration(Declaration& result) {
  using Kind = Declaration::Kind;
  const std::string word = in_.take().text;
  switch (result.kind) {
    case Kind::game: result.name = in_.expect(Token::Kind::name, "the game's name"); break;
    case Kind::import: result.name = in_.expect(Token::Kind::text, "a file name in quotes"); break;
    case Kind::parameter: parameter(result); break;
    case Kind::assume:
    case Kind::init: result.condition = expression(); break;
    case Kind::constant: constant(result); break;
    case Kind::enumeration: enumeration(result); break;
    case Kind::type:
      result.name = in_.expect(Token::Kind::name, "the type's name");
      in_.expect("=");
      result.domain = domain();
      break;
    case Kind::shape: shape(result); break;
    case Kind::variable: variable(result); break;
    case Kind::definition: definition(result); break;
    case Kind::move: move(result); break;
    case Kind::players: result.members = names("a player's name"); break;
    case Kind::end_rule:
    case Kind::stuck_rule: ending(result, word); break;
    case Kind::payoff:
      if (in_.at("=") || in_.at(":"))
        in_.fail("`payoff` is followed at once by a number", "write `payoff E`");
      result.value = expression();
      break;
    case Kind::show: show(result); break;
    case Kind::search_depth:
      in_.expect("depth", "a window follows its domain at once, as in `var n: 0.. search 0..9 = 0`");
      result.value = expression();
      break;
    case Kind::plan: plan(result); break;
    case Kind::strategy: strategy(result); break;
    case Kind::claim: claim(result); break;
    case Kind::lemma: lemma(result); break;
    case Kind::library: result.name = in_.take(); break;
  }
}

void Parser::parameter(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the parameter's name");
  indices(result);
  if (!in_.accept(":")) {
    in_.expect("in",
               in_.at("[") ? "put all the indices in one pair of brackets: `a[Col, Row]`"
               : result.bindings.empty()
                   ? fmt::format("write `param {0} in 1.. search 1..8`, or `const {0} = 8` for one value",
                                 result.name.text)
                   : fmt::format("write `param {0}[0..3] in 1..9`, or `const {0} = [1, 2]` for one table",
                                 result.name.text));
  }
  result.domain = domain();
}

void Parser::constant(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the constant's name");
  if (in_.accept(":")) {
    result.domain = expression(Level::range);
    if (in_.accept("where")) {
      locals_.push_back(result.name.text);
      result.condition = expression();
      return;
    }
  }
  in_.expect("=");
  result.value = expression();
}

void Parser::enumeration(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the enum's name");
  if (!in_.at("{")) {
    in_.fail(fmt::format("expected `{{` after `enum {}`", result.name.text),
             fmt::format("write `enum {} {{ a, b }}`", result.name.text));
  }
  const Name opening = in_.take();
  do {
    result.members.push_back(in_.expect(Token::Kind::name, "a member's name"));
  } while (in_.accept(",") && !in_.at("}"));
  in_.close(opening, "}");
}

void Parser::shape(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the shape's name");
  in_.expect("=");
  do {
    result.members.push_back(in_.expect(Token::Kind::text, "a row of `#` and `.` in quotes"));
  } while (in_.accept(",") || in_.at(Token::Kind::text));
}

// Tells `[x, y in D]` from `[Col, y in Row]`.
bool Parser::at_named_index() const {
  size_t ahead = 0;
  while (in_.at(Token::Kind::name, ahead) && in_.at(",", ahead + 1) &&
         role_of(in_.peek(ahead).text) != Role::domain) {
    ahead += 2;
  }
  if (in_.at("(")) {
    for (ahead = 1; in_.at(Token::Kind::name, ahead) && in_.at(",", ahead + 1);) ahead += 2;
    return in_.at(")", ahead + 1) && in_.at("in", ahead + 2);
  }
  return in_.at(Token::Kind::name, ahead) && in_.at("in", ahead + 1);
}

void Parser::indices(Declaration& result) {
  if (in_.at("[")) {
    const Name opening = in_.take();
    do {
      result.bindings.push_back(at_named_index() ? binding() : Binding{{}, false, false, domain()});
      check_binder_count(result.bindings);
    } while (in_.accept(","));
    in_.close(opening, "]");
  }
}

void Parser::variable(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the variable's name");
  indices(result);
  in_.expect(":", in_.at("[")   ? "put all the indices in one pair of brackets: `a[Col, Row]`"
                  : in_.at(",") ? "declare each variable with a `var` of its own"
                                : fmt::format("give its domain: `var {}: 0..9 = 0`", result.name.text));
  result.domain = domain();
  if (in_.at("==")) in_.fail_expecting("`=`");
  if (in_.accept("=")) result.value = expression();
}

void Parser::definition(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the def's name");
  if (in_.at("(")) {
    const Name opening = in_.take();
    while (!in_.at(")")) {
      Binding argument;
      argument.names = names("an argument's name");
      if (!in_.accept("in"))
        in_.expect(":", fmt::format("give its domain: `{}: int`", argument.names.back().text));
      argument.domain = domain();
      for (const Name& name : argument.names) locals_.push_back(name.text);
      result.bindings.push_back(std::move(argument));
      check_binder_count(result.bindings);
      if (!in_.accept(",")) break;
    }
    in_.close(opening, ")");
  }
  if (in_.accept(":")) result.domain = expression(Level::range);
  if (in_.accept("by")) result.measure = expression();
  in_.expect("=");
  result.value = expression();
}

void Parser::move(Declaration& result) {
  result.name = in_.expect(Token::Kind::name, "the move's name");
  if (in_.at("(")) {
    const Name opening = in_.take();
    if (!in_.at(")")) result.bindings = bindings();
    if (in_.at("where"))
      in_.fail_expecting("`)`", "a move's condition follows its arguments: `m(...) when P`");
    in_.close(opening, ")");
  }
  if (!header_of_move([&] { move_clauses(result); })) result.condition = result.cost = std::nullopt;
  result.body = block();
}

void Parser::move_clauses(Declaration& result) {
  if (in_.accept("by")) result.player = in_.expect(Token::Kind::name, "a player's name");
  if (in_.accept("when")) result.condition = expression();
  if (!result.player && in_.accept("by")) result.player = in_.expect(Token::Kind::name, "a player's name");
  if (in_.accept("cost")) result.cost = expression();
  if (!result.condition && in_.accept("when")) result.condition = expression();
  if (in_.at("if") || in_.at("where")) in_.fail_expecting("`{`", "a move's condition follows `when`");
  if (!in_.at("{")) in_.fail_expecting("`{`", "statements go in braces: `{ x = 0 }`");
}

void Parser::ending(Declaration& result, const std::string& word) {
  if (word == "stuck") {
    if (!in_.at("loses") && !in_.at("wins") && !in_.at("draws")) {
      in_.fail_expecting("`loses`, `wins` or `draws`",
                         did_you_mean(in_.peek().text, {"loses", "wins", "draws"}));
    }
    result.name = in_.take();
    if (in_.accept("when")) result.condition = expression();
    return;
  }
  if (word == "win") {
    if (in_.at("when") && role_of("when") == Role::none) {
      in_.fail_expecting("the winner's name", "write `win A when P`; in a puzzle, claim `reachable P`");
    }
    result.player = in_.expect(Token::Kind::name, "the winner's name");
  }
  in_.expect("when");
  result.condition = expression();
}

void Parser::show(Declaration& result) {
  const std::string help = "write `show(x in Col, y in Row): E`";
  in_.expect("(", help);
  result.bindings = bindings();
  in_.expect(")", help);
  in_.expect(":", help);
  result.value = expression();
}

}  // namespace pagoda::syntax
