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
constexpr size_t longest_random_play = 200;

struct SmallCase {
  enum class Result { fails, has_no_play, unrefuted, holds };
  Tuple sizes;
  Result result = Result::unrefuted;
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
    // Search can seldom show that there is no play, but it may find one at a larger size.
    bool has_play_beyond = false;
    for (auto one = cases_.rbegin(); one != cases_.rend(); ++one) {
      if (one->result == Result::has_no_play && has_play_beyond) one->result = Result::fails;
      has_play_beyond = has_play_beyond || one->result > Result::has_no_play;
    }
  }

  // Either the verdicts all repeat with this period, or there are many in the class of the sizes themselves.
  bool bear_out(int64_t modulus, int64_t low) const {
    const auto residues = [&](Tuple sizes) {
      for (int64_t& size : sizes) size %= modulus;
      return sizes;
    };
    const Tuple own = residues(mapped(general_.sizes, &Size::value));
    std::map<Tuple, std::set<Result>> results;
    size_t in_class = 0;
    for (const auto& [sizes, result] : cases_) {
      if (std::ranges::min(sizes) < low) continue;
      results[residues(sizes)].insert(result);
      if (residues(sizes) == own) ++in_class;
    }
    const auto is_mixed = [](const auto& entry) {
      return entry.second.contains(Result::fails) && entry.second.contains(Result::holds);
    };
    return in_class > 0 && !results[own].contains(Result::fails) &&
           (in_class >= enough_cases_in_class || std::ranges::none_of(results, is_mixed));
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
    const Finding start = searcher_.find_start(question, soon(1));
    if (!start.trace) return std::nullopt;
    const Form form = question.claim.form;
    bool fails = false;
    // Breadth-first search is slow to come to the end of a play.
    survives_within(kSmallSize, deadline_, [&] {
      const Limits limits = limits_for(deadline_, searcher_.options().memory_bytes);
      fails = is_decided(refute_by_any_play(question, *start.trace, longest_random_play, limits));
    });
    if (fails) return Result::fails;
    // A size at which search gives out is no sign that the next will not, so it gets less each time.
    const Finding finding = searcher_.decide(question, soon(unfinished_ < 2 ? 1 : 0.25));
    if (is_decided(finding)) return finding.verdict == Verdict::proved ? Result::holds : Result::fails;
    if (form == Form::reachable && finding.verdict == Verdict::unknown) return Result::has_no_play;
    if (finding.obstacle.kind == evidence::Obstacle::Kind::out_of_budget) {
      ++unfinished_;
      const bool seeks_play = form == Form::never || form == Form::always;
      fails = seeks_play && searcher_.hunt(question, soon(0.5)).verdict == Verdict::refuted;
    } else if (finding.verdict == Verdict::unknown) {
      question.claim = question.spec->claims[0];
      fails = searcher_.decide(question, soon(0.25)).verdict == Verdict::refuted;
    }
    return fails ? Result::fails : Result::unrefuted;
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
  for (int64_t cost = 1; cost <= largest_period + largest_threshold; ++cost) {
    for (int64_t modulus = std::min(cost, largest_period); modulus > 0; --modulus) {
      const int64_t low = general.least + cost - modulus;
      if (modulus % general.divisor != 0 || low > std::min(smallest, largest_threshold) ||
          !cases.bear_out(modulus, low))
        continue;
      // An argument may need the parity, or room for its pieces, though the claim holds without.
      const int64_t period = std::max<int64_t>(modulus, 2);
      const int64_t first = std::max<int64_t>(low, general.question.spec->players ? 2 : 3);
      return Scope{period, first};
    }
  }
  return std::nullopt;
}

}  // namespace pagoda::discover
