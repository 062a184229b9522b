#include <fmt/core.h>

#include "discover/discover.hpp"
#include "discover/games/outcomes.hpp"
#include "discover/guess/monovariants.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using model::Form;

// How far a state is from a goal made of comparisons.
Texts distances_to(const model::Spec& spec, const model::ExprPtr& goal) {
  Texts gaps;
  for (const model::ExprPtr& part : model::conjuncts(goal)) {
    const bool compares =
        part->op == model::Op::equal || part->op == model::Op::less || part->op == model::Op::less_equal;
    if (!compares || part->operands[0]->type.kind != model::Type::Kind::integer) continue;
    const std::string gap =
        text_of(spec, *part->operands[0]) + " - " + bracketed(text_of(spec, *part->operands[1]));
    gaps.push_back(part->op == model::Op::equal
                       ? "abs(" + gap + ")"
                       : fmt::format("max(0, {}{})", gap, part->op == model::Op::less ? " + 1" : ""));
  }
  if (gaps.size() < 2) return gaps;
  return {joined(gaps, " + "), joined(gaps, ", "), joined({gaps.rbegin(), gaps.rend()}, ", ")};
}

class Assistant {
 public:
  Assistant(Notebook& notebook, const evidence::Question& question, size_t index, search::Searcher& searcher)
      : notebook_(notebook),
        claim_(question.claim),
        searcher_(searcher),
        inquiry_(notebook, question),
        target_{question,
                [this, index](const Advice& advice) { return notebook_.attempt(claim_, index, advice); }},
        as_it_is_([this] { return target_.attempt({}); }) {}

  Finding run() {
    if (inquiry_.is_barren()) return {};
    switch (claim_.form) {
      case Form::always:
      case Form::never: return inquiry_.pursue(as_it_is_, {claim_.subject, claim_.form == Form::never});
      case Form::terminates: return terminates();
      case Form::finally: return finally();
      case Form::reachable: return reachable();
      case Form::losing_iff:
      case Form::grundy: return pursue_positions(inquiry_, target_);
      case Form::wins:
      case Form::never_loses:
      case Form::drawn: return wins();
      case Form::initially:
      case Form::exactly:
      case Form::line: return {};
      default: return inquiry_.pursue(as_it_is_, {}, Tier::shaped);
    }
  }

 private:
  Finding by_measure(const Phrase& measure) { return target_.attempt({.measure = measure}); }

  Finding terminates() {
    Finding finding;
    if (!claim_.hints.measure.empty()) finding = inquiry_.pursue(as_it_is_, {}, Tier::plain);
    if (!is_decided(finding))
      finding = inquiry_.descend([&](const Phrase& measure) { return by_measure(measure); });
    return finding;
  }

  Finding finally() {
    if (!inquiry_.show_termination() && claim_.hints.measure.empty()) return {};
    const evidence::Question ends_badly =
        notebook_.question(Draft{"ends", {fmt::format("never stuck and not ({})", subject())}});
    Inquiry inquiry(notebook_, {ends_badly.spec, claim_, ends_badly.settings});
    return inquiry.pursue(as_it_is_, {ends_badly.claim.subject});
  }

  std::string subject() const { return text_of(*target_.question.spec, *claim_.subject); }

  // A monovariant lets the search drop the states that no longer weigh enough.
  Finding hunt() {
    const size_t known = notebook_.lemma_count();
    std::vector<size_t> weights =
        inquiry_.pool().add(geometric_weights(inquiry_.quantities(), claim_.subject));
    if (!weights.empty()) inquiry_.establish(weights.back(), false);
    if (notebook_.lemma_count() == known) return {};
    return searcher_.hunt(notebook_.question(claim_), notebook_.deadline());
  }

  Finding approach() {
    Finding finding;
    if (!claim_.hints.measure.empty() || claim_.hints.keeping)
      return inquiry_.pursue(as_it_is_, {}, Tier::plain);
    for (const std::string& distance : distances_to(*target_.question.spec, claim_.subject)) {
      finding = by_measure({distance});
      if (is_decided(finding)) return finding;
    }
    return inquiry_.show_termination() ? inquiry_.pursue(as_it_is_, {}, Tier::plain) : finding;
  }

  Finding reachable() {
    if (claim_.exactly_when) {
      const std::string otherwise = "not " + bracketed(text_of(*target_.question.spec, *claim_.exactly_when));
      const std::string& own = inquiry_.restriction();
      const Draft never{"out_of_reach",
                        {"never " + subject()},
                        own.empty() ? otherwise : bracketed(own) + " and " + otherwise};
      const evidence::Question question = notebook_.question(never);
      Inquiry(notebook_, question)
          .pursue([&] { return notebook_.establish(never); }, {question.claim.subject});
      const Finding finding = as_it_is_();
      return is_decided(finding) ? finding : approach();
    }
    const bool likely = claim_.expected != model::Verdict::refuted;
    Finding finding = likely ? hunt() : Finding{};
    if (likely && !is_decided(finding)) finding = approach();
    return is_decided(finding) ? finding : inquiry_.pursue(as_it_is_, {claim_.subject, true, true});
  }

  Finding wins() {
    Finding finding;
    if (claim_.strategy || claim_.hints.keeping) finding = pursue_strategy(inquiry_, target_);
    if (is_decided(finding) || claim_.strategy) return finding;
    if (claim_.form != Form::drawn && !claim_.exactly_when) finding = pursue_mirror(inquiry_, target_);
    if (is_decided(finding)) return finding;
    const auto keeps = [&](const std::string& formula) {
      finding = target_.attempt({.keeping = formula});
      return is_decided(finding);
    };
    if (notebook_.knows(Form::losing_iff, inquiry_.restriction()) || show_losing_positions(inquiry_, keeps)) {
      return inquiry_.pursue(as_it_is_, {}, Tier::plain);
    }
    return finding;
  }

  Notebook& notebook_;
  const model::Claim& claim_;
  search::Searcher& searcher_;
  Inquiry inquiry_;
  Target target_;
  Attempt as_it_is_;
};

}  // namespace

Outcome assist(const evidence::Question& question, size_t claim, search::Searcher& searcher,
               const prove::Options& options, const Deadline& deadline) {
  Notebook notebook(question.spec, question.settings, question.facts, options, deadline);
  Finding finding;
  try {
    survives([&] { finding = Assistant(notebook, question, claim, searcher).run(); });
  } catch (const OutOfTime& error) {
    finding.reason = error.what();
  }
  return notebook.conclude(claim, std::move(finding));
}

}  // namespace pagoda::discover
