#include "kadapt/kernel/krls_t.hpp"
#include "kadapt/pipeline/tuning.hpp"
#include "python/adaptive.hpp"

namespace kadapt::python {
namespace {

using MaybeArray = const std::optional<Array>&;
using MaybeText = std::optional<std::string>;

Window window_of(const MaybeText& inputs, const MaybeText& target) {
  Window window;
  if (inputs) window.inputs = parse_input_lags(*inputs);
  if (target) window.target = parse_lags(*target);
  return window;
}

void bind_recipe(nb::module_& module) {
  nb::class_<Recipe>(module, "Recipe")
      .def("__init__",
           [](Recipe* self, const std::string& filter, const Settings& settings,
              const std::vector<MaybeText>& lags, bool scale) {
             new (self) Recipe{filter, settings, window_of(lags.at(0), lags.at(1)),
                               window_of(lags.at(2), lags.at(3)), scale};
           })
      .def_ro("filter", &Recipe::filter)
      .def_ro("settings", &Recipe::settings)
      .def_ro("scale", &Recipe::scale)
      .def_prop_ro("flags", &Recipe::flags)
      .def_prop_ro("lags", [](const Recipe& recipe) {
        std::vector<MaybeText> lags;
        for (const Window& window : {recipe.lags, recipe.kernel_lags}) {
          lags.push_back(window.inputs ? MaybeText(format_input_lags(*window.inputs))
                                       : std::nullopt);
          lags.push_back(window.target ? MaybeText(format_lags(*window.target)) : std::nullopt);
        }
        return lags;
      });
  nb::class_<Description>(module, "Description")
      .def_ro("recipe", &Description::recipe)
      .def_ro("parameters", &Description::parameters)
      .def_ro("size", &Description::size)
      .def_ro("at_budget", &Description::at_budget);
}

void bind_searches(nb::module_& module) {
  module.def("tune", [](std::string_view type, const Recipe& recipe, const Array& x, const Array& y,
                        Index skip) {
    return released([&] {
      return tune(ScalarType::named(type), recipe, {rows_of<double>(x), values_of<double>(y)}, skip)
          .recipe;
    });
  });
  module.def("estimate_krls_t", [](const Array& x, const Array& y, const Settings& kernel) {
    return released([&] {
      return estimate_krls_t(rows_of<double>(x), rows_of<double>(y),
                             read_options<Kernel>(kernel, "the kernel"));
    });
  });
}

}  // namespace

void bind_adaptive(nb::module_& module) {
  bind_recipe(module);
  bind_searches(module);
  nb::class_<Adaptive>(module, "Adaptive")
      .def(nb::init<Recipe, bool, bool>())
      .def(nb::init<const ModelFile&, bool>())
      .def(
          "update",
          [](nb::pointer_and_handle<Adaptive> self, nb::handle x, nb::handle y) {
            const nb::object prediction = self.p->update(x, y);
            return prediction.is_valid() ? prediction : self.h.attr("_update")(x, y);
          },
          "x"_a.none(), "y"_a.none() = nb::none(),
          "Learn one sample, and return the prediction made before.")
      .def("_predict_one",
           [](Adaptive& self, nb::handle x) {
             const nb::object prediction = self.predict_one(x);
             return prediction.is_valid() ? prediction : nb::none();
           })
      .def_prop_ro("_recipe", &Adaptive::recipe, nb::rv_policy::copy)
      .def("_shape", &Adaptive::shape)
      .def("_start", &Adaptive::start)
      .def("_reset", &Adaptive::reset)
      .def(
          "_run",
          [](Adaptive& self, const Array& x, const Array& y, const Array& prediction,
             MaybeArray variance) {
            self.run({x, y, prediction, variance});
          },
          "x"_a, "y"_a, "prediction"_a, "variance"_a.none())
      .def_static("_run_all",
                  [](const std::vector<Adaptive*>& members, const std::vector<Array>& x,
                     const std::vector<Array>& y, const std::vector<Array>& predictions) {
                    std::vector<Adaptive::Arrays> arrays;
                    for (std::size_t i = 0; i < members.size(); ++i)
                      arrays.push_back({x.at(i), y.at(i), predictions.at(i)});
                    return Adaptive::run_all(members, arrays);
                  })
      .def(
          "_predict",
          [](Adaptive& self, const Array& x, MaybeArray y, const Array& prediction,
             MaybeArray variance, Index horizon, std::optional<Index> given, bool restart) {
            self.predict({x, y, prediction, variance},
                         {horizon, given.has_value(), given.value_or(0), restart});
          },
          "x"_a, "y"_a.none(), "prediction"_a, "variance"_a.none(), "horizon"_a = 1,
          "given"_a.none() = nb::none(), "restart"_a = false)
      .def("_forecast", &Adaptive::forecast)
      .def("_describe", &Adaptive::describe)
      .def("_weights", &Adaptive::weights)
      .def("_set_weights", &Adaptive::set_weights)
      .def("_centres", &Adaptive::centres)
      .def("_compressed", &Adaptive::compressed)
      .def("_to_file", &Adaptive::to_file);
}

}  // namespace kadapt::python
