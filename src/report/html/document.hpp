#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace pagoda::report::html {

// All text enters a page through this class, as text, so none can become markup.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  Element add(const char* tag, std::string_view css_class = {}, std::string_view text = {}) const;
  const Element& set(const char* attribute, const std::string& value) const;
  const Element& text(std::string_view text) const;
  // Sets what stands in `backquotes` as code.
  const Element& prose(std::string_view text) const;
  // The page's script draws it from `data`, which is JSON. An empty `data` adds nothing.
  void figure(const char* kind, const std::string& data, std::string_view caption) const;
  // Takes this out of the page if it holds no more than one thing, such as a fold with just its heading.
  void drop_if_bare() const;

 private:
  pugi::xml_node node_;
};

class Document {
 public:
  Element body() { return Element(xml_.child("main") ? xml_.child("main") : xml_.append_child("main")); }
  std::string finish(std::string_view title) const;

 private:
  pugi::xml_document xml_;
};

}  // namespace pagoda::report::html
