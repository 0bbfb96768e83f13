#include "ui/widgets/option_fields.h"

#include "libtracker/platform/paths.h"

namespace bonetrack::ui {
namespace {

QString words_for(const Wording& wording, const std::string& value) {
  return wording.choices.contains(value) ? wording.choices.at(value) : qt(value);
}

QString object_name(const std::string& key) {
  return qt(key).mid(2).replace('-', '_');
}

QString label_of(const std::string& key, const Wording& wording) {
  const QString words = object_name(key).replace('_', ' ');
  return wording.label.isEmpty() ? words.left(1).toUpper() + words.mid(1) : wording.label;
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
  if (const auto* number = qobject_cast<const QDoubleSpinBox*>(field))
    return QString::number(number->value(), 'g', QLocale::FloatingPointShortest).toStdString();
  if (kind == Kind::kPath) return utf8_from_path(static_cast<const PathField*>(field)->path());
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
  const Entry& entry = entries_.at(key);
  const std::string value = entry.initial.empty() ? entry.option.fallback : entry.initial;
  if (entry.option.kind == Kind::kPath) {
    auto* path = new PathField(object_name(key), wording.filter, wording.or_folder);
    path->set_path(path_from_utf8(value));
    return keep(key, path, wording);
  }
  QWidget* field = nullptr;
  if (entry.option.kind == Kind::kFlag) {
    field = check_box({}, label_of(key, wording), value == "true");
  } else if (!entry.option.choices.empty()) {
    field = choice_field(entry.option, value, wording);
  } else {
    // A spin box would round the value, and cannot be empty.
    auto* line = new QLineEdit(qt(value));
    line->setPlaceholderText(words_for(wording, ""));
    field = line;
  }
  field->setObjectName(object_name(key));
  return keep(key, field, wording);
}

QWidget* OptionFields::make_number(const std::string& key) {
  const Entry& entry = entries_.at(key);
  const double value = qt(entry.initial).toDouble();
  // A value that is not touched must keep all its digits.
  const QString digits = QString::number(value, 'f', QLocale::FloatingPointShortest).section('.', 1);
  const int decimals = std::max(static_cast<int>(digits.size()), 2);
  return keep(key, number_box(object_name(key), {entry.option.least, entry.option.greatest, decimals}, value),
              {});
}

QWidget* OptionFields::adopt(const std::string& key, QWidget* field, const Wording& wording) const {
  field->setAccessibleName(label_of(key, wording));
  return with_tip(field, qt(option(key).help));
}

QWidget* OptionFields::keep(const std::string& key, QWidget* field, const Wording& wording) {
  entries_.at(key).field = field;
  return adopt(key, field, wording);
}

QWidget* OptionFields::add_row(FormDialog& dialog, const std::string& key, const Wording& wording) {
  QWidget* field = make(key, wording);
  dialog.add_row(option(key).kind == Kind::kFlag ? QString() : field->accessibleName(), field);
  return field;
}

OptionValues OptionFields::values() const {
  OptionValues all;
  for (const auto& [key, entry] : entries_) {
    if (entry.field == nullptr || !entry.field->isEnabled()) continue;
    const std::string value = value_in(entry.field, entry.option.kind);
    if (value.empty() || (entry.initial.empty() && value == entry.option.fallback)) continue;
    Option labelled = entry.option;
    labelled.name = entry.field->accessibleName().toStdString();
    check_value(labelled, value);
    all[key] = {value};
  }
  return all;
}

}  // namespace bonetrack::ui
