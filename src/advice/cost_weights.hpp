// Printed by `bench/advice.py fit` on an H100 and on 16 Xeon cores.
#pragma once

#include "advice/cost_model.hpp"

namespace gapless {

constexpr ProductWork cpu_weights{.passes = 2.02e-05,
                                  .bytes = 2.01e-12,
                                  .uncached_bytes = 4.63e-12,
                                  .csr_entries = 5.39e-12,
                                  .csr_rows = 3.15e-11,
                                  .leftovers = 1.13e-11,
                                  .surprises = 3.94e-10,
                                  .coo_entries = 2.3e-11,
                                  .coo_rows = 0,
                                  .uncached_updates = 0,
                                  .ell_slots = 5.75e-12,
                                  .dia_slots = 5.42e-12,
                                  .padded_rows = 2.62e-11,
                                  .gathers = 0,
                                  .fetches = 1.85e-11,
                                  .ell_fetches = 2.31e-11,
                                  .uncached_fetches = 2.3e-10,
                                  .uncached_coo_fetches = 3.85e-11};

constexpr ProductWork cuda_weights{.passes = 2.25e-06,
                                   .bytes = 4.33e-14,
                                   .uncached_bytes = 1.49e-13,
                                   .csr_entries = 2.01e-12,
                                   .csr_rows = 2.01e-12,
                                   .leftovers = 0,
                                   .surprises = 3.96e-13,
                                   .coo_entries = 1.53e-12,
                                   .coo_rows = 4.14e-14,
                                   .uncached_updates = 8.18e-13,
                                   .ell_slots = 1.55e-12,
                                   .dia_slots = 9.35e-13,
                                   .padded_rows = 1.66e-12,
                                   .serial_steps = 3.48e-08,
                                   .gathers = 2.32e-13,
                                   .fetches = 4.43e-12,
                                   .ell_fetches = 3.83e-12,
                                   .uncached_fetches = 1.26e-12,
                                   .uncached_coo_fetches = 0};

}  // namespace gapless
