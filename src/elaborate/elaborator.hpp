#pragma once

#include <set>

#include "elaborate/error_list.hpp"
#include "elaborate/files.hpp"
#include "elaborate/terms.hpp"
#include "syntax/parser.hpp"

namespace pagoda::elaborate {

Region any_like(const Region& region);  // the box of all tuples of its type

ExprPtr blank_in(model::Spec& spec, const DomainPtr& domain);  // what a cell holds that is off its board

// Builds one spec, declaration by declaration.
class Elaborator {
 public:
  // What is taken from a file.
  enum class Reading { everything, rules, imported, additions };

  Elaborator();
  explicit Elaborator(const model::Spec& earlier);

  // elaborator.cpp
  // Goes on after an error, and leaves `finish` to throw them all.
  void read(const std::shared_ptr<const Source>& source, Reading reading);
  void replace_hints(size_t claim, const std::shared_ptr<const Source>& source);
  model::SpecPtr finish();
  // holes.cpp
  void fill_hole(size_t index, const std::shared_ptr<const Source>& source);

  // For an editor. After an error the draft has gaps, and is only to be looked at.
  const model::Spec& draft() const { return spec_; }
  Scope& scope() { return terms_.scope; }
  const Buffers* buffers = nullptr;

 private:
  // elaborator.cpp
  syntax::Parser parser_for(const std::shared_ptr<const Source>& source);
  void declare_region(const syntax::Name& name, const RegionPtr& region);
  void restore_regions();
  void begin(const std::shared_ptr<const Source>& source, const syntax::Declaration& game);
  void read_declarations(const std::shared_ptr<const Source>& source, Reading reading);
  void declare(const syntax::Declaration& written);
  std::shared_ptr<const Source> open_beside(const syntax::Name& path);
  void import(const syntax::Name& path);
  void import_library(const syntax::Name& name);
  bool rules_read_turn();

  // recovery.cpp
  bool attempt(const std::function<void()>& work);
  void declare_or_spoil(const syntax::Declaration& written);
  void spoil(const syntax::Declaration& written);

  // declarations.cpp
  void parameter(const syntax::Declaration& written);
  void constant(const syntax::Declaration& written);
  void table(const syntax::Node& node, size_t depth, model::Constant& result);
  void enumeration(const syntax::Declaration& written);
  void declare_members(size_t enumeration, const std::vector<syntax::Name>& members);
  void players(const syntax::Declaration& written);
  void type(const syntax::Declaration& written);
  void shape(const syntax::Declaration& written);
  bool tuple_bag(const syntax::Declaration& written);
  void check_index(const Domain& domain) const;
  void variable(const syntax::Declaration& written);
  void definition(const syntax::Declaration& written);
  void move(const syntax::Declaration& written);
  void ending(const syntax::Declaration& written);
  void show(const syntax::Declaration& written);
  void search_depth(const syntax::Declaration& written);
  ExprPtr condition(const std::optional<syntax::Node>& node, Place place);
  Type plain_type(const syntax::Node& node);
  size_t player(const syntax::Name& name);

  // array_parameters.cpp
  void array_parameter(const syntax::Declaration& written);
  void add_array_parameter(model::Parameter result, const ExprPtr& is_on_board, const Span& domain);

  // compound_names.cpp
  void declare_view(const syntax::Name& name, const model::View& view, const DomainPtr& sizes = nullptr);
  void restore_views();
  Compound declared_compound(const syntax::Name& name, const Node& domain, const Bound& indices);
  std::optional<Compound> stated_compound(const syntax::Declaration& written);
  bool compound_type(const syntax::Declaration& written);
  void declare_board(const syntax::Name& name, const Region& board);
  void add_cells_of(const syntax::Declaration& written, const Compound& compound, Bound own);
  bool compound_parameter(const syntax::Declaration& written);
  Tuple tuple_result(const syntax::Declaration& written, const std::optional<Compound>& stated);
  RegionPtr set_result(const syntax::Declaration& written, const std::optional<Compound>& stated, Lets& lets);
  Permutation permutation_result(const syntax::Declaration& written, const std::optional<Compound>& stated);
  std::optional<model::View::Kind> kind_of_result(const syntax::Declaration& written,
                                                  const std::optional<Compound>& stated);
  bool compound_constant(const syntax::Declaration& written);
  void declare_recursive(const syntax::Declaration& written, const Compound& result);
  std::optional<model::View> compound_result(const syntax::Declaration& written, size_t index,
                                             const std::optional<Compound>& stated, const ExprPtr& check);

