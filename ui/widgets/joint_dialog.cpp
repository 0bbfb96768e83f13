#include "libtracker/base/error.h"
#include "libtracker/workflows/anatomy.h"
#include "libtracker/workflows/joints.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/measure_dialog.h"

namespace bonetrack::ui {
namespace {

class JointDialog final : public MeasureDialog {
 public:
  JointDialog(QWidget* parent, Session& session)
      : MeasureDialog(parent, session, "joint_dialog", "Joint Motion", "_joint", {},
                      "Tables (*.csv);;OpenSim motion (*.mot)") {
    add_row("Joint",
            row({joint_.stored, button("store_joint", "Store Joint…", [this] { ask_for_name(); }),
                 button("remove_joint", "Remove", [this] { attempt([this] { remove_joint(); }); })}));
    add_end(0, "Proximal");
    add_end(1, "Distal");
    landmarks_ = fields_.add_row(*this, "--landmark-axes", {"Landmarks' axes"});
    Wording orders{"Angles",
                   {{"grood-suntay", "Grood-Suntay (knee)"},
                    {"ankle", "Ankle (ISB)"},
                    {"wrist", "Wrist (ISB)"},
                    {"shoulder", "Shoulder (ISB)"},
                    {"spine", "Spine (ISB)"}}};
    for (const std::string& order : fields_.option("--angles").choices)
      orders.choices.emplace(order, "Cardan " + qt(order));
    angles_ = static_cast<QComboBox*>(fields_.make("--angles", orders));
    side_ = static_cast<QComboBox*>(fields_.make(
        "--side", {"Side", {{"", "Side as the axes say"}, {"right", "Right"}, {"left", "Left"}}}));
    add_row("Show", row({quantity_, angles_, side_}));
    const Wording mirrors{"Mirror",
                          {{"", "Not mirrored"}, {"x", "Mirror x"}, {"y", "Mirror y"}, {"z", "Mirror z"}}};
    add_row("Neutral frame", row({fields_.make("--neutral", {"Neutral frame", {{"", "None"}}}),
                                  fields_.make("--mirror", mirrors)}));
    add_row({}, plot());
    QPushButton* store =
        button("store_axes", "Store Axes", [this] { attempt([this] { store_chosen_axes(); }); });
    store->setToolTip(
        "Keep the chosen axes with these bones. In a subject, F7 then gives them to all trials");
    add_button(store);
    joint_.on_chosen = [this](const NamedJoint& joint) {
      angles_->setCurrentIndex(angles_->findData(qt(joint.angles)));
      side_->setCurrentIndex(side_->findData(name_of(joint.side)));
    };
    take_angles_of_guide();
    joint_.refresh();
    resize(860, 660);
    watch([this] { compute(); });
  }

 private:
  enum Quantity : std::uint8_t { kAngles, kHelicalAxis, kDistance };

  void add_end(int end, const QString& title) {
    const QString name = title.toLower();
    const Option& system = fields_.option("--" + name.toStdString() + "-frame");
    axes_[end] = choice_box(name + "_axes", {});
    axes_[end]->addItem("The bone's own axes", "bone");
    axes_[end]->addItem("Axes of inertia", "inertia");
    axes_[end]->addItem("Axes of the pivot", "pivot");
    axes_[end]->addItem("Axes from a file", "file");
    offer_stored_axes(end);
    connect(joint_.boxes[end], &QComboBox::currentIndexChanged, this, [this, end] {
      offer_stored_axes(end);
      take_angles_of_guide();
    });
    paths_[end] = new PathField(name + "_file", kLandmarkFilter);
    const auto make_axes = [this, end] {
      show_axes_dialog(this, session(), joint_.bones()[end], [this, end] { take_stored_axes({end}); });
    };
    add_row(title, row({joint_.boxes[end], with_tip(axes_[end], qt(system.help)),
                        with_tip(paths_[end], qt(system.help)),
                        with_tip(button(name + "_make_axes", "See or Make Axes…", make_axes),
                                 "Look at this bone's axes in 3D, and make anatomical ones")}));
  }

  /// A bone that has a coordinate system of its own is measured in that, until the user chooses another.
  void offer_stored_axes(int end) {
    QComboBox& axes = *axes_[end];
    const QSignalBlocker quiet(axes);
    const bool is_offered = axes.itemData(0) == "stored";
    if (is_offered == document().source(joint_.bones()[end]).coordinate_system.has_value()) return;
    if (is_offered) {
      axes.removeItem(0);
    } else {
      axes.insertItem(0, "Stored axes", "stored");
      axes.setCurrentIndex(0);
    }
  }

  void take_angles_of_guide() {
    if (const AxesGuide* guide = guide_named(document().source(joint_.bones()[1]).anatomy.axes.guide))
      angles_->setCurrentIndex(angles_->findData(qt(guide->angles)));
  }

