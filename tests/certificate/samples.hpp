#pragma once

#include <string>

#include "certificate/certificate.hpp"
#include "check/check.hpp"
#include "elaborate/load.hpp"

namespace pagoda::certificate {

inline const std::string counter_spec = R"(game Counter
param N in 1.. search 1..2
def stride = 2
var x: 0.. search 0..12 = 0
move up { x += stride }
claim even: always x % 2 == 0
claim not_five: never x == 5 using even
claim small: always x < 4 * N expect refuted
claim six for N == 1: reachable x == 6 after 3 moves
)";

inline const std::string heap_spec = R"(game Heap
players A, B
var n: 0..6 = 6
move take(k in 1..2) when k <= n { n -= k }
claim seven: exactly 7 states
claim cold: losing iff n % 3 == 0 by n
claim first: A wins expect refuted
)";

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

inline evidence::SpecResult checked(const std::string& text) {
  check::Options options;
  options.search.digests = true;
  return check::check_spec(elaborate::load_text(text), options);
}

inline evidence::SpecResult verified(const std::string& text, const std::string& certificate,
                                     const VerifyOptions& options = {}) {
  return verify(elaborate::load_text(text), {}, certificate, options);
}

}  // namespace pagoda::certificate
