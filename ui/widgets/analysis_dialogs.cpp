// Smoothing, joint motion and the comparison of two tracks.

#include <QHeaderView>
#include <QTreeWidget>

#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/view_loader.h"
#include "ui/model/exchange.h"
#include "ui/model/lookup.h"
#include "ui/model/results.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/trial_files.h"

namespace bonetrack::ui {
namespace {

QComboBox* bone_box(const QString& name, const Document& document, int current) {
  QStringList names;
  for (int bone = 0; bone < document.bone_count(); ++bone) names << qt(document.source(bone).name);
  return choice_box(name, names, current);
}

/// It shows no number until the user has typed one, since a rate must never be assumed.
QDoubleSpinBox* rate_box(const Document& document) {
  QDoubleSpinBox* box = number_box("rate", {0, 1e6, 2}, document.frame_rate().value_or(0));
  box->setSpecialValueText("Unknown");
  return box;
}

/// Until the user has stated a rate.
void warn_of_playback_rate(Session& session) {
  if (session.document.project().frame_rate) return;
  bonetrack::warn_of_playback_rate(session.document.trial().views,
                                   {.on_warning = [&](const std::string& text) {
                                     session.say({Notice::Level::kWarning, as_sentence(text)});
                                   }});
}

double rate_in(const QDoubleSpinBox* box) {
  if (box->value() > 0) return box->value();
  throw InputError("The images do not say how many frames a second were recorded; type the frame rate.");
}

/// The shifts and the turns, without their sizes.
Curves six_differences(const Track& first, const Track& second, const Vec3& centre) {
  Curves curves = difference_curves(first, second, centre);
  curves.resize(6);
  return curves;
}

QPushButton* table_button(FormDialog* dialog, Session& session, const Plot* plot, const std::string& ending) {
  return button("save_table", "Save Table…", [dialog, &session, plot, ending] {
    ask_path(
        dialog,
        {PathQuestion::Kind::kSave, "Save Table", "Tables (*.csv)", beside_trial(session.document, ending)},
        [dialog, &session, plot](const std::filesystem::path& file) {
          dialog->attempt([&] {
            if (plot->curves().empty()) throw InputError("There are no curves to save.");
            write_file(file, format_csv(plot->curves(), session.document.frame_rate()));
            session.hint("Wrote " + utf8_from_path(file.filename()));
            warn_of_playback_rate(session);
          });
        });
  });
}

class RateDialog final : public FormDialog {
 public:
  RateDialog(QWidget* parent, Session& session, std::function<void()> then)
      : FormDialog(parent, "rate_dialog", "Frame Rate", "OK"), session_(&session), then_(std::move(then)) {
    add_row({}, paragraph("The images do not say how fast they were recorded."));
    add_row("Frames a second", rate_);
    rate_->setFocus();
    rate_->selectAll();
  }

 private:
  void carry_out() override {
    set_frame_rate(session_->document, rate_in(rate_));
    then_();
  }

  Session* session_;
  std::function<void()> then_;
  QDoubleSpinBox* rate_ = rate_box(session_->document);
};

class SmoothDialog final : public FormDialog {
 public:
  SmoothDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "smooth_dialog", "Smooth", "Smooth"), document_(&session.document) {
    add_row("Frames a second", rate_, "At which the video was recorded");
    add_row("Cutoff", cutoff_, "Faster motion than this is removed; it must be below half the frame rate");
    add_row("Order", order_, "Of the Butterworth filter, which runs forwards and then backwards");
    add_row("Fill gaps up to", gap_, "A longer gap splits the track");
    add_row("What it removes from", bone_);
    add_row({}, plot_);
    add_row({}, label("All bones are smoothed into a new track. The raw one is kept.", "faint"));
    watch([this] {
      plot_->set_curves({});
      const Track& raw = document_->track(bone_->currentIndex()).poses();
      const Vec3& centre = document_->trial().bones[bone_->currentIndex()].centre;
      plot_->set_curves(six_differences(smoothed(raw, centre, options()), raw, centre));
    });
    rate_->value() > 0 ? cutoff_->setFocus() : rate_->setFocus();
    rate_->selectAll();
  }

