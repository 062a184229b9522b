#include <doctest/doctest.h>

#include <random>

#include "corpus.hpp"
#include "elaborate/load.hpp"
#include "elaborate/outline.hpp"
#include "scratch.hpp"
#include "syntax/token.hpp"

namespace {

using pagoda::Diagnostic;

std::vector<Diagnostic> errors_in(const std::string& text, const std::string& path = "g.pgd") {
  try {
    pagoda::elaborate::load_text(text, path);
  } catch (const pagoda::InputError& error) {
    return error.diagnostics();
  }
  return {};
}

// The text of each error, with the word that is suggested after a `>`.
std::string culprits(const std::string& text, const std::string& path = "g.pgd") {
  const std::string suggestion = "did you mean `";
  std::string list;
  for (const Diagnostic& error : errors_in(text, path)) {
    list += (list.empty() ? "" : " ") + std::string(error.span.text());
    if (error.help.starts_with(suggestion))
      list += ">" + error.help.substr(suggestion.size(), error.help.find("`?") - suggestion.size());
  }
  return list;
}

std::string culprits_after_rules(const std::string& text) {
  return culprits(R"(game G
players Alice, Bob
enum Colour { red, green }
var heap: 0..9 = 0
var hue: Colour = red
move take(k in 1..3) when k <= heap { heap -= k }
claim small: always heap < 10
)" + text);
}

}  // namespace

TEST_CASE("each independent error is reported, in order, with the word that was meant") {
  const std::pair<const char*, const char*> cases[] = {
      {"vra a: 0..3\ncosnt K = 1\ntheorem t: always a < K", "vra>var cosnt>const theorem>claim"},
      {"param N in 1.. serach 1..8\nvar a: 0..\nmvoe m { a = N }", "serach>search mvoe>move"},
      {"def f(x: int) = abz(x) + heep + flor(x)", "abz>abs heep>heap flor>floor"},
      {"claim a: always hue == gren using smal expect prooved", "gren>green smal>small prooved>proved"},
      {"claim a: alwyas heap > 0\nclaim b: Alice wins keepng heap > 0", "alwyas>always keepng>keeping"},
      {"plan twice { take(1) }\nclaim a: line tak(1), twise, take(true)", "tak>take twise>twice true"},
      {"move m by Alcie whn heap > 0 { heap = red }", "Alcie>Alice whn>when red"},
      {"move m by Alcie when heap { heap = red; hue = 1 }", "Alcie>Alice heap red 1"},
      {"move m {\n  heap -= 1 +* 2\n  requre heap > 0\n  if heap { hue = 3 }\n}", "* requre>require heap 3"},
      {"claim a: always true + 1 > 0 and hue < 2", "true hue"},
      {"strategy s for Bob {\n  after tkae(k) play take(k)\n  paly take(1)\n  play take(red)\n}",
       "tkae>take paly>play red"},
      {"plan p {\n  take(1 +)\n  take(red)\n}", ") red"},
      {"def f = 2 ** 3\ndef g = 2 @ 3\ndef h = \"open\ndef i = nothing", "** @ \"open nothing"},
      {"claim a: value is 3\nclaim b: always heep > 0", "value is 3 heep>heap"},
      {"claim a: always heep > 0\nclaim b: always heep < 5", "heep>heap heep>heap"},
      {"import fibonaci", "fibonaci>fibonacci"},
      {"var a: 0..3 = true\nmove m { a = red }", "true red"},
      {"move m(j in Nothing) { heap = j; hue = 1 }", "Nothing 1"}};
  for (const auto& [text, expected] : cases) CHECK(culprits_after_rules(text) == expected);
}

