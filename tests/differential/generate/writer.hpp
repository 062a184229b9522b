#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "differential/generate/random.hpp"

// Writes well-typed text from a grammar that knows which names are in scope.
// grammar/expressions.grammar describes the format.
namespace pagoda::differential {

using Words = std::vector<std::string>;

struct Production {
  Words pattern;
  size_t weight = 1;
  bool nests = false;
  std::string text;
  size_t number = 0;  // in the whole grammar
};

class Grammar {
 public:
  explicit Grammar(const std::string& text);

  // None if there is no such rule; else whether it takes arguments.
  std::optional<bool> takes_arguments(const std::string& name) const;
  const std::vector<const Production*>& matching(const std::string& name, const Words& arguments) const;

 private:
  std::unordered_map<std::string, std::vector<Production>> rules_;
  mutable std::unordered_map<std::string, std::vector<const Production*>> matched_;
};

class Writer {
 public:
  Writer(const Grammar& grammar, Random& random)
      : grammar_(grammar), random_(random), taste_(random.next()) {}

  // What it declares stays in scope for later calls. None if nothing could be written.
  std::optional<std::string> write(const std::string& name);

 private:
  enum class Mode { fixed, state, claim, step };
  struct Symbol {
    std::string name;
    std::vector<Words> facts;
    std::optional<Mode> needs;  // none, while a global is declared, for whatever its declaration reads
  };
  using Letters = std::map<char, std::string>;
  // One production while it is written.
  struct Line {
    Letters letters;
    std::vector<Symbol> pending = {};
    std::vector<size_t> scopes = {};
  };
  using Text = std::optional<std::string>;

  Text choose(const std::string& name, const Words& arguments);
  size_t weight_of(const Production& production) const;
  Text attempt(const Production& production, Line line);
  Text expand(const std::string& text, Line& line);
  Text hole(const std::string& text, size_t& at, Line& line);
  Text command(const std::string& name, const std::string& inside, Line& line);
  std::string declare(const std::string& kind, const std::string& facts, Line& line);
  const Symbol* find(const Words& fact, Letters& letters);
  void bind(Line& line, bool globals_too);
  std::string prime();

  const Grammar& grammar_;
  Random& random_;
  uint64_t taste_;
  std::vector<Symbol> symbols_;
  Mode mode_ = Mode::fixed;
  Mode read_ = Mode::fixed;  // the most that has been needed since a global was begun
  int depth_ = 0;
  int choices_left_ = 0;
  size_t names_ = 0;
};

}  // namespace pagoda::differential
