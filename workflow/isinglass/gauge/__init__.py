"""The randomized-gauge test of Morishita & Todo: gauges, networks, training and reconstruction."""
