#include "native/blocks/block_rules.hpp"

#include <bit>

#include "native/circuit/ground.hpp"

namespace pagoda::native {
namespace {

uint64_t lowest_bit(uint64_t bits) { return bits & (~bits + 1); }

constexpr int most_condition_bits = 10;
constexpr int most_merged_bits = 8;
constexpr size_t most_block_moves = 4096;
constexpr size_t most_conditions = 100'000;
constexpr size_t most_flips_of_a_rule = 32;
constexpr unsigned most_space_bits = 40;

// A condition on a few bits of the state.
struct Condition {
  BitPicker picker;
  std::vector<bool> holds;
};

// A rule, for the states in which it flips the same bits.
struct Flip {
  size_t move = 0;
  uint64_t flipped = 0;
  std::vector<const Condition*> guard;
};

class FlipFinder {
 public:
  FlipFinder(const Program& program, const Packing& packing)
      : program_(program), circuit_(program.circuit), packing_(packing), values_(program.cells.size()) {}

  bool add(const Rule& rule, Id unfinished) {
    std::vector<Id> tests = circuit_.conjuncts(unfinished);
    for (const Step& step : rule.steps) {
      if (step.action != Step::Action::test) return false;
      tests.push_back(step.node);
    }
    std::vector<const Condition*> guard;
    std::map<size_t, int64_t> tested;
    for (const Id test : tests) {
      guard.push_back(condition_of(test));
      if (!guard.back()) return false;
      if (const std::optional<CellTest> one = as_cell_test(circuit_, test)) tested[one->cell] = one->value;
    }
    conditions_used_ += guard.size();
    // Stores that flip the same bits wherever the tests hold need no cases.
    uint64_t always = 0;
    std::vector<Write> varying;
    for (const Write& write : rule.writes) {
      if (!circuit_.known(write.address)) return false;
      const auto cell = static_cast<size_t>(circuit_[write.address].value);
      const Field& field = packing_[cell];
      const std::optional<int64_t> value = circuit_.known(write.value);
      const std::optional<uint64_t> after = value ? field.bits(*value) : std::nullopt;
      const std::optional<uint64_t> before = tested.contains(cell) ? field.bits(tested[cell]) : std::nullopt;
      if (field.width == 1 && is_toggle(circuit_, write.value, cell)) {
        always |= field.mask();
      } else if (before && after) {
        always |= *before ^ *after;
      } else {
        varying.push_back(write);
      }
    }
    return add_cases({rule.move, always, guard}, varying) && flips.size() <= most_block_moves &&
           conditions_used_ <= most_conditions;
  }

  std::vector<Flip> flips;

 private:
  std::optional<BitPicker> picker_of(const std::vector<size_t>& cells) const {
    uint64_t mask = 0;
    for (const size_t cell : cells) mask |= packing_[cell].mask();
    return std::popcount(mask) <= most_condition_bits ? std::optional(BitPicker(mask)) : std::nullopt;
  }

  // False if no reachable state has these bits.
  bool read_cells(const std::vector<size_t>& cells, uint64_t state) {
    return std::ranges::all_of(cells, [&](size_t cell) {
      values_[cell] = packing_[cell].get(&state);
      return program_.cells[cell].inner().contains(values_[cell]);
    });
  }

  const Condition* condition_of(Id test) {
    if (const auto found = by_node_.find(test); found != by_node_.end()) return found->second;
    const std::optional<std::vector<size_t>> cells = support(circuit_, test);
    const std::optional<BitPicker> picker = cells ? picker_of(*cells) : std::nullopt;
    if (!picker) return nullptr;
    spend(work_for_a_gate * static_cast<Work>(picker->keys() * circuit_[test].size));
    Condition& condition = conditions_.emplace_back(Condition{*picker, std::vector<bool>(picker->keys())});
    for (size_t key = 0; key < picker->keys(); ++key) {
      condition.holds[key] =
          read_cells(*cells, picker->spread(key)) && evaluate(circuit_, test, values_) != 0;
    }
    return by_node_[test] = &condition;
  }

  // None if a value does not fit. The fields hold all that a legal move stores, so there the move is illegal.
  std::optional<uint64_t> flipped_by(const std::vector<Write>& writes, uint64_t state) const {
    uint64_t flipped = 0;
    for (const Write& write : writes) {
      const Field& field = packing_[static_cast<size_t>(circuit_[write.address].value)];
      const std::optional<uint64_t> bits = field.bits(evaluate(circuit_, write.value, values_));
      if (!bits) return std::nullopt;
      flipped |= (state & field.mask()) ^ *bits;
    }
    return flipped;
  }

