#include "reader.hpp"

// Boards, plots and tables.
namespace pagoda::report::examples {
namespace {

// A page on which the spec's last claim is refuted by these moves.
std::string page_of_play(const std::string& text, const std::vector<std::string>& moves) {
  const model::SpecPtr spec = elaborate::load_text(text);
  return results_html({result(spec, model::Verdict::refuted, play(spec, moves))});
}

TEST_CASE_FIXTURE(Reader, "a play is stepped through by button and by key") {
  browser.open(results_html({lamps("@")}));
  const auto lit = [&] { return std::ranges::count(text(".trace .boards"), '@'); };
  CHECK(lit() == 0);
  browser.click("button.next");
  CHECK(lit() == 1);
  CHECK(shown(".changed-square") == 1);
  CHECK(text(".move") == "Move 1 of 2: light(x = 0, y = 1)");
  press({"ArrowRight"});
  CHECK(lit() == 2);
  CHECK(has(text(".side"), "glow = 2"));
  CHECK(shown(".curve") == 1);
  press({"Home"});
  CHECK(lit() == 0);
}

TEST_CASE_FIXTURE(Reader, "cells are drawn as pieces only where the moves place pieces") {
  struct Case {
    std::string rules;
    std::string move;
    size_t discs = 0;
    size_t pieces = 0;
  };
  for (const Case& each : std::vector<Case>{
           {"var a[0..12]: bool = true move m(i in 0..11) when a[i] and a[i+1] { a[i] = false; a[i+1] = "
            "false }",
            "m(3)", 11, 0},
           {"var a[0..2, 0..2]: bool = true move m(x, y in 0..2) when a[x, y] { for i in x..2, j in y..2 { "
            "a[i, j] = false } }",
            "m(1, 1)", 5, 0},
           {"var a[0..2, 0..2]: bool = false move m(x, y in 0..2) { a[x, y] = true }", "m(1, 1)", 1, 0},
           {"var a[0..2, 0..2]: bool = false move m(x in 0..2) { a[x, 0] = true; a[x, 2] = true }", "m(1)", 2,
            0},
           {"var a[0..2, 0..2]: bool = false move m(x in 0..1) { a[x, 0] = not a[x, 0]; a[x+1, 0] = not "
            "a[x+1, 0] }",
            "m(1)", 2, 0},
           {"var a[0..2, 0..2]: bool = false move m(x in 0..1) when not a[x, 0] and not a[x+1, 0] { a[x, 0] "
            "= true; a[x+1, 0] = true }",
            "m(1)", 0, 1},
           {"var a[0..2, 0..2]: bool = true move m(x in 0..1) when a[x, 0] and a[x+1, 0] { a[x, 0] = false; "
            "a[x+1, 0] = false }",
            "m(1)", 0, 1}}) {
    CAPTURE(each.rules);
    browser.open(page_of_play("game G " + each.rules + " claim c: always false", {each.move}));
    browser.click("button.last");
    CHECK(shown(".trace .disc") == each.discs);
    CHECK(shown(".trace .piece") == each.pieces);
  }
}

TEST_CASE_FIXTURE(Reader, "pieces are played on the colouring, which is counted") {
  open_unfolded(page_for({mutilated}));
  CHECK(shown(".weights .painted") == 62);
  CHECK(has(text(".weights .key"), "30 against 32"));
  CHECK(shown(".trace .painted") == 62);
  CHECK(has(text(".trace .key"), "30 against 32"));
  browser.click("button.next");
  CHECK(has(text(".trace .key"), "29 against 31"));

  // The same, where moves fill cells instead.
  open_unfolded(page_for({R"(game Filled
    type Board = (0..7, 0..7)
    var taken[c in Board]: bool = c == (0, 0) or c == (7, 7)
    move lay(p in placements("domino", Board)) when forall(c in p: not taken[c]) { for c in p { taken[c] = true } }
    claim colouring: invariant sum((x, y) in Board where taken[x, y]: 1 - (x + y) % 2 * 2))"}));
  CHECK(has(text(".weights .key"), "30 against 32"));
  CHECK(has(text(".trace .key"), "30 against 32"));
}

TEST_CASE_FIXTURE(Reader, "variables that say where something stands get a board") {
  const auto squares_for = [&](const std::string& rules) {
    browser.open(page_of_play("game G " + rules + " claim c: always false", {"m"}));
    browser.click("button.last");
    return shown(".trace .square");
  };
  CHECK(squares_for("var file: 1..8 = 1 var rank: 1..8 = 1 move m { file += 1 }") == 64);
  CHECK(shown(".disc") == 1);
  CHECK(squares_for("var moves: 0.. = 0 var row: 0..1 = 0 var col: 0..4 = 0 move m { col += 1 }") == 10);
  CHECK(has(text(".board"), "Across: col. Up: row."));
  CHECK(squares_for("type Comb = hexagon(2) var bee: Comb = (0, 0) move m { bee += (1, 0) }") == 7);
  CHECK(squares_for("var cat: (0..2, 0..2) = (0, 0) var rat: (0..2, 0..2) = (1, 0) move m { cat = rat }") ==
        9);
  CHECK(has(text(".board"), "c r"));
  CHECK(squares_for("var x: int = 0 var y: int = 0 move m { x += 1000 }") == 0);
  CHECK(squares_for("var a: 0..3 = 0 var b: 0..3 = 0 var c: 0..3 = 0 move m { a += 1 }") == 0);
}

TEST_CASE_FIXTURE(Reader, "a plot's ends are told apart, however close they are") {
  const auto ends_from = [&](const std::string& first, const std::string& stride) {
    browser.open(page_of_play(
        "game G var n: real = " + first + " move m { n += " + stride + " } claim c: always n < 0",
        {"m", "m", "m"}));
    return text(".plot .level");
  };
  CHECK(ends_from("12341", "1") == "12344|12341");
  CHECK(ends_from("10 ^ 20", "1") == "100000000000000000003|100000000000000000000");
  CHECK(ends_from("1000", "1 / 7000") == "7000003/7000|1000");
}

TEST_CASE_FIXTURE(Reader, "a claim plots its own quantities, and no other claim's") {
  const std::string rules = R"(game G var other: int = 0 var score: int = 0
    move gain(k in 1..9) { score += k * k; other -= 1 }
    claim falls: decreases 2 * other )";
  const auto plots_for = [&](const std::string& claim) {
    browser.open(page_of_play(rules + "claim c: " + claim, {"gain(1)", "gain(3)"}));
    browser.click("button.last");
    return each(".plot", "e.getAttribute('aria-label')");
  };
  CHECK(plots_for("step score' - score <= 4") == nlohmann::json::array({"score' - score, move by move"}));
  CHECK(text(".plot .level") == "9|1");
  CHECK(plots_for("step after gain(k): score' - k <= 4") ==
        nlohmann::json::array({"score' - k, move by move"}));
  CHECK(text(".plot .level") == "7|0");
  CHECK(plots_for("always score < 5") == nlohmann::json::array({"score, move by move"}));
}

TEST_CASE_FIXTURE(Reader, "a square of the + and - table tells its distance and its winning moves") {
  const std::string b1 = ".signs [aria-label='file = 2, rank = 1']";
  const std::string details = "file = 2, rank = 1: won in 3 plies";
  for (const char* command : {"check", "solve"}) {
    const std::string page = page_for({queen}, command);
    on_phone();
    browser.open(page);
    CHECK(shown(".sign-lost") == 7);
    browser.click(b1);
    CHECK(has(text(".signs [role=status]"), details));
    CHECK(has(text(".signs [role=status]"), "go(x = 4, y = 1)"));
    CHECK(has(text(".signs [role=status]"), "go(x = 7, y = 6)"));

    at_desk();
    browser.open(page);
    browser.hover(b1);
    CHECK(has(text(".signs [role=status]"), details));
    tab_to(".signs rect");
    press({"ArrowUp", "ArrowUp", "ArrowUp"});
    CHECK(has(text(".signs [role=status]"), "file = 1, rank = 4: lost in 6 plies"));
    CHECK(shown(".signs [tabindex='0']") == 1);
  }
}

TEST_CASE_FIXTURE(Reader, "a table of one row shows all that it has, and says where it stops") {
  const auto open_up_to = [&](const std::string& most) {
    browser.open(page_for(
        {"game G players A, B var n: 0.." + most + " move take(k in 1..2) when k <= n { n -= k }"}, "solve"));
  };
  open_up_to("229");
  CHECK(shown(".band [role=button]") == 230);
  CHECK(shown(".signs figcaption") == 0);
  open_up_to("999");
  CHECK(shown(".band [role=button]") == 256);
  CHECK(text(".signs figcaption") == "Only n from 0 to 255 is shown");
  tab_to(".band div");
  press({"End", "ArrowLeft"});
  CHECK(has(text(".signs [role=status]"),
            "n = 254: won in 169 plies, Grundy value 2. Winning move: take(k = 2)."));
}

}  // namespace
}  // namespace pagoda::report::examples
