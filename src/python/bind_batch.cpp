#include "kadapt/batch/convolution/bank.hpp"
#include "kadapt/catalogue/batch_model.hpp"
#include "python/support.hpp"

// Models and maps are fitted as they are made, and never change after, so threads can share them.
namespace kadapt::python {
namespace {

void bind_models(nb::module_& module) {
  nb::enum_<Query::Kind>(module, "Query")
      .value("value", Query::Kind::value)
      .value("decision", Query::Kind::decision)
      .value("standard_error", Query::Kind::standard_error)
      .value("derivative", Query::Kind::derivative);

  nb::class_<BatchModel> model(module, "BatchModel");
  bind_file(model, "batch");
  model
      .def_static(
          "fit",
          [](const std::string& name, const Settings& settings, const Array& x, const Array& y,
             const std::optional<Array>& weights, const std::optional<Array>& offset) {
            BatchModel made(name, settings);
            released([&] {
              made.fit({rows_of<double>(x), rows_of<double>(y), values_of<double>(weights),
                        values_of<double>(offset)});
            });
            return made;
          },
          "name"_a, "settings"_a, "x"_a, "y"_a, "weights"_a.none(), "offset"_a.none())
      .def_static(
          "from_moments",
          [](const Settings& settings, const Moments& moments,
             const std::optional<ModelFile>& map) {
            BatchModel made("glm", settings);
            released([&] {
              made.fit(moments, map ? std::optional(map->restore(Transform::load)) : std::nullopt);
            });
            return made;
          },
          "settings"_a, "moments"_a, "map"_a.none())
      .def(
          "predict",
          [](const BatchModel& self, const Array& x, Query::Kind kind, Index order,
             const std::optional<Array>& offset) {
            return to_numpy(released([&] {
              return self.predict(rows_of<double>(x), {kind, order, values_of<double>(offset)});
            }));
          },
          "x"_a, "kind"_a, "order"_a, "offset"_a.none())
      .def("findings",
           [](const BatchModel& self) {
             nb::dict all;
             for (const auto& [name, table] : self.findings()) all[name.c_str()] = to_numpy(table);
             return all;
           })
      .def_prop_ro("name", &BatchModel::name)
      .def_prop_ro("inputs", &BatchModel::inputs)
      .def_prop_ro("settings", &BatchModel::settings)
      .def_prop_ro("status", &BatchModel::status);
}

void bind_maps(nb::module_& module) {
  nb::class_<Transform> map(module, "Transform");
  bind_file(map, "map");
  map.def_static("fit",
                 [](const Settings& settings, const Array& x) {
                   Transform made(settings);
                   released([&] { made.fit(rows_of<double>(x)); });
                   return made;
                 })
      .def("apply",
           [](const Transform& self, const Array& x, const Array& features) {
             const Rows<double> to = rows_of<double>(features);
             released([&] {
               self.apply(rows_of<double>(x),
                          {const_cast<double*>(to.data), to.count, to.dim, to.stride});
             });
           })
      .def_prop_ro("width", &Transform::width)
      .def_prop_ro("settings", &Transform::settings)
      .def_prop_ro("centres", [](const Transform& self) { return to_numpy(self.centres()); });

  nb::class_<Moments> moments(module, "Moments");
  bind_file(moments, "moments");
  moments
      .def_static("of",
                  [](const Array& x, const Array& y) {
                    Moments made(rows_of<double>(x).dim);
                    released([&] { made.add(rows_of<double>(x), values_of<double>(y)); });
                    return made;
                  })
      .def("merged", [](Moments self, const Moments& other) {
        self.merge(other);
        return self;
      });
}

void bind_convolution(nb::module_& module) {
  using namespace convolution;
  using Sizes = const std::vector<double>&;
  module.def("make_bank", [](const Settings& settings, Index axes, Index channels) {
    return to_numpy(
        make_bank(read_options<BankOptions>(settings, "a bank"), axes, channels).weights);
  });
  module.def("convolve", [](const Array& weights, Sizes kernel, Index channels, const Array& volume,
                            Sizes shape, int mode) {
    const Bank bank{Extent::of(kernel), channels, Matrix<double>(rows_of<double>(weights))};
    const Extent out = output_extent(Extent::of(shape), bank.extent, Mode(mode));
    nb::object result = nb::module_::import_("numpy").attr("empty")(
        nb::make_tuple(bank.weights.count(), out.size[0], out.size[1], out.size[2]));
    auto* places = static_cast<double*>(nb::cast<nb::ndarray<>>(result).data());
    released([&] {
      convolve(bank, values_of<double>(volume), Extent::of(shape), Mode(mode),
               {places, bank.weights.count(), out.count()});
    });
    return result;
  });
}

}  // namespace

void bind_batch(nb::module_& module) {
  bind_models(module);
  bind_maps(module);
  bind_convolution(module);
}

}  // namespace kadapt::python
