// Smoothing and the comparison of two tracks.

#include <QHeaderView>
#include <QTreeWidget>

#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/workflows/result_output.h"
#include "ui/model/exchange.h"
#include "ui/model/results.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/rate_field.h"
#include "ui/widgets/result_fields.h"

namespace bonetrack::ui {
namespace {

double required_rate(const RateField& field) {
  if (const std::optional<double> rate = field.value()) return *rate;
  throw InputError("The images do not state their frame rate; type it.");
}

class RateDialog final : public FormDialog {
 public:
  RateDialog(QWidget* parent, Session& session, std::function<void()> then)
      : FormDialog(parent, "rate_dialog", "Frame Rate", "OK"), session_(&session), then_(std::move(then)) {
    add_row({}, paragraph("The images do not say how fast they were recorded."));
    rate_.add_to(*this)->setFocus();
  }

 private:
  void carry_out() override {
    set_frame_rate(session_->document, required_rate(rate_));
    then_();
  }

  Session* session_;
  std::function<void()> then_;
  RateField rate_{std::nullopt};
};

class SmoothDialog final : public FormDialog {
 public:
  SmoothDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "smooth_dialog", "Smooth", "Smooth"), session_(&session) {
    QWidget* rate = rate_.add_to(*this);
    QWidget* cutoff =
        fields_.add_row(*this, "--cutoff", {"Cutoff (Hz)", {{"", "Below half the frame rate"}}});
    filter_fields_ = {rate, cutoff, fields_.add_row(*this, "--order", {"Order"})};
    fields_.add_row(*this, "--max-gap", {"Longest gap (frames)"});
    fill_only_ = static_cast<QCheckBox*>(fields_.add_row(*this, "--fill-only", {"Only fill the gaps"}));
    add_row("What it removes from", bone_);
    add_row({}, plot_);
    add_row({}, label("All bones are smoothed into a new track. The raw one is kept.", "faint"));
    watch([this] { preview(); });
    (document_->frame_rate() ? cutoff : rate)->setFocus();
  }

 private:
  [[nodiscard]] std::optional<double> rate() const {
    return fill_only_->isChecked() ? std::nullopt : std::optional(required_rate(rate_));
  }

  void preview() {
    for (QWidget* field : filter_fields_) field->setEnabled(!fill_only_->isChecked());
    plot_->set_figure({});
    const auto settings = fields_.read<SmoothSettings>();
    if (!settings.cutoff_hz) return;
    const int bone = bone_->currentIndex();
    Warnings warnings;
    const Smoothed result = smoothed_track(*document_, {{bone}}, settings, rate(), warnings.job());
    show_problem(qt(warnings.text()));
    plot_->set_figure(figure_by_unit(six_differences(result.residuals, document_->source(bone).name),
                                     marks_of(document_->content().track(), {bone}).suspect));
  }

  void carry_out() override {
    const std::optional<double> frame_rate = rate();
    const auto settings = fields_.read<SmoothSettings>();
    if (!settings.cutoff_hz && !settings.fill_only)
      throw InputError("Type the cutoff, or only fill the gaps.");
    Warnings warnings;
    add_smoothed_track(*document_, settings, frame_rate, warnings.job());
    session_->warn(warnings);
  }

  Session* session_;
  Document* document_ = &session_->document;
  RateField rate_{document_->frame_rate()};
  OptionFields fields_{SmoothSettings{}};
  Widgets filter_fields_;
  QCheckBox* fill_only_ = nullptr;
  QComboBox* bone_ = bone_box("bone", *document_, document_->bone());
  Plot* plot_ = new Plot;
};

class CompareDialog final : public FormDialog {
 public:
  CompareDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "compare_dialog", "Compare Tracks", {}), document_(&session.document) {
    const Content& content = document_->content();
    QStringList names;
    for (const NamedTrack& track : content.project.tracks) names << qt(track.name);
    tracks_ = {choice_box("reference", names, content.compared),
               choice_box("other", names, content.current())};
    add_row("Track", tracks_[1]);
    add_row("Against", tracks_[0]);
    add_row("Bone", bone_);
    add_row("Limits", row({fields_.make("--limit-mm", {"The limit in mm"}), label("mm"),
                           fields_.make("--limit-degrees", {"The limit in degrees"}), label("degrees")}));
    summary_->setObjectName("summary");
    table_->setRootIsDecorated(false);
    table_->setHeaderLabels({"Difference", "Bias", "Precision", "Lower limit", "Upper limit"});
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    table_->setFixedHeight(7 * (fontMetrics().height() + 7));
    add_row({}, summary_);
    add_row({}, table_, "The limits of agreement are the bias less and plus 1.96 times the precision");
    add_row({}, plot_);
    add_button(table_button(*this, session, "_difference.csv", "Tables (*.csv)",
                            [this](const std::filesystem::path& file, const Job& job) {
                              if (differences_.empty()) throw InputError("There are no curves to save.");
                              files_of(*document_).claim_output(file);
                              document_->loaded().warn_of_playback_rate(job);
                              return format_csv(differences_, document_->frame_rate());
                            }));
    resize(700, 690);
    watch([this] { show_comparison(); });
  }

 private:
  void show_comparison() {
    plot_->set_figure({});
    differences_.clear();
    table_->clear();
    summary_->clear();
    const int bone = bone_->currentIndex();
    const Loaded loaded = document_->loaded();
    const auto settings = fields_.read<CompareSettings>();
    Warnings warnings;
    const Compared compared =
        compare(loaded, loaded.project.tracks.at(tracks_[0]->currentIndex()),
                loaded.project.tracks.at(tracks_[1]->currentIndex()), {{bone}}, settings, warnings.job());
    const Comparison& result = compared.bones.front().second;
    differences_ = six_differences(compared.differences, document_->source(bone).name);
    plot_->set_figure(figure_by_unit(differences_));
    const auto number = [](double value) { return std::isnan(value) ? "–" : QString::number(value, 'f', 3); };
    for (const Agreement& row : result.agreements)
      new QTreeWidgetItem(table_, {qt(row.heading).replace('_', " in "), number(row.bias),
                                   number(row.precision), number(row.lower_limit), number(row.upper_limit)});
    summary_->setText(QString("%1% of %2 frames are within %3 mm and %4°. The worst differ by %5 mm and %6°.")
                          .arg(QString::number(100 * result.share_within, 'f', 1),
                               QString::number(result.frames), QString::number(settings.limits.mm),
                               QString::number(settings.limits.degrees), number(result.worst.mm),
                               number(result.worst.degrees)));
    if (!result.mismatch.empty()) warnings.all.push_back(result.mismatch);
    show_problem(qt(warnings.text()));
  }

  Document* document_;
  OptionFields fields_{CompareSettings{}};
  std::array<QComboBox*, 2> tracks_{};
  QComboBox* bone_ = bone_box("bone", *document_, document_->bone());
  QLabel* summary_ = label({}, "heading");
  QTreeWidget* table_ = new QTreeWidget;
  Curves differences_;
  Plot* plot_ = new Plot;
};

}  // namespace

void with_frame_rate(QWidget* parent, Session& session, const std::function<void()>& then) {
  session.document.frame_rate() ? then() : (new RateDialog(parent, session, then))->open();
}

void show_smooth_dialog(QWidget* parent, Session& session) {
  require_poses(session.document);
  (new SmoothDialog(parent, session))->open();
}

void show_compare_dialog(QWidget* parent, Session& session) {
  if (session.document.content().compared < 0)
    throw InputError("There is only one track; add another with File > Import Track.");
  (new CompareDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
