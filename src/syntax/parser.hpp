#pragma once

#include <functional>
#include <string_view>

#include "model/forms.hpp"
#include "syntax/token.hpp"
#include "syntax/tree.hpp"

namespace pagoda::syntax {

// Steps through tokens, and words the error when the next one is not what the grammar needs.
class Cursor {
 public:
  explicit Cursor(std::shared_ptr<const Source> source);

  const Token& peek(size_t ahead = 0) const;
  bool at(std::string_view spelling, size_t ahead = 0) const;
  bool at(Token::Kind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }

  Name take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling, const std::string& help = {});
  Name expect(Token::Kind kind, const std::string& what);
  void close(const Name& opening, std::string_view closing);

  size_t place() const { return next_; }
  void go_to(size_t place) { next_ = std::min(place, tokens_.size() - 1); }

  bool starts_line(size_t ahead = 0) const;
  size_t indent() const;  // the bytes before the next token on its line, counted up to a bound
  Span here() const;
  Span since(const Span& first) const;  // up to the last token taken
  [[noreturn]] void fail(const std::string& message, const std::string& help = {}) const;
  [[noreturn]] void fail_expecting(const std::string& what, const std::string& help = {}) const;

 private:
  std::string likely_slip(const std::string& expected) const;

  std::shared_ptr<const Source> source_;
  std::vector<Token> tokens_;
  std::map<size_t, Diagnostic> bad_tokens_;
  size_t next_ = 0;
};

// Nothing is read after such an error.
bool is_past_limit(const Diagnostic& error);

// The words that begin a declaration.
const std::map<std::string, Declaration::Kind>& declaration_words();

// What the spec has declared a name to be so far. Contextual words give way to declared names.
enum class Role { none, value, domain, player };
using RoleOf = std::function<Role(const std::string&)>;

// Reads one declaration at a time, so that each is parsed knowing the names before it.
class Parser {
 public:
  Parser(std::shared_ptr<const Source> source, RoleOf role_of);

  std::optional<Declaration> next_declaration();  // throws its syntax errors
  // This gives them in the declaration, and goes on after them. It throws only past a limit.
  std::optional<Declaration> next_despite_errors();
  // The whole text as "[with S] [keeping I] [by E, ...] [using NAME, ...]".
  Claim hints();
  Node lone_expression();  // the whole text

 private:
  // Counts one level against the nesting limit, and forgets the local names declared meanwhile.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested();

   private:
    Parser& parser_;
    size_t locals_;
  };

  using Level = model::Precedence;

  // parse_expression.cpp
  Role role_of(const std::string& name) const;
  Node expression(Level loosest = Level::any);
  std::vector<Node> expressions();
  Node domain();
  Node window(Node whole);
  Node ending_here(Node node) const;
  Level operator_level() const;  // `atom` if no operator comes next
  Node infix(Node left, Level level);
  Node membership(Node left);
  Node range(Node low);
  Node operand();
  Node conditional();
  Node primary();
  Node named();
  Node fold(Node node);
  Node bracketed();
  void filter(Node& node);
  std::vector<Name> names(const std::string& what);
  Binding binding();
  std::vector<Binding> bindings();
  void check_binder_count(const std::vector<Binding>& list) const;

  // parse_statement.cpp
  std::vector<Statement> block();
  Statement statement();
  void branch(Statement& result);
  void refuse_as_assignment() const;
  std::string misspelt_statement() const;
  void assignment(Statement& result);

  // recovery.cpp
  std::string misspelt_declaration() const;
  bool at_declaration() const;
  bool at_statement() const;
  bool at_plan_step() const;
  bool at_rule() const;
  void note(const InputError& error);
  void skip_declaration(Declaration& broken, size_t first, const InputError& error);
  bool item_of_block(bool (Parser::*at_item)() const, const std::function<void()>& parse);
  std::vector<Name> names_let_since(size_t first);
  bool header_of_move(const std::function<void()>& parse);
  void close_block(const Name& opening);

  // parse_declaration.cpp
  void whole_declaration(Declaration& result);
  bool at_search_depth() const;
  void declaration(Declaration& result);
  void parameter(Declaration& result);
  void constant(Declaration& result);
  void enumeration(Declaration& result);
  void shape(Declaration& result);
  void variable(Declaration& result);
  bool at_named_index() const;
  void indices(Declaration& result);
  void definition(Declaration& result);
  void move(Declaration& result);
  void move_clauses(Declaration& result);
  void ending(Declaration& result, const std::string& word);
  void show(Declaration& result);

  // parse_plan.cpp
  void plan(Declaration& result);
  std::vector<PlanStep> script();
  std::vector<PlanStep> plan_block();
  PlanStep plan_step(bool may_be_while);
  void plan_loop(PlanStep& result);

  // parse_claim.cpp
  void strategy(Declaration& result);
  void memory_variable(Declaration& result);
  StrategyRule strategy_rule();
  Pattern pattern();
  Node move_call();
  void claim(Declaration& result);
  void form(Claim& result);
  const model::FormRow& opening(Claim& result);
  model::Form statement_of(model::Form form, Claim& result);
  const model::FormRow& player_form(Claim& result);
  void mappings(Claim& result);
  void clauses(Claim& result, std::vector<std::string_view> allowed);
  void clause(Claim& result, const std::string& word);

  // parse_lemma.cpp
  void lemma(Declaration& result);
  void lemmas_used(Claim& result);

  Cursor in_;
  RoleOf global_role_;
  std::vector<std::string> locals_;
  std::vector<Diagnostic> errors_;  // of the declaration that is being read
  size_t margin_ = 0;               // and its indent
  std::vector<std::string_view> misused_words_;
  bool follows_error_ = false;
  size_t error_count_ = 0;
  size_t depth_ = 0;
  bool is_before_is_ = false;  // in the E of `greatest E is K`
};

}  // namespace pagoda::syntax
