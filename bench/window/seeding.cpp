#include "bench/window/seeding.h"

#include <QElapsedTimer>
#include <cstdio>

#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/segmentation/corrected_labels.h"
#include "libtracker/segmentation/labels.h"
#include "ui/driver/segment_steps.h"

namespace bonetrack::ui {

bool measure_seeding(const Driver& user, const std::filesystem::path& ct, const std::filesystem::path& labels,
                     const QString& picture) {
  const SegmentSteps steps{user};
  const auto seconds_for = [&](const std::function<void()>& work) {
    QElapsedTimer clock;
    clock.start();
    work();
    steps.settle();
    return 1e-3 * static_cast<double>(clock.elapsed());
  };
  user.drop(absolute_path(ct));
  const double opening = seconds_for([&] { user.click("accept"); });
  std::printf("Segmenting: %.1f s\n", opening);

  const Scan& scan = steps.segmenting().segmenter()->ct();
  const Scan map = read_scan(labels);
  const std::vector<Label> bones = labels_on_ct(scan, map, find_segments(map));
  double longest = 0;
  for (const Label& bone : bones) {
    const Vec3 point = scan.patient_from_voxel * inner_voxel(bone, bones);
    const double seconds = seconds_for([&] { steps.seed(qt(bone.name), point); });
    if (steps.name_at(point) != bone.name)
      throw std::runtime_error("the seed of " + bone.name + " had no effect");
    longest = std::max(longest, seconds);
  }
  if (!picture.isEmpty()) user.screenshot().save(picture);
  const Label& greatest = *std::ranges::max_element(bones, {}, voxel_count);
  const Label last{.runs = std::make_shared<const std::vector<VoxelRun>>(
                       greatest.runs->end() - std::ssize(*greatest.runs) / 4, greatest.runs->end())};
  const double split =
      seconds_for([&] { steps.seed("part", scan.patient_from_voxel * inner_voxel(last, {&last, 1})); });
  std::printf("The slowest of %zu seeds: %.2f s; one that splits %s: %.2f s\n", bones.size(), longest,
              greatest.name.c_str(), split);
  return opening < 30 && std::max(longest, split) < 2;
}

}  // namespace bonetrack::ui
