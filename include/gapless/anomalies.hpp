// What is not normal in a table of measurements.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gapless/report.hpp"

namespace gapless {

/// What is normal for a table's series, and the threshold. It never changes, is cheap to copy and
/// belongs to no device.
class NormalModel {
 public:
  // `Parts` are for the library's own use.
  struct Parts;
  explicit NormalModel(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  [[nodiscard]] const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

/// Without `top` or `per_day`, the threshold is the model's, or else a score of 6.
struct AnomalyOptions {
  std::optional<std::int64_t> top;
  std::optional<double> per_day;     ///< On average. The table must have clock times.
  std::optional<NormalModel> model;  ///< To judge by, in place of the table itself.
  bool with_normal = false;
};

/// Neighbouring cells of one series that are all too high or all too low; or many series at once.
struct Event {
  std::int64_t column = 0;  ///< Of many series, the one with the highest score.
  std::int64_t first_row = 0;
  std::int64_t last_row = 0;
  std::int64_t peak_row = 0;  ///< Where `observed` is farthest from `expected`.
  double observed = 0;
  double expected = 0;
  double score = 0;  ///< Grows with that distance, in units of the noise, and with the length.
  std::vector<std::int64_t> other_columns;  ///< By falling score.
};

/// The expected values of an event's series, from a little before it to a little after.
struct EventSetting {
  std::int64_t first_row = 0;
  std::vector<double> expected;
  std::vector<double> noise;
};

struct Anomalies {
  std::vector<Event> events;           ///< By falling score.
  std::vector<EventSetting> settings;  ///< For the first few events.
  double threshold = 0;
  /// If asked for, the expected value of every cell; NaN in a series of which nothing is known.
  std::optional<DenseMatrix<double>> normal;
  NormalModel model;
  std::int64_t known = 0;
  std::int64_t period = 0;  ///< In steps; 0 for none.
  int rank = 0;             ///< The number of factors that the series share.
  std::string device;
  std::vector<std::string> warnings;
};

Anomalies find_anomalies(const Context& context, const AnomalyOptions& options, const Table& table);

void save_model(const NormalModel& model, const std::string& path, Outputs& outputs);
NormalModel load_normal_model(const Context& context, const std::string& path);

/// As CSV, with the labels of `file`.
void write_events(const TableFile& file, const std::vector<Event>& events, const std::string& path,
                  Outputs& outputs);
void write_report(const ReportOptions& options, const Table& table, const Anomalies& anomalies,
                  const std::string& path, Outputs& outputs);

}  // namespace gapless