  bool add_cases(const Flip& common, const std::vector<Write>& writes) {
    std::vector<size_t> cells;
    for (const Write& write : writes) {
      const std::optional<std::vector<size_t>> read = support(circuit_, write.value);
      if (!read) return false;
      cells.insert(cells.end(), read->begin(), read->end());
      cells.push_back(static_cast<size_t>(circuit_[write.address].value));
    }
    const std::optional<BitPicker> picker = picker_of(cells);
    if (!picker) return false;
    std::map<uint64_t, std::vector<bool>> cases;
    for (size_t key = 0; key < picker->keys(); ++key) {
      spend(work_for_a_gate * static_cast<Work>(cells.size() + common.guard.size()));
      const uint64_t state = picker->spread(key);
      const auto fails = [&](const Condition* part) {
        return (part->picker.mask() & ~picker->mask()) == 0 && !part->holds[part->picker.pick(state)];
      };
      if (!read_cells(cells, state) || std::ranges::any_of(common.guard, fails)) continue;
      if (const std::optional<uint64_t> flipped = flipped_by(writes, state))
        cases.try_emplace(common.flipped | *flipped, picker->keys()).first->second[key] = true;
    }
    for (const auto& [flipped, holds] : cases) {
      flips.push_back({common.move, flipped, common.guard});
      flips.back().guard.push_back(&conditions_.emplace_back(Condition{*picker, holds}));
    }
    return cases.size() <= most_flips_of_a_rule;
  }

  const Program& program_;
  const Circuit& circuit_;
  const Packing& packing_;
  std::vector<int64_t> values_;
  std::deque<Condition> conditions_;
  std::map<Id, const Condition*> by_node_;
  size_t conditions_used_ = 0;
};

// Splits conditions on a state into what a block's first state decides and what varies within the block.
class GuardBuilder {
 public:
  explicit GuardBuilder(BlockRules& rules)
      : rules_(rules), between_blocks_(rules.space.reach(block_shift, 64)) {
    Block all;
    all.fill(~uint64_t{0});
    intern({});
    intern(all);
    for (size_t place = 0; place < block_states; ++place) offsets_[place] = rules.space.change(place);
  }

  void add(const Flip& flip) {
    BlockMove move = {flip.move, rules_.space.number(flip.flipped), 0, 0, BlockRules::all_states, {}};
    for (const Condition* condition : flip.guard) {
      const auto [at, added] = clauses_.try_emplace(condition, Clause{BitPicker(0), {}});
      if (added) at->second = clause_of(*condition);
      const Clause& clause = at->second;
      spend(work_for_a_gate * static_cast<Work>(clause.masks.size()));
      const auto merges = [&](const Clause& other) {
        return std::popcount(other.picker.mask() | clause.picker.mask()) <= most_merged_bits;
      };
      const auto partner = std::ranges::find_if(move.clauses, merges);
      if (!require(move, clause)) return;
      if (is_plain(clause)) continue;
      if (partner == move.clauses.end()) {
        move.clauses.push_back(clause);
      } else {
        *partner = both(*partner, clause);
      }
    }
    for (const Clause& clause : move.clauses) {
      if (!require(move, clause)) return;
    }
    std::erase_if(move.clauses, is_plain);
    rules_.moves.push_back(std::move(move));
  }

 private:
  uint32_t intern(const Block& block) {
    const auto [at, added] = numbers_.emplace(block, static_cast<uint32_t>(rules_.masks.size()));
    if (added) rules_.masks.push_back(block);
    return at->second;
  }

  uint32_t both(uint32_t a, uint32_t b) {
    if (a == BlockRules::no_states || b == BlockRules::all_states || a == b) return a;
    if (b == BlockRules::no_states || a == BlockRules::all_states) return b;
    Block block = rules_.masks[a];
    for (size_t word = 0; word < block.size(); ++word) block[word] &= rules_.masks[b][word];
    return intern(block);
  }

  Clause both(const Clause& a, const Clause& b) {
    Clause merged = {BitPicker(a.picker.mask() | b.picker.mask()), {}};
    merged.masks.resize(merged.picker.keys());
    for (size_t key = 0; key < merged.masks.size(); ++key) {
      const uint64_t state = merged.picker.spread(key);
      merged.masks[key] = both(a.masks[a.picker.pick(state)], b.masks[b.picker.pick(state)]);
    }
    return merged;
  }

  Clause clause_of(const Condition& condition) {
    const uint64_t read = condition.picker.mask();
    std::map<uint64_t, Block> alike;  // the places in a block, by what they flip of the bits read
    for (size_t place = 0; place < block_states; ++place)
      alike[offsets_[place] & read][place / 64] |= uint64_t{1} << place % 64;
    Clause clause = {BitPicker(read & between_blocks_), {}};
    clause.masks.resize(clause.picker.keys());
    for (size_t key = 0; key < clause.masks.size(); ++key) {
      const uint64_t first = (rules_.space.state(0) & ~between_blocks_) | clause.picker.spread(key);
      Block block = {};
      for (const auto& [offset, places] : alike) {
        if (!condition.holds[condition.picker.pick(first ^ offset)]) continue;
        for (size_t word = 0; word < block.size(); ++word) block[word] |= places[word];
      }
      clause.masks[key] = intern(block);
    }
    return clause;
  }

