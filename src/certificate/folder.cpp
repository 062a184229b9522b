#include "certificate/folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "certificate/best.hpp"
#include "certificate/merit.hpp"
#include "certificate/shelf.hpp"
#include "elaborate/load.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace pagoda::certificate {
namespace {

namespace fs = std::filesystem;
using evidence::SpecResult;
using Owner = Stored::Owner;
using WrongEntries = std::map<std::string, std::set<std::string>>;  // by the certificate's text

// A certificate, as it bears on one spec.
struct Holding {
  const Stored* stored;
  Merits merits;
  bool kept = true;

  Json set() const { return stored->set(); }
  const Merit& merit(size_t claim) const { return merits.of_claims[claim]; }
  // Nothing in it can be another spec's only proof.
  bool is_own() const {
    return stored->owner == Owner::this_spec || (stored->owner == Owner::unknown && merits.fits_wholly);
  }
  // One that names no spec may serve a copy under a name that the fresh one will not have, so it gives way
  // only in the usual place.
  bool is_spent() const { return !kept && stored->owner == Owner::this_spec; }
};

Holding holding_of(const model::SpecPtr& spec, const Stored& stored, const WrongEntries& wrong = {}) {
  const auto known = wrong.find(stored.text);
  return {&stored,
          merits_of(spec, stored.json, known == wrong.end() ? std::set<std::string>() : known->second)};
}

std::vector<Stored> look_up(const std::string& folder, const model::Spec& spec) {
  const FolderLock lock(folder, FolderLock::Use::reading);
  return stored_for(folder, spec.source->path);
}

Stored fresh_certificate(const std::string& folder, const model::Spec& spec, const SpecResult& result) {
  Stored fresh{{}, Owner::this_spec};
  Json written = Json::parse(write(result));
  for (const auto& [key, value] : written.items()) {
    fresh.json[key] = std::move(value);
    if (key == "game") fresh.json["spec"] = name_from(folder, spec.source->path);
  }
  fresh.text = fresh.json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
  return fresh;
}

// A damaged proof must not keep a sound result out for ever. A search is not put to the test: it may fail
// for want of memory, which says nothing against it.
WrongEntries wrong_entries(const model::SpecPtr& spec, const model::Settings& settings,
                           const std::vector<Stored>& stored, const Stored& fresh, VerifyOptions options) {
  WrongEntries wrong;
  for (const Stored& one : stored) {
    if (one.text == fresh.text) continue;
    const Holding old = holding_of(spec, one);
    const Holding found = holding_of(spec, fresh);
    if (!old.is_own() || old.set() != found.set()) continue;
    options.claims.clear();
    for (size_t claim = 0; claim < spec->claims.size(); ++claim) {
      if (old.merit(claim) > found.merit(claim) && old.merit(claim).needs_no_search)
        options.claims.push_back(spec->claims[claim].name);
    }
    if (options.claims.empty()) continue;
    const SpecResult verified = verify(spec, settings, one.text, options);
    for (const std::string& problem : verified.certificate_problems) {
      for (const model::Claim& claim : verified.spec->claims) {
        const Json entry = one.json["claims"].value(claim.name, Json::object());
        if (is_about(problem, claim) && !rests_on_windows(entry)) wrong[one.text].insert(claim.name);
      }
    }
  }
  return wrong;
}

// A claim of which no other that is kept shows as much.
std::optional<size_t> best_claim_of(const Holding& one, const std::vector<Holding>& all) {
  for (size_t claim = one.merits.of_claims.size(); claim-- > 0;) {
    const auto matches = [&](const Holding& other) {
      return &other != &one && other.kept && other.is_own() && other.set() == one.set() &&
             other.merit(claim) >= one.merit(claim);
    };
    if (one.merit(claim) > Merit() && std::ranges::none_of(all, matches)) return claim;
  }
  return std::nullopt;
}

// Where the fresh certificate, the last of the holdings, goes. Its usual place may have to be cleared first.
fs::path make_room(const fs::path& usual, const std::vector<Stored>& stored,
                   const std::vector<Holding>& holdings, SpecResult& result) {
  const auto is_there = [&](const Holding& one) {
    std::error_code absent;
    return folded(one.stored->path) == folded(usual) || fs::equivalent(one.stored->path, usual, absent);
  };
  auto occupant =
      std::ranges::find_if(holdings, [&](const Holding& one) { return is_there(one) && !one.kept; });
  if (occupant == holdings.end()) occupant = std::ranges::find_if(holdings, is_there);
  if (occupant == holdings.end()) return usual;
  const Stored& old = *occupant->stored;
  if (!occupant->kept || old.owner == Owner::damaged) return old.path;

  const bool is_stray = old.owner == Owner::unknown && !occupant->is_own();
  const bool is_narrower = occupant->is_own() && !occupant->set().empty() && holdings.back().set().empty();
  if (!is_stray && !is_narrower) {
    const auto spent = std::ranges::find_if(holdings, [](const Holding& one) { return one.is_spent(); });
    return spent != holdings.end() ? spent->stored->path : spare_path(usual, stored);
  }
  const fs::path aside = spare_path(usual, stored);
  write_file_atomically(aside, old.text);
  if (is_stray) {
    result.warnings.push_back(
        {{},
         fmt::format("what {} held may be another spec's, and is now {}", old.path.string(), aside.string()),
         "delete it if no spec needs it"});
  }
  return old.path;
}

void shelve(const model::SpecPtr& spec, const fs::path& usual, const std::vector<Stored>& stored,
            const Stored& fresh, const WrongEntries& wrong, SpecResult& result) {
  std::vector<Holding> holdings;
  for (const Stored& one : stored) holdings.push_back(holding_of(spec, one, wrong));
  holdings.push_back(holding_of(spec, fresh));
  Holding& found = holdings.back();
  // The fresh one comes last, so it wins a tie.
  for (Holding& one : holdings) one.kept = !one.is_own() || best_claim_of(one, holdings).has_value();
  bool is_outdone = false;
  for (const Holding& old : holdings) {
    if (&old == &found || !old.kept || !old.is_own() || old.set() != found.set()) continue;
    is_outdone = !found.kept;
    result.warnings.push_back(
        {{},
         fmt::format("{} is kept as it was: it shows more of {} than this run did", old.stored->path.string(),
                     spec->claims[best_claim_of(old, holdings).value_or(0)].name),
         "delete it to keep only a weaker one"});
  }
  found.kept = true;
  fs::path written;
  if (!is_outdone) {
    written = make_room(usual, stored, holdings, result);
    write_file_atomically(written, fresh.text);
  }
  for (const Holding& old : holdings) {
    std::error_code harmless;
    if (old.is_spent() && old.stored->path != written) fs::remove(old.stored->path, harmless);
  }
}

// A slow run on an earlier text must not take the proofs of the present one for stale.
model::SpecPtr as_it_is_now(const model::SpecPtr& spec) {
  std::error_code absent;
  return fs::is_regular_file(spec->source->path, absent) ? elaborate::load_file(spec->source->path) : spec;
}

}  // namespace

