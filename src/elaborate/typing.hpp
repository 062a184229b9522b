#pragma once

#include "elaborate/build.hpp"
#include "model/spec.hpp"

namespace pagoda::elaborate {

// The implicit conversions, and the errors where there is none.
class Typing {
 public:
  // New bound names take their slots from `spec`.
  explicit Typing(model::Spec& spec) : spec_(spec) {}

  Binder fresh_binder(const std::string& name, DomainPtr domain);
  Binder fresh_let(const ExprPtr& value);
  std::string a(const Type& type) const;  // "an int", "a Colour"

  bool fits(const ExprPtr& expr, const Type& type) const;
  ExprPtr convert(const ExprPtr& expr, const Type& type);
  // Converts one or more expressions to one type, and returns it.
  Type unify(std::vector<ExprPtr>& list);
  const ExprPtr& number(const ExprPtr& expr) const;
  ExprPtr as(const ExprPtr& expr, model::Sort sort);
  [[noreturn]] void mismatch(const ExprPtr& expr, const std::string& wanted, const Type& like) const;

  // While set, members of different enums that share a name convert to each other.
  bool match_members_by_name = false;

 private:
  bool widens(const Type& from, const Type& to) const;
  std::optional<size_t> namesake(size_t member, const Type& from, const Type& to) const;
  ExprPtr convert_members(const ExprPtr& expr, const Type& type);
  ExprPtr convert_items(const ExprPtr& expr, const Type& type);

  model::Spec& spec_;
};

}  // namespace pagoda::elaborate
