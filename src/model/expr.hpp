#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/value.hpp"
#include "support/source.hpp"

namespace pagoda::model {

struct Type {
  enum class Kind { boolean, integer, real, enumeration, text, bag, sequence };
  Kind kind = Kind::boolean;
  size_t enumeration = 0;                    // into Spec::enumerations; the players are one
  std::shared_ptr<const Type> element = {};  // of a bag or a sequence

  bool is_collection() const { return kind == Kind::bag || kind == Kind::sequence; }
  friend bool operator==(const Type& a, const Type& b);
};

struct Expr;
struct Domain;
using ExprPtr = std::shared_ptr<const Expr>;
using DomainPtr = std::shared_ptr<const Domain>;

// A set of values. A `type` name is replaced by what it names.
struct Domain {
  enum class Kind {
    whole,        // every value of a bool, int, real or enum type
    range,        // low..high, or low.. where `high` is null
    set,          // {members}; a value given twice is in it once
    collections,  // every bag or sequence whose items are in `element`
    items,        // the items of the bag or sequence `collection`
  };
  Kind kind = Kind::whole;
  Type type;
  ExprPtr low;
  ExprPtr high;
  std::vector<ExprPtr> members;
  DomainPtr element;
  // Binders and `for` visit each item as often as it occurs, in the collection's order. As a move's
  // argument, each distinct item is one move.
  ExprPtr collection;
  // What search explores, or null. For `collections` it holds the sizes to explore.
  DomainPtr window;
  Span span;
};

// A name for a value: a bound variable, an argument or a `let`. No two in a spec share a slot.
struct Binder {
  std::string name;
  size_t slot = 0;   // below Spec::slot_count
  DomainPtr domain;  // may read the binders before it; `whole` or `collections` for a `let` statement
  // A `let` among the binders of a fold: its domain is a set of one member, so it means just what any binder
  // over that set does. The mark lets an engine bind the value directly.
  bool is_let = false;
};

// Operands have the types that the operator needs: the elaborator inserts `to_real`, turns `a > b`
// into `b < a`, and writes chains, `!=` and all other sugar in these terms.
enum class Op {
  literal,    // value
  parameter,  // index
  constant,   // index; a table's operands are its subscripts
  variable,   // index, primed; an array's operands are its subscripts, read before the move
  local,      // index is a slot
  call,       // index into Spec::definitions, primed; the operands are read before the move
  turn,       // primed
  stuck,      // primed
  start,      // its operand, in the first state of the play

  logical_not,
  logical_and,  // `and`, `or`, `implies` and `conditional` evaluate only what they need
  logical_or,
  implies,
  iff,
  conditional,  // if 0 then 1 else 2

  equal,  // on any type
  less,
  less_equal,
  member,  // the operand is in `domain`

  negate,
  add,
  subtract,
  multiply,
  divide,  // on reals
  floor_divide,
  modulo,
  power,  // the exponent is an int
  bitwise_xor,
  absolute,
  minimum,
  maximum,
  gcd,
  floor,
  to_int,  // of a bool
  to_real,

  fold,  // `fold` of operand 1 over the values of `binders` for which operand 0, the `where`, holds
  path,  // binders u and v; operands: the hop condition, the source, the target

  collection,  // the bag or sequence of the operands
  join,        // two bags added, or two sequences one after the other
  remove,      // bag 0 without bag 1; a fault unless 0 holds all of 1
  size,
  item,   // sequence 0 at place 1, from 0; a fault outside it
  slice,  // sequence 0 from place 1 up to, not including, place 2; a fault unless 0 <= 1 <= 2 <= size
};

// `count` has a bool body. `collect` gathers the body's values into a bag or a sequence.
enum class Fold { forall, exists, sum, product, xorsum, minimum, maximum, count, mex, collect };

struct Expr {
  Op op = Op::literal;
  Type type;
  std::vector<ExprPtr> operands;
  Value value;
  size_t index = 0;
  bool primed = false;
  Fold fold = Fold::forall;
  std::vector<Binder> binders;
  DomainPtr domain;
  Span span;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind {
    assign,   // reads the subscripts of all `targets` and all `values`, then stores from left to right
    let,      // binder = value
    branch,   // if value then body else otherwise
    loop,     // for binder: body
    require,  // value
  };
  Kind kind = Kind::assign;
  std::vector<ExprPtr> targets;  // each an Op::variable
  std::vector<ExprPtr> values;
  Binder binder;
  ExprPtr value;
  Block body;
  Block otherwise;
  Span span;
};

}  // namespace pagoda::model
