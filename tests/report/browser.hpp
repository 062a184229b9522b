#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>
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
  void click(const std::string& selector);
  void press(const std::string& key);
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());

  // Console messages, exceptions, and requests for anything but the page itself.
  const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  nlohmann::json receive();

  std::string folder_;
  pid_t process_ = 0;
  int commands_ = -1;
  int replies_ = -1;
  std::string unread_;
  std::string session_;
  std::string url_;
  int calls_ = 0;
  bool loaded_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace pagoda::report
