#include "gapless/video.hpp"

#include <cmath>

#include "backends/reference/reference.hpp"
#include "core/random.hpp"
#include "gapless/error.hpp"
#include "pictures/decoded.hpp"
#include "support/back_ends.hpp"
#include "video/even_sample.hpp"
#include "video/motion.hpp"

namespace gapless {
namespace {

using namespace frame_steps;

Image speckled(const ImageShape& shape, int seed) {
  Image image = blank_image(shape);
  const Random random(seed, 0);
  for (std::size_t at = 0; at < image.samples.size(); ++at) {
    image.samples[at] = 40 + random.bits(at) % 100;
  }
  return image;
}

/// Brighter by `step` in a square of the first plane.
Image with_square(Image image, int left, int top, int size, int step) {
  const Plane plane = Planes(image.shape).of[0];
  for (int y = top; y < top + size; ++y) {
    for (int x = left; x < left + size; ++x) image.samples[plane.at(x, y)] += step;
  }
  return image;
}

Image square_mask(const ImageShape& shape, int left, int top, int size) {
  return with_square(blank_image({shape.width, shape.height}), left, top, size, 255);
}

struct Traces {
  std::vector<std::uint8_t> background, foreground, mask;
  std::vector<float> numbers;
  double share = 0;
};

/// Takes every step, on a frame that is `scene` with a square on it.
Traces take_all_steps(Device& device, const Image& scene) {
  constexpr int count = 3;
  DeviceFrame frame(device, scene.shape);
  const std::int64_t length = frame.planes.samples;
  Buffer<float> columns(device, count * length);
  for (int index = 0; index < count; ++index) {
    frame.take(speckled(scene.shape, index), columns.data() + index * length);
  }
  frame.take(scene, frame.clean.data());
  frame.take(with_square(with_square(scene, 30, 9, 7, 100), 0, 0, 12, 3), frame.light.data());

  Traces traces;
  Motion motion(frame);
  for (const Probe& probe : motion.measure()) {
    traces.numbers.insert(traces.numbers.end(), {probe.difference / levels, probe.level / levels});
  }
  for (const int settle : {2, 2, 0}) {
    traces.share = motion.judge(9.7F, settle);
    frame.for_each_plane([&](const Plane& plane) {
      return Renew{plane,
                   frame.planes.width,
                   length,
                   count,
                   settle,
                   0.9F,
                   9.7F,
                   frame.light.data(),
                   frame.clean.data(),
                   motion.sights(),
                   columns.data()};
    });
  }
  const Buffer<float> uncovered(device, length);
  frame.for_each_plane([&](const Plane& plane) {
    return Hide{plane, frame.planes.width, frame.light.data(), motion.sights(), uncovered.data()};
  });
  for (const float value : uncovered.download())
    traces.numbers.push_back(std::isnan(value) ? 9 : value);
  const Buffer<std::uint8_t> foreground(device, length);
  frame.for_each_plane([&](const Plane& plane) {
    return Compose{plane, frame.light.data(), frame.clean.data(), frame.samples.data(),
                   foreground.data()};
  });
  frame.for_each_plane([&](const Plane& plane) {
    return Combine{plane,
                   length,
                   count,
                   1,
                   1,
                   0.2F,
                   columns.data(),
                   frame.light.data(),
                   frame.light.data(),
                   frame.clean.data()};
  });
  for (const Buffer<float>* buffer : {&columns, &frame.clean}) {
    for (const float value : buffer->download()) traces.numbers.push_back(value);
  }
  traces.background = frame.samples.download();
  traces.foreground = foreground.download();
  traces.mask = motion.mask().download();
  return traces;
}

using FrameSteps = testing::OnBackEnd;

TEST_P(FrameSteps, AgreeWithTheReferenceAndMaskASquareExactly) {
  for (const Pixels pixels : {Pixels::grey, Pixels::rgb, Pixels::yuv420, Pixels::yuv411}) {
    const Image scene = speckled({301, 67, pixels, pixels != Pixels::yuv420}, 9);
    const Traces expected = take_all_steps(*open_reference_device(), scene);
    const Traces found = take_all_steps(device(), scene);
    EXPECT_EQ(found.background, scene.samples);
    EXPECT_EQ(found.foreground, expected.foreground);
    EXPECT_EQ(found.mask, square_mask(scene.shape, 30, 9, 7).samples);
    EXPECT_DOUBLE_EQ(found.share, 49.0 / (301 * 67));
    ASSERT_EQ(found.numbers.size(), expected.numbers.size());
    for (std::size_t at = 0; at < found.numbers.size(); ++at) {
      ASSERT_NEAR(found.numbers[at], expected.numbers[at], 1e-5) << at;
    }
  }
}

TEST_P(FrameSteps, ServeASeparatorThatForgetsWhatStoodInItsFirstFrame) {
  const Context context{.device = GetParam() == "cuda" ? DeviceKind::cuda : DeviceKind::cpu};
  const Image scene = speckled({64, 30, Pixels::yuv420, false}, 1);
  FrameSeparator separator(context, {}, scene.shape);
  for (int frame = 0; frame < 50; ++frame) {
    const SeparatedFrame result = separator.separate(with_square(scene, frame, 9, 6, 90));
    EXPECT_TRUE(result.optimality.converged);
    if (frame >= 20) {
      ASSERT_EQ(result.mask.samples, square_mask(scene.shape, frame, 9, 6).samples) << frame;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, FrameSteps, ::testing::Values("baseline", "cuda"),
                         testing::back_end_name);

TEST(FrameSeparator, RefusesImagesOfAnotherShapeAndGoesOn) {
  Image scene = speckled({16, 12}, 1);
  FrameSeparator separator({}, {}, scene.shape);
  EXPECT_THROW(separator.separate(speckled({12, 16}, 1)), Error);
  EXPECT_THROW(separator.separate({scene.shape, {1, 2, 3}}), Error);
  EXPECT_THROW(separator.use_dictionary({}), Error);
  EXPECT_THROW(separator.use_dictionary(std::vector(65, scene)), Error);
  EXPECT_THROW(FrameSeparator({}, {}, {0, 4}), Error);
  EXPECT_EQ(separator.separate(scene).share, 0);
}

TEST(EvenSample, KeepsEvenStepsWithinItsBound) {
  EvenSample<int> sample(8);
  for (int item = 0; item < 100; ++item) sample.offer([&] { return item; });
  EXPECT_EQ(sample.items(), (std::vector{0, 16, 32, 48, 64, 80, 96}));
}

}  // namespace
}  // namespace gapless
