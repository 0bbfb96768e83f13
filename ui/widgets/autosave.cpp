#include "ui/widgets/autosave.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"
#include "ui/model/files.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

constexpr int kDelayMs = 1000;
constexpr int kDelayWhileTrackingMs = 3000;

QString folder() {
  return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

/// It holds the path of the original.
QString note_of(const QString& file) {
  return file + ".from";
}

/// It holds the version of the original that the work began with. Release 0.1.0 wrote none.
QString version_note_of(const QString& file) {
  return file + ".version";
}

std::string text_of_version(const std::optional<FileVersion>& version) {
  std::string text;
  for (const std::int64_t number : version.value_or(FileVersion{})) text += std::to_string(number) + " ";
  return text;
}

bool is_original_unchanged(const Leftover& leftover) {
  QFile note(version_note_of(leftover.file));
  if (!note.open(QIODevice::ReadOnly)) return QFileInfo(leftover.original).lastModified() <= leftover.time;
  return note.readAll().toStdString() == text_of_version(version_of(path_of(leftover.original)));
}

std::shared_ptr<QLockFile> lock_of(const QString& file) {
  const auto lock = std::make_shared<QLockFile>(file + ".lock");
  lock->setStaleLockTime(0);
  return lock;
}

}  // namespace

Autosave::Autosave(Session& session)
    : session_(&session), subscription_(session.document.observe(~0U, [this] {
        if (!timer_.isActive())
          timer_.start(session_->document.is_tracking() ? kDelayWhileTrackingMs : kDelayMs);
        if (is_written_ && !session_->document.is_modified()) forget();
      })) {
  take_new_name();
  timer_.setSingleShot(true);
  QObject::connect(&timer_, &QTimer::timeout, &timer_, [this] { tick(); });
}

Autosave::~Autosave() {
  // The window goes without having been closed when the desktop's session ends.
  if (timer_.isActive() && session_->document.is_modified()) write();
}

void Autosave::take_new_name() {
  own_.file = folder() + "/" + QUuid::createUuid().toString(QUuid::WithoutBraces) + ".bonetrack";
  lock_ = lock_of(own_.file);
  is_written_ = false;
}

std::vector<Leftover> Autosave::leftovers() {
  std::vector<Leftover> all;
  for (const QFileInfo& info : QDir(folder()).entryInfoList({"*.bonetrack"}, QDir::Files, QDir::Time)) {
    if (!lock_of(info.filePath())->tryLock()) continue;
    QFile note(note_of(info.filePath()));
    all.push_back({info.filePath(),
                   note.open(QIODevice::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString(),
                   info.lastModified()});
  }
  return all;
}

void Autosave::discard(const Leftover& leftover) {
  QFile::remove(leftover.file);
  QFile::remove(note_of(leftover.file));
  QFile::remove(version_note_of(leftover.file));
}

void Autosave::recover(const Leftover& leftover) {
  open_document(*session_, {[leftover](const Job& job) {
                              return read_recovered(path_of(leftover.file), path_of(leftover.original),
                                                    is_original_unchanged(leftover), job);
                            },
                            false,
                            [this, leftover] {
                              write();
                              session_->disk().submit([leftover, copy = own_.file] {
                                if (QFile::exists(copy)) discard(leftover);
                              });
                            }});
}

Leftover Autosave::set_aside() {
  write();
  const Leftover left{own_.file, own_.original, QDateTime::currentDateTime()};
  session_->disk().submit([lock = lock_] { lock->unlock(); });
  take_new_name();
  return left;
}

void Autosave::forget() {
  timer_.stop();
  is_written_ = false;
  session_->disk().submit([own = own_, lock = lock_] {
    discard(own);
    lock->unlock();
  });
}

void Autosave::tick() {
  if (!session_->document.is_modified()) return;
  session_->disk().has_queue() ? timer_.start(kDelayMs) : write();
}

void Autosave::write() {
  is_written_ = true;
  own_.original = qt(session_->document.file());
  session_->disk().submit([this, session = session_, own = own_, lock = lock_,
                           project = session_->document.project(), base = session_->document.base()] {
    const std::filesystem::path file = path_of(own.file);
    const std::string failure = failure_of([&] {
      make_folder(file.parent_path());
      if (!lock->isLocked()) lock->tryLock();
      write_file(path_of(note_of(own.file)), own.original.toStdString());
      write_file(file, format_project(project, file));
      // Last, so that a kill in between leaves a version that is too old, and the user is asked.
      write_file(path_of(version_note_of(own.file)), text_of_version(base ? base->version : std::nullopt));
    });
    if (failure.empty()) return;
    session->post([this, failure] {
      if (!std::exchange(has_warned_, true))
        session_->say({Notice::Level::kWarning,
                       "Your work cannot be saved automatically, so save it often. " + failure});
    });
  });
}

}  // namespace bonetrack::ui
