#include "service/remote_terms.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/cells.hpp"
#include "core/require.hpp"
#include "crypto/bytes.hpp"
#include "privacy/key_file.hpp"
#include "privacy/public_vectors.hpp"
#include "service/protocol.hpp"
#include "service/spelling.hpp"

namespace gapless::service {
namespace {

void refuse_if(bool is_given, std::string_view option, std::string_view reason) {
  require_option(!is_given, fmt::format("{} does not work with --server: {}", option, reason));
}

/// The name is the salt: the server, which never sees it, cannot try out guesses at the content.
crypto::Block salted(const Joint& joint, std::string_view purpose, crypto::Bytes content = {}) {
  return crypto::digest({crypto::bytes_of(purpose), crypto::bytes_of(joint.name), content});
}

/// Times are compared as numbers, as owners may spell them differently.
crypto::Block rows_digest(const Joint& joint, const Table& table) {
  if (table.time) return salted(joint, "times", std::as_bytes(std::span(table.time->times)));
  std::string labels = std::to_string(row_count(table.values));
  for (const std::string& label : table.row_labels) {
    labels += fmt::format(" {}:{}", label.size(), label);
  }
  return salted(joint, "labels", crypto::bytes_of(labels));
}

/// Of their first digits, as machines may round the last ones differently.
crypto::Block vectors_digest(const Joint& joint, const PublicVectors& vectors) {
  const std::vector<float> rounded(vectors.values.begin(), vectors.values.end());
  return salted(joint, "vectors", std::as_bytes(std::span(rounded)));
}

std::uint64_t shared_seed(const Joint& joint) {
  std::uint64_t seed = 0;
  std::memcpy(&seed, salted(joint, "seed").data(), sizeof seed);
  return seed;
}

}  // namespace

void check_remote_options(const RemoteFill& where, const FillOptions& options) {
  refuse_if(std::ranges::count(served_methods, options.method) == 0,
            "--method " + spelled(options.method),
            "masked values have any sign and no times; use auto, als, sgd, lmafit or svt");
  refuse_if(options.period_steps || options.period_seconds, "--period", "the server sees no times");
  const char* whole = "the server fits one model to the whole table";
  refuse_if(options.parts.has_value(), "--parts", whole);
  refuse_if(options.partition.has_value(), "--partition", whole);
  refuse_if(options.hashes.has_value(), "--hashes", whole);
  refuse_if(!options.checkpoint.empty(), "--checkpoint", "a job is not kept across runs");
  if (!where.joint) return;
  require_option(!where.joint->name.empty(), "--join needs a name");
  require_option(where.joint->owners >= 2 && where.joint->owners <= most_owners,
                 fmt::format("--owners must lie between 2 and {}", most_owners));
}

MaskOptions masking_for(const Context& context, const RemoteFill& where, ServerLink& server,
                        std::int64_t rows) {
  MaskOptions masking = where.masking;
  masking.is_joint = where.joint.has_value();
  if (masking.vectors) return masking;
  const std::optional<int> count = masking.vector_count;
  if (where.joint) {
    masking.vectors = count ? privacy::random_vectors(rows, *count, shared_seed(*where.joint))
                            : server.public_vectors(rows);
    return masking;
  }
  if (!count) masking.vectors = server.public_vectors(rows);
  // A key outlives the server's choice of vectors, and the length of the table that it was made on.
  const std::optional<privacy::Key> key = privacy::find_key(context, masking.key_file);
  if (key && (!masking.vectors || masking.vectors->columns != key->vector_count())) {
    masking.vectors =
        privacy::random_vectors(rows, count.value_or(key->vector_count()), key->vector_seed);
  }
  return masking;
}

JobOptions job_options_for(const Context& context, const RemoteFill& where,
                           const FillOptions& options, const Table& table, const Masked& masked,
                           int max_rank) {
  JobOptions job{options, context.seed};
  // Limits are on unmasked values. Without a lowest one, the server might infer that it is 0.
  job.fill.min = std::numeric_limits<double>::lowest();
  job.fill.max.reset();
  const int least_rank = options.rank.value_or(1);
  require_option(least_rank <= max_rank - masked.vector_count,
                 fmt::format("rank {} and {} public vectors are over this server's limit of {} on "
                             "the rank; lower --rank or --public-count",
                             least_rank, masked.vector_count, max_rank));
  if (options.rank) job.fill.rank = *options.rank + masked.vector_count;
  if (std::holds_alternative<SparseMatrix>(table.values)) {
    job.sparse_columns = static_cast<std::int32_t>(column_count(table.values));
  }
  if (where.joint) {
    const Joint& joint = *where.joint;
    job.join = {crypto::to_hex(salted(joint, "name")), joint.owners,
                crypto::to_hex(rows_digest(joint, table)),
                crypto::to_hex(vectors_digest(joint, masked.key.parts().vectors))};
  }
  return job;
}

}  // namespace gapless::service
