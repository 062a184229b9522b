// Verdicts that rest on the values of a game's parts. The values are worked out again here.
#include "model/describe.hpp"
#include "report/sample.hpp"
#include "report/storyboard.hpp"
#include "search/scope/unwindowed.hpp"
#include "solution/arguments/heaps.hpp"
#include "solution/arguments/searches.hpp"
#include "sums/appraise.hpp"
#include "sums/claims.hpp"
#include "sums/scope.hpp"

namespace pagoda::solution {
namespace {

constexpr Work work_per_sum = 1e6;
constexpr size_t bytes_per_sum = size_t{128} << 20;
constexpr size_t most_sums_shown = 3;
constexpr size_t most_cases_tabled = 40;
constexpr size_t most_parts_shown = 30;
constexpr size_t longest_value_shown = 80;

// What is written of a sum until its work runs out is kept. False if that happens.
bool with_sum(const Desk& desk, const model::Values& parameters, const std::function<void(sums::Sum&)>& job) {
  try {
    const Enforced enforced(
        desk.deadline().limited_to(std::min(work_per_sum, desk.deadline().work_left() / 2)));
    const model::InstancePtr instance = report::instance_if_sound(desk.results().spec, parameters);
    if (!instance) return false;
    sums::Sum sum(search::unwindowed(instance), bytes_per_sum);
    job(sum);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

Text theory_of_sums(const Desk& desk) {
  if (!desk.spec().impartial)
    return "A position falls into parts, and a move changes just one of them. Each part has a value in "
           "Conway's sense, and the value of a position is the sum of those of its parts. If that is "
           "positive, " +
           desk.player(0) + " wins whoever moves first, and if it is negative " + desk.player(1) +
           " does. If it is 0 the player to move loses, and otherwise that player wins.";
  return "The Grundy value of a position is the least of 0, 1, 2, … that is not the value of a position one "
         "move on. So the player to move loses just if it is 0. Here a position falls into parts, and a move "
         "changes just one of them. By the theorem of Sprague and Grundy its value is then the xor of the "
         "values of its parts, which is their sum in binary without carrying.";
}

Text value_text(const evidence::GameValue& value) {
  return value.grundy ? std::to_string(*value.grundy) : report::shortened(value.text, longest_value_shown);
}

// As in "3 xor 1 = 2".
Text total_of(const evidence::SummedPosition& summed) {
  if (summed.parts.size() < 2 || summed.parts.size() > most_parts_shown) return value_text(summed.total);
  return joined(mapped(summed.parts, [](const auto& part) { return value_text(part.value); }),
                summed.total.grundy ? " xor " : " + ") +
         " = " + value_text(summed.total);
}

Blocks parts_shown(const evidence::SummedPosition& summed) {
  if (summed.parts.size() < 2 || summed.parts.size() > most_parts_shown) return {};
  std::vector<Texts> rows{{"part", "value"}};
  for (const evidence::SummedPart& part : summed.parts) rows.push_back({part.name, value_text(part.value)});
  return {table(rows)};
}

// Its parts and their total; then a winning move, or what each move leaves.
void write_position(Blocks& blocks, const Desk& desk, sums::Sum& sum, const model::State& state,
                    const Text& name) {
  evidence::SummedPosition summed = sums::appraise(sum, state);
  const Blocks parts = parts_shown(summed);
  const bool wins = summed.position.outcome == model::Outcome::win;
  if (!parts.empty()) blocks.push_back(paragraph(name + " has these parts:"));
  append(blocks, parts);
  blocks.push_back(paragraph((parts.empty() ? name + " has the value " : "Together they have the value ") +
                             total_of(summed) + ", so " + desk.player(state.turn) + ", who is to move, " +
                             (wins ? "wins." : "loses.")));
  sums::add_moves(sum, summed);
  if (!summed.moves || summed.moves->empty() || (!wins && summed.parts.size() > 1)) return;
  std::vector<Texts> rows{{"move", "leaves the value"}};
  for (const evidence::SolvedMove& move : *summed.moves) {
    if (wins ? move.outcome != model::Outcome::win : summed.moves->size() > most_parts_shown) continue;
    const Text played = model::describe(desk.spec(), move.action);
    const Text left = total_of(sums::appraise(sum, move.after.state));
    if (wins) return write(blocks, "A winning move is " + played + ", which leaves the value " + left + ".");
    rows.push_back({played, left});
  }
  if (rows.size() == 1) return;
  write(blocks, "Every move lets the opponent win:");
  blocks.push_back(table(rows));
}

// The position at which a refuted claim fails.
Blocks failure_shown(const Desk& desk) {
  const std::optional<evidence::Trace>& play = desk.finding().trace;
  if (!play || play->steps.empty()) return {};
  Blocks blocks = the_play(desk, play->steps.size() > 1 ? "Consider this play:" : "Consider this start:");
  with_sum(desk, play->parameters, [&](sums::Sum& sum) {
    write_position(blocks, desk, sum, play->steps.back().state, "That position");
  });
  return blocks;
}

std::vector<model::State> first_starts(const Desk& desk, const sums::Sum& sum) {
  std::vector<model::State> starts;
  const auto keep = [&](const model::State& start) {
    starts.push_back(start);
    return starts.size() < most_parts_shown;
  };
  model::Interpreter(sum.instance()).for_each_start(keep, {}, desk.claim().from);
  return starts;
}

Blocks start_shown(const Desk& desk, const model::Values& parameters) {
  Blocks blocks;
  with_sum(desk, parameters, [&](sums::Sum& sum) {
    const std::vector<model::State> starts = first_starts(desk, sum);
    if (starts.empty()) return;
    const model::State& start = starts.back();
    const std::string which =
        starts.size() == 1
            ? ""
            : " " + report::one_line(report::Artist(sum.instance(), {&start}, {}).draw(start, nullptr));
    write_position(blocks, desk, sum, start,
                   parameters.empty() ? "The start" + which
                                      : "With " + model::describe_parameters(desk.spec(), parameters) +
                                            ", the start" + which);
  });
  return blocks;
}

// The value of the start in each instance; nothing unless each has just one, and all are quick to value.
Blocks values_of_instances(const Desk& desk) {
  if (desk.finding().searched.size() > most_cases_tabled || sums::is_about_all_positions(desk.claim()))
    return {};
  const Deadline limit = desk.deadline().limited_to(work_per_sum / 2);
  std::vector<Texts> rows{{"case", "value of the start"}};
  for (const evidence::SearchedInstance& searched : desk.finding().searched) {
    const size_t before = rows.size();
    const auto add_row = [&](sums::Sum& sum) {
      const std::vector<model::State> starts = first_starts(desk, sum);
      if (starts.size() == 1)
        rows.push_back({model::describe_parameters(desk.spec(), searched.parameters),
                        total_of(sums::appraise(sum, starts[0]))});
    };
    if (limit.expired() || !with_sum(desk, searched.parameters, add_row) || rows.size() == before) return {};
  }
  return {table(rows)};
}

const model::Values& parameters_to_show(const evidence::Finding& finding) {
  return finding.trace ? finding.trace->parameters : finding.searched.back().parameters;
}

}  // namespace

Argument argue_sums(Desk& desk) {
  const evidence::Finding& finding = desk.finding();
  Argument argument{"The game is a sum of smaller games, whose values can be found one at a time.",
                    {"Into which parts does a position fall, so that a move in one leaves the others alone?",
                     desk.spec().impartial ? "Work out the Grundy values of the small parts."
                                           : "Work out the values of the small parts, and add them."},
                    {paragraph(theory_of_sums(desk))}};
  Blocks& steps = argument.steps;
  write(steps, "The values of the parts were worked out by computer, from the smallest up" +
                   scope_in_brackets(desk) + ".");
  with_sum(desk, parameters_to_show(finding), [&](sums::Sum& sum) { write_heaps(steps, desk, sum, false); });
  if (finding.verdict == model::Verdict::refuted) {
    append(steps, failure_shown(desk));
    return argument;
  }
  const size_t count = finding.searched.size();
  for (size_t i = count <= most_sums_shown ? 0 : count - 1; i < count; ++i)
    append(steps, start_shown(desk, finding.searched[i].parameters));
  if (count > most_sums_shown) append(steps, values_of_instances(desk));
  steps.push_back(paragraph(sums::is_about_all_positions(desk.claim())
                                ? "The computer compared the claim with the value of each part that play can "
                                  "reach, and they agree."
                                : "In this way the value of each start agrees with the claim."));
  return argument;
}

Argument argue_periods(Desk& desk) {
  const evidence::Finding& finding = desk.finding();
  if (finding.verdict == model::Verdict::refuted) return argue_sums(desk);
  const bool repeats = finding.scope.find("with period") != std::string::npos;
  Argument argument{repeats ? "Work out the Grundy values of single heaps, until they are bound to repeat."
                            : "Work out the Grundy values of single heaps.",
                    {"A move in one heap leaves the others alone, so think of Grundy values.",
                     "Tabulate the Grundy value of one heap, and look for a pattern."},
                    {paragraph(theory_of_sums(desk))}};
  Blocks& steps = argument.steps;
  const model::Values& parameters = parameters_to_show(finding);
  if (!sums::parameters_of_rules(*desk.results().spec).empty())
    write(steps, "The moves depend on the parameters. Here is the calculation" +
                     report::with_parameters(desk.spec(), parameters) + "; any other case goes likewise.");
  if (!with_sum(desk, parameters, [&](sums::Sum& sum) { write_heaps(steps, desk, sum, repeats); }))
    write(steps, "The rest of the calculation was made by computer (" + finding.scope + ").");
  steps.push_back(paragraph(
      repeats ? "What the claim says of a size repeats too, from some size on. So it is enough to compare it "
                "with these values until both have come round, and they agree."
              : "The computer went on to the largest size in the claim, and the values agree with it."));
  return argument;
}

}  // namespace pagoda::solution
