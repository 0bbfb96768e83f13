#include "python/bindings/request.h"

#include "libtracker/platform/paths.h"
#include "libtracker/workflows/devices.h"
#include "libtracker/workflows/held_project.h"

namespace bonetrack::python {

Run::Run(Request& request, Mailbox& mailbox, Loaded project)
    : values(request.values),
      job(from_public(mailbox.job())),
      tools{job,
            [this]() -> gpu::Device& {
              if (!device_) device_ = open_chosen_device(settings<DeviceSettings>(), job);
              return *device_;
            }},
      loaded(std::move(project)),
      request_(&request) {
  files.add_inputs(loaded.project);
  if (loaded.has_videos()) apply(settings<FilterFiles>(), loaded, files);
}

bool Run::has(const std::string& flag) const {
  return values.contains(flag) || request_->poses.contains(flag);
}

std::string Run::text(const std::string& flag) const {
  return values.contains(flag) ? values.at(flag).back() : "";
}

std::filesystem::path Run::path(const std::string& flag) const {
  return path_from_utf8(text(flag));
}

std::optional<Pose> Run::matrix(const std::string& flag) const {
  if (!request_->matrices.contains(flag)) return std::nullopt;
  return from_public(request_->matrices.at(flag));
}

Selection Run::selection(const NamedTrack& track) const {
  return selection_from(values, loaded.trial.bones, loaded.frame_count(track));
}

std::vector<int> Run::bones() const {
  return has("--bones") ? parse_bones(text("--bones"), loaded.trial.bones) : std::vector<int>{};
}

PoseFile Run::pose_file(const std::string& flag, const PoseFileSettings& reading) {
  if (request_->poses.contains(flag)) return request_->poses.at(flag);
  if (!has(flag) || is_same_file(path(flag), loaded.project.file))
    return poses_of(loaded.project, reading.track);
  return read_poses(path(flag), reading, "the file of " + flag, files, job);
}

NamedTrack Run::poses(const std::string& flag) {
  return fit_poses(pose_file(flag, settings<PoseFileSettings>()), loaded, job, bones());
}

void Run::claim(const std::string& flag) {
  if (has(flag)) files.claim_output(path(flag));
}

Update Run::update(TrackUpdate content) const {
  check_track_name(text("--save-as"));
  return {text("--save-as"), std::move(content), loaded.project.inputs};
}

void Run::finish() {
  if (device_) request_->profile = profile_text(*device_);
}

nb::list rows_of(const std::vector<PoseReport>& reports) {
  nb::list rows;
  for (const PoseReport& report : reports) {
    const PoseError uncertainty = report.quality.uncertainty.value_or(PoseError{kNoValue, kNoValue});
    rows.append(nb::make_tuple(report.bone, report.frame, text_of(report.quality.flag),
                               report.quality.cost.value_or(kNoValue), uncertainty.mm, uncertainty.degrees));
  }
  return rows;
}

nb::list arrays_of(const Tracks& tracks) {
  nb::list arrays;
  for (const Track& track : tracks) arrays.append(to_array(to_public(track)));
  return arrays;
}

}  // namespace bonetrack::python
