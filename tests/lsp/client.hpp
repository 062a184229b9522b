#pragma once

#include <doctest/doctest.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "lsp/protocol.hpp"
#include "lsp/server.hpp"
#include "scratch.hpp"
#include "support/descriptor.hpp"

namespace pagoda::lsp {

// An editor, with a server on another thread. In a place, `|` marks the cursor within a part of the text.
class Client {
 public:
  // `checker` has shell commands to run in place of `pagoda check`.
  explicit Client(const std::string& checker = "", bool initializes = true) {
    REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()) == 0);
    Options options{{PAGODA_PROGRAM, "check", "--json", "--timeout=100"}, "0"};
    if (!checker.empty()) options.check_command = {folder.write_program("checker", checker)};
    server_ = std::thread([this, options] { exit_code_ = serve(ends_[1], ends_[1], options); });
    if (initializes) request("initialize", {{"rootUri", uri("")}, {"workspaceFolders", nullptr}});
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    hang_up();
    for (const int end : ends_) ::close(end);
  }

  int hang_up() {
    ::shutdown(ends_[0], SHUT_WR);
    if (server_.joinable()) server_.join();
    return exit_code_;
  }

  void send(std::string_view bytes) { REQUIRE(write_all(ends_[0], bytes)); }
  void notify(const std::string& method, const Json& params) {
    send(framed({{"method", method}, {"params", params}}));
  }

  Json next() {
    constexpr int kPatience = 200'000;
    for (std::array<char, 4096> buffer{};;) {
      if (const auto body = inbox_.take()) return Json::parse(*body);
      pollfd readable{ends_[0], POLLIN, 0};
      REQUIRE(::poll(&readable, 1, kPatience) == 1);
      inbox_.add({buffer.data(), static_cast<size_t>(::read(ends_[0], buffer.data(), buffer.size()))});
    }
  }

  // Its result, or its error.
  Json request(const std::string& method, const Json& params = Json::object()) {
    send(framed({{"id", ++id_}, {"method", method}, {"params", params}}));
    for (;;) {
      const Json message = next();
      if (message.value("id", Json()) == id_)
        return message.contains("error") ? message["error"] : message.at("result");
    }
  }

  std::string uri(const std::string& name) const { return uri_of_path(folder / name); }
  Json document(const std::string& name) const { return {{"textDocument", {{"uri", uri(name)}}}}; }

  void open(const std::string& name, const std::string& text) {
    notify("textDocument/didOpen", {{"textDocument", {{"uri", uri(name)}, {"text", texts[name] = text}}}});
  }
  void change(const std::string& name, const std::string& text) {
    Json params = document(name);
    params["contentChanges"].push_back({{"text", texts[name] = text}});
    notify("textDocument/didChange", params);
  }
  void save(const std::string& name) {
    folder.write(name, texts[name]);
    notify("textDocument/didSave", document(name));
  }

  // The next diagnostics of a file that have some words, or that are empty if there are no words.
  Json diagnostics(const std::string& name, const std::string& words) {
    for (;;) {
      const Json params = next().value("params", Json::object());
      if (params.value("uri", "") != uri(name)) continue;
      const Json& list = params["diagnostics"];
      if (words.empty() ? list.empty() : list.dump().find(words) != std::string::npos) return list;
    }
  }

  Json range(const std::string& name, std::string place) {
    const size_t cursor = place.find('|');
    const size_t found = texts[name].find(place.erase(cursor, 1));
    REQUIRE_MESSAGE(found != std::string::npos, place);
    return range_of(
        {std::make_shared<const Source>(Source{"", texts[name]}), found + cursor, found + cursor});
  }

  Json ask(const std::string& method, const std::string& name, const std::string& place,
           Json params = Json::object()) {
    params.update(document(name));
    params.update({{"range", range(name, place)}, {"position", range(name, place)["start"]}});
    return request("textDocument/" + method, params);
  }

  std::string edited(const std::string& name, const Json& edits) {
    std::string text = texts[name];
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
      const size_t begin = offset_of(text, (*edit)["range"]["start"]);
      text.replace(begin, offset_of(text, (*edit)["range"]["end"]) - begin,
                   (*edit)["newText"].get<std::string>());
    }
    return text;
  }

  testing::Scratch folder;
  std::map<std::string, std::string> texts;

 private:
  std::array<int, 2> ends_{};
  std::thread server_;
  Inbox inbox_;
  int id_ = 0;
  int exit_code_ = -1;
};

inline bool says(const Json& json, const std::string& words) {
  return json.dump().find(words) != std::string::npos;
}

}  // namespace pagoda::lsp
