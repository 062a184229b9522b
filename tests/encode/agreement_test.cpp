#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "encode/encoder.hpp"
#include "encode/symbolic.hpp"
#include "logic/binder.hpp"
#include "model/interpreter.hpp"

// The encoding is made once, for unknown x, y and a. At each of their values it must agree with the
// interpreter: on whether there is a fault, and if not on the result.
namespace {

using namespace pagoda;
using logic::Term;

const std::string declarations = R"(
game Probe
const T = [[1, 2, 3], [4, 5, 6]]
const w: real where w*w == 2 and w > 0
var x: -9..9
var y: -9..9
var a[i in 0..5]: 0..9 = (i * i + 1) % 5
def half(n: 0..2) = n // 2
def triangle(n: 0..): int by n = if n == 0 then 0 else n + triangle(n - 1)
)";

class Probe {
 public:
  explicit Probe(const std::string& text)
      : spec_(elaborate::load_text(declarations + text)),
        encoder(spec_, {}, {}),
        interpreter(model::instantiate(spec_, {})),
        state(encoder.start_from(*encoder.unknown_state("", logic::boolean(false)))) {}

  const model::Spec& spec() const { return *spec_; }

  template <class Check>
  void at_each_value(const Check& check) {
    for (long x = -2; x <= 6; ++x) {
      for (long y = -2; y <= 3; ++y) {
        model::State concrete = interpreter.blank_state();
        interpreter.write(concrete, 0, {}, x);
        interpreter.write(concrete, 1, {}, y);
        values_.variables = {{state->variables[0].term(), logic::integer(x)},
                             {state->variables[1].term(), logic::integer(y)}};
        CAPTURE(x);
        CAPTURE(y);
        check(concrete);
      }
    }
  }

  Term value(const Term& term) const { return values_.evaluate(term); }

 private:
  model::SpecPtr spec_;
  logic::Model values_;

 public:
  encode::Encoder encoder;
  model::Interpreter interpreter;
  encode::StatePtr state;
};

void check_expression(const std::string& text) {
  CAPTURE(text);
  Probe probe("def probe = " + text);
  const model::Expr& expr = *probe.spec().definitions.back().body;
  const encode::Encoded encoded = probe.encoder.encode(expr, encode::Frame(probe.state));
  probe.at_each_value([&](const model::State& state) {
    try {
      const model::Value expected = probe.interpreter.evaluate(expr, {&state});
      CHECK(probe.value(encoded.defined).is_true());
      CHECK(probe.value(encode::same(encoded.value, encode::lift(expr.type, expected))).is_true());
    } catch (const model::Fault&) {
      CHECK(probe.value(encoded.defined).is_false());
    }
  });
}

void check_move(const std::string& body) {
  CAPTURE(body);
  Probe probe("move m " + body);
  const encode::Transition move = probe.encoder.play(probe.state, 0, {});
  probe.at_each_value([&](const model::State& state) {
    REQUIRE(probe.value(move.exact).is_true());
    try {
      const auto next = probe.interpreter.play(state, {0, {}});
      CHECK(probe.value(move.defined).is_true());
      CHECK(probe.value(move.legal) == logic::boolean(next.has_value()));
      for (size_t cell = 0; next && cell < next->cells.size(); ++cell) {
        const logic::Terms subscripts = cell < 2 ? logic::Terms{} : logic::Terms{logic::integer(cell - 2)};
        CHECK(probe.value(probe.encoder.read(*move.next, std::min<size_t>(cell, 2), subscripts).term()) ==
              logic::integer(next->cells[cell].number().integer()));
      }
    } catch (const model::Fault&) {
      CHECK(probe.value(move.defined).is_false());
    }
  });
}

}  // namespace

TEST_CASE("operators fault and round as the interpreter does") {
  for (const char* text : {"x // y", "x % y", "x / y", "x ^ y", "(x / 2) ^ y", "x xor y", "gcd(x, y)",
                           "floor(x * w)", "min(x, y) + max(x, 1) - abs(y)", "a[x]", "T[y, x]", "half(x)",
                           "triangle(4) + x", "x in {y, 6 // y}", "x in y..2*y"}) {
    check_expression(text);
  }
}

TEST_CASE("an operand that is not needed cannot fault") {
  for (const char* text :
       {"y != 0 and x // y > 0", "y == 0 or x % y == 0", "x in 0..5 -> a[x] > 1", "0 <= x < a[x]",
        "if y > 0 then x // y else a[x]", "x // y > 0 and y != 0", "x > 0 <-> a[x] > 1"}) {
    check_expression(text);
  }
}

TEST_CASE("binders count each value once, and a fault in any term") {
  for (const char* text :
       {"sum(i in {x, y, 1}: i)", "sum(i in y..x: a[i])", "exists(i in 0..x: a[i] == 1)",
        "forall(i in 0..2: a[i + x] > 3)", "count(i in 0..x, j in 0..i where j != y: a[j] > 0)",
        "product(i in 1..x: i)", "xorsum(i in 0..2: x - i)", "min(i in y..x: i * i)",
        "max(i in 0..3 where i > x: a[i])", "mex(i in 0..2: abs(x - i))", "sum(i in 1..0: 1 // 0)"}) {
    check_expression(text);
  }
}

TEST_CASE("statements run in order, and a store is checked before a later require") {
  for (const char* body :
       {"{ a[x], a[y] = a[y] + 1, a[x] + 2 }", "{ a[x] += 1; a[y] -= 1 }", "{ x, y = y, x }",
        "when y != 0 { x = 12 // y }", "{ x = 2 * x; require x < 5 }", "{ require x < 5; x = 2 * x }",
        "{ let t = x; x = y; y = t + x }",
        "{ if x > y { require y > 0; a[x] = y } else if x == y { x += 1 } else { a[y] = 7 }; y = a[0] }",
        "{ for i in 0..2 { a[i + 1] = a[i]; require i != x } }",
        "{ for i in {2, 0, 2} { x = x // 2 + i } }"}) {
    check_move(body);
  }
}

TEST_CASE("a loop of unknown length is summed up") {
  for (const char* body :
       {"{ for i in y..x { a[i] = 9 - i } }", "{ for i in 0..x { a[i] = a[i + 1] } }",
        "{ for i in 0..y { a[2 * i] += 1 } }", "{ for i in 0..y { a[i] = 0; require i != x } }",
        "{ for i in 0..x { if a[i] == 2 { y += 1 } } }"}) {
    check_move(body);
  }
}

TEST_CASE("a loop whose rounds feed each other is not called exact") {
  Probe probe("move m { for i in 0..x { a[i + 1] = a[i] } }");
  const encode::Transition move = probe.encoder.play(probe.state, 0, {});
  CHECK(probe.value(logic::substitute(move.exact, {probe.state->variables[0].term()}, {logic::integer(2)}))
            .is_false());
}
