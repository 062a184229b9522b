#pragma once

#include <map>
#include <set>

#include "elaborate/attempts.hpp"
#include "elaborate/compounds.hpp"
#include "syntax/tree.hpp"

namespace pagoda::elaborate {

using syntax::Node;

[[noreturn]] void fail(const Span& span, const std::string& message, const std::string& help = {});
void refuse_prime(const syntax::Node& name);
std::string counted(size_t count, const std::string& one, const std::string& many = {});  // "2 arguments"

struct Symbol {
  enum class Kind {
    parameter,
    constant,
    variable,
    definition,
    type,
    enumeration,
    member,
    local,
    tuple,
    region,
    broken  // its declaration has an error
  };
  Kind kind = Kind::local;
  size_t index = 0;  // into the spec's list of its kind
  ExprPtr value;     // of a member or a local
  Span span;
  Tuple tuple = {};
  RegionPtr region = {};  // also of a variable that is a bag of tuples
  CompoundPtr compound = {};
};

// The names in force. Moves, claims and strategies each have a `Namespace` instead.
class Scope {
 public:
  // The locals bound during its life are dropped at its end.
  class Frame {
   public:
    explicit Frame(Scope& scope) : scope_(scope), size_(scope.bound_.size()) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

   private:
    Scope& scope_;
    size_t size_;
  };

  void declare(const syntax::Name& name, Symbol::Kind kind, size_t index, ExprPtr value = nullptr,
               RegionPtr region = nullptr);
  void declare(const syntax::Name& name, Symbol symbol);
  void bind(const syntax::Name& name, Symbol symbol);
  void bind(const syntax::Name& name, ExprPtr value);
  // Marks a name, within the frame if there is one, as declared with an error.
  void spoil(const syntax::Name& name);
  const Symbol* find(const std::string& name) const;  // gives up if it is broken
  const Symbol* peek(const std::string& name) const;  // even if it is
  std::vector<std::string> names() const;             // sorted

  std::function<void(const Symbol&)> on_bind;  // for an editor

 private:
  std::map<std::string, std::vector<Symbol>> symbols_;  // the innermost last
  std::vector<std::string> bound_;
};

class Namespace {
 public:
  explicit Namespace(std::string noun) : noun_(std::move(noun)) {}

  void declare(const syntax::Name& name, size_t index);
  void spoil(const std::string& name) { broken_.insert(name); }
  // These two give up if its declaration has an error.
  bool has(const std::string& name) const;
  size_t find(const syntax::Name& name) const;
  [[noreturn]] void fail_unknown(const syntax::Name& name, const Namespace* also = nullptr) const;

 private:
  std::string noun_;
  std::map<std::string, std::pair<size_t, Span>> entries_;
  std::set<std::string> broken_;
};

}  // namespace pagoda::elaborate
