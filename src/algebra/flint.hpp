#pragma once

// FLINT declares its conversions from GMP only if GMP comes first.
#include <gmpxx.h>

// FLINT 2 or 3, for this module's sources alone: its macros take names such as `ulong`.
#include <flint/flint.h>
#include <flint/fmpq_mat.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_lll.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_mpoly.h>
#include <flint/nmod.h>
#include <flint/nmod_vec.h>
#include <flint/ulong_extras.h>

#include <memory>

#if __FLINT_VERSION >= 3
#include <flint/fmpq.h>
#include <flint/qqbar.h>
#else
#include <acb.h>

namespace pagoda::algebra {
// Calcium's inline functions are C, and assign the result of an allocation with no cast.
struct AnyPointer {
  void* address;
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};
}  // namespace pagoda::algebra

#define flint_malloc(bytes) \
  pagoda::algebra::AnyPointer { flint_malloc(bytes) }
#define flint_realloc(address, bytes) \
  pagoda::algebra::AnyPointer { flint_realloc(address, bytes) }
#include <calcium/qqbar.h>
#undef flint_malloc
#undef flint_realloc
#endif

namespace pagoda::algebra {

// Owns one of FLINT's objects, and stands for a pointer to it. Copies share the object.
template <class T>
class Flint {
 public:
  template <class... Sizes>
  Flint(void (*init)(T*, Sizes...), void (*clear)(T*), Sizes... sizes)
      : object_(new T, [clear](T* object) {
          clear(object);
          delete object;
        }) {
    init(object_.get(), sizes...);
  }

  operator T*() const { return object_.get(); }
  T* operator->() const { return object_.get(); }

 private:
  std::shared_ptr<T> object_;
};

inline mpz_class integer_of(const fmpz* value) {
  mpz_class result;
  fmpz_get_mpz(result.get_mpz_t(), value);
  return result;
}

}  // namespace pagoda::algebra
