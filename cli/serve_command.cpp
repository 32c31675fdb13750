#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "command.hpp"
#include "gapless/server.hpp"
#include "remote_options.hpp"
#include "terminal.hpp"

namespace gapless::cli {
namespace {

/// A pipe that nobody reads must cost lines, and not stop the server.
void log_line(const std::string& text) {
  pollfd errors{.fd = STDERR_FILENO, .events = POLLOUT};
  if (::poll(&errors, 1, 0) == 1) complain("serve", text);
}

void add_limits(Parser& parser, ServerLimits& limits) {
  Section options(parser, "Limits");
  const auto size = [&](const char* name, std::int64_t& bytes, const char* help) {
    options.text(name, "SIZE", help,
                 [&bytes, name](const std::string& value) { bytes = parse_bytes(name, value); });
  };
  const auto span = [&](const char* name, double& seconds, const char* help) {
    options.text(name, "SPAN", help, [&seconds, name](const std::string& value) {
      seconds = parse_span(name, value).amount;
    });
  };
  size("--max-job", limits.job_bytes, "Of one upload or result (default: 4G, within --max-held)");
  size("--max-held", limits.held_bytes, "Of all of them (default: a quarter of the free memory)");
  options.number<int>("--max-rank", limits.rank, "With the public vectors (default: 512)");
  options.number<int>("--max-queue", limits.queued_jobs, "Jobs that may wait (default: 64)");
  options.number<int>("--max-connections", limits.connections, "At one time (default: 256)");
  span("--max-idle", limits.idle_seconds, "Cut a connection that is silent so long (default: 30s)");
  span("--max-run", limits.run_seconds, "Stop a job that runs so long (default: 1h)");
  span("--expiry", limits.expiry_seconds,
       "Drop a job or result that nobody asks about (default: 10m)");
}

class Serve final : public Command {
 public:
  void declare(Parser& parser, Request& /*request*/) override {
    Section options(parser, "Listening");
    options.word("--host", "ADDRESS", options_.host,
                 "Any but loopback needs a token and TLS (default: 127.0.0.1)");
    options.number<int>("--port", options_.port, "0 takes any that is free (default: 8750)");
    options.word("--token-file", "FILE", token_file_,
                 "The tokens that clients may give, one a line");
    options.word("--cert", "FILE", options_.certificate, "The certificate chain for TLS, as PEM");
    options.word("--cert-key", "FILE", options_.certificate_key, "Its private key");

    Section masking(parser, "Masking");
    const Option file = masking.word("--public", "FILE", public_file_,
                                     "The public vectors to publish, one in each column");
    masking
        .number<int>("--public-count", options_.vector_count,
                     "The number of random ones, which follow from --seed (default: 4)")
        .excludes(file);
    add_limits(parser, options_.limits);
  }

  [[nodiscard]] bool runs_until_stopped() const override { return true; }

  Outcome run(const Request& request, Outputs& /*outputs*/) override {
    if (!token_file_.empty()) options_.tokens = read_tokens(token_file_);
    if (!public_file_.empty()) {
      options_.vectors = read_public_vectors({.threads = request.context.threads}, public_file_);
    }
    if (!request.quiet) options_.log = log_line;

    const Server server(request.context, options_);
    print(stdout, request.json ? Json{{"url", server.url()}}.dump() + "\n"
                               : "Listening on " + server.url() + "\n");
    while (!request.context.should_stop()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return {};
  }

 private:
  ServerOptions options_;
  std::string token_file_;
  std::string public_file_;
};

}  // namespace

Commands serve_commands() {
  return {{"serve", "Complete masked tables for others, over HTTP", std::make_shared<Serve>()}};
}

}  // namespace gapless::cli
