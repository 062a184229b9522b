#include "differential/generate/families.hpp"

#include <cctype>
#include <sstream>
#include <stdexcept>

namespace pagoda::differential {
namespace {

constexpr size_t deepest_free_choice = 7;

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream in(text);
  std::vector<std::string> words;
  for (std::string word; in >> word;) words.push_back(word);
  return words;
}

size_t total_weight(const std::vector<Alternative>& alternatives) {
  size_t total = 0;
  for (const Alternative& each : alternatives) total += each.weight;
  return total;
}

void merge(Productions& into, const Productions& from) {
  for (const auto& [name, alternatives] : from)
    into[name].insert(into[name].end(), alternatives.begin(), alternatives.end());
}

}  // namespace

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::map<std::string, Productions> read_families(const std::string& text) {
  std::map<std::string, Productions> shared;
  std::map<std::string, Productions> families;
  Productions* section = &shared["common"];
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) {
    if (line.empty() || line[0] == '#') continue;
    if (line[0] == '[') {
      const std::vector<std::string> words = words_of(line.substr(1, line.size() - 2));
      section = words[0] == "family" ? &(families[words[1]] = shared["common"]) : &shared[words[0]];
      for (size_t used = 3; used < words.size(); ++used) merge(*section, shared.at(words[used]));
      continue;
    }
    const size_t colon = line.find(':');
    const std::vector<std::string> head = words_of(line.substr(0, colon));
    const std::string body = colon + 2 < line.size() ? line.substr(colon + 2) : "";
    (*section)[head[0]].push_back(
        {head.size() > 1 ? std::stoul(head[1]) : 1, replace_all(body, " \\n ", "\n")});
  }
  return families;
}

std::string FamilyWriter::write(const std::string& name) {
  std::erase_if(remembered_,
                [&](const auto& each) { return name == "rules" || !each.first.ends_with("_0"); });
  return choose(name, 0);
}

std::string FamilyWriter::choose(const std::string& name, size_t depth) {
  const auto found = productions_.find(name);
  if (found == productions_.end()) throw std::runtime_error("the grammar has no `" + name + "`");
  size_t ticket = depth > deepest_free_choice && found->second[0].text.find('$') != std::string::npos
                      ? 0
                      : random_.below(total_weight(found->second));
  size_t chosen = 0;
  for (; ticket >= found->second[chosen].weight; ++chosen) ticket -= found->second[chosen].weight;
  const std::string text = found->second[chosen].text;
  return expand(text, depth + 1);
}

std::string FamilyWriter::expand(const std::string& text, size_t depth) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    if (text[at] != '$') {
      result += text[at++];
    } else if (text[at + 1] == '{') {
      const size_t end = text.find('}', at);
      result += with_additions(text.substr(at + 2, end - at - 2), depth);
      at = end + 1;
    } else {
      const size_t begin = ++at;
      while (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_') ++at;
      result += reference(text.substr(begin, at - begin), depth);
    }
  }
  return result;
}

std::string FamilyWriter::reference(const std::string& name, size_t depth) {
  if (std::isdigit(static_cast<unsigned char>(name.back())) == 0) return choose(name, depth);
  if (!remembered_.contains(name)) remembered_[name] = choose(name.substr(0, name.rfind('_')), depth);
  return remembered_[name];
}

std::string FamilyWriter::with_additions(const std::string& request, size_t depth) {
  const std::vector<std::string> words = words_of(request);
  std::vector<std::string> extended;
  for (size_t i = 1; i < words.size(); ++i) {
    const size_t sign = words[i].find('=');
    std::vector<Alternative>& alternatives = productions_[extended.emplace_back(words[i].substr(0, sign))];
    alternatives.push_back({total_weight(alternatives), words[i].substr(sign + 1)});
  }
  std::string result = choose(words[0], depth);
  for (const std::string& name : extended) productions_[name].pop_back();
  return result;
}

}  // namespace pagoda::differential
