#include <csignal>

#include "client.hpp"

namespace pagoda::lsp {
namespace {

const std::string counter =
    "game G\nvar n: 0..3 = 0\nmove up when n < 3 { n += 1 }\nclaim low: always n < 3\n";

std::string raw_frame(const std::string& body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

}  // namespace

TEST_CASE("positions count UTF-16 units, whatever ends the lines") {
  const auto source = std::make_shared<const Source>(Source{"", "a\r\né😀b\rc\n"});
  const auto at = [](int line, int character) { return Json{{"line", line}, {"character", character}}; };
  CHECK(range_of({source, 9, 11}) == Json{{"start", at(1, 3)}, {"end", at(2, 0)}});
  CHECK(offset_of(source->text, at(1, 3)) == 9);
  CHECK(offset_of(source->text, at(1, 2)) == 5);  // within a pair
  CHECK(offset_of(source->text, at(0, 99)) == 1);
  CHECK(offset_of(source->text, at(99, 0)) == 13);
}

TEST_CASE("URIs") {
  CHECK(uri_of_path("/a b/é#%.pgd") == "file:///a%20b/%C3%A9%23%25.pgd");
  CHECK(path_of_uri("file:///a%20b/%c3%a9%23%25.pgd") == "/a b/é#%.pgd");
  CHECK(path_of_uri("file://localhost/100%") == "/100%");
  CHECK(path_of_uri("untitled:Untitled-1") == std::nullopt);
}

TEST_CASE("a session has a beginning and an end") {
  Client client("", false);
  CHECK(client.request("shutdown")["code"] == Refusal::not_initialized);
  CHECK(client.request("initialize")["capabilities"]["hoverProvider"] == true);
  CHECK(client.request("initialize")["code"] == Refusal::invalid_request);
  CHECK(client.request("shutdown").is_null());
  CHECK(client.request("textDocument/hover")["code"] == Refusal::invalid_request);
  client.notify("exit", nullptr);
  CHECK(client.hang_up() == 0);
  CHECK(Client().hang_up() == 1);
}

TEST_CASE("a malformed message gets an error, and the next its answer") {
  Client client;
  const std::pair<std::string, int> cases[] = {
      {raw_frame("{\"id\": "), Refusal::parse_error},
      {raw_frame("\"\xFF\""), Refusal::parse_error},
      {"Content-Length: many\r\n\r\n{}", Refusal::parse_error},
      {"Content-Length: 99999999999999999999999\r\n\r\n", Refusal::parse_error},
      {raw_frame("[1]"), Refusal::invalid_request},
      {raw_frame(std::string(100'000, '[') + std::string(100'000, ']')), Refusal::invalid_request},
      {raw_frame(R"({"id": "x", "method": 3})"), Refusal::invalid_request}};
  for (const auto& [bytes, code] : cases) {
    client.send(bytes);
    CHECK(client.next()["error"]["code"] == code);
  }
  client.notify("textDocument/didOpen", 7);
  client.notify("$/cancelRequest", {{"id", 1}});
  CHECK(client.request("nothing")["code"] == Refusal::method_not_found);
  CHECK(client.request("textDocument/hover", 7)["code"] == Refusal::invalid_params);
  CHECK(client.request("textDocument/formatting", client.document("closed.pgd"))["code"] ==
        Refusal::invalid_params);
  for (const char byte : "content-type: x\r\n" + raw_frame(R"({"id": "last", "method": "shutdown"})"))
    client.send({&byte, 1});
  CHECK(client.next()["id"] == "last");
}

TEST_CASE("errors follow the unsaved text, of imports too") {
  Client client;
  client.folder.write("lib.pgd", "game Lib\nconst K = 1\n");
  client.open("a b.pgd", "\xEF\xBB\xBFgame G import \"lib.pgd\" init K > L\r\n");
  CHECK(client.diagnostics("a b.pgd", "unknown name `L`")[0]["range"]["start"] ==
        Json{{"line", 0}, {"character", 34}});
  client.open("lib.pgd", "game Lib\nconst K = 1\nconst L = 2 +\n");
  const Json error = client.diagnostics("a b.pgd", "expected a value")[0];
  CHECK(error["range"]["start"] == client.range("a b.pgd", "import |")["start"]);
  CHECK(error["relatedInformation"][0]["location"]["uri"] == client.uri("lib.pgd"));
  client.change("lib.pgd", "game Lib\nconst K = 1\nconst L = 2\n");
  client.diagnostics("a b.pgd", "");
  client.notify("textDocument/didClose", client.document("lib.pgd"));
  client.diagnostics("a b.pgd", "unknown name `L`");
  client.change("a b.pgd", std::string("game \0", 6));
  client.diagnostics("a b.pgd", "not UTF-8");
}

TEST_CASE("a save gives verdicts, and an edit takes them away") {
  Client client;
  client.open("g.pgd", counter + "claim fine: always n <= 3\n");
  client.save("g.pgd");
  const Json verdicts = client.diagnostics("g.pgd", "refuted");
  REQUIRE(verdicts.size() == 2);
  CHECK(says(verdicts[0], "Play: up, up, up"));
  CHECK(Json{verdicts[0]["severity"], verdicts[1]["severity"], verdicts[1]["code"]} == Json{1, 3, "proved"});
  CHECK(says(client.ask("hover", "g.pgd", "|fine"), "proved"));
  client.change("g.pgd", counter + "claim fine: always n <= 2\n");
  client.diagnostics("g.pgd", "");
  CHECK(!says(client.ask("hover", "g.pgd", "|fine"), "proved"));
}

TEST_CASE("the file on disk is not checked for a text that differs") {
  Client client;
  client.folder.write("lib.pgd", counter);
  client.open("lib.pgd", counter + "move jump { n = 3 }\n");
  client.open("g.pgd", "game H import \"lib.pgd\" claim c: step n' == n + 1");
  client.save("g.pgd");
  Json message = client.next();
  while (message["method"] != "window/logMessage" && !says(message, "proved")) message = client.next();
  CHECK(says(message, "unsaved changes"));
}

TEST_CASE("a check that hangs holds nothing up, and an edit ends it") {
  Client client("echo $$ > \"$1.new\"; mv \"$1.new\" \"$1.id\"; trap '' HUP; exec sleep 1000");
  client.open("g.pgd", counter);
  client.save("g.pgd");
  while (!std::filesystem::exists(client.folder / "g.pgd.id")) ::usleep(1000);
  const pid_t id = std::stoi(client.folder.read("g.pgd.id"));
  CHECK(says(client.ask("hover", "g.pgd", "when |n"), "n: int"));
  CHECK(::kill(id, 0) == 0);
  client.change("g.pgd", counter + "\n");
  client.ask("hover", "g.pgd", "when |n");
  CHECK(::kill(id, 0) != 0);
}

TEST_CASE("a check that crashes is reported") {
  Client client("echo '{\"specs\": ['; kill -SEGV $$");
  client.open("g.pgd", counter);
  client.save("g.pgd");
  client.diagnostics("g.pgd", "killed by signal 11");
  CHECK(client.request("shutdown").is_null());
}

}  // namespace pagoda::lsp
