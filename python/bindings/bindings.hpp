// The parts of the module gapless._core, which python/gapless/_core.pyi describes.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <string>

#include "gapless/context.hpp"
#include "values.hpp"

namespace gapless::python {

namespace nb = nanobind;

/// Python lays its arrays out so, and they are never copied on the way in.
template <class T, class... Shape>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu, Shape...>;

/// In host memory, unless an `OnGpu` comes with it.
template <class T, class... Shape>
using AnyArray = nb::ndarray<T, nb::c_contig, Shape...>;

inline Context context_of(const std::string& device, int threads) {
  Context context{.threads = threads};
  cli::parse_device(device, context);
  return context;
}

/// Labels from a file may be in any encoding.
inline nb::list texts_of(const std::vector<std::string>& labels) {
  nb::list texts;
  for (const std::string& label : labels) {
    texts.append(nb::steal(PyUnicode_DecodeUTF8(label.data(), std::ssize(label), "replace")));
  }
  return texts;
}

void bind_gpus(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_commands(nb::module_& module);
void bind_mapping(nb::module_& module);
void bind_video(nb::module_& module);

}  // namespace gapless::python
