#include "bindings.hpp"
#include "gapless/error.hpp"
#include "gapless/words.hpp"

namespace gapless::python {
namespace {

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const char* name = error.kind() == ErrorKind::bad_input    ? "InputError"
                       : error.kind() == ErrorKind::bad_option ? "OptionError"
                                                               : "Error";
    const nb::module_ errors = nb::module_::import_("gapless._errors");
    const nb::object message = errors.attr("in_keywords")(words::printable(error.what()));
    PyErr_SetObject(errors.attr(name).ptr(), message.ptr());
  }
}

}  // namespace
}  // namespace gapless::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own parameter.
NB_MODULE(_core, module) {
  using namespace gapless::python;
  // Objects that live until Python ends are no leak worth a message.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  module.attr("__version__") = GAPLESS_VERSION;
  bind_gpus(module);
  bind_tables(module);
  bind_commands(module);
  bind_mapping(module);
  bind_video(module);
}
