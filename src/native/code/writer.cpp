#include "native/code/writer.hpp"

#include <bit>

#include "native/circuit/ground.hpp"

namespace pagoda::native {
namespace {

constexpr std::string_view prelude =
#include "prelude.c.inc"
    ;

constexpr size_t most_source_bytes = size_t{1} << 20;
// A mispredicted branch costs about this much, so anything cheaper is worked out whether needed or not.
constexpr uint64_t eager_cost = 14;
constexpr uint64_t dear_cost = 200;
constexpr int least_counted_bits = 4;

// It has a name already, and costs nothing.
bool is_leaf(Kind kind) {
  return kind == Kind::constant || kind == Kind::state || kind == Kind::local || kind == Kind::argument;
}

void join_to(std::string& text, std::string_view separator, const std::string& part) {
  if (!text.empty()) text += separator;
  text += part;
}

}  // namespace

Writer::Writer(const Program& program, const Packing& packing, bool provides_heap)
    : circuit_(program.circuit), program_(program), packing_(packing) {
  if (circuit_.has_heap() && !provides_heap)
    throw Unsupported("this method takes no recursive defs, nor bags or sequences within others");
}

std::string Writer::literal(int64_t value) {
  return value < 0 ? fmt::format("((i){})", value) : fmt::format("(i){}", value);
}

uint64_t Writer::most_eager_cost() const { return program_.tuning.force_dense_code ? 0 : 2 * eager_cost; }

void Writer::append(const std::string& text) {
  spend(1);
  text_.append(text).push_back('\n');
  if (text_.size() > most_source_bytes) throw Unsupported("the rules are too large to compile");
}

void Writer::open(const std::string& heading) {
  append(heading + "{");
  outer_.emplace_back();
  learnt_.emplace_back();
}

void Writer::close(const std::string& ending) {
  append("}" + ending);
  for (const Id id : learnt_.back()) known_.erase(id);
  known_.merge(outer_.back());
  learnt_.pop_back();
  outer_.pop_back();
}

// A loop may have the level of one that it is in. What was worked out from the outer counter is then wrong.
void Writer::hide_locals(uint64_t levels) {
  spend(work_for_a_gate * static_cast<Work>(known_.size()) / 8);
  for (auto at = known_.begin(); at != known_.end();) {
    const auto entry = at++;
    if ((circuit_[entry->first].locals & levels) != 0) outer_.back().insert(known_.extract(entry));
  }
}

void Writer::open_loop(size_t level, Id low, Id high, const std::string& also) {
  const std::string first = define(value(low));
  const std::string last = define(value(high));
  open(fmt::format("for(i k{0}={1};k{0}<={2}{3}{4};k{0}++)", level, first, last, also,
                   circuit_.has_heap() ? "&&--h->fuel>0" : ""));
  hide_locals(uint64_t{1} << level);
}

std::string Writer::define(const std::string& expression) {
  std::string name = fresh_name();
  line("i {}={};", name, expression);
  return name;
}

std::string Writer::constant_array(const std::vector<uint64_t>& words) {
  std::string name = fresh_name();
  declarations_ += fmt::format("static const u {}[]={{", name);
  for (const uint64_t word : words) declarations_ += fmt::format("{}u,", word);
  declarations_ += "};\n";
  return name;
}

std::string Writer::value(Id id) {
  if (is_leaf(circuit_[id].kind)) return compute(id);
  if (const auto found = known_.find(id); found != known_.end()) return found->second;
  std::string name = compute(id);
  known_.emplace(id, name);
  learnt_.back().push_back(id);
  return name;
}

std::string Writer::compute(Id id) {
  const Node& node = circuit_[id];
  switch (node.kind) {
    case Kind::constant: return literal(node.value);
    case Kind::state: return fmt::format("s{}", node.value);
    case Kind::local: return fmt::format("k{}", node.value);
    case Kind::argument: return fmt::format("a{}", node.value);
    case Kind::update: return update(node);
    case Kind::load: {
      const std::string state = value(node.operands[0]);
      const Place at = place(static_cast<size_t>(node.value), node.operands[1]);
      return define(fmt::format("(i)({}->w[{}]>>{}&{}u)+{}", state, at.word, at.shift, at.field.ones(),
                                literal(at.field.low)));
    }
    case Kind::linear: return linear(node);
    case Kind::inside: return inside(node);
    case Kind::all: return conjunction(node.operands);
    case Kind::choose: return choose(node);
    case Kind::clamp:
      return define(fmt::format("(u)({0}-{1})<{2}u?{0}:{1}", value(node.operands[0]), literal(node.range.low),
                                node.range.size()));
    case Kind::table: return table(node);
    case Kind::fold: return fold(node);
    case Kind::path: return path(node);
    case Kind::graph: return graph(id);
    case Kind::reached: return flood(node.operands[0], {{node.operands[1], {}}});
    case Kind::call: return call(node);
    case Kind::remembered: return value(node.operands[0]);
    case Kind::recur: return recur(node);
    case Kind::box: return define(fmt::format("box(h,{})", value(node.operands[0])));
    case Kind::unboxed:
    case Kind::tokens:
    case Kind::parsed: return nested_list(node);
    case Kind::length: return define(value(node.operands[0]) + ".size");
    case Kind::item: {
      const std::string items = value(node.operands[0]);
      return define(fmt::format("item({},{},{})", items, value(node.operands[1]), literal(node.numbers[0])));
    }
    case Kind::list: return listed(node);
    case Kind::joined: return joined(node);
    case Kind::gathered: return gathered(node);
    case Kind::without:
    case Kind::slice:
    case Kind::either: return list(node);
    case Kind::sum:
    case Kind::product:
    case Kind::power:
    case Kind::quotient:
    case Kind::remainder:
    case Kind::exclusive_or:
    case Kind::minimum:
    case Kind::maximum:
    case Kind::root:
    case Kind::gcd: break;
  }
  return binary(node);
}

std::string Writer::linear(const Node& node) {
  lift_paths(node.operands);
  // One-bit cells of a word that share a coefficient are counted at once.
  using Group = std::tuple<Id, size_t, int64_t>;
  const auto group_of = [&](size_t i) -> std::optional<std::pair<Group, uint64_t>> {
    const std::optional<size_t> cell = loaded_cell(circuit_, node.operands[i]);
    if (!cell || packing_[*cell].width != 1 || packing_[*cell].low != 0 || !program_.tuning.masks)
      return std::nullopt;
    return {{{circuit_[node.operands[i]].operands[0], packing_[*cell].word, node.numbers[i]},
             packing_[*cell].mask()}};
  };
  std::map<Group, uint64_t> groups;
  for (size_t i = 0; i < node.operands.size(); ++i) {
    if (const auto group = group_of(i)) groups[group->first] |= group->second;
  }
  if (!program_.tuning.force_dense_code)
    std::erase_if(groups, [](const auto& group) { return std::popcount(group.second) < least_counted_bits; });
  std::string text = literal(node.value);
  for (const auto& [group, mask] : groups) {
    const auto& [state, word, coefficient] = group;
    text += fmt::format("+{}*__builtin_popcountll({}->w[{}]&{}u)", literal(coefficient), value(state), word,
                        mask);
  }
  // Terms that a loop does not change come first, so that the compiler can lift their sum out of it.
  for (const bool varying : {false, true}) {
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const auto group = group_of(i);
      if ((circuit_[node.operands[i]].locals != 0) != varying || (group && groups.contains(group->first)))
        continue;
      text += fmt::format("+{}*{}", literal(node.numbers[i]), value(node.operands[i]));
    }
    if (!varying && node.locals != 0) text = define(text);
  }
  return define(text);
}

