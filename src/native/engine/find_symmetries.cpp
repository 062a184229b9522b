// Guesses symmetries from the arrays' shapes, and keeps those under which the program is the same circuit.
#include <numeric>

#include "native/engine/symmetries.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_group_elements = 64;
constexpr size_t most_paired_cells = 32;

// Rewrites circuits to read each cell where the map has put its value. None if a moved array is indexed
// at run time.
class Renamer {
 public:
  Renamer(Program& program, const CellMap& map)
      : circuit_(program.circuit), cells_(program.cells), map_(map) {}

  std::optional<Write> rename_place(size_t array, Id address) {
    if (const std::optional<int64_t> cell = circuit_.known(address)) {
      const size_t target = map_[static_cast<size_t>(*cell)];
      return Write{cells_[target].array, circuit_.constant(static_cast<int64_t>(target))};
    }
    const Array& shape = cells_.arrays()[array];
    for (size_t cell = shape.first; cell < shape.first + shape.count; ++cell) {
      if (map_[cell] != cell) return std::nullopt;
    }
    const std::optional<Id> renamed = rename(address);
    return renamed ? std::optional(Write{array, *renamed}) : std::nullopt;
  }

  std::optional<Id> rename(Id id) {
    spend(work_for_a_gate);
    if (const auto found = done_.find(id); found != done_.end()) return found->second;
    const Node& node = circuit_[id];
    if (node.kind == Kind::update) return std::nullopt;
    if (node.kind == Kind::load) {
      const std::optional<Write> place = rename_place(static_cast<size_t>(node.value), node.operands[1]);
      if (!place || circuit_[node.operands[0]].kind != Kind::state) return std::nullopt;
      return done_[id] = circuit_.load(node.operands[0], place->array, place->address, node.range);
    }
    std::vector<Id> operands = node.operands;
    for (Id& operand : operands) {
      const std::optional<Id> renamed = rename(operand);
      if (!renamed) return std::nullopt;
      operand = *renamed;
    }
    if (node.kind != Kind::call) return done_[id] = circuit_.rebuild(id, std::move(operands));
    const std::optional<Id> body = rename(static_cast<Id>(node.value));
    if (!body) return std::nullopt;
    return done_[id] = circuit_.call(*body, std::move(operands));
  }

 private:
  Circuit& circuit_;
  const Cells& cells_;
  const CellMap& map_;
  std::unordered_map<Id, Id> done_;
};

// A rule without what does not matter: its move, and the order of its tests and of independent stores.
using NormalForm = std::pair<std::vector<Step>, std::vector<Write>>;

std::optional<NormalForm> normal_form_of(const Rule& rule, const Circuit& circuit, Renamer& renamer) {
  NormalForm form = {rule.steps, rule.writes};
  for (Step& step : form.first) {
    for (Id* part : {&step.node, &step.low, &step.high}) {
      const std::optional<Id> renamed = renamer.rename(*part);
      if (!renamed) return std::nullopt;
      *part = *renamed;
    }
  }
  for (auto from = form.first.begin(); from != form.first.end();) {
    const Step::Action action = from->action;
    const auto to =
        std::find_if(from, form.first.end(), [&](const Step& step) { return step.action != action; });
    if (action != Step::Action::loop) std::sort(from, to);
    from = to;
  }
  bool fixed = true;
  for (Write& write : form.second) {
    const std::optional<Write> place = renamer.rename_place(write.array, write.address);
    const std::optional<Id> value = renamer.rename(write.value);
    if (!place || !value) return std::nullopt;
    write = {place->array, place->address, *value};
    fixed = fixed && circuit.known(write.address);
  }
  if (fixed) std::sort(form.second.begin(), form.second.end());
  return form;
}

class SymmetryFinder {
 public:
  SymmetryFinder(Program& program, const Packing& packing)
      : program_(program), cells_(program.cells), packing_(packing), identity_(identity_map(cells_.size())) {}

  std::optional<SymmetryGroup> find() {
    SymmetryGroup group = {{identity_}, exchangeable_sets(), {}};
    std::vector<CellMap> generators;
    bool beyond_exchanges = false;
    const auto adopt = [&](const CellMap& map) {
      generators.push_back(map);
      std::vector<CellMap> larger = closure(generators);
      if (larger.empty()) generators.pop_back();
      if (!larger.empty()) group.elements = std::move(larger);
    };
    for (const CellMap& map : board_maps(cells_)) {
      if (is_in(map, group.elements) || !holds(map)) continue;
      beyond_exchanges = beyond_exchanges || !only_exchanges(map, group.exchangeable);
      adopt(map);
    }
    size_t exchanges = 1;
    for (const std::vector<size_t>& set : group.exchangeable) {
      for (size_t i = 1; i < set.size(); ++i) {
        exchanges *= i + 1;
        if (beyond_exchanges) adopt(exchange(set[0], set[i]));
      }
    }
    if (exchanges >= group.elements.size()) group.elements.clear();
    if (!group.elements.empty()) group.exchangeable.clear();
    if (group.elements.empty() && group.exchangeable.empty()) return std::nullopt;
    group.move_classes = move_classes_;
    return group;
  }

 private:
  CellMap exchange(size_t a, size_t b) const {
    CellMap map = identity_;
    std::swap(map[a], map[b]);
    return map;
  }

  static bool only_exchanges(const CellMap& map, const std::vector<std::vector<size_t>>& sets) {
    for (size_t cell = 0; cell < map.size(); ++cell) {
      const auto has_both = [&](const std::vector<size_t>& set) {
        return std::count(set.begin(), set.end(), cell) + std::count(set.begin(), set.end(), map[cell]) == 2;
      };
      if (map[cell] != cell && std::ranges::none_of(sets, has_both)) return false;
    }
    return true;
  }

