// Completing one table whose columns belong to several owners. Each keeps its own columns. The
// server sees sums, never one owner's message; docs/federation.md says what those sums reveal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/error.hpp"
#include "gapless/files.hpp"
#include "gapless/fill.hpp"
#include "gapless/remote.hpp"

namespace gapless {

/// The public part of an identity.
struct Owner {
  std::string name;
  std::string key;  ///< Its X25519 public key, in hexadecimal.
};

struct Group {
  std::vector<Owner> owners;  ///< By name.
  std::string fingerprint;    ///< For owners to compare, by some way that avoids the server.
};

/// Writes a new secret that only its owner can read, and its public part. Replaces neither file.
Owner create_identity(const std::string& name, const std::string& secret_path,
                      const std::string& public_path);

/// The owners that public parts and group files name. Throws unless there are three or more, each
/// with a name and a sound key of its own.
Group read_group(const std::vector<std::string>& paths);
/// Replaces no file but a group file, so that a slip cannot cost a secret.
void write_group(const Group& group, const std::string& path, Outputs& outputs);

struct FederateOptions {
  Remote remote;
  std::string group_file;
  std::string identity_file;
  double wait_seconds = 300;  ///< For the other owners to arrive.
  // Searched for unless given. Like the seed, they must be the same for all owners.
  std::optional<int> rank;
  std::optional<double> ridge;
  // Limits on this owner's fills. Without `min`, data with no negative value gets no negative fill.
  std::optional<double> min;
  std::optional<double> max;
};

struct Federated {
  FilledTable filled;  ///< This owner's columns, and the error on them. It holds no model.
  Group group;
  std::int64_t rounds = 0;
  std::int64_t bytes_sent = 0;
  std::int64_t bytes_received = 0;
};

/// Fills this owner's columns. All owners call it at about the same time, with the same rows, and
/// if one fails before the last round, all do. It computes on the CPU.
Federated federate(const Context& context, const FederateOptions& options, const Table& table);

}  // namespace gapless