std::string Writer::inside(const Node& node) {
  const std::string operand = value(node.operands[0]);
  const Range bounds = {node.numbers[0], node.numbers[1]};
  const Range possible = circuit_.range(node.operands[0]);
  if (bounds.single()) return define(fmt::format("{}=={}", operand, literal(bounds.low)));
  if (bounds.low == possible.low) return define(fmt::format("{}<={}", operand, literal(bounds.high)));
  if (bounds.high == possible.high) return define(fmt::format("{}>={}", operand, literal(bounds.low)));
  return define(fmt::format("(u)({}-{})<{}u", operand, literal(bounds.low), bounds.size()));
}

std::string Writer::all_of(const std::vector<Id>& conditions) {
  std::map<std::pair<Id, size_t>, std::pair<uint64_t, uint64_t>> words;  // the bits tested, and those wanted
  std::vector<Id> rest;
  for (const Id condition : conditions) {
    const std::optional<CellTest> test =
        program_.tuning.masks ? as_cell_test(circuit_, condition) : std::nullopt;
    const Field field = test ? packing_[test->cell] : Field{};
    if (!test || (words[{test->state, field.word}].first & field.mask()) != 0) {
      rest.push_back(condition);
      continue;
    }
    const std::optional<uint64_t> bits = field.bits(test->value);
    if (!bits) return literal(0);
    auto& [care, want] = words[{test->state, field.word}];
    care |= field.mask();
    want |= *bits;
  }
  std::string eager;
  for (const auto& [word, bits] : words) {
    join_to(eager, "&",
            fmt::format("(({}->w[{}]&{}u)=={}u)", value(word.first), word.second, bits.first, bits.second));
  }
  // The cheap ones go first. The others keep the spec's order, which their nodes' numbers follow, since
  // the worst cost of one with loops in it says little about its usual cost.
  std::ranges::stable_sort(
      rest, [&](Id a, Id b) { return std::min(cost_now(a), dear_cost) < std::min(cost_now(b), dear_cost); });
  size_t done = 0;
  const auto take_some = [&](std::string text) {
    for (uint64_t spent = 0; done < rest.size(); ++done) {
      spent += cost_now(rest[done]);
      if (!text.empty() && spent > most_eager_cost()) break;
      join_to(text, "&", value(rest[done]));
    }
    return text.empty() ? "1" : text;
  };
  std::string name = define(take_some(eager));
  if (done == rest.size()) return name;
  lift_shared(rest);
  open(fmt::format("while({})", name));
  lift_paths(std::span(rest).subspan(done));
  while (done < rest.size()) line("if(!({}={}))break;", name, take_some(""));
  append("break;");
  close();
  return name;
}

