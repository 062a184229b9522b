#pragma once

#include <algorithm>
#include <functional>
#include <vector>

// What C++20 lacks for working with vectors.
namespace pagoda {

// What `f` makes of each item, taken in order.
template <class Items, class F>
auto mapped(const Items& items, const F& f) {
  std::vector<std::decay_t<std::invoke_result_t<F, decltype(*items.begin())>>> results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(f, item));
  return results;
}

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

bool is_in(const auto& item, const auto& items) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

// False if it was there already.
template <class Item>
bool add_once(std::vector<Item>& items, const Item& item) {
  if (is_in(item, items)) return false;
  items.push_back(item);
  return true;
}

template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace pagoda
