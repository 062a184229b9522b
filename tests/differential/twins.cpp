#include "differential/twins.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "differential/naive/program.hpp"

namespace pagoda::differential {

Twins::Twins() : folder_((std::filesystem::temp_directory_path() / "differential-XXXXXX").string()) {
  if (!::mkdtemp(folder_.data())) throw std::runtime_error("there is no temporary folder");
}

Twins::~Twins() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Twins::provide(const std::string& text, const std::string& path) const {
  if (text.find("\"twin.pgd\"") == std::string::npos &&
      text.find("\"partisan_twin.pgd\"") == std::string::npos)
    return path;
  std::string rules;
  try {
    const naive::Program program(text, path);
    for (const naive::Declaration* each : program.own()) {
      if (each->kind != naive::Declaration::Kind::claim) rules.append(each->span.text()).append("\n");
    }
  } catch (const InputError&) {
    return path;
  }
  std::ofstream(folder_ + "/twin.pgd") << rules;
  std::ofstream(folder_ + "/partisan_twin.pgd") << rules << "win A when false\n";
  return folder_ + "/spec.pgd";
}

}  // namespace pagoda::differential
