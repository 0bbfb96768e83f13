#include <QHeaderView>
#include <QTreeWidget>

#include "libtracker/base/error.h"
#include "libtracker/workflows/events.h"
#include "libtracker/workflows/signals.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/measure_dialog.h"

namespace bonetrack::ui {
namespace {

/// Over the trial's frames, as the list is, with the threshold and the events.
Figure figure_of_signal(const Signal& signal, std::optional<double> threshold, const Events& events,
                        int frames) {
  Series series{signal.curve.name, {}, signal.curve.values};
  for (int sample = 0; sample < std::ssize(series.y); ++sample) series.x.push_back(signal.frame_of(sample));
  Figure figure{.x_label = "Frame", .x_range = {-0.5, frames - 0.5}, .x_is_whole = true};
  figure.panels.push_back(
      {signal.curve.name + (signal.curve.unit.empty() ? "" : " (" + unit_symbol(signal.curve.unit) + ")"),
       {series},
       stretches_of(signal.suspect, Stretch::Kind::kSuspect)});
  std::vector<double> missing;
  for (const double value : series.y) missing.push_back(std::isnan(value) ? 1 : 0);
  std::ranges::copy(
      stretches_of(missing, Stretch::Kind::kMissing, signal.first_frame, signal.frames_per_sample),
      std::back_inserter(figure.panels[0].stretches));
  if (signal.suspect.empty()) figure.stretch_labels[1] = "No value";
  if (threshold)
    figure.panels[0].series.push_back({"Threshold", {0, frames - 1.0}, {*threshold, *threshold}});
  for (const auto& [name, moments] : events) {
    for (const double frame : moments) figure.moments.push_back({name, frame});
  }
  std::ranges::sort(figure.moments, {}, &Moment::x);
  return figure;
}

class EventsDialog final : public MeasureDialog {
 public:
  EventsDialog(QWidget* parent, Session& session)
      : MeasureDialog(parent, session, "events_dialog", "Events", "_events") {
    name_->setEditable(true);
    for (const auto& event : document().events()) name_->addItem(qt(event.first));
    const Events& own = document().content().project.events;
    const auto first = std::ranges::find_if(own, [](const auto& event) { return !event.second.empty(); });
    name_->setEditText(first == own.end() ? "foot strike" : qt(first->first));
    add_row("Event", name_, "The name of the events that are added or detected");
    const auto action = [this](const char* name, const char* text, void (EventsDialog::*call)()) {
      return button(name, text, [this, call] { attempt([&] { (this->*call)(); }); });
    };
    add_row("By hand",
            row({label("At frame"), frame_, action("add_event", "Add", &EventsDialog::add), nullptr}));
    Loaded bare = document().loaded();
    bare.project.motion_capture.reset();
    for (const std::string& name : TrialSignals(bare, {}, 0, {}).names()) signal_->addItem(qt(name));
    if (const auto capture = document().motion_capture()) {
      for (const Signal* signal : signals_in(*capture)) signal_->addItem(qt(signal->curve.name));
    }
    add_row("From a signal",
            row({fields_.adopt("--signal", signal_),
                 fields_.make("--direction",
                              {"Direction", {{"rising", "rises through"}, {"falling", "falls through"}}}),
                 fields_.make("--threshold", {"Threshold", {{"", "Threshold"}}}), label("Least frames apart"),
                 fields_.make("--min-interval", {"Least frames apart"}),
                 action("detect", "Detect", &EventsDialog::detect)}));
    list_->setObjectName("event_list");
    list_->setRootIsDecorated(false);
    list_->setHeaderLabels({"Event", "Frame"});
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->setColumnWidth(1, 70);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    QWidget* side = column({list_, action("delete_events", "Delete the Selected", &EventsDialog::remove)});
    side->setFixedWidth(260);
    add_row({}, row({side, plot()}));
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
      if (item != nullptr) document().set_frame(qRound(item->data(1, Qt::UserRole).toDouble()));
    });
    resize(920, 540);
    watch([this] { show_events(); });
  }

 private:
  [[nodiscard]] std::string name() const {
    if (name_->currentText().trimmed().isEmpty()) throw InputError("Type the event's name.");
    return name_->currentText().trimmed().toStdString();
  }

  /// Stores the frames of each name that differs from what the trial has.
  void store(const std::string& label, const Events& changed) {
    const Events before = document().events();
    const auto capture = document().motion_capture();
    edit(label, [&](Project& project) {
      for (auto [event, frames] : changed) {
        std::ranges::sort(frames);
        frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
        if (before.contains(event) && before.at(event) == frames) continue;
        project.events[event] = frames;
        if (frames.empty() && !(capture && capture->events.contains(event))) project.events.erase(event);
      }
    });
    show_events();
  }

  void add() {
    frame_->interpretText();
    Events events = document().events();
    events[name()].push_back(frame_->value());
    store("Add Event", events);
  }

  void remove() {
    if (list_->selectedItems().isEmpty()) throw InputError("Select the events in the list first.");
    Events events = document().events();
    for (const QTreeWidgetItem* item : list_->selectedItems())
      std::erase(events[item->text(0).toStdString()], item->data(1, Qt::UserRole).toDouble());
    store("Delete Events", events);
  }

  void detect() {
    const auto settings = fields_.read<EventSettings>();
    if (!settings.threshold) throw InputError("Type the threshold.");
    if (!shown_ || qt(shown_->curve.name) != signal_->currentText())
      throw InputError("The signal is not measured yet.");
    Warnings warnings;
    store("Detect Events", {{name(), detected_frames(*shown_, settings, warnings.job())}});
    session().warn(warnings);
  }

  void show_events() {
    const Events events = document().events();
    list_->clear();
    for (const auto& [frame, event] : in_order_of_time(events))
      (new QTreeWidgetItem(list_, {qt(event), QString::number(frame, 'f', 2)}))
          ->setData(1, Qt::UserRole, frame);
    const auto settings = fields_.read<EventSettings>();
    start([this, events, settings, wanted = signal_->currentText().toStdString(), known = shown_,
           frames = document().frame_count()](const Loaded& loaded, const NamedTrack& track, RunFiles&,
                                              const Job& job) {
      const std::optional<Signal> signal =
          known && known->curve.name == wanted
              ? known
              : TrialSignals(loaded, track, settings.contact_threshold_mm, job).find(wanted);
      const Figure figure = figure_of_signal(signal.value_or(Signal{}), settings.threshold, events, frames);
      const auto format = [figure, events, rate = loaded.frame_rate()](
                              const std::filesystem::path& file, const FigureSettings& look, const Job&) {
        return is_figure_name(file) ? format_figure(file, figure, look) : format_events(events, rate);
      };
      return Measured{figure, format, [this, signal] { shown_ = signal; }};
    });
  }

  OptionFields fields_{EventSettings{}};
  QComboBox* name_ = choice_box("event_name", {});
  QDoubleSpinBox* frame_ = number_box("event_frame", {-1e6, 1e6, 2}, document().frame());
  QComboBox* signal_ = choice_box("signal", {});
  QTreeWidget* list_ = new QTreeWidget;
  std::optional<Signal> shown_;
};

}  // namespace

void show_events_dialog(QWidget* parent, Session& session) {
  (new EventsDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
