// The fields of a bone's anatomy, and of a project's C3D and events.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/io/input/json.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

Anatomy parse_anatomy(const JsonValue& object);
CaptureLink parse_capture_link(const JsonValue& object, const std::filesystem::path& owner, const Job& job);
Events parse_events(const JsonValue& list);

nlohmann::ordered_json anatomy_json(const Anatomy& anatomy);
nlohmann::ordered_json capture_link_json(const CaptureLink& link, const std::filesystem::path& owner);
nlohmann::ordered_json events_json(const Events& events);

}  // namespace bonetrack
