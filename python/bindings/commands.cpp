// Every command as a function, on tables that are held in memory or on files.
#include <chrono>
#include <exception>

#include "bindings.hpp"
#include "gapless/error.hpp"
#include "held.hpp"
#include "paths.hpp"
#include "program.hpp"

namespace gapless::python {
namespace {

/// Now and then it takes the interpreter's lock, to tell of progress and to look for Ctrl-C.
class Watch {
 public:
  explicit Watch(nb::handle show) : show_(show) {}

  void note(const Progress& progress) {
    stage_ = progress.stage;
    fraction_ = progress.fraction;
    should_stop();
  }

  bool should_stop() {
    const auto now = std::chrono::steady_clock::now();
    if (raised_ || now < next_look_) return static_cast<bool>(raised_);
    next_look_ = now + std::chrono::milliseconds(50);
    const nb::gil_scoped_acquire locked;
    try {
      if (PyErr_CheckSignals() != 0) nb::raise_python_error();
      if (!show_.is_none() && !stage_.empty()) show_(stage_, fraction_);
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
    }
    return static_cast<bool>(raised_);
  }

  void rethrow() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  nb::handle show_;
  std::string stage_;
  double fraction_ = 0;
  std::chrono::steady_clock::time_point next_look_;
  std::exception_ptr raised_;
};

/// Arguments are bytes, as paths may be in any encoding.
std::vector<std::string> words_of(const std::vector<nb::bytes>& arguments) {
  std::vector<std::string> words;
  words.reserve(arguments.size());
  for (const nb::bytes& argument : arguments) words.emplace_back(argument.c_str(), argument.size());
  return words;
}

/// Gives the summary for people, and as JSON.
nb::tuple call(const std::vector<nb::bytes>& arguments, cli::Held& held, nb::handle show) {
  const std::vector<std::string> words = words_of(arguments);
  Watch watch(show);
  cli::Request request{.held = &held};
  request.context.progress = [&](const Progress& progress) { watch.note(progress); };
  request.context.should_stop = [&] { return watch.should_stop(); };
  cli::Outcome outcome;
  try {
    const nb::gil_scoped_release unlocked;
    outcome = cli::call_command(words, request);
  } catch (const Error&) {
    watch.rethrow();
    throw;
  }
  watch.rethrow();
  const double seconds = outcome.json.value("seconds", 0.0);
  return nb::make_tuple(nb::bytes(outcome.text.data(), outcome.text.size()),
                        cli::as_json(outcome, seconds));
}

int run_as_program(const std::vector<nb::bytes>& arguments) {
  std::vector<const char*> line = {"gapless"};
  for (const nb::bytes& argument : arguments) line.push_back(argument.c_str());
  return cli::run_program(static_cast<int>(line.size()), line.data());
}

std::optional<Table> take_table(cli::Held& held, const std::string& name) {
  auto found = held.tables.extract(name);
  return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

void save(const Model& model, const nb::bytes& path) {
  const cli::Request request{.paths = {.saved_model = path.c_str()}};
  const nb::gil_scoped_release unlocked;
  cli::check_paths(request, {});
  Outputs outputs;
  save_model(model, request.paths.saved_model, outputs);
  outputs.commit();
}

Model load(const nb::bytes& path) {
  const std::string name = path.c_str();
  const nb::gil_scoped_release unlocked;
  return load_model({}, name);
}

}  // namespace

void bind_commands(nb::module_& module) {
  using cli::Held;
  nb::class_<Model>(module, "Model")
      .def("save", save)
      .def_static("load", load)
      .def_prop_ro("columns", &Model::columns)
      .def_prop_ro("column_labels",
                   [](const Model& model) { return texts_of(model.column_labels()); });
  nb::class_<Held>(module, "Held")
      .def(nb::init<>())
      .def("give", [](Held& held, const std::string& name,
                      Table& table) { held.tables[name] = std::exchange(table, {}); })
      .def("give_structure",
           [](Held& held, StructureFile& file) { held.structure = std::move(file); })
      .def("give_gpu_table", [](Held& held, const GpuTable& table) { held.gpu_table = table; })
      .def("give_model", [](Held& held, const Model& model) { held.model = model; })
      .def("take", take_table)
      .def("take_model", [](const Held& held) { return held.model; });
  module.def("call", call, nb::arg("arguments"), nb::arg("held"), nb::arg("show").none());
  module.def("run_as_program", run_as_program);
}

}  // namespace gapless::python
