#include <gmock/gmock.h>
#include <pthread.h>

#include <cstdlib>
#include <fstream>
#include <thread>

#include "libtracker/platform/files.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/shell_word.h"
#include "libtracker/platform/system.h"
#include "libtracker/platform/windows/win32.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using test::file_content;
using test::refusal;
using test::TemporaryFolder;
using testing::HasSubstr;

TEST(HeldFile, IsWaitedForWhenItIsLetGoSoon) {
  TemporaryFolder folder;
  const fs::path file = folder.write("out.csv", "old");
  const std::jthread scanner([reader = std::ifstream(file)]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    reader.close();
  });
  write_file(file, "new");
  EXPECT_EQ(file_content(file), "new");
}

TEST(HeldFile, IsReadOnceItsWriterLetsGo) {
  TemporaryFolder folder;
  const fs::path file = folder.write("p.bonetrack", "text");
  const std::jthread writer(
      [held = native::open_file(file, DELETE, native::kShareAll, OPEN_EXISTING)]() mutable {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        held = Descriptor(-1);
      });
  EXPECT_EQ(open_to_read(file).get(), 't');
}

TEST(HeldFile, StaysWholeAndIsNamed) {
  TemporaryFolder folder;
  const fs::path file = folder.write("out.csv", "old");
  std::ifstream spreadsheet;
  const auto open_meanwhile = [&](const fs::path& temporary) {
    std::ofstream(temporary) << "new";
    spreadsheet.open(file);
  };
  const auto is_named = HasSubstr("out.csv: cannot be written: another program has it open");
  EXPECT_THAT(refusal([&] { write_file_with(file, open_meanwhile); }), is_named);
  EXPECT_THAT(refusal([&] { check_writable(file); }), is_named);
  EXPECT_EQ(file_content(file), "old");
  EXPECT_THAT(entries_of(folder.path()), testing::SizeIs(1));
}

TEST(NetworkPath, KeepsItsServer) {
  EXPECT_EQ(utf8_from_path(R"(\\lab\data\wrist\a.cfg)"), "//lab/data/wrist/a.cfg");
  EXPECT_EQ(absolute_path("//lab/data/wrist").string(), R"(\\lab\data\wrist)");
  EXPECT_EQ(normal_path(R"(\\lab\data\wrist\..\knee)").string(), R"(\\lab\data\knee)");
  EXPECT_EQ(utf8_from_path(relative_path("//lab/data/ct/a.tif", R"(\\LAB\Data\wrist)")), "../ct/a.tif");
  EXPECT_EQ(utf8_from_path(relative_path("//lab/data/a.tif", "//lab/data")), "a.tif");
  EXPECT_EQ(utf8_from_path(relative_path("c:/ct/a.tif", R"(C:\wrist)")), "../ct/a.tif");
}

TEST(NetworkPath, HasNoWayToAnotherDisk) {
  for (const char* base : {"//lab/videos/wrist", "//other/data/wrist", "C:/lab/data"})
    EXPECT_EQ(relative_path("//lab/data/a.tif", base), fs::path()) << base;
  EXPECT_EQ(relative_path("D:/a.tif", "C:/wrist"), fs::path());
}

TEST(Device, NulTakesWhatIsWritten) {
  EXPECT_TRUE(is_device("NUL"));
  EXPECT_FALSE(is_device("null.tra"));
  EXPECT_NO_THROW(write_file("NUL", "poses"));
}

TEST(FileName, IsNoneThatWindowsWouldReadOtherwise) {
  for (const char* name : {"", "C:walk", "walk?", "walk.", "walk ", "AUX", "nul.tra", "com1 .x", "a\tb"})
    EXPECT_FALSE(is_file_name(name)) << name;
  for (const char* name : {"walk 1.5", "Müller's 手首", "auxiliary", "con-1", "com10"})
    EXPECT_TRUE(is_file_name(name)) << name;
}

TEST(FileName, IsTheSameInTheOtherCaseOfAnyLetter) {
  EXPECT_EQ(folded_name("Übung Ж"), folded_name("übUNG ж"));
  EXPECT_NE(folded_name("Übung"), folded_name("Ubung"));
}

/// A thread holds that lock for a moment as it starts or ends. This one holds it most of the time.
void keep_the_thread_library_locked() {
  // A thread_local with a destructor, as Qt has, gives GCC's library a key to delete under that lock.
  struct Destroyed {
    ~Destroyed() { Sleep(0); }
  };
  std::thread([] { [[maybe_unused]] thread_local const Destroyed kOne; }).join();
  std::thread([] {
    for (const pthread_t self = pthread_self();;) pthread_gethandle(self);
  }).detach();
  Sleep(20);
}

constexpr int kExits = 10;

TEST(ExitDeathTest, RunsTheExitHandlersAndDoesNotWaitForAThreadsLock) {
  const auto end = [] {
    std::atexit([] { std::fputs("handled", stderr); });
    keep_the_thread_library_locked();
    exit_program(3);
  };
  for (int round = 0; round < kExits; ++round) EXPECT_EXIT(end(), testing::ExitedWithCode(3), "handled");
}

TEST(ExitDeathTest, OnCtrlCDoesNotWaitForAThreadsLock) {
  const auto end = [] {
    // A console of its own, so that the key reaches no other process.
    FreeConsole();
    AllocConsole();
    SetConsoleCtrlHandler(nullptr, FALSE);
    prepare_program();
    keep_the_thread_library_locked();
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    Sleep(60'000);
  };
  for (int round = 0; round < kExits; ++round)
    EXPECT_EXIT(end(), testing::ExitedWithCode(static_cast<int>(STATUS_CONTROL_C_EXIT)), "");
}

TEST(ShellWord, StaysTextInPowerShell) {
  EXPECT_EQ(shell_word("C:/lab/a.cfg"), "C:/lab/a.cfg");
  EXPECT_EQ(shell_word("Müller's wrist"), "\"Müller's wrist\"");
  EXPECT_EQ(shell_word("-0.5,1"), "\"-0.5,1\"");
  EXPECT_EQ(shell_word("$(it's) ’"), "'$(it''s) ’’'");
}

}  // namespace
}  // namespace bonetrack
