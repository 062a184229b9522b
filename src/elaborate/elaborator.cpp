#include "elaborate/elaborator.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/inspect.hpp"
#include "syntax/limits.hpp"

namespace pagoda::elaborate {
namespace {

using Declared = syntax::Declaration::Kind;

// What the elaborator adds to a spec has a name that no spec can write.
bool is_hidden(const std::string& name) { return name.find('.') != std::string::npos; }

void add_region(Scope& scope, const syntax::Name& name, const RegionPtr& region) {
  const ExprPtr& copies = region->copies;
  scope.declare(name, copies ? Symbol::Kind::variable : Symbol::Kind::region, copies ? copies->index : 0,
                nullptr, region);
}

bool is_taken(Declared kind, Elaborator::Reading reading) {
  if (kind == Declared::claim && reading == Elaborator::Reading::imported) return false;
  if (kind == Declared::lemma) return reading != Elaborator::Reading::rules;
  return reading != Elaborator::Reading::rules || (kind != Declared::claim && kind != Declared::strategy);
}

bool leaves_game_alone(Declared kind) {
  return kind == Declared::constant || kind == Declared::definition || kind == Declared::strategy ||
         kind == Declared::claim;
}

template <typename Named>
void declare_all(Scope& scope, const std::vector<Named>& list, Symbol::Kind kind) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (!is_hidden(list[i].name) && scope.find(list[i].name) == nullptr)
      scope.declare({list[i].name, list[i].span}, kind, i);
  }
}

template <typename Named>
void declare_all(Namespace& names, const std::vector<Named>& list) {
  for (size_t i = 0; i < list.size(); ++i) names.declare({list[i].name, list[i].span}, i);
}

}  // namespace

Elaborator::Elaborator() = default;

Elaborator::Elaborator(const model::Spec& earlier) : spec_(earlier), well_formed_stated_(true) {
  Scope& scope = terms_.scope;
  restore_regions();
  restore_views();
  declare_all(scope, spec_.parameters, Symbol::Kind::parameter);
  declare_all(scope, spec_.constants, Symbol::Kind::constant);
  declare_all(scope, spec_.variables, Symbol::Kind::variable);
  declare_all(scope, spec_.definitions, Symbol::Kind::definition);
  declare_all(scope, spec_.types, Symbol::Kind::type);
  for (size_t i = 0; i < spec_.enumerations.size(); ++i) {
    const model::Enumeration& enumeration = spec_.enumerations[i];
    if (is_hidden(enumeration.name)) continue;
    if (i != spec_.players) scope.declare({enumeration.name, {}}, Symbol::Kind::enumeration, i);
    std::vector<syntax::Name> members;
    for (const std::string& member : enumeration.members) members.push_back({member, {}});
    declare_members(i, members);
  }
  declare_all(moves_, spec_.moves);
  declare_all(plans_, spec_.plans);
  declare_all(strategies_, spec_.strategies);
  declare_all(claims_, spec_.claims);
}

// The IR has no tuples, so each side is kept as a type called "NAME.", from which the region can be restored.
void Elaborator::declare_region(const syntax::Name& name, const RegionPtr& region) {
  add_region(terms_.scope, name, region);
  for (const DomainPtr& side : region->sides) spec_.types.push_back({name.text + ".", side, name.span});
}

void Elaborator::restore_regions() {
  std::map<std::string, std::vector<DomainPtr>> sides;
  for (const model::NamedDomain& type : spec_.types) {
    if (is_hidden(type.name)) sides[type.name.substr(0, type.name.size() - 1)].push_back(type.domain);
  }
  for (size_t i = 0; i < spec_.constants.size(); ++i) {
    const model::Constant& table = spec_.constants[i];
    if (sides.erase(table.name) > 0)
      add_region(terms_.scope, {table.name, table.span}, table_region(spec_, i));
  }
  for (size_t i = 0; i < spec_.variables.size(); ++i) {
    const model::Variable& bag = spec_.variables[i];
    if (auto entry = sides.extract(bag.name))
      add_region(terms_.scope, {bag.name, bag.span}, bag_region(entry.mapped(), i, bag.span));
  }
  for (const auto& [name, box] : sides) add_region(terms_.scope, {name, {}}, box_region(box));
}

