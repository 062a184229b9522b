#pragma once

#include <optional>
#include <string_view>

#include "logic/term.hpp"

namespace pagoda::logic {

struct OpRow {
  enum class Kind { leaf, plain, quantifier, fold, path };
  std::string_view word = {};  // in the text of terms
  Kind kind = Kind::leaf;
  bool is_opaque = false;  // no solver is told what it means
  // Of a plain operator.
  size_t arity = 0;  // 0 for any
  Term (*build)(const Terms&) = nullptr;
};

OpRow row_of(Op op);
std::vector<Op> ops_where(const std::function<bool(const OpRow&)>& wanted);
std::optional<Op> op_named(std::string_view word);

inline bool is_fold(Op op) { return row_of(op).kind == OpRow::Kind::fold; }

}  // namespace pagoda::logic
