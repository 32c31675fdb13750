// The jobs that are gone, so that a late PUT cannot run one again. Only so many can be remembered,
// and none across a restart; so the server has an instance id, which a client repeats, and which
// stops being accepted before any job that was begun under it is forgotten.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "crypto/bytes.hpp"

namespace gapless::service {

/// An `absent` owner was lost while its joint job gathered.
enum class Ending { deleted, expired, absent };

class Tombstones {
 public:
  /// It holds between `least_kept` and twice as many, once it has had so many.
  explicit Tombstones(std::size_t least_kept) : least_kept_(least_kept) {}

  void add(const crypto::Block& key, Ending ending) {
    if (newer_.endings.size() >= least_kept_) older_ = std::exchange(newer_, {});
    newer_.endings.emplace(key, ending);
  }

  [[nodiscard]] std::optional<Ending> find(const crypto::Block& key) const {
    for (const Generation* generation : {&newer_, &older_}) {
      const auto found = generation->endings.find(key);
      if (found != generation->endings.end()) return found->second;
    }
    return std::nullopt;
  }

  [[nodiscard]] const std::string& instance() const { return newer_.instance; }
  /// Whether every job that ended since `instance` was given out is still known.
  [[nodiscard]] bool reach_back_to(std::string_view instance) const {
    return instance == newer_.instance || instance == older_.instance;
  }

 private:
  struct Generation {
    std::string instance = crypto::to_hex(crypto::random_block()).substr(0, 32);
    std::map<crypto::Block, Ending> endings;
  };

  std::size_t least_kept_;
  Generation newer_;
  Generation older_;
};

}  // namespace gapless::service
