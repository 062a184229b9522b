#include "discover/scaling/small_sizes.hpp"

#include "discover/scaling/far_plays.hpp"
#include "discover/tuples.hpp"
#include "evidence/dependence.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using model::Verdict;

constexpr Work kSmallSize = 20e3;
constexpr Work kAllSmallSizes = 200e3;
constexpr int64_t largest_small_size = 24;
constexpr int64_t largest_period = 12;
constexpr int64_t largest_threshold = 9;
constexpr size_t enough_cases_in_class = 4;

struct SmallCase {
  enum class Result { fails, open, holds };
  Tuple sizes;
  Result result = Result::open;
};
using Result = SmallCase::Result;

class SmallCases {
 public:
  SmallCases(const Generalisation& general, const search::Options& options, const Deadline& deadline)
      : general_(general), searcher_(options), deadline_(deadline) {
    const Work end = spent() + kAllSmallSizes;
    for (Tuple sizes : tuples_up_to(general.sizes.size(), largest_small_size - general.least)) {
      for (int64_t& size : sizes) size += general.least;
      if (spent() > end) break;
      if (const std::optional<Result> result = try_at(sizes)) cases_.push_back({sizes, *result});
    }
    // Search seldom shows that there is no play, but it is believed where it finds one at a larger size.
    const bool is_goal = general.question.claim.form == Form::reachable;
    bool has_play_beyond = false;
    for (auto one = cases_.rbegin(); one != cases_.rend(); ++one) {
      if (one->result == Result::open && has_play_beyond)
        one->result = is_goal ? Result::fails : Result::holds;
      has_play_beyond = has_play_beyond || one->result == (is_goal ? Result::holds : Result::fails);
    }
  }

  // What a scope says of the sizes posed, and how far-fetched it is.
  struct Account {
    bool holds = false;
    int64_t cost = 0;
  };
  // None unless the verdicts all repeat with its period, or many within it bear the claim out.
  std::optional<Account> account_of(const Scope& scope) const {
    const auto residues = [&](Tuple sizes) {
      for (int64_t& size : sizes) size %= scope.modulus;
      return sizes;
    };
    std::map<Tuple, std::multiset<Result>> classes;
    for (const auto& [sizes, result] : cases_) {
      if (std::ranges::min(sizes) >= scope.low) classes[residues(sizes)].insert(result);
    }
    const auto fails_beside = [&](Result other) {
      return std::ranges::any_of(classes, [&](const auto& one) {
        return one.second.contains(Result::fails) && one.second.contains(other);
      });
    };
    const std::multiset<Result>& own = classes[residues(mapped(general_.sizes, &Size::value))];
    const bool is_doubtful =
        std::ranges::any_of(cases_, [](const SmallCase& one) { return one.result == Result::fails; });
    const int64_t cost =
        scope.modulus + 3 * (scope.low - general_.least) + (fails_beside(Result::open) ? 2 : 0);
    const bool repeats = !fails_beside(Result::holds);
    if (repeats && own.count(Result::fails) > 1) return Account{false, cost};
    const bool is_untested = is_doubtful && !own.contains(Result::holds);
    if (own.empty() || own.contains(Result::fails) || (is_untested && scope.low > general_.least))
      return std::nullopt;
    return repeats || own.count(Result::holds) >= enough_cases_in_class ? std::optional(Account{true, cost})
                                                                        : std::nullopt;
  }

 private:
  // None if there is no such instance.
  std::optional<Result> try_at(const Tuple& sizes) {
    evidence::Question question = general_.question;
    for (size_t i = 0; i < sizes.size(); ++i)
      question.settings.push_back({general_.sizes[i].parameter->index, sizes[i], sizes[i]});
    std::optional<Result> result;
    survives([&] { result = result_of(question); });
    deadline_.enforce();
    return result;
  }

  std::optional<Result> result_of(evidence::Question question) {
    const auto soon = [&](double share) { return deadline_.limited_to(share * kSmallSize); };
    if (!searcher_.find_start(question, soon(1)).trace) return std::nullopt;
    // Breadth-first search is slow to come to the end of a play.
    const Limits limits = limits_for(deadline_, searcher_.options().memory_bytes);
    if (is_decided(refute_by_any_play(question, searcher_, kSmallSize / 4, limits))) return Result::fails;
    // A size at which search gives out is no sign that the next will not, so it gets less each time.
    const Finding finding = searcher_.decide(question, soon(unfinished_ < 2 ? 1 : 0.25));
    if (is_decided(finding)) return finding.verdict == Verdict::proved ? Result::holds : Result::fails;
    const bool is_unfinished = finding.obstacle.kind == evidence::Obstacle::Kind::out_of_budget;
    if (is_unfinished) ++unfinished_;
    const Form form = question.claim.form;
    if (form == Form::reachable) return finding.verdict == Verdict::checked ? Result::holds : Result::open;
    bool fails = (form == Form::never || form == Form::always) &&
                 searcher_.hunt(question, soon(0.4)).verdict == Verdict::refuted;
    question.claim = question.spec->claims[0];
    if (!fails && !is_unfinished && finding.verdict == Verdict::unknown)
      fails = searcher_.decide(question, soon(0.25)).verdict == Verdict::refuted;
    return fails ? Result::fails : Result::open;
  }

  const Generalisation& general_;
  search::Searcher searcher_;
  const Deadline& deadline_;
  std::vector<SmallCase> cases_;
  size_t unfinished_ = 0;
};

}  // namespace

std::optional<Scope> where_it_holds(const Generalisation& general, search::Options options,
                                    const Deadline& deadline) {
  options.interpret = true;
  const SmallCases cases(general, options, deadline);
  const int64_t smallest = std::ranges::min(mapped(general.sizes, &Size::value));
  std::optional<Scope> best;
  int64_t least_cost = INT64_MAX;
  for (int64_t low = general.least; low <= std::min(smallest, largest_threshold); ++low) {
    for (int64_t modulus = general.divisor; modulus <= largest_period; modulus += general.divisor) {
      const auto account = cases.account_of({modulus, low});
      if (!account || account->cost >= least_cost) continue;
      least_cost = account->cost;
      best = account->holds ? std::optional(Scope{modulus, low}) : std::nullopt;
    }
  }
  if (!best) return std::nullopt;
  // An argument may need the parity, or room for its pieces, though the claim holds without.
  return Scope{std::max<int64_t>(best->modulus, 2),
               std::max<int64_t>(best->low, general.question.spec->players ? 2 : 3)};
}

}  // namespace pagoda::discover
