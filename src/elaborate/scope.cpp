#include "elaborate/scope.hpp"

#include <fmt/core.h>

#include "syntax/spelling.hpp"

namespace pagoda::elaborate {
namespace {

std::string first_declared(const Span& span) {
  return span.source ? fmt::format("the first is at {}", span.location()) : "";
}

template <typename Map>
std::vector<std::string> keys_of(const Map& map) {
  return mapped(map, [](const auto& entry) { return entry.first; });
}

}  // namespace

void fail(const Span& span, const std::string& message, const std::string& help) {
  throw InputError(Diagnostic{span, message, help});
}

void refuse_prime(const syntax::Node& name) {
  if (name.primed) fail(name.span, fmt::format("no move changes `{}`, so it takes no prime", name.word.text));
}

std::string counted(size_t count, const std::string& one, const std::string& many) {
  return fmt::format("{} {}", count == 0 ? "no" : std::to_string(count),
                     count == 1 ? one : (many.empty() ? one + "s" : many));
}

Scope::Frame::~Frame() {
  for (; scope_.bound_.size() > size_; scope_.bound_.pop_back()) {
    const auto found = scope_.symbols_.find(scope_.bound_.back());
    found->second.pop_back();
    if (found->second.empty()) scope_.symbols_.erase(found);
  }
}

void Scope::declare(const syntax::Name& name, Symbol::Kind kind, size_t index, ExprPtr value,
                    RegionPtr region) {
  declare(name, {kind, index, std::move(value), name.span, {}, std::move(region)});
}

void Scope::declare(const syntax::Name& name, Symbol symbol) {
  if (const Symbol* earlier = peek(name.text)) {
    fail(name.span, fmt::format("`{}` is declared twice", name.text), first_declared(earlier->span));
  }
  symbols_[name.text].push_back(std::move(symbol));
}

void Scope::bind(const syntax::Name& name, ExprPtr value) {
  bind(name, Symbol{Symbol::Kind::local, 0, std::move(value), name.span});
}

void Scope::bind(const syntax::Name& name, Symbol symbol) {
  if (on_bind) on_bind(symbol);
  symbols_[name.text].push_back(std::move(symbol));
  bound_.push_back(name.text);
}

void Scope::spoil(const syntax::Name& name) {
  if (!name.text.empty()) bind(name, Symbol{Symbol::Kind::broken, 0, nullptr, name.span});
}

const Symbol* Scope::find(const std::string& name) const {
  const Symbol* symbol = peek(name);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::broken) give_up();
  return symbol;
}

const Symbol* Scope::peek(const std::string& name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? nullptr : &found->second.back();
}

std::vector<std::string> Scope::names() const { return keys_of(symbols_); }

void Namespace::declare(const syntax::Name& name, size_t index) {
  const auto [entry, fresh] = entries_.try_emplace(name.text, index, name.span);
  if (!fresh) {
    fail(name.span, fmt::format("the {} `{}` is declared twice", noun_, name.text),
         first_declared(entry->second.second));
  }
}

bool Namespace::has(const std::string& name) const {
  if (broken_.contains(name)) give_up();
  return entries_.contains(name);
}

size_t Namespace::find(const syntax::Name& name) const {
  if (!has(name.text)) fail_unknown(name);
  return entries_.at(name.text).first;
}

void Namespace::fail_unknown(const syntax::Name& name, const Namespace* also) const {
  std::vector<std::string> known = keys_of(entries_);
  known.insert(known.end(), broken_.begin(), broken_.end());
  if (also != nullptr) append(known, keys_of(also->entries_));
  const std::string near = syntax::did_you_mean(name.text, known);
  fail(name.span, fmt::format("no {} named `{}` is declared before this point", noun_, name.text), near);
}

}  // namespace pagoda::elaborate
