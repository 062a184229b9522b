#pragma once

#include "certificate/certificate.hpp"

namespace pagoda::certificate {

// A folder of certificates. That of specs/nim.pgd is nim.json or, where another spec of the run is also
// named nim, specs/nim.json, with as many folders as tell them apart.
class Folder {
 public:
  Folder(std::string path, std::vector<std::string> spec_files);

  // The claims that the spec's present certificate covers, so that a run on fewer can keep them.
  std::vector<std::string> certified_claims(const model::Spec& spec) const;
  // Writes the certificate, unless the run was cut short or the present one shows more; a warning then says
  // so. A failure to write is added to the result's errors.
  void save(evidence::SpecResult& result) const;
  evidence::SpecResult verify(const model::SpecPtr& spec, const model::Settings& settings,
                              const VerifyOptions& options) const;

 private:
  std::string path_for(const std::string& spec_file) const;

  std::string path_;
  std::vector<std::string> spec_files_;
};

}  // namespace pagoda::certificate
