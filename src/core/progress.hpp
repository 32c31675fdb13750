#pragma once

#include <string_view>

#include "gapless/context.hpp"
#include "gapless/error.hpp"

namespace gapless {

/// Throws if the caller wants to stop. Not for use inside a parallel task.
inline void check_stop(const Context& context) {
  if (context.should_stop && context.should_stop()) {
    throw Error(ErrorKind::interrupted, "interrupted");
  }
}

/// Tells the caller how far `stage` has come, and gives it the chance to stop.
inline void report_progress(const Context& context, std::string_view stage, double fraction) {
  if (context.progress) context.progress({stage, fraction});
  check_stop(context);
}

}  // namespace gapless
