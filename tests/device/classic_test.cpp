#include <gmock/gmock.h>

#include <numeric>
#include <sstream>

#include "libtracker/autoscoper/scorer.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/workflows/open.h"
#include "tests/device/devices.h"
#include "tests/device/phantoms.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

SUITE_ON_EVERY_DEVICE(RayCasting);
SUITE_ON_EVERY_DEVICE(Filtering);
SUITE_ON_EVERY_DEVICE(ClassicCosts);

constexpr double kRadius = 20;

Trial sphere_trial() {
  Trial trial = blank_trial(solid([](const Vec3& point) { return norm(point) - kRadius; }, 24));
  for (View& view : trial.views) view.filters.ray_caster.intensity = 100;
  return trial;
}

// The camera is not square, its principal point is far off centre, and fx differs from fy.
TEST_P(RayCasting, ASphereGivesItsChordLengths) {
  const Trial trial = sphere_trial();
  const Pose pose = pose_from_six({3, -2, 5, 20, 40, 70});
  ClassicScene scene(device(), trial);
  for (int camera = 0; camera < 2; ++camera) {
    const Image drr = scene.drr(0, camera, pose).download();
    int chords = 0;
    for (int i = 0; i < drr.width * drr.height; ++i) {
      const std::div_t pixel = std::div(i, drr.width);
      const Ray ray = ray_through(trial.views[camera].camera, {1.0 * pixel.rem, 1.0 * pixel.quot});
      const double miss = norm(cross(ray.direction, pose.translation - ray.origin));
      if (miss > kRadius + 2.5) {
        ASSERT_EQ(drr.values[i], 0) << i;
      } else if (miss < kRadius - 2.5) {
        // The surface fades over 2 mm, as an even mix of spheres of those radii would. Trilinear samples add
        // a blur whose variance is a sixth of a voxel's edge squared.
        const auto chord_at = [](double distance) {
          double sum = 0;
          for (int k = -10; k < 10; ++k)
            sum += 0.1 * std::sqrt(std::pow(kRadius + 0.1 * (k + 0.5), 2) - distance * distance);
          return sum;
        };
        const double blur = 0.9 / std::sqrt(6);
        const double chord =
            (chord_at(miss - blur) + chord_at(miss + blur) + 2 * chord_at(std::hypot(miss, blur))) / 2 -
            chord_at(miss);
        ASSERT_NEAR(100 * drr.values[i], chord, 0.15) << i;
        ++chords;
      }
    }
    EXPECT_GT(chords, 500);
  }
}

TEST_P(RayCasting, SumsAreClampedAndTheCutoffLeavesOutFaintVoxels) {
  Trial trial = sphere_trial();
  Volume volume = *trial.bones[0].volume;
  for (std::uint16_t& voxel : volume.voxels) voxel /= 4;
  volume.voxels[0] = 65535;
  trial.bones[0].volume = std::make_shared<Volume>(volume);
  trial.views[0].filters.ray_caster = {.intensity = 2};
  trial.views[1].filters.ray_caster = {.intensity = 2, .cutoff = 0.3};
  ClassicScene scene(device(), trial);
  for (int camera = 0; camera < 2; ++camera) {
    const Vec2 middle = project(trial.views[camera].camera, {});
    EXPECT_EQ(scene.drr(0, camera, {}).download().at(static_cast<int>(middle.x), static_cast<int>(middle.y)),
              1 - camera);
  }
}

TEST_P(RayCasting, ABrightLastSliceDoesNotAppearAtTheOtherEnd) {
  Trial trial = sphere_trial();
  Volume volume = *trial.bones[0].volume;
  std::ranges::fill(volume.voxels, 0);
  std::fill_n(volume.voxels.rbegin(), volume.size[0] * volume.size[1], 65535);
  trial.bones[0] = make_bone("slice", volume);
  const Pose upright = pose_from_six({0, 0, 0, 0, 0, 90});
  const Image drr = ClassicScene(device(), trial).drr(0, 0, upright).download();
  const double row = project(trial.views[0].camera, upright * trial.bones[0].centre).y;
  EXPECT_GT(std::ranges::max(drr.values), 0.1);
  for (int i = 0; i < drr.width * drr.height; ++i) {
    if (std::abs(std::div(i, drr.width).quot - row) > 5) {
      ASSERT_EQ(drr.values[i], 0) << i;
    }
  }
}

