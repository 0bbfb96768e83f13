#include "libtracker/workflows/contact.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/joints.h"
#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/io/export/paraview.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

void check_maps_name(const fs::path& file) {
  if (extension_of(file) != ".pvd") throw InputError(file, "the maps' file for ParaView must end in .pvd");
  check_writable(file);
}

/// That of the greatest area, or with no contact that of the least distance; a trusted one if there is any.
int most_telling_frame(const JointContact& result) {
  const auto rank = [&](int frame) {
    return std::tuple(-result.marks.suspect.values[frame], result.curves[1].values[frame],
                      -result.curves[0].values[frame]);
  };
  int best = -1;
  for (int frame = 0; frame < std::ssize(result.mapped_from_other); ++frame) {
    if (result.mapped_from_other[frame] && (best < 0 || rank(frame) > rank(best))) best = frame;
  }
  return best;
}

void warn_of_odd_contact(const JointContact& result, const ContactOptions& options, const Loaded& loaded,
                         const Job& job) {
  const std::string& mapped = loaded.trial.bones[result.bones[0]].name;
  const std::string& other = loaded.trial.bones[result.bones[1]].name;
  if (const int edges = result.contact->open_edges_of_other(); edges > 0)
    job.warn(fmt::format(
        "the surface of {} is open along {} edges; its outside is taken to be the side that faces {}, and a "
        "point beside a hole counts as outside",
        other, edges, mapped));
  double least = kNoValue;
  for (std::size_t frame = 0; frame < result.mapped_from_other.size(); ++frame) {
    if (result.marks.suspect.values[frame] == 0) least = std::fmin(least, result.curves[0].values[frame]);
  }
  if (least > options.threshold_mm)
    job.warn(
        fmt::format("the surfaces of {} and {} come no nearer than {:.3g} mm, so they have no contact within "
                    "{:g} mm; raise "
                    "the threshold",
                    mapped, other, least, options.threshold_mm));
  if (const int patches = result.contact->patch_count(result.map_at(result.map_frame)); patches > 1)
    job.warn(
        fmt::format("in frame {} the contact lies in {} separate patches, and its centre between them; for a "
                    "centre of each, give each its own surface",
                    result.map_frame, patches));
  if (least < -options.threshold_mm)
    job.warn(
        fmt::format("the surface of {} lies up to {:.3g} mm within {}; check their poses, and that the "
                    "surfaces are the tracked bones'",
                    mapped, -least, other));
}

}  // namespace

void declare(OptionTable& table, ContactSettings& settings) {
  declare(table, settings.choice);
  table.add(settings.on,
            {.name = "--on", .help = "The bone that the map lies on", .choices = {"proximal", "distal"}});
  table.add(settings.options.threshold_mm, {.name = "--threshold",
                                            .help = "Nearer than this counts as contact, in mm",
                                            .least = 0,
                                            .greatest = 1000});
  table.add(settings.options.reach_mm, {.name = "--reach",
                                        .help = "The maps leave out greater distances, in mm",
                                        .least = 0.01,
                                        .greatest = 10000});
  table.add(settings.map_frame,
            {.name = "--map-frame",
             .help = "The frame whose map a figure shows, in place of that of the greatest contact",
             .value_name = "FRAME",
             .least = 0});
  table.add(settings.maps,
            {.name = "--maps", .help = "Also write every frame's map, for ParaView", .value_name = "F.pvd"});
}

Curves JointContact::columns() const {
  Curves all = curves;
  all.insert(all.end(), {marks.suspect, marks.missing});
  return all;
}

std::vector<float> JointContact::map_at(int frame) const {
  if (frame < std::ssize(mapped_from_other) && mapped_from_other[frame])
    return contact->distances(*mapped_from_other[frame]);
  return std::vector(contact->surface().vertices.size(), std::nanf(""));
}

JointContact joint_contact(const Loaded& loaded, const NamedTrack& track,
                           const std::optional<FrameRange>& frames, const ContactSettings& settings,
                           RunFiles& files, const Job& job) {
  if (!settings.maps.empty()) check_maps_name(settings.maps);
  loaded.require_shapes("contact");
  const NamedTrack shown = selected(track, {.frames = frames}, loaded.frame_count(track));
  JointContact result{chosen_joint(settings.choice, loaded).bones};
  require_common_frame(shown, result.bones, loaded);
  if (settings.on == "distal") std::swap(result.bones[0], result.bones[1]);
  const auto [mapped, other] = result.bones;
  const std::vector<Bone>& bones = loaded.trial.bones;
  const ContactOptions& options = settings.options;
  const Track& poses = result.mapped_from_other =
      relative_track(shown.bone(mapped).poses(), shown.bone(other).poses());
  if (settings.map_frame && (*settings.map_frame >= std::ssize(poses) || !poses[*settings.map_frame]))
    throw InputError(fmt::format("frame {} has no map: both bones need a pose in it", *settings.map_frame));
  result.contact = std::make_shared<const Contact>(*fine_surface_of(bones[mapped]),
                                                   *fine_surface_of(bones[other]), poses, options);
  result.bone_from_anatomy =
      loaded.project.bones[mapped].coordinate_system.value_or(Pose{.translation = bones[mapped].centre});
  result.marks = marks_of(shown, {mapped, other});
  result.threshold_mm = options.threshold_mm;
  result.greatest_mm = options.greatest_shown_mm();
  result.curves = {
      {"distance", "mm"}, {"area", "mm2"}, {"centre_x", "mm"}, {"centre_y", "mm"}, {"centre_z", "mm"}};
  for (Curve& curve : result.curves) curve.values.assign(poses.size(), kNoValue);
  parallel_steps(static_cast<int>(poses.size()), job, [&](int frame) {
    if (!poses[frame]) return;
    const auto [least, area, centre] = result.contact->measure(*poses[frame], result.map_at(frame));
    const Vec3 place = inverse(result.bone_from_anatomy) * centre;
    const std::array values{least, area, place.x, place.y, place.z};
    for (std::size_t index = 0; index < values.size(); ++index)
      result.curves[index].values[frame] = values[index];
  });
  if (job.stopped()) return result;
  result.map_frame = settings.map_frame.value_or(most_telling_frame(result));
  warn_of_odd_contact(result, options, loaded, job);
  if (!settings.maps.empty()) write_maps(settings.maps, result, loaded, files, job);
  return result;
}

void write_maps(const fs::path& file, const JointContact& contact, const Loaded& loaded, RunFiles& files,
                const Job& job) {
  check_maps_name(file);
  files.claim_output(file);
  const fs::path folder = fs::path(file).replace_extension();
  files.claim_folder(folder);
  make_folder(folder);
  const auto [first, last] = posed_range({contact.mapped_from_other});
  std::vector<std::pair<double, std::string>> entries;
  for (int frame = first; frame <= last; ++frame)
    entries.emplace_back(frame / loaded.frame_rate().value_or(1),
                         fmt::format("{}/map_{:06}.vtp", utf8_from_path(folder.filename()), frame));
  // The older list must not play a mixture of its maps and these.
  std::error_code ignored;
  fs::remove(file, ignored);
  const SurfaceFiles surface(contact.contact->surface());
  parallel_steps(last - first + 1, job, [&, start = first](int index) {
    const int frame = start + index;
    write_file(file.parent_path() / path_from_utf8(entries[index].second),
               surface.format(contact.map_at(frame), contact.marks.suspect.values[frame] > 0,
                              contact.marks.missing.values[frame] > 0));
  });
  if (!job.stopped()) write_file(file, format_collection(entries));
}

}  // namespace bonetrack
