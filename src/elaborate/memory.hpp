#pragma once

#include "elaborate/terms.hpp"

namespace pagoda::elaborate {

// During its life, a strategy's variables follow the game's in the spec, and their names are in force.
class MemoryScope {
 public:
  MemoryScope(model::Spec& spec, Terms& terms, const std::vector<model::Variable>& declared = {});
  MemoryScope(const MemoryScope&) = delete;
  MemoryScope& operator=(const MemoryScope&) = delete;
  ~MemoryScope();

  model::Variable declare(const syntax::Declaration& written);
  // Statements that change nothing but the memory.
  model::Block stores(const std::vector<syntax::Statement>& written);

 private:
  void add(const model::Variable& variable, const Span& name);
  void require_only_stores(const model::Block& block) const;

  model::Spec& spec_;
  Terms& terms_;
  Scope::Frame frame_;
  size_t first_;
};

// A variable of the game would take the place of a strategy's.
void refuse_after_memory(const model::Spec& spec, const syntax::Name& variable);

}  // namespace pagoda::elaborate
