#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "search/position_table.hpp"

namespace pagoda::search {

// Keeps position tables from one claim to the next, as far as memory allows, and lends each to one thread
// at a time.
class TableCache {
  struct Shelf {
    std::mutex mutex;
    std::shared_ptr<PositionTable> table;
    size_t bytes = 0;
  };

 public:
  class Lease {
   public:
    Lease(TableCache& cache, const model::InstancePtr& instance, int64_t widening, const Deadline& deadline);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    const std::shared_ptr<PositionTable>& table() const { return shelf_->table; }

   private:
    TableCache& cache_;
    std::shared_ptr<Shelf> shelf_;
  };

  explicit TableCache(size_t memory_bytes) : most_bytes_(memory_bytes / 8) {}
  void clear() {
    shelves_.clear();
    bytes_ = 0;
  }

 private:
  using Key = std::tuple<model::SpecPtr, model::Values, int64_t>;

  std::shared_ptr<Shelf> shelf_for(const Key& key);
  void take_back(Shelf& shelf);

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Shelf>> shelves_;
  size_t most_bytes_;
  size_t bytes_ = 0;
};

}  // namespace pagoda::search
