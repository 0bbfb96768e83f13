#include <QListWidget>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/workflows/axes.h"
#include "libtracker/workflows/joint_choice.h"
#include "ui/model/bone_groups.h"
#include "ui/model/exchange.h"
#include "ui/model/lookup.h"
#include "ui/widgets/bone_view.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/option_fields.h"
#include "ui/widgets/result_fields.h"

namespace bonetrack::ui {
namespace {

/// Where a recipe of the user's own starts from.
const std::vector<std::pair<QString, AxesRecipe>>& starting_recipes() {
  static const std::vector<std::pair<QString, AxesRecipe>> kRecipes{
      {"Three landmarks", {"origin", {"z=origin,up", "y=origin,front"}}},
      {"Two fitted spheres",
       {"sphere.left+sphere.right", {"x=sphere.left,sphere.right", "z=sphere.left+sphere.right,up"}}},
      {"A fitted cylinder", {"cylinder.patch", {"x=cylinder.patch", "z=cylinder.patch,up"}}},
      {"The track's mean helical axis", {"helical", {"x=helical", "z=distal,proximal"}}}};
  return kRecipes;
}

/// A sphere as three circles, a cylinder as its axis with two, and a hinge as its axis.
void outline_shape(const std::string& word, const FittedShape& shape, double size_mm, const Pose& pose,
                   SceneMarks& marks) {
  constexpr std::array kColour{1.0, 0.85, 0.2};
  const auto circle = [&](const Vec3& centre, const Vec3& normal) {
    const Vec3 arm =
        shape.radius_mm * normalized(cross(normal, std::abs(normal.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    SceneMarks::Line& line = marks.lines.emplace_back(SceneMarks::Line{{}, kColour, 2});
    for (int angle = 0; angle <= 360; angle += 6)
      line.points.push_back(pose * (centre + rotation_from_vector(radians(angle) * normal) * arm));
  };
  if (word.starts_with("sphere")) {
    for (const Vec3& normal : Mat3{}.rows) circle(shape.centre, normal);
    return;
  }
  marks.lines.push_back({{pose * (shape.centre - size_mm / 2 * shape.direction),
                          pose * (shape.centre + size_mm / 2 * shape.direction)},
                         kColour,
                         2});
  for (const double along : {-0.5, 0.5}) {
    if (shape.radius_mm > 0)
      circle(shape.centre + along * shape.radius_mm * shape.direction, shape.direction);
  }
}

class AxesDialog final : public FormDialog {
 public:
  AxesDialog(QWidget* parent, Session& session, int bone, std::function<void()> then)
      : FormDialog(parent, "axes_dialog", "Anatomical Axes", "Store"),
        document_(&session.document),
        then_(std::move(then)),
        bone_(bone_box("bone", *document_, bone)),
        view_(new BoneView(session)),
        lookup_(session) {
    method_->addItem("As they are stored", "stored");
    for (const AxesGuide& guide : axes_guides()) method_->addItem(qt(guide.title), qt(guide.name));
    for (const auto& recipe : starting_recipes()) method_->addItem(recipe.first, "recipe");
    method_->addItem("Axes of inertia", "inertia");
    method_->addItem("From a file", "file");
    method_->addItem("None: the bone's own", "bone");
    method_->setMaxVisibleItems(30);
    method_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    lay_out_fields();
    view_->on_marks = [this](MarkRequest& marks) { add_marks(marks.given); };
    view_->on_picked = [this](int picked, const std::vector<Vec3>& points, Qt::KeyboardModifiers keys) {
      attempt([&] { take_points(picked, points, keys.testFlag(Qt::ControlModifier)); });
    };
    view_->brush_mm = [this] { return is_patch(current_landmark()) ? brush_->value() : 0; };
    connect(bone_, &QComboBox::currentIndexChanged, this, [this] { take_bone(); });
    connect(method_, &QComboBox::currentIndexChanged, this, [this] { take_method(); });
    connect(landmarks_, &QListWidget::currentRowChanged, this, [this] { show_landmark(); });
    take_bone();
    resize(1020, 640);
    watch([this] { compute(); });
  }

 private:
  void lay_out_fields() {
    auto* fields = new QWidget;
    rows_ = new QFormLayout(fields);
    rows_->setContentsMargins(0, 0, 0, 0);
    rows_->addRow(label("Bone"), bone_);
    rows_->addRow(label("Axes"), method_);
    side_ = static_cast<QComboBox*>(
        fields_.make("--side", {"Side", {{"", "Choose…"}, {"right", "Right"}, {"left", "Left"}}}));
    rows_->addRow(label("Side"), side_);
    for (int line = 0; line < 3; ++line) {
      recipe_[line] = new QLineEdit;
      recipe_[line]->setObjectName(std::array{"origin", "first_axis", "second_axis"}[line]);
      rows_->addRow(label(std::array{"Origin", "Exact axis", "Second axis"}[line]),
                    fields_.adopt(line == 0 ? "--axes-origin" : "--axis", recipe_[line]));
    }
    rows_->addRow(label("Neighbour"), fields_.adopt("--reference", reference_));
    neutral_ = fields_.make("--neutral", {"Neutral frame", {{"", "As in the scan"}}});
    rows_->addRow(label("Neutral frame"), neutral_);
    rows_->addRow(label("File"), fields_.adopt("--axes", file_));
    landmarks_->setObjectName("landmark_list");
    landmarks_->setMaximumHeight(120);
    place_->setObjectName("place");
    rows_->addRow(landmarks_);
    tools_ = row({label("Patch radius"),
                  with_tip(brush_, "A click on a patch takes the surface within this distance"), nullptr,
                  button("clear_landmark", "Clear", [this] { attempt([this] { clear_landmark(); }); })});
    rows_->addRow(tools_);
    rows_->addRow(place_);
    rows_->addRow(others_);
    summary_->setObjectName("summary");
    rows_->addRow(summary_);
    QWidget* side = column({fields, nullptr});
    side->setFixedWidth(380);
    QWidget* body = row({side, view_->with_frame_slider()});
    body->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    add_row({}, body);
  }

  [[nodiscard]] int bone() const { return bone_->currentIndex(); }
  [[nodiscard]] std::string method() const { return method_->currentData().toString().toStdString(); }
  [[nodiscard]] const AxesGuide* guide() const { return guide_named(method()); }
  [[nodiscard]] AxesRecipe recipe() const {
    if (guide() != nullptr) return guide()->recipe;
    if (method() != "recipe") return {};
    const auto text = [&](int line) { return recipe_[line]->text().trimmed().toStdString(); };
    return {text(0), {text(1), text(2)}};
  }
  [[nodiscard]] bool recipe_names(const std::string& word) const {
    const AxesRecipe all = recipe();
    return (all.origin + all.axes[0] + all.axes[1]).find(word) != std::string::npos;
  }
  [[nodiscard]] bool is_patch(const std::string& name) const {
    return recipe_names("sphere." + name) || recipe_names("cylinder." + name) ||
           recipe_names("plane." + name);
  }
  [[nodiscard]] std::string current_landmark() const {
    const int index = landmarks_->currentRow();
    return index >= 0 && index < std::ssize(wanted_) ? wanted_[index] : "";
  }

  void take_bone() {
    const BoneSource& source = document_->source(bone());
    size_mm_ = ball_around(*document_, {bone()}, 0).diameter_mm;
    show_value(brush_, std::max(std::round(std::min(size_mm_ / 12, 12.0) * 10) / 10, 0.1));
    const QSignalBlocker quiet_method(method_);
    const QSignalBlocker quiet_side(side_);
    const QSignalBlocker quiet_reference(reference_);
    // Axes that were copied from a neighbour cannot be made again from what is stored.
    const AxesGuide* stored = guide_named(source.anatomy.axes.guide);
    method_->setCurrentIndex(
        stored != nullptr && !stored->needs_reference() ? method_->findData(qt(stored->name)) : 0);
    reference_->setCurrentIndex(bone() == 0 ? std::min(1, document_->bone_count() - 1) : bone() - 1);
    for (int other = 0; other < document_->bone_count(); ++other) {
      if (other != bone() && document_->source(other).coordinate_system &&
          !document_->source(reference_->currentIndex()).coordinate_system)
        reference_->setCurrentIndex(other);
    }
    for (const int other : {reference_->currentIndex(), bone()}) {
      const AxesSource& axes = document_->source(other).anatomy.axes;
      if (!axes.guide.empty()) side_->setCurrentIndex(side_->findData(name_of(axes.side)));
    }
    take_method();
  }

  void take_method() {
    const AxesSource& stored = document_->source(bone()).anatomy.axes;
    // Another guide means other places by the same names.
    points_ = stored.guide.empty() || stored.guide == method() ? stored.landmarks : NamedPoints{};
    if (const auto& drafts = document_->view().landmark_drafts; drafts.contains({bone(), method()}))
      points_ = drafts.at({bone(), method()});
    for (const auto& [title, start] : starting_recipes()) {
      for (int line = 0; line < 3 && title == method_->currentText(); ++line) {
        const QSignalBlocker quiet(recipe_[line]);
        recipe_[line]->setText(qt(line == 0 ? start.origin : start.axes[line - 1]));
      }
    }
  }

  void take_points(int picked, const std::vector<Vec3>& points, bool adds) {
    const std::string name = current_landmark();
    if (name.empty()) throw InputError("Choose how the axes are made first; these take no landmarks.");
    const auto is_trusted = [&](int one) {
      return document_->track(one).has_key(document_->frame()) &&
             !document_->track(one).is_suspect(document_->frame());
    };
    if (picked != bone() && !(is_trusted(picked) && is_trusted(bone())))
      throw InputError(
          "A point on another bone needs a frame in which both have a pose that is not suspect.");
    const Pose own_from_picked =
        inverse(document_->pose(bone(), document_->frame())) * document_->pose(picked, document_->frame());
    if (!adds && !is_patch(name)) points_.erase(name);
    for (const Vec3& point : points) points_[name].push_back(own_from_picked * point);
    const auto next =
        std::ranges::find_if(wanted_, [&](const std::string& one) { return !points_.contains(one); });
    if (!adds && !is_patch(name) && next != wanted_.end())
      landmarks_->setCurrentRow(static_cast<int>(next - wanted_.begin()));
    keep_draft();
  }

  void clear_landmark() {
    points_.erase(current_landmark());
    keep_draft();
  }

  void keep_draft() {
    document_->change_view([this](ViewState& view) { view.landmark_drafts[{bone(), method()}] = points_; });
    compute();
  }

  void show_landmark() {
    const std::string name = current_landmark();
    std::string place = name;
    for (const auto& [known, description] :
         guide() != nullptr ? guide()->landmarks : decltype(guide()->landmarks)()) {
      if (known == name) place = description;
    }
    brush_->setEnabled(is_patch(name));
    place_->setText(qt(place) +
                    (is_patch(name)
                         ? ".\nClick several places on it, then choose the next landmark in the list."
                         : ".\nClick it. With Ctrl, further clicks give their middle."));
    view_->invalidate();
  }

  void show_fields() {
    std::vector<std::string> wanted = landmarks_in(recipe());
    if (guide() != nullptr)
      std::ranges::transform(guide()->landmarks, wanted.begin(), [](const auto& one) { return one.first; });
    const int current = std::exchange(wanted_, wanted) == wanted ? landmarks_->currentRow() : 0;
    landmarks_->clear();
    for (const std::string& name : wanted_) {
      const auto count = points_.contains(name) ? points_.at(name).size() : 0;
      landmarks_->addItem(qt(name) +
                          (count == 0 ? "" : (count == 1 ? "  ✓" : QString("  ✓ %1 points").arg(count))));
    }
    landmarks_->setCurrentRow(current);
    show_landmark();
    rows_->setRowVisible(side_, guide() != nullptr && guide()->has_side);
    for (QLineEdit* line : recipe_) rows_->setRowVisible(line, method() == "recipe");
    rows_->setRowVisible(reference_, recipe_names("reference") || recipe_names("helical"));
    rows_->setRowVisible(neutral_, recipe_names("reference"));
    rows_->setRowVisible(file_, method() == "file");
    for (QWidget* part : Widgets{landmarks_, tools_, place_}) rows_->setRowVisible(part, !wanted_.empty());
    std::vector<int> shown{bone()};
    for (int other = 0; others_->isChecked() && other < document_->bone_count(); ++other) {
      if (document_->is_shown(other)) shown.push_back(other);
    }
    view_->show_bones(shown);
  }

  [[nodiscard]] AxesSettings settings() const {
    auto chosen = fields_.read<AxesSettings>();
    chosen.points = points_;
    const std::string& neighbour = document_->source(reference_->currentIndex()).name;
    const bool is_unique =
        std::ranges::count(document_->content().project.bones, neighbour, &BoneSource::name) == 1;
    chosen.reference = is_unique ? neighbour : std::to_string(reference_->currentIndex());
    if (guide() != nullptr) {
      chosen.guide = method();
    } else if (method() == "recipe") {
      chosen.origin = recipe().origin;
      chosen.axis = {recipe().axes[0], recipe().axes[1]};
    } else if (method() == "file" && file_->path().empty()) {
      throw InputError("Choose a file of a matrix, or of three landmarks.");
    } else {
      chosen.axes = method() == "file" ? utf8_from_path(file_->path()) : method();
    }
    return chosen;
  }

  void show_made(const MadeAxes& made) {
    made_ = made;
    const AxesGuide* own = guide_named(made.source.guide);
    QString text =
        own != nullptr
            ? QString("These must have %1.\n%2.").arg(lettering_text(own->lettering()), qt(own->source))
            : "";
    if (method() == "stored" && !made.bone_from_anatomy)
      text = "It has only its own axes so far. Choose above how to make anatomical ones.";
    for (const auto& [word, shape] : made.shapes) {
      text += "\n" + qt(word) +
              (shape.radius_mm > 0 ? QString(": radius %1 mm,").arg(shape.radius_mm, 0, 'f', 1) : ":") +
              QString(" residual %1 mm").arg(shape.residual_mm, 0, 'f', 2);
    }
    summary_->setText(text.trimmed());
    view_->invalidate();
  }

  void compute() {
    show_fields();
    lookup_.cancel();
    made_.reset();
    summary_->clear();
    const BoneSource& source = document_->source(bone());
    if (method() == "stored") return show_made({source.coordinate_system, source.anatomy.axes});
    if (!std::ranges::all_of(wanted_, [&](const std::string& name) { return points_.contains(name); }))
      return;
    lookup_.start([this, chosen = settings(), loaded = document_->loaded(), own = bone()](const Job&) {
      MadeAxes made;
      RunFiles files;
      Warnings warnings;
      const std::string failure = failure_of([&] {
        made = make_axes(loaded, find_track(loaded.project, ""), own, chosen, files, warnings.job());
      });
      return [this, made, failure, text = warnings.text()] {
        show_problem(qt(failure.empty() ? text : failure));
        if (failure.empty()) show_made(made);
      };
    });
  }

  void add_marks(SceneMarks& marks) const {
    const Pose pose = document_->pose(bone(), document_->frame());
    for (const std::string& name : wanted_) {
      if (!points_.contains(name)) continue;
      const std::vector<Vec3>& points = points_.at(name);
      for (const Vec3& point : points) marks.pins.push_back({pose * point, "", name == current_landmark()});
      marks.pins.push_back({pose * spread_of(points).mean, name, name == current_landmark()});
    }
    if (!made_) return;
    marks.axes.push_back(pose * made_->bone_from_anatomy.value_or(
                                    Pose{.translation = document_->trial().bones[bone()].centre}));
    for (const auto& [word, shape] : made_->shapes) outline_shape(word, shape, size_mm_, pose, marks);
  }

  void carry_out() override {
    if (method() == "stored") return;
    if (document_->is_tracking()) throw InputError("Wait until the tracking has ended.");
    RunFiles files;
    const MadeAxes made =
        make_axes(document_->loaded(), document_->content().track(), bone(), settings(), files, {});
    document_->edit("Store Axes", kSetup,
                    [&](Content& content) { store_axes(content.project.bones[bone()], made); });
    document_->change_view([this](ViewState& view) { view.landmark_drafts.erase({bone(), method()}); });
    if (then_) then_();
  }

  Document* document_;
  std::function<void()> then_;
  OptionFields fields_{AxesSettings{}};
  QFormLayout* rows_ = nullptr;
  QComboBox* bone_;
  QComboBox* method_ = choice_box("method", {});
  QComboBox* side_ = nullptr;
  std::array<QLineEdit*, 3> recipe_{};
  QComboBox* reference_ = bone_box("reference", *document_, 0);
  QWidget* neutral_ = nullptr;
  PathField* file_ = new PathField("axes_file", kLandmarkFilter);
  QListWidget* landmarks_ = new QListWidget;
  QDoubleSpinBox* brush_ = number_box("brush", {0, 100, 1, " mm"}, 0);
  QWidget* tools_ = nullptr;
  QLabel* place_ = paragraph();
  QCheckBox* others_ = check_box("other_bones", "Show the other bones, which can be clicked too");
  QLabel* summary_ = paragraph({}, "faint");
  BoneView* view_;
  NamedPoints points_;
  std::vector<std::string> wanted_;
  std::optional<MadeAxes> made_;
  double size_mm_ = 1;
  Lookup lookup_;
};

}  // namespace

void show_axes_dialog(QWidget* parent, Session& session, int bone, const std::function<void()>& then) {
  (new AxesDialog(parent, session, bone, then))->open();
}

}  // namespace bonetrack::ui
