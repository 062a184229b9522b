#pragma once

#include <map>
#include <set>
#include <span>

#include "elaborate/footprint.hpp"
#include "elaborate/permutations.hpp"
#include "elaborate/scope.hpp"
#include "elaborate/typing.hpp"

namespace pagoda::elaborate {

// The arguments of one piece of sugar. Sugar is written out as many uses of each argument, or none, so
// without these an argument could be read in another state than where it stands, or have its fault skipped.
class Lets {
 public:
  // `binds` says that the uses may be read later: under `start(...)`, or in another round of a loop.
  // `outer` has the binders that an argument may read.
  Lets(model::Spec& spec, Footprints& footprints, const std::map<size_t, Binder>& outer, bool binds)
      : spec_(spec), footprints_(footprints), outer_(outer), binds_(binds) {}

  // What each use is to read.
  ExprPtr take(const ExprPtr& argument);
  DomainPtr take(const DomainPtr& domain);
  void require(const ExprPtr& operand);  // only for its faults

  // They go just before the binders that the sugar gives.
  const std::vector<Binder>& binders() const { return binders_; }
  // `body`, once each argument has been evaluated. For uses that are all read in the same state.
  ExprPtr before(const ExprPtr& body) const { return make_after(binders_, body); }
  std::vector<DomainPtr> before(std::vector<DomainPtr> sides) const;  // of a box

 private:
  bool may_fault(const ExprPtr& argument) const;

  model::Spec& spec_;
  Footprints& footprints_;
  const std::map<size_t, Binder>& outer_;
  bool binds_;
  std::vector<Binder> binders_;
};

// Where an expression stands, which settles what it may read.
struct Place {
  Access allowed = access::none;
  const char* description = "";  // "a constant"
};

// What a list of bindings gives: its binders, and any condition that their values must meet besides.
struct Bound {
  std::vector<Binder> binders = {};
  std::vector<ExprPtr> conditions = {};
  std::vector<std::pair<ExprPtr, ExprPtr>> drawn =
      {};                            // each bag that `from` takes from, and what is left of it
  std::vector<ExprPtr> copies = {};  // for each tuple bound in a bag, how often it occurs there
  std::set<ExprPtr> taken = {};      // those of `copies` that `from` takes one from
  model::Block taking = {};          // the statements that do so

  // A declaration binds whole boxes of plain values, unless it says here that it heeds the conditions.
  bool takes_boards = false;
  bool takes_compounds = false;
  std::vector<ExprPtr> of_sets = {};                      // that the bags bound for sets are such sets
  std::vector<std::pair<size_t, RegionPtr>> boards = {};  // those to draw in their own way, by first binder
};

struct TupleBagStart {
  ExprPtr copies;
  ExprPtr check;  // always true, but it faults if a starting tuple is outside the bag's domain
};

enum class Use { quantifier, loop, move, declaration };

// What a spec may use as a value, a function or a domain without declaring it.
const std::vector<std::string>& built_in_names();
// `known` has the names that may have been meant.
Diagnostic unknown_name(const syntax::Name& name, const std::vector<std::string>& known);

bool is_set_operator(const std::string& word);
std::string misfit_argument(const std::string& called);  // the message of that fault
DomainPtr domain_of_items(const model::Spec& spec, const ExprPtr& collection);

// Elaborates expressions, domains and statements against the declarations so far.
class Terms {
 public:
  explicit Terms(model::Spec& spec) : typing(spec), footprints(spec), spec_(spec) {}

  // expressions.cpp
  ExprPtr expression(const syntax::Node& node);
  ExprPtr expression(const syntax::Node& node, const Type& type);
  ExprPtr optional(const std::optional<syntax::Node>& node, const Type& type);
  // Each to the type of its binder. `what` is "the move `m`".
  std::vector<ExprPtr> arguments(const syntax::Node& call, const std::vector<Binder>& binders,
                                 const std::string& what);

  // names.cpp
  Type player_type(const Span& span) const;
  [[noreturn]] void fail_unknown(const syntax::Name& name, const std::vector<std::string>& built_in) const;

