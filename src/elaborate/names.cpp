#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "elaborate/operators.hpp"
#include "elaborate/terms.hpp"
#include "syntax/holes.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::elaborate {
namespace {

// What to write for a name that other languages have.
std::string foreign_name_help(const std::string& name) {
  static const std::map<std::string, std::string> names = {
      {"len", "write `size(s)`"},
      {"length", "write `size(s)`"},
      {"all", "write `forall(x in D: P)`"},
      {"any", "write `exists(x in D: P)`"},
      {"some", "write `exists(x in D: P)`"},
      {"prod", "write `product(x in D: E)`"},
      {"pow", "write `a ^ b`"},
      {"mod", "write `a % b`"},
      {"range", "write `a..b`, which includes both ends"},
      {"digit_sum", "write `sum(digits(n))`, or `import digits`"},
      {"digit_count", "write `size(digits(n))`, or `import digits`"},
      {"undigits", "write `from_digits(s)`"},
      {"number", "write `from_digits(s)` for the number with these digits"},
      {"sort", "write `sorted(s)`"},
      {"card", "write `size(s)`"},
      {"index", "for the place of x in p, write `min(i in 1..N where p[i] == x: i)`"},
      {"inverse", "write `[min(i in 1..N where p[i] == x: i) for x in 1..N]`"},
      {"powerset", "write `set of D`"},
      {"subsets", "write `set of D`"},
      {"permutations", "write `permutation of D`"},
      {"neighbors", "write `neighbours(c, Board)`"},
      {"old", "in a `step`, `x` is the value before the move and `x'` the value after"},
      {"next", "in a `step`, `x` is the value before the move and `x'` the value after"},
      {"nat", "write `0..`"},
      {"Nat", "write `0..`"},
      {"integer", "write `int`"},
      {"boolean", "write `bool`"},
      {"float", "write `real`"},
      {"double", "write `real`"},
      {"inf", "leave the end of the range out: `0..`"},
      {"infinity", "leave the end of the range out: `0..`"}};
  const auto found = names.find(name);
  return found == names.end() ? "" : found->second;
}

constexpr const char* region_words[] = {"box",          "neighbours", "around",  "placements", "rotations",
                                        "translations", "hex",        "hexagon", "triangle",   "triangles",
                                        "ring",         "torus",      "cylinder"};

bool is_region_word(const std::string& word) {
  return std::ranges::find(region_words, word) != std::end(region_words);
}

struct Prohibition {
  Access bit;
  const char* what;
  const char* help;
};

constexpr Prohibition prohibitions[] = {
    {access::primes, "the state after a move", "a prime belongs in a `step` claim"},
    {access::stuck, "`stuck`",
     "`stuck` belongs in claims; in the rules, write `stuck wins when P` and the like"},
    {access::start, "`start(...)`", "`start` belongs in claims; the rules can keep a copy in a variable"},
    {access::state, "the state", "only parameters and constants are known here"},
    {access::turn, "`turn`", "nobody is to move here"}};

ExprPtr with_prime(const ExprPtr& reference) {
  Expr primed = *reference;
  primed.primed = true;
  return share(std::move(primed));
}

}  // namespace

const std::vector<std::string>& built_in_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = function_names();
    all.insert(all.end(), std::begin(region_words), std::end(region_words));
    append(all, {"true", "false", "turn", "stuck", "bool", "int", "real", "Player", "identity", "set"});
    sort_unique(all);
    return all;
  }();
  return names;
}

Diagnostic unknown_name(const syntax::Name& name, const std::vector<std::string>& known) {
  std::string help = foreign_name_help(name.text);
  if (help.empty()) help = syntax::did_you_mean(name.text, known);
  return {name.span, fmt::format("unknown name `{}`", name.text),
          help.empty() ? "a name must be declared before it is used" : help};
}

Type Terms::player_type(const Span& span) const {
  if (has_broken_players) give_up();
  if (!spec_.players) fail(span, "this needs a two-player game", "declare `players A, B` first");
  return {Type::Kind::enumeration, *spec_.players};
}

