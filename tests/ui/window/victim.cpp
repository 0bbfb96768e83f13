#include "tests/ui/window/victim.h"

#include <QCoreApplication>
#include <QProcess>
#include <fstream>
#include <thread>

#include "tests/ui/window/window_test.h"

namespace bonetrack::ui {
namespace {

/// The victim makes it when it is to be killed.
fs::path ready_file(const fs::path& home) {
  return home / "ready_to_be_killed";
}

}  // namespace

bool run_and_kill_victim(const fs::path& home, const fs::path& file) {
  QProcess victim;
  victim.setProcessChannelMode(QProcess::ForwardedChannels);
  victim.start(QCoreApplication::applicationFilePath(), {"--victim", qt(home), qt(file)});
  while (!fs::exists(ready_file(home))) {
    if (victim.waitForFinished(5) || victim.state() == QProcess::NotRunning) return false;
  }
  victim.kill();
  return victim.waitForFinished(-1);
}

// It does not end itself, since Wine can hang when a busy process does.
void await_kill() {
  std::ofstream(ready_file(path_of(QCoreApplication::arguments().at(2)))).close();
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

}  // namespace bonetrack::ui
