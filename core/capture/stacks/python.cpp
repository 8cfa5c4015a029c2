// Python frames, through the functions that CPython 3.9 and later export.
#include "core/capture/stacks/runtime.h"

#include <dlfcn.h>

#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

using PyObject = void*;

/// Looks a function up when it is constructed.
template <typename Signature>
struct Symbol;

template <typename Result, typename... Arguments>
struct Symbol<Result(Arguments...)> {
    Symbol(const char* name)
        : function(reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))) {}
    Result operator()(Arguments... arguments) const { return function(arguments...); }
    explicit operator bool() const { return function != nullptr; }

    Result (*function)(Arguments...);
};

class Python : public Runtime {
public:
    bool found() const { return m_frameBack && m_frameCode && m_threadState; }

    void take(std::vector<Position>& positions) override {
        // Once finalisation has begun, taking the GIL would end the thread.
        if (!m_isInitialized() || !m_threadState())
            return;
        // A binding may have released the GIL around its call. A destructor may be running with an exception
        // on its way up. And making frame objects must not start a collection, which would make OpenCL calls.
        const int lock = m_ensure();
        PyObject type = nullptr, value = nullptr, traceback = nullptr;
        m_fetchError(&type, &value, &traceback);
        const bool wasCollecting = m_stopCollector && m_stopCollector() != 0;

        PyObject frame = m_currentFrame();
        m_retain(frame);
        while (frame && positions.size() < maxFrames) {
            positions.emplace_back(methodOf(frame), m_frameLine(frame));
            PyObject caller = m_frameBack(frame);
            m_release(frame);
            frame = caller;
        }
        m_release(frame);

        if (wasCollecting)
            m_startCollector();
        m_restoreError(type, value, traceback);
        m_unlock(lock);
    }

    session::Frame describe(Position position) override {
        const std::lock_guard lock(m_mutex);
        session::Frame frame = m_methods[position.first];
        frame.line = static_cast<int>(position.second);
        return frame;
    }

    const void* code() const override { return reinterpret_cast<const void*>(m_currentFrame.function); }

private:
    /// A code object's address. The reference to it is kept, so that the address stays its own.
    std::uintptr_t methodOf(PyObject frame) {
        PyObject code = m_frameCode(frame);
        const std::lock_guard lock(m_mutex);
        const auto [entry, isNew] = m_methods.try_emplace(reinterpret_cast<std::uintptr_t>(code));
        if (isNew) {
            const std::string name = attribute(code, "co_qualname");
            entry->second = {.function = name.empty() ? attribute(code, "co_name") : name,
                             .file = attribute(code, "co_filename"),
                             .language = session::Language::Python};
        } else {
            m_release(code);
        }
        return entry->first;
    }

    std::string attribute(PyObject object, const char* name) const {
        PyObject value = m_attribute(object, name);
        const char* text = value ? m_utf8(value) : nullptr;
        std::string copy = text ? text : "";
        m_release(value);
        m_clearError();
        return copy;
    }

    Symbol<int()> m_isInitialized = "Py_IsInitialized";
    Symbol<void*()> m_threadState = "PyGILState_GetThisThreadState";
    Symbol<int()> m_ensure = "PyGILState_Ensure";
    Symbol<void(int)> m_unlock = "PyGILState_Release";
    Symbol<void(PyObject*, PyObject*, PyObject*)> m_fetchError = "PyErr_Fetch";
    Symbol<void(PyObject, PyObject, PyObject)> m_restoreError = "PyErr_Restore";
    Symbol<void()> m_clearError = "PyErr_Clear";
    Symbol<int()> m_stopCollector = "PyGC_Disable";
    Symbol<int()> m_startCollector = "PyGC_Enable";
    Symbol<PyObject()> m_currentFrame = "PyEval_GetFrame";
    Symbol<PyObject(PyObject)> m_frameBack = "PyFrame_GetBack";
    Symbol<PyObject(PyObject)> m_frameCode = "PyFrame_GetCode";
    Symbol<int(PyObject)> m_frameLine = "PyFrame_GetLineNumber";
    Symbol<PyObject(PyObject, const char*)> m_attribute = "PyObject_GetAttrString";
    Symbol<const char*(PyObject)> m_utf8 = "PyUnicode_AsUTF8";
    Symbol<void(PyObject)> m_retain = "Py_IncRef";
    Symbol<void(PyObject)> m_release = "Py_DecRef";

    std::mutex m_mutex;
    std::unordered_map<std::uintptr_t, session::Frame> m_methods;
};

} // namespace

std::unique_ptr<Runtime> findPython() {
    auto python = std::make_unique<Python>();
    return python->found() ? std::move(python) : nullptr;
}

} // namespace clscope::capture
