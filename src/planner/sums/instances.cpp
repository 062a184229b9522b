#include "planner/sums/instances.hpp"

#include "planner/sums/columns.hpp"
#include "planner/sums/survey.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner::sums {

namespace {

// An instance reads further cells, and may have quantifiers, which the next generation takes up. The last is
// only for those.
constexpr int generations = 3;
constexpr size_t most_instances_at_once = 256;
constexpr size_t most_joined_instances = 16;
constexpr size_t most_matching_steps = 600;
constexpr size_t most_spare_values = 6;

// The subscripts of a read that mean something outside the binders around it; the others are absent.
Terms outer_subscripts(const Term& read) {
  return mapped(read.arguments(), [](const Term& index) { return index.has(Op::bound) ? Term() : index; });
}

using Cells = std::map<logic::Function, std::vector<Terms>>;

void add_cells(const Terms& formulas, Cells& cells) {
  logic::visit(formulas, [&](const Term& term) {
    if (term.is(Op::application)) {
      const Terms subscripts = outer_subscripts(term);
      if (std::ranges::any_of(subscripts, [](const Term& index) { return static_cast<bool>(index); }))
        add_once(cells[logic::function_of(term)], subscripts);
    }
    return term.has(Op::application);
  });
}

bool is_simpler(const Terms& a, const Terms& b) {
  const auto size_of = [](const Terms& terms) {
    size_t size = 0;
    for (const Term& term : terms) size += term ? term.size() : 1;
    return size;
  };
  return size_of(a) < size_of(b);
}

bool turns(const Terms& subscripts) {
  return std::ranges::any_of(subscripts, [](const Term& index) { return index && index.has(Op::modulo); });
}

// The instances of a quantifier that read known cells. Each instance of one that reads a cell and the next
// brings in a new cell, so its later reads are matched only with the `stated` cells.
class Matching {
 public:
  Matching(const Term& quantifier, const Cells& cells, const Cells& stated, const Terms& spare_values)
      : opened_(inside(quantifier)), cells_(cells), stated_(stated), spare_values_(spare_values) {
    Cells own;
    add_cells({opened_.body}, own);
    for (auto& entry : own) {
      const logic::Function& array = entry.first;
      std::vector<Terms>& reads = entry.second;
      std::erase_if(reads, [&](const Terms& subscripts) {
        return std::ranges::none_of(subscripts, [&](const Term& index) {
          return index && logic::contains_any(index, opened_.variables) && !is_looked_up(index);
        });
      });
      std::stable_sort(reads.begin(), reads.end(), is_simpler);
      for (const Terms& subscripts : reads) {
        const auto is_earlier = [&](const Read& read) {
          return read.array == array && variables_in(read.subscripts) == variables_in(subscripts) &&
                 !std::is_permutation(subscripts.begin(), subscripts.end(), read.subscripts.begin());
        };
        reads_.push_back({array, subscripts, std::ranges::any_of(reads_, is_earlier)});
      }
    }
  }

  // Whether its instances read cells that call for more of them.
  bool moves_on() const {
    return std::ranges::any_of(reads_, [&](const Read& read) {
      const auto is_other = [&](const Read& other) {
        return other.array == read.array && other.subscripts != read.subscripts;
      };
      return read.is_later || (read.subscripts.size() > 1 && std::ranges::any_of(reads_, is_other));
    });
  }

  // The simplest first. Where one read gives all the variables, few are put together from several.
  std::vector<Point> instances() {
    extend(opened_.variables, 0);
    for (std::vector<Point>* points : {&whole_, &joined_})
      std::stable_sort(points->begin(), points->end(), is_simpler);
    if (!whole_.empty()) joined_.resize(std::min(joined_.size(), most_joined_instances));
    append(whole_, joined_);
    return whole_;
  }

 private:
  struct Read {
    logic::Function array;
    Terms subscripts;
    bool is_later = false;
  };

  // No value can be read off a subscript that is itself a cell.
  bool is_looked_up(const Term& index) const {
    return !reads_of({Op::sum, opened_.variables, logic::boolean(true), index}).empty();
  }

