#pragma once

#include "python/support.hpp"

/// One sample, straight from Python objects. NumPy's own conversions would cost more than a small
/// filter's whole update. Whatever is not recognised here takes the general way, in Python.
namespace kadapt::python {

template <Scalar T>
bool read_number(PyObject* object, T& value) {
  Py_complex number{0, 0};
  if (PyFloat_Check(object)) {
    number.real = PyFloat_AS_DOUBLE(object);
  } else if (PySequence_Check(object) == 0) {
    number = PyComplex_AsCComplex(object);
    if (number.real == -1 && PyErr_Occurred() != nullptr) return PyErr_Clear(), false;
  } else {
    return false;
  }
  if constexpr (Complex<T>) {
    value = T(std::complex(number.real, number.imag));
    return true;
  } else {
    value = T(number.real);
    return number.imag == 0;
  }
}

/// Copies a number, a list, a tuple, or a vector of type T, if it is as long as `row`.
template <Scalar T>
bool read_row(PyObject* object, Output<T> row) {
  const Index length = std::ssize(row);
  if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) {
    for (Index j = 0; PySequence_Fast_GET_SIZE(object) == length; ++j) {
      if (j == length) return true;
      if (!read_number(PySequence_Fast_GET_ITEM(object, j), row[j])) return false;
    }
    return false;
  }
  if (length == 1 && read_number(object, row[0])) return true;

  Py_buffer view;
  if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO) != 0) return PyErr_Clear(), false;
  constexpr std::string_view kFormat = std::same_as<RealOf<T>, float> ? "Zf" : "Zd";
  const bool fits =
      view.ndim == 1 && view.shape[0] == length && view.format == kFormat.substr(Real<T> ? 1 : 0);
  const auto* bytes = static_cast<const char*>(view.buf);
  if (fits && view.strides[0] == sizeof(T)) {
    std::memcpy(row.data(), bytes, row.size_bytes());
  } else if (fits) {
    for (Index j = 0; j < length; ++j) std::memcpy(&row[j], bytes + j * view.strides[0], sizeof(T));
  }
  PyBuffer_Release(&view);
  return fits;
}

}  // namespace kadapt::python
