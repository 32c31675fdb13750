// Names that the server and its client must agree on. docs/server.md describes the routes.
#pragma once

#include <string_view>

namespace gapless::service {

constexpr std::string_view jobs_path = "/v1/jobs/";

constexpr const char* secret_header = "Gapless-Secret";
constexpr const char* instance_header = "Gapless-Instance";
constexpr const char* checksum_header = "Gapless-CRC32";

constexpr int most_owners = 256;
constexpr double longest_wait_seconds = 60;

}  // namespace gapless::service
