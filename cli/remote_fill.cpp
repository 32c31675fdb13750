#include "remote_fill.hpp"

#include "gapless/error.hpp"

namespace gapless::cli {

void RemoteFillFlags::declare(Parser& parser) {
  const Option server =
      remote_.declare(parser, "Mask the table, and have this `gapless serve` complete it");
  Section options(parser, "Server");
  Option join = options.word("--join", "NAME", joint_.name,
                             "Share one job with other owners of columns of the same rows");
  Option owners = options.number<int>("--owners", joint_.owners, "Their number, with this one");
  join.needs(server).needs(owners);
  owners.needs(join);
  masking_.declare(parser, "The key, made if it is absent (default: one for this run only)",
                   "Public vectors to use in place of the server's");
  masking_.declare_count(parser);
}

std::vector<std::string> RemoteFillFlags::inputs() const {
  return joined(remote_.inputs(), masking_.inputs());
}

std::optional<RemoteFill> RemoteFillFlags::settings(const Request& request) const {
  MaskOptions masking = masking_.options(request.context);
  if (!is_given()) {
    if (masking.key_file.empty() && !masking.vectors && !masking.vector_count) return std::nullopt;
    throw Error(ErrorKind::bad_option,
                "--key-file, --public and --public-count need --server; see also `gapless mask`");
  }
  if (!request.paths.saved_model.empty()) {
    throw Error(
        ErrorKind::bad_option,
        "--save does not work with --server: the model is of masked values, and stays there");
  }
  return RemoteFill{remote_.remote(), std::move(masking),
                    joint_.name.empty() ? std::nullopt : std::optional(joint_)};
}

void tell_of_server(const RemoteFill& remote, Outcome& outcome) {
  const int owners = remote.joint ? remote.joint->owners : 1;
  const std::string company =
      owners > 1 ? ", with " + words::counted(owners - 1, "other owner") : "";
  outcome.text += line("Server", remote.remote.url + company);
  outcome.json.update({{"server", remote.remote.url}, {"owners", owners}});
}

}  // namespace gapless::cli
