#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/platform/file_lock.h"

namespace bonetrack {

struct Ending {
  int exit_code = 0;          ///< From 0 to 255; 128 plus the signal, if there was one.
  std::string abnormal{};     ///< What ended it, if it did not exit by itself.
  bool from_outside = false;  ///< A person or a scheduler ended it, and it did not crash.
};

/// It is killed if it still runs when this object ends.
class Child {
 public:
  /// Runs `words` with no shell; the program is looked for on the PATH. Its output replaces `log`, or is
  /// ours. It shares `lock`, which so stays held if only this process is killed.
  explicit Child(std::vector<std::string> words, const std::filesystem::path& log = {},
                 const FileLock* lock = nullptr);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Empty while it runs.
  std::optional<Ending> ending();
  Ending wait();
  /// As Ctrl-C does; see StopSignals. Only the first call counts.
  void ask_to_stop();

 private:
  void reap(bool waits);

  int id_ = 0;
  Descriptor handle_{-1};  ///< Only on Windows.
  bool asked_ = false;
  std::optional<Ending> ending_;
};

std::filesystem::path own_program();

}  // namespace bonetrack
