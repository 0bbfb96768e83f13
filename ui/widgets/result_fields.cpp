#include "ui/widgets/result_fields.h"

#include "libtracker/platform/output_file.h"
#include "ui/widgets/trial_files.h"

namespace bonetrack::ui {

QComboBox* bone_box(const QString& name, const Document& document, int current) {
  QStringList names;
  for (int bone = 0; bone < document.bone_count(); ++bone) names << qt(document.source(bone).name);
  return choice_box(name, names, current);
}

void ask_to_save(FormDialog& dialog, Session& session, const QString& title, const std::string& ending,
                 const QString& filter, const TableMaker& make) {
  const auto write = [&dialog, &session, make](const std::filesystem::path& file) {
    Warnings warnings;
    const std::string failure = failure_of([&] { write_file(file, make(file, warnings.job())); });
    session.warn(warnings);
    failure.empty() ? session.hint("Wrote " + utf8_from_path(file.filename()))
                    : dialog.show_problem(qt(failure));
  };
  ask_path(&dialog, {PathQuestion::Kind::kSave, title, filter, beside_trial(session.document, ending)},
           write);
}

QPushButton* table_button(FormDialog& dialog, Session& session, const std::string& ending,
                          const QString& filter, const TableMaker& make) {
  return button("save_table", "Save Table…",
                [=, &dialog, &session] { ask_to_save(dialog, session, "Save Table", ending, filter, make); });
}

}  // namespace bonetrack::ui
