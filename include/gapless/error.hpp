#pragma once

#include <stdexcept>
#include <string>

namespace gapless {

enum class ErrorKind {
  bad_input,    ///< A file or table cannot be used as it is.
  bad_option,   ///< An option is out of range, or asks for a device that is not there.
  system,       ///< The machine failed: a full disk, no memory, a GPU fault.
  interrupted,  ///< `Context::should_stop` returned true.
};

/// The one exception the library throws. Its message says what is wrong and what to do.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace gapless
