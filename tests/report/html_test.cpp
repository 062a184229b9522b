#include <doctest/doctest.h>

#include "browser.hpp"
#include "examples.hpp"
#include "report/tiling.hpp"

namespace pagoda::report::examples {
namespace {

int how_many(Browser& browser, const std::string& selector) {
  return browser.evaluate("document.querySelectorAll('" + selector + "').length");
}

void step_through_a_trace(Browser& browser) {
  browser.open(results_html({lamps("@")}));
  const auto lit = [&] {
    return browser.evaluate("document.querySelector('.boards').textContent.split('@').length - 1");
  };
  CHECK(lit() == 0);
  browser.click("button.next");
  CHECK(lit() == 1);
  CHECK(how_many(browser, ".changed-square") == 1);
  browser.press("ArrowRight");
  CHECK(lit() == 2);
  CHECK(has(browser.evaluate("document.querySelector('.side').innerText"), "glow = 2"));
  CHECK(how_many(browser, ".curve") == 1);
  browser.press("Home");
  CHECK(lit() == 0);
}

void show_markup_as_text(Browser& browser) {
  const std::string name = "</title></script><img src=x onerror='alert(1)'>\"&amp;.pgd";
  browser.open(results_html({lamps("<u>'&lt;", name)}));
  browser.click("button.last");
  CHECK(how_many(browser, "img, u") == 0);
  CHECK(has(browser.evaluate("document.body.innerText"), name));
  CHECK(has(browser.evaluate("document.querySelector('.boards').textContent"), "<u>'&lt;"));
}

void draw_the_other_figures(Browser& browser) {
  browser.open(results_html({result(elaborate::load_text(R"(game Row
    var on[0..3]: bool = false
    move fill(i in 0..2) when not on[i] and not on[i + 1] { on[i] = true; on[i + 1] = true }
    claim balance: invariant sum(i in 0..3 where on[i]: 1 - i % 2 * 2))"),
                                    model::Verdict::proved)}));
  CHECK(how_many(browser, ".weights rect") == 4);
  CHECK(how_many(browser, ".graph .node") == 5);

  browser.open(results_html({result(elaborate::load_text(R"(game Heaps
    players A, B
    var a: 0..6; var b: 0..6
    claim equal: losing iff a == b)"),
                                    model::Verdict::checked)}));
  CHECK(how_many(browser, ".sign-lost") == 7);

  for (const char* piece : {"domino", "T-tetromino"}) {
    const tile::Puzzle puzzle{*shapes::named_rectangle("6x6"), shapes::named_pieces(piece)};
    browser.open(tiled_html({"6x6", puzzle, tile::solve(puzzle, {})}));
    CHECK(how_many(browser, ".tiling g path") >= 2);
  }
}

TEST_CASE("the HTML report works in a browser, with no error and no request") {
  Browser browser;
  step_through_a_trace(browser);
  show_markup_as_text(browser);
  draw_the_other_figures(browser);
  for (const std::string& complaint : browser.complaints()) FAIL_CHECK(complaint);

  // The same watch would have caught an error.
  browser.evaluate("console.error('on purpose')");
  CHECK(browser.complaints().size() == 1);
}

}  // namespace
}  // namespace pagoda::report::examples
