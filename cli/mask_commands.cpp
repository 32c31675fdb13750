#include <fmt/core.h>

#include <filesystem>
#include <optional>

#include "audit_outcome.hpp"
#include "command.hpp"
#include "mask_flags.hpp"
#include "running.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

using namespace words;

constexpr const char* public_file_help =
    "Public vectors: one in each column, and a row for each of the table's";

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

Inspection shape_of(const Matrix& values, std::int64_t known) {
  return std::visit(
      [&](const auto& cells) {
        return Inspection{.rows = cells.rows, .columns = cells.columns, .known = known};
      },
      values);
}

/// What `mask` and `audit` both tell.
template <class Result>
Outcome masking_outcome(const Request& request, const TableFile& file, const Result& result) {
  const Inspection table = shape_of(file.table().values, result.known);
  Json json{{"format", file.format()}};
  json.update(shape_json(table));
  json.update({{"public_count", result.vector_count}, {"device", result.device}});
  return {
      read_lines(request, file.format(), shape_text(table)) +
          line("Masked", fmt::format("with {}, on {}",
                                     counted(result.vector_count, "public vector"), result.device)),
      json, joined(result.warnings, file.warnings())};
}

Outcome unmasking_outcome(const Request& request, const std::string& format,
                          const Unmasked& result) {
  const Inspection table = shape_of(result.values, 0);
  const auto or_null = [](std::optional<std::int64_t> count) {
    return count ? Json(*count) : Json();
  };
  const std::string fills = result.filled ? counted(*result.filled, "hole") + " filled"
                                          : "known cells are right only to rounding";
  return {read_lines(request, format,
                     counted(table.rows, "row") + " x " + counted(table.columns, "column")) +
              line("Unmasked", fmt::format("on {}; {}", result.device, fills)),
          {{"rows", table.rows},
           {"columns", table.columns},
           {"known", or_null(result.known)},
           {"filled", or_null(result.filled)},
           {"unfilled", result.unfilled},
           {"device", result.device}},
          result.warnings};
}

class Mask final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    add_table(parser, request);
    flags_.declare(parser, "Your key; made if it is absent, and never replaced", public_file_help)
        .required();
    flags_.declare_count(parser);
    Section(parser, "Results")
        .word("-o,--output", "FILE", request.paths.output,
              "The masked table, without labels (default: stdout)");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override { return flags_.inputs(); }
  [[nodiscard]] bool defaults_to_stdout(const Request& /*request*/) const override { return true; }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const MaskOptions options = flags_.options(context);
    const TableFile file = open_table(request, request.paths.table);
    const bool is_new = !exists(options.key_file);
    const Masked masked = about_file(request.paths.table, [&] {
      return mask(context, options, file.table(), request.paths.output, outputs);
    });

    Outcome outcome = masking_outcome(request, file, masked);
    outcome.text += line(
        "Key", options.key_file + (is_new ? ", new; keep it, since nothing else unmasks the result"
                                          : ", as before"));
    outcome.json["key_is_new"] = is_new;
    return outcome;
  }

 private:
  MaskFlags flags_;
};

class Unmask final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section files(parser, "Reading");
    files.word("completed", "FILE", request.paths.table, "The masked table with its holes filled")
        .required();
    files.word(
        "--original", "FILE", original_,
        "The table that was masked, for its labels and known cells; the options below read it");
    add_reading(parser, request.read);
    flags_
        .declare(parser, "The key that masked the table",
                 "The public vectors, if they are not the key's own")
        .required();
    Section(parser, "Results")
        .word("-o,--output", "FILE", request.paths.output, "The filled table (default: stdout)");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override {
    std::vector<std::string> inputs = flags_.inputs();
    inputs.push_back(original_);
    return inputs;
  }
  [[nodiscard]] bool defaults_to_stdout(const Request& /*request*/) const override { return true; }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const Paths& paths = request.paths;
    UnmaskOptions options{flags_.key_file(), flags_.options(context).vectors};
    std::optional<TableFile> original;
    if (!original_.empty())
      options.original = &original.emplace(open_table(request, original_)).table();
    const TableFile completed(context, paths.table);
    Unmasked result =
        about_file(paths.table, [&] { return unmask(context, options, completed.table().values); });

    Outcome outcome = unmasking_outcome(request, completed.format(), result);
    if (original) {
      put_filled(request, *original, std::move(result.values), outputs);
      outcome.warnings = joined(original->warnings(), outcome.warnings);
    } else {
      write_table(context, {std::move(result.values)}, paths.output, outputs);
    }
    return outcome;
  }

 private:
  MaskFlags flags_;
  std::string original_;
};

class AuditMask final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    add_table(parser, request);
    flags_.declare(parser, "Your key (default: a throw-away one); no file is made",
                   public_file_help);
    flags_.declare_count(parser);
    Section(parser, "Results")
        .word("--report", "FILE.html", request.paths.report,
              "One page with pictures, for a browser");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override { return flags_.inputs(); }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const MaskOptions options = flags_.options(context);
    const TableFile file = open_table(request, request.paths.table);
    const Audit found =
        about_file(request.paths.table, [&] { return audit(context, options, file.table()); });

    Outcome outcome = masking_outcome(request, file, found);
    const bool has_key = exists(options.key_file);
    outcome.text += line("Key", has_key ? options.key_file : "a throw-away one");
    outcome.json["key_is_throwaway"] = !has_key;
    add_findings(found, file, outcome);
    if (!request.paths.report.empty()) {
      write_report(report_options(request, file, outcome.warnings), file.table(), found,
                   request.paths.report, outputs);
    }
    return outcome;
  }

 private:
  MaskFlags flags_;
};

}  // namespace

Commands mask_commands() {
  return {{"mask", "Obfuscate a table, so that someone else can fill it", std::make_shared<Mask>()},
          {"unmask", "Take the mask off a table that was filled", std::make_shared<Unmask>()},
          {"audit", "Show what a curious server recovers from a masked table",
           std::make_shared<AuditMask>()}};
}

}  // namespace gapless::cli
