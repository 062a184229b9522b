#include "elaborate/outline.hpp"

#include "elaborate/terms.hpp"
#include "syntax/limits.hpp"

namespace pagoda::elaborate {
namespace {

using syntax::Name;

// Follows the elaborator's rules of scope. One reads a spec with its imports.
class Outliner {
 public:
  Outliner(Outline& outline, const Buffers* buffers, bool is_mapped_to)
      : outline_(outline), buffers_(buffers), is_mapped_to_(is_mapped_to) {}

  void read(const std::shared_ptr<const Source>& source, bool is_imported) {
    if (!files_.insert(identity_of(source->path)).second) return;
    const bool is_own = !is_imported && !is_mapped_to_;
    try {
      syntax::Parser parser(source, [this](const std::string& name) { return role_of(name); });
      while (std::optional<syntax::Declaration> written = parser.next_despite_errors()) {
        is_imported_ = is_imported;
        kind_ = written->kind;
        const bool is_taken = kind_ == Kind::claim
                                  ? is_own
                                  : !is_mapped_to_ || (kind_ != Kind::lemma && kind_ != Kind::strategy);
        if (is_taken) declaration(*written);
        if (!is_own) continue;
        append(outline_.syntax_errors, written->errors);
        outline_.declarations.push_back(std::move(*written));
      }
    } catch (const InputError& past_limit) {
      if (is_own) append(outline_.syntax_errors, past_limit.diagnostics());
    }
  }

 private:
  using Kind = syntax::Declaration::Kind;
  using Key = std::pair<Space, std::string>;

  // Drops the locals that are bound during its life.
  struct Frame {
    explicit Frame(Outliner& of) : locals(of.locals_), size(locals.size()) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() { locals.resize(size); }
    std::vector<size_t>& locals;
    size_t size;
  };

  std::optional<size_t> global(Space space, const std::string& name) const {
    const auto found = globals_.find({space, name});
    return found == globals_.end() ? std::nullopt : std::optional(found->second);
  }

  syntax::Role role_of(const std::string& name) const {
    const std::optional<size_t> found = global(Space::value, name);
    if (!found)
      return is_in(name, std::array{"bool", "int", "real", "Player"}) ? syntax::Role::domain
                                                                      : syntax::Role::none;
    const Entity& entity = outline_.entities[*found];
    if (entity.kind == Kind::players) return syntax::Role::player;
    const bool is_domain = is_in(entity.kind, std::array{Kind::type, Kind::shape, Kind::enumeration});
    return is_domain && !entity.is_member ? syntax::Role::domain : syntax::Role::value;
  }

  size_t add(const Entity& entity) {
    outline_.mentions.push_back({entity.name, entity.space, outline_.entities.size(), true});
    outline_.entities.push_back(entity);
    return outline_.entities.size() - 1;
  }

  void declare(const Name& name, Space space, const Span& text, bool is_member = false) {
    if (!name.text.empty())
      globals_.try_emplace({space, name.text},
                           add({name, space, kind_, text, false, is_member, is_mapped_to_}));
  }

  void bind(const Name& name, const Span& text) {
    if (!name.text.empty()) locals_.push_back(add({name, Space::value, kind_, text, true}));
  }

  void use(const Name& name, Space space, bool may_be_unknown = false) {
    Mention mention{name, space, global(space, name.text)};
    const auto text_of = [&](size_t local) { return outline_.entities[local].name.text; };
    for (const size_t local : locals_) {
      if (space == Space::value && outline_.entities[local].name.text == name.text) mention.entity = local;
    }
    const bool is_built_in =
        space == Space::value ? is_in(name.text, built_in_names()) || (name.text == "moves" && counts_moves_)
                              : space == Space::claim && name.text == "well_formed";
    mention.is_unknown = !mention.entity && !is_built_in && !may_be_unknown && !is_in_doubt_;
    if (mention.is_unknown && passed_over_.contains(name.text))
      std::swap(mention.is_unknown, mention.is_excused);
    if (mention.is_unknown) mention.earlier = outline_.entities.size();
    if (mention.is_unknown && space == Space::value) mention.locals = mapped(locals_, text_of);
    outline_.mentions.push_back(std::move(mention));
  }

  void visit(const Node& node) {
    const bool is_named = is_in(node.kind, std::array{Node::Kind::name, Node::Kind::call, Node::Kind::fold});
    // The parser makes up a `true` and a `set` that the text does not have.
    const std::string_view written = node.word.span.text();
    const bool is_made_up =
        node.word.text == "true" || written.starts_with('{') || written == "?" || written == "√";
    // A binder is the built-in one even where its name is declared.
    const bool is_binder = node.kind == Node::Kind::fold && is_in(node.word.text, built_in_names());
    if (is_named && !is_made_up && !is_binder) use(node.word, Space::value);
    const size_t inner =
        node.kind == Node::Kind::fold ? 2 : node.children.size();  // not the ends of a `path`
    {
      const Frame frame(*this);
      visit(node.bindings);
      for (const Node& child : std::span(node.children).first(inner)) visit(child);
    }
    for (const Node& child : std::span(node.children).subspan(inner)) visit(child);
  }

