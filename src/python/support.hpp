#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "kadapt/core/interrupt.hpp"
#include "kadapt/io/model_file.hpp"

/// A setting is a `str` in Python, as it is text in C++.
template <>
struct nanobind::detail::type_caster<kadapt::Value> {
  NB_TYPE_CASTER(kadapt::Value, const_name("str"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    std::string text;
    if (!try_cast(source, text)) return false;
    value = std::move(text);
    return true;
  }
  static handle from_cpp(const kadapt::Value& setting, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(setting.text().data(), std::ssize(setting.text()), "replace");
  }
};

/// The extension module. It takes arrays that kadapt/_arrays.py has put in order.
namespace kadapt::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

using Array = nb::ndarray<nb::ro, nb::device::cpu>;

/// The rows of a matrix, which may be any distance apart, or a vector as a column.
template <Scalar T>
Rows<T> rows_of(const Array& array) {
  const bool matrix = array.ndim() == 2;
  if (array.dtype() != nb::dtype<T>() || (!matrix && array.ndim() != 1) ||
      (matrix && array.shape(0) > 0 && array.shape(1) > 1 && array.stride(1) != 1)) {
    throw UsageError("the array is not of the type or layout that the model takes");
  }
  return {static_cast<const T*>(array.data()), Index(array.shape(0)),
          matrix ? Index(array.shape(1)) : 1, array.stride(0)};
}

/// A contiguous vector; empty for None.
template <Scalar T>
Input<T> values_of(const std::optional<Array>& array) {
  if (!array) return {};
  const Rows<T> column = rows_of<T>(*array);
  if (column.dim != 1 || (column.count > 1 && column.stride != 1))
    throw UsageError("the array must be a contiguous vector");
  return {column.data, std::size_t(column.count)};
}

/// The same, for an array that was made to take results.
template <Scalar T>
Output<T> places_of(const std::optional<Array>& array) {
  const Input<T> values = values_of<T>(array);
  return {const_cast<T*>(values.data()), values.size()};
}

template <class T>
nb::object to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape = {}) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  owned->reserve(1);  // NumPy takes a null pointer as a request to allocate
  using Result = nb::ndarray<nb::numpy, T>;
  return nb::cast(shape.size() > 0 ? Result(owned->data(), shape, owner)
                                   : Result(owned->data(), {owned->size()}, owner));
}

inline nb::object to_numpy(const Matrix<double>& matrix) {
  std::vector<double> values;
  values.reserve(matrix.count() * matrix.dim());
  for (Index i = 0; i < matrix.count(); ++i)
    values.insert(values.end(), matrix[i].begin(), matrix[i].end());
  return to_numpy(std::move(values), {std::size_t(matrix.count()), std::size_t(matrix.dim())});
}

/// Runs `job` without the GIL. Now and then, it lets Python handle signals; if a handler raises,
/// as Ctrl-C's does, the job is interrupted and that exception is passed on.
template <class Job>
auto released(const Job& job) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kInterval = std::chrono::milliseconds(50);
  std::optional<nb::python_error> raised;
  std::atomic<bool> stopping{false};
  auto due = Clock::now() + kInterval;
  const InterruptCheck check = [&, caller = std::this_thread::get_id()] {
    if (stopping || std::this_thread::get_id() != caller || Clock::now() < due)
      return stopping.load();
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) raised.emplace();
    due = Clock::now() + kInterval;
    return stopping = raised.has_value();
  };
  // Thrown even if the job was just finishing, so that no Ctrl-C is lost.
  const auto pass_on = [&] {
    if (raised) throw std::move(*raised);
  };
  const auto run = [&] {
    const nb::gil_scoped_release no_gil;
    const InterruptScope scope(&check);
    return job();
  };
  try {
    if constexpr (std::is_void_v<decltype(job())>) {
      run();
      pass_on();
    } else {
      auto result = run();
      pass_on();
      return result;
    }
  } catch (const Interrupted&) {
    pass_on();
    throw;
  }
}

/// Gives a class `to_file` and `from_file`, and pickles it as its model file.
template <class Saved>
void bind_file(nb::class_<Saved>& type, const char* kind) {
  const auto to_file = [kind](const Saved& self) { return ModelFile{kind}.holding(self); };
  type.def("to_file", to_file).def("__getstate__", to_file);
  type.def_static("from_file", [](const ModelFile& file) { return file.restore(Saved::load); });
  type.def("__setstate__",
           [](Saved* self, const ModelFile& file) { new (self) Saved(file.restore(Saved::load)); });
}

void bind_adaptive(nb::module_& module);
void bind_batch(nb::module_& module);
void bind_spikes(nb::module_& module);

}  // namespace kadapt::python
