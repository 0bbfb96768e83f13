#include <QListWidget>

#include "gpu/backends.h"
#include "libtracker/base/error.h"
#include "ui/model/lookup.h"
#include "ui/model/previews.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/preferences.h"

namespace bonetrack::ui {
namespace {

struct DeviceRow {
  gpu::DeviceChoice choice{};
  QString title{};
  QString details{};
  bool is_usable = true;
};

QString details_of(const gpu::DeviceInfo& info) {
  if (!info.problem.empty()) return qt(as_sentence(info.problem));
  QString text =
      QString("%1\n%3: %2")
          .arg(qt(info.driver), QString::number(info.compute_units), info.is_gpu ? "Compute units" : "Cores");
  if (info.memory_bytes > 0)
    text += QString(". Memory: %1 GiB").arg(static_cast<double>(info.memory_bytes) / (1U << 30U), 0, 'f', 1);
  return text;
}

std::vector<DeviceRow> device_rows() {
  std::vector<DeviceRow> rows{
      {{}, "Automatic", "The fastest that works: CUDA, then an OpenCL graphics card, then the CPU."}};
  for (const gpu::Backend backend : {gpu::Backend::kCuda, gpu::Backend::kOpenCl, gpu::Backend::kCpu}) {
    gpu::BackendStatus status;
    const std::string failure = failure_of([&] { status = gpu::survey(backend); });
    if (status.devices.empty())
      rows.push_back({{backend},
                      qt(backend_title(backend)) + ": not available",
                      qt(as_sentence(failure + status.absence)),
                      false});
    for (const gpu::DeviceInfo& info : status.devices)
      rows.push_back({{backend, info.index}, qt(device_title(info)), details_of(info), info.problem.empty()});
  }
  return rows;
}

class SettingsDialog final : public FormDialog {
 public:
  SettingsDialog(QWidget* parent, Session& session, std::function<void()> on_saved)
      : FormDialog(parent, "settings_dialog", "Settings", "OK"),
        session_(&session),
        on_saved_(std::move(on_saved)),
        lookup_(session) {
    setMinimumWidth(540);
    list_->setObjectName("devices");
    list_->setFixedHeight(5 * (fontMetrics().height() + 8));
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    details_->setObjectName("details");
    details_->setAlignment(Qt::AlignTop);
    details_->setMinimumHeight(4 * fontMetrics().lineSpacing());
    timing_->setObjectName("timing");
    time_->setEnabled(false);
    add_row("Device",
            column({list_, details_,
                    row({with_tip(time_, "Draws DRRs on it for half a second"), timing_, nullptr})}));
    add_row("Theme", theme_);
    add_row("Scripts", row({serve_, port_, nullptr}),
            "For PyAutoscoper and MATLAB. Only your own programs on this computer can connect.");
    connect(list_, &QListWidget::currentRowChanged, this, [this](int index) {
      if (index < 0) return;
      details_->setText(rows_[index].details);
      timing_->clear();
      time_->setEnabled(rows_[index].is_usable);
    });
    lookup_.start([this](const Job&) { return [this, rows = device_rows()] { show_devices(rows); }; });
  }

 private:
  void show_devices(const std::vector<DeviceRow>& rows) {
    rows_ = rows;
    const gpu::DeviceChoice& now = session_->device_choice();
    int current = 0;
    for (const DeviceRow& device : rows) {
      if (device.choice.backend == now.backend && device.choice.index.value_or(0) == now.index.value_or(0))
        current = list_->count();
      auto* item = new QListWidgetItem(device.title, list_);
      if (!device.is_usable) item->setForeground(theme().faint);
    }
    list_->setCurrentRow(current);
  }

  void time_device() {
    timing_->setText("Timing…");
    lookup_.start([this, index = list_->currentRow(), choice = rows_[list_->currentRow()].choice,
                   open = session_->open_device](const Job&) {
      QString result;
      const std::string failure = failure_of([&] {
        DeviceSlot slot(open);
        result = QString("%1 DRRs per second").arg(drrs_per_second(slot.get(choice)), 0, 'f', 0);
      });
      return [this, index, result, failure] {
        if (index == list_->currentRow()) timing_->setText(result);
        show_problem(qt(failure));
      };
    });
  }

  void carry_out() override {
    const DeviceRow device =
        rows_.empty() ? DeviceRow{session_->device_choice()} : rows_.at(list_->currentRow());
    if (!device.is_usable) throw InputError("That device cannot be used; choose another.");
    store_preferences({device.choice, theme_->currentIndex() == 0, serve_->isChecked(), whole(port_)});
    on_saved_();
  }

  Session* session_;
  std::function<void()> on_saved_;
  Preferences before_ = load_preferences();
  std::vector<DeviceRow> rows_;
  QListWidget* list_ = new QListWidget;
  QLabel* details_ = paragraph("Looking for devices…", "faint");
  QPushButton* time_ = button("time", "Time It", [this] { time_device(); });
  QLabel* timing_ = label();
  QComboBox* theme_ = choice_box("theme", {"Dark", "Light"}, before_.dark ? 0 : 1);
  QCheckBox* serve_ = check_box("serve", "Serve the socket protocol on port", before_.serves_scripts);
  QDoubleSpinBox* port_ = number_box("port", {0, 65535}, before_.port);
  Lookup lookup_;
};

}  // namespace

void show_settings_dialog(QWidget* parent, Session& session, const std::function<void()>& on_saved) {
  (new SettingsDialog(parent, session, on_saved))->open();
}

}  // namespace bonetrack::ui
