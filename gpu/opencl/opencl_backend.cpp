#include "gpu/opencl/opencl_backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "gpu/opencl/opencl_api.h"
#include "gpu/volume_layout.h"

namespace bonetrack::gpu {
namespace {

// Queries that are newer than the 1.2 headers, or NVIDIA's own.
constexpr cl_device_info kMaxSubGroups = 0x105C;
constexpr cl_device_info kHasCollectives = 0x1068;
constexpr cl_device_info kNvidiaComputeMajor = 0x4000;

constexpr std::size_t kLocalMemoryNeeded = 30 << 10;
constexpr std::size_t kStagingBytes = 8 << 20;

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
  // A runtime starts up in its first call, and PoCL gives a second thread devices that are not ready.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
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
    for (const char* name : kKernelNames) {
      kernels_.emplace_back(program_, name, &status);
      check(status, fmt::format("loading {}", name));
    }
    staging_ = cl::Buffer(context_, CL_MEM_ALLOC_HOST_PTR, kStagingBytes, nullptr, &status);
    check(status, "allocating memory for transfers");
    staged_ = static_cast<char*>(queue_.enqueueMapBuffer(staging_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                         kStagingBytes, nullptr, nullptr, &status));
    check(status, "mapping memory for transfers");
  }
  ~OpenClDevice() override {
    queue_.enqueueUnmapMemObject(staging_, staged_);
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
    char* place = stage(bytes);
    if (place != nullptr) source = std::memcpy(place, source, bytes);
    check(clEnqueueWriteBuffer(queue_(), handle_of(to), place == nullptr ? CL_TRUE : CL_FALSE, offset, bytes,
                               source, 0, nullptr, nullptr),
          "uploading");
  }

  void read(const Memory& from, std::size_t offset, void* destination, std::size_t bytes) override {
    char* place = stage(bytes);
    check(clEnqueueReadBuffer(queue_(), handle_of(from), CL_TRUE, offset, bytes,
                              place != nullptr ? place : destination, 0, nullptr, nullptr),
          "reading results");
    if (place != nullptr) std::memcpy(destination, place, bytes);
    staged_bytes_ = 0;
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
      return owning(clCreateImage(context_(), CL_MEM_READ_ONLY, &format, &shape, nullptr, &status));
    });
    check(status, "allocating the volumes");
    for_each_stack_of_layers(atlas, volumes,
                             [&](std::size_t first, std::size_t count, const std::uint16_t* texels) {
                               const std::array<std::size_t, 3> corner{0, 0, first};
                               const std::array<std::size_t, 3> size{atlas.size[0], atlas.size[1], count};
                               check(clEnqueueWriteImage(queue_(), handle_of(image), CL_TRUE, corner.data(),
                                                         size.data(), 0, 0, texels, 0, nullptr, nullptr),
                                     "uploading the volumes");
                             });
    return {image, std::move(atlas.storage)};
  }

  void finish() override {
    check(queue_.finish(), "running kernels");
    staged_bytes_ = 0;
  }

  [[nodiscard]] std::unique_ptr<Device> another_queue() const override {
    return info().is_gpu ? std::make_unique<OpenClDevice>(info(), variant(), context_, program_, this)
                         : nullptr;
  }

 private:
  /// Room for a transfer in memory that the card reaches by itself, until the next wait. Null if it is too
  /// large. From other memory, a write would have to wait for the queue.
  char* stage(std::size_t bytes) {
    if (bytes > kStagingBytes) return nullptr;
    if (staged_bytes_ + bytes > kStagingBytes) finish();
    constexpr std::size_t kAlignment = 256;
    return staged_ +
           std::exchange(staged_bytes_, (staged_bytes_ + bytes + kAlignment - 1) / kAlignment * kAlignment);
  }

  void enqueue(Kernel kernel, int groups, std::span<const Argument> arguments) override {
    cl_kernel handle = kernels_.at(static_cast<std::size_t>(kernel))();
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < arguments.size() && status == CL_SUCCESS; ++i) {
      const Argument& argument = arguments[i];
      status = argument.value != nullptr
                   ? clSetKernelArg(handle, i, argument.size, argument.value)
                   : clSetKernelArg(handle, i, sizeof(cl_mem), static_cast<const void*>(&argument.memory));
    }
    const std::size_t group = info().group_size;
    const std::size_t total = group * groups;
    if (status == CL_SUCCESS)
      status = clEnqueueNDRangeKernel(queue_(), handle, 1, nullptr, &total, &group, 0, nullptr, nullptr);
    if (status != CL_SUCCESS)
      check(status, fmt::format("launching {}", kKernelNames.at(static_cast<std::size_t>(kernel))));
  }

  cl::Context context_;
  cl::Program program_;
  cl::CommandQueue queue_;
  std::vector<cl::Kernel> kernels_;
  cl::Buffer staging_;
  char* staged_ = nullptr;  ///< Where that is mapped.
  std::size_t staged_bytes_ = 0;
};

}  // namespace

BackendStatus survey_opencl() {
  BackendStatus status{.backend = Backend::kOpenCl};
  for (const cl::Device& device : all_devices())
    status.devices.push_back(describe(device, static_cast<int>(status.devices.size())));
  if (status.devices.empty()) {
    status.absence =
        "no OpenCL runtime offers a device; install your graphics card's (on Debian: nvidia-opencl-icd, "
        "intel-opencl-icd or mesa-opencl-icd), or pocl-opencl-icd for the processor";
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
