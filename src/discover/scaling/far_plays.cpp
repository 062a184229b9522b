#include "discover/scaling/far_plays.hpp"

#include "discover/guess/vocabulary.hpp"
#include "discover/plays/decisions.hpp"
#include "discover/plays/growth.hpp"
#include "evidence/dependence.hpp"
#include "prove/traces.hpp"
#include "search/hunt/hunt.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using evidence::Question;

constexpr Work kFittingRoutine = 1e6;
constexpr Work kFarPlay = 8e6;
constexpr Work kRecordedValue = 0.03;
constexpr int seeds_for_a_period = 4;

// Keeps a play within the memory that samples may have.
class Recorder {
 public:
  Recorder(evidence::Trace start, size_t bytes) : trace_(std::move(start)), bytes_(bytes) {}
  const evidence::Trace& trace() const { return trace_; }

  bool is_full() const { return used_ > bytes_; }

  void add(const model::Action& action, const model::State& state) {
    size_t values = 4 + state.cells.size() + 4 * state.changes.size();
    for (const model::Value& cell : state.cells) values += cell.is_collection() ? cell.items().size() : 0;
    spend(kRecordedValue * static_cast<Work>(values));
    used_ += values * sizeof(model::Value);
    if (is_full()) throw Unsupported("the play is too long to keep");
    trace_.steps.push_back({action, state});
  }

 private:
  evidence::Trace trace_;
  size_t bytes_;
  size_t used_ = 0;
};

Finding refutation_by(const Question& question, const evidence::Trace& trace, const Deadline& deadline) {
  Finding finding = prove::replayed_refutation(question, trace, deadline).value_or(Finding{});
  if (is_decided(finding)) finding.method = "replay";
  return finding;
}

// The states to which one play decides the claim.
Term deciding_states(const model::Claim& claim, bool has_one_instance) {
  if (claim.lemma) return {};
  if (claim.form == Form::always) return negation(claim.subject);
  if (claim.form == Form::finally) return conjunction({stuck(), negation(claim.subject)});
  const bool is_witnessed =
      claim.form == Form::reachable && has_one_instance && !claim.count && !claim.exactly_when;
  return claim.form == Form::never || is_witnessed ? claim.subject : nullptr;
}

class Jump {
 public:
  Jump(const Question& question, const Generalisation& general, search::Searcher& searcher,
       const Limits& limits)
      : question_(question), general_(general), searcher_(searcher), limits_(limits) {}

  // Only the sizes grow. The other parameters are small, or as `wider` sets them.
  Finding run(const Question& wider) {
    Growth growth(wider, limits_);
    const Work end = spent() + kFittingRoutine;
    for (const int64_t period : periods_for(*wider.spec)) {
      int seeds = 0;
      for (const Tuple& seed : growth.instances()) {
        Tuple steps(seed.size());
        Tuple target = seed;
        bool is_congruent = true;
        for (const auto& [parameter, value] : general_.sizes) {
          is_congruent = is_congruent && (value - seed[parameter->index]) % period == 0;
          target[parameter->index] = value;
          steps[parameter->index] = period;
        }
        if (!is_congruent) continue;
        if (++seeds > seeds_for_a_period || spent() > end) break;
        const auto settles = [&](const Routine& routine) {
          return play(routine, growth.maze(target), target);
        };
        if (!growth.play(seed) || has_gap(growth, seed, steps)) continue;
        if (growth.offer_routines(seed, steps, Growth::Source::extended, settles)) return finding_;
        break;
      }
    }
    return {};
  }

 private:
  // A larger instance has a play, so one between has none for a better reason than its size.
  static bool has_gap(Growth& growth, const Tuple& seed, const Tuple& steps) {
    const auto has_play = [&](int64_t times) {
      return growth.play(combined(1, seed, times, steps)).has_value();
    };
    return std::ranges::max(steps) < 4 && (!has_play(1) || !has_play(2)) && (has_play(3) || has_play(4));
  }

  // True if it decides the claim, or is so long that no other will do better.
  bool play(const Routine& routine, Maze* maze, const Tuple& target) {
    if (maze == nullptr) return false;
    // The general question's new parameters come first.
    const model::Values parameters(target.end() - std::ssize(question_.spec->parameters), target.end());
    Recorder recorder({parameters, {{std::nullopt, maze->state(maze->starts()[0])}}}, limits_.bytes);
    const bool is_within_limits = survives_within(kFarPlay, limits_.deadline, [&] {
      if (routine.solves(*maze, {std::bind_front(&Recorder::add, &recorder)}))
        finding_ = judged(recorder.trace());
    });
    return is_decided(finding_) || !is_within_limits || recorder.is_full();
  }

  Finding judged(const evidence::Trace& trace) const {
    if (question_.claim.form != Form::reachable) return refutation_by(question_, trace, limits_.deadline);
    Finding witness;
    witness.trace = trace;
    witness.searched.push_back({.parameters = trace.parameters, .reduction = std::string(search::kOnePlay)});
    return searcher_.repeat(question_, witness, limits_.deadline);
  }

  const Question& question_;
  const Generalisation& general_;
  search::Searcher& searcher_;
  const Limits& limits_;
  Finding finding_;
};

}  // namespace

Finding refute_by_any_play(const Question& question, search::Searcher& searcher, Work most,
                           const Limits& limits) {
  const model::Claim& claim = question.claim;
  if (claim.form != Form::finally && (claim.form != Form::terminates || !claim.count)) return {};
  const std::optional<evidence::Trace> start =
      searcher.find_start(question, limits.deadline.limited_to(most)).trace;
  Finding finding;
  Random random;
  survives_within(most, limits.deadline, [&] {
    for (int plays = 0; start && !is_decided(finding) && plays < 3; ++plays) {
      model::Interpreter rules(model::instantiate(question.spec, start->parameters));
      Recorder recorder(*start, limits.bytes);
      while (const auto move = random.move(rules, recorder.trace().steps.back().state, 8))
        recorder.add(move->first, move->second);
      finding = refutation_by(question, recorder.trace(), limits.deadline);
    }
  });
  return finding;
}

Finding decide_by_routine(const Question& question, const Generalisation& general, search::Searcher& searcher,
                          const Limits& limits) {
  const size_t parameters = general.question.spec->parameters.size();
  const bool has_one_instance = parameters == general.sizes.size();
  const Term goal = deciding_states(general.question.claim, has_one_instance);
  if (!goal) return {};
  Question wider = general.question;
  wider.claim = claim_of("far", Form::reachable, goal, wider.claim.restriction);
  Finding finding = Jump(question, general, searcher, limits).run(wider);
  if (is_decided(finding) || has_one_instance) return finding;
  // A parameter may bound how far play goes.
  const int64_t ample = 2 * std::ranges::max(mapped(general.sizes, &Size::value));
  for (const Term& one : parameter_terms(*wider.spec)) {
    if (one.is_int() && !is_in(one, mapped(general.sizes, &Size::parameter)))
      wider.settings.push_back({one->index, ample, ample});
  }
  return Jump(question, general, searcher, limits).run(wider);
}

}  // namespace pagoda::discover
