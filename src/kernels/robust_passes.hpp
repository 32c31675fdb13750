// What the fast ADMM does with each entry of a vector. `V` is a number, or a CPU's vector of them.
//
// All that is kept of an entry is its state z. With the slack s = clip(x - z, +-alpha / rho), the
// clean value is z + s and the dual variable is rho * s. A hole costs nothing, so its slack is 0.
// Rows past the end are holes with z = 0, which add to no sum.
#pragma once

namespace gapless::robust {

constexpr int most_terms = 4;

/// A pass hands each entry to a rule. Its totals are the sums of the rule's `terms`, and then for
/// each of its `weights` the products with the columns of the basis.
template <class V>
struct Entry {
  V explained;  ///< This row of the basis times the pass's coefficients.
  V value;
  V state;
  V weights[2];
  V terms[most_terms];
};

// NOLINTBEGIN(misc-redundant-expression): a hole alone differs from itself.
template <class V>
[[gnu::always_inline]] constexpr V unless_hole(V marker, V known, V hole = V{}) {
  return marker == marker ? known : hole;
}
// NOLINTEND(misc-redundant-expression)

template <class V, class T>
[[gnu::always_inline]] constexpr V slack_of(V value, V state, T limit) {
  const V excess = unless_hole(value, value - state);
#ifdef __CUDA_ARCH__
  return fmax(fmin(excess, limit), -limit);
#else
  const V below = excess < limit ? excess : V{} + limit;
  return below > -limit ? below : V{} - limit;
#endif
}

/// Exactly the value, where that is within the limit.
template <class V, class T>
[[gnu::always_inline]] constexpr V clean_of(V value, V state, T limit) {
  const V slack = slack_of(value, state, limit);
  return slack == value - state ? value : state + slack;
}

/// Sets the state to the guess, or else to the value.
template <class T>
struct Survey {
  enum Term { known, value_squares, spread, terms };
  static constexpr int weights = 1;
  static constexpr bool writes = true;

  bool is_warm;

  template <class V>
  [[gnu::always_inline]] constexpr void operator()(Entry<V>& entry) const {
    const V value = unless_hole(entry.value, entry.value);
    entry.state = is_warm ? unless_hole(entry.state, entry.state, value) : value;
    const V miss = unless_hole(entry.value, value - entry.state);
    entry.weights[0] = entry.state;
    entry.terms[known] = unless_hole(entry.value, V{} + 1);
    entry.terms[value_squares] = value * value;
    entry.terms[spread] = entry.state * entry.state + miss * miss;
  }
};

/// One iteration: forms m, moves e and the dual, and sums what the next m needs. That is the
/// target z + 2 s, which is summed as its small difference from m, lest floats cancel.
template <class T>
struct Advance {
  enum Term { added_squares, slack_motion, clean_motion, terms };
  static constexpr int weights = 1;
  static constexpr bool writes = true;

  T kept;  ///< m = explained + kept * target.
  T relaxation;
  T old_limit;
  T limit;
  T rescale;  ///< What the limit is multiplied by once the entry has moved.

  template <class V>
  [[gnu::always_inline]] constexpr void operator()(Entry<V>& entry) const {
    const V old_slack = slack_of(entry.value, entry.state, old_limit);
    const V old_clean = entry.state + old_slack;
    const V m = entry.explained + kept * (old_clean + old_slack);
    const V step = relaxation * (m - old_clean);
    const V moved = entry.state + step;
    const V slack = slack_of(entry.value, moved, limit);
    entry.state = moved + (1 - rescale) * slack;
    const V difference = (entry.state - m) + 2 * rescale * slack;
    const V slack_step = slack - old_slack;
    entry.weights[0] = difference;
    entry.terms[added_squares] = difference * (m + m + difference);
    entry.terms[slack_motion] = slack_step * slack_step;
    entry.terms[clean_motion] = (step + slack_step) * (step + slack_step);
  }
};

/// Sums what the objective and its lower bound need.
template <class T>
struct Measure {
  enum Term { rest_squares, sparse_size, dual_squares, dual_times_value, terms };
  static constexpr int weights = 2;
  static constexpr bool writes = false;

  T limit;
  T rho;

  template <class V>
  [[gnu::always_inline]] constexpr void operator()(Entry<V>& entry) const {
    const V clean = clean_of(entry.value, entry.state, limit);
    const V rest = clean - entry.explained;
    const V dual = rho * slack_of(entry.value, entry.state, limit);
    const V sparse = unless_hole(entry.value, entry.value - clean);
    entry.weights[0] = rest;
    entry.weights[1] = dual;
    entry.terms[rest_squares] = rest * rest;
    entry.terms[sparse_size] = sparse < 0 ? -sparse : sparse;
    entry.terms[dual_squares] = dual * dual;
    entry.terms[dual_times_value] = unless_hole(entry.value, dual * entry.value);
  }
};

/// Turns the state into the clean value.
template <class T>
struct Finish {
  enum Term { terms };
  static constexpr int weights = 0;
  static constexpr bool writes = true;

  T limit;

  template <class V>
  [[gnu::always_inline]] constexpr void operator()(Entry<V>& entry) const {
    entry.state = clean_of(entry.value, entry.state, limit);
  }
};

}  // namespace gapless::robust
