#pragma once

#include <flint/flint.h>

namespace pagoda::model {

// Calcium's inline functions are C, and assign the result of an allocation with no cast.
struct AnyPointer {
  void* address;
  template <class T>
  operator T*() const {  // NOLINT(google-explicit-constructor)
    return static_cast<T*>(address);
  }
};

}  // namespace pagoda::model

#include <acb.h>
#include <flint/fmpq_mat.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_mpoly.h>

#define flint_malloc(bytes) \
  pagoda::model::AnyPointer { flint_malloc(bytes) }
#define flint_realloc(address, bytes) \
  pagoda::model::AnyPointer { flint_realloc(address, bytes) }
#include <calcium/qqbar.h>
#undef flint_malloc
#undef flint_realloc