void Terms::fail_unknown(const syntax::Name& name, const std::vector<std::string>& built_in) const {
  if (name.text == declaring) {
    fail(
        name.span, fmt::format("`{}` is used in its own declaration", name.text),
        "only a def can be, given its result type and a measure that falls: `def f(n: 0..): int by n = ...`");
  }
  std::vector<std::string> known = scope.names();
  append(known, built_in);
  throw InputError(unknown_name(name, known));
}

// Applies the prime, and checks that this place may read all that the reference does.
ExprPtr Terms::permitted(const ExprPtr& reference, const Node& written) {
  const std::string& word = written.word.text;
  Expr bare = *reference;
  bare.operands.clear();
  Access reads = footprints.of(share(std::move(bare))).reads;
  if (written.primed && (reads & access::primes) != 0) {
    fail(written.span,
         fmt::format("`{}` already reads the state after the move, so it takes no prime", word));
  }
  if (written.primed) reads |= access::primes;
  for (const Prohibition& each : prohibitions) {
    if ((reads & ~place.allowed & each.bit) == 0) continue;
    const bool within = reference->op == Op::call && !(written.primed && each.bit == access::primes);
    fail(written.span,
         fmt::format("{} cannot read {}{}", place.description, each.what,
                     within ? fmt::format(", as `{}` does", word) : ""),
         each.help);
  }
  return written.primed ? with_prime(reference) : reference;
}

ExprPtr Terms::name(const Node& node) {
  if (syntax::is_hole(node)) syntax::fail_misplaced_hole(node.word.span);
  const std::string& word = node.word.text;
  const Symbol* symbol = scope.find(word);
  if (symbol == nullptr) return built_in_name(node);
  if (symbol->kind == Symbol::Kind::definition) return call_definition(node, symbol->index);
  if (symbol->region) {
    fail(node.span, fmt::format("expected a value, but `{}` holds tuples", word),
         fmt::format("go over them with `(x, y) in {}`", word));
  }
  if (symbol->kind == Symbol::Kind::tuple) {
    fail(node.span, fmt::format("expected one value, but `{}` is a tuple", word),
         fmt::format("its parts are `{0}[0]` and `{0}[1]`; or bind them as `(x, y)`", word));
  }
  if (symbol->kind == Symbol::Kind::variable) {
    const model::Variable& variable = spec_.variables[symbol->index];
    if (!variable.indices.empty()) {
      fail(node.span,
           fmt::format("`{}` is an array, and needs {}", word,
                       counted(variable.indices.size(), "index", "indices")),
           "go over its cells with `forall`, `sum` or `for`");
    }
    return permitted(make_reference(Op::variable, variable.domain->type, symbol->index, {}, node.span), node);
  }
  if (symbol->kind == Symbol::Kind::type || symbol->kind == Symbol::Kind::enumeration) {
    fail(node.span, fmt::format("expected a value, but `{}` is a domain", word));
  }
  refuse_prime(node);
  if (symbol->kind == Symbol::Kind::constant) return constant(node, symbol->index);
  if (symbol->kind == Symbol::Kind::parameter) {
    if (spec_.parameters[symbol->index].cell) return whole_array(node, symbol->index);
    return make_reference(Op::parameter, spec_.parameters[symbol->index].domain->type, symbol->index, {},
                          node.span);
  }
  return respanned(symbol->value, node.span);
}

ExprPtr Terms::built_in_name(const Node& node) {
  const std::string& word = node.word.text;
  if (word == "turn") return permitted(make(Op::turn, player_type(node.span), {}, node.span), node);
  if (word == "stuck") return permitted(make(Op::stuck, bool_type, {}, node.span), node);
  if (word != "true" && word != "false") fail_unknown(node.word, {"true", "false", "turn", "stuck", "not"});
  refuse_prime(node);
  return make_literal(bool_type, model::Value::boolean(word == "true"), node.span);
}

