#include "client.hpp"
#include "elaborate/load.hpp"

namespace pagoda::lsp {
namespace {

const std::string heaps = R"(game Heaps
import gcd
players A, B
# The tallest heap.
const Top = 2 ^ 3
var n: 0..Top   # stones
def squares = sum(k in 0..n: k * k) + size({k for k in 1..2})
move take(k in 1..3) when k <= n {
  let rest = n - k
  for n in 0..1 { require n < Top }
  n = rest
}
strategy copy for B {
  var last: 0..3 = 0
  after take(j) play take(4 - j) { last = j }
}
claim small: always n <= Top
claim safe: B wins from n == 4 with copy keeping last < 4 using small
)";

std::string labels(const Json& items) {
  std::string list = " ";
  for (const Json& item : items) list += item["label"].get<std::string>() + " ";
  return list;
}

}  // namespace

TEST_CASE("hover shows the declaration, the type, the value and the comment") {
  Client client;
  client.open("g.pgd", heaps + "def broken = (");
  for (const auto& [place, words] : {std::pair("0..|Top", "`Top: int = 8`\\n\\nThe tallest heap."),
                                     {"k <= |n", "`n: int`\\n\\nstones"},
                                     {"n = re|st", "let rest = n - k\\n```\\n\\n`rest: int`"},
                                     {"|squares", "`squares: int`"},
                                     {"|sum(", "the sum"},
                                     {"|always", "every reachable state"}})
    CHECK(says(client.ask("hover", "g.pgd", place), words));
  CHECK(client.ask("hover", "g.pgd", "# The |tallest").is_null());
}

TEST_CASE("a definition is found by scope") {
  Client client;
  client.open("g.pgd", heaps);
  for (const auto& [use, declaration] : {std::pair("k * |k", "sum(|k"),
                                         {"{|k for", "for |k"},
                                         {"n - |k", "take(|k"},
                                         {"require |n", "for |n"},
                                         {"|n = rest", "var |n"},
                                         {"4 - |j", "take(|j"},
                                         {"keeping |last", "var |last"},
                                         {"play |take", "move |take"},
                                         {"with |copy", "strategy |copy"},
                                         {"using |small", "claim |small"},
                                         {"|B wins", "A, |B"}})
    CHECK(client.ask("definition", "g.pgd", use)["range"]["start"] ==
          client.range("g.pgd", declaration)["start"]);
  const std::string library =
      path_of_uri(client.ask("definition", "g.pgd", "import |gcd")["uri"]).value_or("");
  CHECK(read_file(library, 1 << 20) == read_file("specs/library/gcd.pgd", 1 << 20));
}

TEST_CASE("completion offers what fits, in text that does not parse") {
  struct Case {
    std::string text;
    std::string first;
    std::string absent;
  };
  const Case cases[] = {
      {"move m(p, q in 0..3) { let t = 1; if p > |", " p q t ", " rest "},
      {"move m { for i in 0..3 { let u = i }\n n = sum(w in 0..3: w) + | }", " Top ", " i "},
      {"move m { for (x, y) in Board { n = a|", " x y ", " j "},
      {"def f(z: int) = count(w in 0..z where |", " z w ", " k "},
      {"def f = [| for w in 0..3]", " w ", " k "},
      {"claim c: step after take(d): n' == |", " d ", " j "},
      {"claim c: |", " initially always ", " Top "},
      {"claim c: always true using small, |", " small safe ", " c "},
      {"claim c: B wins with |", " copy take ", " n "},
      {"claim c: always true expect pr|", " proved checked refuted ", " n "},
      {"cl|", " assume claim ", " k "},
      {"init |\nconst Later = 1", " Top n squares ", " Later "}};
  Client client;
  for (const Case& each : cases) {
    std::string text = heaps + each.text;
    client.open("g.pgd", text.erase(text.find('|'), 1));
    const std::string offered = labels(client.ask("completion", "g.pgd", "using small\n" + each.text));
    CHECK_MESSAGE(offered.find(each.first) != std::string::npos, each.text, offered);
    CHECK_MESSAGE(offered.find(each.absent) == std::string::npos, each.text, offered);
  }
  CHECK(client.ask("completion", "g.pgd", "# stones|").empty());
}

