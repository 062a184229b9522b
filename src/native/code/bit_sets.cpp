// Writes sets of places as words of bits, testing a word of cells at a time where it can.
#include <bit>

#include "native/circuit/ground.hpp"
#include "native/code/writer.hpp"

namespace pagoda::native {
namespace {

constexpr unsigned widest_tested_cell = 4;

// Tests of several cells of one word, each for the same values, whose results go to bits in the same order.
struct CellTests {
  size_t word = 0;
  unsigned width = 0;
  uint64_t passing = 0;  // a bit for each value of the fields
  uint64_t from = 0;     // the lowest bit of each field
  uint64_t to = 0;

  bool take(const CellTests& one) {
    if (word != one.word || width != one.width || passing != one.passing || one.from <= from) return false;
    from |= one.from;
    to |= one.to;
    return true;
  }

  std::string text() const {
    std::string found = "0";
    for (unsigned bits = 0; bits < 1U << width; ++bits) {
      for (unsigned bit = 0; bit < width && (passing >> bits & 1) != 0; ++bit)
        found += fmt::format("{}{}s0->w[{}]>>{}", bit == 0 ? '|' : '&', (bits >> bit & 1) != 0 ? "" : "~",
                             word, bit);
    }
    const int shift = std::countr_zero(to) - std::countr_zero(from);
    if (from >> std::countr_zero(from) == to >> std::countr_zero(to))
      return Writer::shifted(fmt::format("({})&{}u", found, from), shift);
    return fmt::format("move_bits({},{}u,{}u)", found, from, to);
  }
};

// If the condition reads just one narrow cell, of the state now.
std::optional<CellTests> as_tests(const Circuit& circuit, const Packing& packing, Id condition, uint64_t to) {
  const std::optional<std::vector<size_t>> cells = support(circuit, condition);
  if (!cells || cells->size() != 1) return std::nullopt;
  const Field& field = packing[cells->front()];
  if (field.width == 0 || field.width > widest_tested_cell) return std::nullopt;
  Range held = {field.low, field.low + static_cast<int64_t>(field.ones())};
  circuit.walk({condition}, [&](Id id) {
    if (circuit[id].kind == Kind::load) held = held.meet(circuit.range(id));
    if (circuit[id].kind == Kind::update) held = {};
  });
  if (held.empty()) return std::nullopt;
  CellTests tests = {field.word, field.width, 0, uint64_t{1} << field.shift, to};
  std::vector<int64_t> values(cells->front() + 1);
  for (values.back() = held.low; values.back() <= held.high; ++values.back())
    tests.passing |= static_cast<uint64_t>(evaluate(circuit, condition, values))
                     << (values.back() - field.low);
  return tests;
}

}  // namespace

std::string Writer::shifted(const std::string& word, int64_t shift) {
  return fmt::format("({}){}{}", word, shift < 0 ? ">>" : "<<", std::abs(shift));
}

// A word with each of these bits set where its condition holds.
std::string Writer::bits_where(const std::map<int64_t, Id>& conditions) {
  uint64_t fixed = 0;
  std::vector<CellTests> groups;
  std::string text;
  for (const auto& [bit, condition] : conditions) {
    if (condition == Circuit::yes) {
      fixed |= uint64_t{1} << bit;
    } else if (const auto one = program_.tuning.masks
                                    ? as_tests(circuit_, packing_, condition, uint64_t{1} << bit)
                                    : std::nullopt) {
      if (std::ranges::none_of(groups, [&](CellTests& group) { return group.take(*one); }))
        groups.push_back(*one);
    } else {
      text += fmt::format("|(u){}<<{}", value(condition), bit);
    }
  }
  for (const CellTests& group : groups) text += "|" + group.text();
  return fmt::format("({}u{})", fixed, text);
}

// One word of a set of places.
std::string Writer::set_word(const std::vector<Member>& members, int64_t word) {
  std::map<int64_t, std::vector<Id>> fixed;
  std::string text;
  for (const auto& [place, conditions] : members) {
    const std::optional<int64_t> known = circuit_.known(place);
    if (known && *known / 64 != word) continue;
    if (known && fixed.emplace(*known % 64, conditions).second) continue;
    const std::string holds = conjunction(conditions);
    text += fmt::format("|(u)({0}&{1}>>6=={2})<<({1}&63)", holds, value(place), word);
  }
  return all_bits_where(fixed) + text;
}

std::string Writer::all_bits_where(const std::map<int64_t, std::vector<Id>>& conditions) {
  size_t layers = 1;
  for (const auto& entry : conditions) layers = std::max(layers, entry.second.size());
  std::string text;
  for (size_t layer = 0; layer < layers; ++layer) {
    std::map<int64_t, Id> own;
    for (const auto& [bit, parts] : conditions) own[bit] = layer < parts.size() ? parts[layer] : Circuit::yes;
    text += (layer == 0 ? "" : "&") + bits_where(own);
  }
  return text;
}

}  // namespace pagoda::native
