#include <gmock/gmock.h>

#include <chrono>
#include <csignal>

#include "app/cli/frame/dispatch.h"
#include "app/cli/frame/terminal.h"
#include "gpu/error.h"
#include "libtracker/workflows/selection.h"
#include "tests/support/refusal.h"

namespace bonetrack::cli {
namespace {

using test::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

class Dispatch : public testing::Test {
 protected:
  int run(const std::vector<std::string>& words) {
    const Command command{
        .name = "fit",
        .summary = "Fits things",
        .options = {{.name = "TRIAL", .kind = Kind::kPath, .required = true},
                    {.name = "MORE", .repeated = true},
                    {.name = "-o,--output", .kind = Kind::kPath},
                    {.name = "--count", .kind = Kind::kInteger, .fallback = "3", .least = 1, .greatest = 9},
                    {.name = "--shift", .kind = Kind::kNumber},
                    {.name = "--method", .choices = {"pso", "simplex"}},
                    {.name = "--filters", .kind = Kind::kPath, .repeated = true},
                    {.name = "--json", .kind = Kind::kFlag}},
        .run =
            [&](const Arguments& given) {
              arguments = given;
              body();
            },
        .opens_extension = ".xml"};
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int exit_code = dispatch({command}, words);
    out = testing::internal::GetCapturedStdout();
    err = testing::internal::GetCapturedStderr();
    return exit_code;
  }

  std::function<void()> body = [] {};
  Arguments arguments;
  std::string out;
  std::string err;
};

TEST_F(Dispatch, HandsOverEveryKindOfValue) {
  ASSERT_EQ(run({"fit", "--filters", "a.vie", "--filters=b.vie", "my trial.cfg", "x", "y", "-o", "out.tra",
                 "--shift", "-2.5", "--json"}),
            0)
      << err;
  EXPECT_EQ(arguments.path("TRIAL"), "my trial.cfg");
  EXPECT_THAT(arguments.texts("MORE"), ElementsAre("x", "y"));
  EXPECT_THAT(arguments.paths("--filters"), ElementsAre("a.vie", "b.vie"));
  EXPECT_EQ(arguments.path("--output"), "out.tra");
  EXPECT_EQ(arguments.number("--shift"), -2.5);
  EXPECT_TRUE(arguments.has("--json"));
  EXPECT_FALSE(arguments.has("--count"));
  EXPECT_EQ(arguments.integer("--count"), 3);
  EXPECT_THROW((void)arguments.has("--undeclared"), std::logic_error);
}

TEST_F(Dispatch, BadUsageExitsWith2AndNamesTheFault) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "Fits things"},
      {{"fat"}, "no command 'fat'"},
      {{"fit"}, "TRIAL"},
      {{"fit", "t", "--nope"}, "--nope"},
      {{"fit", "t", "--count", "10"}, "--count takes a whole number from 1 to 9, not '10'"},
      {{"fit", "t", "--count", "2.5"}, "whole number"},
      {{"fit", "t", "--count", "2", "--count", "4"}, "--count"},
      {{"fit", "t", "--shift", "nan"}, "takes a number"},
      {{"fit", "t", "--method", "best"}, "one of pso, simplex"},
      {{"fit", "t", "-o"}, "--output"}};
  for (const auto& [words, message] : cases) {
    EXPECT_EQ(run(words), 2) << message;
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(out, "");
  }
}

TEST_F(Dispatch, EachKindOfFailureHasItsExitCode) {
  body = [] { throw InputError("a.cfg", "no cameras"); };
  EXPECT_EQ(run({"fit", "t"}), 2);
  EXPECT_EQ(err, "error: a.cfg: no cameras\n");
  body = [] { throw gpu::DeviceError("no driver"); };
  EXPECT_EQ(run({"fit", "t"}), 3);
  body = [] { throw std::out_of_range("a bug"); };
  EXPECT_EQ(run({"fit", "t"}), 1);
  body = [] { throw Interrupted("kept 5 frames"); };
  EXPECT_EQ(run({"fit", "t"}), 130);
}