syntax::Parser Elaborator::parser_for(const std::shared_ptr<const Source>& source) {
  return {source, [this](const std::string& name) {
            const Symbol* symbol = terms_.scope.peek(name);
            if (symbol == nullptr) {
              const bool built_in = name == "bool" || name == "int" || name == "real" || name == "Player";
              return built_in ? syntax::Role::domain : syntax::Role::none;
            }
            if (symbol->kind == Symbol::Kind::broken) return broken_roles_[name];
            if (symbol->kind == Symbol::Kind::type || symbol->kind == Symbol::Kind::enumeration ||
                symbol->kind == Symbol::Kind::region)
              return syntax::Role::domain;
            return symbol->kind == Symbol::Kind::member && symbol->index == spec_.players
                       ? syntax::Role::player
                       : syntax::Role::value;
          }};
}

void Elaborator::read(const std::shared_ptr<const Source>& source, Reading reading) {
  open_files_.emplace_back(identity_of(source->path), source->path);
  errors_.enter(source, reading == Reading::everything);
  if (!attempt([&] { read_declarations(source, reading); })) errors_.stop();
  open_files_.pop_back();
}

void Elaborator::read_declarations(const std::shared_ptr<const Source>& source, Reading reading) {
  syntax::Parser parser = parser_for(source);
  std::optional<syntax::Declaration> written = parser.next_despite_errors();
  bool has_game = reading == Reading::additions;
  if (!has_game) {
    has_game = written && written->kind == Declared::game;
    if (!has_game && (!written || !written->is_broken)) {
      errors_.add({{written ? written->span : Span{source, 0, 0},
                    written ? "a spec starts with `game NAME`" : "the spec is empty",
                    "put a line such as `game Nim` first"}});
    }
    if (reading != Reading::imported) begin(source, has_game ? *written : syntax::Declaration());
    if (has_game && written->errors.empty() && !written->is_broken) written = parser.next_despite_errors();
  }
  for (; written && !errors_.has_stopped(); written = parser.next_despite_errors()) {
    errors_.reach(written->span);
    if (written->is_broken || !written->errors.empty()) errors_.add(written->errors);
    if (reading == Reading::additions && !written->is_broken && !leaves_game_alone(written->kind)) {
      fail(written->span, "only a const, def, strategy or claim can be added to a spec");
    }
    if (reading == Reading::additions && written->claim.other)
      fail(written->span, "a claim that is added to a spec cannot read another file");
    if (written->kind == Declared::game && !std::exchange(has_game, true))
      continue;  // out of place, as was said
    if (is_taken(written->kind, reading)) declare_or_spoil(*written);
  }
}

void Elaborator::begin(const std::shared_ptr<const Source>& source, const syntax::Declaration& game) {
  spec_.name = game.name.text;
  spec_.source = source;
  model::Claim& claim = spec_.claims.emplace_back();
  claim.name = "well_formed";
  claim.expected = model::Verdict::checked;
  claim.span = game.span;
  claim.statement = {source, game.span.begin, game.span.begin};
  claims_.declare({claim.name, {}}, 0);
}

void Elaborator::declare(const syntax::Declaration& written) {
  const bool of_value = written.kind == Declared::constant || written.kind == Declared::definition ||
                        written.kind == Declared::variable || written.kind == Declared::parameter;
  terms_.declaring = of_value ? written.name.text : "";
  switch (written.kind) {
    case Declared::game: fail(written.span, "a file holds one game", "put the second in a file of its own");
    case Declared::import: import(written.name); break;
    case Declared::parameter: parameter(written); break;
    case Declared::assume:
      spec_.assumptions.push_back(condition(written.condition, {access::none, "`assume`"}));
      break;
    case Declared::constant: constant(written); break;
    case Declared::enumeration: enumeration(written); break;
    case Declared::type: type(written); break;
    case Declared::shape: shape(written); break;
    case Declared::variable: variable(written); break;
    case Declared::init:
      spec_.start_conditions.push_back(condition(written.condition, {access::rules, "`init`"}));
      break;
    case Declared::definition: definition(written); break;
    case Declared::move: move(written); break;
    case Declared::plan: plan(written); break;
    case Declared::players: players(written); break;
    case Declared::end_rule:
    case Declared::stuck_rule: ending(written); break;
    case Declared::payoff: payoff(written); break;
    case Declared::show: show(written); break;
    case Declared::search_depth: search_depth(written); break;
    case Declared::strategy: strategy(written); break;
    case Declared::claim: claim(written); break;
    case Declared::lemma: lemma(written); break;
    case Declared::library: import_library(written.name); break;
  }
}

