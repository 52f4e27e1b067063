"""Mele et al., and the experiments beyond their paper."""
