#include "libtracker/base/error.h"
#include "libtracker/workflows/joints.h"
#include "ui/model/exchange.h"
#include "ui/model/lookup.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/option_fields.h"
#include "ui/widgets/result_fields.h"

namespace bonetrack::ui {
namespace {

class JointDialog final : public FormDialog {
 public:
  JointDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "joint_dialog", "Joint Motion", {}),
        document_(&session.document),
        lookup_(session) {
    add_side(0, "Proximal", 0);
    add_side(1, "Distal", std::max(document_->bone(), 1));
    landmarks_ = fields_.add_row(*this, "--landmark-axes", {"Landmarks' axes"});
    Wording orders{"Angles", {{"grood-suntay", "Grood-Suntay"}}};
    for (const std::string& order : fields_.option("--angles").choices)
      orders.choices.emplace(order, "Cardan " + qt(order));
    angles_ = fields_.make("--angles", orders);
    add_row("Show", row({quantity_, angles_}));
    const Wording mirrors{"Mirror",
                          {{"", "Not mirrored"}, {"x", "Mirror x"}, {"y", "Mirror y"}, {"z", "Mirror z"}}};
    add_row("Neutral frame", row({fields_.make("--neutral", {"Neutral frame", {{"", "None"}}}),
                                  fields_.make("--mirror", mirrors)}));
    add_row({}, plot_);
    QPushButton* store = button("store_axes", "Store Axes", [this] { attempt([this] { store_axes(); }); });
    store->setToolTip(
        "Keep the chosen axes with these bones. In a subject, F7 then gives them to all trials");
    add_button(store);
    add_button(table_button(*this, session, "_joint.csv", "Tables (*.csv);;OpenSim motion (*.mot)",
                            [this](const std::filesystem::path& file, const Job& job) {
                              if (plot_->curves().empty()) throw InputError("There are no curves to save.");
                              RunFiles(files_).claim_output(file);
                              return format_joint(file, motion_, document_->loaded(), job);
                            }));
    resize(760, 620);
    watch([this] { compute(); });
  }

 private:
  enum Quantity : std::uint8_t { kAngles, kHelicalAxis, kDistance };

  void add_side(int side, const QString& title, int bone) {
    const QString name = title.toLower();
    const std::string key = "--" + name.toStdString();
    const Option& system = fields_.option(key + "-frame");
    bones_[side] = bone_box(name, *document_, bone);
    axes_[side] = choice_box(name + "_axes", {});
    axes_[side]->addItem("The bone's own axes", "bone");
    axes_[side]->addItem("Axes of inertia", "inertia");
    axes_[side]->addItem("Axes of the pivot", "pivot");
    axes_[side]->addItem("Axes from a file", "file");
    axes_[side]->setCurrentIndex(axes_[side]->findData(qt(system.fallback)));
    offer_stored_axes(side);
    connect(bones_[side], &QComboBox::currentIndexChanged, this, [this, side] { offer_stored_axes(side); });
    paths_[side] = new PathField(
        name + "_file", "Landmarks and matrices (*.csv *.txt *.tsv *.fcsv *.mrk.json);;All files (*)");
    add_row(title, row({with_tip(bones_[side], qt(fields_.option(key).help)),
                        with_tip(axes_[side], qt(system.help)), with_tip(paths_[side], qt(system.help))}));
  }

  /// A bone that has a coordinate system of its own is measured in that, until the user chooses another.
  void offer_stored_axes(int side) {
    QComboBox& axes = *axes_[side];
    const QSignalBlocker quiet(axes);
    const bool is_offered = axes.itemData(0) == "stored";
    if (is_offered == document_->source(bones_[side]->currentIndex()).coordinate_system.has_value()) return;
    if (is_offered) {
      axes.removeItem(0);
    } else {
      axes.insertItem(0, "Stored axes", "stored");
      axes.setCurrentIndex(0);
    }
  }

