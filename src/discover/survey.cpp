#include <fmt/core.h>

#include <algorithm>

#include "discover/discover.hpp"
#include "discover/games/formula.hpp"
#include "discover/games/outcomes.hpp"
#include "discover/games/positions.hpp"
#include "discover/games/symmetry.hpp"
#include "discover/guess/monovariants.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_invariants = 8;
constexpr size_t most_conditions = 6;
constexpr size_t most_failures = 6;
constexpr size_t most_variants = 4;

// For each parameter of few values, a condition for each value.
std::vector<Terms> variants_of(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  std::vector<Terms> all;
  for (size_t i = 0; i < spec.parameters.size(); ++i) {
    const model::Domain& domain = *spec.parameters[i].domain;
    std::set<model::Value> values;
    for (const SampledInstance& instance : samples.instances())
      values.insert(instance.rules->instance().parameters[i]);
    if (!model::is_finite(domain) || values.size() < 2 || values.size() > most_variants) continue;
    Terms& variants = all.emplace_back();
    for (const model::Value& value : values)
      variants.push_back(equal(parameter(spec, i), literal(domain.type, value)));
  }
  return all;
}

class Surveyor {
 public:
  explicit Surveyor(LemmaList& lemmas)
      : lemmas_(lemmas), spec_(lemmas.spec()), search_(lemmas, lemmas.question(model::Claim{})) {}

  void run() {
    if (search_.has_no_samples()) return;
    const bool is_game = spec_->players.has_value();
    list_invariants(Family::plain);
    if (search_.show_termination()) lemmas_.keep_latest();
    if (is_game) list_outcomes();
    for (const Family family : {Family::periodic, Family::shaped, Family::tabulated}) {
      if (family != Family::tabulated || !is_game) list_invariants(family);
    }
    list_monovariants();
    list_conditions();
    for (const model::Claim& claim : spec_->claims) propose_condition(claim);
  }

 private:
  bool record(size_t index) {
    if (!is_proved(search_.establish(index, false))) return false;
    lemmas_.keep_latest();
    return true;
  }

  void list_invariants(Family family) {
    Candidates& candidates = search_.candidates();
    candidates.grow(family);
    size_t failures = 0;
    for (const size_t index : candidates.open()) {
      if (candidates[index].guess.form != Form::invariant || invariants_ == most_invariants ||
          failures == most_failures)
        continue;
      if (record(index)) {
        ++invariants_;
      } else {
        candidates[index].status = Candidates::Status::failed;
        ++failures;
      }
    }
  }

  void list_monovariants() {
    Candidates& candidates = search_.candidates();
    candidates.grow_conditions(Family::plain);
    candidates.grow_conditions(Family::shaped);
    model::ExprPtr goal;
    for (const model::Claim& claim : spec_->claims) {
      if (!goal && (claim.form == Form::never || claim.form == Form::reachable)) goal = claim.subject;
    }
    const std::vector<size_t> weights = candidates.add(geometric_weights(search_.quantities(), goal));

    for (const size_t index : weights) {
      if ((has_endless_array(*spec_) || candidates[index].guess.form == Form::invariant) && record(index))
        break;
    }
    // Beside a measure, other monovariants are mostly the same fact again.
    size_t left = lemmas_.knows(Form::terminates, {}) ? 0 : 2;
    for (const size_t index : candidates.open()) {
      if (left == 0 || candidates[index].guess.kind != Guess::Kind::monovariant) continue;
      record(index);
      --left;
    }
  }

  void list_conditions() {
    Candidates& candidates = search_.candidates();
    size_t found = 0;
    size_t failures = 0;
    for (const size_t index : candidates.open()) {
      const Candidates::Entry& entry = candidates[index];
      if (found == most_conditions || failures == most_failures) break;
      if (entry.guess.form != Form::always || entry.guess.is_loose ||
          entry.status != Candidates::Status::open)
        continue;
      if (!says_something(index)) continue;
      // Numbers that pass amounts to each other are multiples only together.
      if (entry.guess.kind == Guess::Kind::multiple && !candidates.looks_inductive(index) &&
          search_.secure({index})) {
        lemmas_.keep_latest();
        ++found;
      }
      if (entry.status != Candidates::Status::open || !candidates.looks_inductive(index)) continue;
      if (lemmas_.is_implied(claim_of("implied", Form::always, entry.condition))) continue;
      ++(record(index) ? found : failures);
    }
  }

