#include "native/store/level.hpp"

#include <numeric>

namespace pagoda::native {
namespace {

constexpr size_t first_pages = size_t{32} << 10;
constexpr size_t largest_pages = size_t{2} << 20;

}  // namespace

uint64_t record_count(const Level& level) {
  return std::accumulate(level.begin(), level.end(), uint64_t{0},
                         [](uint64_t total, const Run& run) { return total + run.count; });
}

void Appender::start_pages(size_t count) {
  end_run();
  const size_t grown =
      pages_ ? std::min({2 * pages_->bytes(), largest_pages, budget_->limit() / 64}) : first_pages;
  const size_t words = std::max(grown / sizeof(uint64_t), count * words_);
  std::swap(pages_, spare_);
  if (pages_.use_count() != 1 || pages_->bytes() < words * sizeof(uint64_t)) {
    pages_.reset();
    pages_ = std::make_shared<const Pages>(*budget_, words * sizeof(uint64_t));
  }
  begin_ = end_ = pages_->as<uint64_t>();
  limit_ = begin_ + words;
}

void Appender::end_run() {
  if (end_ != begin_) runs_.push_back({pages_, begin_, static_cast<size_t>(end_ - begin_) / words_});
  begin_ = end_;
}

void Appender::move_to(Level& level) {
  end_run();
  std::move(runs_.begin(), runs_.end(), std::back_inserter(level));
  runs_.clear();
}

void LeastStates::add(const uint64_t* state) {
  if (most_ == 0 || (full_ && !precedes(state, (*this)[most_ - 1], words_))) return;
  states_.insert(states_.end(), state, state + words_);
  if (size() / 2 > most_) settle();
}

LeastStates LeastStates::united(std::vector<LeastStates> parts) {
  for (size_t i = 1; i < parts.size(); ++i) {
    for (size_t place = 0; place < parts[i].size(); ++place) parts[0].add(parts[i][place]);
  }
  parts[0].settle();
  return std::move(parts[0]);
}

void LeastStates::settle() {
  std::vector<const uint64_t*> order(size());
  for (size_t place = 0; place < order.size(); ++place) order[place] = (*this)[place];
  std::sort(order.begin(), order.end(),
            [&](const uint64_t* a, const uint64_t* b) { return precedes(a, b, words_); });
  order.resize(std::min(order.size(), most_));
  std::vector<uint64_t> sorted;
  sorted.reserve(order.size() * words_);
  for (const uint64_t* state : order) sorted.insert(sorted.end(), state, state + words_);
  full_ = order.size() == most_;
  states_ = std::move(sorted);
}

}  // namespace pagoda::native
