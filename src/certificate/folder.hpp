#pragma once

#include <map>

#include "certificate/certificate.hpp"

namespace pagoda::certificate {

inline constexpr size_t most_bytes = size_t{256} << 20;

// Even a damaged one, or one of a later release.
bool looks_like_a_certificate(std::string_view text);

// A folder of certificates. That of specs/nim.pgd is nim.json or, where another spec of the run is also
// named nim, specs/nim.json, with as many folders as tell them apart. What must be kept beside it, because it
// is of another spec or another `--set`, or shows more of some claim, is nim~2.json, nim~3.json and so on.
class Folder {
 public:
  Folder(std::string path, const std::vector<std::string>& spec_files);

  // One for each spec.
  std::vector<std::string> usual_paths() const;
  // The claims that the spec's certificates cover, so that a run on fewer can write one for them all.
  std::vector<std::string> certified_claims(const model::SpecPtr& spec,
                                            const model::Settings& settings) const;
  // Adds the result's certificate, and removes those of the spec that then show nothing that another does
  // not. An old proof that would stand in place of the new one is verified first. A run that was cut short
  // changes nothing. Warnings, and a failure to write, are added to the result.
  void save(const model::SpecPtr& spec, evidence::SpecResult& result, const VerifyOptions& options) const;
  // Replaces each certificate of the spec that another release wrote by the migrated one, unless any of it
  // would be lost. Returns a warning for each, which says what was done. Throws InputError if it cannot
  // write.
  std::vector<Diagnostic> rewrite(const model::SpecPtr& spec, const model::Settings& settings,
                                  const VerifyOptions& options) const;
  // Takes each claim from the certificate that shows most of it.
  evidence::SpecResult verify(const model::SpecPtr& spec, const model::Settings& settings,
                              const VerifyOptions& options) const;

 private:
  std::string usual_path(const std::string& spec_file) const;

  std::string path_;
  std::multimap<std::string, std::string> spec_files_;  // by the folded names of their certificates
};

}  // namespace pagoda::certificate
