#include "solution/reasoning/scene.hpp"

#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::solution {
namespace {

ExprPtr without_start(const ExprPtr& expr) {
  return rewritten(expr, [](const ExprPtr& part) {
    return part->op == Op::start ? without_start(part->operands[0]) : nullptr;
  });
}

ExprPtr trend_of(Form form, const ExprPtr& earlier, const ExprPtr& later, bool may_stay) {
  const auto [direction, is_strict] = row_of(form).trend;
  if (direction == 0) return equal(later, earlier);
  const auto below = is_strict && !may_stay ? less : at_most;
  return direction < 0 ? below(later, earlier) : below(earlier, later);
}

bool stores_to(const model::Block& block, const std::set<size_t>& variables) {
  return std::ranges::any_of(block, [&](const model::Statement& statement) {
    return std::ranges::any_of(statement.targets,
                               [&](auto& target) { return variables.contains(target->index); }) ||
           stores_to(statement.body, variables) || stores_to(statement.otherwise, variables);
  });
}

// What a fact about a count or a bag says of the items.
ExprPtr spelled_out(const ExprPtr& formula) {
  if (is_fold(formula, Fold::forall) && formula->operands[1]->op == Op::logical_and &&
      contains(formula->operands[1], is_total)) {
    return all_of(mapped(operands_of(Op::logical_and, formula->operands[1]), [&](const ExprPtr& part) {
      return fold(Fold::forall, formula->binders, formula->operands[0], part);
    }));
  }
  if (formula->op == Op::member && formula->domain->collection &&
      formula->domain->collection->op == Op::remove)
    return member(formula->operands[0], elaborate::items_domain(formula->domain->collection->operands[0]));
  if (formula->op != Op::equal || !is_fold(formula->operands[0], Fold::count)) return nullptr;
  const Expr& count = *formula->operands[0];
  if (value_of(formula->operands[1]) != Number(0)) return nullptr;
  return fold(Fold::forall, count.binders, count.operands[0], negation(count.operands[1]));
}

}  // namespace

Scene::Scene(Desk& desk, rules::Situation situation, bool is_start)
    : desk_(&desk), situation_(std::move(situation)), first_(situation_.frame()), is_start_(is_start) {
  add_domains();
  for (const model::Claim* lemma : desk.lemmas()) add_lemma(*lemma);
  assume_convergence();
}

Scene Scene::at_start(Desk& desk) {
  Scene scene(desk, desk.context().at_start(), true);
  if (desk.spec().players) scene.position_.turn = literal({Type::Kind::enumeration, *desk.spec().players}, 0);
  return scene;
}

Scene Scene::anywhere(Desk& desk, std::optional<size_t> mover) {
  Scene scene(desk, desk.context().anywhere(mover ? logic::boolean(*mover == 1) : logic::Term()), false);
  if (!desk.spec().players) return scene;
  const Type players{Type::Kind::enumeration, *desk.spec().players};
  scene.position_.turn =
      mover ? literal(players, static_cast<int64_t>(*mover)) : elaborate::make(Op::turn, players, {}, {});
  return scene;
}

