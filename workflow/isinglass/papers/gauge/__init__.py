"""Morishita & Todo, and the experiments beyond their paper."""
