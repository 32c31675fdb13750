#include "group_commands.hpp"

#include <filesystem>

#include "gapless/federate.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

class MakeIdentity final : public Command {
 public:
  void declare(Parser& parser, Request& /*request*/) override {
    Section options(parser, "Identity");
    options
        .word("-o,--output", "FILE.key", secret_path_,
              "The secret, which is never replaced; its public part goes to FILE.pub")
        .required();
    options.word("--name", "NAME", name_, "What the other owners see (default: FILE)");
  }

  Outcome run(const Request& request, Outputs& /*outputs*/) override {
    require_device(request.context);
    const std::filesystem::path path = secret_path_;
    if (secret_path_ == "-" || path.extension() == ".pub") {
      reject_value("--output", secret_path_, "a file for the secret, such as me.key");
    }
    const std::string public_path = std::filesystem::path(path).replace_extension(".pub");
    const Owner owner =
        create_identity(name_.empty() ? path.stem().string() : name_, secret_path_, public_path);
    return {line("Owner", owner.name + " " + owner.key) +
                line("Secret", secret_path_ + ": keep it to yourself") +
                line("Public", public_path + ": give it to the other owners"),
            {{"name", owner.name},
             {"key", owner.key},
             {"secret_file", secret_path_},
             {"public_file", public_path}}};
  }

 private:
  std::string secret_path_;
  std::string name_;
};

class MakeGroup final : public Command {
 public:
  void declare(Parser& parser, Request& /*request*/) override {
    Section options(parser, "Group");
    options.list("owners", "FILE", paths_, "The owners' .pub files, or a group file").required();
    options.word("-o,--output", "FILE", output_, "The group file (default: only show the group)");
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    require_device(request.context);
    const Group group = read_group(paths_);
    if (output_ == "-") reject_value("--output", output_, "a file, such as group.json");
    if (!output_.empty()) write_group(group, output_, outputs);
    Outcome outcome{.json = {{"fingerprint", group.fingerprint}}};
    for (const Owner& owner : group.owners) {
      outcome.text += line(outcome.text.empty() ? "Owners" : "", owner.key + " " + owner.name);
      outcome.json["owners"].push_back({{"name", owner.name}, {"key", owner.key}});
    }
    outcome.text += line("Group", group.fingerprint) +
                    line("", "compare this with every owner, by a way that avoids the server");
    if (!output_.empty()) outcome.text += line("Wrote", output_);
    return outcome;
  }

 private:
  std::vector<std::string> paths_;
  std::string output_;
};

}  // namespace

Commands group_commands() {
  return {{"identity", "Make an owner's keys for federate", std::make_shared<MakeIdentity>()},
          {"group", "Make or show a group of owners for federate", std::make_shared<MakeGroup>()}};
}

}  // namespace gapless::cli