TEST_P(RayCasting, AnEmptyDrrIsAnError) {
  Trial trial = sphere_trial();
  trial.views[1].filters.ray_caster.cutoff = 1;
  EXPECT_THAT(refusal([&] { ClassicScene(device(), trial).drr(0, 0, {}); }), HasSubstr("Cutoff"));
}

Image image_of(const std::function<double(int x, int y)>& value) {
  Image image = Image::zeros(70, 45);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) image.at(x, y) = static_cast<float>(value(x, y));
  }
  return image;
}

void expect_filter(gpu::Device& device, const Filter& filter, const std::function<double(int, int)>& input,
                   const std::function<double(int, int)>& expected) {
  EXPECT_THAT(apply_filters({device, image_of(input)}, {&filter, 1}).download().values,
              Pointwise(FloatNear(2e-5F), image_of(expected).values));
}

double ramp(int x, int y) {
  return 0.003 * x + 0.004 * y;
}

TEST_P(Filtering, SobelOfARampIsItsSlope) {
  // A repeated edge halves the difference there.
  const auto slope = [](int x, int y) {
    return std::hypot(x % 69 == 0 ? 0.012 : 0.024, y % 44 == 0 ? 0.016 : 0.032);
  };
  expect_filter(device(), SobelFilter{3, 0.2}, ramp,
                [&](int x, int y) { return 3 * slope(x, y) + 0.4 * ramp(x, y); });
  expect_filter(device(), SobelFilter{3, 0.9}, ramp,
                [&](int x, int y) { return 0.6 * slope(x, y) + ramp(x, y); });
  expect_filter(device(), SobelFilter{100, 0}, ramp, [](int, int) { return 1; });
}

TEST_P(Filtering, ContrastOfARampIsItsPower) {
  expect_filter(device(), ContrastFilter{2.5, 1}, ramp, [](int x, int y) {
    const double mean = 0.003 * std::clamp<double>(x, 0.5, 68.5) + 0.004 * std::clamp<double>(y, 0.5, 43.5);
    return mean > 0.01 ? std::pow(mean, 1.5) * ramp(x, y) : 0;
  });
}

double impulse(int x, int y) {
  return x == 31 && y == 2 ? 0.2 : 0;
}

/// The impulse after a Gaussian of radius 1.5, which reaches four pixels.
double bell(int x, int y) {
  const auto weight = [](int distance) {
    return std::abs(distance) > 4 ? 0 : std::exp(-distance * distance / 3.0);
  };
  const double total = 1 + 2 * (weight(1) + weight(2) + weight(3) + weight(4));
  return 0.2 * weight(x - 31) * weight(y - 2) / (total * total);
}

TEST_P(Filtering, GaussianOfAnImpulseIsItsKernel) {
  expect_filter(device(), GaussianFilter{1.5}, impulse, bell);
}

TEST_P(Filtering, SharpenAddsTheDifferenceFromTheGaussian) {
  expect_filter(device(), SharpenFilter{1.5, 2}, impulse,
                [](int x, int y) { return std::max(3 * impulse(x, y) - 2 * bell(x, y), 0.0); });
}

TEST_P(Filtering, ImagesAreMergedMultipliedMaskedAndComposed) {
  const auto half = [](int x, int) { return x < 30 ? 0 : 0.8; };
  const DeviceImage a(device(), image_of(ramp));
  const DeviceImage b(device(), image_of(half));
  const auto is = [](const auto& value) { return Pointwise(FloatNear(1e-6F), image_of(value).values); };
  EXPECT_THAT(merge(a, b).download().values,
              is([&](int x, int y) { return std::min(ramp(x, y) + half(x, y), 1.0); }));
  EXPECT_THAT(multiply(a, b).download().values, is([&](int x, int y) { return ramp(x, y) * half(x, y); }));
  EXPECT_THAT(drr_mask(b).download().values, is([](int x, int) { return x < 30 ? 0 : 1; }));
  const Image colours = composite(a, b, drr_mask(b));
  EXPECT_NEAR(colours.at(40, 10, 0), 0.16, 1e-6);
  EXPECT_NEAR(colours.at(40, 10, 1), 0.48, 1e-6);
  EXPECT_NEAR(colours.at(40, 10, 2), 0.8, 1e-6);
  EXPECT_EQ(colours.at(10, 10, 1), 0);
}

