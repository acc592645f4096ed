#include "kadapt/batch/spikeprop/network.hpp"
#include "kadapt/batch/spikes/recovery.hpp"
#include "python/support.hpp"

namespace kadapt::python {
namespace {

nb::dict recover(const spikes::Searchable& measurement, const Array& y, const Settings& settings) {
  const auto options = read_options<spikes::RecoveryOptions>(settings, "spike recovery");
  spikes::Recovery found =
      released([&] { return spikes::recover(measurement, values_of<double>(y), options); });
  Matrix<double> positions(0, measurement.dim());
  std::vector<double> amplitudes;
  for (const spikes::Spike& spike : found.spikes) {
    positions.append(spike.position);
    amplitudes.push_back(spike.amplitude);
  }
  nb::dict result;
  result["positions"] = to_numpy(positions);
  result["amplitudes"] = to_numpy(amplitudes);
  result["background"] = found.background;
  result["penalty"] = found.penalty;
  result["objective"] = found.objective;
  result["certificate"] = found.certificate;
  result["converged"] = found.converged;
  result["iterations"] = found.iterations;
  result["reconstruction"] = to_numpy(std::move(found.reconstruction));
  return result;
}

nb::list to_list(const std::vector<Matrix<double>>& layers) {
  nb::list arrays;
  for (const Matrix<double>& layer : layers) arrays.append(to_numpy(layer));
  return arrays;
}

// A change gives a new network, so threads can share one.
void bind_spikeprop(nb::module_& module) {
  using spikeprop::Network;
  nb::class_<Network> network(module, "Network");
  bind_file(network, "spikeprop");
  network.def(nb::init<const Settings&>())
      .def_prop_ro("settings", &Network::settings)
      .def_prop_ro("weights", [](const Network& self) { return to_list(self.weights()); })
      .def("with_weights",
           [](Network self, const std::vector<Array>& layers) {
             std::vector<Rows<double>> rows(layers.size());
             std::ranges::transform(layers, rows.begin(), rows_of<double>);
             self.set_weights(rows);
             return self;
           })
      .def("trained",
           [](Network self, const Array& times, const Array& targets, Index epochs, double goal) {
             auto errors = released([&] {
               return self.train(rows_of<double>(times), rows_of<double>(targets), epochs, goal);
             });
             return nb::make_tuple(std::move(self), to_numpy(std::move(errors)));
           })
      .def("predict",
           [](const Network& self, const Array& times) {
             return to_numpy(released([&] { return self.predict(rows_of<double>(times)); }));
           })
      .def("gradient", [](const Network& self, const Array& times, const Array& targets) {
        return to_list(self.gradient(values_of<double>(times), values_of<double>(targets)));
      });
  module.def("encode", [](const Array& x, const Array& low, const Array& high, Index fields,
                          double interval) {
    return to_numpy(spikeprop::encode(rows_of<double>(x), values_of<double>(low),
                                      values_of<double>(high), fields, interval));
  });
}

}  // namespace

void bind_spikes(nb::module_& module) {
  module.def("recover_spots", [](const Array& y, const std::vector<Index>& shape,
                                 const std::vector<double>& sigma, const Settings& settings) {
    return recover(spikes::GaussianSpots(shape, sigma), y, settings);
  });
  module.def("recover_fourier", [](const Array& y, const Settings& settings) {
    return recover(spikes::FourierSamples(Index(y.size() / 2)), y, settings);
  });
  bind_spikeprop(module);
}

}  // namespace kadapt::python
