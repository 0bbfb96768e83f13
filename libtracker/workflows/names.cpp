#include "libtracker/workflows/names.h"

#include <fmt/core.h>

namespace bonetrack {

std::map<std::string, std::string> settings_record(const TrackOptions& options, const gpu::Device& device) {
  std::map<std::string, std::string> record{
      {"method", method_names().at(static_cast<std::size_t>(options.method))},
      {"cost", cost_names().at(static_cast<std::size_t>(options.cost))},
      {"seed", std::to_string(options.seed)},
      {"backend", std::string(gpu::name_of(device.info().backend))},
      {"device", device.info().name}};
  if (options.contact) record["contact"] = "on";
  if (!options.steady) record["no-steady"] = "on";
  if (options.method == Method::kAuto) return record;
  record["guess"] = guess_names().at(static_cast<std::size_t>(options.guess));
  record["repeats"] = std::to_string(options.repeats);
  if (options.method == Method::kSwarm) {
    record["particles"] = std::to_string(options.swarm.particles);
    record["max-epochs"] = std::to_string(options.swarm.max_epochs);
    record["max-stalls"] = std::to_string(options.swarm.max_stalls);
    record["range"] = fmt::format("{}", options.swarm.high);
  }
  return record;
}

}  // namespace bonetrack
