#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "certificate/folder.hpp"
#include "check/audit.hpp"
#include "check/check.hpp"
#include "check/inputs.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace pagoda::cli {
namespace {

using evidence::SpecResult;
using ResultText = std::string (*)(const SpecResult&, const report::Style&);

void write_reports(const Request& request, const report::Results& results) {
  if (!request.junit.empty()) write_file_atomically(request.junit, report::junit_xml(results));
  if (!request.sarif.empty())
    write_file_atomically(request.sarif, report::sarif_json(results, PAGODA_VERSION));
  if (!request.html.empty()) write_file_atomically(request.html, report::results_html(results));
}

int run_job(const Request& request, const check::Job& job, ResultText text_of) {
  const auto deliver = [&](const SpecResult& result) {
    print_error(report::errors_text(result, style_for(STDERR_FILENO)));
    if (!request.json) print(text_of(result, request.style));
  };
  const report::Results results =
      check::run_on_files(check::spec_files(request.paths), request.options, job, deliver);
  write_reports(request, results);
  if (request.json) {
    print(report::results_json(results));
  } else if (text_of == report::claims_text) {
    print(report::summary_text(results, request.style));
  }
  auto worst = interrupted() ? evidence::Standing::weaker : evidence::Standing::met;
  for (const SpecResult& result : results) worst = std::max(worst, evidence::standing_of(result));
  return evidence::exit_code(worst);
}

int check_once(const Request& request) {
  const certificate::Folder proofs(request.proofs, check::spec_files(request.paths));
  const auto check_and_certify = [&](const model::SpecPtr& spec, check::Options options) {
    options.patient = request.style.explain || !request.html.empty() || !request.proofs.empty();
    if (request.proofs.empty()) return check::check_spec(spec, options);
    options.search.digests = true;
    if (!options.claims.empty()) {
      for (std::string& name : proofs.certified_claims(*spec)) options.claims.push_back(std::move(name));
    }
    SpecResult result = check::check_spec(spec, options);
    proofs.save(result);
    return result;
  };
  return run_job(request, check_and_certify, report::claims_text);
}

// When each spec was last saved, those beside them included, since a spec may import its neighbours.
std::map<std::string, std::filesystem::file_time_type> save_times(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::map<std::string, fs::file_time_type> times;
  std::error_code missing;  // an editor may remove a file as it saves it
  for (const std::string& file : check::spec_files(paths)) {
    times[file] = fs::last_write_time(file, missing);
    for (const fs::directory_entry& entry :
         fs::directory_iterator(fs::absolute(file).parent_path(), missing)) {
      if (entry.path().extension() == ".pgd") times[entry.path()] = entry.last_write_time(missing);
    }
  }
  return times;
}

}  // namespace

int run_check(const Request& request) {
  constexpr useconds_t kPollMicroseconds = 150000;
  if (!request.watch) return check_once(request);
  int exit_code = 0;
  while (!interrupted()) {
    const auto checked = save_times(request.paths);
    exit_code = check_once(request);
    print_error("Watching for changes; Ctrl-C to stop.\n");
    while (!interrupted() && save_times(request.paths) == checked) ::usleep(kPollMicroseconds);
  }
  return exit_code;
}

int run_verify(const Request& request) {
  const certificate::Folder proofs(request.proofs, check::spec_files(request.paths));
  const auto verify = [&](const model::SpecPtr& spec, const check::Options& options) {
    return proofs.verify(spec, check::parse_settings(*spec, options.settings, false),
                         check::verify_options(options));
  };
  return run_job(request, verify, report::claims_text);
}

int run_discover(const Request& request) {
  return run_job(request, check::survey_spec, report::discovered_text);
}

}  // namespace pagoda::cli
