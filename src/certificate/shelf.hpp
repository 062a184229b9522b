#pragma once

#include <filesystem>

#include "certificate/format.hpp"
#include "support/descriptor.hpp"

// The files of a proofs folder: what they are named, and whose they are.
namespace pagoda::certificate {

// Names that some file system takes for the same, by case or by Unicode form, fold to the same.
std::string folded(const std::string& name);

// nim.json, specs/nim.json, project/specs/nim.json, ...
std::vector<std::filesystem::path> names_for(const std::filesystem::path& spec_file);

// The path of a spec with the links among its folders resolved.
std::filesystem::path home_of(const std::string& spec_file);

// How a certificate in the folder names its spec.
std::string name_from(const std::filesystem::path& folder, const std::string& spec_file);

struct Stored {
  enum class Owner {
    this_spec,
    unknown,  // it names no spec, or one that has moved
    other_spec,
    damaged,
    stranger,  // not a certificate that this release can read
  };
  std::filesystem::path path;
  Owner owner = Owner::stranger;
  std::string text = {};
  Json json = Json::object();
  std::string read_error = {};

  Json set() const { return json.value("set", Json::object()); }
};

// The files whose names fit the spec, the likeliest first.
std::vector<Stored> stored_for(const std::filesystem::path& folder, const std::string& spec_file);

// The first of nim~2.json, nim~3.json, ... that is free beside nim.json.
std::filesystem::path spare_path(const std::filesystem::path& usual, const std::vector<Stored>& stored);

// Lets one writer, or any number of readers, into a folder. It leaves no file there.
class FolderLock {
 public:
  enum class Use { reading, writing };
  FolderLock(const std::filesystem::path& folder, Use use);

 private:
  Descriptor folder_;
};

}  // namespace pagoda::certificate
