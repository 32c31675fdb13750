#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/elements.hpp"
#include "io/input.hpp"

namespace gapless {

/// The CSV that XML or JSON is turned into, field by field.
class ExportLines {
 public:
  /// The lines that `write` makes of what messages call `name`. Rejects them if they have no
  /// finite value.
  static Input gather(const Context& context, const std::string& name,
                      std::vector<std::string>& warnings,
                      const std::function<void(ExportLines&)>& write);

  /// Before the lines that come from `input`.
  void start_file(const Input& input);
  /// A name or a time. A spreadsheet will not run it.
  void add_text(std::string_view text);
  /// The number at the end of `element`, spelled as it was. NaN and infinity make a hole.
  void add_value(const Input& input, const Element& element);
  void end_line();

 private:
  explicit ExportLines(const Input::Append& append) : append_(append) {}

  const Input::Append& append_;
  std::string line_;
  std::size_t source_bytes_ = 0;
  std::size_t written_bytes_ = 0;
  std::int64_t finite_ = 0;
  std::int64_t infinite_ = 0;
  std::int64_t empty_ = 0;
};

}  // namespace gapless
