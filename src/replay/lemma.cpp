#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "replay/forms.hpp"

namespace pagoda::replay {

std::string refute_lemma(Playback& play, const std::vector<std::string>& values) {
  const model::Lemma& lemma = play.claim().lemma.value();
  model::Interpreter& interpreter = play.interpreter();
  const model::Moment moment = play.at(play.moves());
  std::string where;
  try {
    for (size_t i = 0; i < lemma.binders.size(); ++i) {
      const model::Binder& binder = lemma.binders[i];
      const model::Type& type = binder.domain->type;
      // The values stop short at a domain that faults.
      if (i == values.size()) interpreter.sample(*binder.domain, moment);
      const auto value = model::parse_value(interpreter.spec(), type, i < values.size() ? values[i] : "");
      if (!value) throw Rejection("`" + binder.name + "` has no value");
      if (!interpreter.contains(*binder.domain, *value, moment))
        throw Rejection("`" + binder.name + "` is outside its domain");
      interpreter.bind(binder, *value);
      where += (i == 0 ? "for " : "") + binder.name + " = " +
               model::describe(interpreter.spec(), type, *value) + ", ";
    }
    if (interpreter.holds(lemma.body, moment)) throw Rejection("the lemma holds at these values");
  } catch (const model::Fault& fault) {
    return where + "the lemma faults: " + describe_fault(fault);
  }
  return where + blame(interpreter, *lemma.body, moment);
}

}  // namespace pagoda::replay
