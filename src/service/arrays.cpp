#include "service/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "service/checksum.hpp"
#include "service/protocol.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"

namespace gapless::service {
namespace {

// Small enough to be summed while it is still in the cache.
constexpr std::size_t chunk_bytes = 1 << 18;

void require(bool holds, const std::string& message) {
  if (!holds) throw http::Refusal(400, message);
}

std::string in_hex(std::uint32_t checksum) {
  return fmt::format("{:08x}", checksum);
}

}  // namespace

template <class T>
void ArrayBody::add_array(const ArrayHeader& header, std::span<const T> numbers) {
  pieces_.push_back(crypto::bytes_of(headers_.emplace_back(npy_header_text(header))));
  pieces_.push_back(std::as_bytes(numbers));
}

void ArrayBody::add(const DenseMatrix<double>& matrix) {
  add_array<double>({.type = "f8", .rows = matrix.rows, .columns = matrix.columns}, matrix.values);
}

void ArrayBody::add(const Matrix& matrix) {
  if (const auto* wide = std::get_if<DenseMatrix<double>>(&matrix)) return add(*wide);
  if (const auto* narrow = std::get_if<DenseMatrix<float>>(&matrix)) {
    return add_array<float>({.type = "f4", .rows = narrow->rows, .columns = narrow->columns},
                            narrow->values);
  }
  const auto add_vector = [&]<class T>(std::string_view type, const std::vector<T>& numbers) {
    add_array<T>({.type = type, .is_vector = true, .rows = std::ssize(numbers)}, numbers);
  };
  const auto& sparse = std::get<SparseMatrix>(matrix);
  add_vector("i8", sparse.row_starts);
  add_vector("i4", sparse.column_indices);
  add_vector("f8", sparse.values);
}

void ArrayBody::add(std::span<const Cell> cells) {
  add_array({.type = "i8", .rows = std::ssize(cells), .columns = 2}, cells);
}

http::Headers ArrayBody::headers() const {
  std::uint32_t checksum = 0;
  for (const crypto::Bytes piece : pieces_) checksum = crc32_after(checksum, piece);
  return {{"Content-Type", "application/octet-stream"}, {checksum_header, in_hex(checksum)}};
}

void ArrayReader::read(std::span<std::byte> bytes) {
  require(std::ssize(bytes) <= message_.unread(), "the body ends inside a NumPy header");
  for (std::size_t at = 0; at < bytes.size(); at += chunk_bytes) {
    const auto chunk = bytes.subspan(at, std::min(chunk_bytes, bytes.size() - at));
    message_.read(chunk);
    checksum_ = crc32_after(checksum_, chunk);
  }
}

ArrayHeader ArrayReader::next_header() {
  constexpr std::size_t longest_header = 4096;
  header_bytes_.resize(npy_start_size);
  read(std::as_writable_bytes(std::span(header_bytes_)));
  const std::size_t size = npy_header_size(header_bytes_);
  require(size >= npy_start_size && size <= longest_header, "the NumPy header is damaged");
  header_bytes_.resize(size);
  read(std::as_writable_bytes(std::span(header_bytes_)).subspan(npy_start_size));
  const ArrayHeader header = parse_npy_header(header_bytes_);
  require(!header.is_swapped && !header.is_fortran,
          "arrays must be little-endian and in C order; see numpy.ascontiguousarray");
  return header;
}

void ArrayReader::require_room(const ArrayHeader& header, std::int64_t number_bytes) const {
  require(header.rows <= message_.unread() / number_bytes / header.columns,
          fmt::format("a header promises {} x {} numbers, and the body is too short for them",
                      header.rows, header.columns));
}

template <class T>
DenseMatrix<T> ArrayReader::read_matrix(const ArrayHeader& header) {
  require_room(header, sizeof(T));
  DenseMatrix<T> matrix = all_holes<T>(header.rows, header.columns);
  read(std::as_writable_bytes(std::span(matrix.values)));
  return matrix;
}

template <class T>
std::vector<T> ArrayReader::read_vector(std::string_view type) {
  const ArrayHeader header = next_header();
  require(header.is_vector && header.type == type,
          "a sparse matrix is three vectors: row starts of int64, column indices of int32 and "
          "values of float64");
  require_room(header, sizeof(T));
  std::vector<T> numbers(header.rows);
  read(std::as_writable_bytes(std::span(numbers)));
  return numbers;
}

Matrix ArrayReader::dense() {
  const ArrayHeader header = next_header();
  require(!header.is_vector && is_one_of(header.type, {"f4", "f8"}),
          "a dense matrix has two dimensions, and is of float32 or float64");
  if (header.type == "f4") return read_matrix<float>(header);
  return read_matrix<double>(header);
}

template <class T>
bool ArrayReader::complete(DenseMatrix<T>& matrix) {
  const ArrayHeader header = next_header();
  require(header.type == (sizeof(T) == 4 ? "f4" : "f8") && header.rows == matrix.rows &&
              header.columns == matrix.columns,
          "it has the wrong type or shape");
  require_room(header, sizeof(T));
  std::vector<T> chunk(chunk_bytes / sizeof(T));
  std::int64_t changed = 0;
  for (std::size_t first = 0; first < matrix.values.size(); first += chunk.size()) {
    chunk.resize(std::min(chunk.size(), matrix.values.size() - first));
    read(std::as_writable_bytes(std::span(chunk)));
    T* cells = &matrix.values[first];
    for (std::size_t at = 0; at < chunk.size(); ++at) {
      // Holes are too irregular for a branch.
      cells[at] = std::array{cells[at], chunk[at]}[std::isnan(cells[at])];
      changed +=
          static_cast<int>(cells[at] != chunk[at]) & static_cast<int>(!std::isnan(cells[at]));
    }
  }
  return changed == 0;
}

template bool ArrayReader::complete(DenseMatrix<float>&);
template bool ArrayReader::complete(DenseMatrix<double>&);

SparseMatrix ArrayReader::sparse(std::int64_t columns) {
  SparseMatrix matrix{.columns = columns, .row_starts = read_vector<std::int64_t>("i8")};
  matrix.rows = std::ssize(matrix.row_starts) - 1;
  matrix.column_indices = read_vector<std::int32_t>("i4");
  matrix.values = read_vector<double>("f8");
  return matrix;
}

std::vector<Cell> ArrayReader::cells() {
  const ArrayHeader header = next_header();
  require(header.type == "i8" && header.columns == 2,
          "after the matrix only wanted cells may follow, as n x 2 numbers of int64");
  require_room(header, sizeof(std::int64_t));
  std::vector<Cell> cells(header.rows);
  read(std::as_writable_bytes(std::span(cells)));
  return cells;
}

void ArrayReader::finish() const {
  require(!has_more(), "the body goes on after its last array");
  const std::optional<std::string> stated = message_.header(checksum_header);
  require(!stated || lower_case(*stated) == in_hex(checksum_),
          "the body does not match its checksum, so it was altered on its way; send it again");
}

}  // namespace gapless::service
