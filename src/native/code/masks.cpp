#include <bit>

#include "native/circuit/ground.hpp"
#include "native/code/writer.hpp"

namespace pagoda::native {
namespace {

constexpr int least_family = 4;
constexpr size_t most_written_out = 24;

// Rules that differ only in where a pattern lies. It begins in one word, and may run on into the next.
struct Family {
  size_t word = 0;
  WordMasks pattern;
  Masks shared;  // what they do to `turn`
  friend auto operator<=>(const Family&, const Family&) = default;
};

uint64_t touched(const WordMasks& masks) { return masks.care | masks.cleared | masks.flipped; }

WordMasks only(const WordMasks& masks, uint64_t bits) {
  return {masks.care & bits, masks.want & bits, masks.cleared & bits, masks.flipped & bits};
}

std::optional<std::pair<Family, int>> family_of(Masks rule, const Field& turn) {
  Family family = {0, {}, Masks(rule.size())};
  family.shared[turn.word] = only(rule[turn.word], turn.mask());
  rule[turn.word] = only(rule[turn.word], ~turn.mask());
  const auto is_used = [](const WordMasks& masks) { return touched(masks) != 0; };
  rule.emplace_back();
  const auto first = std::ranges::find_if(rule, is_used);
  if (first == rule.end() || std::any_of(first + 2, rule.end(), is_used)) return std::nullopt;
  const WordMasks& low = first[0];
  const WordMasks& high = first[1];
  const int shift = std::countr_zero(touched(low));
  if (touched(high) >> shift != 0 || (low.care | high.care) == 0) return std::nullopt;
  const auto moved = [&](uint64_t WordMasks::*part) {
    return low.*part >> shift | high.*part << 1 << (63 - shift);
  };
  family.word = static_cast<size_t>(first - rule.begin());
  family.pattern = {moved(&WordMasks::care), moved(&WordMasks::want), moved(&WordMasks::cleared),
                    moved(&WordMasks::flipped)};
  return {{family, shift}};
}

std::string test_of(const Masks& rule) {
  std::string text = "1";
  for (size_t word = 0; word < rule.size(); ++word) {
    if (rule[word].care != 0)
      text += fmt::format("&((s0->w[{}]&{}u)=={}u)", word, rule[word].care, rule[word].want);
  }
  return text;
}

void write_effect(const Masks& rule, Writer& writer) {
  for (size_t word = 0; word < rule.size(); ++word) {
    writer.line("o->w[{0}]=s0->w[{0}]&{1}u^{2}u;", word, ~rule[word].cleared, rule[word].flipped);
  }
}

void write_family(const Family& family, uint64_t shifts, Writer& writer) {
  const WordMasks& pattern = family.pattern;
  const bool runs_on = std::countl_zero(touched(pattern)) < 63 - std::countl_zero(shifts);
  std::string legal = fmt::format("{}u&-(u)({})", shifts, test_of(family.shared));
  for (uint64_t bits = pattern.care; bits != 0; bits &= bits - 1) {
    const int bit = std::countr_zero(bits);
    legal += fmt::format("&{}(s0->w[{}]>>{}{})", (pattern.want >> bit & 1) != 0 ? "" : "~", family.word, bit,
                         runs_on && bit > 0 ? fmt::format("|s0->w[{}]<<{}", family.word + 1, 64 - bit) : "");
  }
  writer.open(fmt::format("for(u m={};m;m&=m-1,o++)", legal));
  writer.line("int j=__builtin_ctzll(m);");
  write_effect(family.shared, writer);
  writer.line("o->w[{0}]=o->w[{0}]&~((u){1}u<<j)^(u){2}u<<j;", family.word, pattern.cleared, pattern.flipped);
  if (runs_on) {
    writer.line("o->w[{0}]=o->w[{0}]&~((u){1}u>>63-j)^(u){2}u>>63-j;", family.word + 1, pattern.cleared >> 1,
                pattern.flipped >> 1);
  }
  writer.close();
}

void write_table(const std::vector<Masks>& rules, Writer& writer) {
  std::vector<uint64_t> entries;
  for (const Masks& rule : rules) {
    for (const WordMasks& masks : rule)
      entries.insert(entries.end(), {masks.care, masks.want, ~masks.cleared, masks.flipped});
  }
  const size_t words = rules[0].size();
  writer.open(fmt::format("for(const u*r={0};r!={0}+{1};r+={2})", writer.constant_array(entries),
                          entries.size(), 4 * words));
  std::string misses = "0";
  for (size_t word = 0; word < words; ++word)
    misses += fmt::format("|(s0->w[{}]&r[{}]^r[{}])", word, 4 * word, 4 * word + 1);
  if (words > 1) writer.line("if({})continue;", misses);
  for (size_t word = 0; word < words; ++word)
    writer.line("o->w[{0}]=s0->w[{0}]&r[{1}]^r[{2}];", word, 4 * word + 2, 4 * word + 3);
  writer.line("o+=!({});", words > 1 ? "0" : misses);
  writer.close();
}

}  // namespace

std::optional<Masks> masks_of(const Rule& rule, const Program& program, const Packing& packing) {
  const Circuit& circuit = program.circuit;
  Masks masks(packing.words());
  for (const Step& step : rule.steps) {
    const std::optional<CellTest> test =
        step.action == Step::Action::test ? as_cell_test(circuit, step.node) : std::nullopt;
    if (!test) return std::nullopt;
    const Field& field = packing[test->cell];
    WordMasks& word = masks[field.word];
    const std::optional<uint64_t> bits = field.bits(test->value);
    if (!bits || (word.care & field.mask() & (word.want ^ *bits)) != 0) return std::nullopt;
    word.care |= field.mask();
    word.want |= *bits;
  }
  for (const Write& write : rule.writes) {
    if (!circuit.known(write.address)) return std::nullopt;
    const auto cell = static_cast<size_t>(circuit[write.address].value);
    const Field& field = packing[cell];
    const std::optional<int64_t> value = circuit.known(write.value);
    if (const std::optional<uint64_t> bits = value ? field.bits(*value) : std::nullopt) {
      masks[field.word].cleared |= field.mask();
      masks[field.word].flipped |= *bits;
    } else if (field.width == 1 && is_toggle(circuit, write.value, cell)) {
      masks[field.word].flipped |= field.mask();
    } else {
      return std::nullopt;
    }
  }
  return masks;
}

void write_masked(std::vector<Masks> rules, const Program& program, const Packing& packing, Writer& writer) {
  const Field turn = program.cells.turn() ? packing[*program.cells.turn()] : Field{};
  std::map<Family, uint64_t> families;
  for (const Masks& rule : rules) {
    if (const auto member = family_of(rule, turn)) families[member->first] |= uint64_t{1} << member->second;
  }
  const bool dense = program.tuning.force_dense_code;
  std::erase_if(families, [&](const auto& family) {
    return std::popcount(family.second) < (dense ? 2 : least_family);
  });
  for (const auto& [family, shifts] : families) write_family(family, shifts, writer);
  std::erase_if(rules, [&](const Masks& rule) {
    const auto member = family_of(rule, turn);
    return member && families.contains(member->first);
  });
  if (rules.size() > (dense ? 0 : most_written_out)) return write_table(rules, writer);
  for (const Masks& rule : rules) {
    write_effect(rule, writer);
    writer.line("o+={};", test_of(rule));
  }
}

}  // namespace pagoda::native
