#include "discover/quote.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "discover/guess/vocabulary.hpp"
#include "elaborate/build.hpp"
#include "elaborate/load.hpp"

namespace pagoda::discover {
namespace {

// The spec with a claim about the term added, as text.
model::SpecPtr reloaded(const model::SpecPtr& spec, const Term& term) {
  Printer printer(*spec);
  const std::string claim = printer.print(claim_of("again", Form::invariant, term));
  std::string text;
  for (const Printer::Constant& constant : printer.constants()) text += constant.declaration + "\n";
  INFO(spec->source->path, ": ", text, claim);
  model::SpecPtr extended;
  REQUIRE_NOTHROW(extended = elaborate::extend(spec, text + claim));
  return extended;
}

// A fault counts as a value, so the text must fault just where the term does.
void check_same_meaning(const Samples& samples, const Term& term, size_t points) {
  const model::SpecPtr spec = reloaded(samples.spec(), term);
  INFO(spec->source->path, ": ", spec->claims.back().span.text());
  for (const size_t point : spread(samples.reached(), points)) {
    model::Interpreter rules(model::instantiate(spec, samples.rules(point).instance().parameters));
    const Point& here = samples.point(point);
    const model::Moment moment{&here.state, nullptr, &samples.point(here.start).state};
    std::optional<model::Number> value;
    survives([&] { value = rules.evaluate(*spec->claims.back().subject, moment).number(); });
    CHECK((value == samples.value(term, point)));
  }
}

Samples samples_of(const model::SpecPtr& spec) { return {{spec, {}}, limits_for({}, size_t{1} << 30)}; }

// Terms in which every bound variable asks for the same name.
class RandomTerms {
 public:
  explicit RandomTerms(const model::Spec& spec) : spec_(spec), slot_(spec.slot_count) {}

  Term number(int depth) {
    for (;;) {
      if (Term term = depth == 0 ? leaf() : any_number(depth - 1)) return term;
    }
  }

  Term condition(int depth) {
    const int below = std::max(depth - 1, 0);
    switch (depth == 0 ? 0 : random_.below(8)) {
      case 1: return negation(condition(below));
      case 2: return conjunction({condition(below), condition(below)});
      case 3: return disjunction({condition(below), condition(below)});
      case 4: return implication(condition(below), condition(below));
      case 5: return equivalence(condition(below), condition(below));
      case 6: return equal(condition(below), condition(below));
      case 7: return residue_test(indicator(condition(below)) + 2, 7, {1, 2, 3});
      default: return related(number(below), static_cast<Relation>(random_.below(6)), number(below));
    }
  }

 private:
  Term leaf() {
    const model::Number root = model::Number::real_roots({1, -5, 5})[random_.below(2)];
    const Terms leaves =
        merged({bound_,
                {variable(spec_, 0), variable(spec_, 1), parameter(spec_, 0), size_of(variable(spec_, 2)),
                 random_.between(-3, 3), literal(elaborate::real_type, 2), numeral(model::Number(-1) / 2),
                 numeral(root)}});
    return leaves[random_.below(leaves.size())];
  }

  Term any_number(int depth) {
    constexpr Op operators[] = {Op::add,    Op::subtract,    Op::multiply, Op::divide, Op::floor_divide,
                                Op::modulo, Op::bitwise_xor, Op::minimum,  Op::maximum};
    const Terms some = {number(depth), number(depth)};
    switch (random_.below(12)) {
      case 0: return -some[0];
      case 1: return absolute(some[0]);
      case 2: return raised(some[0], some[1] % 4 - 1);
      case 3: return choice(condition(depth), some[0], some[1]);
      case 4:
        return some[0].is_int() && some[1].is_int()
                   ? table_entry({1, -2, 3, 4, 5, 6}, {2, 3}, {some[0] % 2, some[1] % 3})
                   : Term();
      case 5:
      case 6: return folded(depth);
      default: return binary(operators[random_.below(std::size(operators))], some[0], some[1]);
    }
  }

  Term folded(int depth) {
    const model::Binder binder{"x", slot_++, elaborate::range_domain(Term(-1).expr(), Term(1).expr(), {})};
    bound_.push_back(local(binder));
    const Term outermost = bound_.front();  // a copy, since inner folds make `bound_` grow
    const Terms parts = {number(depth) + outermost, condition(depth)};
    bound_.pop_back();
    return fold(Fold::sum, {binder}, parts[0], parts[1]);
  }

