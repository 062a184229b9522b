// Tries a lemma at small values of its binders.
#include "model/describe.hpp"
#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

constexpr size_t kMostLemmaCases = 20'000;  // in one state

class LemmaTrial {
 public:
  explicit LemmaTrial(ClaimCheck& check)
      : check_(check), lemma_(check.claim().lemma.value()), rules_(check.search().interpreter()) {
    values_tried.resize(lemma_.binders.size());
  }

  // If it does, `values` says where.
  bool fails(const model::Moment& moment) try {
    cases_ = 0;
    return fails_from(0, moment);
  } catch (const model::Fault&) {
    return true;
  }

  std::vector<std::string> values() const {
    std::vector<std::string> texts;
    for (size_t i = 0; i < chosen_.size(); ++i)
      texts.push_back(model::exact_text(check_.spec(), lemma_.binders[i].domain->type, chosen_[i]));
    return texts;
  }

  bool some_decided = false;
  bool all_tried = true;
  std::vector<std::set<model::Value>> values_tried;  // for each binder

 private:
  // Where no window says how far to go, fewer binders go further.
  model::Reach reach_in(const model::Domain& domain) const {
    if (domain.window || check_.claim().form == Form::always) return {check_.search().stage().widening};
    const size_t count = lemma_.binders.size();
    if (domain.type.is_collection()) return {count == 1 || domain.element->window ? 0 : -1};
    return {count == 1 ? 60 : count == 2 ? 8 : 0};
  }

  bool fails_from(size_t place, const model::Moment& moment) {
    if (place == lemma_.binders.size()) {
      ++cases_;
      const std::optional<model::Value> truth = check_.evaluate(*lemma_.body, moment);
      some_decided = some_decided || truth;
      return truth && !truth->truth();
    }
    const model::Binder& binder = lemma_.binders[place];
    const auto [extent, whole] = rules_.sample(*binder.domain, moment, reach_in(*binder.domain));
    size_t tried = 0;
    for (; tried < extent.size() && cases_ < kMostLemmaCases; ++tried, ++cases_) {
      chosen_.push_back(extent.at(tried));
      values_tried[place].insert(chosen_.back());
      rules_.bind(binder, chosen_.back());
      if (fails_from(place + 1, moment)) return true;
      chosen_.pop_back();
    }
    all_tried = all_tried && whole && tried == extent.size();
    return false;
  }

  ClaimCheck& check_;
  const model::Lemma& lemma_;
  model::Interpreter& rules_;
  model::Values chosen_;
  size_t cases_ = 0;
};

}  // namespace

InstanceResult decide_lemma(ClaimCheck& check) {
  const bool reads_state = check.claim().form == Form::always;
  const uint64_t depth = reads_state ? kNoLimit : 0;
  const StateGraph graph = check.search().graph(check.product(), depth);
  check.set_exercised();
  LemmaTrial trial(check);
  for (Node node = 0; node < graph.size() && (reads_state || node == 0); ++node) {
    if (!trial.fails(NodeStates(graph, node).moment())) continue;
    evidence::Trace trace = graph.trace_to(node);
    trace.lemma_values = trial.values();
    return InstanceResult::refuted_by(std::move(trace));
  }
  const bool whole = trial.all_tried && check.could_always_tell() && (!reads_state || graph.complete());
  InstanceResult result =
      InstanceResult::unrefuted(check.search().covered(graph, depth), trial.some_decided, whole);
  if (trial.all_tried) return result;
  result.reason = "only small values of the lemma's binders were tried";
  result.tried = std::move(trial.values_tried);
  return result;
}

}  // namespace pagoda::search
