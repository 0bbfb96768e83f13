#pragma once

// Dialogs do not block: each is shown, calls back, and deletes itself.

#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>

#include "ui/widgets/controls.h"

namespace bonetrack::ui {

/// Rows of fields, a line for what is wrong, and buttons.
class FormDialog : public QDialog {
 public:
  /// An empty `verb` leaves only a Close button.
  FormDialog(QWidget* parent, const QString& name, const QString& title, const QString& verb);

  /// A field without a label takes the whole width.
  void add_row(const QString& text, QWidget* field, const QString& tip = {});
  void add_button(QPushButton* extra);
  /// Calls `changed` now, and whenever a field changes. What it throws is shown.
  void watch(const std::function<void()>& changed);
  void show_problem(const QString& text);
  /// Shows what `action` throws, and returns whether it ran to its end.
  bool attempt(const std::function<void()>& action);
  void accept() override;

 protected:
  bool event(QEvent* event) override;
  /// What the main button does. If it throws, the dialog says why and stays.
  virtual void carry_out() {}
  [[nodiscard]] QFormLayout* form() const { return form_; }

 private:
  QFormLayout* form_ = new QFormLayout;
  QLabel* problem_ = paragraph({}, "problem");
  QWidget* buttons_;
};

/// Calls `changed` whenever the user changes a field inside `parent`.
void watch_fields(QWidget* parent, const std::function<void()>& changed);

struct Question {
  QString title{};
  QString text{};
  /// The first is the default. Cancel is added.
  std::vector<std::pair<QString, std::function<void()>>> answers{};
};

void ask(QWidget* parent, const Question& question);
void ask_text(QWidget* parent, const QString& title, const QString& text,
              const std::function<void(const QString&)>& then);

struct PathQuestion {
  enum class Kind : std::uint8_t { kOpen, kSave, kFolder };

  Kind kind = Kind::kOpen;
  QString title{};
  QString filter{};
  /// Where to start. In saving, its extension is added to a name that has none.
  std::filesystem::path suggestion{};
};

void ask_path(QWidget* parent, const PathQuestion& question,
              const std::function<void(const std::filesystem::path&)>& then);

/// A path that is typed or chosen.
class PathField : public QWidget {
 public:
  /// `or_folder` adds a button for choosing a folder.
  PathField(const QString& name, const QString& filter, bool or_folder = false,
            PathQuestion::Kind of_file = PathQuestion::Kind::kOpen);

  /// Absolute, or empty.
  [[nodiscard]] std::filesystem::path path() const;
  void set_path(const std::filesystem::path& path);

 private:
  QLineEdit* text_ = new QLineEdit;
};

}  // namespace bonetrack::ui
