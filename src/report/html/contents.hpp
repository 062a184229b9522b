#pragma once

#include <map>
#include <optional>
#include <set>

#include "evidence/results.hpp"
#include "report/html/document.hpp"

namespace pagoda::report::html {

// The summary at the top of a page: links to each spec's claims, by verdict. contents.js adds the filter.
class Contents {
 public:
  Contents(const Element& parent, const std::string& tally, bool names_specs);

  // These two give the element an id. A spec comes before its claims.
  void list_spec(const evidence::SpecResult& spec, const Element& section);
  void list_claim(const evidence::SpecResult& spec, const evidence::ClaimResult& result, const Element& card);
  // The id for the claim's game.
  std::string list_game(const evidence::SpecResult& spec, const evidence::ClaimResult& result);

 private:
  std::string fresh_id(const std::string& wanted);
  Element row(const std::string& heading);  // its list

  Element nav_;
  bool names_specs_;
  std::optional<Element> entry_;         // of the spec at hand
  std::map<std::string, Element> rows_;  // likewise
  std::set<std::string> ids_;
};

}  // namespace pagoda::report::html
