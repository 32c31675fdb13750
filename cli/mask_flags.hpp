#pragma once

#include <string>
#include <vector>

#include "gapless/masking.hpp"
#include "section.hpp"

namespace gapless::cli {

/// The key and the public vectors of a command.
class MaskFlags {
 public:
  /// Declares --key-file, which it returns, and --public.
  Option declare(Parser& parser, const std::string& key_help, const std::string& public_help);
  void declare_count(Parser& parser);

  [[nodiscard]] const std::string& key_file() const { return options_.key_file; }
  [[nodiscard]] std::vector<std::string> inputs() const { return {key_file(), public_file_}; }
  /// Reads the public vectors.
  [[nodiscard]] MaskOptions options(const Context& context) const;

 private:
  MaskOptions options_;
  std::string public_file_;
};

}  // namespace gapless::cli
