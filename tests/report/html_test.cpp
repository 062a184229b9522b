#include "reader.hpp"
#include "report/tiling.hpp"

// The page as a whole: its summary, its safety, and how it fares on a phone and on paper.
namespace pagoda::report::examples {
namespace {

const std::string counting = R"(game Counter
var n: 0..5 = 0
move up(k in 1..2) when n + k <= 5 { n += k }
claim rises: increases n
claim low: always n < 5 expect refuted
claim even: always n % 2 == 0
)";

TEST_CASE_FIXTURE(Reader, "the summary links to each claim, filters them, and proofs are folded") {
  const std::string page = page_for({counting, queen, counting, "game Broken var"});
  for (const bool is_phone : {false, true}) {
    is_phone ? on_phone() : at_desk();
    browser.open(page);
    CHECK(text(".contents .refuted li") == "low|even (expected proved)|low|even (expected proved)");
    CHECK(shown(".contents .problem") == 1);
    CHECK(shown(".claim") == 11);
    CHECK(each(".claim[open]", "e.id") == nlohmann::json{"Counter-even", "Counter-even-2"});

    browser.click("a[href='#Counter-rises-2']");
    CHECK(has_focus("#Counter-rises-2[open] > summary"));
    CHECK(shown("#Counter-rises-2 .proof:not([open])") == 1);
    browser.click("#Counter-rises-2 > summary");
    browser.click("a[href='#Counter-rises-2']");
    CHECK(shown("#Counter-rises-2[open]") == 1);

    browser.click("button[value=refuted]");
    CHECK(shown(".claim") == 4);
    CHECK(shown(".contents li") == 4);
    CHECK(shown("#Queen") == 0);
    CHECK(shown("pre.problem") == 1);
    CHECK(text(".contents [role=status]") == "4 of 11 shown.");
  }
  at_desk();
  browser.open(page);
  tab_to("button[value=proved]");
  press({" ", "Tab", "t", "a", "b"});
  CHECK(each(".claim", "e.id") == nlohmann::json::array({"Queen-table"}));
  tab_to(".playable a");
  press({"Enter"});
  CHECK(shown("#Queen-table .game") == 1);
}

TEST_CASE_FIXTURE(Reader, "markup in a name or a text stays text") {
  const std::string name = "</title></script><img src=x onerror='alert(1)'>\"&amp;.pgd";
  browser.open(results_html({lamps("<u>'&lt;", name)}));
  browser.click("button.last");
  CHECK(shown("img, u") == 0);
  CHECK(has(text("body"), name));
  CHECK(has(text(".boards"), "<u>'&lt;"));
}

TEST_CASE_FIXTURE(Reader, "on a phone no text is tiny, and nothing widens the page") {
  const std::string name(90, 'w');
  on_phone();
  open_unfolded(page_for(
      {"game " + name + " enum Mark { nothing_here, something } var cell[0..19]: Mark = nothing_here move " +
           name +
           "(i in 0..19) when i > 0 -> cell[i - 1] == something { require cell[i] != something; cell[i] = "
           "something } claim " +
           name + ": never cell[3] == something",
       R"(game Wide players A, B var n: 0..24 move take(k in 1..2) when k <= n { n -= k }
                             claim thirds: losing iff n % 3 == 0)",
       R"(game Fan var n: 0..20 = 0 move pick(k in 1..20) when n == 0 { n = k } claim up: increases n)",
       queen}));
  CHECK(shown(".graph") == 3);
  CHECK(shown(".signs") == 2);
  check_fits_phone();
  CHECK(each(".band small", "parseFloat(getComputedStyle(e).fontSize)")[0] >= 10);
  // What is too wide scrolls in its own box, beginning at the start.
  CHECK(each("#Fan .graph .node.start", "e.getBoundingClientRect().right < innerWidth") ==
        nlohmann::json::array({true}));
  browser.click("#Fan .graph .node.start");
  CHECK(has(text("#Fan .graph [role=status]"), "n = 0. Moves: pick(k = 1), pick(k = 2)"));
}

TEST_CASE_FIXTURE(Reader, "a printed play shows every step, and a printed claim its proof") {
  browser.open(page_for({queen, counting}));
  // This listener comes after the page's own, and so sees what goes on paper.
  browser.evaluate(R"(addEventListener('beforeprint', () => {
    window.folded = document.querySelectorAll('.claim:not([open]), .proof:not([open])').length; }))");
  CHECK(browser.call("Page.printToPDF")["data"].get<std::string>().size() > 1000);
  CHECK(browser.evaluate("folded") == 0);
  CHECK(shown("#Queen-sample[open], .strip") == 0);

  browser.call("Emulation.setEmulatedMedia", {{"media", "print"}});
  browser.evaluate("dispatchEvent(new Event('beforeprint'))");
  CHECK(shown("#Queen-sample .strip .disc") == 4);
  CHECK(has(text("#Queen-sample .strip"), "3. White plays go(x = 5, y = 3)"));
  CHECK(has(text("#Counter-low .move-table"), "3 up(k = 2) n = 5"));
  CHECK(shown("button, .game") == 0);
  browser.call("Emulation.setEmulatedMedia", {{"media", ""}});
}

TEST_CASE_FIXTURE(Reader, "hints open one at a time, by keyboard, and leave the solution folded") {
  browser.open(page_for({mutilated}));
  tab_to("#Mutilated-colouring .proof > summary");
  press({"Enter"});
  const std::string hints = "#Mutilated-colouring .hint";
  const size_t count = browser.evaluate("document.querySelectorAll('" + hints + "').length");
  REQUIRE(count >= 2);
  for (size_t opened = 0; opened < count; ++opened) {
    CHECK(shown(hints + " > p") == opened);
    CHECK(shown(hints + " > summary") == opened + 1);
    tab_to(hints + ":not([open]) > summary");
    press({"Enter"});
  }
  CHECK(shown(hints + " > p") == count);
  CHECK(shown(".working math") == 0);
  tab_to(".working > summary");
  press({"Enter"});
  CHECK(shown(".working math") > 0);
}

TEST_CASE_FIXTURE(Reader, "a long formula does not widen the page on a phone") {
  on_phone();
  open_unfolded(page_for({mutilated, R"(game Long
    var first_pile_of_stones: int = 0 var second_pile_of_stones: int = 0 var third_pile_of_stones: int = 0
    move shift(k in 1..2) { first_pile_of_stones += k; second_pile_of_stones -= k; third_pile_of_stones += 0 }
    claim kept: invariant (first_pile_of_stones + second_pile_of_stones + third_pile_of_stones) ^ 2
      / (1 + (first_pile_of_stones + second_pile_of_stones) ^ 2 + third_pile_of_stones ^ 2))"}));
  CHECK(shown("#Long-kept math") > 0);
  check_fits_phone();
}

TEST_CASE_FIXTURE(Reader, "tilings and their obstacles are drawn") {
  for (const char* piece : {"domino", "T-tetromino"}) {
    const tile::Puzzle puzzle{*shapes::named_rectangle("6x6"), shapes::named_pieces(piece)};
    browser.open(tiled_html({"6x6", puzzle, tile::solve(puzzle, {})}));
    CHECK(shown(".tiling g path") >= 2);
  }
}

TEST_CASE_FIXTURE(Reader, "the fixture would notice an error in a page") {
  browser.evaluate("console.error('on purpose')");
  CHECK(browser.take_complaints().size() == 1);
}

}  // namespace
}  // namespace pagoda::report::examples
