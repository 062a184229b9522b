#include <cstdint>
#include <string>

#include "shapes/shape.hpp"

// Any bytes give a drawing, a piece or an InputError.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto source = std::make_shared<const pagoda::Source>(
      pagoda::Source{"board.txt", {reinterpret_cast<const char*>(data), size}});
  try {
    pagoda::shapes::named_rectangle(source->text);
    pagoda::shapes::named_pieces(source->text);
    pagoda::shapes::orientations(pagoda::shapes::read_drawing({source, 0, size}).cells);
  } catch (const pagoda::InputError&) {
    // Its message has been rendered, which is part of what is tested.
  }
  return 0;
}
