#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/descriptor.hpp"
#include "gapless/files.hpp"
#include "io/delimiter_change.hpp"

namespace gapless {

class Recoder;

/// Bytes on their way to a path, gzipped if it ends in ".gz". A file has no name until it is
/// finished, where the file system can do that, and a temporary one until `publish`. Standard
/// output ("-"), devices and pipes get their bytes at once.
class Output {
 public:
  explicit Output(const std::string& path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  /// Unbuffered: hand over large pieces.
  void write(std::string_view bytes);
  /// What is written from now on is CSV, whose delimiter `from` is to become `to`.
  void change_delimiter(char from, char to);
  /// It is UTF-8, and is to become text in `encoding`.
  void change_encoding(const std::string& encoding);

 private:
  friend class Outputs;
  friend Output& open_output(Outputs& outputs, const std::string& path);
  struct Compressor;

  void open_temporary();
  /// Tries temporary names until `take` succeeds with one, or fails for another cause.
  bool name_temporary(const std::function<bool(const char*)>& take);
  void encode(std::string_view text);
  void pack(std::string_view bytes);
  void compress(std::string_view bytes, int flush);
  void send(std::string_view bytes);
  void finish();
  void publish();
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;     ///< With links followed.
  std::filesystem::path temporary_;  ///< Empty when there is nothing to rename.
  Descriptor file_;
  bool is_nameless_ = false;
  std::unique_ptr<Compressor> compressor_;
  std::optional<DelimiterChange> delimiter_change_;
  std::unique_ptr<Recoder> recoder_;
};

/// Adds a file to `outputs`, which owns it. The same file twice is an error.
Output& open_output(Outputs& outputs, const std::string& path);

}  // namespace gapless
