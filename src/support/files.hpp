#pragma once

#include <string>
#include <string_view>

namespace pagoda {

// Both throw InputError, naming the path and the cause.
std::string read_file(const std::string& path, size_t most_bytes);
// Readers see the old contents or the new, never a part. Missing folders are made.
void write_file_atomically(const std::string& path, std::string_view contents);

std::string sha256_hex(std::string_view bytes);

}  // namespace pagoda
