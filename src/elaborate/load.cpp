#include "elaborate/load.hpp"

#include "elaborate/elaborator.hpp"
#include "support/files.hpp"
#include "syntax/limits.hpp"

namespace pagoda::elaborate {

model::SpecPtr load_file(const std::string& path) {
  return load_text(read_file(path, syntax::limits::file_bytes), path);
}

model::SpecPtr load_text(const std::string& text, const std::string& path) {
  Elaborator elaborator;
  elaborator.read(syntax::make_source(path, text), Elaborator::Reading::everything);
  return elaborator.finish();
}

model::SpecPtr extend(const model::SpecPtr& spec, const std::string& declarations) {
  Elaborator elaborator(*spec);
  elaborator.read(syntax::make_source(spec->source->path + " (added)", declarations),
                  Elaborator::Reading::additions);
  return elaborator.finish();
}

model::SpecPtr with_hints(const model::SpecPtr& spec, size_t claim, const std::string& hints) {
  Elaborator elaborator(*spec);
  elaborator.replace_hints(claim, syntax::make_source(spec->source->path + " (hints)", hints));
  return elaborator.finish();
}

}  // namespace pagoda::elaborate
