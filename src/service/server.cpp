#include "gapless/server.hpp"

#include <malloc.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "meeting/meetings.hpp"
#include "scale/plan.hpp"
#include "service/capacity.hpp"
#include "service/gate.hpp"
#include "service/job_routes.hpp"
#include "service/metrics.hpp"
#include "service/protocol.hpp"
#include "service/published_vectors.hpp"
#include "service/workers.hpp"
#include "table/text.hpp"

namespace gapless {

using namespace service;

class Server::Parts {
 public:
  Parts(const Context& context, const ServerOptions& options)
      : capacity_(capacity_of(context, options.limits, free_host_bytes())),
        log_(options.log ? options.log : [](const std::string& /*line*/) {}),
        gate_(options.tokens),
        vectors_(options, context.seed),
        store_(limits().job_bytes, limits().held_bytes),
        board_(limits(), capacity_.worker_bytes, log_),
        meetings_({.bytes = limits().job_bytes,
                   .rank = limits().rank,
                   .threads = thread_count(context),
                   .idle_seconds = limits().idle_seconds},
                  log_),
        workers_(start_workers(context)),
        clock_([this](const std::stop_token& stop) { keep_time(stop); }),
        listener_(
            {options.host, options.port, options.certificate, options.certificate_key,
             limits().connections, limits().idle_seconds},
            [this](http::Exchange& exchange) { answer(exchange); },
            [this](int status) { count(status); }) {}

  ~Parts() {
    for (std::jthread& worker : workers_) worker.request_stop();
  }

  [[nodiscard]] std::string url() const { return listener_.url(); }
  /// Until then a handler could see a listener that is only half made.
  void open() {
    is_open_ = true;
    is_open_.notify_all();
  }

 private:
  [[nodiscard]] const ServerLimits& limits() const { return capacity_.limits; }

  std::vector<std::jthread> start_workers(const Context& context) {
    std::vector<std::jthread> workers;
    for (const Context& own : worker_contexts(context)) {
      open_device(own, 0);  // One that cannot be used is an error now, and not of each job.
      workers.emplace_back(work, own, std::ref(board_));
    }
    return workers;
  }

  void keep_time(const std::stop_token& stop) {
    for (int tick = 1; !stop.stop_requested(); ++tick) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      board_.expire();
      meetings_.expire();
      // Each thread's heap would keep the most that it ever held.
      if (tick % 10 == 0) ::malloc_trim(0);
    }
  }

  void count(int status) {
    const std::scoped_lock lock(responses_mutex_);
    ++responses_[status];
  }

  void answer(http::Exchange& exchange) {
    is_open_.wait(false);
    const std::string_view path = exchange.path();
    gate_.check_origin(exchange);
    if (path != "/health") gate_.check_token(exchange);
    if (path.starts_with(jobs_path)) {
      return answer_about_job(exchange, board_, store_, limits().rank);
    }
    if (path.starts_with("/v1/federations")) return meetings_.handle(exchange);
    if (!is_one_of(path, {"/health", "/metrics", "/v1", "/v1/public"})) {
      throw http::Refusal(404, "there is no such path; this server speaks /v1");
    }
    require_get(exchange);
    if (path == "/health") return exchange.reply_json(200, "{\"status\":\"ok\"}\n");
    if (path == "/v1") return exchange.reply_json(200, info());
    if (path == "/v1/public") return vectors_.send(exchange, store_);
    exchange.reply(200, {{"Content-Type", prometheus_type}},
                   {crypto::bytes_of(prometheus_text(metrics()))});
  }

  std::string info() {
    const std::optional<std::int64_t> rows = vectors_.rows();
    const nlohmann::ordered_json json{
        {"instance", board_.instance()},
        {"workers", workers_.size()},
        {"public",
         {{"count", vectors_.count()}, {"rows", rows ? nlohmann::ordered_json(*rows) : nullptr}}},
        {"limits",
         {{"job_bytes", limits().job_bytes},
          {"held_bytes", limits().held_bytes},
          {"working_bytes", capacity_.worker_bytes},
          {"rank", limits().rank},
          {"queued_jobs", limits().queued_jobs},
          {"connections", limits().connections},
          {"idle_seconds", limits().idle_seconds},
          {"expiry_seconds", limits().expiry_seconds},
          {"run_seconds", limits().run_seconds}}}};
    return json.dump() + "\n";
  }

  Metrics metrics() {
    Metrics now{.jobs = board_.counts(),
                .federations = meetings_.counts(),
                .held_bytes = store_.held_bytes(),
                .connections = listener_.open_connections(),
                .workers = static_cast<int>(workers_.size())};
    const std::scoped_lock lock(responses_mutex_);
    now.responses = responses_;
    return now;
  }

  // Each uses only those above it, and so ends before them.
  Capacity capacity_;
  JobBoard::Log log_;
  Gate gate_;
  PublishedVectors vectors_;
  Store store_;
  JobBoard board_;
  Meetings meetings_;
  std::mutex responses_mutex_;
  std::map<int, std::int64_t> responses_;
  std::atomic<bool> is_open_ = false;
  std::vector<std::jthread> workers_;
  std::jthread clock_;
  http::Listener listener_;
};

Server::Server(const Context& context, const ServerOptions& options) {
  check_exposure(options);
  parts_ = std::make_unique<Parts>(context, options);
  parts_->open();
}

Server::~Server() = default;

std::string Server::url() const {
  return parts_->url();
}

}  // namespace gapless
