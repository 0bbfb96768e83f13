#include "ui/graphics/compositor.h"

#include <GL/glew.h>

#include <algorithm>
#include <stdexcept>

namespace bonetrack::ui {
namespace {

constexpr const char* kVertexShader = R"(#version 150
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); })";

// The picture is drawn top row first and with blue and red exchanged, which is how `Pixels` holds it.
constexpr const char* kCommon = R"(#version 150
uniform sampler2D radiograph, drr, mask;
uniform vec4 radiograph_place, drr_place, mask_place;
uniform vec2 window;
uniform vec4 colour;
uniform float gain, edge, reach, dark_level, has_mask;
out vec4 result;
float at(sampler2D layer, vec4 place, vec2 offset) {
  return textureLod(layer, (gl_FragCoord.xy + offset - place.xy) * place.zw, 0.0).r;
}
float recorded() { return max(at(radiograph, radiograph_place, vec2(0.0)), 0.0); }
float computed() { return gain * at(drr, drr_place, vec2(0.0)); }
float inside(float x, float y) { return min(at(drr, drr_place, reach * vec2(x, y)) / (2.0 * edge), 1.0); }
float lit() { return has_mask > 0.0 ? at(mask, mask_place, vec2(0.0)) : 1.0; }
float windowed(float value) { return clamp((value - window.x) / window.y + 0.5, 0.0, 1.0); }
vec4 grey(float value) { return vec4(vec3(windowed(sqrt(value * sqrt(value)))), 1.0); }
void main() {)";

/// In the order of `Compositor::Pass`.
constexpr std::array kPassBodies{
    "result = grey(recorded()); }",
    "float value = windowed(recorded()); result = vec4(value, 0.5 * value * lit(), 0.0, 1.0); }",
    R"(vec2 slope = vec2(inside(1.0, 0.0) - inside(-1.0, 0.0), inside(0.0, 1.0) - inside(0.0, -1.0));
       result = vec4(colour.bgr, colour.a * smoothstep(0.2, 0.9, length(slope))); })",
    "float value = min(computed(), 1.0); result = vec4(0.0, 0.5 * value * lit(), value, 0.0); }",
    "result = grey(max((recorded() + dark_level) * exp(computed()) - dark_level, 0.0)); }",
    "result = vec4(vec3(exp(-computed())), 1.0); }"};

void attach(GLuint program, GLenum kind, const std::string& source) {
  const GLuint shader = glCreateShader(kind);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

GLuint program_of(const char* body) {
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, kVertexShader);
  attach(program, GL_FRAGMENT_SHADER, std::string(kCommon) + body);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked != 0) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw std::runtime_error(std::string("the OpenGL driver refuses a shader: ") + log.data());
}

void set(GLuint program, const char* name, double value) {
  glUniform1f(glGetUniformLocation(program, name), static_cast<float>(value));
}

/// Left, top, width and height on the screen.
std::array<float, 4> place_of(const Patch& patch, const Viewport& viewport) {
  const auto on_screen = [&](double length) { return static_cast<float>(length * viewport.scale); };
  return {on_screen(patch.left - viewport.left), on_screen(patch.top - viewport.top),
          on_screen(patch.columns * patch.cell_width), on_screen(patch.rows * patch.cell_height)};
}

}  // namespace

Compositor::Compositor() {
  glewExperimental = GL_TRUE;
  const GLenum status = glewInit();
  // Under EGL only the functions of GLX are missing, and none is used.
  if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY)
    throw std::runtime_error(reinterpret_cast<const char*>(glewGetErrorString(status)));
  std::ranges::transform(kPassBodies, programs_.begin(), program_of);
  GLuint vertices = 0;
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  glEnable(GL_SCISSOR_TEST);
}

void Compositor::draw_into(Target& target) const {
  if (target.frame_buffer == 0) {
    glGenFramebuffers(1, &target.frame_buffer);
    glGenRenderbuffers(1, &target.storage);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, target.frame_buffer);
  auto& [width, height] = target.size;
  if (viewport_.width > width || viewport_.height > height) {
    target.size = {std::max(viewport_.width, width), std::max(viewport_.height, height)};
    glBindRenderbuffer(GL_RENDERBUFFER, target.storage);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target.storage);
  }
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw std::runtime_error("the OpenGL driver cannot draw a view of this size");
  glViewport(0, 0, viewport_.width, viewport_.height);
  glScissor(0, 0, viewport_.width, viewport_.height);
}

void Compositor::bind(int unit, const char* name, const Layer& layer) {
  if (!layer.image) return;
  glActiveTexture(GL_TEXTURE0 + unit);
  const auto [entry, is_new] = textures_.try_emplace(layer.image);
  if (is_new) glGenTextures(1, &entry->second);
  glBindTexture(GL_TEXTURE_2D, entry->second);
  if (is_new) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, layer.image->width, layer.image->height, 0, GL_RED, GL_FLOAT,
                 layer.image->values.data());
  }
  const auto [left, top, width, height] = place_of(layer.patch, viewport_);
  glUniform1i(glGetUniformLocation(program_, name), unit);
  glUniform4f(glGetUniformLocation(program_, (std::string(name) + "_place").c_str()), left, top, 1 / width,
              1 / height);
}