void Scene::add_domains() {
  const model::Spec& spec = desk_->spec();
  const auto add_domain = [&](const ExprPtr& value, const Binders& indices, const DomainPtr& domain) {
    ExprPtr fits = member(value, domain);
    if (domain->element) {
      const Binder item = algebra().fresh("x", elaborate::items_domain(value));
      fits = fold(Fold::forall, {item}, nullptr, member(local(item), domain->element));
    }
    if (domain->type.kind == Type::Kind::enumeration && domain->kind == Domain::Kind::whole) {
      fits = member(value,
                    elaborate::set_domain(domain->type, algebra().values_of(*domain, SIZE_MAX).value(), {}));
    }
    suggest(before(indices.empty() ? fits : fold(Fold::forall, indices, nullptr, fits)));
  };
  for (size_t i = 0; i < spec.parameters.size(); ++i) {
    const model::Parameter& each = spec.parameters[i];
    const DomainPtr& domain = each.cell ? each.cell : each.domain;
    add_domain(elaborate::make_reference(Op::parameter, domain->type, i, mapped(each.indices, local), {}),
               each.indices, domain);
  }
  for (const ExprPtr& assumption : spec.assumptions) suggest(before(assumption));
  suggest(before(all_of({desk_->claim().restriction})));
  for (const model::Setting& setting : desk_->results().settings) {
    const Type& type = spec.parameters[setting.parameter].domain->type;
    if (setting.items || !model::is_number(type)) continue;
    const ExprPtr value = elaborate::make_reference(Op::parameter, type, setting.parameter, {}, {});
    suggest(all_of({at_most(number(setting.low), value), at_most(value, number(setting.high))}));
  }
  for (size_t i = 0; i < spec.variables.size(); ++i) {
    const model::Variable& each = spec.variables[i];
    const ExprPtr value = variable(spec, i, mapped(each.indices, local));
    if (!is_start_ || !each.initial) add_domain(value, each.indices, each.domain);
    if (!is_start_ && !each.initial && each.indices.empty())
      add_domain(apply(Op::start, {value}), {}, each.domain);
  }
  for (const ExprPtr& condition : spec.start_conditions) {
    const bool lasts = std::ranges::none_of(spec.moves, [&](const model::Move& move) {
      return stores_to(move.body, model::reads_of(spec, condition).variables);
    });
    const bool is_kept = lasts && !is_start_ && !contains(algebra().simplified(condition), Op::turn);
    suggest(before(is_kept ? condition : apply(Op::start, {condition})), "given");
  }
}

void Scene::add_lemma(const model::Claim& lemma) {
  ExprPtr known;
  const ExprPtr& subject = lemma.subject;
  if (lemma.form == Form::always) known = subject;
  if (lemma.form == Form::never) known = negation(algebra().simplified(subject));
  if (lemma.form == Form::initially) known = apply(Op::start, {subject});
  if (lemma.form == Form::greatest) known = at_most(subject, lemma.count);
  if (lemma.form == Form::least) known = at_most(lemma.count, subject);
  if (lemma.form == Form::finally)
    known = implies(elaborate::make(Op::stuck, elaborate::bool_type, {}, {}), subject);
  if (is_about_a_change(lemma.form) && !is_start_) {
    const ExprPtr first = algebra().simplified(apply(Op::start, {subject}));
    const bool is_polynomial = model::is_number(first->type) && first->op != Op::modulo;
    known = trend_of(lemma.form, is_polynomial ? expanded(first) : first, subject, true);
  }
  if (!known) return;
  const ExprPtr scope = before(all_of({lemma.restriction}));
  const Text source =
      is_about_a_change(lemma.form) ? cited(lemma.name) + ", compared with the start" : cited(lemma.name);
  suggest(seems(scope) ? before(known) : implies(scope, before(known)), source);
}

// The proofs of the claim and of its lemmas show that their infinite sums have values.
void Scene::assume_convergence() {
  std::vector<const model::Claim*> claims = desk_->lemmas();
  claims.push_back(&desk_->claim());
  for (const model::Claim* claim : claims) {
    if (!claim->subject || claim->restriction ||
        (!is_about_a_change(claim->form) && claim->form != Form::always))
      continue;
    const logic::Term defined =
        desk_->context().encoder().encode(*claim->subject, situation_.frame()).defined;
    if (defined.has(logic::Op::converges)) situation_ = situation_.assuming(rules::worth_assuming(defined));
  }
}

void Scene::add(const ExprPtr& formula, const Text& source, bool is_checked) {
  for (const ExprPtr& part : operands_of(Op::logical_and, formula)) {
    const auto is_known = [&](const Fact& fact) {
      return fact.formula->op == part->op && same(fact.formula, part);
    };
    if (is_true(part) || std::ranges::any_of(facts_, is_known)) continue;
    facts_.push_back({part, source, {}, std::make_shared<bool>(is_checked), desk_->plainly(part)});
    if (const ExprPtr more = spelled_out(part)) add(more, source, false);
  }
}

void Scene::suggest(const ExprPtr& formula, const Text& source) { add(formula, source, false); }

std::string Scene::free_name(const std::string& wanted) const {
  const auto is_free = [&](const std::string& name) {
    return !name.empty() && !algebra().is_declared(name) &&
           std::ranges::find(locals_, name, &Binder::name) == locals_.end();
  };
  std::string name = wanted;
  for (size_t i = 0; !is_free(name); ++i)
    name = i < 8 ? std::string(1, "uvstpqjk"[i]) : "u" + std::to_string(i - 7);
  return name;
}

