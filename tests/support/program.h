#pragma once

#include <string>
#include <vector>

#include "libtracker/platform/descriptor.h"
#include "tests/support/files.h"

namespace bonetrack::test {

/// An argument of a command. On Windows a path does not turn into a std::string by itself.
struct Word {
  // NOLINTBEGIN(google-explicit-constructor)
  Word(const char* word) : text(word) {}
  Word(std::string word) : text(std::move(word)) {}
  Word(const std::filesystem::path& word) : text(word.string()) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
};

struct Outcome {
  int exit_code = 0;  ///< Minus the signal's number if one ended the program.
  std::string out{};
  std::string err{};
};

/// The built `bonetrack`, running with no standard input. It is killed if it outlives this object.
/// A test program that uses it needs `add_dependencies(NAME_tests bonetrack)`.
class RunningProgram {
 public:
  explicit RunningProgram(const std::vector<Word>& arguments);
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram();

  /// As Ctrl-C does.
  void interrupt() const;
  [[nodiscard]] std::string out_so_far() const;
  [[nodiscard]] std::string err_so_far() const;
  /// Waits for the end. Call it once.
  Outcome wait();

 private:
  void start(std::vector<std::string> words);
  void kill() const;
  [[nodiscard]] int wait_for_exit() const;

  TemporaryFolder streams_;
  int process_ = 0;        ///< 0 once it has ended.
  Descriptor handle_{-1};  ///< Only on Windows.
};

Outcome run_bonetrack(const std::vector<Word>& arguments);

/// Runs a POSIX shell's command in `folder`, and tells whether it succeeded. Under Wine, the host runs it.
bool run_in_shell(const std::filesystem::path& folder, const std::string& command);

}  // namespace bonetrack::test