 private:
  [[nodiscard]] SmoothOptions options() const {
    return {rate_in(rate_), cutoff_->value(), whole(order_), whole(gap_)};
  }
  void carry_out() override { add_smoothed_track(*document_, options()); }

  Document* document_;
  QDoubleSpinBox* rate_ = rate_box(*document_);
  QDoubleSpinBox* cutoff_ =
      number_box("cutoff", {0.1, 1e5, 1, " Hz"}, rate_->value() > 0 ? rate_->value() / 10 : 10);
  QDoubleSpinBox* order_ = number_box("order", {1, kGreatestFilterOrder}, SmoothOptions().order);
  QDoubleSpinBox* gap_ = number_box("gap", {0, 1000, 0, " frames"}, SmoothOptions().longest_gap);
  QComboBox* bone_ = bone_box("bone", *document_, document_->bone());
  Plot* plot_ = new Plot;
};

class JointDialog final : public FormDialog {
 public:
  JointDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "joint_dialog", "Joint Motion", {}),
        document_(&session.document),
        lookup_(session) {
    for (int side = 0; side < 2; ++side) {
      const QString name = side == 0 ? "proximal" : "distal";
      bones_[side] = bone_box(name, *document_, side == 0 ? 0 : std::max(document_->bone(), 1));
      axes_[side] = choice_box(name + "_axes", {"Axes of inertia", "Axes of the pivot", "Axes from a file"});
      files_[side] = new PathField(
          name + "_file", "Landmarks and matrices (*.csv *.txt *.tsv *.fcsv *.mrk.json);;All files (*)");
      with_tip(files_[side], "A 4 × 4 matrix, or three landmarks");
      add_row(side == 0 ? "Proximal" : "Distal",
              row({bones_[side], with_tip(axes_[side], "The bone's anatomical frame"), files_[side]}));
    }
    neutral_->setSpecialValueText("None");
    add_row("Show", row({quantity_, with_tip(convention_, "The order of the turns")}));
    add_row("Neutral frame", row({with_tip(neutral_, "All angles and shifts are 0 in this frame"),
                                  with_tip(mirror_, "For the limb of the other side")}));
    add_row({}, plot_);
    add_button(table_button(this, session, plot_, "_joint.csv"));
    resize(760, 620);
    watch([this] { compute(); });
  }

 private:
  void compute() {
    JointRequest request{.quantity = static_cast<JointRequest::Quantity>(quantity_->currentIndex())};
    for (int side = 0; side < 2; ++side) {
      request.bones[side] = bones_[side]->currentIndex();
      request.anatomy[side] = {static_cast<Anatomy::Source>(axes_[side]->currentIndex()),
                               files_[side]->path()};
      files_[side]->setVisible(request.anatomy[side].source == Anatomy::Source::kFile);
    }
    convention_->setEnabled(request.quantity == JointRequest::Quantity::kAngles);
    request.options.grood_suntay = convention_->currentIndex() == convention_->count() - 1;
    if (!request.options.grood_suntay)
      request.options.order = parse_axis_order(convention_->currentText().right(3).toStdString());
    if (mirror_->currentIndex() > 0) request.options.mirror_axis = mirror_->currentIndex() - 1;
    if (whole(neutral_) >= 0) request.neutral_frame = whole(neutral_);
    plot_->set_curves({});
    lookup_.start([this, request, trial = document_->trial(), tracks = document_->tracks()](const Job& job) {
      Curves curves;
      const std::string failure = failure_of([&] { curves = curves_of_joint(trial, tracks, request, job); });
      return [this, curves, failure] {
        plot_->set_curves(curves);
        show_problem(qt(failure));
      };
    });
  }

