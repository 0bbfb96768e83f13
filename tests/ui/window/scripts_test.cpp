#include "app/gui/serve.h"
#include "tests/support/client.h"
#include "tests/ui/window/window_test.h"

namespace bonetrack::ui {
namespace {

using Scripts = WindowTest;

template <class Value, std::size_t kCount>
std::string bytes_of(const std::array<Value, kCount>& values) {
  return {reinterpret_cast<const char*>(values.data()), sizeof values};
}

TEST_F(Scripts, ChangesShowLiveAndCanBeUndone) {
  const Driver user({1366, 768}, serve_scripts);
  EXPECT_FALSE(user.window.script_port()) << "nothing is served until it is switched on";
  user.press("Ctrl+,");
  user.click("serve");
  user.type("port", "0");
  user.click("accept");
  user.wait_until("the server", [&] { return user.window.script_port().has_value(); });

  const test::Client client(*user.window.script_port());
  const auto succeeds = [&](Operation operation, const std::string& values) {
    const std::string request = static_cast<char>(operation) + values;
    client.send(request);
    std::string reply;
    user.wait_until("a reply", [&] { return !(reply += client.receive()).empty(); });
    return reply[0] == request[0];
  };

  ASSERT_TRUE(succeeds(Operation::kLoadTrial, example().cfg.string()));
  ASSERT_TRUE(succeeds(Operation::kSetFrame, bytes_of(std::array{3})));
  EXPECT_EQ(user.document.frame(), 3);
  user.settle();
  const QImage before = user.view(0).grab().toImage();
  const std::string pose = bytes_of(std::array{0, 3}) + bytes_of(six_from_pose(*example().truth[0][3]));
  ASSERT_TRUE(succeeds(Operation::kSetPose, pose));
  EXPECT_TRUE(error_of(user.document, example().truth, 0, 3).within(1e-6, 1e-4));
  user.settle();
  EXPECT_GT(share_changed(before, user.view(0).grab().toImage()), 0.002);
  user.press("Ctrl+Z");
  EXPECT_FALSE(user.document.track(0).has_keys());
  user.choose("bones", "radius", 2);
  EXPECT_FALSE(succeeds(Operation::kSetPose, pose)) << "the bone is locked";

  const fs::path project = home / "work.bonetrack";
  Project changed = save_project(project, read_project(example().cfg, {}), nullptr, {}, {}).snapshot->project;
  ASSERT_TRUE(succeeds(Operation::kLoadTrial, project.string()));
  store_track(changed, "outside", {NamedTrack::of_poses("", example().truth)});
  save_project(project, changed, nullptr, {}, {});
  user.wait_until("a merge into what the script opened", [&] { return user.document.track(1).has_key(5); });
  EXPECT_FALSE(user.document.is_modified());
}

}  // namespace
}  // namespace bonetrack::ui
