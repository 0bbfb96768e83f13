// Anatomy, and what is measured with it: joints, contact, ligaments, markers, events and ensembles.
#include "libtracker/base/error.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/anatomy.h"
#include "libtracker/workflows/contact.h"
#include "libtracker/workflows/ensemble.h"
#include "libtracker/workflows/events.h"
#include "libtracker/workflows/joints.h"
#include "libtracker/workflows/markers.h"
#include "libtracker/workflows/signals.h"
#include "python/bindings/request.h"

namespace bonetrack::python {
namespace {

/// Writes what `format` gives to the file of --output, if there is one.
void write_output(Run& run, const std::function<std::string(const std::filesystem::path&)>& format) {
  if (!run.has("--output") || run.job.stopped()) return;
  const std::filesystem::path file = run.path("--output");
  claim_result(file, run.files);
  write_file(file, format(file));
}

template <class Result>
Result written(Run& run, Result result) {
  write_output(run, [&](const std::filesystem::path& file) {
    return format_result(file, result, run.loaded, run.settings<FigureSettings>(), run.job);
  });
  return result;
}

NamedTrack any_poses(Run& run) {
  return run.has("--poses") || run.has("--track") || !run.loaded.project.tracks.empty() ? run.poses()
                                                                                        : NamedTrack{};
}

JointMotion run_joints(Run& run) {
  if (run.has("--output")) check_writable(run.path("--output"));
  const NamedTrack track = run.poses();
  auto settings = run.settings<JointSettings>();
  settings.reading = run.settings<PoseFileSettings>();
  settings.bone_from_anatomy = {run.matrix("--proximal-frame"), run.matrix("--distal-frame")};
  return written(run,
                 joint_motion(run.loaded, track, run.selection(track).frames, settings, run.files, run.job));
}

JointContact run_contact(Run& run) {
  check_result_name(run.path("--output"));
  const NamedTrack track = run.poses();
  return written(run, joint_contact(run.loaded, track, run.selection(track).frames,
                                    run.settings<ContactSettings>(), run.files, run.job));
}

LigamentLengths run_ligaments(Run& run) {
  check_result_name(run.path("--output"));
  const NamedTrack track = run.poses();
  return written(run, ligament_lengths(run.loaded, track, run.selection(track).frames,
                                       run.settings<LigamentSettings>(), run.files, run.job));
}

CaptureTable run_markers(Run& run) {
  check_result_name(run.path("--output"));
  const NamedTrack track = any_poses(run);
  return written(run, capture_table(run.loaded, track, run.selection(track).frames,
                                    run.settings<MarkerSettings>(), run.job));
}

std::pair<Loaded, std::string> run_anatomy(Run& run) {
  const Facts facts =
      change_anatomy(run.loaded, any_poses(run), run.settings<AnatomySettings>(), run.files, run.job);
  return {run.loaded, facts.as_json()};
}

std::string run_subject_anatomy(Run& run) {
  return change_anatomy(run.path("--input"), run.settings<AnatomySettings>(), run.path("--poses"),
                        run.settings<PoseFileSettings>(), run.job)
      .as_json();
}

std::pair<Loaded, Events> run_events(Run& run) {
  if (run.has("--output")) claim_events_file(run.path("--output"), run.files);
  const Events events = change_events(run.loaded, any_poses(run), run.settings<EventSettings>(), run.job);
  if (run.has("--output")) write_file(run.path("--output"), format_events(events, run.loaded.frame_rate()));
  return {run.loaded, events};
}

std::vector<std::string> run_signals(Run& run) {
  return TrialSignals(run.loaded, {}, 0, run.job).names();
}

std::vector<TidyColumn> run_ensemble(Run& run) {
  check_result_name(run.path("--output"));
  std::vector<std::filesystem::path> inputs;
  for (const std::string& file : run.values.at("--input")) inputs.push_back(path_from_utf8(file));
  const Ensemble ensemble = ensemble_of(trials_in(inputs, run.files, run.job),
                                        run.settings<EnsembleSettings>(), run.files, run.job);
  write_output(run, [&](const std::filesystem::path& file) {
    return format_ensemble(file, ensemble, run.settings<FigureSettings>());
  });
  return tidy_table(ensemble);
}

nb::dict ensemble_columns(Request& request, Mailbox& mailbox) {
  nb::dict columns;
  for (TidyColumn& column : run_unlocked({}, request, mailbox, run_ensemble)) {
    nb::list texts;
    for (const std::string& text : column.texts) texts.append(text_of(text));
    const std::size_t count = column.numbers.size();
    columns[column.name.c_str()] =
        count > 0 ? nb::cast(to_array(std::move(column.numbers), {count})) : nb::object(texts);
  }
  return columns;
}

nb::tuple surface_of_contact(const JointContact& contact) {
  const Mesh& surface = contact.contact->surface();
  std::vector<double> vertices;
  std::vector<std::int32_t> corners;
  for (const Vec3& vertex : surface.vertices) vertices.insert(vertices.end(), {vertex.x, vertex.y, vertex.z});
  for (const auto& triangle : surface.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  return nb::make_tuple(to_array(std::move(vertices), {surface.vertices.size(), 3}),
                        to_array(std::move(corners), {surface.triangles.size(), 3}));
}

Output<float> map_of_contact(const JointContact& contact, int frame) {
  if (frame < 0 || frame >= std::ssize(contact.mapped_from_other))
    throw InputError("the trial has no frame " + std::to_string(frame));
  return to_array(unlocked([&] { return contact.map_at(frame); }),
                  {contact.contact->surface().vertices.size()});
}

template <auto Work>
auto on_project(const Loaded& project, Request& request, Mailbox& mailbox) {
  return run_unlocked(project, request, mailbox, Work);
}

template <auto Work>
nb::dict columns_of(const Loaded& project, Request& request, Mailbox& mailbox) {
  return by_heading(on_project<Work>(project, request, mailbox).columns());
}

}  // namespace

void bind_measures(nb::module_& core) {
  nb::class_<JointContact>(core, "Contact")
      .def("columns", [](const JointContact& contact) { return by_heading(contact.columns()); })
      .def("surface", &surface_of_contact)
      .def("map", &map_of_contact);
  core.def("joints", &columns_of<run_joints>);
  core.def("contact", &on_project<run_contact>);
  core.def("ligaments", &columns_of<run_ligaments>);
  core.def("markers", &columns_of<run_markers>);
  core.def("anatomy", &on_project<run_anatomy>);
  core.def("events", &on_project<run_events>);
  core.def("signals", &on_project<run_signals>);
  core.def("subject_anatomy", [](Request& request, Mailbox& mailbox) {
    return on_project<run_subject_anatomy>({}, request, mailbox);
  });
  core.def("guides", [] { return describe_guides().as_json(); });
  core.def("ensemble", &ensemble_columns);
}

}  // namespace bonetrack::python
