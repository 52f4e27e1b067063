# The two papers' protocols. Change a key here, or in an overlay: snakemake --configfile mine.yaml
# An overlay cannot remove a key; set an entry to null to switch it off. See docs/configuration.md.

seed: 1 # every random stream derives from this
results_dir: results
figures_dir: figures

# Swendsen-Wang samples of the periodic square-lattice ferromagnet (Morishita & Todo, Sec. III.1).
ising:
  size: 64 # L, from 2 to 1024
  betas: [0.05, 0.10, 0.15, 0.20, 0.25, 0.30, 0.35, 0.40, 0.45] # the classes to be told apart
  thermalization: 65536 # sweeps discarded at the start of each chain
  interval: 1024 # sweeps between samples
  train_samples: 2000 # for each temperature
  test_samples: 400 # for each temperature, from an independent chain

gauge:
  trials: 1000 # trainings of each experiment, each with its own gauge and initial weights
  gauges: 2 # in the experiments with several gauges (Figs. 14 to 17)
  networks:
    fnn: # the paper's fully connected network
      architecture: dense # dense, convolutional, or your own FILE.py:FUNCTION
      hidden_units: 3
      epochs: 20
      batch_size: 256
      block_size: 125 # trials trained together in one job; 1 gives a job per seed
      learning_rate: 1e-3 # Adam's
      l2: { hidden: 2 } # λ of the penalty λ·Σw² on a layer's kernel
