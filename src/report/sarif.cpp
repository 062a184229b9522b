#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <map>

#include "report/json.hpp"
#include "report/line_hashes.hpp"
#include "report/problems.hpp"
#include "report/report.hpp"

namespace pagoda::report {
namespace {

constexpr auto first_rule = Entry::Kind::warning;
constexpr auto last_rule = Entry::Kind::internal_fault;

struct RuleHelp {
  std::string_view description;
  std::string_view remedy;
};

RuleHelp help_for(Entry::Kind kind) {
  switch (kind) {
    case Entry::Kind::warning:
      return {
          "A move or a condition never applied in the states that were searched, or something else in the "
          "run deserves a look. No verdict depends on it.",
          "Look for a slip in the guard or the condition, or widen the search window."};
    case Entry::Kind::weaker:
      return {
          "The claim is unknown, or was only checked within bounds, where its expectation asks for more.",
          "Add a lemma or a hint, raise --timeout, or write `expect checked` if a bounded search is enough."};
    case Entry::Kind::opposite:
      return {
          "The claim was refuted though it is expected to hold, or proved though it is expected to fail.",
          "Run `pagoda check --explain` on the spec to see the counterexample or the proof, then correct the "
          "claim, the rules or the `expect`."};
    case Entry::Kind::certificate:
      return {"The proofs folder has no certificate that shows this claim for the spec as it is now.",
              "Run `pagoda check` on the spec with the same --proofs and --set, and commit what it writes."};
    case Entry::Kind::bad_spec:
      return {"The spec cannot be read, breaks a rule of the language, or describes no game.",
              "Run `pagoda check` on the spec to see the place and the likely fix."};
    case Entry::Kind::passed:
    case Entry::Kind::skipped:
    case Entry::Kind::internal_fault: break;
  }
  return {"Pagoda met a fault of its own, such as its two engines disagreeing, so it gives no verdict.",
          "Report it to pagoda's developers, with the spec and the command."};
}

const char* level_of(Entry::Kind kind) { return kind <= Entry::Kind::weaker ? "warning" : "error"; }

Json rule_json(Entry::Kind kind) {
  const EntryWords words = words_for(kind);
  const RuleHelp help = help_for(kind);
  return {{"id", words.id},
          {"shortDescription", {{"text", words.meaning}}},
          {"fullDescription", {{"text", help.description}}},
          {"help", {{"text", help.remedy}, {"markdown", help.remedy}}},
          {"defaultConfiguration", {{"level", level_of(kind)}}}};
}

std::string uri_of(const std::string& file) {
  const std::string path = std::filesystem::path(file).lexically_normal();
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(byte) || std::string_view("/-._~").find(letter) != std::string_view::npos;
    uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// What has no place of its own is put at the start of its spec.
Span place_in(const evidence::SpecResult& spec, const Entry& entry) {
  if (entry.span.source) return entry.span;
  return {spec.spec ? spec.spec->source : std::make_shared<const Source>(Source{spec.file, ""})};
}

Json location_json(const Span& span) {
  const Span end{span.source, span.end, span.end};
  const Json region{{"startLine", span.line()},
                    {"startColumn", span.column()},
                    {"endLine", end.line()},
                    {"endColumn", end.column()}};
  const Json artifact{{"uri", uri_of(span.source->path)}};
  return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", region}}}};
}

// In a SARIF message, braces mark placeholders unless they are doubled.
std::string message_of(const Entry& entry) {
  std::string text;
  for (const char letter : entry.message) text.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return text;
}

Json result_json(const Entry& entry, const Span& place, const std::string& line_hash) {
  return {{"ruleId", words_for(entry.kind).id},
          {"ruleIndex", static_cast<int>(entry.kind) - static_cast<int>(first_rule)},
          {"level", level_of(entry.kind)},
          {"message", {{"text", message_of(entry)}}},
          {"locations", Json::array({location_json(place)})},
          {"partialFingerprints", {{"primaryLocationLineHash", line_hash}}}};
}

}  // namespace

std::string sarif_json(const Results& results, std::string_view pagoda_version) {
  Json rules = Json::array();
  for (int kind = static_cast<int>(first_rule); kind <= static_cast<int>(last_rule); ++kind)
    rules.push_back(rule_json(static_cast<Entry::Kind>(kind)));
  Json found = Json::array();
  std::map<std::shared_ptr<const Source>, std::vector<std::string>> hashes;
  for (const evidence::SpecResult& spec : results) {
    for (const Entry& entry : entries_of(spec)) {
      if (entry.kind < first_rule) continue;
      const Span place = place_in(spec, entry);
      std::vector<std::string>& lines = hashes[place.source];
      if (lines.empty()) lines = line_hashes(place.source->text);
      found.push_back(result_json(entry, place, lines.at(place.line() - 1)));
    }
  }
  const Json driver{{"name", "pagoda"}, {"version", pagoda_version}, {"rules", std::move(rules)}};
  const Json run{
      {"tool", {{"driver", driver}}}, {"columnKind", "unicodeCodePoints"}, {"results", std::move(found)}};
  return document({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}});
}

}  // namespace pagoda::report
