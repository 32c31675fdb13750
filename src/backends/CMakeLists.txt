gapless_layer(backends USES gapless_kernels)
