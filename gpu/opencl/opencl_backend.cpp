#include "gpu/opencl/opencl_backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

#include "gpu/opencl/opencl_api.h"
#include "gpu/staging.h"
#include "gpu/volume_layout.h"
#include "libtracker/platform/module.h"

namespace bonetrack::gpu {
namespace {

// Queries that are newer than the 1.2 headers, or NVIDIA's own.
constexpr cl_device_info kMaxSubGroups = 0x105C;
constexpr cl_device_info kHasCollectives = 0x1068;
constexpr cl_device_info kNvidiaComputeMajor = 0x4000;

constexpr std::size_t kLocalMemoryNeeded = 30 << 10;

cl_uint optional_fact(const cl::Device& device, cl_device_info name) {
  cl_uint value = 0;
  return clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : 0;
}

/// The version is "OpenCL 3.0 ...".
char major_version(const cl::Device& device) {
  const std::string version = device.getInfo<CL_DEVICE_VERSION>();
  return version.size() > 7 ? version[7] : '1';
}

std::vector<cl::Device> all_devices() {
  if (!has_opencl_library()) return {};
  // A runtime starts up in its first call, and PoCL gives a second thread devices that are not ready.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    // Microsoft's layer lists every card once more, through Direct3D.
    if (platform.getInfo<CL_PLATFORM_NAME>() == "OpenCLOn12") continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
#ifdef _WIN32
  // The first is the default, and most computers there also have graphics in the processor.
  std::ranges::stable_partition(all, [](const cl::Device& device) {
    return optional_fact(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
  });
#endif
  return all;
}

std::vector<Reduction> reductions_of(const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto has = [&](const char* name) { return extensions.find(name) != std::string::npos; };
  const char major = major_version(device);
  std::vector<Reduction> reductions;
  if (has("cl_nv_device_attribute_query") && optional_fact(device, kNvidiaComputeMajor) >= 5) {
    reductions.push_back(Reduction::kShuffle);
  }
  if (major >= '2' &&
      (has("cl_khr_subgroups") || (major >= '3' && optional_fact(device, kMaxSubGroups) > 0))) {
    reductions.push_back(Reduction::kSubGroup);
  }
  reductions.push_back(Reduction::kPortable);
  // Collectives cost two barriers for each value, where the tree shares them among eight.
  if (major == '2' || (major >= '3' && optional_fact(device, kHasCollectives) != 0))
    reductions.push_back(Reduction::kCollective);
  return reductions;
}

DeviceInfo describe(const cl::Device& device, int index) {
  DeviceInfo info{.backend = Backend::kOpenCl,
                  .index = index,
                  .name = device.getInfo<CL_DEVICE_NAME>(),
                  .driver = fmt::format("{}, driver {}", device.getInfo<CL_DEVICE_VERSION>(),
                                        device.getInfo<CL_DRIVER_VERSION>()),
                  .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0,
                  .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                  .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .largest_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                  .local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
                  .reductions = reductions_of(device)};
  info.group_size = static_cast<int>(std::bit_floor(
      std::min<std::size_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), info.is_gpu ? 256 : 32)));
  // PoCL before it had sub-groups miscompiles the matching kernels when it vectorises a group's items.
  if (!info.is_gpu && info.reductions.size() == 1 && info.driver.find("PoCL") != std::string::npos)
    info.group_size = 1;
  // A processor only imitates textures, and is faster with a plain buffer.
  if (info.is_gpu && device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0) {
    info.largest_texture = static_cast<int>(std::min(device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(),
                                                     device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()));
  }
  if (info.local_memory_bytes < kLocalMemoryNeeded) info.problem = "it has less than 30 KiB of local memory";
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == 0) info.problem = "its driver has no compiler";
  return info;
}