  // compound_variables.cpp
  void add_boards(const std::vector<Binder>& binders, const Bound& bound);
  void limit_starts(size_t variable, const ExprPtr& condition);
  void add_variable(model::Variable variable, const Bound& bound);
  void check_start(model::Variable& variable, const Bound& bound, const ExprPtr& check);
  void add_check(const std::string& name, const ExprPtr& check);
  void add_typing(const syntax::Declaration& written, size_t variable, const std::string& suffix,
                  const ExprPtr& condition);
  bool compound_variable(const syntax::Declaration& written);
  model::View tuple_variable(const syntax::Declaration& written, const Bound& bound, const Region& domain);
  model::View set_variable(const syntax::Declaration& written, const Bound& own, const Compound& compound);
  model::View permutation_variable(const syntax::Declaration& written, const Bound& own,
                                   const DomainPtr& items);

  // costs.cpp
  void require_cost(model::Move& move);

  // claims.cpp
  static model::Verdict expectation(const syntax::Name& word);
  void strategy(const syntax::Declaration& written);
  model::MovePattern pattern(const syntax::Pattern& written);
  model::MoveCall move_call(const syntax::Node& node);
  void claim(const syntax::Declaration& written);
  void well_formed(const syntax::Declaration& written);
  void form(const syntax::Claim& written, model::Claim& result);
  ExprPtr subject(const syntax::Node& node, model::Form form);
  model::Hints hints(const syntax::Claim& written, const model::Claim& claim);
  size_t strategy_for(const syntax::Name& name, const model::Claim& claim) const;
  void check_fits_game(const model::Claim& claim) const;

  // scores.cpp
  void payoff(const syntax::Declaration& written);
  void finish_scores();
  void end_by_payoff();

  // plans.cpp
  void plan(const syntax::Declaration& written);
  Binder bind_moves(const Span& span);
  model::Script script(const std::vector<syntax::PlanStep>& written);
  model::PlanStep plan_call(const syntax::Node& node);
  model::Script plan_loop(const syntax::PlanStep& written);
  void way_to_goal(const std::vector<syntax::PlanStep>& written, model::Hints& result);
  // lemmas.cpp
  void lemma(const syntax::Declaration& written);
  void use_instances(const syntax::Claim& written, model::Claim& result);

  // holes.cpp
  void form_or_question(syntax::Claim written, model::Claim& result);
  ExprPtr ending_equation(const model::Claim& claim, const syntax::Node& answer);

  // isomorphism.cpp
  void isomorphism(const syntax::Claim& written, model::Claim& result);

  // stealing.cpp
  model::Stealing stealing(const syntax::Stealing& written, const model::Claim& claim);
  model::Mapping mapping(const syntax::Mapping& written, const model::Spec& other);
  Type counterpart(const Type& type, const model::Spec& other, const Span& span);

  model::Spec spec_;
  Terms terms_{spec_};
  Namespace moves_{"move"};
  Namespace plans_{"plan"};
  Namespace strategies_{"strategy"};
  Namespace claims_{"claim"};
  std::vector<ExprPtr> start_limits_;  // the start conditions that come from domains
  std::set<size_t> limited_;           // the variables whose starting values hang on those
  ErrorList errors_;
  std::map<std::string, syntax::Role> broken_roles_;
  bool lacks_rules_ = false;  // an error has cost a payoff, the players or a whole file
  bool well_formed_stated_ = false;
  bool payoff_stated_ = false;  // here, and not in the spec that this one adds to
  std::vector<std::pair<std::string, std::string>> open_files_;  // each one's identity and its path as shown
  std::set<std::string> imported_;
  std::shared_ptr<size_t> files_read_ = std::make_shared<size_t>(0);
};

}  // namespace pagoda::elaborate
