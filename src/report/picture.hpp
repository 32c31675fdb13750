#pragma once

#include <string_view>

#include "report/html.hpp"

namespace gapless::report {

/// The bytes of a PNG file as a figure of the page's width.
Html picture(std::string_view png, std::string_view caption);

}  // namespace gapless::report