  const model::Spec& spec_;
  size_t slot_;
  Terms bound_;
  Random random_;
};

}  // namespace

TEST_CASE("a random term means the same once printed and loaded, whatever names the spec has taken") {
  for (const std::string names : {"",
                                  "const x = 1 const i = 2 const w = 3 const Weight = 4 const again = 5 "
                                  "def abs(k: int) = 7 const min = 8 const max = 9 const size = 10"}) {
    const model::SpecPtr spec = elaborate::load_text(
        "game G param N in 1..3 var a: -3..3 var r: real = 0.5 var b: bag of 0..1 = {1} " + names +
        " move m(k in -3..3) { a = k; r -= 1; b += 1 }");
    const Samples samples = samples_of(spec);
    RandomTerms terms(*spec);
    for (int round = 0; round < 150; ++round) {
      check_same_meaning(samples, terms.number(1 + round % 3), 4);
      check_same_meaning(samples, terms.condition(1 + round % 3), 4);
    }
  }
}

TEST_CASE("what a spec says itself means the same once printed and loaded") {
  const model::SpecPtr spec = elaborate::load_text(R"(game G
    var s: seq of 0..3 = [1, 2, 3]   var item: 0..2 = 1   var n: 0..2 = 0
    move m(k in 0..2) { n = k; s = reverse(s) }
    claim a: invariant sum(s) + max([item, n]) + sum([item * k for k in s])
    claim b: invariant sum(k in {1, 1} + {}: k) + sum({n, n})
    claim c: invariant size(s[n..]) + s[0..n][0] + [[1, 2], [3, 4]][n][1]
    claim d: invariant 2.0 ^ -n - (1 - n) - -n * (n - 1) // 2
    claim cells: invariant path(u, v in (0..2, 0..1): v[0] == u[0] + 1 and u[1] != v[1]; (item, 0), (n, 1))
    claim e: invariant path(u, v in 0..2: v == u + 1; item, n) == (n in 1..)
    claim f: invariant sum(n in 0..n: sum(n in 0..n: n)) + mex(n, item))");
  const Samples samples = samples_of(spec);
  for (size_t i = 1; i < spec->claims.size(); ++i) check_same_meaning(samples, spec->claims[i].subject, 10);
}

// Discovery gives up on a guess that does not load, and says nothing.
TEST_CASE("whatever discovery quotes from a spec loads again, also where the spec has sugar") {
  for (const char* folder : {"specs", "tests/specs"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".pgd") continue;
      const model::SpecPtr spec = elaborate::load_file(entry.path());
      const Subterms subterms = subterms_of(*spec, {});
      Terms terms = merged({spread(subterms.conditions, 3), spread(subterms.numbers, 3), total_terms(*spec)});
      for (const model::Claim& claim : spec->claims) {
        if (claim.form == Form::always || claim.form == Form::never || claim.form == Form::reachable)
          terms.emplace_back(claim.subject);
      }
      for (const Term& term : terms) reloaded(spec, term);
    }
  }
}

TEST_CASE("terms are equal up to the names of bound variables, and null if ill typed") {
  const model::SpecPtr spec = elaborate::load_text(R"(game G var a[0..3]: 0..9 = 0 var r: real = 0
    claim one: invariant sum(k in 0..3: a[k])
    claim two: invariant sum(p in 0..3, q in 0..3: p - q)
    claim three: invariant sum(p in 0..3, q in 0..3: q - p))");
  const Cells cells(*spec, 0);
  const Term total = cells.over(Fold::sum, cells.cell);
  CHECK(merged({{total, spec->claims[1].subject}}).size() == 1);
  CHECK(merged({{spec->claims[2].subject, spec->claims[3].subject}}).size() == 2);
  CHECK_FALSE(cells.over(Fold::count, equal(variable(*spec, 1) % 2, 0)));
  CHECK(Printer(*spec).print(balanced(2 * total - variable(*spec, 1) - 1, Relation::greater)) ==
        "2 * sum(i in 0..3: a[i]) > r + 1");
}

}  // namespace pagoda::discover
