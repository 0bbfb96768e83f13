#pragma once

// One camera or one bone in the trial dialog: its fields beside a preview.

#include <QTimer>

#include "ui/model/lookup.h"
#include "ui/model/previews.h"
#include "ui/widgets/option_fields.h"

namespace bonetrack::ui {

class SourceCard : public QWidget {
 public:
  explicit SourceCard(Session& session);

  /// Called when the title or the status has changed.
  std::function<void()> on_change;

  [[nodiscard]] bool is_checked() const { return is_checked_; }
  [[nodiscard]] QString problem() const { return problem_; }

 protected:
  /// Under the label that the first has from its option. A null one is a stretch.
  QWidget* add_row(const Widgets& parts);
  /// To be called once the fields are in `fields`. A card that `waits` reads nothing until it is shown.
  void start_checking(bool waits = false);
  void showEvent(QShowEvent* event) override;
  /// What makes the preview, off the window's thread.
  [[nodiscard]] virtual std::function<Preview()> previewer() = 0;
  /// For fields whose choices come from the file.
  virtual void offer(const Preview& /*preview*/) {}

  QFormLayout* fields = new QFormLayout;

 private:
  void check();
  void show_preview(const Preview& preview);

  QLabel* picture_ = label({}, "preview");
  QLabel* status_ = paragraph();
  bool is_checked_ = false;
  bool is_waiting_ = false;
  QString problem_;
  QTimer pause_;
  Lookup lookup_;
};

class CameraCard final : public SourceCard {
 public:
  CameraCard(Session& session, const CameraSource& source);

  [[nodiscard]] CameraSource source() const;

 private:
  [[nodiscard]] std::function<Preview()> previewer() override;

  CameraSource kept_;  ///< For what has no field.
  OptionFields options_;
};

class BoneCard final : public SourceCard {
 public:
  BoneCard(Session& session, const BoneSource& source);

  [[nodiscard]] BoneSource source() const;

 private:
  [[nodiscard]] std::function<Preview()> previewer() override;
  void offer(const Preview& preview) override;

  BoneSource source_;
  OptionFields options_;
  PathField* file_ = nullptr;
  std::array<QDoubleSpinBox*, 3> sizes_{};
  std::array<QCheckBox*, 3> flips_{};
  Widgets tiff_rows_;
  QComboBox* series_ = choice_box("series", {});
  QWidget* mesh_unit_ = nullptr;
  QWidget* background_ = nullptr;
  QCheckBox* legacy_ = nullptr;
  std::filesystem::path listed_file_;  ///< The one whose series are in `series_`.
};

inline constexpr const char* kScanFilter =
    "Scans (*.nrrd *.nhdr *.nii *.nii.gz *.mha *.mhd *.dcm);;All files (*)";

}  // namespace bonetrack::ui
