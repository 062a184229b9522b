#pragma once

#include <optional>
#include <string_view>

#include "logic/model.hpp"
#include "smt/script.hpp"

namespace pagoda::smt {

// Reads the (define-fun ...) list that Z3 prints for a model of the query.
std::optional<logic::Model> read_model(std::string_view text, const Query& query);

}  // namespace pagoda::smt