  void store_axes() {
    if (plot_->curves().empty()) throw InputError("Axes are stored once their curves are shown.");
    if (document_->is_tracking()) throw InputError("Wait until the tracking has ended.");
    const JointSettings chosen = settings();
    std::vector<int> sides;
    for (int side = 0; side < 2; ++side) {
      if (chosen.coordinate_systems[side] || chosen.bone_from_anatomy[side]) sides.push_back(side);
    }
    if (sides.empty()) throw InputError("These are the bones' own axes; choose others to store.");
    document_->edit("Store Axes", kSetup, [&](Content& content) {
      for (const int side : sides)
        content.project.bones[(*chosen.bones)[side]].coordinate_system = motion_.bone_from_anatomy[side];
    });
    for (const int side : sides) {
      offer_stored_axes(side);
      axes_[side]->setCurrentIndex(0);
    }
    compute();
  }

  [[nodiscard]] JointSettings settings() const {
    auto chosen = fields_.read<JointSettings>();
    chosen.bones = {bones_[0]->currentIndex(), bones_[1]->currentIndex()};
    chosen.helical = quantity_->currentIndex() == kHelicalAxis;
    chosen.distance = quantity_->currentIndex() == kDistance;
    for (int side = 0; side < 2; ++side) {
      const int bone = bones_[side]->currentIndex();
      const std::string axes = axes_[side]->currentData().toString().toStdString();
      const std::optional<Pose>& stored = document_->source(bone).coordinate_system;
      if (axes == "stored") {
        chosen.bone_from_anatomy[side] = stored;
      } else if (axes == "pivot") {
        chosen.bone_from_anatomy[side] = document_->pivot(bone);
      } else if (axes == "file") {
        if (paths_[side]->path().empty())
          throw InputError("Choose the file with the coordinate system of " + document_->source(bone).name +
                           ".");
        chosen.coordinate_systems[side] = utf8_from_path(paths_[side]->path());
      } else if (stored || axes != fields_.option("--proximal-frame").fallback) {
        chosen.coordinate_systems[side] = axes;
      }
    }
    return chosen;
  }

  void compute() {
    for (int side = 0; side < 2; ++side) paths_[side]->setVisible(axes_[side]->currentData() == "file");
    form()->setRowVisible(landmarks_, !paths_[0]->isHidden() || !paths_[1]->isHidden());
    angles_->setEnabled(quantity_->currentIndex() == kAngles);
    plot_->set_curves({});
    lookup_.cancel();
    lookup_.start([this, chosen = settings(), loaded = document_->loaded(),
                   inputs = files_of(*document_)](const Job& lookup) {
      JointMotion motion;
      RunFiles files = inputs;
      Warnings warnings;
      const std::string failure = failure_of([&] {
        motion = joint_motion(loaded, find_track(loaded.project, ""), {}, chosen, files,
                              {.on_warning = warnings.job().on_warning, .stop = lookup.stop});
        // These are shown in place of the angles and translations.
        if (chosen.helical || chosen.distance)
          motion.curves.erase(motion.curves.begin(), motion.curves.begin() + 6);
      });
      return [this, motion, files, text = failure.empty() ? warnings.text() : failure] {
        motion_ = motion;
        files_ = files;
        plot_->set_curves(motion.curves, motion.suspect);
        show_problem(qt(text));
      };
    });
  }

  Document* document_;
  OptionFields fields_{JointSettings{}};
  std::array<QComboBox*, 2> bones_{};
  std::array<QComboBox*, 2> axes_{};
  std::array<PathField*, 2> paths_{};
  QComboBox* quantity_ = choice_box(
      "quantity", {"Angles and translations", "Helical axis", "Least distance between the surfaces"});
  QWidget* landmarks_ = nullptr;
  QWidget* angles_ = nullptr;
  Plot* plot_ = new Plot;
  JointMotion motion_;
  RunFiles files_;  ///< Those that `motion_` was made from.
  Lookup lookup_;
};

}  // namespace

void show_joint_dialog(QWidget* parent, Session& session) {
  if (session.document.bone_count() < 2) throw InputError("A joint needs two bones.");
  (new JointDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
