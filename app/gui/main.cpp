#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QTemporaryDir>
#include <algorithm>
#include <clocale>
#include <cstdio>

#include "app/gui/serve.h"
#include "libtracker/base/error.h"
#include "libtracker/base/version.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/system.h"
#include "ui/model/exchange.h"
#include "ui/widgets/gl_thread.h"
#include "ui/widgets/main_window.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kBadInput = 2;
constexpr int kNoDevice = 3;

constexpr const char* kUsage =
    R"(Usage: bonetrack-gui [TRIAL] [--poses F.tra] [--screenshot F.png] [--size WxH]

  TRIAL               A .bonetrack project, a .cfg or a .subject to open
  --poses F.tra       Poses to show on it
  --screenshot F.png  Draw the window, save it and exit
  --size WxH          The window's size, such as 1366x768
  --version, --help
)";

struct Arguments {
  fs::path trial{};
  fs::path poses{};
  fs::path screenshot{};
  QSize size{};
  std::string printed{};  ///< In place of opening the window.
};

QSize parse_size(const std::string& text) {
  const QStringList parts = qt(text).split('x');
  const QSize size(parts.value(0).toInt(), parts.value(1).toInt());
  if (parts.size() != 2 || std::min(size.width(), size.height()) < 200 ||
      std::max(size.width(), size.height()) > 8192)
    throw InputError("--size " + text + ": give a width and a height from 200 to 8192, as in 1366x768");
  return size;
}

Arguments parse(std::span<char*> words) {
  Arguments arguments;
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string word = words[index];
    const std::string flag = word.substr(0, word.find('='));
    const auto value = [&]() -> std::string {
      if (flag != word) return word.substr(flag.size() + 1);
      if (++index == words.size()) throw InputError(flag + " needs a value");
      return words[index];
    };
    if (word == "--help" || word == "-h") return {.printed = kUsage};
    if (word == "--version") return {.printed = std::string("bonetrack-gui ") + version() + "\n"};
    if (flag == "--poses") {
      arguments.poses = value();
    } else if (flag == "--screenshot") {
      arguments.screenshot = value();
    } else if (flag == "--size") {
      arguments.size = parse_size(value());
    } else if (word.starts_with('-') || !arguments.trial.empty()) {
      throw InputError("unexpected argument " + word + "; see --help");
    } else {
      arguments.trial = word;
    }
  }
  if (!arguments.poses.empty() && arguments.trial.empty()) throw InputError("--poses needs a trial");
  if (!arguments.poses.empty() && is_subject_name(arguments.trial))
    throw InputError("--poses needs one trial, and not a subject");
  if (!arguments.screenshot.empty()) check_writable(arguments.screenshot);
  return arguments;
}

/// A script would wait for ever on a box.
void tell_failure(const std::string& text, bool is_scripted) {
  if (is_scripted) return void(std::fputs(text.c_str(), stderr));
  print_or_show(stderr, text);
}

/// Qt gives up on a display that it cannot use by aborting.
template <bool IsScripted>
void report(QtMsgType type, const QMessageLogContext&, const QString& message) {
  const std::string line = "bonetrack-gui: " + message.toStdString() + "\n";
  if (type != QtFatalMsg) return void(std::fputs(line.c_str(), stderr));
  tell_failure(line + "bonetrack-gui needs a display with OpenGL 3.2. " + kOpenGlRemedy +
                   " With no display, use the command line, bonetrack, or xvfb-run on Linux.\n",
               IsScripted);
  exit_at_once(kNoDevice);
}

int take_screenshot(Desktop& desktop, const Arguments& arguments) {
  bool has_failed = false;
  desktop.session.on_notice = [&, show = desktop.session.on_notice](const Notice& notice) {
    if (notice.level >= Notice::Level::kWarning)
      std::fprintf(stderr, "bonetrack-gui: %s\n", notice.text.c_str());
    has_failed = has_failed || notice.level == Notice::Level::kError;
    show(notice);
  };
  int calm_looks = 0;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, &watch, [&] {
    calm_looks = desktop.window.is_settled() ? calm_looks + 1 : 0;
    if (calm_looks == 3) QCoreApplication::exit();
  });
  watch.start(20);
  QApplication::exec();
  desktop.session.on_notice = {};
  desktop.window.files().forget();
  if (const std::string failure = failure_of([] { require_opengl(); }); !failure.empty()) {
    if (!has_failed) std::fprintf(stderr, "bonetrack-gui: %s\n", failure.c_str());
    return kNoDevice;
  }
  if (has_failed) return kBadInput;
  files_of(desktop.session.document).claim_in_place(arguments.screenshot, {});
  QBuffer png;
  desktop.window.grab().save(&png, "PNG");
  write_file(arguments.screenshot, png.data().toStdString());
  return 0;
}

int run(int count, char** words) {
  const Arguments arguments = parse({words, static_cast<std::size_t>(count)});
  if (!arguments.printed.empty()) return print_or_show(stdout, arguments.printed) ? 0 : 1;
  qInstallMessageHandler(arguments.screenshot.empty() ? report<false> : report<true>);
  // The GLEW of most systems, and so their VTK, speaks only GLX, which XWayland offers too.
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") && qEnvironmentVariableIsSet("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsSet("DISPLAY"))
    qputenv("QT_QPA_PLATFORM", "xcb");
  count = 1;
  const QApplication application(count, words);
  // Qt has taken the user's locale, in which the readers of medical files would look for decimal commas.
  std::setlocale(LC_NUMERIC, "C");
  QApplication::setOrganizationName("bonetrack");
  QApplication::setApplicationName("bonetrack");
  QApplication::setDesktopFileName("bonetrack");
#ifdef _WIN32
  QSettings::setDefaultFormat(QSettings::IniFormat);  // In %APPDATA%, and not in the registry.
#endif
  // A screenshot neither depends on the user's settings nor changes them.
  std::optional<QTemporaryDir> settings;
  if (!arguments.screenshot.empty()) {
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.emplace().path());
  }
  Desktop desktop(serve_scripts);
  if (arguments.size.isValid() || settings)
    desktop.window.resize(arguments.size.isValid() ? arguments.size : QSize(1366, 768));
  desktop.window.show();
  if (!arguments.trial.empty()) desktop.window.files().open(arguments.trial, arguments.poses);
  return settings ? take_screenshot(desktop, arguments) : QApplication::exec();
}

}  // namespace
}  // namespace bonetrack::ui

int main(int count, char** words) {
  bonetrack::prepare_program();
  int code = 0;
  try {
    code = bonetrack::ui::run(count, words);
  } catch (const std::exception& error) {
    const bool is_scripted = std::any_of(
        words, words + count, [](std::string_view word) { return word.starts_with("--screenshot"); });
    bonetrack::ui::tell_failure(std::string("bonetrack-gui: ") + error.what() + "\n", is_scripted);
    code = dynamic_cast<const bonetrack::InputError*>(&error) != nullptr ? bonetrack::ui::kBadInput : 1;
  }
  bonetrack::exit_program(code);
}
