#pragma once

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "model/inspect.hpp"
#include "native/circuit/circuit.hpp"
#include "native/lower/cells.hpp"

namespace pagoda::native {

// An expression as a circuit; a bag is a sorted list. `trouble` holds at least wherever the interpreter would
// fault, and wherever a machine integer would not do; elsewhere `value` is right.
struct Term {
  Id value = Circuit::no;
  Id trouble = Circuit::no;
};

// Within a move, a bag or a sequence is stored whole: a list, at the address of its size.
struct Write {
  size_t array = 0;
  Id address = 0;
  Id value = 0;
  friend auto operator<=>(const Write&, const Write&) = default;
};

// A state as the rules see it: a packed one, and the stores made since, in order.
struct Frame {
  bool next = false;
  View view = View::inner;
  std::vector<Write> writes = {};
  bool noted = false;  // the cells' ranges grow to hold these stores, so none needs a check
  friend auto operator<=>(const Frame&, const Frame&) = default;
};

// The values of a binder: that entry of `values` or of `list` if there is one, else the counter itself, for
// each counter from low to high for which `filter`, if there is one, holds it.
struct Choices {
  Id low = Circuit::yes;
  Id high = Circuit::no;
  model::Values values = {};
  const model::Domain* filter = nullptr;
  std::optional<Id> list = {};
};

// Turns expressions into circuits, for one instance.
class Lowerer {
 public:
  Lowerer(Circuit& circuit, Cells& cells, const Starts& starts, model::Interpreter& interpreter,
          const Tuning& tuning);

  Circuit& circuit;
  Cells& cells;
  model::Interpreter& interpreter;
  const Tuning& tuning;
  Frame now;
  Frame next = {true, View::outer};
  size_t level = 0;      // how many loops are open
  uint64_t lowered = 0;  // expressions, since `forget`

  // What is lowered after the cells' ranges change must not reuse what came before.
  void forget();
  void spend(uint64_t effort);
  void bind(const model::Binder& binder, Id value) {
    slots_[binder.slot] = opened(binder.domain->type, value);
  }

  // Those that return an Id add their trouble to the innermost `gather`.
  Term gather(const std::function<Id()>& lower);
  Term term(const model::Expr& expr);
  Id value(const model::Expr& expr);
  std::vector<Id> values(const std::vector<model::ExprPtr>& exprs);
  void fault_unless(Id condition);
  Id checked(Kind kind, Id a, Id b);  // with trouble where the result saturates

  // domains.cpp
  Id contains(const model::Domain& domain, Id value);
  Id contains(const model::Extent& extent, Id value);
  // Whether it reads no state and only known binders. If so, the interpreter is given their values.
  bool settle(const model::Domain& domain);
  Choices choices(const model::Domain& domain);
  Choices choices(const model::Extent& extent);
  Choices choices(model::Values listed);  // in this order, with any repeats
  Choices items_of(Id list);
  Range counters(const Choices& choices) const;
  Id chosen(const Choices& choices, Id counter);
  Id admitted(const Choices& choices, Id counter);  // for a counter that may be outside the bounds

  // collections.cpp
  Id opened(const model::Type& type, Id value);  // the list, if the value is a handle
  Id boxed(Id value);                            // the reverse
  Id list_of(std::vector<Id> items);
  Id same(Id a, Id b);
  Id distinct(Id sorted, const std::function<Id(Id item)>& kept);
  Id every_item(Id list, const std::function<Id(Id item)>& holds);
  Id filtered(Id list, const std::function<Id(Id place)>& kept);

  // access.cpp
  void require_cell(size_t variable, const std::vector<Id>& subscripts);
  Id in_box(size_t array, const std::vector<Id>& subscripts);
  Id address(size_t array, const std::vector<Id>& subscripts);
  Id load(const Frame& frame, size_t array, Id address);
  Id load_cell(const Frame& frame, size_t array, Id address);        // as packed, before the frame's stores
  Id slot_values(size_t array, Id list);                             // its items, or its tokens
  std::vector<Write> cell_writes(const std::vector<Write>& writes);  // with each list as a size and slots
  Id turn(const Frame& frame);

