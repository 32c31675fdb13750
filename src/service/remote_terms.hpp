// What a client settles before it masks: what it may ask for, and against which vectors.
#pragma once

#include "gapless/remote_fill.hpp"
#include "service/server_link.hpp"

namespace gapless::service {

/// Throws, by the option's name, at what a server cannot do with masked values.
void check_remote_options(const RemoteFill& where, const FillOptions& options);

/// With the server's public vectors, unless the user has named others or the key needs others.
MaskOptions masking_for(const Context& context, const RemoteFill& where, ServerLink& server,
                        std::int64_t rows);

/// Throws if the rank with the public vectors is more than the server allows.
JobOptions job_options_for(const Context& context, const RemoteFill& where,
                           const FillOptions& options, const Table& table, const Masked& masked,
                           int max_rank);

}  // namespace gapless::service
