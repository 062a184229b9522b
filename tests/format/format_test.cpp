#include "format/format.hpp"

#include <doctest/doctest.h>

#include <random>

#include "certificate/format.hpp"
#include "corpus.hpp"
#include "elaborate/load.hpp"
#include "support/files.hpp"
#include "syntax/token.hpp"

namespace pagoda::format {
namespace {

std::string tidy(const std::string& text) { return formatted("g.pgd", text); }

void check_layout(const std::string& written, const std::string& wanted) {
  CHECK(tidy(written) == wanted);
  CHECK(tidy(wanted) == wanted);
}

// Its tokens and comments, in order.
std::vector<Span> parts_of(const std::string& text) {
  const auto source = syntax::make_source("", text);
  const syntax::Scan scanned = syntax::scan(source);
  std::vector<Span> parts = scanned.comments;
  for (const syntax::Token& token : scanned.tokens) {
    if (token.end > token.begin && (parts.empty() || parts.back().begin != token.begin))
      parts.push_back({source, token.begin, token.end});
  }
  std::ranges::sort(parts, {}, &Span::begin);
  return parts;
}

// None for the few specs that are there to be refused.
std::vector<std::string> digests_of(const std::string& text, const std::string& path) try {
  const model::SpecPtr spec = elaborate::load_text(text, path);
  return mapped(spec->claims,
                [&](const model::Claim& claim) { return certificate::meaning_of(*spec, claim, true); });
} catch (const InputError&) {
  return {};
}

// Other white space, and more comments. A word such as `union` must stay on its line to be an operator.
std::string scrambled(const std::string& text, std::mt19937& random) {
  const char* gaps[] = {" ",  " ",     " ",  " ",     " ",        " ",        "  ",
                        "\t", "     ", "\n", "\n   ", "\n\n\n\n", " # why\n", "\n  # note \n"};
  std::string result;
  size_t end = 0;
  for (const Span& part : parts_of(text)) {
    const bool is_kept =
        is_in(part.text(), std::array{"union", "intersect", "without", "subset", "superset"}) ||
        (part.begin == end && random() % 4 > 0);
    result += is_kept ? part.source->text.substr(end, part.begin - end) : gaps[random() % std::size(gaps)];
    result += std::string(part.text()) + (part.text().starts_with('#') ? "\n" : "");
    end = part.end;
  }
  return result;
}

}  // namespace

TEST_CASE("spaces and indents are set afresh") {
  check_layout(R"(

game   G
param N in 1..search 1 .. 2 * (N0 + 1) - 1
enum E{a,b}
var c [ x in 0 .. N - 1 ] : -1..1=-1
def f ( x:int )=if x<0 then-x else x^2*-1
move m(i in 0..size( s )-1)when not(c[i]==0)and i in{1,2}{c [i]+=1;c[0]=f( i )}
move n {
if c[0]>0{
        c[0]=0 }
else
   if true {c[0]=1}
}
claim s:step(c '[0]≥0)∧¬ false∧∅∉{ 1 }∨exists (i in 0.. :i>√ 2)   )",
               R"(game G
param N in 1.. search 1..2*(N0+1)-1
enum E { a, b }
var c[x in 0..N-1]: -1..1 = -1
def f(x: int) = if x < 0 then -x else x ^ 2 * -1
move m(i in 0..size(s)-1) when not (c[i] == 0) and i in {1, 2} { c[i] += 1; c[0] = f(i) }
move n {
  if c[0] > 0 {
    c[0] = 0
  } else if true { c[0] = 1 }
}
claim s: step (c'[0] ≥ 0) ∧ ¬false ∧ ∅ ∉ {1} ∨ exists(i in 0..: i > √2)
)");
}

TEST_CASE("sensible breaks and blank lines stay, and others go") {
  check_layout(
      "game G var\na\n:\n0\n..\n3 var b: bool; var c: bool\n\n\n\n\nmove m\nwhen b\nand c {\n\na = 1 b = "
      "c\n\n}\n"
      "claim x:\nterminates\nwithin 3\nmoves",
      "game G\nvar a:\n  0..3\nvar b: bool; var c: bool\n\n\nmove m\n  when b\n    and c {\n  a = 1\n  b = "
      "c\n}\n"
      "claim x:\n  terminates\n  within 3 moves\n");
}

TEST_CASE("tables, boards and comments stay lined up") {
  const std::string text = R"(game G
const T = [[ 1, -2,  3],
           [10, 20, 30]]
const U = [
  [true,  false],
  [false, true],
]
shape Board = ".#.",
              "###"
var a:     0..3 = 0   # one
var other: 0..9 = 1   # two, which
                      # goes on
def long = forall(i in 0..3:
                  a < i)
move up   when a < 3 { a += 1 }
move down when a > 0 { a -= 1 }
move rest {   # nothing
  # at all
}
#   a drawing:   x . x
)";
  check_layout(text, text);
  check_layout(
      "game G\nconst  A   = 1+1     # x\nconst  Bcd = 2       # y\nshape S=\"#.\",\n\"##\"",
      "game G\nconst A   = 1 + 1   # x\nconst Bcd = 2       # y\nshape S = \"#.\",\n          \"##\"\n");
}

TEST_CASE("a long line is broken where it is loosest") {
  const std::string a(50, 'a');
  check_layout("move m when " + a + " { " + a + " = 1; b = " + a + " }",
               "move m when " + a + " {\n  " + a + " = 1; b = " + a + "\n}\n");
  check_layout("init " + a + " and (" + a + " or " + a + ")",
               "init " + a + "\n  and (" + a + " or " + a + ")\n");
}

TEST_CASE("line endings and a byte order mark stay") {
  check_layout("\xEF\xBB\xBFgame  G # c \r\n\r\nvar a:bool",
               "\xEF\xBB\xBFgame G   # c\r\n\r\nvar a: bool\r\n");
  check_layout("", "");
}

TEST_CASE("a move that is called `union` does not become an operator") {
  const std::string text = "game G\nmove union {}\nplan p {\n  let t = 1\n  union\n}\n";
  check_layout(text, text);
}

TEST_CASE("syntax errors are all refused, and no others") {
  CHECK_THROWS_AS(tidy("game G\nmove m { a = }"), InputError);
  CHECK(tidy("game G import \"gone.pgd\" init 1+true") == "game G\nimport \"gone.pgd\"\ninit 1 + true\n");
}

TEST_CASE("every spec, however it is laid out, keeps its text and meaning and is formatted in one go") {
  std::mt19937 random(20);
  for (const std::string& path : testing::specs_of_the_project()) {
    const std::string text = read_file(path, size_t{1} << 23);
    for (const std::string& written : {text, scrambled(text, random)}) {
      const std::string result = formatted(path, written);
      CHECK_MESSAGE(formatted(path, result) == result, written);
      CHECK_MESSAGE(std::ranges::equal(parts_of(written), parts_of(result), {}, &Span::text, &Span::text),
                    written);
      CHECK_MESSAGE(digests_of(result, path) == digests_of(written, path), written);
    }
  }
}

}  // namespace pagoda::format
