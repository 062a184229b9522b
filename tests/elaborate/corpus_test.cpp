#include <doctest/doctest.h>

#include <filesystem>

#include "elaborate/load.hpp"

TEST_CASE("every spec in the project loads") {
  size_t loaded = 0;
  for (const char* folder : {"tests/specs", "bench/specs"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".pgd") continue;
      CHECK_NOTHROW(pagoda::elaborate::load_file(entry.path().string()));
      ++loaded;
    }
  }
  CHECK(loaded >= 40);
}