  // Empty if it is too large.
  std::vector<CellMap> closure(const std::vector<CellMap>& generators) const {
    std::vector<CellMap> elements = {identity_};
    for (size_t done = 0; done < elements.size(); ++done) {
      for (const CellMap& generator : generators) {
        CellMap next = elements[done];
        for (size_t& target : next) target = generator[target];
        add_once(elements, next);
      }
      if (elements.size() > std::min(most_group_elements, most_image_words / packing_.words())) return {};
    }
    return elements;
  }

  std::vector<std::vector<size_t>> exchangeable_sets() {
    std::vector<std::vector<size_t>> sets;
    size_t taken = 0;
    for (size_t cell = 0, tried = 0;
         cell < cells_.size() && tried < most_paired_cells && taken + 2 <= most_exchangeable; ++cell) {
      if (cells_[cell].subscripts.size() > 1 || cell == cells_.turn() || cells_[cell].outer.single() ||
          cells_[cell].role != Cell::Role::value)
        continue;
      ++tried;
      const auto set = std::ranges::find_if(
          sets, [&](const std::vector<size_t>& other) { return holds(exchange(other[0], cell)); });
      if (set == sets.end()) {
        sets.push_back({cell});
        continue;
      }
      taken += set->size() == 1 ? 2 : 1;
      set->push_back(cell);
    }
    std::erase_if(sets, [](const std::vector<size_t>& set) { return set.size() < 2; });
    return sets;
  }

  bool keeps_cells(const CellMap& map) const {
    const auto traits = [&](size_t index) {
      const Cell& cell = cells_[index];
      return std::make_tuple(cell.start, cell.outer, cell.inner(), cell.window_values, packing_[index].low,
                             packing_[index].width);
    };
    for (size_t cell = 0; cell < map.size(); ++cell) {
      if (map[cell] != cell && traits(cell) != traits(map[cell])) return false;
    }
    return true;
  }

  bool keeps_starts(const CellMap& map) {
    std::vector<std::vector<int64_t>> choices(cells_.size());
    for (size_t cell = 0; cell < cells_.size(); ++cell) {
      for (const Starts::Free& free : program_.starts.free) {
        if (cells_[cell].position == free.position) choices[cell] = free.values;
      }
    }
    for (size_t cell = 0; cell < map.size(); ++cell) {
      if (choices[cell] != choices[map[cell]]) return false;
    }
    const auto image_of = [&](const model::State& start, const CellMap& by) {
      spend(work_for_a_gate * static_cast<Work>(by.size()));
      std::vector<int64_t> image(by.size());
      for (size_t cell = 0; cell < by.size(); ++cell) image[by[cell]] = cells_.value_in(start, cell);
      return image;
    };
    const std::vector<model::State>& listed = program_.starts.listed;
    for (size_t i = starts_.size(); i < listed.size(); ++i) starts_.insert(image_of(listed[i], identity_));
    return std::ranges::all_of(
        listed, [&](const model::State& start) { return starts_.contains(image_of(start, map)); });
  }

  // The map has a finite order, so if it takes the rules into themselves, it takes them onto themselves.
  bool keeps_rules(Renamer& renamer) {
    if (move_classes_.empty()) {
      move_classes_ = identity_map(program_.interpreter.spec().moves.size());
      Renamer unchanged(program_, identity_);
      for (const Rule& rule : program_.rules) {
        if (const std::optional<NormalForm> form = normal_form_of(rule, program_.circuit, unchanged))
          moves_.emplace(*form, rule.move);
      }
    }
    std::vector<size_t> classes = move_classes_;
    for (const Rule& rule : program_.rules) {
      const std::optional<NormalForm> form = normal_form_of(rule, program_.circuit, renamer);
      const auto partner = form ? moves_.find(*form) : moves_.end();
      if (partner == moves_.end()) return false;
      const size_t merged = classes[partner->second];
      const size_t kept = classes[rule.move];
      if (merged != kept && rule.can_play()) std::replace(classes.begin(), classes.end(), merged, kept);
    }
    move_classes_ = classes;
    return true;
  }

  bool holds(const CellMap& map) {
    spend(work_for_a_gate * static_cast<Work>(map.size()));
    if (!keeps_cells(map)) return false;
    const Ending& ending = program_.ending;
    std::vector<Id> fixed = {ending.ended.value, ending.ended.trouble, ending.outcome, ending.stuck_trouble};
    for (const Term& term : program_.probe_terms) fixed.insert(fixed.end(), {term.value, term.trouble});
    Renamer renamer(program_, map);
    return std::ranges::all_of(fixed, [&](Id id) { return renamer.rename(id) == id; }) && keeps_starts(map) &&
           keeps_rules(renamer);
  }

  Program& program_;
  const Cells& cells_;
  const Packing& packing_;
  CellMap identity_;
  std::set<std::vector<int64_t>> starts_;
  std::map<NormalForm, size_t> moves_;
  std::vector<size_t> move_classes_;
};

}  // namespace

std::optional<SymmetryGroup> find_symmetries(Program& program, const Packing& packing) {
  const auto names_a_move = [](const Watch& probe) { return probe.after.has_value(); };
  if (std::ranges::any_of(program.probes, names_a_move)) return std::nullopt;
  return SymmetryFinder(program, packing).find();
}

}  // namespace pagoda::native
