// Text with two ids on each line, such as a list of edges.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "features_io/id_layout.hpp"
#include "gapless/context.hpp"
#include "io/input.hpp"

namespace gapless {

/// Further fields and comments are passed over.
class IdPairFile {
 public:
  using Visit = std::function<void(std::string_view from, std::string_view to, const char* place)>;

  IdPairFile(const Context& context, const Input& input);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const IdLayout& layout() const { return layout_; }
  /// Those of the two columns; empty without a header.
  [[nodiscard]] const std::vector<std::string>& names() const { return layout_.names; }

  void for_each_pair(const Context& context, const Visit& visit) const;

 private:
  void check_width(std::string_view line, const IdFields& fields, std::size_t& width) const;
  std::string_view take_rest_of_record(std::string_view line, std::string_view& rest) const;

  Input input_;
  IdLayout layout_;
};

}  // namespace gapless
