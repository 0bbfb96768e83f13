#include "ui/widgets/option_fields.h"

namespace bonetrack::ui {
namespace {

QString words_for(const Wording& wording, const std::string& value) {
  return wording.choices.contains(value) ? wording.choices.at(value) : qt(value);
}

QWidget* choice_field(const Option& option, const std::string& value, const Wording& wording) {
  QComboBox* box = choice_box({}, {});
  if (option.fallback.empty() && value.empty()) box->addItem(words_for(wording, ""), QString());
  for (const std::string& choice : option.choices) box->addItem(words_for(wording, choice), qt(choice));
  box->setCurrentIndex(std::max(box->findData(qt(value)), 0));
  return box;
}

std::string value_in(const QWidget* field, Kind kind) {
  if (const auto* check = qobject_cast<const QCheckBox*>(field)) return check->isChecked() ? "true" : "false";
  if (const auto* box = qobject_cast<const QComboBox*>(field))
    return box->currentData().toString().toStdString();
  QString text = static_cast<const QLineEdit*>(field)->text().trimmed();
  if (kind == Kind::kNumber) text.replace(',', '.');
  return text.toStdString();
}

}  // namespace

void OptionFields::take_options(const OptionTable& table) {
  for (const Option& declared : table.options()) {
    const OptionTable::Values given = table.values(declared.key());
    entries_[declared.key()] = {declared, given.empty() ? "" : given.back()};
  }
}

QWidget* OptionFields::make(const std::string& key, const Wording& wording) {
  Entry& entry = entries_.at(key);
  const std::string value = entry.initial.empty() ? entry.option.fallback : entry.initial;
  if (entry.option.kind == Kind::kFlag) {
    entry.field = check_box({}, wording.label, value == "true");
  } else if (!entry.option.choices.empty()) {
    entry.field = choice_field(entry.option, value, wording);
  } else {
    // A spin box would round the value, and cannot be empty.
    auto* line = new QLineEdit(qt(value));
    line->setPlaceholderText(words_for(wording, ""));
    entry.field = line;
  }
  entry.label = wording.label;
  entry.field->setObjectName(qt(key).mid(2).replace('-', '_'));
  entry.field->setAccessibleName(wording.label);
  return with_tip(entry.field, qt(entry.option.help));
}

QWidget* OptionFields::add_row(FormDialog& dialog, const std::string& key, const Wording& wording) {
  QWidget* field = make(key, wording);
  dialog.add_row(option(key).kind == Kind::kFlag ? QString() : wording.label, field);
  return field;
}

OptionValues OptionFields::values() const {
  OptionValues all;
  for (const auto& [key, entry] : entries_) {
    if (entry.field == nullptr || !entry.field->isEnabled()) continue;
    const std::string value = value_in(entry.field, entry.option.kind);
    if (value.empty() || (entry.initial.empty() && value == entry.option.fallback)) continue;
    Option labelled = entry.option;
    labelled.name = entry.label.toStdString();
    check_value(labelled, value);
    all[key] = {value};
  }
  return all;
}

}  // namespace bonetrack::ui