  Document* document_;
  std::array<QComboBox*, 2> bones_{};
  std::array<QComboBox*, 2> axes_{};
  std::array<PathField*, 2> files_{};
  QComboBox* quantity_ =
      choice_box("quantity", {"Angles and shifts", "Helical axis", "Least distance between the surfaces"});
  QComboBox* convention_ = choice_box("convention", {"Cardan xyz", "Cardan xzy", "Cardan yxz", "Cardan yzx",
                                                     "Cardan zxy", "Cardan zyx", "Grood-Suntay"});
  QDoubleSpinBox* neutral_ = number_box("neutral", {-1, document_->frame_count() - 1.0}, -1);
  QComboBox* mirror_ = choice_box("mirror", {"Not mirrored", "Mirror x", "Mirror y", "Mirror z"});
  Plot* plot_ = new Plot;
  Lookup lookup_;
};

class CompareDialog final : public FormDialog {
 public:
  CompareDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "compare_dialog", "Compare Tracks", {}), document_(&session.document) {
    QStringList names;
    for (const NamedTrack& set : document_->content().sets) names << qt(set.name);
    sets_ = {choice_box("reference", names, document_->content().compared),
             choice_box("other", names, document_->content().current)};
    add_row("Track", sets_[1]);
    add_row("Against", sets_[0]);
    add_row("Bone", bone_);
    summary_->setObjectName("summary");
    table_->setRootIsDecorated(false);
    table_->setHeaderLabels({"Difference", "Bias", "Precision", "Lower limit", "Upper limit"});
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    table_->setFixedHeight(7 * (fontMetrics().height() + 7));
    add_row({}, summary_);
    add_row({}, table_, "The limits of agreement are the bias less and plus 1.96 times the precision");
    add_row({}, plot_);
    add_button(table_button(this, session, plot_, "_difference.csv"));
    resize(700, 660);
    watch([this] { compare(); });
  }

 private:
  void compare() {
    const int bone = bone_->currentIndex();
    const auto track = [&](int side) -> const Track& {
      return document_->content().sets.at(sets_[side]->currentIndex()).bone(bone).poses();
    };
    const Vec3& centre = document_->trial().bones[bone].centre;
    const Comparison result = compare_tracks(track(0), track(1), centre);
    plot_->set_curves(six_differences(track(0), track(1), centre));
    const auto number = [](double value) { return std::isnan(value) ? "–" : QString::number(value, 'f', 3); };
    table_->clear();
    for (const Agreement& row : result.agreements)
      new QTreeWidgetItem(table_, {qt(row.heading).replace('_', " in "), number(row.bias),
                                   number(row.precision), number(row.lower_limit), number(row.upper_limit)});
    summary_->setText(
        result.frames == 0
            ? "No frame has a pose in both tracks."
            : QString("%1% of %2 frames are within 1 mm and 2°. The worst differ by %3 mm and %4°.")
                  .arg(QString::number(100 * result.share_within, 'f', 1), QString::number(result.frames),
                       number(result.worst.mm), number(result.worst.degrees)));
    show_problem(qt(as_sentence(result.mismatch)));
  }

  Document* document_;
  std::array<QComboBox*, 2> sets_{};
  QComboBox* bone_ = bone_box("bone", *document_, document_->bone());
  QLabel* summary_ = label({}, "heading");
  QTreeWidget* table_ = new QTreeWidget;
  Plot* plot_ = new Plot;
};

}  // namespace

void with_frame_rate(QWidget* parent, Session& session, const std::function<void()>& then) {
  warn_of_playback_rate(session);
  session.document.frame_rate() ? then() : (new RateDialog(parent, session, then))->open();
}

void show_smooth_dialog(QWidget* parent, Session& session) {
  tracks_to_export(session.document);
  warn_of_playback_rate(session);
  (new SmoothDialog(parent, session))->open();
}

void show_joint_dialog(QWidget* parent, Session& session) {
  if (session.document.bone_count() < 2) throw InputError("A joint needs two bones.");
  (new JointDialog(parent, session))->open();
}

void show_compare_dialog(QWidget* parent, Session& session) {
  if (session.document.content().compared < 0)
    throw InputError("There is only one track; add another with File > Import Track.");
  (new CompareDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
