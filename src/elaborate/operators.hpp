#pragma once

#include "elaborate/typing.hpp"
#include "syntax/tree.hpp"

// The operators and built-in functions, over operands that are already elaborated.
namespace pagoda::elaborate {

Type result_type(model::Sort gives, const Type& of_operands);
// Converts the operands as the operator's row says.
ExprPtr apply_operator(Typing& typing, Op op, std::vector<ExprPtr> operands, const Span& span);
ExprPtr apply_binary(Typing& typing, const syntax::Name& op, const ExprPtr& left, const ExprPtr& right,
                     const Span& span);
// All of `terms` joined by one associative operator; null if `op` is not one for these terms.
ExprPtr apply_associative(Typing& typing, const std::string& op, std::vector<ExprPtr> terms,
                          const Span& span);
ExprPtr apply_prefix(Typing& typing, const std::string& op, const ExprPtr& operand, const Span& span);
ExprPtr apply_member(Typing& typing, const ExprPtr& value, const DomainPtr& domain, const Span& span);

// `s[low..high]`, both ends included; a null `high` is the last place.
ExprPtr slice_of(const ExprPtr& sequence, const ExprPtr& low, const ExprPtr& high, const Span& span);
ExprPtr size_of(const ExprPtr& collection, const Span& span);

std::vector<std::string> function_names();
// Null if no built-in function has that name.
ExprPtr apply_function(Typing& typing, const syntax::Name& name, std::vector<ExprPtr> arguments,
                       const Span& span);
std::optional<Fold> fold_named(const std::string& word);
ExprPtr apply_fold(Typing& typing, Fold fold, std::vector<Binder> binders, ExprPtr where, ExprPtr body,
                   const Span& span);

}  // namespace pagoda::elaborate
