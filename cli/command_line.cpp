#include "command_line.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "gapless/words.hpp"

namespace gapless::cli {
namespace {

std::string filled_path(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || path.starts_with("/dev/")) return "filled.csv";
  fs::path name = path;
  const std::string packing = name.extension() == ".gz" ? ".gz" : "";
  if (!packing.empty()) name.replace_extension();
  std::string ending = name.extension();
  if (ending == ".json" || ending == ".xml") ending = ".csv";  // Such an export becomes CSV.
  return name.replace_extension().string() + "-filled" + ending + packing;
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!word.empty() && word[0] != '=' && word.find_first_not_of(harmless) == word.npos) return word;
  // What a terminal cannot show is spelled in numbers.
  const bool is_printable = words::printable(word) == word;
  std::string text = is_printable ? "'" : "$'";
  for (const char letter : word) {
    if (is_printable ? letter != '\'' : harmless.find(letter) != harmless.npos) {
      text += letter;
    } else {
      text += is_printable ? "'\\''" : fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    }
  }
  return text + "'";
}

}  // namespace

std::vector<std::string> fill_words(const std::string& path,
                                    const std::vector<std::string>& options) {
  const std::string table = path.size() > 1 && path[0] == '-' ? "./" + path : path;
  std::vector<std::string> line = {"gapless", "fill", table};
  for (const std::string& word : options) {
    // A value such as -inf would pass for an option.
    if (word.starts_with('-') && !word.starts_with("--")) {
      line.back() += "=" + word;
    } else {
      line.push_back(word);
    }
  }
  line.insert(line.end(), {"-o", filled_path(table)});
  return line;
}

std::string shell_line(const std::vector<std::string>& line) {
  std::string text;
  for (const std::string& word : line) text.append(text.empty() ? "" : " ") += shell_word(word);
  return text;
}

}  // namespace gapless::cli
