#include "browser.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace pagoda::report {
namespace {

using nlohmann::json;

constexpr int patience_milliseconds = 300'000;

[[noreturn]] void become_chromium(const std::string& folder, int commands, int replies) {
  ::setpgid(0, 0);
  constexpr int spare_descriptors = 10;
  commands = ::fcntl(commands, F_DUPFD_CLOEXEC, spare_descriptors);
  replies = ::fcntl(replies, F_DUPFD_CLOEXEC, spare_descriptors);
  ::dup2(::open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  ::dup2(commands, 3);
  ::dup2(replies, 4);
  ::setenv("TMPDIR", folder.c_str(), 1);
  const std::string profile = "--user-data-dir=" + folder + "/profile";
  // Chromium does not start as root with its sandbox on.
  ::execlp("chromium", "chromium", "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
           "--no-first-run", "--disable-background-networking", "--disable-component-update",
           "--disable-sync", profile.c_str(), ::geteuid() == 0 ? "--no-sandbox" : nullptr, nullptr);
  ::_exit(127);
}

}  // namespace

Browser::Browser() : folder_(std::filesystem::temp_directory_path() / "pagoda-browser-XXXXXX") {
  std::array<int, 2> commands{};
  std::array<int, 2> replies{};
  if (!::mkdtemp(folder_.data()) || ::pipe2(commands.data(), O_CLOEXEC) != 0 ||
      ::pipe2(replies.data(), O_CLOEXEC) != 0 || (process_ = ::fork()) < 0) {
    throw std::runtime_error("cannot start chromium");
  }
  if (process_ == 0) become_chromium(folder_, commands[0], replies[1]);
  std::signal(SIGPIPE, SIG_IGN);
  ::close(commands[0]);
  ::close(replies[1]);
  commands_ = commands[1];
  replies_ = replies[0];
  const json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  for (const char* method : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) call(method);
  call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
}

Browser::~Browser() {
  ::kill(-process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
  ::close(commands_);
  ::close(replies_);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 65536> buffer{};
    pollfd waiting{replies_, POLLIN, 0};
    const ssize_t count =
        ::poll(&waiting, 1, patience_milliseconds) == 1 ? ::read(replies_, buffer.data(), buffer.size()) : 0;
    if (count <= 0) throw std::runtime_error("chromium does not answer; is it installed?");
    unread_.append(buffer.data(), static_cast<size_t>(count));
  }
  json message = json::parse(unread_.c_str());
  unread_.erase(0, unread_.find('\0') + 1);
  const std::string event = message.value("method", "");
  loaded_ |= event == "Page.loadEventFired";
  if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded" ||
      (event == "Network.requestWillBeSent" && message["params"]["request"]["url"] != url_)) {
    complaints_.push_back(message.dump());
  }
  return message;
}

json Browser::call(const std::string& method, const json& parameters) {
  json command{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  write_all(commands_, command.dump() + '\0');
  json reply;
  while (!reply.contains("id") || reply["id"] != calls_) reply = receive();
  if (reply.contains("error") || reply["result"].contains("exceptionDetails"))
    throw std::runtime_error(reply.dump());
  return reply["result"];
}

void Browser::open(const std::string& html) {
  const std::string path = folder_ + "/page" + std::to_string(calls_) + ".html";
  write_file_atomically(path, html);
  url_ = "file://" + path;
  loaded_ = false;
  call("Page.navigate", {{"url", url_}});
  while (!loaded_ || evaluate("location.protocol + document.readyState") != "file:complete") {
    if (!loaded_) receive();
  }
}

json Browser::evaluate(const std::string& script) {
  return call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}})["result"]["value"];
}

void Browser::resize(int width, bool has_touch) {
  has_touch_ = has_touch;
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", has_touch}});
  call("Emulation.setTouchEmulationEnabled", {{"enabled", has_touch}});
}

std::string Browser::query(const std::string& selector) {
  return "document.querySelector(" + json(selector).dump() + ")";
}

json Browser::middle_of(const std::string& selector) {
  return evaluate(
      "{ const e = " + query(selector) +
      "; e.scrollIntoView({block: 'center', inline: 'center'}); const box = e.getClientRects()[0];"
      "({x: box.x + box.width / 2, y: box.y + box.height / 2}) }");
}

void Browser::click(const std::string& selector) {
  const json point = middle_of(selector);
  if (has_touch_) {
    call("Input.dispatchTouchEvent", {{"type", "touchStart"}, {"touchPoints", json::array({point})}});
    call("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", json::array()}});
  } else {
    for (const char* type : {"mousePressed", "mouseReleased"}) {
      call("Input.dispatchMouseEvent",
           {{"type", type}, {"x", point["x"]}, {"y", point["y"]}, {"button", "left"}, {"clickCount", 1}});
    }
  }
  settle();
}

void Browser::hover(const std::string& selector) {
  const json point = middle_of(selector);
  call("Input.dispatchMouseEvent", {{"type", "mouseMoved"}, {"x", point["x"]}, {"y", point["y"]}});
}

void Browser::press(const std::string& key) {
  // What the browser itself does with a key goes by its code and its text.
  const int code = key == "Tab" ? 9 : key == "Enter" ? 13 : key == " " ? 32 : key == "ArrowDown" ? 40 : 0;
  const std::string text = key == "Enter" ? "\r" : key.size() == 1 ? key : "";
  call("Input.dispatchKeyEvent",
       {{"type", "keyDown"}, {"key", key}, {"windowsVirtualKeyCode", code}, {"text", text}});
  call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}, {"windowsVirtualKeyCode", code}});
  if (key == "Enter") settle();
}

// A link is followed, and a fold toggled, in a later task than the event.
void Browser::settle() {
  call("Runtime.evaluate",
       {{"expression", "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"},
        {"awaitPromise", true}});
}

}  // namespace pagoda::report
