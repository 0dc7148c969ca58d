"""A colony's latent behaviours, after Kafsi et al. 2016."""
