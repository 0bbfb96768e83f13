#include "libtracker/base/error.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/workflows/ligaments.h"
#include "ui/widgets/bone_view.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/measure_dialog.h"

namespace bonetrack::ui {
namespace {

class LigamentDialog final : public MeasureDialog {
 public:
  LigamentDialog(QWidget* parent, Session& session)
      : MeasureDialog(parent, session, "ligament_dialog", "Ligaments", "_ligaments"),
        view_(new BoneView(session)) {
    add_row("Ligament", row({stored_, button("store_ligament", "Store…", [this] { ask_for_name(); }),
                             button("remove_ligament", "Remove", [this] { attempt([this] { remove(); }); }),
                             unstored_, nullptr, label("Show"), shown_}));
    rest_ = static_cast<QLineEdit*>(
        fields_.make("--rest-length", {"Rest length", {{"", "As in the first frame"}}}));
    editing_ = row({end_, label("Patch radius"),
                    with_tip(brush_, "With 0 a click takes a point. With Ctrl, clicks add up"), wrap_,
                    label("Rest length (mm)"), rest_});
    add_row("A click sets", editing_);
    add_row({}, row({view_->with_frame_slider(), plot()}));
    for (int bone = 0; bone < document().bone_count(); ++bone)
      shown_->addItem(qt(document().source(bone).name));
    view_->on_marks = [this](MarkRequest& marks) { add_marks(marks); };
    view_->brush_mm = [this] { return brush_->value(); };
    view_->on_picked = [this](int bone, const std::vector<Vec3>& points, Qt::KeyboardModifiers keys) {
      attempt([&] { take_points(bone, points, keys.testFlag(Qt::ControlModifier)); });
    };
    connect(stored_, &QComboBox::currentIndexChanged, this, [this] { take_chosen(); });
    list(all_stored().size() == 1 ? all_stored().front().name : "");
    resize(1120, 620);
    watch([this] { compute(); });
  }

 private:
  enum Way : std::uint8_t { kStraight, kOwnBones, kAllBones, kAsStored };

  [[nodiscard]] std::vector<Ligament> all_stored() const {
    return ligaments_of(document().content().project.bones);
  }
  [[nodiscard]] bool shows_all() const { return stored_->currentData().toBool(); }
  [[nodiscard]] bool is_complete() const { return !draft_.points[0].empty() && !draft_.points[1].empty(); }

  void list(const std::string& chosen) {
    const QSignalBlocker quiet(stored_);
    stored_->clear();
    for (const Ligament& ligament : all_stored()) stored_->addItem(qt(ligament.name));
    stored_->addItem("A new ligament");
    if (stored_->count() > 2) stored_->addItem("All stored ligaments", true);
    stored_->setCurrentIndex(chosen.empty() ? stored_->count() - 1 : stored_->findText(qt(chosen)));
    take_chosen();
  }

  void take_chosen() {
    const std::vector<Ligament> ligaments = all_stored();
    draft_ =
        stored_->currentIndex() < std::ssize(ligaments) ? ligaments[stored_->currentIndex()] : Ligament{};
    const QSignalBlocker quiet_wrap(wrap_);
    const QSignalBlocker quiet_rest(rest_);
    const QSignalBlocker quiet_end(end_);
    wrap_->removeItem(kAsStored);
    QStringList names;
    for (const int bone : draft_.wrapped) names << qt(document().source(bone).name);
    if (!names.isEmpty()) wrap_->addItem("Around " + names.join(", "));
    wrap_->setCurrentIndex(names.isEmpty() ? kStraight : kAsStored);
    rest_->setText(draft_.rest_length_mm ? QString::number(*draft_.rest_length_mm, 'g', 10) : "");
    end_->setCurrentIndex(0);
  }

