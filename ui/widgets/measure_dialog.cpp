#include "ui/widgets/measure_dialog.h"

#include "libtracker/base/error.h"

namespace bonetrack::ui {
namespace {

class FigureDialog final : public FormDialog {
 public:
  FigureDialog(QWidget* parent, std::function<void(const FigureSettings&)> then)
      : FormDialog(parent, "figure_dialog", "Save Figure", "Save…"), then_(std::move(then)) {
    fields_.add_row(*this, "--title", {"Title", {{"", "None"}}});
    fields_.add_row(*this, "--width-mm", {"Width (mm)"});
    fields_.add_row(*this, "--height-mm", {"Height (mm)", {{"", "As the panels need"}}});
    fields_.add_row(*this, "--dpi", {"Resolution of a PNG (dpi)"});
    add_row({}, label("End the file's name in .svg, .pdf or .png.", "faint"));
  }

 private:
  void carry_out() override { then_(fields_.read<FigureSettings>()); }

  OptionFields fields_{FigureSettings{}};
  std::function<void(const FigureSettings&)> then_;
};

}  // namespace

MeasureDialog::MeasureDialog(QWidget* parent, Session& session, const QString& name, const QString& title,
                             const std::string& ending, const QString& verb, const QString& table_filter)
    : FormDialog(parent, name, title, verb), session_(&session), lookup_(session) {
  const auto save = [this, ending](const FigureSettings& settings) {
    const TableMaker make = [make_any = maker(settings)](const std::filesystem::path& file, const Job& job) {
      if (!is_figure_name(file)) throw InputError(file, "a figure's name ends in .svg, .pdf or .png");
      return make_any(file, job);
    };
    // Once the dialog of its settings has closed.
    poster_for(this)([=, this] {
      ask_to_save(*this, *session_, "Save Figure", ending + ".svg", "Figures (*.svg *.pdf *.png)", make);
    });
  };
  add_button(button("save_figure", "Save Figure…", [this, save] { (new FigureDialog(this, save))->open(); }));
  add_button(table_button(*this, session, ending + ".csv", table_filter, maker({})));
}

TableMaker MeasureDialog::maker(const FigureSettings& settings) {
  return [this, settings](const std::filesystem::path& file, const Job& job) {
    require_result();
    RunFiles files = files_;
    claim_result(file, files);
    return measured_.format(file, settings, job);
  };
}

void MeasureDialog::forget() {
  lookup_.cancel();
  measured_ = {};
  remarks_.clear();
  findChild<QLabel*>("problem")->setToolTip({});
  plot_->set_figure({});
}

void MeasureDialog::start(const Measure& measure) {
  forget();
  plot_->set_figure({.title = "Measuring…"});
  lookup_.start(
      [this, measure, loaded = document().loaded(), inputs = files_of(document())](const Job& lookup) {
        Measured result;
        RunFiles files = inputs;
        Warnings warnings;
        const std::string failure = failure_of([&] {
          result = measure(loaded, find_track(loaded.project, ""), files,
                           {.on_warning = warnings.job().on_warning, .stop = lookup.stop});
        });
        return [this, result, files, text = failure.empty() ? warnings.text() : failure] {
          measured_ = result;
          files_ = files;
          plot_->set_figure(result.figure);
          remarks_ = qt(text);
          show_remarks();
          if (result.then) result.then();
        };
      });
}

void MeasureDialog::show_remarks() {
  constexpr int kMostShown = 4;
  const QStringList lines = remarks_.split('\n');
  if (lines.size() <= kMostShown) return show_problem(remarks_);
  show_problem(lines.mid(0, kMostShown - 1).join('\n') +
               QString("\nPoint here for %1 more warnings.").arg(lines.size() - kMostShown + 1));
  findChild<QLabel*>("problem")->setToolTip(plain_tip(remarks_));
}

void MeasureDialog::require_result() const {
  if (!measured_.format) throw InputError("There are no curves yet.");
}

void MeasureDialog::edit(const std::string& label, const std::function<void(Project&)>& change) const {
  if (document().is_tracking()) throw InputError("Wait until the tracking has ended.");
  document().edit(label, kSetup, [&](Content& content) { change(content.project); });
}

JointPicker::JointPicker(const Document& document)
    : boxes{bone_box("proximal", document, 0), bone_box("distal", document, std::max(document.bone(), 1))},
      document_(&document) {
  with_tip(stored, "A joint that is stored with the bones");
  with_tip(boxes[0], "The bone that is held still");
  with_tip(boxes[1], "The bone that moves");
  QObject::connect(stored, &QComboBox::currentIndexChanged, stored, [this] { take_chosen(); });
  for (QComboBox* box : boxes) {
    QObject::connect(box, &QComboBox::activated, stored, [this] {
      if (!name().empty() && find_joint(document_->content().project.bones, name()).bones != bones())
        stored->setCurrentIndex(stored->count() - 1);
    });
  }
}

void JointPicker::refresh(const std::string& chosen) {
  {
    const QSignalBlocker quiet(stored);
    stored->clear();
    for (const NamedJoint& joint : joints_of(document_->content().project.bones))
      stored->addItem(qt(joint.name), qt(joint.name));
    stored->addItem("Two bones");
    stored->setCurrentIndex(chosen.empty() ? 0 : stored->findData(qt(chosen)));
  }
  take_chosen();
}

void JointPicker::take_chosen() {
  if (name().empty()) return;
  const NamedJoint joint = find_joint(document_->content().project.bones, name());
  for (int end = 0; end < 2; ++end) boxes[end]->setCurrentIndex(joint.bones[end]);
  if (on_chosen) on_chosen(joint);
}

}  // namespace bonetrack::ui