Binders Scene::fix(const Binders& binders) {
  Binders fixed;
  Substitution given;
  for (const Binder& binder : binders) {
    const Binder fresh = algebra().fresh(free_name(binder.name), algebra().substituted(binder.domain, given));
    const std::string stem = "@local" + std::to_string(fresh.slot) + ".";
    // An item of a bag knows its place, which makes sums over what is left far easier.
    const auto items = fresh.domain->collection
                           ? desk_->context().encoder().bind({fresh}, frame(), {}, stem).cases
                           : std::vector<encode::Binding>();
    if (items.size() == 1) situation_ = situation_.assuming(items[0].condition);
    first_ =
        first_.with(fresh, items.size() == 1 ? items[0].values[0]
                                             : logic::variable(stem, encode::sort_of(fresh.domain->type)));
    const bool is_enum =
        fresh.domain->type.kind == Type::Kind::enumeration && fresh.domain->kind == Domain::Kind::whole;
    const DomainPtr domain =
        is_enum ? elaborate::set_domain(fresh.domain->type,
                                        algebra().values_of(*fresh.domain, SIZE_MAX).value(), {})
                : fresh.domain;
    const ExprPtr fits = algebra().simplified(member(local(fresh), domain));
    if (items.size() != 1) situation_ = situation_.assuming(encoded(fits));
    add(fits, {}, true);
    if (const ExprPtr& from = fresh.domain->collection)
      suggest(algebra().simplified(less(number(0), apply(Op::size, {from}))),
              desk_->say("{} is there to choose", local(fresh)));
    if (fresh.domain->collection && fresh.domain->type.kind == Type::Kind::enumeration) {
      const Exprs members =
          algebra().values_of(*elaborate::whole_domain(fresh.domain->type, {}), SIZE_MAX).value();
      suggest(member(local(fresh), elaborate::set_domain(fresh.domain->type, members, {})));
    }
    given[binder.slot] = local(fresh);
    fixed.push_back(fresh);
    locals_.push_back(fresh);
  }
  return fixed;
}

Text Scene::assume(const ExprPtr& formula, const Text& source) {
  situation_ = situation_.assuming(encoded(formula));
  add(formula, source, true);
  for (const ExprPtr& part : operands_of(Op::logical_and, formula)) {
    if (is_fold(part, Fold::exists)) return name_witnesses();
  }
  return {};
}

Text Scene::name_witnesses() {
  Texts sentences;
  for (size_t i = 0; i < facts_.size(); ++i) {
    const Fact fact = facts_[i];
    if (!is_fold(fact.formula, Fold::exists) || !add_new(named_, fact.formula)) continue;
    if (!*fact.is_checked && !solver_shows(fact.formula)) continue;
    const Binders witnesses = fix(fact.formula->binders);
    const ExprPtr body =
        algebra().instance(all_of(fact.formula->operands), fact.formula->binders, mapped(witnesses, local));
    situation_ = situation_.assuming(encoded(body));
    add(body, fact.source, true);
    sentences.push_back(desk_->say("Choose {} such that {}{}.", witnesses, body,
                                   fact.source.empty() ? Text() : " (" + fact.source + ")"));
  }
  return joined(sentences, " ");
}

Scene Scene::assuming(const ExprPtr& formula) const {
  Scene narrower = *this;
  narrower.situation_ = situation_.assuming(encoded(formula));
  narrower.add(formula, {}, true);
  return narrower;
}

std::optional<size_t> Scene::first_mover() const {
  const logic::Term& second = first_.now->second;
  return desk_->spec().players && second.is_constant() ? std::optional<size_t>(second.is_true())
                                                       : std::nullopt;
}

ExprPtr Scene::before(const ExprPtr& expr) const {
  Position first;
  if (const auto mover = first_mover())
    first.turn = literal({Type::Kind::enumeration, *desk_->spec().players}, static_cast<int64_t>(*mover));
  const ExprPtr value = value_at(algebra(), first, expr);
  return is_start_ ? algebra().simplified(without_start(algebra().at_start(without_start(value)))) : value;
}

ExprPtr Scene::after(const ExprPtr& expr) const { return before(value_at(algebra(), position_, expr)); }

Effect Scene::effect_of(size_t move, const Exprs& arguments) const {
  Effect effect = play(algebra(), position_, move, arguments);
  effect.legal = before(effect.legal);
  return effect;
}

