#include <doctest/doctest.h>

#include <map>
#include <random>

#include "certificate/format.hpp"
#include "samples.hpp"

namespace pagoda::certificate {
namespace {

using model::Verdict;
using Pointer = Json::json_pointer;

struct Variant {
  std::string text;
  std::map<std::string, Verdict> truth;
  Json certificate;
};

Variant variant_of(const std::string& text) {
  const evidence::SpecResult result = checked(text);
  Variant variant{text, {}, parse_certificate(write(result))};
  for (const auto& each : result.claims)
    variant.truth[result.spec->claims[each.claim].name] = each.finding.verdict;
  return variant;
}

// The digests and the stored queries are no defence against a forger, so the test does without them.
void forge_for(Json& certificate, const model::Spec& spec) {
  certificate["written_by"] = "another release";
  certificate["game"] = spec.name;
  for (const model::Claim& claim : spec.claims) {
    if (!certificate["claims"].contains(claim.name) || !certificate["claims"][claim.name].is_object())
      continue;
    Json& entry = certificate["claims"][claim.name];
    entry["meaning"] = meaning_of(spec, claim, rests_on_windows(entry));
  }
}

void collect_places(const Json& json, const Pointer& place, std::vector<Pointer>& places) {
  if (!json.is_structured() || place.back() == "smtlib") return;
  for (const auto& [key, value] : json.items()) {
    places.push_back(place / key);
    collect_places(value, place / key, places);
  }
}

class Vandal {
 public:
  size_t below(size_t count) { return random_() % count; }

  void damage(Json& certificate, const std::string& claim) {
    const Pointer entry = Pointer("/claims") / claim;
    std::vector<Pointer> places;
    collect_places(certificate[entry], entry, places);
    const Pointer place = places[below(places.size())];
    Json& finding = certificate[entry]["finding"];
    const Json trivial = Json::parse(R"x([{"tactic": "smt", "smtlib": ["(assert false)", "(check-sat)"]}])x");
    switch (below(10)) {
      case 0: finding["verdict"] = finding["verdict"] == "proved" ? "refuted" : "proved"; break;
      case 1: finding["scope"] = "for all N"; break;
      case 2: finding["derivation"]["obligations"] = Json::array(); break;
      case 3: finding["derivation"]["obligations"][0]["proof"] = trivial; break;
      case 4: lean_on_all(certificate); break;
      case 5: finding = Json(any_entry(certificate)["finding"]); break;
      case 6: erase(certificate, place); break;
      case 7: certificate[place] = Json(certificate[places[below(places.size())]]); break;
      default:
        certificate[place] =
            Json::parse(R"(["0", "5", "-1", 0, 7, -1, 1e300, true, null, [], {}, "up", "step"])")[below(13)];
    }
  }

 private:
  Json& any_entry(Json& certificate) {
    return *std::next(certificate["claims"].begin(),
                      static_cast<ptrdiff_t>(below(certificate["claims"].size())));
  }

  // Puts the lemmas in a circle.
  void lean_on_all(Json& certificate) {
    for (Json& entry : certificate["claims"]) {
      if (!entry["finding"].contains("derivation") || below(3) == 0) continue;
      entry["finding"]["derivation"]["lemmas"] = {"even", "not_five"};
    }
  }

  static void erase(Json& certificate, const Pointer& place) {
    Json& parent = certificate[place.parent_pointer()];
    if (parent.is_array()) {
      parent.erase(std::stoul(place.back()));
    } else {
      parent.erase(place.back());
    }
  }

  std::mt19937 random_{2026};
};

}  // namespace

TEST_CASE("no damage to a certificate or its spec makes a false statement verify") {
  std::vector<Variant> variants;
  for (const std::string& text :
       {counter_spec, replaced(counter_spec, "stride = 2", "stride = 5"),
        replaced(counter_spec, "= 0\n", "= 1\n"), replaced(counter_spec, "x < 4 * N", "x < 4 * N + x"),
        heap_spec, replaced(heap_spec, "1..2", "1..3"), replaced(heap_spec, "= 6", "= 5")}) {
    variants.push_back(variant_of(text));
  }
  Vandal vandal;
  size_t rejected = 0;
  for (size_t round = 0; round < 600; ++round) {
    const Variant& target = variants[vandal.below(variants.size())];
    const Variant* origin = nullptr;
    do {
      origin = &variants[vandal.below(variants.size())];
    } while (origin->certificate["game"] != target.certificate["game"] && vandal.below(20) > 0);
    Json certificate = origin->certificate;
    const std::string claim =
        std::next(origin->truth.begin(), static_cast<ptrdiff_t>(vandal.below(origin->truth.size())))->first;
    vandal.damage(certificate, claim);
    const model::SpecPtr spec = elaborate::load_text(target.text);
    forge_for(certificate, *spec);
    std::string text = certificate.dump();
    if (round % 50 == 0) text.resize(vandal.below(text.size()));
    INFO(target.text, text);

    VerifyOptions options;
    options.claims = {claim};
    options.timeout = 5;
    const evidence::SpecResult result = verify(spec, {}, text, options);
    rejected += result.certificate_problems.empty() ? 0U : 1U;
    for (const evidence::ClaimResult& each : result.claims) {
      if (each.discovered || each.finding.verdict == Verdict::unknown ||
          each.finding.verdict == Verdict::checked)
        continue;
      REQUIRE(each.finding.verdict == target.truth.at(result.spec->claims[each.claim].name));
    }
  }
  CHECK(rejected > 300);
}

}  // namespace pagoda::certificate
