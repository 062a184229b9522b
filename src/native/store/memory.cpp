#include "native/store/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <utility>

#include "support/memory.hpp"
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

size_t most_steps(const model::State& state, size_t memory_bytes) {
  return memory_bytes / copies_of_a_play / state_bytes(state);
}

void append_step(evidence::Trace& trace, evidence::Step step, size_t memory_bytes) {
  spend(1);
  if (trace.steps.size() > most_steps(step.state, memory_bytes)) throw OutOfMemory();
  trace.steps.push_back(std::move(step));
}

void Budget::charge(size_t bytes) {
  if (bytes <= limit_ && (bytes < huge_page || has_memory_for(bytes))) {
    if (used_.fetch_add(bytes) + bytes <= limit_) return;
    used_ -= bytes;
  }
  throw OutOfMemory();
}

Pages::Pages(Budget& budget, size_t bytes) {
  budget.charge(bytes);
  size_t length = bytes + huge_page;  // with room to start on a huge page's boundary
  if (bytes < least_mapped) {
    data_ = {std::calloc(bytes + 1, 1), {&budget, bytes, nullptr}};
  } else if (void* mapped = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
             mapped != MAP_FAILED) {
    madvise(mapped, length, MADV_DONTFORK);
    const Release release = {&budget, bytes, mapped};
    data_ = {std::align(huge_page, bytes, mapped, length), release};
    if (budget.huge_pages()) madvise(data_.get(), bytes, MADV_HUGEPAGE);
  }
  if (data_) return;
  budget.refund(bytes);
  throw OutOfMemory();
}

void Pages::Release::operator()(void* data) const {
  if (mapping) munmap(mapping, bytes + huge_page);
  if (!mapping) std::free(data);
  budget->refund(bytes);
}

}  // namespace pagoda::native