TEST_P(Filtering, RadiographsAreInvertedAndTheBackgroundIsTheBrightestFrame) {
  const Frame first{.width = 4, .height = 2, .bytes = {0, 102, 51, 51, 0, 102, 51, 51}};
  const Frame second{.width = 4, .height = 2, .bytes = {0, 0, 255, 0, 0, 0, 0, 0}};
  EXPECT_THAT(render_radiograph(device(), first, {2, 1}).download().values, Each(FloatNear(0.8F, 1e-6F)));
  const auto video = video_in_memory({first, second});
  EXPECT_THAT(render_background(device(), *video, 0.3, {4, 2}).download().values,
              testing::ElementsAre(0, 1, 1, 0, 0, 1, 0, 0));
  EXPECT_THAT(render_background(device(), *video, std::nullopt, {4, 2}).download().values, Each(1));
}

/// The NCC cost and the SAD of two images, by their definitions.
std::pair<double, double> defined_costs(const Image& drr, const Image& radiograph) {
  std::vector<std::pair<double, double>> pixels;
  double mean_d = 0;
  double mean_r = 0;
  for (std::size_t i = 0; i < drr.values.size(); ++i) {
    if (drr.values[i] <= 0) continue;
    pixels.emplace_back(drr.values[i], radiograph.values[i]);
    mean_d += (drr.values[i] - mean_d) / static_cast<double>(pixels.size());
    mean_r += (radiograph.values[i] - mean_r) / static_cast<double>(pixels.size());
  }
  std::array<double, 4> sums{};
  for (const auto& [value_d, value_r] : pixels) {
    const double d = value_d - mean_d;
    const double r = value_r - mean_r;
    sums = {sums[0] + d * r, sums[1] + d * d, sums[2] + r * r, sums[3] + std::abs(d - r)};
  }
  return {1 - sums[0] / std::sqrt(sums[1] * sums[2]), sums[3]};
}

TEST_P(ClassicCosts, AnyChainOfFiltersGivesTheDefinedCosts) {
  const std::vector<std::vector<Filter>> chains{
      {},
      {SobelFilter{1.7, 0.1}},
      {GaussianFilter{0.7}, SobelFilter{2, 0.3}, ContrastFilter{1.5, 1}},
      {SharpenFilter{1, 2}, GaussianFilter{2.5}, SobelFilter{}}};
  // The second pose hangs over the image's edge.
  const std::vector poses{pose_from_six({1, 2, -1, 5, 3, 4}), pose_from_six({-38, 20, 0, 30, 0, 0})};
  for (const std::vector<Filter>& chain : chains) {
    Trial trial = filmed(knobbly_trial(), {Pose{}});
    trial.views[0].filters.drr_filters = trial.views[1].filters.radiograph_filters = chain;
    ClassicScene scene(device(), trial);
    scene.set_frame(0);
    const auto ncc = ClassicScorer(scene).costs(0, poses, ClassicCost::kNcc);
    const auto sad = ClassicScorer(scene).costs(0, poses, ClassicCost::kSad);
    for (int view = 0; view < 4; ++view) {
      const auto [defined_ncc, defined_sad] = defined_costs(
          scene.drr(0, view % 2, poses[view / 2]).download(), scene.radiograph(view % 2).download());
      EXPECT_NEAR(ncc[view].value(), defined_ncc, 1e-3) << chain.size() << " filters, view " << view;
      EXPECT_NEAR(sad[view].value(), defined_sad, 1e-3 * defined_sad)
          << chain.size() << " filters, view " << view;
    }
  }
}

TEST_P(ClassicCosts, OutOfViewIsReportedAndAHugeProjectionIsScored) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  const Vec3 source = source_position(trial.views[0].camera);
  ClassicScene scene(device(), trial);
  scene.set_frame(0);
  const std::vector<Pose> poses{{.translation = {0, 500, 0}},
                                {.translation = 1.5 * source},
                                {.translation = 0.93 * source},
                                {.translation = source}};
  const auto costs = ClassicScorer(scene).costs(0, poses, ClassicCost::kNcc);
  EXPECT_FALSE(costs[0] || costs[1] || costs[2]);
  EXPECT_THAT(costs[4], testing::Optional(testing::DoubleNear(1, 1)));
  EXPECT_THAT(costs[6], testing::Optional(testing::DoubleNear(1, 1)));
}