  // domains.cpp. Binding puts names in `scope`, within the caller's frame, even if it fails.
  DomainPtr domain(const syntax::Node& node);
  Binder bind(const syntax::Name& name, DomainPtr domain);
  Bound bind(const std::vector<syntax::Binding>& bindings, Use use, Bound bound = {});
  Lets lets_read_at_once();
  void require_distinct(const std::vector<syntax::Name>& names) const;

  // statements.cpp
  model::Block block(const std::vector<syntax::Statement>& statements);

  // tuples.cpp
  RegionPtr region(const syntax::Node& node);  // null unless it is a set or a bag of tuples
  RegionPtr region(const syntax::Node& node, Lets& lets);
  Tuple tuple_in(const Region& region, std::span<const syntax::Node> nodes);
  void count_drawn_cells(size_t count, const Span& span);

  // tuple_bags.cpp
  TupleBagStart starting_copies(const std::string& name, const Region& bag, const Tuple& indices,
                                const syntax::Node& node);

  // makeup.cpp
  Makeup makeup_of(const syntax::Node& node);
  size_t rank_of_items(const syntax::Node& domain);

  // tuple_values.cpp
  Tuple tuple(const syntax::Node& node);
  std::vector<Tuple> tuples_alike(std::span<const syntax::Node> nodes);

  // set_terms.cpp
  RegionPtr set(const syntax::Node& node, Lets& lets);
  RegionPtr set_like(const syntax::Node& node, const RegionPtr& like, Lets& lets);
  static RegionPtr sided(const RegionPtr& set, const Span& span);
  ExprPtr comparable(const syntax::Node& node);
  ExprPtr lies_in(const Region& region, const Tuple& tuple, const Span& span);

  // permutations.cpp
  Permutation permutation(const syntax::Node& node);

  // compounds.cpp
  bool is_compound_domain(const syntax::Node& node) const;  // `set of D` or `permutation of D`
  Compound compound_domain(const syntax::Node& node, Lets& lets);
  DomainPtr values_of(const Compound& compound, bool lists, const Span& span);
  ExprPtr is_value_of(const Compound& compound, const ExprPtr& value);
  void rebind_argument(const syntax::Name& name, const Binder& argument, const Binder& fresh,
                       Substitution& earlier);
  ExprPtr order_of(const syntax::Node& node, const DomainPtr& items);

  // stores.cpp
  std::optional<std::vector<Binder>> let_compound(
      const syntax::Name& name, const std::vector<Node>& parts, const Node& value,
      const std::function<std::optional<std::set<size_t>>()>& stored);

  // permutation_stores.cpp
  void check_permutations(model::Block& body, const Span& span);

  // boards.cpp
  bool is_ring(const syntax::Node& node) const;

  std::map<size_t, StoreLimits> limits;  // by variable
  Scope scope;
  Typing typing;
  Footprints footprints;
  Place place;
  std::string declaring;  // the name being declared, for the message if it is used within itself
  bool has_broken_players = false;
  Type recursive_result;  // of the def whose body is not yet in the spec

 private:
  // expressions.cpp
  Tuple fitted(const syntax::Node& call, Tuple list, const std::vector<Binder>& binders,
               const std::string& what);
  ExprPtr unmeasured(const syntax::Node& node);
  std::vector<ExprPtr> expressions(const std::vector<syntax::Node>& nodes);
  ExprPtr text(const syntax::Name& word);
  ExprPtr chain(const syntax::Node& node);
  ExprPtr comparison(const syntax::Node& node);
  ExprPtr member(const syntax::Node& node);
  ExprPtr conditional(const syntax::Node& node);
  ExprPtr fold(const syntax::Node& node);
  ExprPtr path(const syntax::Node& node);
  ExprPtr list(const syntax::Node& node);

  // names.cpp
  ExprPtr name(const syntax::Node& node);
  ExprPtr built_in_name(const syntax::Node& node);
  ExprPtr constant(const syntax::Node& node, size_t index);
  ExprPtr call(const syntax::Node& node);
  ExprPtr call_definition(const syntax::Node& node, size_t index);
  ExprPtr call_built_in(const syntax::Node& node);
  ExprPtr start(const syntax::Node& node);
  void read_at_start(const syntax::Node& node, const std::function<void()>& elaborate);
  ExprPtr index(const syntax::Node& node);
  ExprPtr cell(const syntax::Node& node, const Symbol& symbol);
  size_t rank_of(const syntax::Node& node) const;
  ExprPtr permitted(const ExprPtr& reference, const syntax::Node& written);

