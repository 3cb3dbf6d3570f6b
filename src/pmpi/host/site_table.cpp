#include "src/pmpi/host/site_table.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>

#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/host/python_frames.hpp"
#include "support/digest.hpp"

namespace redscope::pmpi {
namespace {

constexpr std::size_t kMostStacks = 4096;  // a chosen limit on memory, as under deep recursion

/// libunwind caches what it decodes, and is ten times as fast as glibc. It is loaded privately,
/// since as a dependency it would take over the program's exception handling.
decltype(&backtrace) fastest_unwinder() {
  void* const library = dlopen("libunwind.so.8", RTLD_LAZY | RTLD_LOCAL);
  void* const found = library == nullptr ? nullptr : dlsym(library, "unw_backtrace");
  return found == nullptr ? backtrace : reinterpret_cast<decltype(&backtrace)>(found);
}

std::string file_of(const Frame& frame) { return frame.module.substr(frame.module.rfind('/') + 1); }

/// Tells stacks apart within one run. It is taken on every call, so it looks up no module.
std::uint64_t address_key(const char* call, const ReturnAddresses& stack, JoinKind kind) {
  const std::span<void* const> addresses = stack.addresses();
  // A sum, so that the processor can hash the frames side by side.
  const auto hash = [](const void* address, std::uint64_t place) {
    return Digest().add(reinterpret_cast<std::uintptr_t>(address) ^ place << 56).value();
  };
  std::uint64_t key = hash(call, 128 + static_cast<std::uint64_t>(kind));
  for (std::size_t i = 0; i < addresses.size(); ++i) key += hash(addresses[i], i);
  for (const Frame& frame : stack.script())
    key = Digest().add(key).add_text(frame.file).add(frame.line).value();
  return key;
}

/// Up to `depth` frames, the innermost first. Those of the interposer are left out, and Python's
/// take the place of the interpreter's.
std::vector<Frame> program_frames(const ReturnAddresses& stack, std::size_t depth) {
  static const std::string ours = own_path();
  std::vector<Frame> frames;
  for (void* const address : stack.addresses()) {
    Frame frame = frame_at(address);
    if (frame.module == ours || frames.size() == depth) continue;
    // The C library has called main, or a thread's function.
    const std::string file = file_of(frame);
    if (file.starts_with("libc.so") || file.starts_with("libc-2.")) break;
    if (!stack.script().empty() && is_python_itself(frame.module)) break;
    frames.push_back(std::move(frame));
  }
  for (const Frame& frame : stack.script()) {
    if (frames.size() < depth) frames.push_back(frame);
  }
  return frames;
}

/// The id holds no address and no folder, so it is the same in every run of one build.
SiteId id_of(const Site& site) {
  Digest id;
  id.add_text(site.call);
  if (site.kind != JoinKind::floats) id.add_text(name(site.kind));
  for (const Frame& frame : site.stack) id.add_text(file_of(frame)).add(frame.offset);
  return id.value() >> 16;  // 48 bits, for twelve hexadecimal digits
}

}  // namespace

ReturnAddresses::ReturnAddresses(std::size_t depth) {
  if (depth == 0) return;
  static const auto unwind = fastest_unwinder();
  size_ = static_cast<std::size_t>(unwind(addresses_.data(), static_cast<int>(depth + kOwnFrames)));
  script_ = python_frames(depth);
}

Site& SiteTable::find(const char* call, const ReturnAddresses& stack, JoinKind kind) {
  const std::uint64_t key = address_key(call, stack, kind);
  auto& [recent_key, recent] = recent_[key % recent_.size()];
  if (recent == nullptr || recent_key != key) {
    recent = &look_up(key, call, stack, kind);
    recent_key = key;
  }
  return *recent;
}

[[gnu::noinline]] Site& SiteTable::look_up(std::uint64_t key, const char* call,
                                           const ReturnAddresses& stack, JoinKind kind) {
  if (const auto known = by_addresses_.find(key); known != by_addresses_.end())
    return *known->second;
  if (by_addresses_.size() >= kMostStacks && !stack.addresses().empty())
    return find(call, ReturnAddresses(0), kind);

  Site site{.call = call, .stack = program_frames(stack, depth_), .kind = kind};
  Site& entry = with_id(id_of(site));
  if (*entry.call == '\0') {
    std::tie(entry.call, entry.stack, entry.kind) = std::tie(site.call, site.stack, site.kind);
    entry.is_logged = false;
  }
  by_addresses_[key] = &entry;
  return entry;
}

Site& SiteTable::with_id(SiteId id) {
  Site*& entry = by_id_[id];
  if (entry == nullptr) (entry = &sites_.emplace_back())->id = id;
  return *entry;
}

}  // namespace redscope::pmpi
