#pragma once

#include <QListWidget>
#include <QProgressBar>
#include <QTimer>

#include "ui/widgets/label_views.h"
#include "ui/widgets/option_fields.h"

namespace bonetrack::ui {

using TakeBones = std::function<void(const std::vector<BoneSource>&)>;

/// Asks for a CT, starting from `settings`, and goes on to the SegmentDialog. The label map is offered a
/// place in `folder`, or else beside the CT. `then` gets the bones that the user has picked from it.
void show_segment_dialog(QWidget* parent, Session& session, const SegmentSettings& settings,
                         const std::filesystem::path& folder, const TakeBones& then);

/// Three slices and the 3D view of a CT's labels, with the tools that correct them.
class SegmentDialog final : public FormDialog {
 public:
  SegmentDialog(QWidget* parent, Session& session, const SegmentSettings& settings,
                const std::filesystem::path& folder, TakeBones then);

  [[nodiscard]] const Segmenting& segmenting() const { return segmenting_; }
  /// Brings the slices to a point.
  void show_point(const Vec3& point);
  void accept() override;

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Tool : std::uint8_t { kSelect, kSeed, kSplit, kMerge, kDrop };

  QWidget* make_tools();
  QWidget* make_side();
  QWidget* make_views();
  QPushButton* keyed_button(const QString& name, const QString& text, const QString& keys, const QString& tip,
                            const std::function<void()>& click);
  void use(Tool tool);
  void click(const Vec3& point);
  void finish_two_clicks(const Vec3& first, const Vec3& second);
  void select(std::vector<std::string> names);
  void follow_list();
  void rename();
  void drop(const std::vector<std::string>& names);
  void fit();
  void save(const std::filesystem::path& file);
  void refresh();
  void refresh_list();
  void refresh_texts();

  Segmenting segmenting_;
  TakeBones then_;
  LabelScene scene_;
  Tool tool_ = Tool::kSelect;
  bool is_fitted_ = false;
  OptionFields options_;
  std::vector<SliceView*> slices_;
  SolidsView* solids_ = new SolidsView(scene_);
  std::vector<QPushButton*> tools_;
  QLineEdit* seed_name_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
  QLabel* advice_ = label({}, "faint");
  QLabel* state_ = label({}, "faint");
  QLabel* warnings_ = label();
  QProgressBar* progress_ = new QProgressBar;
  PathField* file_ = new PathField("label_file", "Label maps (*.seg.nrrd)", false, PathQuestion::Kind::kSave);
  QTimer ticks_;
};

}  // namespace bonetrack::ui
