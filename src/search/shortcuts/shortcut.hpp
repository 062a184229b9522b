#pragma once

#include <span>
#include <string_view>

#include "search/searcher.hpp"

namespace pagoda::search {

class ClaimCheck;
struct InstanceResult;

// A way to decide a claim in one instance without building its state graph. It is given a spec with no
// windows, and like any search speaks of play that meets no fault. A certificate records only that it was
// used, and `verify` runs it again.
struct Shortcut {
  std::string_view name;  // as certificates store it, so it never changes; a scope says "by NAME"
  bool native::Tuning::*is_on;
  bool (*suits)(const model::Spec&, const model::Claim&);  // at a glance
  // The result's `covered` is not read. Throws Unsupported to decline, or else as a claim's form may.
  InstanceResult (*decide)(ClaimCheck&);
  // Whether an instance looks small enough for it to finish; null if it cannot say. It only steers the work.
  bool (*is_promising)(const evidence::Question&) = nullptr;
  // In place of that: for all instances at once, which need not be finitely many.
  evidence::Finding (*decide_all)(const evidence::Question&, const Options&) = nullptr;
};

std::span<const Shortcut> shortcuts();
const Shortcut* shortcut_named(std::string_view name);  // null if there is none
bool may_take(const Shortcut& shortcut, const evidence::Question& question, const Options& options);

}  // namespace pagoda::search
