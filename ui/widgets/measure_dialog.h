#pragma once

#include <array>
#include "libtracker/workflows/joint_choice.h"
#include "libtracker/workflows/result_output.h"
#include "ui/model/exchange.h"
#include "ui/model/lookup.h"
#include "ui/widgets/option_fields.h"
#include "ui/widgets/result_fields.h"

namespace bonetrack::ui {

/// A dialog that plots a workflow's result as its fields change, and saves it as a table or a figure.
class MeasureDialog : public FormDialog {
 protected:
  /// The names of its files end in `ending`, such as "_contact".
  MeasureDialog(QWidget* parent, Session& session, const QString& name, const QString& title,
                const std::string& ending, const QString& verb = {},
                const QString& table_filter = "Tables (*.csv)");

  struct Measured {
    Figure figure{};
    /// The content of a file of that name.
    std::function<std::string(const std::filesystem::path&, const FigureSettings&, const Job&)> format{};
    std::function<void()> then{};  ///< Called on the dialog's thread, once it is shown.
  };
  using Measure = std::function<Measured(const Loaded&, const NamedTrack&, RunFiles&, const Job&)>;

  template <class Result>
  static Measured measured(const Result& result, const Loaded& loaded, const Job& job) {
    if (job.stopped()) return {};
    return {figure_of(result, loaded, job),
            [result, loaded](const std::filesystem::path& file, const FigureSettings& settings,
                             const Job& own) { return format_result(file, result, loaded, settings, own); }};
  }

  /// Runs off the dialog's thread, on the document's current track. Only the last is shown.
  void start(const Measure& measure);
  void forget();
  /// Throws InputError unless a result is shown.
  void require_result() const;
  /// The warnings or the error of the last measurement.
  void show_remarks();
  /// Throws InputError while the document cannot be edited.
  void edit(const std::string& label, const std::function<void(Project&)>& change) const;

  [[nodiscard]] Session& session() const { return *session_; }
  [[nodiscard]] Document& document() const { return session_->document; }
  [[nodiscard]] Plot* plot() const { return plot_; }

 private:
  TableMaker maker(const FigureSettings& settings);

  Session* session_;
  Plot* plot_ = new Plot;
  Measured measured_;
  QString remarks_;
  RunFiles files_;  ///< Those that it was made from.
  Lookup lookup_;
};

/// A dialog's choice of a stored joint, or of any two bones.
class JointPicker {
 public:
  explicit JointPicker(const Document& document);

  /// Called with a stored joint when it is chosen, after its bones are.
  std::function<void(const NamedJoint&)> on_chosen;

  QComboBox* const stored = choice_box("joint", {});
  const std::array<QComboBox*, 2> boxes;

  [[nodiscard]] std::array<int, 2> bones() const {
    return {boxes[0]->currentIndex(), boxes[1]->currentIndex()};
  }
  /// Empty unless a stored joint is chosen.
  [[nodiscard]] std::string name() const { return stored->currentData().toString().toStdString(); }
  /// Lists the stored joints again, and chooses that one, or else the first.
  void refresh(const std::string& chosen = {});

 private:
  void take_chosen();

  const Document* document_;
};

}  // namespace bonetrack::ui
