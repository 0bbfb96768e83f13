#include "libtracker/platform/output_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& file, const std::string& cause) {
  throw InputError(file, "cannot be written: " + cause);
}

[[noreturn]] void fail_with_errno(const fs::path& file, int number) {
  fail(file, std::generic_category().message(number));
}

/// `shown` is the name that the user knows.
void write_bytes(const fs::path& file, std::string_view content, const fs::path& shown, bool sync) {
#ifdef _WIN32
  std::FILE* stream = _wfopen(file.c_str(), L"wb");
  const auto reach_disk = [&] { return _commit(_fileno(stream)) == 0; };
#else
  std::FILE* stream = std::fopen(file.c_str(), "wb");
  const auto reach_disk = [&] { return fsync(fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP; };
#endif
  if (stream == nullptr) fail_with_errno(shown, errno);
  const bool written =
      (content.empty() || std::fwrite(content.data(), 1, content.size(), stream) == content.size()) &&
      std::fflush(stream) == 0 && (!sync || reach_disk());
  const int write_error = errno;
  if (std::fclose(stream) != 0 || !written) fail_with_errno(shown, written ? errno : write_error);
}

/// An empty hidden file beside the target, which is removed unless it is committed.
class Replacement {
 public:
  explicit Replacement(const fs::path& file) : shown_(file), target_(file) {
    std::error_code error;
    if (file.filename().empty() || is_folder(file)) fail(file, "this is a folder; name a file");
    if (fs::is_symlink(file, error) && is_present(file)) target_ = fs::canonical(file);
    const fs::path folder = target_.parent_path();
    if (!folder.empty() && !is_folder(folder)) fail(file, "its folder does not exist; make it first");
    if (is_present(target_) && !std::ofstream(target_, std::ios::app)) fail_with_errno(file, errno);
    std::random_device entropy;
    temporary_ = folder / fmt::format(".bonetrack-{:08x}{:08x}.tmp", entropy(), entropy());
    write_bytes(temporary_, "", file, false);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }

  [[nodiscard]] const fs::path& temporary() const { return temporary_; }

  void commit() const {
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    if (!error) fs::permissions(temporary_, old.permissions(), error);
    fs::rename(temporary_, target_, error);
    if (error) fail(shown_, error.message());
  }

 private:
  fs::path shown_;
  fs::path target_;
  fs::path temporary_;
};

}  // namespace

bool is_device(const fs::path& file) {
  std::error_code ignored;
  // /dev/stdout may lead to an ordinary file, which must be filled and not replaced.
  return fs::is_other(file, ignored) || file == "/dev/stdout" || file.parent_path() == "/dev/fd";
}

void write_file(const fs::path& file, std::string_view content) {
  if (is_device(file)) {
    write_bytes(file, content, file, false);
    return;
  }
  const Replacement replacement(file);
  write_bytes(replacement.temporary(), content, file, true);
  replacement.commit();
}

void write_file_with(const fs::path& file, const std::function<void(const fs::path& temporary)>& write,
                     const std::function<fs::path()>& final_name) {
  if (is_device(file)) fail(file, "this format needs an ordinary file");
  const Replacement replacement(file);
  try {
    write(replacement.temporary());
  } catch (const InputError& error) {
    const std::string message = error.what();
    const std::string prefix = replacement.temporary().string() + ": ";
    if (!message.starts_with(prefix)) throw;
    fail(file, message.substr(prefix.size()));
  }
  const fs::path name = final_name ? final_name() : file;
  name == file ? replacement.commit() : fs::rename(replacement.temporary(), name);
}

void check_writable(const fs::path& file) {
  if (!is_device(file)) const Replacement probe(file);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw InputError(folder, "the folder cannot be made: " + error.message());
}

}  // namespace bonetrack
