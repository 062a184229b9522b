#include "solution/arguments/heaps.hpp"

#include <fmt/core.h>

#include <cctype>

#include "model/describe.hpp"
#include "report/text.hpp"
#include "sums/sequence.hpp"
#include "sums/sizes.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_heaps_shown = 4;
constexpr int64_t most_values_shown = 400;
constexpr int64_t values_without_period = 40;
constexpr int64_t values_in_a_row = 20;
constexpr int64_t most_values_in_a_row = 36;
constexpr int64_t size_of_worked_heap = 6;

std::string numbers_of(const auto& numbers, std::string_view separator) {
  return report::joined(mapped(numbers, [](auto each) { return std::to_string(each); }), separator);
}

std::string amounts_of(const std::set<int64_t>& taken) {
  return report::listed(mapped(taken, [](int64_t each) { return std::to_string(each); }), "or");
}

std::vector<sums::Nimber> values_between(sums::Sequence& sequence, int64_t first, int64_t end) {
  std::vector<sums::Nimber> values;
  for (int64_t size = first; size < end; ++size) values.push_back(sequence.value(size));
  return values;
}

// The account of one heap.
class HeapWriter {
 public:
  HeapWriter(const Desk& desk, sums::Sequence& sequence)
      : sequence_(sequence), least_(sequence.heap().least) {
    for (const char* letter : {"g", "G", "Γ"}) {
      letter_ = letter;
      if (!desk.algebra().is_declared(letter_)) break;
    }
  }

  void write_to(Blocks& blocks, const std::string& name, bool wants_period) {
    blocks.push_back(paragraph(told("Write $g(n)$ for the value of one heap of size $n$ in ") + name + "."));
    const auto code = sequence_.has_code() ? sums::code_of(sequence_.heap()) : std::nullopt;
    if (code) write(blocks, mex_rule(*code));
    write(blocks, worked_example());
    write(blocks, "The values begin:");
    blocks.push_back(values_shown(least_ + values_without_period, 0));
    const auto period = code && wants_period ? sequence_.period(sums::kLongestPeriodSearch) : std::nullopt;
    if (!period) return;
    const Blocks repeating = periodicity(*code, *period);
    blocks.pop_back();
    append(blocks, repeating);
  }

