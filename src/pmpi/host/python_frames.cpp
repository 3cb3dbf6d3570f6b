#include "src/pmpi/host/python_frames.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <memory>

#include "src/pmpi/host/loaded_modules.hpp"

namespace redscope::pmpi {
namespace {

/// A function of CPython's stable interface, found in the running program.
template <class Signature>
Signature* python_function(const char* name) {
  return reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name));
}

struct PythonInterface {
  int (*is_initialized)() = python_function<int()>("Py_IsInitialized");
  void* (*thread_state)() = python_function<void*()>("PyGILState_GetThisThreadState");
  int (*lock)() = python_function<int()>("PyGILState_Ensure");
  void (*unlock)(int) = python_function<void(int)>("PyGILState_Release");
  void* (*current_frame)() = python_function<void*()>("PyEval_GetFrame");
  int (*line_of)(void*) = python_function<int(void*)>("PyFrame_GetLineNumber");
  void* (*attribute)(void*, const char*) =
      python_function<void*(void*, const char*)>("PyObject_GetAttrString");
  const char* (*utf8)(void*, void*) =
      python_function<const char*(void*, void*)>("PyUnicode_AsUTF8AndSize");
  void (*retain)(void*) = python_function<void(void*)>("Py_IncRef");
  void (*release)(void*) = python_function<void(void*)>("Py_DecRef");
  void (*take_error)(void**, void**,
                     void**) = python_function<void(void**, void**, void**)>("PyErr_Fetch");
  void (*set_error)(void*, void*,
                    void*) = python_function<void(void*, void*, void*)>("PyErr_Restore");
  void* none = dlsym(RTLD_DEFAULT, "_Py_NoneStruct");
};

const PythonInterface& python() {
  static const PythonInterface interface;
  return interface;
}

using PythonObject = std::unique_ptr<void, void (*)(void*)>;

PythonObject attribute_of(const PythonObject& object, const char* name) {
  return {object ? python().attribute(object.get(), name) : nullptr, python().release};
}

std::string python_text(const PythonObject& object) {
  const char* const text = object ? python().utf8(object.get(), nullptr) : nullptr;
  return text != nullptr ? text : "?";
}

[[gnu::noinline]] std::vector<Frame> frames_under_lock(std::size_t depth) {
  std::vector<Frame> frames;
  PythonObject frame(python().current_frame(), python().release);
  python().retain(frame.get());
  for (; frame && frame.get() != python().none && frames.size() < depth;
       frame = attribute_of(frame, "f_back")) {
    const PythonObject code = attribute_of(frame, "f_code");
    const std::string file = python_text(attribute_of(code, "co_filename"));
    const std::string function = python_text(attribute_of(code, "co_name"));
    const auto line = static_cast<std::uint64_t>(std::max(python().line_of(frame.get()), 0));
    frames.push_back({file, line, function == "<module>" ? "" : function, file, line});
  }
  return frames;
}

}  // namespace

std::vector<Frame> python_frames(std::size_t depth) {
  if (python().utf8 == nullptr || python().is_initialized() == 0 ||
      python().thread_state() == nullptr)
    return {};
  const int state = python().lock();
  void* type = nullptr;
  void* value = nullptr;
  void* traceback = nullptr;
  // The script keeps its pending error, and sees none of ours.
  python().take_error(&type, &value, &traceback);
  std::vector<Frame> frames = frames_under_lock(depth);
  python().set_error(type, value, traceback);
  python().unlock(state);
  return frames;
}

bool is_python_itself(const std::string& module) {
  static const std::string interpreter = frame_at(python().none).module;
  return module == interpreter || module.find("/mpi4py/") != std::string::npos;
}

}  // namespace redscope::pmpi
