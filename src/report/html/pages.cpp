#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/describe.hpp"
#include "report/answers.hpp"
#include "report/html/document.hpp"
#include "report/html/figures.hpp"
#include "report/prose.hpp"
#include "report/sample.hpp"
#include "report/wording.hpp"

namespace pagoda::report {
namespace {

using html::Element;
using model::Verdict;

constexpr size_t most_frames = 300;
constexpr size_t most_table_side = 128;
constexpr size_t most_graph_states = 30;
constexpr size_t most_graph_arrows = 90;
constexpr size_t most_listed_starts = 50;

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

// By custom, a spec opens with the rules in words.
std::string opening_comment(const model::Spec& spec) {
  Lines words;
  for (std::string line : split_lines(spec.source->text)) {
    if (!line.starts_with('#')) break;
    if (line.ends_with('\r')) line.pop_back();
    words.push_back(line.substr(std::min(line.find_first_not_of("# "), line.size())));
  }
  return joined(words, " ");
}

Element add_header(const Element& body, const model::SpecPtr& spec, const std::string& file) {
  const Element section = body.add("section");
  section.add("h1", "", spec ? spec->name : file);
  if (!spec) return section;
  section.add("p", "lead").prose(opening_comment(*spec));
  const Element source = section.add("details", "source");
  source.add("summary", "", file);
  source.add("pre", "", spec->source->text);
  return section;
}

void add_trace(const Element& card, const model::SpecPtr& spec, const evidence::Trace& trace,
               Quantities quantities, const std::string& title) {
  card.figure("trace", html::trace_figure(storyboard_of(spec, trace, std::move(quantities), most_frames)),
              title + (trace.parameters.empty() ? "" : "," + with_parameters(*spec, trace.parameters)));
}

void add_sign_tables(const Element& card, const model::Instance& instance, const evidence::Solution& solution,
                     const std::string& caption) {
  for (const SignTable& table : sign_tables(instance, solution, most_table_side, most_table_side)) {
    card.figure("signs", html::signs_figure(*instance.spec, table),
                joined({caption, table.title, table.cropped ? "the part nearest to 0" : ""}, "; "));
  }
}

// The table that a `losing iff` claim describes, over the starts within the windows.
void add_claimed_table(const Element& card, const evidence::SpecResult& spec, const model::Claim& claim) {
  const std::vector<model::InstancePtr> instances = sample_instances(spec, claim);
  if (instances.empty() || instances[0]->cell_count > 2) return;
  evidence::Solution solution;
  try {
    model::Interpreter interpreter(instances[0], illustration_limit());
    interpreter.for_each_start([&](const model::State& start) {
      const bool lost = interpreter.holds(claim.subject, {&start, nullptr, &start});
      solution.positions.push_back(
          {start, lost ? model::Outcome::loss : model::Outcome::win, {}, {}, {}, true});
      return solution.positions.size() < most_table_side * most_table_side;
    });
  } catch (const std::runtime_error&) {
    return;
  }
  add_sign_tables(card, *instances[0], solution,
                  "Who wins, by this claim" + with_parameters(*spec.spec, instances[0]->parameters));
}

bool add_graph(const Element& parent, const model::InstancePtr& instance,
               const evidence::Solution* solution) {
  const html::Walk walk = html::walk_from_starts(instance, most_graph_states);
  if (!walk.complete || walk.states.size() < 3 || walk.arrows.size() > most_graph_arrows) return false;
  const Element fold = parent.add("details", "source");
  if (solution) fold.set("open", "");
  fold.add("summary", "", "The state graph" + with_parameters(*instance->spec, instance->parameters));
  fold.figure("graph", html::graph_figure(instance, walk, solution), "");
  return true;
}

void add_labelled(const Element& card, const std::string& label, const std::string& text) {
  const Element paragraph = card.add("p");
  paragraph.add("strong", "", label + " ");
  paragraph.prose(text);
}

void add_illustrations(const Element& card, const evidence::SpecResult& spec, const model::Claim& claim) {
  if (claim.form == Form::losing_iff && !claim.hole) add_claimed_table(card, spec, claim);
  const bool by_strategy = claim.strategy || (claim.hints.strategy && claim.form != Form::reachable);
  if (!by_strategy && !is_about_a_change(claim.form)) return;
  if (const auto play = sample_play(spec, claim)) {
    add_trace(card, spec.spec, *play, quantities_of(*spec.spec, claim),
              by_strategy ? "An example of the strategy, against random moves" : "An example of play");
  }
}

void add_answer(const Element& card, const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  const model::Claim& claim = claim_of(spec, result);
  if (!result.answer.empty()) {
    add_labelled(card, "Answer:", "`" + result.answer + "`");
    card.add("pre", "", declarations_for_answer(*spec.spec, claim) + claim_to_paste(claim, result.answer));
  }
  const std::vector<Lines> rows = rows_of_table(result);
  if (rows.empty()) return;
  const Element cases = card.add("details", "source");
  if (result.answer.empty()) cases.set("open", "");
  cases.add("summary", "", "The smallest cases");
  const Element table = cases.add("table");
  for (const Lines& row : rows) {
    const Element line = table.add("tr");
    for (const std::string& cell : row) line.add("td").add(&row == rows.data() ? "strong" : "code", "", cell);
  }
}

void add_evidence(const Element& card, const evidence::SpecResult& spec, const evidence::ClaimResult& result,
                  const SolutionWriter& add_working) {
  const model::Claim& claim = claim_of(spec, result);
  const evidence::Finding& finding = result.finding;
  const Quantities quantities = with_standing_quantities(*spec.spec, quantities_of(*spec.spec, claim));
  const bool is_illustrated =
      !finding.trace && (finding.verdict == Verdict::proved || finding.verdict == Verdict::checked);
  add_answer(card, spec, result);
  if (const auto weighting = is_illustrated ? weighting_of(spec, claim) : std::nullopt) {
    card.figure("weights", html::weights_figure(weighting->grid), weighting->caption);
  }
  if (!finding.reason.empty()) add_labelled(card, std::string(reason_label(finding)), finding.reason);
  if (!result.hints.empty()) add_labelled(card, "Discovered hints:", "`" + result.hints + "`");
  if (add_working) add_working(card, spec, result);
  for (const std::string& line : outside_solver_lines(finding)) card.add("p", "aside", line);
  if (finding.trace) {
    add_trace(card, spec.spec, *finding.trace, quantities, trace_title(*spec.spec, claim, finding));
  } else if (is_illustrated) {
    add_illustrations(card, spec, claim);
  }
  if (finding.counterplay) card.add("p", "", counterplay_text(*spec.spec, finding));
  for (const evidence::Note& note : finding.notes) {
    const NoteWords words = words_for(note.kind);
    const Element box = card.add("div", "note " + std::string(words.key));
    add_labelled(box, std::string(words.label), note.message);
    if (note.trace) add_trace(box, spec.spec, *note.trace, quantities, std::string(words.trace_title));
  }
}

void add_claim(const Element& section, const evidence::SpecResult& spec, const evidence::ClaimResult& result,
               const SolutionWriter& add_working) {
  const model::Claim& claim = claim_of(spec, result);
  const bool met = standing_in(spec, result) == evidence::Standing::met;
  const Element card = section.add("details", "claim " + verdict_of(result) + (met ? "" : " unmet"));
  if (!met || claim.form != Form::well_formed || result.finding.verdict == Verdict::refuted)
    card.set("open", "");
  const Element summary = card.add("summary");
  summary.add("span", "verdict", verdict_of(result));
  summary.add("h2").prose(capitalised(
      (result.finding.verdict == Verdict::refuted ? "it is false that " : "") + prose_of(*spec.spec, claim)));
  summary.add("span", "scope",
              joined({claim.name, result.discovered ? "discovered" : "", scope_of(claim, result),
                      result.finding.method},
                     " · "));
  if (!result.skipped) add_evidence(card, spec, result, add_working);
}

void add_spec(const Element& body, const evidence::SpecResult& spec, const SolutionWriter& add_working) {
  const Element section = add_header(body, spec.spec, spec.file);
  const std::string errors = errors_text(spec, {});
  if (!errors.empty()) section.add("pre", "problem", errors);
  for (const std::string& problem : spec.certificate_problems) section.add("p", "problem").prose(problem);
  for (const Diagnostic& warning : spec.warnings) section.add("pre", "note", warning.render("warning"));
  for (const evidence::ClaimResult& result : spec.claims) add_claim(section, spec, result, add_working);
  if (!spec.declarations.empty()) {
    section.add("h2", "", "Discovered, and ready to paste into the spec");
    section.add("pre", "", spec.declarations);
  }
  if (!spec.spec) return;
  for (const model::InstancePtr& instance : sample_instances(spec, spec.spec->claims[0])) {
    if (add_graph(section, instance, nullptr)) break;
  }
}

void add_solution(const Element& section, const Solved& solved, const evidence::Solution& solution) {
  const evidence::Exploration& exploration = solution.exploration;
  const Element card = section.add("div", "claim");
  card.add("h2", "",
           joined({model::describe_parameters(*solved.spec, exploration.parameters), counts_text(solution)},
                  ": "));
  card.add("p", "aside").prose(joined({"Won and lost are for the player to move", exploration.remark}, "; "));
  if (exploration.fault) {
    add_labelled(card, "The rules fault:", exploration.fault->reason);
    if (exploration.fault->trace) add_trace(card, solved.spec, *exploration.fault->trace, {}, "The play");
  }
  const model::InstancePtr instance = instance_if_sound(solved.spec, exploration.parameters);
  if (!instance) return;
  add_sign_tables(card, *instance, solution, "");
  if (!solution.positions.empty() && (solution.positions.size() == 1 || !solution.positions[1].is_start)) {
    card.add("p", "", start_sentence(*solved.spec, solution.positions[0]) + ".");
    if (const auto play = html::best_play(instance, solution))
      add_trace(card, solved.spec, *play, {}, "Best play");
    add_graph(card, instance, &solution);
    return;
  }
  add_graph(card, instance, &solution);
  const Element starts = card.add("details", "source");
  starts.add("summary", "", "The first starts, one by one");
  const Element table = starts.add("table");
  for (const Lines& row : start_rows(instance, solution, most_listed_starts)) {
    const Element line = table.add("tr");
    line.add("td").add("code", "", row[0]);
    line.add("td", "", row[1]);
  }
}

}  // namespace

std::string results_html(const Results& results, const SolutionWriter& add_working) {
  html::Document page;
  const std::string summary = fmt::format("{}. {}.", tally_of(results), outcome_of(results));
  if (results.size() > 1) page.body().add("p", "lead", summary);
  for (const evidence::SpecResult& spec : results) add_spec(page.body(), spec, add_working);
  page.body().add("footer", "", summary);
  return page.finish(results.size() == 1 && results[0].spec ? results[0].spec->name : "pagoda");
}

std::string solved_html(const Solved& solved) {
  html::Document page;
  const Element section = add_header(page.body(), solved.spec, solved.file);
  for (const evidence::Solution& solution : solved.instances) add_solution(section, solved, solution);
  return page.finish(solved.spec->name);
}

std::string tiled_html(const Tiled& tiled) {
  html::Document page;
  const Element section = add_header(page.body(), nullptr, tiled.file);
  section.add("p", "lead", tiling_question(tiled) + ".");
  const Element card = section.add("div", "claim");
  card.add("h2", "", tiling_verdict(tiled));
  card.add("p", "", tiling_argument(tiled));
  if (tiled.answer.kind != tile::Answer::Kind::unknown && html_squares(tiled.puzzle) > 0) {
    card.figure("tiling", html::tiling_figure(tiled), "");
  }
  if (const std::optional<Tiled> bounding = bounding_picture(tiled)) {
    card.add("p", "", tiling_argument(*bounding));
    if (html_squares(tiled.puzzle) > 0) card.figure("tiling", html::tiling_figure(*bounding), "");
  }
  return page.finish(tiled.file);
}

}  // namespace pagoda::report
