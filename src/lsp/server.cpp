#include "lsp/server.hpp"

#include <poll.h>

#include <array>
#include <deque>

#include "format/format.hpp"
#include "lsp/check_run.hpp"
#include "lsp/features.hpp"

namespace pagoda::lsp {
namespace {

// Copying JSON recurses, so what is nested deeper than any message needs is not read at all.
Json parsed(const std::string& body) {
  constexpr int kMostDepth = 100;
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    return depth <= kMostDepth;
  };
  return Json::parse(body, is_shallow, false);
}

Json capabilities() {
  constexpr int kIncremental = 2;
  return {{"positionEncoding", "utf-16"},
          {"textDocumentSync",
           {{"openClose", true}, {"change", kIncremental}, {"save", {{"includeText", false}}}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"referencesProvider", true},
          {"documentSymbolProvider", true},
          {"completionProvider", {{"resolveProvider", false}}},
          {"renameProvider", {{"prepareProvider", true}}},
          {"documentFormattingProvider", true},
          {"codeActionProvider", {{"codeActionKinds", {"quickfix"}}}}};
}

// One edit of whole lines, from the first that changes to the last, so that the cursor stays where it can.
Json formatting(const Workspace& workspace, const Document& document) {
  const elaborate::Buffers buffers = workspace.buffers();
  const std::string& old = document.text;
  if (!document.analysis.outline.syntax_errors.empty()) return nullptr;
  const std::string text = format::formatted(document.path, old, &buffers);
  if (text == old) return Json::array();
  const auto differs = static_cast<size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
  const size_t head = differs == 0 ? 0 : old.rfind('\n', differs - 1) + 1;
  size_t tail = 0;
  for (size_t same = 1; same <= std::min(old.size(), text.size()) - head; ++same) {
    if (old[old.size() - same] != text[text.size() - same]) break;
    if (old[old.size() - same] == '\n') tail = same - 1;
  }
  return {{{"range", range_of({document.analysis.source, head, old.size() - tail})},
           {"newText", text.substr(head, text.size() - tail - head)}}};
}

class Server {
 public:
  Server(int output, const Options& options) : output_(output), options_(options) {}

  std::optional<int> exit_code;

  void receive(const std::string& body) {
    const Json message = parsed(body);
    const bool has_id = message.contains("id") && (message["id"].is_number() || message["id"].is_string());
    const Json id = has_id ? message["id"] : Json();
    if (message.is_discarded()) return send_error(id, {Refusal::parse_error, "the message is not JSON"});
    if (!message.contains("method") || !message["method"].is_string()) {
      if (!message.contains("result") && !message.contains("error"))
        send_error(id, {Refusal::invalid_request, "the message has no method"});
      return;
    }
    const auto fail = [&](const Refusal& refusal) { has_id ? send_error(id, refusal) : log(refusal.what()); };
    try {
      const Json params = message.value("params", Json::object());
      has_id ? send({{"id", id}, {"result", answer(message["method"], params)}})
             : heed(message["method"], params);
    } catch (const Refusal& refusal) {
      fail(refusal);
    } catch (const Json::exception& misfit) {
      fail({Refusal::invalid_params, misfit.what()});
    } catch (const InputError& error) {
      fail({Refusal::request_failed, error.diagnostics().front().message});
    } catch (const std::exception& fault) {
      fail({Refusal::internal_error, fault.what()});
    }
  }

  // What waits until no message does, so that a burst of edits is analysed once.
  void catch_up() try {
    if (phase_ != Phase::serving) return;
    for (auto& [uri, document] : workspace_.documents) refresh(document);
    if (run_ && run_->has_ended()) {
      Document& document = workspace_.documents.at(to_check_.front());
      document.verdicts = run_->result();
      cancel_check(document.uri);
      publish(document);
    }
    while (!run_ && !to_check_.empty()) start_check(workspace_.documents.at(to_check_.front()));
  } catch (const std::exception& fault) {
    run_.reset();
    to_check_.clear();
    log(fault.what());
  }

  int code_at_end() const { return phase_ == Phase::shut_down ? 0 : 1; }

 private:
  enum class Phase { starting, serving, shut_down };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    if (!write_all(output_, framed(message))) exit_code = code_at_end();
  }
  void send_error(const Json& id, const Refusal& refusal) {
    send({{"id", id}, {"error", {{"code", refusal.code}, {"message", refusal.what()}}}});
  }
  void log(const std::string& text) {
    constexpr int kWarning = 2;
    send({{"method", "window/logMessage"}, {"params", {{"type", kWarning}, {"message", text}}}});
  }

  void publish(const Document& document) {
    Json params{{"uri", document.uri}, {"diagnostics", diagnostics(workspace_, document)}};
    if (document.version.is_number_integer()) params["version"] = document.version;
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
  }

  void refresh(Document& document) {
    if (!std::exchange(document.is_stale, false)) return;
    document.analysis = analyse(document.path, document.text, workspace_.buffers());
    publish(document);
  }

  void start_check(Document& document) {
    const bool loads = document.analysis.draft.errors.empty();
    if (loads && workspace_.is_saved(document)) {
      run_.emplace(options_.check_command, document.path);
      return;
    }
    if (loads) log(document.path + " is not checked, since it or a file that it reads has unsaved changes");
    to_check_.pop_front();
  }

  void cancel_check(const std::string& uri) {
    if (run_ && to_check_.front() == uri) run_.reset();
    std::erase(to_check_, uri);
  }

  // No verdict outlives the text that it is about.
  void note_change(const std::string& path) {
    for (Document* reader : workspace_.readers_of(path)) {
      cancel_check(reader->uri);
      reader->verdicts = nullptr;
      reader->is_stale = true;
    }
  }

  Document& document_in(const Json& params) {
    const std::string uri = params.at("textDocument").at("uri");
    const auto found = workspace_.documents.find(uri);
    if (found == workspace_.documents.end()) throw Refusal(Refusal::invalid_params, uri + " is not open");
    return found->second;
  }

  Json initialize(const Json& params) {
    if (phase_ != Phase::starting)
      throw Refusal(Refusal::invalid_request, "the server is initialized already");
    const auto add_root = [&](const Json& holder, const char* key) {
      if (!holder.contains(key) || !holder[key].is_string()) return;
      if (const auto path = path_of_uri(holder[key])) workspace_.roots.push_back(*path);
    };
    if (params.contains("workspaceFolders")) {
      for (const Json& folder : params["workspaceFolders"]) add_root(folder, "uri");
    }
    add_root(params, "rootUri");
    phase_ = Phase::serving;
    return {{"capabilities", capabilities()},
            {"serverInfo", {{"name", "pagoda"}, {"version", options_.version}}}};
  }

  Json answer(const std::string& method, const Json& params) {
    if (method == "initialize") return initialize(params);
    if (phase_ == Phase::starting) throw Refusal(Refusal::not_initialized, "`initialize` must come first");
    if (phase_ == Phase::shut_down) throw Refusal(Refusal::invalid_request, "the server is shut down");
    if (method == "shutdown") {
      run_.reset();
      phase_ = Phase::shut_down;
      return nullptr;
    }
    const auto document = [&]() -> const Document& {
      refresh(document_in(params));
      return document_in(params);
    };
    const auto at = [&](const Json& position) { return offset_of(document().text, position); };
    const auto cursor = [&] { return at(params.at("position")); };
    if (method == "textDocument/hover") return hover(document(), cursor());
    if (method == "textDocument/definition") return definition(workspace_, document(), cursor());
    if (method == "textDocument/documentSymbol") return symbols(document());
    if (method == "textDocument/completion") return completion(document(), cursor());
    if (method == "textDocument/prepareRename") return prepare_rename(document(), cursor());
    if (method == "textDocument/rename")
      return rename(workspace_, document(), cursor(), params.at("newName"));
    if (method == "textDocument/formatting") return formatting(workspace_, document());
    if (method == "textDocument/references")
      return references(workspace_, document(), cursor(),
                        params.value("/context/includeDeclaration"_json_pointer, true));
    if (method == "textDocument/codeAction")
      return quick_fixes(workspace_, document(), at(params.at("range").at("start")),
                         at(params.at("range").at("end")));
    throw Refusal(Refusal::method_not_found, "there is no method " + method);
  }

  void heed(const std::string& method, const Json& params) {
    if (method == "exit") exit_code = code_at_end();
    if (phase_ != Phase::serving) return;
    if (method == "textDocument/didOpen") open(params.at("textDocument"));
    if (method == "textDocument/didChange") change(document_in(params), params);
    if (method == "textDocument/didSave") save(document_in(params));
    if (method == "textDocument/didClose") close(document_in(params));
    if (method != "workspace/didChangeWatchedFiles") return;
    for (const Json& event : params.at("changes")) {
      const auto path = path_of_uri(event.at("uri"));
      if (path && workspace_.open_at(*path) == nullptr) note_change(*path);
    }
  }

  void open(const Json& item) {
    Document document;
    document.uri = item.at("uri");
    document.text = item.at("text");
    document.version = item.value("version", Json());
    const std::optional<std::string> path = path_of_uri(document.uri);
    document.is_file = path.has_value();
    document.path = path.value_or(document.uri);
    cancel_check(document.uri);
    // Merely looking at an imported file leaves the verdicts of its readers alone.
    for (Document* reader : workspace_.readers_of(document.path)) {
      const auto has_text = [&](const auto& file) { return file.second->text == document.text; };
      if (std::ranges::none_of(reader->analysis.outline.files, has_text)) note_change(reader->path);
    }
    workspace_.documents[item.at("uri")] = std::move(document);
  }

  void change(Document& document, const Json& params) {
    note_change(document.path);
    document.version = params.at("textDocument").value("version", Json());
    for (const Json& edit : params.at("contentChanges")) {
      const bool is_whole = !edit.contains("range") || edit["range"].is_null();
      const size_t begin = is_whole ? 0 : offset_of(document.text, edit["range"].at("start"));
      const size_t end = is_whole ? document.text.size() : offset_of(document.text, edit["range"].at("end"));
      document.text.replace(begin, std::max(begin, end) - begin, edit.at("text").get<std::string>());
    }
  }

  // What it reads may have changed on disk, so it is analysed again.
  void save(const Document& document) {
    const std::vector<Document*> readers = workspace_.readers_of(document.path);
    note_change(document.path);
    to_check_.push_back(document.uri);
    for (const Document* reader : readers) {
      if (reader != &document) to_check_.push_back(reader->uri);
    }
  }

  void close(const Document& document) {
    const std::string uri = document.uri;
    cancel_check(uri);
    if (document.is_stale || !workspace_.is_saved(document)) note_change(document.path);
    workspace_.documents.erase(uri);
    send({{"method", "textDocument/publishDiagnostics"},
          {"params", {{"uri", uri}, {"diagnostics", Json::array()}}}});
  }

  int output_;
  const Options& options_;
  Phase phase_ = Phase::starting;
  Workspace workspace_;
  std::deque<std::string> to_check_;  // URIs
  std::optional<CheckRun> run_;       // of the first of those
};

}  // namespace

int serve(int input, int output, const Options& options) {
  constexpr int kIdleMilliseconds = 30;
  Server server(output, options);
  Inbox inbox;
  std::array<char, 65536> buffer{};
  const auto has_input = [&](int milliseconds) {
    pollfd readable{input, POLLIN, 0};
    return ::poll(&readable, 1, milliseconds) > 0;
  };
  while (!server.exit_code && !interrupted()) {
    if (!has_input(0)) server.catch_up();
    if (!has_input(kIdleMilliseconds)) continue;
    const ssize_t count = ::read(input, buffer.data(), buffer.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0) {
      server.catch_up();
      break;
    }
    inbox.add({buffer.data(), static_cast<size_t>(count)});
    for (std::optional<std::string> body; !server.exit_code && (body = inbox.take());) server.receive(*body);
  }
  return server.exit_code.value_or(server.code_at_end());
}

}  // namespace pagoda::lsp
