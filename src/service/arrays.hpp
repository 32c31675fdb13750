// A binary body is one or more NumPy arrays, one after the other, under a CRC-32 of them all.
// Both ways, the cells pass between the connection and their matrix without a copy.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gapless/table.hpp"
#include "http/message.hpp"
#include "io/npy_header.hpp"

namespace gapless::service {

/// Holds views of what is added, which must outlive it.
class ArrayBody {
 public:
  ArrayBody() = default;
  ArrayBody(const ArrayBody&) = delete;
  ArrayBody& operator=(const ArrayBody&) = delete;

  /// A sparse one is three arrays: row starts, column indices and values.
  void add(const Matrix& matrix);
  void add(const DenseMatrix<double>& matrix);
  void add(std::span<const Cell> cells);

  [[nodiscard]] const http::Body& pieces() const { return pieces_; }
  /// The type of the content, and its checksum.
  [[nodiscard]] http::Headers headers() const;

 private:
  template <class T>
  void add_array(const ArrayHeader& header, std::span<const T> numbers);

  std::deque<std::string> headers_;
  http::Body pieces_;
};

/// Takes no more memory than the body is long. Throws a `Refusal` (400) or an error of bad input.
class ArrayReader {
 public:
  explicit ArrayReader(http::Incoming& message) : message_(message) {}

  /// Of float32 or float64.
  Matrix dense();
  /// Reads a matrix of the same type and shape into the holes of this one, and tells whether the
  /// other cells were equal.
  template <class T>
  [[nodiscard]] bool complete(DenseMatrix<T>& matrix);
  SparseMatrix sparse(std::int64_t columns);
  std::vector<Cell> cells();

  [[nodiscard]] bool has_more() const { return message_.unread() > 0; }
  /// Throws if bytes are left, or if the message states another checksum.
  void finish() const;

 private:
  ArrayHeader next_header();
  void require_room(const ArrayHeader& header, std::int64_t number_bytes) const;
  template <class T>
  DenseMatrix<T> read_matrix(const ArrayHeader& header);
  template <class T>
  std::vector<T> read_vector(std::string_view type);
  void read(std::span<std::byte> bytes);

  http::Incoming& message_;
  std::string header_bytes_;
  std::uint32_t checksum_ = 0;
};

}  // namespace gapless::service