std::string Writer::choose(const Node& node) {
  const std::string condition = value(node.operands[0]);
  if (cost_now(node.operands[1]) + cost_now(node.operands[2]) <= most_eager_cost()) {
    const std::string then = value(node.operands[1]);
    return define(fmt::format("{}?{}:{}", condition, then, value(node.operands[2])));
  }
  lift_shared(node.operands);
  std::string name = define("0");
  for (const size_t branch : {size_t{1}, size_t{2}}) {
    open(branch == 1 ? fmt::format("if({})", condition) : "else");
    line("{}={};", name, value(node.operands[branch]));
    close();
  }
  return name;
}

std::string Writer::table(const Node& node) {
  if (tables_.insert(node.value).second) {
    const std::vector<int64_t>& entries = circuit_.entries(node);
    const bool small = std::ranges::all_of(entries, [](int64_t entry) {
      return Range{-30000, 30000}.contains(entry);
    });
    declarations_ += fmt::format("static const {} t{}[]={{", small ? "short" : "i", node.value);
    for (const int64_t entry : entries) declarations_ += fmt::format("{},", entry);
    declarations_ += "};\n";
  }
  return define(fmt::format("t{}[{}]", node.value, value(node.operands[0])));
}

std::string Writer::binary(const Node& node) {
  const std::string a = value(node.operands[0]);
  const std::string b = value(node.operands[1]);
  const Range x = circuit_.range(node.operands[0]);
  const Range y = circuit_.range(node.operands[1]);
  const auto call = [&](std::string_view function) {
    return define(fmt::format("{}({},{})", function, a, b));
  };
  if (node.kind == Kind::sum) return define(fmt::format("saturate({}+{})", a, b));
  if (node.kind == Kind::product)
    return Range::any().contains(node.range) ? define(fmt::format("{}*{}", a, b)) : call("product");
  if (node.kind == Kind::power && x.single() && x.low > 2) {
    std::vector<uint64_t> powers = {1};
    while (powers.back() < saturation)
      powers.push_back(capped_product(powers.back(), static_cast<uint64_t>(x.low)));
    return define(fmt::format("{0}[{1}<0?0:{1}<{2}?{1}:{2}]", constant_array(powers), b, powers.size() - 1));
  }
  if (node.kind == Kind::power)
    return x == Range::of(2) && Range{0, 60}.contains(y) ? define(fmt::format("(i)1<<{}", b)) : call("power");
  if (node.kind == Kind::exclusive_or) return define(fmt::format("{}^{}", a, b));
  if (node.kind == Kind::minimum) return define(fmt::format("{0}<{1}?{0}:{1}", a, b));
  if (node.kind == Kind::maximum) return define(fmt::format("{0}>{1}?{0}:{1}", a, b));
  if (node.kind == Kind::root) return define(fmt::format("root({})", a));
  if (node.kind == Kind::gcd) return call("gcd");
  if (node.kind != Kind::quotient && node.kind != Kind::remainder)
    throw InternalError("not a binary operation");
  if (x.low < 0 || y.low < 0) return call(node.kind == Kind::quotient ? "quotient" : "modulo");
  const bool narrow = Range{0, 0xffffffff}.contains(x.join(y));
  return define(fmt::format("{1}?({2}){0}{3}({2}){1}:0", a, b, narrow ? "unsigned" : "u",
                            node.kind == Kind::quotient ? '/' : '%'));
}

