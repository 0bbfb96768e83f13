#pragma once

// What the dialogs of the analyses share.

#include "ui/model/session.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/plot.h"

namespace bonetrack::ui {

inline constexpr const char* kLandmarkFilter =
    "Landmarks and matrices (*.csv *.txt *.tsv *.fcsv *.mrk.json);;All files (*)";

QComboBox* bone_box(const QString& name, const Document& document, int current);

/// Claims the file, and gives what it is to hold.
using TableMaker = std::function<std::string(const std::filesystem::path&, const Job&)>;

/// These suggest a file beside the trial, with this ending.
void ask_to_save(FormDialog& dialog, Session& session, const QString& title, const std::string& ending,
                 const QString& filter, const TableMaker& make);
QPushButton* table_button(FormDialog& dialog, Session& session, const std::string& ending,
                          const QString& filter, const TableMaker& make);

}  // namespace bonetrack::ui
