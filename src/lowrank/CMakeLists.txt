gapless_layer(lowrank USES gapless_kernels)
