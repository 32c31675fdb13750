#include "mask_flags.hpp"

namespace gapless::cli {

Option MaskFlags::declare(Parser& parser, const std::string& key_help,
                          const std::string& public_help) {
  Section options(parser, "Masking");
  const Option key = options.word("--key-file", "FILE", options_.key_file, key_help);
  options.word("--public", "FILE", public_file_, public_help);
  return key;
}

void MaskFlags::declare_count(Parser& parser) {
  Section(parser, "Masking")
      .number<int>("--public-count", options_.vector_count,
                   "The number of random public vectors (default: 4, or the key's)");
}

MaskOptions MaskFlags::options(const Context& context) const {
  MaskOptions options = options_;
  if (!public_file_.empty()) options.vectors = read_public_vectors(context, public_file_);
  return options;
}

}  // namespace gapless::cli