std::shared_ptr<const Source> Elaborator::open_beside(const syntax::Name& path) {
  if (++*files_read_ > syntax::limits::files) {
    fail(path.span, fmt::format("this is past the limit of {} files for one spec", syntax::limits::files));
  }
  return source_beside(path, buffers);
}

void Elaborator::import(const syntax::Name& path) {
  const std::shared_ptr<const Source> source = open_beside(path);
  const std::string identity = identity_of(source->path);
  std::string cycle;
  for (const auto& [open, shown] : open_files_) {
    if (open == identity || !cycle.empty()) cycle += shown + " -> ";
  }
  if (!cycle.empty()) fail(path.span, "these imports go round in a circle: " + cycle + source->path);
  if (imported_.insert(identity).second) read(source, Reading::imported);
}

void Elaborator::import_library(const syntax::Name& name) {
  const std::shared_ptr<const Source> source = library_source(name);
  if (imported_.insert(source->path).second) read(source, Reading::imported);
}

void Elaborator::replace_hints(size_t claim, const std::shared_ptr<const Source>& source) {
  const syntax::Claim written = parser_for(source).hints();
  model::Claim& target = spec_.claims.at(claim);
  const model::Hints given = std::exchange(target.hints, hints(written, target));
  target.hints.plan = given.plan;
  if (row_of(target.form).about == model::FormRow::About::plays) target.hints.strategy = given.strategy;
  if (!written.strategy) return;
  const size_t strategy = strategy_for(*written.strategy, target);
  if (!target.strategy && !spec_.strategies[strategy].memory.empty())
    fail(written.strategy->span, "a strategy with variables cannot be a hint");
  if (!target.strategy) target.hints.strategy = strategy;
  if (target.strategy && target.strategy != strategy)
    fail(written.strategy->span, "the claim names another strategy");
}

// Windows are no part of the rules, so what they read does not count.
bool Elaborator::rules_read_turn() {
  bool found = false;
  const auto look = [&](const ExprPtr& expr) {
    found = found ||
            ((terms_.footprints.of(expr).reads & access::turn) != 0 && model::reads_of(spec_, expr).turn);
  };
  std::ranges::for_each(spec_.start_conditions, look);
  for (const model::EndRule& rule : spec_.end_rules) look(rule.condition);
  for (const model::StuckRule& rule : spec_.stuck_rules) look(rule.condition);
  for (const model::Move& move : spec_.moves) {
    terms_.footprints.of(move.body);
    for (const Binder& argument : move.arguments) model::for_each_child(*argument.domain, look);
    look(move.guard);
    model::for_each_child(move.body, look);
  }
  return found;
}

model::SpecPtr Elaborator::finish() {
  const bool is_whole = !lacks_rules_ && !errors_.has_stopped() && attempt([&] { finish_scores(); });
  bool reads_turn = false;
  if (is_whole) attempt([&] { reads_turn = rules_read_turn(); });
  spec_.impartial =
      spec_.players && !reads_turn && !spec_.payoff &&
      std::ranges::none_of(spec_.moves, [](const auto& move) { return move.player.has_value(); }) &&
      std::ranges::none_of(spec_.end_rules, [](const auto& rule) { return rule.winner.has_value(); });
  for (const model::Claim& claim : spec_.claims) {
    if (is_whole) attempt([&] { check_fits_game(claim); });
  }
  errors_.conclude(buffers);
  return std::make_shared<const model::Spec>(std::move(spec_));
}

}  // namespace pagoda::elaborate
