// Masking a table, so that someone else can complete it. Masking is obfuscation: whoever has the
// masked table and the public vectors recovers most of the data, as `audit` shows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/files.hpp"
#include "gapless/table.hpp"

namespace gapless {

/// One row for each row of the table, and one column for each vector.
using PublicVectors = DenseMatrix<double>;

/// From a table in any format that can be read. Throws if they are unfit to mask with.
PublicVectors read_public_vectors(const Context& context, const std::string& path);

struct MaskOptions {
  /// Made if it is absent, and never replaced. Without one the key lives in memory only.
  std::string key_file;
  std::optional<PublicVectors> vectors;
  std::optional<int> vector_count;  ///< Of random vectors, where none are given; 4 by default.
  bool is_joint = false;  ///< Other owners add columns, so few known cells in a row are no worry.
};

/// The secret weights of each column, and the public vectors that they mix in.
class MaskKey {
 public:
  // `Parts` are for the library's own use.
  struct Parts;
  explicit MaskKey(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  [[nodiscard]] const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

struct Masked {
  Matrix values;  ///< With the table's holes. Its rank is the table's plus `vector_count`.
  MaskKey key;
  int vector_count = 0;
  std::string device;
  std::vector<std::string> warnings;  ///< The first says that masking is obfuscation.
  std::int64_t known = 0;
};

/// Throws if the key file was made for other columns, or if a row of the vectors is zero.
Masked mask(const Context& context, const MaskOptions& options, const Table& table);

/// The same, and writes the masked table without any label. No key is made if `path` cannot take
/// it.
Masked mask(const Context& context, const MaskOptions& options, const Table& table,
            const std::string& path, Outputs& outputs);

struct Unmasked {
  Matrix values;
  // Only the original tells known cells from fills.
  std::optional<std::int64_t> known;
  std::optional<std::int64_t> filled;
  std::int64_t unfilled = 0;
  std::string device;
  std::vector<std::string> warnings;
};

/// The holes of `original`, filled from the completion of its masked form. Known cells come back
/// exactly as they were. Throws if the key did not make that masked form.
Unmasked unmask(const Context& context, const MaskKey& key, Matrix completed,
                const Table& original);

struct UnmaskOptions {
  std::string key_file;
  /// Needed only where the table was masked with other vectors than the key's own.
  std::optional<PublicVectors> vectors;
  /// Needed for any table but the first that the key masked. Without it, known cells come back
  /// only to rounding.
  const Table* original = nullptr;
};

Unmasked unmask(const Context& context, const UnmaskOptions& options, Matrix completed);

}  // namespace gapless