  [[nodiscard]] Ligament ligament() const {
    Ligament result = draft_;
    if (result.name.empty()) result.name = "ligament";
    result.rest_length_mm = fields_.read<LigamentStatement>().rest_length_mm;
    if (wrap_->currentIndex() == kAsStored) return result;
    result.wrapped.clear();
    for (int bone = 0; bone < document().bone_count(); ++bone) {
      const bool is_own = std::ranges::count(result.bones, bone) > 0;
      if (wrap_->currentIndex() == kAllBones ? document().track(bone).has_keys()
                                             : is_own && wrap_->currentIndex() == kOwnBones)
        result.wrapped.push_back(bone);
    }
    return result;
  }

  void take_points(int bone, const std::vector<Vec3>& points, bool adds) {
    if (shows_all()) throw InputError("Choose one ligament, or a new one, before you click.");
    const int end = end_->currentIndex();
    if (!adds || draft_.bones[end] != bone) draft_.points[end].clear();
    draft_.bones[end] = bone;
    draft_.points[end].insert(draft_.points[end].end(), points.begin(), points.end());
    if (!adds && draft_.points[1 - end].empty()) end_->setCurrentIndex(1 - end);
    compute();
  }

  void ask_for_name() {
    ask_text(this, "Name of the Ligament", qt(draft_.name), [this](const QString& name) {
      if (!is_complete()) throw InputError("Click its origin and its insertion first.");
      Ligament named = ligament();
      named.name = name.toStdString();
      edit("Store Ligament", [&](Project& project) { put_ligament(project.bones, named); });
      list(named.name);
      attempt([this] { compute(); });
    });
  }

  void remove() {
    if (draft_.name.empty()) throw InputError("Choose a stored ligament first.");
    edit("Remove Ligament", [&](Project& project) { remove_named(project.bones, draft_.name); });
    list({});
    compute();
  }

  void add_marks(MarkRequest& marks) const {
    marks.ligaments = measured_;
    for (int end = 0; end < 2; ++end) {
      if (draft_.points[end].empty()) continue;
      const Pose pose = document().pose(draft_.bones[end], marks.frame);
      for (const Vec3& point : draft_.points[end])
        marks.given.pins.push_back({pose * point, "", end == end_->currentIndex()});
      marks.given.pins.push_back({pose * spread_of(draft_.points[end]).mean,
                                  end == 0 ? "origin" : "insertion", end == end_->currentIndex()});
    }
  }

  void compute() {
    form()->setRowVisible(editing_, !shows_all());
    std::vector<int> bones{shown_->currentIndex() == 0 ? document().bone() : shown_->currentIndex() - 1};
    for (int bone = 0; shown_->currentIndex() == 0 && bone < document().bone_count(); ++bone) {
      if (document().is_shown(bone)) bones.push_back(bone);
    }
    view_->show_bones(bones);
    forget();
    measured_.clear();
    if (shows_all() || is_complete()) measured_ = shows_all() ? all_stored() : std::vector{ligament()};
    const std::vector<Ligament> stored = all_stored();
    unstored_->setVisible(!measured_.empty() && std::ranges::count(stored, measured_.front()) == 0);
    if (measured_.empty())
      return plot()->set_figure({.title = "Click the ligament's origin on a bone, and then its insertion."});
    start([chosen = LigamentSettings{.ligaments = measured_}](const Loaded& loaded, const NamedTrack& track,
                                                              RunFiles& files, const Job& job) {
      return measured(ligament_lengths(loaded, track, {}, chosen, files, job), loaded, job);
    });
  }

  OptionFields fields_{LigamentStatement{}};
  QComboBox* stored_ = choice_box("ligament", {});
  QComboBox* shown_ = choice_box("shown_bones", {"All bones"});
  QComboBox* end_ = choice_box("end", {"The origin", "The insertion"});
  QDoubleSpinBox* brush_ = number_box("brush", {0, 100, 1, " mm"}, 0);
  QComboBox* wrap_ = choice_box("wrap", {"Straight", "Around its two bones", "Around all bones"});
  QLabel* unstored_ = label("Not stored yet");
  QLineEdit* rest_ = nullptr;
  QWidget* editing_ = nullptr;
  BoneView* view_;
  Ligament draft_;
  std::vector<Ligament> measured_;
};

}  // namespace

void show_ligament_dialog(QWidget* parent, Session& session) {
  (new LigamentDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
