#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/forms.hpp"
#include "support/source.hpp"

// A spec as it is written, before names and types mean anything.
namespace pagoda::syntax {

struct Name {
  std::string text;
  Span span;
};

struct Binding;

// An expression or a domain: only the names in it can tell which.
struct Node {
  enum class Kind {
    number,       // word
    text,         // word
    name,         // word, primed; also `true`, `false` and `stuck`
    call,         // word(children), primed
    index,        // children[0][the other children]
    prefix,       // word is `not` or `-`
    chain,        // children with `operators` of one precedence between them
    comparison,   // likewise, but each operator compares its two neighbours
    member,       // children[0] in children[1]; word is `in` or `not in`
    conditional,  // if, then, else
    fold,         // word(bindings where children[0]: children[1], then the ends of a `path`)
    gather,       // word is `{` or `[`: children[1] for bindings where children[0]
    list,         // word is `{`, `[` or `(`: the children
    range,        // children[0]..children[1], which may be missing
    window,       // children[0] search children[1]
    collections,  // word is `bag` or `seq`: of children[0]
  };
  Kind kind = Kind::name;
  Name word;
  bool primed = false;
  std::vector<Node> children;
  std::vector<Name> operators;
  std::vector<Binding> bindings;
  Span span;
};

// `x, y in D`, `(x, y) in D`, `a, b from B`, or a bare domain with no names.
struct Binding {
  std::vector<Name> names;
  bool together = false;  // the names are in parentheses
  bool drawn = false;     // `from`
  Node domain;
};

struct Statement {
  enum class Kind { assign, let, branch, loop, require, again };
  Kind kind = Kind::assign;
  Name word;  // the operator of `assign`, or the name of `let`
  std::vector<Node> targets;
  std::vector<Node> values;  // the condition of `branch` and `require`, the `where` of `loop`
  std::vector<Binding> bindings;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  Span span;
  bool is_broken = false;  // by a syntax error; then it is a `let` of the `targets`, and has nothing else
};

// `m(x, y)` after `after`.
struct Pattern {
  Name move;
  std::vector<Name> arguments;
};

struct StrategyRule {
  std::optional<Pattern> after;
  std::optional<Node> condition;
  Node play;  // a name or a call
  bool is_pair = false;
  std::vector<Statement> stores;
  Span span;
};

struct PlanStep {
  enum class Kind { call, let, branch, loop, repeat };
  Kind kind = Kind::call;
  Name word;                  // the name of `let`; `for` or `while`
  std::optional<Node> value;  // the call, the value of `let`, a condition, or the `where` of `loop`
  std::vector<Binding> bindings;
  std::optional<Node> keeping;
  std::vector<Node> measure;
  std::vector<PlanStep> body;
  std::vector<PlanStep> otherwise;
  Span span;
  bool is_broken = false;  // by a syntax error; then it is a `let` of the `word`, and has nothing else
};

struct Plan {
  std::vector<Node> measure;
  std::optional<Node> needs;
  std::optional<Node> gives;
  std::optional<Node> takes;
  bool takes_at_most = false;
  Span takes_span;
  std::vector<PlanStep> body;
};

struct Mapping {
  Name target;
  std::vector<Name> indices;
  Node value;
};

struct Stealing {
  Name word;
  std::optional<Node> opening;
  std::optional<Node> relation;
};

struct Claim {
  model::Form kind = model::Form::well_formed;
  Name form;  // its first word; `wins` or `loses` after a player; empty for `claim well_formed`
  std::optional<Node> restriction;
  std::optional<Node> subject;
  std::optional<Node> from;
  std::optional<Node> count;
  bool count_is_exact = false;
  std::optional<Node> exactly_when;
  std::optional<Pattern> after;
  std::vector<PlanStep> line;
  std::vector<PlanStep> way;  // `with` in `reachable`
  std::optional<Name> strategy;
  std::optional<Node> keeping;
  std::vector<Node> measure;
  std::vector<Name> lemmas;
  std::vector<Node> instances;  // the calls after `using`
  std::optional<Name> expected;
  std::optional<Name> player;
  std::optional<Name> other;
  std::vector<Mapping> mappings;
  std::optional<Stealing> stealing;
  Span statement;
};

// Each kind uses the parts that its grammar has.
struct Declaration {
  enum class Kind {
    game,
    import,
    parameter,
    assume,
    constant,
    enumeration,
    type,
    shape,
    variable,
    init,
    definition,
    move,
    players,
    end_rule,
    stuck_rule,
    payoff,
    show,
    search_depth,
    plan,
    strategy,
    claim,
    lemma,    // `bindings`, `condition` and `claim`
    library,  // `import NAME`
  };
  Kind kind = Kind::game;
  Name name;                  // also the path of `import`, and the outcome of `stuck`
  std::vector<Name> members;  // also the rows of `shape`
  std::vector<Binding> bindings;
  std::optional<Node> domain;
  std::optional<Node> value;
  std::optional<Node> condition;
  std::optional<Node> measure;
  std::optional<Node> cost;
  std::optional<Name> player;
  std::vector<Statement> body;
  Plan plan;
  std::vector<StrategyRule> rules;
  std::vector<Declaration> memory;  // a strategy's variables
  Claim claim;
  Span span;

  // Its syntax errors. Unless it is broken, they cost it only the statements, steps or rules that hold them.
  std::vector<Diagnostic> errors;
  std::vector<std::string> passed_over;  // the undeclared names in a broken one, any of which it may declare
  bool is_broken = false;  // then only `kind`, `name`, `members` and `span` count, and they are guesses
};

}  // namespace pagoda::syntax
