#include <doctest/doctest.h>

#include "certificate/folder.hpp"
#include "certificate/format.hpp"
#include "check/audit.hpp"
#include "check/inputs.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace pagoda::certificate {
namespace {

// A copy of what a release wrote for one spec.
class Released {
 public:
  Released(const std::string& release, std::string name) : name_(std::move(name)) {
    for (const auto& entry : std::filesystem::directory_iterator("tests/released/" + release)) {
      if (entry.path().stem().string().starts_with(name_))
        std::filesystem::copy(entry.path(), scratch_ / entry.path().filename());
    }
  }

  void edit_spec(const std::string& from, const std::string& to) const {
    scratch_.write(name_ + ".pgd", replaced(scratch_.read(name_ + ".pgd"), from, to));
  }
  void edit_finding(const std::string& claim, const std::string& place, const Json& value) const {
    Json certificate = Json::parse(text());
    certificate["claims"][claim]["finding"][Json::json_pointer(place)] = value;
    scratch_.write(name_ + ".json", certificate.dump(1));
  }
  std::string text() const { return scratch_.read(name_ + ".json"); }

  evidence::SpecResult verify() const { return folder().verify(spec(), settings(), options); }
  std::string rewrite() const {
    std::string notices;
    for (const Diagnostic& notice : folder().rewrite(spec(), settings(), options)) notices += notice.message;
    return notices;
  }

  VerifyOptions options = check::verify_options({});
  std::vector<std::string> set;

 private:
  model::SpecPtr spec() const { return elaborate::load_file(scratch_ / (name_ + ".pgd")); }
  model::Settings settings() const { return check::parse_settings(*spec(), set); }
  Folder folder() const { return {scratch_ / "", {scratch_ / (name_ + ".pgd")}}; }

  testing::Scratch scratch_;
  std::string name_;
};

bool has_words(const std::string& text, const std::string& words) {
  return text.find(words) != std::string::npos;
}

void require_migrated(const Released& old, const std::string& notice) {
  const evidence::SpecResult before = old.verify();
  CHECK(standing_of(before) == evidence::Standing::met);
  REQUIRE(before.warnings.size() == 1);
  CHECK(has_words(before.warnings[0].message, notice));
  CHECK(has_words(old.rewrite(), "and rewritten"));
  const evidence::SpecResult after = old.verify();
  CHECK(standing_of(after) == evidence::Standing::met);
  CHECK(after.warnings.empty());
  CHECK(old.rewrite().empty());
}

}  // namespace

TEST_CASE("what a release wrote is migrated, and can be rewritten") {
  for (const char* name : {"collatz", "collections", "counter", "faulty", "heap", "transfer"}) {
    CAPTURE(name);
    Released old("0.1.1", name);
    old.options.prove_again = nullptr;
    require_migrated(old, "is migrated");
  }
  require_migrated(Released("0.1.0", "faulting_parts"), "derived again");
}

TEST_CASE("proofs of a release whose goals or tactics have changed still verify") {
  for (const char* name :
       {"circle_of_signs", "collections", "counter", "heap", "inversions", "transfer", "words"}) {
    CAPTURE(name);
    require_migrated(Released("0.1.2", name), "");
  }
}

TEST_CASE("only the certificate for the run's --set is rewritten") {
  Released old("0.1.1", "counter");
  const std::string general = old.text();
  old.set = {"N=2"};
  require_migrated(old, "is migrated");
  CHECK(old.text() == general);
}

TEST_CASE("evidence of another release that no longer fits is derived again") {
  const Released old("0.1.1", "counter");
  SUBCASE("a tactic is gone") {
    old.edit_finding("not_five", "/derivation/obligations/0/proof/0/tactic", "gone@1");
  }
  SUBCASE("a rule is gone") { old.edit_finding("not_five", "/derivation/rule", "gone@1"); }
  SUBCASE("a play does not replay") { old.edit_finding("small", "/trace/steps/1/cells/x", "3"); }
  require_migrated(old, "derived again");
}

TEST_CASE("a search of another release may meet other states") {
  const Released old("0.1.1", "heap");
  old.edit_finding("seven", "/searched/0/digest", "0");
  require_migrated(old, "is migrated");
}

TEST_CASE("a certificate of this release is checked with no search for a proof") {
  const Released old("0.1.1", "counter");
  old.rewrite();
  old.edit_finding("not_five", "/derivation/rule", "gone");
  CHECK(standing_of(old.verify()) == evidence::Standing::opposite);
}

TEST_CASE("a certificate that is stale or false is rejected, and not rewritten") {
  const Released old("0.1.1", "counter");
  SUBCASE("the rules have changed, and the claims still hold") {
    old.edit_spec("x += stride", "x += 0 + stride");
  }
  SUBCASE("a claim has changed") { old.edit_spec("x == 5", "x == 7"); }
  SUBCASE("a verdict is false") { old.edit_finding("even", "/verdict", "refuted"); }
  const std::string text = old.text();
  CHECK(standing_of(old.verify()) == evidence::Standing::opposite);
  CHECK(has_words(old.rewrite(), "not rewritten"));
  CHECK(old.text() == text);
}

TEST_CASE("a certificate is not rewritten if it would show less") {
  Released old("0.1.1", "heap");
  SUBCASE("a claim has left the spec") { old.edit_spec("claim seven", "# claim seven"); }
  SUBCASE("a search would stand in for a proof") {
    old.edit_finding("cold", "/derivation/rule", "gone@1");
    old.options.prove_again = nullptr;
  }
  const std::string text = old.text();
  CHECK(standing_of(old.verify()) == evidence::Standing::met);
  CHECK(has_words(old.rewrite(), "not rewritten"));
  CHECK(old.text() == text);
}

}  // namespace pagoda::certificate
