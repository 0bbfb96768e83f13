#include "libtracker/platform/output_file.h"

#include <fmt/core.h>

#include <random>

#include "libtracker/base/error.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/native.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& file, const std::string& cause) {
  throw InputError(file, "cannot be written: " + cause);
}

/// `shown` is the name that the user knows.
void check(const fs::path& shown, const std::error_code& error) {
  if (error) fail(shown, native::cause_of(error));
}

/// An empty file beside the target, which is removed unless it is committed.
class Replacement {
 public:
  explicit Replacement(const fs::path& file) : shown_(file), target_(native::behind_link(file)) {
    if (file.filename().empty() || is_folder(file)) fail(file, "this is a folder; name a file");
    const fs::path folder = target_.parent_path();
    if (!folder.empty() && !is_folder(folder)) fail(file, "its folder does not exist; make it first");
    if (is_present(target_)) check(file, native::check_replaceable(target_));
    std::random_device entropy;
    temporary_ = folder / fmt::format("{}{:08x}{:08x}.tmp", kTemporaryPrefix, entropy(), entropy());
    check(file, native::write_bytes(temporary_, "", false));
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }

  [[nodiscard]] const fs::path& temporary() const { return temporary_; }

  void commit() const { check(shown_, native::move_over(temporary_, target_)); }

 private:
  fs::path shown_;
  fs::path target_;
  fs::path temporary_;
};

}  // namespace

void write_file(const fs::path& file, std::string_view content) {
  if (is_device(file)) {
    check(file, native::write_bytes(file, content, false));
    return;
  }
  const Replacement replacement(file);
  check(file, native::write_bytes(replacement.temporary(), content, true));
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
  name == file ? replacement.commit() : move_file(replacement.temporary(), name);
}

void move_file(const fs::path& from, const fs::path& to) {
  check(to, native::move_over(from, to));
}

void check_writable(const fs::path& file) {
  if (!is_device(file)) const Replacement probe(file);
}

void make_folder(const fs::path& folder) {
  if (folder.empty()) return;
  if (const std::error_code error = native::make_folders(folder))
    throw InputError(folder, "the folder cannot be made: " + error.message());
}

}  // namespace bonetrack
