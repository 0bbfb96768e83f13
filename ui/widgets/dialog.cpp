#include "ui/widgets/dialog.h"

#include <QFileDialog>
#include <QScreen>
#include <QSettings>

#include "ui/model/session.h"

namespace bonetrack::ui {
namespace {

class TextDialog final : public FormDialog {
 public:
  TextDialog(QWidget* parent, const QString& title, const QString& text,
             std::function<void(const QString&)> then)
      : FormDialog(parent, "text_dialog", title, "OK"), then_(std::move(then)) {
    text_->setObjectName("text");
    text_->setText(text);
    text_->selectAll();
    add_row({}, text_);
    text_->setFocus();
  }

 private:
  void carry_out() override { then_(text_->text().trimmed()); }

  std::function<void(const QString&)> then_;
  QLineEdit* text_ = new QLineEdit;
};

}  // namespace

FormDialog::FormDialog(QWidget* parent, const QString& name, const QString& title, const QString& verb)
    : QDialog(parent),
      buttons_(row({nullptr, button("cancel", verb.isEmpty() ? "Close" : "Cancel", [this] { reject(); })})) {
  setObjectName(name);
  setWindowTitle(title);
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(420);
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  form_->setHorizontalSpacing(12);
  problem_->setObjectName("problem");
  problem_->hide();
  QBoxLayout* layout = lay_out(this, QBoxLayout::TopToBottom, {problem_, buttons_}, 16);
  layout->setSpacing(12);
  layout->insertLayout(0, form_, 1);
  if (verb.isEmpty()) return;
  QPushButton* main = button("accept", verb, [this] { accept(); });
  main->setProperty("role", "primary");
  buttons_->layout()->addWidget(main);
  main->setDefault(true);
}

void FormDialog::add_row(const QString& text, QWidget* field, const QString& tip) {
  if (!tip.isEmpty()) with_tip(field, tip);
  text.isEmpty() ? form_->addRow(field) : form_->addRow(label(text), field);
}

void FormDialog::add_button(QPushButton* extra) {
  static_cast<QBoxLayout*>(buttons_->layout())->insertWidget(0, extra);
}

void FormDialog::watch(const std::function<void()>& changed) {
  watch_fields(this, [this, changed] { attempt(changed); });
  attempt(changed);
}

void FormDialog::show_problem(const QString& text) {
  problem_->setText(text);
  problem_->setVisible(!text.isEmpty());
}

bool FormDialog::attempt(const std::function<void()>& action) {
  show_problem({});
  const std::string failure = failure_of(action);
  if (!failure.empty()) show_problem(qt(failure));
  return failure.empty();
}

bool FormDialog::event(QEvent* event) {
  // A window's least size counts wrapped text as one line, so a long message would squash the fields.
  if (event->type() == QEvent::LayoutRequest && isVisible() && layout()->hasHeightForWidth()) {
    const int needed = layout()->totalMinimumHeightForWidth(width());
    resize(width(), std::max(height(), std::min(needed, screen()->availableSize().height())));
  }
  return QDialog::event(event);
}

void FormDialog::accept() {
  for (QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>()) box->interpretText();
  if (attempt([this] { carry_out(); })) QDialog::accept();
}

void watch_fields(QWidget* parent, const std::function<void()>& changed) {
  for (QWidget* field : parent->findChildren<QWidget*>()) {
    if (auto* number = qobject_cast<QDoubleSpinBox*>(field))
      QObject::connect(number, &QDoubleSpinBox::valueChanged, parent, changed);
    if (auto* choice = qobject_cast<QComboBox*>(field))
      QObject::connect(choice, &QComboBox::currentIndexChanged, parent, changed);
    if (auto* check = qobject_cast<QCheckBox*>(field))
      QObject::connect(check, &QCheckBox::toggled, parent, changed);
    auto* text = qobject_cast<QLineEdit*>(field);
    if (text != nullptr && qobject_cast<QDoubleSpinBox*>(text->parent()) == nullptr)
      QObject::connect(text, &QLineEdit::textChanged, parent, changed);
  }
}

void ask(QWidget* parent, const Question& question) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("question");
  dialog->setWindowTitle(question.title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setMinimumWidth(420);
  Widgets buttons{button("cancel", "Cancel", [dialog] { dialog->reject(); })};
  for (const auto& [text, action] : question.answers) {
    QPushButton* answer = button(text, text, [dialog, then = action] {
      dialog->accept();
      then();
    });
    buttons.insert(buttons.size() == 1 ? buttons.end() : buttons.begin(), answer);
  }
  auto* main = static_cast<QPushButton*>(buttons.back());
  main->setProperty("role", "primary");
  buttons.insert(buttons.end() - 2, nullptr);
  lay_out(dialog, QBoxLayout::TopToBottom, {paragraph(question.text), row(buttons)}, 16)->setSpacing(16);
  main->setDefault(true);
  main->setFocus();
  dialog->open();
}

void ask_text(QWidget* parent, const QString& title, const QString& text,
              const std::function<void(const QString&)>& then) {
  (new TextDialog(parent, title, text, then))->open();
}

void ask_path(QWidget* parent, const PathQuestion& question,
              const std::function<void(const std::filesystem::path&)>& then) {
  using enum PathQuestion::Kind;
  const std::filesystem::path& suggestion = question.suggestion;
  const QString folder =
      suggestion.has_parent_path() ? qt(suggestion.parent_path()) : QSettings().value("folder").toString();
  auto* dialog = new QFileDialog(parent, question.title, folder, question.filter);
  dialog->setObjectName("path_dialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(question.kind == kFolder
                          ? QFileDialog::Directory
                          : (question.kind == kOpen ? QFileDialog::ExistingFile : QFileDialog::AnyFile));
  if (question.kind == kSave) {
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(qt(suggestion.extension()));
    dialog->selectFile(qt(suggestion.filename()));
  }
  QObject::connect(dialog, &QDialog::accepted, parent, [dialog, then] {
    const std::filesystem::path path = path_of(dialog->selectedFiles().value(0));
    QSettings().setValue("folder", qt(path.parent_path()));
    then(path);
  });
  dialog->open();
}

PathField::PathField(const QString& name, const QString& filter, bool or_folder, PathQuestion::Kind of_file) {
  text_->setObjectName(name);
  const auto chooser = [&](PathQuestion::Kind kind, const QString& icon, const QString& title) {
    return icon_button(name + "_" + icon, icon, title, [this, kind, title, filter] {
      ask_path(window(), {kind, title, filter, path()},
               [this](const std::filesystem::path& chosen) { set_path(chosen); });
    });
  };
  Widgets parts{text_, chooser(of_file, "open", "Choose a file")};
  if (or_folder) parts.push_back(chooser(PathQuestion::Kind::kFolder, "folder", "Choose a folder"));
  lay_out(this, QBoxLayout::LeftToRight, parts)->setSpacing(2);
}

std::filesystem::path PathField::path() const {
  QString text = text_->text().trimmed();
  // As file managers copy a path, and as shells write the home folder.
  if (text.size() > 1 && text.startsWith('"') && text.endsWith('"')) text = text.mid(1, text.size() - 2);
  if (text.startsWith("~/")) text.replace(0, 1, QDir::homePath());
  return text.isEmpty() ? std::filesystem::path() : path_of(QDir().absoluteFilePath(text));
}

void PathField::set_path(const std::filesystem::path& path) {
  text_->setText(qt(path));
}

}  // namespace bonetrack::ui
