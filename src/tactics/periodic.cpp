// Cuts all tuples of ints into sets of the form base + n1 * step1 + n2 * step2 + ..., over n1, n2, ... >= 0,
// until the formula has one truth value on each. Every cut leaves parts whose union is the whole.
#include "tactics/periodic.hpp"

#include <array>
#include <numeric>

#include "logic/abstraction.hpp"
#include "support/work.hpp"

namespace pagoda::tactics {
namespace {

constexpr size_t most_periodic_unknowns = 4;
constexpr size_t most_periodic_readings = 20'000'000;
constexpr Work periodic_reading = 0.02;
constexpr size_t most_waiting_sets = 200'000;
// No sum or product of two such numbers overflows.
constexpr int64_t largest_periodic_number = int64_t{1} << 31;

int64_t in_range(int64_t number) {
  require(std::abs(number) < largest_periodic_number, "a number is too large for `periodic`");
  return number;
}

// An int throughout a set: its value at the base, and what each step adds. A bool is 0 or 1.
struct Affine {
  int64_t value = 0;
  std::array<int64_t, most_periodic_unknowns> slopes{};

  void add(const Affine& other, int64_t times) {
    value = in_range(value + times * other.value);
    for (size_t i = 0; i < slopes.size(); ++i) slopes[i] = in_range(slopes[i] + times * other.slopes[i]);
  }
};

using LinearSet = std::array<Affine, most_periodic_unknowns>;  // each unknown

// How to cut a set on which a term is not affine. The kinds that make the fewest parts come first.
struct Cut {
  enum class Kind : uint8_t { wedge, peel, stretch, none };
  Kind kind = Kind::none;
  size_t step = 0;
  size_t other_step = 0;
  int64_t times = 0;
};

struct Reading {
  Affine affine = {};  // if no cut is needed
  Cut cut = {};

  bool is_known() const { return cut.kind == Cut::Kind::none; }
};

Reading truth_reading(bool truth) { return {{truth ? 1 : 0}}; }

void cut_into_parts(const LinearSet& set, const Cut& cut, std::vector<LinearSet>& parts) {
  const auto add_part = [&](const auto& change) {
    for (Affine& unknown : parts.emplace_back(set)) change(unknown, unknown.slopes[cut.step]);
  };
  if (cut.kind == Cut::Kind::wedge) {
    // Steps u and w: take u + w as often as both are taken; what is left is some of u, or at least one w.
    add_part(
        [&](Affine& x, int64_t& u) { x.slopes[cut.other_step] = in_range(u + x.slopes[cut.other_step]); });
    add_part([&](Affine& x, int64_t& u) {
      x.value = in_range(x.value + x.slopes[cut.other_step]);
      u = in_range(u + x.slopes[cut.other_step]);
    });
  } else if (cut.kind == Cut::Kind::peel) {
    // The step is taken at least once, or never.
    add_part([](Affine& x, int64_t& u) { x.value = in_range(x.value + u); });
    add_part([](Affine&, int64_t& u) { u = 0; });
  } else {
    // By the remainder of the number of times that the step is taken.
    require(cut.times <= static_cast<int64_t>(most_waiting_sets), "a modulus is too large for `periodic`");
    for (int64_t remainder = 0; remainder < cut.times; ++remainder) {
      add_part([&](Affine& x, int64_t& u) {
        x.value = in_range(x.value + remainder * u);
        u = in_range(cut.times * u);
      });
    }
  }
}

// Whether the difference is 0, or at most 0.
Reading compare_with_zero(const Affine& difference, bool is_equation) {
  const auto& slopes = difference.slopes;
  const auto [least, greatest] = std::minmax_element(slopes.begin(), slopes.end());
  const bool falls = *least < 0;
  const bool rises = *greatest > 0;
  if (difference.value > 0 && !falls) return truth_reading(false);
  if (difference.value < 0 && !rises) return truth_reading(!is_equation);
  if (difference.value == 0 && !rises && !(is_equation && falls)) return truth_reading(true);
  const auto step_of = [&](auto slope) { return static_cast<size_t>(slope - slopes.begin()); };
  if (falls && rises) return {{}, {Cut::Kind::wedge, step_of(least), step_of(greatest)}};
  return {{}, {Cut::Kind::peel, step_of(falls ? least : greatest)}};
}

// Steps that add multiples of the divisor leave the remainder as it is.
Reading divide_affine(Affine dividend, int64_t divisor, bool wants_remainder) {
  for (size_t step = 0; step < dividend.slopes.size(); ++step) {
    int64_t& slope = dividend.slopes[step];
    if (slope % divisor != 0) return {{}, {Cut::Kind::stretch, step, 0, divisor / std::gcd(slope, divisor)}};
    slope /= divisor;
  }
  const int64_t remainder = (dividend.value % divisor + divisor) % divisor;
  dividend.value = (dividend.value - remainder) / divisor;
  return {wants_remainder ? Affine{remainder} : dividend};
}

class PeriodicFormula {
 public:
  explicit PeriodicFormula(const Term& formula)
      : unknowns_(logic::free_variables({formula})), root_(number_nodes(formula)) {}

  std::optional<logic::Model> find_model() {
    std::vector<LinearSet> waiting = orthants();
    while (!waiting.empty()) {
      require(readings_ < most_periodic_readings && waiting.size() < most_waiting_sets,
              "`periodic` meets too many cases");
      set_ = waiting.back();
      waiting.pop_back();
      ++set_number_;
      const size_t earlier = readings_;
      const Reading reading = read(root_);
      spend(periodic_reading * static_cast<Work>(readings_ - earlier));
      if (!reading.is_known()) cut_into_parts(set_, reading.cut, waiting);
      if (reading.is_known() && reading.affine.value != 0) return base_as_model();
    }
    return std::nullopt;
  }

