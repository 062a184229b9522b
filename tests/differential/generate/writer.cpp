#include "differential/generate/writer.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace pagoda::differential {
namespace {

constexpr int most_choices = 3000;

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_in_name(char letter) { return (letter >= 'a' && letter <= 'z') || letter == '_'; }

Words split(const std::string& text, char mark) {
  Words words;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find(mark, begin), text.size());
    words.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return words;
}

// Puts in what the capital letters stand for, where that is known.
Words filled(const std::string& list, const std::map<char, std::string>& letters) {
  Words words;
  for (const std::string& pattern : split(list, ',')) {
    std::string& word = words.emplace_back();
    for (const char letter : pattern) {
      const auto known = is_capital(letter) ? letters.find(letter) : letters.end();
      word += known == letters.end() ? std::string_view(&letter, 1) : std::string_view(known->second);
    }
  }
  return words;
}

// A pattern is a word, which may end in a capital letter that stands for the rest.
bool matches(const Words& patterns, const Words& words) {
  if (patterns.size() != words.size()) return false;
  for (size_t place = 0; place < words.size(); ++place) {
    const std::string& pattern = patterns[place];
    const size_t fixed = pattern.size() - (is_capital(pattern.back()) ? 1 : 0);
    if (fixed == pattern.size() ? words[place] != pattern
                                : words[place].compare(0, fixed, pattern, 0, fixed) != 0)
      return false;
  }
  return true;
}

void learn(const Words& patterns, const Words& words, std::map<char, std::string>& letters) {
  for (size_t place = 0; place < words.size(); ++place) {
    const std::string& pattern = patterns[place];
    if (is_capital(pattern.back())) letters[pattern.back()] = words[place].substr(pattern.size() - 1);
  }
}

}  // namespace

Grammar::Grammar(const std::string& text) {
  size_t number = 0;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) {
    if (line.empty() || line[0] == '#') continue;
    const size_t colon = line.find(':');
    const Words head = split(line.substr(0, colon), ' ');
    const size_t bracket = std::min(head[0].find('('), head[0].size());
    Production& production = rules_[head[0].substr(0, bracket)].emplace_back();
    if (bracket < head[0].size())
      production.pattern = split(head[0].substr(bracket + 1, head[0].size() - bracket - 2), ',');
    if (head.size() > 1) production.weight = std::stoul(head[1]);
    production.nests = head.back().ends_with('+');
    production.text = line.substr(std::min(colon + 2, line.size()));
    production.number = number++;
  }
}

std::optional<bool> Grammar::takes_arguments(const std::string& name) const {
  const auto rule = rules_.find(name);
  return rule == rules_.end() ? std::nullopt : std::optional(!rule->second[0].pattern.empty());
}

const std::vector<const Production*>& Grammar::matching(const std::string& name,
                                                        const Words& arguments) const {
  std::string key = name;
  for (const std::string& argument : arguments) key.append(",").append(argument);
  const auto [entry, fresh] = matched_.try_emplace(key);
  if (!fresh) return entry->second;
  for (const Production& each : rules_.at(name)) {
    if (matches(each.pattern, arguments)) entry->second.push_back(&each);
  }
  return entry->second;
}

std::optional<std::string> Writer::write(const std::string& name) {
  choices_left_ = most_choices;
  return choose(name, {});
}

// A production that nests is shunned by one spec in four, and favoured by one in eight.
size_t Writer::weight_of(const Production& production) const {
  const size_t luck = Random(taste_ + production.number).below(8);
  if (luck < 2) return production.weight * (production.nests ? 1 : 4);
  return production.weight * (luck > 2 ? 8 : (production.nests ? 48 : 20));
}

Writer::Text Writer::choose(const std::string& name, const Words& arguments) {
  const std::vector<const Production*>& all = grammar_.matching(name, arguments);
  std::vector<std::pair<const Production*, size_t>> left;
  left.reserve(all.size());
  size_t total = 0;
  for (const Production* each : all) {
    if (!each->nests || depth_ > 0) total += left.emplace_back(each, weight_of(*each)).second;
  }
  while (total > 0 && --choices_left_ > 0) {
    auto chosen = left.begin();
    for (size_t ticket = random_.below(total); ticket >= chosen->second; ++chosen) ticket -= chosen->second;
    Line line;
    learn(chosen->first->pattern, arguments, line.letters);
    if (Text text = attempt(*chosen->first, std::move(line))) return text;
    total -= chosen->second;
    left.erase(chosen);
  }
  return std::nullopt;
}

Writer::Text Writer::attempt(const Production& production, Line line) {
  const size_t symbols = symbols_.size();
  const Mode mode = mode_;
  const Mode read = read_;
  const int depth = depth_;
  if (production.nests) --depth_;
  Text text = expand(production.text, line);
  if (text) {
    bind(line, true);
  } else {
    symbols_.resize(symbols);
    read_ = read;
  }
  mode_ = mode;
  depth_ = depth;
  return text;
}

