gapless_layer(mapping USES gapless_backends)
