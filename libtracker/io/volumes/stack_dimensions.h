#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace bonetrack {

/// Throws InputError if the description that OME or tifffile gave a TIFF says that its pages are not the
/// slices of one whole volume. `size` is the columns, rows and pages that were found.
void check_stack_dimensions(const std::filesystem::path& file, const std::string& description,
                            const std::array<int, 3>& size);

}  // namespace bonetrack