Writer::Text Writer::expand(const std::string& text, Line& line) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '\\') {
      result += '\n';
      at += 2;
    } else if (text[at] != '$') {
      result += text[at++];
    } else if (text[++at] == '{') {
      at += 2;
    } else if (is_capital(text[at])) {
      result += line.letters.at(text[at++]);
    } else if (text[at] == '[') {
      const char letter = text[at + 1];
      at += 3;
      Text kept = hole(text, at, line);
      if (!kept) return std::nullopt;
      line.letters[letter] = std::move(*kept);
      ++at;
    } else if (const Text part = hole(text, at, line)) {
      result += *part;
    } else {
      return std::nullopt;
    }
  }
  return result;
}

Writer::Text Writer::hole(const std::string& text, size_t& at, Line& line) {
  const size_t begin = at;
  while (is_in_name(text[at])) ++at;
  const std::string name = text.substr(begin, at - begin);
  const std::optional<bool> rule = grammar_.takes_arguments(name);
  const bool is_bare = rule ? !*rule : name == "open" || name == "close" || name == "bind" || name == "prime";
  std::string inside;
  if (!is_bare) {
    const size_t end = text.find(')', at);
    inside = text.substr(at + 1, end - at - 1);
    at = end + 1;
  }
  return rule ? choose(name, filled(inside, line.letters)) : command(name, inside, line);
}

Writer::Text Writer::command(const std::string& name, const std::string& inside, Line& line) {
  static const std::map<std::string, Mode> modes = {
      {"fixed", Mode::fixed}, {"state", Mode::state}, {"claim", Mode::claim}, {"step", Mode::step}};
  if (name == "local" || name == "global" || name == "variable") return declare(name, inside, line);
  if (name == "prime") return prime();
  if (name == "use" || name == "read" || name == "has" || name == "lacks") {
    const Symbol* symbol = find(filled(inside, line.letters), line.letters);
    if ((symbol == nullptr) != (name == "lacks")) return std::nullopt;
    if (name == "has" || name == "lacks") return "";
    const Mode needs = symbol->needs.value_or(Mode::fixed);
    read_ = std::max(read_, needs);
    return symbol->name + (name == "read" && needs == Mode::state ? prime() : "");
  }
  if (name == "is") {
    symbols_.push_back({"", {filled(inside, line.letters)}, Mode::fixed});
  } else if (name == "open") {
    line.scopes.push_back(symbols_.size());
  } else if (name == "close") {
    bind(line, false);
    symbols_.resize(line.scopes.back());
    line.scopes.pop_back();
  } else if (name == "bind") {
    bind(line, false);
  } else if (name == "depth") {
    depth_ = std::stoi(inside);
  } else if (name == "mode") {
    mode_ = modes.at(inside);
  } else if (name == "reads") {
    if (mode_ < modes.at(inside)) return std::nullopt;
    read_ = std::max(read_, modes.at(inside));
  } else {
    throw std::logic_error("the grammar has no `" + name + "`");
  }
  return "";
}

std::string Writer::prime() {
  if (mode_ != Mode::step || random_.one_in(2)) return "";
  read_ = Mode::step;
  return "'";
}

std::string Writer::declare(const std::string& kind, const std::string& facts, Line& line) {
  Symbol symbol;
  for (const std::string& fact : split(facts, ';')) symbol.facts.push_back(filled(fact, line.letters));
  symbol.name = (kind == "global" ? symbol.facts[0][0].substr(0, 1) + "_" : (kind == "local" ? "k" : "x")) +
                std::to_string(++names_);
  if (kind == "global") {
    read_ = Mode::fixed;
  } else {
    symbol.needs = kind == "local" ? Mode::fixed : Mode::state;
  }
  // A local name may hide an outer one.
  if (kind == "local" && !symbols_.empty() && random_.one_in(12)) {
    const std::string& hidden = random_.among(symbols_).name;
    if (hidden.starts_with('x') || hidden.starts_with('v') || (hidden.starts_with('k') && random_.one_in(3)))
      symbol.name = hidden;
  }
  return line.pending.emplace_back(std::move(symbol)).name;
}

void Writer::bind(Line& line, bool globals_too) {
  std::vector<Symbol> later;
  for (Symbol& symbol : line.pending) {
    const bool is_local = symbol.needs == Mode::fixed;
    if (globals_too && !symbol.needs) symbol.needs = symbol.facts[0][0] == "move" ? Mode::fixed : read_;
    (globals_too || is_local ? symbols_ : later).push_back(std::move(symbol));
  }
  line.pending = std::move(later);
}

// The latest names are likelier, so that a binder's term mostly reads it.
const Writer::Symbol* Writer::find(const Words& fact, Letters& letters) {
  std::vector<std::pair<const Symbol*, const Words*>> found;
  for (auto symbol = symbols_.begin(); symbol != symbols_.end(); ++symbol) {
    for (const Words& known : symbol->facts) {
      if (symbol->needs > mode_ || !matches(fact, known)) continue;
      const auto hides = [&](const Symbol& later) { return later.name == symbol->name; };
      if (symbol->name.empty() || std::none_of(symbol + 1, symbols_.end(), hides))
        found.emplace_back(&*symbol, &known);
    }
  }
  if (found.empty()) return nullptr;
  const auto [symbol, known] = random_.one_in(3) ? found.back() : random_.among(found);
  learn(fact, *known, letters);
  return symbol;
}

}  // namespace pagoda::differential
