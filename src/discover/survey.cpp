#include <fmt/core.h>

#include <algorithm>

#include "discover/discover.hpp"
#include "discover/games/formula.hpp"
#include "discover/games/outcomes.hpp"
#include "discover/games/positions.hpp"
#include "discover/games/symmetry.hpp"
#include "discover/guess/monovariants.hpp"
#include "model/describe.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

using model::Form;

constexpr size_t most_invariants = 8;
constexpr size_t most_conditions = 6;
constexpr size_t most_failures = 6;
constexpr size_t most_variants = 4;

// For each parameter of few values, a condition for each value.
std::vector<Texts> variants_of(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  std::vector<Texts> all;
  for (size_t i = 0; i < spec.parameters.size(); ++i) {
    const model::Parameter& parameter = spec.parameters[i];
    std::set<model::Value> values;
    for (const World& world : samples.worlds()) values.insert(world.rules->instance().parameters[i]);
    if (!model::is_finite(*parameter.domain) || values.size() < 2 || values.size() > most_variants) continue;
    Texts& variants = all.emplace_back();
    for (const model::Value& value : values)
      variants.push_back(parameter.name + " == " + model::exact_text(spec, parameter.domain->type, value));
  }
  return all;
}

class Surveyor {
 public:
  explicit Surveyor(Notebook& notebook)
      : notebook_(notebook), spec_(notebook.spec()), inquiry_(notebook, notebook.question(model::Claim{})) {}

  void run() {
    if (inquiry_.is_barren()) return;
    const bool is_game = spec_->players.has_value();
    list_invariants(Tier::plain);
    if (inquiry_.show_termination()) notebook_.keep_latest();
    if (is_game) list_outcomes();
    for (const Tier tier : {Tier::periodic, Tier::shaped, Tier::tabulated}) {
      if (tier != Tier::tabulated || !is_game) list_invariants(tier);
    }
    list_monovariants();
    list_conditions();
    for (const model::Claim& claim : spec_->claims) propose_condition(claim);
  }

 private:
  bool record(size_t index) {
    if (!is_proved(inquiry_.establish(index, false))) return false;
    notebook_.keep_latest();
    return true;
  }

  void list_invariants(Tier tier) {
    Pool& pool = inquiry_.pool();
    pool.grow(tier);
    size_t failures = 0;
    for (const size_t index : pool.open()) {
      if (pool[index].guess.kind != Guess::Kind::invariant || invariants_ == most_invariants ||
          failures == most_failures)
        continue;
      if (record(index)) {
        ++invariants_;
      } else {
        pool[index].status = Pool::Status::failed;
        ++failures;
      }
    }
  }

  void list_monovariants() {
    Pool& pool = inquiry_.pool();
    pool.grow_conditions(Tier::plain);
    pool.grow_conditions(Tier::shaped);
    model::ExprPtr goal;
    for (const model::Claim& claim : spec_->claims) {
      if (!goal && (claim.form == Form::never || claim.form == Form::reachable)) goal = claim.subject;
    }
    const std::vector<size_t> weights = pool.add(geometric_weights(inquiry_.quantities(), goal));

    for (const size_t index : weights) {
      if ((has_endless_array(*spec_) || pool[index].guess.kind == Guess::Kind::invariant) && record(index))
        break;
    }
    // Beside a measure, other monovariants are mostly the same fact again.
    size_t left = notebook_.knows(Form::terminates, "") ? 0 : 2;
    for (const size_t index : pool.open()) {
      if (left == 0 || pool[index].guess.name != "monovariant") continue;
      record(index);
      --left;
    }
  }

  void list_conditions() {
    Pool& pool = inquiry_.pool();
    size_t found = 0;
    size_t failures = 0;
    for (const size_t index : pool.open()) {
      const Pool::Entry& entry = pool[index];
      if (found == most_conditions || failures == most_failures) break;
      if (entry.guess.kind != Guess::Kind::always || entry.guess.is_loose ||
          entry.status != Pool::Status::open)
        continue;
      if (!says_something(entry)) continue;
      // Numbers that pass amounts to each other are multiples only together.
      if (entry.guess.name == "multiple" && !pool.is_solid(index) && inquiry_.secure({index})) {
        notebook_.keep_latest();
        ++found;
      }
      if (entry.status != Pool::Status::open || !pool.is_solid(index)) continue;
      if (notebook_.is_implied({entry.guess.name, {entry.guess.statement()}})) continue;
      ++(record(index) ? found : failures);
    }
  }

