// Verdicts from a search that leaves positions out: what it found, and why it may.
#include "model/describe.hpp"
#include "report/storyboard.hpp"
#include "search/games/pruned_game.hpp"
#include "search/scope/unwindowed.hpp"
#include "solution/arguments/searches.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_replies_shown = 70;
constexpr size_t replies_of_a_beginning = 12;
constexpr Work work_to_play_out = 1e6;
constexpr size_t bytes_to_play_out = size_t{128} << 20;

bool is_proved(const Desk& desk) { return desk.finding().verdict == model::Verdict::proved; }

bool is_for_a_player(const model::Claim& claim) {
  return claim.form == Form::wins || claim.form == Form::never_loses;
}

// The first of the last instance that has one from which the claim's player gets their way.
std::optional<evidence::Trace> start_of_claimant(const Desk& desk, const Deadline& deadline) {
  const auto& searched = desk.finding().searched;
  std::optional<evidence::Trace> play;
  for (auto each = searched.rbegin(); each != searched.rend() && !play; ++each) {
    const model::InstancePtr instance = report::instance_if_sound(desk.results().spec, each->parameters);
    if (!instance) continue;
    model::Interpreter interpreter(search::unwindowed(instance), deadline);
    const auto keep = [&](const model::State& start) {
      if (interpreter.holds(desk.claim().exactly_when, {&start, nullptr, &start}))
        play = {each->parameters, {{std::nullopt, start}}};
      return !play;
    };
    interpreter.for_each_start(keep, {}, desk.claim().from);
  }
  return play;
}

// A large search keeps no play. This is as much of one as a little more search finds.
std::optional<evidence::Trace> play_of_claimant(const Desk& desk) {
  const model::Claim& claim = desk.claim();
  if (claim.count || !is_for_a_player(claim)) return std::nullopt;
  std::optional<evidence::Trace> play;
  const Deadline deadline =
      desk.deadline().limited_to(std::min(work_to_play_out, desk.deadline().work_left() / 2));
  try {
    const Enforced enforced(deadline);
    play = start_of_claimant(desk, deadline);
    if (!play) return std::nullopt;
    search::PrunedGame game(model::instantiate(desk.results().spec, play->parameters), {play->steps[0].state},
                            search::Options{.memory_bytes = bytes_to_play_out, .progress = {}}.for_native(),
                            deadline);
    game.play_out({claim.form == Form::wins ? claim.player : 1 - claim.player, std::nullopt}, claim.player,
                  *play, bytes_to_play_out);
  } catch (const std::runtime_error&) {
    // The moves until then will do.
  }
  return play && play->steps.size() > 1 ? play : std::nullopt;
}

Blocks play_against(const Desk& desk, const evidence::Trace& play, size_t side) {
  Blocks blocks;
  if (!play.parameters.empty())
    write(blocks, "Take " + model::describe_parameters(desk.spec(), play.parameters) + ".");
  if (play.steps.size() > 1 && play.steps[0].state.turn == side)
    write(blocks,
          desk.player(side) + " begins with " + model::describe(desk.spec(), *play.steps[1].action) + ".");
  write(blocks, "Here is how " + desk.player(side) + " meets one choice of the opponent's moves:");
  append(blocks, play_shown(desk, play));
  return blocks;
}

Blocks replies_shown(const Desk& desk, const evidence::Trace& play, const evidence::Counterplay& strategy) {
  const model::InstancePtr instance = report::instance_if_sound(desk.results().spec, play.parameters);
  if (!instance || strategy.replies.empty()) return {};
  const bool is_whole = strategy.replies.size() <= most_replies_shown;
  report::Artist artist(instance, {&strategy.replies[0].state}, {});
  std::vector<Texts> rows{{"position", "move"}};
  for (const evidence::Step& reply :
       std::span(strategy.replies).first(is_whole ? strategy.replies.size() : replies_of_a_beginning))
    rows.push_back(
        {report::one_line(artist.draw(reply.state, nullptr)), model::describe(desk.spec(), *reply.action)});
  const std::string name = desk.player(strategy.player);
  return {paragraph(is_whole ? "This table gives " + name +
                                   "'s move in every position that the opponent can bring about. Each "
                                   "line of play that follows it ends as it should for " +
                                   name + "."
                             : name + "'s whole strategy has a move for each of " +
                                   model::counted(strategy.replies.size(), "position") +
                                   ", and every line of it was played out by computer. Here are some:"),
          table(rows)};
}

