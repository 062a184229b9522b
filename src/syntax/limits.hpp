#pragma once

#include <cstddef>

// What one spec may hold. docs/language.md lists the same figures.
namespace pagoda::syntax::limits {

constexpr size_t file_bytes = size_t{8} << 20;
constexpr size_t tokens = 500'000;
constexpr size_t name_bytes = 1'000;
constexpr size_t numeral_digits = 10'000;
constexpr size_t nesting = 250;
constexpr size_t binders = 64;           // in one list
constexpr size_t drawn_cells = 500'000;  // in all shapes, and the orientations of pieces
constexpr size_t files = 100;            // read for `import` and `isomorphic`
constexpr size_t errors = 100;           // reported for one spec

constexpr size_t number_bits = size_t{1} << 20;
constexpr size_t array_cells = size_t{1} << 20;

// Of an expression with its defs, constants and types written out. These two keep every recursive pass
// over the IR within the stack and within reasonable time.
constexpr size_t expanded_depth = 500;
constexpr size_t expanded_size = 1'000'000;

}  // namespace pagoda::syntax::limits
