// The module itself: errors, the catalogue, model files and signals.

#include "kadapt/catalogue/batch_model.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/linear/theory.hpp"
#include "kadapt/pipeline/signals.hpp"
#include "kadapt/simd/targets.hpp"
#include "python/support.hpp"

namespace kadapt::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* type, const std::exception& error, const auto&... more) {
    const nb::object text = nb::cast(Value(error.what()));
    const nb::object instance = nb::module_::import_("kadapt.errors").attr(type)(text, more...);
    PyErr_SetObject(instance.type().ptr(), instance.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const RowError& error) {
    raise(error.kind() == RowError::Kind::diverged ? "DivergenceError" : "SampleError", error,
          error.row());
  } catch (const DataError& error) {
    raise("DataError", error);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  }
}

void bind_catalogue(nb::module_& module) {
  static constexpr std::array kKinds{"number", "integer", "numbers", "choice", "text"};
  nb::class_<Field>(module, "Field")
      .def_ro("name", &Field::name)
      .def_prop_ro("kind", [](const Field& field) { return kKinds.at(int(field.kind)); })
      .def_ro("help", &Field::help)
      .def_ro("default", &Field::fixed_default)
      .def_ro("rule", &Field::rule)
      .def_prop_ro("allowed", &Field::allowed);
  nb::class_<About>(module, "About")
      .def_ro("name", &About::name)
      .def_ro("class_name", &About::class_name)
      .def_ro("title", &About::title)
      .def_ro("source", &About::source);

  module.def("catalogue", [] {
    std::vector<About> all;
    for (const Entry& entry : catalogue()) all.push_back(entry.about);
    return all;
  });
  module.def("filter_fields", [](std::string_view name, const Settings& settings) {
    return Blueprint(name, settings).fields();
  });
}

void bind_model_file(nb::module_& module) {
  nb::class_<ModelFile>(module, "ModelFile")
      .def_ro("kind", &ModelFile::kind)
      .def_rw("inputs", &ModelFile::inputs)
      .def_rw("target", &ModelFile::target)
      .def_rw("classes", &ModelFile::classes)
      .def("write", &ModelFile::write, nb::call_guard<nb::gil_scoped_release>())
      .def_static("read", &ModelFile::read, nb::call_guard<nb::gil_scoped_release>())
      .def("__getstate__",
           [](const ModelFile& file) {
             const std::string bytes = file.encode();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](ModelFile* file, const nb::bytes& bytes) {
        new (file) ModelFile(ModelFile::decode({bytes.c_str(), bytes.size()}));
      });
}

void bind_theory(nb::module_& module) {
  nb::class_<LmsTheory>(module, "LmsTheory")
      .def("__init__",
           [](LmsTheory* self, const Array& r) { new (self) LmsTheory(rows_of<double>(r)); })
      .def("wiener_solution",
           [](const LmsTheory& self, const Array& p) {
             return to_numpy(self.wiener_solution(values_of<double>(p)));
           })
      .def("stability_limit", &LmsTheory::stability_limit)
      .def("safe_step", &LmsTheory::safe_step)
      .def("misadjustment", &LmsTheory::misadjustment)
      .def("learning_curve",
           [](const LmsTheory& self, double step, const Array& wiener, double noise, Index count) {
             return to_numpy(self.learning_curve(step, values_of<double>(wiener), noise, count));
           })
      .def("tracking_error", &LmsTheory::tracking_error)
      .def("best_tracking_step", &LmsTheory::best_tracking_step);
}

nb::tuple generate(std::string_view name, Index rows, std::optional<double> noise,
                   std::uint64_t seed) {
  const Signal& signal = find_signal(name);
  Matrix<double> table(rows, std::ssize(signal.columns));
  released([&] {
    const Signal::Generator next = signal.start(noise.value_or(signal.noise), seed);
    for (Index i = 0; i < rows; ++i) {
      if (i % 4096 == 0) stop_if_interrupted();
      next(table[i]);
    }
  });
  return nb::make_tuple(signal.columns, to_numpy(table));
}

}  // namespace
}  // namespace kadapt::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own parameter
NB_MODULE(_core, module) {
  using namespace kadapt::python;
  nb::set_leak_warnings(false);  // classes made from the catalogue live until the process ends
  nb::register_exception_translator(translate);
  module.attr("version") = KADAPT_VERSION;
  module.def("thread_count", &kadapt::thread_count);
  module.def("set_thread_count", &kadapt::set_thread_count);
  module.def("instruction_set", &kadapt::simd::active_target);
  module.def("generate", &generate, "name"_a, "rows"_a, "noise"_a.none(), "seed"_a);
  bind_catalogue(module);
  bind_model_file(module);
  bind_theory(module);
  bind_adaptive(module);
  bind_batch(module);
  bind_spikes(module);
}
