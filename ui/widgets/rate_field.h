#pragma once

#include "libtracker/workflows/open.h"
#include "ui/widgets/option_fields.h"

namespace bonetrack::ui {

/// A dialog's row for the frame rate. It shows no number until one is known, since a rate must never be
/// assumed.
class RateField {
 public:
  explicit RateField(std::optional<double> rate) : fields_(TrialSettings{.frame_rate = rate}) {}

  QWidget* add_to(FormDialog& dialog, const QString& if_empty = "Unknown") {
    return fields_.add_row(dialog, "--frame-rate", {"Frame rate (Hz)", {{"", if_empty}}});
  }
  [[nodiscard]] std::optional<double> value() const { return fields_.read<TrialSettings>().frame_rate; }

 private:
  OptionFields fields_;
};

}  // namespace bonetrack::ui
