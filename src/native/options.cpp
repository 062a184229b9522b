#include "native/options.hpp"

#include <cstdlib>

namespace pagoda::native {
namespace {

struct Switch {
  std::string_view name;
  bool Tuning::*member;
};

constexpr std::array<Switch, 23> switches = {{
    {"unrolling", &Tuning::unrolling}, {"binders", &Tuning::binders},
    {"inlining", &Tuning::inlining},   {"narrowing", &Tuning::narrowing},
    {"masks", &Tuning::masks},         {"bitmap", &Tuning::bitmap},
    {"blocks", &Tuning::blocks},       {"invariants", &Tuning::invariants},
    {"ranking", &Tuning::ranking},     {"symmetry", &Tuning::symmetry},
    {"prefetch", &Tuning::prefetch},   {"huge_pages", &Tuning::huge_pages},
    {"cache", &Tuning::cache},         {"optimising", &Tuning::optimising},
    {"pruning", &Tuning::pruning},     {"patterns", &Tuning::patterns},
    {"zones", &Tuning::zones},         {"estimates", &Tuning::estimates},
    {"both_ends", &Tuning::both_ends}, {"best_first", &Tuning::best_first},
    {"sums", &Tuning::sums},           {"periods", &Tuning::periods},
    {"ranges", &Tuning::ranges},
}};

void switch_off(Tuning& tuning, std::string_view name) {
  bool known = false;
  std::string names;
  for (const Switch& candidate : switches) {
    names.append(candidate.name).append(", ");
    if (name != candidate.name && name != "all") continue;
    tuning.*candidate.member = false;
    known = true;
  }
  if (!known) {
    throw InputError("no optimisation is called '" + std::string(name) + "'; choose from " + names +
                     "or all");
  }
}

}  // namespace

Tuning Tuning::without(std::string_view names) {
  Tuning tuning;
  while (!names.empty()) {
    const size_t end = std::min(names.find_first_of(", "), names.size());
    if (end > 0) switch_off(tuning, names.substr(0, end));
    names.remove_prefix(std::min(end + 1, names.size()));
  }
  return tuning;
}

Tuning Tuning::from_environment() {
  const char* names = std::getenv("PAGODA_WITHOUT");
  return without(names ? names : "");
}

}  // namespace pagoda::native