  void take_stored_axes(const std::vector<int>& ends) {
    for (int end = 0; end < 2; ++end) offer_stored_axes(end);
    for (const int end : ends) axes_[end]->setCurrentIndex(0);
    if (joint_.name().empty()) take_angles_of_guide();
    attempt([this] { compute(); });
  }

  void store_chosen_axes() {
    require_result();
    const JointSettings chosen = settings();
    std::vector<int> ends;
    for (int end = 0; end < 2; ++end) {
      if (chosen.coordinate_systems[end] || chosen.bone_from_anatomy[end]) ends.push_back(end);
    }
    if (ends.empty())
      throw InputError("These axes are stored already, or are the bones' own; choose others to store.");
    edit("Store Axes", [&](Project& project) {
      for (const int end : ends) store_axes(project.bones[joint_.bones()[end]], {measured_axes_[end]});
    });
    take_stored_axes(ends);
  }

  void ask_for_name() {
    ask_text(this, "Name of the Joint", qt(joint_.name()), [this](const QString& name) {
      const JointSettings chosen = settings();
      if (chosen.coordinate_systems != decltype(chosen.coordinate_systems){} || chosen.bone_from_anatomy[0] ||
          chosen.bone_from_anatomy[1])
        throw InputError("A joint is measured in its bones' stored axes; press Store Axes first.");
      if (chosen.neutral || chosen.mirror)
        throw InputError("A joint keeps no neutral frame and no mirror; clear those, and choose its side.");
      const NamedJoint joint =
          stated_joint({.joint = name.toStdString(), .bones = joint_.bones()},
                       angles_->currentData().toString().toStdString(), chosen.side, document().loaded());
      edit("Store Joint", [&](Project& project) { put_joint(project.bones, joint); });
      joint_.refresh(joint.name);
    });
  }

  void remove_joint() {
    const std::string name = joint_.name();
    if (name.empty()) throw InputError("Choose a stored joint first.");
    edit("Remove Joint", [&](Project& project) { remove_named(project.bones, name); });
    joint_.refresh();
    compute();
  }

  [[nodiscard]] JointSettings settings() const {
    auto chosen = fields_.read<JointSettings>();
    chosen.choice.bones = joint_.bones();
    chosen.helical = quantity_->currentIndex() == kHelicalAxis;
    chosen.distance = quantity_->currentIndex() == kDistance;
    for (int end = 0; end < 2; ++end) {
      const int bone = joint_.bones()[end];
      const std::string axes = axes_[end]->currentData().toString().toStdString();
      if (axes == "pivot") {
        chosen.bone_from_anatomy[end] = document().pivot(bone);
      } else if (axes == "file") {
        if (paths_[end]->path().empty())
          throw InputError("Choose the file with the coordinate system of " + document().source(bone).name +
                           ".");
        chosen.coordinate_systems[end] = utf8_from_path(paths_[end]->path());
      } else if (axes == "inertia" || (axes == "bone" && document().source(bone).coordinate_system)) {
        chosen.coordinate_systems[end] = axes;
      }
    }
    return chosen;
  }

  void compute() {
    for (int end = 0; end < 2; ++end) paths_[end]->setVisible(axes_[end]->currentData() == "file");
    form()->setRowVisible(landmarks_, !paths_[0]->isHidden() || !paths_[1]->isHidden());
    forget();
    start([this, chosen = settings()](const Loaded& loaded, const NamedTrack& track, RunFiles& files,
                                      const Job& job) {
      JointMotion motion = joint_motion(loaded, track, {}, chosen, files, job);
      // These are shown in place of the angles and translations.
      if (chosen.helical || chosen.distance) {
        motion.curves.erase(motion.curves.begin(), motion.curves.begin() + 6);
        motion.uncertainty.resize(2);
      }
      Measured result = measured(motion, loaded, job);
      result.then = [this, axes = motion.bone_from_anatomy] { measured_axes_ = axes; };
      return result;
    });
  }

  OptionFields fields_{JointSettings{}};
  JointPicker joint_{document()};
  std::array<QComboBox*, 2> axes_{};
  std::array<PathField*, 2> paths_{};
  QComboBox* quantity_ = choice_box(
      "quantity", {"Angles and translations", "Helical axis", "Least distance between the surfaces"});
  QWidget* landmarks_ = nullptr;
  QComboBox* angles_ = nullptr;
  QComboBox* side_ = nullptr;
  std::array<Pose, 2> measured_axes_{};
};

}  // namespace

void show_joint_dialog(QWidget* parent, Session& session) {
  if (session.document.bone_count() < 2) throw InputError("A joint needs two bones.");
  (new JointDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