TEST_P(ClassicCosts, TheSwarmAndTheSimplexFindThePoseAndRepeatExactly) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  ClassicScene scene(device(), trial);
  scene.set_frame(0);
  ClassicScorer scorer(scene);
  const Pose start = pose_from_six({1.5, -1, 1, 2, -2, 1});
  for (const ClassicOptions& options : {ClassicOptions{.swarm = {.particles = 24, .max_stalls = 5}},
                                        ClassicOptions{.use_swarm = false, .repeats = 2}}) {
    const ClassicResult result = scorer.optimise(0, start, options);
    EXPECT_TRUE(pose_error(result.pose, {}, trial.bones[0].centre).within(0.2, 1)) << options.use_swarm;
    EXPECT_EQ(scorer.optimise(0, start, options).pose, result.pose);
  }
  EXPECT_LE(
      scorer.optimise(0, start, {.cost = ClassicCost::kSad, .swarm = {.particles = 24, .max_stalls = 5}})
          .cost.value(),
      scorer.measure(0, {}, ClassicCost::kSad).cost.value());
}

TEST_P(ClassicCosts, AWideSwarmNearTheEdgeStaysInTheImage) {
  const Pose truth{.translation = {0, 28, 0}};
  const Trial trial = filmed(knobbly_trial(), {truth});
  ClassicScene scene(device(), trial);
  scene.set_frame(0);
  const Pose found = ClassicScorer(scene)
                         .optimise(0, {.translation = {1, 31, 0}},
                                   {.swarm = {.particles = 40, .max_stalls = 8, .low = -60, .high = 60}})
                         .pose;
  EXPECT_LT(pose_error(found, truth, trial.bones[0].centre).mm, 2);
}

TEST_P(ClassicCosts, TheRealWristAgreesWithAutoscoperAndWithTheCpu) {
  SKIP_WITHOUT_REAL_DATA();
  Trial trial = load_trial(real_data("wrist/wrist.cfg"), {});
  const std::unique_ptr<gpu::Device> cpu = open_cpu();
  std::string table = file_content(real_data("wrist/autoscoper_costs.csv"));
  std::ranges::replace(table, ',', ' ');
  std::vector<double> differences;
  double between_devices = 0;
  for (const char* filters : {"empty_filter.vie", "control_settings.vie"}) {
    for (View& view : trial.views) view.filters = read_filters(real_data("wrist") / filters);
    std::array scenes{ClassicScene(device(), trial), ClassicScene(*cpu, trial)};
    std::istringstream rows(table.substr(table.find('\n')));
    std::string name;
    SixNumbers six{};
    std::array<double, 2> theirs{};
    for (int frame = 0, bone = 0, loaded = -1; rows >> name >> frame >> bone >> six[0] >> six[1] >> six[2] >>
                                               six[3] >> six[4] >> six[5] >> theirs[0] >> theirs[1];) {
      if (name != filters) continue;
      if (std::exchange(loaded, frame) != frame)
        std::ranges::for_each(scenes, [&](ClassicScene& scene) { scene.set_frame(frame); });
      const std::array pose{pose_from_six(six)};
      const auto ours = ClassicScorer(scenes[0]).costs(bone, pose, ClassicCost::kNcc);
      const auto reference = ClassicScorer(scenes[1]).costs(bone, pose, ClassicCost::kNcc);
      for (int camera = 0; camera < 2; ++camera) {
        differences.push_back(std::abs(ours[camera].value() - theirs[camera]));
        between_devices =
            std::max(between_devices, std::abs(ours[camera].value() - reference[camera].value()));
      }
    }
  }
  ASSERT_EQ(differences.size(), 2 * (std::ranges::count(table, '\n') - 1));
  const double mean =
      std::reduce(differences.begin(), differences.end()) / static_cast<double>(differences.size());
  std::cout << "From Autoscoper: " << mean << " on average, " << std::ranges::max(differences)
            << " at worst; from the CPU: " << between_devices << "\n";
  EXPECT_LE(mean, 0.025);
  EXPECT_LE(std::ranges::max(differences), 0.10);
  EXPECT_LE(between_devices, 0.002);
}

}  // namespace
}  // namespace bonetrack::test
