#include "video/scene.hpp"

#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "kernels/planes.hpp"
#include "pictures/decoded.hpp"

namespace gapless {
namespace {

using Colour = Scene::Colour;

constexpr double pavement_top = 0.52;
constexpr double road_top = 0.62;
constexpr double road_middle = 0.81;
constexpr std::array<Colour, 6> paints = {{{0.95F, 0.8F, 0.2F},
                                           {0.08F, 0.15F, 0.5F},
                                           {0.9F, 0.9F, 0.92F},
                                           {0.55F, 0.05F, 0.05F},
                                           {0.4F, 0.8F, 0.85F},
                                           {0.05F, 0.25F, 0.1F}}};

double fraction_of(double value) {
  return value - std::floor(value);
}

bool is_within(double value, double low, double high) {
  return value >= low && value < high;
}

bool is_in_oval(double u, double v, double half_width, double half_height) {
  return u * u / (half_width * half_width) + v * v / (half_height * half_height) < 1;
}

/// At a place within a mover's box, from 0 to 1 each way. Nothing where the street shows through.
std::optional<Colour> car_colour(double u, double v, const Colour& paint) {
  const double from_middle = std::abs(u - 0.5);
  if (is_in_oval(from_middle - 0.29, v - 0.8, 0.1, 0.2)) return Colour{0.04F, 0.04F, 0.04F};
  if (is_within(v, 0.36, 0.82)) return paint;
  const double cabin = 0.2 + 0.35 * v;
  if (v > 0.5 || from_middle > cabin) return std::nullopt;
  return v > 0.08 && is_within(from_middle, 0.02, cabin - 0.04) ? Colour{0.6F, 0.72F, 0.8F} : paint;
}

std::optional<Colour> walker_colour(double u, double v, const Colour& paint) {
  if (is_in_oval(u - 0.5, v - 0.12, 0.32, 0.13)) return Colour{0.25F, 0.15F, 0.1F};
  return is_in_oval(u - 0.5, v - 0.6, 0.5, 0.4) ? std::optional(paint) : std::nullopt;
}

/// Mean 0 and variance 1: the sum of four uniform numbers, which is far quicker than a Gaussian.
float bell(std::uint64_t bits) {
  const int sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
  return (sum * 0x1p-16F - 2) * std::numbers::sqrt3_v<float>;
}

float light_at(int frame, double u) {
  constexpr double turn = 2 * std::numbers::pi;
  const double daylight = 0.85 + 0.15 * std::sin(turn * frame / 170);
  return daylight * (0.92 + 0.08 * std::sin(turn * (0.6 * u - frame / 400.0)));
}

}  // namespace

Scene::Scene(const Context& context, const SceneOptions& options)
    : options_(options),
      threads_(thread_count(context)),
      layout_(context.seed, 0),
      grain_(context.seed, 1),
      noise_(context.seed, 2),
      still_(options.width * options.height) {
  parallel_for(threads_, options.height, [&](std::int64_t y) {
    for (int x = 0; x < options.width; ++x) {
      const std::int64_t at = y * options.width + x;
      still_[at] = still_colour(x, static_cast<int>(y));
      for (float& part : still_[at]) part *= 1 + 0.04F * bell(grain_.bits(at));
    }
  });
  const Random traffic(context.seed, 3);
  for (int index = 0; index < 6; ++index) {
    const bool is_car = index >= 2;
    const double way = index % 2 == 0 ? -1 : 1;
    // The cars of a lane share their speed, so that they do not drive through each other.
    const double speed = way * (is_car ? 0.008 : 0.003) * (1 + 0.5 * traffic.uniform(index % 2));
    movers_.push_back({.is_car = is_car,
                       .start = 0.4 * index + 0.3 * traffic.uniform(2 + index),
                       .speed = speed,
                       .top = is_car ? 0.735 + 0.095 * way : 0.45,
                       .width = is_car ? 0.22 : 0.035,
                       .height = 0.15,
                       .colour = paints[(index + traffic.bits(8) % 6) % 6]});
  }
}

Colour Scene::still_colour(int x, int y) const {
  const double u = (x + 0.5) / options_.width;
  const double v = (y + 0.5) / options_.height;
  if (v > road_top) {
    const bool is_line = std::abs(v - road_middle) < 0.008 && fraction_of(6 * u) < 0.55;
    return is_line ? Colour{0.85F, 0.85F, 0.8F} : Colour{0.36F, 0.37F, 0.39F};
  }
  if (v > pavement_top) return {0.62F, 0.6F, 0.56F};
  const double along = (5 + layout_.bits(0) % 4) * u;
  const int house = 1 + 4 * static_cast<int>(along);
  const auto draw = [&](int index) { return static_cast<float>(layout_.uniform(house + index)); };
  const double below_roof = v - 0.05 - 0.25 * draw(0);
  if (below_roof < 0) return {0.5F + float(v), 0.68F + 0.6F * float(v), 0.92F};
  if (is_within(fraction_of(3 * along), 0.3, 0.7) &&
      is_within(fraction_of(11 * below_roof), 0.35, 0.85)) {
    return {0.2F, 0.26F, 0.33F};
  }
  const float tone = 0.4F + 0.4F * draw(1);
  return {tone + 0.12F * draw(2), tone * 0.85F, tone * (0.6F + 0.3F * draw(3))};
}

void Scene::paint_movers(int frame, int y, std::vector<Colour>& row, std::uint8_t* mask) const {
  constexpr double lap = 1.6;
  for (const Mover& mover : movers_) {
    const double v = ((y + 0.5) / options_.height - mover.top) / mover.height;
    if (!is_within(v, 0, 1)) continue;
    const double left = lap * fraction_of((mover.start + mover.speed * frame) / lap) - 0.3;
    for (int x = 0; x < options_.width; ++x) {
      const double u = ((x + 0.5) / options_.width - left) / mover.width;
      if (!is_within(u, 0, 1)) continue;
      if (const auto colour = (mover.is_car ? car_colour : walker_colour)(u, v, mover.colour)) {
        row[x] = *colour;
        mask[x] = 255;
      }
    }
  }
}

Scene::Shot Scene::shot(int frame) const {
  const int width = static_cast<int>(options_.width);
  const int height = static_cast<int>(options_.height);
  const int channels = options_.is_grey ? 1 : 3;
  Shot shot{blank_image({width, height, options_.is_grey ? Pixels::grey : Pixels::rgb}),
            blank_image({width, height})};
  std::vector<float> light(width);
  for (int x = 0; x < width; ++x) light[x] = light_at(frame, 1.0 * x / width);
  const auto deviation = static_cast<float>(options_.noise);
  const std::uint64_t first_draw = frame * shot.image.samples.size();
  parallel_for(threads_, options_.height, [&](std::int64_t y) {
    std::vector<Colour> row(&still_[y * width], &still_[y * width] + width);
    paint_movers(frame, static_cast<int>(y), row, &shot.mask.samples[y * width]);
    for (int x = 0; x < width; ++x) {
      Colour& colour = row[x];
      if (options_.is_grey) colour[0] = 0.3F * colour[0] + 0.59F * colour[1] + 0.11F * colour[2];
      for (int channel = 0; channel < channels; ++channel) {
        const std::int64_t at = (y * width + x) * channels + channel;
        const float noise = deviation * bell(noise_.bits(first_draw + at));
        shot.image.samples[at] = to_sample(255 * (light[x] * colour[channel] + noise));
      }
    }
  });
  return shot;
}

}  // namespace gapless
