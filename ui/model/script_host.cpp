#include "ui/model/script_host.h"

#include <future>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/server/responder.h"

namespace bonetrack::ui {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Edits that follow each other this closely are one step of undo, so a loop does not flush the history.
constexpr auto kSameStep = 1s;

Workspace workspace_of(const Document& document) {
  if (!document.has_media()) return {};
  Workspace workspace{.loaded = document.loaded(),
                      .track = document.content().track(),
                      .frame = document.frame(),
                      .bone = std::max(document.bone(), 0)};
  for (int bone = 0; bone < document.bone_count(); ++bone)
    workspace.visible.push_back(document.source(bone).shown);
  return workspace;
}

/// Returns whether there was a change to make.
bool carry_over(const Workspace& before, const Workspace& after, Content& content) {
  Project& setup = content.project;
  const Project old_setup = setup;
  bool has_new_poses = false;
  for (int bone = 0; bone < after.track.bone_count(); ++bone) {
    if (after.visible[bone] != before.visible[bone]) setup.bones[bone].shown = after.visible[bone];
    const BoneTrack& old = before.track.bone(bone);
    const BoneTrack& now = after.track.bone(bone);
    if (now == old) continue;
    has_new_poses = true;
    BoneTrack& track = content.own_track(bone);
    for (int frame = 0; frame < now.end_frame(); ++frame) {
      if (now.at(frame) == old.at(frame)) continue;
      if (setup.bones[bone].locked || track.is_locked(frame))
        throw InputError("A script tried to change locked keys of " + setup.bones[bone].name +
                         ", and was refused.");
      track.set(frame, now.at(frame));
    }
  }
  for (std::size_t camera = 0; camera < after.loaded.trial.views.size(); ++camera) {
    const FilterSettings& filters = after.loaded.trial.views[camera].filters;
    if (filters != before.loaded.trial.views[camera].filters) setup.cameras[camera].filters = filters;
  }
  if (after.loaded.trial.background_threshold != before.loaded.trial.background_threshold)
    setup.background_threshold = after.loaded.trial.background_threshold;
  return has_new_poses || setup != old_setup;
}

void apply(Session& session, const Workspace& before, const Workspace& after, int gesture) {
  Document& document = session.document;
  if (before.loaded.trial.views.empty()) return;
  if (!document.has_media() || document.trial().views[0].video != before.loaded.trial.views[0].video)
    throw InputError("A script's request was dropped, as another trial has been loaded.");
  if (after.frame != before.frame) document.set_frame(after.frame);
  if (after.bone != before.bone) document.set_bone(after.bone);
  Content changed = document.content();
  if (carry_over(before, after, changed))
    document.edit(
        "Script", kPoses | kSetup, [&](Content& content) { content = std::move(changed); }, gesture);
}

/// The server's thread: it copies the document, lets the responder work on the copy, and hands the changes
/// back.
class Bridge {
 public:
  Bridge(Session& session, Job job)
      : session_(&session), job_(std::move(job)), device_(session.open_device) {}

  std::string answer(const Request& request) {
    std::string reply;
    const std::string failure = failure_of([&] { reply = carry_out(request); });
    if (failure.empty()) return reply;
    job_.warn(failure);
    return {'\0'};
  }

 private:
  struct State {
    Workspace workspace;
    gpu::DeviceChoice device;
    int gesture;
  };

  /// Calls `work` on the document's thread once no task runs, and waits for it. It must own what it uses.
  template <class Work>
  auto when_idle(const Work& work) {
    using Result = std::optional<std::invoke_result_t<Work, Session&>>;
    while (!job_.stopped()) {
      const auto call = std::make_shared<std::packaged_task<Result()>>(
          [session = session_, work] { return session->is_busy() ? Result() : Result(work(*session)); });
      std::future<Result> future = call->get_future();
      session_->post([call] { (*call)(); });
      while (future.wait_for(20ms) != std::future_status::ready && !job_.stopped()) {
      }
      if (job_.stopped()) break;
      if (Result result = future.get()) return std::move(*result);
      std::this_thread::sleep_for(20ms);
    }
    throw InputError("Serving scripts has been switched off.");
  }

  std::string carry_out(const Request& request) {
    const State before = when_idle([](Session& session) {
      return State{workspace_of(session.document), session.device_choice(), session.document.new_gesture()};
    });
    if (!device_.holds(before.device)) {
      responder_.reset();
      responder_.emplace(workspace_, device_.get(before.device), ResponderSettings{}, job_);
    }
    workspace_ = before.workspace;
    std::string reply = responder_->answer(request);
    if (reply[0] == '\0') return reply;
    if (request.operation == Operation::kLoadTrial) {
      open_loaded();
      return reply;
    }
    if (Clock::now() - last_request_ > kSameStep) gesture_ = before.gesture;
    when_idle([before = before.workspace, after = workspace_, gesture = gesture_](Session& session) {
      apply(session, before, after, gesture);
      return true;
    });
    last_request_ = Clock::now();
    return reply;
  }

  void open_loaded() {
    workspace_.loaded.project.file = absolute_path(workspace_.loaded.project.file);
    when_idle([loaded = workspace_.loaded, bone = workspace_.bone](Session& session) {
      if (session.document.is_modified() && session.on_displaced) session.on_displaced();
      session.document.open(loaded);
      session.document.set_frame(0);
      session.document.set_bone(bone);
      return true;
    });
  }

  Session* session_;
  Job job_;
  DeviceSlot device_;
  Workspace workspace_;
  std::optional<Responder> responder_;
  Clock::time_point last_request_;
  int gesture_ = 0;
};

}  // namespace

ScriptHost::ScriptHost(Session& session, const Serve& serve, int port)
    : thread_([&session, serve, port, shown_port = port_](const std::stop_token& stop) {
        const auto tell = [&session](Notice::Level level, const std::string& text) {
          session.post([&session, level, text] { session.say({level, as_sentence(text)}); });
        };
        const Job job{.on_warning = [&](const std::string& text) { tell(Notice::Level::kHint, text); },
                      .stop = stop};
        const auto listening = [&](int actual) {
          session.post([&session, shown_port, actual] {
            *shown_port = actual;
            session.document.announce(kStatus);
          });
        };
        const std::string failure = failure_of([&] {
          Bridge bridge(session, job);
          serve(port, listening, [&](const Request& request) { return bridge.answer(request); }, job);
        });
        if (!failure.empty()) tell(Notice::Level::kError, failure + ". Settings has the port.");
      }) {}

}  // namespace bonetrack::ui
