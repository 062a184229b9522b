// A part's value is n just if the second player wins it beside a nim heap of n. Such a win, once shown, makes
// the part as good as that heap in any sum, even if play can go round in positions that were never looked at.
#include "sums/solver.hpp"

#include <bit>

namespace pagoda::sums {
namespace {

constexpr size_t kDeepest = 4000;
constexpr Nimber kExcludable = 64;
constexpr uint64_t kOptionsBeforeJudging = 20'000;
constexpr uint64_t kMostOptionsToASplit = 200;
constexpr size_t kDiscount = 7;
constexpr Work kLookUp = 0.08;

bool is_excluded(const Table::Entry& entry, Nimber nimber) {
  return nimber < kExcludable && (entry.excluded >> nimber & 1) != 0;
}

}  // namespace

class Solver::Visit {
 public:
  Visit(Solver& solver, Table::Entry& entry) : account(solver.budget_), solver_(solver), entry_(entry) {
    if (entry.is_open) throw Unsupported("play can go round in a part of the game");
    if (solver.depth_ == kDeepest) throw Unsupported("play in a part of the game is too long");
    entry.is_open = 1;
    ++solver.depth_;
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    entry_.is_open = 0;
    --solver_.depth_;
  }

  Account account;

 private:
  Solver& solver_;
  Table::Entry& entry_;
};

// The parts of each option, kept while the solver goes deeper.
struct Solver::Options {
  struct Option {
    Nimber known = 0;  // the sum of the parts that are left out
    size_t begin = 0;
    size_t end = 0;
    size_t largest = 0;
  };
  std::vector<Option> list;
  std::string keys;  // each after its length

