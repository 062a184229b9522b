#include "certificate/discoveries.hpp"

#include <algorithm>
#include <set>

#include "elaborate/load.hpp"
#include "syntax/token.hpp"

namespace pagoda::certificate {
namespace {

using Declared = std::set<std::pair<std::string, std::string>>;  // a reserved word, and the name after it

// No spec can write a name with a dot in it.
template <class Named>
void hide(std::vector<Named>& list, const Declared& declared, std::initializer_list<const char*> words) {
  for (Named& each : list) {
    const auto is_taken = [&](const char* word) { return declared.contains({word, each.name}); };
    if (std::ranges::any_of(words, is_taken)) each.name += ".own";
  }
}

model::SpecPtr with_room_for(const std::string& text, const model::Spec& spec) {
  const std::vector<syntax::Token> tokens = syntax::tokenize(syntax::make_source("discovered", text));
  Declared declared;
  for (size_t i = 1; i < tokens.size(); ++i) declared.emplace(tokens[i - 1].text, tokens[i].text);
  declared.erase({"claim", spec.claims[0].name});
  auto roomy = std::make_shared<model::Spec>(spec);
  hide(roomy->constants, declared, {"const", "def"});
  hide(roomy->definitions, declared, {"const", "def"});
  hide(roomy->strategies, declared, {"strategy"});
  hide(roomy->claims, declared, {"claim"});
  return roomy;
}

}  // namespace

model::SpecPtr with_discoveries(const model::SpecPtr& spec, const Json& certificate) {
  const std::string text = text_from(certificate.value("discovered", Json::array()));
  model::SpecPtr extended = text.empty() ? spec : elaborate::extend(with_room_for(text, *spec), text);
  const Json& entries = certificate.at("claims");
  for (size_t claim = 0; claim < extended->claims.size(); ++claim) {
    const std::string name = extended->claims[claim].name;
    if (entries.contains(name) && entries[name].contains("hints"))
      extended = elaborate::with_hints(extended, claim, entries[name]["hints"].get<std::string>());
  }
  return extended;
}

}  // namespace pagoda::certificate
