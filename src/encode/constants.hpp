#pragma once

#include "encode/symbolic.hpp"
#include "logic/model.hpp"

// The interpreter's values as terms, and back.
namespace pagoda::encode {

Value lift(const model::Type& type, const model::Value& value);
Values lift(const std::vector<model::Binder>& binders, const model::Values& values);

// Throws Unsupported if the model does not settle it.
model::Value concrete(const Value& value, const model::Type& type, const logic::Model& model);

}  // namespace pagoda::encode
