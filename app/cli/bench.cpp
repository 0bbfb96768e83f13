#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/terminal.h"
#include "bench/batches.h"
#include "bench/workloads.h"
#include "gpu/backends.h"
#include "libtracker/base/statistics.h"
#include "libtracker/workflows/facts.h"

namespace bonetrack::cli {
namespace {

/// The device as it is by default, or the variants that were asked for. The quick workloads show all of a
/// processor's, so that one run gives their ratios.
std::vector<gpu::DeviceChoice> variants_of(const gpu::DeviceChoice& choice, const gpu::DeviceInfo& info,
                                           const std::string& workload, const Arguments& arguments) {
  if (info.backend != gpu::Backend::kCpu) return {choice};
  std::vector<std::string> names = arguments.texts("--variant");
  if (names.empty() && workload == "cost") names = {"scalar", "threads", "simd", "simd-threads"};
  std::vector<gpu::DeviceChoice> variants;
  for (const std::string& name : names) {
    const bool threaded = name.ends_with("threads");
    if (threaded && info.compute_units == 1 && !arguments.has("--variant")) continue;
    variants.push_back({.backend = gpu::Backend::kCpu,
                        .threads = threaded ? choice.threads : 1,
                        .simd = name.starts_with("simd"),
                        .memory_bytes = choice.memory_bytes});
  }
  return variants.empty() ? std::vector{choice} : variants;
}

std::vector<std::string> flags_of(const gpu::Device& device) {
  const gpu::DeviceInfo& info = device.info();
  const bool cpu = info.backend == gpu::Backend::kCpu;
  return {"--backend",
          std::string(gpu::name_of(info.backend)),
          "--device",
          std::to_string(info.index),
          cpu ? "--threads" : "--reduction",
          cpu ? std::to_string(info.compute_units) : device.variant(),
          "--device-memory",
          std::to_string(std::min<std::size_t>(info.memory_bytes >> 20U, std::numeric_limits<int>::max()))};
}

/// Prints a row for people on `stream`, and returns the same for programs.
Facts describe(const std::string& workload, const gpu::Device& device, const bench::Timing& timing,
               std::FILE* stream) {
  const auto [least, greatest] = std::ranges::minmax(timing.seconds);
  const double typical = median(timing.seconds);
  const std::string backend(gpu::name_of(device.info().backend));
  Facts facts;
  facts.text("workload", workload)
      .text("backend", backend)
      .text("device", device.info().name)
      .text("variant", device.variant())
      .number("median_seconds", typical)
      .number("min_seconds", least)
      .number("max_seconds", greatest)
      .number("repeats", static_cast<double>(timing.seconds.size()))
      .text("seconds_per", timing.each)
      .number("rate", timing.items / typical)
      .text("rate_unit", timing.item_name + "/s");
  if (workload == "swarm") facts.numbers("seconds", timing.seconds);
  std::string accuracy;
  if (const std::optional<Accuracy>& a = timing.accuracy) {
    facts.number("poses", a->poses)
        .number("poses_within_limits", a->good)
        .number("median_error_mm", a->median.mm)
        .number("median_error_degrees", a->median.degrees);
    accuracy = fmt::format("; {} of {} within limits, median {:.3f} mm, {:.2f} degrees", a->good, a->poses,
                           a->median.mm, a->median.degrees);
  }
  fmt::print(stream, "{:<5} {:<7}{:<13}{:>10.3f} ms for {} ({:.3f} to {:.3f}), {:.1f} {}/s{}\n", workload,
             backend, device.variant(), 1e3 * typical,
             timing.each == "bone and frame" ? "a bone and frame" : timing.each, 1e3 * least, 1e3 * greatest,
             timing.items / typical, timing.item_name, accuracy);
  std::fflush(stream);
  return facts;
}

void run_bench(const Arguments& arguments) {
  bench::BenchSettings settings{.uncompressed = arguments.has("--uncompressed")};
  if (arguments.has("--data")) settings.data = arguments.path("--data");
  if (arguments.has("--frames")) settings.frames = arguments.integer("--frames");
  bench::BenchData data(settings, warnings_job());
  const std::vector<std::string> workloads =
      arguments.has("--workload") ? arguments.texts("--workload") : bench::workload_names();
  const int repeats = arguments.has("--repeats") ? arguments.integer("--repeats") : 0;
  std::FILE* table = arguments.has("--json") ? stderr : stdout;
  std::vector<Facts> results;
  for (const std::string& backend :
       arguments.has("--backend") ? arguments.texts("--backend") : std::vector<std::string>{"auto"}) {
    const gpu::DeviceChoice choice = device_choice(arguments, backend);
    const gpu::DeviceInfo info = gpu::open_device(choice, warnings_job().on_warning)->info();
    fmt::print(table, "{}: {}, {} compute units\n", gpu::name_of(info.backend), info.name,
               info.compute_units);
    if (arguments.has("--export-drr"))
      bench::export_drr(arguments.path("--export-drr"), *gpu::open_device(choice), data.stills());
    for (const std::string& workload : workloads) {
      for (const gpu::DeviceChoice& variant : variants_of(choice, info, workload, arguments)) {
        // `track` has no flag for the scalar kernels.
        if ((workload == "trial" || workload == "skeleton") && !variant.simd) continue;
        const std::unique_ptr<gpu::Device> device = gpu::open_device(variant);
        if (arguments.has("--profile")) device->start_profile();
        results.push_back(describe(workload, *device,
                                   bench::run_workload(workload, *device, data, repeats, flags_of(*device)),
                                   table));
        print_profile(*device);
      }
    }
  }
  if (arguments.has("--json")) fmt::print("{}\n", Facts().list("results", results).as_json());
}

}  // namespace

Command bench_command() {
  std::vector<std::string> workloads = bench::workload_names();
  workloads.emplace_back("skeleton");
  return {
      .name = "bench",
      .summary = "Time the standard workloads",
      .options = with_device_options(
          {{.name = "--data",
            .kind = Kind::kPath,
            .help = "The folder of the wrist sample, or for skeleton of the foot (default: procedural bones)",
            .value_name = "DIR"},
           {.name = "--workload",
            .help = "Default: all but skeleton",
            .choices = workloads,
            .repeated = true},
           {.name = "--backend",
            .help = "Default: auto",
            .choices = {"auto", "cuda", "opencl", "cpu"},
            .repeated = true},
           {.name = "--variant",
            .help = "Of the CPU back end",
            .choices = {"scalar", "threads", "simd", "simd-threads"},
            .repeated = true},
           {.name = "--frames",
            .kind = Kind::kInteger,
            .help = "The length of the video (default 300 for track and trial, and 200 for skeleton)",
            .value_name = "N",
            .least = 2,
            .greatest = 5000},
           {.name = "--uncompressed",
            .kind = Kind::kFlag,
            .help = "Store the images of trial and skeleton without LZW"},
           {.name = "--repeats",
            .kind = Kind::kInteger,
            .help = "Default: as the workload and the device suggest",
            .value_name = "N",
            .least = 1,
            .greatest = 100000},
           {.name = "--export-drr",
            .kind = Kind::kPath,
            .help = "Write the scene and the images of drr, to compare other programs",
            .value_name = "DIR"},
           {.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"}}),
      .run = run_bench};
}

}  // namespace bonetrack::cli
