#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "gapless/context.hpp"

namespace gapless {

/// All the bytes of a file, unpacked if they are gzip. The path "-" is standard input.
/// Copies share the bytes, so views into them live as long as any copy does. A file is mapped,
/// and so is a temporary one that takes what a pipe or gzip gives beyond a share of the memory.
class Input {
 public:
  using Append = std::function<void(std::string_view)>;

  Input(const Context& context, const std::string& path);
  /// Bytes that come from no file: those that `write` appends.
  Input(const Context& context, std::string name, const std::function<void(const Append&)>& write);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// What messages call the file.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The memory that the bytes take for good.
  [[nodiscard]] std::int64_t held_bytes() const { return mapping_ ? 0 : std::ssize(bytes_); }

  /// Frees the memory of a part of the bytes until it is read again, if memory may be short.
  void let_go(std::string_view part) const;
  /// Copies the bytes from `place` on, and takes no memory for them.
  void copy(const char* place, std::span<char> into) const;

  /// The line, counted from 1, that holds `place`. It reads all that comes before.
  [[nodiscard]] std::int64_t line_of(const char* place) const;
  /// Such as "traffic.csv, line 7", or only the name for a place in some copy of the text.
  [[nodiscard]] std::string locate(const char* place) const;

  /// Throws a `bad_input` error that names the file.
  [[noreturn]] void reject(std::string_view cause) const;
  /// Throws a `bad_input` error that names the file and the line of `place`.
  [[noreturn]] void reject(const char* place, std::string_view cause) const;

 private:
  struct Mapping;
  class Arriving;

  void load(const Context& context, const std::string& path);
  void unpack(const Context& context);
  /// False if the file cannot be mapped.
  bool map(const Context& context, int file, std::size_t size);
  void adopt(const Context& context, Arriving arrived);
  [[noreturn]] void fail_to_read() const;

  std::string name_;
  std::shared_ptr<const Mapping> mapping_;
  std::shared_ptr<const std::string> owned_;
  std::string_view bytes_;
};

/// Follows one thread through an input, and lets go of what it has left behind.
class Trail {
 public:
  explicit Trail(const Input& input) : input_(input) {}
  Trail(const Trail&) = delete;
  Trail& operator=(const Trail&) = delete;
  ~Trail() { input_.let_go({first_, last_}); }

  /// Returns `text`, which is about to be read. Text from outside the input is passed over.
  std::string_view operator()(std::string_view text);

 private:
  const Input& input_;
  const char* first_ = nullptr;
  const char* last_ = nullptr;
};

/// Standard input is none.
bool is_folder(const std::string& path);

}  // namespace gapless
