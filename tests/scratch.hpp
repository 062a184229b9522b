#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/files.hpp"

namespace pagoda::testing {

// A folder that lasts as long as this does.
class Scratch {
 public:
  Scratch() : path_(std::filesystem::temp_directory_path() / "pagoda test XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no scratch folder");
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  std::string write(const std::string& name, const std::string& text) const {
    write_file_atomically(*this / name, text);
    return *this / name;
  }

  std::string write_program(const std::string& name, const std::string& commands) const {
    std::string path = write(name, "#!/bin/sh\n" + commands + "\n");
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  std::string read(const std::string& name) const { return read_file(*this / name, size_t{1} << 30); }

 private:
  std::string path_;
};

}  // namespace pagoda::testing
