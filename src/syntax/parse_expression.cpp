#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "syntax/limits.hpp"
#include "syntax/parser.hpp"

namespace pagoda::syntax {
namespace {

bool is_clause_word(const std::string& word) {
  static const std::set<std::string> words = {
      "search", "where", "when",     "by",     "play",  "after",  "using", "expect", "from",
      "ends",   "with",  "keeping",  "within", "moves", "states", "iff",   "import", "shape",
      "plan",   "lemma", "stealing", "cost",   "is",    "at",     "plays", "payoff"};
  return words.contains(word);
}

std::string operator_for(const std::string& word) {
  static const std::map<std::string, std::string> operators = {
      {"mod", "%"},   {"div", "//"}, {"implies", "->"}, {"is", "=="},  {"AND", "and"},
      {"And", "and"}, {"OR", "or"},  {"Or", "or"},      {"XOR", "xor"}};
  const auto found = operators.find(word);
  return found == operators.end() ? "" : found->second;
}

std::optional<model::Precedence> set_operator_level(const std::string& word) {
  if (word == "union" || word == "without" || word == "|") return model::Precedence::sum;
  if (word == "intersect" || word == "&") return model::Precedence::product;
  if (word == "subset" || word == "superset") return model::Precedence::comparison;
  return std::nullopt;
}

Node node_over(Node::Kind kind, Node first) {
  Node node;
  node.kind = kind;
  node.span = first.span;
  node.children.push_back(std::move(first));
  return node;
}

Node node_at(Node::Kind kind, Name word) {
  Node node;
  node.kind = kind;
  node.span = word.span;
  node.word = std::move(word);
  return node;
}

bool is_round_list(const Node& node) { return node.kind == Node::Kind::list && node.word.text == "("; }

// A box takes a box as its window side by side, and so does the box in `set of` or `bag of`.
Node with_window(Node whole, Node window) {
  Node& box = whole.kind == Node::Kind::collections ? whole.children[0] : whole;
  const auto end = window.span.end;
  if (is_round_list(box) && is_round_list(window) && box.children.size() == window.children.size()) {
    for (size_t i = 0; i < box.children.size(); ++i) {
      const Span side = box.children[i].span;
      box.children[i] = with_window(std::move(box.children[i]), std::move(window.children[i]));
      box.children[i].span = side;
    }
  } else {
    whole = node_over(Node::Kind::window, std::move(whole));
    whole.children.push_back(std::move(window));
  }
  whole.span.end = end;
  return whole;
}

// The `x in D` or `(x, y) in D` that begins `{x in D where P}`, which was read as a test.
std::optional<Binding> binding_in(const Node& test) {
  if (test.kind != Node::Kind::member || test.word.text != "in") return std::nullopt;
  const Node& item = test.children[0];
  const bool together = is_round_list(item);
  Binding result{{}, together, false, test.children[1]};
  for (const Node& part : together ? item.children : std::vector{item}) {
    const bool is_word = part.word.text == "true" || part.word.text == "false" || part.word.text == "stuck";
    if (part.kind != Node::Kind::name || part.primed || is_word) return std::nullopt;
    result.names.push_back(part.word);
  }
  return result;
}

}  // namespace

Parser::Parser(std::shared_ptr<const Source> source, RoleOf role_of)
    : in_(std::move(source)), global_role_(std::move(role_of)) {}

Parser::Nested::Nested(Parser& parser) : parser_(parser), locals_(parser.locals_.size()) {
  if (++parser.depth_ > limits::nesting) {
    parser.in_.fail(fmt::format("this is past the limit of {} levels of nesting", limits::nesting));
  }
}

Parser::Nested::~Nested() {
  --parser_.depth_;
  parser_.locals_.resize(locals_);
}

Role Parser::role_of(const std::string& name) const {
  return std::find(locals_.rbegin(), locals_.rend(), name) != locals_.rend() ? Role::value
                                                                             : global_role_(name);
}

Node Parser::expression(Level loosest) {
  const Nested nested(*this);
  Node left = operand();
  for (Level last = Level::atom;;) {
    const Level level = operator_level();
    if (level == Level::atom || level < loosest) return left;
    if (level >= last) {
      in_.fail(fmt::format("`{}` cannot follow here", in_.peek().text),
               "add parentheses to show what is meant");
    }
    left = infix(std::move(left), level);
    left.span = in_.since(left.span);
    last = level;
  }
}

Node Parser::lone_expression() {
  Node whole = expression();
  if (!in_.at(Token::Kind::end)) in_.fail_expecting("the end of the expression");
  return whole;
}

std::vector<Node> Parser::expressions() {
  std::vector<Node> list;
  do {
    list.push_back(expression());
  } while (in_.accept(","));
  return list;
}

Node Parser::domain() {
  Node whole = expression(Level::range);
  if (at_search_depth() || !in_.accept("search")) return whole;
  return window(std::move(whole));
}

Node Parser::window(Node whole) { return with_window(std::move(whole), expression(Level::range)); }

Node Parser::ending_here(Node node) const {
  node.span = in_.since(node.span);
  return node;
}

Parser::Level Parser::operator_level() const {
  const Token& token = in_.peek();
  if (token.kind == Token::Kind::text) return Level::atom;
  if (is_before_is_ && in_.at("is")) return Level::atom;
  if (in_.at("not") && in_.at("in", 1)) return Level::comparison;
  if (const std::string meant = operator_for(token.text);
      !meant.empty() && role_of(token.text) == Role::none) {
    in_.fail(fmt::format("`{}` is not an operator", token.text), fmt::format("write `{}`", meant));
  }
  // A word that starts a line may be a move in a plan.
  const bool may_be_operator =
      token.kind != Token::Kind::name || (role_of(token.text) == Role::none && !in_.starts_line());
  if (const auto level = set_operator_level(token.text); level && may_be_operator) return *level;
  if (in_.at("..")) return Level::range;
  if (in_.at("in") || in_.at("!=") || in_.at(">") || in_.at(">=")) return Level::comparison;
  const model::OpRow* row = model::op_spelled(token.text, model::OpRow::Notation::infix);
  return row == nullptr ? Level::atom : row->precedence;
}

Node Parser::infix(Node left, Level level) {
  if (level == Level::range) return range(std::move(left));
  if (in_.at("in") || in_.at("not")) return membership(std::move(left));
  // `->` and `^` group to the right, so their right operand takes the rest of the chain.
  const Level right = level == Level::implies ? level
                      : level == Level::power ? Level::sign
                                              : static_cast<Level>(static_cast<int>(level) + 1);
  Node node =
      node_over(level == Level::comparison ? Node::Kind::comparison : Node::Kind::chain, std::move(left));
  while (operator_level() == level && !in_.at("in") && !in_.at("not")) {
    node.operators.push_back(in_.take());
    node.children.push_back(expression(right));
  }
  return node;
}

Node Parser::membership(Node left) {
  Node node = node_over(Node::Kind::member, std::move(left));
  node.word = in_.take();
  if (node.word.text == "not") node.word.text += " " + in_.take().text;
  node.children.push_back(expression(Level::range));
  return node;
}

Node Parser::range(Node low) {
  in_.take();
  Node node = node_over(Node::Kind::range, std::move(low));
  const std::string& word = in_.peek().text;
  const bool named_end = in_.at(Token::Kind::name) && (!is_clause_word(word) || role_of(word) != Role::none);
  if (named_end && role_of(word) == Role::none && in_.at(Token::Kind::number, 1)) in_.expect("search");
  if (named_end || in_.at(Token::Kind::number) || in_.at("(") || in_.at("-") || in_.at("√")) {
    node.children.push_back(expression(Level::bitwise));
  }
  return node;
}

Node Parser::operand() {
  if (in_.at("if")) return conditional();
  if (in_.at("√")) {
    Node root = node_at(Node::Kind::call, in_.take());
    root.children.push_back(expression(Level::atom));
    return ending_here(std::move(root));
  }
  const bool collections =
      (in_.at("bag") || in_.at("seq") || in_.at("set") || in_.at("permutation")) && in_.at("of", 1);
  const model::OpRow* prefix = model::op_spelled(in_.peek().text, model::OpRow::Notation::prefix);
  if (collections || (prefix != nullptr && !in_.at(Token::Kind::text))) {
    Node node = node_at(collections ? Node::Kind::collections : Node::Kind::prefix, in_.take());
    if (collections) in_.take();
    node.children.push_back(expression(collections ? Level::range : prefix->precedence));
    return ending_here(std::move(node));
  }
  Node node = primary();
  for (size_t depth = depth_; in_.at("["); ++depth) {
    if (depth > limits::nesting) {
      in_.fail(fmt::format("this is past the limit of {} levels of nesting", limits::nesting));
    }
    const Name opening = in_.take();
    node = node_over(Node::Kind::index, std::move(node));
    for (Node& subscript : expressions()) node.children.push_back(std::move(subscript));
    if (in_.at(":")) in_.fail_expecting("`]`", "a slice is written `s[i..j]`, with both ends included");
    in_.close(opening, "]");
    node.span = in_.since(node.span);
  }
  return node;
}

Node Parser::conditional() {
  Node node = node_at(Node::Kind::conditional, in_.take());
  node.children.push_back(expression());
  in_.expect("then", "a conditional value is written `if P then A else B`");
  node.children.push_back(expression());
  in_.expect("else", "a conditional value needs both branches: `if P then A else B`");
  node.children.push_back(expression());
  return ending_here(std::move(node));
}

Node Parser::primary() {
  if (in_.at(Token::Kind::number)) return node_at(Node::Kind::number, in_.take());
  if (in_.at(Token::Kind::text)) return node_at(Node::Kind::text, in_.take());
  if (in_.at(Token::Kind::name) || in_.at("true") || in_.at("false") || in_.at("stuck")) return named();
  if (in_.at("?")) return node_at(Node::Kind::name, in_.take());
  if (in_.at("(") || in_.at("[") || in_.at("{")) return bracketed();
  if (in_.at("|"))
    in_.fail_expecting("a value", "write `abs(x)` for an absolute value, or `size(s)` for a size");
  in_.fail_expecting("a value", in_.at("players") ? "the domain of the two players is `Player`" : "");
}

Node Parser::named() {
  Node node = node_at(Node::Kind::name, in_.take());
  node.primed = in_.accept("'");
  if (in_.at("(") && in_.peek().holds_colon && !node.primed) return fold(std::move(node));
  if (in_.at("(")) {
    const Name opening = in_.take();
    node.kind = Node::Kind::call;
    if (!in_.at(")")) node.children = expressions();
    if (in_.at("for") || in_.at("where")) {
      in_.fail_expecting("`)`", fmt::format("write `{}(x in D where P: E)`", node.word.text));
    }
    in_.close(opening, ")");
  } else if ((node.word.text == "forall" || node.word.text == "exists") && in_.at("in", 1) &&
             in_.at(Token::Kind::name) && role_of(node.word.text) == Role::none) {
    in_.fail_expecting("`(`", fmt::format("write `{}(x in D: P)`", node.word.text));
  }
  return ending_here(std::move(node));
}

Node Parser::fold(Node node) {
  const Name opening = in_.take();
  const size_t outer = locals_.size();
  node.kind = Node::Kind::fold;
  node.bindings = bindings();
  filter(node);
  in_.expect(":");
  node.children.push_back(expression());
  locals_.resize(outer);
  if (node.word.text == "path") {
    in_.expect(";", "write `path(u, v in D: P; source, target)`");
    node.children.push_back(expression());
    in_.expect(",", "write `path(u, v in D: P; source, target)`");
    node.children.push_back(expression());
  }
  in_.close(opening, ")");
  return ending_here(std::move(node));
}

// Puts the `where` condition, or `true`, first among the children.
void Parser::filter(Node& node) {
  if (in_.at("if") || in_.at("when")) in_.fail_expecting("`where`", "a binder's condition follows `where`");
  Node condition = in_.accept("where") ? expression() : node_at(Node::Kind::name, {"true", node.word.span});
  node.children.insert(node.children.begin(), std::move(condition));
}

Node Parser::bracketed() {
  Node node = node_at(Node::Kind::list, in_.take());
  const bool round = node.word.text == "(";
  const std::string_view closing = round ? ")" : (node.word.text == "[" ? "]" : "}");
  while (!in_.at(closing) || (round && node.children.empty())) {
    Node item = expression();
    if (round && in_.accept("search")) item = window(std::move(item));
    node.children.push_back(std::move(item));
    if (!in_.accept(",")) break;
  }
  if (!round && node.children.size() == 1 && in_.accept("for")) {
    const Nested scope(*this);
    node.kind = Node::Kind::gather;
    node.bindings = bindings();
    filter(node);
  }
  const bool may_select = closing == "}" && node.kind == Node::Kind::list && node.children.size() == 1 &&
                          role_of("set") == Role::none;
  const std::optional<Binding> selected = may_select ? binding_in(node.children[0]) : std::nullopt;
  if (selected && (in_.accept("where") || in_.accept(":"))) {
    const Nested scope(*this);
    for (const Name& name : selected->names) locals_.push_back(name.text);
    node.kind = Node::Kind::gather;
    node.bindings = {*selected};
    node.children = {expression(), node.children[0].children[0]};
    in_.close(node.word, closing);
    Node set = node_over(Node::Kind::call, ending_here(std::move(node)));
    set.word = {"set", set.span};
    return set;
  }
  in_.close(node.word, closing);
  node.span = in_.since(node.span);
  if (!round || node.children.size() > 1) return node;
  node.children[0].span = node.span;
  return std::move(node.children[0]);
}

std::vector<Name> Parser::names(const std::string& what) {
  std::vector<Name> list;
  do {
    list.push_back(in_.expect(Token::Kind::name, what));
  } while (in_.accept(","));
  return list;
}

// Its names stay in `locals_` for the caller to drop.
Binding Parser::binding() {
  Binding result;
  result.together = in_.accept("(");
  result.names = names("a name to bind");
  if (result.together) in_.expect(")");
  result.drawn = in_.accept("from");
  if (!result.drawn && in_.at("subset")) {
    const Name word = in_.take();
    result.domain = node_at(Node::Kind::collections, {"set", word.span});
    in_.accept("of");
    result.domain.children.push_back(expression(Level::range));
    result.domain = ending_here(std::move(result.domain));
  } else {
    if (!result.drawn)
      in_.expect("in", fmt::format("write `{} in D`, with a domain D", result.names.back().text));
    result.domain = domain();
  }
  for (const Name& name : result.names) locals_.push_back(name.text);
  return result;
}

std::vector<Binding> Parser::bindings() {
  std::vector<Binding> list;
  do {
    list.push_back(binding());
    check_binder_count(list);
  } while (in_.accept(","));
  return list;
}

void Parser::check_binder_count(const std::vector<Binding>& list) const {
  size_t count = 0;
  for (const Binding& each : list) count += std::max<size_t>(1, each.names.size());
  if (count > limits::binders) {
    in_.fail(fmt::format("this list is past the limit of {} arguments, indices or binders", limits::binders));
  }
}

}  // namespace pagoda::syntax