  // Lowers the body of a function, which sees its caller's states and nothing else of it.
  Term function_body(const std::function<Id()>& lower);

 private:
  using Signature = std::tuple<size_t, View, std::vector<Range>>;

  Id lower(const model::Expr& expr);
  Id lower_logic(const model::Expr& expr);
  Id lower_arithmetic(Kind kind, Id a, Id b);
  Id when(Id condition, const model::Expr& expr);
  Id constant_entry(const model::Expr& expr);
  Id parameter_cell(const model::Expr& expr);
  Id place_in(const model::Extent& extent, Id element);
  Id read(const model::Expr& expr);
  Id load_list(const Frame& frame, size_t array, Id address);
  Id slot_address(size_t array, Id address, int64_t slot);

  Id lower_collection(const model::Expr& expr);
  Id collect(const model::Expr& expr, size_t binder);
  Id some_place(Id list, const std::function<Id(Id place)>& holds);
  Id entry(const model::Values& entries, Id position);

  std::vector<Id> shifted_numerals(Id number, Id base);
  Id digits(Id number, Id base);
  Id reversal(Id number, Id base);

  Id call(const model::Expr& expr);
  std::optional<Term> inlined(size_t definition, const std::vector<Id>& arguments);
  Term function_for(size_t definition, const std::vector<Id>& arguments);
  Id invoke(const Term& body, const Frame& frame, const std::vector<Id>& arguments);
  Id materialise(const Frame& frame);
  Id stuck(const model::Expr& expr);

  // remembered.cpp
  struct Remembered {
    Id body = Circuit::no;  // it gives -saturation for trouble
    Range results;
  };
  struct Recursion {
    size_t definition = 0;
    std::optional<Id> measure = {};
    Id reached = Circuit::yes;  // holds wherever the expression at hand is evaluated
  };
  bool is_remembered(const model::Definition& definition);
  bool recurs(const model::Expr& expr);
  Id call_remembered(const model::Expr& expr);
  Id recur(const model::Definition& definition, const std::vector<Id>& arguments);
  Remembered remembered(size_t index);
  Range passed_range(const model::Domain& domain);
  Range passed_range(const model::Type& type);

  struct Folded;
  Id fold(const model::Expr& expr);
  Folded fold_from(const model::Expr& expr, size_t binder);
  Folded fold_term(const model::Expr& expr);
  std::optional<Folded> fold_unrolled(const model::Expr& expr, size_t binder, const Choices& choices);
  Folded fold_looped(const model::Expr& expr, size_t binder, const Choices& choices);
  Folded fold_together(model::Fold fold, const std::vector<Folded>& parts);
  model::Extent possible_values(const model::Domain& domain);  // of one that is not settled
  Id path(const model::Expr& expr);

  struct Inputs;
  bool is_native(const model::Expr& expr);
  bool prefers_table(const model::Expr& expr);
  std::optional<Id> tabulate(const model::Expr& expr);  // none if it has no table, or too large a one
  bool find_inputs(const model::ExprPtr& expr, Inputs& inputs);
  std::optional<model::Value> table_entry(const model::Expr& expr, const Inputs& inputs,
                                          const std::vector<int64_t>& values);

  const model::Reads& reads(const model::Expr& expr);
  const model::Spec& spec() const { return interpreter.spec(); }

  const Starts& starts_;
  uint64_t effort_ = 0;
  std::vector<Id> slots_;
  std::vector<Id> troubles_;
  std::unordered_map<const void*, model::Reads> reads_;
  std::set<const model::Binder*> too_large_;  // to unroll
  std::set<std::tuple<size_t, bool, bool>> not_inlined_;
  std::map<std::tuple<size_t, Frame, std::vector<Id>>, Term> inlined_;
  std::map<Signature, Term> functions_;
  std::map<std::pair<size_t, View>, Remembered> remembered_;
  std::optional<Recursion> recursion_;  // the def whose body is being lowered, if it may call itself
  bool in_hop_ = false;
  std::map<size_t, int> versions_;  // of each def, as a function
  std::map<std::pair<const model::Expr*, std::vector<int64_t>>, std::optional<model::Value>> entries_;
};

}  // namespace pagoda::native
