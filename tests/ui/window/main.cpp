#include <QApplication>
#include <clocale>

#include "libtracker/platform/system.h"
#include "tests/ui/window/victim.h"
#include "tests/ui/window/window_test.h"

int main(int count, char** words) {
  bonetrack::prepare_program();
  testing::InitGoogleMock(&count, words);
  const QApplication application(count, words);
  std::setlocale(LC_NUMERIC, "C");
  QApplication::setQuitOnLastWindowClosed(false);
  if (count == 4 && std::string_view(words[1]) == "--victim") {
    bonetrack::ui::use_private_home(words[2]);
    if (std::filesystem::is_directory(words[3])) bonetrack::ui::seed_until_killed(words[3]);
    const bool is_subject = std::string_view(words[3]).ends_with(".subject");
    is_subject ? bonetrack::ui::track_until_killed(words[3]) : bonetrack::ui::work_until_killed(words[3]);
    return 1;
  }
  bonetrack::exit_program(RUN_ALL_TESTS());
}
