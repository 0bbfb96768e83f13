#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libtracker/io/project/file_kind.h"
#include "libtracker/workflows/project_store.h"

namespace bonetrack {

/// The files of one run. It reads each project once, and keeps every output off the inputs. The workflows
/// that read a file add it themselves, so read all the inputs first, and then claim the outputs.
class RunFiles {
 public:
  /// A .cfg or a project, which is an input with all the files that it names.
  Snapshot project(const std::filesystem::path& file, const Job& job);

  /// `role` is what the user knows it as, such as "the file of --truth".
  void add_input(const std::filesystem::path& path, const std::string& role);
  /// Its own file, and those that it names.
  void add_inputs(const Project& project);

  /// Throws InputError now for a file that could not be written after a long job, or that must not be: an
  /// input, another output, or somebody's trial, calibration, video, volume, mesh, filters or batch file. It
  /// may replace an older file of its own `kind`.
  void claim_output(const std::filesystem::path& file, std::optional<FileKind> kind = {});
  /// The same for a file that the caller knows for an older result, which need not be looked into.
  void claim_older_result(const std::filesystem::path& file);
  /// The same for a file that is read, changed and written again. It may be an input in one of these `roles`.
  void claim_in_place(const std::filesystem::path& file, const std::vector<std::string>& roles);
  /// For a folder that gets images, which would become frames or slices of an input.
  void claim_folder(const std::filesystem::path& folder) const;

 private:
  struct Use {
    std::filesystem::path path;
    std::string role;
  };

  void refuse_if_used(const std::filesystem::path& path, const std::vector<std::string>& allowed_roles) const;

  std::vector<Use> uses_;
  std::vector<Snapshot> projects_;
};

/// NAME.partial.EXTENSION beside the file, with a number if that is taken too.
std::filesystem::path partial_name(const std::filesystem::path& file);

/// Where the result of a run goes: one that was `stopped` does not replace an older file.
std::filesystem::path destination(const std::filesystem::path& file, bool stopped);

}  // namespace bonetrack
