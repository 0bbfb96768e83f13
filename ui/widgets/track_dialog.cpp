#include <QListWidget>

#include "libtracker/base/error.h"
#include "ui/model/tracking.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"

namespace bonetrack::ui {
namespace {

struct CostChoice {
  const char* text;
  Cost cost;
  bool is_classic;
};

constexpr std::array<CostChoice, 5> kCosts{{{"Best for each bone", Cost::kAuto, false},
                                            {"ZNCC: correlation of brightness", Cost::kZncc, false},
                                            {"HDist: Hausdorff distance of edges", Cost::kHausdorff, false},
                                            {"NCC of the filtered images", Cost::kNcc, true},
                                            {"SAD (Autoscoper's HDist)", Cost::kSad, true}}};

class TrackDialog final : public FormDialog {
 public:
  TrackDialog(QWidget* parent, Session& session, TrackOptions& options)
      : FormDialog(parent, "track_dialog", "Track", "Track"), session_(&session), options_(&options) {
    add_range();
    add_bones();
    method_ = choice_box("method", {"Automatic", "Particle swarm (PSO)", "Simplex"},
                         static_cast<int>(options.method));
    add_row("Method", method_, "The swarm and the simplex are Autoscoper's, and use the filters");
    add_row("Cost", cost_, "How the fit of a pose is measured");
    add_row("Start from", guess_, "Where the search in each frame begins");
    add_row("Repeats", repeats_, "Each search starts where the last ended");
    const SwarmSettings& swarm = options.swarm;
    swarm_ = {number_box("particles", {2, 10000}, swarm.particles),
              number_box("epochs", {1, 100000}, swarm.max_epochs),
              number_box("stalls", {1, 10000}, swarm.max_stalls),
              number_box("spread", {0.01, 180, 2}, swarm.high)};
    add_row("Particles", swarm_[0], "The size of the swarm");
    add_row("Most epochs", swarm_[1], "The swarm ends after this many steps");
    add_row("Most stalls", swarm_[2], "The swarm ends after this many steps without a gain");
    add_row("Spread", swarm_[3], "Particles start within this many mm and degrees of the start");
    add_row({}, keep_, "Only frames without a key get a new pose");
    add_row({}, steady_, "Uses each frame's neighbours where its own images say little");
    add_row({}, contact_, "A soft penalty on bones that pass through each other");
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
    add_row("Bones", bones_);
  }

  void show_method() {
    const auto method = static_cast<Method>(method_->currentIndex());
    const bool is_classic = method != Method::kAuto;
    cost_->clear();
    for (const CostChoice& choice : kCosts) {
      if (choice.is_classic == is_classic) cost_->addItem(choice.text, static_cast<int>(choice.cost));
    }
    cost_->setCurrentIndex(std::max(cost_->findData(static_cast<int>(options_->cost)), 0));
    for (QWidget* field : Widgets{guess_, repeats_}) form()->setRowVisible(field, is_classic);
    for (QWidget* field : swarm_) form()->setRowVisible(field, method == Method::kSwarm);
    for (QWidget* field : {steady_, contact_}) form()->setRowVisible(field, !is_classic);
  }

  void carry_out() override {
    const auto [low, high] = std::minmax({whole(first_), whole(last_)});
    const bool backwards = direction_->currentIndex() == 1 || whole(first_) > whole(last_);
    TrackOptions options{.method = static_cast<Method>(method_->currentIndex()),
                         .cost = static_cast<Cost>(cost_->currentData().toInt()),
                         .first_frame = backwards ? high : low,
                         .last_frame = backwards ? low : high,
                         .keep_keys = keep_->isChecked(),
                         .temporal_smoothing = steady_->isChecked(),
                         .guess = static_cast<Guess>(guess_->currentIndex()),
                         .swarm = {whole(swarm_[0]), whole(swarm_[1]), whole(swarm_[2]), -swarm_[3]->value(),
                                   swarm_[3]->value()},
                         .repeats = whole(repeats_)};
    options.contact = options.method == Method::kAuto && contact_->isChecked();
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
  QComboBox* method_ = nullptr;
  QComboBox* cost_ = choice_box("cost", {});
  QComboBox* guess_ = choice_box(
      "guess",
      {"This frame's key", "The previous frame", "The motion, continued", "The curve through the keys"},
      static_cast<int>(options_->guess));
  QDoubleSpinBox* repeats_ = number_box("repeats", {1, 100}, options_->repeats);
  std::array<QDoubleSpinBox*, 4> swarm_{};
  QCheckBox* keep_ = check_box("keep", "Keep the keys exactly as they are", options_->keep_keys);
  QCheckBox* steady_ = check_box("steady", "Fit over time", options_->temporal_smoothing);
  QCheckBox* contact_ = check_box("contact", "Keep bones apart", options_->contact);
};

}  // namespace

void show_track_dialog(QWidget* parent, Session& session, TrackOptions& options) {
  (new TrackDialog(parent, session, options))->open();
}

}  // namespace bonetrack::ui
