#pragma once

#include "libtracker/workflows/options.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {

/// The window's words for an option.
struct Wording {
  QString label{};
  /// For its choices. The entry "" is for no value, where the option may have none.
  std::map<std::string, QString> choices{};
};

/// Fields for a workflow's options, which give each its default, its range or choices, and its tooltip. A
/// field's object is named after its option, as "max_gap" is after --max-gap.
class OptionFields {
 public:
  /// The fields start with the values of `settings`.
  template <class Settings>
  explicit OptionFields(Settings settings) {
    take_options(table_of(settings));
  }

  [[nodiscard]] const Option& option(const std::string& key) const { return entries_.at(key).option; }
  /// A check box, a list of choices, or a line to type in.
  QWidget* make(const std::string& key, const Wording& wording);
  /// Makes it in a row of its own.
  QWidget* add_row(FormDialog& dialog, const std::string& key, const Wording& wording);

  /// `settings`, changed as the fields say that are not disabled. An option that had no value keeps none
  /// while its field shows the default, like a flag that is left out. Throws InputError, naming the field.
  template <class Settings>
  [[nodiscard]] Settings read(Settings settings = {}) const {
    return settings_from(values(), std::move(settings));
  }

 private:
  struct Entry {
    Option option{};
    std::string initial{};
    QString label{};
    QWidget* field = nullptr;
  };

  void take_options(const OptionTable& table);
  [[nodiscard]] OptionValues values() const;

  std::map<std::string, Entry> entries_;
};

}  // namespace bonetrack::ui
