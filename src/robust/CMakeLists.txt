gapless_layer(robust USES gapless_kernels)
