// Filling a table on someone else's server: mask, send, complete, unmask.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "gapless/fill.hpp"
#include "gapless/masking.hpp"
#include "gapless/remote.hpp"

namespace gapless {

/// One job for the columns of several owners, who have the same rows and give the same options.
struct Joint {
  std::string name;  ///< Whoever knows it can join. The server sees only a digest of it.
  int owners = 2;
};

struct RemoteFill {
  Remote remote;
  MaskOptions masking;  ///< The server's public vectors stand in where it asks for none.
  std::optional<Joint> joint;
};

// As `fill`, but without a model. Keys, labels and times are never sent. The rank, asked for or
// reported, is the table's own, without the public vectors. The holdout is of cells that the client
// fills as if they were holes. Options that cannot work on masked values are refused.

FilledTable fill_remotely(const Context& context, const RemoteFill& where,
                          const FillOptions& options, const Table& table);

FilledCells fill_remotely(const Context& context, const RemoteFill& where,
                          const FillOptions& options, const Table& table,
                          std::span<const Cell> wanted);

}  // namespace gapless