// A table without subscripts is the sequence of its rows.
ExprPtr Terms::constant(const Node& node, size_t index) {
  const model::Constant& constant = spec_.constants[index];
  if (constant.shape.empty()) return make_reference(Op::constant, constant.type, index, {}, node.span);
  std::vector<ExprPtr> rows = constant.entries;
  for (auto length = constant.shape.rbegin(); length != constant.shape.rend(); ++length) {
    const Type type = collection_type(Type::Kind::sequence, rows[0]->type);
    const auto width = static_cast<std::ptrdiff_t>(*length);
    std::vector<ExprPtr> grouped;
    for (auto row = rows.begin(); row != rows.end(); row += width) {
      grouped.push_back(make(Op::collection, type, {row, row + width}, node.span));
    }
    rows = std::move(grouped);
  }
  return rows[0];
}

ExprPtr Terms::call(const Node& node) {
  const std::string& word = node.word.text;
  const Symbol* symbol = scope.find(word);
  if (symbol == nullptr) return call_built_in(node);
  if (symbol->kind == Symbol::Kind::definition) return call_definition(node, symbol->index);
  const std::vector<std::string> built_in = function_names();
  const bool hides = is_in(word, built_in);
  fail(node.word.span, fmt::format("`{}` is not a function here", word),
       rank_of(node) > 0 ? fmt::format("its indices go in square brackets: `{}[...]`", word)
       : hides           ? fmt::format("this spec's `{}` hides the built-in one; rename it", word)
                         : fmt::format("write `{} * (...)` to multiply", word));
}

ExprPtr Terms::call_definition(const Node& node, size_t index) {
  if (takes_sets(index)) return call_written_out(node, index, 1)[0];
  const model::Definition definition = spec_.definitions[index];  // an argument may add a check to the list
  if (!definition.body && node.primed) fail(node.span, "a def cannot call itself with a prime");
  std::vector<ExprPtr> operands = arguments(node, definition.arguments, fmt::format("`{}`", node.word.text));
  const Type& type = definition.body ? definition.body->type : recursive_result;
  return permitted(make_reference(Op::call, type, index, std::move(operands), node.span), node);
}

ExprPtr Terms::call_built_in(const Node& node) {
  const std::string& word = node.word.text;
  if (ExprPtr value = call_on_set(node)) return value;
  std::vector<std::string> known = function_names();
  if (is_region_word(word)) {
    fail(node.span, fmt::format("expected a value, but `{}` gives a domain", word), "it stands after `in`");
  }
  if (!is_in(word, known)) {
    known.insert(known.end(), std::begin(region_words), std::end(region_words));
    fail_unknown(node.word, known);
  }
  if (node.primed)
    fail(node.span, fmt::format("`{}` takes no prime", word), "put the prime on the variables inside");
  if ((word == "start" || word == "opponent") && node.children.size() != 1) {
    fail(node.span, fmt::format("`{}` takes 1 argument, not {}", word, node.children.size()));
  }
  if (word == "start") return start(node);
  if (word == "size" && node.children.size() == 1) {
    if (ExprPtr size = size_of_region(node.children[0], node.span)) return size;
  }
  if (word == "opponent") {
    const Type type = player_type(node.span);
    const ExprPtr first = make_literal(type, 0, node.span);
    const ExprPtr is_first =
        make(Op::equal, bool_type, {expression(node.children[0], type), first}, node.span);
    return make(Op::conditional, type, {is_first, make_literal(type, 1, node.span), first}, node.span);
  }
  const bool binder_like = !node.children.empty() && node.children[0].kind == Node::Kind::member;
  const std::optional<Fold> fold = fold_named(word);
  if (word == "path" || (fold && (binder_like || row_of(*fold).takes == model::Sort::boolean))) {
    fail(node.span, fmt::format("`{}` needs a `:` after its binders", word),
         word == "path" ? "write `path(u, v in D: P; source, target)`"
                        : fmt::format("write `{}(x in D: ...)`", word));
  }
  return apply_function(typing, node.word, expressions(node.children), node.span);
}