TEST_CASE("rename keeps to a scope, and refuses a capture or a clash") {
  Client client;
  client.open("g.pgd", heaps);
  const auto rename = [&](const std::string& place, const std::string& name) {
    return client.ask("rename", "g.pgd", place, {{"newName", name}});
  };
  const std::string renamed =
      client.edited("g.pgd", rename("var |n", "pile")["changes"][client.uri("g.pgd")]);
  CHECK(says(renamed, "let rest = pile - k\\n  for n in 0..1 { require n < Top }\\n  pile = rest"));
  CHECK(rename("take(|k", "j")["changes"][client.uri("g.pgd")].size() == 3);
  for (const auto& [place, name] : {std::pair("var |n", "k"),
                                    {"take(|k", "Top"},
                                    {"let |rest", "n"},
                                    {"var |n", "squares"},
                                    {"claim |safe", "small"},
                                    {"var |n", "size"},
                                    {"var |n", "move"},
                                    {"var |n", "a b"},
                                    {"var |n", ""},
                                    {"|sum(", "total"}})
    CHECK(rename(place, name)["code"] == Refusal::request_failed);
  client.change("g.pgd", heaps + "def hidden = n +");
  CHECK(says(rename("var |n", "pile"), "syntax error"));
}

TEST_CASE("rename reaches the files that import a name or map to it, open or not") {
  Client client;
  client.texts["lib.pgd"] = "game Lib\nvar x: 0..3\nclaim own: always x < 4\n";
  client.texts["sub/other.pgd"] =
      "game Other\nvar x: 0..3\nclaim same: isomorphic to \"../lib.pgd\" by x = x\n";
  for (const auto& [name, text] : client.texts) client.folder.write(name, text);
  client.open("g.pgd", "game G\nimport \"lib.pgd\"\ninit x > 0\n");
  Json changes = client.ask("rename", "g.pgd", "|x >", {{"newName", "y"}})["changes"];
  CHECK(client.edited("g.pgd", changes[client.uri("g.pgd")]).ends_with("init y > 0\n"));
  CHECK(client.edited("lib.pgd", changes[client.uri("lib.pgd")]) ==
        "game Lib\nvar y: 0..3\nclaim own: always y < 4\n");
  CHECK(client.edited("sub/other.pgd", changes[client.uri("sub/other.pgd")]).ends_with("by y = x\n"));
  CHECK(client.ask("references", "g.pgd", "|x >", {{"context", {{"includeDeclaration", false}}}}).size() ==
        3);
}

TEST_CASE("formatting keeps line endings, and leaves a syntax error alone") {
  Client client;
  client.open("g.pgd", "game G\r\nvar  é:bool\r\ninit é\r\n");
  CHECK(client.edited("g.pgd", client.ask("formatting", "g.pgd", "|game")) ==
        "game G\r\nvar é: bool\r\ninit é\r\n");
  client.change("g.pgd", "game  G var");
  CHECK(client.ask("formatting", "g.pgd", "|game").is_null());
}

TEST_CASE("quick fixes mend a slip, and insert what a check discovered") {
  Client client;
  const auto fixed = [&](const std::string& place) {
    const Json actions = client.ask("codeAction", "g.pgd", place);
    REQUIRE(!actions.empty());
    return client.edited("g.pgd", actions.back()["edit"]["changes"][client.uri("g.pgd")]);
  };
  const std::string rules = "game G\nvar left: int = 0\nvar b: int = 0\nmove m { left += 2; b += 4 }\n";
  client.open("g.pgd", rules + "# Why not.\nclaim c: never lfet == 7 and b == 3 expect proved\n");
  client.change("g.pgd", fixed("lf|et"));
  client.save("g.pgd");
  client.diagnostics("g.pgd", "proved");
  client.change("g.pgd", fixed("claim |c"));
  const model::SpecPtr spec = elaborate::load_text(client.texts["g.pgd"]);
  REQUIRE(spec->claims.size() > 2);
  CHECK(!spec->claims.back().hints.lemmas.empty());
  CHECK(says(client.texts["g.pgd"], "\\n# Why not.\\nclaim c: never left == 7 and b == 3 using "));
  client.save("g.pgd");
  const Json verdicts = client.diagnostics("g.pgd", "proved");
  CHECK(!says(verdicts, "Discovered"));
  CHECK(!says(verdicts, "but expected"));
}

}  // namespace pagoda::lsp
