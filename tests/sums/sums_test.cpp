#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "sums/appraise.hpp"
#include "sums/sizes.hpp"

namespace pagoda::sums {
namespace {

constexpr size_t kMemory = size_t{1} << 28;

model::SpecPtr game(const std::string& text) { return elaborate::load_text("game G players L, R " + text); }

evidence::SummedPosition start_of(const std::string& text, const model::Values& parameters = {},
                                  size_t memory = kMemory) {
  const model::InstancePtr instance = model::instantiate(game(text), parameters);
  Sum sum(instance, memory);
  return appraise(sum, instance->fixed_start);
}

std::string value_of(const std::string& text, const model::Values& parameters = {}) {
  return start_of(text, parameters).total.text;
}

std::string dominoes(const std::string& upright, const std::string& flat) {
  return "param W in 1.. param H in 1.. var free[1..W, 1..H]: bool = true "
         "move upright(x in 1..W, y in 1..H-1) " +
         upright +
         " when free[x, y] and free[x, y+1] { free[x, y], free[x, y+1] = false, false } "
         "move flat(x in 1..W-1, y in 1..H) " +
         flat + " when free[x, y] and free[x+1, y] { free[x, y], free[x+1, y] = false, false }";
}

// A row of x for Left, o for Right and e for an empty cell.
std::string row_of(const std::string& cells) {
  std::string listed;
  for (const char cell : cells) listed += std::string(listed.empty() ? "" : ", ") + cell;
  return "enum C { e, x, o } const Start = [" + listed + "] const N = " + std::to_string(cells.size()) +
         " var c[i in 0..N-1]: C = Start[i] def own = if turn == L then x else o ";
}

std::string toads(const std::string& cells) {
  return value_of(
      row_of(cells) +
      "def d = if turn == L then 1 else -1 "
      "move go(i in 0..N-1, k in 1..2) when c[i] == own and 0 <= i + k * d < N and c[i + k * d] == e "
      "and (k == 1 or c[i + d] not in {e, own}) { c[i] = e; c[i + k * d] = own }");
}

std::string clobber(const std::string& cells) {
  return value_of(row_of(cells) +
                  "move hit(i in 0..N-1, j in {i - 1, i + 1}) when 0 <= j < N and c[i] == own "
                  "and c[j] not in {e, own} { c[i] = e; c[j] = own }");
}

std::string hackenbush(const std::string& stalks) {
  return value_of("enum C { x, o, g } var stalks: bag of seq of C = " + stalks +
                  " move cut(s from stalks, i in 0..size(s)-1) when s[i] != (if turn == L then o else x) "
                  "{ stalks += {s[0..i-1]} }");
}

std::optional<Period> period_of(const std::string& rules) {
  const model::InstancePtr instance = model::instantiate(game(rules), {});
  const Group group = groups_of(*instance->spec).at(0);
  REQUIRE(is_heap(*instance->spec, group));
  native::Budget budget(kMemory, false);
  return Sequence(heap_at(instance, group, 0), budget).period(4096);
}

AllSizes for_all_sizes(const std::string& text) {
  const model::SpecPtr spec = game(text);
  return judge_all_sizes({spec, spec->claims.back()}, kMemory);
}

const std::string kRows = "var b: bag of 0.. = {3} ";
const std::string kOneToThree = "param N in 0.. var n: 0.. = N move m(k in 1..3) when k <= n { n -= k } ";

}  // namespace

TEST_CASE("Domineering has its known values") {
  const std::string rules = dominoes("by L", "by R");
  CHECK(value_of(rules, {1, 4}) == "2");
  CHECK(value_of(rules, {2, 2}) == "±1");
  CHECK(value_of(rules, {3, 2}) == "{2 | -1/2}");
  CHECK(value_of(rules, {5, 2}) == "1/2");
  CHECK(value_of(rules, {3, 3}) == "±1");
  CHECK(value_of(rules, {4, 3}) == "-3/2");
}

TEST_CASE("Toads and Frogs has its known values") {
  CHECK(toads("xeo") == "*");
  CHECK(toads("xexoo") == "↑");
  CHECK(toads("xxoeo") == "↓");
  CHECK(toads("xxeoo") == "*");
  CHECK(toads("xoeox") == "-1/2");
  CHECK(toads("xee") == "2");
}

TEST_CASE("Clobber has its known values") {
  CHECK(clobber("xo") == "*");
  CHECK(clobber("xxo") == "↑");
  CHECK(clobber("xxxo") == "↑↑*");
  CHECK(clobber("xxxxo") == "↑3");
  CHECK(clobber("xxoexo") == "↑*");
  CHECK(clobber("xxoeoox") == "0");
  CHECK(clobber("xoxoxo") == "0");
}

TEST_CASE("Hackenbush stalks add up") {
  CHECK(hackenbush("{[x, o, o]}") == "1/4");
  CHECK(hackenbush("{[x, x, o, x]}") == "7/4");
  CHECK(hackenbush("{[x, o], [x, o], [o]}") == "0");
  CHECK(hackenbush("{[g, g], [g], [o, x]}") == "-1/2*3");
  CHECK(hackenbush("{[g, x], [g, g]}") == "↑*3");
}

TEST_CASE("Cram has its known values") {
  const std::string rules = dominoes("", "");
  CHECK(value_of(rules, {4, 5}) == "*2");
  CHECK(value_of(rules, {3, 6}) == "*4");
  CHECK(value_of(rules, {3, 8}) == "*3");
  CHECK(value_of(rules, {2, 13}) == "*");
}

TEST_CASE("a wall divides a board") {
  const evidence::SummedPosition summed = start_of(
      "var up[i in 1..12]: bool = i not in {4, 9} "
      "move bowl(i in 1..12, j in i..min(i + 1, 12)) when up[i] and up[j] { up[i], up[j] = false, false }");
  REQUIRE(summed.parts.size() == 3);
  CHECK(summed.total.grundy == 1);
}

TEST_CASE("the table keeps within its memory") {
  CHECK_THROWS_AS(start_of(dominoes("", ""), {7, 9}, 1 << 19), native::OutOfMemory);
}

TEST_CASE("octal games have their known periods, however they are written") {
  const Period kayles{71, 12};
  CHECK(period_of(kRows + "move m(n from b, k in 1..2, a in 0..n-k) { b += {a, n - k - a} }") == kayles);
  CHECK(period_of(kRows + "move m(n from b, k in 1..2, a in 0..(n-k) // 2) { b += a; b += n - k - a }") ==
        kayles);
  CHECK(period_of(kRows + "move m(n in b, i in 1..n, j in i..min(n, i + 1)) "
                          "{ let p = {i - 1, n - j}; b = b - {n} + {x for x in p where x > 0} }") == kayles);
  CHECK(period_of(kRows +
                  "def rest(x: int) = {x for once in {0} where x > 0} "
                  "move m(n from b, x, y in 0..n) when n - x - y in {1, 2} { b += rest(x) + rest(y) }") ==
        kayles);
  CHECK(period_of(
            kRows +
            "move m(n from b, a in 0..n-2) { let p = [a, n - 2 - a]; for x in p where x > 0 { b += x } }") ==
        Period{53, 34});
  CHECK(period_of("var n: 0..9 = 3 def can(k: int) = k <= n move m(k in {2, 5, 7}) when can(k) { n -= k }") ==
        Period{0, 22});
  CHECK(period_of("var n: 0.. = 3 move m(k in 1..n) when k in {1, 100} { n -= k }") == Period{0, 101});
}

TEST_CASE("rules that change with the size have no period") {
  CHECK_FALSE(period_of(kRows + "move m(n from b, a in 1..n-1) when 2 * a != n { b += {a, n - a} }"));
  CHECK_FALSE(period_of(kRows +
                        "move m(n from b, k in 1..2, a in 0..n-k) when a != 90000 { b += {a, n - k - a} }"
                        " move o(n from b) when n == 99999 { }"));
  CHECK_FALSE(period_of("var n: 0.. = 3 move m(k in 1..3) when k <= n and n != 10 ^ 9 { n -= k }"));
  CHECK_FALSE(period_of("var n: 0.. = 3 move m(k in 1..n) { n -= k }"));
}

TEST_CASE("a claim is judged at every size") {
  CHECK_FALSE(for_all_sizes(kOneToThree + "claim c: R wins iff N % 4 == 0").objection);
  CHECK_FALSE(for_all_sizes(kOneToThree + "claim c: R wins iff bit(N, 0) + bit(N, 1) == 0").objection);
  CHECK_FALSE(for_all_sizes(kOneToThree + "claim c for (3 * N + 1) % 8 == 5: R wins").objection);
  CHECK(for_all_sizes(kOneToThree + "claim c: R wins iff N % 4 == 0 and N != 4000").parameters ==
        model::Values{4000});
  CHECK(for_all_sizes(kOneToThree + "claim c: R wins iff N % 4 == 0 or N % 999 == 998").parameters ==
        model::Values{998});
  CHECK_THROWS_AS(for_all_sizes(kOneToThree + "claim c: R wins iff N * N % 16 == 0"), Unsupported);
}

}  // namespace pagoda::sums
