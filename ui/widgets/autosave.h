#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

#include "ui/model/session.h"

namespace bonetrack::ui {

/// Unsaved work that a window left behind.
struct Leftover {
  QString file{};      ///< A project.
  QString original{};  ///< The trial that it came from; empty for a new one.
  QDateTime time{};
};

/// Keeps a copy of the document in the user's data folder for as long as it has unsaved work. A lock beside
/// the copy tells a running window's from a killed one's.
class Autosave {
 public:
  explicit Autosave(Session& session);
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;
  ~Autosave();

  /// Newest first.
  static std::vector<Leftover> leftovers();
  static void discard(const Leftover& leftover);
  /// Opens it, to be saved where it came from; if that file has changed since, the user will be asked. It is
  /// removed once this window has a copy of its own.
  void recover(const Leftover& leftover);
  /// Leaves the document's present state as a leftover.
  Leftover set_aside();
  /// For work that the user has chosen not to save.
  void forget();

 private:
  void take_new_name();
  void tick();
  void write();

  Session* session_;
  Leftover own_;
  std::shared_ptr<QLockFile> lock_;
  bool is_written_ = false;
  bool has_warned_ = false;
  QTimer timer_;
  Subscription subscription_;
};

}  // namespace bonetrack::ui