  // It rules out some stray state that the lemmas so far allow.
  bool says_something(size_t index) {
    const std::vector<Edge>& strays = search_.samples().stray_moves();
    return std::any_of(strays.begin(), strays.end(), [&](const Edge& edge) {
      return search_.candidates().fails_at(index, edge.from) &&
             !search_.candidates().unexcluded({edge.from}).empty();
    });
  }

  void list_outcomes() {
    if (list_mirrors()) return;
    if (show_losing_positions(search_)) return lemmas_.keep_latest();
    // A parameter with few values may choose between games that have little in common.
    for (const Terms& variants : variants_of(search_.samples())) {
      const auto is_solved = [&](const Term& variant) { return list_positions(variant); };
      if (std::count_if(variants.begin(), variants.end(), is_solved) > 0) return;
    }
  }

  bool list_positions(const Term& restriction) {
    LemmaSearch search(lemmas_,
                       lemmas_.question(claim_of("variant", Form::always, truth(true), restriction)));
    if (search.has_no_samples() || !show_losing_positions(search)) return false;
    lemmas_.keep_latest();
    return true;
  }

  // For all instances, or else for each class of the parameters' parities.
  bool list_mirrors() {
    if (symmetries_of(*spec_).empty()) return false;
    if (list_mirror({})) return true;
    const Terms classes = parity_classes(*spec_, 2);
    return classes.size() > 1 &&
           std::ranges::count_if(classes, [&](const Term& one) { return list_mirror(one); }) > 0;
  }

  bool list_mirror(const Term& restriction) {
    model::Claim claim = claim_of("mirror_wins", Form::wins, {}, restriction);
    LemmaSearch search(lemmas_, lemmas_.question(claim));
    for (const size_t player : {size_t{1}, size_t{0}}) {
      claim.player = player;
      const Target target{lemmas_.question(claim),
                          [&](const Hints& hints) { return lemmas_.establish({claim}, hints); }};
      if (search.has_no_samples() || !is_proved(pursue_mirror(search, target))) continue;
      lemmas_.keep_latest();
      return true;
    }
    return false;
  }

  // For which values of the parameters is the goal of this claim within reach, or the game won?
  void propose_condition(const model::Claim& claim) {
    const bool is_goal = claim.form == Form::reachable || claim.form == Form::never;
    if (spec_->parameters.empty() || (!is_goal && claim.form != Form::wins) || claim.from) return;
    const Term goal = is_goal ? claim.subject : nullptr;
    if (std::ranges::count(proposed_, std::pair(goal, claim.player)) > 0) return;
    proposed_.emplace_back(goal, claim.player);
    const Table table = is_goal ? reaching_instances(search_.samples(), goal)
                                : winning_instances(search_.samples(), claim.player);
    const Term formula = fit_formula(table, lemmas_.limits().bytes);
    if (!formula || formula.is(Op::literal)) return;
    if (is_goal && show_out_of_reach(lemmas_, goal, formula, truth(true))) lemmas_.keep_latest();
    model::Claim exact = claim_of("just_when", is_goal ? Form::reachable : Form::wins, goal);
    exact.player = claim.player;
    exact.exactly_when = formula.expr();
    if (is_proved(lemmas_.establish({exact}))) return lemmas_.keep_latest();
    lemmas_.remark(fmt::format("# Not proved, but true in the {} instances searched:\n# {} expect checked",
                               table.truth.size(), Printer(*lemmas_.spec()).print(exact)));
  }

  LemmaList& lemmas_;
  model::SpecPtr spec_;
  LemmaSearch search_;
  size_t invariants_ = 0;
  std::vector<std::pair<Term, size_t>> proposed_;  // goals, and players
};

}  // namespace

Outcome survey(const model::SpecPtr& spec, const model::Settings& settings, search::Searcher& searcher,
               const prove::Options& options, const Deadline& deadline) {
  LemmaList lemmas({spec, {}, settings}, options, limits_for(deadline, searcher.options().memory_bytes));
  return lemmas.run(std::nullopt, [&] {
    Surveyor(lemmas).run();
    return evidence::Finding{};
  });
}

}  // namespace pagoda::discover
