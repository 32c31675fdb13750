// The files of assets/, which embed.cmake turns into strings.
#pragma once

namespace gapless::report {

extern const char* const page_style;
extern const char* const page_script;

}  // namespace gapless::report