TEST_F(Dispatch, HelpGoesToStandardOutput) {
  EXPECT_EQ(run({"--help"}), 0);
  EXPECT_THAT(out, HasSubstr("Fits things"));
  EXPECT_EQ(run({"help", "fit"}), 0);
  EXPECT_THAT(out, testing::AllOf(HasSubstr("pso|simplex"), HasSubstr("(default 3)")));
}

TEST_F(Dispatch, AFileCanImplyItsCommand) {
  ASSERT_EQ(run({"batch.xml"}), 0);
  EXPECT_EQ(arguments.text("TRIAL"), "batch.xml");
}

TEST(Selection, FramesAreInclusiveAndMayRunBackwards) {
  EXPECT_THAT(parse_frames("2:4", 5).frames(), ElementsAre(2, 3, 4));
  EXPECT_THAT(parse_frames("2:0", 5).frames(), ElementsAre(2, 1, 0));
  EXPECT_THAT(parse_frames("3", 5).frames(), ElementsAre(3));
  EXPECT_EQ(parse_frames("3:", 5), (FrameRange{3, 4}));
  EXPECT_EQ(parse_frames(":1", 5), (FrameRange{0, 1}));
  EXPECT_THAT(refusal([] { parse_frames("0:5", 5); }), HasSubstr("frames are 0 to 4"));
  for (const char* bad : {"", "a:b", "-1:2", "1:2:3", "1-3", "99999999999"}) {
    EXPECT_THAT(refusal([&] { parse_frames(bad, 5); }), HasSubstr("such as 10:50")) << bad;
  }
}

TEST(Selection, BonesGoByNameOrIndex) {
  const std::vector<Bone> bones{{.name = "radius"}, {.name = "ulna"}, {.name = "0"}, {.name = "ulna"}};
  EXPECT_THAT(parse_bones("3,radius,0", bones), ElementsAre(3, 0, 2));
  EXPECT_THAT(refusal([&] { parse_bones("4", bones); }), HasSubstr("0 radius, 1 ulna"));
  EXPECT_THAT(refusal([&] { parse_bones("ulna", bones); }), HasSubstr("give an index"));
  EXPECT_THAT(refusal([&] { parse_bones("1,1", bones); }), HasSubstr("twice"));
}

TEST(Progress, ABarShowsTheTimeLeftAndClearsItself) {
  ProgressDisplay display("Tracking", true);
  EXPECT_THAT(display.update(0, 100, 50), HasSubstr("0/100"));
  EXPECT_EQ(display.update(1, 100, 50.01), "");
  EXPECT_EQ(display.update(25, 100, 75), "\rTracking [######------------------] 25/100, 1 min 15 s left");
  EXPECT_THAT(display.update(100, 100, 150), testing::MatchesRegex("\r +\r"));
}

TEST(Progress, ALogGetsAPlainLineEveryTenSeconds) {
  ProgressDisplay display("Tracking", false);
  std::string log;
  for (int done = 0; done <= 25; ++done) log += display.update(done, 25, done);
  EXPECT_EQ(log, "Tracking: 10/25, 15 s left\nTracking: 20/25, 5 s left\n");
}

#ifndef _WIN32  // There, tests/windows presses Ctrl-C.

bool stops_soon(const Job& job) {
  for (int wait = 0; wait < 1000 && !job.stopped(); ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return job.stopped();
}

TEST(TerminalJob, ASignalRequestsTheStop) {
  for (const int number : {SIGINT, SIGTERM}) {
    const TerminalJob terminal("Waiting");
    EXPECT_FALSE(terminal.job().stopped());
    std::raise(number);
    EXPECT_TRUE(stops_soon(terminal.job()));
  }
}

void interrupt_again_and_again() {
  const TerminalJob terminal("Waiting");
  for (int round = 0; round < 100; ++round) {
    std::raise(SIGINT);
    if (stops_soon(terminal.job())) terminal.job().warn("stopping");
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

TEST(TerminalJobDeathTest, ASecondSignalEndsTheProcess) {
  EXPECT_EXIT(interrupt_again_and_again(), testing::KilledBySignal(SIGINT), "warning: stopping");
}

#endif

}  // namespace
}  // namespace bonetrack::cli
