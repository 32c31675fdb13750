#include "gapless/mapping.hpp"

#include <mutex>

#include "bindings.hpp"

namespace gapless::python {
namespace {

template <class T, class... Traits>
std::span<T> span_of(const nb::ndarray<T, Traits...>& array) {
  return {array.data(), array.size()};
}

/// Python's threads may share it.
class SharedMapping {
 public:
  SharedMapping(std::int64_t sources, std::int32_t targets, const Array<const std::int32_t>& to,
                const Array<const std::int32_t>& from, const Array<const double>& weights,
                const Array<const std::uint8_t>& operators, const std::string& device, int threads)
      : mapping_(context_of(device, threads),
                 {sources,
                  targets,
                  span_of(to),
                  span_of(from),
                  span_of(weights),
                  {reinterpret_cast<const Operator*>(operators.data()), operators.size()}}) {}

  template <class T>
  void apply(const AnyArray<const T>& values, const AnyArray<T>& results, const OnGpu* gpu) {
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock alone(mutex_);
    const Vectors<T> vectors{span_of(values), span_of(results)};
    gpu != nullptr ? mapping_.apply(vectors, *gpu) : mapping_.apply(vectors);
  }

 private:
  Mapping mapping_;
  std::mutex mutex_;
};

}  // namespace

void bind_mapping(nb::module_& module) {
  const auto values = nb::arg("values").noconvert();
  const auto results = nb::arg("results").noconvert();
  const auto gpu = nb::arg("gpu").none();
  nb::class_<SharedMapping>(module, "Mapping")
      .def(nb::init<std::int64_t, std::int32_t, const Array<const std::int32_t>&,
                    const Array<const std::int32_t>&, const Array<const double>&,
                    const Array<const std::uint8_t>&, const std::string&, int>(),
           nb::call_guard<nb::gil_scoped_release>())
      .def("apply", &SharedMapping::apply<float>, values, results, gpu)
      .def("apply", &SharedMapping::apply<double>, values, results, gpu)
      .def("apply", &SharedMapping::apply<std::int64_t>, values, results, gpu);
}

}  // namespace gapless::python
