#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

/// `folder / relative` as it is spelled on disk, where it is there in any mix of upper and lower case.
std::optional<std::filesystem::path> find_in(const std::filesystem::path& folder,
                                             const std::filesystem::path& relative);

/// The longest trailing part of `path`, which has forward slashes, that is in `folder` or up to three levels
/// above it. Above, a lone name is not enough.
std::optional<std::filesystem::path> find_by_trailing_part(const std::filesystem::path& folder,
                                                           std::string_view path);

/// What a path written in `owner` means. It may hold backslashes, and is relative to the folder of `owner`.
/// An absolute path of another computer is looked for near `owner` by its trailing part, with a warning. For
/// a file that is nowhere, the result is where it should have been.
std::filesystem::path locate(const std::filesystem::path& owner, std::string_view written, const Job& job);

/// How to write `target` in `owner`, so that the two can be moved together.
std::string relative_to(const std::filesystem::path& owner, const std::filesystem::path& target);

/// The files of a folder that are not hidden, with numbers in their names sorted as numbers.
std::vector<std::filesystem::path> visible_files(const std::filesystem::path& folder);

}  // namespace bonetrack