void Compositor::begin(Pass pass, const Picture& picture) {
  program_ = programs_[pass];
  glUseProgram(program_);
  bind(0, "radiograph", picture.radiograph);
  bind(1, "mask", picture.background);
  set(program_, "has_mask", picture.background.image ? 1 : 0);
  set(program_, "dark_level", kDarkLevel);
  glUniform2f(glGetUniformLocation(program_, "window"), static_cast<float>(picture.look.level),
              static_cast<float>(picture.look.window));
  glEnable(GL_BLEND);
  if (pass == kOutline) {
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  } else if (pass == kRed) {
    glBlendFunc(GL_ONE, GL_ONE);
  } else if (pass == kShadow) {
    glBlendFunc(GL_ZERO, GL_SRC_COLOR);
  } else {
    glDisable(GL_BLEND);
  }
}

void Compositor::fill(const Patch& patch, const Patch& limit) {
  const std::array<float, 4> first = place_of(patch, viewport_);
  const std::array<float, 4> second = place_of(limit, viewport_);
  const auto span = [&](int axis, int size) {
    const double start = std::clamp<double>(std::max(first[axis], second[axis]), 0, size);
    const double end = std::clamp<double>(
        std::min(first[axis] + first[axis + 2], second[axis] + second[axis + 2]), start, size);
    return std::array{static_cast<int>(std::lround(start)), static_cast<int>(std::lround(end))};
  };
  const auto [left, right] = span(0, viewport_.width);
  const auto [top, bottom] = span(1, viewport_.height);
  glScissor(left, top, right - left, bottom - top);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Compositor::draw_bone(const Picture& picture, const BoneLayer& bone, bool flicker, double line_width) {
  const ShownBone& shown = bone.shown;
  Pass pass = kOutline;
  if (picture.mode == ViewMode::kComposite) pass = kRed;
  if (picture.mode == ViewMode::kDifference && shown.is_current && picture.radiograph.image) pass = kCancel;
  if (picture.mode == ViewMode::kFlicker) pass = kShadow;
  if (pass == kShadow && !flicker) return;
  begin(pass, picture);
  bind(2, "drr", bone.drr);
  set(program_, "gain", bone.gain);
  set(program_, "edge", bone.edge);
  set(program_, "reach", line_width * (shown.is_selected ? 1 : 0.7));
  const auto [red, green, blue] = shown.colour;
  glUniform4f(glGetUniformLocation(program_, "colour"), static_cast<float>(red), static_cast<float>(green),
              static_cast<float>(blue), shown.is_selected || shown.is_placed ? 1.0F : 0.7F);
  fill(bone.drr.patch, pass == kCancel ? picture.radiograph.patch : bone.drr.patch);
}

void Compositor::draw_underlay(const Picture& picture, bool flicker, double line_width) {
  const float backdrop = flicker ? 0.6F : 0.04F;
  glClearColor(backdrop, backdrop, backdrop, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  if (picture.radiograph.image && !flicker) {
    begin(picture.mode == ViewMode::kComposite ? kBlue : kGrey, picture);
    fill(picture.radiograph.patch, picture.radiograph.patch);
  }
  for (const BoneLayer& bone : picture.bones) draw_bone(picture, bone, flicker, line_width);
}

Pixels Compositor::draw(int camera, const Picture& picture, bool flicker, double line_width) {
  std::erase_if(textures_, [](const auto& entry) {
    const bool is_forgotten = entry.first.use_count() == 1;
    if (is_forgotten) glDeleteTextures(1, &entry.second);
    return is_forgotten;
  });
  viewport_ = picture.viewport;
  flicker = flicker && picture.mode == ViewMode::kFlicker;
  // In the difference the current bone, which comes last, is cancelled before the others are outlined on top.
  const auto is_on_top = [&](const BoneLayer& bone) {
    return bone.shown.is_current || picture.mode == ViewMode::kDifference;
  };
  Picture under = picture;
  std::erase_if(under.bones, is_on_top);
  Underlay& underlay = underlays_[camera];
  if (under != underlay.picture || flicker != underlay.flicker) {
    draw_into(underlay.target);
    draw_underlay(under, flicker, line_width);
    underlay = {underlay.target, std::move(under), flicker};
  }
  draw_into(target_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, underlay.target.frame_buffer);
  // With a scissor, Mesa would copy through a shader.
  glDisable(GL_SCISSOR_TEST);
  glBlitFramebuffer(0, 0, viewport_.width, viewport_.height, 0, 0, viewport_.width, viewport_.height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glEnable(GL_SCISSOR_TEST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target_.frame_buffer);
  std::for_each(picture.bones.rbegin(), picture.bones.rend(), [&](const BoneLayer& bone) {
    if (is_on_top(bone)) draw_bone(picture, bone, flicker, line_width);
  });
  Pixels pixels{viewport_.width, viewport_.height};
  pixels.values.resize(static_cast<std::size_t>(pixels.width) * pixels.height);
  glReadPixels(0, 0, pixels.width, pixels.height, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels.values.data());
  return pixels;
}

}  // namespace bonetrack::ui