  // array_parameters.cpp
  ExprPtr whole_array(const syntax::Node& node, size_t parameter);

  // domains.cpp
  DomainPtr named_domain(const syntax::Node& node);
  DomainPtr listed_domain(const syntax::Node& node);
  DomainPtr windowed_domain(const syntax::Node& node);
  void bind_one(const syntax::Binding& binding, Use use, Bound& bound);
  void bind_drawn(const syntax::Binding& binding, Bound& bound);
  void bind_values(const syntax::Binding& binding, Use use, Bound& bound);
  Lets lets_for(Use use);
  bool is_bound_as_values(const syntax::Binding& binding, Use use);
  RegionPtr add_lets(const Lets& lets, const RegionPtr& tuples, Use use, Bound& bound);
  void add_binders(const std::vector<Binder>& binders, const ExprPtr& condition, Bound& bound);

  // tuples.cpp
  bool is_tuple(const syntax::Node& node) { return makeup_of(node).is_tuple(); }
  Tuple spread(std::span<const syntax::Node> nodes);  // each tuple among them gives all its parts
  Tuple take_tuple(const syntax::Node& written, Tuple tuple, Lets& lets) const;
  Tuple as_part_of(const syntax::Node& whole, const syntax::Node& written, const Tuple& tuple);
  ExprPtr compare_tuples(const syntax::Node& node);
  ExprPtr tuple_part(const syntax::Node& node);
  RegionPtr grid(const syntax::Node& node, Lets& lets);
  std::vector<shapes::Shape> pieces(const syntax::Node& node);
  bool bind_placements(const syntax::Binding& binding, Use use, Bound& bound);
  Tuple bind_tuple(const std::vector<syntax::Name>& names, const Region& region, Use use, const Span& span,
                   Bound& bound);
  void bind_region(const syntax::Binding& binding, const Region& region, Use use, Bound& bound);

  // tuple_bags.cpp
  void note_copies(const Region& bag, const Tuple& tuple, bool drawn, const Span& span, Bound& bound);
  ExprPtr fold_with_copies(Fold fold, Bound bound, ExprPtr body, const Span& span);
  ExprPtr size_of_region(const syntax::Node& node, const Span& span);  // null unless it is a region
  bool change_tuple_bag(const syntax::Statement& written, model::Block& block);

  // statements.cpp
  void add_statement(std::span<const syntax::Statement> rest, model::Block& result);
  model::Statement statement(const syntax::Statement& written);
  model::Block loop(const syntax::Statement& written);
  model::Block loop_over(std::vector<Binder> binders, const ExprPtr& condition, model::Block body,
                         const Span& span);
  model::Statement assignment(const syntax::Statement& written);
  void store(const ExprPtr& target, ExprPtr value, model::Statement& result);

  // makeup.cpp
  bool is_built_in_call(const syntax::Node& node, std::string_view word) const;
  bool is_plain_domain(const syntax::Node& node) const;  // a range, or the name of a domain of single values
  size_t own_indices(const Symbol& symbol) const;
  Makeup makeup_of_named(const syntax::Node& node);
  Makeup makeup_of_cell(const syntax::Node& node);
  Makeup makeup_of_operand(const syntax::Node& node);
  Makeup makeup_of_chain(const syntax::Node& node);
  Makeup makeup_of_item(const syntax::Node& gather);

  // tuple_values.cpp
  Tuple unmeasured_tuple(const syntax::Node& node);
  ExprPtr part_at(Tuple whole, const ExprPtr& at, const Span& span);
  Tuple named_tuple(const syntax::Node& node);
  Tuple part_by_part(const syntax::Name& op, const Tuple& a, const Tuple& b, const Span& span);
  RegionPtr tuple_sequence(const std::vector<Tuple>& items, const Span& span);
  RegionPtr table_of_tuples(const syntax::Node& node, const Symbol& symbol);