  Terms variables_in(const Terms& subscripts) const {
    Terms variables = opened_.variables;
    std::erase_if(variables, [&](const Term& variable) {
      return std::ranges::none_of(
          subscripts, [&](const Term& index) { return index && logic::contains(index, variable); });
    });
    return variables;
  }

  void extend(const Point& point, int matches) {
    if ((matches > 1 && seen_.size() > most_matching_steps) || !seen_.emplace(point, matches > 1).second)
      return;
    const Terms& variables = opened_.variables;
    const auto open = std::ranges::find_if(variables, [&](const Term& v) { return is_in(v, point); });
    if (open == variables.end()) {
      if (is_fixed(point, variables)) (matches > 1 ? joined_ : whole_).push_back(point);
      return;
    }
    bool has_match = false;
    for (const auto& [array, subscripts, is_later] : reads_) {
      const Cells& cells = is_later ? stated_ : cells_;
      const auto known = cells.find(array);
      const Terms narrowed = mapped(subscripts, [&](const Term& index) {
        return index ? logic::substitute(index, variables, point) : index;
      });
      const auto reads_it = [&](const Term& index) { return index && logic::contains(index, *open); };
      if (known == cells.end() || std::ranges::none_of(narrowed, reads_it)) continue;
      for (const Terms& cell : known->second) {
        if (is_later && turns(cell) && !turns(subscripts)) continue;
        const Point values = matched(variables, narrowed, cell);
        if (values == variables) continue;
        has_match = true;
        extend(mapped(point, [&](const Term& value) { return logic::substitute(value, variables, values); }),
               matches + 1);
      }
    }
    if (has_match) return;
    Terms values = spare_values_;
    if (open->sort() == Sort::integer) {
      const Term range = logic::substitute(range_of(opened_), variables, point);
      for (const Term& low : logic::bounds_of(*open, range).lower) values.insert(values.begin(), low);
    }
    for (const Term& spare : values) {
      if (spare.sort() != open->sort()) continue;
      extend(mapped(point, [&](const Term& value) { return logic::substitute(value, {*open}, {spare}); }),
             matches + 1);
    }
  }

  logic::Opened opened_;
  const Cells& cells_;
  const Cells& stated_;
  const Terms& spare_values_;
  std::vector<Read> reads_;
  std::set<std::pair<Point, bool>> seen_;
  std::vector<Point> whole_;
  std::vector<Point> joined_;
};

// For a variable that is in no subscript: the ones that the goal came to last.
Terms spare_values(const Terms& formulas) {
  Terms values = logic::free_variables(formulas);
  std::erase_if(values, [](const Term& variable) { return variable.name().starts_with(name_stem); });
  std::reverse(values.begin(), values.end());
  values.resize(std::min(values.size(), most_spare_values));
  return values;
}

}  // namespace

Instances add_instances(Chain& chain, const Terms& seeds) {
  Instances made;
  Cells stated;
  for (int generation = 0; generation < generations; ++generation) {
    if (chain.goal().has(Op::least) || chain.goal().has(Op::greatest)) chain.apply("extrema");
    chain.apply("skolemise");
    Terms formulas = chain.formulas();
    if (made.empty()) add_cells(formulas, stated);
    append(formulas, seeds);
    Cells cells;
    add_cells(formulas, cells);
    const Terms spare = spare_values(formulas);
    const Terms quantifiers = tactics::outer_quantifiers(chain.goal());
    Words words;
    for (size_t place = 0; place < quantifiers.size(); ++place) {
      const Term& quantifier = quantifiers[place];
      Matching matching(quantifier, cells, stated, spare);
      const bool is_old = made.contains(quantifier);
      std::set<Point>& points = made[quantifier];
      if (is_old && (matching.moves_on() || generation + 1 == generations)) continue;
      size_t taken = 0;
      for (Point point : matching.instances()) {
        if (taken == most_instances_at_once || !points.insert(point).second) continue;
        ++taken;
        point.insert(point.begin(), logic::integer(place));
        words.term(tactics::fact("at", point));
      }
    }
    if (!chain.apply("instances", words)) break;
  }
  chain.apply("skolemise");
  return made;
}

}  // namespace pagoda::planner::sums
