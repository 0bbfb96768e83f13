#include "libtracker/workflows/camera_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "libtracker/platform/paths.h"

namespace bonetrack {

namespace fs = std::filesystem;

std::string crossed_names(const SubjectRig& rig, const std::vector<fs::path>& videos) {
  std::vector<fs::path> calibrations;
  for (const CameraSource& camera : rig.cameras) calibrations.push_back(camera.calibration);
  const std::vector<std::string> stated = camera_labels(calibrations);
  const std::vector<std::string> own = camera_labels(videos);
  if (own == stated || !std::ranges::is_permutation(own, stated)) return "";
  const auto camera = std::ranges::mismatch(own, stated).in1 - own.begin();
  return fmt::format(
      "the calibration {} goes with the video {}, though their names say otherwise; check the "
      "order of the cameras",
      utf8_from_path(calibrations[camera].filename()),
      utf8_from_path(videos[camera].parent_path().filename() / videos[camera].filename()));
}

void follow_rig_order(const std::vector<SubjectTrial>& known, bool is_stated, PairedRecordings& pairing) {
  std::map<std::vector<std::string>, int> orders;
  for (const SubjectTrial& trial : known) ++orders[camera_labels(trial.videos)];
  for (PairedTrial& trial : pairing.trials) {
    const std::vector<std::string> own = camera_labels(trial.videos);
    std::map<std::vector<std::string>, int> alike = orders;
    std::erase_if(alike, [&](const auto& order) { return !std::ranges::is_permutation(order.first, own); });
    if (own.empty() || alike.empty()) continue;
    const std::vector<std::string>& usual =
        std::ranges::max_element(alike, {}, [](const auto& order) { return order.second; })->first;
    if (usual == own && alike.size() == 1) continue;
    const std::string note = fmt::format(
        "{} of the rig's trials have the cameras in the order {}, {}", alike.size() == 1 ? "all" : "some",
        fmt::join(usual, ", "),
        is_stated && usual != own ? "and the camera words give another" : "so these were paired alike");
    if (std::ranges::count(pairing.notes, note) == 0) pairing.notes.push_back(note);
    if (is_stated) continue;
    const std::vector<fs::path> by_name = trial.videos;
    for (std::size_t camera = 0; camera < usual.size(); ++camera)
      trial.videos[camera] = by_name[std::ranges::find(own, usual[camera]) - own.begin()];
  }
}

}  // namespace bonetrack
