#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "check/inputs.hpp"
#include "check/spec_paths.hpp"

namespace pagoda::check {
namespace {

namespace fs = std::filesystem;

// What editors and systems leave about. Other hidden files are the user's, and may hold claims.
// PagodaSpecs.cmake has the same lists.
bool is_dropping(const std::string& name) {
  constexpr std::array kPrefixes{"._", ".#", ".~", "~$", ".Trash"};
  constexpr std::array kFolders{".git",     ".hg",    ".svn",         ".AppleDouble",
                                "__MACOSX", "@eaDir", "$RECYCLE.BIN", ".ipynb_checkpoints"};
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* one) { return name.starts_with(one); }) ||
         std::find(kFolders.begin(), kFolders.end(), name) != kFolders.end();
}

// A link that leads nowhere is taken for a file if its name has an extension.
bool may_be_folder(const fs::directory_entry& entry) {
  return entry.is_symlink() ? !entry.path().has_extension() : entry.is_directory();
}

std::vector<std::string> specs_below(const std::string& top) {
  std::vector<std::string> files;
  std::set<fs::path> seen;
  // Linked folders come last, so that a spec goes by its own name where it has one.
  std::set<std::pair<bool, fs::path>> waiting{{false, top}};
  while (!waiting.empty()) {
    const auto [linked, folder] = waiting.extract(waiting.begin()).value();
    try {
      if (!seen.insert(fs::canonical(folder)).second) continue;
      for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (is_dropping(name)) continue;
        std::error_code unreadable;
        if (fs::is_directory(fs::status(entry.path(), unreadable))) {
          waiting.emplace(linked || entry.is_symlink(), entry.path());
        } else if (has_spec_extension(name) || (unreadable && may_be_folder(entry))) {
          files.push_back(entry.path());
        }
      }
    } catch (const fs::filesystem_error&) {
      files.push_back(folder);
    }
  }
  if (files.empty()) throw InputError(fmt::format("there is no .pgd file in {}", top));
  std::sort(files.begin(), files.end());
  return files;
}

// Two links to one file are different specs if their imports lead to different files.
std::vector<fs::path> identity_of_spec(const std::string& spec) {
  std::vector<fs::path> identity;
  for (const std::string& file : files_read_for({spec})) {
    std::error_code unreadable;
    const fs::path resolved = fs::canonical(file, unreadable);
    identity.push_back(unreadable ? fs::path(file) : resolved);
  }
  return identity;
}

std::vector<std::string> without_repeats(const std::vector<std::string>& files) {
  std::set<std::vector<fs::path>> seen;
  std::set<size_t> chosen;
  // A file is preferred to a link to it.
  for (const bool links : {false, true}) {
    for (size_t i = 0; i < files.size(); ++i) {
      std::error_code unreadable;
      if (fs::is_symlink(files[i], unreadable) == links && seen.insert(identity_of_spec(files[i])).second)
        chosen.insert(i);
    }
  }
  std::vector<std::string> distinct;
  for (const size_t i : chosen) distinct.push_back(files[i]);
  return distinct;
}

}  // namespace

std::vector<std::string> files_at(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code unreadable;  // loading it will say why
    const auto found = fs::is_directory(path, unreadable) ? specs_below(path) : std::vector{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

std::vector<std::string> spec_files(const std::vector<std::string>& paths) {
  return without_repeats(files_at(paths));
}

}  // namespace pagoda::check
