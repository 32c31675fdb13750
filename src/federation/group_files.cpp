// The secret of an identity, its public part and a group: each is one small JSON object.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/require.hpp"
#include "crypto/keys.hpp"
#include "crypto/secret_file.hpp"
#include "federation/group.hpp"
#include "io/input.hpp"
#include "io/limits.hpp"
#include "io/output.hpp"

namespace gapless {
namespace {

using Json = nlohmann::ordered_json;

constexpr int version = 1;
constexpr std::size_t longest_file = 1 << 16;
constexpr const char* secret_format = "gapless identity";
constexpr const char* public_format = "gapless owner";
constexpr const char* group_format = "gapless group";

std::string file_text(const char* format, const Json& content) {
  Json file{{"format", format}, {"version", version}};
  file.update(content);
  return file.dump(2) + "\n";
}

/// Calls `take(format, content)`, and names the file in whatever is wrong with it.
template <class Take>
auto read_file(const std::string& path, const std::string& expected, const Take& take) {
  const Input input({}, path);
  const std::string_view text = input.bytes().substr(0, longest_file);
  if (nests_too_deep(text)) input.reject("it nests too deep to be " + expected);
  try {
    const Json file = Json::parse(text);
    const auto format = file.at("format").get<std::string>();
    if (file.at("version") != version) {
      throw Error(ErrorKind::bad_input, "its version is not 1; it needs a newer gapless");
    }
    return take(format, file);
  } catch (const Json::exception&) {
    // The parser's own message may quote a secret.
    input.reject("it is damaged, or is not " + expected);
  } catch (const Error& error) {
    input.reject(error.what());
  }
}

Json json_of(const Owner& owner) {
  return {{"name", owner.name}, {"key", owner.key}};
}

Owner owner_in(const Json& json) {
  Owner owner{json.at("name").get<std::string>(), json.at("key").get<std::string>()};
  federation::check_owner(owner);
  return owner;
}

std::vector<Owner> owners_in(const std::string& format, const Json& file) {
  if (format == public_format) return {owner_in(file)};
  if (format == secret_format) {
    throw Error(ErrorKind::bad_input,
                "it is a secret, which only its owner may have; a group is made of .pub files");
  }
  std::vector<Owner> owners;
  for (const Json& owner : file.at("owners")) owners.push_back(owner_in(owner));
  const Group group = federation::group_of(owners);
  if (file.at("fingerprint") != group.fingerprint) {
    throw Error(ErrorKind::bad_input,
                "its owners do not match its fingerprint; make it again with `gapless group`");
  }
  return owners;
}

[[noreturn]] void refuse_to_replace(const std::string& path) {
  throw Error(ErrorKind::bad_option,
              path + ": it exists, and an identity never replaces a file; choose another path");
}

}  // namespace

Owner create_identity(const std::string& name, const std::string& secret_path,
                      const std::string& public_path) {
  const crypto::Block secret = crypto::random_block();
  Owner owner{name, crypto::to_hex(crypto::public_key_of(secret))};
  federation::check_owner(owner);
  for (const std::string& path : {secret_path, public_path}) {
    std::error_code unreadable;
    if (std::filesystem::exists(path, unreadable)) refuse_to_replace(path);
  }
  Outputs outputs;
  open_output(outputs, public_path).write(file_text(public_format, json_of(owner)));
  const Json content{{"name", name}, {"secret", crypto::to_hex(secret)}};
  if (!crypto::create_secret_file(secret_path, file_text(secret_format, content))) {
    refuse_to_replace(secret_path);
  }
  outputs.commit();
  return owner;
}

Group read_group(const std::vector<std::string>& paths) {
  std::vector<Owner> owners;
  for (const std::string& path : paths) {
    const std::vector<Owner> found = read_file(
        path, "a file from `gapless group` or a .pub file from `gapless identity`", owners_in);
    owners.insert(owners.end(), found.begin(), found.end());
  }
  return federation::group_of(std::move(owners));
}

void write_group(const Group& group, const std::string& path, Outputs& outputs) {
  const Group checked = federation::group_of(group.owners);
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable)) {
    const Json old = Json::parse(Input({}, path).bytes().substr(0, longest_file), nullptr, false);
    require_option(old.contains("format") && old["format"] == group_format,
                   path + ": it exists and is not a group file; choose another path");
  }
  Json content{{"fingerprint", checked.fingerprint}};
  for (const Owner& owner : checked.owners) content["owners"].push_back(json_of(owner));
  open_output(outputs, path).write(file_text(group_format, content));
}

federation::Membership federation::read_membership(const std::string& group_path,
                                                   const std::string& identity_path) try {
  const Group group = read_file(group_path, "a file from `gapless group`",
                                [](const std::string& format, const Json& file) {
                                  return group_of(owners_in(format, file));
                                });
  const auto take_secret = [&](const std::string& format, const Json& file) {
    if (format == public_format) {
      throw Error(ErrorKind::bad_input, "it is the public part; --identity takes the secret file");
    }
    const auto secret = crypto::block_from_hex(file.at("secret").get<std::string>());
    if (!secret) throw Error(ErrorKind::bad_input, "its secret is not 64 hexadecimal digits");
    return Membership(group, *secret);
  };
  return read_file(identity_path, "a secret from `gapless identity`", take_secret);
} catch (const Error& error) {
  if (error.kind() != ErrorKind::bad_input) throw;
  throw Error(ErrorKind::bad_option, error.what());
}

}  // namespace gapless
