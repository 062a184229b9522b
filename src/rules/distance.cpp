#include "rules/distance.hpp"

#include <sstream>

#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

constexpr int max_stride = 1'000'000'000;

Term stride_in(Context& context, const Arguments& words) {
  const auto& parameters = context.spec().parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (words.value("stride") == parameters[i].name &&
        parameters[i].domain->type.kind == model::Type::Kind::integer)
      return context.encoder().parameters()[i];
  }
  return logic::integer(words.number("stride", 1, 1, max_stride));
}

}  // namespace

Arguments words_in(const std::string& argument) {
  std::vector<std::string> words;
  std::istringstream in(argument);
  for (std::string word; std::getline(in, word, ',');) words.push_back(word);
  return Arguments(std::move(words));
}

const model::Claim& claim_named_in(Context& context, const Arguments& words) {
  const auto name = words.value("of");
  return name ? context.lemma_named(*name) : context.claim();
}

Distance::Distance(Context& context, Use use)
    : context_(context),
      use_(use),
      words_(words_in(context.arguments().value(use == Use::way ? "way" : "bound").value_or(""))),
      stride_text_(words_.value("stride").value_or("1")),
      stride_(stride_in(context, words_)) {
  if (words_.has("relative") && !context.claim().count) throw Unsupported("there is no count of moves");
  if (words_.value("quantity")) {
    const std::vector<Quantity> all = quantities_in(context.spec(), claim_named_in(context, words_));
    quantity_ = all[static_cast<size_t>(words_.number("quantity", 0, 0, static_cast<int>(all.size()) - 1))];
    return;
  }
  measure_.emplace(context);
  if (context.claim().count) measure_->require_single();
}

Measure::Reading Distance::read(const Situation& situation) const {
  if (measure_) return measure_->read(situation.frame());
  const auto read_in = [&](const StatePtr& state) {
    const Encoded one = context_.encoder().encode(*quantity_.expr, situation.frame().at(state));
    return Encoded{words_.has("rising") ? -one.term() : one.term(), one.defined};
  };
  const Encoded now = read_in(situation.now);
  const Term shift =
      words_.has("relative") ? at_start() - read_in(situation.start).term() : logic::integer(0);
  return {{now.term() + shift}, now.defined};
}

Term Distance::admits(const Situation& situation) const {
  const Term zero = logic::integer(0);
  Terms parts{read(situation).defined};
  if (words_.has("floor")) parts.push_back(logic::less_equal(zero, at(situation)));
  if (words_.has("whole")) parts.push_back(logic::equal(logic::modulo(at(situation), stride_), zero));
  return logic::logical_and(parts);
}

std::string Distance::text() const {
  if (measure_) return measure_->text();
  if (words_.has("relative"))
    return "what `" + quantity_.text + "` has yet to " + (words_.has("rising") ? "rise" : "fall");
  return (words_.has("rising") ? "minus `" : "`") + quantity_.text + "`";
}

Term Distance::at_start() const {
  const Term count = context_.encoder().encode(*context_.claim().count, {}).term();
  const Term one = logic::integer(1);
  return use_ == Use::way ? stride_ * count : stride_ * (count - one) + one;
}

}  // namespace pagoda::rules
