#include "syntax/parser.hpp"

namespace pagoda::syntax {

void Parser::lemma(Declaration& result) {
  const std::string help = "write `lemma NAME(n in 0..): P by n`";
  result.name = in_.expect(Token::Kind::name, "the lemma's name");
  Claim& claim = result.claim;
  Span first = in_.here();
  if (in_.at("(")) {
    const Name opening = in_.take();
    if (in_.at(":", 1)) in_.fail("a lemma binds a name with `in`", help);
    result.bindings = bindings();
    if (in_.accept("where")) result.condition = expression();
    in_.close(opening, ")");
  }
  if (in_.accept("for")) claim.restriction = expression();
  in_.expect(":", help);
  if (result.bindings.empty()) first = in_.here();
  const model::FormRow* row = model::form_spelled(in_.peek().text);
  if (row != nullptr && in_.at(row->word) && role_of(in_.peek().text) == Role::none)
    in_.fail("a lemma has no form",
             "leave this word out; a lemma that reads the state speaks of every state");
  claim.subject = expression();
  claim.statement = in_.since(first);
  clauses(claim, {"by", "using", "expect"});
}

void Parser::lemmas_used(Claim& result) {
  do {
    if (in_.at(Token::Kind::name) && in_.at("(", 1)) {
      result.instances.push_back(named());
    } else {
      result.lemmas.push_back(in_.expect(Token::Kind::name, "a claim's name"));
    }
  } while (in_.accept(","));
}

}  // namespace pagoda::syntax
