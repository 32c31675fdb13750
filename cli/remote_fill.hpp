#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gapless/remote_fill.hpp"
#include "mask_flags.hpp"
#include "outcome.hpp"
#include "remote_options.hpp"

namespace gapless::cli {

/// The options of `fill --server`.
class RemoteFillFlags {
 public:
  void declare(Parser& parser);

  [[nodiscard]] bool is_given() const { return remote_.is_given(); }
  [[nodiscard]] std::vector<std::string> inputs() const;
  /// Nothing without --server. Throws at options that would have no effect either way.
  [[nodiscard]] std::optional<RemoteFill> settings(const Request& request) const;

 private:
  RemoteOptions remote_;
  MaskFlags masking_;
  Joint joint_;
};

void tell_of_server(const RemoteFill& remote, Outcome& outcome);

}  // namespace gapless::cli
