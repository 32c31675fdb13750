#include "service/job_status.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "gapless/error.hpp"
#include "service/spelling.hpp"

namespace gapless::service {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto state_names =
    std::to_array<std::string_view>({"gathering", "queued", "running", "done", "failed"});
constexpr auto cause_names = std::to_array<std::string_view>({"input", "owners", "time", "server"});

Json summary_json(const FillSummary& summary) {
  const LowRankSummary als = summary.low_rank.value_or(LowRankSummary{});
  return {{"method", spelled(summary.method)},
          {"rank", als.rank},
          {"ridge", als.ridge},
          {"offsets", als.offsets},
          {"precision", spelled(als.precision)},
          {"als_step", als.solver_step ? Json(spelled(*als.solver_step)) : Json()},
          {"sweeps", als.sweeps},
          {"converged", als.converged},
          {"device", summary.device},
          {"warnings", summary.warnings}};
}

void require_form(bool holds) {
  if (holds) return;
  throw Error(ErrorKind::system,
              "the server's answer is not one of version 1 of the API; check that the URL is that "
              "of a `gapless serve`");
}

template <class Read>
auto read_json(std::string_view text, const Read& read) {
  // Nesting would take the stack of whoever copies it.
  const auto is_flat = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    require_form(depth <= 4);
    return true;
  };
  decltype(read(Json())) result;
  try {
    result = read(Json::parse(text, is_flat));
  } catch (const Json::exception&) {
    require_form(false);
  }
  return result;
}

std::string safe_text(const Json& text, std::size_t longest) {
  return words::printable(text.get<std::string>().substr(0, longest));
}

int count_in(const Json& number) {
  const auto count = number.get<double>();
  require_form(count >= 0 && count <= 1e9);
  return static_cast<int>(count);
}

template <class Choice, std::size_t count>
Choice choice_in(const Json& name, const std::array<std::string_view, count>& names) {
  const auto* found = std::ranges::find(names, name.get<std::string>());
  require_form(found != names.end());
  return static_cast<Choice>(found - names.begin());
}

FillSummary summary_in(const Json& json) {
  LowRankSummary als{.rank = count_in(json.at("rank")),
                     .ridge = json.at("ridge").get<double>(),
                     .offsets = json.at("offsets").get<bool>(),
                     .sweeps = count_in(json.at("sweeps")),
                     .converged = json.at("converged").get<bool>()};
  require_form(take(json.at("precision").get<std::string>(), als.precision) &&
               als.precision != Precision::automatic);
  const Json& step = json.at("als_step");
  require_form(step.is_null() || take(step.get<std::string>(), als.solver_step));
  FillSummary summary{
      .method = Method::blend, .device = safe_text(json.at("device"), 32), .low_rank = als};
  const auto method = json.at("method").get<std::string>();
  require_form(method == spelled(Method::blend) || take(method, summary.method));
  return summary;
}

}  // namespace

std::string_view name_of(Cause cause) {
  return cause_names[static_cast<int>(cause)];
}

std::string json_of(const JobStatus& status) {
  Json json{{"state", state_names[static_cast<int>(status.state)]}};
  switch (status.state) {
    case JobState::gathering:
      json.update({{"present", status.owners_present}, {"owners", status.owners}});
      break;
    case JobState::queued:
      json["position"] = status.position;
      break;
    case JobState::running:
      json.update({{"stage", status.stage}, {"fraction", status.fraction}});
      break;
    case JobState::done:
      json["summary"] = summary_json(status.summary);
      break;
    case JobState::failed:
      json.update({{"cause", name_of(status.cause)}, {"error", status.error}});
  }
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

JobStatus status_in(std::string_view json) {
  return read_json(json, [](const Json& told) {
    JobStatus status{choice_in<JobState>(told.at("state"), state_names)};
    switch (status.state) {
      case JobState::gathering:
        status.owners_present = count_in(told.at("present"));
        status.owners = std::max(1, count_in(told.at("owners")));
        break;
      case JobState::queued:
        status.position = count_in(told.at("position"));
        break;
      case JobState::running:
        status.stage = safe_text(told.at("stage"), 32);
        status.fraction = std::clamp(told.at("fraction").get<double>(), 0.0, 1.0);
        break;
      case JobState::done:
        status.summary = summary_in(told.at("summary"));
        break;
      case JobState::failed:
        status.cause = choice_in<Cause>(told.at("cause"), cause_names);
        status.error = safe_text(told.at("error"), 500);
    }
    return status;
  });
}

ServerInfo info_in(std::string_view json) {
  return read_json(json, [](const Json& told) {
    ServerInfo info{told.at("instance").get<std::string>(), count_in(told.at("limits").at("rank"))};
    require_form(is_word(info.instance));
    return info;
  });
}

}  // namespace gapless::service
