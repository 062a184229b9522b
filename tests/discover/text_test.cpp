#include "discover/text.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "discover/guess/terms.hpp"
#include "elaborate/load.hpp"

namespace pagoda::discover {
namespace {

// Discovery gives up on a guess that does not load, and says nothing.
void check_round_trip(const model::SpecPtr& spec, const std::string& condition) {
  INFO(spec->source->path, ": ", condition);
  model::SpecPtr extended;
  CHECK_NOTHROW(extended = elaborate::extend(spec, "claim written_again: always " + condition));
  if (!extended) return;
  const std::string again = text_of(*extended, *extended->claims.back().subject);
  CHECK_NOTHROW(elaborate::extend(spec, "claim written_again: always " + again));
}

}  // namespace

TEST_CASE("whatever discovery quotes from a spec loads again, also where the spec has sugar") {
  for (const char* folder : {"specs", "tests/specs"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".pgd") continue;
      const model::SpecPtr spec = elaborate::load_file(entry.path());
      for (const model::Claim& claim : spec->claims) {
        if (claim.form == model::Form::always || claim.form == model::Form::never ||
            claim.form == model::Form::reachable)
          check_round_trip(spec, text_of(*spec, *claim.subject));
      }
      for (size_t variable = 0; variable < spec->variables.size(); ++variable) {
        if (!has_cells(spec->variables[variable])) continue;
        const CellText cells = cell_text(*spec, variable);
        check_round_trip(spec, "forall(" + cells.binders + ": " + cells.cell + " == " + cells.cell + ")");
      }
      const Mentions mentions = mentions_in(*spec, {});
      for (const std::string& condition : spread(mentions.conditions, 4)) check_round_trip(spec, condition);
      for (const std::string& number : spread(mentions.numbers, 4)) check_round_trip(spec, number + " > 0");
    }
  }
}

}  // namespace pagoda::discover