  // It rules out some stray state that the lemmas so far allow.
  bool says_something(const Pool::Entry& entry) {
    const std::vector<Edge>& strays = inquiry_.samples().stray_moves();
    return std::any_of(strays.begin(), strays.end(), [&](const Edge& edge) {
      return entry.condition.fails_at(edge.from) && !inquiry_.pool().unexcluded({edge.from}).empty();
    });
  }

  void list_outcomes() {
    const bool has_mirror = list_mirrors();
    if (has_mirror) return;
    if (show_losing_positions(inquiry_)) return notebook_.keep_latest();
    // A parameter with few values may choose between games that have little in common.
    for (const Texts& variants : variants_of(inquiry_.samples())) {
      const auto is_solved = [&](const std::string& variant) { return list_positions(variant); };
      if (std::count_if(variants.begin(), variants.end(), is_solved) > 0) return;
    }
  }

  bool list_positions(const std::string& restriction) {
    Inquiry inquiry(notebook_, notebook_.question(Draft{"variant", {"always true"}, restriction}));
    if (inquiry.is_barren() || !show_losing_positions(inquiry)) return false;
    notebook_.keep_latest();
    return true;
  }

  // For all instances, or else for each class of the parameters' parities.
  bool list_mirrors() {
    if (symmetries_of(*spec_).empty()) return false;
    if (list_mirror("")) return true;
    Texts classes = {""};
    for (const std::string& parameter : spread(parameter_terms(*spec_), 2)) {
      Texts finer;
      for (const std::string& tests : classes) {
        for (const int parity : {0, 1})
          finer.push_back(
              fmt::format("{}{}{} % 2 == {}", tests, tests.empty() ? "" : " and ", parameter, parity));
      }
      classes = std::move(finer);
    }
    return std::count_if(classes.begin(), classes.end(),
                         [&](const std::string& tests) { return !tests.empty() && list_mirror(tests); }) > 0;
  }

  bool list_mirror(const std::string& restriction) {
    const Texts& players = spec_->enumerations[spec_->players.value_or(0)].members;
    for (const std::string& player : {players[1], players[0]}) {
      const Draft draft{"mirror_wins", {player + " wins"}, restriction};
      const Target target{notebook_.question(draft),
                          [&](const Advice& advice) { return notebook_.establish(draft, advice); }};
      Inquiry inquiry(notebook_, target.question);
      if (inquiry.is_barren() || !is_proved(pursue_mirror(inquiry, target))) continue;
      notebook_.keep_latest();
      return true;
    }
    return false;
  }

  // For which values of the parameters is the goal of this claim within reach, or the game won?
  void propose_condition(const model::Claim& claim) {
    const bool is_goal = claim.form == Form::reachable || claim.form == Form::never;
    if (spec_->parameters.empty() || (!is_goal && claim.form != Form::wins) || claim.from) return;
    const std::string head =
        is_goal ? "reachable " + text_of(*spec_, *claim.subject)
                : spec_->enumerations[spec_->players.value_or(0)].members[claim.player] + " wins";
    if (!proposed_.insert(head).second) return;
    const Table table = is_goal ? reaching_instances(inquiry_.samples(), *claim.subject, true)
                                : winning_instances(inquiry_.samples(), claim.player);
    const std::optional<std::string> formula = fit_formula(table, notebook_.deadline());
    if (!formula || *formula == "true" || *formula == "false") return;
    if (is_goal) {
      const Draft never{
          "out_of_reach", {"never " + text_of(*spec_, *claim.subject)}, "not " + bracketed(*formula)};
      const evidence::Question question = notebook_.question(never);
      if (is_proved(Inquiry(notebook_, question)
                        .pursue([&] { return notebook_.establish(never); }, {question.claim.subject}))) {
        notebook_.keep_latest();
      }
    }
    const Draft draft{"just_when", {head + " iff " + *formula}};
    if (is_proved(notebook_.establish(draft))) return notebook_.keep_latest();
    notebook_.remark(
        fmt::format("# Not proved, but true in the {} instances searched:\n# claim {}: {} expect checked",
                    table.truth.size(), fresh_name(*notebook_.spec(), draft.name), draft.statement.text));
  }

  Notebook& notebook_;
  model::SpecPtr spec_;
  Inquiry inquiry_;
  size_t invariants_ = 0;
  std::set<std::string> proposed_;
};

}  // namespace

Outcome survey(const model::SpecPtr& spec, const model::Settings& settings, search::Searcher& /*searcher*/,
               const prove::Options& options, const Deadline& deadline) {
  Notebook notebook(spec, settings, {}, options, deadline);
  evidence::Finding finding;
  try {
    survives([&] { Surveyor(notebook).run(); });
  } catch (const OutOfTime& error) {
    finding.reason = error.what();
  }
  return notebook.conclude(std::nullopt, std::move(finding));
}

}  // namespace pagoda::discover
