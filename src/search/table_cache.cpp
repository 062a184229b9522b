#include "search/table_cache.hpp"

#include <thread>

namespace pagoda::search {

TableCache::Lease::Lease(TableCache& cache, const model::InstancePtr& instance, int64_t widening,
                         const Deadline& deadline)
    : cache_(cache), shelf_(cache.shelf_for({instance->spec, instance->parameters, widening})) {
  std::unique_lock lock(shelf_->mutex, std::defer_lock);
  while (!lock.try_lock()) {
    deadline.enforce();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (!shelf_->table) shelf_->table = std::make_shared<PositionTable>(instance, model::Reach{widening});
  shelf_->table->interpreter().set_deadline(deadline);
  lock.release();
}

TableCache::Lease::~Lease() {
  cache_.take_back(*shelf_);
  shelf_->mutex.unlock();
}

std::shared_ptr<TableCache::Shelf> TableCache::shelf_for(const Key& key) {
  const std::lock_guard lock(mutex_);
  auto& shelf = shelves_[key];
  if (!shelf) shelf = std::make_shared<Shelf>();
  return shelf;
}

void TableCache::take_back(Shelf& shelf) {
  const std::lock_guard lock(mutex_);
  bytes_ -= shelf.bytes;
  shelf.bytes = shelf.table->memory_bytes();
  bytes_ += shelf.bytes;
  if (bytes_ <= most_bytes_) return;
  // Drops every table that no thread holds or waits for.
  std::erase_if(shelves_, [&](const auto& entry) {
    if (entry.second.use_count() > 1) return false;
    bytes_ -= entry.second->bytes;
    return true;
  });
}

}  // namespace pagoda::search
