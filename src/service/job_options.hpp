// What a job asks for, as the query of its PUT.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gapless/fill.hpp"
#include "http/message.hpp"

namespace gapless::service {

/// What the owners of a joint job state. The server only compares the words.
struct JoinTerms {
  std::string name;  ///< Empty for a job of one owner.
  int owners = 1;
  std::string rows;     ///< A digest of the rows' labels or times.
  std::string vectors;  ///< A digest of the public vectors.
};

struct JobOptions {
  FillOptions fill;
  std::uint64_t seed = 0;
  std::optional<std::int32_t> sparse_columns;  ///< Present if the matrix is sparse.
  JoinTerms join;
};

/// Throws at a name or value that it does not know.
JobOptions options_in(const http::Headers& query);
/// Leaves out what is as by default, so equal options give equal text.
std::string query_of(const JobOptions& options);

/// The first parameter in which two owners' options for the fill differ; empty if there is none.
std::string first_difference(const JobOptions& first, const JobOptions& second);

}  // namespace gapless::service
