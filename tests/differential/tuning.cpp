#include "differential/tuning.hpp"

namespace pagoda::differential {

search::Options interpreted_search() {
  search::Options options;
  options.interpret = true;
  options.digests = true;
  options.memory_bytes = size_t{256} << 20;
  return options;
}

search::Options compiled_search(Random& random, Log& log) {
  using native::Tuning;
  struct Switch {
    const char* name;
    bool Tuning::*member;
    size_t one_in;
  };
  static constexpr Switch switches[] = {{"without unrolling", &Tuning::unrolling, 3},
                                        {"without binders", &Tuning::binders, 3},
                                        {"without inlining", &Tuning::inlining, 2},
                                        {"without narrowing", &Tuning::narrowing, 6},
                                        {"without masks", &Tuning::masks, 6},
                                        {"without bitmap", &Tuning::bitmap, 4},
                                        {"without blocks", &Tuning::blocks, 2},
                                        {"without symmetry", &Tuning::symmetry, 4},
                                        {"with dense code", &Tuning::force_dense_code, 2},
                                        {"with a growing store", &Tuning::force_growing_store, 3},
                                        {"with threads", &Tuning::force_threads, 8}};
  Tuning tuning;
  tuning.cache = tuning.huge_pages = false;
  for (const Switch& each : switches) {
    if (!random.one_in(each.one_in)) continue;
    tuning.*each.member = !(tuning.*each.member);
    log.count(std::string("native tried ") + each.name);
  }
  search::Options options = interpreted_search();
  options.interpret = false;
  options.threads = tuning.force_threads ? 2 : 1;
  options.forced_code = tuning;
  return options;
}

}  // namespace pagoda::differential