  // What all the keys for which a clause can hold have in common.
  struct Outline {
    size_t ones = ~size_t{0};
    size_t zeros = ~size_t{0};
    size_t keys = 0;
    uint32_t mask = BlockRules::no_states;
    bool one_mask = true;
  };
  static Outline outline_of(const Clause& clause) {
    Outline outline;
    for (size_t key = 0; key < clause.masks.size(); ++key) {
      if (clause.masks[key] == BlockRules::no_states) continue;
      outline.one_mask = outline.one_mask && (outline.keys == 0 || outline.mask == clause.masks[key]);
      outline = {outline.ones & key, outline.zeros & ~key & (clause.masks.size() - 1), outline.keys + 1,
                 clause.masks[key], outline.one_mask};
    }
    return outline;
  }

  // Whether `require` leaves nothing more to test.
  static bool is_plain(const Clause& clause) {
    const Outline outline = outline_of(clause);
    return outline.one_mask &&
           outline.keys << std::popcount(outline.ones | outline.zeros) == clause.masks.size();
  }

  // Adds the clause's outline to the move's own tests. False if the move is then never legal.
  bool require(BlockMove& move, const Clause& clause) {
    const Outline outline = outline_of(clause);
    const uint64_t care = clause.picker.spread(outline.ones | outline.zeros);
    const uint64_t want = clause.picker.spread(outline.ones);
    if (outline.keys == 0 || (move.care & care & (move.want ^ want)) != 0) return false;
    move.care |= care;
    move.want |= want;
    if (outline.one_mask) move.mask = both(move.mask, outline.mask);
    return move.mask != BlockRules::no_states;
  }

  BlockRules& rules_;
  uint64_t between_blocks_;  // the bits in which blocks' first states can differ
  std::array<uint64_t, block_states> offsets_ = {};
  std::map<Block, uint32_t> numbers_;
  std::map<const Condition*, Clause> clauses_;
};

Space space_of(const Program& program, const Packing& packing, const std::vector<Flip>& flips) {
  uint64_t first = 0;
  packing.pack(program.starts.listed[0], &first);
  Space space(first);
  for (const Flip& flip : flips) space.allow(flip.flipped);
  for (size_t cell = 0; cell < program.cells.size(); ++cell) {
    if (program.tuning.invariants && program.cells[cell].start.single()) continue;
    for (unsigned bit = 0; bit < packing[cell].width; ++bit)
      space.allow(uint64_t{1} << (packing[cell].shift + bit));
  }
  return space;
}

}  // namespace

void Space::allow(uint64_t flipped) {
  flipped ^= change(number(flipped));
  if (flipped == 0) return;
  const uint64_t pivot = lowest_bit(flipped);
  for (uint64_t& vector : basis_) vector ^= (vector & pivot) != 0 ? flipped : 0;
  origin_ ^= (origin_ & pivot) != 0 ? flipped : 0;
  basis_.insert(std::ranges::find_if(basis_, [&](uint64_t vector) { return lowest_bit(vector) > pivot; }),
                flipped);
}

uint64_t Space::number(uint64_t state) const {
  uint64_t number = 0;
  for (size_t i = 0; i < basis_.size(); ++i)
    number |= ((state & lowest_bit(basis_[i])) != 0 ? uint64_t{1} : 0) << i;
  return number;
}

uint64_t Space::change(uint64_t number) const {
  uint64_t flipped = 0;
  for (; number != 0 && static_cast<unsigned>(std::countr_zero(number)) < bits(); number &= number - 1) {
    flipped ^= basis_[static_cast<size_t>(std::countr_zero(number))];
  }
  return flipped;
}

uint64_t Space::reach(unsigned first, unsigned last) const {
  uint64_t reached = 0;
  for (unsigned i = first; i < std::min(last, bits()); ++i) reached |= basis_[i];
  return reached;
}

BitPicker::BitPicker(uint64_t mask) : mask_(mask) {
  for (int taken = 0; mask != 0;) {
    const int first = std::countr_zero(mask);
    const int length = std::countr_one(mask >> first);
    const uint64_t ones = (uint64_t{1} << length) - 1;
    runs_.emplace_back(first - taken, ones << taken);
    mask &= ~(ones << first);
    taken += length;
    keys_ <<= length;
  }
}

uint64_t BitPicker::spread(size_t key) const {
  uint64_t word = 0;
  for (const auto& [shift, bits] : runs_) word |= (key & bits) << shift;
  return word;
}

std::optional<BlockRules> block_rules(Program& program, const Packing& packing, size_t most_bytes) {
  if (packing.words() != 1 || program.marks != 0 || program.within_windows != Circuit::yes)
    return std::nullopt;
  FlipFinder finder(program, packing);
  const Id unfinished = program.circuit.negation(program.ending.ended.value);
  for (const Rule& rule : program.rules) {
    if (!finder.add(rule, unfinished)) return std::nullopt;
  }
  BlockRules rules = {space_of(program, packing, finder.flips), {}, {}};
  if (rules.space.bits() > most_space_bits || rules.space.blocks() * sizeof(Block) > most_bytes)
    return std::nullopt;
  GuardBuilder builder(rules);
  for (const Flip& flip : finder.flips) builder.add(flip);
  return rules;
}

}  // namespace pagoda::native
