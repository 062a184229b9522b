#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "examples.hpp"
#include "report/problems.hpp"

namespace pagoda::report::examples {
namespace {

using nlohmann::json;

TEST_CASE("JSON has the promised keys, and writes a huge integer as a string") {
  const auto spec = elaborate::load_text(
      "game Big\nparam K in 1..2\nvar n: int = 2^53\nvar row[0..1]: bool = false\nmove up { n += 1 }\nclaim "
      "c: invariant n");
  const json report =
      json::parse(results_json({result(spec, model::Verdict::refuted, play(spec, {"up"}, {2}))}));
  CHECK(report["schema"] == 1);
  CHECK(report["specs"][0]["game"] == "Big");
  CHECK(report["specs"][0]["errors"] == json::array());
  const json& claim = report["specs"][0]["claims"][0];
  CHECK(claim["verdict"] == "refuted");
  CHECK(claim["expected"] == "proved");
  CHECK(claim["trace"] == json::parse(R"({"params": {"K": 2}, "steps": [
    {"move": null, "state": {"n": 9007199254740992, "row": [false, false]}},
    {"move": "up", "state": {"n": "9007199254740993", "row": [false, false]}}]})"));
}

TEST_CASE("a spec that did not load is reported in every format") {
  evidence::SpecResult broken;
  broken.file = "not\xffutf8.pgd";
  broken.errors.push_back({{}, "cannot read it"});
  CHECK(json::parse(results_json({broken}))["specs"][0]["errors"][0]["message"] == "cannot read it");
  CHECK(json::parse(sarif_json({broken}, "1"))["runs"][0]["results"][0]["ruleId"] == "bad-spec");
  CHECK(has(junit_xml({broken}), "errors=\"1\""));
  CHECK(has(results_html({broken}), "cannot read it"));
}

TEST_CASE("JUnit counts a claim that misses its expectation as a failure") {
  evidence::SpecResult passing = lamps();
  passing.claims[0].finding.verdict = model::Verdict::proved;
  pugi::xml_document xml;
  REQUIRE(xml.load_string(junit_xml({lamps("#", "<a & \"b\">\x01.pgd"), passing}).c_str()));
  const pugi::xml_node root = xml.child("testsuites");
  CHECK(root.attribute("tests").as_int() == 2);
  CHECK(root.attribute("failures").as_int() == 1);
  const pugi::xml_node test = root.child("testsuite").child("testcase");
  CHECK(std::string(test.attribute("classname").value()) == "<a & \"b\">\\u0001.pgd");
  CHECK(has(test.child("failure").text().get(), "light(2, 0)"));
}

TEST_CASE("SARIF locates a result at its claim") {
  const json sarif = json::parse(sarif_json({lamps("#", "my specs/lamps.pgd")}, "1.2.3"));
  CHECK(sarif["version"] == "2.1.0");
  const json& run = sarif["runs"][0];
  REQUIRE(run["results"].size() == 1);
  const json& found = run["results"][0];
  CHECK(run["tool"]["driver"]["rules"][found["ruleIndex"].get<size_t>()]["id"] == found["ruleId"]);
  CHECK(found["level"] == "error");
  CHECK(found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20specs/lamps.pgd");
  CHECK(found["locations"][0]["physicalLocation"]["region"]["startLine"] == 6);
}

TEST_CASE("SARIF has all that GitHub requires, even of a spec that did not load") {
  evidence::SpecResult broken;
  broken.file = "specs/../lib/broken.pgd";
  broken.errors.push_back({{}, "cannot read it"});
  const json run = json::parse(sarif_json({lamps(), broken}, "1.2.3"))["runs"][0];
  for (const json& rule : run["tool"]["driver"]["rules"]) {
    for (const char* part : {"shortDescription", "fullDescription", "help"}) {
      const std::string text = rule.at(part).at("text");
      CHECK((!text.empty() && text.size() <= 1000));
    }
  }
  REQUIRE(run["results"].size() == 2);
  for (const json& found : run["results"]) {
    CHECK(found.at("partialFingerprints").contains("primaryLocationLineHash"));
    for (const char* part : {"startLine", "startColumn", "endLine", "endColumn"})
      CHECK(found["locations"][0]["physicalLocation"]["region"].at(part) >= 1);
  }
  CHECK(run["results"][1]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "lib/broken.pgd");
}

TEST_CASE("a line's fingerprint is GitHub's, and outlasts changes of layout and of earlier lines") {
  CHECK(line_hashes("") == std::vector<std::string>{"c129715d7a2bc9a3:1"});
  CHECK(line_hashes(" a\nb\n  \t\tc\n d").at(1) == "54703d4cd895b18:1");
  CHECK(line_hashes("new\r\na\r\nb \r\nc\r\nd").at(2) == "54703d4cd895b18:1");
}

}  // namespace
}  // namespace pagoda::report::examples
