// What a server and its clients send each other, given to the parsers without any connection.
#include <array>

#include "fuzz/target.hpp"
#include "http/error_body.hpp"
#include "http/head.hpp"
#include "http/url.hpp"
#include "meeting/wire.hpp"
#include "service/job_status.hpp"
#include "service/upload.hpp"

namespace gapless::fuzz {
namespace {

class HeldBody : public http::Incoming {
 public:
  explicit HeldBody(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::optional<std::string> header(std::string_view /*name*/) const override {
    return std::nullopt;
  }
  [[nodiscard]] std::int64_t unread() const override { return std::ssize(rest_); }
  void read(std::span<std::byte> bytes) override {
    if (bytes.size() > rest_.size()) throw http::Refusal(400, "the body is cut short");
    rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size()));
  }

 private:
  std::string_view rest_;
};

std::string upload_of(const Matrix& matrix) {
  const std::vector<Cell> wanted{{0, 1}};
  service::ArrayBody body;
  body.add(matrix);
  body.add(wanted);
  std::string bytes;
  for (const auto piece : body.pieces()) {
    bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
  }
  return bytes;
}

void receive(std::string_view bytes, const service::JobOptions& options) {
  service::Store store(1 << 24, 1 << 26);
  HeldBody body(bytes);
  const service::Upload upload = store.receive(body, options, store.reserve("it", body.unread()));
  if (upload.result_bytes() < 0) std::abort();
}

struct Message {
  std::string example;
  void (*read)(std::string_view text);
};

const std::vector<Message>& messages() {
  using namespace federation;
  const Entry entry{.terms = {{"rank", "2"}}};
  static const std::vector<Message> all{
      {"https://[::1]:8750/behind/proxy/", [](auto text) { http::parse_url(text); }},
      {"PUT /v1/jobs/a?rank=2 HTTP/1.1\r\nContent-Length: 12\r\nConnection: close\r\n\r\n",
       [](auto text) { http::parse_request_head(text); }},
      {"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n",
       [](auto text) { http::parse_response_head(text); }},
      {http::error_body("no"), [](auto text) { http::message_in(text); }},
      {service::query_of({.fill = {.method = Method::sgd, .rank = 2, .ridge = 0.5},
                          .seed = 7,
                          .sparse_columns = 3,
                          .join = {"job", 2, "ab", "cd"}})
           .substr(1),
       [](auto text) { service::query_of(service::options_in(http::parse_query(text))); }},
      {service::json_of(
           {.state = service::JobState::done,
            .summary = {.device = "cpu", .low_rank = LowRankSummary{2}, .warnings = {"w"}}}),
       [](auto text) { service::status_in(text); }},
      {service::json_of({.state = service::JobState::failed, .error = "no"}),
       [](auto text) { service::status_in(text); }},
      {R"({"instance":"ab","limits":{"rank":8}})", [](auto text) { service::info_in(text); }},
      {upload_of(DenseMatrix<float>{2, 2, {1, 2, 3, 4}}), [](auto text) { receive(text, {}); }},
      {upload_of(SparseMatrix{2, 3, {0, 1, 3}, {0, 0, 2}, {1, 2, 3}}),
       [](auto text) { receive(text, {.sparse_columns = 3}); }},
      {text_of(Welcome{.limits = {8, 1000}, .idle_seconds = 5}),
       [](auto text) { read_welcome(text); }},
      {text_of(Application{.keys = std::vector<crypto::Block>(3), .entry = entry}),
       [](auto text) { read_application(text); }},
      {text_of(Standing{.awaited = {0, 2}}), [](auto text) { read_standing(text, 3); }},
      {text_of(std::vector(3, entry)), [](auto text) { read_entries(text); }},
      {text_of(Round{10, 2, 0.5}), [](auto text) { read_round(text); }},
      {admission_text({}), [](auto text) { read_admission(text); }},
  };
  return all;
}

Seeds message_seeds() {
  Seeds seeds;
  for (const Message& message : messages()) {
    seeds.push_back(static_cast<char>(seeds.size()) + message.example);
  }
  return seeds;
}

void read_message(std::string_view bytes) {
  const Message& message = messages()[take_choice(bytes) % messages().size()];
  message.read(bytes);
}

}  // namespace

std::vector<Target> message_targets() {
  return {{"message", message_seeds, read_message}};
}

}  // namespace gapless::fuzz
