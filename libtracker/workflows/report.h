#pragma once

#include "libtracker/workflows/open.h"
#include "libtracker/workflows/report_page.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack {

struct ReportSettings {
  std::filesystem::path track_report{};
  std::optional<std::string> title{};
  int worst_frames = ReportOptions{}.worst_frames;
};
void declare(OptionTable& table, ReportSettings& settings);

/// Writes one HTML page. Without a track's report the poses are judged against the images; either way the
/// flags that they carry are shown. After a stop request nothing is written.
void write_report(const std::filesystem::path& file, const Loaded& loaded, const NamedTrack& track,
                  const Selection& selection, const ReportSettings& settings, RunFiles& files,
                  const Tools& tools);

}  // namespace bonetrack
