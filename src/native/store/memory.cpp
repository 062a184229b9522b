#include "native/store/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "support/work.hpp"

namespace pagoda::native {
namespace {

constexpr size_t least_mapped = size_t{256} << 10;
constexpr size_t huge_page = size_t{2} << 20;

constexpr size_t copies_of_a_play = 8;
constexpr size_t bytes_for_a_change = 192;

size_t values_bytes(const model::Values& values) {
  size_t bytes = values.size() * sizeof(model::Value);
  for (const model::Value& value : values) bytes += value.is_collection() ? values_bytes(value.items()) : 0;
  return bytes;
}

}  // namespace

size_t state_bytes(const model::State& state) {
  return sizeof(evidence::Step) + values_bytes(state.cells) + state.changes.size() * bytes_for_a_change;
}

void append_step(evidence::Trace& trace, evidence::Step step, size_t memory_bytes) {
  spend(1);
  if (trace.steps.size() * state_bytes(step.state) > memory_bytes / copies_of_a_play) throw OutOfMemory();
  trace.steps.push_back(std::move(step));
}

void Budget::charge(size_t bytes) {
  if (bytes <= limit_) {
    if (used_.fetch_add(bytes) + bytes <= limit_) return;
    used_ -= bytes;
  }
  throw OutOfMemory();
}

Pages::Pages(Budget& budget, size_t bytes) : budget_(&budget), bytes_(bytes) {
  budget.charge(bytes);
  size_t length = bytes + huge_page;  // with room to start on a huge page's boundary
  if (bytes < least_mapped) {
    data_ = std::calloc(bytes + 1, 1);
  } else if (void* mapped = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
             mapped != MAP_FAILED) {
    data_ = mapping_ = mapped;
    madvise(mapped, length, MADV_DONTFORK);
    std::align(huge_page, bytes, data_, length);
    if (budget.huge_pages()) madvise(data_, bytes, MADV_HUGEPAGE);
  }
  if (data_) return;
  budget.refund(bytes);
  throw OutOfMemory();
}

Pages::~Pages() {
  if (!data_) return;
  if (mapping_) {
    munmap(mapping_, bytes_ + huge_page);
  } else {
    std::free(data_);
  }
  budget_->refund(bytes_);
}

void Pages::swap(Pages& other) noexcept {
  std::swap(budget_, other.budget_);
  std::swap(bytes_, other.bytes_);
  std::swap(data_, other.data_);
  std::swap(mapping_, other.mapping_);
}

}  // namespace pagoda::native
