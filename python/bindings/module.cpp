#include <algorithm>
#include <cmath>

#include "include/bonetrack/tracker.h"
#include "python/bindings/bindings.h"

namespace bonetrack::python {

v1::Track track_from(const TrackInput& matrices) {
  v1::Track track(matrices.shape(0));
  for (std::size_t frame = 0; frame < track.size(); ++frame) {
    const double* values = matrices.data() + 16 * frame;
    if (std::any_of(values, values + 16, [](double value) { return std::isnan(value); })) continue;
    std::copy_n(values, 16, track[frame].emplace().begin());
  }
  return track;
}

Output<double> to_array(const v1::Track& track) {
  std::vector<double> values(16 * track.size(), NAN);
  for (std::size_t frame = 0; frame < track.size(); ++frame) {
    if (track[frame]) std::ranges::copy(*track[frame], &values[16 * frame]);
  }
  return to_array(std::move(values), {track.size(), 4, 4});
}

nb::str text_of(const std::string& bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::list rows_of(const std::vector<v1::CameraFit>& cameras) {
  nb::list rows;
  for (const auto& [pose, offset, measured, uncertainty, pixels] : cameras)
    rows.append(nb::make_tuple(pose, offset, measured, uncertainty, pixels));
  return rows;
}

nb::list rows_of(const std::vector<v1::Finding>& findings) {
  nb::list rows;
  for (const auto& [cause, camera, bone, remedy, seen] : findings)
    rows.append(nb::make_tuple(cause, camera, bone, text_of(remedy), text_of(seen)));
  return rows;
}

Tracks own_tracks(const std::vector<TrackInput>& arrays) {
  Tracks tracks;
  for (const TrackInput& array : arrays) tracks.push_back(from_public(track_from(array)));
  return tracks;
}

v1::Job Mailbox::job() {
  const auto on_progress = [this](int done, int total) {
    const std::scoped_lock lock(mutex_);
    progress_ = {done, total};
  };
  const auto on_warning = [this](const std::string& message) {
    const std::scoped_lock lock(mutex_);
    warnings_.push_back(message);
  };
  return {on_progress, on_warning, stop_.get_token()};
}

std::pair<int, int> Mailbox::progress() {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

std::vector<std::string> Mailbox::take_warnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

namespace {

namespace fs = std::filesystem;

v1::Tracks tracks_from(const std::vector<TrackInput>& arrays) {
  v1::Tracks tracks;
  for (const TrackInput& array : arrays) tracks.push_back(track_from(array));
  return tracks;
}

std::vector<Output<double>> to_arrays(const v1::Tracks& tracks) {
  std::vector<Output<double>> arrays;
  for (const v1::Track& track : tracks) arrays.push_back(to_array(track));
  return arrays;
}

using CameraRows = std::vector<std::tuple<v1::Pose, double, double, std::optional<double>, double>>;

std::vector<v1::CameraFit> cameras_from(const CameraRows& rows) {
  std::vector<v1::CameraFit> cameras;
  for (const auto& [pose, offset, measured, uncertainty, pixels] : rows)
    cameras.push_back({pose, offset, measured, uncertainty, pixels});
  return cameras;
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](const char* type, const std::exception& error) {
    const nb::object kind = nb::module_::import_("bonetrack._errors").attr(type);
    PyErr_SetObject(kind.ptr(), text_of(error.what()).ptr());
  };
  try {
    with_public_errors([&] { std::rethrow_exception(failure); });
  } catch (const v1::InputError& error) {
    raise("InputError", error);
  } catch (const v1::DeviceError& error) {
    raise("DeviceError", error);
  }
}

nb::tuple run_track(v1::Tracker& tracker, const std::vector<TrackInput>& start, bool keep_keys,
                    std::optional<int> first, std::optional<int> last, const std::vector<int>& bones,
                    const std::string& method, const std::string& cost, std::uint64_t seed,
                    const CameraRows& cameras, const OptionValues& more, Mailbox& mailbox) {
  const v1::TrackResult result = unlocked([&] {
    v1::TrackOptions options{tracks_from(start), keep_keys, first, last, bones, method, cost, seed};
    options.cameras = cameras_from(cameras);
    return v1::TrackerAccess::track(tracker, options, more, mailbox.job());
  });
  nb::list reports;
  for (const v1::PoseReport& pose : result.reports) {
    reports.append(nb::make_tuple(pose.bone, pose.frame, pose.reason, pose.cost.value_or(NAN),
                                  pose.uncertainty_mm.value_or(NAN), pose.uncertainty_degrees.value_or(NAN)));
  }
  return nb::make_tuple(to_arrays(result.tracks), reports, nb::none(), rows_of(result.cameras),
                        rows_of(result.findings));
}

/// The costs one after another, with NaN for a bone that is out of view.
Output<double> run_score(v1::Tracker& tracker, int bone, int frame, const Input<double, -1, 4, 4>& matrices,
                         const std::string& cost, Mailbox& mailbox) {
  std::vector<double> costs;
  unlocked([&] {
    std::vector<v1::Pose> poses(matrices.shape(0));
    for (std::size_t i = 0; i < poses.size(); ++i)
      std::copy_n(matrices.data() + 16 * i, 16, poses[i].begin());
    for (const auto& row : tracker.score(bone, frame, poses, cost, mailbox.job())) {
      for (const std::optional<double>& value : row) costs.push_back(value.value_or(NAN));
    }
  });
  const std::size_t count = costs.size();
  return to_array(std::move(costs), {count});
}

void bind_tracker(nb::module_& core) {
  nb::class_<v1::Tracker>(core, "Tracker")
      .def_static(
          "open",
          [](const v1::Trial& trial, const std::string& backend, std::optional<int> index, int threads,
             Mailbox& mailbox) {
            return unlocked([&] { return v1::Tracker(trial, {backend, index, threads}, mailbox.job()); });
          })
      .def("device", &v1::Tracker::device)
      .def("track", &run_track)
      .def("score", &run_score)
      .def("render", [](v1::Tracker& tracker, int bone, int camera, const v1::Pose& pose) {
        v1::Image image = unlocked([&] { return tracker.render(bone, camera, pose); });
        return to_array(std::move(image.values), {std::size_t(image.height), std::size_t(image.width)});
      });
}

void bind_track_files(nb::module_& core) {
  core.def("poses_to_draw", [](const v1::Trial& trial, const std::vector<TrackInput>& tracks,
                               const CameraRows& cameras, int camera) {
    return to_arrays(
        v1::poses_to_draw(trial, {.tracks = tracks_from(tracks), .cameras = cameras_from(cameras)}, camera));
  });
  core.def("read_tracks", [](const fs::path& file, const std::optional<v1::Trial>& trial, Mailbox& mailbox) {
    const v1::Job job = mailbox.job();
    return to_arrays(
        unlocked([&] { return trial ? v1::read_tracks(file, *trial, job) : v1::read_tracks(file, job); }));
  });
  core.def("write_tracks", [](const fs::path& file, const std::vector<TrackInput>& tracks,
                              const std::vector<std::string>& names) {
    unlocked([&] { v1::write_tracks(file, tracks_from(tracks), names); });
  });
}

void bind_all(nb::module_& core) {
  // A script that ends during a call leaves objects behind, which is no fault of its author.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  core.def("version", &v1::version);
  nb::class_<Mailbox>(core, "Mailbox")
      .def(nb::init<>())
      .def("stop", &Mailbox::stop)
      .def("progress", &Mailbox::progress)
      .def("take_warnings", [](Mailbox& mailbox) {
        nb::list texts;
        for (const std::string& warning : mailbox.take_warnings()) texts.append(text_of(warning));
        return texts;
      });
  bind_trial(core);
  bind_tracker(core);
  bind_track_files(core);
  bind_analysis(core);
  bind_options(core);
  bind_project(core);
  bind_workflows(core);
  bind_measures(core);
  bind_subject(core);
}

}  // namespace
}  // namespace bonetrack::python

NB_MODULE(_core, core) {  // NOLINT
  bonetrack::python::bind_all(core);
}
