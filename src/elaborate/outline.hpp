#pragma once

#include "elaborate/files.hpp"

// What each name in a spec refers to, from its syntax alone. It serves messages, the formatter and editors,
// whatever errors the spec has; no verdict rests on it.
namespace pagoda::elaborate {

enum class Space { value, move, strategy, claim };  // a plan is named as a move is

// Something that has a name.
struct Entity {
  syntax::Name name;
  Space space = Space::value;
  syntax::Declaration::Kind kind = {};  // of the declaration that holds it
  Span text;                            // that declaration, or what binds a local
  bool is_local = false;
  bool is_member = false;   // of an enum, or a player
  bool is_foreign = false;  // of a spec that a claim maps to
};

struct Mention {
  syntax::Name name;
  Space space = Space::value;
  std::optional<size_t> entity = {};  // none for a built-in too
  bool declares = false;
  bool is_unknown = false;  // so it is certainly an error
  bool is_excused = false;  // it would be, but that text with a syntax error has it too
  // Where it is unknown: how many entities come before it, and the locals in force.
  size_t earlier = 0;
  std::vector<std::string> locals = {};
};

struct Outline {
  std::vector<syntax::Declaration> declarations;  // of the spec itself
  std::vector<Diagnostic> syntax_errors;          // likewise
  // Of the spec and of all that it imports or is mapped to, in the order of reading.
  std::vector<Entity> entities;
  std::vector<Mention> mentions;
  std::vector<std::pair<syntax::Name, std::shared_ptr<const Source>>>
      files;  // each with the text that names it

  std::vector<std::string> names_in_force(const Mention& unknown) const;
};

Outline outline_of(const std::shared_ptr<const Source>& source, const Buffers* buffers = nullptr);

}  // namespace pagoda::elaborate