std::string build_options(const cl::Device& device, const DeviceInfo& info, Reduction reduction) {
  std::string options =
      fmt::format("-w -cl-mad-enable -cl-denorms-are-zero -DGROUP_SIZE={}", info.group_size);
  if (info.largest_texture > 0) options += " -DTEXTURES";
  if (reduction == Reduction::kShuffle) options += " -DREDUCE_BY_SHUFFLE";
  if (reduction == Reduction::kSubGroup || reduction == Reduction::kCollective) {
    options += fmt::format(" -cl-std=CL{}.0 -DREDUCE_BY_{}", major_version(device),
                           reduction == Reduction::kSubGroup ? "SUB_GROUP" : "COLLECTIVE");
  }
  return options;
}

Memory owning(cl_mem memory) {
  return {memory, [](void* handle) { clReleaseMemObject(static_cast<cl_mem>(handle)); }};
}

cl_mem handle_of(const Memory& memory) {
  return static_cast<cl_mem>(memory.get());
}

class OpenClDevice final : public Device {
 public:
  OpenClDevice(const DeviceInfo& info, const std::string& variant, cl::Context context, cl::Program program,
               const Device* first = nullptr)
      : Device(info, variant, first), context_(std::move(context)), program_(std::move(program)) {
    cl_int status = CL_SUCCESS;
    queue_ = cl::CommandQueue(context_, 0, &status);
    check(status, "making a queue");
    pinned_ = cl::Buffer(context_, CL_MEM_ALLOC_HOST_PTR, Staging::kBytes, nullptr, &status);
    check(status, "allocating memory for transfers");
    mapped_ = queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, Staging::kBytes,
                                      nullptr, nullptr, &status);
    check(status, "mapping memory for transfers");
    staging_ = Staging(mapped_, [this] { finish(); });
  }
  ~OpenClDevice() override {
    queue_.enqueueUnmapMemObject(pinned_, mapped_);
    queue_.finish();
  }

  Memory allocate(std::size_t bytes) override {
    return counted(bytes, [&] {
      cl_int status = CL_SUCCESS;
      cl_mem buffer = clCreateBuffer(context_(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
      check(status, fmt::format("allocating {} MiB", bytes >> 20U));
      return owning(buffer);
    });
  }

  void write(const Memory& to, std::size_t offset, const void* source, std::size_t bytes) override {
    staging_.write(source, bytes, [&](const void* copy, std::size_t first, std::size_t count) {
      check(clEnqueueWriteBuffer(queue_(), handle_of(to), CL_FALSE, offset + first, count, copy, 0, nullptr,
                                 nullptr),
            "uploading");
    });
  }

  void read(const Memory& from, std::size_t offset, void* destination, std::size_t bytes) override {
    staging_.read(destination, bytes, [&](void* place, std::size_t first, std::size_t count) {
      cl::Event done;
      check(clEnqueueReadBuffer(queue_(), handle_of(from), CL_FALSE, offset + first, count, place, 0, nullptr,
                                &done()),
            "reading results");
      wait_for(done);
    });
  }

  VolumeSet upload_volumes(std::span<const HostVolume> volumes) override {
    constexpr cl_mem_flags kCopied = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    cl_int status = CL_SUCCESS;
    if (info().largest_texture == 0) {
      Cells cells = pack_cells(volumes);
      const Memory buffer = counted(cells.bytes(), [&] {
        return owning(clCreateBuffer(context_(), kCopied, cells.bytes(), cells.values.data(), &status));
      });
      check(status, "uploading the volumes");
      return {buffer, std::move(cells.storage)};
    }
    Atlas atlas = pack_atlas(volumes, info().largest_texture);
    const cl_image_format format{CL_RG, CL_UNORM_INT16};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    shape.image_width = atlas.size[0];
    shape.image_height = atlas.size[1];
    shape.image_array_size = atlas.size[2];
    const Memory image = counted(atlas.bytes(), [&] {
      return owning(clCreateImage(context_(), CL_MEM_READ_WRITE, &format, &shape, nullptr, &status));
    });
    check(status, "allocating the volumes");
    fill_atlas(image, uploads_of(atlas, volumes));
    return {image, std::move(atlas.storage)};
  }

  void finish() override {
    cl::Event done;
    check(queue_.enqueueMarkerWithWaitList(nullptr, &done), "running kernels");
    wait_for(done);
    staging_.release();
  }

  [[nodiscard]] std::unique_ptr<Device> another_queue() const override {
    return info().is_gpu ? std::make_unique<OpenClDevice>(info(), variant(), context_, program_, this)
                         : nullptr;
  }

 private:
  /// A GPU is polled, since a thread that waits inside its driver holds up the other queues' threads.
  void wait_for(const cl::Event& event) const {
    check(queue_.flush(), "running kernels");
    for (cl_int state = CL_QUEUED; info().is_gpu && state > CL_COMPLETE;)
      check(event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &state), "running kernels");
    check(event.wait(), "running kernels");
  }

  [[nodiscard]] cl::Kernel kernel_named(const char* name) const {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(program_, name, &status);
    check(status, fmt::format("loading {}", name));
    return kernel;
  }

  void fill_atlas(const Memory& image, std::span<const AtlasUpload> uploads) {
    if (uploads.empty()) return;
    const cl::Kernel kernel = kernel_named("fill_atlas");
    const Memory staged = allocate(uploads.front().voxels.size_bytes());
    for (const auto& upload : uploads) {
      write(staged, 0, upload.voxels.data(), upload.voxels.size_bytes());
      const std::array arguments{as_argument(upload.part), Argument{.memory = staged.get()},
                                 Argument{.memory = image.get()}};
      check(run(kernel(), 1 + upload.texel_count() / info().group_size, arguments), "uploading the volumes");
    }
    finish();
  }

  void enqueue(Kernel kernel, int groups, std::span<const Argument> arguments) override {
    const auto index = static_cast<std::size_t>(kernel);
    if (kernels_.at(index)() == nullptr) kernels_[index] = kernel_named(kKernelNames[index]);
    if (const cl_int status = run(kernels_[index](), groups, arguments); status != CL_SUCCESS)
      check(status, fmt::format("launching {}", kKernelNames.at(index)));
  }

  cl_int run(cl_kernel handle, int groups, std::span<const Argument> arguments) {
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < arguments.size() && status == CL_SUCCESS; ++i) {
      const Argument& argument = arguments[i];
      status = argument.value != nullptr
                   ? clSetKernelArg(handle, i, argument.size, argument.value)
                   : clSetKernelArg(handle, i, sizeof(cl_mem), static_cast<const void*>(&argument.memory));
    }
    const std::size_t group = info().group_size;
    const std::size_t total = group * groups;
    if (status != CL_SUCCESS) return status;
    return clEnqueueNDRangeKernel(queue_(), handle, 1, nullptr, &total, &group, 0, nullptr, nullptr);
  }

  cl::Context context_;
  cl::Program program_;
  cl::CommandQueue queue_;
  std::array<cl::Kernel, kKernelNames.size()> kernels_;  ///< Each from its first launch on.
  cl::Buffer pinned_;
  void* mapped_ = nullptr;
  Staging staging_{nullptr, {}};
};

}  // namespace

BackendStatus survey_opencl() {
  BackendStatus status{.backend = Backend::kOpenCl};
  for (const cl::Device& device : all_devices())
    status.devices.push_back(describe(device, static_cast<int>(status.devices.size())));
  if (status.devices.empty()) {
    status.absence =
        "no OpenCL runtime offers a device; install your graphics card's driver (on Debian also "
        "nvidia-opencl-icd, "
        "intel-opencl-icd or mesa-opencl-icd, or pocl-opencl-icd for the processor)";
  }
  return status;
}

std::unique_ptr<Device> open_opencl(const DeviceInfo& info, Reduction reduction) {
  const cl::Device device = all_devices().at(info.index);
  cl_int status = CL_SUCCESS;
  const cl::Context context(device, nullptr, nullptr, nullptr, &status);
  check(status, "opening the device");
  return std::make_unique<OpenClDevice>(
      info, std::string(name_of(reduction)), context,
      build_program(context, device, build_options(device, info, reduction)));
}

}  // namespace bonetrack::gpu
