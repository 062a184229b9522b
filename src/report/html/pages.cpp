#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/describe.hpp"
#include "report/answers.hpp"
#include "report/html/contents.hpp"
#include "report/html/figures.hpp"
#include "report/html/games.hpp"
#include "report/prose.hpp"
#include "report/sample.hpp"
#include "report/wording.hpp"

namespace pagoda::report {
namespace {

using html::Element;
using model::Verdict;

constexpr size_t most_table_side = 128;
constexpr size_t most_graph_states = 30;
constexpr size_t most_graph_arrows = 90;
constexpr size_t most_listed_starts = 50;
constexpr size_t most_open_cards = 4;
constexpr size_t most_solved_games = 6;
constexpr uint64_t most_states_of_a_solved_game = 30'000;
// No further game is begun for a spec whose games have taken this much.
constexpr Work most_work_for_games = 3 * tuning::kIllustration;
constexpr Work most_work_for_solved_games = 8 * tuning::kIllustration;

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
               const html::Focus& focus, const std::string& title) {
  card.figure("trace", html::trace_figure(spec, trace, focus),
              title + (trace.parameters.empty() ? "" : "," + with_parameters(*spec, trace.parameters)));
}

void add_game(const Element& card, const html::Game& game, const std::string& id) {
  const Element fold = card.add("details", "play").set("id", id);
  fold.add("summary", "", game.title);
  fold.figure("game", game.figure, game.introduction);
}

std::vector<SignTable> tables_of(const model::Instance& instance, const evidence::Solution& solution) {
  std::vector<SignTable> tables = sign_tables(instance, solution, most_table_side, most_table_side);
  std::erase_if(tables, [](const SignTable& table) {
    return std::ranges::all_of(table.entries, [](const auto* entry) { return entry == nullptr; });
  });
  return tables;
}

void add_sign_tables(const Element& card, const model::Spec& spec, const std::vector<SignTable>& tables,
                     const std::string& caption) {
  for (const SignTable& table : tables) {
    std::string part =
        fmt::format("only `{}` from {} to {}", table.x_name, table.columns.front(), table.columns.back());
    if (!table.y_name.empty())
      part += fmt::format(" and `{}` from {} to {}", table.y_name, table.rows.back(), table.rows.front());
    card.figure("signs", html::signs_figure(spec, table),
                capitalised(joined({caption, table.title, table.cropped ? part + " is shown" : ""}, "; ")));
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
  const std::vector<SignTable> tables = tables_of(*instances[0], solution);
  if (tables.empty()) return;
  std::vector<evidence::SolvedPosition*> shown;
  for (const evidence::SolvedPosition* entry : tables[0].entries) {
    if (entry) shown.push_back(&solution.positions[static_cast<size_t>(entry - solution.positions.data())]);
  }
  html::add_details(instances[0], claim, shown);
  add_sign_tables(card, *spec.spec, tables,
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

void add_illustrations(const Element& card, const evidence::SpecResult& spec, const html::Focus& focus) {
  const model::Claim& claim = *focus.claim;
  if (const auto weighting = weighting_of(spec, claim)) {
    const Element fold = card.add("details", "source");
    fold.add("summary", "", "The weights of the cells");
    fold.figure("weights", html::weights_figure(weighting->grid), weighting->caption);
  }
  if (claim.form == Form::losing_iff && !claim.hole) add_claimed_table(card, spec, claim);
  const bool by_strategy = claim.strategy || (claim.hints.strategy && claim.form != Form::reachable);
  if (!by_strategy && !is_about_a_change(claim.form)) return;
  if (const auto play = sample_play(spec, claim)) {
    add_trace(card, spec.spec, *play, focus,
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

void add_proof(const Element& card, const evidence::SpecResult& spec, const evidence::ClaimResult& result,
               const SolutionWriter& add_working) {
  const evidence::Finding& finding = result.finding;
  const Element proof = card.add("details", "proof");
  proof.add("summary", "", finding.verdict == Verdict::proved ? "Hints and proof" : "Explanation");
  if (add_working) add_working(proof, spec, result);
  if (!result.hints.empty()) add_labelled(proof, "Discovered hints:", "`" + result.hints + "`");
  for (const std::string& line : outside_solver_lines(finding)) proof.add("p", "aside", line);
  proof.drop_if_bare();
}

// What the cards of one spec share.
struct Cards {
  html::Contents& contents;
  const SolutionWriter& add_working;
  bool are_few = false;
  Work spent_on_games = 0;
};

void add_evidence(const Element& card, const evidence::SpecResult& spec, const evidence::ClaimResult& result,
                  Cards& cards) {
  const evidence::Finding& finding = result.finding;
  const html::Focus focus = html::focus_of(spec, result);
  const bool is_illustrated =
      !finding.trace && (finding.verdict == Verdict::proved || finding.verdict == Verdict::checked);
  add_answer(card, spec, result);
  if (!finding.reason.empty()) add_labelled(card, std::string(reason_label(finding)), finding.reason);
  add_proof(card, spec, result, cards.add_working);
  const Work before = spent();
  if (const auto game =
          cards.spent_on_games < most_work_for_games ? html::game_for(spec, result) : std::nullopt)
    add_game(card, *game, cards.contents.list_game(spec, result));
  cards.spent_on_games += spent() - before;
  if (finding.trace) {
    add_trace(card, spec.spec, *finding.trace, focus, trace_title(*spec.spec, *focus.claim, finding));
  } else if (is_illustrated) {
    add_illustrations(card, spec, focus);
  }
  if (finding.counterplay) card.add("p", "", counterplay_text(*spec.spec, finding));
  for (const evidence::Note& note : finding.notes) {
    const NoteWords words = words_for(note.kind);
    const Element box = card.add("div", "note " + std::string(words.key));
    add_labelled(box, std::string(words.label), note.message);
    if (note.trace) add_trace(box, spec.spec, *note.trace, focus, std::string(words.trace_title));
  }
}

void add_claim(const Element& section, const evidence::SpecResult& spec, const evidence::ClaimResult& result,
               Cards& cards) {
  const model::Claim& claim = claim_of(spec, result);
  const bool met = standing_in(spec, result) == evidence::Standing::met;
  const Element card = section.add("details", "claim " + verdict_of(result) + (met ? "" : " unmet"));
  if (!met ||
      (cards.are_few && (claim.form != Form::well_formed || result.finding.verdict == Verdict::refuted)))
    card.set("open", "");
  const Element summary = card.add("summary");
  summary.add("span", "verdict", verdict_of(result));
  summary.add("h2").prose(capitalised(
      (result.finding.verdict == Verdict::refuted ? "it is false that " : "") + prose_of(*spec.spec, claim)));
  summary.add("span", "scope",
              joined({claim.name, result.discovered ? "discovered" : "", scope_of(claim, result),
                      result.finding.method},
                     " · "));
  cards.contents.list_claim(spec, result, card);
  if (!result.skipped) add_evidence(card, spec, result, cards);
}

void add_spec(const Element& section, const evidence::SpecResult& spec, Cards cards) {
  const std::string errors = errors_text(spec, {});
  if (!errors.empty()) section.add("pre", "problem", errors);
  for (const std::string& problem : spec.certificate_problems) section.add("p", "problem").prose(problem);
  for (const Diagnostic& warning : spec.warnings) section.add("pre", "note", warning.render("warning"));
  cards.contents.list_spec(spec, section);
  for (const evidence::ClaimResult& result : spec.claims) add_claim(section, spec, result, cards);
  if (!spec.declarations.empty()) {
    section.add("h2", "", "Discovered, and ready to paste into the spec");
    section.add("pre", "", spec.declarations);
  }
  if (!spec.spec) return;
  for (const model::InstancePtr& instance : sample_instances(spec, spec.spec->claims[0])) {
    if (add_graph(section, instance, nullptr)) break;
  }
}

void add_solution(const Element& card, const Solved& solved, const evidence::Solution& solution) {
  const evidence::Exploration& exploration = solution.exploration;
  card.add("summary").add(
      "h2", "",
      joined({model::describe_parameters(*solved.spec, exploration.parameters), counts_text(solution)},
             ": "));
  card.add("p", "aside").prose(joined({"Won and lost are for the player to move", exploration.remark}, "; "));
  if (exploration.fault) {
    add_labelled(card, "The rules fault:", exploration.fault->reason);
    if (exploration.fault->trace) add_trace(card, solved.spec, *exploration.fault->trace, {}, "The play");
  }
  const model::InstancePtr instance = instance_if_sound(solved.spec, exploration.parameters);
  if (!instance) return;
  add_sign_tables(card, *solved.spec, tables_of(*instance, solution), "");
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
  size_t claims = 0;
  for (const evidence::SpecResult& spec : results) claims += spec.claims.size();
  // A lone spec says what it is about before its claims are listed.
  std::optional<Element> lone;
  if (results.size() == 1) lone = add_header(page.body(), results[0].spec, results[0].file);
  html::Contents contents(lone ? *lone : page.body(), summary, !lone);
  for (const evidence::SpecResult& spec : results)
    add_spec(lone ? *lone : add_header(page.body(), spec.spec, spec.file), spec,
             {contents, add_working, claims <= most_open_cards});
  page.body().add("footer", "", summary);
  return page.finish(results.size() == 1 && results[0].spec ? results[0].spec->name : "pagoda");
}

std::string solved_html(const Solved& solved) {
  html::Document page;
  const Element section = add_header(page.body(), solved.spec, solved.file);
  std::vector<Element> cards;
  for (const evidence::Solution& solution : solved.instances) {
    cards.push_back(section.add("details", "claim instance"));
    if (solved.instances.size() <= most_open_cards || &solution == &solved.instances.back() ||
        solution.exploration.fault)
      cards.back().set("open", "");
    add_solution(cards.back(), solved, solution);
  }
  // The last instances are the largest, and the most worth playing.
  const Deadline for_games = illustration_limit(most_work_for_solved_games);
  for (size_t i = cards.size(), games = 0; i-- > 0 && games < most_solved_games && !for_games.expired();) {
    const evidence::Exploration& exploration = solved.instances[i].exploration;
    const model::InstancePtr instance = instance_if_sound(solved.spec, exploration.parameters);
    const bool is_too_large = exploration.states > most_states_of_a_solved_game &&
                              exploration.by_depth.size() > 1 && exploration.by_depth[0] == 1;
    if (!instance || exploration.fault || is_too_large) continue;
    if (const auto game = html::game_in(instance)) add_game(cards[i], *game, fmt::format("play-{}", ++games));
  }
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