void Terms::read_at_start(const Node& node, const std::function<void()>& elaborate) {
  permitted(make(Op::start, bool_type, {}, node.span), node);
  const Place outer = place;
  place = {outer.allowed & ~access::primes, "`start(...)`"};
  Attempts attempts;
  attempts.make(elaborate);
  place = outer;
  attempts.conclude();
}

ExprPtr Terms::start(const Node& node) {
  ExprPtr operand;
  read_at_start(node, [&] { operand = expression(node.children[0]); });
  return make(Op::start, operand->type, {operand}, node.span);
}

// How many subscripts the array or table that `node` names takes; 0 for anything else.
size_t Terms::rank_of(const Node& node) const {
  const Symbol* symbol = scope.find(node.word.text);
  if (symbol == nullptr) return 0;
  if (symbol->kind == Symbol::Kind::variable) return spec_.variables[symbol->index].indices.size();
  if (symbol->kind == Symbol::Kind::parameter) return spec_.parameters[symbol->index].indices.size();
  return symbol->kind == Symbol::Kind::constant ? spec_.constants[symbol->index].shape.size() : 0;
}

ExprPtr Terms::index(const Node& node) {
  const Node& base = node.children[0];
  const Makeup makeup = makeup_of(base);
  if (makeup.is_tuple()) return tuple_part(node);
  if (makeup.kind == Makeup::Kind::permutation) return part_of_permutation(node);
  const bool sliced = node.children[1].kind == Node::Kind::range;
  if (base.kind == Node::Kind::name && rank_of(base) > 0) {
    const Symbol symbol = *scope.find(base.word.text);
    if (!sliced || symbol.kind != Symbol::Kind::constant) return cell(node, symbol);
  }
  if (makeup.is_set()) fail(base.span, "a set has no order, and so no indices", "test an item with `x in s`");
  const ExprPtr sequence = expression(base);
  if (sequence->type.kind != Type::Kind::sequence) {
    fail(base.span, fmt::format("this is {}, which has no indices", typing.a(sequence->type)),
         sequence->type.is_collection() ? "a bag has no order; go over it with `x in ...`" : "");
  }
  if (node.children.size() != 2) fail(node.span, "a sequence takes one index");
  const Node& subscript = node.children[1];
  if (!sliced)
    return make(Op::item, *sequence->type.element, {sequence, expression(subscript, int_type)}, node.span);
  const DomainPtr part = domain(subscript);
  return slice_of(sequence, part->low, part->high, node.span);
}

ExprPtr Terms::cell(const Node& node, const Symbol& symbol) {
  const Node& base = node.children[0];
  const size_t rank = rank_of(base);
  Tuple subscripts = spread(std::span(node.children).subspan(1));
  if (subscripts.size() != rank) {
    fail(node.span,
         fmt::format("`{}` takes {}, not {}", base.word.text, counted(rank, "index", "indices"),
                     subscripts.size()),
         rank > 1 ? fmt::format("put them in one pair of brackets: `{}[i, j{}]`", base.word.text,
                                rank > 2 ? ", ..." : "")
                  : "");
  }
  if (symbol.kind == Symbol::Kind::parameter) {
    refuse_prime(base);
    const model::Parameter& array = spec_.parameters[symbol.index];
    for (size_t i = 0; i < rank; ++i)
      subscripts[i] = typing.convert(subscripts[i], array.indices[i].domain->type);
    return make_reference(Op::parameter, array.cell->type, symbol.index, subscripts, node.span);
  }
  const bool table = symbol.kind == Symbol::Kind::constant;
  if (table) refuse_prime(base);
  for (size_t i = 0; i < rank; ++i) {
    subscripts[i] = typing.convert(subscripts[i],
                                   table ? int_type : spec_.variables[symbol.index].indices[i].domain->type);
  }
  if (table)
    return make_reference(Op::constant, spec_.constants[symbol.index].type, symbol.index, subscripts,
                          node.span);
  const Type& type = spec_.variables[symbol.index].domain->type;
  return permitted(make_reference(Op::variable, type, symbol.index, subscripts, node.span), base);
}

}  // namespace pagoda::elaborate
