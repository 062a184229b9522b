#include <cstdint>
#include <string>

#include "elaborate/load.hpp"
#include "model/inspect.hpp"

// Any bytes give a spec or an InputError.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  // Only files of the project are ever opened.
  if (text.find("\"/") != std::string::npos || text.find("../") != std::string::npos) return 0;
  try {
    const pagoda::model::SpecPtr spec = pagoda::elaborate::load_text(text, "specs/fuzzed.pgd");
    for (const pagoda::model::Claim& claim : spec->claims) pagoda::model::reads_of(*spec, claim);
    pagoda::elaborate::extend(spec, "");
  } catch (const pagoda::InputError&) {
    // Its message has been rendered, which is part of what is tested.
  }
  return 0;
}
