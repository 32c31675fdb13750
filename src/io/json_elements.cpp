// JSON, through the event parser of nlohmann::json.
#include <fmt/core.h>

#include <cstdint>
#include <istream>
#include <nlohmann/json.hpp>
#include <streambuf>

#include "core/progress.hpp"
#include "io/elements.hpp"

namespace gapless {
namespace {

/// Hands an input to the parser piece by piece, and knows how far that has read.
class InputBuffer final : public std::streambuf {
 public:
  InputBuffer(const Context& context, const Input& input)
      : context_(context), input_(input), rest_(input.bytes()) {}

  [[nodiscard]] const char* place() const { return gptr() == eback() ? gptr() : gptr() - 1; }
  [[nodiscard]] bool is_spent() const { return is_spent_; }

 private:
  int_type underflow() override {
    constexpr std::size_t piece_bytes = 1 << 20;
    check_stop(context_);
    input_.let_go({eback(), egptr()});
    is_spent_ = rest_.empty();
    if (is_spent_) return traits_type::eof();
    const std::string_view piece = rest_.substr(0, piece_bytes);
    rest_.remove_prefix(piece.size());
    char* begin = const_cast<char*>(piece.data());
    setg(begin, begin, begin + piece.size());
    return traits_type::to_int_type(*begin);
  }

  const Context& context_;
  const Input& input_;
  std::string_view rest_;
  bool is_spent_ = false;
};

class JsonWalk final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonWalk(const Input& input, const InputBuffer& buffer, const ElementVisitor& visitor)
      : input_(input), buffer_(buffer), elements_(input, visitor) {}

  bool null() override { return scalar({}); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return scalar(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return scalar(text); }
  bool string(std::string& text) override { return scalar(text); }
  bool binary(binary_t& /*bytes*/) override { return scalar({}); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close("{}"); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close("[]"); }

  bool key(std::string& name) override {
    name_ = name;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    input_.reject(
        buffer_.place(),
        buffer_.is_spent() ? "the JSON is cut short; copy or export it again"
        : depth_ == 0
            ? "more follows the end of the JSON; give each answer a file of its own"
            : "is not valid JSON; correct it. Names need double quotes, and a quote within one "
              "needs a backslash");
  }

 private:
  /// The outermost object has no name, and is no element.
  bool open() {
    if (depth_++ > 0) elements_.open(name_, buffer_.place());
    name_ = "*";
    return true;
  }

  bool close(std::string_view text) {
    if (--depth_ > 0) elements_.close(text, buffer_.place());
    return true;
  }

  bool scalar(std::string_view text) { return open() && close(text); }

  const Input& input_;
  const InputBuffer& buffer_;
  OpenElements elements_;
  std::string name_;
  int depth_ = 0;
};

}  // namespace

void walk_json(const Context& context, const Input& input, const ElementVisitor& visitor) {
  InputBuffer buffer(context, input);
  std::istream stream(&buffer);
  JsonWalk walk(input, buffer, visitor);
  nlohmann::json::sax_parse(stream, &walk);
}

}  // namespace gapless
