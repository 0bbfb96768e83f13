#pragma once

#include "libtracker/workflows/options.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {

/// The window's words for an option.
struct Wording {
  QString label{};  ///< If it is empty, that of --max-gap is "Max gap".
  /// For its choices. The entry "" is for no value, where the option may have none.
  std::map<std::string, QString> choices{};
  QString filter{};  ///< Of a path, for the file dialog.
  bool or_folder = false;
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
  /// A check box, a list of choices, a path, or a line to type in.
  QWidget* make(const std::string& key, const Wording& wording = {});
  /// For a number that always has a value: a field that takes none outside the option's range.
  QWidget* make_number(const std::string& key);
  /// Gives the option's label and tooltip to a field that the caller makes and reads.
  QWidget* adopt(const std::string& key, QWidget* field, const Wording& wording = {}) const;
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
    QWidget* field = nullptr;
  };

  /// Makes `field` the one that is read for the option.
  QWidget* keep(const std::string& key, QWidget* field, const Wording& wording);
  void take_options(const OptionTable& table);
  [[nodiscard]] OptionValues values() const;

  std::map<std::string, Entry> entries_;
};

}  // namespace bonetrack::ui
