#pragma once

#include "certificate/format.hpp"

// Plays in a certificate. Values are exact text, and each state lists only the cells that changed.
namespace pagoda::certificate {

Json parameters_json(const model::Spec& spec, const model::Values& parameters);
model::Values parameters_from(const model::Spec& spec, const Json& json);

Json trace_json(const model::SpecPtr& spec, const evidence::Trace& trace);
evidence::Trace trace_from(const model::SpecPtr& spec, const Json& json);

Json counterplay_json(const model::SpecPtr& spec, const evidence::Trace& trace,
                      const evidence::Counterplay& counterplay);
evidence::Counterplay counterplay_from(const model::SpecPtr& spec, const evidence::Trace& trace,
                                       const Json& json);

}  // namespace pagoda::certificate