bool looks_like_a_certificate(std::string_view text) {
  return text.find("\"pagoda_certificate\":") != std::string_view::npos;
}

Folder::Folder(std::string path, const std::vector<std::string>& spec_files) : path_(std::move(path)) {
  for (const std::string& file : spec_files)
    spec_files_.emplace(folded(names_for(home_of(file)).front()), file);
}

std::string Folder::usual_path(const std::string& spec_file) const {
  const std::vector<fs::path> names = names_for(home_of(spec_file));
  const auto is_alike = [](const fs::path& a, const fs::path& b) { return folded(a) == folded(b); };
  size_t needed = 0;
  for (auto [other, end] = spec_files_.equal_range(folded(names.front())); other != end; ++other) {
    const std::vector<fs::path> others = names_for(home_of(other->second));
    const auto differing =
        std::mismatch(names.begin(), names.end(), others.begin(), others.end(), is_alike).first;
    if (differing != names.end()) needed = std::max(needed, static_cast<size_t>(differing - names.begin()));
  }
  std::error_code absent;
  for (size_t longer = names.size(); longer-- > needed;) {
    if (fs::exists(path_ / names[longer], absent)) return path_ / names[longer];
  }
  return path_ / names[needed];
}

std::vector<std::string> Folder::usual_paths() const {
  return mapped(spec_files_, [&](const auto& entry) { return usual_path(entry.second); });
}

std::vector<std::string> Folder::certified_claims(const model::SpecPtr& spec,
                                                  const model::Settings& settings) const {
  std::vector<std::string> names;
  for (const Stored& one : look_up(path_, *spec)) {
    if (one.owner > Owner::unknown || one.set() != settings_json(*spec, settings)) continue;
    for (const model::Claim& claim : spec->claims) {
      if (one.json["claims"].contains(claim.name)) names.push_back(claim.name);
    }
  }
  return names;
}

void Folder::save(const model::SpecPtr& spec, SpecResult& result, const VerifyOptions& options) const {
  if (interrupted() || result.claims.empty() || standing_of(result) >= evidence::Standing::bad_input) return;
  try {
    const std::string& file = spec->source->path;
    const Stored fresh = fresh_certificate(path_, *spec, result);
    const WrongEntries wrong = wrong_entries(spec, result.settings, look_up(path_, *spec), fresh, options);
    const FolderLock lock(path_, FolderLock::Use::writing);
    if (!interrupted())
      shelve(as_it_is_now(spec), usual_path(file), stored_for(path_, file), fresh, wrong, result);
  } catch (const InputError& error) {
    result.errors = error.diagnostics();
  } catch (const OutOfTime&) {
    return;  // interrupted, before anything was changed
  }
}

std::vector<Diagnostic> Folder::rewrite(const model::SpecPtr& spec, const model::Settings& settings,
                                        const VerifyOptions& options) const {
  std::vector<Diagnostic> notices;
  for (const Stored& one : look_up(path_, *spec)) {
    if (one.owner > Owner::unknown || is_of_this_release(one.json) ||
        one.set() != settings_json(*spec, settings))
      continue;
    try {
      const std::string text = migrated(spec, settings, one.text, options);
      const FolderLock lock(path_, FolderLock::Use::writing);
      const std::vector<Stored> now = stored_for(path_, spec->source->path);
      const auto is_unchanged = [&](const Stored& each) {
        return each.path == one.path && each.text == one.text;
      };
      if (std::ranges::none_of(now, is_unchanged)) throw Unsupported("another run has changed it");
      Deadline().enforce();
      write_file_atomically(one.path, text);
      notices.push_back({{}, one.path.string() + " is migrated to this release, and rewritten"});
    } catch (const Unsupported& loss) {
      notices.push_back({{},
                         fmt::format("{} is not rewritten: {}", one.path.string(), loss.what()),
                         "`pagoda check --proofs` writes a new one"});
    }
  }
  return notices;
}

SpecResult Folder::verify(const model::SpecPtr& spec, const model::Settings& settings,
                          const VerifyOptions& options) const {
  std::vector<Stored> stored = look_up(path_, *spec);
  if (stored.empty()) {
    stored.push_back({.path = usual_path(spec->source->path)});
    stored[0].read_error = "there is no file " + stored[0].path.string();
  }
  return verify_best(spec, settings, stored, options);
}

}  // namespace pagoda::certificate