 private:
  // Its operations stand between spaces.
  Math formula(const std::string& text) const {
    Math row;
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
      const auto first = static_cast<unsigned char>(text[at]);
      end = first == ' '          ? text.find(' ', at + 1) + 1
            : std::isdigit(first) ? std::min(text.find_first_not_of("0123456789", at), text.size())
                                  : at + 1;
      const std::string token = text.substr(at, end - at);
      row.parts.push_back(first == ' ' ? Math{Math::Kind::operation, token.substr(1, token.size() - 2)}
                          : std::isdigit(first) ? Math{Math::Kind::number, token}
                          : std::isalpha(first) ? Math{Math::Kind::name, first == 'g' ? letter_ : token}
                                                : Math{Math::Kind::sign, token});
    }
    return row;
  }

  // Fixed words and numbers, with formulas between dollar signs.
  Text told(std::string_view pattern, const auto&... numbers) const {
    const std::string all = fmt::format(fmt::runtime(pattern), numbers...);
    Text text;
    for (size_t at = 0, piece = 0; at < all.size(); ++piece) {
      const std::string part = all.substr(at, all.find('$', at) - at);
      text += piece % 2 == 0 ? Text(part) : Text(formula(part));
      at += part.size() + 1;
    }
    return text;
  }

  Text mex_rule(const sums::Code& code) const {
    Texts moves, values;
    if (!code.leaving_one.empty()) {
      moves.push_back(told("takes {} and leaves one heap", amounts_of(code.leaving_one)));
      values.push_back(told("$g(n − k)$, where $k$ is {}", amounts_of(code.leaving_one)));
    }
    if (!code.leaving_two.empty()) {
      moves.push_back(told("takes {} and splits the rest into two heaps", amounts_of(code.leaving_two)));
      values.push_back(told("$g(a) xor g(b)$, where $a$ and $b$ are positive and $n − a − b$ is {}",
                            amounts_of(code.leaving_two)));
    }
    if (moves.empty()) return {};
    return told("For $n ≥ {}$, a move ", code.from) + joined(moves, ", or ") +
           told(". So $g(n)$ is the least number that is not of the form ") + joined(values, ", or ") + ".";
  }

  Text worked_example() {
    const int64_t size = least_ + size_of_worked_heap;
    model::Interpreter rules(sequence_.heap().game);
    std::set<sums::Nimber> next;
    sums::for_each_rest(rules, sequence_.heap(), size, [&](const std::vector<int64_t>& rest) {
      sums::Nimber total = 0;
      for (const int64_t left : rest) total ^= sequence_.value(left);
      next.insert(total);
    });
    if (next.empty()) return {};
    return told("For example, the moves from {0} lead to the values {{{1}}}, so $g({0}) = {2}$.", size,
                numbers_of(next, ", "), sequence_.value(size));
  }

  // A row holds whole periods where it can, so that the repetition shows.
  Block values_shown(int64_t end, int64_t period) {
    const int64_t abreast = period == 0 || period > most_values_in_a_row
                                ? values_in_a_row
                                : period * std::max<int64_t>(values_in_a_row / period, 1);
    std::vector<Texts> rows{{told("$n$"), told("$g(n)$")}};
    for (int64_t first = least_; first < end; first += abreast) {
      const int64_t stop = std::min(first + abreast, end);
      rows.push_back({told(stop > first + 1 ? "{} to {}" : "{}", first, stop - 1),
                      numbers_of(values_between(sequence_, first, stop), " ")});
    }
    return table(rows);
  }

  Text zeros(int64_t start, int64_t period) {
    std::set<int64_t> early, remainders;
    for (int64_t size = least_; size < start + period; ++size) {
      if (sequence_.value(size) == 0)
        (size < start ? early : remainders).insert(size < start ? size : size % period);
    }
    Texts cases;
    if (!early.empty()) cases.push_back(told("where $n$ is {}", amounts_of(early)));
    if (!remainders.empty())
      cases.push_back(told("where $n ≥ {}$ and $n mod {}$ is {}", start, period, amounts_of(remainders)));
    if (cases.empty()) return told("So $g(n)$ is never 0 for $n ≥ {}$.", least_);
    return told("So $g(n) = 0$ just ") + joined(cases, ", and ") + ".";
  }

  // The bound is that of Sequence::look_for_period.
  Blocks periodicity(const sums::Code& code, const sums::Period& period) {
    const int64_t start = std::max(period.start, least_), larger = std::max<int64_t>(start, 1);
    const int64_t bound = std::max(code.from, 2 * larger + period.length + code.most_taken());
    const bool fits = bound + period.length <= most_values_shown;
    Blocks blocks{values_shown(fits ? bound + period.length : 5 * values_in_a_row, period.length)};
    write(blocks, told("{} that $g(n + {}) = g(n)$ for ${} ≤ n < {}$.",
                       fits ? "The table shows" : "The computer went on with the table, and found",
                       period.length, start, bound));
    write(
        blocks,
        told(
            "That goes on for ever, by induction on $n$ (the periodicity theorem of Guy and Smith). Let "
            "$n ≥ {0}$. No move takes more than {1}, and ${0} ≥ {2} + {2} + {3} + {1}$. So the largest heap "
            "that a move from $n$ leaves has at least {2}, and the largest that a move from $n + {3}$ leaves "
            "has at least {4}. Adding {3} to that heap, or taking it off, matches the moves from $n$ with "
            "those from $n + {3}$, and keeps their values. Hence $g(n + {3}) = g(n)$.",
            bound, code.most_taken(), larger, period.length, larger + period.length));
    write(blocks, zeros(start, period.length));
    return blocks;
  }

  sums::Sequence& sequence_;
  int64_t least_;
  std::string letter_;
};

}  // namespace

void write_heaps(Blocks& blocks, const Desk& desk, sums::Sum& sum, bool wants_periods) {
  std::set<std::vector<sums::Nimber>> seen;
  bool has_others = false;
  for (const sums::Summand& summand : sum.summands()) {
    if (!sum.is_impartial() || !sums::is_heap(*sum.instance()->spec, summand.group)) continue;
    const size_t heaps = sums::count_of_heaps(*sum.instance(), summand.group);
    has_others = has_others || heaps > most_heaps_shown;
    for (size_t row = 0; row < std::min(heaps, most_heaps_shown); ++row) {
      sums::Sequence sequence(sums::heap_at(sum.instance(), summand.group, row), sum.budget());
      const sums::Heap& heap = sequence.heap();
      if (!seen.insert(values_between(sequence, heap.least, heap.least + values_without_period)).second) {
        has_others = true;
        continue;
      }
      const model::Values subscripts = heap.row ? model::Values{*heap.row} : model::Values();
      HeapWriter(desk, sequence)
          .write_to(blocks, model::describe_cell(desk.spec(), heap.variable, subscripts), wants_periods);
    }
  }
  if (has_others) write(blocks, "The other heaps are dealt with in the same way.");
}

}  // namespace pagoda::solution