std::string Writer::fold(const Node& node) {
  const auto reduction = static_cast<Reduction>(node.numbers[0]);
  const int64_t neutral = reduction == Reduction::minimum   ? node.range.high
                          : reduction == Reduction::maximum ? node.range.low
                          : reduction == Reduction::product ? 1
                                                            : 0;
  std::string name = define(literal(neutral));
  lift_lists({node.operands[2]}, uint64_t{1} << node.value);
  open_loop(static_cast<size_t>(node.value), node.operands[0], node.operands[1],
            reduction == Reduction::any ? "&&!" + name : "");
  const std::string term = value(node.operands[2]);
  switch (reduction) {
    case Reduction::sum: line("{}+={};", name, term); break;
    case Reduction::long_sum: line("if({0}>-LIMIT&&{0}<LIMIT){0}=saturate({0}+{1});", name, term); break;
    case Reduction::product: line("if({0}>-LIMIT&&{0}<LIMIT){0}=product({0},{1});", name, term); break;
    case Reduction::exclusive_or: line("{}^={};", name, term); break;
    case Reduction::minimum: line("if({1}<{0}){0}={1};", name, term); break;
    case Reduction::maximum: line("if({1}>{0}){0}={1};", name, term); break;
    case Reduction::any:
    case Reduction::inclusive_or: line("{}|={};", name, term); break;
  }
  close();
  return name;
}

std::string Writer::call(const Node& node) {
  const std::pair<Id, size_t> function = {static_cast<Id>(node.value), node.operands.size() - 1};
  if (functions_.insert(function).second) unwritten_.push_back(function);
  std::string arguments = circuit_.has_heap() ? "h" : "";
  for (const Id operand : node.operands) join_to(arguments, ",", value(operand));
  return define(fmt::format("f{}_{}({})", function.first, function.second, arguments));
}

std::string Writer::finish() {
  while (!unwritten_.empty()) {
    const auto [body, count] = unwritten_.back();
    unwritten_.pop_back();
    function_ = fmt::format("f{}_{}", body, count);
    std::string heading =
        fmt::format("static i {}({}const S*s0", function_, circuit_.has_heap() ? "H*h," : "");
    for (size_t i = 0; i < count; ++i) heading += fmt::format(",i a{}", i);
    declarations_ += heading + ");\n";
    open(heading + ")");
    if (circuit_[body].kind == Kind::remembered) {
      write_remembered(body, count);
    } else {
      line("return {};", value(body));
    }
    close();
  }
  return fmt::format("#define WORDS {}\n{}{}{}{}", packing_.words(), prelude, heap_prelude(), declarations_,
                     text_);
}

}  // namespace pagoda::native
