#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "gapless/context.hpp"

namespace gapless {

/// All the bytes of a file, unpacked if they are gzip. The path "-" is standard input.
/// Copies share the bytes, so views into them live as long as any copy does.
class Input {
 public:
  Input(const Context& context, const std::string& path);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// What messages call the file.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The line, counted from 1, that holds `place`. It reads all that comes before.
  [[nodiscard]] std::int64_t line_of(const char* place) const;
  /// Such as "traffic.csv, line 7".
  [[nodiscard]] std::string locate(const char* place) const;

  /// Throws a `bad_input` error that names the file.
  [[noreturn]] void reject(std::string_view cause) const;
  /// Throws a `bad_input` error that names the file and the line of `place`.
  [[noreturn]] void reject(const char* place, std::string_view cause) const;

 private:
  void load(const Context& context, const std::string& path);
  void unpack(const Context& context);
  void own(std::string bytes);

  std::string name_;
  std::shared_ptr<const void> storage_;
  std::string_view bytes_;
};

}  // namespace gapless
