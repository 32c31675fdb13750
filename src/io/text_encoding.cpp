#include "io/text_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>

#include "core/progress.hpp"
#include "gapless/error.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

constexpr std::size_t recoded_at_once = std::size_t{1} << 18;

bool is_beyond_ascii(char letter) {
  return static_cast<unsigned char>(letter) >= 0x80;
}

/// The place of the first byte beyond ASCII from `at` on, or else the size.
std::size_t past_ascii(std::string_view text, std::size_t at) {
  for (std::array<std::uint64_t, 8> words; at + sizeof words <= text.size(); at += sizeof words) {
    std::memcpy(words.data(), text.data() + at, sizeof words);
    const std::uint64_t all =
        words[0] | words[1] | words[2] | words[3] | words[4] | words[5] | words[6] | words[7];
    if ((all & 0x8080808080808080) != 0) break;
  }
  while (at < text.size() && !is_beyond_ascii(text[at])) ++at;
  return at;
}

/// Of the letter beyond ASCII that `text` starts with; 0 if that is not UTF-8.
std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return 0;
  const auto continues = [](char letter) { return (letter & 0xc0) == 0x80; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 0;
}

/// Other encodings seldom spell a letter of UTF-8 by chance.
bool is_mostly_utf8(std::string_view text) {
  std::size_t letters = 0;
  std::size_t strays = 0;
  for (std::size_t at = past_ascii(text, 0); at < text.size();) {
    const std::size_t length = utf8_length(text.substr(at));
    ++(length > 0 ? letters : strays);
    at = past_ascii(text, at + std::max<std::size_t>(1, length));
  }
  return letters > 0 && letters >= strays;
}

/// Digits and delimiters have a zero byte each, always on the same side.
std::string unmarked_utf16(std::string_view bytes) {
  bytes = bytes.substr(0, 4096);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < bytes.size(); ++at) zeros[at % 2] += bytes[at] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::ranges::minmax(zeros);
  if (4 * more <= bytes.size() || 20 * fewer > more) return {};
  return zeros[1] == more ? "UTF-16LE" : "UTF-16BE";
}

}  // namespace

Recoder::Recoder(const std::string& from, const std::string& to)
    : state_(::iconv_open(to.c_str(), from.c_str())) {
  if (reinterpret_cast<std::intptr_t>(state_) != -1) return;
  throw Error(ErrorKind::bad_option,
              fmt::format("the encoding {} is unknown; give --encoding one that `iconv -l` lists",
                          excerpt(from == usual_encoding ? to : from)));
}

bool Recoder::convert(std::string_view piece, std::string& text) {
  held_ += piece;
  char* from = held_.data();
  std::size_t left = held_.size();
  int problem = E2BIG;
  while (problem == E2BIG) {
    std::size_t room = 2 * left + 64;
    text.resize(text.size() + room);
    char* to = text.data() + text.size() - room;
    problem = ::iconv(state_, &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    text.resize(text.size() - room);
  }
  held_.erase(0, held_.size() - left);
  return problem != EILSEQ;
}

std::string stated_encoding(std::string_view bytes, const std::string& given) {
  using namespace std::string_view_literals;
  if (bytes.starts_with(byte_order_mark)) return usual_encoding;
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  const std::string name = lower_case(given);
  if (is_one_of(name, {"utf-8", "utf8", "utf-8-sig"})) return usual_encoding;
  if (name == "latin-1") return "ISO-8859-1";
  const std::string by_zeros = unmarked_utf16(bytes);
  return given.empty() || (is_one_of(name, {"utf-16", "utf16"}) && !by_zeros.empty()) ? by_zeros
                                                                                      : given;
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = past_ascii(text, 0); at < text.size();) {
    const std::size_t length = utf8_length(text.substr(at));
    if (length == 0) return false;
    at = past_ascii(text, at + length);
  }
  return true;
}

std::string likeliest_encoding(const Input& input) {
  if (is_mostly_utf8(input.bytes().substr(0, recoded_at_once))) return usual_encoding;
  Recoder recoder("Windows-1252", usual_encoding);
  Trail trail(input);
  std::string text;
  for (std::size_t at = 0; at < input.bytes().size(); at += recoded_at_once) {
    const std::string_view piece = trail(input.bytes().substr(at, recoded_at_once));
    text.clear();
    if (!recoder.convert(piece.substr(past_ascii(piece, 0)), text)) return "ISO-8859-1";
  }
  return "Windows-1252";
}

bool seems_other_script(std::string_view bytes) {
  bytes = bytes.substr(0, recoded_at_once);
  std::int64_t lead = 0;
  for (std::size_t at = 1; at + 1 < bytes.size(); ++at) {
    if (!is_beyond_ascii(bytes[at])) continue;
    lead += is_beyond_ascii(bytes[at - 1]) && is_beyond_ascii(bytes[at + 1]) ? 3 : -1;
  }
  return lead > 0;
}

Input decoded(const Context& context, const Input& input, const std::string& encoding) {
  if (encoding.empty() || encoding == usual_encoding) return input;
  Recoder recoder(encoding, usual_encoding);
  const std::string_view bytes = input.bytes();
  const auto write = [&](const Input::Append& append) {
    Trail trail(input);
    std::int64_t line = 1;
    for (std::size_t at = 0; at < bytes.size(); at += recoded_at_once) {
      std::string text;
      const bool is_valid = recoder.convert(trail(bytes.substr(at, recoded_at_once)), text);
      line += std::ranges::count(text, '\n');
      if (!is_valid || (at + recoded_at_once >= bytes.size() && recoder.is_within_character())) {
        input.reject(
            fmt::format("is not {} text at line {}, or is cut short there; name its "
                        "encoding with --encoding, or save it as UTF-8",
                        encoding, line));
      }
      append(text);
      report_progress(context, "decoding", static_cast<double>(at) / std::ssize(bytes));
    }
  };
  return {context, input.name(), write};
}

Input decode_text(const Context& context, const Input& input, const std::string& given) {
  const std::string stated = stated_encoding(input.bytes(), given);
  const bool is_unknown = stated.empty() && !is_utf8(input.bytes());
  return decoded(context, input, is_unknown ? likeliest_encoding(input) : stated);
}

}  // namespace gapless