  void visit(const std::optional<Node>& node) {
    if (node) visit(*node);
  }

  void visit(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) visit(node);
  }

  void visit(const std::vector<syntax::Binding>& bindings) {
    for (const syntax::Binding& binding : bindings) {
      visit(binding.domain);
      for (const Name& name : binding.names) {
        const size_t first = binding.names[0].span.begin;
        const size_t begin =
            binding.together ? std::min(name.span.source->text.rfind('(', first), first) : first;
        bind(name, {name.span.source, begin, binding.domain.span.end});
      }
    }
  }

  void visit(const std::vector<syntax::Statement>& block) {
    const Frame frame(*this);
    for (const syntax::Statement& each : block) {
      if (each.kind == syntax::Statement::Kind::let) {
        visit(each.values);
        if (each.targets.empty()) bind(each.word, each.span);
        for (const Node& part : each.targets) bind(part.word, each.is_broken ? part.word.span : each.span);
        continue;
      }
      const Frame loop(*this);
      visit(each.bindings);
      visit(each.targets);
      visit(each.values);
      visit(each.body);
      visit(each.otherwise);
    }
  }

  void visit(const std::vector<syntax::PlanStep>& steps) {
    const Frame frame(*this);
    for (const syntax::PlanStep& each : steps) {
      if (each.kind == syntax::PlanStep::Kind::call) {
        call(*each.value, Space::move);
      } else if (each.kind == syntax::PlanStep::Kind::let) {
        visit(each.value);
        bind(each.word, each.is_broken ? each.word.span : each.span);
      } else {
        const Frame loop(*this);
        visit(each.bindings);
        visit(each.value);
        visit_counting_moves(each.keeping);
        visit(each.measure);
        visit(each.body);
        visit(each.otherwise);
      }
    }
  }

  void visit_counting_moves(const std::optional<Node>& node) {
    counts_moves_ = true;
    visit(node);
    counts_moves_ = false;
  }

  void visit(const std::optional<syntax::Pattern>& pattern) {
    if (!pattern) return;
    use(pattern->move, Space::move);
    for (const Name& name : pattern->arguments) bind(name, name.span);
  }

  void call(const Node& node, Space space, bool may_be_unknown = false) {
    use(node.word, space, may_be_unknown);
    if (node.kind == Node::Kind::call) visit(node.children);
  }

  void visit(const syntax::Claim& claim) {
    if (claim.player) use(*claim.player, Space::value);
    for (const auto* part : {&claim.from, &claim.count, &claim.exactly_when}) visit(*part);
    visit(claim.line);
    if (claim.other) mappings(claim);
    if (claim.stealing && claim.stealing->opening) call(*claim.stealing->opening, Space::move);
    if (claim.stealing) visit(claim.stealing->relation);
    const Node* lone = claim.way.size() == 1 && claim.way[0].kind == syntax::PlanStep::Kind::call
                           ? &*claim.way[0].value
                           : nullptr;
    if (lone != nullptr && lone->kind == Node::Kind::name &&
        (global(Space::strategy, lone->word.text) || !global(Space::move, lone->word.text))) {
      use(lone->word, Space::strategy);
    } else {
      visit(claim.way);
    }
    {
      const Frame frame(*this);
      visit(claim.after);
      visit(claim.subject);
      for (const Node& instance : claim.instances) call(instance, Space::claim);
    }
    for (const Name& lemma : claim.lemmas) use(lemma, Space::claim, is_imported_);
    if (claim.strategy) {
      use(*claim.strategy, Space::strategy);
      const auto memory = memories_.find(claim.strategy->text);
      is_in_doubt_ = memory == memories_.end();
      if (!is_in_doubt_) append(locals_, memory->second);
    }
    visit(claim.keeping);
    visit(claim.measure);
    is_in_doubt_ = false;
  }

  void mappings(const syntax::Claim& claim) {
    Outliner other(outline_, buffers_, true);
    if (const auto source = open(*claim.other, false)) other.read(source, false);
    is_in_doubt_ = true;  // the members of the other spec's enums are in force too
    for (const syntax::Mapping& mapping : claim.mappings) {
      const Frame frame(*this);
      outline_.mentions.push_back(
          {mapping.target, Space::value, other.global(Space::value, mapping.target.text)});
      for (const Name& index : mapping.indices) bind(index, index.span);
      const size_t first = outline_.mentions.size();
      visit(mapping.value);
      for (Mention& each : std::span(outline_.mentions).subspan(first)) {
        const std::optional<size_t> foreign = other.global(Space::value, each.name.text);
        if (!each.entity && foreign && outline_.entities[*foreign].is_member) each.entity = foreign;
      }
    }
    is_in_doubt_ = false;
  }

