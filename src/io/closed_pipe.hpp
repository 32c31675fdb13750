#pragma once

#include <string>

#include "gapless/error.hpp"

namespace gapless {

/// The program that read an `Output` has gone. For a live stream that is the normal end.
class ClosedPipe : public Error {
 public:
  explicit ClosedPipe(const std::string& message) : Error(ErrorKind::system, message) {}
};

}  // namespace gapless
