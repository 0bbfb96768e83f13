#include "libtracker/base/error.h"
#include "libtracker/workflows/markers.h"
#include "libtracker/workflows/motion_capture.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/measure_dialog.h"

namespace bonetrack::ui {
namespace {

CaptureSettings settings_of_link(const std::optional<CaptureLink>& link, double frame_rate,
                                 const std::filesystem::path& file) {
  if (!link || (!file.empty() && !is_same_file(file, link->file))) return {file};
  const double offset_s = link->offset_s - link->offset_frame * link->clock_ratio / frame_rate;
  return {.file = link->file,
          .offset = QString::number(offset_s, 'g', 12).toStdString(),
          .clock_ratio = link->clock_ratio,
          .unit = link->unit.empty() ? std::nullopt : std::optional(link->unit)};
}

class CaptureDialog final : public MeasureDialog {
 public:
  CaptureDialog(QWidget* parent, Session& session, const std::filesystem::path& file)
      : MeasureDialog(parent, session, "capture_dialog", "Motion Capture", "_markers", "Apply"),
        fields_(
            settings_of_link(document().content().project.motion_capture, *document().frame_rate(), file)) {
    const std::optional<CaptureLink>& link = document().content().project.motion_capture;
    fields_.add_row(*this, "--c3d", {.label = "C3D", .filter = "Motion capture (*.c3d);;All files (*)"});
    add_row("Its time at frame 0",
            row({fields_.make("--c3d-offset", {"Offset", {{"", "Seconds, or one of its events"}}}),
                 label("Clock ratio"), fields_.make("--c3d-clock-ratio", {"Clock ratio", {{"", "1"}}}),
                 label("Unit"), fields_.make("--c3d-unit", {"Unit", {{"", "As it says"}}})}));
    const Wording ways{"Direction",
                       {{"auto", "Whichever way fits"},
                        {"to-trial", "From the C3D to the trial"},
                        {"to-c3d", "From the trial to the C3D"}}};
    add_row(link && link->world_from_lab != Pose{} ? "Another transform" : "Transform",
            row({fields_.make("--c3d-transform",
                              {.label = "Transform", .filter = "Matrices (*.txt *.csv);;All files (*)"}),
                 fields_.make("--c3d-direction", ways)}));
    summary_->setObjectName("summary");
    add_row({}, summary_);
    add_row({}, plot());
    if (link) add_button(button("remove_c3d", "Remove the C3D", [this] { attempt([this] { remove(); }); }));
    resize(900, 660);
    watch([this] { compute(); });
  }

 private:
  static QString summary_of(const Loaded& loaded, const NamedTrack& track) {
    const MotionCapture capture = read_motion_capture(loaded, {});
    QStringList events;
    for (const auto& [name, frames] : capture.events)
      events << QString("%1 (frame %2)").arg(qt(name), QString::number(frames.front(), 'f', 1));
    const MarkerFit fit = marker_fit(capture, loaded, track);
    return QString("%1 markers and %2 force plates. Events: %3.")
               .arg(capture.markers.size())
               .arg(capture.plates.size())
               .arg(events.isEmpty() ? "none" : events.mid(0, 8).join(", ")) +
           (fit.frames == 0 ? ""
                            : QString(" The nearest markers lie %1 mm from the bones' centres.")
                                  .arg(fit.distance_mm, 0, 'f', 0));
  }

  /// An emptied field does not mean what the project had.
  [[nodiscard]] CaptureSettings settings() const {
    auto chosen = fields_.read<CaptureSettings>();
    chosen.clock_ratio = chosen.clock_ratio.value_or(1);
    const std::optional<CaptureLink>& link = document().content().project.motion_capture;
    if (!chosen.offset && link && is_same_file(link->file, chosen.file)) chosen.offset = "0";
    return chosen;
  }

  void compute() {
    forget();
    summary_->clear();
    link_.reset();
    const CaptureSettings chosen = settings();
    if (chosen.file.empty()) return;
    start([this, chosen](Loaded loaded, const NamedTrack& track, RunFiles& files, const Job& job) {
      if (loaded.project.motion_capture) loaded.project.motion_capture->unit.clear();
      link_motion_capture(chosen, loaded, files, job);
      Measured result;
      // One of events alone has nothing to plot.
      failure_of([&] { result = measured(capture_table(loaded, track, {}, {}, job), loaded, job); });
      result.then = [this, link = loaded.project.motion_capture, text = summary_of(loaded, track)] {
        link_ = link;
        summary_->setText(text);
      };
      return result;
    });
  }

  void remove() {
    edit("Remove C3D", [](Project& project) { project.motion_capture.reset(); });
    reject();
  }

  void carry_out() override {
    if (!link_) {
      const CaptureSettings chosen = settings();
      if (chosen.file.empty()) throw InputError("Choose a C3D.");
      Loaded loaded = document().loaded();
      RunFiles files;
      Warnings warnings;
      link_motion_capture(chosen, loaded, files, warnings.job());
      session().warn(warnings);
      link_ = loaded.project.motion_capture;
    }
    edit("Set C3D", [&](Project& project) { project.motion_capture = link_; });
  }

  OptionFields fields_;
  QLabel* summary_ = paragraph({}, "faint");
  std::optional<CaptureLink> link_;
};

}  // namespace

void show_capture_dialog(QWidget* parent, Session& session, const std::filesystem::path& file) {
  with_frame_rate(parent, session,
                  [parent, &session, file] { (new CaptureDialog(parent, session, file))->open(); });
}

}  // namespace bonetrack::ui
