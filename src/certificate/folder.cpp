#include "certificate/folder.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "certificate/format.hpp"
#include "certificate/meaning.hpp"
#include "evidence/dependence.hpp"
#include "support/files.hpp"

namespace pagoda::certificate {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostCertificateBytes = size_t{256} << 20;

// nim.json, specs/nim.json, project/specs/nim.json, ...
std::vector<fs::path> names_for(const std::string& spec_file) {
  const fs::path whole = fs::absolute(spec_file).lexically_normal().relative_path();
  std::vector<fs::path> names{whole.filename().replace_extension(".json")};
  for (fs::path above = whole.parent_path(); !above.empty(); above = above.parent_path()) {
    names.push_back(above.filename() / names.back());
  }
  return names;
}

// A damaged or missing certificate holds nothing worth keeping.
Json present_entries(const std::string& path) {
  try {
    return parse_certificate(read_file(path, kMostCertificateBytes))["claims"];
  } catch (const std::runtime_error&) {
    return Json::object();
  }
}

// A claim that has not changed, and that the present certificate settles where this run did not.
std::optional<std::string> claim_shown_better(const Json& entries, const evidence::SpecResult& result) {
  for (const evidence::ClaimResult& each : result.claims) {
    const model::Claim& claim = result.spec->claims[each.claim];
    if (standing_of(claim, each) != evidence::Standing::weaker || !entries.contains(claim.name)) continue;
    const Json& entry = entries[claim.name];
    const Json::json_pointer verdict("/finding/verdict");
    const bool settles =
        entry.contains(verdict) && (entry[verdict] == "proved" || entry[verdict] == "refuted");
    if (settles && entry.contains("meaning") &&
        entry["meaning"] == meaning_of(*result.spec, claim, rests_on_windows(entry))) {
      return claim.name;
    }
  }
  return std::nullopt;
}

}  // namespace

Folder::Folder(std::string path, std::vector<std::string> spec_files)
    : path_(std::move(path)), spec_files_(std::move(spec_files)) {}

std::string Folder::path_for(const std::string& spec_file) const {
  const std::vector<fs::path> names = names_for(spec_file);
  size_t needed = 0;
  for (const std::string& other_file : spec_files_) {
    const std::vector<fs::path> others = names_for(other_file);
    const auto differing = std::mismatch(names.begin(), names.end(), others.begin(), others.end()).first;
    if (differing != names.end()) needed = std::max(needed, static_cast<size_t>(differing - names.begin()));
  }
  std::error_code absent;
  for (size_t longer = names.size(); longer-- > needed;) {
    if (fs::exists(path_ / names[longer], absent)) return path_ / names[longer];
  }
  return path_ / names[needed];
}

std::vector<std::string> Folder::certified_claims(const model::Spec& spec) const {
  const Json entries = present_entries(path_for(spec.source->path));
  std::vector<std::string> names;
  for (const model::Claim& claim : spec.claims) {
    if (entries.contains(claim.name)) names.push_back(claim.name);
  }
  return names;
}

void Folder::save(evidence::SpecResult& result) const {
  if (interrupted() || result.claims.empty() || standing_of(result) >= evidence::Standing::bad_input) return;
  const std::string path = path_for(result.file);
  if (const auto claim = claim_shown_better(present_entries(path), result)) {
    result.warnings.push_back(
        {{},
         fmt::format("{} is kept as it was: it settles {}, which this run did not", path, *claim),
         "delete it to write a weaker one"});
    return;
  }
  try {
    write_file_atomically(path, write(result));
  } catch (const InputError& error) {
    result.errors = error.diagnostics();
  }
}

evidence::SpecResult Folder::verify(const model::SpecPtr& spec, const model::Settings& settings,
                                    const VerifyOptions& options) const {
  std::string text;
  try {
    text = read_file(path_for(spec->source->path), kMostCertificateBytes);
  } catch (const InputError& error) {
    evidence::SpecResult result;
    result.spec = spec;
    result.certificate_problems.push_back("the certificate is missing: " +
                                          error.diagnostics().front().message);
    return result;
  }
  return certificate::verify(spec, settings, text, options);
}

}  // namespace pagoda::certificate
