#include <fmt/core.h>

#include <cctype>

#include "report/json.hpp"
#include "report/problems.hpp"
#include "report/report.hpp"

namespace pagoda::report {
namespace {

constexpr auto first_rule = Entry::Kind::warning;
constexpr auto last_rule = Entry::Kind::internal_fault;

std::string uri_of(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(byte) || std::string_view("/-._~").find(letter) != std::string_view::npos;
    uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json location_json(const std::string& file, const Span& span) {
  Json region{{"startLine", 1}};
  if (span.source) {
    const Span end{span.source, span.end, span.end};
    region = {{"startLine", span.line()},
              {"startColumn", span.column()},
              {"endLine", end.line()},
              {"endColumn", end.column()}};
  }
  const Json artifact{{"uri", uri_of(span.source ? span.source->path : file)}};
  return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", std::move(region)}}}};
}

// In a SARIF message, braces mark placeholders unless they are doubled.
std::string message_of(const Entry& entry) {
  std::string text;
  for (const char letter : entry.message) text.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return text;
}

Json result_json(const std::string& file, const Entry& entry) {
  return {{"ruleId", words_for(entry.kind).id},
          {"ruleIndex", static_cast<int>(entry.kind) - static_cast<int>(first_rule)},
          {"level", entry.kind <= Entry::Kind::weaker ? "warning" : "error"},
          {"message", {{"text", message_of(entry)}}},
          {"locations", Json::array({location_json(file, entry.span)})}};
}

}  // namespace

std::string sarif_json(const Results& results, std::string_view pagoda_version) {
  Json rules = Json::array();
  for (int kind = static_cast<int>(first_rule); kind <= static_cast<int>(last_rule); ++kind) {
    const EntryWords words = words_for(static_cast<Entry::Kind>(kind));
    rules.push_back({{"id", words.id}, {"shortDescription", {{"text", words.meaning}}}});
  }
  Json found = Json::array();
  for (const evidence::SpecResult& spec : results) {
    for (const Entry& entry : entries_of(spec)) {
      if (entry.kind >= first_rule) found.push_back(result_json(spec.file, entry));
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
