#pragma once

#include <memory>
#include <string_view>

#include "model/table.hpp"

namespace pagoda::model {

struct Type {
  enum class Kind { boolean, integer, real, enumeration, text, bag, sequence };
  Kind kind = Kind::boolean;
  size_t enumeration = 0;                    // into Spec::enumerations; the players are one
  std::shared_ptr<const Type> element = {};  // of a bag or a sequence

  bool is_collection() const;
  friend bool operator==(const Type& a, const Type& b);
};

struct TypeRow {
  enum class Values { named, numbers, texts, collections };  // only the named ones are finitely many
  std::string_view name = {};                                // in messages and digests
  Values values = Values::named;
  std::string_view brackets = {};  // round the items of a collection
  Type::Kind id = {};
};

constexpr TypeRow type_row(Type::Kind kind) {
  using enum TypeRow::Values;
  switch (kind) {
    case Type::Kind::boolean: return {"bool", named};
    case Type::Kind::integer: return {"int", numbers};
    case Type::Kind::real: return {"real", numbers};
    case Type::Kind::enumeration: return {"enum", named};
    case Type::Kind::text: return {"string", texts};
    case Type::Kind::bag: return {"bag", collections, "{}"};
    case Type::Kind::sequence: return {"seq", collections, "[]"};
  }
  return {};
}

inline constexpr auto type_table = tabulate<type_row>();
constexpr const TypeRow& row_of(Type::Kind kind) { return type_table[static_cast<size_t>(kind)]; }

inline bool is_number(const Type& type) { return row_of(type.kind).values == TypeRow::Values::numbers; }
inline bool Type::is_collection() const { return row_of(kind).values == TypeRow::Values::collections; }

}  // namespace pagoda::model
