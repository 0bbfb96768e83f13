#include <QListWidget>
#include <QStandardItemModel>

#include "libtracker/base/error.h"
#include "ui/model/bone_groups.h"
#include "ui/model/tracking.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/option_fields.h"

namespace bonetrack::ui {
namespace {

class TrackDialog final : public FormDialog {
 public:
  TrackDialog(QWidget* parent, Session& session, TrackOptions& options)
      : FormDialog(parent, "track_dialog", "Track", "Track"), session_(&session), options_(&options) {
    add_range();
    add_bones();
    add_options();
    layout()->setSizeConstraint(QLayout::SetFixedSize);
    connect(method_, &QComboBox::currentIndexChanged, this, [this] { show_method(); });
    show_method();
  }

 private:
  void add_range() {
    const Document& document = session_->document;
    const double last = document.frame_count() - 1;
    const std::set<int>& selected = document.selected_keys();
    first_ = number_box("first", {0, last}, selected.size() > 1 ? *selected.begin() : 0);
    last_ = number_box("last", {0, last}, selected.size() > 1 ? *selected.rbegin() : last);
    QPushButton* here = button("from_here", "From Here", [this, last] {
      const bool backwards = direction_->currentIndex() == 1;
      first_->setValue(backwards ? 0 : session_->document.frame());
      last_->setValue(backwards ? session_->document.frame() : last);
    });
    add_row(
        "Frames",
        row({first_, label("to"), last_, with_tip(here, "From the current frame, in the chosen direction")}),
        "Both ends are included");
    add_row("Direction", direction_, "Start at the end where the bones are placed or best seen");
  }

  void add_bones() {
    const Document& document = session_->document;
    bones_->setObjectName("track_bones");
    bones_->ensurePolished();  // Else the rows lack the style's padding.
    for (int bone = 0; bone < document.bone_count(); ++bone) {
      const BoneSource& source = document.source(bone);
      auto* item = new QListWidgetItem(qt(source.name) + (source.locked ? " (locked)" : ""), bones_);
      item->setFlags(source.locked ? Qt::NoItemFlags : Qt::ItemIsEnabled | Qt::ItemIsUserCheckable);
      item->setCheckState(source.tracked && !source.locked ? Qt::Checked : Qt::Unchecked);
    }
    bones_->setMinimumWidth(300);
    bones_->setFixedHeight(std::clamp(document.bone_count(), 1, 5) * (fontMetrics().height() + 8) + 6);
    const auto ticker = [&](const char* name, const char* text, bool only_selected) {
      return button(name, text, [this, &document, only_selected] {
        for (int bone = 0; bone < bones_->count(); ++bone) {
          const bool is_wanted =
              !document.source(bone).locked && (!only_selected || document.is_selected(bone));
          bones_->item(bone)->setCheckState(is_wanted ? Qt::Checked : Qt::Unchecked);
        }
      });
    };
    add_row("Bones",
            document.bone_count() <= kFewBones
                ? bones_
                : row({bones_, column({ticker("tick_all", "All", false),
                                       with_tip(ticker("tick_selected", "Selected", true),
                                                "Tick only the bones that are selected in the window"),
                                       nullptr})}));
  }

  void add_options() {
    const auto add = [this](const char* key, const Wording& wording) {
      return fields_.add_row(*this, key, wording);
    };
    method_ = static_cast<QComboBox*>(
        add("--method",
            {"Method", {{"auto", "Automatic"}, {"pso", "Particle swarm (PSO)"}, {"simplex", "Simplex"}}}));
    cost_ = static_cast<QComboBox*>(add("--cost", {"Cost",
                                                   {{"auto", "Best for the method and the bone"},
                                                    {"gradient", "Gradient: direction of edges"},
                                                    {"zncc", "ZNCC: correlation of brightness"},
                                                    {"hdist", "HDist: Hausdorff distance of edges"},
                                                    {"ncc", "NCC of the filtered images"},
                                                    {"sad", "SAD (Autoscoper's HDist)"}}}));
    classic_fields_ = {add("--guess", {"Start from",
                                       {{"current", "This frame's key"},
                                        {"previous", "The previous frame"},
                                        {"extrapolate", "The motion, continued"},
                                        {"spline", "The curve through the keys"}}}),
                       add("--repeats", {"Repeats"})};
    swarm_fields_ = {add("--particles", {"Particles"}), add("--max-epochs", {"Most epochs"}),
                     add("--max-stalls", {"Most stalls"}), add("--range", {"Range"})};
    add("--seed", {"Seed"});
    add("--tolerance", {"Tolerance (mm, degrees)"});
    add("--keep-keys", {"Keep the keys exactly as they are"});
    automatic_fields_ = {add("--no-steady", {"No temporal smoothing"}),
                         add("--contact", {"Keep bones apart"}),
                         add("--fixed-cameras", {"Take the cameras as given"})};
  }

  void show_method() {
    const auto method = static_cast<Method>(method_->currentIndex());
    const bool is_automatic = method == Method::kAuto;
    for (int index = 0; index < cost_->count(); ++index) {
      const auto cost = static_cast<Cost>(index);
      const bool fits = cost == Cost::kAuto || is_classic(cost) != is_automatic;
      static_cast<QStandardItemModel*>(cost_->model())->item(index)->setEnabled(fits);
      if (!fits && index == cost_->currentIndex()) cost_->setCurrentIndex(static_cast<int>(Cost::kAuto));
    }
    const auto offer = [this](const Widgets& fields, bool applies) {
      for (QWidget* field : fields) {
        field->setEnabled(applies);
        form()->setRowVisible(field, applies);
      }
    };
    offer(classic_fields_, !is_automatic);
    offer(swarm_fields_, method == Method::kSwarm);
    offer(automatic_fields_, is_automatic);
  }

  void carry_out() override {
    const auto [low, high] = std::minmax({whole(first_), whole(last_)});
    const bool backwards = direction_->currentIndex() == 1 || whole(first_) > whole(last_);
    auto options = fields_.read<TrackOptions>();
    select({.frames = backwards ? FrameRange{high, low} : FrameRange{low, high}}, options);
    for (int bone = 0; bone < bones_->count(); ++bone) {
      if (bones_->item(bone)->checkState() == Qt::Checked) options.bones.push_back(bone);
    }
    if (options.bones.empty()) throw InputError("Tick a bone to track.");
    track_range(*session_, options);
    *options_ = options;
  }

  Session* session_;
  TrackOptions* options_;
  QDoubleSpinBox* first_ = nullptr;
  QDoubleSpinBox* last_ = nullptr;
  QComboBox* direction_ = choice_box("direction", {"Forwards", "Backwards"});
  QListWidget* bones_ = new QListWidget;
  OptionFields fields_{*options_};
  QComboBox* method_ = nullptr;
  QComboBox* cost_ = nullptr;
  Widgets classic_fields_;
  Widgets swarm_fields_;
  Widgets automatic_fields_;
};

}  // namespace

void show_track_dialog(QWidget* parent, Session& session, TrackOptions& options) {
  (new TrackDialog(parent, session, options))->open();
}

}  // namespace bonetrack::ui
