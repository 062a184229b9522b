#include "sums/claims.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "sums/formula.hpp"

namespace pagoda::sums {
namespace {

constexpr size_t kBytesOfAMetPart = 64;

// Goes through all the parts that one summand can come to have.
class PartWalk {
 public:
  PartWalk(Sum& sum, size_t summand)
      : sum_(sum),
        index_(summand),
        summand_(sum.summands()[summand]),
        table_(sum.budget()),
        account_(sum.budget()) {}

  void add_start(const model::State& state, size_t start) {
    for (const Piece& piece : summand_.family->split(state, false)) meet(piece.key, {}, start);
  }

  // The first that the formula gets wrong. Each value is worked out from all options, so there is no cycle.
  std::optional<size_t> misfit(const Formula& formula, model::Interpreter& interpreter) {
    // A board with no live move has no part, but its cells may count in the formula.
    if (met_.empty() && summand_.group.kind != Group::Kind::items && !formula.terms_of(index_).empty())
      throw Unsupported("the claim cannot be read part by part");
    for (size_t next = 0; next < met_.size(); ++next) {
      const Key key = met_[next].key;
      const std::optional<Showcase> shown = summand_.family->showcase(key);
      if (!shown) throw Unsupported("the claim cannot be read part by part");
      if (!formula.agrees(index_, *shown, summand_.solver.nimber(key), interpreter)) return next;
      summand_.family->for_each_option(key, 0, [&](std::span<const Key> parts) {
        for (const Key part : parts) meet(part, next, met_[next].start);
        return true;
      });
    }
    return std::nullopt;
  }

  // To a position with that part.
  evidence::Trace play_to(size_t part, const std::function<model::State(size_t)>& start,
                          model::Interpreter& interpreter) {
    std::vector<Key> way;
    for (size_t place = part; met_[place].parent; place = *met_[place].parent) way.push_back(met_[place].key);
    evidence::Trace play{sum_.instance()->parameters, {{std::nullopt, start(met_[part].start)}}};
    for (auto key = way.rbegin(); key != way.rend(); ++key) {
      const model::State state = play.steps.back().state;
      interpreter.for_each_move(state, [&](const model::Action& action, model::State&& next) {
        if (!is_in(*key, mapped(summand_.family->split(next, false), &Piece::key))) return true;
        native::append_step(play, {action, std::move(next)}, sum_.budget().left());
        return false;
      });
    }
    return play;
  }

 private:
  struct Met {
    Key key;
    std::optional<size_t> parent;
    size_t start = 0;
  };

  void meet(Key part, std::optional<size_t> parent, size_t start) {
    const Table::Entry& entry = table_.at(part);
    if (table_.size() == met_.size()) return;
    account_.charge(kBytesOfAMetPart);
    met_.push_back({entry.key(), parent, start});
  }

  Sum& sum_;
  size_t index_;
  Summand& summand_;
  Table table_;
  Account account_;
  std::deque<Met> met_;
};

std::optional<Objection> objection_after(evidence::Trace play, const model::Claim& claim, Sum& sum,
                                         model::Interpreter& interpreter) {
  const model::State& state = play.steps.back().state;
  const Nimber value = claim.form == model::Form::grundy ? sum.nimber(state) : 0;
  const std::optional<std::string> reason = objection_to(
      claim, interpreter, {.now = &state, .start = &play.steps.front().state}, sum.mover_wins(state), value);
  return reason ? std::optional(Objection{std::move(play), *reason}) : std::nullopt;
}

}  // namespace

bool suits(const model::Spec& spec, const model::Claim& claim) {
  using enum model::Form;
  const bool is_of_starts = claim.form == wins || claim.form == never_loses || claim.form == drawn;
  return is_normal_play(spec) && !claim.strategy && !claim.count &&
         (is_of_starts || (is_about_all_positions(claim) && spec.impartial));
}

std::optional<std::string> objection_to(const model::Claim& claim, model::Interpreter& interpreter,
                                        const model::Moment& moment, bool mover_wins, Nimber value) {
  if (claim.form == model::Form::grundy) {
    const model::Number claimed = interpreter.evaluate(*claim.subject, moment).number();
    if (claimed == int64_t{value}) return std::nullopt;
    return fmt::format("the Grundy value here is {}, but {} is {}", value, replay::quoted(*claim.subject),
                       claimed.text());
  }
  if (claim.form == model::Form::losing_iff) {
    if (interpreter.holds(claim.subject, moment) != mover_wins) return std::nullopt;
    return fmt::format("the player to move {}, yet {}", mover_wins ? "wins" : "loses",
                       replay::blame(interpreter, *claim.subject, moment));
  }
  const size_t winner = mover_wins ? 0 : 1;
  if (claim.form != model::Form::drawn &&
      (winner == claim.player) == interpreter.holds(claim.exactly_when, moment))
    return std::nullopt;
  return player_name(interpreter.spec(), winner) + " can force a win";
}

std::optional<Objection> judge(const model::Claim& claim, Sum& sum, size_t starts,
                               const std::function<model::State(size_t)>& start) {
  model::Interpreter interpreter(sum.instance());
  const std::optional<Formula> formula = Formula::of(claim, sum);
  if (is_about_all_positions(claim) && !formula) throw Unsupported("the claim cannot be read part by part");
  sum.insist_on_parts(start(0));
  for (size_t i = 0; i < starts; ++i) {
    const evidence::Trace play{sum.instance()->parameters, {{std::nullopt, start(i)}}};
    if (auto objection = objection_after(play, claim, sum, interpreter)) return objection;
  }
  for (size_t summand = 0; summand < sum.summands().size() && is_about_all_positions(claim); ++summand) {
    PartWalk walk(sum, summand);
    for (size_t i = 0; i < starts; ++i) walk.add_start(start(i), i);
    const std::optional<size_t> misfit = walk.misfit(*formula, interpreter);
    if (!misfit) continue;
    if (auto objection = objection_after(walk.play_to(*misfit, start, interpreter), claim, sum, interpreter))
      return objection;
    throw Unsupported("the claim does not add up the Grundy values of the parts");
  }
  return std::nullopt;
}

}  // namespace pagoda::sums
