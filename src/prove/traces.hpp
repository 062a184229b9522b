#pragma once

#include <optional>

#include "evidence/question.hpp"
#include "logic/model.hpp"
#include "rules/rules.hpp"

namespace pagoda::prove {

// The scene as the model has it, with its moves made by the interpreter. The trace ends early, with
// `attempted`, at a move that cannot be made. None if the model does not settle the scene.
std::optional<evidence::Trace> trace_of(const model::SpecPtr& spec, const rules::Scene& scene,
                                        const logic::Model& model, const Deadline& deadline);

// The refutation, if the interpreter agrees that the trace, or the trace up to some state, is one.
std::optional<evidence::Finding> replayed_refutation(const evidence::Question& question,
                                                     const evidence::Trace& trace, const Deadline& deadline);

// The question narrowed to one instance; none if that would change nothing.
std::optional<evidence::Question> in_instance(const evidence::Question& question,
                                              const model::Values& parameters);

}  // namespace pagoda::prove
