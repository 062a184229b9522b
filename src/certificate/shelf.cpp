#include "certificate/shelf.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <utf8proc.h>

#include <cstring>
#include <set>

#include "certificate/folder.hpp"
#include "support/destination.hpp"
#include "support/files.hpp"

namespace pagoda::certificate {
namespace {

namespace fs = std::filesystem;

bool is_same_home(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) && fs::equivalent(a.parent_path(), b.parent_path(), absent) &&
         folded(a.filename()) == folded(b.filename());
}

// A name that starts with a dot and a slash is relative to the folder; any other, to some folder above it.
std::vector<fs::path> files_called(const std::string& name, const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::path above = destination_of(folder).path;; above = above.parent_path()) {
    std::error_code absent;
    if (fs::exists(above / name, absent)) files.push_back(above / name);
    if (name.starts_with("./") || !above.has_relative_path()) return files;
  }
}

Stored::Owner owner_of(const Json& certificate, const fs::path& folder, const fs::path& home) {
  if (!certificate.contains("spec") || !certificate["spec"].is_string()) return Stored::Owner::unknown;
  const std::vector<fs::path> files = files_called(certificate["spec"].get<std::string>(), folder);
  if (files.size() != 1) return Stored::Owner::unknown;
  return is_same_home(files[0], home) ? Stored::Owner::this_spec : Stored::Owner::other_spec;
}

Stored read_stored(const fs::path& path, const fs::path& folder, const fs::path& home) {
  Stored stored{path};
  try {
    stored.text = read_file(path, most_bytes);
    stored.json = parse_certificate(stored.text);
    stored.owner = owner_of(stored.json, folder, home);
  } catch (const InputError& error) {
    stored.read_error = error.diagnostics().front().message;
  } catch (const Flaw&) {
    if (!Json::accept(stored.text)) stored.owner = Stored::Owner::damaged;
  }
  return stored;
}

// Both are folded: nim.json and nim~2.json fit nim.
bool fits_stem(std::string_view name, std::string_view stem) {
  constexpr std::string_view kExtension = ".json";
  if (!name.ends_with(kExtension)) return false;
  name.remove_suffix(kExtension.size());
  if (!name.starts_with(stem)) return false;
  name.remove_prefix(stem.size());
  return name.empty() || (name.size() > 1 && name[0] == '~' &&
                          name.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

std::set<fs::path> files_fitting(const fs::path& usual) {
  const std::string stem = folded(usual.stem());
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(usual.parent_path(), absent)) {
    if (fits_stem(folded(entry.path().filename()), stem) && entry.is_regular_file(absent))
      files.insert(entry.path());
  }
  return files;
}

int open_folder(const fs::path& folder, FolderLock::Use use) {
  std::error_code error;
  if (use == FolderLock::Use::writing) fs::create_directories(destination_of(folder).path, error);
  if (error) throw InputError(fmt::format("cannot write {}: {}", folder.string(), error.message()));
  return ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

}  // namespace

std::string folded(const std::string& name) {
  const std::unique_ptr<uint8_t, decltype(&std::free)> text(
      utf8proc_NFKC_Casefold(reinterpret_cast<const uint8_t*>(name.c_str())), &std::free);
  return text ? reinterpret_cast<const char*>(text.get()) : name;  // a name need not be UTF-8
}

std::vector<fs::path> names_for(const fs::path& spec_file) {
  const fs::path whole = fs::absolute(spec_file).lexically_normal().relative_path();
  std::vector<fs::path> names{whole.filename().replace_extension(".json")};
  for (fs::path above = whole.parent_path(); !above.empty(); above = above.parent_path()) {
    names.push_back(above.filename() / names.back());
  }
  return names;
}

fs::path home_of(const std::string& spec_file) {
  std::error_code unreadable;  // loading it will say why
  const fs::path whole = fs::current_path(unreadable) / spec_file;
  const fs::path folder = fs::canonical(whole.parent_path(), unreadable);
  return unreadable ? whole : folder / whole.filename();
}

// Where it can, the name leaves out the way up, so that it is the same wherever in a project the folder is.
std::string name_from(const fs::path& folder, const std::string& spec_file) {
  const std::string exact = home_of(spec_file).lexically_relative(destination_of(folder).path);
  std::string name = exact;
  while (name.starts_with("../")) name.erase(0, 3);
  return files_called(name, folder).size() == 1 ? name : "./" + exact;
}

std::vector<Stored> stored_for(const fs::path& folder, const std::string& spec_file) {
  const fs::path home = home_of(spec_file);
  std::vector<Stored> stored;
  std::set<fs::path> names_tried;
  std::set<fs::path> seen;
  for (const fs::path& alias : {home, fs::path(spec_file), destination_of(spec_file).path}) {
    const std::vector<fs::path> names = names_for(alias);
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      if (!names_tried.insert(*name).second) continue;
      for (const fs::path& path : files_fitting(folder / *name)) {
        if (seen.insert(destination_of(path).path).second) stored.push_back(read_stored(path, folder, home));
      }
    }
  }
  std::stable_partition(stored.begin(), stored.end(),
                        [](const Stored& one) { return one.owner == Stored::Owner::this_spec; });
  return stored;
}

fs::path spare_path(const fs::path& usual, const std::vector<Stored>& stored) {
  for (size_t number = 2;; ++number) {
    const fs::path path = usual.parent_path() / fmt::format("{}~{}.json", usual.stem().string(), number);
    const auto has_it = [&](const Stored& one) { return folded(one.path) == folded(path); };
    std::error_code absent;
    if (!fs::exists(fs::symlink_status(path, absent)) && std::ranges::none_of(stored, has_it)) return path;
  }
}

FolderLock::FolderLock(const fs::path& folder, Use use) : folder_(open_folder(folder, use)) {
  const bool held =
      folder_.valid() && ::flock(folder_.number(), use == Use::writing ? LOCK_EX : LOCK_SH) == 0;
  // A reader of a folder that is not there finds no certificate, and says so.
  if (!held && use == Use::writing)
    throw InputError(fmt::format("cannot write {}: {}", folder.string(), std::strerror(errno)));
}

}  // namespace pagoda::certificate
