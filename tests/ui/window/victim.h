// A second process of this program, which works in a window until it is killed.
#pragma once

#include <filesystem>

namespace bonetrack::ui {

/// Starts a victim on `file`, and kills it when it calls `await_kill`. False if it has ended before that.
bool run_and_kill_victim(const std::filesystem::path& home, const std::filesystem::path& file);

/// For the victim, on any of its threads.
[[noreturn]] void await_kill();

/// Edits the example, waits for the autosave, and is killed.
void work_until_killed(const std::filesystem::path& trial);
/// Seeds a bone of a CT, and is killed before it shows.
void seed_until_killed(const std::filesystem::path& ct);
/// Starts the queue, and is killed during the second trial.
void track_until_killed(const std::filesystem::path& subject);

}  // namespace bonetrack::ui