encode::Frame Scene::frame() const {
  encode::Frame both = first_;
  both.next = situation_.now;
  return both;
}

logic::Term Scene::encoded(const ExprPtr& formula) const {
  return desk_->context().encoder().encode(*formula, frame()).term();
}

encode::Transition Scene::transition(size_t move, const Exprs& arguments) const {
  encode::Encoder& encoder = desk_->context().encoder();
  return encoder.play(situation_.now, move, mapped(arguments, [&](const ExprPtr& each) {
                        return encoder.encode(*each, frame()).value;
                      }));
}

bool Scene::can_make(size_t move, const Exprs& arguments) const {
  return shows(transition(move, arguments).legal, false).has_value();
}

void Scene::make(size_t move, const Exprs& arguments) {
  const Effect effect = effect_of(move, arguments);
  situation_ = desk_->context().after(situation_, transition(move, arguments));
  desk_->context().take_obligations();  // about loops, and part of the claim's own proof
  const Position earlier = std::exchange(position_, effect.next);
  suggest(effect.legal);
  suggest(negation(before(is_over(algebra(), earlier))), "the game is not over");
  for (size_t i = 0; i < desk_->spec().variables.size(); ++i) {
    const model::Variable& each = desk_->spec().variables[i];
    if (position_.values.contains(i) && !each.domain->element)
      suggest(after(member(variable(desk_->spec(), i), each.domain)),
              "the rules keep every value within its range");
  }
  for (const auto& [index, value] : position_.values) {
    for (const ExprPtr& slice :
         parts_of(before(value), [](const ExprPtr& part) { return part->op == Op::slice; })) {
      const Exprs& parts = slice->operands;
      suggest(algebra().simplified(all_of({at_most(number(0), parts[1]), at_most(parts[1], parts[2]),
                                           at_most(parts[2], apply(Op::size, {parts[0]}))})),
              "the move stays within the sequence");
    }
  }
  for (const model::Claim* lemma : desk_->lemmas()) add_move_lemma(*lemma, earlier, move, arguments);
  assume_convergence();
}

void Scene::add_move_lemma(const model::Claim& lemma, const Position& earlier, size_t move,
                           const Exprs& arguments) {
  const auto then = [&](const ExprPtr& expr) { return before(value_at(algebra(), earlier, expr)); };
  if (is_about_a_change(lemma.form)) {
    suggest(before(trend_of(lemma.form, then(lemma.subject), after(lemma.subject), false)),
            cited(lemma.name));
  } else if ((lemma.form == Form::always && !lemma.lemma) || lemma.form == Form::never) {
    const ExprPtr later = after(lemma.subject);
    suggest(lemma.form == Form::never ? negation(later) : later, cited(lemma.name) + ", after the move");
  } else if (lemma.form == Form::step && (!lemma.after || lemma.after->move == move)) {
    const ExprPtr said =
        algebra().instance(lemma.subject, lemma.after ? lemma.after->arguments : Binders(), arguments);
    suggest(before(with_primes_at(algebra(), position_, said)), cited(lemma.name));
  }
}

void Scene::remember(const model::Block& stores, const Substitution& locals) {
  if (stores.empty()) return;
  encode::Frame here = first_.at(situation_.now);
  for (const auto& [slot, value] : locals)
    here = here.with(Binder{"", slot, nullptr}, desk_->context().encoder().encode(*value, frame()).value);
  situation_.now = desk_->context().encoder().perform(stores, here).state;
  position_ = perform(algebra(), position_, stores, locals).next;
}

Scene Scene::later() const {
  rules::Context& context = desk_->context();
  std::set<size_t> moves;
  for (size_t i = 0; i < desk_->spec().moves.size(); ++i) moves.insert(i);
  const std::string tag = "@later" + std::to_string(algebra().fresh("", nullptr).slot);
  Scene scene(*desk_, context.later(situation_, context.state_after(situation_, moves, tag)), false);
  scene.first_ = first_.at(scene.situation_.now);
  scene.locals_ = locals_;
  for (const Fact& fact : facts_) {
    if (!reads_state(fact.formula)) scene.add(fact.formula, fact.source, *fact.is_checked);
  }
  return scene;
}

}  // namespace pagoda::solution
