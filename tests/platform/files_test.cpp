#include <gmock/gmock.h>

#include <ctime>
#include <thread>

#include "libtracker/platform/encoding.h"
#include "libtracker/platform/file_lock.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/shared_file.h"
#include "tests/support/files.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using test::file_content;
using test::TemporaryFolder;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

TEST(Encoding, EachBecomesUtf8AndWhatIsNotValidIsRefused) {
  EXPECT_EQ(to_utf8("\xFC\x00\x3E\xD8\xB4\xDD"sv, Encoding::kUtf16Le), "ü🦴");
  EXPECT_EQ(to_utf8("\x00\xFC\xD8\x3E\xDD\xB4"sv, Encoding::kUtf16Be), "ü🦴");
  EXPECT_EQ(to_utf8("\xFC\x80", Encoding::kWindows1252), "ü€");
  EXPECT_EQ(to_utf8("ü🦴", Encoding::kUtf8), "ü🦴");
  EXPECT_EQ(to_utf8("", Encoding::kUtf8), "");
  EXPECT_FALSE(to_utf8("M\xFCller", Encoding::kUtf8));
  EXPECT_FALSE(to_utf8("a\x81", Encoding::kWindows1252));
  EXPECT_FALSE(to_utf8("a\0b"sv, Encoding::kUtf16Le)) << "half a letter";
  EXPECT_FALSE(to_utf8("\x3E\xD8x\0"sv, Encoding::kUtf16Le)) << "half a pair";
}

TEST(Paths, NarrowTextIsUtf8BothWays) {
  const std::string text = "Müller 手首 🦴";
  EXPECT_EQ(fs::path(text), path_from_utf8(text));
  EXPECT_EQ((fs::path("a") / text).filename().string(), text);
}

TEST(Paths, AFolderFarBeyond260LettersIsMadeListedAndWritten) {
  const TemporaryFolder top;
  fs::path folder = top.path();
  for (int level = 0; level < 8; ++level) folder /= path_from_utf8("Müller's 手首 " + std::string(40, 'x'));
  make_folder(folder / "inner");
  const fs::path file = folder / path_from_utf8("résultat.tra");
  write_file(file, "old");
  write_file(file, "new");
  EXPECT_EQ(file_content(file), "new");
  EXPECT_THAT(entries_of(folder),
              UnorderedElementsAre(FieldsAre(file, false), FieldsAre(folder / "inner", true)));
  EXPECT_TRUE(is_same_file(folder / "inner/../absent", folder / "absent"));
  EXPECT_EQ(utf8_from_path(relative_path(real_path(file), real_path(folder / "inner"))), "../résultat.tra");
}

TEST(Paths, AFolderThatCannotBeReadSaysWhy) {
  const TemporaryFolder folder;
  std::error_code error;
  EXPECT_THAT(entries_of(folder / "absent", error), IsEmpty());
  EXPECT_TRUE(error);
  EXPECT_THAT(entries_of(folder.path(), error), IsEmpty());
  EXPECT_FALSE(error);
}

TEST(Paths, AFolderIsTheSameWithASeparatorAtItsEnd) {
  const TemporaryFolder folder;
  make_folder(folder / "a/b/");
  EXPECT_TRUE(is_same_file(folder / "a/b", (folder / "a/b/").make_preferred()));
  EXPECT_FALSE(is_same_file(folder / "a/b", folder / "a/"));
}

TEST(Files, TheTimeOfWritingIsInSecondsSince1970) {
  TemporaryFolder folder;
  EXPECT_NEAR(time_written(folder.write("a", "text")), std::time(nullptr), 60);
  EXPECT_THROW(time_written(folder / "absent"), fs::filesystem_error);
}

TEST(FileLock, HasOneHolderAtATime) {
  const TemporaryFolder folder;
  EXPECT_FALSE(FileLock::is_held(folder / "lock"));
  std::optional<FileLock> lock = FileLock::take(folder / "lock");
  ASSERT_TRUE(lock);
  EXPECT_TRUE(FileLock::is_held(folder / "lock"));
  EXPECT_FALSE(FileLock::take(folder / "lock"));
  lock.reset();
  EXPECT_FALSE(FileLock::is_held(folder / "lock"));
  EXPECT_TRUE(FileLock::take(folder / "lock"));
}

TEST(UpdateLock, NoChangeIsLostAndNoFileIsLeft) {
  TemporaryFolder folder;
  const fs::path file = folder.write("project", "");
  const auto append = [&] {
    for (int round = 0; round < 10; ++round) {
      const UpdateLock lock(file);
      write_file(file, file_content(file) + "x");
    }
  };
  {
    const std::array threads{std::jthread(append), std::jthread(append), std::jthread(append)};
  }
  EXPECT_THAT(file_content(file), SizeIs(30));
  EXPECT_THAT(entries_of(folder.path()), SizeIs(1));
}

TEST(FileVersion, ChangesWithEachSaveAndNotByReading) {
  const TemporaryFolder folder;
  EXPECT_FALSE(version_of(folder / "project"));
  write_file(folder / "project", "one");
  const std::optional<FileVersion> first = version_of(folder / "project");
  EXPECT_EQ(file_content(folder / "project"), "one");
  EXPECT_EQ(version_of(folder / "project"), first);
  write_file(folder / "project", "two");
  EXPECT_NE(version_of(folder / "project"), first);
}

}  // namespace
}  // namespace bonetrack
