#pragma once

#include <link.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace redscope::pmpi {

/// A place where the dynamic linker puts the address of a symbol that a module uses.
struct Import {
  std::string_view name;
  void** slot;
  bool is_defined_here;
};

/// The program, or one of its shared libraries.
class LoadedModule {
 public:
  /// In the order in which the dynamic linker searches them.
  static std::vector<LoadedModule> all();

  [[nodiscard]] bool holds(const void* address) const { return holds(PT_LOAD, address); }
  [[nodiscard]] std::vector<Import> imports() const;

  /// Sends the module's calls of that symbol to another function.
  void rebind(const Import& import, void* function) const;

 private:
  explicit LoadedModule(const dl_phdr_info& module) : module_(module) {}
  [[nodiscard]] bool holds(std::uint32_t segment_type, const void* address) const;
  [[nodiscard]] std::uintptr_t dynamic_entry(std::int64_t tag) const;

  dl_phdr_info module_;
};

}  // namespace redscope::pmpi