 private:
  struct Part {
    Op op = Op::constant;
    std::vector<size_t> operands;
    int64_t number = 0;  // a constant's value, or the place of an unknown
    size_t read_for = 0;
    Reading reading = {};
  };

  size_t number_nodes(const Term& term) {
    if (const auto known = places_.find(term); known != places_.end()) return known->second;
    Part part{term.op(), {}};
    for (const Term& argument : term.arguments()) part.operands.push_back(number_nodes(argument));
    if (term.is(Op::variable)) part.number = std::ranges::find(unknowns_, term) - unknowns_.begin();
    if (term.is_constant()) {
      require(abs(term.value()) < largest_periodic_number, "a number is too large for `periodic`");
      part.number = term.value().get_num().get_si();
    }
    parts_.push_back(std::move(part));
    return places_[term] = parts_.size() - 1;
  }

  // Each int is 0, 1, ... or else -1, -2, ...; each bool is false or true.
  std::vector<LinearSet> orthants() const {
    std::vector<LinearSet> sets(size_t{1} << unknowns_.size());
    for (size_t signs = 0; signs < sets.size(); ++signs) {
      for (size_t i = 0; i < unknowns_.size(); ++i) {
        const bool is_upper = (signs >> i & 1) != 0;
        Affine& unknown = sets[signs][i];
        const bool is_bool = unknowns_[i].sort() == logic::Sort::boolean;
        unknown.value = (is_upper ? 0 : -1) + (is_bool ? 1 : 0);
        if (!is_bool) unknown.slopes[i] = is_upper ? 1 : -1;
      }
    }
    return sets;
  }

  logic::Model base_as_model() const {
    logic::Model model;
    for (size_t i = 0; i < unknowns_.size(); ++i) {
      const bool is_bool = unknowns_[i].sort() == logic::Sort::boolean;
      model.variables[unknowns_[i]] =
          is_bool ? logic::boolean(set_[i].value != 0) : logic::integer(set_[i].value);
    }
    return model;
  }

  const Reading& read(size_t place) {
    ++readings_;
    Part& part = parts_[place];
    if (std::exchange(part.read_for, set_number_) != set_number_) part.reading = compute(part);
    return part.reading;
  }

  Reading compute(const Part& part) {
    if (part.op == Op::constant) return {{part.number}};
    if (part.op == Op::variable) return {set_[static_cast<size_t>(part.number)]};
    if (part.op == Op::conditional) {
      const Reading& test = read(part.operands[0]);
      return test.is_known() ? read(part.operands[test.affine.value != 0 ? 1 : 2]) : test;
    }
    Reading result;
    for (const size_t operand : part.operands) {
      const Reading& reading = read(operand);
      if (reading.cut.kind < result.cut.kind) result.cut = reading.cut;
      const Op settled = reading.affine.value == 0 ? Op::logical_and : Op::logical_or;
      if (reading.is_known() && part.op == settled) return reading;
    }
    return result.is_known() ? combine(part) : result;
  }

  // The operands are known, and none settles an `and` or an `or`.
  Reading combine(const Part& part) const {
    const auto operand = [&](size_t i) { return parts_[part.operands[i]].reading.affine; };
    if (part.op == Op::logical_and || part.op == Op::logical_or)
      return truth_reading(part.op == Op::logical_and);
    if (part.op == Op::logical_not) return truth_reading(operand(0).value == 0);
    if (part.op == Op::modulo || part.op == Op::floor_divide)
      return divide_affine(operand(0), operand(1).value, part.op == Op::modulo);
    Affine result;
    if (part.op == Op::equal || part.op == Op::less_equal) {
      result = operand(0);
      result.add(operand(1), -1);
      return compare_with_zero(result, part.op == Op::equal);
    }
    if (part.op == Op::multiply) {
      result.add(operand(1), operand(0).value);
      return {result};
    }
    require(part.op == Op::add, "`periodic` is for linear arithmetic");
    for (size_t i = 0; i < part.operands.size(); ++i) result.add(operand(i), 1);
    return {result};
  }

  logic::Terms unknowns_;
  std::unordered_map<Term, size_t> places_;
  std::vector<Part> parts_;
  size_t root_;
  LinearSet set_{};
  size_t set_number_ = 0;
  size_t readings_ = 0;
};

bool is_periodic_operation(const Term& term) {
  constexpr std::array linear = {Op::constant,    Op::variable,   Op::logical_not,
                                 Op::logical_and, Op::logical_or, Op::conditional,
                                 Op::equal,       Op::less_equal, Op::add};
  if (term.is(Op::multiply)) return !logic::is_nonlinear(term);
  if (term.is(Op::floor_divide) || term.is(Op::modulo)) return term[1].is_constant() && term[1].value() > 0;
  return std::ranges::count(linear, term.op()) > 0 && term.sort() != logic::Sort::real;
}

}  // namespace

bool is_periodic(const Term& formula) {
  bool fits = true;
  logic::visit({formula}, [&](const Term& term) { return fits = fits && is_periodic_operation(term); });
  return fits && logic::free_variables({formula}).size() <= most_periodic_unknowns;
}

std::optional<logic::Model> periodic_model(const Term& formula) {
  require(is_periodic(formula), "`periodic` is for linear arithmetic in a few ints");
  return PeriodicFormula(formula).find_model();
}

Goals decide_periodic(const logic::Goal& goal, const Arguments& /*arguments*/) {
  require(!periodic_model(logic::logical_and(goal.denial())), "`periodic` finds a counterexample");
  return {};
}

}  // namespace pagoda::tactics
