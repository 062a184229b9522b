#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "evidence/dependence.hpp"
#include "report/answers.hpp"
#include "report/report.hpp"
#include "report/sample.hpp"
#include "report/storyboard.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace pagoda::report {
namespace {

constexpr size_t verdict_column = 9;
constexpr size_t widest_name = 28;
constexpr size_t detail_indent = 6;

Ink ink_of(const evidence::ClaimResult& result, evidence::Standing standing) {
  if (result.skipped) return Ink::faint;
  if (standing == evidence::Standing::opposite) return Ink::bad;
  if (result.finding.verdict == model::Verdict::proved) return Ink::good;
  return result.finding.verdict == model::Verdict::refuted ? Ink::contrary : Ink::cautious;
}

std::string headline(const evidence::SpecResult& spec, const evidence::ClaimResult& result, size_t name_width,
                     const Style& style) {
  const model::Claim& claim = claim_of(spec, result);
  const evidence::Standing standing = standing_in(spec, result);
  const Ink ink = ink_of(result, standing);
  const char* mark = standing == evidence::Standing::met      ? " "
                     : standing == evidence::Standing::weaker ? "?"
                                                              : "✗";
  const std::string method = joined({result.finding.method, result.discovered ? "discovered" : ""}, ", ");
  return fmt::format("{} {}{}  {}", paint(style, ink, mark),
                     pad_right(paint(style, ink, verdict_of(result)), verdict_column),
                     pad_right(paint(style, Ink::bold, claim.name), name_width),
                     joined({printable(scope_of(claim, result)),
                             paint(style, Ink::faint, method.empty() ? "" : "(" + method + ")")},
                            " "));
}

void write_trace(Page& page, const evidence::SpecResult& spec, const model::Claim& claim,
                 const evidence::Trace& trace, std::string_view title) {
  const Lines lines =
      trace_lines(spec.spec, trace, quantities_of(*spec.spec, claim), page.within(detail_indent + 2));
  if (lines.empty()) return;
  page.paragraph(detail_indent, std::string(title) + ":");
  page.lines(detail_indent + 2, lines);
}

// Empty unless the claim is about a weighted board.
Lines weight_lines(const evidence::SpecResult& spec, const evidence::ClaimResult& result,
                   const Style& style) {
  const std::optional<Weighting> weighting = weighting_of(spec, claim_of(spec, result));
  if (!weighting) return {};
  Lines lines = wrapped(weighting->caption + ":", style.width);
  for (const std::string& line : grid_lines(weighting->grid, style)) lines.push_back("  " + line);
  return lines;
}

void write_parts(Page& page, const evidence::ClaimResult& result) {
  for (const evidence::PartResult& part : result.parts) {
    const evidence::ClaimResult* found = part.find();
    if (found == nullptr) continue;
    const bool is_told = result.finding.verdict == model::Verdict::refuted;  // by the reason
    if (is_told && found->hints.empty()) continue;
    const evidence::Finding& finding = found->finding;
    const std::string how = finding.verdict == model::Verdict::proved ? " (" + finding.method + ")" : "";
    page.paragraph(detail_indent, part.meaning, fmt::format("Part, {}{}:", verdict_of(*found), how),
                   Ink::faint);
    if (!is_decided(finding)) page.paragraph(detail_indent + 2, finding.reason);
    if (!found->hints.empty())
      page.paragraph(detail_indent + 2, found->hints, "Discovered hints:", Ink::faint);
    for (const std::string& line : split_lines(part.result.declarations))
      page.line(detail_indent + 2, printable(line));
  }
}

void write_details(Page& page, const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  const model::Claim& claim = claim_of(spec, result);
  const evidence::Finding& finding = result.finding;
  const evidence::Standing standing = standing_in(spec, result);
  if (standing != evidence::Standing::met && claim.span.source) {
    page.paragraph(detail_indent, statement_of(claim), claim.span.location() + ":", Ink::plain);
  } else if (page.style().explain) {
    page.paragraph(detail_indent, statement_of(claim), "Claim:");
  }
  write_answer(page, detail_indent, spec, result);
  if (!finding.reason.empty()) {
    page.paragraph(detail_indent, finding.reason, reason_label(finding), ink_of(result, standing));
  }
  if (!result.hints.empty()) page.paragraph(detail_indent, result.hints, "Discovered hints:");
  write_parts(page, result);
  const Lines solution =
      page.style().solution ? page.style().solution(spec, result, page.within(detail_indent)) : Lines();
  if (solution.size() > 1) page.line(0, "");
  for (const std::string& line : solution) page.line(line.empty() ? 0 : detail_indent, line);
  if (result.discovered && !finding.trace && solution.empty()) {
    page.lines(detail_indent, weight_lines(spec, result, page.within(detail_indent)));
  }
  for (const std::string& line : outside_solver_lines(finding)) page.paragraph(detail_indent, line);
  const bool is_about_no_state = claim.lemma && claim.form == model::Form::initially;
  if (finding.trace && !is_about_no_state && solution.empty())
    write_trace(page, spec, claim, *finding.trace, trace_title(*spec.spec, claim, finding));
  page.paragraph(detail_indent, counterplay_text(*spec.spec, finding));
  for (const evidence::Note& note : finding.notes) {
    const NoteWords words = words_for(note.kind);
    page.paragraph(detail_indent, note.message, words.label, words.ink);
    if (note.trace) write_trace(page, spec, claim, *note.trace, words.trace_title);
  }
  write_table(page, detail_indent, result);
}

// Line by line, since the caret must stay under its column.
void write_diagnostic(Page& page, const Diagnostic& diagnostic, std::string_view severity, Ink ink) {
  for (std::string line : split_lines(diagnostic.render(severity))) {
    if (line.ends_with('\r')) line.pop_back();
    page.line(0, paint(page.style(), std::exchange(ink, Ink::plain), line));
  }
}

void write_verbatim(Page& page, size_t indent, std::string_view text) {
  for (const std::string& line : split_lines(text)) page.line(indent, printable(line));
}

}  // namespace