  void add(Key part, Option& option) {
    put_number(keys, part.size());
    keys += part;
    option.end = keys.size();
    option.largest = std::max(option.largest, part.size());
  }
  Option next() const { return {0, keys.size(), keys.size(), 0}; }
  // The smallest first.
  std::vector<Key> parts_of(const Option& option) const {
    std::vector<Key> parts;
    for (Key rest = Key(keys).substr(option.begin, option.end - option.begin); !rest.empty();) {
      const size_t length = take_number(rest);
      parts.push_back(rest.substr(0, length));
      rest.remove_prefix(length);
    }
    std::ranges::sort(parts, {}, [](Key part) { return std::pair(part.size(), part); });
    return parts;
  }
  size_t bytes() const { return keys.capacity() + list.capacity() * sizeof(Option); }
};

Table::Entry& Solver::entry_of(Key part) {
  spend(kLookUp);
  return table_.at(part);
}

void Solver::note_option(size_t parts) {
  spend(kLookUp * static_cast<Work>(parts));
  splits_ += parts > 1 ? 1 : 0;
  if (++options_ == kOptionsBeforeJudging && insists_ && splits_ * kMostOptionsToASplit < options_)
    throw Unsupported("the game hardly ever falls into parts");
}

Solver::Options Solver::options_of(Table::Entry& entry, size_t player) {
  Options options;
  family_.for_each_option(entry.key(), player, [&](std::span<const Key> parts) {
    note_option(parts.size());
    Options::Option option = options.next();
    for (const Key part : parts) options.add(part, option);
    options.list.push_back(option);
    if (2 * options.bytes() > budget_.left()) throw native::OutOfMemory();
    return true;
  });
  return options;
}

Nimber Solver::least_missing(Table::Entry& entry) {
  Visit visit(*this, entry);
  const Options options = options_of(entry, 0);
  visit.account.charge(options.bytes());
  std::vector<bool> is_met(options.list.size() + 1);
  // Later moves tend to take more, and so keep the recursion shallow.
  for (auto option = options.list.rbegin(); option != options.list.rend(); ++option) {
    Nimber total = 0;
    for (const Key part : options.parts_of(*option)) total ^= nimber(part);
    if (total < is_met.size()) is_met[total] = true;
  }
  return static_cast<Nimber>(std::find(is_met.begin(), is_met.end(), false) - is_met.begin());
}

Nimber Solver::nimber(Key part) {
  Table::Entry& entry = entry_of(part);
  if (entry.value == Table::unknown) entry.value = family_.known_value(part).value_or(Table::unknown);
  if (!family_.is_dense()) {
    for (Nimber tried = 0; tried < kExcludable && entry.value == Table::unknown; ++tried)
      has_nimber(part, tried);
  }
  if (entry.value == Table::unknown) entry.value = least_missing(entry);
  return entry.value;
}

bool Solver::has_option_worth(Table::Entry& entry, Nimber nimber) {
  Visit visit(*this, entry);
  Options open;
  bool is_found = false;
  family_.for_each_option(entry.key(), 0, [&](std::span<const Key> parts) {
    note_option(parts.size());
    Options::Option option = open.next();
    const Table::Entry* last = nullptr;
    size_t unknown = 0;
    for (const Key part : parts) {
      const Table::Entry* const known = table_.find(part);
      if (known != nullptr && known->value != Table::unknown) {
        option.known ^= known->value;
        continue;
      }
      open.add(part, option);
      last = known;
      ++unknown;
    }
    if (unknown == 0) {
      // No option has the value of the part itself.
      if (option.known < kExcludable) entry.excluded |= uint64_t{1} << option.known;
      is_found = option.known == nimber;
    } else if (unknown > 1 || last == nullptr) {
      open.list.push_back(option);
    } else if (!is_excluded(*last, nimber ^ option.known)) {
      // The fewer values are left for it, the likelier it is to have this one.
      option.largest =
          option.largest * kDiscount / (kDiscount + static_cast<size_t>(std::popcount(last->excluded)));
      open.list.push_back(option);
    }
    if (2 * open.bytes() > budget_.left()) throw native::OutOfMemory();
    return !is_found;
  });
  if (is_found) return true;
  visit.account.charge(open.bytes());
  std::ranges::stable_sort(open.list, {}, &Options::Option::largest);
  return std::ranges::any_of(open.list, [&](const Options::Option& option) {
    const std::vector<Key> parts = open.parts_of(option);
    Nimber wanted = nimber ^ option.known;
    for (size_t i = 0; i + 1 < parts.size(); ++i) wanted ^= this->nimber(parts[i]);
    return has_nimber(parts.back(), wanted);
  });
}

bool Solver::has_nimber(Key part, Nimber nimber) {
  if (family_.is_dense() || nimber >= kExcludable) return this->nimber(part) == nimber;
  Table::Entry& entry = entry_of(part);
  // The value is the least that no option has. An option with this one is the quickest way to rule it out.
  const auto is_missing = [&](Nimber tried) {
    if (is_excluded(entry, tried)) return false;
    if (!has_option_worth(entry, tried)) return true;
    entry.excluded |= uint64_t{1} << tried;
    return false;
  };
  if (entry.value == Table::unknown && is_missing(nimber)) {
    Nimber least = 0;
    while (least < nimber && !is_missing(least)) ++least;
    entry.value = least;
  }
  return entry.value == nimber;
}

Form Solver::form(Key part, Forms& forms) {
  Table::Entry& entry = entry_of(part);
  if (entry.value != Table::unknown) return entry.value;
  Visit visit(*this, entry);
  std::array<std::vector<Form>, 2> sides;
  for (size_t player = 0; player < 2; ++player) {
    const Options options = options_of(entry, player);
    visit.account.charge(options.bytes());
    for (const Options::Option& option : options.list) {
      Form total = Forms::zero;
      for (const Key left : options.parts_of(option)) total = forms.sum(total, form(left, forms));
      sides[player].push_back(total);
    }
  }
  return entry.value = forms.make(std::move(sides[0]), std::move(sides[1]));
}

}  // namespace pagoda::sums
