#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>

#include "check/check.hpp"
#include "check/inputs.hpp"
#include "elaborate/load.hpp"
#include "support/errors.hpp"
#include "support/threads.hpp"

namespace pagoda::check {
namespace {

using evidence::SpecResult;

template <class Work>
void catching_into(SpecResult& result, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    result.errors = error.diagnostics();
  } catch (const OutOfTime& limit) {
    result.cut_short = limit.what();
  } catch (const std::bad_alloc&) {
    result.cut_short = "memory ran out";
  } catch (const std::exception& fault) {
    result.internal_faults.emplace_back(fault.what());
  }
}

// A name that no spec has is a slip, which would otherwise pass for success.
template <class Declaration>
void require_declared(const std::vector<SpecResult>& loaded,
                      std::vector<Declaration> model::Spec::*declarations, const std::string& name,
                      std::string_view kind) {
  std::string known;
  for (const SpecResult& each : loaded) {
    if (!each.spec) return;
    for (const Declaration& declaration : (*each.spec).*declarations) {
      if (declaration.name == name) return;
      known += (known.empty() ? "" : ", ") + declaration.name;
    }
  }
  throw InputError({{},
                    fmt::format("there is no {} named {}", kind, name),
                    loaded.size() == 1 && !known.empty() ? "the spec has " + known : ""});
}

// They have done their work and are in the certificate. A report tells of one only if it failed or was asked
// for.
void leave_out_imported_lemmas(SpecResult& result, const Options& options) {
  std::erase_if(result.claims, [&](const evidence::ClaimResult& each) {
    const model::Claim& claim = result.spec->claims[each.claim];
    return claim.is_imported && each.finding.verdict == model::Verdict::proved &&
           !is_in(claim.name, options.claims);
  });
}

}  // namespace

std::vector<SpecResult> run_on_files(const std::vector<std::string>& files, const Options& options,
                                     const SpecJob& job, const Delivery& deliver) {
  std::vector<SpecResult> results(files.size());
  for (size_t i = 0; i < files.size(); ++i) {
    const Enforced enforced(Deadline::after(options.timeout));
    catching_into(results[i], [&] { results[i].spec = elaborate::load_file(files[i]); });
  }
  for (const std::string& name : options.claims)
    require_declared(results, &model::Spec::claims, name, "claim");
  for (const std::string& text : options.settings) {
    require_declared(results, &model::Spec::parameters, setting_name(text), "parameter");
  }

  const size_t worker_count = std::clamp<size_t>(files.size(), 1, std::max(options.search.threads, 1U));
  std::vector<std::promise<void>> finished(files.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < files.size(); i = next++) {
      if (results[i].spec) catching_into(results[i], [&] { results[i] = job(results[i].spec, options); });
      results[i].file = files[i];
      leave_out_imported_lemmas(results[i], options);
      finished[i].set_value();
    }
  };
  {
    std::deque<Thread> workers;
    while (workers.size() < worker_count) workers.emplace_back(work);
    for (size_t i = 0; i < files.size(); ++i) {
      finished[i].get_future().wait();
      if (deliver) deliver(results[i]);
    }
  }
  return results;
}

}  // namespace pagoda::check
