"""What the walk walks on: perceptrons, networks with a hidden layer, and the Ising model."""
