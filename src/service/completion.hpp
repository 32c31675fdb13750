// The work of a job: its owners' columns side by side, one fill, and each owner's part of it.
#pragma once

#include <memory>
#include <vector>

#include "gapless/fill.hpp"
#include "service/upload.hpp"

namespace gapless::service {

struct Completion {
  std::vector<std::shared_ptr<const Result>> results;  ///< In the order of the uploads.
  FillSummary summary;
};

/// A bound on what `complete` takes of the host's memory besides the uploads.
std::int64_t working_bytes(const FillOptions& options, const std::vector<Upload>& uploads);

/// The uploads have equal numbers of rows. Their order does not change any result.
Completion complete(const Context& context, const FillOptions& options,
                    std::vector<Upload> uploads);

}  // namespace gapless::service