Argument argue_pruning(Desk& desk) {
  const evidence::Finding& finding = desk.finding();
  Argument argument{
      "One good move is enough in a position, so long as it stands up to every reply.",
      {"The winner needs only one good move in each position, but must meet every move of the opponent's."}};
  Blocks& steps = argument.steps;
  write(steps,
        "The game was solved by computer, from the start down" + scope_in_brackets(desk) +
            ". A player can force a result if one of their moves keeps it so, and cannot if every move "
            "fails. So the search stops at the first good move in a position, and leaves the others out.");
  if (desk.claim().form == Form::value && is_proved(desk))
    write(steps, "It showed that each player can make sure of this payoff, and so neither can do better.");
  if (desk.claim().form == Form::drawn && is_proved(desk))
    write(steps, "It showed of each player in turn that they cannot force a win.");
  const std::optional<evidence::Trace> play = finding.trace     ? finding.trace
                                              : is_proved(desk) ? play_of_claimant(desk)
                                                                : std::nullopt;
  if (play && (finding.counterplay || (is_proved(desk) && is_for_a_player(desk.claim())))) {
    write(steps,
          play_against(desk, *play, finding.counterplay ? finding.counterplay->player : desk.claim().player));
  } else if (play) {
    write(steps, the_play(desk, play->steps.size() > 1 ? "Here is one line of play:" : "Here is the start:"));
  }
  if (play && finding.counterplay) {
    append(steps, replies_shown(desk, *play, *finding.counterplay));
  } else {
    write(steps, "The search is not written out here, so this is no proof to check by hand.");
  }
  return argument;
}

Argument argue_shortest_play(Desk& desk) {
  const evidence::Finding& finding = desk.finding();
  const bool by_cost = desk.claim().form == Form::cheapest;
  const std::string better = by_cost ? "cheaper" : "shorter";
  Argument argument{is_proved(desk) ? "Give such a play, and rule out every " + better + " one."
                                    : "Search for the best play, and compare it with the claim.",
                    {"Look for a lower bound on what is left to do, that can be read off a position."}};
  if (finding.trace)
    argument.steps = the_play(desk, is_proved(desk) ? "This play reaches the goal as claimed:"
                                                    : "This play reaches the goal " +
                                                          std::string(by_cost ? "at less cost:" : "sooner:"));
  if (finding.trace && !is_proved(desk)) return argument;
  argument.steps.push_back(paragraph(filled(
      "That {} rests on a search by computer{}, which is too long to check by hand. For each position it "
      "worked out, from the rules, a lower bound on the {} still needed. It followed every play until the {} "
      "so far and that bound together {}, and none of them reached the goal.",
      {is_proved(desk) ? "no play is " + better : "there is no such play", scope_in_brackets(desk),
       by_cost ? "cost" : "moves", by_cost ? "cost" : "moves",
       is_proved(desk) ? "came to the claimed number" : "passed the claimed number"})));
  return argument;
}

Argument argue_cell_ranges(Desk& desk) {
  return {"No position at all makes the rules go wrong, whether play reaches it or not.",
          {},
          {paragraph("The computer followed each move with a range of values for each cell" +
                     scope_in_brackets(desk) +
                     ". Every value that a move stores, and every subscript or divisor that it uses, is then "
                     "allowed. No position had to be visited.")}};
}

Argument argue_move_invariants(Desk& desk) {
  return {"What the moves keep rules out every position in which the rules would go wrong.",
          {},
          {paragraph("The computer split the moves into cases" + scope_in_brackets(desk) +
                     ". By induction over them it showed how many cells can hold each value, and which pairs "
                     "of values can occur together. Each case in which a rule would have no value, or would "
                     "store one that is not allowed, contradicts these. No position had to be visited.")}};
}

}  // namespace

std::optional<Argument> argue_shortcut(Desk& desk) {
  using Writer = Argument (*)(Desk&);
  // Best-first search is not here, as its play is all the proof.
  static const std::map<std::string, Writer> writers{
      {"pruned search", argue_pruning},   {"sums", argue_sums},
      {"periods", argue_periods},         {"heuristic search", argue_shortest_play},
      {"cell ranges", argue_cell_ranges}, {"move invariants", argue_move_invariants}};
  for (const evidence::SearchedInstance& searched : desk.finding().searched) {
    if (const auto writer = writers.find(searched.reduction); writer != writers.end())
      return writer->second(desk);
  }
  return std::nullopt;
}

}  // namespace pagoda::solution
