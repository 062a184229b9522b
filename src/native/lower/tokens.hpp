#pragma once

#include <span>

#include "model/type.hpp"
#include "model/value.hpp"
#include "native/circuit/range.hpp"

// A bag or a sequence of others fills its slots with tokens. The token k ends a list whose nesting is k; the
// outermost list needs none. An int from 0 up is raised by that list's nesting, to make room for these.
// code/heap.c does the same.
namespace pagoda::native {

size_t nesting_of(const model::Type& type);  // 0 for a bag of ints, or for an int

std::vector<int64_t> tokens_of(const model::Value& collection, size_t nesting);
model::Value collection_of(std::span<const int64_t> tokens, size_t nesting);
Range token_range(Range ints, size_t nesting);

}  // namespace pagoda::native
