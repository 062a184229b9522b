#pragma once

#include <set>
#include <unordered_map>

#include "differential/naive/value.hpp"
#include "differential/naive/walk.hpp"

namespace pagoda::naive {

using Declarations = std::vector<const Declaration*>;

// What a declared name stands for.
struct Global {
  const Declaration* declaration = nullptr;
  size_t place = 0;  // among the declarations of its kind, or in Program::members
  bool is_member = false;

  bool is(Declaration::Kind kind) const { return !is_member && declaration->kind == kind; }
};

// A spec's declarations, by kind and by name. Nothing here checks types.
class Program {
 public:
  // Both throw InputError for text that does not parse. `path` is where other specs are looked for.
  Program(const std::string& text, std::string path);
  Program extended(const std::string& text) const;
  Program with_variables_of(const Declaration& strategy) const;

  const std::string& path() const { return path_; }
  const std::string& text() const { return source_->text; }
  const Declarations& own() const { return own_; }  // those in text(), in order
  const Declarations& all(Declaration::Kind kind) const { return by_kind_[static_cast<size_t>(kind)]; }
  const Declaration* named(Declaration::Kind kind, const std::string& name) const;
  const Global* global(const std::string& name) const;

  const std::vector<std::string>& members() const { return members_; }  // of all enums, and the players
  bool has_players() const { return !all(Declaration::Kind::players).empty(); }
  Value player(size_t turn) const;
  size_t turn_of(const std::string& player) const;
  bool is_impartial() const;

  // Whether a built-in name is used, directly or through a def or a type. Windows do not count.
  bool uses(const Site& site, const std::string& built_in) const;
  bool uses(const Declaration& declaration, const std::string& built_in) const;

  std::string text_of(const Value& value) const;
  // The spec in the file that an `import` or an `isomorphic` claim names.
  Program neighbour(const std::string& name) const;

 private:
  void read(const std::shared_ptr<const Source>& source, bool is_imported);
  void declare(const Declaration& declaration);
  Visitor finder(const std::string& built_in, std::set<const Declaration*>& seen, bool& found) const;

  std::string path_;
  std::shared_ptr<const Source> source_;
  std::vector<std::shared_ptr<const Declaration>> kept_;
  Declarations own_;
  std::vector<Declarations> by_kind_;
  std::unordered_map<std::string, Global> globals_;
  std::vector<std::string> members_;
  std::set<std::string> imported_;
};

}  // namespace pagoda::naive
