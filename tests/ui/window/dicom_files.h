#pragma once

#include <fmt/core.h>

#include "libtracker/scene/scan.h"
#include "tests/support/files.h"

namespace bonetrack::test {

/// A file for each page, as DICOM with implicit types. The names of two series must differ in length.
inline void write_dicom(TemporaryFolder& home, const std::string& folder, const std::string& series,
                        const Scan& ct) {
  const auto word = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8U)};
  };
  const auto text = [](const Vec3& value) {
    return fmt::format("{:g}\\{:g}\\{:g}", value.x, value.y, value.z);
  };
  const Mat3& axes = ct.patient_from_voxel.linear;
  for (int page = 0; page < ct.size[2]; ++page) {
    std::string bytes = std::string(128, '\0') +
                        std::string("DICM\2\0\0\0UL\4\0\x1A\0\0\0\2\0\x10\0UI\x12\0", 24) +
                        std::string("1.2.840.10008.1.2\0", 18);
    const auto add = [&](int group, int element, std::string value) {
      if (value.size() % 2 == 1) value += ' ';
      bytes += word(group) + word(element) + word(value.size()) + word(value.size() >> 16U) + value;
    };
    std::string pixels;
    for (int index = 0; index < ct.size[0] * ct.size[1]; ++index)
      pixels += word(ct.at(index % ct.size[0], index / ct.size[0], page));
    add(0x08, 0x05, "ISO_IR 100");
    add(0x08, 0x60, "CT");
    add(0x08, 0x103E, series);
    add(0x20, 0x0E, "1." + std::to_string(10 + series.size()));
    add(0x20, 0x32, text(ct.patient_from_voxel * Vec3{0, 0, 1.0 * page}));
    add(0x20, 0x37, text(normalized(axes.column(0))) + '\\' + text(normalized(axes.column(1))));
    add(0x28, 0x10, word(ct.size[1]));
    add(0x28, 0x11, word(ct.size[0]));
    add(0x28, 0x30, fmt::format("{:g}\\{:g}", norm(axes.column(1)), norm(axes.column(0))));
    add(0x28, 0x100, word(16));
    add(0x7FE0, 0x10, pixels);
    home.write(fmt::format("{}/{}{}", folder, series, page), bytes);
  }
}

}  // namespace bonetrack::test