  // set_terms.cpp
  RegionPtr set_expression(const syntax::Node& node, Lets& lets);
  void require_no_item(const syntax::Node& node);
  RegionPtr conformed(const RegionPtr& set, const Region& like, const Span& span);
  void agree(RegionPtr& a, RegionPtr& b, const Span& span);
  RegionPtr set_operation(const syntax::Name& op, RegionPtr a, RegionPtr b, const Span& span);
  void measure(const Region& set, const Span& span);
  RegionPtr set_chain(const syntax::Node& node, Lets& lets);
  RegionPtr conditional_set(const syntax::Node& node, Lets& lets);
  RegionPtr braced_set(const syntax::Node& node, Lets& lets);
  Tuple own_subscripts(const syntax::Node& node, const std::vector<Binder>& indices, Lets& lets);
  RegionPtr named_set(const syntax::Node& node, Lets& lets);
  ExprPtr compare_sets(const syntax::Node& node);
  ExprPtr compare_sets(const std::string& op, const syntax::Node& left, const syntax::Node& right,
                       const Span& span);
  ExprPtr call_on_set(const syntax::Node& node);
  ExprPtr size_of_set(const Region& set, const Span& span);
  ExprPtr single_value(const syntax::Node& node);

  // set_calls.cpp
  bool is_set_argument(const Binder& argument) const;
  bool takes_sets(size_t definition) const;
  Tuple spread_arguments(const syntax::Node& call, const std::vector<Binder>& binders,
                         const std::function<ExprPtr(size_t, const Node&, const RegionPtr&)>& pass);
  ExprPtr set_as_bag(const syntax::Node& node, const RegionPtr& items);
  Substitution given_to(const syntax::Node& call, size_t definition, const std::vector<Binder>& binders,
                        Lets& lets);
  Tuple call_written_out(const syntax::Node& call, size_t first, size_t count);
  RegionPtr call_for_set(const syntax::Node& call, const Symbol& symbol, Lets& lets);

  // permutations.cpp
  ExprPtr part_of_permutation(const syntax::Node& node);
  ExprPtr compare_permutations(const syntax::Node& node);

  // compounds.cpp
  ExprPtr is_in_compound_domain(const syntax::Node& member);
  void bind_compound(const syntax::Name& name, const ExprPtr& value, Compound compound);
  bool bind_compounds(const syntax::Binding& binding, Use use, Bound& bound);
  static void take_from_set(const Region& set, const Tuple& item, const Span& span, Bound& bound);

  // stores.cpp
  std::set<size_t> stored_in(std::span<const syntax::Statement> statements) const;
  bool may_change(const Region& set, const std::optional<std::set<size_t>>& stored, const Span& span);
  RegionPtr snapshot(const Region& set, const std::vector<DomainPtr>& box, Lets& lets, const Span& span);
  RegionPtr kept(const RegionPtr& set, const std::optional<std::set<size_t>>& stored, Lets& lets,
                 const Span& span);
  void store_tuple(const syntax::Statement& written, size_t place, model::Statement& result);
  model::Block checking(const std::string& message, const ExprPtr& condition, const Span& span);
  model::Block check_on_board(const ExprPtr& cell, const Span& span);
  model::Block within_limits(model::Statement statement);
  model::Block stores(const syntax::Statement& written);
  model::Block store_set(const syntax::Statement& written, size_t place, bool overwrites, Lets& lets);
  model::Block change_bag(const ExprPtr& bag, char sign, const RegionPtr& value, const Span& span);
  model::Block change_flags(const ExprPtr& flags, const Region& items, char sign, const Region& value,
                            const Span& span);

  // permutation_stores.cpp
  bool add_pieces(const syntax::Node& value, const ExprPtr& row, std::vector<DomainPtr>& pieces);
  model::Block store_permutation(const syntax::Statement& written, size_t place, Lets& lets);

  // boards.cpp
  RegionPtr built_in_board(const syntax::Node& node, Lets& lets);
  DomainPtr ring(const syntax::Node& node);
  RegionPtr row_of_places(const syntax::Node& node, Lets& lets);

  std::optional<std::set<size_t>> stored_in_loop_;  // the variables; none in a plan, whose moves store in any
  std::set<size_t> rearranged_;                     // the permutations that this move may have broken
  model::Spec& spec_;
  std::unordered_map<std::string, size_t> text_places_;
  std::map<size_t, Binder> binders_;  // all so far, by slot
  size_t drawn_cells_ = 0;
};

}  // namespace pagoda::elaborate
