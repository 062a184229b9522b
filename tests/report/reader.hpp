#pragma once

#include <doctest/doctest.h>

#include "browser.hpp"
#include "examples.hpp"
#include "scratch.hpp"
#include "support/process.hpp"

namespace pagoda::report::examples {

inline Browser& shared_browser() {
  static Browser browser;
  return browser;
}

// The fixture of the browser tests. Any error in a page, or request from it, fails the test.
class Reader {
 public:
  Reader() { at_desk(); }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    for (const std::string& complaint : browser.take_complaints()) FAIL_CHECK(complaint);
  }

  void at_desk() { browser.resize(1100, false); }
  void on_phone() { browser.resize(phone_width, true); }

  // What `pagoda COMMAND --html` writes for these specs.
  static std::string page_for(const std::vector<std::string>& specs, const std::string& command = "check") {
    const testing::Scratch folder;
    std::vector<std::string> arguments{PAGODA_PROGRAM, command,  "--timeout",
                                       "120",          "--html", folder / "page.html"};
    for (const std::string& spec : specs)
      arguments.push_back(folder.write(std::to_string(arguments.size()) + ".pgd", spec));
    run_program(arguments, "", {Deadline::after(600)});
    return folder.read("page.html");
  }

  void open_unfolded(const std::string& page) {
    browser.open(page);
    browser.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })");
  }

  // Of the elements that match and can be seen.
  nlohmann::json each(const std::string& selector, const std::string& property) {
    return browser.evaluate("[...document.querySelectorAll(" + nlohmann::json(selector).dump() +
                            ")].filter((e) => e.checkVisibility()).map((e) => " + property + ")");
  }
  size_t shown(const std::string& selector) { return each(selector, "0").size(); }
  std::string text(const std::string& selector) {
    std::string all;
    for (const auto& part : each(selector, "(e.innerText || e.textContent).replace(/\\s+/g, ' ')"))
      all += (all.empty() ? "" : "|") + part.get<std::string>();
    return all;
  }
  bool has_focus(const std::string& selector) {
    return browser.evaluate("document.activeElement.matches(" + nlohmann::json(selector).dump() + ")");
  }

  void press(const std::vector<std::string>& keys) {
    for (const std::string& key : keys) browser.press(key);
  }
  void tab_to(const std::string& selector) {
    constexpr int most_stops = 60;
    for (int stop = 0; stop < most_stops && !has_focus(selector); ++stop) browser.press("Tab");
    REQUIRE_MESSAGE(has_focus(selector), selector);
  }

  void check_fits_phone() {
    CHECK(browser.evaluate("document.documentElement.scrollWidth") == phone_width);
    const nlohmann::json sizes = each("svg text", "e.getAttribute('font-size') * e.getScreenCTM().a");
    CHECK(std::ranges::all_of(sizes, [](const nlohmann::json& size) { return size.get<double>() >= 9.9; }));
  }

  static constexpr int phone_width = 360;
  Browser& browser = shared_browser();
};

inline const std::string kayles = R"(game Kayles
players First, Second
param N in 1.. search 1..7
var up[0..N-1]: bool = true
move bowl(i in 0..N-1, k in 1..2) when i + k <= N and up[i] and up[i + k - 1] { up[i] = false; up[i + k - 1] = false }
def symmetric = forall(i in 0..N-1: up[i] == up[N - 1 - i])
strategy mirror for First {
  when forall(i in 0..N-1: up[i]) play bowl((N - 1) // 2, 2 - N % 2)
  after bowl(i, k) play bowl(N - i - k, k)
}
claim mirrored for N == 9: First wins with mirror keeping symmetric
)";

inline const std::string queen = R"(game Queen
players White, Black
var file: 1..8
var rank: 1..8
move go(x in file..8, y in rank..8) when x + y > file + rank and (x == file or y == rank or x - file == y - rank) {
  file = x; rank = y
}
def cold = 10 * file + rank in {14, 35, 41, 53, 67, 76, 88}
claim table: losing iff cold
claim sample: line go(4, 1), go(4, 2), go(5, 3) from file == 2 and rank == 1 ends cold
)";

inline const std::string mutilated = R"(game Mutilated
param N in 2.. search 2..4
type Line = 0..N-1
var free[x in Line, y in Line]: bool = not (x == y and x in {0, N-1})
move across(x in 0..N-2, y in Line) when free[x, y] and free[x+1, y] { free[x, y] = false; free[x+1, y] = false }
move upright(x in Line, y in 0..N-2) when free[x, y] and free[x, y+1] { free[x, y] = false; free[x, y+1] = false }
def balance = sum(x in Line, y in Line where free[x, y]: if (x + y) % 2 == 0 then 1 else -1)
claim colouring: invariant balance
)";

}  // namespace pagoda::report::examples