  std::shared_ptr<const Source> open(const Name& name, bool is_library) {
    if (outline_.files.size() > syntax::limits::files) return nullptr;
    try {
      const auto source = is_library ? library_source(name) : source_beside(name, buffers_);
      outline_.files.emplace_back(name, source);
      return source;
    } catch (const InputError&) {
      return nullptr;  // the loader says why
    }
  }

  void value_parts(const syntax::Declaration& written) {
    const Frame frame(*this);
    if (written.kind == Kind::definition) visit(written.domain);
    visit(written.bindings);
    if (written.kind != Kind::definition) visit(written.domain);
    for (const auto* part : {&written.measure, &written.condition, &written.cost, &written.value})
      visit(*part);
    visit(written.body);
  }

  void strategy(const syntax::Declaration& written) {
    for (const syntax::Declaration& variable : written.memory) {
      value_parts(variable);
      bind(variable.name, variable.span);
    }
    memories_[written.name.text] = locals_;
    for (const syntax::StrategyRule& rule : written.rules) {
      const Frame frame(*this);
      visit(rule.after);
      visit(rule.condition);
      call(rule.play, Space::move, rule.play.word.text == "any");
      visit(rule.stores);
    }
  }

  void plan(const syntax::Declaration& written) {
    visit(written.bindings);
    visit(written.plan.measure);
    visit(written.plan.needs);
    visit_counting_moves(written.plan.gives);
    visit(written.plan.takes);
    visit(written.plan.body);
  }

  void declaration(const syntax::Declaration& written) {
    const Frame frame(*this);
    const std::optional<Space> space = space_of(written);
    // These may name themselves.
    const bool comes_first = space != Space::value || written.measure || written.condition;
    if (space && comes_first) declare(written.name, *space, written.span);
    if (written.player) use(*written.player, Space::value);
    if (written.is_broken) {
      passed_over_.insert(written.passed_over.begin(), written.passed_over.end());
    } else if (kind_ == Kind::import || kind_ == Kind::library) {
      if (const auto source = open(written.name, kind_ == Kind::library)) read(source, true);
      return;
    } else if (kind_ == Kind::strategy) {
      strategy(written);
    } else if (kind_ == Kind::plan) {
      plan(written);
    } else if (space == Space::claim) {
      visit(written.claim.restriction);
      visit(written.bindings);
      visit(written.condition);
      visit(written.claim);
    } else {
      value_parts(written);
    }
    if (space && !comes_first) declare(written.name, *space, written.span);
    if (kind_ == Kind::shape || (space && space != Space::value) || kind_ == Kind::game) return;
    for (const Name& member : written.members) declare(member, Space::value, written.span, true);
  }

  // None if it declares no name of its own.
  static std::optional<Space> space_of(const syntax::Declaration& written) {
    switch (written.kind) {
      case Kind::parameter:
      case Kind::constant:
      case Kind::enumeration:
      case Kind::type:
      case Kind::shape:
      case Kind::variable:
      case Kind::definition: return Space::value;
      case Kind::move:
      case Kind::plan: return Space::move;
      case Kind::strategy: return Space::strategy;
      case Kind::claim:
      case Kind::lemma: return Space::claim;
      default: return std::nullopt;
    }
  }

  Outline& outline_;
  const Buffers* buffers_;
  bool is_mapped_to_;
  std::set<std::string> files_;
  std::set<std::string> passed_over_;
  std::map<Key, size_t> globals_;
  std::vector<size_t> locals_;
  std::map<std::string, std::vector<size_t>> memories_;  // by strategy
  Kind kind_ = {};
  bool is_imported_ = false;
  bool counts_moves_ = false;
  bool is_in_doubt_ = false;  // names are in force here that cannot be listed
};

}  // namespace

std::vector<std::string> Outline::names_in_force(const Mention& unknown) const {
  std::vector<std::string> names = unknown.locals;
  for (const Entity& entity : std::span(entities).first(unknown.earlier)) {
    if (!entity.is_local && entity.space == unknown.space) names.push_back(entity.name.text);
  }
  if (unknown.space == Space::value) append(names, built_in_names());
  return names;
}

Outline outline_of(const std::shared_ptr<const Source>& source, const Buffers* buffers) {
  Outline outline;
  Outliner(outline, buffers, false).read(source, false);
  return outline;
}

}  // namespace pagoda::elaborate