std::string claims_text(const evidence::SpecResult& result, const Style& style) {
  if (!result.spec) return "";
  Page page(style);
  page.line(0, fmt::format("{} ({})", paint(style, Ink::bold, result.spec->name), printable(result.file)));
  size_t name_width = 0;
  for (const evidence::ClaimResult& claim : result.claims) {
    name_width = std::clamp(width_of(claim_of(result, claim).name), name_width, widest_name);
  }
  for (const evidence::ClaimResult& claim : result.claims) {
    page.line(0, headline(result, claim, name_width, style));
    if (!claim.skipped) write_details(page, result, claim);
    if (style.explain) page.line(0, "");
  }
  if (!result.declarations.empty()) {
    page.line(2, "Discovered, and ready to paste into the spec:");
    write_verbatim(page, detail_indent, result.declarations);
  }
  for (const std::string& problem : result.certificate_problems) {
    page.paragraph(0, problem, "✗ certificate:", Ink::bad);
  }
  for (const Diagnostic& warning : result.warnings) write_diagnostic(page, warning, "warning", Ink::cautious);
  page.line(0, "");
  return page.text();
}

std::string error_text(const Diagnostic& error, const Style& style) {
  Page page(style);
  write_diagnostic(page, error, "error", Ink::bad);
  return page.text();
}

std::string errors_text(const evidence::SpecResult& result, const Style& style) {
  std::string text;
  for (const Diagnostic& error : result.errors) text += error_text(error, style);
  Page page(style);
  for (const std::string& fault : result.internal_faults) {
    page.paragraph(0, fault, result.file + ": fault in pagoda itself:", Ink::bad);
  }
  if (!result.cut_short.empty())
    page.paragraph(0, result.cut_short, result.file + ": not finished:", Ink::cautious);
  return text + page.text();
}

std::string summary_text(const Results& results, const Style& style) {
  Page page(style);
  auto worst = evidence::Standing::met;
  for (const evidence::SpecResult& spec : results) {
    const evidence::Standing standing = evidence::standing_of(spec);
    worst = std::max(worst, standing);
    if (results.size() == 1 || standing == evidence::Standing::met) continue;
    Lines names;
    for (const evidence::ClaimResult& result : spec.claims) {
      if (standing_in(spec, result) == evidence::Standing::met) continue;
      names.push_back(fmt::format("{} is {}", claim_of(spec, result).name, verdict_of(result)));
    }
    page.paragraph(0, names.empty() ? outcome_of({spec}) : joined(names, ", "), spec.file + ":");
  }
  const Ink ink = worst == evidence::Standing::met      ? Ink::good
                  : worst == evidence::Standing::weaker ? Ink::cautious
                                                        : Ink::bad;
  page.line(0, fmt::format("{}. {}.", tally_of(results), paint(style, ink, outcome_of(results))));
  return page.text();
}

std::string discovered_text(const evidence::SpecResult& result, const Style& style) {
  if (!result.spec) return "";
  Page page(style);
  const auto comment = [&](const std::string& text) { page.line(0, paint(style, Ink::faint, "# " + text)); };
  if (!result.cut_short.empty()) comment("There may be more to find: " + result.cut_short + ".");
  if (std::ranges::none_of(result.claims, &evidence::ClaimResult::discovered)) {
    comment(fmt::format("{}: nothing was found that could be proved.", result.spec->name));
    if (!result.declarations.empty()) write_verbatim(page, 0, result.declarations);
    return page.text();
  }
  comment(fmt::format("What the rules of {} imply, ready to paste into {}.", result.spec->name, result.file));
  write_verbatim(page, 0, result.declarations);
  page.line(0, "");
  for (const evidence::ClaimResult& claim : result.claims) {
    if (!claim.discovered) continue;
    comment(sentence_of(claim_of(result, claim), claim));
    for (const std::string& line : weight_lines(result, claim, {})) comment("  " + line);
  }
  return page.text();
}

std::string rates_text(const std::vector<evidence::SearchRate>& rates) {
  std::string text;
  for (const evidence::SearchRate& rate : rates) {
    text += fmt::format("    {}: {} states in {:.3f} s, {:.0f} a second{}\n", rate.engine, rate.states,
                        rate.seconds, static_cast<double>(rate.states) / std::max(rate.seconds, 1e-6),
                        rate.why_interpreted.empty() ? "" : " (" + printable(rate.why_interpreted) + ")");
  }
  return text;
}

std::string effort_text(const evidence::SpecResult& result) {
  std::string text;
  for (const evidence::ClaimResult& claim : result.claims) {
    if (claim.effort.methods.empty()) continue;
    text += fmt::format("{}: {}\n", printable(result.file), claim_of(result, claim).name);
    for (const evidence::Effort::Method& method : claim.effort.methods) {
      text += fmt::format("    {:<10} {:>10.0f} work {:>7.3f} s  {}\n", method.name, method.work,
                          method.seconds, printable(method.ending));
    }
    text += rates_text(claim.effort.searches);
  }
  return text;
}

}  // namespace pagoda::report
