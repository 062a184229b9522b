#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/survey.hpp"
#include "tactics/sums/regroup.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_cuts = 8;

// The inverse of x -> index(x), if it is solved one variable at a time.
std::optional<Point> inverse_of(const Point& index, const Terms& variables) {
  const std::vector<Sort> sorts = mapped(variables, &Term::sort);
  if (mapped(index, &Term::sort) != sorts) return std::nullopt;
  const Terms targets = stand_ins(sorts, "?to");
  Point inverse = matched(variables, index, targets);
  if (!is_fixed(inverse, variables)) return std::nullopt;
  for (Term& coordinate : inverse) coordinate = logic::substitute(coordinate, targets, variables);
  return inverse;
}

// Cuts the range at its comparisons until each part reads cells by one rule, and notes where each applies.
class Regions {
 public:
  explicit Regions(Terms variables) : variables_(std::move(variables)) {}

  void add(const Term& term, const Terms& path) {
    std::vector<Point> indices;
    for (const Term& read : reads_of({Op::sum, variables_, logic::boolean(true), term})) {
      if (inverse_of(read.arguments(), variables_)) add_once(indices, read.arguments());
    }
    if (indices.empty()) return;
    const Terms cuts = logic::collect({term}, [&](const Term& t) {
      return t.is(Op::less_equal) && !t.has(Op::application) && logic::contains_any(t, variables_);
    });
    if (indices.size() == 1 || cuts.empty() || path.size() == most_cuts) {
      const bool reads_own = is_in(variables_, indices);
      regions_[reads_own ? variables_ : indices.front()].push_back(logic::logical_and(path));
      return;
    }
    for (const Term& side : {cuts.front(), logic::logical_not(cuts.front())}) {
      Terms longer = path;
      longer.push_back(side);
      add(logic::substitute(term, {side, logic::logical_not(side)},
                            {logic::boolean(true), logic::boolean(false)}),
          longer);
    }
  }

  size_t count() const { return regions_.size(); }

  // None for the cells that are read at their own index.
  std::vector<tactics::sums::Part> parts() const {
    std::vector<tactics::sums::Part> result;
    for (const auto& [index, regions] : regions_) {
      if (index != variables_) result.push_back(part(index, logic::logical_or(regions)));
    }
    return result;
  }

 private:
  tactics::sums::Part part(const Point& index, const Term& region) const {
    tactics::sums::Part result = {{variables_, region}, {}, {}};
    const Point inverse = inverse_of(index, variables_).value();
    for (const Term& coordinate : inverse) result.back.push_back({variables_, coordinate});
    for (const Term& coordinate : index) result.to.push_back({variables_, coordinate});
    return result;
  }

  Terms variables_;
  std::map<Point, Terms> regions_;
};

// Writes each product of two sums as a sum of sums, and gives those.
Terms multiply_sums(Chain& chain) {
  Terms nested;
  for (const Term& product : logic::collect(chain.formulas(), Op::multiply)) {
    Terms factors = product.arguments();
    std::erase_if(factors, [](const Term& factor) { return factor.is_constant(); });
    if (factors.size() != 2 || !factors[0].is(Op::sum) || !factors[1].is(Op::sum)) continue;
    const logic::Opened first = inside(factors[0]);
    const Term both = logic::fold(Op::sum, first.variables, first.condition, first.body * factors[1]);
    if (add_once(nested, both)) witness_sums(chain, {both - factors[0] * factors[1], logic::integer(0)});
  }
  return nested;
}

}  // namespace

void trim_ranges(Chain& chain) {
  for (const long direction : {1, -1}) {
    std::map<Term, std::set<mpq_class>> offsets;  // of the bounds that differ by a constant
    for (const Term& series : logic::collect(chain.formulas(), tactics::sums::is_series)) {
      const logic::Opened opened = inside(series);
      if (!reads_state(series)) continue;
      for (const Term& variable : opened.variables) {
        if (variable.sort() != Sort::integer) continue;
        const logic::Bounds bounds = logic::bounds_of(variable, opened.condition);
        for (const Term& bound : direction == 1 ? bounds.upper : bounds.lower) {
          if (logic::contains_any(bound, opened.variables)) continue;
          const mpq_class offset = logic::Linear::of(bound).constant;
          offsets[bound - logic::number(offset, Sort::integer)].insert(offset);
        }
      }
    }
    for (const auto& [base, found] : offsets) {
      if (found.size() < 2) continue;
      const mpq_class& innermost = direction == 1 ? *found.begin() : *found.rbegin();
      chain.apply("fold_trim",
                  Words().term(base + logic::number(innermost, Sort::integer)).number(direction));
    }
  }
}

void realign_sums(Chain& chain) {
  for (const Term& series : logic::collect(chain.formulas(), tactics::sums::is_series)) {
    const logic::Opened opened = inside(series);
    Terms asks = logic::conjuncts(opened.condition);
    std::erase_if(asks, [](const Term& part) { return !part.has(Op::application); });
    Regions regions(opened.variables);
    regions.add(logic::conditional(logic::logical_and(asks), opened.body, logic::integer(0)), {});
    const std::vector<tactics::sums::Part> parts = regions.parts();
    if (parts.empty() || (series.is(Op::sum) && regions.count() == 1)) continue;
    Words words;
    words.term(series);
    for (const tactics::sums::Part& part : parts) words.part(part);
    chain.apply("fold_rearrange", words);
  }
}

void flatten_sums(Chain& chain) {
  Terms sums = logic::collect(chain.formulas(), Op::sum);
  // What is said of each row's sum, or done with it, bears on the sum of them all.
  for (const Term& binder : logic::collect(chain.formulas(), &Term::is_binder)) {
    const logic::Opened opened = inside(binder);
    for (const Term& inner : logic::collect({opened.condition, opened.body}, Op::sum)) {
      if (binder.is(Op::path) || !logic::contains_any(inner, opened.variables)) continue;
      const Term all = logic::fold(Op::sum, opened.variables, range_of(opened), inner);
      if (tactics::sums::converges(all).is_true()) add_once(sums, all);
    }
  }
  if (std::ranges::any_of(sums, [](const Term& sum) { return logic::bound_sorts(sum).size() > 1; }))
    append(sums, multiply_sums(chain));
  for (const Term& sum : sums) {
    Term latest = sum;
    while (latest.is(Op::sum) && chain.apply("sum_flatten", Words().term(latest)))
      latest = tactics::sums::flattened(latest).sum;
    if (!latest.is(Op::sum) || !reads_state(latest)) continue;
    const logic::Opened opened = inside(latest);
    const Terms subscripted = logic::free_variables(reads_of(opened));
    for (size_t i = 0; i < opened.variables.size() && opened.variables.size() > 1; ++i) {
      if (!is_in(opened.variables[i], subscripted))
        chain.apply("sum_out", Words().term(latest).number(static_cast<long>(i)));
    }
  }
}

}  // namespace pagoda::planner::sums
