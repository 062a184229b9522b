#include <cstdint>
#include <string>

#include "certificate/confirm.hpp"
#include "certificate/format.hpp"
#include "elaborate/load.hpp"
#include "model/evaluator.hpp"
#include "replay/replay.hpp"

namespace {

using namespace pagoda;

// All that `verify` does with a finding, but for the solver and the search.
void follow(const model::SpecPtr& spec, const model::Claim& claim, const certificate::Json& json) {
  const evidence::Finding finding = certificate::finding_from(spec, json);
  const evidence::Question question = certificate::question_for(spec, claim, {}, finding);
  const Deadline deadline = Deadline::after(1);
  if (finding.derivation) {
    certificate::derive(certificate::reduce(question, finding.derivation->use, deadline), *finding.derivation,
                        deadline);
  }
  if (finding.trace) replay::check_counterexample(question, *finding.trace, deadline);
  if (finding.trace && finding.counterplay)
    replay::check_counterplay(question, *finding.trace, *finding.counterplay, deadline);
}

}  // namespace

// Any bytes give a verdict or one of the errors that `verify` reports.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const model::SpecPtr spec = elaborate::load_file("tests/fuzz/certified.pgd");
  try {
    const certificate::Json json =
        certificate::parse_certificate({reinterpret_cast<const char*>(data), size});
    for (const model::Claim& claim : spec->claims) {
      if (!json.at("claims").contains(claim.name)) continue;
      const certificate::Json& entry = json.at("claims").at(claim.name);
      if (entry.contains("start")) {
        replay::check_play({spec, claim}, certificate::trace_from(spec, entry["start"]), Deadline::after(1));
      }
      follow(spec, claim, entry.at("finding"));
    }
  } catch (const certificate::Flaw&) {
  } catch (const certificate::Json::exception&) {
  } catch (const model::Fault&) {
  } catch (const InputError&) {
  } catch (const Unsupported&) {
  }
  return 0;
}
