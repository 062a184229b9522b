// A document's errors, and the verdicts of its last check.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include "lsp/features.hpp"

namespace pagoda::lsp {
namespace {

enum class Severity { error = 1, warning, information };

Json diagnostic(const Span& span, Severity severity, const std::string& message) {
  return {{"range", range_of(span)}, {"severity", severity}, {"source", "pagoda"}, {"message", message}};
}

std::string with_help(const std::string& message, const std::string& help) {
  return help.empty() ? message : message + "\nhelp: " + help;
}

// The text of this document that leads to another file.
Span leading_to(const Analysis& analysis, const Source& file) {
  Span span;
  for (const auto& [name, source] : analysis.outline.files) {
    if (analysis.holds(name.span)) span = name.span;
    if (source->path == file.path) break;
  }
  return span;
}

Json error_json(Workspace& workspace, const Analysis& analysis, const Diagnostic& error) {
  const std::string message = with_help(error.message, error.help);
  if (!error.span.source || error.span.source->path == analysis.source->path)
    return diagnostic(error.span, Severity::error, message);
  Json json = diagnostic(leading_to(analysis, *error.span.source), Severity::error,
                         fmt::format("in {}: {}", error.span.location(), message));
  json["relatedInformation"].push_back(
      {{"location", workspace.location_of(error.span)}, {"message", error.message}});
  return json;
}

// `check` gives a line and a column in code points. The span runs from there to the end of the line.
Span span_in_report(const Analysis& analysis, const Json& entry) {
  if (entry.value("file", "") != analysis.source->path) return {};
  const std::string& text = analysis.source->text;
  size_t begin = offset_of(text, {{"line", entry.value("line", 1) - 1}, {"character", 0}});
  for (int column = entry.value("column", 1); column > 1 && begin < text.size(); --column) {
    ++begin;
    while (begin < text.size() && (static_cast<unsigned char>(text[begin]) & 0xC0U) == 0x80U) ++begin;
  }
  return {analysis.source, begin, std::min(text.find_first_of("\r\n", begin), text.size())};
}

std::string play_text(const Json& trace) {
  constexpr size_t kMostMoves = 30;
  std::vector<std::string> settings;
  for (const auto& [name, value] : trace.at("params").items())
    settings.push_back(name + " = " + value.dump());
  std::vector<std::string> moves;
  for (const Json& step : trace.at("steps")) {
    if (step.at("move").is_string()) {
      moves.push_back(step["move"]);
      continue;
    }
    for (const auto& [name, value] : step.at("state").items()) {
      if (value.is_primitive())
        settings.push_back(name + " = " + (value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
  if (moves.size() > kMostMoves) {
    moves.resize(kMostMoves);
    moves.emplace_back("...");
  }
  return (settings.empty() ? "" : fmt::format("\nStart: {}", fmt::join(settings, ", "))) +
         (moves.empty() ? "" : fmt::format("\nPlay: {}", fmt::join(moves, ", ")));
}

void add_verdicts(const Document& document, Json& list) {
  const Analysis& analysis = document.analysis;
  const Json& report = document.verdicts;
  const Span game =
      analysis.outline.declarations.empty() ? Span() : analysis.outline.declarations[0].name.span;
  for (const Json& claim : report.value("claims", Json::array())) {
    const std::string name = claim.at("name");
    const std::string verdict = claim.at("verdict");
    const bool is_met = claim.value("met", false);
    const syntax::Declaration* written = analysis.claim_named(name);
    if (claim.value("discovered", false) || (written == nullptr && is_met)) continue;
    const bool is_opposite = verdict == "refuted" || (verdict == "proved" && !is_met);
    const Severity severity = is_met        ? Severity::information
                              : is_opposite ? Severity::error
                                            : Severity::warning;
    list.push_back(written != nullptr ? diagnostic(written->name.span, severity, verdict_text(claim))
                                      : diagnostic(game, severity, name + " is " + verdict_text(claim)));
    list.back()["code"] = verdict;
  }
  for (const auto& [key, severity] :
       {std::pair("errors", Severity::error), std::pair("warnings", Severity::warning)}) {
    for (const Json& entry : report.value(key, Json::array()))
      list.push_back(diagnostic(span_in_report(analysis, entry), severity,
                                with_help(entry.at("message"), entry.value("help", ""))));
  }
  if (report.contains("cut_short"))
    list.push_back(
        diagnostic(game, Severity::warning, "the check did not finish: " + report.value("cut_short", "")));
  for (const Json& fault : report.value("internal_faults", Json::array()))
    list.push_back(
        diagnostic(game, Severity::error, "pagoda itself is at fault: " + fault.get<std::string>()));
}

}  // namespace

std::string verdict_text(const Json& claim) {
  std::string text = claim.at("verdict");
  if (!claim.value("met", false)) text += ", but expected " + claim.value("expected", "");
  if (claim.value("met", false) && claim["verdict"] == "refuted") text += ", as expected";
  if (const std::string scope = claim.value("scope", ""); !scope.empty()) text += " (" + scope + ")";
  if (claim.contains("answer")) text += "\nAnswer: " + claim.value("answer", "");
  if (claim.contains("reason")) text += "\n" + claim.value("reason", "");
  if (claim.contains("trace")) text += play_text(claim["trace"]);
  if (claim.contains("hints")) text += "\nDiscovered hints: " + claim.value("hints", "");
  return text;
}

Json diagnostics(Workspace& workspace, const Document& document) {
  Json list = Json::array();
  for (const Diagnostic& error : document.analysis.draft.errors)
    list.push_back(error_json(workspace, document.analysis, error));
  if (document.verdicts.is_object()) add_verdicts(document, list);
  return list;
}

}  // namespace pagoda::lsp
