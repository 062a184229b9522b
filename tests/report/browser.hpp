#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

namespace pagoda::report {

// Headless Chromium, driven through its DevTools protocol over a pair of pipes.
class Browser {
 public:
  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void open(const std::string& html);
  nlohmann::json evaluate(const std::string& script);
  void resize(int width, bool has_touch);
  // The script for the first element that matches.
  static std::string query(const std::string& selector);
  // With the mouse or, on a touch screen, with a finger.
  void click(const std::string& selector);
  void hover(const std::string& selector);
  void press(const std::string& key);
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());

  // Console messages, exceptions, and requests for anything but the page itself.
  std::vector<std::string> take_complaints() { return std::exchange(complaints_, {}); }

 private:
  nlohmann::json receive();
  nlohmann::json middle_of(const std::string& selector);
  void settle();

  std::string folder_;
  pid_t process_ = 0;
  int commands_ = -1;
  int replies_ = -1;
  std::string unread_;
  std::string session_;
  std::string url_;
  int calls_ = 0;
  bool loaded_ = false;
  bool has_touch_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace pagoda::report
