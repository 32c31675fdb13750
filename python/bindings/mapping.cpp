#include "gapless/mapping.hpp"

#include <mutex>

#include "bindings.hpp"

namespace gapless::python {
namespace {

template <class T>
std::span<T> span_of(const Array<T>& array) {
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
  void apply(const Array<const T>& values, const Array<T>& results) {
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock alone(mutex_);
    mapping_.apply(Vectors<T>{span_of(values), span_of(results)});
  }

 private:
  Mapping mapping_;
  std::mutex mutex_;
};

}  // namespace

void bind_mapping(nb::module_& module) {
  const auto values = nb::arg("values").noconvert();
  const auto results = nb::arg("results").noconvert();
  nb::class_<SharedMapping>(module, "Mapping")
      .def(nb::init<std::int64_t, std::int32_t, const Array<const std::int32_t>&,
                    const Array<const std::int32_t>&, const Array<const double>&,
                    const Array<const std::uint8_t>&, const std::string&, int>(),
           nb::call_guard<nb::gil_scoped_release>())
      .def("apply", &SharedMapping::apply<float>, values, results)
      .def("apply", &SharedMapping::apply<double>, values, results)
      .def("apply", &SharedMapping::apply<std::int64_t>, values, results);
}

}  // namespace gapless::python
