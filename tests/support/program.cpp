#include "tests/support/program.h"

#include <stdexcept>
#include <tuple>

namespace bonetrack::test {

RunningProgram::RunningProgram(const std::vector<Word>& arguments) {
  std::vector<std::string> words{BONETRACK_PROGRAM};
  for (const Word& word : arguments) words.push_back(word.text);
  start(std::move(words));
}

RunningProgram::~RunningProgram() {
  if (process_ == 0) return;
  kill();
  std::ignore = wait_for_exit();
}

std::string RunningProgram::out_so_far() const {
  return file_content(streams_ / "out");
}

std::string RunningProgram::err_so_far() const {
  return file_content(streams_ / "err");
}

Outcome RunningProgram::wait() {
  if (process_ == 0) throw std::logic_error("the program is not running");
  const int exit_code = wait_for_exit();
  process_ = 0;
  return {exit_code, out_so_far(), err_so_far()};
}

Outcome run_bonetrack(const std::vector<Word>& arguments) {
  return RunningProgram(arguments).wait();
}

}  // namespace bonetrack::test