TEST_CASE("one cause gives one error") {
  const std::pair<const char*, const char*> cases[] = {
      {"var a: Nothing\nmove m when a { a = 1 }\nclaim c: always a > 0", "Nothing"},
      {"claim a: always missing > 0 or missing < 3\nclaim b: never missing == 1", "missing"},
      {"var stoens: 0..3\nclaim a: always stones > 0\nclaim b: never stones == 1", "stones>stoens"},
      {"def count = 1 +\nclaim a: always count > 0", "claim"},
      {"enum Side { left right }\nvar s: Side = right", "right"},
      {"stones: 0..3 = 0\nclaim c: always stones > 0", "stones"},
      {"move m k in 1..2) { heap = k }", "k"},
      {"move m { heap = } ; hue = red }\nclaim c: always hue == red", "}"},
      {"var a, b: 0..3\nclaim c: always a < b", ","},
      {"var type: 0..3\nmove m { type = 1 }\nclaim c: always type > 0", "type"},
      {"const K = (1 + 2\nclaim c: always heap < K", "claim"},
      {"def f(x: int) = abs(x\nclaim c: always f(1) > 0", "claim"},
      {"move m { if heap > 0 { heap = 0 }\nclaim c: line m", "claim"},
      {"move m {\n  if heap > 0\n    heap = 0\n  }\n  heap = 1\n}", "heap"},
      {"move m {\n  lett t = 3\n  heap = t\n}", "lett>let"},
      {"move m { let hue = nothing; heap = hue }", "nothing"},
      {"move m { require heap => 1 }", "=>"},
      {"move m(k in) { heap = k }\nstrategy s for Bob { play m(1) }\nclaim c: Bob wins with s", ")"},
      {"claim a always heap > 0\nclaim b: always heap > 0 using a", "always"},
      {"import \"gone.pgd\"\nclaim a: always from_there > 0 using its_lemma", "\"gone.pgd\""},
      {"payoff 1 +\nclaim a: value is 1", "claim"},
      {"var a: 0..3 = 0\n// it's a slip. Yes.\nclaim c: always a > 0", "//"},
      {"/* a — b.\n c */\nclaim c: always heap > 0", "/*"}};
  for (const auto& [text, expected] : cases) CHECK(culprits_after_rules(text) == expected);
  CHECK(
      culprits(
          "game G\nplayers A B\nvar n: bool\nwin A when n\nclaim c: B wins\nclaim d: losing iff turn == A") ==
      "B");
  CHECK(errors_in("game G\nvar n: bool\nclaim c: A wins\nclaim d: losing iff n\nmove m { again }").size() ==
        1);
  CHECK(errors_in("var n: bool\ngame G\nclaim c: always n").size() == 1);
}

TEST_CASE("the errors of an imported file come where it is imported") {
  const pagoda::testing::Scratch folder;
  folder.write("lib.pgd", "game Lib\nvar x: 0..3 = flase\nconst z = 1 +\ndef w = x + true\n");
  CHECK(culprits("game G\ndef a = before\nimport \"lib.pgd\"\ndef b = x + z + w + behind",
                 folder / "g.pgd") == "before flase>false def true behind");
}

TEST_CASE("a name that is declared too late says where") {
  CHECK(errors_in("game G\nclaim c: always late\ndef late = true").at(0).help.ends_with("g.pgd:3:5"));
}

TEST_CASE("the list of errors has an end") {
  std::string text = "game G\n";
  for (int i = 0; i < 5000; ++i) text += "init 1 + true\n";
  const std::vector<Diagnostic> errors = errors_in(text);
  CHECK(errors.size() == 101);
  CHECK(errors.back().message.starts_with("there are more than 100 errors"));
}

TEST_CASE("the outline knows every name of a sound spec, and no spec loads with a stray token") {
  std::mt19937 random(1);
  for (const std::string& path : pagoda::testing::specs_of_the_project()) {
    const auto source = pagoda::syntax::make_source(path, pagoda::read_file(path, size_t{1} << 23));
    for (const auto& mention : pagoda::elaborate::outline_of(source).mentions)
      CHECK_MESSAGE(!mention.is_unknown, mention.name.span.location());
    const auto tokens = pagoda::syntax::tokenize(source);
    const char* strays[] = {" @ ", " ) ", " { ", " } ", " [ ", " then then "};
    const std::string text =
        std::string(source->text)
            .insert(tokens[random() % tokens.size()].begin, strays[random() % std::size(strays)]);
    CHECK_MESSAGE(!errors_in(text, path).empty(), text);
  }
}
