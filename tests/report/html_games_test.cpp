#include "reader.hpp"

// Games and puzzles that the reader plays.
namespace pagoda::report::examples {
namespace {

const std::string status = ".game [role=status]";

std::string square(const std::string& place) { return ".game .target[aria-label^='" + place + ":']"; }

// Plays every line of the first game through its buttons, and gives how the lines end.
std::set<std::string> all_endings(Browser& browser) {
  return browser.evaluate(R"({
    const game = document.querySelector('.game');
    const endings = new Set();
    const explore = () => {
      const moves = () => game.querySelectorAll('.choices button');
      if (!moves().length) endings.add(game.querySelector('[role=status] strong').textContent);
      for (let i = 0; i < moves().length; ++i) {
        moves()[i].click();
        explore();
        game.querySelector('.undo').click();
      }
    };
    explore();
    [...endings] })");
}

TEST_CASE_FIXTURE(Reader, "the page answers by the strategy, and shows what it keeps") {
  const std::string page = page_for({kayles});
  for (const bool is_phone : {false, true}) {
    is_phone ? on_phone() : at_desk();
    browser.open(page);
    browser.click(".play > summary");
    CHECK(has(text(status), "You are Second."));
    CHECK(has(text(status), "First plays bowl(i = 4, k = 1). symmetric: true"));
    browser.click(square("up 4"));
    CHECK(has(text(status), "None of the moves on offer changes that square."));
    browser.click(square("up 1"));
    CHECK(shown(".choices button") == 3);
    browser.click(square("up 2"));
    CHECK(text(status) ==
          "You play bowl(i = 1, k = 2). symmetric: false First plays bowl(i = 6, k = 2). symmetric: true "
          "Your move.");
    CHECK(shown(".game .disc") == 4);
    browser.click(".undo");
    CHECK(shown(".game .disc") == 8);
    // A square that is chosen twice is the whole move.
    browser.click(square("up 1"));
    browser.click(square("up 1"));
    CHECK(has(text(status), "First plays bowl(i = 7, k = 1)."));
    browser.click(".choices button");
    CHECK(shown(".game .disc") == 4);
    browser.click(".restart");
    CHECK(shown(".game .disc") == 8);
    if (is_phone) check_fits_phone();
  }
  CHECK(all_endings(browser) == std::set<std::string>{"Second has no move. First wins."});
}

TEST_CASE_FIXTURE(Reader, "a whole game can be played by keyboard") {
  browser.open(page_for({kayles}));
  tab_to(".play > summary");
  press({"Enter"});
  tab_to(".target");
  press({"ArrowRight", "Enter"});
  CHECK(shown(".target[aria-pressed=true]") == 1);
  press({"Escape"});
  CHECK(shown(".target[aria-pressed=true]") == 0);
  press({" ", "ArrowRight", " "});
  CHECK(has(text(status), "You play bowl(i = 1, k = 2)."));
  CHECK(has_focus("[aria-label='up 2: false']"));
  press({"Tab", "ArrowRight", "Enter"});
  CHECK(has(text(status), "You play bowl(i = 3, k = 1)."));
  press({"Enter"});
  CHECK(has(text(status), "First wins."));
  CHECK(has_focus(".undo"));
  press({"Enter"});
  CHECK(shown(".game .disc") == 2);
  press({"Tab", " "});
  CHECK(has(text(status), "Restarted."));
  CHECK(shown(".game .disc") == 8);
}

TEST_CASE_FIXTURE(Reader, "for `losing iff`, the page moves back into the losing set from any start") {
  open_unfolded(page_for({queen}));
  CHECK(has(text(status), "cold: true"));
  browser.click(square("2, 4"));
  CHECK(has(text(status), "You play go(x = 2, y = 4). file = 2 rank = 4 cold: false"));
  CHECK(has(text(status), "Black plays go(x = 3, y = 5). file = 3 rank = 5 cold: true"));
  browser.evaluate("document.querySelector('.game select').focus()");
  press({"ArrowDown"});
  CHECK(has(text(status), "You are Black. file = 1 rank = 5"));
  CHECK(all_endings(browser) == std::set<std::string>{"Black has no move. White wins."});
}

TEST_CASE_FIXTURE(Reader, "a discovered strategy, and one with memory, can be played against") {
  open_unfolded(page_for({R"(game Crosses players A, B
    param N in 1.. search 1..5
    enum Mark { blank, cross, nought }
    var cell[0..N-1]: Mark = blank
    move put_cross(i in 0..N-1) by A when cell[i] == blank { cell[i] = cross }
    move put_nought(i in 0..N-1) by B when cell[i] == blank { cell[i] = nought }
    win A when exists(i in 0..N-3: cell[i] == cross and cell[i + 1] == cross and cell[i + 2] == cross)
    win B when forall(i in 0..N-1: cell[i] != blank)
    claim blocked: B wins)"}));
  CHECK(has(text("#Crosses-blocked .game figcaption"), "follows the strategy pairing, which keeps"));
  browser.click(square("cell 2"));
  CHECK(has(text(status), "B plays put_nought(i = 3). the condition: true"));
  CHECK(all_endings(browser) == std::set<std::string>{"B wins."});

  open_unfolded(page_for({R"(game Echo players A, B
    var n: 0..8 = 8
    move take(k in 1..3) when k <= n { n -= k }
    strategy counting for B { var rounds: 0..2 = 0  after take(k) play take(4 - k) { rounds += 1 } }
    claim fours: B wins with counting keeping n == 8 - 4 * rounds)"}));
  browser.click(".choices button");
  CHECK(has(text(status), "B plays take(k = 3). n = 4 rounds = 1 n == 8 - 4 * rounds: true"));
}

TEST_CASE_FIXTURE(Reader, "a strategy that is refuted can be beaten") {
  open_unfolded(page_for({R"(game Greedy players A, B
    var n: 0..8 = 8
    move take(k in 1..3) when k <= n { n -= k }
    strategy three for B { play take(3) }
    claim greed: B wins with three expect refuted)"}));
  CHECK(all_endings(browser).contains("The strategy names take(k = 3), which is not legal, so it has lost."));
}

TEST_CASE_FIXTURE(Reader, "a solved game is played perfectly from either side, extra turns included") {
  open_unfolded(page_for({R"(game Points players A, B
    var n: 0..6 = 6 var lead: int = 0
    move grab when n > 0 { n -= 1; lead += if turn == A then 1 else -1; if n % 2 == 1 { again } }
    move skip when n > 1 { n -= 2 }
    payoff lead)"},
                         "solve"));
  const auto payoffs = [&] {
    std::set<int> found;
    for (const std::string& ending : all_endings(browser))
      found.insert(std::stoi(ending.substr(ending.find(" is ") + 4)));
    return found;
  };
  CHECK(has(text(status), "You are B."));
  CHECK(has(text(status), "best play: a payoff of 2"));
  CHECK(*payoffs().begin() == 2);
  browser.evaluate("document.querySelector('.game select').focus()");
  press({"ArrowDown"});
  CHECK(has(text(status), "You are A."));
  CHECK(*payoffs().rbegin() == 2);
}

TEST_CASE_FIXTURE(Reader, "in a puzzle the reader makes the moves and watches the quantity") {
  open_unfolded(page_for({mutilated}));
  CHECK(has(text(".game .key"), "6 against 8"));
  browser.click(square("free 1, 1"));
  browser.click(square("free 1, 2"));
  CHECK(text(status) == "You play upright(x = 1, y = 1). balance = -2 Your move.");
  CHECK(shown(".game .piece") == 1);
  CHECK(has(text(".game .key"), "5 against 7"));
}

TEST_CASE_FIXTURE(Reader, "a game that is too wide for the page lasts longer with fewer moves") {
  open_unfolded(page_for({R"(game Wide players A, B
    var a: 0..300 = 300 var b: 0..300 = 300 var c: 0..300 = 0
    move left(k in 1..a) { a -= k; c = k } move right(k in 1..b) { b -= k; c = k }
    claim equal: losing iff a == b by a + b)"}));
  CHECK(shown(".choices button") <= 8);
  for (int round = 0; round < 3; ++round) {
    browser.click(".choices button:last-child");
    CHECK(has(text(".game .readings:last-of-type"), "a == b: true"));
  }
  browser.evaluate("document.querySelector('.game select').focus()");
  press({"ArrowDown"});
  CHECK(shown(".choices button") == 600);
}

TEST_CASE_FIXTURE(Reader, "the page says where its graph ends") {
  open_unfolded(page_for({R"(game Endless var n: int = 0
    move add(k in 1..) { n = 100 * n + k }
    claim rises: nondecreasing abs(n) expect checked)"}));
  CHECK(has(text(status), "Only some of the legal moves are offered."));
  browser.evaluate(
      "for (let last; (last = document.querySelector('.choices button:last-child')); ) last.click()");
  CHECK(has(text(status), "The page holds no moves beyond this position."));
  browser.click(".undo");
  CHECK(shown(".choices button") > 0);
}

}  // namespace
}  // namespace pagoda::report::examples
