#include "elaborate/error_list.hpp"

#include <fmt/core.h>

#include "elaborate/outline.hpp"
#include "elaborate/terms.hpp"
#include "support/errors.hpp"
#include "syntax/limits.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::elaborate {
namespace {

bool is_about_a_missing_name(const Diagnostic& error) {
  return error.message.starts_with("unknown name") || error.message.ends_with("declared before this point") ||
         error.message == "this needs a two-player game";
}

Diagnostic error_for(const Outline& outline, const Mention& unknown) {
  const syntax::Name& name = unknown.name;
  const std::vector<std::string> known = outline.names_in_force(unknown);
  if (unknown.space == Space::value) return unknown_name(name, known);
  const char* noun = unknown.space == Space::move    ? "move"
                     : unknown.space == Space::claim ? "claim"
                                                     : "strategy";
  return {name.span, fmt::format("no {} named `{}` is declared before this point", noun, name.text),
          syntax::did_you_mean(name.text, known)};
}

// Whether the name seems a slip of its own. If not, its declaration is missing or is what is misspelt.
bool is_slip(const Outline& outline, const Mention& unknown) {
  const std::string meant = syntax::nearest_word(unknown.name.text, outline.names_in_force(unknown));
  const auto is_use = [&](const Mention& each) { return each.name.text == meant && !each.declares; };
  return !meant.empty() && (is_in(meant, built_in_names()) || std::ranges::any_of(outline.mentions, is_use));
}

}  // namespace

void ErrorList::enter(const std::shared_ptr<const Source>& source, bool is_whole_spec) {
  if (is_whole_spec) spec_ = source;
  files_.try_emplace(source->path, reached_);
}

ErrorList::Place ErrorList::place_of(const Span& span) {
  if (!span.source) return reached_;
  Place place = files_.try_emplace(span.source->path, reached_).first->second;
  place.push_back(span.begin);
  return place;
}

void ErrorList::add(const std::vector<Diagnostic>& errors) {
  has_failed_ = true;
  for (const Diagnostic& error : errors) {
    errors_.try_emplace(place_of(error.span), error);
    if (syntax::is_past_limit(error) || errors_.size() > Attempts::most_errors) stop();
  }
}

void ErrorList::excuse_unknown_names(const Span& import) {
  if (!excused_from_) excused_from_ = place_of(import);
}

// The elaborator drops an expression at its first error, but the outline sees every name.
void ErrorList::add_unknown_names(const Buffers* buffers) {
  const Outline outline = outline_of(spec_, buffers);
  std::set<std::pair<Space, std::string>> reported;
  size_t count = 0;
  for (const Mention& mention : outline.mentions) {
    if ((!mention.is_unknown && !mention.is_excused) || !files_.contains(mention.name.span.source->path))
      continue;
    if (++count > Attempts::most_errors) return;
    const Place place = place_of(mention.name.span);
    if (mention.is_excused) {
      if (errors_.contains(place) && is_about_a_missing_name(errors_.at(place))) errors_.erase(place);
      continue;
    }
    const auto error = errors_.try_emplace(place, error_for(outline, mention)).first;
    if (!is_about_a_missing_name(error->second)) continue;
    const auto later = std::ranges::find_if(outline.entities, [&](const Entity& each) {
      return !each.is_local && each.space == mention.space && each.name.text == mention.name.text;
    });
    const bool comes_later = later != outline.entities.end();
    if (comes_later)
      error->second.help =
          "a name must be declared before it is used, and this one is at " + later->name.span.location();
    if (!reported.emplace(mention.space, mention.name.text).second &&
        (comes_later || !is_slip(outline, mention)))
      errors_.erase(error);
  }
}

void ErrorList::conclude(const Buffers* buffers) {
  if (!has_failed_) return;
  if (spec_ && !has_stopped_) add_unknown_names(buffers);
  std::vector<Diagnostic> errors;
  bool lacks_players = false;
  for (const auto& [place, error] : errors_) {
    if (excused_from_ && place > *excused_from_ && is_about_a_missing_name(error)) continue;
    if (error.help.starts_with("declare `players") && std::exchange(lacks_players, true)) continue;
    if (errors.size() == syntax::limits::errors) {
      errors.push_back({error.span, fmt::format("there are more than {} errors, so the rest are left out",
                                                errors.size())});
      break;
    }
    errors.push_back(error);
  }
  if (errors.empty()) throw InternalError("a spec failed to load, with no error to say why");
  throw InputError(std::move(errors));
}

}  // namespace pagoda::elaborate
