#include <QSlider>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/workflows/contact.h"
#include "ui/model/bone_groups.h"
#include "ui/widgets/bone_view.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/measure_dialog.h"
#include "ui/widgets/trial_files.h"

namespace bonetrack::ui {
namespace {

class ContactDialog final : public MeasureDialog {
 public:
  ContactDialog(QWidget* parent, Session& session)
      : MeasureDialog(parent, session, "contact_dialog", "Contact", "_contact"),
        view_(new BoneView(session)) {
    add_row("Joint", row({joint_.stored, label("Proximal"), joint_.boxes[0], label("Distal"), joint_.boxes[1],
                          nullptr}));
    add_row(
        "Map",
        row({fields_.make("--on", {"Map on",
                                   {{"proximal", "On the proximal bone"}, {"distal", "On the distal bone"}}}),
             label("Contact within"), fields_.make_number("--threshold"), label("mm"), other_, nullptr}));
    QWidget* body = row({view_->with_frame_slider(), plot()});
    static_cast<QBoxLayout*>(body->layout())->setStretch(0, 2);
    static_cast<QBoxLayout*>(body->layout())->setStretch(1, 3);
    add_row({}, body);
    add_button(button("save_maps", "Save Maps for ParaView…", [this] { ask_for_maps(); }));
    view_->on_marks = [this](MarkRequest& marks) { add_marks(marks); };
    joint_.refresh();
    resize(1120, 620);
    watch([this] { compute(); });
  }

 private:
  void ask_for_maps() {
    ask_path(
        this,
        {PathQuestion::Kind::kSave, "Save Maps", "ParaView (*.pvd)", beside_trial(document(), "_maps.pvd")},
        [this](const std::filesystem::path& file) {
          if (attempt([&] { save_maps(file); })) show_remarks();
        });
  }

  void save_maps(const std::filesystem::path& file) {
    require_result();
    start_export(session(), file,
                 [file, contact = contact_](const Loaded& loaded, const NamedTrack&, RunFiles& files,
                                            const Tools& tools) {
                   write_maps(file, contact, loaded, files, tools.job);
                 });
  }

  void add_marks(MarkRequest& marks) const {
    marks.contact = document().view().contact;
    if (!contact_.contact || marks.frame >= std::ssize(contact_.mapped_from_other)) return;
    const Pose world_from_anatomy =
        document().pose(contact_.bones[0], marks.frame) * contact_.bone_from_anatomy;
    const Vec3 centre = world_from_anatomy * contact_.centre_at(marks.frame);
    if (std::isfinite(norm(centre))) marks.given.pins.push_back({centre, "centre"});
  }

  void take(const JointContact& contact) {
    contact_ = contact;
    if (std::exchange(aimed_at_, shown_) == shown_) return view_->invalidate();
    const ContactFacet facet = facet_of(contact);
    const double size_mm = ball_around(document(), {contact.bones[0]}, 0).diameter_mm;
    view_->look_at(
        facet.centre, facet.normal,
        facet.radius_mm > 0 ? std::clamp(7 * facet.radius_mm, 1.3 * size_mm, 2 * size_mm) : 2 * size_mm);
    if (!contact.mapped_from_other.at(document().frame())) findChild<QSlider*>()->setValue(contact.map_frame);
  }

  void compute() {
    auto chosen = fields_.read<ContactSettings>();
    auto [other, mapped] = chosen.choice.bones.emplace(joint_.bones());
    if (chosen.on == "proximal") std::swap(mapped, other);
    view_->show_bones(other_->isChecked() ? std::vector{mapped, other} : std::vector{mapped});
    const ShownContact shown{mapped, other, chosen.options.threshold_mm, chosen.options.reach_mm};
    if (std::exchange(shown_, shown) == shown) return show_remarks();
    contact_ = {};
    document().change_view([&](ViewState& view) {
      view.contact = shown.mapped == shown.other ? std::nullopt : std::optional(shown);
    });
    start([this, chosen](const Loaded& loaded, const NamedTrack& track, RunFiles& files, const Job& job) {
      const JointContact contact = joint_contact(loaded, track, {}, chosen, files, job);
      Measured result = measured(contact, loaded, job);
      result.then = [this, contact] { take(contact); };
      return result;
    });
  }

  OptionFields fields_{ContactSettings{}};
  JointPicker joint_{document()};
  QCheckBox* other_ = check_box("other_bone", "Show the other bone");
  BoneView* view_;
  ShownContact shown_;
  JointContact contact_;
  ShownContact aimed_at_;
};

}  // namespace

void show_contact_dialog(QWidget* parent, Session& session) {
  if (session.document.bone_count() < 2) throw InputError("Contact needs two bones.");
  require_poses(session.document);
  (new ContactDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
