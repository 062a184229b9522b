#include "native/lower/tokens.hpp"

#include "native/lower/starts.hpp"

namespace pagoda::native {
namespace {

void add_tokens(const model::Value& collection, int64_t nesting, int64_t raise,
                std::vector<int64_t>& tokens) {
  for (const model::Value& item : collection.items()) {
    if (nesting > 0) {
      add_tokens(item, nesting - 1, raise, tokens);
      tokens.push_back(nesting - 1);
    } else {
      const int64_t number = machine_integer(item);
      tokens.push_back(number < 0 ? number : number + raise);
    }
  }
}

model::Value take_collection(std::span<const int64_t>& tokens, int64_t nesting, int64_t raise) {
  model::Values items;
  while (!tokens.empty()) {
    const int64_t token = tokens.front();
    const bool ends = token == nesting && nesting < raise;
    if (ends || nesting == 0) tokens = tokens.subspan(1);
    if (ends) break;
    items.push_back(nesting > 0 ? take_collection(tokens, nesting - 1, raise)
                                : model::Value(token < 0 ? token : token - raise));
  }
  return model::Value::sequence(std::move(items));
}

}  // namespace

size_t nesting_of(const model::Type& type) {
  return type.element && type.element->is_collection() ? 1 + nesting_of(*type.element) : 0;
}

std::vector<int64_t> tokens_of(const model::Value& collection, size_t nesting) {
  std::vector<int64_t> tokens;
  add_tokens(collection, static_cast<int64_t>(nesting), static_cast<int64_t>(nesting), tokens);
  return tokens;
}

model::Value collection_of(std::span<const int64_t> tokens, size_t nesting) {
  return take_collection(tokens, static_cast<int64_t>(nesting), static_cast<int64_t>(nesting));
}

Range token_range(Range ints, size_t nesting) {
  const int64_t highest = std::max<int64_t>(ints.high, -1) + static_cast<int64_t>(nesting);
  return Range::any().meet({std::min<int64_t>(ints.low, 0), highest});
}

}  // namespace pagoda::native
