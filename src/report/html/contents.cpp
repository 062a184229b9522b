#include "report/html/contents.hpp"

#include "report/wording.hpp"

namespace pagoda::report::html {

Contents::Contents(const Element& parent, const std::string& tally, bool names_specs)
    : nav_(parent.add("nav", "contents").set("aria-label", "Claims")), names_specs_(names_specs) {
  nav_.add("p", "tally", tally);
}

void Contents::list_spec(const evidence::SpecResult& spec, const Element& section) {
  const std::string name = spec.spec ? spec.spec->name : printable(spec.file);
  const std::string id = fresh_id(spec.spec ? name : "spec");
  section.set("id", id);
  entry_ = nav_.add("div", "entry");
  rows_.clear();
  if (names_specs_) entry_->add("a", "game-name", name).set("href", "#" + id);
  if (!spec.errors.empty() || !spec.internal_faults.empty() || !spec.certificate_problems.empty())
    entry_->add("p", "problem")
        .add("a", "", spec.errors.empty() ? "Something is wrong" : "The spec has errors")
        .set("href", "#" + id);
  // The rows come in a fixed order, whichever claim is first.
  for (const std::string verdict : {"refuted", "unknown", "checked", "proved", "skipped"}) {
    const auto has_it = [&](const evidence::ClaimResult& result) { return verdict_of(result) == verdict; };
    if (std::ranges::any_of(spec.claims, has_it)) row(verdict);
  }
}

void Contents::list_claim(const evidence::SpecResult& spec, const evidence::ClaimResult& result,
                          const Element& card) {
  const model::Claim& claim = claim_of(spec, result);
  const std::string id = fresh_id(spec.spec->name + "-" + claim.name);
  card.set("id", id);
  const Element item = row(verdict_of(result)).add("li");
  item.add("a", "", claim.name).set("href", "#" + id).set("title", printable(statement_of(claim)));
  if (result.discovered) item.add("span", "aside", " (discovered)");
  if (standing_in(spec, result) != evidence::Standing::met)
    item.add("strong", "changed", " (expected " + std::string(model::name_of(claim.expected)) + ")");
}

std::string Contents::list_game(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  const std::string& name = claim_of(spec, result).name;
  const std::string id = fresh_id(spec.spec->name + "-" + name + "-play");
  row("playable").add("li").add("a", "", name).set("href", "#" + id).set("aria-label", "play " + name);
  return id;
}

// Two specs may have one name.
std::string Contents::fresh_id(const std::string& wanted) {
  std::string id = wanted;
  for (size_t copy = 2; !ids_.insert(id).second; ++copy) id = wanted + "-" + std::to_string(copy);
  return id;
}

Element Contents::row(const std::string& heading) {
  if (!rows_.contains(heading)) {
    const Element line = entry_->add("div", "row " + heading);
    line.add("span", "verdict", heading);
    rows_.emplace(heading, line.add("ul"));
  }
  return rows_.at(heading);
}

}  // namespace pagoda::report::html
