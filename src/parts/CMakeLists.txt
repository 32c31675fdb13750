gapless_layer(parts USES gapless_kernels)
