// A product's time as a weighted sum of kinds of work. bench/advice.py fits the weights.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "advice/traits.hpp"

namespace gapless {

/// The amount of each kind of work in one product, or the seconds that a unit of it takes.
struct ProductWork {
  double passes = 0;  ///< Kernels or parallel loops.
  double bytes = 0;
  double uncached_bytes = 0;

  double csr_entries = 0;
  double csr_rows = 0;
  double leftovers = 0;
  double surprises = 0;

  double coo_entries = 0;
  double coo_rows = 0;
  double uncached_updates = 0;  ///< Bytes of y that COO has to fetch again.

  double ell_slots = 0;
  double dia_slots = 0;
  double padded_rows = 0;
  double serial_steps = 0;  ///< Along rows that are too wide to be shared out among threads.

  // Cache lines of x.
  double gathers = 0;
  double fetches = 0;
  double ell_fetches = 0;
  double uncached_fetches = 0;
  double uncached_coo_fetches = 0;
};

inline constexpr auto kinds_of_work =
    std::to_array<std::pair<std::string_view, double ProductWork::*>>({
        {"passes", &ProductWork::passes},
        {"bytes", &ProductWork::bytes},
        {"uncached_bytes", &ProductWork::uncached_bytes},
        {"csr_entries", &ProductWork::csr_entries},
        {"csr_rows", &ProductWork::csr_rows},
        {"leftovers", &ProductWork::leftovers},
        {"surprises", &ProductWork::surprises},
        {"coo_entries", &ProductWork::coo_entries},
        {"coo_rows", &ProductWork::coo_rows},
        {"uncached_updates", &ProductWork::uncached_updates},
        {"ell_slots", &ProductWork::ell_slots},
        {"dia_slots", &ProductWork::dia_slots},
        {"padded_rows", &ProductWork::padded_rows},
        {"serial_steps", &ProductWork::serial_steps},
        {"gathers", &ProductWork::gathers},
        {"fetches", &ProductWork::fetches},
        {"ell_fetches", &ProductWork::ell_fetches},
        {"uncached_fetches", &ProductWork::uncached_fetches},
        {"uncached_coo_fetches", &ProductWork::uncached_coo_fetches},
    });

ProductWork work_of(SparseFormat format, const ProductTraits& traits, bool is_host);

/// On the machine that the weights were fitted on. Only ratios carry over to others.
double expected_seconds(SparseFormat format, const ProductTraits& traits, bool is_host);

}  // namespace gapless
