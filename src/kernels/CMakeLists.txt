gapless_layer(kernels USES gapless_core)
