gapless_layer(hashed USES gapless_lowrank gapless_parts)
