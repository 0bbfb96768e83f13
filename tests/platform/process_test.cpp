#include "libtracker/platform/process.h"

#include <gmock/gmock.h>

#include <thread>

#include "libtracker/platform/paths.h"
#include "libtracker/platform/socket.h"
#include "tests/support/client.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack {
namespace {

using namespace std::chrono_literals;
using test::TemporaryFolder;
using testing::HasSubstr;

template <class Condition>
bool holds_soon(const Condition& condition) {
  for (int wait = 0; wait < 6000; ++wait, std::this_thread::sleep_for(10ms)) {
    if (condition()) return true;
  }
  return false;
}

#ifdef _WIN32
constexpr const char* kPattern = "*.none";  // There a program expands one that matches files.
#else
constexpr const char* kPattern = "*";
#endif

TEST(Child, GetsEachWordAsItIs) {
  const TemporaryFolder folder;
  for (const std::string word :
       {"Müller's 手首", R"(a "b" c\)", R"(\\x\"y\\" %PATH% $HOME &)", kPattern, ""}) {
    EXPECT_EQ(Child({BONETRACK_PROGRAM, word}, folder / "log").wait().exit_code, 2);
    EXPECT_THAT(test::file_content(folder / "log"), HasSubstr("there is no command '" + word + "'\n"));
  }
  EXPECT_THAT(test::refusal([] { Child({"no-such-program"}).wait(); }),
              HasSubstr("no-such-program: cannot be run"));
}

TEST(Child, KeepsItsParentsLockUntilItIsAskedToStop) {
  const TemporaryFolder folder;
  std::optional<FileLock> lock = FileLock::take(folder / "lock");
  Child child({BONETRACK_PROGRAM, "synth", "--size", "96", "--frames", "9000", "-o", (folder / "a").string()},
              folder / "log", &lock.value());
  lock.reset();
  ASSERT_TRUE(holds_soon([&] { return is_present(folder / "a/cam1"); }));
  EXPECT_TRUE(FileLock::is_held(folder / "lock"));
  child.ask_to_stop();
  EXPECT_EQ(child.wait().exit_code, 130);
  EXPECT_THAT(test::file_content(folder / "log"), HasSubstr("interrupted: the trial is incomplete"));
  EXPECT_FALSE(FileLock::is_held(folder / "lock"));
}

TEST(Socket, KnowsItsOwnUserAndKeepsItsPort) {
  const Listener listener(0);
  EXPECT_THROW(const Listener second(listener.port()), std::system_error);
  EXPECT_FALSE(listener.accept());

  const test::Client client(listener.port());
  listener.wait({}, 60s);
  const std::optional<Connection> connection = listener.accept();
  ASSERT_TRUE(connection);
  EXPECT_TRUE(connection->is_from_own_user());
  EXPECT_THAT(connection->receive(), testing::FieldsAre("", false, false));
  client.send("ask");
  listener.wait(std::array{Listener::Awaited{&*connection}}, 60s);
  EXPECT_EQ(connection->receive().bytes, "ask");
  EXPECT_EQ(connection->send("reply"), 5U);
  EXPECT_TRUE(holds_soon([&] { return client.receive() == "reply"; }));
}

}  // namespace
}  // namespace bonetrack
