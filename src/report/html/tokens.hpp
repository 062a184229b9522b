#pragma once

#include "report/picture.hpp"

namespace pagoda::report::html {

// A board for the variables that say where something stands, such as `file` and `rank`.
class TokenBoard {
 public:
  // None if no variables are like that. `states` are those that it will be asked to draw.
  static std::optional<TokenBoard> of(const model::InstancePtr& instance,
                                      const std::vector<const State*>& states);

  Grid draw(const State& state) const;
  // What the columns and the rows stand for, where they do not speak for themselves.
  const std::string& legend() const { return legend_; }

  struct Token {
    std::string name;
    std::array<size_t, 2> variables;  // x and y
    std::array<size_t, 2> cells;      // into State::cells
  };

 private:
  model::InstancePtr instance_;
  std::vector<Token> tokens_;
  std::vector<model::Binder> axes_;
  Viewport viewport_;
  std::string legend_;
};

}  // namespace pagoda::report::html
