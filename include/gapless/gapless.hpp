// The whole library.
#pragma once

#include "gapless/audit.hpp"
#include "gapless/compare.hpp"
#include "gapless/context.hpp"
#include "gapless/devices.hpp"
#include "gapless/error.hpp"
#include "gapless/files.hpp"
#include "gapless/fill.hpp"
#include "gapless/generate.hpp"
#include "gapless/inspect.hpp"
#include "gapless/masking.hpp"
#include "gapless/matrix.hpp"
#include "gapless/model.hpp"
#include "gapless/report.hpp"
#include "gapless/table.hpp"
#include "gapless/words.hpp"
