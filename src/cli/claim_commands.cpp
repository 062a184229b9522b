#include <unistd.h>

#include <algorithm>

#include "certificate/folder.hpp"
#include "check/audit.hpp"
#include "check/check.hpp"
#include "check/inputs.hpp"
#include "check/spec_paths.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "cli/watch.hpp"
#include "report/patience.hpp"
#include "solution/handouts.hpp"

namespace pagoda::cli {
namespace {

using evidence::SpecResult;
using ResultText = std::string (*)(const SpecResult&, const report::Style&);

// Solutions and pictures may go on so long after `--timeout`. What is left of them is then left out.
constexpr double kSecondsToReport = 0.5;

// The specs of one run, and all that it writes or reads for them.
struct Batch {
  explicit Batch(const Request& request)
      : files(check::spec_files(request.paths)),
        proofs(request.proofs, files),
        outputs(request, check::files_read_for(files),
                request.proofs.empty() ? std::vector<std::string>() : proofs.usual_paths()) {}

  std::vector<std::string> files;
  certificate::Folder proofs;
  Outputs outputs;
};

int run_job(const Request& request, const Batch& batch, const check::SpecJob& job, ResultText text_of) {
  solution::Handouts handouts(request.options.claims);
  report::Style style = request.style;
  const Stopwatch clock;
  double allowed = kSecondsToReport;
  const auto end_of_reports = [&] {
    return request.options.timeout > 0 ? Deadline().within(allowed - clock.seconds()) : Deadline();
  };
  if (style.explain) {
    style.solution = [&](const auto&... about) {
      const report::Patience patience(end_of_reports());
      return handouts.text(about...);
    };
  }
  const auto deliver = [&](const SpecResult& result) {
    if (result.spec) allowed += check::allowed_seconds(*result.spec, request.options);
    print_error(report::errors_text(result, style_for(STDERR_FILENO)));
    if (!request.json) print(text_of(result, style));
    if (request.stats) print_error(report::effort_text(result));
  };
  const report::Results results = check::run_on_files(batch.files, request.options, job, deliver);
  const report::Patience patience(end_of_reports());
  batch.outputs.write(Report::junit, [&] { return report::junit_xml(results); });
  batch.outputs.write(Report::sarif, [&] { return report::sarif_json(results, PAGODA_VERSION); });
  batch.outputs.write(Report::html, [&] {
    return report::results_html(results, std::bind_front(&solution::Handouts::html, &handouts));
  });
  batch.outputs.write(Report::latex, [&] { return handouts.latex(results); });
  if (request.json) {
    print(report::results_json(results));
  } else if (text_of == report::claims_text) {
    print(report::summary_text(results, request.style));
  }
  auto worst = interrupted() ? evidence::Standing::weaker : evidence::Standing::met;
  for (const SpecResult& result : results) worst = std::max(worst, evidence::standing_of(result));
  return evidence::exit_code(worst);
}

SpecResult timed_check(const Request& request, const model::SpecPtr& spec, const check::Options& options) {
  const Watchdog::Timed timed(*request.watchdog, check::allowed_seconds(*spec, options));
  return check::check_spec(spec, options);
}

int check_once(const Request& request) {
  const Batch batch(request);
  const auto check_and_certify = [&](const model::SpecPtr& spec, check::Options options) {
    if (request.proofs.empty()) return timed_check(request, spec, options);
    options.search.digests = true;
    if (!options.claims.empty()) {
      for (std::string& name :
           batch.proofs.certified_claims(spec, check::parse_settings(*spec, options.settings, false)))
        options.claims.push_back(std::move(name));
    }
    SpecResult result = timed_check(request, spec, options);
    const Watchdog::Timed untimed(*request.watchdog, 0);
    batch.proofs.save(spec, result, check::verify_options(options));
    return result;
  };
  return run_job(request, batch, check_and_certify, report::claims_text);
}

}  // namespace

int run_check(const Request& request) {
  return request.watch ? watch(request.paths, [&] { return check_once(request); }) : check_once(request);
}

int run_verify(const Request& request) {
  const Batch batch(request);
  const auto verify = [&](const model::SpecPtr& spec, const check::Options& options) {
    const model::Settings settings = check::parse_settings(*spec, options.settings, false);
    std::vector<Diagnostic> notices;
    if (request.writes_proofs) notices = batch.proofs.rewrite(spec, settings, check::verify_options(options));
    SpecResult result = batch.proofs.verify(spec, settings, check::verify_options(options));
    result.warnings.insert(result.warnings.end(), notices.begin(), notices.end());
    return result;
  };
  return run_job(request, batch, verify, report::claims_text);
}

int run_discover(const Request& request) {
  const auto survey = [&](const model::SpecPtr& spec, const check::Options& options) {
    const Watchdog::Timed timed(*request.watchdog, options.timeout);
    return check::survey_spec(spec, options);
  };
  return run_job(request, Batch(request), survey, report::discovered_text);
}

}  // namespace pagoda::cli
